//! The table of a `Reported`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::tracks::{column, named, time_of};
use super::values::positive;
use super::{Cast, Reader};
use crate::geometry::Vector;
use crate::import::{Flaw, Row, Table};
use crate::scenario::model::{Entry, Model};
use crate::scenario::node::Fields;
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::{Inquiry, Name, Pattern};

/// A body that a row names.
#[derive(Clone)]
struct Party<'a, V> {
    name: Name,
    text: Arc<str>,
    entry: Option<&'a Entry<V>>,
}

impl Reader {
    /// For each row about the `sides`, in time order: whether its pair comes near enough to have touched.
    pub(super) fn inquiries<V: Vector>(
        &mut self,
        fields: &Fields,
        model: &Model<V>,
        sides: &[Pattern; 2],
        [within, margin]: [f64; 2],
    ) -> Result<Vec<Inquiry>, Fault> {
        let given = fields.optional("columns", |node| node.fields(tags::NAMELESS, &["time", "a", "b"]))?;
        let mut columns = vec![named(&["time", "t"]), named(&["a"]), named(&["b"])];
        for (field, usual) in ["time", "a", "b"].into_iter().zip(&mut columns) {
            given
                .as_ref()
                .map_or(Ok(None), |it| it.optional(field, column))?
                .into_iter()
                .for_each(|it| *usual = it);
        }
        let time_scale = fields.optional("time_scale", positive)?.unwrap_or(1.0);
        let (mut inquiries, mut known) = (Vec::new(), FxHashMap::<String, Option<Party<'_, V>>>::default());
        let mut take = |row: &Row<'_>| {
            let mut party = |column: usize| -> Result<Option<Party<'_, V>>, Flaw> {
                let word = row.text(column)?;
                if !known.contains_key(word) {
                    known.insert(word.into(), self.party(word, model).map_err(|why| row.flaw(column, why))?);
                }
                Ok(known[word].clone())
            };
            let (time, [Some(a), Some(b)]) = (time_of(row, time_scale)?, [party(1)?, party(2)?]) else {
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
        let path = self.import(fields, |path| {
            Table::open(path, &columns, columns.len())?.for_each(&mut take).map(|()| path.to_path_buf())
        })?;
        self.files.push(path);
        inquiries.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]).then_with(|| a.names.cmp(&b.names)));
        let last = inquiries.last().map_or(0.0, |last| last.span[0]);
        self.appoint(fields.place("file"), last, "the table's last rows are not judged");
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
        let by_id = self.track_names.get(word).into_iter().flatten().filter_map(|name| called(name));
        match &called(word).into_iter().chain(by_id).collect::<Vec<_>>()[..] {
            [] if self.left_out.contains(word) => Ok(None),
            [] => Err(format!("no body or track is called `{word}`")),
            [only] => Ok(Some(only.clone())),
            [one, other, ..] => Err(format!("`{word}` may mean `{}` or `{}`", one.text, other.text)),
        }
    }
}
