//! Contacts constructed from their answers, and each fast path against the general one.

use glam::{DVec2, DVec3, dvec2, dvec3};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::*;
use crate::index::{Location, PolygonScan};

struct Dice(Pcg64);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    fn log_between(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    fn vector<V: Vector>(&mut self, reach: f64) -> V {
        V::from_fn(|_| self.between(-reach, reach))
    }

    fn unit<V: Vector>(&mut self) -> V {
        self.vector::<V>(1.0).direction().unwrap()
    }
}

trait Space: Vector {
    const SHAPES: usize;
    fn any_rotation(dice: &mut Dice) -> Rotation<Self>;
}

impl Space for DVec2 {
    const SHAPES: usize = 6;
    fn any_rotation(dice: &mut Dice) -> Rotation<Self> {
        Rotation::degrees(dice.between(0.0, 360.0))
    }
}

impl Space for DVec3 {
    const SHAPES: usize = 4;
    fn any_rotation(dice: &mut Dice) -> Rotation<Self> {
        Rotation::about(dice.unit(), dice.between(0.0, 360.0))
    }
}

/// Ball, upright box, turned box, capsule, and in 2D thin wall and polygon.
fn any_collider<V: Space>(kind: usize, dice: &mut Dice) -> Collider<V> {
    let size = V::from_fn(|_| dice.log_between(0.02, 4.0));
    let (from, to, radius) = (dice.vector(2.0), dice.vector(2.0), dice.log_between(0.02, 2.0));
    let on_ellipse = |angle: f64| V::from_fn(|axis| size[axis] * [angle.cos(), angle.sin()][axis]);
    let shape = match kind {
        0 => Shape::Ball { radius },
        1 | 2 => Shape::Box { size },
        3 => Shape::Capsule { from, to, radius },
        4 => Shape::Capsule { from, to, radius: 0.0 },
        _ => {
            let points = (0..6).map(|step| on_ellipse(step as f64 + dice.between(0.0, 0.8))).collect();
            Shape::Polygon { points, holes: vec![] }
        }
    };
    let rotation = if kind == 1 { Rotation::default() } else { V::any_rotation(dice) };
    Collider::new(&shape, &rotation).unwrap()
}

/// A normal along which two colliders can touch, an offset at which they do, and the point.
///
/// It uses vertices and edges alone: some feature of each leads along the normal, and a random
/// point of one is put on a random point of the other.
fn any_contact<V: Space>(a: &Collider<V>, b: &Collider<V>, dice: &mut Dice) -> (V, V, V) {
    let (a, b) = (a.hull(0), b.hull(0));
    let cross = |u: V, v: V| V::from_3d(u.to_3d().cross(v.to_3d()));
    let mut normals: Vec<V> = Vec::new();
    if a.radius + b.radius > 0.0 {
        normals.push(dice.unit());
        let edges = a.directions.iter().chain(&b.directions);
        normals
            .extend(edges.filter_map(|&along| cross(along, dice.unit()).direction()).filter(|_| V::DIM == 3));
    }
    let is_flat = |hull: &hull::Hull<V>, normal: V| {
        hull.vertices.iter().filter(|v| v.dot(normal) > hull.support(normal) - 1e-9).count() > 1
    };
    normals.extend(a.faces.iter().map(|face| face.normal).filter(|&normal| is_flat(&a, normal)));
    normals.extend(b.faces.iter().map(|face| -face.normal).filter(|&normal| is_flat(&b, -normal)));
    if V::DIM == 3 {
        normals.extend(
            a.directions
                .iter()
                .flat_map(|&u| b.directions.iter().filter_map(move |&v| cross(u, v).direction())),
        );
    }
    let normal = normals[dice.between(0.0, normals.len() as f64) as usize];
    let mut point_of = |hull: &hull::Hull<V>, normal: V| {
        let leading = hull.vertices.iter().filter(|v| v.dot(normal) > hull.support(normal) - 1e-9);
        let weighted: Vec<(V, f64)> = leading.map(|&v| (v, dice.between(0.1, 1.0))).collect();
        let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
        weighted.iter().fold(normal * hull.radius, |sum, &(v, weight)| sum + v * (weight / total))
    };
    let (on_a, on_b) = (point_of(&a, normal), point_of(&b, -normal));
    (normal, on_a - on_b, on_a)
}

/// The path that passes `position` with `velocity` at `time`.
fn arriving<V: Vector>(position: V, velocity: V, acceleration: V, time: f64) -> Path<V> {
    Path { position, velocity, acceleration }.after(-time)
}

