//! OBJ, STL and glTF files as triangles.

mod face;
mod gltf;
mod lines;
mod obj;
mod stl;

use std::path::{Path, PathBuf};

use glam::DVec3;

use super::ImportError;
use super::disk::Disk;
use super::limits::{MESH_BYTES, POINTS, TRIANGLES};

/// A mesh in its file's own axes. Points may repeat, and triangles may repeat or have no area.
#[derive(Debug, Default)]
pub(crate) struct Triangles {
    /// Finite, and at least one.
    pub points: Vec<DVec3>,
    /// Indices into `points`. A file of points alone has none.
    pub triangles: Vec<[u32; 3]>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

impl Triangles {
    /// Returns the point's index.
    fn add_point(&mut self, point: DVec3) -> Result<u32, String> {
        if !point.is_finite() {
            return Err(format!("the point {point} is not finite"));
        }
        POINTS.check(self.points.len() + 1)?;
        self.points.push(point);
        Ok(self.points.len() as u32 - 1)
    }

    fn add_triangle(&mut self, corners: [u32; 3]) -> Result<(), String> {
        TRIANGLES.check(self.triangles.len() + 1)?;
        self.triangles.push(corners);
        Ok(())
    }
}

/// Reads the mesh at `path`, in the format that its extension names.
pub(crate) fn read_mesh(path: &Path) -> Result<Triangles, ImportError> {
    read(path).map_err(|cause| ImportError::new(path, cause))
}

fn read(path: &Path) -> Result<Triangles, String> {
    let mut disk = Disk::new(MESH_BYTES);
    let mesh = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => obj::parse(disk.read(path)?)?,
        Some("stl") => stl::parse(disk.read(path)?)?,
        Some("gltf" | "glb") => gltf::read(path, &mut disk)?,
        _ => return Err("a mesh's name must end in .obj, .stl, .gltf or .glb".into()),
    };
    if mesh.points.is_empty() {
        return Err("it has no points".into());
    }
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
