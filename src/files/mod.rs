//! Reading text however it was saved, and writing files so that nothing is lost.
//!
//! Every error from this module names its file, so callers only pass it on.

// Parts of this serve only the command line or the file readers.
#![cfg_attr(not(all(feature = "cli", feature = "import")), allow(unused_imports))]

#[cfg(not(target_os = "unknown"))]
mod distinct;
mod input;
mod links;
#[cfg(not(target_os = "unknown"))]
mod output;
mod text;

use std::io;
use std::path::Path;

#[cfg(not(target_os = "unknown"))]
pub(crate) use distinct::check_distinct;
pub(crate) use input::{Input, check_text, input_name, read_text};
#[cfg(not(target_os = "unknown"))]
pub(crate) use output::{Output, is_stdout};
pub(crate) use text::{
    counted, printable, printable_path, rounded, rounded_vector, with_text_mark, without_text_mark,
};

/// Bytes held between system calls.
const BUFFER_SIZE: usize = 1 << 16;

/// Whether `path` is `-`, which stands for standard input or output.
pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// `error` as "cannot `verb` `name`: why". It keeps its kind, so a closed pipe can still be told.
pub(crate) fn cannot(verb: &str, name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {verb} {name}: {error}"))
}
