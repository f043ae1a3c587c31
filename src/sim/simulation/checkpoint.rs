//! Going back to an earlier tick.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use hecs::{Component, Entity};

use super::{Simulation, locked};
use crate::geometry::{Shape, Vector};
use crate::sim::body::savers;
use crate::sim::columns::{Column, Handles, SharedShapes, saver};
use crate::sim::referee::Pierced;
use crate::sim::report::Report;
use crate::sim::scene::SavedScene;
use crate::sim::schedule::Schedule;
use crate::sim::vigil::Vigils;
use crate::sim::{Joint, Probe, Settings};

/// A simulation as it was between two ticks, in memory. Cloning it is cheap.
#[derive(Clone)]
pub struct Checkpoint<V: Vector>(Arc<Saved<V>>);

struct Saved<V: Vector> {
    tick: u64,
    settings: Settings<V>,
    handles: Handles,
    columns: Vec<Box<dyn Column>>,
    is_edited: bool,
    scene: SavedScene<V>,
    schedule: Schedule<V>,
    probes: Vec<Probe<V>>,
    vigils: Vigils<V>,
    reports: [Report<V>; 2],
}

impl<V: Vector> Checkpoint<V> {
    /// How many ticks had run.
    pub fn tick(&self) -> u64 {
        self.0.tick
    }
}

impl<V: Vector> fmt::Debug for Checkpoint<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

impl<V: Vector> Simulation<V> {
    /// Has every later [`checkpoint`](Self::checkpoint) cover a component of your own.
    pub fn register<T: Component + Clone>(&mut self) {
        if self.registered.iter().all(|(known, _)| *known != TypeId::of::<T>()) {
            self.registered.push((TypeId::of::<T>(), saver::<T>));
        }
    }

    /// Saves all that the run depends on: the clock, contacts, joints, sleep, the schedule, probes, the entities and the
    /// handles that come next, carom's components and those that are [registered](Self::register).
    ///
    /// The geometry of a body that has been stepped is shared, not copied.
    pub fn checkpoint(&self) -> Checkpoint<V> {
        self.write_motion();
        let Self { world, scene, .. } = self;
        let shared =
            |(entity, shape): (Entity, &Shape<V>)| (entity, scene.share(scene.registry.id_of(entity), shape));
        let shapes = SharedShapes(world.query::<(Entity, &Shape<V>)>().iter().map(shared).collect());
        let savers = savers::<V>()
            .into_iter()
            .chain([saver::<Joint<V>> as _, saver::<Pierced> as _])
            .chain(self.registered.iter().map(|(_, saver)| *saver));
        Checkpoint(Arc::new(Saved {
            tick: self.tick(),
            settings: self.settings.clone(),
            handles: Handles::of(world),
            columns: savers.map(|save| save(world)).chain([Box::new(shapes) as _]).collect(),
            is_edited: self.edited_world().is_some(),
            scene: scene.save(),
            schedule: self.schedule.clone(),
            probes: self.probes.clone(),
            vigils: self.vigils.clone(),
            reports: [self.report.clone(), self.next_report.clone()],
        }))
    }

    /// Goes back to a checkpoint, from which the run goes on with exactly the events that it would have had.
    ///
    /// Systems and hooks stay as they are, so keep their state in registered components. Other components stay on the
    /// entities that live on, and an entity that comes back lacks them. The checkpoint may be another
    /// simulation's, and then brings its settings, but for `threads`, `broad_phase` and `simd`.
    pub fn restore(&mut self, checkpoint: &Checkpoint<V>) {
        let (saved, Settings { threads, broad_phase, simd, .. }) = (&*checkpoint.0, &self.settings);
        self.settings =
            Settings { threads: *threads, broad_phase: *broad_phase, simd: *simd, ..saved.settings.clone() };
        saved.handles.restore(&mut self.world);
        saved.columns.iter().for_each(|column| column.restore(&mut self.world));
        self.scene.restore(&saved.scene, &self.settings);
        (self.schedule, self.probes, self.vigils) =
            (saved.schedule.clone(), saved.probes.clone(), saved.vigils.clone());
        [self.report, self.next_report] = saved.reports.clone();
        self.turnover.clear();
        (*self.edited.get_mut(), *locked(&self.is_behind), *locked(&self.overlay)) =
            (saved.is_edited, false, None);
    }
}
