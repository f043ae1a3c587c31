//! What stands in for the reading of meshes, maps and tables in a build without them.

use super::Reader;
use crate::geometry::Shape;
use crate::scenario::model::{Entry, Model};
use crate::scenario::node::Fields;
use crate::scenario::source::{Fault, Place};
use crate::sim::{Arena, Inquiry, Pattern};

const NO_IMPORT: &str = "reading a file needs carom's `import` feature";

impl Reader {
    pub(super) fn mesh_file<V>(&mut self, fields: &Fields) -> Result<Shape<V>, Fault> {
        Err(fields.place("file").fault(NO_IMPORT))
    }

    pub(super) fn tracks<V>(
        &mut self,
        scenario: &Fields,
        ticks: Option<u64>,
        _: f64,
    ) -> Result<(Vec<Entry<V>>, Option<u64>), Fault> {
        Ok((scenario.list("tracks", |node| Err(node.fault(NO_IMPORT)))?, ticks))
    }

    pub(super) fn inquiries<V>(
        &mut self,
        fields: &Fields,
        _: Place,
        _: &Model<V>,
        _: &[Pattern; 2],
        _: [f64; 2],
    ) -> Result<Vec<Inquiry>, Fault> {
        Err(fields.place("file").fault(NO_IMPORT))
    }

    pub(super) fn maps<V>(
        &mut self,
        scenario: &Fields,
        _: Option<&Arena<V>>,
    ) -> Result<Vec<Entry<V>>, Fault> {
        scenario.list("maps", |node| Err(node.fault(NO_IMPORT)))
    }
}
