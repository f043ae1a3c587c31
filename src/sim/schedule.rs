//! Actions that wait for their time, and what they do when it comes.

use std::collections::{BTreeMap, VecDeque};

use hecs::{EntityBuilder, World};

use super::error::{Fault, NAME_TAKEN, require};
use super::report::Report;
use super::route::Followers;
use super::scene::Scene;
use super::stamp::Stamp;
use super::steering::steer;
use super::waiting::{Ticket, Waiter, Waiting};
use super::{Action, Body, Name, Pattern, PatternMap, SimError, joints};
use crate::dynamics::events::edits;
use crate::dynamics::state::BodyId;
use crate::files::{counted, rounded};
use crate::geometry::{Vector, in_range};

/// Significant digits of a time in a warning: all but those that rounding spoils.
const DIGITS: usize = 12;

const NO_MATCH: &str = "had no effect: no such body existed then";
const NO_JOINT: &str = "had no effect: no such hinge or slider existed then";

/// Where an action was written, such as `level.ron:7`, if in a file.
pub(super) type Origin = Option<String>;

/// An action that falls in this tick.
#[derive(Clone)]
struct Due<V> {
    /// Seconds since the tick began.
    time: f64,
    action: Action<V>,
    origin: Origin,
    /// The id made ready for the body that it adds.
    newcomer: Option<BodyId>,
    /// Its place among the waiting spawns, if it falls on the tick's end.
    ticket: Ticket,
}

#[derive(Clone, Default)]
pub(super) struct Schedule<V> {
    /// By the bits of a time since the run began, which sort as it does, then by arrival.
    later: BTreeMap<(u64, u64), (Action<V>, Origin)>,
    arrivals: u64,
    /// In the order that they will run.
    due: VecDeque<Due<V>>,
    /// Spawns whose place was taken. They try again at each tick's end, longest waiting first.
    waiting: Waiting<V>,
    /// How many tickets have been given out.
    tickets: Ticket,
    pub followers: Followers,
}

impl<V: Vector> Schedule<V> {
    pub fn add(
        &mut self,
        scene: &mut Scene<V>,
        time: f64,
        mut action: Action<V>,
        origin: Origin,
    ) -> Result<(), Fault> {
        let clock = &scene.core.state.clock;
        let is_ahead = time >= (clock.start() - clock.noise()).max(0.0);
        require(is_ahead && in_range(time), "an action's time", "finite and not in the past")?;
        if let Action::Spawn(body) | Action::SpawnWhenClear(body) = &mut action {
            body.name.get_or_insert_with(|| scene.registry.next_number());
        }
        self.arrivals += 1;
        self.later.insert((time.abs().to_bits(), self.arrivals), (action, origin));
        Ok(())
    }

    /// Lists this tick's actions, and admits the bodies that they add, since ranks cannot change
    /// within a tick.
    pub fn begin_tick(&mut self, scene: &mut Scene<V>) -> Result<(), SimError> {
        scene.update_order();
        self.check_due_names(scene)?;
        let mut due: Vec<Due<V>> = Vec::new();
        while let Some(next) = self.later.first_entry()
            && let Some(time) = scene.core.state.clock.within_tick(f64::from_bits(next.key().0))
        {
            let (action, origin) = next.remove();
            due.push(Due { time, action, origin, newcomer: None, ticket: 0 });
        }
        due.sort_by(|a, b| name_of(&a.action).cmp(&name_of(&b.action)));
        for due in &mut due {
            due.ticket = self.next_ticket();
            let (Some(body), Some(name)) = (due.action.newcomer(), name_of(&due.action)) else { continue };
            due.newcomer = Some(scene.admit(name.clone(), &body.borrowed()).map_err(SimError::InvalidInput)?);
        }
        scene.update_order();

        due.sort_by_key(|due| (due.time.to_bits(), due.action.precedence()));
        self.due = due.into();
        self.waiting.begin_tick();
        Ok(())
    }

