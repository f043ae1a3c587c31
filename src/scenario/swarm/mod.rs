//! Giving each member of each swarm a size, a place and a velocity.

mod lattice;
mod random;
mod room;
mod scatter;
mod space;
#[cfg(test)]
mod tests;

use super::model::{Entry, Layout, Model, Swarm, rotation_of};
use super::source::Fault;
use crate::files::counted;
use crate::geometry::{Collider, Vector, VectorExt};
use crate::sim::{Body, Kind, Name, Velocity};
use lattice::Sites;
use random::Random;
use room::{Room, box_volume, largest_scale};
use scatter::{Cloud, sort_along_curve};
use space::{Solid, Space};

/// The fill at which bodies of one size, dropped at random, leave no gap for another, by the number of
/// axes along which they can move. These are a little above the known limits for balls and boxes.
const JAMMING_FILL: [f64; 4] = [1.0, 0.75, 0.57, 0.43];

/// The fill, likewise, beyond which a body takes dozens of draws: too slow for more than [`MANY_MEMBERS`].
const CRAWLING_FILL: [f64; 4] = [1.0, 0.65, 0.45, 0.25];
const MANY_MEMBERS: usize = 100_000;

/// The excess over a full region that rounding can explain.
const FILL_NOISE: f64 = 1e-9;

#[derive(Clone, Copy)]
struct Member<V> {
    position: V,
    scale: f64,
}

/// A swarm and its members.
pub(super) struct Crowd<'a, V> {
    pub(super) entry: &'a Entry<V>,
    swarm: &'a Swarm<V>,
    room: Room<'a, V>,
    random: Random,
    members: Vec<Member<V>>,
}

/// Places every swarm of `model`, and returns them in name order.
pub(super) fn place<V: Vector>(model: &Model<V>, seed: u64) -> Result<Vec<Crowd<'_, V>>, Fault> {
    let mut crowds: Vec<_> = model
        .swarms()
        .map(|(entry, swarm)| Crowd::new(entry, swarm, model, seed))
        .collect::<Result<_, _>>()?;
    if crowds.is_empty() {
        return Ok(crowds);
    }
    // The sort is stable, so names break ties.
    crowds.sort_by_key(Crowd::turn);
    let mut taken = Taken::default();
    taken.extend(listed_solids(model));
    let is_alone = crowds.len() == 1;
    for turn in 0..crowds.len() {
        let (earlier, [crowd, ..]) = crowds.split_at_mut(turn) else { break };
        if starts_solid(crowd.entry) && !crowd.place_starters(&taken) {
            return Err(crowd.misfit(listed_solids(model).chain(earlier.iter().flat_map(Crowd::starters))));
        }
        if !is_alone {
            taken.extend(crowd.starters());
        }
    }
    for crowd in &mut crowds {
        crowd.place_the_rest(&taken);
        crowd.number_by_place();
    }
    crowds.sort_by_key(|crowd| &crowd.entry.name);
    Ok(crowds)
}

impl<'a, V: Vector> Crowd<'a, V> {
    fn new(entry: &'a Entry<V>, swarm: &'a Swarm<V>, model: &Model<V>, seed: u64) -> Result<Self, Fault> {
        let room = Room::new(&entry.body, swarm, model.settings.arena.as_ref())?;
        let mut random = Random::new(seed, entry.name.stem());
        let member =
            |_| Member { position: V::ZERO, scale: random.log_between(swarm.scale[0], swarm.scale[1]) };
        let members = (0..swarm.count).map(member).collect();
        Ok(Self { entry, swarm, room, random, members })
    }

    /// What each member's size is multiplied by.
    pub(super) fn scales(&self) -> impl Iterator<Item = f64> {
        self.members.iter().map(|member| member.scale)
    }

    /// Each member as a body, with the time of its spawn.
    pub(super) fn into_bodies(self) -> impl Iterator<Item = (f64, Body<V>)> {
        let Self { entry, swarm, mut random, members, .. } = self;
        (0..).zip(members).map(move |(number, Member { position, scale })| {
            let velocity = Velocity(entry.body.velocity.0 + random.direction::<V>() * swarm.speed);
            let body = Body { position, velocity, ..entry.body.scaled(scale) };
            (entry.spawn + swarm.every * f64::from(number), body.name(entry.name.member(number)))
        })
    }

    /// Who has the least choice goes first: grids, then swarms whose regions hold the fewest bodies.
    fn turn(&self) -> (bool, u64) {
        let width = self.room.size(self.swarm.scale[1]).max_norm();
        let places = box_volume((self.room.region.size() / width).upper(V::splat(1.0)));
        (self.swarm.layout != Layout::Grid, places as u64)
    }

    fn is_stream(&self) -> bool {
        self.swarm.every > 0.0
    }

    /// How many members, from the first, are solid and exist at time 0.
    fn starter_count(&self) -> usize {
        match starts_solid(self.entry) {
            false => 0,
            true if self.is_stream() => 1,
            true => self.members.len(),
        }
    }

    fn starters(&self) -> impl Iterator<Item = (&'a Entry<V>, Solid<V>)> {
        self.members[..self.starter_count()].iter().map(|member| (self.entry, self.room.solid(member)))
    }

    /// Returns whether they fit.
    fn place_starters(&mut self, taken: &Taken<V>) -> bool {
        // The first of a stream takes its place in the layout of the whole, if that place is free.
        let keeps_to_layout = self.is_stream()
            && self.arrange(self.members.len(), &taken.for_good, false)
            && self.starters().all(|(_, solid)| taken.at_start.is_clear(&solid));
        keeps_to_layout || self.arrange(self.starter_count(), &taken.at_start, true)
    }

