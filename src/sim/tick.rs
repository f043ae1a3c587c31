//! One tick: the core's stages, with the world, the schedule and the probes around them.

use std::collections::BTreeMap;

use hecs::World;

use super::hook::{Hook, Requests};
use super::referee::Referee;
use super::report::{Followed, Report, Sink};
use super::scene::{Live, Scene};
use super::schedule::Schedule;
use super::shapes::{along, containing};
use super::stats::Stopwatch;
use super::vigil::Vigils;
use super::{
    Answer, Event, EventKind, PairRule, Probe, Question, Stage, attract, character, joints, locality, sync,
};
use crate::dynamics::events::{Leg, LegStart, edits};
use crate::dynamics::state::BodyId;
use crate::dynamics::step::Pause;
use crate::geometry::Vector;

pub(super) struct Tick<'a, V: Vector> {
    pub world: &'a mut World,
    pub scene: &'a mut Scene<V>,
    pub schedule: &'a mut Schedule<V>,
    /// In name order.
    pub probes: &'a [Probe<V>],
    pub vigils: &'a mut Vigils<V>,
    pub rules: &'a [PairRule],
    pub hooks: &'a mut [Hook<V>],
    pub requests: &'a mut Requests<V>,
    pub report: &'a mut Report<V>,
}

impl<V: Vector> Tick<'_, V> {
    /// Runs the tick, once edits have been read and its spawns admitted.
    pub fn run(mut self, sink: Option<&mut Sink<'_, V>>, stopwatch: &mut Stopwatch) {
        locality::renumber(self.scene);
        self.scene.list_ignored();
        character::list_footings(self.scene, self.world);
        attract::aim(self.scene);
        stopwatch.lap(Stage::Gather);

        self.scene.core.solve_contacts();
        self.vigils.begin_tick(self.scene);
        self.record_first_legs();
        stopwatch.lap(Stage::Contacts);

        stopwatch.stats.pairs = self.scene.core.broad_phase();
        let retired = self.scene.core.retire_standing();
        stopwatch.lap(Stage::BroadPhase);

        sync::write_motion(self.scene, self.world, &retired);
        stopwatch.lap(Stage::WriteBack);

        self.scene.core.narrow_phase();
        stopwatch.lap(Stage::NarrowPhase);

        while let Some((id, velocity)) = self.scene.new_velocities.pop() {
            edits::set_velocity(&mut self.scene.core.context(), id, velocity);
        }
        character::move_all(self.scene, self.world);
        stopwatch.lap(Stage::Contacts);

        // Spells are found afterwards, and must go in among the events.
        self.resolve(sink.filter(|_| self.vigils.is_empty()));
        self.vigils.end_tick(self.scene, self.report);
        stopwatch.lap(Stage::Impacts);

        self.scene.core.advance_bodies();
        self.scene.is_indexed = true;
        self.answer_probes();
        self.scene.core.advance_clock();
    }

    fn record_first_legs(&mut self) {
        let Scene { core, registry, followed, .. } = self.scene;
        let Some(legs) = &mut core.journal.legs else { return };
        let bodies = &core.state.bodies;
        let ids: Vec<BodyId> = match followed {
            Followed::Everyone => registry.present().collect(),
            Followed::Moving => {
                bodies.active().iter().copied().filter(|&id| registry.is_present(id)).collect()
            }
        };
        legs.clear();
        legs.extend(ids.into_iter().map(|id| Leg::from(&core.state, id, 0.0, LegStart::Tick)));
    }

    fn resolve(&mut self, mut sink: Option<&mut Sink<'_, V>>) {
        self.schedule.pause_for_next(self.scene);
        loop {
            let Self { world, scene: Scene { core, registry, .. }, rules, hooks, requests, report, .. } =
                self;
            match core.resolve(&mut Referee { world, registry, rules, hooks, requests, report }) {
                Pause::Actions => self.schedule.run_due(self.scene, self.world, self.report),
                Pause::JournalFull => {
                    self.report.take_journal(&mut self.scene.core, &self.scene.registry);
                    if let Some(sink) = &mut sink {
                        sink(&self.report.events);
                        self.report.events.clear();
                    }
                }
                Pause::Finished => break,
            }
        }
        self.scene.core.end_events();
        self.report.take_journal(&mut self.scene.core, &self.scene.registry);
        joints::despawn_removed(self.scene, self.world, self.report);
    }

    fn answer_probes(&mut self) {
        let (scene, mut snapshots) = (&*self.scene, BTreeMap::new());
        let (tick, time) = (scene.core.state.clock.ticks + 1, scene.core.state.clock.end());
        for probe in self.probes.iter().filter(|probe| tick.is_multiple_of(probe.every)) {
            let among = probe.among.as_ref();
            let answer = match probe.ask {
                Question::Containing { point } => Ok(containing(&Live { scene, among }, point)),
                Question::Ray { from, to } => Ok(along(&Live { scene, among }, from, to)),
                ask => snapshots.entry(among).or_insert_with(|| scene.snapshot(among)).ask(ask),
            };
            // The question was checked when the probe was added.
            if let Ok(Answer { bodies, distances }) = answer {
                let kind = EventKind::Probe { name: probe.name.clone(), bodies, distances };
                self.report.events.push(Event { tick, time, kind });
            }
        }
    }
}
