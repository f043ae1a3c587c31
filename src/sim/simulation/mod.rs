//! The simulation as its users hold it.

mod casts;
mod checkpoint;
mod contacts;
mod joints;
mod laws;
mod systems;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hecs::{Entity, EntityBuilder, NoSuchEntity, World};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::columns::Saver;
use super::error::require;
use super::hook::{Hook, Requests};
use super::report::{Followed, Report, Sink};
use super::scene::Scene;
use super::schedule::{Origin, Schedule};
use super::stamp::Stamp;
use super::stats::{Stopwatch, Timer, wall_time};
use super::targets::Overlay;
use super::tick::Tick;
use super::vigil::Vigils;
use super::{
    Action, Body, BodyRef, BodyState, Components, Event, Leg, Name, Pattern, Probe, Reader, Settings,
    SimError, Snapshot, Stage, TickStats, sync,
};
use super::{Route, Spell, Vigil};
use crate::broad_phase::CROWD;
use crate::geometry::Vector;
use crate::threads;
pub use casts::Hit;
pub use checkpoint::Checkpoint;
pub use contacts::Contact;

use systems::{Recorder, Systems};

/// No lock guards anything that a panic could leave half made.
fn locked<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A world of bodies, and the clock that moves them.
///
/// Each body is an entity of a hecs [`World`]. Between ticks, spawn, despawn and edit bodies through
/// plain hecs calls, and add any components of your own; the next [`step`](Self::step) notices.
pub struct Simulation<V: Vector> {
    world: World,
    /// Whether anything in the world may have changed since the core last read it.
    edited: AtomicBool,
    /// The entities that are known to have come or gone since then.
    turnover: Vec<Entity>,
    /// Whether the active bodies have moved since their components were written. Never while it is `edited`.
    is_behind: Mutex<bool>,
    /// Built by the first cast that needs it.
    overlay: Mutex<Option<Arc<Overlay<V>>>>,
    /// The user's components that a checkpoint covers.
    registered: Vec<(TypeId, Saver)>,
    /// Those that a log ends with, by their labels.
    recorded: BTreeMap<(String, TypeId), Recorder>,
    settings: Settings<V>,
    scene: Scene<V>,
    schedule: Schedule<V>,
    /// In name order.
    probes: Vec<Probe<V>>,
    vigils: Vigils<V>,
    pool: Option<ThreadPool>,
    before: Systems<V>,
    after: Systems<V>,
    hooks: Mutex<Vec<Hook<V>>>,
    /// Whether the `after` systems are running.
    is_ending_step: bool,
    /// Of the last tick, and of the one to come, which edits may already have added to.
    report: Report<V>,
    next_report: Report<V>,
    stats: TickStats,
    timer: Timer,
    /// Kept for its buffers.
    builder: EntityBuilder,
}

impl<V: Vector> fmt::Debug for Simulation<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("settings", self.settings())
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}

impl<V: Vector> Simulation<V> {
    /// A simulation with no bodies but the arena's walls.
    ///
    /// # Errors
    /// If a setting is out of range, or the threads cannot be started.
    pub fn new(settings: Settings<V>) -> Result<Self, SimError> {
        settings.check().map_err(SimError::InvalidInput)?;
        let pool =
            settings.threads.map(|count| ThreadPoolBuilder::new().num_threads(count).build()).transpose();
        let pool = pool.map_err(|error| SimError::InvalidInput(format!("cannot start threads: {error}")))?;
        let mut world = World::new();
        let scene = Scene::new(&settings, &mut world);
        let (edited, is_behind, schedule, probes, before, after, report, next_report, stats, builder) =
            Default::default();
        Ok(Self {
            world,
            edited,
            turnover: Vec::new(),
            is_behind,
            overlay: Mutex::default(),
            registered: Vec::new(),
            recorded: BTreeMap::new(),
            settings,
            scene,
            schedule,
            probes,
            vigils: Vigils::default(),
            pool,
            before,
            after,
            hooks: Mutex::default(),
            is_ending_step: false,
            report,
            next_report,
            stats,
            timer: wall_time,
            builder,
        })
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings<V> {
        &self.settings
    }

    /// The entities. Each of the arena's walls is one, with a [`Name`] and no shape.
    ///
    /// hecs can edit components through a shared borrow, so after either this or
    /// [`world_mut`](Self::world_mut) the next step compares every body with what it knew.
    /// [`read`](Self::read) spares it that.
    pub fn world(&self) -> &World {
        self.expect_edits();
        &self.world
    }

    /// The entities, with no way to edit them, so that the next step need not look for edits.
    pub fn read(&self) -> Reader<'_> {
        self.write_motion();
        Reader(&self.world)
    }

