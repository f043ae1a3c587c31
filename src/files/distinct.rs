//! Keeping a command's outputs off its inputs, and off each other.

use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::links::{descriptor, folder_of, follow_links};
use super::output::output_name;
use super::{cannot, input_name, is_dash, is_stdout};

/// Refuses an output that is also an input or another output, by whatever path or link.
/// `-` is standard input among the inputs, and standard output among the outputs.
pub(crate) fn check_distinct(inputs: &[&Path], outputs: &[&Path]) -> io::Result<()> {
    for (index, &output) in outputs.iter().enumerate() {
        let refuse = |why| {
            Err(cannot("write", &output_name(output), &io::Error::new(io::ErrorKind::InvalidInput, why)))
        };
        // Its number would soon be that of a file of our own.
        if descriptor(output).is_some() && !output.exists() {
            return refuse("that descriptor is not open".into());
        }
        let Some(place) = Place::of_output(output) else { continue };
        if let Some(input) = inputs.iter().find(|input| Place::of_input(input).as_ref() == Some(&place)) {
            return refuse(format!("that would overwrite the input, {}", input_name(input)));
        }
        if outputs[..index].iter().any(|other| Place::of_output(other).as_ref() == Some(&place)) {
            return refuse("two outputs would go to the same place; give each its own file".into());
        }
    }
    Ok(())
}

/// What a path leads to. A device such as `/dev/null` has no place, since it can be shared.
#[derive(PartialEq)]
enum Place {
    Existing(Handle),
    Future(PathBuf),
    /// Standard output, when it is not a regular file.
    Stream,
}

impl Place {
    fn of_input(path: &Path) -> Option<Self> {
        if is_dash(path) { Self::of_handle(Handle::stdin()) } else { Self::of_path(path) }
    }

    fn of_output(path: &Path) -> Option<Self> {
        if is_stdout(path) {
            Self::of_handle(Handle::stdout()).or(Some(Self::Stream))
        } else {
            Self::of_path(path)
        }
    }

    fn of_path(path: &Path) -> Option<Self> {
        match path.metadata() {
            Ok(file) if file.is_file() => Self::of_handle(Handle::from_path(path)),
            // Opening a pipe to look at it could block.
            Ok(_) => None,
            Err(_) => {
                let target = follow_links(path).ok()?;
                Some(Self::Future(folder_of(&target).canonicalize().ok()?.join(target.file_name()?)))
            }
        }
    }

    fn of_handle(handle: io::Result<Handle>) -> Option<Self> {
        handle
            .ok()
            .filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
            .map(Self::Existing)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn one_file_by_two_names_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let [input, linked, new, new_again] =
            ["in", "linked", "new", "sub/../new"].map(|name| folder.path().join(name));
        fs::create_dir(folder.path().join("sub")).unwrap();
        fs::write(&input, "").unwrap();
        fs::hard_link(&input, &linked).unwrap();
        assert!(check_distinct(&[&input], &[&new]).is_ok());
        assert!(check_distinct(&[&input], &[&linked]).is_err());
        assert!(check_distinct(&[&input], &[&new, &new_again]).is_err());
    }
}
