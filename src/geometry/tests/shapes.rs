//! Shapes as they are compiled, and what they contain.

use super::*;
use crate::geometry::shapes::edges_of;
use crate::index::{Location, PolygonScan};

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
        let hull = Hull::polygon(&ring.iter().map(|&point| rotation.apply(point)).collect::<Vec<_>>());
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
    for [from, to] in rings.iter().flat_map(|ring| edges_of(ring)) {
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
