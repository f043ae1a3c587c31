//! Changing the world between ticks through plain hecs calls.

use carom::glam::{DVec2, dvec2};
use carom::hecs::Entity;
use carom::*;

use crate::runs::{assert_near, tell};

type Edit = fn(&mut hecs::World, Entity);

/// A crate asleep on a shelf.
fn shelved() -> (Simulation<DVec2>, Entity, Entity) {
    let mut settings = Settings::default();
    settings.gravity = dvec2(0.0, -10.0);
    let mut simulation = Simulation::new(settings).unwrap();
    let shelf = Body::cuboid(dvec2(9.0, 1.0)).name("shelf").kind(Kind::Static).position(dvec2(0.0, -1.0));
    let shelf = simulation.spawn(shelf);
    let load = simulation.spawn(Body::cuboid(DVec2::ONE).name("crate").restitution(0.0).friction(0.5));
    assert_eq!(story(&mut simulation, 60), ["rest crate shelf"]);
    (simulation, shelf, load)
}

fn story(simulation: &mut Simulation<DVec2>, ticks: usize) -> Vec<String> {
    let tick = |_| {
        simulation.step().unwrap();
        simulation.events().iter().map(tell).collect::<Vec<_>>()
    };
    (0..ticks).flat_map(tick).collect()
}

fn height(simulation: &Simulation<DVec2>, entity: Entity) -> f64 {
    simulation.world().get::<&Position<DVec2>>(entity).unwrap().0.y
}

#[test]
fn any_way_of_taking_a_support_away_wakes_its_load() {
    let edits: [(Edit, &[&str]); 5] = [
        (|world, shelf| world.despawn(shelf).unwrap(), &["leave crate shelf Despawn"]),
        (|world, shelf| drop(world.remove_one::<Shape<DVec2>>(shelf)), &["leave crate shelf Despawn"]),
        (
            |world, shelf| world.insert_one(shelf, Position(dvec2(50.0, 0.0))).unwrap(),
            &["leave crate shelf Teleport"],
        ),
        (
            |world, shelf| world.insert_one(shelf, Ignores(vec!["default".into()])).unwrap(),
            &["leave crate shelf Teleport"],
        ),
        (
            |world, shelf| world.insert_one(shelf, Sensor).unwrap(),
            &["leave crate shelf Teleport", "enter crate shelf", "exit crate shelf"],
        ),
    ];
    for (edit, wanted) in edits {
        let (mut simulation, shelf, load) = shelved();
        edit(simulation.world_mut(), shelf);
        assert_eq!(story(&mut simulation, 60), wanted);
        assert_near(height(&simulation, load), -5.0, 1e-9);
    }
}

#[test]
fn writing_a_velocity_makes_a_sleeper_jump() {
    let (mut simulation, _, load) = shelved();
    simulation.world().get::<&mut Velocity<DVec2>>(load).unwrap().0.y = 5.0;
    assert_eq!(story(&mut simulation, 30), ["leave crate shelf"]);
    assert_near(height(&simulation, load), 1.25, 1e-9);
}

#[test]
fn an_edit_that_keeps_a_contact_logs_nothing() {
    let (mut simulation, _, load) = shelved();
    simulation
        .world_mut()
        .insert(load, (Position(dvec2(2.0, 0.0)), Mass(40.0), "a component of the user's"))
        .unwrap();
    assert!(story(&mut simulation, 60).is_empty());
    assert_near(height(&simulation, load), 0.0, 1e-9);
}

#[test]
fn a_bare_position_and_shape_make_a_numbered_body() {
    let (mut simulation, ..) = shelved();
    let ball =
        simulation.world_mut().spawn((Position(dvec2(3.0, 5.0)), Shape::<DVec2>::Ball { radius: 0.5 }));
    assert_eq!(story(&mut simulation, 90), ["hit #0 shelf"]);
    assert_eq!(simulation.find("#0"), Some(ball));
}

#[test]
fn an_invalid_edit_names_its_entity_and_can_be_mended() {
    let edits: [(Edit, &str); 4] = [
        (|world, load| world.insert_one(load, Position(DVec2::NAN)).unwrap(), "position must be finite"),
        (|world, load| world.insert_one(load, Shape::Box { size: -DVec2::ONE }).unwrap(), "above zero"),
        (|world, load| world.insert_one(load, Mass(0.0)).unwrap(), "mass must be"),
        (|world, load| world.insert_one(load, Name::new("shelf")).unwrap(), "same name"),
    ];
    for (edit, cause) in edits {
        let (mut simulation, _, load) = shelved();
        edit(simulation.world_mut(), load);
        for _ in 0..2 {
            let error = simulation.step().unwrap_err();
            assert!(matches!(error, SimError::InvalidBody { entity, .. } if entity == load));
            assert!(error.to_string().contains(cause), "{error}");
        }
        let mended = (Position(DVec2::ZERO), Shape::Box { size: DVec2::ONE }, Mass(1.0), Name::new("crate"));
        simulation.world_mut().insert(load, mended).unwrap();
        simulation.step().unwrap();
        assert_eq!(simulation.tick(), 61);
    }
}

