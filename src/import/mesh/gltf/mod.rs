//! glTF 2.0 and GLB: the triangles of the default scene.
//!
//! The `gltf` crate gives the types of the JSON. Its readers panic on bad accessors and on quantized ones, and
//! refuse a GLB chunk of an unknown type.

mod accessors;
mod buffers;
mod document;
mod glb;
mod hierarchy;
mod primitives;
mod scene;
mod skin;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::Triangles;
use super::objects::Objects;
use crate::import::disk::Disk;
use crate::import::text::decode;
use accessors::Accessors;
use buffers::Buffers;
use document::Document;

pub(super) fn read(path: &Path, disk: &mut Disk, objects: &mut Objects) -> Result<Triangles, String> {
    let saved = disk.read(path)?;
    let (json, binary) = if saved.starts_with(b"glTF") {
        let glb::Chunks { json, binary } = glb::split(&saved)?;
        (json.into(), binary)
    } else {
        (saved, None)
    };
    let document = Document::parse(decode(json)?)?;
    let buffers = Buffers::new(&document, path, binary, disk);
    scene::flatten(&document, Accessors::new(&document, buffers), objects)
}
