//! Constraints in single precision, laid out for vector lanes.

use crate::dynamics::solver::problem::{Bound, Constraints, NOWHERE, Row};
use crate::geometry::NEGLIGIBLE;

pub(super) const LANES: usize = 8;

pub(super) type Wide = [f32; LANES];

/// The units of the lanes, so that single precision has the range for any scene.
#[derive(Clone, Copy)]
pub(super) struct Units {
    pub root_of_mass: f64,
    pub speed: f64,
    pub time: f64,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct WideRow<const N: usize> {
    pub jacobian: [[Wide; N]; 2],
    pub bias: Wide,
}

#[derive(Clone, Copy)]
pub(super) enum WideBound {
    /// Its gap as the step began, and as the bodies now stand. It is a spring for its `give`, and then rigid.
    Push { first_gap: Wide, gap: Wide, give: Wide },
    /// So many `rows`, which the last push bounds.
    Cone { rows: u32, coefficient: Wide },
    /// A joint's error, likewise. It is a spring either way, and should give by no more than its `give`.
    Fixed { first_gap: Wide, gap: Wide, give: Wide },
    /// A true spring's stretch, likewise.
    Spring { first_gap: Wide, gap: Wide, stiffness: Wide, damping: Wide },
    /// The greatest impulse, either way.
    Motor { limit: Wide },
}

#[derive(Clone, Copy)]
pub(super) struct WideConstraint {
    pub mass: Wide,
    pub bound: WideBound,
}

/// Up to eight pairs that share no body.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    /// A body that nothing moves is [`NOWHERE`], as are both in a lane that is not used.
    pub bodies: [[u32; LANES]; 2],
    /// How many constraints it has.
    pub constraints: u32,
}

/// Each batch's constraints follow those of the one before, and likewise each constraint's rows.
#[derive(Default)]
pub(super) struct Batches<const N: usize> {
    pub batches: Vec<Batch>,
    pub constraints: Vec<WideConstraint>,
    pub rows: Vec<WideRow<N>>,
    /// One for each row.
    pub impulses: Vec<Wide>,
    /// A contact with a greater impulse is taken to have no room. It holds its depth, since pushing out would wind up without end.
    pub wedged: f32,
    /// A joint is no stiffer than bears this impulse within its give. In a wedge, it would otherwise pull harder with each shorter step.
    pub torn: f32,
    /// Of each point's load, over its effective mass and its give, with the step as the unit of time: the sum, and the sum of the squares.
    pub loads: [f64; 2],
}

/// One lane of the last batch, as a pair's constraints are put in it. Those of a batch must be alike in kind and order, though
/// some pairs may have more.
pub(super) struct Lane<'a, const N: usize> {
    batches: &'a mut Batches<N>,
    index: usize,
    next_constraint: usize,
    next_row: usize,
    units: Units,
    /// The gap and the give of the next row.
    pub spring: [f64; 2],
    /// Its stiffness and its damping, if it is a true spring.
    pub elastic: [f64; 2],
}

impl WideConstraint {
    #[inline(always)]
    pub fn rows(&self) -> usize {
        if let WideBound::Cone { rows, .. } = self.bound { rows as usize } else { 1 }
    }
}

impl<const N: usize> Batches<N> {
    pub fn clear(&mut self) {
        self.batches.clear();
        self.constraints.clear();
        self.rows.clear();
        self.impulses.clear();
        self.loads = [0.0; 2];
    }

