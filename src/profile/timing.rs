//! The ticks of one case, at their best over its repeats.

use super::report::{Case, Run};
use super::sample::{Sample, WARM_UP_TICKS};

#[derive(Default)]
pub(super) struct Timing {
    /// From the first tick of the warm-up.
    pub(super) samples: Vec<Sample>,
    /// Whether the time limit stopped a run.
    pub(super) cut_short: bool,
}

impl Timing {
    /// Takes in another run. A tick does the same work in each, and whatever else the machine is doing can
    /// only add to its time, so the least is the truest.
    pub(super) fn merge(&mut self, other: Self) {
        let mut samples = other.samples.into_iter();
        for (best, sample) in self.samples.iter_mut().zip(&mut samples) {
            if sample.ms < best.ms {
                *best = sample;
            }
        }
        self.samples.extend(samples);
        self.cut_short |= other.cut_short;
    }

    /// The figures of a run that was to time this many `ticks`.
    pub(super) fn into_run(self, case: Case, ticks: u64) -> Run {
        // Of a run cut short in its warm-up, the last tick is the best guide there is.
        let warm = &self.samples[WARM_UP_TICKS.min(self.samples.len().saturating_sub(1))..];
        let is_whole = self.samples.len().saturating_sub(WARM_UP_TICKS) as u64 == ticks;
        Run::new(case, warm, !is_whole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broad_phase::Method;

    #[test]
    fn each_tick_counts_at_its_quickest() {
        let mut timing = Timing::default();
        for ticks in [&[1.0, 50.0, 9.0][..], &[70.0, 2.0, 9.0], &[3.0]] {
            let samples = [0.0; WARM_UP_TICKS].iter().chain(ticks).map(|&ms| Sample::taking(ms)).collect();
            timing.merge(Timing { samples, cut_short: ticks.len() < 3 });
        }
        let run = timing.into_run(Case::new(1, Method::default(), 1), 3);
        assert_eq!((run.tick_ms.median, run.tick_ms.mean, run.cut_short), (Some(2.0), Some(4.0), false));
    }
}
