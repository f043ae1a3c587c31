//! A platformer's hero, driven by recorded input: `cargo run --example platformer`.
//!
//! The hero is an ordinary dynamic body. One system turns input into its velocity, and another asks what it
//! touches. It runs up a ramp, jumps at a wall and slides down, drops through a ledge, rides a lift, and waits
//! for its moment to pass a blade.

use std::error::Error;

use carom::glam::{DVec2, dvec2};
use carom::hecs::Entity;
use carom::{AngularVelocity, Body, Filter, Ignores, Kind, Position, Settings, Shape, Simulation, Velocity};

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

/// Ground is no steeper than 45 degrees.
const GROUND_COSINE: f64 = 0.7;

/// How far the ground may fall away in a tick, and the hero still keep to it.
const STEP_DOWN: f64 = 0.2;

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

/// What the hero touched as the last tick ended.
#[derive(Clone, Copy, Debug, Default)]
struct Footing {
    ground: Option<Ground>,
    is_at_wall: bool,
}

#[derive(Clone, Copy, Debug)]
struct Ground {
    entity: Entity,
    normal: DVec2,
}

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
    let hero = game.spawn(Body::new(HERO).name("hero").position(dvec2(1.0, 0.5)).restitution(0.0));
    game.world_mut().insert(hero, (Footing::default(), Ignores::default()))?;

    game.before_step(move |game| _ = drive_lift(game, lift));
    game.before_step(move |game| {
        let held = recording.iter().rfind(|(from, _)| *from <= game.tick());
        steer(game, hero, held.map_or(Input::Wait, |(_, input)| *input));
    });
    game.after_step(move |game| _ = find_footing(game, hero));
    Ok((game, hero))
}

/// The lift rises while something stands on it.
fn drive_lift(game: &mut Game, lift: Entity) -> Option<()> {
    let is_loaded = game.contacts(lift).any(|contact| contact.normal.y < -GROUND_COSINE);
    let to_top = (LIFT_TOP - game.body(lift)?.position.y) / game.settings().dt;
    let speed = if is_loaded { to_top.min(LIFT) } else { 0.0 };
    game.world_mut().insert_one(lift, Velocity(DVec2::Y * speed)).ok()
}

fn steer(game: &mut Game, hero: Entity, input: Input) -> Option<()> {
    let (footing, fall) = (*game.read().get::<Footing>(hero).ok()?, game.body(hero)?.velocity.y);
    let run = if matches!(input, Input::Run | Input::Jump) && !footing.is_at_wall { RUN } else { 0.0 };
    let ground = footing.ground.filter(|_| input != Input::Jump);
    let velocity = match ground {
        Some(Ground { entity, normal }) => game.body(entity)?.velocity - normal.perp() * run,
        None if footing.ground.is_some() => dvec2(run, JUMP),
        None if footing.is_at_wall => dvec2(run, fall.max(-WALL_SLIDE)),
        None => dvec2(run, fall),
    };
    let ignores = Ignores(Vec::from_iter((input == Input::Drop).then(|| "ledges".into())));
    let ground = ground.filter(|_| input != Input::Drop);
    game.world_mut().insert(hero, (Velocity(velocity), ignores, Footing { ground, ..footing })).ok()
}

fn find_footing(game: &mut Game, hero: Entity) -> Option<()> {
    let underfoot = game.contacts(hero).find(|contact| contact.normal.y > GROUND_COSINE);
    let mut ground = underfoot.map(|it| Ground { entity: it.entity, normal: it.normal });
    if ground.is_none() && game.read().get::<Footing>(hero).ok()?.ground.is_some() {
        ground = keep_to_ground(game, hero);
    }
    let is_at_wall = game.contacts(hero).any(|contact| contact.normal.x < -GROUND_COSINE);
    game.world_mut().insert_one(hero, Footing { ground, is_at_wall }).ok()
}

/// Left to itself, a body that runs over a crest takes off.
fn keep_to_ground(game: &mut Game, hero: Entity) -> Option<Ground> {
    let (from, solids) = (game.body(hero)?.position, Filter::new().solids().except(hero));
    let below = game.cast_shape(&HERO, from, from - DVec2::Y * STEP_DOWN, solids).ok()??;
    game.world_mut().insert_one(hero, Position(from - DVec2::Y * below.distance)).ok()?;
    Some(Ground { entity: below.entity, normal: below.normal })
}

#[cfg(test)]
mod tests {
    use carom::BodyState;
    use carom::testing::Trial;

    use super::*;

    const UNHARMED: &str = r#"Never(a: "hero", b: "blade")"#;

    /// The hero as each tick ends.
    fn play() -> Vec<(BodyState<DVec2>, Footing)> {
        let (mut game, hero) = new_game(RECORDING).unwrap();
        let step = |_| {
            game.step().unwrap();
            (game.body(hero).unwrap(), *game.read().get::<Footing>(hero).unwrap())
        };
        (0..TICKS).map(step).collect()
    }

    #[test]
    fn the_recorded_run_reaches_the_goal_unharmed() {
        Trial::new(&mut new_game(RECORDING).unwrap().0, TICKS)
            .expect(UNHARMED)
            .expect(r#"Count(event: Enter, a: "hero", b: "goal", is: 1)"#)
            .expect(r#"Count(event: Rest, a: "hero", b: "ledge", is: 1), Count(a: "hero", b: "lift", at_least: 1)"#)
            .golden("examples/platformer.log.jsonl")
            .assert();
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
            assert!(footing.ground.is_some() && (hero.position.y - 0.5 - ground).abs() < 1e-9, "{hero:?}");
        }
    }

    #[test]
    fn the_hero_slides_slowly_down_the_wall() {
        let sliding =
            play().into_iter().filter(|(_, footing)| footing.is_at_wall && footing.ground.is_none());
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
