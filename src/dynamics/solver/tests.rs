//! Problems and islands built by hand, against statics, Coulomb's law and dense algebra.

use glam::{DVec2, DVec3, dvec2};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::cholesky::{Block, Cholesky};
use super::methods::{EXACT, Methods};
use super::problem::{Constraint, Problem, SolverBody};
use super::*;
use crate::dynamics::narrow_phase::new_contact;
use crate::dynamics::state::{Kind, State};
use crate::dynamics::tests::state_of;
use crate::geometry::{Collider, Vector, VectorExt};

/// A floor, and a stack of unit crates on it that all have `velocity`.
fn stack(masses: &[f64], velocity: DVec2, friction: f64) -> State<DVec2> {
    let floor = (Kind::Static, Collider::Wall(DVec2::Y), [DVec2::ZERO; 2]);
    let level =
        |level| (Kind::Dynamic, Collider::Box(DVec2::splat(0.5)), [dvec2(0.0, level as f64 + 0.5), velocity]);
    let bodies = Vec::from_iter([floor].into_iter().chain((0..masses.len()).map(level)));
    let mut state = state_of(dvec2(0.0, -10.0), &bodies);
    for (id, &mass) in (1..).zip(masses) {
        let mut properties = state.bodies.properties(id);
        (properties.material.mass, properties.material.friction) = (mass, friction);
        state.bodies.set_properties(id, properties);
        let contact = new_contact(&state.query([id - 1, id], 0.0), 0, DVec2::Y, 0.01);
        let pair = state.contacts.revise([id - 1, id], 0.0, &mut state.bodies);
        state.contacts.edit_contacts(pair, &mut state.bodies, |contacts| contacts.push(contact));
    }
    state
}

#[test]
fn each_contact_of_a_stack_bears_the_weight_above_it() {
    let heavy_on_top = [vec![1.0; 20], vec![1e12]].concat();
    for masses in [vec![1.0; 3], vec![1.0; 1000], heavy_on_top, vec![1e-6, 1e6, 1.0, 1e3]] {
        let (mut state, mut solver) = (stack(&masses, dvec2(0.0, -3.0), 0.5), Solver::<_, 0>::default());
        let paths = &solver.solve(&mut state, 1, Scope::Tick, 0.0).paths;
        assert!(paths.len() == masses.len() && paths.iter().all(|(_, path)| path.is_still()), "{paths:?}");
        for level in 0..masses.len() {
            let pair = state.record([level as u32, level as u32 + 1]).unwrap();
            let weight = 10.0 * masses[level..].iter().sum::<f64>();
            assert!((pair.contacts[0].force.y / weight - 1.0).abs() < 1e-6, "level {level} of {masses:?}");
        }
    }
}

#[test]
fn a_slip_too_slow_to_last_the_tick_still_meets_full_friction() {
    for speed in [3.0, 0.01] {
        let (mut state, mut solver) = (stack(&[1.0], dvec2(speed, 0.0), 0.5), Solver::<_, 0>::default());
        let (_, path) = solver.solve(&mut state, 1, Scope::Tick, 0.0).paths[0];
        assert!(path.acceleration.abs_diff_eq(dvec2(-5.0, 0.0), 1e-9), "{path:?}");
    }
}

fn between(random: &mut Pcg64, low: f64, high: f64) -> f64 {
    low + (high - low) * (random.next_u64() >> 11) as f64 / (1u64 << 53) as f64
}

/// Bodies joined at random, of which the first stands still. Masses span `decades` either side of 1.
fn any_problem<V: Vector>(
    random: &mut Pcg64,
    [bodies, contacts]: [u32; 2],
    decades: f64,
    friction: f64,
) -> Problem<V, 0> {
    let mut problem = Problem::default();
    for body in 0..bodies {
        let (moves, mass) = (f64::from(body > 0), 10f64.powf(between(random, -decades, decades)));
        let velocity = V::from_fn(|_| moves * between(random, -1.0, 1.0));
        problem.bodies.push(SolverBody::sliding(velocity, moves / mass));
    }
    for _ in 0..contacts {
        let second = 1 + random.next_u32() % (bodies - 1);
        let bodies = [random.next_u32() % second, second];
        let normal = V::from_fn(|_| between(random, -1.0, 1.0)).direction().unwrap();
        let (small_speed, least_rate) = (0.1, -1e-3);
        problem.add(Constraint {
            bodies,
            normal,
            friction,
            small_speed,
            least_rate,
            ..Constraint::default()
        });
    }
    problem
}

