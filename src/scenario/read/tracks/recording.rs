//! The rows of a table of tracks, gathered by id and made into routes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::angles::Angles;
use super::form::{Form, Ids};
use crate::geometry::{MIN_SIZE, Vector};
use crate::import::{Flaw, ImportError, Row, Table};
use crate::scenario::Timestamp;
use crate::scenario::guess::Topic;
use crate::scenario::node::Fields;
use crate::scenario::read::path::{TOO_FAST, too_fast};
use crate::scenario::read::table::{RowTime, TIME, TimeScale};
use crate::scenario::read::values::choice;
use crate::scenario::source::Fault;
use crate::sim::Route;

/// What spreadsheets call a row of sums, which reads as a body with one row.
const SUM_LABELS: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// Which of the rows that differ but have one time counts.
#[derive(Clone, Copy, PartialEq)]
enum Repeats {
    First,
    Last,
}

/// One id's rows, as they come.
pub(super) struct Track {
    /// Each row's time and line.
    rows: Vec<(RowTime, u64)>,
    /// Row after row: a position and, if it `turns`, a rotation.
    poses: Vec<f64>,
    turns: bool,
    /// From the earliest row.
    size: (Timestamp, Result<Size, Flaw>),
}

/// Empty if the row gives none.
pub(super) type Size = SmallVec<[f64; 3]>;

/// What a track comes to in a run.
pub(super) struct Motion {
    pub route: Route,
    pub size: Size,
    /// What was guessed of its turning.
    pub guesses: Vec<Topic>,
}

/// A table, and how it is read.
pub(super) struct Recording {
    pub table: Table,
    pub form: Form,
    scale: f64,
    time_scale: TimeScale,
    angles: Option<Angles>,
    repeats: Option<Repeats>,
}

impl Track {
    /// The time and the line of its earliest row, and of its latest.
    pub fn ends(&self) -> [(Timestamp, u64); 2] {
        let rows = self.rows.iter().map(|(time, line)| (time.exact, *line));
        [rows.clone().min(), rows.max()].map(Option::unwrap_or_default)
    }
}

impl Recording {
    pub fn new<V: Vector>(fields: &Fields, mut form: Form, table: Table) -> Result<Self, Fault> {
        form.find_rotation(&table, fields.place("file"))?;
        let rules = [("First", Repeats::First), ("Last", Repeats::Last)];
        Ok(Self {
            scale: form.scale(fields, &table)?,
            time_scale: TimeScale::read(fields, &table)?,
            angles: Angles::read::<V>(fields, &form, &table)?,
            repeats: fields.optional("repeats", |node| choice(node, "rule for repeats", &rules))?,
            form,
            table,
        })
    }

    pub fn has_ids(&self) -> bool {
        self.table.has(self.form.id)
    }

    /// Each id in order, with its track if `ids` takes it. A table with no ids has the one that is empty.
    pub fn tracks(&mut self, mut ids: Option<&mut Ids>) -> Result<Vec<(String, Option<Track>)>, ImportError> {
        let (mut tracks, mut angles) = (FxHashMap::<String, Option<Track>>::default(), self.angles.take());
        self.table.for_each(|row| {
            // Rows that are left out still show the table's unit.
            if let Some(angles) = angles.as_mut().filter(|it| it.may_be_radians()) {
                angles.see(row.number(self.form.rotation.start, 1.0).unwrap_or_default());
            }
            if !self.form.choice.takes(row)? {
                return Ok(());
            }
            let id = if self.has_ids() { row.text(self.form.id)? } else { "" };
            if !tracks.contains_key(id) {
                let is_taken = ids.as_mut().is_none_or(|ids| ids.take(id));
                tracks.insert(id.into(), is_taken.then(|| self.new_track(row)));
            }
            tracks.get_mut(id).and_then(Option::as_mut).map_or(Ok(()), |track| self.add_row(row, track))
        })?;
        self.angles = angles;
        let is_sum =
            |id: &str| ids.is_none() && SUM_LABELS.iter().any(|label| id.eq_ignore_ascii_case(label));
        let sums = tracks.iter().filter(|(id, _)| is_sum(id)).filter_map(|(_, track)| track.as_ref());
        if let Some(line) = sums.filter(|track| track.rows.len() == 1).map(|track| track.rows[0].1).min() {
            let why = "it seems to be a row of totals. Take it out, or list the bodies in `ids`".into();
            return Err(self.table.error(Flaw { line, column: Some(self.form.id), why }));
        }
        let mut tracks = Vec::from_iter(tracks);
        tracks.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(tracks)
    }

    fn has_rotation(&self, row: &Row<'_>) -> bool {
        self.form.rotation.clone().any(|column| !row.is_empty(column))
    }

