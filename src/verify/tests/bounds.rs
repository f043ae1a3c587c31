//! What the audit works out about turning shapes, against brute force.

use glam::{DVec3, dvec3};
use proptest::prelude::*;

use super::*;
use crate::actors::Actor;
use crate::geometry::{Path, Shape, Spin, VectorExt};
use crate::sim::Body;
use crate::verify::figure::Figure;
use crate::verify::inertia::Inertia;
use crate::verify::swing::Swing;
use crate::verify::turning::Turning;

fn actor<V: Vector>(shape: Shape<V>) -> Actor<V> {
    Actor::new("it".into(), Body::new(shape).rotates(true), None)
}

/// Often zero or along an axis, for which the bound has terms of its own.
fn any_vector(most: f64) -> impl Strategy<Value = DVec3> {
    let part = move || prop_oneof![Just(0.0), -most..most];
    [part(), part(), part()].prop_map(DVec3::from)
}

fn any_turning() -> impl Strategy<Value = Turning> {
    (any_vector(9.0), any_vector(30.0)).prop_map(|(velocity, acceleration)| {
        let spin = Some(Spin { velocity, acceleration, ..Spin::default() });
        let leg = Leg::placed(Entity::DANGLING, 0.0, Path::default(), spin);
        Turning::of(&leg, 0.1).unwrap()
    })
}

proptest! {
    #[test]
    fn no_contact_comes_before_the_safe_delay(
        turnings in [any_turning(), any_turning()],
        [position, velocity, acceleration] in [any_vector(3.0), any_vector(5.0), any_vector(20.0)],
        time in prop_oneof![Just(0.0), 0.0..0.5],
    ) {
        let rod = Shape::Capsule { from: DVec3::ZERO, to: DVec3::X, radius: 0.1 };
        let figures = [Shape::Box { size: dvec3(2.0, 1.0, 0.5) }, rod].map(|shape| Figure::of(&actor(shape)));
        let path = Path { position, velocity, acceleration };
        let at = |time: f64| {
            let [a, b] = [0, 1].map(|side| figures[side].pieces[0].turned(turnings[side].turn_by(time)));
            (a.gap(&b, path.position_at(time)), [a, b])
        };
        // A depth that leaves little room makes the bound's every term count.
        let (gap, pieces) = at(time);
        let depth = 0.01 - gap.distance;
        let swing = Swing { pieces: pieces.each_ref(), turnings: turnings.each_ref(), path, time, end: 1.0 };
        let delay = swing.safe_delay(gap.direction, depth).min(1.0 - time);
        prop_assert!(delay > 0.0);
        for step in 1..=40 {
            prop_assert!(at(time + delay * f64::from(step) / 40.0).0.distance >= -depth - 1e-12);
        }
    }
}

#[test]
fn inertia_is_that_of_the_points_inside_a_shape() {
    fn check<V: Vector>(shape: Shape<V>, cells: usize, axis: DVec3) {
        let actor = actor(shape);
        let figure = Figure::of(&actor);
        let point = |cell: usize| {
            let share =
                V::from_fn(|axis| ((cell / cells.pow(axis as u32) % cells) as f64 + 0.5) / cells as f64);
            figure.bounds.min + share.zip_with(figure.bounds.size(), |share, size| share * size)
        };
        let points =
            (0..cells.pow(V::DIM as u32)).map(point).filter(|&it| figure.pieces[0].distance_to(it) < 0.0);
        let momenta: Vec<DVec3> = points.map(|it| it.to_3d().cross(axis.cross(it.to_3d()))).collect();
        let wanted = momenta.iter().sum::<DVec3>() / momenta.len() as f64;
        let found = Inertia::of(&actor).unwrap().momentum(axis);
        assert!((found - wanted).length() < 0.005 * wanted.length(), "{found} is not {wanted}");
    }
    let points = vec![dvec2(-1.0, 0.0), dvec2(2.0, -0.5), dvec2(1.5, 1.0), dvec2(0.0, 2.0)];
    check(Shape::Polygon { points, holes: Vec::new() }, 200, DVec3::Z);
    check(Shape::Capsule { from: dvec2(-0.5, 0.0), to: dvec2(1.0, 1.0), radius: 0.7 }, 200, DVec3::Z);
    let (from, to, axis) = (dvec3(-0.5, 0.0, 0.2), dvec3(1.0, 0.8, -0.4), dvec3(1.0, -2.0, 3.0));
    check(Shape::Capsule { from, to, radius: 0.7 }, 50, axis);
    check(Shape::Box { size: dvec3(1.0, 2.0, 3.0) }, 30, axis);
}