    /// Adds a batch, of some `pairs` that each come with their two bodies. It has each of them `fill` a lane.
    #[inline(always)]
    pub fn add_batch<T>(
        &mut self,
        pairs: impl Iterator<Item = (T, [u32; 2])>,
        units: Units,
        mut fill: impl FnMut(T, &mut Lane<'_, N>),
    ) {
        let (next_constraint, next_row, mut bodies) =
            (self.constraints.len(), self.rows.len(), [[NOWHERE; LANES]; 2]);
        for (index, (pair, places)) in (0..LANES).zip(pairs) {
            (bodies[0][index], bodies[1][index]) = places.into();
            fill(
                pair,
                &mut Lane {
                    batches: self,
                    index,
                    next_constraint,
                    next_row,
                    units,
                    spring: [0.0; 2],
                    elastic: [0.0; 2],
                },
            );
        }
        self.batches.push(Batch { bodies, constraints: (self.constraints.len() - next_constraint) as u32 });
        self.prepare(next_constraint, next_row);
    }

    #[cold]
    fn add_row(&mut self) {
        self.rows.push(WideRow { jacobian: [[[0.0; LANES]; N]; 2], bias: [0.0; LANES] });
        self.impulses.push([0.0; LANES]);
    }

    /// Finds the effective masses of the last constraints, as [`Constraints::add`] does in a problem, and adds up their loads.
    /// Until now each `mass` has held the least that its inverse may be.
    fn prepare(&mut self, first: usize, mut row: usize) {
        let mut loads = [[0.0; LANES]; 2];
        for constraint in &mut self.constraints[first..] {
            let (rows, mut greatest) = (&self.rows[row..row + constraint.rows()], constraint.mass);
            for one in rows {
                let sum = rows.iter().fold([0.0; LANES], |sum, other| {
                    each(sum, one.coupling(other), |sum, it| sum + it.abs())
                });
                greatest = each(greatest, sum, |a, b| if a > b { a } else { b });
            }
            constraint.mass = greatest.map(|it| if it > 0.0 { 1.0 / it } else { 0.0 });
            if let WideBound::Push { give, .. } | WideBound::Fixed { give, .. } = constraint.bound {
                let per_impulse =
                    each(greatest, give, |inverse_mass, give| inverse_mass / give.max(f32::MIN_POSITIVE));
                let most =
                    if matches!(constraint.bound, WideBound::Push { .. }) { self.wedged } else { self.torn };
                let load = each(self.impulses[row], per_impulse, |impulse, it| impulse.abs().min(most) * it);
                loads =
                    [each(loads[0], load, |sum, it| sum + it), each(loads[1], load, |sum, it| sum + it * it)];
            }
            row += rows.len();
        }
        for (sum, lanes) in self.loads.iter_mut().zip(loads) {
            *sum += f64::from(lanes.iter().sum::<f32>());
        }
    }

    /// Changes the unit of time to a substep, of which the present one has `count`.
    pub fn divide_time(&mut self, count: f32) {
        (self.wedged, self.torn) = (self.wedged / count, self.torn / count);
        self.impulses.as_flattened_mut().iter_mut().for_each(|impulse| *impulse /= count);
        for constraint in &mut self.constraints {
            let scale = |values: &mut Wide, factor: f32| values.iter_mut().for_each(|value| *value *= factor);
            match &mut constraint.bound {
                WideBound::Push { first_gap, gap, give } | WideBound::Fixed { first_gap, gap, give } => {
                    scale(first_gap, count);
                    scale(give, count);
                    *gap = *first_gap;
                }
                WideBound::Spring { first_gap, gap, stiffness, damping } => {
                    scale(first_gap, count);
                    scale(stiffness, (count * count).recip());
                    scale(damping, count.recip());
                    *gap = *first_gap;
                }
                WideBound::Motor { limit } => scale(limit, count.recip()),
                WideBound::Cone { .. } => {}
            }
        }
    }
}

impl<const N: usize> WideRow<N> {
    /// What a unit impulse of the `other` adds to its rate.
    #[inline(always)]
    fn coupling(&self, other: &Self) -> Wide {
        let parts = self.jacobian.as_flattened().iter().zip(other.jacobian.as_flattened());
        parts.fold([0.0; LANES], |sum, (&a, &b)| each(sum, each(a, b, |a, b| a * b), |sum, it| sum + it))
    }
}

impl<const N: usize> Lane<'_, N> {
    /// The first wide row that it has yet to fill, and its place in that.
    pub fn place(&self) -> [u32; 2] {
        [self.next_row as u32, self.index as u32]
    }
}

impl<const N: usize> Constraints<N> for Lane<'_, N> {
    #[inline(always)]
    fn next_row(&self) -> u32 {
        self.next_row as u32
    }

    #[inline(always)]
    fn add(
        &mut self,
        _: [u32; 2],
        rows: impl IntoIterator<Item = Row<N>>,
        bound: Bound,
        [mobility, _]: [f64; 2],
    ) {
        let (batches, lane, first, none) =
            (&mut *self.batches, self.index % LANES, self.next_row, [0.0; LANES]);
        let Units { root_of_mass, speed, time } = self.units;
        let (mass, per_speed) = (root_of_mass * root_of_mass, 1.0 / speed);
        for row in rows {
            if self.next_row == batches.rows.len() {
                batches.add_row();
            }
            let wide = &mut batches.rows[self.next_row];
            for (parts, lanes) in row.jacobian.iter().zip(&mut wide.jacobian) {
                (0..N).for_each(|index| lanes[index][lane] = (parts[index] * root_of_mass) as f32);
            }
            wide.bias[lane] = (row.bias * per_speed) as f32;
            batches.impulses[self.next_row][lane] = (row.impulse * (per_speed / mass)) as f32;
            self.next_row += 1;
        }
        if self.next_constraint == batches.constraints.len() {
            let bound = match bound {
                Bound::Push { .. } => WideBound::Push { first_gap: none, gap: none, give: none },
                Bound::Cone { .. } => {
                    WideBound::Cone { rows: (self.next_row - first) as u32, coefficient: none }
                }
                Bound::Fixed { .. } => WideBound::Fixed { first_gap: none, gap: none, give: none },
                Bound::Spring { .. } => {
                    WideBound::Spring { first_gap: none, gap: none, stiffness: none, damping: none }
                }
                Bound::Motor { .. } => WideBound::Motor { limit: none },
            };
            batches.constraints.push(WideConstraint { mass: none, bound });
        }
        let wide = &mut batches.constraints[self.next_constraint];
        wide.mass[lane] = (NEGLIGIBLE * mobility * mass) as f32;
        match (&mut wide.bound, bound) {
            (WideBound::Cone { coefficient: lanes, .. }, Bound::Cone { coefficient, .. }) => {
                lanes[lane] = coefficient as f32
            }
            (WideBound::Push { first_gap, give, .. } | WideBound::Fixed { first_gap, give, .. }, _) => {
                first_gap[lane] = (self.spring[0] * (per_speed / time)) as f32;
                give[lane] = (self.spring[1] * (per_speed / time)) as f32;
            }
            (WideBound::Spring { first_gap, stiffness, damping, .. }, _) => {
                first_gap[lane] = (self.spring[0] * (per_speed / time)) as f32;
                stiffness[lane] = (self.elastic[0] * time * time / mass) as f32;
                damping[lane] = (self.elastic[1] * time / mass) as f32;
            }
            (WideBound::Motor { limit: lanes }, Bound::Motor { limit }) => {
                lanes[lane] = (limit * (per_speed / mass)) as f32
            }
            _ => {}
        }
        self.next_constraint += 1;
    }
}

/// Combines two values lane by lane.
#[inline(always)]
fn each(mut a: Wide, b: Wide, combine: impl Fn(f32, f32) -> f32) -> Wide {
    for lane in 0..LANES {
        a[lane] = combine(a[lane], b[lane]);
    }
    a
}
