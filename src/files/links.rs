//! Following symbolic links.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Where a write to `path` would land. Unlike `canonicalize`, this works for a file yet to be made.
pub(super) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(next) => path = folder_of(&path).join(next),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
