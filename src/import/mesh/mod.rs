//! OBJ, STL and glTF files as triangles.

mod face;
mod gltf;
mod lines;
mod obj;
mod objects;
mod stl;

use std::path::{Path, PathBuf};

use glam::DVec3;

use super::ImportError;
use super::disk::Disk;
use super::limits::{MESH_BYTES, POINTS, TRIANGLES};
use objects::{MeshObject, Objects};

/// A mesh in its file's own axes. Points may repeat, and triangles may repeat or have no area.
#[derive(Debug, Default)]
pub(crate) struct Triangles {
    /// Finite.
    pub points: Vec<DVec3>,
    /// Indices into `points`. A file of points alone has none.
    pub triangles: Vec<[u32; 3]>,
    /// Of a whole file's mesh, every file that was read.
    pub files: Vec<PathBuf>,
}

/// A mesh file as its nodes or objects.
#[derive(Debug)]
pub(crate) struct MeshMap {
    /// Those with geometry, in the file's order. There is at least one.
    pub objects: Vec<MeshObject>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

impl Triangles {
    /// Returns the point's index.
    fn add_point(&mut self, point: DVec3) -> Result<u32, String> {
        POINTS.check(self.points.len() + 1)?;
        self.points.push(finite(point)?);
        Ok(self.points.len() as u32 - 1)
    }

    fn add_triangle(&mut self, corners: [u32; 3]) -> Result<(), String> {
        TRIANGLES.check(self.triangles.len() + 1)?;
        self.triangles.push(corners);
        Ok(())
    }
}

fn finite(point: DVec3) -> Result<DVec3, String> {
    if point.is_finite() { Ok(point) } else { Err(format!("the point {point} is not finite")) }
}

/// Reads the mesh at `path`, in the format that its extension names. It has at least one point.
pub(crate) fn read_mesh(path: &Path) -> Result<Triangles, ImportError> {
    let mesh = read(path, &mut Objects::default()).map_err(|cause| ImportError::new(path, cause))?;
    if mesh.points.is_empty() { Err(ImportError::new(path, "it has no points".into())) } else { Ok(mesh) }
}

/// Reads the nodes or objects whose names are `wanted`. A fault in another is no error.
pub(crate) fn read_mesh_map(path: &Path, wanted: &dyn Fn(&str) -> bool) -> Result<MeshMap, ImportError> {
    let mut objects = Objects::wanting(wanted);
    let whole = read(path, &mut objects).map_err(|cause| ImportError::new(path, cause))?;
    match objects.split(&whole) {
        objects if objects.is_empty() => Err(ImportError::new(path, "it has no faces".into())),
        objects => Ok(MeshMap { objects, files: whole.files }),
    }
}

fn read(path: &Path, objects: &mut Objects) -> Result<Triangles, String> {
    let mut disk = Disk::new(MESH_BYTES);
    let mesh = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => obj::parse(disk.read(path)?, objects)?,
        Some("stl") => stl::parse(disk.read(path)?, objects)?,
        Some("gltf" | "glb") => gltf::read(path, &mut disk, objects)?,
        _ => return Err("the name of a mesh or a 3D map must end in .obj, .stl, .gltf or .glb".into()),
    };
    Ok(Triangles { files: disk.into_files(), ..mesh })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::fixtures::{Folder, assert_says};

    #[test]
    fn an_error_names_the_file_and_the_cause() {
        let folder = Folder::new();
        let refusal = |path: &Path| read_mesh(path).unwrap_err().to_string();
        let empty = folder.write("empty.obj", "");
        assert_eq!(refusal(&empty), format!("cannot read {}: it has no points", empty.display()));
        assert_says(&read_mesh_map(&empty, &|_| true).unwrap_err().to_string(), "it has no faces");
        assert_says(&refusal(&empty.with_file_name("absent.stl")), "absent.stl: ");
        assert_says(&refusal(&folder.write("a.fbx", "")), "must end in .obj");
        assert_says(&refusal(Path::new("levels/https://example.invalid/a.obj")), "it is a URL");
        std::fs::create_dir(empty.with_extension("glb")).unwrap();
        assert_says(&refusal(&empty.with_extension("glb")), "not an ordinary file");
    }

    #[test]
    fn an_error_is_one_short_line_whatever_it_quotes() {
        let folder = Folder::new();
        let path =
            folder.write("a.gltf", format!(r#"{{"asset": {{"version": "\u001b{}"}}}}"#, "x".repeat(10_000)));
        let error = read_mesh(&path).unwrap_err().to_string();
        assert!(error.len() < 1000 && !error.contains('\x1b'), "{error}");
    }

    #[test]
    fn a_file_past_the_limit_is_refused_unread() {
        let folder = Folder::new();
        let path = folder.write("a.stl", "");
        std::fs::File::create(&path).unwrap().set_len(MESH_BYTES.most as u64 + 1).unwrap();
        assert_says(&read_mesh(&path).unwrap_err().to_string(), "over the limit of 500000000 bytes");
    }

    #[test]
    fn an_extension_may_be_in_capitals() {
        let folder = Folder::new();
        let path = folder.write("A.OBJ", "v 1 2 3");
        assert_eq!(read_mesh(&path).unwrap().files, [path]);
    }
}