fn for_constructed_pairs<V: Space>(check: impl Fn(&Collider<V>, &Collider<V>, bool, &mut Dice)) {
    let dice = &mut Dice::new(V::DIM as u64);
    for kinds in 0..V::SHAPES * V::SHAPES {
        for round in 0..300 {
            let (a, b) = (any_collider(kinds / V::SHAPES, dice), any_collider(kinds % V::SHAPES, dice));
            check(&a, &b, round % 2 == 0, dice);
        }
    }
}

fn finds_constructed_contacts<V: Space>() {
    for_constructed_pairs::<V>(|a, b, falls, dice| {
        let (normal, offset, point) = any_contact(a, b, dice);
        let (time, speed, slope) =
            (dice.between(0.001, 0.1), dice.log_between(1.0, 1e4), dice.log_between(1e-3, 1.0));
        let aside = dice.unit::<V>();
        let tangent = (aside - normal * aside.dot(normal)).direction().unwrap();
        let velocity = (tangent * (1.0 - slope * slope).sqrt() - normal * slope) * speed;
        // Gravity may press the pair together only so hard that the path stays clear until `time`.
        let mut gravity = if falls { dice.unit::<V>() * 10.0 } else { V::ZERO };
        gravity -= normal * (gravity.dot(normal) + speed * slope / time).min(0.0);

        let place = dice.vector(100.0);
        let path = arriving(place + offset, velocity, gravity, time);
        let still = Path::straight(place, V::ZERO);
        let (_, touch) = PairQuery::new(a, still, b, path, 0.1).first_touch().expect("a hit");
        assert!((touch.time - time).abs() < 1e-9, "{a:?} {b:?} {touch:?} {time}");
        assert!((touch.normal - normal).length() < 1e-6, "{a:?} {b:?} {touch:?} {normal:?}");

        let met = PairQuery::standing(a, place, b, place + offset);
        let found = met.contact_point(0, normal);
        let dot = Collider::Ball(0.0);
        assert!(gap(a, place, &dot, found).abs() < 1e-8 && gap(b, place + offset, &dot, found).abs() < 1e-8);
        let flats_meet = a.width() > 0.0 && matches!((a, b), (Collider::Box(_), Collider::Box(_)));
        assert!(flats_meet || (found - place - point).length() < 1e-6, "{a:?} {b:?} {found:?}");
    });
}

#[test]
fn every_pair_of_shapes_meets_at_the_constructed_time() {
    finds_constructed_contacts::<DVec2>();
    finds_constructed_contacts::<DVec3>();
}

fn ignores_near_misses<V: Space>() {
    for_constructed_pairs::<V>(|a, b, falls, dice| {
        let (normal, offset, _) = any_contact(a, b, dice);
        let aside = dice.unit::<V>();
        let velocity = (aside - normal * aside.dot(normal)).direction().unwrap() * dice.log_between(1.0, 1e4);
        let gravity = if falls { normal * 10.0 } else { V::ZERO };
        for clearance in [0.0, 1e-9, 1e-3] {
            let path = arriving(offset + normal * clearance, velocity, gravity, 0.005);
            let touch = PairQuery::new(a, Path::default(), b, path, 0.01).first_touch();
            assert!(touch.is_none(), "{a:?} {b:?} {clearance} {touch:?}");
        }
    });
}

#[test]
fn near_misses_and_tangents_touch_nothing() {
    ignores_near_misses::<DVec2>();
    ignores_near_misses::<DVec3>();
}

fn fast_paths_agree<V: Space>() {
    let (dice, mut hits) = (&mut Dice::new(7), 0);
    for round in 0..8000 {
        let (a, b) = (any_collider::<V>(round % 2, dice), any_collider::<V>(round / 2 % 2, dice));
        let start = dice.vector::<V>(8.0);
        let gravity = if round % 8 < 4 { V::ZERO } else { dice.vector(3.0) };
        let path = Path { position: start, velocity: dice.vector::<V>(2.0) - start, acceleration: gravity };
        let (slow_a, slow_b) = (a.generalised(), b.generalised());
        let fast = PairQuery::new(&a, Path::default(), &b, path, 2.0);
        let slow = PairQuery::new(&slow_a, Path::default(), &slow_b, path, 2.0);
        assert!((fast.nearest(0.0).1.gap - slow.nearest(0.0).1.gap).abs() < 1e-12);
        match (fast.first_touch(), slow.first_touch()) {
            (Some((_, fast)), Some((_, slow))) => {
                assert!((fast.time - slow.time).abs() < 1e-10 && (fast.normal - slow.normal).length() < 1e-7);
                hits += 1;
            }
            (fast, slow) => assert_eq!(fast.is_some(), slow.is_some(), "{a:?} {b:?} {path:?}"),
        }
    }
    assert!(hits > 1000);
}

