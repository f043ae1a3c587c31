//! One pass over constraints, eight pairs of bodies at a time.
//!
//! The pairs of a batch share no body, and lanes are only added, multiplied, divided and compared. So any vector
//! instructions give the same bits. The unit of time is the substep.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};

use super::batches::{Batch, Batches, LANES, Wide, WideBound, WideRow};
use crate::dynamics::solver::problem::LOCKED;

/// A contact is a spring and a damper (Catto, "Soft Constraints", GDC 2011), of one radian a substep. That is softer than one
/// pass of rigid impulses, and so can only take energy, however tall the stack.
const DAMPING_RATIO: f32 = 10.0;

/// A body's weighted change of velocity since the step began: now, a substep ago, and summed over the substeps.
#[derive(Clone, Copy)]
pub(super) struct BodyState<const N: usize> {
    pub velocity: [f32; N],
    pub earlier: [f32; N],
    pub shift: [f32; N],
}

impl<const N: usize> BodyState<N> {
    /// As the first substep begins.
    pub fn moving(velocity: [f32; N]) -> Self {
        Self { velocity, earlier: [0.0; N], shift: [0.0; N] }
    }

    /// Moves it for a substep.
    #[inline]
    pub fn advance(&mut self) {
        (0..N).for_each(|index| self.shift[index] += self.velocity[index]);
    }

