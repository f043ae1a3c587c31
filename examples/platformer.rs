//! A platformer's hero, driven by recorded input: `cargo run --example platformer`.
//!
//! The hero is a `Character`, whose walk and jump one system sets from the input. It runs up a ramp, jumps at a wall and
//! slides down, drops through a ledge, rides a lift, and waits for its moment to pass a blade.

use std::error::Error;

use carom::glam::{DVec2, dvec2};
use carom::hecs::Entity;
use carom::{AngularVelocity, Body, Character, Ignores, Kind, Settings, Shape, Simulation, Velocity};

type Game = Simulation<DVec2>;

/// The top left corner is at (0, 6), so the hero starts on the ground at y = 0.
const LEVEL: [&str; 10] = [
    "               #              ",
    "               #              ",
    "               #              ",
    "               #              ",
    "        ####   #     #########",
    "        ####   #     #########",
    "############         #########",
    "############         #########",
    "###################  #########",
    "##############################",
];

const HERO: Shape<DVec2> = Shape::Box { size: dvec2(0.6, 1.0) };

/// Units a second.
const RUN: f64 = 6.0;
const JUMP: f64 = 12.0;
const WALL_SLIDE: f64 = 2.0;
const LIFT: f64 = 2.0;

/// Where the lift's middle stops, with its top level with the upper floor.
const LIFT_TOP: f64 = 1.75;

const TICKS: u64 = 660;

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Wait,
    Run,
    Jump,
    Drop,
}

/// Each input is held from its tick until the next one's.
type Recording = [(u64, Input); 8];

const RECORDING: Recording = [
    (0, Input::Run),
    (108, Input::Jump),
    (110, Input::Run),
    (260, Input::Drop),
    (280, Input::Run),
    (360, Input::Wait),
    (554, Input::Run),
    (642, Input::Wait),
];

fn main() -> Result<(), Box<dyn Error>> {
    let (mut game, _) = new_game(RECORDING)?;
    for _ in 0..TICKS {
        game.step()?;
        for (event, pair) in game.events().iter().filter_map(|event| Some((event, event.pair()?))) {
            println!("{:7.3} s  {} / {}", event.time, pair.a.name, pair.b.name);
        }
    }
    Ok(())
}

/// The game and its hero.
fn new_game(recording: Recording) -> Result<(Game, Entity), Box<dyn Error>> {
    let mut settings = Settings::default();
    settings.gravity = dvec2(0.0, -30.0);
    let mut game = Game::new(settings)?;

    let tiles = Shape::Tiles { size: 1.0, rows: LEVEL.map(String::from).into() };
    let ramp = Shape::Hull { points: vec![dvec2(-2.0 * 3f64.sqrt(), 0.0), DVec2::ZERO, dvec2(0.0, 2.0)] };
    let scenery = [
        Body::new(tiles).name("level").position(dvec2(0.0, 6.0)),
        Body::new(ramp).name("ramp").position(dvec2(8.0, 0.0)),
        Body::cuboid(dvec2(3.0, 0.2))
            .name("ledge")
            .position(dvec2(13.5, 0.4))
            .layer("ledges")
            .one_way(DVec2::Y),
        Body::ball(0.3).name("goal").position(dvec2(29.0, 2.5)).sensor(),
    ];
    for body in scenery {
        game.spawn(body.kind(Kind::Static));
    }
    let blade = Body::cuboid(dvec2(4.0, 0.1)).name("blade").kind(Kind::Kinematic).sensor();
    game.spawn(blade.position(dvec2(25.0, 4.2)).angular_velocity(AngularVelocity::degrees(90.0)));
    let lift = game
        .spawn(Body::cuboid(dvec2(1.9, 0.5)).name("lift").kind(Kind::Kinematic).position(dvec2(20.0, -2.25)));
    let hero =
        game.spawn(Body::new(HERO).name("hero").position(dvec2(1.0, 0.5)).character(Character::default()));

    game.before_step(move |game| _ = drive_lift(game, lift, hero));
    game.before_step(move |game| {
        let held = recording.iter().rfind(|(from, _)| *from <= game.tick());
        steer(game, hero, held.map_or(Input::Wait, |(_, input)| *input));
    });

    Ok((game, hero))
}