    /// The bodies that wait for their place to come free, in name order.
    pub fn waiting(&self) -> Vec<&Name> {
        let mut names: Vec<&Name> = self.waiting.names().collect();
        names.sort_unstable();
        names
    }

    fn next_ticket(&mut self) -> Ticket {
        self.tickets += 1;
        self.tickets
    }

    /// Refuses, and drops, a spawn under a name that will be in use at its time.
    fn check_due_names(&mut self, scene: &Scene<V>) -> Result<(), SimError> {
        let is_due = |key: &(u64, u64)| scene.core.state.clock.within_tick(f64::from_bits(key.0)).is_some();
        let due =
            || self.later.iter().map(|(key, (action, _))| (key, action)).take_while(|(key, _)| is_due(key));
        // The times of each pattern's despawns, in order.
        let mut despawns = PatternMap::<Vec<u64>>::default();
        for (key, action) in due() {
            if let Action::Despawn(pattern) = action {
                let chosen = pattern.entity().and_then(|entity| scene.registry.id_of(entity));
                let by_name = chosen.map(|id| Pattern::from(scene.registry.of(id).name.to_string()));
                despawns.entry(by_name.as_ref().unwrap_or(pattern)).push(key.0);
            }
        }
        let is_freed = |name: &Name, after: Option<u64>, by: u64| {
            despawns.matching(name).into_iter().any(|pattern| {
                let times = &despawns[pattern];
                times.get(times.partition_point(|&time| Some(time) <= after)).is_some_and(|&time| time <= by)
            })
        };
        let mut last_spawns = rustc_hash::FxHashMap::default();
        let clash = due().filter_map(|(key, action)| Some((*key, name_of(action)?))).find(|&(key, name)| {
            let earlier = last_spawns.insert(name, key.0);
            (earlier.is_some() || scene.registry.is_taken(name)) && !is_freed(name, earlier, key.0)
        });
        let Some((key, name)) = clash else { return Ok(()) };
        let error = SimError::InvalidInput(format!("cannot spawn {:?}: {NAME_TAKEN}", name.to_string()));
        self.later.remove(&key);
        Err(error)
    }

    pub fn pause_for_next(&self, scene: &mut Scene<V>) {
        if self.followers.has_leavers() {
            return edits::pause_after_instant(&mut scene.core.context());
        }
        let retry = self.waiting.next_ticket().map(|_| scene.core.state.clock.dt);
        let key = self.followers.next_time(&scene.core.state.clock);
        if let Some(time) =
            self.due.front().map(|next| next.time).or(retry).into_iter().chain(key).reduce(f64::min)
        {
            edits::pause_at(&mut scene.core.context(), time);
        }
    }

    /// Runs every action of this instant.
    pub fn run_due(&mut self, scene: &mut Scene<V>, world: &mut World, report: &mut Report<V>) {
        let (now, end) = (scene.core.context().now, scene.core.state.clock.dt);
        self.followers.take_leavers().into_iter().for_each(|id| despawn(id, scene, world));
        loop {
            if end <= now && self.is_turn_of_waiting(end) {
                let is_blocked = |id: BodyId| edits::is_blocked(&scene.core.context(), id);
                if let Some(Waiter { id, body, .. }) = self.waiting.try_next(is_blocked) {
                    spawn(id, *body, scene, world, report);
                }
            } else if self.due.front().is_some_and(|next| next.time <= now)
                && let Some(due) = self.due.pop_front()
            {
                self.run(due, scene, world, report);
            } else if self.followers.next_time(&scene.core.state.clock).is_some_and(|time| time <= now) {
                self.followers.step(scene);
            } else {
                return self.pause_for_next(scene);
            }
        }
    }

