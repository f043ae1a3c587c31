//! A headless server for a 3D shooter: `cargo run --release --example shooter`.
//!
//! Bots cross a yard, over a terrace with stairs, and fire at whoever they can see. A bullet goes through one fence or
//! player, and stops in anything else. Grenades blast, and crates break. Give it `-- profile` to time it instead.

use std::error::Error;

use carom::glam::{DVec3, dvec3};
use carom::hecs::Entity;
use carom::profile::{Profiler, Report};
use carom::serde_json::json;
use carom::{
    Action, Body, BodyState, Character, EventKind, Filter, Impact, Kind, OnHit, PairRule, Response, Settings,
    Shape, Simulation, level,
};
use serde::Serialize;

type Game = Simulation<DVec3>;
type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shooter.obj");
const TICKS: u64 = 420;

/// Metres a second.
const WALK: f64 = 4.0;
const MUZZLE: f64 = 300.0;
const LOB: f64 = 7.0;

/// Ticks between shots, and between grenades.
const RELOAD: u64 = 40;
const REARM: u64 = 200;

const BULLET_DAMAGE: u32 = 10;
const BLAST_DAMAGE: u32 = 25;
const BLAST: Shape<DVec3> = Shape::Ball { radius: 4.0 };
const BLAST_IMPULSE: f64 = 150.0;

#[derive(Clone, Copy, Serialize)]
struct Health(u32);

#[derive(Clone, Copy)]
struct Bot {
    goal: DVec3,
    /// So that they do not all fire in one tick.
    phase: u64,
}

#[derive(Clone, Copy)]
enum Projectile {
    Bullet { damage: u32, can_pierce: bool },
    Grenade,
}

/// Marks what a bullet can go through.
#[derive(Clone, Copy)]
struct Soft;

/// A grenade that has gone off in this tick.
struct Blast(DVec3);

fn main() -> Fallible {
    if std::env::args().any(|argument| argument == "profile") {
        println!("{}", profile(TICKS)?);
        return Ok(());
    }
    let mut game = new_game(4, BULLET_DAMAGE)?;
    for _ in 0..TICKS {
        game.step()?;
        for event in game.events() {
            if let EventKind::Note { name, value, .. } = &event.kind {
                println!("{:7.3} s  {name} {value}", event.time);
            }
        }
    }
    Ok(())
}

fn profile(ticks: u64) -> Fallible<Report> {
    Profiler::new("shooter", [4, 16, 64])
        .counting("players")
        .ticks(ticks)
        .run(|players| new_game(players, BULLET_DAMAGE))
}

fn new_game(players: u64, damage: u32) -> Fallible<Game> {
    let mut settings = Settings::default();
    settings.gravity = dvec3(0.0, -10.0, 0.0);
    settings.pairs.push(PairRule::new("crate*", "*").on_hit(OnHit::Break { impulse: 60.0 }));
    let mut game = Game::new(settings)?;
    game.register::<Bot>();
    game.register::<Projectile>();
    game.register::<Soft>();
    game.record::<Health>("health");

    game.spawn(Body::new(level::mesh(LEVEL, 1.0)?).name("level").kind(Kind::Static).friction(0.6));
    for (side, x) in [("west", -8.0), ("east", 8.0)] {
        let fence = Body::cuboid(dvec3(3.0, 2.0, 0.05)).position(dvec3(x, 1.0, -x));
        game.spawn(fence.name(format!("fence.{side}")).kind(Kind::Static).with(Soft));
        let cube = Body::cuboid(DVec3::ONE).position(dvec3(x, 0.5, 0.4 * x)).mass(20.0).restitution(0.1);
        game.spawn(cube.name(format!("crate.{side}")));
    }
    for number in 0..players {
        // Each starts on a ring, and heads for the far side.
        let (sin, cos) = (std::f64::consts::TAU * number as f64 / players as f64).sin_cos();
        let start = (dvec3(cos, 0.0, sin) * 12.0 * 16.0).round() / 16.0;
        let capsule = Shape::Capsule { from: DVec3::Y * -0.5, to: DVec3::Y * 0.5, radius: 0.4 };
        let body = Body::new(capsule).name(format!("player{number}")).position(start + DVec3::Y);
        let bot = Bot { goal: dvec3(-start.x, 0.0, 2.0 - start.z), phase: 7 * number };
        game.spawn(body.character(Character::default()).with(bot).with(Health(100)).with(Soft));
    }

    game.before_step_as("walk", |game| walk(game).expect("every bot is a character"));
    game.before_step_as("fire", move |game| fire(game, damage).expect("every shot is valid"));
    game.on_hit(strike);
    game.after_step_as("explode", |game| explode(game).expect("every blast is valid"));
    game.after_step(bury);
    Ok(game)
}

