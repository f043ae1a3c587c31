//! What has no effect gets a warning.

use carom::glam::{DVec2, DVec3, Vec2};
use carom::hecs::{Entity, World};
use carom::*;

fn with_ball() -> (Simulation<DVec2>, Entity) {
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    let ball = simulation.spawn(Body::ball(1.0).name("ball"));
    (simulation, ball)
}

fn warnings(simulation: &mut Simulation<DVec2>, ticks: usize) -> Vec<String> {
    let tick = |_| {
        simulation.step().unwrap();
        simulation.warnings().to_vec()
    };
    (0..ticks).flat_map(tick).collect()
}

#[track_caller]
fn warns_once(simulation: &mut Simulation<DVec2>, words: &str) {
    let found = warnings(simulation, 10);
    assert!(matches!(&found[..], [only] if only.contains(words)), "wanted {words:?} in {found:?}");
}

#[test]
fn an_action_that_finds_no_body_is_warned_of() {
    for action in [
        Action::Despawn("bal".into()),
        Action::Teleport("bal".into(), DVec2::X),
        Action::SetVelocity("bal".into(), DVec2::X),
    ] {
        let (mut simulation, _) = with_ball();
        simulation.schedule(0.1, action).unwrap();
        warns_once(&mut simulation, "`bal` at time 0.1 had no effect");
    }
}

#[test]
fn a_velocity_is_warned_of_only_if_every_body_that_gets_it_is_static() {
    let (mut simulation, _) = with_ball();
    simulation.spawn(Body::ball(1.0).name("post").kind(Kind::Static).position(DVec2::splat(9.0)));
    simulation.schedule(0.05, Action::SetVelocity("*".into(), DVec2::X)).unwrap();
    simulation.schedule(0.1, Action::SetVelocity("post".into(), DVec2::X)).unwrap();
    warns_once(&mut simulation, "a static body never moves");
}

#[test]
fn a_spawn_that_finds_no_room_is_listed_until_it_is_cancelled() {
    let (mut simulation, _) = with_ball();
    simulation.schedule(0.0, Action::SpawnWhenClear(Body::ball(1.0).name("next").into())).unwrap();
    simulation.schedule(0.1, Action::Despawn("next".into())).unwrap();
    assert!(warnings(&mut simulation, 1).is_empty() && simulation.waiting().eq([&Name::new("next")]));
    warns_once(&mut simulation, "cancelled 1 body whose place never came free");
    assert_eq!(simulation.waiting().count(), 0);
}

#[test]
fn a_component_with_the_wrong_vector_is_warned_of_once() {
    type Edit = fn(&mut World, Entity);
    let edits: [(Edit, &str); 6] = [
        (
            |world, ball| world.insert_one(ball, Velocity((5.0, 0.0))).unwrap(),
            "`Velocity<(f64, f64)>` of \"ball\"",
        ),
        (|world, ball| world.insert_one(ball, Velocity(DVec3::X)).unwrap(), "`Velocity<DVec3>`"),
        (|world, ball| world.insert_one(ball, Velocity(Vec2::X)).unwrap(), "only `Velocity<DVec2>`"),
        (|world, ball| world.insert_one(ball, Position([1, 2])).unwrap(), "`Position<[i32; 2]>`"),
        (|world, ball| world.insert_one(ball, Rotation::about(DVec3::Z, 9.0)).unwrap(), "`Rotation<DVec3>`"),
        (|world, _| _ = world.spawn((Position(DVec2::X), Shape::Box { size: DVec3::ONE })), "of 1 entity"),
    ];
    for (edit, words) in edits {
        let (mut simulation, ball) = with_ball();
        simulation.before_step(|simulation| _ = simulation.world_mut());
        simulation.world_mut().spawn((Position(Vec2::X), "a spark with no shape, which is the user's"));
        edit(simulation.world_mut(), ball);
        warns_once(&mut simulation, words);
    }
}
