//! Distances and depths, against trying every feature.

use super::*;
use crate::geometry::distance::{Minkowski, Polytope};

/// The signed distance by every face and every edge. A hair of radius makes that the true one at corners too.
fn by_brute_force(a: &Collider<DVec3>, b: &Collider<DVec3>, query: &PairQuery<'_, DVec3>) -> f64 {
    let mut rounded = a.hull(0).into_owned();
    rounded.radius += 1e-300;
    Polytope::new(&rounded, &b.hull(0), &query.rounding).separation(query.relative.position).gap
}

#[test]
fn polyhedra_are_as_far_apart_as_all_their_features_say() {
    let dice = &mut Dice::new(16);
    for round in 0..400 {
        let shapes = [(); 2].map(|()| any_polyhedron([6, 12, 24][round % 3], dice));
        let a = Collider::new(&shapes[0], &DVec3::any_rotation(dice)).unwrap();
        let b = match round % 8 {
            kind @ 0..4 => any_collider(kind, dice),
            _ => Collider::new(&shapes[1], &DVec3::any_rotation(dice)).unwrap(),
        };
        let mut offset = dice.unit::<DVec3>() * 6.0;
        // Each is a move along the last normal, to a gap that is ever harder to tell from touching.
        for wanted in [0.5, 1e-4, -0.01, 1e-9, -1e-9, 0.0] {
            let query = PairQuery::standing(&a, DVec3::ZERO, &b, offset);
            let (found, truth) = (query.separation(0, 0.0), by_brute_force(&a, &b, &query));
            assert!((found.gap - truth).abs() < 1e-11, "round {round}: {found:?} is not {truth}");
            offset += found.normal * (wanted - found.gap);
        }
    }
}

#[test]
fn a_large_polyhedron_reaches_as_far_as_its_leading_vertex() {
    let dice = &mut Dice::new(17);
    for corners in [6, 50, 600, 600, 600, 3000] {
        let collider = Collider::new(&any_polyhedron(corners, dice), &DVec3::any_rotation(dice)).unwrap();
        let hull = collider.hull(0);
        let normals = hull.faces.iter().take(100).flat_map(|face| [face.normal, -face.normal]);
        for direction in normals.chain((0..200).map(|_| dice.unit())) {
            let reach = hull.vertices.iter().map(|vertex| vertex.dot(direction)).fold(f64::MIN, f64::max);
            assert!(reach - hull.support(direction) < 1e-13, "{corners} corners, along {direction}");
        }
    }
}

#[test]
fn descending_two_trees_finds_every_pair_of_parts_that_comes_near() {
    let dice = &mut Dice::new(18);
    for round in 0..30 {
        let [a, b] = [3, 2].map(|side| sheet(side, |_| dice.between(-0.5, 0.5)).turning());
        let spins = [(); 2].map(|()| Spin {
            rotation: DVec3::any_rotation(dice),
            velocity: dice.vector([0.0, 0.3, 20.0][round % 3]),
            acceleration: dice.vector(0.3),
        });
        let path =
            Path { position: dice.vector(3.0), velocity: dice.vector(1.0), acceleration: dice.vector(1.0) };
        let [ours, theirs] =
            [(&a, &spins[0]), (&b, &spins[1])].map(|(it, spin)| Posed::new(it, || (spin, 0.0)));
        let (query, mut near) =
            (PairQuery::between(ours, Path::default(), theirs, path, [0.0, 0.5]), Vec::new());
        query.for_subshapes_near(0.0, 0.5, 0.4, |subshape| near.push(subshape));
        for time in [0.0, 0.1, 0.25, 0.5] {
            let all = (0..18).flat_map(|first| (0..8).map(move |second| second << 32 | first));
            let gaps: Vec<_> =
                all.map(|subshape| (subshape, query.distance_of(subshape, time).gap)).collect();
            assert!(
                gaps.iter().all(|(subshape, gap)| *gap > 0.4 || near.contains(subshape)),
                "round {round}"
            );
            let least = gaps.iter().map(|it| it.1).fold(f64::INFINITY, f64::min);
            assert_eq!(query.distance(time, f64::INFINITY).unwrap().1.gap, least, "round {round}");
        }
    }
}

/// Judged by trying shorter moves at random, none of which may be clear.
#[test]
fn a_penetration_is_clear_and_no_shorter_move_is() {
    let dice = &mut Dice::new(15);
    for round in 0..60 {
        let cell = |dice: &mut Dice| if dice.between(0.0, 1.0) < 0.7 { '#' } else { '.' };
        let rows = (0..5).map(|_| (0..5).map(|_| cell(dice)).collect()).collect();
        let star = (0..9).map(|step| DVec2::from_angle(0.698 * f64::from(step)) * dice.between(1.0, 3.0));
        let level = match round % 2 {
            0 => Shape::Tiles { size: 1.0, rows },
            _ => Shape::Polygon { points: star.map(|it| it + dvec2(2.5, -2.5)).collect(), holes: vec![] },
        };
        let level = Collider::new(&level, &Rotation::default()).unwrap();
        let size = DVec2::from_fn(|_| dice.between(0.2, 1.5));
        let body = Collider::new(&Shape::Box { size }, &DVec2::any_rotation(dice)).unwrap();
        let query =
            PairQuery::standing(&level, DVec2::ZERO, &body, dvec2(2.5, -2.5) + dice.vector::<DVec2>(2.0));
        let is_blocked = |shift: DVec2| query.displaced(1, shift).overlap_exceeds(1e-9, 0.0);
        let way_out = penetration(&[query], DVec2::ZERO);
        assert!(!is_blocked(way_out), "round {round}");
        for _ in 0..if way_out == DVec2::ZERO { 0 } else { 300 } {
            let shift = dice.unit::<DVec2>() * (way_out.length() * dice.between(0.5, 0.999));
            assert!(is_blocked(shift), "round {round}: {shift} is shorter than {way_out}");
        }
    }
}