    /// Motion is written to the world only once someone looks, which a headless run never does.
    fn write_motion(&self) {
        let mut is_behind = locked(&self.is_behind);
        if std::mem::take(&mut *is_behind) {
            sync::write_motion(&self.scene, &self.world, self.scene.core.state.bodies.active());
        }
    }

    fn expect_edits(&self) {
        self.write_motion();
        self.edited.store(true, Ordering::Release);
        *locked(&self.overlay) = None;
    }

    /// The world, with its motion written, if it has edits that the core has yet to read.
    fn edited_world(&self) -> Option<&World> {
        let is_edited = self.edited.load(Ordering::Acquire) || !self.turnover.is_empty();
        is_edited.then(|| {
            self.write_motion();
            &self.world
        })
    }

    /// The entities, to spawn, despawn and edit.
    pub fn world_mut(&mut self) -> &mut World {
        self.expect_edits();
        &mut self.world
    }

    /// Adds a body now. The next step checks it.
    pub fn spawn(&mut self, mut body: Body<V>) -> Entity {
        body.name.get_or_insert_with(|| self.scene.registry.next_number());
        body.weigh();
        let entity = self.world.spawn(body.add_to(&mut self.builder, Stamp::fresh()).build());
        self.note_turnover(entity);
        entity
    }

    /// Removes an entity now. Unlike a despawn through [`world_mut`](Self::world_mut), this spares the next step a look at
    /// every body.
    ///
    /// # Errors
    /// If there is no such entity.
    pub fn despawn(&mut self, entity: Entity) -> Result<(), NoSuchEntity> {
        if self.scene.registry.joints.id_of(entity).is_some() {
            self.expect_edits();
        }
        self.world.despawn(entity)?;
        self.note_turnover(entity);
        Ok(())
    }

    fn note_turnover(&mut self, entity: Entity) {
        self.turnover.push(entity);
        *locked(&self.overlay) = None;
    }

    /// The entity called `name`, if there is one.
    pub fn find(&self, name: &str) -> Option<Entity> {
        let is_it = |entity: &Entity| self.world.get::<&Name>(*entity).is_ok_and(|found| *found == name);
        let search = || {
            self.world.query::<(Entity, &Name)>().iter().find(|found| *found.1 == name).map(|found| found.0)
        };
        let registry = &self.scene.registry;
        registry
            .matching(&Pattern::new(name))
            .into_iter()
            .map(|id| registry.of(id).entity)
            .find(is_it)
            .or_else(search)
    }

    /// Arranges for `action` to happen at `time`, in seconds since the run began. If it then finds no
    /// body to act on, that tick has a [warning](Self::warnings).
    ///
    /// # Errors
    /// If that time has passed, or the action holds an invalid number or body.
    pub fn schedule(&mut self, time: f64, action: Action<V>) -> Result<(), SimError> {
        self.schedule_from(None, time, action)
    }

    /// As [`schedule`](Self::schedule), with the place that a warning about the action should cite.
    pub(crate) fn schedule_from(
        &mut self,
        origin: Origin,
        time: f64,
        mut action: Action<V>,
    ) -> Result<(), SimError> {
        if let Action::Spawn(body) | Action::SpawnWhenClear(body) = &mut action {
            body.weigh();
        }
        action
            .check()
            .and_then(|()| self.schedule.add(&mut self.scene, time, action, origin))
            .map_err(SimError::InvalidInput)
    }

    /// The bodies of [`Action::SpawnWhenClear`] that are due and still wait for room, in name order.
    pub fn waiting(&self) -> impl Iterator<Item = &Name> {
        self.schedule.waiting().into_iter()
    }

    /// Adds a question whose answers become events.
    ///
    /// # Errors
    /// If `every` is zero or the question is invalid.
    pub fn add_probe(&mut self, probe: Probe<V>) -> Result<(), SimError> {
        require(probe.every > 0, "every", "at least 1")
            .and(probe.ask.check())
            .map_err(SimError::InvalidInput)?;
        self.probes.insert(self.probes.partition_point(|known| known.name <= probe.name), probe);
        Ok(())
    }

