//! Hooks, and the rest of what a game's own code does inside a tick.

use std::collections::BTreeMap;

use carom::glam::{DVec2, dvec2};
use carom::serde_json::{Value, json};
use carom::testing::Checker;
use carom::{
    Action, Arena, Body, EventKind, Filter, Force, Friction, IgnoresEntities, Impact, Kind, Name, Position,
    Response, Settings, Shape, Simulation, Torque,
};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::runs::{assert_near, tell};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
struct Hits(u32);

fn world(gravity: f64) -> Simulation<DVec2> {
    let mut settings = Settings::default();
    settings.gravity = DVec2::Y * -gravity;
    Simulation::new(settings).unwrap()
}

fn wall(name: &str, x: f64) -> Body<DVec2> {
    Body::cuboid(dvec2(0.2, 9.0)).name(name).kind(Kind::Static).position(dvec2(x, 0.0))
}

fn bullet() -> Body<DVec2> {
    Body::ball(0.1).name("bullet").velocity(dvec2(600.0, 0.0))
}

fn story(simulation: &mut Simulation<DVec2>) -> Vec<String> {
    simulation.step().unwrap();
    simulation.events().iter().map(tell).collect()
}

#[test]
fn a_hook_sees_each_hit_in_turn_with_the_bodies_where_they_then_are() {
    let mut simulation = world(0.0);
    [wall("near", 1.2), wall("far", 2.2), wall("last", 3.2)]
        .into_iter()
        .for_each(|body| _ = simulation.spawn(body));
    simulation.spawn(bullet().hooked().with(Hits(0)));
    simulation.on_hit(|hit| {
        let (own, entity) = (hit.body(hit.entity).unwrap(), hit.entity);
        assert!(hit.normal == DVec2::NEG_X && hit.speed == 600.0 && !hit.is_overlap);
        assert_near(own.position.x, 600.0 * hit.time, 1e-12);
        let hits = hit.get_mut::<Hits>(entity).unwrap();
        hits.0 += 1;
        match hits.0 {
            1 => Response::PASS,
            2 => Response::PASS.despawn_other(),
            _ => {
                hit.emit("spent", json!([3]));
                hit.spawn(Body::ball(0.1).name("splinter"));
                Response::BOUNCE.despawn()
            }
        }
    });
    let passing = [
        "enter bullet near",
        "exit bullet near",
        "enter bullet far",
        "despawn far",
        "exit bullet far Despawn",
    ];
    assert_eq!(
        story(&mut simulation),
        [&passing[..], &["note spent [3]", "hit bullet last", "despawn bullet"]].concat()
    );
    assert_eq!(
        Vec::from_iter(simulation.bodies().map(|body| body.name.to_string())),
        ["last", "near", "splinter"]
    );
}

#[test]
fn a_hook_sets_the_restitution_and_friction_of_one_hit() {
    let mut simulation = world(0.0);
    simulation.spawn(wall("wall", 1.2).hooked());
    let bullet = simulation.spawn(bullet().velocity(dvec2(600.0, 300.0)));
    simulation.on_hit(|_| Response::BOUNCE.restitution(0.5).friction(0.1));
    simulation.step().unwrap();
    assert!(simulation.body(bullet).unwrap().velocity.distance(dvec2(-300.0, 210.0)) < 1e-9);
}

#[test]
fn a_hook_that_errs_gets_a_warning() {
    let mut simulation = world(0.0);
    simulation.spawn(wall("wall", 1.2));
    simulation.spawn(bullet().hooked());
    simulation.on_hit(|hit| {
        assert!(
            hit.get::<Position<DVec2>>(hit.entity).is_none() && hit.get_mut::<Friction>(hit.entity).is_none()
        );
        Response::PASS.restitution(f64::NAN)
    });
    assert_eq!(story(&mut simulation), ["hit bullet wall"]);
    let says = ["use `body`", "use `commands`", "restitution must be"];
    assert!(
        simulation.warnings().len() == 3
            && simulation.warnings().iter().zip(says).all(|(it, says)| it.contains(says))
    );
}

#[test]
fn two_entities_ignore_each_other_for_as_long_as_one_says_so() {
    let mut simulation = world(0.0);
    let (shooter, _) = (simulation.spawn(wall("shooter", 0.0)), simulation.spawn(wall("wall", 4.2)));
    let bullet = simulation.spawn(bullet().ignore_entity(shooter));
    assert_eq!(story(&mut simulation), ["hit bullet wall"]);
    simulation.world_mut().insert(bullet, (Position(DVec2::X), IgnoresEntities::default())).unwrap();
    assert_eq!(story(&mut simulation)[0], "hit bullet shooter");
}

