//! An ordinary scene for each seed: a few bodies in a closed room, for a few seconds.

use glam::{DVec3, dvec3};

use super::container::{self, DEEPEST_DIP};
use super::dice::Dice;
use super::room::Room;
use super::shapes::Shape;
use super::{joints, parts};

/// How far a body's position may be beyond the room, in units: a thin one lies in the floor.
const ESCAPE: f64 = 0.05;

/// The same in a level, where the position of a body of parts may be outside them all.
const ESCAPE_OF_PARTS: f64 = 0.3;

/// The scenario of `seed`, in RON.
///
/// Its dynamic solids are called `body0`, `body1` and so on. They start touching or apart, and it
/// expects them to stay in their container.
pub fn scene(seed: u64) -> String {
    furnished(Scene::new(seed))
}

/// The same with all that levels have: rooms and bodies of many parts, ledges, belts, balloons and drag.
pub fn level(seed: u64) -> String {
    furnished(Scene { is_level: true, ..Scene::new(seed) })
}

/// Any of those, most often with spin, and often with a `slop` of its own or rolling resistance. One in eight has so many
/// bodies that they make a heap.
pub fn mixed(seed: u64) -> String {
    let mut dice = Dice::new(!seed);
    let mut scene = Scene { is_level: dice.one_in(3), ..Scene::new(seed) };
    if dice.one_in(8) {
        scene.room.size = if scene.room.is_flat() { dvec3(8.0, 16.0, 4.0) } else { dvec3(4.0, 9.0, 4.0) };
        scene.is_heap = true;
    }
    scene.fields.extend((!dice.one_in(4)).then(|| "rotates: true".into()));
    if dice.one_in(2) {
        scene.fields.push(format!("slop: {}", dice.pick(&[0.001, 0.003, 0.03, 0.1, 0.25]) * scene.room.unit));
    }
    scene.rolls_badly = dice.one_in(4);
    furnished(scene)
}

/// A scene or a level whose bodies turn, and have joints and locks.
pub fn jointed(seed: u64) -> String {
    let mut scene =
        Scene { is_level: Dice::new(!seed).one_in(4), to_join: Some(Vec::new()), ..Scene::new(seed) };
    scene.fields.extend((!scene.dice.one_in(4)).then(|| "rotates: true".into()));
    furnished(scene)
}

/// A mixed scene in which chosen pairs ignore each other, despawn, break, pierce and stick.
pub fn ruled(seed: u64) -> String {
    let (text, mut dice) = (mixed(seed), Dice::new(seed.rotate_left(32)));
    let rules = [
        "on_hit: Despawn",
        "on_hit: Break(impulse: 1)",
        "on_hit: Break(impulse: 8)",
        "on_hit: Stick",
        "on_hit: Pierce(times: 2)",
        "ignore: true",
    ];
    let rule = |_| {
        let says = dice.pick(&rules);
        // Nothing may pass through the container.
        let b = if says.contains("Pierce") || says.contains("ignore") {
            "body*"
        } else {
            dice.pick(&["*", "body*"])
        };
        let a = format!("body{}", dice.whole(0, 9));
        let a = if text.contains(&format!("{a:?}")) { a + "*" } else { "body0".into() };
        format!("(a: {a:?}, b: {b:?}, {says}),")
    };
    let rules = String::from_iter((0..4).map(rule));
    match text.contains("pairs: [") {
        true => text.replacen("pairs: [", &format!("pairs: [{rules}"), 1),
        false => text.replacen("(\n", &format!("(\n    pairs: [{rules}],\n"), 1),
    }
}

fn furnished(mut scene: Scene) -> String {
    scene.enclose();
    // One body goes in before the room can fill up, so that scripts and patterns have someone to name.
    scene.add_body(0);
    scene.furnish();
    scene.add_paddle();
    scene.add_latecomers();
    scene.populate();
    scene.add_ledges();
    scene.add_sensor();
    scene.add_script();
    scene.add_pairs();
    scene.add_joints();
    scene.text()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    Sparse,
    Crowded,
    /// Bodies of a few centimetres, under strong gravity.
    Small,
    /// Laid out flush on the unit grid with whole speeds, so that much happens at once.
    Grid,
    /// Ground and platforms of flush tiles, as in a game.
    Level,
}

use Family::{Crowded, Grid, Level, Small, Sparse};

const FAMILIES: [Family; 5] = [Sparse, Crowded, Small, Grid, Level];

