//! What the tests of every format share.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::read_mesh;

/// Damaged copies of each file that are tried.
const ROUNDS: u64 = 400;

/// A temporary folder.
pub(super) struct Folder(tempfile::TempDir);

impl Folder {
    pub(super) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(super) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Saves damaged copies of `sound` under `name`. `read` must give `Ok` for some, and otherwise an
    /// error that names the file.
    pub(super) fn damage(&self, name: &str, sound: &[u8], read: impl Fn(&Path) -> Result<(), String>) {
        let mut accepted = 0;
        for seed in 0..ROUNDS {
            let path = self.write(name, damaged(sound, seed));
            match read(&path) {
                Ok(()) => accepted += 1,
                Err(error) => assert!(error.contains(name) && !error.contains('\n'), "{error}"),
            }
            // Some file systems wait for the disk when a file is overwritten.
            std::fs::remove_file(path).unwrap();
        }
        assert!(0 < accepted && accepted < ROUNDS, "{accepted} copies of {name} were accepted");
    }
}

/// `sound` after a few random edits. Half are made at digits, where the file is likely still to parse.
fn damaged(sound: &[u8], seed: u64) -> Vec<u8> {
    const WORDS: [&str; 10] =
        ["0", "1", "7", "-1", "1e308", "NaN", "65536", "2147483647", "4294967295", "18446744073709551615"];
    let mut random = Pcg32::seed_from_u64(seed);
    let mut below = |count: usize| random.next_u32() as usize % count;
    let mut bytes = sound.to_vec();
    for _ in 0..=below(3) {
        let at = below(bytes.len());
        let digit = bytes[at..].iter().position(u8::is_ascii_digit).map_or(at, |ahead| at + ahead);
        match below(8) {
            0 => bytes.truncate(at + 1),
            1 => bytes[at] = below(256) as u8,
            2 => drop(bytes.drain(at + 1..bytes.len().min(at + 1 + below(16)))),
            3 => bytes.insert(at, sound[below(sound.len())]),
            _ => drop(bytes.splice(digit..=digit, WORDS[below(WORDS.len())].bytes())),
        }
    }
    bytes
}

/// Any mesh that damage to `sound` leaves must keep the promises of [`super::Triangles`].
pub(super) fn assert_mesh_survives_damage(name: &str, sound: &[u8]) {
    Folder::new().damage(name, sound, |path| {
        let mesh = read_mesh(path).map_err(|error| error.to_string())?;
        assert!(!mesh.points.is_empty() && mesh.points.iter().all(|point| point.is_finite()));
        assert!(mesh.triangles.as_flattened().iter().all(|&corner| (corner as usize) < mesh.points.len()));
        Ok(())
    });
}

/// `text` as it is, and as other editors and systems would save it.
pub(super) fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ended = [("\n", "\r\n"), ("\n", "\r")].map(|(from, to)| text.replace(from, to).into());
    [text.into(), text.trim_end().into(), marked.into(), utf16].into_iter().chain(ended).collect()
}

pub(super) fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

#[track_caller]
pub(super) fn assert_says(error: &str, words: &str) {
    assert!(error.contains(words), "{error}");
}
