//! Peak memory, measured in a child process so that nothing else has raised it.

use std::process::Command;

use carom::Vector;
use carom::glam::{DVec2, DVec3};
use carom_peers::race::cell;
use carom_peers::scenes::balls::{Balls, SETTLING_TICKS};

use crate::{Field, MILLION};

/// Set in the child, to the number of axes.
const CHILD_VARIABLE: &str = "CAROM_PEERS_MEMORY_CHILD";

pub fn peak<V: Vector>(_: Field) {
    let program = std::env::current_exe().expect("the program has a path");
    let status = Command::new(program).env(CHILD_VARIABLE, V::DIM.to_string()).status();
    assert!(status.is_ok_and(|status| status.success()), "the child process failed");
}

/// Prints a row if this process is the child, and says whether it is.
pub fn run_if_child() -> bool {
    match std::env::var(CHILD_VARIABLE).as_deref() {
        Ok("2") => print_row::<DVec2>(),
        Ok("3") => print_row::<DVec3>(),
        _ => return false,
    }
    true
}

fn print_row<V: Vector>() {
    let mut simulation = Balls::<V>::gas(MILLION).simulation(1);
    (0..SETTLING_TICKS).try_for_each(|_| simulation.step()).expect("the gas is valid");
    println!("| {}D gas | {} |", V::DIM, cell(peak_bytes().map(|bytes| (bytes / MILLION as f64).round())));
}

/// The most that this process has had resident. Only Linux tells.
fn peak_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let field = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(field.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0)
}
