//! Starting a worker, hearing it out, and stopping it when its time is up.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use super::Failure;
use super::sample::{Sample, WARM_UP_TICKS};
use super::timing::Timing;
use super::worker::{Job, Message};

/// Has `worker` do `job`, for at most its `time_limit` from its first tick.
pub(super) fn supervise(mut worker: Command, job: &Job) -> Result<Timing, Failure> {
    let spawned = worker.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|error| format!("cannot start a process to profile in: {error}"))?;
    let heard = converse(&mut child, job);
    // Stopping a worker that has ended changes nothing.
    child.kill().ok();
    let status = child.wait()?;
    let (samples, timed_out) = heard?;

    let cut_short = (samples.len().saturating_sub(WARM_UP_TICKS) as u64) < job.ticks;
    if cut_short && !timed_out {
        return Err(format!(
            "the run of {} bodies ended early ({status}); is there enough memory?",
            job.case.bodies
        )
        .into());
    }
    Ok(Timing { samples, cut_short })
}

/// The ticks that the worker reports, and whether its time ran out.
fn converse(child: &mut Child, job: &Job) -> Result<(Vec<Sample>, bool), Failure> {
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("the worker has no pipes")?;
    // A worker that stops reading has died, which its silence will show.
    input.write_all(&serde_json::to_vec(job)?).ok();
    drop(input);

    let lines = BufReader::new(output).lines().map_while(Result::ok);
    let mut messages = lines.map_while(|line| serde_json::from_str::<Message>(&line).ok());
    if let Some(Message::Failed(why)) = messages.next() {
        return Err(why.into());
    }
    thread::scope(|scope| {
        let (listening, ended) = mpsc::channel::<()>();
        let timer = thread::Builder::new().spawn_scoped(scope, move || {
            ended.recv_timeout(job.time_limit) == Err(RecvTimeoutError::Timeout) && child.kill().is_ok()
        });
        let timer = timer.map_err(|error| format!("cannot start threads: {error}"))?;
        let samples: Result<_, _> = messages.filter_map(Message::into_tick).collect();
        drop(listening);
        Ok((samples?, timer.join().unwrap_or(false)))
    })
}

impl Message {
    fn into_tick(self) -> Option<Result<Sample, String>> {
        match self {
            Self::Ready => None,
            Self::Tick(sample) => Some(Ok(sample)),
            Self::Failed(why) => Some(Err(why)),
        }
    }
}
