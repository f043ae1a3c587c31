use glam::{DVec2, DVec3};

use super::*;
use crate::geometry::{Aabb, gap};
use crate::scenario::Scenario;

/// A scenario whose arena reaches from 0 to `side` on every axis.
fn scenario<V: Vector>(side: f64, bodies: &[&str]) -> Scenario {
    let corner = |value| format!("{:?}", V::splat(value).components());
    let (min, max, bodies) = (corner(0.0), corner(side), bodies.join(", "));
    let text =
        format!("(dimensions: {}, ticks: 1, arena: (min: {min}, max: {max}), bodies: [{bodies}])", V::DIM);
    Scenario::parse(&text).unwrap_or_else(|error| panic!("{error}"))
}

/// Every member of every swarm, in name order.
fn members<V: Vector>(scenario: &Scenario) -> Vec<Body<V>> {
    let crowds = place(scenario.model::<V>().unwrap(), scenario.seed).unwrap();
    crowds.into_iter().flat_map(Crowd::into_bodies).map(|(_, body)| body).collect()
}

fn positions<V: Vector>(scenario: &Scenario) -> Vec<V> {
    members(scenario).iter().map(|body| body.position).collect()
}

/// Checks, pair by pair, that each member is in the arena and clear of every other body.
#[track_caller]
fn assert_clear<V: Vector>(side: f64, bodies: &[&str]) -> Vec<Body<V>> {
    let scenario = scenario::<V>(side, bodies);
    let members = members::<V>(&scenario);
    assert_eq!(members.len() as u64, scenario.census().in_swarms);
    let listed = scenario.model::<V>().unwrap().entries.iter().filter(|entry| entry.swarm.is_none());
    let solid = |body: &Body<V>| (Collider::new(&body.shape, &rotation_of(body)).unwrap(), body.position);
    let solids: Vec<_> = members.iter().chain(listed.map(|entry| &entry.body)).map(solid).collect();
    let arena = Aabb::new(V::ZERO, V::splat(side)).grown(1e-12);
    for (index, (collider, at)) in solids[..members.len()].iter().enumerate() {
        let bounds = collider.bounds().moved(*at);
        assert!(arena.contains(bounds.min) && arena.contains(bounds.max), "{bounds:?}");
        for (other, other_at) in
            solids[index + 1..].iter().filter(|(collider, at)| collider.bounds().moved(*at).overlaps(&bounds))
        {
            assert!(gap(collider, *at, other, *other_at) > -1e-12, "{at:?} overlaps {other_at:?}");
        }
    }
    members
}

