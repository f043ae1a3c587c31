//! Many scenarios: finding them, sharing them out, and checking them side by side.

use std::collections::BTreeSet;
use std::io;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use walkdir::{DirEntry, WalkDir};

use super::golden::{GOLDEN_EXTENSION, golden_path};
use super::{Checker, Report, Verdict};
use crate::files::{cannot, is_dash, printable_path};
use crate::threads;

/// The scenarios under some paths.
#[derive(Default)]
pub(crate) struct Suite {
    /// In order of path, each once.
    pub(crate) scenarios: Vec<PathBuf>,
    /// Every golden log that was come across, with a scenario or without.
    golden_logs: BTreeSet<PathBuf>,
}

/// One checked scenario.
pub(crate) struct Case<'a> {
    pub(crate) path: &'a Path,
    pub(crate) report: Report,
    pub(crate) time: Duration,
}

impl Suite {
    /// Finds each `.ron` file under the folders among `roots`. Any other root is taken as a scenario.
    pub(crate) fn find(roots: &[PathBuf]) -> io::Result<Self> {
        let mut suite = Self::default();
        for root in roots {
            if !is_dash(root)
                && root.metadata().map_err(|error| cannot("read", &printable_path(root), &error))?.is_dir()
            {
                suite.search(root)?;
            } else if !is_log(root) {
                // A shell's `scenarios/*` names the logs too.
                suite.scenarios.push(root.clone());
            }
        }
        suite.scenarios.sort();
        let mut seen = BTreeSet::new();
        suite.scenarios.retain(|path| seen.insert(identity(path)));
        Ok(suite)
    }

    fn search(&mut self, folder: &Path) -> io::Result<()> {
        let is_visible = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
        for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_visible) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => self.take(entry.path()),
                Ok(_) => {}
                Err(error) => match (error.path(), error.io_error()) {
                    // A link to nothing. If it is named as a scenario, its check will say so.
                    (Some(path), Some(_)) if path.is_symlink() && !path.exists() => self.take(path),
                    (path, Some(cause)) => {
                        return Err(cannot("read", &printable_path(path.unwrap_or(folder)), cause));
                    }
                    // A link back to a folder that is already being searched.
                    (_, None) => {}
                },
            }
        }
        Ok(())
    }

    fn take(&mut self, file: &Path) {
        if is_hidden(file) {
            return;
        }
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
            self.scenarios.push(file.into());
        } else if is_golden(file) {
            self.golden_logs.insert(file.into());
        }
    }

    /// Every file that a run may read, or accept a log into.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let golden_logs = self.scenarios.iter().map(|scenario| golden_path(scenario));
        self.scenarios.iter().chain(&self.golden_logs).cloned().chain(golden_logs).collect()
    }

    /// The golden logs that belong to no scenario.
    pub(crate) fn orphans(&self) -> impl Iterator<Item = &PathBuf> {
        let owned: BTreeSet<_> =
            self.scenarios.iter().map(|scenario| identity(&golden_path(scenario))).collect();
        self.golden_logs.iter().filter(move |log| !owned.contains(&identity(log)))
    }

    /// Checks the scenarios of `shard` in parallel, and hands each to `see` in order, as soon as it can.
    pub(crate) fn run<'a>(&'a self, checker: Checker, shard: Shard, see: impl FnMut(Case<'a>)) {
        let paths = self.scenarios.iter().skip(shard.index).step_by(shard.count);
        let (senders, receivers): (Vec<_>, Vec<_>) = paths.clone().map(|_| mpsc::channel()).unzip();
        let jobs = Mutex::new(paths.zip(senders));
        let next_job = || jobs.lock().ok()?.next();
        let work = || {
            while let Some((path, sender)) = next_job() {
                sender.send(Case::check(checker, path)).ok();
            }
        };
        // Not rayon's threads: one that waits inside a simulation would start the next scenario on top of it.
        thread::scope(|scope| {
            let wanted = threads::count().min(receivers.len());
            if (0..wanted).map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).count() == 0 {
                work();
            }
            receivers.into_iter().flatten().for_each(see);
        });
    }
}

impl<'a> Case<'a> {
    fn check(checker: Checker, path: &'a Path) -> Self {
        let started = Instant::now();
        let report = catch_unwind(|| checker.report_on(path)).unwrap_or_else(|_| {
            let mut report = Report::default();
            report.add(Verdict::Broken, "carom panicked on this scenario, which is a bug in carom.");
            report
        });
        Self { path, report, time: started.elapsed() }
    }
}

/// Editors and version control keep their own files under such names.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_golden(path: &Path) -> bool {
    path.to_string_lossy().strip_suffix(GOLDEN_EXTENSION).is_some_and(|rest| rest.ends_with('.'))
}

/// Whether `path` names a golden log or a pending one.
fn is_log(path: &Path) -> bool {
    is_golden(path) || is_golden(&path.with_extension(""))
}

/// The same for every way to reach a file's folder. A link to a scenario stays apart from its
/// target, since it has a golden log of its own.
fn identity(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file).parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(file.file_name()).map_or_else(|| file.into(), |(folder, name)| folder.join(name))
}

/// Every `count`-th scenario, from the one at `index`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    /// Reads `I/N`, where I counts from 1.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { index: number - 1, count })
            }
            _ => Err("a shard is I/N, with I from 1 to N, such as 2/4"),
        }
    }
}