struct Scene {
    family: Family,
    is_level: bool,
    is_heap: bool,
    /// Whether its bodies have rolling resistance.
    rolls_badly: bool,
    /// If it is to have joints, the name and the position of each body so far.
    to_join: Option<Vec<(String, DVec3)>>,
    dice: Dice,
    room: Room,
    duration: f64,
    /// The masses to choose from.
    masses: &'static [f64],
    /// The restitution and the friction that all bodies share, if they do.
    restitution: Option<f64>,
    friction: Option<f64>,
    /// The scenario's fields, and the entries of two of its lists.
    fields: Vec<String>,
    bodies: Vec<String>,
    script: Vec<String>,
}

impl Scene {
    fn new(seed: u64) -> Self {
        let (family, mut dice) = (FAMILIES[seed as usize % FAMILIES.len()], Dice::new(seed));
        let dimensions = dice.pick(&[2, 2, 3]);
        let (least, most) = match (family, dimensions) {
            (Sparse | Level, 2) => (6, 12),
            (Sparse | Level, _) => (4, 6),
            (Grid, 2) => (2, 7),
            (_, 2) => (4, 7),
            _ => (2, 4),
        };
        let size = DVec3::from_array([(); 3].map(|()| dice.whole(least, most).into()));
        let unit = if family == Small { dice.pick(&[0.02, 0.05, 0.1]) } else { 1.0 };
        let room = Room::new(dimensions, size, unit);

        let pull = match family {
            Small => dice.pick(&[10.0, 30.0, 50.0]) / unit,
            Level => dice.pick(&[9.81, 20.0, 30.0]),
            _ => dice.pick(&[0.0, 9.81, 10.0, 10.0]),
        };
        let lean = if family != Level && dice.one_in(8) { 0.3 } else { 0.0 };
        let duration = if family == Small { 1.0 } else { dice.pick(&[1.0, 1.5, 2.0, 3.0]) };
        let fields = vec![
            format!("dimensions: {dimensions}"),
            format!("duration: {duration}"),
            format!("rate: {}", dice.pick(&[10, 30, 50, 60, 60, 60, 120, 240])),
            format!("gravity: {}", room.vector(dvec3(lean, -1.0, 0.0) * pull)),
        ];
        let [restitution, friction] = [(); 2].map(|()| dice.one_in(2).then(|| dice.share()));
        let masses = dice.pick(&[&[1.0][..], &[0.5, 1.0, 2.0, 5.0], &[0.5, 1.0, 1.0, 17.0, 150.0]]);
        let (bodies, script) = Default::default();
        Self {
            family,
            is_level: false,
            is_heap: false,
            rolls_badly: false,
            to_join: None,
            dice,
            room,
            duration,
            masses,
            restitution,
            friction,
            fields,
            bodies,
            script,
        }
    }