#[test]
fn an_action_may_be_for_an_entity_and_a_spawn_carries_components() {
    let mut simulation = world(0.0);
    let old = simulation.spawn(Body::ball(0.1).name("ball"));
    simulation.schedule(0.005, Action::Despawn(old.into())).unwrap();
    simulation.schedule(0.01, Action::Spawn(Body::ball(0.1).name("ball").with(Hits(7)).into())).unwrap();
    simulation.schedule(0.015, Action::SetVelocity(old.into(), DVec2::X)).unwrap();
    simulation.step().unwrap();
    let new = simulation.bodies().next().unwrap();
    assert_eq!((*simulation.read().get::<Hits>(new.entity).unwrap(), new.velocity), (Hits(7), DVec2::ZERO));
    assert!(simulation.warnings()[0].contains("had no effect"));
    assert!(simulation.schedule(1.0, Action::Spawn(Body::ball(0.1).with(Friction(1.0)).into())).is_err());
}

#[test]
fn a_steady_force_and_torque_act_in_flight_and_in_contact() {
    let mut simulation = world(10.0);
    simulation.spawn(Body::cuboid(dvec2(99.0, 1.0)).kind(Kind::Static).friction(1.0));
    let free = simulation.spawn(
        Body::ball(1.0)
            .position(dvec2(0.0, 9.0))
            .mass(2.0)
            .force(dvec2(4.0, 20.0))
            .torque(Torque::moment(3.0)),
    );
    let wheel =
        simulation.spawn(Body::ball(0.5).position(DVec2::Y).restitution(0.0).torque(Torque::moment(-1.5)));
    (0..60).for_each(|_| simulation.step().unwrap());
    let [flying, rolling] = [free, wheel].map(|entity| simulation.body(entity).unwrap());
    assert!(flying.position.distance(dvec2(1.0, 9.0)) < 1e-12);
    assert_near(flying.rotation.unwrap().to_degrees().to_radians(), 1.5, 1e-9);
    assert_near(rolling.velocity.x, 2.0, 1e-6);
    simulation.world_mut().insert_one(free, Force(dvec2(-4.0, 20.0))).unwrap();
    (0..60).for_each(|_| simulation.step().unwrap());
    assert!(simulation.body(free).unwrap().velocity.length() < 1e-12);
}

#[test]
fn a_contact_has_the_impulse_that_it_carried_over_the_last_tick() {
    let mut simulation = world(10.0);
    let scale = simulation.spawn(Body::cuboid(dvec2(9.0, 1.0)).kind(Kind::Static));
    let cube = Body::cuboid(DVec2::ONE).restitution(0.0);
    simulation.spawn(cube.clone().position(DVec2::Y).mass(2.0));
    simulation.spawn(cube.position(dvec2(0.0, 2.5)).mass(5.0));
    // By the time that all stands still, the scale has taken all that gravity has given.
    let mut carried = 0.0;
    for _ in 0..90 {
        simulation.step().unwrap();
        carried -= simulation.contacts(scale).map(|contact| contact.impulse.y).sum::<f64>();
    }
    assert_near(carried, 7.0 * 10.0 * 1.5, 1e-6);
}

#[test]
fn a_shape_finds_every_body_that_it_overlaps() {
    let mut simulation = world(0.0);
    let found = [wall("b", 1.05), wall("a", -0.5)].map(|body| simulation.spawn(body));
    simulation.spawn(wall("beyond", 1.15));
    simulation.spawn(Body::ball(0.1).sensor());
    let hits = simulation.overlapping(&Shape::Ball { radius: 1.0 }, dvec2(0.0, 4.0), Filter::new()).unwrap();
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.entity)), [found[1], found[0]]);
    assert_near(hits[1].distance, -0.05, 1e-12);
}

#[test]
fn no_change_of_a_recorded_component_passes() {
    let folder = tempfile::tempdir().unwrap();
    let check = |accept: bool, masks: [u64; 2], set_up: fn(&mut Simulation<DVec2>)| {
        let mut game = world(0.0);
        game.record::<u64>("mask");
        masks.into_iter().for_each(|mask| _ = game.world_mut().spawn((Name::new("door"), mask)));
        set_up(&mut game);
        Checker::new()
            .accept(accept)
            .simulation(&mut game, 1, folder.path().join("log.jsonl"))
            .map_err(|it| it.to_string())
    };
    let big = 1 << 60;
    check(true, [big; 2], |_| {}).unwrap();
    assert!(check(false, [big + 1, big], |_| {}).is_err() && check(false, [big, big + 1], |_| {}).is_err());
    assert!(check(true, [big; 2], |game| game.record::<u8>("mask")).unwrap_err().contains("two types"));
    let add_grid = |game: &mut Simulation<DVec2>| {
        game.record::<BTreeMap<(i32, i32), u8>>("grid");
        game.world_mut().spawn((BTreeMap::from([((0, 0), 1u8)]),));
    };
    assert!(check(true, [big; 2], add_grid).unwrap_err().contains("cannot record `grid`"));
}

