//! The cells of a tile layer, kept packed until it is known that they are wanted.

use glam::{IVec2, ivec2};

use super::document::{self, Chunk};
use super::{gids, tile};
use crate::import::json::Deferred;

#[derive(Default)]
pub(super) struct Cells {
    chunks: Deferred<Vec<Chunk>>,
    compression: Deferred<String>,
}

impl Cells {
    pub(super) fn of(layer: document::Layer) -> Self {
        let document::Layer { chunks, data, width, height, compression, .. } = layer;
        let chunks = chunks.0.and_then(|mut chunks| {
            if let Some(data) = data.0? {
                chunks.push(Chunk { x: 0, y: 0, width: width.0?, height: height.0?, data });
            }
            Ok(chunks)
        });
        Self { chunks: Deferred(chunks), compression }
    }

    /// Empty or not.
    pub(super) fn count(&self) -> usize {
        self.chunks.0.iter().flatten().map(count).fold(0, usize::saturating_add)
    }

    /// Visits the column, row and global ID of each tile. The caller has checked the [count](Self::count) against
    /// a limit.
    pub(super) fn for_tiles(
        &self,
        mut visit: impl FnMut(IVec2, u32) -> Result<(), String>,
    ) -> Result<(), String> {
        for chunk @ &Chunk { x, y, width, height, ref data } in self.chunks.get()? {
            if x.checked_add_unsigned(width).and(y.checked_add_unsigned(height)).is_none() {
                return Err("its cells are too far from the origin to be numbered".into());
            }
            let gids = gids::unpack(data, self.compression.get()?, count(chunk))?;
            for (index, &gid) in (0u32..).zip(gids.iter()).filter(|&(_, &gid)| !tile::is_empty(gid)) {
                visit(ivec2(x + (index % width) as i32, y + (index / width) as i32), gid)?;
            }
        }
        Ok(())
    }
}

fn count(chunk: &Chunk) -> usize {
    (chunk.width as usize).saturating_mul(chunk.height as usize)
}