/// In name order, which a hecs query is not.
fn bots(game: &Game) -> Vec<(BodyState<DVec3>, Bot)> {
    game.bodies()
        .filter_map(|body| Some((body.clone(), *game.read().get::<Bot>(body.entity).ok()?)))
        .collect()
}

fn walk(game: &mut Game) -> Fallible {
    for (body, bot) in bots(game) {
        let way = (bot.goal - body.position).with_y(0.0);
        game.world_mut().query_one_mut::<&mut Character<DVec3>>(body.entity)?.walk =
            (way * WALK).clamp_length_max(WALK);
    }
    Ok(())
}

fn fire(game: &mut Game, damage: u32) -> Fallible {
    let (bots, tick, mut shots) = (bots(game), game.tick(), Vec::new());
    for (body, bot) in bots.iter().filter(|(_, bot)| (tick + bot.phase).is_multiple_of(RELOAD)) {
        let Some(target) = nearest_in_sight(game, body, &bots)? else { continue };
        let aim = (target - body.position).normalize();
        let shot = match (tick + bot.phase).is_multiple_of(REARM) {
            true => Body::ball(0.1).velocity((aim + DVec3::Y * 0.5) * LOB).with(Projectile::Grenade),
            false => {
                let bullet = Body::ball(0.01).mass(0.01).gravity_scale(0.0).velocity(aim * MUZZLE);
                bullet.with(Projectile::Bullet { damage, can_pierce: true })
            }
        };
        let name = format!("shot{tick}.{}", body.name);
        shots.push(shot.name(name).position(body.position).ignore_entity(body.entity).hooked());
    }
    for shot in shots {
        let shot = game.spawn(shot);
        game.schedule(game.time() + 3.0, Action::Despawn(shot.into()))?;
    }
    Ok(())
}

