//! The results of `carom test` as JUnit XML, which CI services display.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::files::Output;
use crate::testing::Verdict;
use crate::testing::suite::Checked;

pub(super) fn write(cases: &[Checked], mut output: Output) -> io::Result<()> {
    let mut suite = TestSuite::new("scenarios");
    suite.set_time(cases.iter().map(|case| case.time).sum()).add_test_cases(cases.iter().map(test_case));
    let mut report = Report::new("carom");
    report.add_test_suite(suite);
    output.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())?;
    output.commit()
}

fn test_case(Checked { run, report, time }: &Checked) -> TestCase {
    let non_success = |kind| {
        let mut status = TestCaseStatus::non_success(kind);
        status.set_message(report.gist()).set_description(report.to_string());
        status
    };
    let status = match report.verdict {
        Verdict::Passed | Verdict::Accepted => TestCaseStatus::success(),
        Verdict::Failed => non_success(NonSuccessKind::Failure),
        Verdict::Broken => non_success(NonSuccessKind::Error),
    };
    let mut case = TestCase::new(run.name(), status);
    case.set_classname("carom").set_time(*time);
    if !report.warnings.is_empty() {
        case.set_system_err(report.warnings.join("\n"));
    }
    case
}