#[test]
fn ball_and_box_fast_paths_match_the_general_one() {
    fast_paths_agree::<DVec2>();
    fast_paths_agree::<DVec3>();
}

fn polygon(points: &[(f64, f64)], holes: &[&[(f64, f64)]]) -> Result<Collider<DVec2>, ShapeError> {
    let ring = |ring: &[(f64, f64)]| ring.iter().map(|&point| point.into()).collect();
    let shape = Shape::Polygon { points: ring(points), holes: holes.iter().map(|hole| ring(hole)).collect() };
    Collider::new(&shape, &Rotation::default())
}

#[test]
fn untidy_convex_rings_stay_convex() {
    let ring = [(0.1, 0.1), (0.2, 0.2), (0.2, 0.2), (0.7, 0.7), (0.7, 0.0), (0.0, 0.0), (0.1, 0.1)];
    let collider = polygon(&ring, &[]).unwrap();
    assert!(!collider.is_outline());
    assert!((collider.width() - 0.7 / 2f64.sqrt()).abs() < 1e-12);
    assert_eq!(polygon(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)], &[]).unwrap_err(), ShapeError::NoArea);
}

#[test]
fn a_large_polygon_reaches_exactly_as_far_as_its_leading_vertex() {
    let dice = &mut Dice::new(15);
    for round in 0..60 {
        // From whole ellipses to arcs so flat that rounding dents them, some far from their origin.
        let (size, arc) = (dvec2(1.0, dice.log_between(1e-4, 1.0)), dice.log_between(1e-6, 60.0).min(6.2));
        let (centre, rotation) =
            (dice.vector::<DVec2>(f64::from(round % 3) * 1e3), DVec2::any_rotation(dice));
        let corner = |step: u32| centre + size * DVec2::from_angle(arc * f64::from(step) / 200.0);
        let ring: Vec<DVec2> = (0..200).map(corner).chain((arc < 3.0).then_some(centre)).collect();
        let hull = hull::Hull::polygon(&ring.iter().map(|&point| rotation.apply(point)).collect::<Vec<_>>());
        let normals = hull.faces.iter().flat_map(|face| [face.normal, -face.normal]);
        let mut leader = None;
        for direction in normals.chain((0..50).map(|_| dice.unit())) {
            let reach = hull.vertices.iter().map(|vertex| vertex.dot(direction)).fold(f64::MIN, f64::max);
            assert_eq!([hull.support(direction), hull.support_near(direction, &mut leader)], [reach; 2]);
        }
    }
}

#[test]
fn a_bow_tie_is_filled_by_the_even_odd_rule() {
    let collider = polygon(&[(0.0, 0.0), (2.0, 2.0), (2.0, 0.0), (0.0, 2.0)], &[]).unwrap();
    assert!(gap(&collider, DVec2::ZERO, &Collider::Ball(0.1), dvec2(0.3, 1.0)) < 0.0);
    assert!(gap(&collider, DVec2::ZERO, &Collider::Ball(0.1), dvec2(1.0, 0.3)) > 0.0);
}

#[test]
fn a_crossing_is_found_even_in_a_spike_that_tidying_removes() {
    let crossing = |ring: &[(f64, f64)]| {
        self_crossing(&Shape::<DVec2>::Polygon {
            points: ring.iter().map(|&point| point.into()).collect(),
            holes: vec![],
        })
    };
    assert_eq!(crossing(&[(0.0, 0.0), (2.0, 2.0), (2.0, 0.0), (0.0, 2.0)]), Some(dvec2(1.0, 1.0)));
    let spiked = |lean: f64| [(4.0, 4.0), (0.0, 4.0), (0.0, 0.0), (lean, 2.0), (4.0, 2.0)];
    assert!(crossing(&spiked(-1e-14)).unwrap().abs_diff_eq(dvec2(0.0, 2.0), 1e-12));
    assert_eq!(crossing(&spiked(1e-14)), None);
}

