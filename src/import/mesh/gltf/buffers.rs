//! The bytes behind a glTF document.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;

use data_url::DataUrl;
use gltf::json::Index;
use gltf::json::buffer::View;
use gltf::json::validation::USize64;
use percent_encoding::percent_decode_str;

use super::document::{Document, item};
use crate::import::disk::{Disk, locate};

/// Loads each buffer when it is first needed, so one that holds no geometry may be missing.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    path: &'a Path,
    disk: &'a mut Disk,
    loaded: BTreeMap<usize, Cow<'a, [u8]>>,
}

impl<'a> Buffers<'a> {
    /// The buffers of the `document` at `path`. A GLB's binary `chunk` is the first, unless that has a URI.
    pub(super) fn new(
        document: &'a Document,
        path: &'a Path,
        chunk: Option<&'a [u8]>,
        disk: &'a mut Disk,
    ) -> Self {
        let first = item(&document.buffers, Index::new(0), "buffer");
        let chunk = chunk.filter(|_| first.is_ok_and(|first| first.uri.is_none()));
        Self { document, path, disk, loaded: chunk.map(|bytes| (0, bytes.into())).into_iter().collect() }
    }

    /// The bytes that `view` spans.
    pub(super) fn view(&mut self, view: &View) -> Result<&[u8], String> {
        let uri = item(&self.document.buffers, view.buffer, "buffer")?.uri.as_deref();
        let blame = |why| match uri.filter(|uri| DataUrl::process(uri).is_err()) {
            Some(file) => format!("buffer {file}: {why}"),
            None => format!("buffer {}: {why}", view.buffer),
        };
        let bytes = match self.loaded.entry(view.buffer.value()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                // With meshopt, a buffer with no bytes stands for what would be unpacked.
                uri.map_or_else(|| self.document.refuse_compression(), |_| Ok(()))?;
                entry.insert(load(uri, self.path, self.disk).map_err(blame)?.into())
            }
        };
        let start = view.byte_offset.map_or(0, size);
        let end = start.saturating_add(size(view.byte_length));
        let cut_short = || blame(format!("it is cut short: it has {} of {end} bytes", bytes.len()));
        bytes.get(start..end).ok_or_else(cut_short)
    }
}

fn load(uri: Option<&str>, from: &Path, disk: &mut Disk) -> Result<Vec<u8>, String> {
    let uri = uri.ok_or("it has no URI, and is not a binary chunk")?;
    if let Ok(data) = DataUrl::process(uri) {
        let (bytes, _fragment) = data.decode_to_vec().map_err(|error| format!("bad base64: {error}"))?;
        return Ok(bytes);
    }
    disk.read(&locate(from, &percent_decode_str(uri).decode_utf8_lossy())?)
}

/// A count or an offset. One too large for this machine is also past every limit.
pub(super) fn size(number: USize64) -> usize {
    number.0.try_into().unwrap_or(usize::MAX)
}
