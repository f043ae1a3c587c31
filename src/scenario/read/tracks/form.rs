//! Which columns and ids an entry of `tracks` takes from its table.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::geometry::{Shape, Vector};
use crate::import::{Column, Need, Table, Wanted};
use crate::scenario::node::{Fields, Node};
use crate::scenario::read::table::{Choice, TIME_HEADERS, Value, column, named};
use crate::scenario::read::values::{positive, text};
use crate::scenario::source::{Fault, Place};
use crate::scenario::tags;
use crate::sim::{Name, Pattern};

const ID_HEADERS: &[&str] = &["id", "name", "track_id"];
const POSITION_HEADERS: [[&str; 3]; 3] =
    [["x", "position.0", "tx"], ["y", "position.1", "ty"], ["z", "position.2", "tz"]];
const ANGLE_HEADERS: &[&str] = &["rotation", "angle", "heading", "yaw", "theta", "psi"];
const QUATERNION_HEADERS: [[&str; 2]; 4] =
    [["qx", "rotation.0"], ["qy", "rotation.1"], ["qz", "rotation.2"], ["qw", "rotation.3"]];

/// A table that has all of these is one of carom's state files.
const STATE_HEADERS: [&[&str]; 3] = [&["tick"], &["name"], &["vx", "velocity.0"]];

/// How headers spell metres.
const METRES: [&str; 5] = ["m", "metre", "metres", "meter", "meters"];

/// So many columns: a list of them, or in JSON the key of a list.
fn several(node: Node, count: usize) -> Result<Vec<Column>, Fault> {
    match column(node) {
        Ok(only) if count == 1 => return Ok(vec![only]),
        Ok(Column::Named(key)) => {
            return Ok((0..count).map(|item| named(&[&format!("{}.{item}", key[0])])).collect());
        }
        _ => {}
    }
    let form = if count == 1 { "one column".into() } else { format!("a list of {count} columns") };
    let columns: Vec<Column> =
        node.items(tags::NAMELESS, &form)?.take(count + 1).map(column).collect::<Result<_, _>>()?;
    if columns.len() == count { Ok(columns) } else { Err(node.must(format!("be {form}"))) }
}

fn is_empty_list(node: Node) -> bool {
    node.parts().is_some_and(|mut parts| parts.next().is_none())
}

/// Each range is of places in `wanted`, which begins with the time.
pub(super) struct Form {
    pub wanted: Vec<Wanted>,
    pub id: usize,
    pub position: Range<usize>,
    pub rotation: Range<usize>,
    pub size: Range<usize>,
    /// A rotation of the other number of dimensions.
    foreign_rotation: Range<usize>,
    state: Range<usize>,
    pub choice: Choice,
    /// Whether the scenario names the columns of the position.
    names_position: bool,
}

impl Form {
    pub fn read<V: Vector>(fields: &Fields, shape: &Shape<V>) -> Result<Self, Fault> {
        let given = fields.optional("columns", |node| {
            node.fields(tags::NAMELESS, &["id", "time", "position", "rotation", "size"])
        })?;
        let read = |field: &str, read: &dyn Fn(Node) -> Result<Vec<Column>, Fault>| {
            given.as_ref().map_or(Ok(None), |it| it.optional(field, read))
        };
        let (angle, quaternion) =
            (vec![named(ANGLE_HEADERS)], QUATERNION_HEADERS.map(|it| named(&it)).to_vec());
        let (own, foreign) = if V::DIM == 2 { (angle, quaternion) } else { (quaternion, angle) };
        let time = read("time", &|node| several(node, 1))?;
        let id = read("id", &|node| if is_empty_list(node) { Ok(Vec::new()) } else { several(node, 1) })?;
        let position = read("position", &|node| several(node, V::DIM))?;
        let rotation = read("rotation", &|node| {
            if is_empty_list(node) { Ok(Vec::new()) } else { several(node, own.len()) }
        })?;
        let size = read("size", &|node| match shape {
            Shape::Ball { .. } => several(node, 1).map_err(|fault| fault.help("a `Ball` takes its radius")),
            Shape::Box { .. } => {
                several(node, V::DIM).map_err(|fault| fault.help("a `Box` takes its widths"))
            }
            _ => Err(node.fault("a `size` is for a `Box` or a `Ball`")),
        })?;

        let (mut wanted, names_position) = (Vec::new(), position.is_some());
        let mut want = |columns: Vec<Column>, need: Need| {
            let first = wanted.len();
            wanted.extend(columns.into_iter().map(|column| Wanted { column, need }));
            first..wanted.len()
        };
        let usual_position = POSITION_HEADERS[..V::DIM].iter().map(|it| named(it));
        want(time.unwrap_or_else(|| vec![named(TIME_HEADERS)]), Need::Number);
        Ok(Self {
            id: match id {
                Some(id) if id.is_empty() => want(vec![named(&[])], Need::Nothing).start,
                Some(id) => want(id, Need::Column).start,
                None => want(vec![named(ID_HEADERS)], Need::Nothing).start,
            },
            position: want(position.unwrap_or_else(|| usual_position.collect()), Need::Number),
            foreign_rotation: want(if rotation.is_some() { Vec::new() } else { foreign }, Need::Nothing),
            rotation: match rotation {
                Some(rotation) => want(rotation, Need::Column),
                None => want(own, Need::Nothing),
            },
            size: want(size.unwrap_or_default(), Need::Column),
            state: want(STATE_HEADERS.map(named).into(), Need::Nothing),
            choice: Choice::read(fields, &mut wanted)?,
            names_position,
            wanted,
        })
    }

