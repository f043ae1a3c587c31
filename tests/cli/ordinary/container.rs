//! The static bodies that close a room on every side.

use glam::{DVec3, dvec3};

use super::dice::Dice;
use super::room::Room;
use super::shapes::Shape;

/// How far below the room a polygon's floor may dip, in units.
pub const DEEPEST_DIP: f64 = 1.0;

/// The thickness of a thin wall in 3D, where it must have some, in units.
const PANE: f64 = 0.01;

/// Each wall's shape, with its position.
pub type Walls = Vec<(Shape, DVec3)>;

/// The axis and the middle of each side of the room, moved `outwards`.
fn sides(room: &Room, outwards: f64) -> impl Iterator<Item = (usize, DVec3)> {
    let middle = room.size / 2.0;
    let side = move |axis: usize, sign: f64| middle + DVec3::AXES[axis] * sign * (middle[axis] + outwards);
    (0..room.dimensions).flat_map(move |axis| [-1.0, 1.0].map(|sign| (axis, side(axis, sign))))
}

/// A box on each side. They overlap at the corners.
pub fn slabs(room: &Room, thickness: f64) -> Walls {
    let size = |across| room.each_axis(|axis| if axis == across { 0.0 } else { room.size[axis] + thickness });
    let slab = |(axis, middle)| (Shape::cuboid(room, size(axis) + thickness), middle);
    sides(room, thickness / 2.0).map(slab).collect()
}

/// Walls that meet end to end, and in 2D have no thickness.
pub fn thin_walls(room: &Room) -> Walls {
    if !room.is_flat() {
        return slabs(room, PANE);
    }
    let half_run = |across: usize| DVec3::AXES[1 - across] * room.size / 2.0;
    sides(room, 0.0).map(|(axis, middle)| (Shape::capsule(room, half_run(axis), 0.0), middle)).collect()
}

/// A floor of flush unit tiles. In 2D the left and right walls are tiled too.
pub fn tiles(room: &Room) -> Walls {
    let mut middles: Vec<DVec3> = room.floor_cells().iter().map(|&cell| cell - DVec3::Y).collect();
    let mut walls = slabs(room, 1.0);
    walls.retain(|(_, middle)| middle.y > if room.is_flat() { room.size.y } else { 0.0 });
    if room.is_flat() {
        let heights = (-1..room.size.y as i32).map(|row| f64::from(row) + 0.5);
        middles.extend(heights.flat_map(|y| [-0.5, room.size.x + 0.5].map(|x| dvec3(x, y, 0.0))));
    }
    walls.extend(middles.into_iter().map(|middle| (Shape::cuboid(room, DVec3::ONE), middle)));
    walls
}

/// In 2D, a concave polygon with an uneven floor: a cup with a lid, or a ring around a hole.
pub fn cave(room: &Room, dice: &mut Dice) -> Walls {
    let (DVec3 { x: right, y: top, .. }, bottom) = (room.size, -DEEPEST_DIP - 1.0);
    let point = |(x, y): (f64, f64)| dvec3(x, y, 0.0);
    let floor = floor(dice, right).into_iter();
    let inside: Vec<_> = [(0.0, top)].into_iter().chain(floor).chain([(right, top)]).map(point).collect();
    let outside = |top| [(right + 1.0, top), (right + 1.0, bottom), (-1.0, bottom), (-1.0, top)].map(point);
    if dice.one_in(2) {
        let (points, hole) = (room.ring(&outside(top + 1.0)), room.ring(&inside));
        let fields = format!("shape: Polygon(points: {points}, holes: [{hole}])");
        return vec![(Shape { fields, size: room.size }, DVec3::ZERO)];
    }
    let cup = Shape::polygon(room, &[&inside[..], &outside(top)].concat());
    let lid = Shape::cuboid(room, dvec3(right + 2.0, 1.0, 0.0));
    vec![(cup, DVec3::ZERO), (lid, dvec3(right / 2.0, top + 0.5, 0.0))]
}

/// Points from left to right: a gentle bowl, steps on the unit grid, or rough ground.
fn floor(dice: &mut Dice, width: f64) -> Vec<(f64, f64)> {
    let edges = dice.whole(4, 24);
    let shares = (0..=edges).map(|point| f64::from(point) / f64::from(edges));
    match dice.whole(0, 2) {
        0 => shares.map(|share| (share * width, -4.0 * DEEPEST_DIP * share * (1.0 - share))).collect(),
        1 => {
            let tread = |cell: i32| {
                let height = dice.pick(&[0.0, 0.0, -DEEPEST_DIP]);
                [cell, cell + 1].map(|x| (f64::from(x), height))
            };
            (0..width as i32).flat_map(tread).collect()
        }
        _ => shares.map(|share| (share * width, -dice.between(0.0, DEEPEST_DIP / 2.0))).collect(),
    }
}
