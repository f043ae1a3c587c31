//! The `ignore` and `on_hit` of `pairs`.

use carom::glam::{DVec2, dvec2};
use carom::{Body, EventKind, Kind, PairRule, Scenario, Settings, Simulation};

use crate::runs::{Run, assert_near, run_2d, run_3d, tell};

const FLOOR: &str = r#"(name: "floor", shape: Box(size: (200, 1)), position: (0, -0.5), kind: Static)"#;
const EGG: &str = r#"(name: "egg", shape: Box(size: (1, 1)), position: (0, 0.5), restitution: 0)"#;

fn impulses(run: &Run<DVec2>) -> Vec<f64> {
    run.events
        .iter()
        .filter_map(
            |event| if let EventKind::Hit { impulse, .. } = event.kind { Some(impulse) } else { None },
        )
        .collect()
}

/// A bullet at a speed of 10, and a block of mass 4 in its way.
fn shot(block: &str, pairs: &str) -> Run<DVec2> {
    run_2d(&format!(
        r#"duration: 1, pairs: [{pairs}], bodies: [(name: "bullet", shape: Ball(radius: 0.5), velocity: (10, 0)),
        (name: "block", shape: Box(size: (1, 1)), position: (3, 0), mass: 4, {block})]"#
    ))
}

#[test]
fn each_body_takes_its_last_rule_and_both_act() {
    let rule = |a: &str, says: &str| format!(r#"(a: "{a}", b: "*", {says}),"#);
    let story = |rules: &[(&str, &str)]| {
        shot("", &String::from_iter(rules.iter().map(|(a, says)| rule(a, says)))).story()
    };
    assert!(story(&[("bullet", "on_hit: Despawn"), ("bullet", "ignore: true")]).is_empty());
    assert!(story(&[("block", "ignore: true"), ("bullet", "on_hit: Despawn")]).is_empty());
    assert_eq!(story(&[("bullet", "ignore: true"), ("bullet", "ignore: false")]), ["hit block bullet"]);
    assert_eq!(
        story(&[("bullet", "on_hit: Despawn"), ("bullet", "friction: 1")]),
        ["hit block bullet", "despawn bullet"]
    );
    assert_eq!(story(&[("*", "on_hit: Despawn")]), ["hit block bullet", "despawn block", "despawn bullet"]);
    assert_eq!(
        story(&[("bullet", "on_hit: Pierce(times: 1)"), ("block", "on_hit: Despawn")]),
        ["enter block bullet", "despawn block", "exit block bullet Despawn"]
    );
}

#[test]
fn a_rule_acts_on_a_sensor_at_its_enter() {
    let run = shot("sensor: true", r#"(a: "block", b: "bullet", on_hit: Despawn)"#);
    assert_eq!(run.story(), ["enter block bullet", "despawn block", "exit block bullet Despawn"]);
    assert_near(run.times("despawn")[0], 0.2, 1e-12);
}

#[test]
fn a_break_exchanges_its_impulse_but_no_more_than_brings_the_two_to_one_speed() {
    // An elastic hit would exchange 16, and a dead one 8.
    for (strength, exchanged, breaks) in
        [(16.5, 16.0, false), (12.0, 8.0, true), (5.0, 5.0, true), (0.0, 0.0, true)]
    {
        for turning in ["", "rotates: true"] {
            let run = shot(turning, &format!(r#"(a: "block", b: "*", on_hit: Break(impulse: {strength}))"#));
            assert_near(impulses(&run)[0], exchanged, 1e-9);
            assert_near(run.body("bullet").velocity.x, 10.0 - exchanged, 1e-9);
            assert_eq!(run.times("despawn").len(), usize::from(breaks));
        }
    }
}

#[test]
fn a_blow_on_a_supported_body_counts_whole_and_the_rest_of_it_goes_on() {
    let board = r#"(name: "board", shape: Box(size: (2, 0.2)), position: (0, 1.1), restitution: 0),"#;
    for (between, height, mass, last) in
        [("", 6.5, 100.0, "hit egg rock"), (board, 6.7, 101.0, "hit board egg")]
    {
        let dropped = |strength: f64| {
            run_2d(&format!(
                r#"ticks: 61, gravity: (0, -10), pairs: [(a: "egg", b: "*", on_hit: Break(impulse: {strength}))], bodies: [{FLOOR},
                {EGG}, {between} (name: "rock", shape: Box(size: (1, 1)), position: (0, {height}), mass: 100, restitution: 0)]"#
            ))
        };
        assert!(dropped(1001.0).times("despawn").is_empty());
        let run = dropped(400.0);
        let story = run.story();
        let place = story.iter().position(|it| it == "despawn egg").unwrap();
        assert_eq!(story[place - 1], last, "{story:?}");
        assert_near(*impulses(&run).last().unwrap(), 400.0, 1e-6);
        assert_near(run.body("rock").velocity.y, -600.0 / mass - 10.0 / 60.0, 1e-6);
    }
}

#[test]
fn a_press_breaks_what_it_would_crush() {
    let run = run_2d(&format!(
        r#"duration: 1.5, gravity: (0, -10), pairs: [(a: "egg", b: "*", on_hit: Break(impulse: 1000))], bodies: [{FLOOR}, {EGG},
        (name: "press", shape: Box(size: (2, 1)), position: (0, 2), velocity: (0, -0.5), kind: Kinematic)]"#
    ));
    assert!(run.times("crush").is_empty(), "{:?}", run.story());
    assert_near(run.times("despawn egg")[0], 1.0, 1e-9);
}

#[test]
fn bodies_that_stick_keep_their_momenta_and_none_is_made_to_turn() {
    // A ball of mass 1 strikes a plank of mass 3 and inertia 4, at 1 from its middle.
    for (bullet, plank, inertia) in [
        ("", "", f64::INFINITY),
        ("", "rotates: true", 4.75),
        ("rotates: true, inertia: 1", "rotates: true", 5.75),
    ] {
        let run = run_2d(&format!(
            r#"duration: 0.5, pairs: [(a: "bullet", b: "plank", on_hit: Stick)], bodies: [
            (name: "bullet", shape: Ball(radius: 1e-4), position: (-1, 1), velocity: (8, 0), {bullet}),
            (name: "plank", shape: Box(size: (2e-4, 4)), mass: 3, inertia: 4, {plank})]"#
        ));
        assert_eq!(run.story(), ["hit bullet plank"]);
        let [bullet, plank] = ["bullet", "plank"].map(|name| run.body(name));
        assert!((bullet.velocity + plank.velocity * 3.0).distance(dvec2(8.0, 0.0)) < 1e-6);
        assert_near(bullet.position.distance(plank.position), 1.0, 1e-5);
        assert_near(
            plank.angular_velocity.map_or(0.0, |it| it.to_degrees().to_radians()),
            -6.0 / inertia,
            1e-3,
        );
        assert!(run.simulation.find("bullet+plank").is_some());
    }
}

#[test]
fn two_panes_that_are_struck_at_once_share_the_blow() {
    let run = run_2d(
        r#"duration: 0.2, pairs: [(a: "pane.*", b: "brick", on_hit: Break(impulse: 5))], bodies: [
        (name: "brick", shape: Box(size: (1, 1)), velocity: (100, 0), rotates: true),
        (name: "pane.1", shape: Box(size: (0.2, 1)), position: (3, 0.5), kind: Static),
        (name: "pane.2", shape: Box(size: (0.2, 1)), position: (3, -0.5), kind: Static)]"#,
    );
    assert_eq!(impulses(&run).into_iter().inspect(|&impulse| assert_near(impulse, 5.0, 1e-6)).count(), 2);
    assert_eq!(run.times("despawn").len(), 2);
}

