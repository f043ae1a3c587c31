//! Shapes of every kind.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};

use super::dice::Dice;
use super::room::Room;

/// A body's `shape` and `rotation` in RON, and the size of a box around it that has its position as middle.
pub struct Shape {
    pub fields: String,
    pub size: DVec3,
}

impl Shape {
    /// Any convex shape, about `width` across and at any angle.
    pub fn any(room: &Room, dice: &mut Dice, width: f64) -> Self {
        let sides = room.each_axis(|_| width * dice.between(0.4, 1.0));
        let half_run = DVec3::X * width * dice.between(0.15, 0.4);
        match dice.whole(0, if room.is_flat() { 19 } else { 15 }) {
            0..5 => Self::ball(room, width),
            5..10 => Self::cuboid(room, sides),
            10..13 => Self::cuboid(room, sides * 0.8).turned(room, dice),
            13 => Self::capsule(room, half_run, width / 2.0 - half_run.x),
            14..16 => Self::capsule(room, half_run, width / 2.0 - half_run.x).turned(room, dice),
            16 => Self::capsule(room, half_run, 0.0).turned(room, dice),
            _ => Self::polygon(room, &corners(dice, 3, 7, |_| width / 2.0)),
        }
    }

    /// A convex shape that exactly fills one or two cells of the unit grid.
    pub fn flush(room: &Room, dice: &mut Dice) -> Self {
        let long_axis = DVec3::AXES[dice.whole(0, room.dimensions as i32 - 1) as usize];
        match dice.whole(0, if room.is_flat() { 11 } else { 9 }) {
            0..5 => Self::cuboid(room, DVec3::ONE),
            5..8 => Self::ball(room, 1.0),
            8 => Self::cuboid(room, DVec3::ONE + long_axis),
            9 => Self::capsule(room, long_axis / 2.0, 0.5),
            10 => Self::polygon(room, &[DVec3::X, DVec3::Y, -DVec3::X, -DVec3::Y].map(|corner| corner / 2.0)),
            _ => Self::polygon(room, &[dvec3(-0.5, -0.5, 0.0), dvec3(0.5, -0.5, 0.0), DVec3::Y / 2.0]),
        }
    }

    /// A shape for a static body: also a ramp, a thin wall or a concave polygon.
    pub fn obstacle(room: &Room, dice: &mut Dice, width: f64) -> Self {
        match dice.whole(0, if room.is_flat() { 3 } else { 1 }) {
            0 => Self::any(room, dice, width),
            1 => Self::cuboid(room, dvec3(0.7, 0.02, 0.7) * width).turned(room, dice),
            2 => Self::capsule(room, DVec3::X * width / 2.0, 0.0).turned(room, dice),
            _ => Self::polygon(room, &corners(dice, 6, 12, |dice| width * dice.between(0.15, 0.5))),
        }
    }

    pub fn ball(room: &Room, width: f64) -> Self {
        let fields = format!("shape: Ball(radius: {})", room.length(width / 2.0));
        Self { fields, size: DVec3::splat(width) }
    }

    pub fn cuboid(room: &Room, size: DVec3) -> Self {
        Self { fields: format!("shape: Box(size: {})", room.vector(size)), size }
    }

    pub fn capsule(room: &Room, half_run: DVec3, radius: f64) -> Self {
        let (from, to) = (room.vector(-half_run), room.vector(half_run));
        let fields = format!("shape: Capsule(from: {from}, to: {to}, radius: {})", room.length(radius));
        Self { fields, size: 2.0 * (half_run.abs() + radius) }
    }

    pub fn polygon(room: &Room, points: &[DVec3]) -> Self {
        let reach = points.iter().fold(DVec3::ZERO, |reach, point| reach.max(point.abs()));
        Self { fields: format!("shape: Polygon(points: {})", room.ring(points)), size: 2.0 * reach }
    }

    fn turned(self, room: &Room, dice: &mut Dice) -> Self {
        let any = dice.whole(1, 179);
        let degrees = dice.pick(&[30, 45, 90, any, any, any]);
        let rotation = if room.is_flat() {
            degrees.to_string()
        } else {
            let (x, y) = (dice.whole(-2, 2), dice.whole(-2, 2));
            format!("(axis: ({x}, {y}, 1), degrees: {degrees})")
        };
        let diagonal = room.each_axis(|axis| self.size[axis]).length();
        Self { fields: format!("{}, rotation: {rotation}", self.fields), size: DVec3::splat(diagonal) }
    }
}

/// From `least` to `most` points in order around the origin. At one `radius`, they are convex.
fn corners(dice: &mut Dice, least: i32, most: i32, radius: impl Fn(&mut Dice) -> f64) -> Vec<DVec3> {
    let (count, first) = (dice.whole(least, most), dice.between(0.0, 1.0));
    let corner = |corner: i32| {
        let angle = TAU * (first + f64::from(corner) + dice.between(-0.2, 0.2)) / f64::from(count);
        dvec3(libm::cos(angle), libm::sin(angle), 0.0) * radius(dice)
    };
    (0..count).map(corner).collect()
}
