//! The entries of `tracks`.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Reader;
use super::body::{SHARED_FIELDS, check_shape, name};
use super::path::{TOO_FAST, check_driven, on_route, too_fast};
use super::turning::Turn;
use super::values::{boolean, positive, text, whole, whole_within};
use crate::geometry::{Shape, Vector};
use crate::import::{Column, Flaw, ImportError, Row, Table};
use crate::scenario::model::Entry;
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::{Body, Kind, Route};

const OWN_FIELDS: &[&str] =
    &["name", "file", "shape", "rotation", "columns", "scale", "time_scale", "stay", "ids"];

/// The wanted columns are these, the position, the rotation, and then those that mark one of carom's state files.
const TIME: usize = 0;
const ID: usize = 1;
const POSITION: usize = 2;
const STATE_MARKS: [&[&str]; 3] = [&["tick"], &["name"], &["vx", "velocity.0"]];

pub(super) fn named(names: &[&str]) -> Column {
    Column::Named(names.iter().map(|&name| name.into()).collect())
}

pub(super) fn column(node: Node) -> Result<Column, Fault> {
    match text(node) {
        Ok(header) => Ok(Column::Named(vec![header])),
        Err(_) => whole_within(node, 1..=u32::MAX.into())
            .map(|number| Column::Numbered(number as usize))
            .map_err(|_| node.must("be a header in double quotes, or a column's number from 1")),
    }
}

/// So many columns: a list of them, or in JSON the key of a list.
fn several(node: Node, count: usize) -> Result<Vec<Column>, Fault> {
    match column(node) {
        Ok(only) if count == 1 => return Ok(vec![only]),
        Ok(Column::Named(key)) => {
            return Ok((0..count).map(|item| named(&[&format!("{}.{item}", key[0])])).collect());
        }
        _ => {}
    }
    let form = format!("a list of {count} columns");
    let columns: Vec<Column> =
        node.items(tags::NAMELESS, &form)?.take(count + 1).map(column).collect::<Result<_, _>>()?;
    if columns.len() == count { Ok(columns) } else { Err(node.must(format!("be {form}"))) }
}

fn id(node: Node) -> Result<String, Fault> {
    let number = |_| whole(node).map(|number| number.to_string());
    text(node).or_else(number).map_err(|_| node.must("be an id in double quotes, or a whole number"))
}

/// One id's rows, as they come.
struct Track {
    /// Each row is its offset, and then a key.
    numbers: Vec<f64>,
    turns: bool,
}

/// How a table is read.
struct Form {
    /// The ids that are wanted; or none, for all.
    ids: BTreeSet<String>,
    columns: Vec<Column>,
    /// Whether the scenario names the columns of a rotation.
    names_rotation: bool,
    scale: f64,
    time_scale: f64,
}

impl Form {
    fn of<V: Vector>(fields: &Fields) -> Result<Self, Fault> {
        let given = fields.optional("columns", |node| {
            node.fields(tags::NAMELESS, &["id", "time", "position", "rotation"])
        })?;
        let read = |field: &str, count: usize| {
            given.as_ref().map_or(Ok(None), |it| it.optional(field, |node| several(node, count)))
        };
        let items = |key: &str, headers: &[&str]| {
            Vec::from_iter(headers.iter().zip(0..).map(|(it, item)| named(&[it, &format!("{key}.{item}")])))
        };
        let of_state = items("rotation", if V::DIM == 2 { &["rotation"] } else { &["qx", "qy", "qz", "qw"] });
        let rotation = read("rotation", of_state.len())?;
        let ids = BTreeSet::from_iter(fields.list("ids", id)?);
        if fields.has("ids") && ids.is_empty() {
            return Err(fields.place("ids").fault("`ids` needs at least one id"));
        }
        Ok(Self {
            ids,
            names_rotation: rotation.is_some(),
            columns: [
                read("time", 1)?.unwrap_or(vec![named(&["time", "t"])]),
                read("id", 1)?.unwrap_or(vec![named(&["id", "name"])]),
                read("position", V::DIM)?.unwrap_or(items("position", &["x", "y", "z"][..V::DIM])),
                rotation.unwrap_or(of_state),
                STATE_MARKS.map(named).into(),
            ]
            .concat(),
            scale: fields.optional("scale", positive)?.unwrap_or(1.0),
            time_scale: fields.optional("time_scale", positive)?.unwrap_or(1.0),
        })
    }

