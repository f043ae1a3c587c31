//! Many scenarios: finding them, sharing them out, and checking them side by side.

use std::collections::BTreeSet;
use std::io;
use std::ops::RangeInclusive;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, Mutex, mpsc};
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
    pub(crate) seed: Option<u64>,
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

    /// The runs of `shard`: each scenario as it is, or with each of some `seeds`.
    pub(crate) fn runs(
        &self,
        seeds: Option<&Seeds>,
        shard: Shard,
    ) -> impl ExactSizeIterator<Item = Run<'_>> + Send {
        let each = seeds.map_or(1, |seeds| (seeds.0.end() - seeds.0.start()) as usize + 1);
        let run = move |number: usize| {
            (&*self.scenarios[number / each], seeds.map(|seeds| seeds.0.start() + (number % each) as u64))
        };
        (shard.index..self.scenarios.len() * each).step_by(shard.count).map(run)
    }
}

/// A scenario, and a seed in place of its own.
pub(crate) type Run<'a> = (&'a Path, Option<u64>);

/// Runs may finish this far ahead of the one that is awaited.
const RUNS_AHEAD: usize = 4096;

/// Checks some `runs` in parallel, and hands each to `see` in order, as soon as it can.
pub(crate) fn check_all<'a>(
    checker: Checker,
    runs: impl ExactSizeIterator<Item = Run<'a>> + Send,
    mut see: impl FnMut(Case<'a>),
) {
    let (wanted, (awaited, in_order)) = (threads::count().min(runs.len()), mpsc::sync_channel(RUNS_AHEAD));
    // Each job says, in its turn, where its result will come.
    let jobs = Mutex::new(runs.map_while(move |run| {
        let (sender, receiver) = mpsc::channel();
        awaited.send(receiver).ok().map(|()| (run, sender))
    }));
    let jobs = Arc::new(jobs);
    // Not rayon's threads: one that waits inside a simulation would start the next scenario on top of it.
    thread::scope(|scope| {
        let start = |_| {
            let jobs = jobs.clone();
            let work = move || {
                while let Some((run, sender)) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
                    sender.send(Case::check(checker, run)).ok();
                }
            };
            thread::Builder::new().spawn_scoped(scope, work).ok()
        };
        if (0..wanted).map_while(start).count() == 0 {
            while let Some((run, _)) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
                in_order.recv().ok();
                see(Case::check(checker, run));
            }
        }
        drop(jobs);
        in_order.into_iter().flatten().for_each(see);
    });
}

impl<'a> Case<'a> {
    fn check(checker: Checker, (path, seed): Run<'a>) -> Self {
        let started = Instant::now();
        let report = catch_unwind(|| checker.report_on(path, seed)).unwrap_or_else(|_| {
            let mut report = Report::default();
            report.add(Verdict::Broken, "carom panicked on this scenario, which is a bug in carom.");
            report
        });
        Self { path, seed, report, time: started.elapsed() }
    }

    /// It is safe to print.
    pub(crate) fn name(&self) -> String {
        printable_path(self.path) + &self.seed.map_or(String::new(), |seed| format!(" --seed {seed}"))
    }
}

/// Some seeds, both ends included.
#[derive(Clone, Debug)]
pub(crate) struct Seeds(RangeInclusive<u64>);

impl FromStr for Seeds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
        match (first.parse::<u64>(), last.parse()) {
            (Ok(first), Ok(last)) if first <= last && last - first < u32::MAX.into() => {
                Ok(Self(first..=last))
            }
            _ => Err("seeds are FIRST..LAST, both included, such as 1..500, and at most 4 billion"),
        }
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

/// Every `count`-th run, from the one at `index`.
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
