//! Where the nodes of a glTF file are, and under which named node.

use std::rc::Rc;

use glam::{DAffine3, DMat4, DQuat, DVec3};
use gltf::json::Index;

use super::document::{Document, Node, item};

/// A node's transform after those of its ancestors, or the fault in one of them.
type Place = Result<DAffine3, Rc<str>>;

pub(super) struct Hierarchy {
    /// The nodes of the scene that the file names, or else of its first, in depth-first order.
    pub(super) scene: Vec<Visit>,
    /// By node.
    places: Vec<Option<Place>>,
}

pub(super) struct Visit {
    /// As its parent gives it, so there may be no such node.
    pub(super) node: usize,
    /// The nearest of the node and its ancestors that has a name.
    pub(super) named: Option<usize>,
}

impl Hierarchy {
    pub(super) fn of(document: &Document) -> Result<Self, String> {
        let roots = &item(&document.scenes, document.scene.unwrap_or(Index::new(0)), "scene")?.nodes;
        let mut places = vec![None; document.nodes.len()];
        let scene = walk(&document.nodes, roots, &mut places)?;

        // Some exporters leave a skin's joints out of the scene. A fault among those shows if a joint has no place.
        let mut is_root = Vec::from_iter(places.iter().map(Option::is_none));
        for &child in document.nodes.iter().flat_map(|node| &node.children) {
            is_root.get_mut(child).into_iter().for_each(|is_root| *is_root = false);
        }
        for root in (0..is_root.len()).filter(|&node| is_root[node]) {
            _ = walk(&document.nodes, &[root], &mut places);
        }
        Ok(Self { scene, places })
    }

    pub(super) fn place(&self, node: usize) -> Result<DAffine3, String> {
        match self.places.get(node) {
            Some(Some(place)) => place.clone().map_err(|why| why.to_string()),
            Some(None) => Err(tangled(node)),
            None => Err(format!("there is no node {node}")),
        }
    }
}

/// Visits `roots` and their descendants, and notes their `places`.
fn walk(nodes: &[Node], roots: &[usize], places: &mut [Option<Place>]) -> Result<Vec<Visit>, String> {
    let mut visits = Vec::new();
    // A stack of levels, since a chain of nodes may be too long for recursion.
    let mut levels = vec![(roots.iter(), Place::Ok(DAffine3::IDENTITY), None)];
    while let Some((siblings, parent, named)) = levels.last_mut() {
        let Some(&index) = siblings.next() else {
            levels.pop();
            continue;
        };
        let node = nodes.get(index);
        let has_name = node.and_then(|node| node.name.as_ref()).is_some_and(|name| !name.is_empty());
        let named = if has_name { Some(index) } else { *named };
        visits.push(Visit { node: index, named });
        let Some(node) = node else { continue };
        let own: Place =
            local_place(node).map_err(|why| format!("the transform of node {index}: {why}").into());
        let place = parent.clone().and_then(|parent| Ok(parent * own?));
        if places[index].replace(place.clone()).is_some() {
            return Err(tangled(index));
        }
        levels.push((node.children.iter(), place, named));
    }
    Ok(visits)
}

fn tangled(node: usize) -> String {
    format!("node {node} is its own ancestor, or has two parents")
}

fn local_place(node: &Node) -> Result<DAffine3, String> {
    Ok(match node.matrix.get()? {
        Some(matrix) => affine(matrix),
        None => compose(*node.translation.get()?, *node.rotation.get()?, *node.scale.get()?),
    })
}

pub(super) fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

pub(super) fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        // A file's quaternion is a unit only to the digits it was written with.
        rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation).normalize()),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}
