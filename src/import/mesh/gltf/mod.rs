//! glTF 2.0 and GLB: the triangles of the default scene.
//!
//! The `gltf` crate parses these, but its readers panic on bad accessors and on quantized ones.

mod accessors;
mod buffers;
mod document;
mod primitives;
mod scene;
#[cfg(test)]
mod tests;

use std::path::Path;

use gltf::Glb;

use super::Triangles;
use crate::import::disk::{Disk, decode};
use accessors::Accessors;
use buffers::Buffers;
use document::Document;

/// Bytes of a GLB file's header: its magic word, version and length.
const GLB_HEADER: usize = 12;

pub(super) fn read(path: &Path, disk: &mut Disk) -> Result<Triangles, String> {
    let saved = disk.read(path)?;
    let (document, chunk) = if saved.starts_with(b"glTF") {
        let Glb { json, bin, .. } = split(&saved)?;
        (Document::parse(&json)?, bin)
    } else {
        (Document::parse(&decode(saved)?)?, None)
    };
    let buffers = Buffers::new(&document, path, chunk, disk);
    scene::flatten(&document, Accessors::new(&document, buffers))
}

fn split(file: &[u8]) -> Result<Glb<'_>, String> {
    let Some(&[.., a, b, c, d]) = file.first_chunk::<GLB_HEADER>() else {
        return Err("it is cut short inside its header".into());
    };
    match u32::from_le_bytes([a, b, c, d]) as usize {
        // The crate would overflow.
        length @ ..GLB_HEADER => Err(format!("bad GLB: its header gives a length of {length}")),
        length if length > file.len() => {
            Err(format!("it is cut short: it has {} of its {length} bytes", file.len()))
        }
        length => Glb::from_slice(&file[..length]).map_err(|error| format!("bad GLB: {error}")),
    }
}
