//! The cells of a tile layer, kept packed until it is known that they are wanted.

use glam::{IVec2, ivec2};

use super::document::{self, Chunk};
use super::{gids, tile};

#[derive(Default)]
pub(super) struct Cells {
    chunks: Vec<Chunk>,
    compression: String,
}

impl Cells {
    pub(super) fn of(layer: document::Layer) -> Result<Self, String> {
        let (mut chunks, width, height) = (layer.chunks.0?, layer.width.0?, layer.height.0?);
        chunks.extend(layer.data.0?.map(|data| Chunk { x: 0, y: 0, width, height, data }));
        Ok(Self { chunks, compression: layer.compression.0? })
    }

    /// Empty or not.
    pub(super) fn count(&self) -> usize {
        self.chunks.iter().map(count).fold(0, usize::saturating_add)
    }

    /// Visits the column, row and global ID of each tile. The caller has checked the [count](Self::count) against
    /// a limit.
    pub(super) fn for_tiles(
        &self,
        mut visit: impl FnMut(IVec2, u32) -> Result<(), String>,
    ) -> Result<(), String> {
        for chunk @ &Chunk { x, y, width, height, ref data } in &self.chunks {
            if x.checked_add_unsigned(width).and(y.checked_add_unsigned(height)).is_none() {
                return Err("its cells are too far from the origin to be numbered".into());
            }
            let gids = gids::unpack(data, &self.compression, count(chunk))?;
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
