//! A golden log, and the pending one beside it.

use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use crate::files::{Input, Output, cannot, printable_path};
use crate::log::{self, Diff, LogReader, ReadError, Tolerance};

/// What takes the place of a scenario's `ron`.
pub(super) const GOLDEN_EXTENSION: &str = "log.jsonl";

/// Why a golden log is not the same as a new one.
pub(super) enum Mismatch {
    Missing,
    /// The golden log is incomplete, damaged or of a newer version.
    Damaged(ReadError),
    Differs(Box<Diff>),
    /// It matches, but lacks the `final` state that the new log has.
    Outdated,
}

pub(super) struct GoldenLog {
    path: PathBuf,
    /// Where a new log waits to be judged by the user.
    pending: PathBuf,
}

impl GoldenLog {
    pub(super) fn at(path: &Path) -> Self {
        Self { path: path.into(), pending: pending_path(path) }
    }

    pub(super) fn name(&self) -> String {
        printable_path(&self.path)
    }

    pub(super) fn pending_name(&self) -> String {
        printable_path(&self.pending)
    }

    pub(super) fn compare(
        &self,
        new_log: &mut (impl Read + Seek),
        tolerance: Tolerance,
    ) -> io::Result<Option<Mismatch>> {
        new_log.rewind()?;
        let new_log = Input::new("the new log".into(), new_log);
        let diff = LogReader::open(&self.path)
            .and_then(|golden| log::diff(golden, LogReader::new(new_log)?, tolerance));
        match diff.map(Diff::of_new_log) {
            Ok(diff) if diff.same => Ok(diff.gains_final().then_some(Mismatch::Outdated)),
            Ok(diff) => Ok(Some(Mismatch::Differs(diff.into()))),
            Err(ReadError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {
                Ok(Some(Mismatch::Missing))
            }
            Err(ReadError::Io(error)) => Err(error),
            Err(damage) => Ok(Some(Mismatch::Damaged(damage))),
        }
    }

    pub(super) fn replace(&self, new_log: &mut (impl Read + Seek)) -> io::Result<()> {
        save(new_log, &self.path)?;
        self.clear_pending()
    }

    pub(super) fn leave_pending(&self, new_log: &mut (impl Read + Seek)) -> io::Result<()> {
        // A link there would lead the new log to some other file.
        self.clear_pending()?;
        save(new_log, &self.pending)
    }

    /// Removes a pending log that an earlier check left.
    pub(super) fn clear_pending(&self) -> io::Result<()> {
        // Asked first, since a read-only file system refuses even to remove what is not there.
        if self.pending.symlink_metadata().is_err() {
            return Ok(());
        }
        fs::remove_file(&self.pending).map_err(|error| cannot("remove", &self.pending_name(), &error))
    }
}

pub(super) fn pending_path(golden: &Path) -> PathBuf {
    let mut pending = golden.to_owned();
    pending.as_mut_os_string().push(".new");
    pending
}

fn save(log: &mut (impl Read + Seek), path: &Path) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| cannot("write", &printable_path(path), &error))?;
    }
    let mut output = Output::create(path)?;
    log.rewind()?;
    io::copy(log, &mut output)?;
    output.commit()
}
