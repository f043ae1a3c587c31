//! Starting a worker, and waiting for its verdict.

use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::worker::{Job, Verdict};
use super::{Failure, Request};
use crate::scenario::Scenario;

const ENDED_EARLY: &str = "the run ended early; is there enough memory?";

/// A run that is under way. Dropping it stops it.
pub(super) struct Run {
    /// Its standard input stays open, to show that this process lives.
    worker: Child,
    answer: Receiver<Result<Verdict, String>>,
}

impl Run {
    pub fn start(scenario: &Scenario, request: &Request) -> Result<Self, Failure> {
        let spawned = (request.worker)().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let worker = spawned.map_err(|error| format!("cannot start a process to run in: {error}"))?;
        let (sender, answer) = mpsc::channel();
        let mut run = Self { worker, answer };
        let (input, output) =
            run.worker.stdin.as_mut().zip(run.worker.stdout.take()).ok_or("the worker has no pipes")?;
        let job = serde_json::to_string(&Job::of(scenario, request.audits))? + "\n";
        // A worker that stops reading has died, which its silence will show.
        input.write_all(job.as_bytes()).ok();

        let listen = move || {
            let answer = serde_json::from_reader(BufReader::new(output));
            sender.send(answer.unwrap_or_else(|_| Err(ENDED_EARLY.to_owned()))).ok()
        };
        thread::Builder::new().spawn(listen).map_err(|error| format!("cannot start threads: {error}"))?;
        Ok(run)
    }

    /// Its verdict, if that comes within some `time`.
    pub fn wait(&self, time: Duration) -> Option<Result<Verdict, Failure>> {
        Some(self.answer.recv_timeout(time).ok()?.map_err(Failure::from))
    }

    pub fn finish(self) -> Result<Verdict, Failure> {
        Ok(self.answer.recv()??)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        // Stopping a worker that has ended changes nothing.
        self.worker.kill().ok();
        self.worker.wait().ok();
    }
}
