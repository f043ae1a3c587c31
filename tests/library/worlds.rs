//! Clearing or replacing the whole world, after which hecs hands out the same entities again.

use carom::glam::{DVec2, dvec2};
use carom::hecs::World;
use carom::*;

use crate::runs::tell;

fn in_arena() -> Simulation<DVec2> {
    let mut settings = Settings::default();
    settings.arena = Some(Arena::new(DVec2::splat(-2.0), DVec2::splat(2.0)));
    Simulation::new(settings).unwrap()
}

const RESETS: [fn(&mut World); 3] =
    [World::clear, |world| *world = World::new(), |world| std::mem::swap(world, in_arena().world_mut())];

#[test]
fn the_walls_get_entities_of_their_own_again() {
    for reset in RESETS {
        let mut simulation = in_arena();
        simulation.step().unwrap();
        reset(simulation.world_mut());
        let users: Vec<_> = (0..4).map(|score: u32| simulation.world_mut().spawn((score,))).collect();
        simulation.spawn(Body::ball(0.5).name("ball").velocity(dvec2(100.0, 0.0)));
        simulation.step().unwrap();

        let wall = &simulation.events()[0].pair().unwrap().a;
        assert!(wall.name == "arena.x+" && !users.contains(&wall.entity));
        assert_eq!(simulation.find("arena.x+"), Some(wall.entity));
        assert_eq!(simulation.read().query::<&Name>().iter().count(), 5);
    }
}

#[test]
fn a_body_spawned_again_just_as_it_was_is_a_new_body() {
    let by_hecs = |simulation: &mut Simulation<DVec2>| {
        let parts =
            |name| (Name::new(name), Position(DVec2::ZERO), Shape::<DVec2>::Ball { radius: 1.0 }, Sensor);
        ["a", "b"].map(|name| simulation.world_mut().spawn(parts(name)))
    };
    let by_carom = |simulation: &mut Simulation<DVec2>| {
        ["a", "b"].map(|name| simulation.spawn(Body::ball(1.0).name(name).sensor()))
    };
    for populate in [by_hecs, by_carom] {
        for reset in &RESETS[..2] {
            let mut simulation = Simulation::new(Settings::default()).unwrap();
            let before = populate(&mut simulation);
            simulation.step().unwrap();
            reset(simulation.world_mut());
            assert_eq!(populate(&mut simulation), before);
            simulation.step().unwrap();

            let events = simulation.events();
            assert_eq!(Vec::from_iter(events.iter().map(tell)), ["exit a b Despawn", "enter a b initial"]);
            let [gone, new] = [0, 1].map(|index| events[index].pair().unwrap().a.entity);
            assert!(!simulation.read().contains(gone) && new == before[0]);
        }
    }
}
