//! The folder of `carom test --pages`.

use std::error::Error;
use std::fs;
use std::io;
use std::path::{self, Component, Path, PathBuf};

use crate::files::{Output, cannot, check_distinct, is_dash, printable_path};
use crate::log::{LogReader, Tolerance};
use crate::testing::suite::Suite;
use crate::testing::{Page, Report, Run, Warnings, file_title};

/// Pages are laid out in it as their scenarios are, so that no two get one name.
pub(super) struct Pages<'a> {
    folder: &'a Path,
    /// How many folders, from the root, all the scenarios have in common.
    shared: usize,
    tolerance: Tolerance,
    /// The command's other outputs.
    outputs: &'a [&'a Path],
}

impl<'a> Pages<'a> {
    pub fn create(
        folder: &'a Path,
        suite: &Suite,
        tolerance: Option<f64>,
        outputs: &'a [&'a Path],
    ) -> io::Result<Self> {
        create_folder(folder)?;
        let all = Vec::from_iter(suite.scenarios.iter().map(|file| folders_above(&file.path)));
        let is_shared =
            |&depth: &usize| all.iter().all(|it| it.get(depth).is_some_and(|name| *name == all[0][depth]));
        let shared = (0..all.first().map_or(0, Vec::len)).take_while(is_shared).count();
        Ok(Self { folder, shared, tolerance: Tolerance::new(tolerance, None), outputs })
    }

    /// Makes a `run` again, this time on film. One that cannot have a page keeps its verdict, and gets a warning.
    pub fn add(&self, run: Run, report: &mut Report) {
        match self.write(run, report.diff().is_some()) {
            Ok(path) => report.add_page(path),
            Err(error) => report.add_advice(format_args!("warning: it has no page: {error}")),
        }
    }

    fn write(&self, run: Run, differs: bool) -> Result<PathBuf, Box<dyn Error + Send + Sync>> {
        let named = run.path_with(&run.seed.map_or("html".into(), |seed| format!("seed-{seed}.html")));
        let folder = self.folder.join(PathBuf::from_iter(&folders_above(&named)[self.shared..]));
        let name = file_title(&named);
        let path =
            folder.join(if is_dash(&run.file.path) { name.replacen('-', "scenario", 1) } else { name });

        let title = Vec::from_iter([file_title(&run.file.path)].into_iter().chain(run.flags())).join(" ");
        let mut page = Page::record(&run.read()?, &title, &|| {}, &mut Warnings::default())?;
        if differs {
            page.compare(LogReader::open(&run.golden_path())?, self.tolerance)?;
        }
        create_folder(&folder)?;
        check_distinct(&[], &[self.outputs, &[&path]].concat())?;
        let mut output = Output::create(&path)?;
        page.write(&mut output)?;
        output.commit()?;
        Ok(path)
    }
}

fn create_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(|error| cannot("write", &printable_path(folder), &error))
}

/// The names of the folders from the root down to a `file`.
fn folders_above(file: &Path) -> Vec<PathBuf> {
    let folder =
        path::absolute(file).ok().and_then(|file| file.parent()?.canonicalize().ok()).unwrap_or_default();
    folder
        .components()
        .filter(|it| matches!(it, Component::Normal(_)))
        .map(|it| it.as_os_str().into())
        .collect()
}
