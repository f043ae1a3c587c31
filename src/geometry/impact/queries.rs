//! When a pair first touches, passes an edge or parts.

use super::advance::{LOOK_AHEAD, most_steps};
use super::cast::{Cast, Touch, fall_time, first_reach_of_ball, first_touch_of_ball, misses_on_first_axis};

use super::parting::{Gap, first_opening, first_parting};
use super::turning::first_turning_touch;
use crate::geometry::distance::Separation;
use crate::geometry::math::{Path, Vector, VectorExt};
use crate::geometry::pair::{PairQuery, SubShape};
use crate::geometry::shapes::Collider;

impl<V: Vector> PairQuery<'_, V> {
    /// When a slide along the face with this `normal` has just passed its edge.
    pub fn first_edge(&self, subshape: SubShape, normal: V) -> Option<f64> {
        let level = |vector: V| vector - normal * vector.dot(normal);
        let Path { position, velocity, acceleration } = self.relative;
        let slide = Path { position, velocity: level(velocity), acceleration: level(acceleration) };
        if slide.is_still() || self.wall_normal().is_some() {
            return None;
        }
        self.cast(subshape, |cast| {
            // Inside a sharp corner the gap rises before the edge, so there it must come out as well.
            let gap = cast.at(0.0).gap;
            let gap = if cast.difference.is_sharp() { gap.max(0.0) } else { gap };
            Some(Cast { path: &slide, ..*cast }.first_parting(gap, 0.0, self.duration)?.certain)
        })
    }

    /// The first touch that would go on to sink in beyond rounding.
    #[inline]
    pub fn first_touch(&self) -> Option<(SubShape, Touch<V>)> {
        match (self.a.collider, self.b.collider) {
            (Collider::Ball(a), Collider::Ball(b))
                if self.relative.acceleration == V::ZERO && self.padding() == 0.0 =>
            {
                if misses_on_first_axis(&self.relative, a + b + self.rounding.distance, self.duration) {
                    return None;
                }
                Some((0, first_touch_of_ball(&self.relative, a + b, self.duration, &self.rounding)?))
            }

            _ => self.first_touch_from(0.0, |_| true),
        }
    }

    /// A time in which the two together turn by no more than `angle`, unless that is surely the whole duration.
    #[inline]
    pub fn time_to_turn(&self, angle: f64) -> Option<f64> {
        let ([a, of_a], [b, of_b]) = (self.a.turning(), self.b.turning());
        let most = a.sum_norm() + b.sum_norm() + (of_a.sum_norm() + of_b.sum_norm()) * self.duration;
        (most * self.duration > angle)
            .then(|| fall_time(angle, -a.length() - b.length(), -of_a.length() - of_b.length()))?
    }

    /// Asks a question of the pair's path, with one sub-shape as it is turned at time 0.
    #[inline]
    fn cast<T>(&self, subshape: SubShape, ask: impl FnOnce(&Cast<'_, V>) -> T) -> T {
        self.difference(subshape, 0.0, |difference| {
            ask(&Cast { difference, path: &self.relative, rounding: &self.rounding })
        })
    }

    /// The first touch of a sub-shape that is `wanted`; the lowest wins a tie.
    pub fn first_touch_from(
        &self,
        from: f64,
        wanted: impl Fn(SubShape) -> bool,
    ) -> Option<(SubShape, Touch<V>)> {
        self.first_touch_by(from, |subshape, span| wanted(subshape).then(|| self.touch_of(subshape, span))?)
    }

    /// The same, of the touches that a `search` of each sub-shape finds in a span of time.
    #[inline]
    pub fn first_touch_by(
        &self,
        from: f64,
        search: impl Fn(SubShape, [f64; 2]) -> Option<Touch<V>>,
    ) -> Option<(SubShape, Touch<V>)> {
        let mut first: Option<(SubShape, Touch<V>)> = None;
        self.for_subshapes_near(from, self.duration, 0.0, |subshape| {
            if let Some(touch) = search(subshape, [from, first.map_or(self.duration, |best| best.1.time)])
                && first.is_none_or(|(known, best)| (touch.time, subshape) < (best.time, known))
            {
                first = Some((subshape, touch));
            }
        });
        first
    }

    /// The first touch of one sub-shape. It need not be found if it comes after the `span`.
    #[inline]
    pub fn touch_of(&self, subshape: SubShape, span @ [from, _]: [f64; 2]) -> Option<Touch<V>> {
        self.lying_along(subshape).or_else(|| match self.turns() {
            true => first_turning_touch(self, subshape, span),
            false => self.cast(subshape, |cast| cast.first_touch(from, self.duration)),
        })
    }

    /// A thickened thin wall that lies exactly along another is on neither side of it. If it is
    /// pressed across, it counts as touching on the side that holds it.
    #[inline]
    fn lying_along(&self, subshape: SubShape) -> Option<Touch<V>> {
        let skin = self.a.collider.skin() + self.b.collider.skin();
        if skin == 0.0 {
            return None;
        }
        let Separation { gap, normal } = self.separation(subshape, 0.0);
        let (rate, pressing) = (self.relative.velocity.dot(normal), -self.relative.acceleration.dot(normal));
        let is_centred = gap < 0.0
            && (gap - self.gap_along(subshape, -normal, 0.0)).abs() < skin
            && gap > -2.0 * (skin + self.sliver_padding());
        let is_pressed = rate.abs() <= self.rounding.speed && pressing.abs() > self.rounding.acceleration;
        let touch = Touch { time: 0.0, normal: normal * pressing.signum(), corner: false };
        (is_centred && is_pressed).then_some(touch)
    }

    /// When the gap of one sub-shape first grows beyond `level`. If the pair turns, it may be early by a move of
    /// `precision`.
    pub fn first_gap_of(&self, subshape: SubShape, level: f64, precision: f64) -> Option<f64> {
        if self.turns() {
            return first_parting(Gap::of_one(self, subshape, level), [precision; 2]);
        }
        self.cast(subshape, |cast| cast.first_parting(level, 0.0, self.duration)).map(|parting| parting.time)
    }

    /// When one sub-shape that overlaps at time 0 first parts.
    pub fn first_exit_of(&self, subshape: SubShape) -> Option<f64> {
        if self.turns() {
            return first_opening(Gap::of_one(self, subshape, 0.0));
        }
        let parting =
            self.cast(subshape, |cast| cast.first_parting(0.0, 0.0, self.duration * (1.0 + LOOK_AHEAD)));
        Some(parting?.time).filter(|&time| time <= self.duration)
    }

    /// When colliders that overlap at time 0 first part.
    pub fn first_exit(&self) -> Option<f64> {
        if self.turns() {
            return first_opening(Gap::of_all(self, Self::separation, 0.0));
        }
        let until = self.duration * (1.0 + LOOK_AHEAD);
        let (mut exit, mut time) = (0.0, 0.0);
        // The overlap is handed on from part to part, and across the inside of an outline.
        // A parabola leaves each part a few times at most, and this bound is far beyond that.
        for _ in 0..most_steps(self) as u64 + 4 * self.subshape_count() {
            if exit > self.duration {
                return None;
            }
            let (enough, within) = (-self.top_speed() * self.duration, self.rounding.distance);
            let subshape =
                match self.nearest_part(time, [enough, within], |it| Some(self.separation(it, time))) {
                    Some((subshape, _)) => subshape,
                    None if self.is_buried(time) => {
                        let (subshape, touch) = self.first_touch_from(time, |_| true)?;
                        time = touch.time;
                        subshape
                    }
                    None => return Some(exit),
                };
            let parting = self.cast(subshape, |cast| cast.first_parting(0.0, time, until))?;
            (exit, time) = (parting.time, parting.certain.max(time.next_up()));
        }
        None
    }

    /// The first time at which colliders that do not turn touch at all, grazing included.
    pub fn first_reach(&self) -> Option<f64> {
        if let (Collider::Ball(a), Collider::Ball(b), true) =
            (self.a.collider, self.b.collider, self.relative.acceleration == V::ZERO)
        {
            return first_reach_of_ball(&self.relative, a + b, self.duration, &self.rounding);
        }
        let mut first = self.is_buried(0.0).then_some(0.0);
        self.for_subshapes_near(0.0, self.duration, 0.0, |subshape| {
            first = self.cast(subshape, |cast| cast.first_reach(first.unwrap_or(self.duration))).or(first);
        });
        first
    }
}
