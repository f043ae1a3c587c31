//! Runs that are rewritten by hand, so that a test need not wait for the simulator to go wrong.

use super::*;
use crate::geometry::Path;
use crate::sim::{EndCause, Followed, Party};

/// Ten ticks of a tenth of a second.
pub struct Forgery<V: Vector> {
    audit: Audit<V>,
    actors: Actors<V>,
    /// Before the first step.
    start: Simulation<V>,
    pub run: Vec<Tick<V>>,
}

impl<V: Vector> Forgery<V> {
    /// The simulator's own run.
    pub fn honest(fields: &str) -> Self {
        let scenario = scenario_in(V::DIM, fields);
        let [start, mut simulation] = [(); 2].map(|()| scenario.simulation().unwrap());
        let mut actors = Actors::of(&mut simulation, Followed::Everyone);
        let audit = Audit::new(&scenario, &simulation, &actors, BUDGET).unwrap();
        let run = (0..scenario.ticks()).map(|_| Tick::run(&mut simulation, &mut actors).unwrap()).collect();
        Self { audit, actors, start, run }
    }

    /// The same with no events.
    pub fn silent(fields: &str) -> Self {
        let mut forgery = Self::honest(fields);
        forgery.run.iter_mut().for_each(|tick| tick.events.clear());
        forgery
    }

    /// Replaces a body's motion by a velocity and an acceleration from each of some times on, the first 0.
    pub fn moving<A: Into<V> + Copy>(mut self, name: &str, changes: &[(f64, A, A)]) -> Self {
        let state = self.start.bodies().find(|body| body.name == name).unwrap();
        let (body, mut since, mut path) = (state.entity, 0.0, Path::straight(state.position, V::ZERO));
        let mut changes = changes.iter().peekable();
        for tick in &mut self.run {
            let (from, end) = tick.span.clone().into_inner();
            let leg = |time, path: Path<V>, start| Leg { start, ..Leg::placed(body, time, path, None) };
            tick.legs.retain(|leg| leg.body != body);
            tick.legs.push(leg(from, path.after(from - since), LegStart::Tick));
            while let Some(&(time, velocity, acceleration)) = changes.next_if(|change| change.0 < end) {
                let position = path.position_at(time - since);
                (since, path) =
                    (time, Path { position, velocity: velocity.into(), acceleration: acceleration.into() });
                tick.legs.push(leg(time, path, LegStart::Other));
            }
            let state = tick.bodies.iter_mut().find(|state| state.entity == body).unwrap();
            (state.position, state.velocity) = (path.position_at(end - since), path.velocity_at(end - since));
        }
        self
    }

    /// Logs a `rest`, whose normal leads from the first body to the second.
    pub fn resting(self, time: f64, names: [&str; 2], normal: impl Into<V>) -> Self {
        let pair = self.pair(names);
        self.logging(time, EventKind::Rest { pair, point: V::ZERO, normal: normal.into() })
    }

    pub fn leaving(self, time: f64, names: [&str; 2]) -> Self {
        let pair = self.pair(names);
        self.logging(time, EventKind::Leave { pair, cause: EndCause::Moved })
    }

    /// Logs an `enter` at the start.
    pub fn entering(self, names: [&str; 2]) -> Self {
        let (pair, point, normal) = (self.pair(names), V::ZERO, V::ZERO);
        self.logging(0.0, EventKind::Enter { pair, point, normal, speed: 0.0, tunnel: false, initial: true })
    }

    /// Logs a `jam` in each of some ticks.
    pub fn jamming(mut self, ticks: RangeInclusive<usize>, cause: JamCause, name: &str) -> Self {
        for number in ticks {
            let (end, bodies) = (*self.run[number - 1].span.end(), vec![self.party(name)]);
            self = self.logging(end, EventKind::Jam { cause, bodies });
        }
        self
    }

    fn logging(mut self, time: f64, kind: EventKind<V>) -> Self {
        let tick = self.run.iter_mut().find(|tick| tick.span.contains(&time)).unwrap();
        tick.events.push(Event { tick: tick.number, time, kind });
        self
    }

    fn pair(&self, [a, b]: [&str; 2]) -> Pair {
        Pair { a: self.party(a), b: self.party(b) }
    }

    fn party(&self, name: &str) -> Party {
        Party { entity: self.start.find(name).unwrap(), name: name.into() }
    }

    pub fn report(mut self) -> Report {
        self.run.iter().for_each(|tick| self.audit.see(tick, &self.actors).unwrap());
        self.audit.finish()
    }

    #[track_caller]
    pub fn fails(self, check: &str, words: &str) {
        assert_fails(self.report(), check, words);
    }

    #[track_caller]
    pub fn passes(self, check: &str) {
        assert_passes(self.report(), check);
    }
}