    /// The places of a rotation's columns.
    fn rotation<V: Vector>(&self) -> std::ops::Range<usize> {
        POSITION + V::DIM..self.columns.len() - STATE_MARKS.len()
    }

    fn is_state_file<V: Vector>(&self, table: &Table) -> bool {
        (self.rotation::<V>().end..self.columns.len()).all(|column| table.has(column))
    }

    /// Whether the table has a rotation under its usual header, and yet that is not read.
    fn skips_rotation<V: Vector>(&self, table: &Table) -> bool {
        table.has(self.rotation::<V>().start) && !self.names_rotation && !self.is_state_file::<V>(table)
    }

    /// Each id in order, with its route if it is wanted.
    fn routes<V: Vector>(&self, table: &Table) -> Result<Vec<(String, Option<Route>)>, ImportError> {
        let is_state = self.is_state_file::<V>(table);
        let rotation = if self.names_rotation || is_state { self.rotation::<V>() } else { 0..0 };
        let mut tracks: FxHashMap<String, Option<Track>> = FxHashMap::default();
        table.for_each(|row| {
            let id = row.text(ID)?;
            if !tracks.contains_key(id) {
                // A state file leaves out the rotation of what cannot turn.
                let turns = !rotation.is_empty() && (self.names_rotation || !row.is_empty(rotation.start));
                let is_wanted = self.ids.is_empty() || self.ids.contains(id);
                tracks.insert(id.into(), is_wanted.then(|| Track { numbers: Vec::new(), turns }));
            }
            tracks.get_mut(id).and_then(Option::as_mut).map_or(Ok(()), |track| self.add_row::<V>(row, track))
        })?;
        let mut tracks: Vec<(String, Option<Track>)> = tracks.into_iter().collect();
        tracks.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let route = |Track { numbers, turns }: Track| {
            let stride = 1 + V::DIM + if turns { rotation.len() } else { 0 };
            route_of::<V>(&numbers, stride, turns && V::DIM == 2 && !is_state, table)
        };
        tracks.into_iter().map(|(id, track)| Ok((id, track.map(route).transpose()?))).collect()
    }

    fn add_row<V: Vector>(&self, row: &Row<'_>, track: &mut Track) -> Result<(), Flaw> {
        let (numbers, turns) = (&mut track.numbers, track.turns);
        numbers.extend([row.offset as f64, time_of(row, self.time_scale)?]);
        for column in POSITION..POSITION + V::DIM {
            numbers.push(row.number(column, self.scale)?);
        }
        let start = numbers.len();
        for column in self.rotation::<V>().filter(|_| turns) {
            numbers.push(row.number(column, 1.0)?);
        }
        match turns
            && V::DIM == 3
            && !numbers[start..].iter().map(|part| part * part).sum::<f64>().is_normal()
        {
            true => Err(row.flaw(POSITION + V::DIM, "a quaternion must not be zero")),
            false => Ok(()),
        }
    }
}

pub(super) fn time_of(row: &Row<'_>, scale: f64) -> Result<f64, Flaw> {
    Some(row.number(TIME, scale)?)
        .filter(|&time| time >= 0.0)
        .ok_or_else(|| row.flaw(TIME, "a run has no time before 0"))
}

