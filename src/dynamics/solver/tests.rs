//! Problems and islands built by hand, against statics, Coulomb's law and dense algebra.

use glam::{DVec2, DVec3, dvec2};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::body::SolverBody;
use super::cholesky::Cholesky;
use super::contact_rows::{Aim, Axes, ContactRows, Surface};
use super::convergence::{Solution, Workspace};
use super::problem::{Bound, Problem, apply, dot};
use super::*;
use crate::broad_phase::{Simd, Workers};
use crate::dynamics::narrow_phase::new_contact;
use crate::dynamics::state::{BodyId, Kind, State};
use crate::dynamics::tests::state_of;
use crate::geometry::{Collider, Vector, VectorExt};

fn join(state: &mut State<DVec2>, pair: [BodyId; 2]) {
    let contact = new_contact(state, pair, &state.query(pair, 0.0), 0, DVec2::Y);
    let pair = state.contacts.revise(pair, 0.0, &mut state.bodies);
    state.contacts.edit_contacts(pair, &mut state.bodies, |contacts| contacts.push(contact));
}

/// A floor, and unit crates with these masses and places that all have `velocity`.
fn crates(crates: &[(f64, DVec2)], velocity: DVec2, friction: f64) -> State<DVec2> {
    let floor = (Kind::Static, Collider::Wall(DVec2::Y), [DVec2::ZERO; 2]);
    let crates_at =
        crates.iter().map(|&(_, at)| (Kind::Dynamic, Collider::Box(DVec2::splat(0.5)), [at, velocity]));
    let mut state = state_of(dvec2(0.0, -10.0), &Vec::from_iter([floor].into_iter().chain(crates_at)));
    for (id, &(mass, _)) in (1..).zip(crates) {
        let mut properties = state.bodies.properties(id);
        (properties.material.mass, properties.material.friction) = (mass, friction);
        state.bodies.set_properties(id, properties);
    }
    state
}

fn stack(masses: &[f64], velocity: DVec2, friction: f64) -> State<DVec2> {
    let levels = Vec::from_iter(
        masses.iter().enumerate().map(|(level, &mass)| (mass, dvec2(0.0, level as f64 + 0.5))),
    );
    let mut state = crates(&levels, velocity, friction);
    (0..masses.len() as BodyId).for_each(|id| join(&mut state, [id, id + 1]));
    state
}

fn solve(state: &mut State<DVec2>, simd: Simd) -> Outcome<DVec2> {
    let (mut solver, mut outcome) = (Solver::new(simd), Outcome::default());
    state.contacts.wake(1);
    assert_eq!(solver.solve_batch(state, &mut [1].into_iter(), Workers::ONE), 1);
    solver.swap_outcome(0, &mut outcome);
    outcome
}

#[test]
fn each_contact_of_a_stack_bears_the_weight_above_it() {
    let heavy_on_top = [vec![1.0; 20], vec![1e12]].concat();
    for masses in [vec![1.0; 3], vec![1.0; 1000], heavy_on_top, vec![1e-6, 1e6, 1.0, 1e3]] {
        let mut state = stack(&masses, dvec2(0.0, -3.0), 0.5);
        let outcome = solve(&mut state, Simd::Auto);
        assert!(
            outcome.legs.len() == masses.len() && outcome.legs.iter().all(|leg| leg.path.is_still()),
            "{masses:?}"
        );
        for level in 0..masses.len() {
            let pair = state.record([level as u32, level as u32 + 1]).unwrap();
            let weight = 10.0 * masses[level..].iter().sum::<f64>();
            assert!((pair.contacts[0].force().y / weight - 1.0).abs() < 1e-6, "level {level} of {masses:?}");
        }
    }
}

#[test]
fn a_slip_too_slow_to_last_the_tick_still_meets_full_friction() {
    for speed in [3.0, 0.01] {
        let path = solve(&mut stack(&[1.0], dvec2(speed, 0.0), 0.5), Simd::Auto).legs[0].path;
        assert!(path.acceleration.abs_diff_eq(dvec2(-5.0, 0.0), 1e-9), "{path:?}");
    }
}