#[test]
fn a_blocked_spawn_waits_for_room_unless_it_is_despawned_first() {
    let mut simulation = Simulation::<DVec2>::new(Settings::default()).unwrap();
    simulation.spawn(Body::ball(0.5).name("first").velocity(dvec2(7.0, 0.0)));
    for name in ["cancelled", "second"] {
        simulation.schedule(0.01, Action::SpawnWhenClear(Box::new(Body::ball(0.5).name(name)))).unwrap();
    }
    simulation.schedule(0.1, Action::Despawn("cancelled".into())).unwrap();
    assert!(story(&mut simulation, 8).is_empty() && simulation.find("second").is_none());
    assert!(story(&mut simulation, 1).is_empty() && simulation.find("second").is_some());
    assert!(story(&mut simulation, 60).is_empty() && simulation.find("cancelled").is_none());
    assert!(simulation.schedule(0.5, Action::Despawn("first".into())).is_err());
}

#[test]
fn a_snapshot_sees_edits_and_casts_rays() {
    let (mut simulation, shelf, load) = shelved();
    simulation.world_mut().insert_one(load, Position(dvec2(0.0, 4.0))).unwrap();
    let snapshot = simulation.snapshot(None).unwrap();
    let answer = snapshot.ask(Question::Ray { from: dvec2(0.5, 10.0), to: dvec2(0.5, -10.0) }).unwrap();
    assert_eq!(answer.bodies.iter().map(|body| body.entity).collect::<Vec<_>>(), [load, shelf]);
    assert_eq!(answer.distances, Some(vec![5.5, 10.5]));
    assert!(snapshot.ask(Question::Containing { point: DVec2::NAN }).is_err());
    assert_eq!(story(&mut simulation, 1), ["leave crate shelf Teleport"]);
}

#[test]
fn attraction_aims_at_the_nearest_other_match() {
    let mut simulation = Simulation::<DVec2>::new(Settings::default()).unwrap();
    let hunter = simulation.spawn(Body::ball(0.1).name("fish0").attract(Attract::new("fish*", 2.0)));
    simulation.spawn(Body::ball(0.1).name("fish1").position(dvec2(0.0, 5.0)));
    simulation.spawn(Body::ball(0.1).name("fish2").position(dvec2(6.0, 0.0)));
    simulation.spawn(Body::ball(0.1).name("rock").position(dvec2(-1.0, 0.0)));
    story(&mut simulation, 60);
    assert_near(height(&simulation, hunter), 1.0, 1e-12);
}

#[test]
fn spawn_and_despawn_do_just_what_edits_of_the_world_do() {
    let run = |through_world: bool| {
        let mut settings = Settings::default();
        settings.arena = Some(Arena::new(DVec2::ZERO, DVec2::splat(60.0)));
        let mut simulation = Simulation::new(settings).unwrap();
        let ball = |number: usize| {
            let place = dvec2((number % 29) as f64, (number / 29 % 29) as f64) * 2.0 + 1.0;
            Body::ball(0.4).position(place).velocity(DVec2::from_angle(number as f64) * 2.0)
        };
        let mut balls: Vec<Entity> = (0..800).map(|number| simulation.spawn(ball(number))).collect();
        let mut shown = Vec::new();
        for tick in 0..90 {
            balls.push(simulation.spawn(ball(7 * tick).sensor()));
            // Now and then it is the one that has just come.
            let gone = balls.swap_remove(if tick % 5 == 0 { 800 } else { 31 * tick % 800 });
            match through_world {
                true => simulation.world_mut().despawn(gone).unwrap(),
                false => simulation.despawn(gone).unwrap(),
            }
            assert!(simulation.despawn(gone).is_err());
            let seen = (tick % 3 == 0).then(|| simulation.bodies().collect::<Vec<_>>());
            simulation.step().unwrap();
            shown.push((seen, simulation.events().to_vec()));
        }
        shown
    };
    let shown = run(false);
    assert!(shown.iter().map(|tick| tick.1.len()).sum::<usize>() > 200);
    assert!(shown == run(true));
}

#[test]
fn a_body_that_waits_for_room_does_not_fall_meanwhile() {
    for wait in 1..8 {
        let (mut simulation, _, load) = shelved();
        let late = Body::ball(0.25).name("late").position(dvec2(0.0, 0.25));
        simulation.schedule(simulation.time(), Action::SpawnWhenClear(late.into())).unwrap();
        story(&mut simulation, wait);
        simulation.despawn(load).unwrap();
        story(&mut simulation, 1);
        assert_eq!(height(&simulation, simulation.find("late").unwrap()), 0.25);
    }
}
