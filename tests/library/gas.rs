//! A hard-ball gas against kinetic theory.

use std::f64::consts::PI;

use carom::glam::{DVec2, DVec3};
use carom::{EventKind, Vector};

use crate::runs::*;

const BALLS: usize = 10_000;

/// Balls of diameter 1 and mass 1. `rate` is Enskog's hits a second for one ball, from the number
/// density and the temperature.
fn obeys_enskog<V: Vector>(side: f64, rate: impl Fn(f64, f64) -> f64) {
    let scenario = scenario::<V>(&format!(
        r#"ticks: 600, arena: (min: {}, max: {}),
        bodies: [(name: "gas", shape: Ball(radius: 0.5), swarm: (count: {BALLS}, speed: 6))]"#,
        vector::<V>([0.0; 3]),
        vector::<V>([side; 3]),
    ));
    let is_within =
        |point: V, margin: f64| point.components().iter().all(|&x| x >= margin && x <= side - margin);
    let (margin, first_tick) = (4.0, 120);
    let (mut hits, mut ball_ticks) = (0, 0);
    let run = Run::<V>::of(&scenario, |simulation| {
        if simulation.tick() % 100 == 0 {
            assert!(least_distance(simulation.bodies().map(|ball| ball.position), 1.0) > 1.0 - 1e-9);
        }
        if simulation.tick() > first_tick {
            ball_ticks += simulation.bodies().filter(|ball| is_within(ball.position, margin)).count();
            let is_inner = |kind: &EventKind<V>| matches!(kind, EventKind::Hit { point, .. } if is_within(*point, margin));
            hits += simulation.events().iter().filter(|event| is_inner(&event.kind)).count();
        }
    });
    assert_eq!(run.simulation.bodies().filter(|ball| is_within(ball.position, 0.5 - 1e-9)).count(), BALLS);
    let mean_square =
        run.simulation.bodies().map(|ball| ball.velocity.length_squared()).sum::<f64>() / BALLS as f64;
    assert_near(mean_square / 36.0, 1.0, 1e-9);

    let density = ball_ticks as f64 / (600 - first_tick) as f64 / (side - 2.0 * margin).powi(V::DIM as i32);
    let measured = 2.0 * hits as f64 / (ball_ticks as f64 / 60.0);
    assert_near(measured / rate(density, mean_square / V::DIM as f64), 1.0, 0.03);
}

#[test]
fn discs_keep_their_energy_and_hit_at_enskogs_rate() {
    obeys_enskog::<DVec2>(229.0, |density, temperature| {
        let filled = density * PI / 4.0;
        let henderson = (1.0 - 7.0 * filled / 16.0) / (1.0 - filled).powi(2);
        2.0 * density * henderson * (PI * temperature).sqrt()
    });
}

#[test]
fn spheres_keep_their_energy_and_hit_at_enskogs_rate() {
    obeys_enskog::<DVec3>(47.0, |density, temperature| {
        let filled = density * PI / 6.0;
        let carnahan_starling = (1.0 - filled / 2.0) / (1.0 - filled).powi(3);
        4.0 * density * carnahan_starling * (PI * temperature).sqrt()
    });
}
