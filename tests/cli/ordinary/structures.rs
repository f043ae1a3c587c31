//! Things that people build and knock down: towers, dominoes, pyramids and seesaws, on a floor that may move.

use glam::{DVec3, dvec3};

use super::dice::Dice;
use super::room::Room;

struct Site {
    dice: Dice,
    room: Room,
    /// The masses to choose from.
    masses: &'static [f64],
    bodies: Vec<String>,
    /// Where the next structure begins.
    x: f64,
}

/// The scenario of `seed`, in RON.
pub fn structures(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let room = Room::new(dice.pick(&[2, 2, 3]), DVec3::ZERO, dice.pick(&[1.0, 1.0, 1.0, 0.05, 10.0]));
    let masses = dice.pick(&[&[1.0][..], &[1.0, 1.0, 5.0], &[0.1, 1.0, 1.0, 30.0, 200.0]]);
    let mut site = Site { dice, room, masses, bodies: Vec::new(), x: 0.0 };
    let kinds = [Site::tower, Site::dominoes, Site::pyramid, Site::seesaw, Site::gates, Site::corbel];
    for _ in 0..site.dice.whole(1, 3) {
        let width = site.dice.pick(&kinds)(&mut site);
        site.x += width + site.dice.pick(&[0.0, 0.001, 0.3, 1.0]);
    }
    site.x = 0.0;
    (0..site.dice.pick(&[0, 1, 1, 2])).for_each(|number| site.shoot(number));
    let script = site.lay_floor();
    let Site { mut dice, room, bodies, .. } = site;
    format!(
        "(dimensions: {}, duration: 1.5, rate: {}, rotates: true, gravity: {}, script: [{script}],
        pairs: [(a: \"*\", b: \"*\", restitution: {}, friction: {})], bodies: [\n{}])",
        room.dimensions,
        dice.pick(&[20, 20, 60, 60, 240]),
        room.vector(DVec3::Y * -10.0),
        dice.pick(&[0.0, 0.0, 0.2, 0.6]),
        dice.pick(&[0.0, 0.3, 0.6, 0.6, 1.0]),
        bodies.concat()
    )
}

/// Each structure returns its width.
impl Site {
    fn tower(&mut self) -> f64 {
        for level in 0..self.dice.whole(3, 40) {
            let x = self.dice.pick(&[0.5, 0.5, 0.55]);
            self.add(&self.cuboid(1.0, 0.5), [x, 0.25 + 0.5 * f64::from(level)], "");
        }
        1.1
    }

    fn dominoes(&mut self) -> f64 {
        let mut x = 0.1;
        for _ in 0..self.dice.whole(5, 40) {
            self.add(&self.cuboid(0.2, 2.0), [x, 1.0], "");
            x += self.dice.pick(&[0.2, 0.7, 1.2]);
        }
        x
    }

    /// Of crates or of logs.
    fn pyramid(&mut self) -> f64 {
        let (shape, pitch) =
            if self.dice.one_in(2) { (self.cuboid(1.0, 1.0), 1.0) } else { (self.log(), 0.866026) };
        let count = self.dice.whole(2, 10);
        for (level, place) in (0..count).flat_map(|level| (0..count - level).map(move |it| (level, it))) {
            let [level, place] = [level, place].map(f64::from);
            self.add(&shape, [0.5 + place + level / 2.0, 0.5 + level * pitch], "");
        }
        count.into()
    }

    fn seesaw(&mut self) -> f64 {
        let fulcrum = if self.dice.one_in(2) { self.log() } else { self.cuboid(0.3, 1.0) };
        self.add(&fulcrum, [3.0, 0.5], "");
        self.add(&self.cuboid(6.0, 0.2), [3.0, 1.1], "");
        for level in 0..self.dice.whole(1, 4) {
            self.add(&self.cuboid(0.8, 0.8), [0.5, 1.6 + 0.8 * f64::from(level)], "");
        }
        let height = self.dice.pick(&[1.7, 4.0]);
        self.add(&self.cuboid(1.0, 1.0), [5.4, height], "");
        6.0
    }

    /// Storeys of posts and lintels.
    fn gates(&mut self) -> f64 {
        let (across, storeys) = (self.dice.whole(1, 3), self.dice.whole(1, 6));
        for (storey, place) in (0..storeys).flat_map(|storey| (0..across).map(move |it| (storey, it))) {
            let (x, y) = (2.0 * f64::from(place), 1.7 * f64::from(storey));
            self.add(&self.cuboid(0.3, 1.5), [x + 0.15, y + 0.75], "");
            self.add(&self.cuboid(0.3, 1.5), [x + 1.85, y + 0.75], "");
            self.add(&self.cuboid(2.0, 0.2), [x + 1.0, y + 1.6], "");
        }
        2.0 * f64::from(across)
    }

    /// Planks that each overhang the last by about as much as they can.
    fn corbel(&mut self) -> f64 {
        let (count, mut x) = (self.dice.whole(3, 12), 1.0);
        for level in 0..count {
            self.add(&self.cuboid(2.0, 0.3), [x, 0.15 + 0.3 * f64::from(level)], "");
            x += self.dice.pick(&[0.9, 1.05]) / f64::from((count - 1 - level).max(1));
        }
        x + 1.0
    }

    fn shoot(&mut self, number: i32) {
        let shape = match self.dice.one_in(3) {
            true => self.cuboid(1.0, 0.6),
            false => format!("Ball(radius: {})", self.room.length(self.dice.pick(&[0.1, 0.5]))),
        };
        let velocity = dvec3(self.dice.pick(&[2.0, 8.0, 30.0, 200.0]), self.dice.pick(&[0.0, 2.0]), 0.3);
        let spin = self.dice.pick(&[0, 0, 1000]);
        let spin = if self.room.is_flat() { spin.to_string() } else { format!("(0, {}, {spin})", spin / 3) };
        let place = [-1.5 - 2.0 * f64::from(number), self.dice.pick(&[0.5, 1.0, 3.0])];
        self.add(
            &shape,
            place,
            &format!("velocity: {}, angular_velocity: {spin}", self.room.vector(velocity)),
        );
    }

    /// Returns the script that goes with it.
    fn lay_floor(&mut self) -> String {
        let [size, position] = [dvec3(300.0, 1.0, 40.0), DVec3::Y * -0.5].map(|it| self.room.vector(it));
        let velocity = self.room.vector(self.dice.pick(&[DVec3::X, DVec3::Y, -DVec3::Y]) * 1.5);
        let (fields, script) = match self.dice.whole(0, 4) {
            0 => (format!("kind: Static, surface_velocity: {}", self.room.vector(DVec3::X)), String::new()),
            1 | 2 => (
                format!("kind: Kinematic, velocity: {velocity}"),
                format!(
                    r#"SetVelocity(at: 0.6, body: "floor", velocity: {})"#,
                    self.room.vector(DVec3::ZERO)
                ),
            ),
            _ => ("kind: Static".into(), String::new()),
        };
        self.bodies
            .push(format!(r#"(name: "floor", shape: Box(size: {size}), position: {position}, {fields})"#));
        script
    }

    /// Names settle ties, so they do not follow the order of building.
    fn add(&mut self, shape: &str, [x, y]: [f64; 2], more: &str) {
        let name = format!("{}{}", self.dice.pick(&["a", "x"]), self.bodies.len());
        let (position, mass) = (self.room.vector(dvec3(self.x + x, y, 0.0)), self.dice.pick(self.masses));
        self.bodies
            .push(format!("(name: {name:?}, shape: {shape}, position: {position}, mass: {mass}, {more}),\n"));
    }

    fn cuboid(&self, width: f64, height: f64) -> String {
        format!("Box(size: {})", self.room.vector(dvec3(width, height, 1.0)))
    }

    fn log(&self) -> String {
        let ([from, to], radius) =
            ([-0.5, 0.5].map(|z| self.room.vector(DVec3::Z * z)), self.room.length(0.5));
        match self.room.is_flat() {
            true => format!("Ball(radius: {radius})"),
            false => format!("Capsule(from: {from}, to: {to}, radius: {radius})"),
        }
    }
}
