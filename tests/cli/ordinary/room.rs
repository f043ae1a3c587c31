//! The space that a scene takes place in, and which of it is still free.

use glam::DVec3;

use super::dice::Dice;

/// Places to try for a body before the room counts as full.
const TRIES: usize = 60;

/// A box from the origin to `size`, with y upwards. In 2D, every z is ignored.
///
/// Scenes are laid out in units of about one body, which become lengths only when they are written.
pub struct Room {
    pub dimensions: usize,
    /// In whole units.
    pub size: DVec3,
    /// The length of a unit.
    pub unit: f64,
    /// The middle and the size of a box around each solid.
    taken: Vec<(DVec3, DVec3)>,
}

impl Room {
    pub fn new(dimensions: usize, size: DVec3, unit: f64) -> Self {
        Self { dimensions, size, unit, taken: Vec::new() }
    }

    pub fn is_flat(&self) -> bool {
        self.dimensions == 2
    }

    /// The vector with `component(axis)` on each of the room's axes.
    pub fn each_axis(&self, mut component: impl FnMut(usize) -> f64) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|axis| if axis < self.dimensions { component(axis) } else { 0.0 }))
    }

    /// The middle of each unit cell of the lowest layer.
    pub fn floor_cells(&self) -> Vec<DVec3> {
        let rows = if self.is_flat() { 1 } else { self.size.z as i32 };
        let cell = |x: i32, z: i32| DVec3::new(x.into(), 0.0, z.into()) + 0.5;
        (0..self.size.x as i32).flat_map(|x| (0..rows).map(move |z| cell(x, z))).collect()
    }

    /// Takes a box for a solid, if it is in the room and at most touches the others.
    pub fn take(&mut self, middle: DVec3, size: DVec3) -> bool {
        let axes = || 0..self.dimensions;
        let (least, most) = (middle - size / 2.0, middle + size / 2.0);
        let is_clear_of = |&(other, its_size): &(DVec3, DVec3)| {
            axes().any(|axis| (middle - other)[axis].abs() >= (size + its_size)[axis] / 2.0)
        };
        let is_free = axes().all(|axis| least[axis] >= 0.0 && most[axis] <= self.size[axis])
            && self.taken.iter().all(is_clear_of);
        self.taken.extend(is_free.then_some((middle, size)));
        is_free
    }

    /// Takes a box anywhere, which now and then stands on the floor.
    pub fn take_anywhere(&mut self, dice: &mut Dice, size: DVec3) -> Option<DVec3> {
        self.take_first(
            size,
            |axis, spare| {
                if axis == 1 && dice.one_in(8) { 0.0 } else { dice.between(0.0, spare) }
            },
        )
    }

    /// Takes a box whose least corner is on the unit grid, and more often low than high.
    pub fn take_on_grid(&mut self, dice: &mut Dice, size: DVec3) -> Option<DVec3> {
        self.take_first(size, |axis, spare| {
            let cell = dice.whole(0, spare as i32);
            f64::from(if axis == 1 { dice.whole(0, cell) } else { cell })
        })
    }

    /// `corner` draws the box's least coordinate on an axis, given the greatest that would fit.
    fn take_first(&mut self, size: DVec3, mut corner: impl FnMut(usize, f64) -> f64) -> Option<DVec3> {
        let spare = (self.size - size).max(DVec3::ZERO);
        (0..TRIES).find_map(|_| {
            let middle = self.each_axis(|axis| corner(axis, spare[axis])) + size / 2.0;
            self.take(middle, size).then_some(middle)
        })
    }

    /// Some units as a length, without the stray last digits of arithmetic.
    pub fn length(&self, units: f64) -> f64 {
        (units * self.unit * 1e9).round() / 1e9 + 0.0
    }

    /// A vector of units, in RON.
    pub fn vector(&self, units: DVec3) -> String {
        let lengths: Vec<_> = (0..self.dimensions).map(|axis| self.length(units[axis]).to_string()).collect();
        format!("({})", lengths.join(", "))
    }

    /// A list of points, in RON.
    pub fn ring(&self, points: &[DVec3]) -> String {
        let points: Vec<_> = points.iter().map(|&point| self.vector(point)).collect();
        format!("[{}]", points.join(", "))
    }
}
