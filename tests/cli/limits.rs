//! A machine that is short of memory or threads.

use crate::support::{GAS, Project, Ran};

/// Runs `carom` with so many megabytes of address space.
fn within(megabytes: u32, project: &Project, arguments: &str) -> Ran {
    Ran::from(&mut project.script(&format!("ulimit -v {}; exec carom {arguments}", megabytes << 10)))
}

#[test]
fn a_swarm_too_large_for_memory_is_status_2_and_keeps_the_earlier_file() {
    let project = Project::with("x.ron", GAS.replace("(20, 20)", "(1e5, 1e5)").replace("100", "20_000_000"));
    project.write("log", "earlier");
    within(300, &project, "run x.ron -o log").exits(2).says("error: out of memory");
    assert_eq!(project.read("log"), "earlier");
}

#[test]
fn a_long_list_in_the_wrong_place_is_refused_in_little_memory() {
    let zeros = format!("[{}]", "0,".repeat(2_000_000));
    for (field, cause) in [
        (format!("gravity: {zeros}"), "not 2000000"),
        (format!("bodies: {zeros}"), "expected named fields"),
        (format!("slop: {zeros}"), "must be a number"),
        (format!("arena: ({})", "min:0,".repeat(1_000_000)), "duplicate field"),
    ] {
        let project = Project::with("x.ron", format!("(dimensions: 2, ticks: 1, {field})"));
        within(64, &project, "run x.ron").exits(2).says(cause);
    }
}

#[test]
fn with_no_threads_to_be_had_work_goes_on_unless_they_were_asked_for() {
    let crowd = GAS.replace("(20, 20)", "(150, 150)").replace("100", "5000");
    let project = Project::with("x.ron", crowd.replace("ticks: 20", "ticks: 3, golden: false"));
    // No system has room for such a stack.
    let starved =
        |arguments| Ran::from(project.command(arguments).env("RUST_MIN_STACK", (1u64 << 60).to_string()));
    assert_eq!(starved("run x.ron").exits(0).stdout, project.carom("run x.ron").exits(0).stdout);
    starved("test x.ron").exits(0).prints("passed");
    for arguments in ["run x.ron --threads 2", "test x.ron --threads 2", "verify x.ron", "profile x.ron"] {
        starved(arguments).exits(2).says("cannot start threads");
    }
    project.carom("test x.ron --threads 2").exits(0).prints("passed");
}
