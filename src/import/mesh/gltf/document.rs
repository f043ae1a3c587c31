//! The parts of glTF's JSON that place geometry.
//!
//! The `gltf` crate's own root would round nodes to `f32`, and refuse a file over an extension of its
//! textures or animations. Indices, and what they lead to, are checked only as they are followed, by [`item`].

use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Mesh};
use serde::Deserialize;

use crate::import::json::{Deferred, Json};
use crate::import::limits::GLTF_VALUES;

/// What tells whether the rest can be read.
#[derive(Deserialize)]
struct Header {
    asset: Asset,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    extensions_used: Vec<String>,
    extensions_required: Vec<String>,
    pub scene: Option<Index<Scene>>,
    pub scenes: Vec<Deferred<Scene>>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Deferred<Mesh>>,
    pub skins: Vec<Deferred<Skin>>,
    pub accessors: Vec<Deferred<Accessor>>,
    pub buffer_views: Vec<Deferred<View>>,
    pub buffers: Vec<Deferred<Buffer>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub matrix: Deferred<Option<Box<[f64; 16]>>>,
    pub translation: Deferred<Option<[f64; 3]>>,
    pub rotation: Deferred<Option<[f64; 4]>>,
    pub scale: Deferred<Option<[f64; 3]>>,
    pub mesh: Option<Deferred<Index<Mesh>>>,
    pub weights: Deferred<Option<Vec<f32>>>,
    pub skin: Deferred<Option<Index<Skin>>>,
    pub extensions: Deferred<NodeExtensions>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<Index<Accessor>>,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: Instances,
}

/// The places of the copies of a node's mesh, within that node.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Instances {
    pub translation: Option<Index<Accessor>>,
    pub rotation: Option<Index<Accessor>>,
    pub scale: Option<Index<Accessor>>,
}

impl Document {
    pub(super) fn parse(text: Vec<u8>) -> Result<Self, String> {
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err("it is neither GLB nor JSON".into());
        }
        GLTF_VALUES.check_marks(&text, b",")?;
        let json = Json::new(text)?;
        let Header { asset: Asset { version } } = json.parse()?;
        if !version.starts_with("2.") {
            return Err(format!("it is glTF {version}, and only version 2 is read"));
        }
        json.parse()
    }

    /// Refuses a file that compresses geometry, as Draco and meshopt do. It is asked where data is missing, since
    /// such a file may also hold its geometry uncompressed.
    pub(super) fn refuse_compression(&self) -> Result<(), String> {
        let mut extensions = self.extensions_required.iter().chain(&self.extensions_used);
        match extensions.find(|name| name.ends_with("_compression")) {
            Some(name) => Err(format!("its geometry is compressed with {name}; export it uncompressed")),
            None => Ok(()),
        }
    }
}

/// Follows an index into the list of each `noun`.
pub(super) fn item<'a, T>(list: &'a [Deferred<T>], index: Index<T>, noun: &str) -> Result<&'a T, String> {
    let item = list.get(index.value()).ok_or_else(|| format!("there is no {noun} {index}"))?;
    item.get().map_err(|why| format!("{noun} {index}: {why}"))
}

/// The value of a `field` that must be one of those in the specification.
pub(super) fn known<T>(value: Checked<T>, field: &str) -> Result<T, String> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(format!("its `{field}` is not one of glTF's")),
    }
}
