//! Events as the lines of a log.

use std::io::{self, Write};

use super::line::Line;
use super::state::Ending;
use super::{FORMAT, VERSION};
use crate::geometry::Vector;
use crate::sim::{EndCause, Event, EventKind, JamCause, Pair};

/// How many names a `jam` line lists.
const JAM_NAMES: usize = 16;

/// Lines are passed on once they fill this many bytes, which still fit the processor's cache.
const CHUNK: usize = 1 << 16;

/// Streams one run's log.
pub(crate) struct LogWriter<W> {
    output: W,
    buffer: Vec<u8>,
    events: u64,
}

impl<W: Write> LogWriter<W> {
    /// Opens the log of a run of `ticks` ticks of `dt` seconds.
    pub(crate) fn start<V: Vector>(output: W, dt: f64, ticks: u64) -> Self {
        let mut buffer = Vec::new();
        Line::begin(&mut buffer, "event", "start")
            .field("format", FORMAT)
            .field("version", VERSION)
            .field("dimensions", V::DIM as u64)
            .field("dt", dt)
            .field("ticks", ticks)
            .end();
        Self { output, buffer, events: 0 }
    }

    pub(crate) fn write<V: Vector>(&mut self, events: &[Event<V>]) -> io::Result<()> {
        for event in events {
            write_event(&mut self.buffer, event);
            if self.buffer.len() >= CHUNK {
                self.flush()?;
            }
        }
        self.events += events.len() as u64;
        Ok(())
    }

    /// Passes on every line so far.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.output.write_all(&self.buffer)?;
        self.buffer.clear();
        self.output.flush()
    }

    pub(super) fn finish<V: Vector>(
        mut self,
        ticks: u64,
        Ending { hash, bodies, components }: Ending<V>,
    ) -> io::Result<()> {
        Line::begin(&mut self.buffer, "event", "finish")
            .field("ticks", ticks)
            .field("events", self.events)
            .field("state", format!("{hash:016x}").as_str())
            .optional("final", bodies)
            .optional("components", components)
            .end();
        self.flush()
    }
}

fn write_event<V: Vector>(buffer: &mut Vec<u8>, event: &Event<V>) {
    let line = Line::begin(buffer, "event", kind_name(&event.kind))
        .field("tick", event.tick)
        .field("time", event.time);
    let line = match &event.kind {
        EventKind::Hit { pair, point, normal, speed, impulse, tunnel, collapsed } => {
            contact(line, pair, point, normal)
                .field("speed", speed)
                .field("impulse", impulse)
                .field("tunnel", tunnel)
                .optional("collapsed", collapsed.then_some(true))
        }
        EventKind::Enter { pair, point, normal, speed, tunnel, initial } => {
            contact(line, pair, point, normal)
                .field("speed", speed)
                .field("tunnel", tunnel)
                .optional("initial", initial.then_some(true))
        }
        EventKind::Rest { pair, point, normal } => contact(line, pair, point, normal),
        EventKind::Exit { pair, cause } | EventKind::Leave { pair, cause } => {
            line.field("a", &pair.a).field("b", &pair.b).field("cause", end_cause_name(*cause))
        }
        EventKind::Near { pair, since, gap, closest, .. } => line
            .field("a", &pair.a)
            .field("b", &pair.b)
            .field("since", since)
            .field("gap", gap)
            .field("closest", closest),
        EventKind::Stop { joint, speed, impulse } => {
            line.field("name", joint).field("speed", speed).field("impulse", impulse)
        }
        EventKind::Break { joint: party } | EventKind::Despawn { body: party } => line.field("name", party),
        EventKind::Note { name, value } => line.field("name", name.as_str()).field("value", value),
        EventKind::Jam { cause, bodies } => line
            .field("cause", jam_cause_name(*cause))
            .field("count", bodies.len() as u64)
            .field("bodies", &bodies[..bodies.len().min(JAM_NAMES)]),
        EventKind::Probe { name, bodies, distances } => line
            .field("name", name.as_str())
            .field("bodies", &bodies[..])
            .optional("distances", distances.as_deref()),
    };
    line.end();
}

