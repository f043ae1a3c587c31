//! The entries of `tracks`, and the span of a run that follows from them.

mod angles;
mod form;
mod recording;

use super::body::{SHARED_FIELDS, check_shape, name};
use super::path::{check_driven, on_route};
use super::table::{self, TIME, Value};
use super::turning::Turn;
use super::values::boolean;
use super::{Reader, settings};
use crate::geometry::{Shape, Vector};
use crate::import::{Flaw, Table};
use crate::scenario::guess::{Guess, Rows, Topic, User};
use crate::scenario::model::Entry;
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::{Fault, Place};
use crate::scenario::{Timestamp, is_reached, tags};
use crate::sim::{Body, Kind, Name};
use form::{Form, Ids};
use recording::{Motion, Recording, Track};

const OWN_FIELDS: &[&str] = &[
    "name",
    "file",
    "shape",
    "rotation",
    "columns",
    "scale",
    "time_scale",
    "stay",
    "ids",
    "where",
    "repeats",
    "angles",
    "wrapped",
];

/// An entry whose table has been read, and whose times are still the table's.
struct Fleet<V> {
    template: Entry<V>,
    file: Place,
    stays: Option<bool>,
    recording: Recording,
    /// There is at least one.
    tracks: Vec<(String, Track)>,
}

impl<V> Fleet<V> {
    fn name_of(&self, id: &str) -> String {
        match self.recording.has_ids() {
            true => format!("{}.{}", self.template.name, id.replace('*', "_")),
            false => self.template.name.to_string(),
        }
    }

    /// The time and the line of each track's earliest row and latest.
    fn ends(&self) -> impl Iterator<Item = (Timestamp, u64)> {
        self.tracks.iter().flat_map(|(_, track)| track.ends())
    }

    fn fault(&self, flaw: Flaw) -> Fault {
        self.file.fault(self.recording.table.error(flaw).to_string())
    }
}

/// The tables' time at which a run begins, if the scenario gives its `ticks` or not, but no `start`.
fn usual_start<V>(fleets: &[Fleet<V>], ticks: Option<u64>, dt: f64) -> Result<Timestamp, Fault> {
    let ends = fleets.iter().flat_map(|fleet| fleet.ends().map(move |end| (end, fleet)));
    let (zero, earliest) = (Timestamp::default(), ends.min_by_key(|(end, _)| *end));
    match (earliest, ticks) {
        (Some(((time, line), fleet)), Some(_)) if time < zero => Err(fleet
            .fault(Flaw { line, column: Some(TIME), why: "a run has no time before 0".into() })
            .help(format!("to begin with this row, say `start: {time}`"))),
        (Some(((time, _), _)), _) if ticks.is_none_or(|it| !is_reached(time.since(zero), it, dt)) => Ok(time),
        _ => Ok(zero),
    }
}

fn sized<V: Vector>(shape: &Shape<V>, size: &[f64]) -> Shape<V> {
    match *size {
        [] => shape.clone(),
        [radius] => Shape::Ball { radius },
        _ => Shape::Box { size: V::from_fn(|axis| size[axis]) },
    }
}

impl Reader {
    /// The bodies of a `scenario`'s tracks, and the `ticks` of its run, which it may have given. It also settles the start.
    pub(super) fn tracks<V: Turn>(
        &mut self,
        scenario: &Fields,
        ticks: Option<u64>,
        dt: f64,
    ) -> Result<(Vec<Entry<V>>, Option<u64>), Fault> {
        let fleets = scenario.list("tracks", |node| self.fleet::<V>(node))?;
        let start =
            scenario.optional("start", table::start)?.map_or_else(|| usual_start(&fleets, ticks, dt), Ok)?;
        let ticks = match (ticks, fleets.iter().flat_map(Fleet::ends).max()) {
            // Rows that are all of one instant still need a tick to be played in.
            (None, Some((last, _))) => {
                Some(settings::ticks_in(last.since(start).max(dt), dt, scenario.place("tracks"))?)
            }
            _ => ticks,
        };
        let mut entries = Vec::new();
        for fleet in fleets {
            entries.extend(self.bodies_of(fleet, start)?);
        }
        self.start = start;
        Ok((entries, ticks))
    }

