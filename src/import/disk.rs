//! The only way that an import reads a file.

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::limits::{Budget, Limit};

/// Reads the files of one import, within one limit on their size, and lists them.
pub(super) struct Disk {
    bytes: Budget,
    files: Vec<PathBuf>,
}

impl Disk {
    pub(super) fn new(bytes: Limit) -> Self {
        Self { bytes: Budget::new(bytes), files: Vec::new() }
    }

    /// The whole of an ordinary file.
    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>, String> {
        let metadata = ordinary(path)?;
        let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
        self.bytes.spend(size)?;
        let mut bytes = Vec::with_capacity(size);
        File::open(path)
            .and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes))
            .map_err(|error| error.to_string())?;
        self.files.push(path.into());
        Ok(bytes)
    }

    /// Every file that was read, in order.
    pub(super) fn into_files(self) -> Vec<PathBuf> {
        self.files
    }
}

/// Refuses a URL, and a pipe or a device, which might never end.
pub(super) fn ordinary(path: &Path) -> Result<Metadata, String> {
    if path.to_string_lossy().contains("://") {
        return Err(NOT_ON_DISK.into());
    }
    let metadata = path.metadata().map_err(|error| error.to_string())?;
    if metadata.is_file() { Ok(metadata) } else { Err("it is not an ordinary file".into()) }
}

const NOT_ON_DISK: &str = "it is a URL, and files are only read from disk";

/// The file that `reference` means when it is written in the file `from`.
pub(super) fn locate(from: &Path, reference: &str) -> Result<PathBuf, String> {
    let reference = reference.replace('\\', "/");
    // One letter before a colon is a Windows drive.
    let is_scheme = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if reference.starts_with("//") || reference.split_once(':').is_some_and(|(word, _)| is_scheme(word)) {
        return Err(NOT_ON_DISK.into());
    }
    Ok(from.parent().unwrap_or(from).join(reference))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_are_relative_to_their_file() {
        let locate = |reference| locate(Path::new("maps/a.tmx"), reference).unwrap();
        assert_eq!(locate("../b.tsx"), Path::new("maps/../b.tsx"));
        assert_eq!(locate(r"sets\b.tsx"), Path::new("maps/sets/b.tsx"));
    }

    #[test]
    fn urls_are_refused() {
        for url in ["https://example.invalid/a", "file:a.bin", "//example.invalid/a", r"\\example.invalid\a"]
        {
            assert_eq!(locate(Path::new("a.gltf"), url).unwrap_err(), NOT_ON_DISK);
        }
    }
}