/// A pyramid of 12 rows, whose lowest are the bodies 1 to 12.
fn pyramid(velocity: DVec2) -> State<DVec2> {
    let rows = (0..12).flat_map(|row| {
        (0..12 - row).map(move |place| dvec2(f64::from(place) + 0.5 * f64::from(row), f64::from(row) + 0.5))
    });
    let bricks = Vec::from_iter(rows.map(|at| (2.0, at)));
    let mut state = crates(&bricks, velocity, 0.5);
    (1..=12).for_each(|id| join(&mut state, [0, id]));
    for (low, (_, below)) in (1..).zip(&bricks) {
        let above =
            (1..).zip(&bricks).filter(|(_, (_, at))| at.y == below.y + 1.0 && (at.x - below.x).abs() < 1.0);
        above.for_each(|(high, _)| join(&mut state, [low, high]));
    }
    state
}

#[test]
fn a_pyramid_is_stepped_and_its_floor_bears_its_weight() {
    let mut state = pyramid(DVec2::ZERO);
    let outcome = solve(&mut state, Simd::Auto);
    assert!(outcome.regime.is_heap() && outcome.legs.iter().all(|leg| leg.path.is_still()));
    let load: f64 = (1..=12).map(|id| state.record([0, id]).unwrap().contacts[0].force().y).sum();
    assert!((load / (78.0 * 20.0) - 1.0).abs() < 0.02, "{load}");
}

#[test]
fn any_vector_instructions_give_the_same_legs() {
    let legs = [Simd::Auto, Simd::Scalar].map(|simd| {
        let outcome = solve(&mut pyramid(dvec2(0.7, -0.3)), simd);
        Vec::from_iter(outcome.legs.iter().map(|leg| (leg.path, leg.step.unwrap().last_lag)))
    });
    assert!(legs[0] == legs[1] && legs[0][0].0.velocity.x < 0.7);
}

fn between(random: &mut Pcg64, low: f64, high: f64) -> f64 {
    low + (high - low) * (random.next_u64() >> 11) as f64 / (1u64 << 53) as f64
}

/// Bodies joined at random, of which the first stands still. Masses span `decades` either side of 1.
fn any_problem<V: Vector>(
    random: &mut Pcg64,
    [count, contacts]: [u32; 2],
    decades: f64,
    friction: f64,
) -> Problem<3> {
    let body = |place: u32| {
        let (moves, mass) = (f64::from(place > 0), 10f64.powf(between(random, -decades, decades)));
        SolverBody::sliding(moves / mass)
            .sped_up([V::from_fn(|_| moves * between(random, -1.0, 1.0)), V::ZERO])
    };
    let (bodies, mut problem) = (Vec::from_iter((0..count).map(body)), Problem::default());
    problem.reset(bodies.iter().map(SolverBody::mobility));
    for _ in 0..contacts {
        let second = 1 + random.next_u32() % (count - 1);
        let places = [random.next_u32() % second, second];
        let axes = Axes::around(V::from_fn(|_| between(random, -1.0, 1.0)).direction().unwrap());
        let surface = Surface { friction, ..Surface::default() };
        let rows = ContactRows { places, bodies: places.map(|it| &bodies[it as usize]), axes, surface };
        rows.add(&mut problem, [V::ZERO; 2], &Aim { least_rate: -1e-3, tolerance: 0.1, ..Aim::default() });
    }
    problem
}