#[test]
fn notes_and_recorded_components_are_in_the_log() {
    let game = |hits: u32| {
        let mut simulation = world(0.0);
        simulation.record::<Hits>("hits");
        simulation.spawn(wall("wall", 0.0).with(Hits(hits)));
        simulation.before_step(|simulation| simulation.emit("early", Value::Null));
        simulation.after_step(|simulation| simulation.emit("late", json!({"ok": true})));
        simulation
    };
    let folder = tempfile::tempdir().unwrap();
    let golden = folder.path().join("log.jsonl");
    Checker::new().accept(true).simulation(&mut game(1), 1, &golden).unwrap();
    let log = std::fs::read_to_string(&golden).unwrap();
    assert!(log.contains(r#"{"event":"note","tick":1,"time":0.0,"name":"early","value":null}"#), "{log}");
    assert!(
        log.contains(r#""tick":1,"time":0.016666666666666666,"name":"late","value":{"ok":true}}"#),
        "{log}"
    );
    let failure = Checker::new().accept(false).simulation(&mut game(2), 1, &golden).unwrap_err();
    assert!(failure.to_string().contains("hits of wall  1 -> 2"), "{failure}");
}

/// Every answer, by what the body has been through.
fn fickle(hit: &mut Impact<'_, DVec2>) -> Response {
    let (other, roll) = (hit.get::<Hits>(hit.other).map_or(0, |it| it.0), hit.speed.to_bits() >> 20);
    let Some(Hits(count)) =
        hit.get_mut::<Hits>(hit.entity).map(|hits| std::mem::replace(hits, Hits(hits.0 + 1)))
    else {
        return Response::BOUNCE;
    };
    hit.emit("count", count);
    match (roll + u64::from(count + other)) % 12 {
        0 => Response::PASS,
        1 => Response::STICK,
        2 => Response::BOUNCE.despawn(),
        3 => Response::PASS.despawn_other(),
        4 => Response::BOUNCE.breaks_at(2.0).restitution(0.0),
        5 => {
            hit.spawn(Body::ball(0.05).position(hit.point).sensor().hooked().with(Hits(count)));
            Response::BOUNCE
        }
        _ => Response::BOUNCE.restitution(0.5).friction(0.3),
    }
}

/// Enough bodies for threads to share, of which some are hooked.
fn crowd(seed: u64, threads: usize) -> Simulation<DVec2> {
    let (mut random, mut settings) = (Pcg64::seed_from_u64(seed), Settings::default());
    (settings.threads, settings.arena) =
        (Some(threads), Some(Arena::new(DVec2::splat(-1.0), DVec2::splat(105.0))));
    let mut simulation = Simulation::new(settings).unwrap();
    simulation.register::<Hits>();
    simulation.on_hit(fickle);
    let mut last = None;
    for number in 0..4900 {
        let [x, y] = [(); 2].map(|()| f64::from(random.next_u32() % 2001) / 100.0 - 10.0);
        let ball = Body::ball(0.4)
            .position(dvec2((number % 70).into(), (number / 70).into()) * 1.5)
            .velocity(dvec2(x, y));
        let ball = last
            .filter(|_| number % 7 == 0)
            .into_iter()
            .fold(ball.rotates(number % 3 == 0), Body::ignore_entity);
        last = Some(simulation.spawn(if number % 5 == 0 { ball.hooked().with(Hits(0)) } else { ball }));
    }
    simulation
}

#[test]
fn hooks_give_the_same_events_on_any_threads_and_after_any_restore() {
    for seed in 0..2 {
        let (mut steady, mut restless, mut despawns) = (crowd(seed, 1), crowd(seed, 3), 0);
        for tick in 0..16 {
            if (tick + seed) % 3 == 0 {
                let checkpoint = restless.checkpoint();
                (0..=tick % 2).for_each(|_| restless.step().unwrap());
                restless.restore(&checkpoint);
            }
            steady.step().and(restless.step()).unwrap();
            assert!(steady.events() == restless.events(), "seed {seed}, tick {tick}");
            despawns += steady
                .events()
                .iter()
                .filter(|event| matches!(event.kind, EventKind::Despawn { .. }))
                .count();
        }
        assert!(despawns > 50 && steady.bodies().eq(restless.bodies()));
    }
}