    /// Has the kinematic body called `name` follow a route, whose motion it has at the time `since`.
    pub(crate) fn follow(&mut self, name: Name, route: Arc<Route>, since: f64) {
        self.schedule.followers.add(name, route, since);
    }

    pub(crate) fn add_vigil(&mut self, vigil: Arc<Vigil>) {
        self.vigils.add(vigil);
    }

    pub(crate) fn vigils(&self) -> &Vigils<V> {
        &self.vigils
    }

    pub(crate) fn vigils_mut(&mut self) -> &mut Vigils<V> {
        &mut self.vigils
    }

    /// Runs one tick, with the systems around it.
    ///
    /// # Errors
    /// If an edit left a body or a joint invalid, or a scheduled spawn has a name in use, which drops that
    /// spawn. The clock has then not moved.
    pub fn step(&mut self) -> Result<(), SimError> {
        self.run_tick(None)
    }

    /// As [`step`](Self::step), but hands the events to `sink` in batches, so that a tick of
    /// millions takes little memory. Where there are systems to read them, they are also kept.
    pub(crate) fn step_into(&mut self, sink: &mut Sink<'_, V>) -> Result<(), SimError> {
        let has_systems = !(locked(&self.before).is_empty() && locked(&self.after).is_empty());
        self.run_tick(if has_systems { None } else { Some(&mut *sink) })?;
        sink(self.events());
        Ok(())
    }

    fn run_tick(&mut self, sink: Option<&mut Sink<'_, V>>) -> Result<(), SimError> {
        let mut stopwatch = Stopwatch::start(self.timer);
        self.run_systems(|simulation| &simulation.before, &mut stopwatch);
        self.read_edits()?;
        self.schedule.begin_tick(&mut self.scene)?;

        let Self { world, settings, scene, schedule, probes, vigils, hooks, report, next_report, .. } = self;
        let (rules, hooks) = (&settings.pairs, hooks.get_mut().unwrap_or_else(PoisonError::into_inner));
        let mut requested = Requests::default();
        report.restart_from(next_report);
        let is_crowded = scene.core.state.bodies.active().len() >= CROWD;
        let requests = &mut requested;
        let tick = || {
            Tick { world, scene, schedule, probes, vigils, rules, hooks, requests, report }
                .run(sink, &mut stopwatch)
        };
        match &self.pool {
            _ if !is_crowded => tick(),
            // Outside a pool, a tick stays on the calling thread anyway.
            Some(pool) if pool.current_num_threads() == 1 && rayon::current_thread_index().is_none() => {
                tick()
            }
            Some(pool) => pool.install(tick),
            None => threads::in_pool(tick),
        }
        (*locked(&self.is_behind), *locked(&self.overlay)) = (true, None);
        self.grant(requested);
        stopwatch.lap(Stage::WriteBack);

        self.is_ending_step = true;
        self.run_systems(|simulation| &simulation.after, &mut stopwatch);
        self.is_ending_step = false;
        self.stats = stopwatch.stats;
        Ok(())
    }

    fn read_edits(&mut self) -> Result<(), SimError> {
        // Velocities that have been read but not yet given are found again only by a look at every body.
        if !self.turnover.is_empty() && !self.scene.new_velocities.is_empty() {
            self.expect_edits();
        }
        let is_edited = *self.edited.get_mut();
        if is_edited || !self.turnover.is_empty() {
            *locked(&self.overlay) = None;
            let known = (!is_edited).then_some(&self.turnover[..]);
            sync::read_edits(&mut self.scene, &mut self.world, known, &mut self.next_report)?;
            (*self.edited.get_mut(), self.turnover) = (false, Vec::new());
        }
        Ok(())
    }

    /// The events of the last tick, in time order.
    pub fn events(&self) -> &[Event<V>] {
        &self.report.events
    }

    /// The spells of a scenario's `near` that are still going on, as the events that would end them now.
    /// A log closes with these.
    pub fn still_near(&self) -> Vec<Event<V>> {
        let mut events: Vec<Event<V>> =
            self.open_spells().iter().filter_map(|it| it.event(self.tick())).collect();
        events.dedup();
        events
    }

    pub(crate) fn open_spells(&self) -> Vec<Spell<V>> {
        self.vigils.open()
    }