/// ```text
/// +--+    +--+
/// |  |hole|  |
/// |  +----+  |
/// +----------+
/// ```
#[test]
fn a_hole_along_the_outline_is_a_notch_with_no_lid() {
    let square = [(0.0, 0.0), (6.0, 0.0), (6.0, 6.0), (0.0, 6.0)];
    let collider = polygon(&square, &[&[(2.0, 6.0), (2.0, 3.0), (4.0, 3.0), (4.0, 6.0)]]).unwrap();
    let drop = Path::straight(dvec2(3.0, 10.0), dvec2(0.0, -1.0));
    let ball = Collider::Ball(0.5);
    let (_, touch) = PairQuery::new(&collider, Path::default(), &ball, drop, 9.0).first_touch().unwrap();
    assert_eq!(touch.time, 6.5);
}

/// Asks about each corner, points along each edge, the floats beside those, and points anywhere.
fn check_against_scan(rings: &[Vec<DVec2>], rotation: &Rotation<DVec2>, dice: &mut Dice) {
    let shape = Shape::Polygon { points: rings[0].clone(), holes: rings[1..].to_vec() };
    let collider = Collider::new(&shape, rotation).unwrap();
    let turned = |ring: &Vec<DVec2>| ring.iter().map(|&point| rotation.apply(point)).collect();
    let rings: Vec<Vec<DVec2>> = rings.iter().map(turned).collect();
    let mut scan = PolygonScan::new(&rings).unwrap();
    for [from, to] in rings.iter().flat_map(|ring| ring::edges_of(ring)) {
        let level_with_corner = dvec2(dice.between(-9.0, 9.0), from.y);
        for near in [from, from.midpoint(to), level_with_corner, dice.vector(9.0)] {
            for point in [near, near.map(f64::next_up), near.map(f64::next_down)] {
                let is_covered = scan.locate(point).unwrap() != Location::Outside;
                assert_eq!(collider.contains(DVec2::ZERO, point), is_covered, "{shape:?} {point}");
            }
        }
    }
}

#[test]
fn a_polygon_contains_exactly_what_a_scan_of_its_rings_does() {
    let dice = &mut Dice::new(13);
    for round in 0..60 {
        let rotation = if round % 2 == 0 { Rotation::default() } else { DVec2::any_rotation(dice) };
        let mut star = |corners: u32, least: f64, most: f64| -> Vec<DVec2> {
            let ray =
                |step: u32| DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / f64::from(corners));
            (0..corners).map(|step| ray(step) * dice.between(least, most)).collect()
        };
        let rings = match round % 3 {
            0 => vec![star(3 + round, 8.0, 8.0)],
            1 => vec![star(300, 6.0, 8.0), star(70, 3.0, 4.0), star(5, 1.0, 2.0)],
            _ => (0..3).map(|_| (0..30).map(|_| dice.vector::<DVec2>(8.0).round()).collect()).collect(),
        };
        check_against_scan(&rings, &rotation, dice);
    }
}

#[test]
fn a_polygon_contains_a_corner_that_tidying_removes() {
    let collider = polygon(&[(0.0, 0.0), (1.0, -1e-14), (2.0, 0.0), (1.0, 1.0)], &[]).unwrap();
    assert!(collider.contains(dvec2(4.0, 0.0), dvec2(5.0, -1e-14)));
    assert!(!collider.contains(dvec2(4.0, 0.0), dvec2(5.0, -2e-14)));
}

fn contains_its_surface<V: Space>() {
    let dice = &mut Dice::new(14);
    for round in 0..1000 {
        let (collider, place) = (any_collider::<V>(round % 4, dice), dice.vector::<V>(100.0));
        let (normal, offset, _) = any_contact(&collider, &Collider::Ball(0.0), dice);
        let holds = |height: f64| collider.contains(place, place + offset + normal * height);
        assert_eq!([-1e-6, 0.0, 1e-6].map(holds), [true, true, false], "{collider:?} {offset:?}");
    }
}

#[test]
fn other_shapes_contain_their_surface_and_nothing_beyond() {
    contains_its_surface::<DVec2>();
    contains_its_surface::<DVec3>();
}

#[test]
fn an_arc_that_pokes_out_of_a_box_and_returns_exits_it() {
    let (zone, ball) = (Collider::Box(dvec2(10.0, 1.0)), Collider::Ball(0.5));
    let arc = Path { position: DVec2::ZERO, velocity: dvec2(0.0, 4.0), acceleration: dvec2(0.0, -4.0) };
    let exit = PairQuery::new(&zone, Path::default(), &ball, arc, 2.0).first_exit().unwrap();
    assert!((exit - 0.5).abs() < 1e-12);
}

#[test]
fn flats_meet_at_the_centre_of_their_shared_patch() {
    let (slab, cube) = (Collider::Box(dvec3(2.0, 1.0, 2.0)), Collider::Box(DVec3::ONE));
    let overhang = PairQuery::standing(&slab, DVec3::ZERO, &cube, dvec3(2.0, 2.0, 0.5));
    assert!(overhang.contact_point(0, DVec3::Y).abs_diff_eq(dvec3(1.5, 1.0, 0.5), 1e-12));
}

