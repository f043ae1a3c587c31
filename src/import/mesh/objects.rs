//! The named nodes or objects of a mesh file, and which triangles are whose.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Triangles;
use crate::import::limits::MESH_OBJECTS;

/// A node of glTF, an object or group of OBJ, or a solid of STL.
#[derive(Debug)]
pub(crate) struct MeshObject {
    /// It may be empty, or repeat.
    pub name: String,
    /// A node's index, or the line on which an object is first named.
    pub id: usize,
    /// Empty if it was not wanted.
    pub mesh: Triangles,
}

/// Tells a reader which objects to read, and notes their triangles.
#[derive(Default)]
pub(super) struct Objects<'a> {
    /// Chooses by name. Without it the file is one mesh, and nothing is noted.
    wanted: Option<&'a dyn Fn(&str) -> bool>,
    found: Vec<Found>,
    /// Places in `found`, by id.
    places: FxHashMap<usize, usize>,
    /// The id of each name in a text file.
    ids: FxHashMap<String, usize>,
}

struct Found {
    name: String,
    id: usize,
    is_wanted: bool,
    triangles: Vec<Range<usize>>,
}

impl<'a> Objects<'a> {
    pub(super) fn wanting(wanted: &'a dyn Fn(&str) -> bool) -> Self {
        Self { wanted: Some(wanted), ..Self::default() }
    }

    pub(super) fn is_one_mesh(&self) -> bool {
        self.wanted.is_none()
    }

    pub(super) fn wants(&self, name: &str) -> bool {
        self.wanted.is_none_or(|wanted| wanted(name))
    }

    /// Notes an object that has geometry, and says whether to read it.
    pub(super) fn note(&mut self, name: &str, id: usize) -> Result<bool, String> {
        if self.is_one_mesh() {
            return Ok(true);
        }
        if !self.places.contains_key(&id) {
            MESH_OBJECTS.check(self.found.len() + 1)?;
            self.places.insert(id, self.found.len());
            self.found.push(Found {
                name: name.into(),
                id,
                is_wanted: self.wants(name),
                triangles: Vec::new(),
            });
        }
        Ok(self.found[self.places[&id]].is_wanted)
    }

    /// Notes the object that a text file names on a `line`, and gives its id if it is to be read. A name that
    /// comes again is the same object, unless it was not UTF-8 and so may only seem the same.
    pub(super) fn note_named(&mut self, name: &str, line: usize) -> Result<Option<usize>, String> {
        let is_own = self.is_one_mesh() || name.contains(char::REPLACEMENT_CHARACTER);
        let id = if is_own { line } else { *self.ids.entry(name.into()).or_insert(line) };
        Ok(self.note(name, id)?.then_some(id))
    }

    /// Gives some `triangles` of the whole file to the object with this `id`.
    pub(super) fn give(&mut self, id: usize, triangles: Range<usize>) {
        let Some(&place) = self.places.get(&id) else { return };
        let runs = &mut self.found[place].triangles;
        match runs.last_mut() {
            Some(last) if last.end == triangles.start => last.end = triangles.end,
            _ => runs.push(triangles),
        }
    }

    /// Each object with its share of the `whole`, and only the points that it uses.
    pub(super) fn split(self, whole: &Triangles) -> Vec<MeshObject> {
        let object = |Found { name, id, triangles, .. }| {
            let (mut mesh, mut numbers) = (Triangles::default(), FxHashMap::default());
            for triangle in triangles.into_iter().flat_map(|run| &whole.triangles[run]) {
                mesh.triangles.push(triangle.map(|corner| {
                    *numbers.entry(corner).or_insert_with(|| {
                        mesh.points.push(whole.points[corner as usize]);
                        mesh.points.len() as u32 - 1
                    })
                }));
            }
            MeshObject { name, id, mesh }
        };
        self.found.into_iter().map(object).collect()
    }
}
