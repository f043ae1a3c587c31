//! Bodies that walk.
//!
//! `CAROM_LEVEL=level.obj CAROM_WALKS=1000 cargo test --release --test library random_walks` walks through a mesh of your own.

use carom::glam::{DVec2, DVec3, dvec2, dvec3};
use carom::hecs::Entity;
use carom::{
    Action, AngularVelocity, Body, Character, EventKind, Filter, Kind, Settings, Shape, Simulation, Vector,
};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::runs::assert_near;

const SKIN: f64 = 0.01;

struct Walker<V: Vector> {
    simulation: Simulation<V>,
    entity: Entity,
}

impl<V: Vector> Walker<V> {
    fn new(shape: &Shape<V>, at: V, scenery: impl IntoIterator<Item = Body<V>>) -> Self {
        let mut settings = Settings::default();
        settings.gravity = V::from_fn(|axis| if axis == 1 { -10.0 } else { 0.0 });
        let mut simulation = Simulation::new(settings).unwrap();
        scenery.into_iter().for_each(|body| _ = simulation.spawn(body));
        let entity = simulation.spawn(Body::new(shape.clone()).position(at).character(Character::default()));
        Self { simulation, entity }
    }

    fn character(&mut self) -> &mut Character<V> {
        self.simulation.world_mut().query_one_mut::<&mut Character<V>>(self.entity).unwrap()
    }

    fn position(&self) -> V {
        self.simulation.body(self.entity).unwrap().position
    }

    /// Returns whether it kept to the ground. It must make no event.
    fn walk(&mut self, velocity: V, ticks: u32) -> bool {
        self.character().walk = velocity;
        (0..ticks).fold(true, |is_grounded, _| {
            self.simulation.step().unwrap();
            assert!(self.simulation.events().is_empty(), "{:?}", self.simulation.events());
            is_grounded & self.simulation.read().get::<Character<V>>(self.entity).unwrap().is_grounded()
        })
    }
}

/// Each is 2 high.
const FIGURES: [Shape<DVec2>; 2] = [
    Shape::Box { size: dvec2(0.8, 2.0) },
    Shape::Capsule { from: dvec2(0.0, -0.6), to: dvec2(0.0, 0.6), radius: 0.4 },
];

fn ground(points: &[[f64; 2]]) -> Body<DVec2> {
    Body::new(Shape::Chain { points: points.iter().map(|&it| it.into()).collect(), closed: false })
        .kind(Kind::Static)
}

/// Each figure, as it stands at the origin.
fn walkers(scenery: &[Body<DVec2>]) -> [Walker<DVec2>; 2] {
    FIGURES.map(|shape| Walker::new(&shape, dvec2(0.0, 1.0 + SKIN), scenery.to_vec()))
}

#[test]
fn it_climbs_steps_up_to_its_step_height_at_any_speed_and_comes_down_on_foot() {
    let stairs =
        |h: f64| ground(&[[-9.0, 0.0], [1.0, 0.0], [1.0, h], [1.5, h], [1.5, 2.0 * h], [99.0, 2.0 * h]]);
    for speed in [0.3, 3.0, 12.0] {
        let ticks = (180.0 / speed) as u32;
        for mut walker in walkers(&[stairs(0.29)]) {
            assert!(walker.walk(DVec2::X * speed, ticks));
            assert_near(walker.position().y, 1.58 + SKIN, 0.5 * SKIN);
            assert!(walker.position().x > 2.5);
            assert!(walker.walk(DVec2::NEG_X * speed, 2 * ticks));
            assert_near(walker.position().y, 1.0 + SKIN, 0.5 * SKIN);
        }
        for mut walker in walkers(&[stairs(0.32)]) {
            assert!(walker.walk(DVec2::X * speed, ticks) && walker.character().wall.is_some());
            assert!(
                walker.position().x < 0.65 && walker.position().y < 1.0 + 2.0 * SKIN,
                "{}",
                walker.position()
            );
        }
    }
}

#[test]
fn it_walks_up_and_stands_on_slopes_up_to_its_steepest_and_on_no_other() {
    let slope = |degrees: f64| ground(&[[-9.0, 0.0], [1.0, 0.0], [21.0, 20.0 * degrees.to_radians().tan()]]);
    for mut walker in walkers(&[slope(45.0)]) {
        assert!(walker.walk(DVec2::X * 4.0, 60));
        assert_near(walker.position().x, 4.0, 1e-6);
        let reached = walker.position();
        assert!(walker.walk(DVec2::ZERO, 60) && walker.position().distance(reached) < 1e-9);
        assert!(walker.walk(DVec2::X * -8.0, 60));
    }
    for mut walker in walkers(&[slope(50.0)]) {
        assert!(
            walker.walk(DVec2::X * 4.0, 60) && walker.position().y < 1.0 + 2.0 * SKIN,
            "{}",
            walker.position()
        );
    }
    let mut walker = Walker::new(&FIGURES[1], dvec2(4.0, 6.0), [slope(50.0)]);
    assert!(!walker.walk(DVec2::ZERO, 180) && walker.character().is_grounded() && walker.position().x < 1.0);
}

