//! The angles of a 2D table: their unit, and which way a body turns between two of them.

use std::f64::consts::TAU;

use super::form::Form;
use crate::geometry::Vector;
use crate::import::Table;
use crate::scenario::node::Fields;
use crate::scenario::read::values::{boolean, choice};
use crate::scenario::source::Fault;

/// A whole turn in radians, with room for its having been rounded up to three decimals.
const RADIANS_OF_TURN: f64 = TAU + 1e-3;

/// Angles that span more degrees than this cannot have been wrapped, even if they were rounded.
const WRAPPED_SPAN: f64 = 361.0;

/// A step of more than a half turn that is at least this many degrees is surely a wrap.
const SURE_WRAP: f64 = 270.0;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Degrees,
    Radians,
}

/// What is known of the angles. The rest is guessed.
pub(super) struct Angles {
    unit: Option<Unit>,
    wrapped: Option<bool>,
    /// The greatest size of any in the table.
    greatest: f64,
}

impl Angles {
    /// `None` if the table has none.
    pub fn read<V: Vector>(fields: &Fields, form: &Form, table: &Table) -> Result<Option<Self>, Fault> {
        let units = [("Degrees", Unit::Degrees), ("Radians", Unit::Radians)];
        let unit = fields.optional("angles", |node| choice(node, "unit of angle", &units))?;
        let wrapped = fields.optional("wrapped", boolean)?;
        for field in ["angles", "wrapped"].into_iter().filter(|field| fields.has(field)) {
            if V::DIM == 3 {
                let fault = fields.place(field).fault(format!("`{field}` needs `dimensions: 2`"));
                return Err(fault.help("in 3D a rotation is a quaternion"));
            } else if form.rotation.is_empty() {
                let fault =
                    fields.place(field).fault(format!("no rotation is read, so `{field}` has no effect"));
                fields.warn(fault.help("name its column in `columns: (rotation: ...)`"));
            }
        }
        if V::DIM == 3 || form.rotation.is_empty() {
            return Ok(None);
        }
        let is_state = form.is_state_file(table);
        let by_header = table.header_and_unit(form.rotation.start).and_then(|(_, unit)| match unit {
            "deg" | "degs" | "degree" | "degrees" | "°" | "º" => Some(Unit::Degrees),
            "rad" | "rads" | "radian" | "radians" => Some(Unit::Radians),
            _ => None,
        });
        Ok(Some(Self {
            unit: unit.or(by_header).or(is_state.then_some(Unit::Degrees)),
            wrapped: wrapped.or(is_state.then_some(false)),
            greatest: 0.0,
        }))
    }

    /// Whether the table has yet to show that they are degrees.
    pub fn may_be_radians(&self) -> bool {
        self.unit.is_none() && self.greatest <= RADIANS_OF_TURN
    }

    /// Takes in an angle of any row.
    pub fn see(&mut self, angle: f64) {
        self.greatest = self.greatest.max(angle.abs());
    }

    /// Turns one body's `angles` into degrees that can be taken literally. Returns whether their wraps are a guess.
    pub fn make_literal(&self, angles: &mut [&mut f64]) -> bool {
        if self.unit == Some(Unit::Radians) {
            angles.iter_mut().for_each(|angle| **angle = angle.to_degrees());
        }
        let [least, most] =
            [f64::min, f64::max].map(|pick| angles.iter().map(|it| **it).fold(*angles[0], pick));
        if !self.wrapped.unwrap_or(most - least <= WRAPPED_SPAN) {
            return false;
        }
        let mut steps = angles.windows(2).map(|pair| (*pair[1] - *pair[0]).abs());
        let is_guess = self.wrapped.is_none() && steps.any(|step| 180.0 < step && step < SURE_WRAP);
        for next in 1..angles.len() {
            *angles[next] -= 360.0 * ((*angles[next] - *angles[next - 1]) / 360.0).round_ties_even();
        }
        is_guess
    }
}