    /// Whether a waiting spawn comes before the next action.
    fn is_turn_of_waiting(&self, end: f64) -> bool {
        let Some(ticket) = self.waiting.next_ticket() else { return false };
        self.due.front().is_none_or(|next| match next.action {
            _ if next.time < end => false,
            Action::Despawn(_) | Action::Spawn(_) => false,
            Action::SpawnWhenClear(_) => ticket < next.ticket,
            _ => true,
        })
    }

    fn run(&mut self, due: Due<V>, scene: &mut Scene<V>, world: &mut World, report: &mut Report<V>) {
        let time = scene.core.state.clock.since_run_began(due.time);
        let describe = |action: &str, pattern: &Pattern, outcome: &str| {
            let origin = due.origin.as_ref().map_or(String::new(), |origin| format!("{origin}: "));
            format!("{origin}the {action} of `{pattern}` at time {} {outcome}", rounded(time, DIGITS))
        };
        let mut warn = |action: &str, pattern: &Pattern, outcome: &str| {
            report.warnings.push(describe(action, pattern, outcome))
        };
        let (cx, registry) = (&mut scene.core.context(), &scene.registry);
        match (due.action, due.newcomer) {
            // What it does not find may have been removed by a rule.
            (Action::Despawn(pattern), _) => {
                let (present, waiting) = (registry.matching(&pattern), self.waiting.cancel(&pattern));
                if !waiting.is_empty() {
                    let bodies = counted(waiting.len() as u64, "body");
                    warn("despawn", &pattern, &format!("cancelled {bodies} whose place never came free"));
                } else if present.is_empty() && !registry.has_lost_any {
                    warn("despawn", &pattern, NO_MATCH);
                }
                present.into_iter().for_each(|id| despawn(id, scene, world));
                waiting.into_iter().for_each(|id| scene.registry.dismiss(id));
            }
            (Action::SpawnWhenClear(body), Some(id)) if edits::is_blocked(cx, id) => {
                // One that is put off comes after all that were due at the tick's end.
                let ticket = if due.time < cx.state.clock.dt { self.next_ticket() } else { due.ticket };
                self.waiting.join(ticket, Waiter { name: registry.of(id).name.clone(), body, id });
            }
            (Action::Spawn(body) | Action::SpawnWhenClear(body), Some(id)) => {
                spawn(id, *body, scene, world, report)
            }
            (Action::Spawn(_) | Action::SpawnWhenClear(_), None) => {}
            (Action::SetMotor(pattern, motor), _) => {
                if !joints::set_motor(scene, (&pattern, motor), world, report) {
                    report.warnings.push(describe("`SetMotor`", &pattern, NO_JOINT));
                }
            }
            (action, _) => {
                let Some((name, pattern)) = action.steering() else { return };
                let ids = registry.matching(pattern);
                let why_idle = if ids.is_empty() { Some(NO_MATCH) } else { steer(cx, &action, &ids) };
                why_idle.into_iter().for_each(|why| warn(name, pattern, why));
            }
        }
    }
}

/// Makes the admitted body `id` present.
fn spawn<V: Vector>(
    id: BodyId,
    body: Body<V>,
    scene: &mut Scene<V>,
    world: &mut World,
    report: &mut Report<V>,
) {
    let copy = scene.core.journal.legs.is_some().then(|| body.clone());
    let stamp = Stamp::fresh();
    let entity = world.spawn(body.add_to(&mut EntityBuilder::new(), stamp).build());
    report.spawned.extend(copy.map(|body| (entity, body)));
    scene.registry.embody(id, entity, stamp);
    edits::spawn(&mut scene.core.context(), id);
    joints::greet(scene, id, world, report);
}

fn despawn<V: Vector>(id: BodyId, scene: &mut Scene<V>, world: &mut World) {
    edits::despawn(&mut scene.core.context(), id);
    // It cannot fail: a present body's entity exists.
    let _ = world.despawn(scene.registry.of(id).entity);
    scene.registry.dismiss(id);
}

fn name_of<V: Vector>(action: &Action<V>) -> Option<&Name> {
    action.newcomer()?.name.as_ref()
}
