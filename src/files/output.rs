//! An output that appears whole or not at all.

use std::fs::OpenOptions;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::links::{descriptor, follow_links, is_held_open};
use super::{BUFFER_SIZE, cannot, is_dash, printable_path};

/// A buffered output. A regular file changes only at [`commit`](Self::commit), so after an error or
/// an interrupt an earlier one is intact. Devices, pipes and standard output are written as they come.
///
/// If a pipe's reader leaves, as `head` does, the rest is dropped, and the command can still reach its verdict.
pub(crate) struct Output {
    name: String,
    writer: BufWriter<Sink>,
    /// What `writer` fills, for a regular file. Dropping it discards it.
    draft: Option<AtomicWriteFile>,
    needs_reader: bool,
}

type Sink = Box<dyn Write + Send>;

impl Output {
    /// Starts writing `path`, or standard output for `-`.
    ///
    /// A command first passes all its paths to [`check_distinct`](super::check_distinct).
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let name = output_name(path);
        let (sink, draft) = open(path).map_err(|error| cannot("write", &name, &error))?;
        Ok(Self { name, writer: BufWriter::with_capacity(BUFFER_SIZE, sink), draft, needs_reader: false })
    }

    /// An output that goes nowhere.
    pub(crate) fn discard() -> Self {
        Self {
            name: String::new(),
            writer: BufWriter::new(Box::new(io::sink())),
            draft: None,
            needs_reader: false,
        }
    }

    /// Makes a closed pipe an error, to end a command that has nothing else to do.
    pub(crate) fn need_reader(&mut self) {
        self.needs_reader = true;
    }

    /// Does one `step` of writing, which is as good as `done` if nobody reads.
    fn attempt<T>(
        &mut self,
        done: T,
        step: impl FnOnce(&mut BufWriter<Sink>) -> io::Result<T>,
    ) -> io::Result<T> {
        match step(&mut self.writer) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && !self.needs_reader => {
                *self = Self::discard();
                Ok(done)
            }
            outcome => outcome.map_err(|error| cannot("write", &self.name, &error)),
        }
    }

    /// Makes what was written the file's contents.
    pub(crate) fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        self.draft
            .map_or(Ok(()), AtomicWriteFile::commit)
            .map_err(|error| cannot("write", &self.name, &error))
    }
}

fn open(path: &Path) -> io::Result<(Sink, Option<AtomicWriteFile>)> {
    if is_stdout(path) {
        return Ok((Box::new(io::stdout()), None));
    }
    // Opening it anew would give a position of our own, and the shell's next write would land on ours.
    #[cfg(unix)]
    if let Some(number) = descriptor(path) {
        return Ok((Box::new(filedescriptor::FileDescriptor::dup(&number).map_err(io::Error::other)?), None));
    }
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
    }
    if is_held_open(path) || path.metadata().is_ok_and(|file| !file.is_file()) {
        return Ok((Box::new(OpenOptions::new().append(true).open(path)?), None));
    }
    // A rename would replace a write-protected file too, so ask first.
    if path.exists() {
        OpenOptions::new().write(true).open(path)?;
    }
    let draft = AtomicWriteFile::open(follow_links(path)?)?;
    // The draft has the file's owner and group only if both could be set. The group alone may still be.
    #[cfg(unix)]
    if let Ok(file) = path.metadata() {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(draft.as_file(), None, Some(file.gid())).ok();
    }
    Ok((Box::new(draft.try_clone()?), Some(draft)))
}

/// Whether `path` names standard output.
pub(crate) fn is_stdout(path: &Path) -> bool {
    is_dash(path) || path == Path::new("/dev/stdout") || descriptor(path) == Some(1)
}

/// What messages call the output at `path`.
pub(super) fn output_name(path: &Path) -> String {
    if is_stdout(path) { "standard output".into() } else { printable_path(path) }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(bytes.len(), |writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt((), Write::flush)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn written(path: &Path, text: &str) -> Output {
        let mut output = Output::create(path).unwrap();
        output.write_all(text.as_bytes()).and_then(|()| output.flush()).unwrap();
        output
    }

    #[test]
    fn a_file_changes_only_on_commit_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        written(&path, "first").commit().unwrap();
        drop(written(&path, "abandoned"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "first");
        written(&path, "second").commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_and_permissions_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let (link, real) = (folder.path().join("link"), folder.path().join("real"));
        symlink("real", &link).unwrap();
        written(&link, "first").commit().unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        written(&link, "second").commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "second");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[cfg(unix)]
    #[test]
    fn a_write_protected_file_is_replaced_only_by_one_who_may_write_to_it() {
        use std::os::unix::fs::PermissionsExt;

        let file = tempfile::NamedTempFile::new().unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
        let is_superuser = fs::write(&file, "").is_ok();
        assert_eq!(Output::create(file.path()).is_ok(), is_superuser);
    }

    #[test]
    fn an_error_names_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let error = Output::create(&folder.path().join("missing/out.jsonl")).err().unwrap();
        assert!(error.to_string().contains("out.jsonl"), "{error}");
    }
}
