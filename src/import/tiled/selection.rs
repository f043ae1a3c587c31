//! Which of a layer's tiles or objects are taken.

use super::Object;
use super::properties::{has_all, is_marking};
use super::tile::Tile;

/// A rule for one layer.
#[derive(Clone, PartialEq)]
pub(crate) enum Selection {
    /// What is marked as solid, by itself or by its layer.
    Marked,
    /// All that no false property of its own unmarks.
    AllButUnmarked,
    /// What has all these properties. Unmarked tiles are left out, unless the properties ask for them.
    Chosen(Vec<(String, String)>),
}

impl Selection {
    /// Whether it takes a `tile` in a layer with this mark. A tile is marked wherever it is drawn, so an
    /// unmarked layer has the last word.
    pub(super) fn takes_tile(&self, tile: &Tile, layer: Option<bool>) -> bool {
        match self {
            Self::Marked => layer != Some(false) && tile.mark.or(layer) == Some(true),
            Self::AllButUnmarked => tile.mark != Some(false),
            Self::Chosen(only) => {
                (tile.mark != Some(false) || only.iter().any(|(name, _)| is_marking(name)))
                    && has_all(&[tile.metadata()], only)
            }
        }
    }

    /// Whether it takes an `object` in a layer with this mark. In an unmarked layer, its tile does not mark it.
    pub(crate) fn takes(&self, object: &Object, layer: Option<bool>) -> bool {
        match self {
            Self::Marked if layer == Some(false) => object.own_mark() == Some(true),
            Self::Marked => object.mark().or(layer) == Some(true),
            Self::AllButUnmarked => object.mark() != Some(false),
            Self::Chosen(only) => has_all(&object.metadata(), only),
        }
    }
}
