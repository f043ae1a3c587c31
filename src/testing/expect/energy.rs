//! `Energy`: kinetic energy, that of turning too, plus potential energy stays as it began.

use std::io;

use super::{DIGITS, Finding, Shortfall};
use crate::files::rounded;
use crate::geometry::Vector;
use crate::log::Observer;
use crate::sim::{BodyRef, Components, Kind, Simulation};

/// The energy of the dynamic bodies at the end of a tick.
#[derive(Clone, Copy)]
struct Reading {
    tick: u64,
    time: f64,
    total: f64,
    /// Of gravity, which is zero at the origin, and of springs.
    potential: f64,
}

impl Reading {
    fn of<V: Vector>(simulation: &Simulation<V>) -> Self {
        let gravity = simulation.settings().gravity;
        let (mut kinetic, mut potential) = (0.0, simulation.spring_energy());
        let mut bodies = simulation.read().query::<Components<'_, V>>();
        for body in bodies.iter().map(BodyRef::new).filter(|body| body.kind == Kind::Dynamic) {
            kinetic += 0.5 * body.mass.0 * body.velocity.0.length_squared() + body.turning_energy();
            potential -= body.mass.0 * body.extras().gravity_scale * gravity.dot(body.centre_in_world());
        }
        Self { tick: simulation.tick(), time: simulation.time(), total: kinetic + potential, potential }
    }
}

pub(super) struct Energy {
    start: f64,
    /// What a change is a share of: the starting energy, or the largest potential energy if that is
    /// more. A ball dropped from the origin starts with none.
    scale: f64,
    /// The reading furthest from the start.
    worst: Reading,
}

impl Energy {
    pub(super) fn new<V: Vector>(simulation: &Simulation<V>) -> Self {
        let start = Reading::of(simulation);
        Self { start: start.total, scale: start.total.abs().max(start.potential.abs()), worst: start }
    }

    fn change(&self, reading: Reading) -> f64 {
        (reading.total - self.start).abs()
    }

    /// Wants a change of at most the share `allowed`.
    pub(super) fn judge(&self, allowed: f64) -> Option<Shortfall> {
        let change = self.change(self.worst);
        (change > allowed * self.scale).then(|| {
            let drift =
                if self.scale > 0.0 { rounded(change / self.scale, 3) } else { "a rise from zero".into() };
            let [start, worst] = [self.start, self.worst.total].map(|energy| rounded(energy, DIGITS));
            Shortfall {
                headline: format!("wanted energy to drift by at most {allowed:?}, saw {drift}"),
                evidence: Some(format!(
                    "It began at {start} and was {worst} at the end of tick {}.",
                    self.worst.tick
                )),
                findings: vec![
                    Finding::new("energy", None::<&str>, self.worst.time)
                        .detail(format!("it began at {start}, and is {worst}")),
                ],
            }
        })
    }
}

impl<V: Vector> Observer<V> for Energy {
    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        let reading = Reading::of(simulation);
        self.scale = self.scale.max(reading.potential.abs());
        if self.change(reading) > self.change(self.worst) {
            self.worst = reading;
        }
        Ok(())
    }
}
