//! Hulls, compounds, and rooms that are one body of many parts.

use glam::{DVec3, dvec3};

use super::container::DEEPEST_DIP;
use super::dice::Dice;
use super::room::Room;
use super::shapes::Shape;

/// A hull or a compound, about `width` across.
pub fn body(room: &Room, dice: &mut Dice, width: f64) -> Shape {
    let shape = match dice.whole(0, 4) {
        0 | 1 => hull(room, dice, width),
        // Two halves of a box, with a join down the middle.
        2 => {
            let half = Shape::cuboid(room, dvec3(0.5, 0.6, 0.6) * width).fields;
            compound(room, [-0.25, 0.25].map(|x| (half.clone(), DVec3::X * x * width)).into())
        }
        _ => {
            let count = dice.whole(2, 4);
            let part = |_| {
                let shape = match dice.one_in(4) {
                    true => format!("shape: {}", hull(room, dice, 0.5 * width)),
                    false => Shape::any(room, dice, 0.4 * width).fields,
                };
                (shape, room.each_axis(|_| dice.between(-0.22, 0.22) * width))
            };
            compound(room, (0..count).map(part).collect())
        }
    };
    Shape { fields: format!("shape: {shape}"), size: DVec3::splat(width) }
}

fn hull(room: &Room, dice: &mut Dice, width: f64) -> String {
    let mut points: Vec<DVec3> =
        (0..dice.whole(0, 12)).map(|_| room.each_axis(|_| dice.between(-0.5, 0.5))).collect();
    points.extend(
        [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]]
            .map(|it| DVec3::from(it) * 0.3),
    );
    format!("Hull(points: {})", room.ring(&Vec::from_iter(points.iter().map(|&point| point * width))))
}

fn compound(room: &Room, parts: Vec<(String, DVec3)>) -> String {
    let parts: Vec<_> =
        parts.iter().map(|(shape, at)| format!("({shape}, position: {})", room.vector(*at))).collect();
    format!("Compound(parts: [{}])", parts.join(", "))
}

/// The room's walls, with their position. The floor may dip.
pub fn container(room: &Room, dice: &mut Dice) -> (Shape, DVec3) {
    let dip = dice.pick(&[0.0, 0.0, 0.1, 0.5]) * DEEPEST_DIP;
    let (shape, position) = match room.is_flat() {
        true if dice.one_in(2) => (tiles(room, dice), dvec3(-1.0, room.size.y + 1.0, 0.0)),
        true => {
            let floor =
                (0..=2 * room.size.x as i32).map(|x| dvec3(f64::from(x) / 2.0, -dice.between(0.0, dip), 0.0));
            let points: Vec<_> = floor.chain([room.size, DVec3::Y * room.size]).collect();
            (format!("Chain(points: {}, closed: true)", room.ring(&points)), DVec3::ZERO)
        }
        false => (mesh(room, dice, dip), DVec3::ZERO),
    };
    (Shape { fields: format!("shape: {shape}"), size: room.size }, position)
}

/// A frame whose floor has pits.
fn tiles(room: &Room, dice: &mut Dice) -> String {
    let (width, height) = (room.size.x as usize, room.size.y as usize);
    let floor: String = (0..width).map(|_| dice.pick(&['#', '#', '#', '.'])).collect();
    let insides =
        [vec!["#".repeat(width)], vec![".".repeat(width); height], vec![floor, "#".repeat(width)]].concat();
    let rows: Vec<_> = insides.iter().map(|inside| format!("#{inside}#")).collect();
    format!("Tiles(size: {}, rows: {rows:?})", room.length(1.0))
}

/// Unit squares, each cut either way and wound either way. Some triangles repeat, and some have no area.
fn mesh(room: &Room, dice: &mut Dice, dip: f64) -> String {
    let counts = room.size.to_array().map(|length| length as usize + 1);
    let number = |[x, y, z]: [usize; 3]| (x * counts[1] + y) * counts[2] + z;
    let nodes =
        (0..counts[0]).flat_map(|x| (0..counts[1]).flat_map(move |y| (0..counts[2]).map(move |z| [x, y, z])));
    let point = |node: [usize; 3]| {
        DVec3::from(node.map(|it| it as f64))
            - DVec3::Y * if node[1] == 0 { dice.between(0.0, dip) } else { 0.0 }
    };
    let (points, mut triangles): (Vec<_>, Vec<_>) = (nodes.clone().map(point).collect(), Vec::new());
    for (node, axis) in nodes.flat_map(|node| (0..3).map(move |axis| (node, axis))) {
        let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
        if node[axis] % (counts[axis] - 1) != 0 || node[u] + 1 == counts[u] || node[v] + 1 == counts[v] {
            continue;
        }
        let mut square = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[along, across]| {
            let mut corner = node;
            (corner[u], corner[v]) = (node[u] + along, node[v] + across);
            number(corner)
        });
        square.rotate_left(dice.whole(0, 1) as usize);
        let [a, b, c, d] = square;
        triangles.extend([(a, b, c), dice.pick(&[(a, c, d), (d, c, a)])]);
        triangles.extend(dice.one_in(8).then(|| dice.pick(&[(c, b, a), (a, c, c), (b, b, b)])));
    }
    format!("Mesh(points: {}, triangles: {triangles:?})", room.ring(&points))
}