    pub fn is_state_file(&self, table: &Table) -> bool {
        self.state.clone().all(|column| table.has(column))
    }

    /// Gives up the rotation if the table has none.
    pub fn find_rotation(&mut self, table: &Table, file: Place) -> Result<(), Fault> {
        match self.rotation.clone().filter(|&column| table.has(column)).count() {
            0 => self.rotation = 0..0,
            count if count < self.rotation.len() => {
                let fault = file.fault("the table has only some of `qx`, `qy`, `qz` and `qw`");
                return Err(fault.help("name all four in `columns: (rotation: [...])`, or none"));
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the table's only rotation is for the other number of dimensions.
    pub fn has_foreign_rotation(&self, table: &Table) -> bool {
        self.rotation.is_empty() && self.foreign_rotation.clone().any(|column| table.has(column))
    }

    /// What lengths are multiplied by. A scenario has no unit of its own, so a header's cannot settle that.
    pub fn scale(&self, fields: &Fields, table: &Table) -> Result<f64, Fault> {
        let mut units = self.position.clone().filter_map(|column| table.header_and_unit(column));
        match (fields.optional("scale", positive)?, units.find(|(_, unit)| !METRES.contains(unit))) {
            (None, Some((header, _))) if !self.names_position => Err(fields
                .place("file")
                .fault(format!("the column `{header}` is not in metres, and the shapes may be"))
                .help("give a `scale`, which is 1 if they are in its unit")),
            (scale, _) => Ok(scale.unwrap_or(1.0)),
        }
    }
}

/// The entry's `ids`.
pub(super) struct Ids {
    /// Each as it is written, with whether the table has been found to have it.
    values: BTreeMap<Value, (String, bool)>,
    patterns: Vec<(Pattern, bool)>,
}

impl Ids {
    /// `None` takes all.
    pub fn read(fields: &Fields) -> Result<Option<Self>, Fault> {
        let mut ids = Self { values: BTreeMap::new(), patterns: Vec::new() };
        let listed = fields.list("ids", |node| {
            match text(node).unwrap_or_else(|_| node.text().into()) {
                text if text.contains('*') => ids.patterns.push((text.into(), false)),
                text => _ = ids.values.insert(Value::read(node)?, (text, false)),
            }
            Ok(())
        })?;
        if fields.has("ids") && listed.is_empty() {
            return Err(fields.place("ids").fault("`ids` needs at least one id"));
        }
        Ok(fields.has("ids").then_some(ids))
    }

    /// Whether it takes an `id` that the table has.
    pub fn take(&mut self, id: &str) -> bool {
        let name = Name::new(id);
        let by_pattern =
            self.patterns.iter_mut().filter(|(it, _)| it.matches(&name)).map(|(_, is_found)| is_found);
        let by_value = self.values.get_mut(&Value::of(id)).map(|(_, is_found)| is_found);
        by_pattern.chain(by_value).map(|is_found| *is_found = true).count() > 0
    }

    /// One that has matched no id.
    pub fn unmatched(&self) -> Option<&str> {
        let patterns = self.patterns.iter().map(|(pattern, is_found)| (pattern.text(), is_found));
        let mut all = self.values.values().map(|(text, is_found)| (text.as_str(), is_found)).chain(patterns);
        all.find(|(_, is_found)| !**is_found).map(|(text, _)| text)
    }
}
