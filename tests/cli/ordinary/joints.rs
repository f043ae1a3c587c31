//! Joints of every kind, between the bodies of a scene.

use glam::DVec3;

use super::dice::Dice;
use super::room::Room;

/// The entries of `joints`. Most join a body to the nearest one before it, which makes chains and trees. Some close a loop, or
/// go to the world.
pub fn between(bodies: &[(String, DVec3)], room: &Room, dice: &mut Dice) -> Vec<String> {
    let (mut joints, rarity) = (Vec::new(), dice.pick(&[1, 2, 4]));
    for (place, (name, position)) in bodies.iter().enumerate() {
        let mut earlier = Vec::from_iter(&bodies[..place]);
        earlier.sort_by(|a, b| a.1.distance(*position).total_cmp(&b.1.distance(*position)));
        let count = if place > 0 && !dice.one_in(rarity) { 0 } else { 1 + usize::from(dice.one_in(8)) };
        for turn in 0..count {
            let other =
                earlier.get(turn).filter(|other| other.1.distance(*position) < 3.0 && !dice.one_in(6));
            let there = other.map_or_else(|| *position + direction(room, dice), |other| other.1);
            let b = other.map_or(String::new(), |other| format!(r#", b: "{}""#, other.0));
            let (kind, fields) = kind([*position, there], room, dice);
            joints.push(format!(
                r#"{kind}(name: "joint{}", a: "{name}"{b}{fields}{})"#,
                joints.len(),
                options(room, dice)
            ));
        }
    }
    joints
}

fn direction(room: &Room, dice: &mut Dice) -> DVec3 {
    let any = room.each_axis(|axis| dice.between(if axis == 1 { 0.2 } else { -1.0 }, 1.0));
    dice.pick(&[DVec3::X, DVec3::Y, any, any])
}

fn kind([here, there]: [DVec3; 2], room: &Room, dice: &mut Dice) -> (&'static str, String) {
    let (at, axis) = (room.vector(here.lerp(there, dice.share())), room.vector(direction(room, dice)));
    let from = here + room.each_axis(|_| dice.pick(&[0.0, 0.0, 0.1, -0.2]));
    let (ends, distance) =
        (format!(", from: {}, to: {}", room.vector(from), room.vector(there)), from.distance(there));
    let length = |share: f64| format!(", length: {}", room.length(distance * share));
    match dice.whole(0, 11) {
        0..2 if !room.is_flat() => ("Socket", format!(", at: {at}")),
        0..4 if room.is_flat() => {
            ("Hinge", format!(", at: {at}{}", drive([60.0, 90.0, room.unit.powi(2)], dice)))
        }
        0..4 => {
            ("Hinge", format!(", at: {at}, axis: {axis}{}", drive([60.0, 90.0, room.unit.powi(2)], dice)))
        }
        4..6 => ("Slider", format!(", axis: {axis}{}", drive([room.unit, room.unit, 1.0], dice))),
        6 => ("Weld", String::new()),
        7 if distance > 0.1 => ("Rod", ends),
        7..10 if distance > 0.1 => {
            let slack = if dice.one_in(3) { String::new() } else { length(dice.between(1.01, 1.5)) };
            ("Rope", format!("{ends}{slack}, restitution: {}", dice.pick(&[0.0, 0.0, 0.5, 1.0])))
        }
        _ => {
            let (stiffness, damping) = (dice.pick(&[5, 50, 500]), dice.pick(&[0, 0, 2]));
            (
                "Spring",
                format!(
                    "{ends}{}, stiffness: {stiffness}, damping: {damping}",
                    length(dice.between(0.5, 1.2))
                ),
            )
        }
    }
}

/// What acts along a coordinate, given its usual range, speed and stiffness.
fn drive([range, speed, stiffness]: [f64; 3], dice: &mut Dice) -> String {
    let mut fields = String::new();
    if dice.one_in(2) {
        let (least, most) = (-range * dice.share(), range * dice.share());
        fields += &format!(", limits: ({least}, {most}), restitution: {}", dice.pick(&[0.0, 0.0, 0.5, 1.0]));
    }
    if dice.one_in(5) {
        let force = dice.pick(&[5.0, 50.0]) * stiffness;
        fields += &format!(", motor: (speed: {}, force: {force})", speed * dice.pick(&[-1.0, 0.0, 2.0]));
    }
    if dice.one_in(5) {
        fields +=
            &format!(", spring: (stiffness: {}, damping: {})", 40.0 * stiffness, dice.share() * stiffness);
    }
    fields
}

fn options(room: &Room, dice: &mut Dice) -> String {
    let strength = [format!("force: {}", room.length(40.0)), format!("impulse: {}", room.length(3.0))];
    let breaks = if dice.one_in(8) {
        format!(", breaks_at: ({})", strength[dice.whole(0, 1) as usize])
    } else {
        String::new()
    };
    breaks + if dice.one_in(4) { ", collide: true" } else { "" }
}

/// Now and then, the `locked` of a body.
pub fn locks(room: &Room, dice: &mut Dice) -> &'static str {
    match dice.whole(0, 24) {
        0 => ", locked: [MoveX]",
        1 => ", locked: [TurnZ]",
        2 if !room.is_flat() => ", locked: [MoveZ, TurnX, TurnY]",
        _ => "",
    }
}
