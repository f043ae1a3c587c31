//! The parts of glTF's JSON that place geometry.
//!
//! The `gltf` crate's own root would round nodes to `f32`, and refuse a file over an extension of its
//! textures or animations. Indices are checked only as they are followed, by [`item`].

use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Mesh};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::import::json;
use crate::import::limits::GLTF_VALUES;

/// What tells whether the rest can be read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub extensions_used: Vec<String>,
    pub scene: Option<Index<Scene>>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<Index<Node>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub children: Vec<Index<Node>>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<Index<Mesh>>,
    pub weights: Option<Vec<f32>>,
    pub skin: Option<IgnoredAny>,
    pub extensions: NodeExtensions,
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
    pub(super) fn parse(text: &[u8]) -> Result<Self, String> {
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err("it is neither GLB nor JSON".into());
        }
        GLTF_VALUES.check_marks(text, b",")?;
        let Header { asset: Asset { version }, extensions_required } = json::parse(text)?;
        if !version.starts_with("2.") {
            return Err(format!("it is glTF {version}, and only version 2 is read"));
        }
        // A file that does not require its compression also holds the geometry uncompressed.
        refuse_compression(&extensions_required)?;
        json::parse(text)
    }
}

/// Refuses any of these extensions that compresses geometry, as Draco's and meshopt's do.
pub(super) fn refuse_compression(extensions: &[String]) -> Result<(), String> {
    match extensions.iter().find(|name| name.ends_with("_compression")) {
        Some(name) => Err(format!("its geometry is compressed with {name}; export it uncompressed")),
        None => Ok(()),
    }
}

/// Follows an index into the list of each `noun`.
pub(super) fn item<'a, T>(list: &'a [T], index: Index<T>, noun: &str) -> Result<&'a T, String> {
    list.get(index.value()).ok_or_else(|| format!("there is no {noun} {index}"))
}

/// The value of a `field` that must be one of those in the specification.
pub(super) fn known<T>(value: Checked<T>, field: &str) -> Result<T, String> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(format!("its `{field}` is not one of glTF's")),
    }
}
