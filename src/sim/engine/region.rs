//! The bodies and contacts of one solve.
//!
//! A region starts from one body. It takes in a neighbour only when the contact between them would
//! otherwise sink too far, so a small disturbance in a large pile stays small.

use super::Engine;
use super::links::LinkId;
use super::roster::Id;
use super::solver::{Motion, Row};
use crate::geometry::Vector;

// Depths here are shares of a pair's allowed depth.

/// A solve that runs short of sweeps need only give an answer that lasts this share of a tick. A
/// contact that then runs out of room is solved again, with whatever else has happened near it.
const HORIZON: f64 = 0.2;

/// In that time a contact may sink most of the way to this depth.
const WORST_DEPTH: f64 = 0.9;
const SHARE_OF_ROOM: f64 = 0.8;

/// One that has no room may still sink this far, since zero cannot be met exactly.
const LEAST_ROOM: f64 = 1e-3;

/// One that pushes may open by this many depths.
const WILDEST_DEPTHS: f64 = 16.0;

/// Depth beyond each share is eased out over this many seconds, or a tick if that is longer. Easing
/// adds energy, so it is gentle until room runs short.
const EASING: [(f64, f64); 2] = [(0.25, 0.25), (0.5, 1.0 / 60.0)];

/// A solve has converged when no rate changes by this share of the allowed depth a tick.
const PRECISION: f64 = 1e-10;

/// Sweeps times rows that a thorough solve spends before it settles for an acceptable answer.
const THOROUGH_WORK: usize = 20_000;

/// The least and most sweeps of a thorough solve, and those of a hurried one.
const THOROUGH_SWEEPS: [usize; 2] = [64, 500];
const HURRIED_SWEEPS: usize = 3;

/// A heavy body on a light one needs about this many sweeps times the root of their ratio.
const SWEEPS_FOR_MASSES: f64 = 16.0;

/// Impulses get one in this many of the sweeps that forces do, which absorb what they leave.
const IMPULSE_SHARE: usize = 4;

/// There is taken to be no answer after this many sweeps, and this many sweeps times rows. The
/// second lets a small group reach a mass ratio of about a billion.
const MAX_SWEEPS: usize = 2000;
const MAX_WORK: usize = 200_000;

/// How far a region reaches, and how well it is solved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Care {
    /// Everything that touches, through any number of dynamic bodies, solved closely.
    Thorough,
    /// Only what must move, solved until acceptable.
    Hurried,
}

pub(super) struct Member<V> {
    pub id: Id,
    /// Whether the solve moves it. The others are immovable, or neighbours left alone so far.
    pub active: bool,
    /// The velocity that it will gain in a tick.
    pub gain: V,
}

/// Which contact a row stands for.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub link: LinkId,
    pub contact: usize,
}

#[derive(Default)]
pub(super) struct Region<V> {
    pub members: Vec<Member<V>>,
    /// By body id, its place among the members.
    places: Vec<Option<u32>>,
    pub rows: Vec<Row<V>>,
    pub origins: Vec<Origin>,
    /// Contacts with neighbours that are left alone.
    border: Vec<(Row<V>, Origin)>,
    /// Velocities now, and the impulses that stop contacts closing.
    pub now: Motion<V>,
    /// Velocities a tick from now, and the forces over that tick.
    pub later: Motion<V>,
}

impl<V: Vector> Region<V> {
    fn clear(&mut self, bodies: usize) {
        self.members.drain(..).for_each(|member| self.places[member.id as usize] = None);
        self.places.resize(bodies, None);
        self.rows.clear();
        self.origins.clear();
        self.border.clear();
        for motion in [&mut self.now, &mut self.later] {
            motion.velocities.clear();
            motion.pushes.clear();
        }
    }

    fn is_active(&self, id: Id) -> bool {
        self.places[id as usize].is_some_and(|place| self.members[place as usize].active)
    }