/// From rows in any order. With `wraps`, the last number of each is an angle that turns the shorter way.
fn route_of<V: Vector>(
    numbers: &[f64],
    stride: usize,
    wraps: bool,
    table: &Table,
) -> Result<Route, ImportError> {
    let row = |place: u32| &numbers[place as usize * (stride + 1)..][..=stride];
    let flaw =
        |place: u32, why: String| table.error(Flaw { offset: row(place)[0] as u64, column: Some(TIME), why });
    let mut order: Vec<u32> = (0..(numbers.len() / (stride + 1)) as u32).collect();
    order.sort_by(|&a, &b| row(a)[1].total_cmp(&row(b)[1]));
    if let Some(&[first, second]) = order.windows(2).find(|pair| row(pair[0])[1] == row(pair[1])[1]) {
        return Err(flaw(
            second,
            format!("it repeats the time of row {}, for the same id", table.row_at(row(first)[0] as u64)),
        ));
    }
    let mut keys: Vec<f64> = Vec::with_capacity(order.len() * stride);
    for &place in &order {
        let before = keys.last().copied().filter(|_| wraps);
        keys.extend(&row(place)[1..]);
        if let Some((before, angle)) = before.zip(keys.last_mut()) {
            *angle -= 360.0 * ((*angle - before) / 360.0).round_ties_even();
        }
    }
    let route = Route::new(keys, stride, false);
    too_fast::<V>(&route).map_or(Ok(route), |key| Err(flaw(order[key], TOO_FAST.into())))
}

impl Reader {
    pub(super) fn tracks<V: Turn>(&mut self, node: Node) -> Result<Vec<Entry<V>>, Fault> {
        let lifetime = ["spawn", "despawn"];
        let known: Vec<&str> =
            OWN_FIELDS.iter().chain(SHARED_FIELDS).copied().filter(|it| !lifetime.contains(it)).collect();
        let fields = node.fields(tags::TRACK, &known)?;
        let plain = Body::new(fields.required("shape", |node| self.shape(node))?).kind(Kind::Kinematic);
        let template = self.described::<V>(fields.required("name", name)?, plain, &fields, None)?;
        let (form, stays) = (Form::of::<V>(&fields)?, fields.optional("stay", boolean)?.unwrap_or(false));
        check_driven(&template, form.names_rotation, &fields).and(check_shape(&template, &fields))?;

        let required = if form.names_rotation { form.rotation::<V>().end } else { POSITION + V::DIM };
        let (path, skips_rotation, routes) = self.import(&fields, |path| {
            let table = Table::open(path, &form.columns, required)?;
            Ok((path.to_path_buf(), form.skips_rotation::<V>(&table), form.routes::<V>(&table)?))
        })?;
        self.files.push(path);
        let place = fields.place("file");
        if skips_rotation && !matches!(template.body.shape, Shape::Ball { .. }) {
            fields.warn(
                place.fault("the table's rotation is not read").help("name it in `columns: (rotation: ...)`"),
            );
        }
        if let Some(id) = form.ids.iter().find(|id| routes.binary_search_by(|it| it.0.cmp(id)).is_err()) {
            return Err(fields.place("ids").fault(format!("the table has no id `{id}`")));
        }
        if routes.is_empty() {
            return Err(place.fault("the table has no rows below its header"));
        }

        let (mut entries, mut ids, mut end, mut fleeting) = (Vec::new(), Vec::new(), 0.0, None);
        for (id, route) in routes {
            let name = format!("{}.{}", template.name, id.replace('*', "_"));
            let Some(route) = route else {
                self.left_out.extend([id, name]);
                continue;
            };
            let [first, last] = route.span();
            if first == last && !stays {
                fleeting.get_or_insert(id.clone());
            }
            let (spawn, despawn) = if stays { (0.0, None) } else { (first, Some(last)) };
            end = last.max(end);
            entries.push(on_route(
                Entry { name: name.as_str().into(), spawn, despawn, ..template.clone() },
                route,
            ));
            self.track_names.entry(id.clone()).or_default().push(name);
            ids.push(id);
        }
        if let Some(id) = fleeting {
            fields.warn(
                place
                    .fault(format!("the id `{id}` has only one row, so its body lasts no time"))
                    .help("add `stay: true`"),
            );
        }
        self.appoint(place, end, "the table's last rows are never reached");
        self.track_ids.push(ids);
        Ok(entries)
    }
}
