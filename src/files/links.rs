//! Following symbolic links.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// `path`, and then each path that its links lead to.
fn steps(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |path: &PathBuf| Some(folder_of(path).join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS)
}

/// Where a write to `path` would land. Unlike `canonicalize`, this works for a file yet to be made.
pub(super) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let end = steps(path).find(|step| !step.is_symlink());
    end.ok_or_else(|| io::Error::other("too many levels of symbolic links"))
}

/// Which of this process's descriptors `path` leads to, as `/dev/stderr` does to 2.
pub(super) fn descriptor(path: &Path) -> Option<i32> {
    let own = Path::new("/dev/fd").canonicalize().ok()?;
    let step = steps(path).find(|step| folder_of(step).canonicalize().is_ok_and(|folder| folder == own))?;
    step.file_name()?.to_str()?.parse().ok()
}

/// Whether `path` leads to a file as some process holds it open, as `/proc/1/fd/1` does.
pub(super) fn is_held_open(path: &Path) -> bool {
    steps(path).any(|step| step.starts_with("/proc") && folder_of(&step).ends_with("fd"))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