#[test]
fn a_contact_that_sticks_is_ended_by_its_joint() {
    let run = run_2d(&format!(
        r#"duration: 0.1, gravity: (0, -10), bodies: [{FLOOR}, {EGG}], pairs: [(a: "egg", b: "floor", on_hit: Stick)]"#
    ));
    assert_eq!(run.story(), ["rest egg floor", "leave egg floor Joint"]);
}

#[test]
fn a_dart_stays_in_a_wall_of_the_arena_which_no_rule_removes() {
    let run = run_3d(
        r#"duration: 1, gravity: (0, -10, 0), arena: (min: (0, 0, 0), max: (9, 9, 9)), bodies: [
        (name: "dart", shape: Ball(radius: 0.5), position: (4.5, 5, 5), velocity: (40, 0, 3))],
        pairs: [(a: "*", b: "dart", on_hit: Despawn), (a: "dart", b: "arena", on_hit: Stick)]"#,
    );
    assert_eq!(run.story(), ["hit arena.x+ dart"]);
    assert!(run.body("dart").position.distance([8.5, 4.95, 5.3].into()) < 1e-6);
}

#[test]
fn rules_and_gravity_change_between_ticks() {
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    simulation.spawn(Body::cuboid(dvec2(9.0, 1.0)).name("floor").kind(Kind::Static));
    let ball = simulation.spawn(Body::ball(0.5).name("ball").position(DVec2::Y).restitution(0.0));
    let story = |simulation: &mut Simulation<DVec2>, ticks| {
        Vec::from_iter((0..ticks).flat_map(|_| {
            simulation.step().map(|()| Vec::from_iter(simulation.events().iter().map(tell))).unwrap()
        }))
    };
    assert!(story(&mut simulation, 5).is_empty());
    simulation.set_gravity(dvec2(0.0, -10.0)).unwrap();
    assert_eq!(story(&mut simulation, 60), ["rest ball floor"]);
    simulation.set_pairs(vec![PairRule::new("ball", "floor").ignore()]).unwrap();
    assert_eq!(story(&mut simulation, 12), ["leave ball floor Teleport"]);
    assert_near(simulation.body(ball).unwrap().position.y, 0.8, 1e-12);
    simulation.set_pairs(Vec::new()).unwrap();
    assert_eq!(story(&mut simulation, 1), ["enter ball floor initial"]);
    assert!(
        simulation.set_gravity(DVec2::NAN).is_err()
            && simulation.set_pairs(vec![PairRule::new(ball, "*").ignore()]).is_err()
    );
}

#[test]
fn a_rule_that_makes_no_sense_is_refused_at_its_line() {
    for (says, message) in [
        ("ignore: true, on_hit: Stick", "not both"),
        ("on_hit: Despwan", "did you mean `Despawn`"),
        ("on_hit: Break(impulse: -1)", "`impulse` must"),
        ("on_hit: Pierce", "missing field `times`"),
    ] {
        let text =
            format!("(dimensions: 2, ticks: 1, bodies: [{EGG}], pairs: [\n(a: \"egg\", b: \"*\", {says})])");
        let error = Scenario::parse(&text).unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(message), "{error}");
    }
}
