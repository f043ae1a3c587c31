//! Contacts constructed from their answers, and each fast path against the general one.

use super::*;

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

fn other_plain_misses_are_misses<V: Space>() {
    let (dice, mut verdicts) = (&mut Dice::new(13), [0; 2]);
    for round in 0..4000 {
        let wall = Collider::Wall(V::along_axis(round % V::DIM, [1.0, -1.0][round / 3 % 2]));
        let mut colliders = [
            if round % 5 == 0 { wall } else { any_collider(round % 4, dice) },
            any_collider(round / 7 % 4, dice),
        ];
        colliders.rotate_left(round / 5 % 2);
        let paths @ [a, b] = colliders.each_ref().map(|collider| match collider {
            Collider::Wall(_) => Path::straight(dice.vector(3.0), V::ZERO),
            _ => Path {
                position: dice.vector(3.0),
                velocity: dice.vector(4.0),
                acceleration: dice.vector(3.0),
            },
        });
        let misses = plainly_miss(colliders.each_ref(), paths, 0.5, true);
        assert!(
            !misses || PairQuery::new(&colliders[0], a, &colliders[1], b, 0.5).first_reach().is_none(),
            "{round}"
        );
        verdicts[usize::from(misses)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 400), "{verdicts:?}");
}

#[test]
fn other_shapes_and_walls_that_plainly_miss_do_miss() {
    other_plain_misses_are_misses::<DVec2>();
    other_plain_misses_are_misses::<DVec3>();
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

/// A body skims a bumpy floor while it slowly turns and rises or falls. Judged by sampling the gap.
#[test]
fn a_quick_slide_steps_over_no_parting() {
    let (dice, mut partings) = (&mut Dice::new(20), 0);
    for round in 0..200 {
        let floor = sheet(8, |_| dice.between(-1e-4, 1e-4));
        let body = any_collider::<DVec3>(round % DVec3::SHAPES, dice).turning();
        let spin = Spin::steady(DVec3::any_rotation(dice), dice.vector(1e-3));
        let height = body.support(0, spin.rotation.undo(-DVec3::Y)) - dice.between(1e-4, 5e-4);
        let path = Path {
            position: DVec3::Y * height,
            velocity: dice.vector::<DVec3>(1.0).with_y(dice.between(0.0, 2e-3)),
            acceleration: DVec3::Y * dice.between(-8e-3, 0.0),
        };
        let posed = Posed::new(&body, || (&spin, 0.0));
        let query = PairQuery::between((&floor).into(), Path::default(), posed, path, [0.0, 1.0]);
        let (exit, gap) = (query.first_exit(), |time: f64| query.nearest(time).1.gap);
        let mut samples = (0..100).map(|step| exit.unwrap_or(1.0) * f64::from(step) / 100.0);
        assert_eq!(samples.find(|&time| gap(time) > 1e-9), None, "round {round}: {exit:?}");
        assert!(
            exit.is_none_or(|time| gap(time).abs() < 1e-9),
            "round {round}: {exit:?} {:?}",
            exit.map(gap)
        );
        partings += usize::from(exit.is_some());
    }
    assert!((20..180).contains(&partings), "{partings}");
}

/// The paths and spins of two bodies that are near each other.
fn any_motions<V: Space>(dice: &mut Dice) -> ([Path<V>; 2], [Spin<V>; 2]) {
    let speed = dice.log_between(0.01, 30.0);
    let paths = [0.0, 3.0].map(|reach| Path {
        position: dice.vector(reach),
        velocity: dice.vector(speed),
        acceleration: dice.vector(speed),
    });
    let angular = |dice: &mut Dice| dice.vector::<V>(1.0).moment(dice.vector(speed));
    (
        paths,
        [0; 2].map(|_| Spin {
            rotation: V::any_rotation(dice),
            velocity: angular(dice),
            acceleration: angular(dice),
        }),
    )
}

/// Runs a quick `test` on many pairs, and looks along the paths of those that it passes.
fn passes_only_misses<V: Space>(
    colliders: impl Fn(&mut Dice) -> [Shape<V>; 2],
    test: impl Fn([Posed<'_, V>; 2], [Path<V>; 2], f64) -> bool,
) {
    let (dice, duration, mut passed) = (&mut Dice::new(7), 0.1, 0);
    for _ in 0..3000 {
        let colliders =
            colliders(dice).map(|shape| Collider::new(&shape, &Rotation::default()).unwrap().turning());
        let (paths, spins) = any_motions::<V>(dice);
        let sides = [0, 1].map(|side| Posed::new(&colliders[side], || (&spins[side], 0.0)));
        if test(sides, paths, duration) {
            let query = PairQuery::between(sides[0], paths[0], sides[1], paths[1], [0.0, duration]);
            let gap = |time: f64| {
                (0..query.subshape_count()).map(|it| query.separation(it, time).gap).fold(1.0, f64::min)
            };
            assert!((0..=20).all(|step| gap(duration * f64::from(step) / 20.0) > 0.0), "{paths:?} {spins:?}");
            passed += 1;
        }
    }
    assert!((300..2900).contains(&passed), "{passed}");
}

fn any_box<V: Space>(dice: &mut Dice) -> Shape<V> {
    Shape::Box { size: V::from_fn(|_| dice.log_between(0.1, 4.0)) }
}

#[test]
fn boxes_that_plainly_miss_never_touch() {
    passes_only_misses::<DVec2>(|dice| [any_box(dice), any_box(dice)], boxes_miss);
    passes_only_misses::<DVec3>(|dice| [any_box(dice), any_box(dice)], boxes_miss);
}

fn stays_clear_of_parts<V: Space>() {
    let part = |dice: &mut Dice| Part { position: dice.vector(3.0), ..Part::new(any_box(dice)) };
    passes_only_misses::<V>(
        |dice| [Shape::Compound { parts: [part(dice), part(dice)].into() }, any_box(dice)],
        |sides, paths, duration| {
            let mut is_clear = true;
            let query = PairQuery::between(sides[0], paths[0], sides[1], paths[1], [0.0, duration]);
            query.for_subshapes_near(0.0, duration, 0.0, |_| is_clear = false);
            is_clear
        },
    );
}

#[test]
fn a_body_that_comes_near_no_part_of_a_turning_compound_never_touches_it() {
    stays_clear_of_parts::<DVec2>();
    stays_clear_of_parts::<DVec3>();
}

#[test]
fn a_turn_of_any_size_is_right_to_rounding() {
    let dice = &mut Dice::new(3);
    for _ in 0..2000 {
        let (axis, angle, point) = (dice.unit::<DVec3>(), dice.log_between(1e-9, 6.0), dice.unit::<DVec3>());
        let turned = Rotation::default().turned(axis * angle).apply(point);
        assert!((turned - glam::DQuat::from_axis_angle(axis, angle) * point).length() < FEW_ULPS, "{angle}");
    }
}