fn meets_the_conditions_of_contact<V: Vector>() {
    let random = &mut Pcg64::seed_from_u64(1);
    for round in 0..300 {
        let mut work = Workspace::default();
        work.problem = any_problem::<V>(random, [8, 10], 3.0, 0.0);
        assert!(work.solve() == Solution::Exact, "round {round}");
        let (problem, mut replayed) = (&work.problem, [[0.0; 3]; 8]);
        for (index, (constraint, row)) in problem.constraints.iter().zip(&problem.rows).enumerate() {
            let rate = problem.error(constraint, index);
            assert!(row.impulse >= 0.0 && rate > -1e-8 && (row.impulse == 0.0 || rate < 1e-8));
            apply(&mut replayed, constraint.bodies, row, row.impulse);
        }
        assert!(
            replayed
                .as_flattened()
                .iter()
                .zip(problem.changes.as_flattened())
                .all(|(a, b)| (a - b).abs() < 1e-6)
        );
    }
}

#[test]
fn an_exact_solve_meets_the_conditions_of_contact_at_any_mass_ratio() {
    meets_the_conditions_of_contact::<DVec2>();
    meets_the_conditions_of_contact::<DVec3>();
}

#[test]
fn pushes_alone_come_to_an_end_with_friction_in_its_cone_and_no_energy_made() {
    let random = &mut Pcg64::seed_from_u64(2);
    for round in 0..60 {
        let mut problem =
            any_problem::<DVec3>(random, [60, 150], f64::from(round % 2), f64::from(round % 3) * 0.4);
        let all = 0..problem.constraints.len();
        assert!((0..100_000).any(|_| !problem.push_where_needed(all.clone())), "round {round}");
        let of_biases: f64 = problem.rows.iter().map(|row| row.impulse * row.bias).sum();
        assert!(
            problem.changes.iter().map(|it| 0.5 * dot(it, it)).sum::<f64>() + of_biases < 0.0,
            "round {round}"
        );
        for constraint in &problem.constraints {
            let length =
                problem.rows[constraint.rows()].iter().map(|row| row.impulse.powi(2)).sum::<f64>().sqrt();
            match constraint.bound {
                Bound::Push { least, .. } => {
                    assert!(problem.error(constraint, constraint.rows().start) >= least)
                }
                Bound::Cone { load, coefficient } => {
                    assert!(length <= coefficient * problem.rows[load as usize].impulse * (1.0 + 1e-12))
                }
                _ => unreachable!("the problem has no joints"),
            }
        }
    }
}

#[test]
fn the_sparse_factor_undoes_the_dense_product() {
    let random = &mut Pcg64::seed_from_u64(3);
    for contacts in [0, 10, 30, 90] {
        let (problem, mut matrix) =
            (any_problem::<DVec3>(random, [30, contacts], 0.0, 0.0), Cholesky::default());
        let wanted = Vec::from_iter((0..30).map(|_| [(); 3].map(|()| between(random, -1.0, 1.0))));
        matrix.reset(30);
        let links: Vec<u32> =
            problem.constraints.iter().map(|constraint| matrix.link(constraint.bodies)).collect();
        assert!(matrix.analyse());
        matrix.set_identity();
        let mut product = wanted.clone();
        for ((constraint, row), link) in problem.constraints.iter().zip(&problem.rows).zip(links) {
            matrix.add_spring(constraint.bodies, Some(link), &row.jacobian, 50.0);
            apply(
                &mut product,
                constraint.bodies,
                row,
                50.0 * row.rate(constraint.bodies.map(|it| &wanted[it as usize])),
            );
        }
        matrix.factor();
        matrix.solve(&mut product);
        assert!(product.as_flattened().iter().zip(wanted.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-11));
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

#[test]
fn a_corridor_holds_a_body_shut_though_it_is_in_a_wedge_that_is_all_but_shut_too() {
    let normals = [DVec3::Z, -DVec3::Z, DVec3::Y, DVec3::new(-4e-7, -1.0, -5e-7).normalize(), DVec3::X];
    let is_wedged = self_stress(&[false, true], normals.into_iter().map(|normal| ([0, 1], normal)));
    assert_eq!(is_wedged, [true, true, false, false, false]);
}
