//! How the time of a tick grows with the number of bodies.

use serde::Serialize;

use super::report::Run;

/// One frame at 60 Hz.
pub(super) const FRAME_MS: f64 = 1e3 / 60.0;

/// Times that grow more slowly than this power are mostly fixed cost or noise, and predict nothing.
const LEAST_TELLING_EXPONENT: f64 = 0.25;

#[derive(Serialize)]
pub(super) struct Growth {
    pub(super) broad_phase: String,
    /// Time grows as the number of bodies to this power.
    pub(super) exponent: f64,
    /// The most bodies whose median tick fits a frame, if the runs tell.
    pub(super) bodies_at_60_hz: Option<u64>,
    /// Whether that count lies outside those measured.
    pub(super) extrapolated: bool,
}

/// The logarithms of a number of bodies and of a time.
type Point = (f64, f64);

impl Growth {
    /// From one broad phase's runs, in order of size. It takes two.
    pub(super) fn of(runs: &[Run]) -> Option<Self> {
        let points: Vec<Point> =
            runs.iter().filter_map(Run::point).map(|(bodies, ms)| (bodies.ln(), ms.ln())).collect();
        let last_pair = points.len().checked_sub(2)?;
        // The line through the two runs on either side of the frame time, or else the two nearest to it.
        let fitting = points.iter().take_while(|&&(_, time)| time <= FRAME_MS.ln()).count();
        let pair = &points[fitting.saturating_sub(1).min(last_pair)..][..2];
        let ((size, time), local) = (pair[0], slope(pair));
        let extrapolated = fitting == 0 || fitting == points.len();
        let at_frame = (size + (FRAME_MS.ln() - time) / local).exp();
        let is_telling = (!extrapolated || local >= LEAST_TELLING_EXPONENT)
            && runs.iter().all(|run| run.sparse_count().is_none());
        Some(Self {
            broad_phase: runs[0].case.broad_phase.clone(),
            exponent: slope(&points),
            bodies_at_60_hz: is_telling.then_some(at_frame as u64),
            extrapolated,
        })
    }
}

/// Of the least-squares line.
fn slope(points: &[Point]) -> f64 {
    let mean_x = points.iter().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
    let moment =
        |of: fn(&Point) -> f64| points.iter().map(|point| (point.0 - mean_x) * of(point)).sum::<f64>();
    moment(|point| point.1) / moment(|point| point.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn growth(runs: &[(u64, f64)]) -> Option<Growth> {
        Growth::of(&runs.iter().map(|&(bodies, ms)| Run::taking(bodies, ms)).collect::<Vec<_>>())
    }

    #[test]
    fn a_square_law_gives_its_exponent_and_its_count_at_60_hz() {
        let square = growth(&[(100, 0.01), (1_000, 1.0), (10_000, 100.0)]).unwrap();
        assert!((square.exponent - 2.0).abs() < 1e-9);
        assert_eq!((square.bodies_at_60_hz, square.extrapolated), (Some(4_082), false));
    }

    #[test]
    fn a_count_beyond_those_measured_is_marked() {
        let linear = growth(&[(100, 0.1), (1_000, 1.0)]).unwrap();
        assert_eq!((linear.bodies_at_60_hz, linear.extrapolated), (Some(16_666), true));
    }

    #[test]
    fn one_run_or_a_flat_line_predicts_nothing() {
        assert!(growth(&[(100, 0.1)]).is_none());
        assert_eq!(growth(&[(1, 0.1), (2, 0.1)]).unwrap().bodies_at_60_hz, None);
    }
}