/// The lift rises while the hero stands on it.
fn drive_lift(game: &mut Game, lift: Entity, hero: Entity) -> Option<()> {
    let is_loaded =
        game.read().get::<Character<DVec2>>(hero).ok()?.ground.is_some_and(|ground| ground.entity == lift);
    let to_top = (LIFT_TOP - game.body(lift)?.position.y) / game.settings().dt;
    let speed = if is_loaded { to_top.min(LIFT) } else { 0.0 };
    game.world_mut().insert_one(lift, Velocity(DVec2::Y * speed)).ok()
}

fn steer(game: &mut Game, hero: Entity, input: Input) -> Option<()> {
    let character = game.world_mut().query_one_mut::<&mut Character<DVec2>>(hero).ok()?;
    character.walk.x = if matches!(input, Input::Run | Input::Jump) { RUN } else { 0.0 };
    if input == Input::Jump && character.is_grounded() {
        character.rise = JUMP;
    } else if character.wall.is_some() {
        character.rise = character.rise.max(-WALL_SLIDE);
    }
    let ignores = Ignores(Vec::from_iter((input == Input::Drop).then(|| "ledges".into())));
    game.world_mut().insert_one(hero, ignores).ok()
}

#[cfg(test)]
mod tests {
    use carom::BodyState;
    use carom::testing::Trial;

    use super::*;

    const UNHARMED: &str = r#"Never(a: "hero", b: "blade")"#;

    /// The hero as each tick ends.
    fn play() -> Vec<(BodyState<DVec2>, Character<DVec2>)> {
        let (mut game, hero) = new_game(RECORDING).unwrap();
        let step = |_| {
            game.step().unwrap();
            (game.body(hero).unwrap(), *game.read().get::<Character<DVec2>>(hero).unwrap())
        };
        (0..TICKS).map(step).collect()
    }

    #[test]
    fn the_recorded_run_reaches_the_goal_unharmed() {
        Trial::new(&mut new_game(RECORDING).unwrap().0, TICKS)
            .expect(UNHARMED)
            .expect(r#"Count(event: Enter, a: "hero", b: "goal", is: 1)"#)
            .golden("examples/platformer.log.jsonl")
            .assert();
    }

    #[test]
    fn the_hero_stands_on_the_ledge_and_rides_the_lift() {
        let (game, _) = new_game(RECORDING).unwrap();
        let mut grounds =
            Vec::from_iter(play().iter().filter_map(|(_, footing)| Some(footing.ground?.entity)));
        grounds.dedup();
        let route = ["level", "ramp", "level", "ledge", "level", "lift", "level"];
        assert_eq!(grounds, route.map(|name| game.find(name).unwrap()));
    }

    #[test]
    fn a_hero_who_sets_off_early_is_cut() {
        let mut hasty = RECORDING;
        hasty[6].0 -= 50;
        let failure =
            Trial::new(&mut new_game(hasty).unwrap().0, TICKS).expect(UNHARMED).check().unwrap_err();
        assert!(failure.to_string().contains("blade / hero"), "{failure}");
    }

    #[test]
    fn the_hero_keeps_to_the_ramp_and_its_crest() {
        for (hero, footing) in &play()[..108] {
            let ground = ((hero.position.x + 0.3 - 8.0) / 3f64.sqrt() + 2.0).clamp(0.0, 2.0);
            assert!(footing.ground.is_some() && (hero.position.y - 0.5 - ground).abs() < 0.02, "{hero:?}");
        }
    }

    #[test]
    fn the_hero_slides_slowly_down_the_wall() {
        let sliding =
            play().into_iter().filter(|(_, footing)| footing.wall.is_some() && footing.ground.is_none());
        let speeds: Vec<f64> = sliding.map(|(hero, _)| -hero.velocity.y).collect();
        assert!(speeds.len() > 60 && speeds[1..].iter().all(|&speed| speed < WALL_SLIDE + 0.6), "{speeds:?}");
    }

    #[test]
    fn a_jump_in_the_air_does_nothing() {
        let mut eager = RECORDING;
        eager[2].0 += 20;
        let (mut game, hero) = new_game(eager).unwrap();
        (0..130).for_each(|_| game.step().unwrap());
        assert_eq!(game.body(hero).unwrap().position, play()[129].0.position);
    }
}
