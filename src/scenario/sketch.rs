//! A scenario's text as a tree that can be cut about, and written out tidily.

use std::cell::RefCell;
use std::fmt::{self, Display};

use super::node::Node;
use super::{Draft, Scenario, ScenarioError, swarm};
use crate::geometry::Vector;
use crate::sim::Name;

/// One RON value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sketch {
    /// A number, some text or a bare name, as it is written.
    Word(String),
    /// What is in brackets. An item has a key if it is a field, or an entry of a map.
    Group { tag: String, brackets: [char; 2], items: Vec<(Option<String>, Sketch)> },
}

impl Sketch {
    fn of(node: Node) -> Self {
        let group = |brackets, items| Self::Group { tag: node.tag().text().into(), brackets, items };
        if let Ok(entries) = node.entries("") {
            return group(
                ['{', '}'],
                entries.into_iter().map(|(key, it)| (Some(key.text().into()), Self::of(it))).collect(),
            );
        }
        let Some(parts) = node.parts() else { return Self::Word(node.text().into()) };
        let item = |part: Node| match part.as_field() {
            Some((key, value)) => Some((Some(key.text().into()), Self::of(value.unwrapped()?))),
            None => Some((None, Self::of(part))),
        };
        group(
            if node.text().starts_with('[') { ['[', ']'] } else { ['(', ')'] },
            parts.filter_map(item).collect(),
        )
    }

    pub fn word(value: impl Display) -> Self {
        Self::Word(value.to_string())
    }

    pub fn text(text: &str) -> Self {
        Self::Word(ron::to_string(text).unwrap_or_default())
    }

    pub fn number(number: f64) -> Self {
        Self::word(format!("{:?}", number + 0.0).trim_end_matches(".0"))
    }

    fn vector<V: Vector>(vector: V) -> Self {
        let items = vector.components().iter().map(|&part| (None, Self::number(part))).collect();
        Self::Group { tag: String::new(), brackets: ['(', ')'], items }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Word(word) = self {
            word.parse().ok().or_else(|| ron::from_str(word).ok())
        } else {
            None
        }
    }

    pub fn as_text(&self) -> Option<String> {
        if let Self::Word(word) = self { ron::from_str(word).ok() } else { None }
    }

    pub fn items(&self) -> &[(Option<String>, Self)] {
        if let Self::Group { items, .. } = self { items } else { &[] }
    }

    /// The place of a field among the items.
    pub fn place_of(&self, key: &str) -> Option<usize> {
        self.items().iter().position(|(found, _)| found.as_deref() == Some(key))
    }

    /// The value that some places lead to, one for each level.
    pub fn at(&mut self, places: &[usize]) -> &mut Self {
        match (self, places) {
            (Self::Group { items, .. }, [first, rest @ ..]) => items[*first].1.at(rest),
            (value, _) => value,
        }
    }

    /// Changes the items of a group.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Vec<(Option<String>, Self)>)) {
        if let Self::Group { items, .. } = self {
            edit(items);
        }
    }

    /// Sets a field, or takes it out.
    pub fn set(&mut self, key: &str, value: Option<Self>) {
        let place = self.place_of(key);
        self.edit(|items| match (place, value) {
            (Some(place), Some(value)) => items[place].1 = value,
            (Some(place), None) => _ = items.remove(place),
            (None, value) => items.extend(value.map(|value| (Some(key.into()), value))),
        });
    }

    /// Visits each word, with the key of the innermost field that holds it.
    pub fn for_words(&mut self, key: &str, visit: &mut impl FnMut(&str, &mut Self)) {
        match self {
            Self::Word(_) => visit(key, self),
            Self::Group { items, .. } => {
                items.iter_mut().for_each(|(own, it)| it.for_words(own.as_deref().unwrap_or(key), visit))
            }
        }
    }

    /// The text of a whole scenario, with a line for each field and each entry of a list. With it comes, for each
    /// line, the places of the entry there.
    pub fn lines(&self) -> (String, Vec<Option<[usize; 2]>>) {
        let mut lines = vec![("(".to_owned(), None)];
        for (field, (key, value)) in self.items().iter().enumerate() {
            let key = key.as_deref().unwrap_or_default();
            if value.items().first().is_some_and(|(key, first)| key.is_none() && first.as_number().is_none())
            {
                lines.push((format!("    {key}: ["), None));
                lines.extend(
                    (0..)
                        .zip(value.items())
                        .map(|(entry, (_, it))| (format!("        {it},"), Some([field, entry]))),
                );
                lines.push(("    ],".into(), None));
            } else {
                lines.push((format!("    {key}: {value},"), None));
            }
        }
        let (lines, places): (Vec<String>, _) = lines.into_iter().unzip();
        (lines.join("\n") + "\n)\n", places)
    }

    /// Multiplies every length of a shape or a vector.
    fn scale(&mut self, factor: f64) {
        if self.place_of("file").is_some() && self.place_of("scale").is_none() {
            self.set("scale", Some(Self::number(1.0)));
        }
        self.for_words("", &mut |key, word| {
            let length =
                word.as_number().filter(|_| !["rotation", "axis", "degrees", "triangles"].contains(&key));
            length.into_iter().for_each(|length| *word = Self::number(length * factor));
        });
    }
}