    fn fleet<V: Turn>(&mut self, node: Node) -> Result<Fleet<V>, Fault> {
        let lifetime = ["spawn", "despawn"];
        let known: Vec<&str> =
            OWN_FIELDS.iter().chain(SHARED_FIELDS).copied().filter(|it| !lifetime.contains(it)).collect();
        let fields = node.fields(tags::TRACK, &known)?;
        let plain = Body::new(fields.required("shape", |node| self.shape(node))?).kind(Kind::Kinematic);
        let template = self.described::<V>(fields.required("name", name)?, plain, &fields, None)?;
        let (form, mut ids) = (Form::read(&fields, &template.body.shape)?, Ids::read(&fields)?);
        let (file, stays) = (fields.place("file"), fields.optional("stay", boolean)?);

        let table = self.import(&fields, |path| Table::open(path, &form.wanted))?;
        self.files.push(table.path().into());
        let mut recording = Recording::new::<V>(&fields, form, table)?;
        check_rotation(&template, &recording, &fields).and(check_shape(&template, &fields))?;
        if ids.is_some() && !recording.has_ids() {
            return Err(fields
                .place("ids")
                .fault("the table has no ids")
                .help("name their column in `columns`"));
        }
        let tracks = recording.tracks(ids.as_mut()).map_err(|error| file.fault(error.to_string()))?;
        if tracks.is_empty() && fields.has("where") {
            return Err(fields.place("where").fault("the table has no row with these values"));
        } else if tracks.is_empty() {
            return Err(file.fault("the table has no rows below its header"));
        } else if let Some(id) = ids.as_ref().and_then(Ids::unmatched) {
            return Err(fields.place("ids").fault(format!("the table has no id `{id}`")));
        }

        let mut fleet = Fleet { template, file, stays, recording, tracks: Vec::new() };
        for (id, track) in tracks {
            let name = fleet.name_of(&id);
            self.track_names.entry(Value::of(&id)).or_default().push((id.clone(), name.clone()));
            match track {
                Some(track) => fleet.tracks.push((id, track)),
                None => _ = self.left_out.insert(name),
            }
        }
        self.track_ids
            .push(fleet.tracks.iter().map(|(id, _)| id.clone()).filter(|id| !id.is_empty()).collect());
        Ok(fleet)
    }

    /// In a run that begins at `start`.
    fn bodies_of<V: Vector>(
        &mut self,
        mut fleet: Fleet<V>,
        start: Timestamp,
    ) -> Result<Vec<Entry<V>>, Fault> {
        let (mut entries, mut spans, mut guessed) = (Vec::new(), Vec::new(), Vec::new());
        let stays = fleet.stays == Some(true);
        for (id, track) in std::mem::take(&mut fleet.tracks) {
            let Motion { route, size, guesses } =
                fleet.recording.motion::<V>(track, start).map_err(|flaw| fleet.fault(flaw))?;
            let mut entry = Entry { name: fleet.name_of(&id).into(), ..fleet.template.clone() };
            entry.body.shape = sized(&entry.body.shape, &size);
            guessed.extend(guesses.into_iter().map(|topic| (topic, entry.name.clone())));
            spans.push(route.span());
            entry.spawn = if stays { 0.0 } else { first_played(route.span()) };
            entries.push(on_route(entry, route.leaving(!stays)));
        }

        let (place, bodies) =
            (fleet.template.place, Vec::from_iter(entries.iter().map(|it| it.name.clone())));
        for topic in [Topic::Angles, Topic::Wrapped] {
            let bodies: Vec<Name> =
                guessed.iter().filter(|it| it.0 == topic).map(|it| it.1.clone()).collect();
            self.guesses.extend((!bodies.is_empty()).then_some(Guess { topic, place, bodies }));
        }
        if let Some(shared) = spans.iter().copied().reduce(|a, b| [a[0].max(b[0]), a[1].min(b[1])])
            && fleet.stays.is_none()
        {
            self.guesses.push(Guess { topic: Topic::Stay(shared), place, bodies: bodies.clone() });
        }
        let first = spans.iter().copied().map(first_played).fold(f64::INFINITY, f64::min);
        self.rows.push(Rows { place: fleet.file, first, user: User::Tracks(bodies) });
        let last = spans.iter().map(|span| span[1]).fold(0.0, f64::max);
        self.appoint(fleet.file, last, "the table's last rows are never reached");
        Ok(entries)
    }
}

/// When a run first has some of a track that spans these times.
fn first_played([first, last]: [f64; 2]) -> f64 {
    if last < 0.0 { f64::INFINITY } else { first.max(0.0) }
}

/// Refuses, or warns of, what does not go with the table's rotation.
fn check_rotation<V: Vector>(
    template: &Entry<V>,
    recording: &Recording,
    fields: &Fields,
) -> Result<(), Fault> {
    let turns = !recording.form.rotation.is_empty();
    if turns && fields.has("rotation") {
        let fault = fields.place("rotation").fault("the table's rotation takes the place of this one");
        fields.warn(fault.help("to read none, say `columns: (rotation: [])`"));
    }
    if recording.form.has_foreign_rotation(&recording.table)
        && !matches!(template.body.shape, Shape::Ball { .. })
    {
        let message =
            format!("the table's rotation is for `dimensions: {}`, so it has no effect", 5 - V::DIM);
        fields.warn(
            fields.place("file").fault(message).help("if that is meant, say `columns: (rotation: [])`"),
        );
    }
    check_driven(template, turns, fields)
}
