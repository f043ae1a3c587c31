//! Manifolds and normals on shapes with seams, against those on shapes with none.

use super::*;

#[test]
fn a_flat_mesh_gives_a_crate_the_corners_that_a_box_floor_does() {
    let (mesh, dice) = (sheet(8, |_| 0.0), &mut Dice::new(19));
    for round in 0..200 {
        let lean = Rotation::about(dice.unit(), [0.0, 0.1][round % 2]);
        let turn = lean.after(&Rotation::about(DVec3::Y, [0.0, dice.between(0.0, 360.0)][round % 3 % 2]));
        let cube = Collider::new(&Shape::Box { size: dvec3(2.0, 1.0, 1.0) }, &turn).unwrap();
        // Whole and half numbers put its corners on seams.
        let place = (dice.vector::<DVec3>(4.0).round() * 0.5).with_y(0.5);
        let points_on = |floor: &Collider<DVec3>, at: DVec3| {
            let query = PairQuery::standing(floor, at, &cube, place);
            let points =
                manifold(&ContactPlane::new(&query, query.nearest(0.0).0, DVec3::Y, 0.01), 1e-4, 0.01);
            Vec::from_iter(points.into_iter().map(|point| (point.arm + at, point)))
        };
        let [found, wanted] =
            [points_on(&mesh, DVec3::ZERO), points_on(&Collider::Box(DVec3::splat(9.0)), DVec3::Y * -9.0)];
        assert_eq!([found.len(), wanted.len()], [4; 2], "round {round}");
        for (at, point) in wanted {
            let twin = found.iter().find(|it| it.0.distance(at) < 1e-12);
            let (_, twin) = twin.unwrap_or_else(|| panic!("round {round}: no {at} in {found:?}"));
            assert!((twin.gap - point.gap).abs() < 1e-12 && twin.feature == point.feature, "round {round}");
        }
    }
}

#[test]
fn a_round_end_is_cut_down_to_four_points_that_span_it() {
    let ring = (0..64).map(|step| DVec2::from_angle(std::f64::consts::TAU * f64::from(step / 2) / 32.0));
    let points = ring.zip([0.0, 1.0].into_iter().cycle()).map(|(it, y)| dvec3(it.x, y, it.y)).collect();
    let (can, floor) =
        (Collider::new(&Shape::Hull { points }, &Rotation::default()).unwrap(), sheet(3, |_| 0.0));
    let query = PairQuery::standing(&floor, DVec3::ZERO, &can, DVec3::ZERO);
    let mut points = manifold(&ContactPlane::new(&query, query.nearest(0.0).0, DVec3::Y, 0.01), 1e-4, 0.01);
    assert_eq!(points.len(), 32);
    reduce(&mut points, DVec3::Y);
    assert_eq!(points.len(), 4);
    assert!(points.iter().map(|point| point.arm).sum::<DVec3>().length() < 1e-12);
}

/// A ball touches the rim of the left part, with its centre to the right of the seam.
#[test]
fn only_a_convex_seam_has_normals_of_its_own() {
    for (slope, is_own) in [(0.0, false), (0.01, false), (-0.01, false), (-1.0, true)] {
        let ground = sheet(2, |place| slope * place.x.max(0.0));
        let normal = dvec3(0.05, 1.0, 0.0).normalize();
        let (ball, centre) = (Collider::Ball(0.2), dvec3(0.0, 0.0, 0.5) + normal * 0.2);
        let query = PairQuery::standing(&ground, DVec3::ZERO, &ball, centre);
        let left = (0..8).find(|&it| query.separation(it, 0.0).normal.distance(normal) < 1e-9).unwrap();
        let found = Junction::new(&query, left, normal, 0.01).normal();
        let beyond = dvec3(-slope.min(0.0), 1.0, 0.0).normalize();
        let is_face = [DVec3::Y, beyond, dvec3(-slope, 1.0, 0.0).normalize()]
            .iter()
            .any(|it| it.distance(found) < 1e-12);
        assert!(if is_own { found == normal } else { is_face }, "{slope}: {found}");
    }
}

/// The right block is taller, and shares only the top of its side with the left.
#[test]
fn solids_that_meet_in_a_t_have_a_seam() {
    let level = Shape::Tiles { size: 1.0, rows: vec!["####".into(), "..##".into(), "..##".into()] };
    let block = |size: DVec2, at: DVec2| Part::new(Shape::Box { size }).position(at);
    let parts = [block(dvec2(2.0, 1.0), dvec2(1.0, -0.5)), block(dvec2(2.0, 3.0), dvec2(3.0, -1.5))];
    for shape in [level, Shape::Compound { parts: parts.into() }] {
        let (ground, cube) =
            (Collider::new(&shape, &Rotation::default()).unwrap(), Collider::Box(DVec2::splat(0.25)));
        for (height, wanted) in [(0.249, DVec2::Y), (-2.0, -DVec2::X)] {
            let query = PairQuery::standing(&ground, DVec2::ZERO, &cube, dvec2(1.75, height));
            for part in (0..2).filter(|&part| query.separation(part, 0.0).gap <= 0.0) {
                assert_eq!(
                    Junction::new(&query, part, query.separation(part, 0.0).normal, 0.005).normal(),
                    wanted
                );
            }
        }
    }
}

/// As when it rests on the next tile, whose normal it has.
#[test]
fn a_capsule_that_is_just_past_a_corner_bears_only_with_its_end() {
    let shape = Shape::Capsule { from: DVec2::ZERO, to: DVec2::new(1.0, 0.007), radius: 0.5 };
    let (capsule, tile) = (Collider::new(&shape, &Rotation::default()).unwrap(), Collider::Box(DVec2::ONE));
    for miss in [0.001, 0.007, 0.024] {
        let query = PairQuery::standing(&tile, -DVec2::ONE, &capsule, DVec2::new(miss, 0.4992));
        let points = manifold(&ContactPlane::new(&query, 0, DVec2::Y, 0.001), 1e-5, 0.001);
        assert!(points.iter().all(|point| point.arm.x - 1.0 <= miss + 1e-5), "{points:?}");
    }
}
