//! The file of `--report`: every verdict and every finding, as one JSON object.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::files::Output;
use crate::log::Diff;
use crate::testing::suite::Checked;
use crate::testing::{Outcome, Verdict};

#[derive(Serialize)]
struct File<T> {
    format: &'static str,
    version: u32,
    passed: bool,
    #[serde(flatten)]
    contents: T,
}

#[derive(Serialize)]
struct OfRun<'a> {
    scenario: String,
    case: Option<&'a str>,
    expectations: &'a [Outcome],
}

#[derive(Serialize)]
struct OfTest<'a> {
    runs: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    run: OfRun<'a>,
    seed: Option<u64>,
    passed: bool,
    verdict: Verdict,
    /// The line of the summary, for a run that did not pass.
    message: Option<String>,
    diff: Option<&'a Diff>,
    page: Option<String>,
}

pub(super) fn write_run(
    output: &mut Output,
    scenario: &Path,
    case: Option<&str>,
    expectations: &[Outcome],
) -> io::Result<()> {
    let run = OfRun { scenario: scenario.to_string_lossy().into(), case, expectations };
    write(output, expectations.iter().all(|outcome| outcome.passed), run)
}

pub(super) fn write_test(mut output: Output, all: &[Checked]) -> io::Result<()> {
    let entries = all.iter().map(|Checked { run, report, .. }| Entry {
        run: OfRun {
            scenario: run.file.path.to_string_lossy().into(),
            case: run.case,
            expectations: &report.outcomes,
        },
        seed: run.seed,
        passed: !report.verdict.is_bad(),
        verdict: report.verdict,
        message: report.verdict.is_bad().then(|| report.gist()),
        diff: report.diff(),
        page: report.page.as_ref().map(|page| page.to_string_lossy().into()),
    });
    let runs = Vec::from_iter(entries);
    write(&mut output, runs.iter().all(|entry| entry.passed), OfTest { runs })?;
    output.commit()
}

fn write(output: &mut Output, passed: bool, contents: impl Serialize) -> io::Result<()> {
    let file = File { format: "carom-report", version: 1, passed, contents };
    output.write_all((serde_json::to_string(&file)? + "\n").as_bytes())
}
