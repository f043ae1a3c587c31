//! No check passes on a guess, and none fails for a guess that cannot matter to it.

use carom::Scenario;
use carom::glam::DVec2;
use carom::testing::{Checker, Trial};

use super::{project, run};
use crate::support::Project;

const BALL: &str = "shape: Ball(radius: 0.4)";
const CAR: &str = "shape: Box(size: (4, 2))";
const APART: [&str; 3] = ["Never", "Count(is: 0)", "Clearance(at_least: 0.1)"];

/// Body 2 drives through the place where body 1 ends, or through the place where it will begin.
const PARKED: &str = "id,t,x,y,z\n1,0,0,0,0\n1,1,5,0,0\n2,0,5,-8,0\n2,2,5,2,0\n";
const UNSTARTED: &str = "id,t,x,y,z\n1,1,5,0,0\n1,2,0,0,0\n2,0,5,-2,0\n2,2,5,8,0\n";

#[test]
fn a_check_fails_if_it_would_with_bodies_that_wait() {
    for (table, dimensions) in [(PARKED, 2), (PARKED, 3), (UNSTARTED, 2), (UNSTARTED, 3)] {
        for rule in APART {
            let fields = format!("dimensions: {dimensions}, expect: [{rule}]");
            run(table, BALL, &fields).exits(1).says("`stay`").says("r.1 / r.2");
            run(table, &format!("{BALL}, stay: false"), &fields).exits(0);
            assert!(!run(table, &format!("{BALL}, stay: true"), &fields).exits(1).stderr.contains("guess"));
            run(&table.replace(",5,0,0", ",3,0,0"), BALL, &fields).exits(0);
        }
    }
    run(PARKED, &format!(r#"{BALL}, layer: "a", ignores: ["a"]"#), "expect: [Never]").exits(0);
}

#[test]
fn a_body_that_waited_could_send_another_astray() {
    let world = r#"duration: 4, bodies: [(name: "ball", shape: Ball(radius: 0.4), position: (2, 0), velocity: (1, 0)),
        (name: "vase", kind: Static, shape: Ball(radius: 0.4), position: (1, 0))], expect: [Never(a: "ball", b: "vase")]"#;
    let table = "t,x,y\n0,4,5\n0.5,4,0\n";
    run(table, BALL, world).exits(1).says("`stay`");
    run(table, &format!("{BALL}, stay: false"), world).exits(0);
}

/// Two cars that are far apart, of which the first has these angles.
fn turning(header: &str, [first, last]: [f64; 2]) -> String {
    format!("id,t,x,y,{header}\n1,0,0,0,{first}\n1,1,0,0,{last}\n2,0,9,0,0\n2,1,9,0,0\n")
}

#[test]
fn angles_that_could_be_radians_or_literal_fail_the_checks_that_feel_them() {
    for (angles, field, choices) in [
        ([-1.0, 6.284], "angles", ["Degrees", "Radians"]),
        ([10.0, 200.0], "wrapped", ["true", "false"]),
        ([100.0, -169.0], "wrapped", ["true", "false"]),
    ] {
        let table = turning("heading", angles);
        for rule in APART.into_iter().chain(["Count(event: Enter, at_most: 1)", "NoTunnelling"]) {
            let expect = format!("expect: [{rule}]");
            run(&table, CAR, &expect).exits(1).says(&format!("`{field}`"));
            run(&table, BALL, &expect).exits(0);
            for choice in choices {
                run(&table, &format!("{CAR}, {field}: {choice}"), &expect).exits(0);
            }
        }
        let post = r#"bodies: [(name: "post", kind: Static, shape: Ball(radius: 1), position: (9, 9))]"#;
        let unaffected = r#"expect: [Never(a: "r.2", b: "post"), Inside(min: (0, 0), max: (9, 9))]"#;
        run(&table, CAR, &format!("{post}, {unaffected}")).exits(0);
    }
    for (header, angles) in
        [("yaw", [0.0; 2]), ("yaw", [1.0, 7.0]), ("yaw_deg", [0.0, 1.0]), ("yaw", [5.0, 355.0])]
    {
        run(&turning(header, angles), CAR, "expect: [Never]").exits(0);
    }
    // One that fails as it is may do so by the guess.
    run(&turning("yaw", [1.0; 2]), CAR, "expect: [Clearance(at_least: 6)]")
        .exits(1)
        .says("r.1 / r.2")
        .says("`angles`");
}

#[test]
fn a_body_that_begins_inside_a_closed_mesh_fails_the_checks_of_that_pair() {
    let check = |triangles: &str, mesh: &str, rule: &str| {
        let points = "[(-9, -3, -9), (9, -3, -9), (0, -3, 9), (0, 12, 0)]";
        let bodies = format!(
            r#"(name: "rock", kind: Static, shape: Mesh(points: {points}, triangles: [{triangles}]), {mesh}),
            (name: "post", kind: Static, shape: Ball(radius: 1), position: (50, 0, 0))"#
        );
        let fields = format!("dimensions: 3, duration: 1, bodies: [{bodies}], expect: [{rule}]");
        run("t,x,y,z\n0.21,-1,0,0\n1,1,0,0\n", &format!("{BALL}, stay: false"), &fields)
    };
    let (outwards, inwards) =
        ("(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)", "(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)");
    for rule in APART {
        check(outwards, "", rule).exits(1).says("`solid`").says("`r` begins at time 0.21 inside");
        check(outwards, "spawn: 0.5", rule).exits(1).says("`r` begins at time 0.5 inside");
        assert!(!check(outwards, "solid: true", rule).exits(1).stderr.contains("guess"));
        check(outwards, "solid: false", rule).exits(0);
        check(outwards, "position: (0, 4, 0)", rule).exits(0);
        check(outwards, "despawn: 0.2", rule).exits(0);
        check(inwards, "", rule).exits(0);
        check(&outwards[11..], "", rule).exits(0);
    }
    check(outwards, "", r#"Never(a: "r", b: "post")"#).exits(0);
    check(outwards, r#"ignores: ["default"]"#, "Never").exits(0);
}

#[test]
fn a_guess_holds_in_every_way_of_judging() {
    let trial = |project: &Project| {
        let mut simulation = Scenario::load(project.path("x.ron")).unwrap().simulation::<DVec2>().unwrap();
        Trial::new(&mut simulation, 120).expect("Never").check().map_err(|failure| failure.to_string())
    };
    let radians = turning("yaw", [1.0; 2]);
    for (table, shape, field, settled) in
        [(PARKED, BALL, "`stay`", "stay: false"), (&radians, CAR, "`angles`", "angles: Radians, stay: true")]
    {
        let open = project(table, shape, "expect: [Never]");
        let tested = open.carom("test x.ron").exits(1);
        assert!((tested.stdout + &tested.stderr).contains(field));
        assert!(Checker::new().scenario(open.path("x.ron")).unwrap_err().to_string().contains(field));
        assert!(trial(&open).unwrap_err().contains(field));
        open.carom("shrink x.ron -o small.ron").exits(0);
        open.carom("run small.ron").exits(1).says(field);
        assert_eq!(trial(&project(table, &format!("{shape}, {settled}"), "")), Ok(()));
    }
}
