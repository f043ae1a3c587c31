//! What one body is, touches and overlaps.

use carom::glam::{DVec2, dvec2};
use carom::*;

use crate::runs::{assert_near, run_2d};

#[test]
fn a_floor_and_a_wall_of_one_body_are_two_places_that_point_at_the_asker() {
    let terrains = [
        r####"Tiles(size: 2, rows: ["#..", "###"]), position: (-2, 2)"####,
        "Polygon(points: [(-2, -2), (4, -2), (4, 0), (0, 0), (0, 2), (-2, 2)])",
    ];
    let heroes = ["Box(size: (1, 1))", "Ball(radius: 0.5)", "Box(size: (1, 1)), rotates: true"];
    for (terrain, hero, name) in terrains
        .iter()
        .flat_map(|it| heroes.iter().flat_map(move |hero| ["a", "z"].map(|name| (it, hero, name))))
    {
        let simulation = run_2d(&format!(
            r#"duration: 2, gravity: (-3, -10), bodies: [(name: "terrain", kind: Static, shape: {terrain}),
                (name: "{name}", shape: {hero}, position: (0.6, 0.5), mass: 2, restitution: 0)]"#
        ))
        .simulation;
        let [hero, terrain] = [name, "terrain"].map(|name| simulation.find(name).unwrap());
        let mut places: Vec<_> = simulation.contacts(hero).collect();
        places.sort_by(|a, b| a.normal.x.total_cmp(&b.normal.x));
        let wanted =
            [[DVec2::Y, dvec2(0.5, 0.0), dvec2(0.0, 20.0)], [DVec2::X, dvec2(0.0, 0.5), dvec2(6.0, 0.0)]];
        assert_eq!(places.len(), 2);
        for (place, wanted) in places.iter().zip(wanted) {
            let found = [place.normal, place.point, place.force];
            assert!(
                place.entity == terrain && (0..3).all(|it| found[it].distance(wanted[it]) < 1e-2),
                "{place:?}"
            );
        }
        assert_near(simulation.contacts(terrain).map(|place| place.force.y).sum(), -20.0, 1e-2);
    }
}

#[test]
fn overlaps_are_listed_for_both_sides_until_one_is_gone() {
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    let zone = simulation.spawn(Body::cuboid(dvec2(4.0, 4.0)).sensor());
    let hero = simulation.spawn(Body::ball(0.5).position(dvec2(2.25, 0.0)));
    simulation.step().unwrap();
    let sides =
        [hero, zone].map(|it| Vec::from_iter(simulation.overlaps(it).map(|it| (it.entity, it.normal))));
    assert_eq!(sides, [[(zone, DVec2::X)], [(hero, DVec2::NEG_X)]]);
    assert_eq!(simulation.contacts(hero).count(), 0);
    simulation.world_mut().despawn(zone).unwrap();
    assert_eq!(simulation.overlaps(hero).count() + simulation.overlaps(zone).count(), 0);
}

#[test]
fn one_body_reads_as_it_does_among_all() {
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    let ball = simulation.spawn(Body::ball(0.5).velocity(DVec2::X));
    type Change<'a> = &'a dyn Fn(&mut Simulation<DVec2>);
    let changes: [Change; 3] = [
        &|it| it.step().unwrap(),
        &|it| it.world_mut().insert_one(ball, Position(DVec2::Y)).unwrap(),
        &|it| it.world_mut().despawn(ball).unwrap(),
    ];
    for change in changes {
        let before = simulation.body(ball);
        change(&mut simulation);
        assert!(simulation.body(ball) != before && simulation.body(ball) == simulation.bodies().next());
    }
}
