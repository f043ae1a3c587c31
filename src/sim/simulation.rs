//! The simulation as its users hold it.

use std::cell::Cell;
use std::fmt;

use hecs::{Entity, EntityBuilder, World};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::error::require;
use super::report::{Followed, Report, Sink};
use super::scene::Scene;
use super::schedule::{Origin, Schedule};
use super::stamp::Stamp;
use super::stats::{Stopwatch, Timer, wall_time};
use super::tick::Tick;
use super::{
    Action, Body, BodyRef, BodyState, Components, Event, Leg, Name, Pattern, Probe, Reader, Settings,
    SimError, Snapshot, Stage, TickStats, sync,
};
use crate::broad_phase::CROWD;
use crate::geometry::Vector;
use crate::threads;

type System<V> = Box<dyn FnMut(&mut Simulation<V>) + Send>;

/// A world of bodies, and the clock that moves them.
///
/// Each body is an entity of a hecs [`World`]. Between ticks, spawn, despawn and edit bodies through
/// plain hecs calls, and add any components of your own; the next [`step`](Self::step) notices.
pub struct Simulation<V: Vector> {
    world: World,
    /// Whether the world may have changed since the core last read it.
    edited: Cell<bool>,
    /// Whether the active bodies have moved since their components were written. Never while it is edited.
    is_behind: Cell<bool>,
    settings: Settings<V>,
    scene: Scene<V>,
    schedule: Schedule<V>,
    /// In name order.
    probes: Vec<Probe<V>>,
    pool: Option<ThreadPool>,
    before: Vec<System<V>>,
    after: Vec<System<V>>,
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
            is_behind,
            settings,
            scene,
            schedule,
            probes,
            pool,
            before,
            after,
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
        if self.is_behind.take() {
            sync::write_motion(&self.scene, &self.world, self.scene.core.state.bodies.active());
        }
    }

    fn expect_edits(&self) {
        self.write_motion();
        self.edited.set(true);
    }

    /// The entities, to spawn, despawn and edit.
    pub fn world_mut(&mut self) -> &mut World {
        self.expect_edits();
        &mut self.world
    }

    /// Adds a body now. The next step checks it.
    pub fn spawn(&mut self, mut body: Body<V>) -> Entity {
        body.name.get_or_insert_with(|| self.scene.registry.next_number());
        self.expect_edits();
        self.world.spawn(body.add_to(&mut self.builder, Stamp::fresh()).build())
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
        action: Action<V>,
    ) -> Result<(), SimError> {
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

    /// Adds a system that runs at the start of every step, after those added before it.
    pub fn before_step(&mut self, system: impl FnMut(&mut Self) + Send + 'static) {
        self.before.push(Box::new(system));
    }

    /// Adds a system that runs at the end of every step, when the tick's events are ready.
    pub fn after_step(&mut self, system: impl FnMut(&mut Self) + Send + 'static) {
        self.after.push(Box::new(system));
    }

    /// Runs one tick, with the systems around it.
    ///
    /// # Errors
    /// If an edit left a body invalid, or a scheduled spawn has a name in use, which drops that
    /// spawn. The clock has then not moved.
    pub fn step(&mut self) -> Result<(), SimError> {
        self.run_tick(None)
    }

    /// As [`step`](Self::step), but hands the events to `sink` in batches, so that a tick of
    /// millions takes little memory. Where there are systems to read them, they are also kept.
    pub(crate) fn step_into(&mut self, sink: &mut Sink<'_, V>) -> Result<(), SimError> {
        let has_systems = !(self.before.is_empty() && self.after.is_empty());
        self.run_tick(if has_systems { None } else { Some(&mut *sink) })?;
        sink(self.events());
        Ok(())
    }

    fn run_tick(&mut self, sink: Option<&mut Sink<'_, V>>) -> Result<(), SimError> {
        let mut stopwatch = Stopwatch::start(self.timer);
        self.run_systems(|simulation| &mut simulation.before);
        stopwatch.lap(Stage::Systems);
        self.read_edits()?;
        self.schedule.begin_tick(&mut self.scene)?;

        let Self { world, scene, schedule, probes, report, next_report, .. } = self;
        report.restart_from(next_report);
        let is_crowded = scene.core.state.bodies.active().len() >= CROWD;
        let tick = || Tick { world, scene, schedule, probes, report }.run(sink, &mut stopwatch);
        match &self.pool {
            _ if !is_crowded => tick(),
            Some(pool) => pool.install(tick),
            None => threads::in_pool(tick),
        }
        self.is_behind.set(true);
        stopwatch.lap(Stage::WriteBack);

        self.run_systems(|simulation| &mut simulation.after);
        stopwatch.lap(Stage::Systems);
        self.stats = stopwatch.stats;
        Ok(())
    }

    fn run_systems(&mut self, list: fn(&mut Self) -> &mut Vec<System<V>>) {
        let mut systems = std::mem::take(list(self));
        systems.iter_mut().for_each(|system| system(self));
        // A system may have added others.
        systems.append(list(self));
        *list(self) = systems;
    }

    fn read_edits(&mut self) -> Result<(), SimError> {
        if self.edited.get() {
            sync::read_edits(&mut self.scene, &mut self.world, &mut self.next_report)?;
            self.edited.set(false);
        }
        Ok(())
    }

    /// The events of the last tick, in time order.
    pub fn events(&self) -> &[Event<V>] {
        &self.report.events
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
        let known = (!self.edited.get()).then(|| self.scene.states());
        let read_afresh = self.edited.get().then(|| self.states_in_world());
        known.into_iter().flatten().chain(read_afresh.into_iter().flatten())
    }

    fn states_in_world(&self) -> Vec<BodyState<V>> {
        let mut query = self.world.query::<(Entity, Components<'_, V>)>();
        let states = query.iter().filter_map(|(entity, components)| {
            let body = BodyRef::new(components);
            Some(BodyState::new(entity, body.name?, [body.position, body.velocity.0], body.spin()))
        });
        let mut states: Vec<BodyState<V>> = states.collect();
        states.sort_by(|a, b| a.name.cmp(&b.name));
        states
    }

    /// The bodies matching `among`, or all, as they stand now, for spatial questions and ray casts.
    ///
    /// # Errors
    /// If an edit left a body invalid.
    pub fn snapshot(&mut self, among: Option<&Pattern>) -> Result<Snapshot<V>, SimError> {
        self.read_edits()?;
        Ok(self.scene.snapshot(among))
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

    /// Every body's true path through the last tick, in time order.
    pub(crate) fn legs(&self) -> &[Leg<V>] {
        &self.report.legs
    }

    /// The bodies that the last tick spawned, if legs are recorded.
    pub(crate) fn spawned(&self) -> &[(Entity, Body<V>)] {
        &self.report.spawned
    }
}
