//! Centres of mass and densities, against analytic answers.

use carom::glam::{DVec2, DVec3, dvec2};
use carom::{Body, CentreOfMass, Mass, Position, Question, Scenario, Settings, Shape, Simulation};

use crate::runs::{Run, assert_near, run_2d, run_3d, scenario};

const PLANK: &str = "Hull(points: [(0, 0), (4, 0), (4, 1), (0, 1)])";

#[test]
fn a_free_body_turns_about_its_centroid_unless_it_says_otherwise() {
    for (fields, end) in
        [("", (4.0, 1.0)), ("centre_of_mass: (1, 0)", (2.0, 0.0)), ("inertia: 3", (0.0, 0.0))]
    {
        let run = run_2d(&format!(
            r#"duration: 1, bodies: [(name: "b", shape: {PLANK}, angular_velocity: 180, {fields})]"#
        ));
        assert_near(run.body("b").position.distance(end.into()), 0.0, 1e-12);
        assert_eq!(run.body("b").velocity, DVec2::ZERO);
    }
}

#[test]
fn a_shape_drawn_from_its_corner_moves_as_the_centred_one_does() {
    let drop = |shape: &str, position: &str| {
        run_3d(&format!(
            r#"duration: 1, gravity: (0, -10, 0), arena: (min: (-9, 0, -9), max: (9, 9, 9), friction: 0.5),
            bodies: [(name: "b", shape: {shape}, position: {position}, angular_velocity: (40, 50, 60))]"#
        ))
    };
    let centred = drop("Box(size: (2, 1, 4))", "(1, 3, 2)");
    let cornered =
        drop("Compound(parts: [(shape: Box(size: (2, 1, 4)), position: (1, 0.5, 2))])", "(0, 2.5, 0)");
    assert!(!centred.events.is_empty() && centred.story() == cornered.story());
    let (wanted, found) = (centred.body("b"), cornered.body("b"));
    let middle = found.position + found.rotation.unwrap().apply(DVec3::new(1.0, 0.5, 2.0));
    assert_near(middle.distance(wanted.position) + found.velocity.distance(wanted.velocity), 0.0, 1e-8);
}

#[test]
fn an_impulse_strikes_the_centre_of_mass_and_a_teleport_places_the_origin() {
    let mut run = run_2d(&format!(
        r#"duration: 2, rotates: true, bodies: [(name: "b", shape: {PLANK}, density: 2)], script: [
        ApplyImpulse(at: 0.5, body: "b", impulse: (0, 8)), Teleport(at: 1, body: "b", position: (7, 7), rotation: 90)]"#
    ));
    let body = run.body("b");
    assert_near(body.position.distance(dvec2(7.0, 8.0)), 0.0, 1e-12);
    assert_eq!(body.angular_velocity.unwrap().to_degrees(), 0.0);
    let snapshot = run.simulation.snapshot(None).unwrap();
    let count = |question| snapshot.ask(question).unwrap().bodies.len();
    assert_eq!(count(Question::Within { point: dvec2(7.0, 8.0), radius: 1e-9 }), 1);
    assert_eq!([6.5, 7.5].map(|x| count(Question::Containing { point: dvec2(x, 11.5) })), [1, 0]);
}

#[test]
fn a_flap_swings_with_its_true_period_and_keeps_its_energy() {
    let flap = scenario::<DVec2>(
        r#"duration: 60, gravity: (0, -10), bodies: [(name: "flap", pinned: true, rotation: 90,
        shape: Compound(parts: [(shape: Box(size: (0.1, 2)), position: (0, -1))]))]"#,
    );
    let (inertia, mut first_turn) = (1.0 + 4.01 / 12.0, None);
    Run::<DVec2>::of(&flap, |simulation| {
        let flap = simulation.bodies().next().unwrap();
        let angle = flap.rotation.unwrap().to_degrees().to_radians();
        let speed = flap.angular_velocity.unwrap().to_degrees().to_radians();
        assert_near(0.5 * inertia * speed * speed - 10.0 * angle.cos(), 0.0, 1e-6);
        first_turn = first_turn.or((speed > 0.0).then(|| simulation.time() - speed * inertia / 10.0));
    });
    // Half a period from the level is twice the complete elliptic integral K(1/2).
    assert_near(first_turn.unwrap(), 2.0 * 1.854_074_677 * (inertia / 10.0f64).sqrt(), 1e-3);
}