    fn enclose(&mut self) {
        let (material, room) = (self.material(), &self.room);
        let (walls, dip) = match if self.family == Level { 0 } else { self.dice.whole(0, 5) } {
            _ if self.is_level => (vec![parts::container(room, &mut self.dice)], DEEPEST_DIP),
            0 => (container::tiles(room), 0.0),
            1 => (container::slabs(room, 1.0), 0.0),
            2 => (container::thin_walls(room), 0.0),
            3 | 4 if room.is_flat() => (container::cave(room, &mut self.dice), DEEPEST_DIP),
            _ => (Vec::new(), 0.0),
        };
        if walls.is_empty() {
            let (min, max) = (room.vector(DVec3::ZERO), room.vector(room.size));
            self.fields.push(format!("arena: (min: {min}, max: {max}, {material})"));
        }
        let escape = if self.is_level { ESCAPE_OF_PARTS } else { ESCAPE };
        let (min, max) = (room.vector(DVec3::Y * -dip - escape), room.vector(room.size + escape));
        self.fields.push(format!(r#"expect: [Inside(bodies: "body*", min: {min}, max: {max})]"#));

        let is_patchy = self.dice.one_in(3);
        for (number, (shape, position)) in walls.into_iter().enumerate() {
            let material = if is_patchy { self.material() } else { material.clone() };
            let fields = format!("kind: Static, {material}{}", self.belt());
            self.add(&format!("wall{number}"), &shape, position, &fields);
        }
    }

    fn furnish(&mut self) {
        if self.family == Level {
            return self.lay_tiles();
        }
        for number in 0..self.dice.pick(&[0, 0, 1, 2, 3]) {
            let width = self.dice.between(0.2, 0.4) * self.room.size.x;
            let shape = match self.family {
                Grid => Shape::flush(&self.room, &mut self.dice),
                _ => Shape::obstacle(&self.room, &mut self.dice, width),
            };
            let fields = format!("kind: Static, {}", self.material());
            self.place(&format!("rock{number}"), &shape, &fields);
        }
    }

    /// Lays rows of tiles along x: steps on the floor, and platforms above it.
    fn lay_tiles(&mut self) {
        let (tile, cells) = (Shape::cuboid(&self.room, DVec3::ONE), self.room.floor_cells());
        for row in 0..self.dice.whole(1, 5) {
            let first = self.dice.pick(&cells) + DVec3::Y * self.dice.pick(&[0.0, 0.0, 1.0, 2.0, 3.0]);
            let fields = format!("kind: Static, {}", self.material());
            for column in 0..self.dice.whole(1, 4) {
                let middle = first + DVec3::X * f64::from(column);
                if self.room.take(middle, tile.size) {
                    self.add(&format!("tile{row}.{column}"), &tile, middle, &fields);
                }
            }
        }
    }

    /// Adds a kinematic body, which may turn back. An elastic one would heat what it traps without bound.
    fn add_paddle(&mut self) {
        if !self.dice.one_in(5) {
            return;
        }
        let (shape, axis) = (self.shape(), self.dice.pick(&[DVec3::X, DVec3::Y]));
        let velocity = axis * self.dice.pick(&[-1.0, 1.0, 2.0]);
        let (there, back) = (self.room.vector(velocity), self.room.vector(-velocity));
        let (restitution, friction) = (self.dice.pick(&[0.0, 0.5]), self.dice.share());
        let fields =
            format!("kind: Kinematic, velocity: {there}, restitution: {restitution}, friction: {friction}");
        if self.place("paddle", &shape, &fields) && self.dice.one_in(2) {
            let at = self.moment();
            self.script.push(format!(r#"SetVelocity(at: {at}, body: "paddle", velocity: {back})"#));
        }
    }

    /// Adds bodies that spawn late. As a swarm, they wait until their place is free.
    fn add_latecomers(&mut self) {
        if !self.dice.one_in(5) {
            return;
        }
        let Some(middle) = self.room.take_on_grid(&mut self.dice, DVec3::ONE) else { return };
        let (min, max) = (self.room.vector(middle - 0.5), self.room.vector(middle + 0.5));
        let shape = Shape::any(&self.room, &mut self.dice, 0.5).fields;
        let swarm =
            format!("(count: {}, every: 0.2, region: (min: {min}, max: {max}))", self.dice.whole(1, 3));
        let (spawn, material) = (self.moment(), self.material());
        self.bodies
            .push(format!(r#"(name: "body_late", {shape}, {material}, spawn: {spawn}, swarm: {swarm})"#));
    }

    fn populate(&mut self) {
        let count = match self.family {
            _ if self.is_heap => self.dice.whole(50, 90),
            Sparse | Small | Level => self.dice.whole(3, 10),
            Crowded => self.dice.whole(15, 40),
            Grid => self.dice.whole(3, 20),
        };
        (1..count).for_each(|number| self.add_body(number));
    }

    fn add_body(&mut self, number: i32) {
        let (shape, velocity, mass) = (self.shape(), self.velocity(), self.dice.pick(self.masses));
        let mut fields = format!("velocity: {velocity}, mass: {mass}, {}", self.material());
        if self.rolls_badly {
            fields += ", rolling_resistance: 0.1";
        }
        if self.dice.one_in(60) {
            fields += &format!(", despawn: {}", self.moment());
        }
        if self.is_level && self.dice.one_in(8) {
            fields += self.dice.pick(&[
                ", damping: 2",
                ", gravity_scale: -0.5",
                ", gravity_scale: 2, damping: 0.5",
            ]);
        }
        if self.to_join.is_some() {
            fields += joints::locks(&self.room, &mut self.dice);
        }
        self.place(&format!("body{number}"), &shape, &fields);
    }

    /// Adds one-way bodies, wherever others may be.
    fn add_ledges(&mut self) {
        for number in 0..if self.is_level { self.dice.pick(&[0, 1, 2]) } else { 0 } {
            let shape = match self.dice.whole(0, 2) {
                0 => Shape::obstacle(&self.room, &mut self.dice, 2.0),
                1 => parts::body(&self.room, &mut self.dice, 2.0),
                _ => Shape::cuboid(&self.room, dvec3(2.0, 0.2, 2.0)),
            };
            let middle = self.room.each_axis(|axis| self.dice.between(0.2, 0.6) * self.room.size[axis]);
            let fields =
                format!("kind: Static, one_way: {}, {}", self.room.vector(DVec3::Y), self.material());
            self.add(&format!("ledge{number}"), &shape, middle, &fields);
        }
    }

    fn belt(&mut self) -> String {
        match self.is_level && self.dice.one_in(6) {
            true => format!(", surface_velocity: {}", self.room.vector(DVec3::X)),
            false => String::new(),
        }
    }

    fn add_sensor(&mut self) {
        if self.dice.one_in(5) {
            let shape = Shape::obstacle(&self.room, &mut self.dice, 2.0);
            self.add("zone", &shape, (self.room.size / 2.0).floor(), "kind: Static, sensor: true");
        }
    }

    fn add_script(&mut self) {
        if self.dice.one_in(4) {
            let (at, body, velocity) = (self.moment(), self.dice.pick(&["body0", "body*"]), self.velocity());
            self.script.push(format!(r#"SetVelocity(at: {at}, body: "{body}", velocity: {velocity})"#));
        }
        // Only in a sparse room is the place likely to be free when the time comes.
        if self.family == Sparse
            && self.dice.one_in(6)
            && let Some(middle) = self.room.take_anywhere(&mut self.dice, DVec3::splat(2.0))
        {
            let (at, position) = (self.moment(), self.room.vector(middle));
            self.script.push(format!(r#"Teleport(at: {at}, body: "body0", position: {position})"#));
        }
    }

    fn add_pairs(&mut self) {
        if self.dice.one_in(5) {
            let (restitution, friction) = (self.dice.share(), self.dice.share());
            let bounce = format!(r#"(a: "body*", b: "body*", restitution: {restitution})"#);
            self.fields.push(format!(r#"pairs: [{bounce}, (a: "*", b: "body0", friction: {friction})]"#));
        }
    }

    fn add_joints(&mut self) {
        if let Some(bodies) = &self.to_join {
            let joints = joints::between(bodies, &self.room, &mut self.dice);
            self.fields.push(format!("joints: [\n        {},\n    ]", joints.join(",\n        ")));
        }
    }

    fn shape(&mut self) -> Shape {
        let (room, dice) = (&self.room, &mut self.dice);
        let width = dice.between(0.5, 1.2);
        match self.family {
            _ if self.is_level && dice.one_in(3) => parts::body(room, dice, width.min(1.0)),
            Grid => Shape::flush(room, dice),
            Level if dice.one_in(2) => Shape::cuboid(room, dvec3(0.6, dice.pick(&[0.6, 1.0, 1.4]), 0.6)),
            Level if dice.one_in(2) => Shape::flush(room, dice),
            _ => Shape::any(room, dice, width),
        }
    }

    fn velocity(&mut self) -> String {
        let (family, dice) = (self.family, &mut self.dice);
        let fastest = dice.pick(&[0.0, 2.0, 5.0, 5.0, if family == Sparse { 40.0 } else { 10.0 }]);
        let velocity = self.room.each_axis(|axis| match family {
            Grid if dice.one_in(2) => 0.0,
            Grid => dice.between(-fastest, fastest).round(),
            Level if axis == 1 && !dice.one_in(4) => 0.0,
            _ => dice.between(-fastest, fastest),
        });
        self.room.vector(velocity)
    }

    fn material(&mut self) -> String {
        let restitution = self.restitution.unwrap_or_else(|| self.dice.share());
        let friction = self.friction.unwrap_or_else(|| self.dice.share());
        format!("restitution: {restitution}, friction: {friction}")
    }

    /// A time in the run, which is often a tick's end.
    fn moment(&mut self) -> f64 {
        if self.dice.one_in(3) { 0.5 } else { self.dice.between(0.1, 0.8 * self.duration) }
    }

    /// Adds a solid where there is room, and says whether there was.
    fn place(&mut self, name: &str, shape: &Shape, fields: &str) -> bool {
        let position = match self.family {
            Grid | Level => self.room.take_on_grid(&mut self.dice, shape.size),
            _ => self.room.take_anywhere(&mut self.dice, shape.size),
        };
        position.inspect(|&position| self.add(name, shape, position, fields)).is_some()
    }

    fn add(&mut self, name: &str, shape: &Shape, position: DVec3, fields: &str) {
        if let Some(bodies) = self.to_join.as_mut().filter(|_| name.starts_with("body")) {
            bodies.push((name.into(), position));
        }
        let position = self.room.vector(position);
        self.bodies.push(format!(r#"(name: "{name}", {}, position: {position}, {fields})"#, shape.fields));
    }

    fn text(self) -> String {
        let lines = |entries: &[String], indent: usize| -> String {
            entries.iter().map(|entry| format!("{:indent$}{entry},\n", "")).collect()
        };
        let lists = [("bodies", &self.bodies), ("script", &self.script)]
            .map(|(name, entries)| format!("{name}: [\n{}    ]", lines(entries, 8)));
        format!("// Family: {:?}\n(\n{}{})\n", self.family, lines(&self.fields, 4), lines(&lists, 4))
    }
}