    /// The spells that ended in the last tick.
    pub(crate) fn spells(&self) -> &[Spell<V>] {
        &self.report.spells
    }

    /// The inquiries that the last tick bore out, by their numbers in their vigils.
    pub(crate) fn answers(&self) -> &[(Arc<Vigil>, usize)] {
        &self.report.answers
    }

    /// What the last tick found odd, such as solids that were placed overlapping, an action that did nothing,
    /// or a component with the wrong type of vector.
    pub fn warnings(&self) -> &[String] {
        &self.report.warnings
    }

    /// What the last tick cost.
    pub fn stats(&self) -> &TickStats {
        &self.stats
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.scene.core.state.clock.ticks
    }

    /// Seconds since the run began.
    pub fn time(&self) -> f64 {
        self.scene.core.state.clock.start()
    }

    /// Every named body, in name order. A body spawned through hecs with no name gets its number
    /// at the next step, in the order of entity ids.
    pub fn bodies(&self) -> impl Iterator<Item = BodyState<V>> {
        let read_afresh = self.edited_world().map(states_in);
        let known = read_afresh.is_none().then(|| self.scene.states());
        known.into_iter().flatten().chain(read_afresh.into_iter().flatten())
    }

    /// One of those [`bodies`](Self::bodies), in constant time.
    pub fn body(&self, entity: Entity) -> Option<BodyState<V>> {
        match self.edited_world() {
            Some(world) => state_from(entity, world.query_one::<Components<'_, V>>(entity).get().ok()?),
            None => Some(self.scene.state_of(self.scene.registry.id_of(entity)?)),
        }
    }

    /// The bodies matching `among`, or all, as they stand now, for spatial questions and ray casts.
    ///
    /// # Errors
    /// If an edit left a body invalid.
    pub fn snapshot(&mut self, among: Option<&Pattern>) -> Result<Snapshot<V>, SimError> {
        self.read_edits()?;
        Ok(self.scene.snapshot(among))
    }

    /// Whether the last tick ended with a body, a joint or a wall that matches.
    pub(crate) fn has_match(&self, pattern: &Pattern) -> bool {
        let registry = &self.scene.registry;
        !registry.matching(pattern).is_empty()
            || !registry.joints.in_order(|joint, _| pattern.matches(&joint.name)).is_empty()
            || self.scene.walls().any(|id| pattern.matches(&registry.of(id).name))
    }

    /// How many bodies the last tick ended with.
    pub(crate) fn population(&self) -> usize {
        self.scene.registry.population
    }

    /// Has [`stats`](Self::stats) go by another clock.
    pub(crate) fn time_with(&mut self, timer: Timer) {
        self.timer = timer;
    }

    /// Makes every later tick record its [`legs`](Self::legs).
    pub(crate) fn record_legs(&mut self, followed: Followed) {
        self.scene.followed = followed;
        self.scene.core.journal.legs.get_or_insert_default();
    }

    /// The same, for one who needs none of the present bodies among those that are [`spawned`](Self::spawned).
    pub(crate) fn follow_known_bodies(&mut self, followed: Followed) {
        // Bodies that the core has yet to read would each be copied as a newcomer. A fault in one stops the next step.
        let _ = self.snapshot(Some(&Pattern::new("")));
        self.record_legs(followed);
    }

    /// Every body's true path through the last tick, in time order.
    pub(crate) fn legs(&self) -> &[Leg<V>] {
        &self.report.legs
    }

    /// The bodies that the last tick spawned, or found new or reshaped, if legs are recorded.
    pub(crate) fn spawned(&self) -> &[(Entity, Body<V>)] {
        &self.report.spawned
    }
}

fn states_in<V: Vector>(world: &World) -> Vec<BodyState<V>> {
    let mut query = world.query::<(Entity, Components<'_, V>)>();
    let states = query.iter().filter_map(|(entity, components)| state_from(entity, components));
    let mut states: Vec<BodyState<V>> = states.collect();
    states.sort_by(|a, b| a.name.cmp(&b.name));
    states
}

fn state_from<V: Vector>(entity: Entity, components: Components<'_, V>) -> Option<BodyState<V>> {
    let body = BodyRef::new(components);
    Some(BodyState::new(entity, body.name?, [body.position, body.velocity.0], body.spin()))
}
