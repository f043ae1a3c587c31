//! Constraints in single precision, laid out for vector lanes.

use crate::dynamics::solver::problem::{Bound, NOWHERE, Problem};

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
    }

    /// Gives a `lane` of the last batch to a pair. Lane 0 begins a batch.
    #[inline]
    pub fn seat(&mut self, lane: usize, bodies: [u32; 2]) {
        self.batches.extend((lane == 0).then_some(Batch { bodies: [[NOWHERE; LANES]; 2], constraints: 0 }));
        if let Some(batch) = self.batches.last_mut() {
            (batch.bodies[0][lane], batch.bodies[1][lane]) = bodies.into();
        }
    }

    /// Puts the constraints of one point in a `lane`, at the `next` wide constraint and row. Lane 0 makes those.
    #[inline(always)]
    pub fn put(
        &mut self,
        point: &Problem<N>,
        [gap, give]: [f64; 2],
        (next, lane): (&mut [usize; 2], usize),
        units: Units,
    ) {
        let (Units { root_of_mass, speed, time }, lane) = (units, lane % LANES);
        if lane == 0 {
            self.make_room(point);
        }
        let (per_mass, per_speed) = (1.0 / (root_of_mass * root_of_mass), 1.0 / speed);
        for (constraint, wide) in point.constraints.iter().zip(&mut self.constraints[next[0]..]) {
            wide.mass[lane] = (constraint.mass * per_mass) as f32;
            match (&mut wide.bound, constraint.bound) {
                (WideBound::Cone { coefficient: lanes, .. }, Bound::Cone { coefficient, .. }) => {
                    lanes[lane] = coefficient as f32
                }
                (WideBound::Push { first_gap, give: gives, .. }, _) => {
                    (first_gap[lane], gives[lane]) =
                        ((gap * per_speed / time) as f32, (give * per_speed / time) as f32);
                }
                _ => {}
            }
        }
        for ((row, wide), impulse) in
            point.rows.iter().zip(&mut self.rows[next[1]..]).zip(&mut self.impulses[next[1]..])
        {
            for (parts, lanes) in row.jacobian.iter().zip(&mut wide.jacobian) {
                (0..N).for_each(|index| lanes[index][lane] = (parts[index] * root_of_mass) as f32);
            }
            (wide.bias[lane], impulse[lane]) =
                ((row.bias * per_speed) as f32, (row.impulse * per_mass * per_speed) as f32);
        }
        *next = [next[0] + point.constraints.len(), next[1] + point.rows.len()];
    }

    fn make_room(&mut self, point: &Problem<N>) {
        let none = [0.0; LANES];
        self.constraints.extend(point.constraints.iter().map(|constraint| WideConstraint {
            mass: none,
            bound: match constraint.bound {
                Bound::Push { .. } => WideBound::Push { first_gap: none, gap: none, give: none },
                Bound::Cone { .. } => {
                    WideBound::Cone { rows: constraint.rows().len() as u32, coefficient: none }
                }
            },
        }));
        self.rows.extend(point.rows.iter().map(|_| WideRow { jacobian: [[none; N]; 2], bias: none }));
        self.impulses.resize(self.rows.len(), none);
        self.batches
            .last_mut()
            .into_iter()
            .for_each(|batch| batch.constraints += point.constraints.len() as u32);
    }

    /// Changes the unit of time to a substep, of which the present one has `count`.
    pub fn divide_time(&mut self, count: f32) {
        self.wedged /= count;
        self.impulses.as_flattened_mut().iter_mut().for_each(|impulse| *impulse /= count);
        for constraint in &mut self.constraints {
            if let WideBound::Push { first_gap, gap, give } = &mut constraint.bound {
                first_gap.iter_mut().chain(give).for_each(|length| *length *= count);
                *gap = *first_gap;
            }
        }
    }
}
