//! Rollback netcode: `cargo run --example rollback`.
//!
//! Two players push a heap of crates about, and throw balls at it. Each peer hears of the other's input late. It
//! guesses meanwhile, and when a guess was wrong it restores a checkpoint and runs those ticks again.

use std::collections::VecDeque;
use std::error::Error;

use carom::glam::{DVec2, dvec2};
use carom::hecs::Entity;
use carom::{Arena, Body, Checkpoint, Event, Kind, Settings, SimError, Simulation, Velocity};

type Game = Simulation<DVec2>;

const TICKS: usize = 240;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Input {
    push: f64,
    throw: bool,
}

/// All that a system remembers is in a registered component, so a restore takes that back too.
#[derive(Clone)]
struct Player {
    balls_left: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let truth = undelayed()?;
    for peer in play([3, 7])? {
        let verdict = if peer.log == truth { "the same" } else { "DIFFERENT" };
        println!("player {} rolled back {} times, and its log is {verdict}", peer.player, peer.rollbacks);
    }
    Ok(())
}

/// What a player does at a tick. It stands in for a gamepad.
fn input_of(player: usize, tick: usize) -> Input {
    let push = [2.0, 0.0, -1.5, 1.0][tick / (17 + 6 * player) % 4] * [1.0, -1.0][player];
    Input { push, throw: tick % 31 == 9 + 11 * player }
}

/// The game, and its players.
fn new_game() -> Result<(Game, [Entity; 2]), Box<dyn Error>> {
    let mut settings = Settings::default();
    settings.gravity = dvec2(0.0, -10.0);
    settings.arena = Some(Arena::new(dvec2(-8.0, 0.0), dvec2(8.0, 12.0)));
    let mut game = Game::new(settings)?;
    game.register::<Player>();
    for place in 0..12 {
        let position = dvec2(f64::from(place % 3) - 1.0, f64::from(place / 3) + 0.5);
        game.spawn(
            Body::cuboid(DVec2::splat(0.9)).position(position).restitution(0.1).friction(0.4).rotates(true),
        );
    }
    let players = [-2.5, 2.5]
        .map(|x| game.spawn(Body::cuboid(DVec2::ONE).kind(Kind::Kinematic).position(dvec2(x, 0.6))));
    for player in players {
        game.world_mut().insert_one(player, Player { balls_left: 5 })?;
    }
    Ok((game, players))
}

/// Runs one tick, and returns its events.
fn advance(game: &mut Game, players: [Entity; 2], inputs: [Input; 2]) -> Result<Vec<Event<DVec2>>, SimError> {
    for (entity, input) in players.into_iter().zip(inputs) {
        let Some(body) = game.body(entity) else { continue };
        let Ok((player, velocity)) =
            game.world_mut().query_one_mut::<(&mut Player, &mut Velocity<DVec2>)>(entity)
        else {
            continue;
        };
        velocity.0 = DVec2::X * input.push;
        if input.throw && player.balls_left > 0 {
            player.balls_left -= 1;
            let ball = Body::ball(0.2).position(body.position + DVec2::Y * 5.0).restitution(0.4);
            game.spawn(ball.velocity(dvec2(-body.position.x, -2.0)));
        }
    }
    game.step()?;
    Ok(game.events().to_vec())
}

/// The events of each tick of a run that knows every input in time.
fn undelayed() -> Result<Vec<Vec<Event<DVec2>>>, Box<dyn Error>> {
    let (mut game, players) = new_game()?;
    let ticks =
        (0..TICKS).map(|tick| advance(&mut game, players, [0, 1].map(|player| input_of(player, tick))));
    Ok(ticks.collect::<Result<_, _>>()?)
}

struct Peer {
    player: usize,
    game: Game,
    players: [Entity; 2],
    /// The other player's inputs that have arrived, by tick.
    heard: Vec<Input>,
    /// For each tick since those: the game before it, and the guess that it was run with.
    guesses: VecDeque<(Checkpoint<DVec2>, Input)>,
    log: Vec<Vec<Event<DVec2>>>,
    rollbacks: u32,
}

impl Peer {
    fn new(player: usize) -> Result<Self, Box<dyn Error>> {
        let (game, players) = new_game()?;
        Ok(Self {
            player,
            game,
            players,
            heard: Vec::new(),
            guesses: VecDeque::new(),
            log: Vec::new(),
            rollbacks: 0,
        })
    }

    /// Takes the other player's next input, which is for a tick that has been run.
    fn hear(&mut self, input: Input) {
        self.heard.push(input);
        if let Some((before, guess)) = self.guesses.pop_front()
            && guess != input
        {
            self.game.restore(&before);
            self.log.truncate(before.tick() as usize);
            self.guesses.clear();
            self.rollbacks += 1;
        }
    }

    fn run_until(&mut self, end: usize) -> Result<(), SimError> {
        for tick in self.log.len()..end {
            let theirs = self.heard.get(tick).copied().unwrap_or_else(|| {
                let guess = Input { throw: false, ..self.heard.last().copied().unwrap_or_default() };
                self.guesses.push_back((self.game.checkpoint(), guess));
                guess
            });
            let mut inputs = [theirs; 2];
            inputs[self.player] = input_of(self.player, tick);
            self.log.push(advance(&mut self.game, self.players, inputs)?);
        }
        Ok(())
    }
}

/// Each peer hears of the other so many ticks late.
fn play(delays: [usize; 2]) -> Result<[Peer; 2], Box<dyn Error>> {
    let mut peers = [Peer::new(0)?, Peer::new(1)?];
    for (peer, delay) in peers.iter_mut().zip(delays) {
        for now in 0..TICKS + delay {
            if let Some(sent) = now.checked_sub(delay) {
                peer.hear(input_of(1 - peer.player, sent));
            }
            peer.run_until(TICKS.min(now + 1))?;
        }
    }
    Ok(peers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_peers_end_on_the_log_of_a_run_that_never_rolled_back() {
        let truth = undelayed().unwrap();
        assert!(truth.iter().flatten().count() > 100);
        for peer in [[1, 2], [5, 12]].into_iter().flat_map(|delays| play(delays).unwrap()) {
            assert!(peer.rollbacks > 10 && peer.log == truth, "player {}", peer.player);
        }
    }
}