#[test]
fn it_jumps_in_a_parabola_through_a_ledge_and_a_ceiling_stops_it() {
    let slab = |y: f64| Body::cuboid(dvec2(9.0, 0.2)).kind(Kind::Static).position(DVec2::Y * y);
    for mut walker in walkers(&[slab(-0.1), slab(2.5).one_way(DVec2::Y), slab(5.1)]) {
        walker.character().rise = 9.0;
        assert!(!walker.walk(DVec2::ZERO, 24));
        assert_near(walker.position().y, 1.0 + SKIN + 3.6 - 0.8, 1e-9);
        walker.walk(DVec2::ZERO, 3);
        assert!(walker.character().rise <= 0.0 && walker.position().y <= 4.0);
        walker.walk(DVec2::ZERO, 60);
        assert_near(walker.position().y, 3.6 + SKIN, 1e-9);
    }
}

#[test]
fn it_rides_platforms_and_belts_and_a_wall_that_moves_pushes_it() {
    let platform = Body::cuboid(dvec2(3.0, 1.0)).kind(Kind::Kinematic).position(dvec2(0.0, -0.5));
    for velocity in [dvec2(3.0, 0.0), dvec2(1.0, 40.0), dvec2(-2.0, -40.0)] {
        for mut walker in walkers(&[platform.clone().velocity(velocity)]) {
            assert!(
                walker.walk(DVec2::ZERO, 60)
                    && walker.position().distance(velocity + DVec2::Y * (1.0 + SKIN)) < 1e-9
            );
        }
    }
    for mut walker in walkers(&[platform.surface_velocity(DVec2::X)]) {
        assert!(walker.walk(DVec2::ZERO, 60));
        assert_near(walker.position().x, 1.0, 1e-9);
    }
    let wall = Body::cuboid(dvec2(0.02, 4.0))
        .kind(Kind::Kinematic)
        .position(dvec2(-1.0, 2.1))
        .velocity(DVec2::X * 120.0);
    for mut walker in walkers(&[ground(&[[-9.0, 0.0], [99.0, 0.0]]), wall]) {
        assert!(walker.walk(DVec2::ZERO, 10));
        assert_near(walker.position().x, 19.41, 2.0 * SKIN);
    }
    let table = Body::cuboid(dvec3(9.0, 1.0, 9.0))
        .kind(Kind::Kinematic)
        .angular_velocity(AngularVelocity::about(DVec3::Y * 90.0));
    let mut walker = Walker::new(&Shape::Ball { radius: 0.5 }, dvec3(2.0, 1.0 + SKIN, 0.0), [table]);
    assert!(walker.walk(DVec3::ZERO, 60) && walker.position().distance(dvec3(0.0, 1.0 + SKIN, -2.0)) < 1e-9);
}

#[test]
fn it_comes_out_of_a_floor_and_two_do_not_walk_through_each_other() {
    let mut oncoming = Character::default();
    oncoming.walk = DVec2::NEG_X;
    let other = Body::new(FIGURES[0].clone()).name("other").position(dvec2(2.0, 1.0)).character(oncoming);
    let mut walker = Walker::new(&FIGURES[0], dvec2(0.0, 0.7), [floor(), other]);
    walker.walk(DVec2::X, 120);
    let other = walker.simulation.body(walker.simulation.find("other").unwrap()).unwrap().position;
    assert!((other - walker.position()).distance(dvec2(0.8 + SKIN, 0.0)) < SKIN && other.x > 1.3, "{other}");
}

fn floor() -> Body<DVec2> {
    Body::cuboid(dvec2(19.0, 1.0)).name("floor").kind(Kind::Static).position(dvec2(0.0, -0.5))
}

fn crate_at(x: f64) -> Body<DVec2> {
    Body::cuboid(DVec2::ONE).name("crate").mass(5.0).restitution(0.0).position(dvec2(x, 0.5))
}

