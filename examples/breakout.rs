//! A headless Breakout that plays itself: `cargo run --example breakout`.
//!
//! carom moves the bodies and reports what met. Every rule of the game is a system: a plain
//! function that reads those events and edits the world, through components of the game's own.

use std::error::Error;

use carom::glam::{DVec2, dvec2};
use carom::hecs::{Component, Entity};
use carom::{Arena, Body, EventKind, Kind, Position, Settings, Simulation, Velocity};

type Court = Simulation<DVec2>;

const COURT: DVec2 = dvec2(16.0, 20.0);
const BRICK: DVec2 = dvec2(2.0, 0.8);
const PADDLE: DVec2 = dvec2(3.0, 0.4);
const ROWS: u32 = 4;
const COLUMNS: u32 = 8;

/// Units a second. A tick's step is then thicker than the paddle, and no hit is missed.
const BALL_SPEED: f64 = 45.0;

/// The game is called off after ten minutes.
const MAX_TICKS: u64 = 36_000;

struct Ball;

/// Swallows a ball.
struct Drain;

struct Paddle {
    top_speed: f64,
}

struct Brick {
    hits_left: u32,
    points: u32,
}

/// On an entity of its own. With no position or shape, that is not a body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Score {
    points: u32,
    balls_left: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut court = new_game(60.0)?;
    let Score { points, balls_left } = play(&mut court)?;
    let bricks = count::<Brick>(&court);
    println!("{points} points in {:.1} s, with {bricks} bricks and {balls_left} balls left", court.time());
    Ok(())
}

fn new_game(paddle_speed: f64) -> Result<Court, Box<dyn Error>> {
    let mut settings = Settings::default();
    settings.arena = Some(Arena::new(dvec2(0.0, -2.0), COURT));
    let mut court = Court::new(settings)?;
    court.world_mut().spawn((Score { points: 0, balls_left: 3 },));

    let paddle =
        Body::cuboid(PADDLE).name("paddle").kind(Kind::Kinematic).position(dvec2(COURT.x / 2.0, 1.0));
    add(&mut court, paddle, Paddle { top_speed: paddle_speed });
    let drain = Body::cuboid(dvec2(COURT.x, 1.0)).name("drain").kind(Kind::Static).sensor();
    add(&mut court, drain.position(dvec2(COURT.x / 2.0, -1.0)), Drain);
    for (row, column) in (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
        let position = dvec2(0.0, 13.0) + BRICK * dvec2(f64::from(column) + 0.5, f64::from(row));
        let brick = Body::cuboid(BRICK).name(format!("brick {row}.{column}")).kind(Kind::Static);
        add(&mut court, brick.position(position), Brick { hits_left: 1 + row / 2, points: 10 * (row + 1) });
    }

    court.before_step(serve);
    court.before_step(steer_paddle);
    court.after_step(break_bricks);
    court.after_step(aim_returns);
    court.after_step(drain_balls);
    Ok(court)
}

/// Steps until the bricks or the balls run out.
fn play(court: &mut Court) -> Result<Score, Box<dyn Error>> {
    while count::<Brick>(court) > 0 && score(court).balls_left > 0 && court.tick() < MAX_TICKS {
        court.step()?;
    }
    Ok(*score(court))
}

fn serve(court: &mut Court) {
    if count::<Ball>(court) == 0 {
        let velocity = dvec2(0.6, 0.8) * BALL_SPEED;
        add(court, Body::ball(0.2).position(dvec2(3.0, 3.0)).velocity(velocity), Ball);
    }
}

