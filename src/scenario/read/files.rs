//! The files that a scenario names.

use std::path::{Path, PathBuf};

use super::Reader;
use super::values::text;
use crate::geometry::{Shape, Vector, VectorExt};
use crate::import::{self, ImportError, Triangles};
use crate::scenario::node::Fields;
use crate::scenario::source::Fault;

impl Reader {
    /// Reads what the field `file` names.
    pub(super) fn import<T>(
        &self,
        fields: &Fields,
        read: impl FnOnce(&Path) -> Result<T, ImportError>,
    ) -> Result<T, Fault> {
        let name = fields.required("file", text)?;
        // A URL is left as it is, to be refused as one.
        let path = if name.contains("://") { PathBuf::from(name) } else { self.folder.join(name) };
        read(&path).map_err(|error| fields.place("file").fault(error.to_string()))
    }

    /// The mesh that `file` names. In 2D its points lose their z.
    pub(super) fn mesh_file<V: Vector>(&mut self, fields: &Fields) -> Result<Shape<V>, Fault> {
        let Triangles { points, triangles, files } = self.import(fields, import::read_mesh)?;
        self.files.extend(files);
        Ok(Shape::Mesh { points: points.into_iter().map(V::from_3d).collect(), triangles: triangles.into() })
    }
}