impl Walker<DVec2> {
    /// Returns where a body then is. Nothing may jam.
    fn run(&mut self, ticks: u32, body: &str) -> DVec2 {
        for _ in 0..ticks {
            self.simulation.step().unwrap();
            assert!(!self.simulation.events().iter().any(|it| matches!(it.kind, EventKind::Jam { .. })));
        }
        self.simulation.body(self.simulation.find(body).unwrap()).unwrap().position
    }
}

#[test]
fn it_rises_with_a_crate_on_a_lift_that_starts() {
    for figure in &FIGURES {
        let mut walker = Walker::new(figure, dvec2(0.0, 2.5), [floor().kind(Kind::Kinematic), crate_at(0.0)]);
        walker.character().pushes = 50.0;
        walker.simulation.schedule(1.005, Action::SetVelocity("floor".into(), DVec2::Y * 2.0)).unwrap();
        assert_near(walker.run(120, "crate").y, 0.5 + 1.99, 1e-6);
        assert_near(walker.position().y, 2.0 + 1.99 + SKIN, SKIN);
    }
}

#[test]
fn it_pushes_a_light_crate_as_far_as_a_wall() {
    let wall = Body::cuboid(dvec2(1.0, 9.0)).kind(Kind::Static).position(dvec2(4.5, 4.5));
    for (pushes, reached) in [(4.0, 1.5), (6.0, 3.5)] {
        for mut walker in walkers(&[floor(), wall.clone(), crate_at(1.5).friction(0.5)]) {
            (walker.character().pushes, walker.character().walk) = (pushes, DVec2::X * 2.0);
            assert!(walker.run(100, "crate").distance(dvec2(reached, 0.5)) < 1e-6);
            assert_near(walker.position().x, reached - 0.9 - SKIN, SKIN);
        }
    }
}

#[test]
fn it_stays_above_the_floor_on_which_it_is_put_in_the_middle_of_a_fall() {
    let mut walker =
        Walker::new(&Shape::Ball { radius: 0.1 }, dvec2(50.0, 0.0), [ground(&[[-9.0, 0.0], [9.0, 0.0]])]);
    walker.simulation.schedule(2.001, Action::Teleport(walker.entity.into(), dvec2(0.0, 0.12))).unwrap();
    walker.walk(DVec2::ZERO, 130);
    assert_near(walker.position().y, 0.1 + SKIN, SKIN);
}

#[test]
fn it_falls_off_a_ledge_that_is_higher_than_its_snap_however_steep_it_can_walk() {
    for mut walker in walkers(&[ground(&[[-9.0, 0.0], [1.0, 0.0], [1.0, -2.0], [99.0, -2.0]])]) {
        walker.character().steepest_slope = 89.0;
        assert!(!walker.walk(DVec2::X * 5.0, 24) && walker.position().y > 0.0);
    }
}

#[test]
fn it_lands_where_it_jumped_on_a_platform_that_moves() {
    for mut walker in walkers(&[floor().kind(Kind::Kinematic).velocity(dvec2(5.0, 3.0))]) {
        walker.character().rise = 5.0;
        assert!(!walker.walk(DVec2::ZERO, 50) && walker.position().y > 4.0);
        walker.walk(DVec2::ZERO, 70);
        assert!(walker.position().distance(dvec2(10.0, 7.0 + SKIN)) < SKIN, "{}", walker.position());
    }
}

#[test]
fn a_ceiling_takes_the_speed_that_a_lift_has_given_it() {
    let lift = floor().kind(Kind::Kinematic).velocity(dvec2(0.0, 3.0));
    for mut walker in walkers(&[lift, ground(&[[-9.0, 4.0], [9.0, 4.0]])]) {
        walker.character().rise = 5.0;
        walker.walk(DVec2::ZERO, 30);
        // Its head reaches the ceiling after 0.306 s.
        assert_near(walker.position().y, 3.0 - SKIN - 5.0 * (0.5_f64 - 0.306).powi(2), 0.04);
    }
}

#[test]
fn a_character_that_makes_no_sense_is_refused() {
    let [mut walker, _] = walkers(&[]);
    walker.simulation.step().unwrap();
    walker.character().skin = 0.0;
    assert!(walker.simulation.step().unwrap_err().to_string().contains("skin must be"));
}