    /// A body whose rotation is empty in every row, as a pedestrian's may be, does not turn.
    fn new_track(&self, row: &Row<'_>) -> Track {
        let size = (Timestamp(i128::MAX), Ok(Size::new()));
        Track { rows: Vec::new(), poses: Vec::new(), turns: self.has_rotation(row), size }
    }

    fn add_row(&self, row: &Row<'_>, track: &mut Track) -> Result<(), Flaw> {
        let (time, rotation) = (self.time_scale.time_of(row)?, self.form.rotation.clone());
        track.rows.push((time, row.line));
        for column in self.form.position.clone() {
            track.poses.push(row.number(column, self.scale)?);
        }
        if track.turns {
            let (start, advice) = (track.poses.len(), "; to read no rotation, say `columns: (rotation: [])`");
            for column in rotation.clone() {
                let part = row.number(column, 1.0).map_err(|it| Flaw { why: it.why + advice, ..it })?;
                track.poses.push(part);
            }
            if rotation.len() > 1 && !track.poses[start..].iter().map(|it| it * it).sum::<f64>().is_normal() {
                return Err(row.flaw(rotation.start, "a quaternion must not be zero"));
            }
        } else if self.has_rotation(row) {
            let why = format!("it is empty, though the same body has a rotation in row {}", row.line);
            return Err(Flaw { line: track.rows[0].1, column: Some(rotation.start), why });
        }
        if time.exact < track.size.0 || (time.exact == track.size.0 && self.repeats == Some(Repeats::Last)) {
            track.size = (time.exact, self.size_in(row));
        }
        Ok(())
    }

    /// Tables of traffic leave a pedestrian's size empty, or zero.
    fn size_in(&self, row: &Row<'_>) -> Result<Size, Flaw> {
        let columns = self.form.size.clone();
        if columns.clone().all(|it| row.is_empty(it) || row.number(it, 1.0).is_ok_and(|width| width == 0.0)) {
            return Ok(Size::new());
        }
        let width = |column: usize| match row.number(column, self.scale)? {
            width if width >= MIN_SIZE => Ok(width),
            _ => Err(row.flaw(column, format!("a size must be positive, and at least {MIN_SIZE:e}"))),
        };
        columns.map(width).collect()
    }

    /// The motion of a track in a run that begins at `start`.
    pub fn motion<V: Vector>(&self, track: Track, start: Timestamp) -> Result<Motion, Flaw> {
        let width = track.poses.len() / track.rows.len();
        let (pose, line) =
            (|row: usize| &track.poses[row * width..][..width], |row: usize| track.rows[row].1);
        let mut order = Vec::from_iter(track.rows.iter().map(|(time, _)| time.since(start)).zip(0..));
        order.sort_by(|a, b| a.0.total_cmp(&b.0));

        let (mut keys, mut lines) = (Vec::with_capacity(order.len() * (1 + width)), Vec::new());
        for at_once in order.chunk_by(|a, b| a.0 == b.0) {
            let (time, row) =
                at_once[if self.repeats == Some(Repeats::Last) { at_once.len() - 1 } else { 0 }];
            let differing = at_once.iter().find(|(_, other)| pose(*other) != pose(row));
            if let Some(&(_, other)) = differing.filter(|_| self.repeats.is_none()) {
                return Err(self.repeat(line(row), line(other)));
            }
            keys.extend([time].iter().chain(pose(row)));
            lines.push(line(row));
        }

        let mut guesses = Vec::new();
        if let Some(known) = self.angles.as_ref().filter(|_| track.turns) {
            let mut angles = Vec::from_iter(keys.iter_mut().skip(width).step_by(1 + width));
            let is_guess = known.may_be_radians() && angles.iter().any(|angle| **angle != 0.0);
            guesses.extend(is_guess.then_some(Topic::Angles));
            guesses.extend(known.make_literal(&mut angles).then_some(Topic::Wrapped));
        }
        let route = Route::new(keys, 1 + width, false);
        match too_fast::<V>(&route) {
            Some(key) => Err(Flaw { line: lines[key], column: Some(TIME), why: TOO_FAST.into() }),
            None => Ok(Motion { route, size: track.size.1?, guesses }),
        }
    }

    fn repeat(&self, first: u64, line: u64) -> Flaw {
        let why = match self.has_ids() {
            true => "for the same id. Choose among rows with `where`, or say `repeats: Last`",
            false => "and the table has no ids. Name their column in `columns`, or say `repeats: Last`",
        };
        Flaw { line, column: Some(TIME), why: format!("it repeats the time of row {first}, {why}") }
    }
}
