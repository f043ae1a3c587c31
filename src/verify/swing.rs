//! How long two pieces that turn are sure to stay apart.
//!
//! A plane that lies between them is fixed to one. The height over it of each corner of the other has a known
//! rate, and a bound on how fast that rate changes. So it stays above a parabola, through any number of turns.

use super::piece::Piece;
use super::turning::Turning;
use crate::geometry::{Path, Vector, VectorExt};

/// Two pieces as they stand at `time`, of a stretch that ends at `end`.
pub(super) struct Swing<'a, V> {
    pub pieces: [&'a Piece<V>; 2],
    pub turnings: [&'a Turning; 2],
    /// The second's, as the first sees it.
    pub path: Path<V>,
    pub time: f64,
    pub end: f64,
}

impl<V: Vector> Swing<'_, V> {
    /// A delay before which they overlap by no more than `depth`. `direction` must show that they do not yet.
    pub fn safe_delay(&self, direction: V, depth: f64) -> f64 {
        let ([a, b], [of_a, of_b]) = (self.pieces, self.turnings);
        let delay = self.over_first(direction, depth);
        if a.is_wall {
            return delay;
        }
        let path = Path::straight(V::ZERO, V::ZERO).seen_from(&self.path);
        let swapped = Swing { pieces: [b, a], turnings: [of_b, of_a], path, ..*self };
        delay.max(swapped.over_first(-direction, depth))
    }

    /// The same, by a plane that is fixed to the first piece.
    fn over_first(&self, direction: V, depth: f64) -> f64 {
        let Self { pieces: [base, other], turnings: [of_base, of_other], time, end, .. } = *self;
        let (path, left, normal) = (self.path.after(time), end - time, direction.to_3d());
        let floor = base.reach(direction) + other.radius - depth;
        let top_speed = path.velocity.length() + path.acceleration.length() * left;
        let top_distance = path.position.length() + top_speed * left;

        // Turning about the normal itself changes no height.
        let tilt = of_base.moving_part(normal);
        let lean = (of_other.moving_part(normal) + 2.0 * tilt).min(1.0);
        let falling =
            tilt * of_base.swing(end) * path.acceleration.length() - path.acceleration.dot(direction);

        let delay_of = |corner: &V| {
            let (arm, place) = (corner.to_3d(), (path.position + *corner).to_3d());
            let velocity = path.velocity.to_3d() + of_other.velocity_at(time).cross(arm)
                - of_base.velocity_at(time).cross(place);
            let wobble = of_base.wobble_at(time) * place.length() + of_other.wobble_at(time) * arm.length();
            let radius = of_other.moving_part(arm);
            let of_plane = of_base.top_acceleration(end) * (top_distance + arm.length())
                + 2.0 * of_base.top_speed(end) * (top_speed + of_other.top_speed(end) * radius);
            let pressing = falling + tilt * of_plane + lean * of_other.top_acceleration(end) * radius;
            time_to_fall((place.dot(normal) - floor).max(0.0), wobble - velocity.dot(normal), pressing)
        };
        other.corners.iter().map(delay_of).fold(f64::INFINITY, f64::min)
    }
}

/// When `closing t + pressing t² / 2` first exceeds `height`.
fn time_to_fall(height: f64, closing: f64, pressing: f64) -> f64 {
    let speed = (closing * closing + 2.0 * pressing * height).sqrt();
    if closing > 0.0 && speed >= 0.0 {
        2.0 * height / (closing + speed)
    } else if pressing > 0.0 {
        (speed - closing) / pressing
    } else {
        f64::INFINITY
    }
}
