//! Meshes, Tiled maps and tables, from files to plain geometry and numbers.
//!
//! Inside this module a fault is a `String`: a cause, worded to follow "cannot read FILE: ". Each
//! caller puts the place it knows in front, and [`ImportError`] adds the file.

mod disk;
#[cfg(test)]
mod fixtures;
mod json;
mod limits;
mod mesh;
mod table;
mod text;
mod tiled;

use std::path::{Path, PathBuf};

pub(crate) use mesh::{Triangles, read_mesh, read_mesh_map};
pub(crate) use table::*;
pub(crate) use tiled::{Contents, Figure, Layer, Map, Selection, Survey, Tiles, read_map};

use crate::files::{printable, printable_path};

/// Characters of a cause that are shown. It may quote the file, where a word can be any length.
const MAX_CAUSE: usize = 500;

/// Why a file could not be read. If a file that it names is at fault, the cause says which.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {}", printable_path(.file), printable(.cause))]
pub(crate) struct ImportError {
    file: PathBuf,
    cause: String,
}

impl ImportError {
    fn new(file: &Path, mut cause: String) -> Self {
        if let Some((end, _)) = cause.char_indices().nth(MAX_CAUSE) {
            cause.replace_range(end.., "...");
        }
        Self { file: file.into(), cause }
    }
}
