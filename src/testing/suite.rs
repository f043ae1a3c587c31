//! Many scenarios: finding them, sharing them out, and checking them side by side.

use std::collections::BTreeSet;
use std::io;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use walkdir::{DirEntry, WalkDir};

use super::golden::{GOLDEN_EXTENSION, pending_path};
use super::run::ScenarioFile;
use super::{Report, Run, Verdict};
use crate::files::{cannot, is_dash, printable_path};
use crate::scenario::no_such_case;
use crate::threads;

/// The scenarios under some paths.
pub(crate) struct Suite {
    /// In order of path, each once.
    pub(crate) scenarios: Vec<ScenarioFile>,
    /// Every golden log that was come across, with a scenario or without.
    golden_logs: BTreeSet<PathBuf>,
}

/// The files that a search has found so far.
#[derive(Default)]
struct Found {
    scenarios: BTreeSet<PathBuf>,
    golden_logs: BTreeSet<PathBuf>,
}

/// One run, and what came of it.
pub(crate) struct Checked<'a> {
    pub(crate) run: Run<'a>,
    pub(crate) report: Report,
    pub(crate) time: Duration,
}

impl Found {
    fn under(roots: &[PathBuf]) -> io::Result<Self> {
        let mut found = Self::default();
        for root in roots {
            if !is_dash(root)
                && root.metadata().map_err(|error| cannot("read", &printable_path(root), &error))?.is_dir()
            {
                found.search(root)?;
            } else if !is_log(root) {
                // A shell's `scenarios/*` names the logs too.
                found.scenarios.insert(root.clone());
            }
        }
        Ok(found)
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
            self.scenarios.insert(file.into());
        } else if is_golden(file) {
            self.golden_logs.insert(file.into());
        }
    }
}

impl Suite {
    /// Finds each `.ron` file under the folders among `roots`. Any other root is taken as a scenario.
    pub(crate) fn find(roots: &[PathBuf]) -> io::Result<Self> {
        let (Found { scenarios, golden_logs }, mut seen) = (Found::under(roots)?, BTreeSet::new());
        let scenarios =
            scenarios.iter().filter(|path| seen.insert(identity(path))).map(|path| ScenarioFile::load(path));
        Ok(Self { scenarios: scenarios.collect(), golden_logs })
    }

    fn all_runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.scenarios.iter().flat_map(ScenarioFile::runs)
    }

    /// Every file that a run may read, or write a log to.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let found = self.scenarios.iter().map(|file| &file.path).chain(&self.golden_logs);
        let logs =
            self.all_runs().map(|run| run.golden_path()).flat_map(|golden| [pending_path(&golden), golden]);
        found.cloned().chain(logs).collect()
    }

    /// The golden logs that belong to no scenario or case.
    pub(crate) fn orphans(&self) -> impl Iterator<Item = &PathBuf> {
        let owned = BTreeSet::from_iter(self.all_runs().map(|run| identity(&run.golden_path())));
        self.golden_logs.iter().filter(move |log| !owned.contains(&identity(log)))
    }

    /// Each scenario and each case, or only the cases of one name.
    pub(crate) fn runs(&self, case: Option<&str>) -> Result<Vec<Run<'_>>, String> {
        let Some(case) = case else { return Ok(self.all_runs().collect()) };
        let runs = Vec::from_iter(self.scenarios.iter().filter_map(|file| file.run_of(case)));
        let known = BTreeSet::from_iter(self.all_runs().filter_map(|run| run.case));
        if runs.is_empty() { Err(no_such_case(case, &Vec::from_iter(known))) } else { Ok(runs) }
    }
}

impl Shard {
    /// Its share of some `runs`, each as it is or with each of some `seeds`.
    pub(crate) fn of<'a>(
        self,
        runs: Vec<Run<'a>>,
        seeds: Option<Seeds>,
    ) -> impl ExactSizeIterator<Item = Run<'a>> + Send {
        let each = seeds.as_ref().map_or(1, |seeds| (seeds.0.end() - seeds.0.start()) as usize + 1);
        let seed = move |number: usize| seeds.as_ref().map(|seeds| seeds.0.start() + (number % each) as u64);
        (self.index..runs.len() * each)
            .step_by(self.count)
            .map(move |number| Run { seed: seed(number), ..runs[number / each] })
    }
}

/// Runs may finish this far ahead of the one that is awaited.
const RUNS_AHEAD: usize = 4096;

/// Checks some `runs` in parallel, and hands each to `see` in order, as soon as it can.
pub(crate) fn check_all<'a>(
    runs: impl ExactSizeIterator<Item = Run<'a>> + Send,
    check: &(dyn Fn(Run) -> Report + Sync),
    mut see: impl FnMut(Checked<'a>),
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
                    sender.send(Checked::of(run, check)).ok();
                }
            };
            thread::Builder::new().spawn_scoped(scope, work).ok()
        };
        if (0..wanted).map_while(start).count() == 0 {
            while let Some((run, _)) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
                in_order.recv().ok();
                see(Checked::of(run, check));
            }
        }
        drop(jobs);
        in_order.into_iter().flatten().for_each(see);
    });
}

impl<'a> Checked<'a> {
    fn of(run: Run<'a>, check: &(dyn Fn(Run) -> Report + Sync)) -> Self {
        let started = Instant::now();
        let report = catch_unwind(AssertUnwindSafe(|| check(run))).unwrap_or_else(|_| {
            let mut report = Report::default();
            report.add(Verdict::Broken, "carom panicked on this scenario, which is a bug in carom.");
            report
        });
        Self { run, report, time: started.elapsed() }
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
