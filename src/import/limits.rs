//! How much a file may ask for. Each limit is far above what real levels have, and together they
//! keep what is read within 2 GB, before it is made into shapes.

/// The most that there may be of something.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub(super) most: usize,
    of: &'static str,
}

/// A mesh with its buffers. A million triangles of ASCII STL take about half of this.
pub(super) const MESH_BYTES: Limit = Limit { most: 500_000_000, of: "bytes in a mesh's files" };
/// After every face is cut up and every instance placed.
pub(super) const TRIANGLES: Limit = Limit { most: 4_000_000, of: "triangles" };
/// STL shares no points, so each triangle may bring three.
pub(super) const POINTS: Limit = Limit { most: 3 * TRIANGLES.most, of: "points" };
/// Of a 3D map, taken or not. Each keeps its name.
pub(super) const MESH_OBJECTS: Limit = Limit { most: 1_000_000, of: "nodes or objects" };
/// Cutting up a concave face can take time that grows with the square of this, or worse.
pub(super) const FACE_CORNERS: Limit = Limit { most: 4096, of: "corners in one face" };
/// Enough for the coordinates and indices of the largest mesh. A few bytes of glTF can ask for any number.
pub(super) const GLTF_NUMBERS: Limit = Limit { most: 4 * POINTS.most, of: "unpacked numbers" };
/// Any number of nodes may draw the same lines or empty primitives, which add no triangles.
pub(super) const GLTF_VERTICES: Limit = Limit { most: 4 * POINTS.most, of: "vertices drawn" };
/// A JSON value of two bytes may take 32 in memory, and a glTF file may be large.
pub(super) const GLTF_VALUES: Limit = Limit { most: 8_000_000, of: "JSON values" };
/// In one file. Each takes a few hundred bytes in memory, however short its text.
pub(super) const RECORDS: Limit = Limit { most: 2_000_000, of: "XML tags, or JSON objects and arrays" };

/// A map with its tilesets and templates.
pub(super) const MAP_BYTES: Limit = Limit { most: 64_000_000, of: "bytes in a map's files" };
/// Groups count too. A layer carries the names of all its groups.
pub(super) const LAYERS: Limit = Limit { most: 10_000, of: "layers" };
/// Groups are read by recursion.
pub(super) const GROUP_DEPTH: Limit = Limit { most: 32, of: "nested groups" };
/// A template's or a group's name is copied to all that use it.
pub(super) const NAME_BYTES: Limit = Limit { most: 500, of: "bytes in a name" };
/// Over the layers that are unpacked, empty or not. A cell unpacks to four bytes.
pub(super) const CELLS: Limit = Limit { most: 64_000_000, of: "cells" };
/// Those that are taken, over all layers.
pub(super) const TILES: Limit = Limit { most: 4_000_000, of: "tiles" };
/// Of all figures that are taken. A tile's shapes and a template's are copied wherever they are used.
pub(super) const CORNERS: Limit = Limit { most: 6 * TILES.most, of: "corners" };

impl Limit {
    /// Refuses a `count` past the limit.
    pub(super) fn check(self, count: usize) -> Result<(), String> {
        if count > self.most {
            return Err(format!("over the limit of {} {}", self.most, self.of));
        }
        Ok(())
    }

    /// Refuses a `text` with too many of the bytes `marks`, which is quicker than parsing it to count.
    pub(super) fn check_marks<const N: usize>(self, text: &[u8], marks: &[u8; N]) -> Result<(), String> {
        self.check(marks.iter().map(|mark| text.iter().filter(|&byte| byte == mark).count()).sum())
    }
}

/// A running total that must stay within a limit.
pub(super) struct Budget {
    limit: Limit,
    spent: usize,
}

impl Budget {
    pub(super) fn new(limit: Limit) -> Self {
        Self { limit, spent: 0 }
    }

    /// Call this before allocating for `count`. What is refused costs nothing.
    pub(super) fn spend(&mut self, count: usize) -> Result<(), String> {
        self.limit.check(self.spent.saturating_add(count))?;
        self.spent += count;
        Ok(())
    }
}