fn contact<'a, V: Vector>(line: Line<'a>, pair: &Pair, point: &V, normal: &V) -> Line<'a> {
    line.field("a", &pair.a)
        .field("b", &pair.b)
        .field("point", point.components())
        .field("normal", normal.components())
}

/// The `event` of a line.
pub(crate) fn kind_name<V>(kind: &EventKind<V>) -> &'static str {
    match kind {
        EventKind::Hit { .. } => "hit",
        EventKind::Enter { .. } => "enter",
        EventKind::Exit { .. } => "exit",
        EventKind::Rest { .. } => "rest",
        EventKind::Leave { .. } => "leave",
        EventKind::Stop { .. } => "stop",
        EventKind::Break { .. } => "break",
        EventKind::Despawn { .. } => "despawn",
        EventKind::Note { .. } => "note",
        EventKind::Jam { .. } => "jam",
        EventKind::Probe { .. } => "probe",
        EventKind::Near { .. } => "near",
    }
}

pub(super) fn end_cause_name(cause: EndCause) -> &'static str {
    match cause {
        EndCause::Moved => "moved",
        EndCause::Despawn => "despawn",
        EndCause::Teleport => "teleport",
        EndCause::Joint => "joint",
    }
}

pub(super) fn jam_cause_name(cause: JamCause) -> &'static str {
    match cause {
        JamCause::Limit => "limit",
        JamCause::Crush => "crush",
        JamCause::Fit => "fit",
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, dvec2};
    use hecs::Entity;

    use super::*;
    use crate::sim::{Name, Party};

    fn every_kind() -> Vec<EventKind<DVec2>> {
        let party = |name| Party { entity: Entity::DANGLING, name };
        let gas = |count| (0..count).map(|number| party(Name::new("gas").member(number))).collect();
        let pair = || Pair { a: party("bullet".into()), b: party("the \"wall\"".into()) };
        let (point, normal, speed) = (dvec2(4.99, -0.0), DVec2::X, 1000.0);
        vec![
            EventKind::Hit {
                pair: pair(),
                point,
                normal,
                speed,
                impulse: 2e-7,
                tunnel: true,
                collapsed: false,
            },
            EventKind::Enter { pair: pair(), point, normal, speed, tunnel: false, initial: false },
            EventKind::Exit { pair: pair(), cause: EndCause::Teleport },
            EventKind::Enter { pair: pair(), point, normal, speed, tunnel: false, initial: true },
            EventKind::Exit { pair: pair(), cause: EndCause::Moved },
            EventKind::Rest { pair: pair(), point, normal },
            EventKind::Leave { pair: pair(), cause: EndCause::Despawn },
            EventKind::Jam { cause: JamCause::Limit, bodies: gas(20) },
            EventKind::Jam { cause: JamCause::Crush, bodies: gas(1) },
            EventKind::Probe { name: "radar".into(), bodies: gas(2), distances: Some(vec![0.5, 2.0]) },
            EventKind::Probe { name: "zone".into(), bodies: gas(0), distances: None },
        ]
    }

    #[test]
    fn every_kind_is_written_as_in_the_saved_log() {
        let events: Vec<_> =
            every_kind().into_iter().map(|kind| Event { tick: 1, time: 0.1, kind }).collect();
        let mut log = Vec::new();
        let mut writer = LogWriter::start::<DVec2>(&mut log, 0.1, 6);
        writer.write(&events).unwrap();
        writer.finish::<DVec2>(6, Ending { hash: 0xabc, bodies: None, components: None }).unwrap();
        let saved = include_str!("../../tests/fixtures/log-v1.jsonl");
        assert_eq!(Vec::from_iter(str::from_utf8(&log).unwrap().lines()), Vec::from_iter(saved.lines()));
    }
}