impl Display for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Group { tag, brackets: [open, close], items } = self else {
            return if let Self::Word(word) = self { f.write_str(word) } else { Ok(()) };
        };
        write!(f, "{tag}{open}")?;
        for (place, (key, value)) in items.iter().enumerate() {
            f.write_str(if place == 0 { "" } else { ", " })?;
            key.iter().try_for_each(|key| write!(f, "{key}: "))?;
            value.fmt(f)?;
        }
        write!(f, "{close}")
    }
}

impl Scenario {
    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// Reads other text as if it stood in its file.
    pub(crate) fn with_text(&self, text: String) -> Result<Self, ScenarioError> {
        Draft::new(self.name().into(), text, self.folder().into()).read()
    }

    /// Its text, with its seed, its start and its length as they are now, and the ids of its tracks.
    pub(crate) fn sketch(&self) -> Result<Sketch, ScenarioError> {
        let warnings = RefCell::default();
        let mut sketch =
            Sketch::of(Node::root(self.text(), &warnings).map_err(|fault| self.source.error(&fault))?);
        let length = sketch.place_of("duration");
        sketch.edit(|fields| length.into_iter().for_each(|place| fields[place].0 = Some("ticks".into())));
        sketch.set("ticks", Some(Sketch::word(self.ticks)));
        sketch.set("seed", Some(Sketch::word(self.seed)));
        sketch.set("cases", None);
        if let Some(tracks) = sketch.place_of("tracks") {
            // Left out, it would follow the length of the run and the ids that are left.
            sketch.set("start", Some(Sketch::word(self.start)));
            for (entry, ids) in self.track_ids.iter().enumerate().filter(|(_, ids)| !ids.is_empty()) {
                let items = ids.iter().map(|id| (None, Sketch::text(id))).collect();
                let ids = Sketch::Group { tag: String::new(), brackets: ['[', ']'], items };
                sketch.at(&[tracks, entry]).set("ids", Some(ids));
            }
        }
        Ok(sketch)
    }

    /// A `sketch` of it in which each swarm's members are listed one by one, under the names that they had.
    pub(crate) fn with_members_listed<V: Vector>(&self, mut sketch: Sketch) -> Result<Sketch, ScenarioError> {
        let crowds =
            swarm::place(self.model::<V>()?, self.seed).map_err(|fault| self.source.error(&fault))?;
        let Some(bodies) = sketch.place_of("bodies") else { return Ok(sketch) };
        for crowd in crowds {
            let (name, scales) = (crowd.entry.name.to_string(), Vec::from_iter(crowd.scales()));
            let is_it = |entry: &Sketch| {
                entry.place_of("name").and_then(|it| entry.items()[it].1.as_text()).as_ref() == Some(&name)
            };
            let Some(place) = sketch.at(&[bodies]).items().iter().position(|(_, entry)| is_it(entry)) else {
                continue;
            };
            let template = sketch.at(&[bodies, place]).clone();
            let members = crowd.into_bodies().zip(scales).map(|((spawn, body), scale)| {
                let mut member = template.clone();
                member.set("name", body.name.as_ref().map(Name::to_string).as_deref().map(Sketch::text));
                member.set("swarm", None);
                member.set("position", Some(Sketch::vector(body.position)));
                member.set("velocity", Some(Sketch::vector(body.velocity.0)));
                member.set("spawn", (spawn > 0.0).then(|| Sketch::number(spawn)));
                for key in ["shape", "centre_of_mass"] {
                    member.place_of(key).into_iter().for_each(|place| member.at(&[place]).scale(scale));
                }
                (None, member)
            });
            sketch.at(&[bodies]).edit(|entries| _ = entries.splice(place..=place, members));
            sketch.for_words("", &mut |key, word| {
                if ["a", "b", "body", "bodies", "among", "to"].contains(&key)
                    && word.as_text().as_ref() == Some(&name)
                {
                    *word = Sketch::text(&format!("{name}[*]"));
                }
            });
        }
        Ok(sketch)
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;

    #[test]
    fn members_that_are_listed_move_as_they_did_in_their_swarm() {
        let swarm = Scenario::parse(
            r#"(dimensions: 2, ticks: 60, rotates: true, arena: (min: (0, 0), max: (9, 9)), bodies: [
                (name: "it", shape: Box(size: (1, 0.5)), density: 2, centre_of_mass: (0.3, 0.1),
                    swarm: (count: 8, speed: 9, scale: (0.5, 2)))])"#,
        )
        .unwrap();
        let sketch = swarm.with_members_listed::<DVec2>(swarm.sketch().unwrap()).unwrap();
        let listed = swarm.with_text(sketch.lines().0).unwrap();
        let ending = |scenario: &Scenario| {
            let mut simulation = scenario.simulation::<DVec2>().unwrap();
            (0..scenario.ticks()).for_each(|_| simulation.step().unwrap());
            Vec::from_iter(simulation.bodies().map(|body| (body.position, body.velocity)))
        };
        assert_eq!((listed.census().listed, ending(&listed)), (8, ending(&swarm)));
    }
}
