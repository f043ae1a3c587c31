//! The machinery of a tick. [`Engine::tick`] lists the stages; each file here holds one concern.
//!
//! Times are seconds since the tick began. A pair is always in name order.

mod actions;
mod attract;
mod clock;
mod contact;
mod crush;
mod forecast;
mod gather;
mod impact;
mod journal;
mod layers;
mod links;
mod overlap;
mod queries;
mod queue;
mod region;
mod roster;
mod seam;
mod settle;
mod sleep;
mod solver;
mod sweep;
mod timeline;
mod work;

use std::time::Instant;

use hecs::{Entity, World};

use super::{Position, Probe, Settings, Stage, TickStats, Turn, Velocity};
use crate::broad_phase::{Bounds, BroadPhase};
use crate::geometry::{Aabb, Path, Vector};
use clock::Clock;
use journal::Journal;
pub(crate) use journal::Sink;
use layers::Layers;
use links::Links;
use queue::{Forecast, Happening, Queue};
use region::Region;
use roster::{Id, Roster};
use timeline::Timeline;
use work::Jams;

/// Dense copies of the bodies, and all that lasts from tick to tick.
pub(super) struct Engine<V: Vector> {
    pub settings: Settings<V>,
    pub clock: Clock,
    roster: Roster<V>,
    layers: Layers,
    links: Links<V>,
    timeline: Timeline<V>,
    /// In name order.
    probes: Vec<Probe<V>>,
    broad_phase: BroadPhase<V>,
    /// The space in which a box is clear of the arena's walls.
    room: Option<Bounds<V>>,
    queue: Queue<V>,
    journal: Journal<V>,
    jams: Jams<V>,
    /// Velocities that edits gave to bodies in lasting contact. They act as the tick begins.
    kicks: Vec<(Id, V)>,
    /// Whether any body may have an `attract`.
    attracting: bool,
    /// Buffers that are reused, so that moving and colliding allocate nothing.
    region: Region<V>,
    nearby: Vec<Id>,
    forecasts: Vec<Vec<Forecast<V>>>,
}

impl<V: Vector> Engine<V> {
    pub fn new(settings: Settings<V>, world: &mut World) -> Self {
        Self {
            clock: Clock::new(settings.dt),
            roster: Roster::new(settings.arena.as_ref(), world),
            broad_phase: BroadPhase::new(settings.broad_phase, settings.simd),
            room: settings.arena.map(|arena| Bounds::within(&Aabb::new(arena.min, arena.max))),
            settings,
            layers: Layers::default(),
            links: Links::default(),
            timeline: Timeline::default(),
            probes: Vec::new(),
            queue: Queue::default(),
            journal: Journal::default(),
            jams: Jams::default(),
            kicks: Vec::new(),
            attracting: false,
            region: Region::default(),
            nearby: Vec::new(),
            forecasts: Vec::new(),
        }
    }

    pub fn slot_count(&self) -> usize {
        self.roster.slots.len()
    }

    /// Runs one tick, once edits have been gathered and its spawns admitted.
    pub fn tick(
        &mut self,
        world: &mut World,
        sink: Option<&mut Sink<'_, V>>,
        stats: &mut TickStats,
        stopwatch: &mut Instant,
    ) {
        self.aim_attraction();
        stats.lap(Stage::Gather, stopwatch);

        self.support_awake_bodies();
        self.record_first_legs();
        stats.lap(Stage::Contacts, stopwatch);

        stats.pairs = self.propose_pairs();
        stats.lap(Stage::BroadPhase, stopwatch);

        self.forecast_all();
        stats.lap(Stage::NarrowPhase, stopwatch);

        self.resolve_in_time_order(world, sink);
        stats.lap(Stage::Impacts, stopwatch);

        self.clock.now = self.clock.dt;
        self.report_jams();
        self.move_to_tick_end(world);
        self.answer_probes();
        self.clock.advance();
    }

    fn resolve_in_time_order(&mut self, world: &mut World, mut sink: Option<&mut Sink<'_, V>>) {
        self.apply_kicks();
        self.queue_next_actions();
        while let Some(forecast) = self.queue.pop() {
            self.queue.preview().iter().flat_map(|coming| coming.pair).for_each(|id| self.roster.warm(id));
            if !self.still_holds(&forecast) {
                continue;
            }
            self.clock.now = self.clock.now.max(forecast.time);
            let pair @ [body, _] = forecast.pair;
            match forecast.happening {
                Happening::Act => self.run_actions(world),
                Happening::Appear => self.appear(pair),
                Happening::Meet(meeting) => self.meet(pair, meeting),
                Happening::LetGo(subshape) => self.let_go(pair, subshape),
                Happening::Strain => self.unsettle_pair(pair),
                Happening::Settle => self.settle(body),
                Happening::Exit => self.exit(pair),
                Happening::Enter(meeting) => self.enter(pair, meeting),
                Happening::Brush(subshape) => self.brush(pair, subshape),
                Happening::SweepOn => self.sweep_on(body),
            }
            if let Some(sink) = &mut sink {
                self.journal.spill(sink);
            }
        }
    }

    /// Starts every path anew at the tick's end, and writes it to the world.
    fn move_to_tick_end(&mut self, world: &mut World) {
        let end = self.clock.dt;
        self.release_held();
        self.links.end_tick(end, &mut self.roster);
        let query = world.query_mut::<(Entity, &mut Position<V>, &mut Velocity<V>)>();
        for (entity, position, velocity) in query {
            let Some(id) = self.roster.id_of(entity) else { continue };
            let slot = &mut self.roster[id];
            let path = slot.path_from(end);
            (position.0, velocity.0) = (path.position, path.velocity);
            (slot.path, slot.since, slot.fresh) = (path, 0.0, false);
        }
    }

    /// Puts a body on a new path from now, which voids every forecast made of the old one.
    fn redirect(&mut self, id: Id, path: Path<V>, turn: Turn) {
        let (now, slot) = (self.clock.now, &mut self.roster[id]);
        let before = slot.path.velocity_at(now - slot.since);
        slot.fresh &= slot.since == now;
        (slot.path, slot.since, slot.version) = (path, now, slot.version.wrapping_add(1));
        self.record_leg(id, before, turn);
    }

    /// A body's path, with its clock started now.
    #[inline]
    fn path_now(&self, id: Id) -> Path<V> {
        self.roster[id].path_from(self.clock.now)
    }

    /// The acceleration of a body that touches nothing.
    fn free_acceleration(&self, id: Id) -> V {
        if self.roster[id].is_movable() {
            self.settings.gravity + self.roster.details(id).pull()
        } else {
            V::ZERO
        }
    }
}