fn balls(swarm: &str) -> String {
    format!(r#"(name: "gas", shape: Ball(radius: 0.5), swarm: ({swarm}))"#)
}

#[test]
fn every_layout_keeps_clear_of_every_kind_of_solid() {
    for layout in ["Random", "Grid", "Clusters(count: 3, spread: 2)"] {
        assert_clear::<DVec2>(
            40.0,
            &[
                &balls(&format!("count: 150, scale: (0.3, 1.5), layout: {layout}")),
                r#"(name: "rods", shape: Capsule(from: (3, 3), to: (5, 4), radius: 0.1), swarm: (count: 40))"#,
                r#"(name: "tiles", shape: Box(size: (1, 2)), rotation: 30, swarm: (count: 40, scale: (0.1, 2)))"#,
                r#"(name: "wall", kind: Static, shape: Capsule(from: (0, 0), to: (40, 30), radius: 0))"#,
                r#"(name: "hook", kind: Static, shape: Polygon(points: [(5, 20), (25, 20), (12, 27), (5, 39)]))"#,
            ],
        );
        assert_clear::<DVec3>(
            12.0,
            &[
                &balls(&format!("count: 200, scale: (0.3, 1.2), layout: {layout}")),
                r#"(name: "slab", shape: Box(size: (7, 5, 2)), position: (6, 6, 6), rotation: (axis: (1, 1, 0), degrees: 40))"#,
            ],
        );
    }
}

#[test]
fn dense_random_fills_succeed() {
    // 40%, 53% and 70% of the square; 30% and 45% of the cube.
    for count in [815, 1_080, 1_430] {
        assert_clear::<DVec2>(40.0, &[&balls(&format!("count: {count}"))]);
    }
    for count in [990, 1_485] {
        assert_clear::<DVec3>(12.0, &[&balls(&format!("count: {count}"))]);
    }
}

#[test]
fn a_grid_can_tile_its_region_exactly() {
    let tiles = r#"(name: "tile", shape: Box(size: (0.1, 0.1)), swarm: (count: 9, layout: Grid))"#;
    let members = assert_clear::<DVec2>(0.3, &[tiles]);
    assert!(members[1].position.abs_diff_eq(DVec2::new(0.15, 0.05), 1e-12));
    assert!(members[3].position.abs_diff_eq(DVec2::new(0.05, 0.15), 1e-12));
}

#[test]
fn a_cluster_has_its_spread_or_else_spreads_outwards() {
    let deviation = |spread: f64| {
        let swarm = balls(&format!("count: 1_000, layout: Clusters(count: 1, spread: {spread})"));
        let places: Vec<_> = assert_clear::<DVec2>(1e5, &[&swarm]).iter().map(|body| body.position).collect();
        let middle = places.iter().sum::<DVec2>() / 1e3;
        (places.iter().map(|place| place.distance_squared(middle)).sum::<f64>() / 2e3).sqrt()
    };
    assert!((47.5..52.5).contains(&deviation(50.0)));
    // Packed without a gap, they would have a deviation of 7.9.
    assert!((7.9..16.0).contains(&deviation(0.0)), "{}", deviation(0.0));
}

#[test]
fn members_sit_at_the_middle_of_a_thin_region() {
    for layout in ["Random", "Grid", "Clusters(count: 2, spread: 3)"] {
        let swarm =
            balls(&format!("count: 50, layout: {layout}, region: (min: (3, 0, 0), max: (3.5, 20, 20))"));
        assert!(assert_clear::<DVec3>(20.0, &[&swarm]).iter().all(|body| body.position.x == 3.25));
    }
}

#[test]
fn sensors_may_overlap_anything() {
    for layout in ["Random", "Grid"] {
        let swarm = balls(&format!("count: 500, layout: {layout}")).replace("swarm:", "sensor: true, swarm:");
        let places = positions::<DVec2>(&scenario::<DVec2>(3.0, &[&swarm]));
        assert!(
            places.len() == 500 && places.iter().all(|place| place.all(|part| (0.5..=2.5).contains(&part)))
        );
    }
}

#[test]
fn later_members_keep_out_of_fixed_walls() {
    let wall = r#"(name: "wall", kind: Static, shape: Box(size: (18, 20)), position: (9, 10))"#;
    let places = positions::<DVec2>(&scenario::<DVec2>(20.0, &[&balls("count: 100, every: 1"), wall]));
    assert!(places.iter().all(|place| place.x >= 18.5));
}

#[test]
fn the_first_of_a_stream_is_clear_like_any_body_at_time_0() {
    let block = r#"(name: "block", shape: Box(size: (18, 20)), position: (9, 10))"#;
    assert!(
        positions::<DVec2>(&scenario::<DVec2>(20.0, &[&balls("count: 9, every: 1"), block]))[0].x >= 18.5
    );
}

#[test]
fn a_crowd_leaves_room_for_the_mouth_of_a_stream() {
    let tap = balls("count: 9, every: 1, region: (min: (5, 5), max: (5, 5))").replace("gas", "tap");
    let places = positions::<DVec2>(&scenario::<DVec2>(10.0, &[&balls("count: 55"), &tap]));
    assert!(places[..55].iter().all(|place| place.distance(places[55]) >= 1.0));
}

#[test]
fn listing_order_and_distant_swarms_change_nothing() {
    let gas = balls("count: 100, region: (min: (0, 0), max: (20, 20))");
    let (twin, distant) = (
        gas.replace("gas", "twin"),
        gas.replace("gas", "a").replace("(0, 0), max: (20, 20)", "(30, 30), max: (50, 50)"),
    );
    let placed = |bodies: &[&str]| positions::<DVec2>(&scenario::<DVec2>(50.0, bodies));
    assert_eq!(placed(&[&gas, &twin]), placed(&[&twin, &gas]));
    assert_eq!(placed(&[&gas, &distant])[100..], placed(&[&gas]));
    assert_ne!(placed(&[&gas]), placed(&[&twin]));
}

#[test]
fn places_sizes_and_headings_are_evenly_spread() {
    let swarm =
        balls("count: 4_000, speed: 2, scale: (0.01, 1)").replace("swarm:", "velocity: (5, 0, 0), swarm:");
    let members = members::<DVec3>(&scenario::<DVec3>(100.0, &[&swarm]));
    let is_half = |holds: &dyn Fn(&Body<DVec3>) -> bool| {
        (1_880..2_120).contains(&members.iter().filter(|body| holds(body)).count())
    };
    assert!(members.iter().all(|body| ((body.velocity.0 - 5.0 * DVec3::X).length() - 2.0).abs() < 1e-12));
    assert!(is_half(&|body| matches!(body.shape, crate::Shape::Ball { radius } if radius < 0.05)));
    assert!(is_half(&|body| body.position.y < 50.0));
    // By Archimedes' theorem, height on a sphere is uniform.
    assert!(is_half(&|body| body.velocity.0.z.abs() < 1.0));
}