fn energy<V: Vector>(problem: &Problem<V, 0>) -> f64 {
    problem.bodies[1..].iter().map(|body| body.velocity.length_squared() / body.inverse_mass).sum()
}

fn meets_the_conditions_of_contact<V: Vector>() {
    let random = &mut Pcg64::seed_from_u64(1);
    for round in 0..300 {
        let mut problem = any_problem::<V>(random, [8, 10], 3.0, 0.0);
        let mut replayed = problem.bodies.clone();
        assert!(Methods::default().exact(&mut problem, EXACT), "round {round}");
        for constraint in &problem.constraints {
            let rate = constraint.relative(&problem.bodies).dot(constraint.normal);
            assert!(
                constraint.pressure >= 0.0 && rate > -1e-8 && (constraint.pressure == 0.0 || rate < 1e-8)
            );
            constraint.apply(constraint.impulse(), &mut replayed);
        }
        assert!(replayed.iter().zip(&problem.bodies).all(|(a, b)| (a.velocity - b.velocity).length() < 1e-7));
    }
}

#[test]
fn an_exact_solve_meets_the_conditions_of_contact_at_any_mass_ratio() {
    meets_the_conditions_of_contact::<DVec2>();
    meets_the_conditions_of_contact::<DVec3>();
}

#[test]
fn an_approximate_solve_is_safe_and_makes_no_energy() {
    let random = &mut Pcg64::seed_from_u64(2);
    for round in 0..200 {
        let mut problem =
            any_problem::<DVec3>(random, [60, 150], f64::from(round % 4), f64::from(round % 3) * 0.4);
        let before = energy(&problem);
        assert!(Methods::default().approximate(&mut problem, true, |_| false), "round {round}");
        let is_safe =
            |it: &Constraint<DVec3, 0>| it.relative(&problem.bodies).dot(it.normal) >= it.least_rate;
        assert!(problem.constraints.iter().all(is_safe) && energy(&problem) <= before, "round {round}");
    }
}

#[test]
fn the_sparse_factor_undoes_the_dense_product() {
    let random = &mut Pcg64::seed_from_u64(3);
    for contacts in [0, 10, 30, 90] {
        let (problem, mut matrix) =
            (any_problem::<DVec3>(random, [30, contacts], 0.0, 0.0), Cholesky::default());
        matrix.reset(30);
        let links: Vec<u32> =
            problem.constraints.iter().map(|constraint| matrix.link(constraint.bodies)).collect();
        assert!(matrix.analyse());
        matrix.set_masses([Block::of(|axis| axis * 2.0); 30].into_iter());
        let mut product: Vec<DVec3> = problem.bodies.iter().map(|body| body.velocity * 2.0).collect();
        for (constraint @ Constraint { bodies, normal, .. }, link) in problem.constraints.iter().zip(links) {
            let spring = |change: DVec3| normal * 50.0 * normal.dot(change);
            bodies.iter().for_each(|&body| matrix.add_to_body(body, &Block::of(spring)));
            matrix.add_to_link(link, &Block::of(spring));
            product[bodies[0] as usize] -= spring(constraint.relative(&problem.bodies));
            product[bodies[1] as usize] += spring(constraint.relative(&problem.bodies));
        }
        matrix.factor();
        matrix.solve(&mut product);
        assert!(
            product.iter().zip(&problem.bodies).all(|(found, body)| found.abs_diff_eq(body.velocity, 1e-11))
        );
    }
}

#[test]
fn a_corridor_holds_a_body_shut_and_a_narrow_wedge_does_not() {
    let between_walls = |tilt: f64| {
        let contacts =
            [([0, 1], DVec2::Y), ([0, 1], DVec2::from_angle(tilt).rotate(-DVec2::Y)), ([0, 1], DVec2::X)];
        self_stress(&[false, true], contacts.into_iter())
    };
    assert_eq!(between_walls(0.0), [true, true, false]);
    assert_eq!(between_walls(1e-4), [false; 3]);
}