/// Follows the ball, a little to one side and then the other, so that no rally repeats for ever.
fn steer_paddle(court: &mut Court) {
    let (dt, offset) = (court.settings().dt, (court.tick() / 50 % 7) as f64 * 0.3 - 0.9);
    let world = court.world_mut();
    let ball = world.query_mut::<(&Position<DVec2>, &Velocity<DVec2>)>().with::<&Ball>().into_iter().next();
    let Some(target) = ball.map(|(position, velocity)| position.0.x + velocity.0.x * dt + offset) else {
        return;
    };
    for (paddle, position, velocity) in world.query_mut::<(&Paddle, &Position<DVec2>, &mut Velocity<DVec2>)>()
    {
        let target = target.clamp(PADDLE.x / 2.0, COURT.x - PADDLE.x / 2.0);
        velocity.0.x = ((target - position.0.x) / dt).clamp(-paddle.top_speed, paddle.top_speed);
    }
}

fn break_bricks(court: &mut Court) {
    for (entity, _) in contacts_of::<Brick>(court) {
        // An earlier hit in this tick may have broken it.
        let Ok(brick) = court.world_mut().query_one_mut::<&mut Brick>(entity) else { continue };
        brick.hits_left -= 1;
        if let Brick { hits_left: 0, points } = *brick {
            score(court).points += points;
            court.world_mut().despawn(entity).expect("the brick was just read");
        }
    }
}

/// The further from the paddle's middle a ball is, the flatter it goes back.
fn aim_returns(court: &mut Court) {
    for (paddle, ball) in contacts_of::<Paddle>(court) {
        let [paddle_x, ball_x] = [paddle, ball].map(|body| position_of(court, body).x);
        let slant = ((ball_x - paddle_x) / PADDLE.x * 2.0).clamp(-1.0, 1.0);
        if let Ok(velocity) = court.world_mut().query_one_mut::<&mut Velocity<DVec2>>(ball) {
            velocity.0 = dvec2(slant, 1.0).normalize() * BALL_SPEED;
        }
    }
}

fn drain_balls(court: &mut Court) {
    for (_, ball) in contacts_of::<Drain>(court) {
        if court.world_mut().despawn(ball).is_ok() {
            score(court).balls_left -= 1;
        }
    }
}

/// Each body with a `T` that met a ball in the last tick, and that ball, in time order.
fn contacts_of<T: Component>(court: &Court) -> Vec<(Entity, Entity)> {
    let pairs = court.events().iter().filter_map(|event| match &event.kind {
        EventKind::Hit { pair, .. } | EventKind::Enter { pair, .. } => Some((pair.a.entity, pair.b.entity)),
        _ => None,
    });
    let world = court.world();
    let is_wanted =
        |&(body, ball): &(Entity, Entity)| world.satisfies::<&T>(body) && world.satisfies::<&Ball>(ball);
    pairs.flat_map(|(a, b)| [(a, b), (b, a)]).filter(is_wanted).collect()
}

/// Spawns a body with one of the game's components.
fn add(court: &mut Court, body: Body<DVec2>, component: impl Component) {
    let entity = court.spawn(body);
    court.world_mut().insert_one(entity, component).expect("the entity was just spawned");
}

fn count<T: Component>(court: &Court) -> usize {
    court.world().query::<&T>().iter().count()
}

fn position_of(court: &Court, body: Entity) -> DVec2 {
    court.world().get::<&Position<DVec2>>(body).expect("a body has a position").0
}

fn score(court: &mut Court) -> &mut Score {
    court.world_mut().query_mut::<&mut Score>().into_iter().next().expect("a game has a score")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_paddle_clears_the_court() {
        let mut court = new_game(60.0).unwrap();
        assert_eq!(play(&mut court).unwrap(), Score { points: COLUMNS * (10 + 20 + 30 + 40), balls_left: 3 });
        assert_eq!(count::<Brick>(&court), 0);
    }

    #[test]
    fn a_paddle_that_cannot_move_loses_every_ball() {
        let mut court = new_game(0.0).unwrap();
        assert_eq!(play(&mut court).unwrap().balls_left, 0);
        assert!(count::<Brick>(&court) > 0 && count::<Ball>(&court) == 0);
    }
}
