//! A file that takes its place only once it is whole.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// The future contents of a file, kept in its folder so that one rename can publish them.
/// Dropping a draft discards it.
pub(super) struct Draft {
    target: PathBuf,
    /// Those of the file being replaced, if there is one.
    permissions: Option<Permissions>,
    /// `None` for a file that has no name yet, which vanishes however the process ends.
    temporary: Option<TempPath>,
}

impl Draft {
    /// Starts a draft of `path`, and returns the file to write it to.
    pub(super) fn begin(path: &Path) -> io::Result<(Self, File)> {
        let target = follow_links(path)?;
        // A rename would replace a write-protected file too, so ask first.
        let permissions = match OpenOptions::new().write(true).open(&target) {
            Ok(earlier) => Some(earlier.metadata()?.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let folder = folder_of(&target);
        // Asked here, since the temporary file's error would name a path that the user never gave.
        folder.metadata()?;
        let (file, temporary) = match unnamed::create(folder) {
            Some(file) => (file, None),
            None => {
                let (file, name) = with_hidden_name(folder, |name| File::create_new(name))?;
                (file, Some(name))
            }
        };
        if let Some(permissions) = &permissions {
            // Some file systems have no permissions, and so none to keep.
            file.set_permissions(permissions.clone()).ok();
        }
        Ok((Self { target, permissions, temporary }, file))
    }

    /// Puts `file` in the target's place.
    pub(super) fn publish(self, file: File) -> io::Result<()> {
        if self.permissions.is_some() {
            // A power cut must not swap the earlier file for one that never reached the disk.
            file.sync_data()?;
        }
        let temporary = match self.temporary {
            Some(name) => name,
            None => with_hidden_name(folder_of(&self.target), |name| unnamed::link(&file, name))?.1,
        };
        drop(file);
        Ok(temporary.persist(&self.target)?)
    }
}

/// Calls `make` with a fresh name in `folder`, which is removed when dropped.
fn with_hidden_name<T>(folder: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    Ok(Builder::new().prefix(".carom-").suffix(".tmp").make_in(folder, make)?.into_parts())
}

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

/// Files without a name, where the system and the file system have them.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::{File, Path, PathBuf, io};

    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        // Some sandboxes make such files and then cannot name them. Learn that before the work is done.
        let trial = File::from(open(folder, flags, Mode::from_raw_mode(0o600)).ok()?);
        super::with_hidden_name(folder, |name| link(&trial, name)).ok().map(|_| file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        let handle = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
        Ok(linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub(super) fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