    /// Finds impulses, then forces. Returns false if either has no acceptable answer.
    fn solve(&mut self, care: Care) -> bool {
        let ([least, most], rows) = (THOROUGH_SWEEPS, self.rows.len().max(1));
        let sweeps = match care {
            Care::Thorough => {
                let for_masses =
                    ((SWEEPS_FOR_MASSES * self.mass_ratio().sqrt()) as usize).min(MAX_WORK / rows);
                (THOROUGH_WORK / rows).clamp(least, most).max(for_masses)
            }
            Care::Hurried => HURRIED_SWEEPS,
        };
        // Friction can keep a solve from converging, and a wedged body has nowhere to be eased to.
        // Going without them for one tick is better than a jam.
        self.solve_within(sweeps)
            || (self.concede(|row| std::mem::take(&mut row.friction) > 0.0) && self.solve_within(sweeps))
            || (self.concede(|row| row.target > 0.0 && std::mem::take(&mut row.target) > 0.0)
                && self.solve_within(sweeps))
    }

    /// The greatest ratio of masses across a contact.
    fn mass_ratio(&self) -> f64 {
        let ratio = |[a, b]: [f64; 2]| if a.min(b) > 0.0 { a.max(b) / a.min(b) } else { 1.0 };
        self.rows.iter().map(|row| ratio(row.inverse_masses)).fold(1.0, f64::max)
    }

    /// Asks less of each row. If `relax` says that it changed any, starts again from no pushes.
    fn concede(&mut self, relax: impl Fn(&mut Row<V>) -> bool) -> bool {
        let changed = self.rows.iter_mut().map(relax).filter(|&changed| changed).count() > 0;
        if changed {
            self.now.unwind(&self.rows);
            self.with_later_velocities(Motion::unwind);
        }
        changed
    }

    fn solve_within(&mut self, sweeps: usize) -> bool {
        let most = MAX_SWEEPS.max(MAX_WORK / self.rows.len().max(1));
        self.now.solve(&self.rows, [(sweeps / IMPULSE_SHARE).max(HURRIED_SWEEPS), most])
            && self.with_later_velocities(|later, rows| later.solve(rows, [sweeps, most]))
    }

    /// Works on the velocities a tick from now, and keeps what that does to the members' gains.
    fn with_later_velocities<T>(&mut self, work: impl FnOnce(&mut Motion<V>, &[Row<V>]) -> T) -> T {
        let ends = self.later.velocities.iter_mut().zip(&self.now.velocities);
        ends.zip(&self.members).for_each(|((later, &now), member)| *later = now + member.gain);
        let result = work(&mut self.later, &self.rows);
        let ends = self.later.velocities.iter().zip(&self.now.velocities);
        ends.zip(&mut self.members).for_each(|((&later, &now), member)| member.gain = later - now);
        result
    }
}

impl<V: Vector> Engine<V> {
    /// Grows a region from `seed` and solves it. Returns false if it has no acceptable answer.
    pub(super) fn solve_around(&mut self, seed: Id, care: Care, region: &mut Region<V>) -> bool {
        region.clear(self.slot_count());
        self.activate(seed, region);
        self.take_in(region, |engine, _, _, id| care == Care::Thorough || engine.links.is_unsettled(id));
        while region.solve(care) {
            let is_strained =
                |engine: &Self, region: &Region<V>, (row, origin): &(Row<V>, Origin), id: Id| {
                    let force = engine.links[origin.link].contacts[origin.contact].force;
                    let holds = row.is_acceptable(V::ZERO, &region.now.velocities)
                        && row.is_acceptable(force, &region.later.velocities);
                    !holds || engine.links.is_unsettled(id)
                };
            if !self.take_in(region, is_strained) {
                return true;
            }
        }
        false
    }

