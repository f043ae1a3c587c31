//! Forces that change within a tick: damping and `attract`.

use carom::glam::{DVec2, DVec3, dvec2};

use crate::runs::{Run, assert_near, run_2d, run_3d, scenario};

#[test]
fn a_free_body_with_any_damping_is_exact_at_tick_ends() {
    for damping in [1e-3, 0.5, 7.0, 100.0, 1e4, 1e15] {
        let run = run_2d(&format!(
            r#"rate: 30, duration: 1, gravity: (0, -10),
            bodies: [(name: "b", shape: Ball(radius: 0.1), velocity: (10, 0), damping: {damping:e})]"#
        ));
        let (terminal, lost) = (dvec2(0.0, -10.0 / damping), -f64::exp_m1(-damping));
        let wanted = terminal + (dvec2(10.0, 0.0) - terminal) * (lost / damping);
        assert_near(run.body("b").position.distance(wanted), 0.0, 1e-10);
        assert_near(run.body("b").velocity.x, 10.0 * (1.0 - lost), 1e-10);
    }
}

#[test]
fn tumbling_does_not_disturb_a_damped_flight() {
    let run = run_3d(
        r#"rate: 10, duration: 1, bodies: [(name: "b", shape: Box(size: (1, 2, 3)), velocity: (10, 0, 0),
        angular_velocity: (100, 200, 300), damping: 3)]"#,
    );
    assert_near(run.body("b").position.distance(DVec3::X * 10.0 / 3.0 * (1.0 - (-3f64).exp())), 0.0, 1e-12);
}

#[test]
fn a_strongly_damped_body_hits_only_what_it_can_reach() {
    let hits = |wall: f64| {
        run_2d(&format!(
            r#"rate: 30, duration: 1, arena: (min: (-1, -1), max: ({wall}, 1)),
            bodies: [(name: "b", shape: Ball(radius: 0.1), velocity: (10, 0), damping: 100)]"#
        ))
        .times("hit")
    };
    assert!(hits(0.2001).is_empty());
    assert_near(hits(0.15)[0], 2f64.ln() / 100.0, 1e-5);
}

#[test]
fn strong_damping_is_followed_on_a_floor_and_in_a_spin() {
    let run = run_2d(
        r#"rate: 30, duration: 1, gravity: (0, -10), arena: (min: (-5, 0), max: (5, 5)), bodies: [
        (name: "puck", shape: Box(size: (0.2, 0.2)), position: (0, 0.1), velocity: (10, 0), damping: 100),
        (name: "fan", shape: Box(size: (1, 1)), position: (0, 3), pinned: true, angular_velocity: 1000,
         angular_damping: 100)]"#,
    );
    assert_near(run.body("puck").position.x, 0.1, 3e-4);
    assert_near(run.body("fan").rotation.unwrap().to_degrees(), 10.0, 0.03);
}

fn orbit(rate: u32, duration: u32, speed: f64) -> carom::Scenario {
    scenario::<DVec2>(&format!(
        r#"rate: {rate}, duration: {duration}, bodies: [(name: "sun", kind: Static, shape: Ball(radius: 0.5)),
        (name: "b", shape: Ball(radius: 0.1), position: (4, 0), velocity: (0, {speed}),
         attract: (to: "sun", strength: 10))]"#
    ))
}

#[test]
fn an_orbit_keeps_its_energy_for_a_minute() {
    Run::<DVec2>::of(&orbit(60, 60, 4.0), |simulation| {
        let body = simulation.bodies().next().unwrap();
        assert_near(0.5 * body.velocity.length_squared() + 10.0 * body.position.length(), 48.0, 0.01);
    });
}

#[test]
fn the_error_of_an_orbit_falls_with_the_square_of_the_tick() {
    let (speed, error) = (40f64.sqrt(), |rate| {
        let end = Run::<DVec2>::of(&orbit(rate, 5, 40f64.sqrt()), |_| {}).body("b").position;
        move |speed: f64| end.distance(DVec2::from_angle(5.0 * speed / 4.0) * 4.0)
    });
    assert_near(error(30)(speed) / error(60)(speed), 4.0, 0.1);
}
