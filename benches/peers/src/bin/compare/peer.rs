//! The peers run in a program of their own, so that they can be built for this processor while carom
//! keeps its default build.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use carom::Vector;
use carom_peers::race::Entrant;

/// The program `peer`, which is built when it is first needed.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let this = std::env::current_exe().expect("the program has a path");
    let target = this.with_file_name("native");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--features", "peers", "--bin", "peer", "--manifest-path"])
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml"))
        .envs([("RUSTFLAGS", "-C target-cpu=native"), ("CFLAGS", "-march=native")])
        .env("CARGO_TARGET_DIR", &target)
        .status();
    assert!(status.is_ok_and(|status| status.success()), "the peers cannot be built");
    target.join("release/peer")
});

/// One peer at one job. It waits while the others have their turns.
pub struct Peer {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    /// `job` is some words that the program `peer` knows.
    pub fn start<V: Vector>(job: &str) -> Self {
        let mut command = Command::new(&*PROGRAM);
        command.arg(V::DIM.to_string()).args(job.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().expect("the peer starts");
        Self { answers: BufReader::new(child.stdout.take().expect("it is piped")), child }
    }

    pub fn entrant<V: Vector>(job: &str) -> Box<dyn Entrant> {
        Box::new(Self::start::<V>(job))
    }

    fn answer(&mut self) -> String {
        let mut line = String::new();
        self.answers.read_line(&mut line).expect("the peer answers");
        line.trim().into()
    }

    /// The result of a job that has no ticks.
    pub fn numbers<const N: usize>(mut self) -> [f64; N] {
        let numbers: Vec<f64> = self.finish().split(' ').filter_map(|word| word.parse().ok()).collect();
        numbers.try_into().expect("the peer answers with numbers")
    }
}

impl Entrant for Peer {
    fn tick(&mut self) -> f64 {
        writeln!(self.child.stdin.as_ref().expect("it is piped")).expect("the peer listens");
        self.answer().parse().expect("the peer answers with a time")
    }

    fn finish(&mut self) -> String {
        drop(self.child.stdin.take());
        let work = self.answer();
        assert!(self.child.wait().is_ok_and(|status| status.success()), "the peer failed");
        work
    }
}