/// Where the nearest other bot is that the level does not hide.
fn nearest_in_sight(
    game: &Game,
    own: &BodyState<DVec3>,
    bots: &[(BodyState<DVec3>, Bot)],
) -> Fallible<Option<DVec3>> {
    let others = bots.iter().filter(|(other, _)| other.entity != own.entity);
    let mut places = Vec::from_iter(others.map(|(other, _)| other.position));
    places.sort_by(|a, b| a.distance(own.position).total_cmp(&b.distance(own.position)));
    let level = game.find("level");
    let is_level = |entity: Entity| Some(entity) == level;
    for place in places {
        if game.cast_ray(own.position, place, Filter::new().when(&is_level))?.is_none() {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

/// The hook of every projectile.
fn strike(hit: &mut Impact<'_, DVec3>) -> Response {
    match hit.get::<Projectile>(hit.entity).copied() {
        Some(Projectile::Bullet { damage, can_pierce }) => {
            if let Some(health) = hit.get_mut::<Health>(hit.other) {
                health.0 = health.0.saturating_sub(damage);
                let victim = hit.body(hit.other).map(|body| body.name.to_string());
                hit.emit("wound", json!({"player": victim, "damage": damage}));
            }
            if can_pierce && hit.get::<Soft>(hit.other).is_some() {
                if let Some(bullet) = hit.get_mut(hit.entity) {
                    *bullet = Projectile::Bullet { damage: damage / 2, can_pierce: false };
                }
                return Response::PASS;
            }
        }
        Some(Projectile::Grenade) => {
            let blast = Blast(hit.point);
            hit.commands().spawn((blast,));
        }
        None => {}
    }
    Response::BOUNCE.restitution(0.0).despawn()
}

fn explode(game: &mut Game) -> Fallible {
    let blasts = Vec::from_iter(
        game.read().query::<(Entity, &Blast)>().iter().map(|(entity, blast)| (entity, blast.0)),
    );
    for (blast, centre) in blasts {
        game.despawn(blast)?;
        let caught = game.overlapping(&BLAST, centre, Filter::new().solids())?;
        game.emit("blast", json!({"caught": caught.len()}));
        for body in Vec::from_iter(caught.iter().filter_map(|hit| game.body(hit.entity))) {
            if let Ok(health) = game.world_mut().query_one_mut::<&mut Health>(body.entity) {
                health.0 = health.0.saturating_sub(BLAST_DAMAGE);
            } else if *game.read().get::<Kind>(body.entity)? == Kind::Dynamic {
                let impulse = ((body.position - centre).normalize_or_zero() + DVec3::Y) * BLAST_IMPULSE;
                game.schedule(game.time(), Action::ApplyImpulse(body.entity.into(), impulse, None))?;
            }
        }
    }
    Ok(())
}

fn bury(game: &mut Game) {
    for (body, _) in bots(game) {
        if game.read().get::<Health>(body.entity).is_ok_and(|health| health.0 == 0)
            && game.despawn(body.entity).is_ok()
        {
            game.emit("death", body.name.to_string());
        }
    }
}

#[cfg(test)]
mod tests {
    use carom::testing::{Checker, Trial};

    use super::*;

    const GOLDEN: &str = "examples/shooter.log.jsonl";

    #[test]
    fn the_match_goes_as_its_golden_log_says() {
        Trial::new(&mut new_game(4, BULLET_DAMAGE).unwrap(), TICKS)
            .expect(r#"Count(event: Enter, a: "shot*", b: "player*", at_least: 1)"#)
            .expect(r#"Count(event: Despawn, a: "crate*", at_least: 1)"#)
            .expect(
                r#"Count(event: Note, a: "blast", at_least: 1), Count(event: Note, a: "death", at_least: 1)"#,
            )
            .expect(r#"Never(a: "player*", b: "level")"#)
            .golden(GOLDEN)
            .assert();
    }

    #[test]
    fn other_damage_fails_the_golden_log() {
        let folder = tempfile::tempdir().unwrap();
        let (golden, mut game) = (folder.path().join("log.jsonl"), new_game(4, BULLET_DAMAGE + 1).unwrap());
        std::fs::copy(GOLDEN, &golden).unwrap();
        let failure = Checker::new().accept(false).simulation(&mut game, TICKS, golden).unwrap_err();
        assert!(failure.to_string().contains("changed note"), "{failure}");
    }

    #[test]
    fn a_player_climbs_the_stairs() {
        let mut game = new_game(1, BULLET_DAMAGE).unwrap();
        let heights = (0..TICKS).map(|_| game.step().map(|()| bots(&game)[0].0.position.y).unwrap());
        assert!((heights.fold(0.0, f64::max) - 1.91).abs() < 1e-9);
        assert!(bots(&game)[0].0.position.distance(dvec3(-12.0, 0.91, 2.0)) < 0.01);
    }

    #[test]
    fn the_match_survives_rollback() {
        let (mut plain, mut rolled) =
            (new_game(8, BULLET_DAMAGE).unwrap(), new_game(8, BULLET_DAMAGE).unwrap());
        for _ in 0..TICKS / 7 {
            let checkpoint = rolled.checkpoint();
            (0..11).for_each(|_| rolled.step().unwrap());
            rolled.restore(&checkpoint);
            for _ in 0..7 {
                plain.step().and(rolled.step()).unwrap();
                assert_eq!(plain.events(), rolled.events());
            }
        }
    }

    #[test]
    fn the_profile_has_a_row_for_each_system() {
        let table = profile(2).unwrap().to_string();
        for row in ["players", "walk", "fire", "explode", "bury"] {
            assert!(table.lines().any(|line| line.trim_start().starts_with(row)), "{table}");
        }
    }
}