#[test]
fn parallel_thin_walls_do_not_pass_through_each_other() {
    let wall = Shape::Capsule { from: dvec2(0.0, -1.0), to: dvec2(0.0, 1.0), radius: 0.0 };
    let wall = Collider::new(&wall, &Rotation::default()).unwrap();
    let path = Path::straight(dvec2(-5.0, 0.5), dvec2(1000.0, 0.0));
    let (_, touch) = PairQuery::new(&wall, Path::default(), &wall, path, 1.0).first_touch().unwrap();
    assert!((touch.time - 0.005).abs() < 1e-12);
    assert_eq!(touch.normal, dvec2(-1.0, 0.0));
}

/// Judged by sampling the distance between the centres, which shares nothing with any cast.
fn plain_misses_are_misses<V: Space>() {
    let (dice, mut verdicts) = (&mut Dice::new(11), [0; 2]);
    for round in 0..20_000 {
        let (radii, duration) = ([(); 2].map(|()| dice.log_between(0.1, 2.0)), dice.log_between(0.01, 2.0));
        let mut path = || Path::<V> {
            position: dice.vector(3.0),
            velocity: dice.vector(4.0),
            acceleration: dice.vector(f64::from(round % 3) * 3.0),
        };
        let (paths @ [a, b], placed) = ([path(), path()], round % 2 == 0);
        let distance = |step: u32| b.seen_from(&a).position_at(duration * f64::from(step) / 64.0).length();
        let nearest = (0..=64).map(distance).fold(f64::INFINITY, f64::min);
        let only_recedes = !placed && (0..64).all(|step| distance(step + 1) > distance(step));
        let misses = plainly_miss(radii.map(Collider::Ball).each_ref(), paths, duration, placed);
        assert!(!misses || nearest > radii[0] + radii[1] || only_recedes, "{radii:?} {paths:?} {duration}");
        verdicts[usize::from(misses)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 2000), "{verdicts:?}");
}

#[test]
fn balls_that_plainly_miss_do_miss() {
    plain_misses_are_misses::<DVec2>();
    plain_misses_are_misses::<DVec3>();
}

#[test]
fn balls_that_barely_touch_are_no_plain_miss() {
    let (dice, ball) = (&mut Dice::new(12), &Collider::Ball(0.5));
    for round in 0..2000 {
        let (place, normal) = (dice.vector::<DVec3>(1e4), dice.unit::<DVec3>());
        let tangent = normal.any_orthonormal_vector() * dice.log_between(1e-3, 1e4);
        let path =
            arriving(place + normal, tangent, dice.vector(f64::from(round % 2)), dice.between(0.001, 0.1));
        assert!(!plainly_miss([ball; 2], [Path::straight(place, DVec3::ZERO), path], 0.1, false), "{path:?}");
    }
}

#[test]
fn an_acceleration_too_small_to_multiply_brings_no_fall() {
    assert_eq!(fall_time(0.01, 0.0, -5e-323), None);
    assert_eq!(fall_time(0.01, -2.0, -5e-323), Some(0.005));
}

/// Judged by trying a grid of shorter moves, none of which may be clear.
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

/// Whole coordinates send many rays through edges and corners.
#[test]
fn an_octahedron_contains_what_its_planes_do_however_it_is_wound() {
    let points: Vec<DVec3> = DVec3::AXES.iter().flat_map(|&axis| [axis * 3.5, axis * -3.5]).collect();
    let faces =
        (0..8u32).map(|bits| ([bits & 1, 2 + (bits >> 1 & 1), 4 + (bits >> 2)], bits.count_ones() % 2));
    for winding in [0, 1, 2] {
        let wound =
            |([a, b, c], parity): ([u32; 3], u32)| if parity == winding { [a, c, b] } else { [a, b, c] };
        let mesh = Shape::Mesh { points: points[..].into(), triangles: faces.clone().map(wound).collect() };
        let shell = Shell::of(&mesh, &Rotation::default()).unwrap();
        for cell in 0..729 {
            let point = DVec3::from_array([1, 9, 81].map(|step| f64::from(cell / step % 9 - 4)));
            assert_eq!(shell.contains(point), point.sum_norm() < 3.5, "{point}");
            assert_eq!(shell.contains_behind_faces(point), point.sum_norm() < 3.5 && winding != 0, "{point}");
        }
    }
}
