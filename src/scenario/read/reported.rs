//! The table of a `Reported`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::table::{Choice, TIME_HEADERS, TimeScale, Value, column, named};
use super::{Cast, Reader};
use crate::geometry::Vector;
use crate::import::{Flaw, Need, Row, Table, Wanted};
use crate::scenario::guess::{Rows, User};
use crate::scenario::model::{Entry, Model};
use crate::scenario::node::Fields;
use crate::scenario::source::{Fault, Place};
use crate::scenario::tags;
use crate::sim::{Inquiry, Name, Pattern};

/// A body that a row names.
#[derive(Clone)]
struct Party<'a, V> {
    name: Name,
    text: Arc<str>,
    entry: Option<&'a Entry<V>>,
}

/// The time, and the two bodies.
fn columns(fields: &Fields) -> Result<Vec<Wanted>, Fault> {
    let given = fields.optional("columns", |node| node.fields(tags::NAMELESS, &["time", "a", "b"]))?;
    let wanted = |(field, usual, need): (&str, &[&str], Need)| {
        let given = given.as_ref().map_or(Ok(None), |it| it.optional(field, column))?;
        Ok(Wanted { column: given.unwrap_or_else(|| named(usual)), need })
    };
    let usual =
        [("time", TIME_HEADERS, Need::Number), ("a", &["a"], Need::Column), ("b", &["b"], Need::Column)];
    usual.into_iter().map(wanted).collect()
}

impl Reader {
    /// For each row about the `sides`, in time order: whether its pair comes near enough to have touched.
    pub(super) fn inquiries<V: Vector>(
        &mut self,
        fields: &Fields,
        check: Place,
        model: &Model<V>,
        sides: &[Pattern; 2],
        [within, margin]: [f64; 2],
    ) -> Result<Vec<Inquiry>, Fault> {
        let mut wanted = columns(fields)?;
        let choice = Choice::read(fields, &mut wanted)?;
        let table = self.import(fields, |path| Table::open(path, &wanted))?;
        let (time_scale, place) = (TimeScale::read(fields, &table)?, fields.place("file"));
        // The time of the first row that a run can play, if there are any rows.
        let mut first: Option<f64> = None;
        let (mut inquiries, mut known) = (Vec::new(), FxHashMap::<String, Option<Party<'_, V>>>::default());
        let take = |row: &Row<'_>| {
            if !choice.takes(row)? {
                return Ok(());
            }
            let time = time_scale.time_of(row)?.since(self.start);
            let earliest = first.get_or_insert(f64::INFINITY);
            *earliest = if time < 0.0 { *earliest } else { earliest.min(time) };
            let mut party = |column: usize| -> Result<Option<Party<'_, V>>, Flaw> {
                let word = row.text(column)?;
                if !known.contains_key(word) {
                    known.insert(word.into(), self.party(word, model).map_err(|why| row.flaw(column, why))?);
                }
                Ok(known[word].clone())
            };
            let [Some(a), Some(b)] = [party(1)?, party(2)?] else {
                return Ok(());
            };
            if a.name == b.name {
                return Err(row.flaw(2, "a body cannot touch itself"));
            }
            if [[&a, &b], [&b, &a]]
                .iter()
                .any(|[a, b]| sides[0].matches(&a.name) && sides[1].matches(&b.name))
            {
                let span = [time - within, time + within];
                let routes = [&a, &b].into_iter().filter_map(|party| party.entry?.route.as_ref());
                let travel: f64 = routes.map(|route| route.travel::<V>(span)).sum();
                let names = if a.name < b.name { [a.text, b.text] } else { [b.text, a.text] };
                inquiries.push(Inquiry { names, span, within: margin + travel });
            }
            Ok(())
        };
        table.for_each(take).map_err(|error| place.fault(error.to_string()))?;
        self.files.push(table.path().into());
        self.rows.extend(first.map(|first| Rows { place, first, user: User::Check(check) }));
        inquiries.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]).then_with(|| a.names.cmp(&b.names)));
        let last = inquiries.last().map_or(0.0, |last| last.span[0]);
        self.appoint(place, last, "the table's last rows are not judged");
        Ok(inquiries)
    }

    /// The body that has this name, or else this id in a track; or `None` if `ids` leaves it out.
    fn party<'a, V: Vector>(&self, word: &str, model: &'a Model<V>) -> Result<Option<Party<'a, V>>, String> {
        let called = |text: &str| {
            let member = Name::new(text).as_member().filter(|it| {
                model
                    .entry_of(it)
                    .is_some_and(|entry| entry.swarm.is_some() && it.number() < Some(entry.count()))
            });
            let name = member.unwrap_or_else(|| Name::new(text));
            let entry =
                model.entry_of(&name).filter(|entry| entry.swarm.is_some() == name.number().is_some());
            let is_wall = model.settings.arena.is_some_and(|arena| arena.walls().any(|wall| wall.0 == text));
            (entry.is_some() || is_wall || self.cast == Cast::Unknown).then(|| Party {
                name,
                text: text.into(),
                entry,
            })
        };
        // `1.0` names the id `1`, unless there is also a `1.0`.
        let alike = self.track_names.get(&Value::of(word)).map_or(&[][..], Vec::as_slice);
        let is_spelled_so = alike.iter().any(|(id, _)| id == word);
        let names =
            alike.iter().filter(|(id, _)| id == word || !is_spelled_so).map(|(_, name)| name.as_str());
        let names = [word].into_iter().chain(names);
        match &Vec::from_iter(names.clone().filter_map(called))[..] {
            [] if names.clone().any(|name| self.left_out.contains(name)) => Ok(None),
            [] => Err(format!("no body or track is called `{word}`")),
            [only] => Ok(Some(only.clone())),
            [one, other, ..] => Err(format!("`{word}` may mean `{}` or `{}`", one.text, other.text)),
        }
    }
}