    /// Places sensors and later solids, which always fit. A solid can wait for its place, but would
    /// wait for ever inside a wall, so it is kept clear if it can be.
    fn place_the_rest(&mut self, taken: &Taken<V>) {
        let (everyone, settled) = (self.members.len(), self.starter_count());
        if settled == everyone {
            return;
        }
        let starters = self.members[..settled].to_vec();
        let is_clear = self.entry.body.sensor.is_none()
            && (!self.is_stream() && self.arrange(everyone, &taken.for_good, true)
                || self.arrange(everyone, &taken.for_good, false));
        if !is_clear {
            self.arrange(everyone, &Space::default(), false);
        }
        self.members[..settled].copy_from_slice(&starters);
    }

    /// Bodies are stored in name order, so this makes neighbours in space neighbours in memory.
    fn number_by_place(&mut self) {
        if !self.is_stream() && self.swarm.layout != Layout::Grid {
            sort_along_curve(&mut self.members, |member| member.position);
        }
    }

    /// Tries to place the first `count` members clear of `obstacles`, and if `apart` of each other.
    fn arrange(&mut self, count: usize, obstacles: &Space<V>, apart: bool) -> bool {
        let mut placer = Placer { room: &self.room, random: &mut self.random, obstacles, apart };
        placer.arrange(&mut self.members[..count], self.swarm)
    }

    /// Why the starters do not fit among `others`. If they would alone, those in their way are to blame.
    fn misfit(&mut self, others: impl Iterator<Item = (&'a Entry<V>, Solid<V>)>) -> Fault {
        if !self.arrange(self.starter_count(), &Space::default(), true) {
            return self.overfull();
        }
        let mut wanted = Space::default();
        self.starters().for_each(|(_, solid)| wanted.insert(solid));
        let in_the_way = others.filter(|(_, solid)| !wanted.is_clear(solid));
        let mut culprits: Vec<&Name> = in_the_way.map(|(entry, _)| &entry.name).collect();
        culprits.dedup();
        let who = match culprits[..] {
            [] => return self.overfull(),
            [only] => format!("`{only}` is"),
            [first, second] => format!("`{first}` and `{second}` are"),
            [first, second, ref rest @ ..] => format!("`{first}`, `{second}` and {} more are", rest.len()),
        };
        let help = "it would fit if its region were clear of other solids; even a slight overlap counts";
        let message = format!("the swarm `{}` does not fit: {who} in its way", self.entry.name);
        self.swarm.place.fault(message).help(help)
    }

    fn overfull(&self) -> Fault {
        let (name, members) = (&self.entry.name, &self.members[..self.starter_count()]);
        let (bodies, percent) = (counted(members.len() as u64, "body"), 100.0 * self.room.fill(members));
        let decimals = if percent < 10.0 { 2 } else { 0 };
        let fill = format!("its region would be {percent:.decimals$}% full with its {bodies} alone");
        let help = "use fewer or smaller bodies, or a larger region";
        self.swarm.place.fault(format!("the swarm `{name}` does not fit: {fill}")).help(help)
    }
}

/// One try at placing members.
struct Placer<'a, V> {
    room: &'a Room<'a, V>,
    random: &'a mut Random,
    obstacles: &'a Space<V>,
    /// Whether the members must be clear of each other too.
    apart: bool,
}

impl<V: Vector> Placer<'_, V> {
    /// Returns whether every member found a place.
    fn arrange(&mut self, members: &mut [Member<V>], swarm: &Swarm<V>) -> bool {
        let fill = if self.apart { self.room.fill(members) } else { 0.0 };
        let cloud = match swarm.layout {
            _ if fill > 1.0 + FILL_NOISE => return false,
            Layout::Grid => return self.on_lattice(members, Sites::InOrder),
            Layout::Random => Cloud::uniform(),
            Layout::Clusters { count, spread } => {
                Cloud::clusters(members.len().min(count as usize), spread, &self.room.region, self.random)
            }
        };
        let play = self.room.positions(largest_scale(members)).size();
        let free_axes = play.components().iter().filter(|&&length| length > 0.0).count();
        let would_jam = swarm.scale[0] == swarm.scale[1] && fill > JAMMING_FILL[free_axes];
        let would_crawl = members.len() > MANY_MEMBERS && fill > CRAWLING_FILL[free_axes];
        if would_jam || would_crawl {
            self.on_lattice(members, Sites::Shaken) || !would_jam && self.scatter(members, &cloud)
        } else {
            self.scatter(members, &cloud) || self.on_lattice(members, Sites::Shaken)
        }
    }
}

/// The space that is no longer free.
#[derive(Default)]
struct Taken<V> {
    /// By the solids that exist at time 0.
    at_start: Space<V>,
    /// By those of them that never move or leave.
    for_good: Space<V>,
}

impl<V: Vector> Taken<V> {
    fn extend<'a>(&mut self, solids: impl Iterator<Item = (&'a Entry<V>, Solid<V>)>) {
        for (entry, solid) in solids {
            if entry.body.kind == Kind::Static && entry.despawn.is_none() {
                self.for_good.insert(solid.clone());
            }
            self.at_start.insert(solid);
        }
    }
}

/// The solids that exist at time 0 and belong to no swarm.
fn listed_solids<V: Vector>(model: &Model<V>) -> impl Iterator<Item = (&Entry<V>, Solid<V>)> {
    model.entries.iter().filter(|entry| entry.swarm.is_none() && starts_solid(entry)).filter_map(|entry| {
        // A shape that does not compile is refused by the simulation.
        let collider = Collider::new(&entry.body.shape, &rotation_of(&entry.body)).ok()?;
        Some((entry, Solid { collider, position: entry.body.position }))
    })
}

fn starts_solid<V>(entry: &Entry<V>) -> bool {
    entry.spawn == 0.0 && entry.body.sensor.is_none()
}