    /// Activates each neighbour that is `wanted`, and returns whether the region gained any row.
    fn take_in(
        &mut self,
        region: &mut Region<V>,
        wanted: impl Fn(&Self, &Region<V>, &(Row<V>, Origin), Id) -> bool,
    ) -> bool {
        let (rows_before, mut next) = (region.rows.len(), 0);
        while let Some(edge @ (row, _)) = region.border.get(next) {
            let outsider = row.ends.iter().map(|&end| &region.members[end]).find(|member| !member.active);
            if let Some(id) = outsider.map(|member| member.id).filter(|&id| wanted(self, region, edge, id)) {
                self.activate(id, region);
            }
            next += 1;
        }
        let mut border = std::mem::take(&mut region.border);
        border.retain(|&(row, origin)| {
            let is_inside = row.ends.iter().all(|&end| region.members[end].active);
            if is_inside {
                self.add_row(row, origin, region);
            }
            !is_inside
        });
        region.border = border;
        region.rows.len() > rows_before
    }

    /// Lets the solve move a body, and adds its contacts.
    fn activate(&mut self, id: Id, region: &mut Region<V>) {
        let (place, inverse_mass) = (self.place_in(id, region), self.roster.inverse_mass(id));
        let mut acceleration = self.free_acceleration(id);
        for link in self.links_in_name_order(id) {
            let other = self.links[link].other(id);
            for contact in 0..self.links[link].contacts.len() {
                let force = self.links[link].contacts[contact].force;
                acceleration += force * (self.links[link].sign_for(id) * inverse_mass);
                if region.is_active(other) {
                    continue;
                }
                let origin = Origin { link, contact };
                let row = self.refreshed_row(origin, region);
                if self.roster[other].is_movable() {
                    region.border.push((row, origin));
                } else {
                    self.add_row(row, origin, region);
                }
            }
        }
        region.members[place] = Member { id, active: true, gain: acceleration * self.clock.dt };
    }

    fn add_row(&self, row: Row<V>, origin: Origin, region: &mut Region<V>) {
        region.rows.push(row);
        region.origins.push(origin);
        region.now.pushes.push(V::ZERO);
        region.later.pushes.push(self.links[origin.link].contacts[origin.contact].force * self.clock.dt);
    }

    /// A body's place among the members, which it joins if need be.
    fn place_in(&self, id: Id, region: &mut Region<V>) -> usize {
        *region.places[id as usize].get_or_insert_with(|| {
            let path = self.path_now(id);
            let gain = path.acceleration * self.clock.dt;
            region.members.push(Member { id, active: false, gain });
            region.now.velocities.push(path.velocity);
            region.later.velocities.push(path.velocity + gain);
            region.members.len() as u32 - 1
        }) as usize
    }

    /// Measures a contact anew, and says what the solve should aim for.
    fn refreshed_row(&mut self, origin: Origin, region: &mut Region<V>) -> Row<V> {
        let pair = self.links[origin.link].pair;
        let encounter = self.encounter(pair);
        let margins = self.margins(pair, &encounter);
        let found =
            self.measure(pair, &self.links[origin.link].contacts[origin.contact], &encounter, &margins);
        self.links[origin.link].contacts[origin.contact].normal = found.normal;

        let (gap, depth, dt) = (found.gap, margins.depth, self.clock.dt);
        let ease =
            |(beyond, seconds): (f64, f64)| (-gap - beyond * depth).clamp(0.0, depth) / dt.max(seconds);
        let target = EASING.into_iter().map(ease).sum::<f64>() - gap.max(0.0) / dt;
        let room =
            gap.max(0.0) + (SHARE_OF_ROOM * (gap.min(0.0) + WORST_DEPTH * depth)).max(LEAST_ROOM * depth);
        let horizon = HORIZON * dt;
        let inverse_masses = pair.map(|id| self.roster.inverse_mass(id));
        Row {
            ends: pair.map(|id| self.place_in(id, region)),
            inverse_masses,
            mass: 1.0 / (inverse_masses[0] + inverse_masses[1]),
            normal: found.normal,
            friction: self.friction(pair),
            target,
            worst: -room / horizon,
            wildest: WILDEST_DEPTHS * depth / horizon,
            negligible: PRECISION * depth / dt,
        }
    }
}