    /// Adds gravity and the warm start, which together are what the last substep added. Before that, it keeps only the
    /// share `kept` of its velocity. The first substep begins with both in place.
    #[inline]
    pub fn begin_substep(&mut self, number: u32, kept: f32) {
        for (now, before) in self.velocity.iter_mut().zip(&mut self.earlier).filter(|_| number > 0) {
            (*now, *before) = (*now * kept + (*now - *before), *now * kept);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// Applies the impulses that the rows have.
    WarmStart,
    /// With the bias that pushes overlaps apart.
    Solve,
    /// Without it, once the bodies have moved for so many substeps.
    Relax(f32),
}

type Pair<S, const N: usize> = [[f32x8<S>; N]; 2];

impl<const N: usize> Batches<N> {
    pub fn run(&mut self, level: Level, pass: Pass, bodies: &mut [BodyState<N>]) {
        fearless_simd::dispatch!(level, simd => self.run_with(simd, pass, bodies));
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, pass: Pass, bodies: &mut [BodyState<N>]) {
        let (mut constraints, mut rows, mut impulses) =
            (&mut self.constraints[..], &self.rows[..], &mut self.impulses[..]);
        let (wedged, torn) = (f32x8::splat(simd, self.wedged), f32x8::splat(simd, self.torn));
        for batch in &self.batches {
            let own = constraints.split_off_mut(..batch.constraints as usize).unwrap_or_default();
            if let Pass::Relax(elapsed) = pass {
                let (shifts, mut rows) = (gather(simd, batch, bodies, |body| &body.shift), rows);
                for constraint in &mut *own {
                    if let WideBound::Push { first_gap, gap, .. }
                    | WideBound::Fixed { first_gap, gap, .. }
                    | WideBound::Spring { first_gap, gap, .. } = &mut constraint.bound
                    {
                        let moved = wide(simd, &rows[0].bias) * elapsed + rate(simd, &rows[0], &shifts);
                        *gap = (wide(simd, first_gap) + moved).to_array();
                    }
                    rows = &rows[constraint.rows()..];
                }
            }
            let (mut velocities, mut load) =
                (gather(simd, batch, bodies, |body| &body.velocity), f32x8::splat(simd, 0.0));
            for constraint in own {
                let (count, mass) = (constraint.rows(), wide(simd, &constraint.mass));
                let (rows, known) = (
                    rows.split_off(..count).unwrap_or_default(),
                    impulses.split_off_mut(..count).unwrap_or_default(),
                );
                match (pass, &constraint.bound) {
                    (Pass::WarmStart, _) => {
                        for (row, impulse) in rows.iter().zip(known) {
                            apply(simd, row, wide(simd, impulse), &mut velocities);
                        }
                    }
                    (_, WideBound::Push { gap, give, .. }) => {
                        let spring = matches!(pass, Pass::Solve).then_some([wide(simd, give) * mass, wedged]);
                        load = push(
                            simd,
                            (&rows[0], &mut known[0]),
                            [mass, wide(simd, gap)],
                            spring,
                            &mut velocities,
                        );
                    }
                    (Pass::Solve, WideBound::Fixed { gap, give, .. }) => {
                        let stiffness =
                            (mass * wide(simd, give)).simd_gt(torn).select(torn / wide(simd, give), mass);
                        let law = [wide(simd, gap), stiffness, mass * (2.0 * DAMPING_RATIO)];
                        pull(simd, (&rows[0], &mut known[0]), mass, law, &mut velocities);
                    }
                    (Pass::Solve, WideBound::Spring { gap, stiffness, damping, .. }) => {
                        let law = [wide(simd, gap), wide(simd, stiffness), wide(simd, damping)];
                        pull(simd, (&rows[0], &mut known[0]), mass, law, &mut velocities);
                    }
                    (_, WideBound::Spring { .. }) => {}
                    // The rows of a loop may never agree, and would wind each other up without end.
                    (_, WideBound::Fixed { .. }) => {
                        resist::<S, N, 1>(simd, (rows, known), [mass, torn * LOCKED as f32], &mut velocities)
                    }
                    (_, WideBound::Motor { limit }) => {
                        resist::<S, N, 1>(simd, (rows, known), [mass, wide(simd, limit)], &mut velocities)
                    }
                    (_, WideBound::Cone { coefficient, .. }) => {
                        let bounds = [mass, wide(simd, coefficient) * load];
                        match count {
                            1 => resist::<S, N, 1>(simd, (rows, known), bounds, &mut velocities),
                            2 => resist::<S, N, 2>(simd, (rows, known), bounds, &mut velocities),
                            _ => resist::<S, N, 3>(simd, (rows, known), bounds, &mut velocities),
                        }
                    }
                }
            }
            scatter(batch, bodies, &velocities);
        }
    }
}

/// Solves a row that can only push, and returns its impulse. An open gap may close within the substep.
///
/// A `spring` has the impulse beyond which it is rigid, and that beyond which it [no longer pushes out](Batches::wedged).
#[inline(always)]
fn push<S: Simd, const N: usize>(
    simd: S,
    (row, impulse): (&WideRow<N>, &mut Wide),
    [mass, gap]: [f32x8<S>; 2],
    spring: Option<[f32x8<S>; 2]>,
    velocities: &mut Pair<S, N>,
) -> f32x8<S> {
    // The substeps in which the spring would close a gap, and the share of its impulse that it lets go in each.
    let relaxation = 2.0 * DAMPING_RATIO + 1.0;
    let softness = 1.0 / (1.0 + relaxation);
    let (known, rate) = (wide(simd, impulse), wide(simd, &row.bias) + rate(simd, row, velocities));
    let closed = match spring {
        Some([most, wedged]) => {
            let overlap = known.simd_gt(most.max(wedged)).select(f32x8::splat(simd, 0.0), gap);
            mass * (rate + overlap * relaxation.recip()) * (1.0 - softness)
                + known.simd_lt(most).select(known, most) * softness
        }
        None => mass * rate,
    };
    let excess = gap.simd_gt(0.0).select(mass * (rate + gap), closed);
    let step = -excess.simd_lt(known).select(excess, known);
    apply(simd, row, step, velocities);
    *impulse = (known + step).to_array();
    known + step
}

/// Solves a row that is a spring either way, by the implicit Euler method.
#[inline(always)]
fn pull<S: Simd, const N: usize>(
    simd: S,
    (row, impulse): (&WideRow<N>, &mut Wide),
    mass: f32x8<S>,
    [stretch, stiffness, damping]: [f32x8<S>; 3],
    velocities: &mut Pair<S, N>,
) {
    let (known, rate) = (wide(simd, impulse), wide(simd, &row.bias) + rate(simd, row, velocities));
    let resistance = stiffness + damping;
    let step =
        -(stiffness * stretch + resistance * rate + known) * (mass / (mass + resistance + f32::MIN_POSITIVE));
    apply(simd, row, step, velocities);
    *impulse = (known + step).to_array();
}

/// Solves the rows of friction, whose impulses together are no longer than `limit`.
#[inline(always)]
fn resist<S: Simd, const N: usize, const K: usize>(
    simd: S,
    (rows, impulses): (&[WideRow<N>], &mut [Wide]),
    [mass, limit]: [f32x8<S>; 2],
    velocities: &mut Pair<S, N>,
) {
    let (mut wanted, mut squared) = ([limit; K], f32x8::splat(simd, 0.0));
    for index in 0..K {
        let row = &rows[index];
        wanted[index] =
            wide(simd, &impulses[index]) - mass * (wide(simd, &row.bias) + rate(simd, row, velocities));
        squared += wanted[index] * wanted[index];
    }
    if K == 1 {
        let below = wanted[0].simd_lt(limit).select(wanted[0], limit);
        wanted[0] = below.simd_gt(-limit).select(below, -limit);
    } else {
        let scale = squared.simd_gt(limit * limit).select(limit / squared.sqrt(), f32x8::splat(simd, 1.0));
        for impulse in &mut wanted {
            *impulse *= scale;
        }
    }
    for index in 0..K {
        apply(simd, &rows[index], wanted[index] - wide(simd, &impulses[index]), velocities);
        impulses[index] = wanted[index].to_array();
    }
}

#[inline(always)]
fn wide<S: Simd>(simd: S, values: &Wide) -> f32x8<S> {
    f32x8::load_array(simd, *values)
}

#[inline(always)]
fn rate<S: Simd, const N: usize>(simd: S, row: &WideRow<N>, pair: &Pair<S, N>) -> f32x8<S> {
    let mut sums =
        [wide(simd, &row.jacobian[0][0]) * pair[0][0], wide(simd, &row.jacobian[1][0]) * pair[1][0]];
    for (index, jacobian) in row.jacobian[0].iter().enumerate().skip(1) {
        sums[0] += wide(simd, jacobian) * pair[0][index];
        sums[1] += wide(simd, &row.jacobian[1][index]) * pair[1][index];
    }
    sums[0] + sums[1]
}

#[inline(always)]
fn apply<S: Simd, const N: usize>(simd: S, row: &WideRow<N>, impulse: f32x8<S>, pair: &mut Pair<S, N>) {
    for (jacobian, body) in row.jacobian.iter().zip(pair) {
        for index in 0..N {
            body[index] += wide(simd, &jacobian[index]) * impulse;
        }
    }
}

#[inline(always)]
fn gather<S: Simd, const N: usize>(
    simd: S,
    batch: &Batch,
    bodies: &[BodyState<N>],
    part: impl Fn(&BodyState<N>) -> &[f32; N],
) -> Pair<S, N> {
    let mut pair = [[f32x8::splat(simd, 0.0); N]; 2];
    for (places, side) in batch.bodies.iter().zip(&mut pair) {
        let mut parts = [&[0.0; N]; LANES];
        for lane in 0..LANES {
            parts[lane] = bodies.get(places[lane] as usize).map_or(parts[lane], &part);
        }
        for (index, lanes) in side.iter_mut().enumerate() {
            *lanes = f32x8::from_fn(simd, |lane| parts[lane][index]);
        }
    }
    pair
}

#[inline(always)]
fn scatter<S: Simd, const N: usize>(batch: &Batch, bodies: &mut [BodyState<N>], pair: &Pair<S, N>) {
    for (places, side) in batch.bodies.iter().zip(pair) {
        for (lane, &place) in places.iter().enumerate() {
            if let Some(body) = bodies.get_mut(place as usize) {
                body.velocity = std::array::from_fn(|index| side[index].as_array()[lane]);
            }
        }
    }
}