/// A walled floor of bumps, pits and spikes, with slopes of every steepness.
fn rough_level() -> Shape<DVec3> {
    let (mut random, side) = (Pcg64::seed_from_u64(1), 16u32);
    let point = |place: u32| {
        let (x, z) = (place % side, place / side);
        let height = [0.0, 0.0, 0.0, 0.1, 0.25, -0.6, 1.0, 2.5][random.next_u32() as usize % 8];
        dvec3(x.into(), if x % (side - 1) == 0 || z % (side - 1) == 0 { 30.0 } else { height }, z.into())
    };
    let cells = (0..side * (side - 1)).filter(|it| it % side != side - 1);
    let triangles = cells.flat_map(|it| [[it, it + side, it + 1], [it + 1, it + side, it + side + 1]]);
    Shape::Mesh { points: (0..side * side).map(point).collect(), triangles: triangles.collect() }
}

/// What goes wrong on one walk, if anything. It begins above a floor of the level.
fn random_walk(level: &Shape<DVec3>, start: &Walker<DVec3>, seed: u64) -> Result<(), String> {
    let (Shape::Mesh { points, .. }, mut random) = (level, Pcg64::seed_from_u64(seed)) else {
        unreachable!()
    };
    let mut share = || f64::from(random.next_u32()) / f64::from(u32::MAX);
    let figure = |grown: f64| match seed % 2 {
        0 => Shape::Capsule { from: DVec3::Y * -0.5, to: DVec3::Y * 0.5, radius: 0.4 + grown },
        _ => Shape::Box { size: dvec3(0.6, 1.8, 0.6) + 2.0 * grown },
    };
    let (mut walker, solids) =
        (Walker::new(&figure(0.0), DVec3::ZERO, []), Filter::new().except(start.entity));
    walker.simulation.restore(&start.simulation.checkpoint());
    walker.entity = start.entity;
    let is_clear =
        |at: DVec3, grown: f64| start.simulation.overlapping(&figure(grown), at, solids).unwrap().is_empty();
    let mut at = loop {
        let near = points[(share() * (points.len() - 1) as f64) as usize]
            + dvec3(share() - 0.5, share(), share() - 0.5) * 4.0;
        let floor = start.simulation.cast_ray(near, near - DVec3::Y * 3.0, solids).unwrap();
        if is_clear(near, SKIN) && floor.is_some_and(|floor| floor.normal.y > 0.8) {
            break near;
        }
    };
    walker.simulation.world_mut().insert(walker.entity, (figure(0.0), carom::Position(at))).unwrap();
    let mut hanging = 0;
    for _ in 0..12 {
        let (sin, cos) = (share() * std::f64::consts::TAU).sin_cos();
        let velocity = dvec3(cos, 0.0, sin) * [1.0, 5.0, 5.0, 12.0][(share() * 3.99) as usize];
        if share() < 0.2 && walker.character().is_grounded() {
            walker.character().rise = 5.0;
        }
        for _ in 0..20 {
            let (stride, was_grounded) = (velocity / 60.0, walker.character().is_grounded());
            let is_free = was_grounded
                && is_clear(at + stride, 0.0)
                && is_clear(at + stride * 1.5 + DVec3::Y * SKIN, 1.5 * SKIN);
            let is_grounded = walker.walk(velocity, 1);
            let from = std::mem::replace(&mut at, walker.position());
            hanging =
                if !is_grounded && walker.character().rise < 0.0 && at.y >= from.y { hanging + 1 } else { 0 };
            if !is_clear(at, -1e-9) || start.simulation.cast_ray(from, at, solids).unwrap().is_some() {
                return Err(format!("seed {seed}: it crosses the level from {from} to {at}"));
            } else if is_free && (at - from).dot(stride) < 0.5 * stride.length_squared() {
                return Err(format!("seed {seed}: it sticks at {from}, with room for {stride}"));
            } else if hanging > 3 {
                return Err(format!("seed {seed}: it hangs at {from}"));
            }
        }
    }
    Ok(())
}

#[test]
fn random_walks_never_cross_a_level_or_stick() {
    #[cfg(feature = "import")]
    let level = std::env::var("CAROM_LEVEL")
        .map_or_else(|_| rough_level(), |path| carom::level::mesh(path, 1.0).unwrap());
    #[cfg(not(feature = "import"))]
    let level = rough_level();
    let mut start = Walker::new(
        &Shape::Ball { radius: 0.1 },
        DVec3::Y * 1e3,
        [Body::new(level.clone()).kind(Kind::Static)],
    );
    start.simulation.step().unwrap();
    let walks = std::env::var("CAROM_WALKS").map_or(40, |walks| walks.parse().unwrap());
    let faults: Vec<String> =
        (0..walks).into_par_iter().filter_map(|seed| random_walk(&level, &start, seed).err()).collect();
    assert!(faults.is_empty(), "{}\n{} walks fail", faults.join("\n"), faults.len());
}