#[test]
fn a_heavy_top_keeps_its_energy_and_its_momentum_about_the_vertical() {
    let top = scenario::<DVec3>(
        r#"duration: 60, gravity: (0, -10, 0), bodies: [(name: "top", shape: Ball(radius: 1), pinned: true,
        centre_of_mass: (0, 1, 0), inertia: (2, 0.5, 2), rotation: (axis: (1, 0, 0), degrees: 30),
        angular_velocity: (0, 1200, 700))]"#,
    );
    let mut start = None;
    Run::<DVec3>::of(&top, |simulation| {
        let top = simulation.bodies().next().unwrap();
        let (turn, spin) = (top.rotation.unwrap().to_quaternion(), top.angular_velocity.unwrap().to_vector());
        let spin = spin.map(f64::to_radians);
        let momentum = turn * (turn.inverse() * spin * DVec3::new(2.0, 0.5, 2.0));
        let now = [0.5 * spin.dot(momentum) + 10.0 * (turn * DVec3::Y).y, momentum.y];
        let start = *start.get_or_insert(now);
        (0..2).for_each(|it| assert_near(now[it] / start[it], 1.0, 1e-3));
    });
}

#[test]
fn a_flap_rests_on_a_peg_and_falls_when_that_goes() {
    let run = run_2d(
        r#"duration: 2.2, gravity: (0, -10), bodies: [
        (name: "flap", shape: Capsule(from: (0, 0), to: (2, 0), radius: 0.1), pinned: true, restitution: 0),
        (name: "peg", kind: Static, shape: Ball(radius: 0.2), position: (1.5, -0.3), despawn: 2)]"#,
    );
    assert_eq!(run.story(), ["rest flap peg", "leave flap peg Despawn"]);
    assert!(run.body("flap").rotation.unwrap().to_degrees() < -5.0);
}

#[test]
fn density_follows_each_members_size() {
    let run = run_2d(
        r#"ticks: 1, arena: (min: (0, 0), max: (40, 40)),
        bodies: [(name: "rock", shape: Box(size: (1, 2)), density: 3, swarm: (count: 9, scale: (0.5, 3)))]"#,
    );
    let mut rocks = run.simulation.read().query::<(&Shape<DVec2>, &Mass)>();
    assert_eq!(rocks.iter().count(), 9);
    for (shape, mass) in &mut rocks {
        let Shape::Box { size } = shape else { panic!("{shape:?}") };
        assert_near(mass.0, 3.0 * size.x * size.y, 1e-12);
    }
}

#[test]
fn a_density_that_settles_nothing_is_refused() {
    for (fields, words) in [
        ("shape: Ball(radius: 1), mass: 2", "either `mass` or `density`"),
        ("shape: Capsule(from: (0, 0), to: (1, 0), radius: 0)", "must give a mass"),
    ] {
        let text = format!(r#"(dimensions: 2, ticks: 1, bodies: [(name: "b", density: 1, {fields})])"#);
        assert!(Scenario::parse(&text).unwrap_err().to_string().contains(words));
    }
}

#[test]
fn editing_the_centre_of_mass_leaves_the_shape_where_it_is() {
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    let ball = simulation.spawn(Body::ball(1.0).rotates(true).position(dvec2(3.0, 0.0)));
    simulation.step().unwrap();
    simulation.world_mut().insert_one(ball, CentreOfMass(dvec2(0.5, 0.0))).unwrap();
    for _ in 0..2 {
        simulation.step().unwrap();
        assert_eq!(simulation.world().get::<&Position<DVec2>>(ball).unwrap().0, dvec2(3.0, 0.0));
        let hit = simulation.cast_ray(DVec2::ZERO, dvec2(9.0, 0.0), carom::Filter::new()).unwrap().unwrap();
        assert_near(hit.distance, 2.0, 1e-9);
    }
}
