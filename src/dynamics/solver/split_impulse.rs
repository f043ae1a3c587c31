//! An island that has left a heap rises from the depth that it had there. Its springs cannot lift a row that friction has
//! locked, nor may they add energy. So its legs are corrected with no friction, and its true velocities are left as they
//! are, as with Bullet's split impulses.

use super::body::SolverBody;
use super::bulk::Bulk;
use super::contact_rows::{Aim, ContactRows, Surface};
use super::convergence::{Solution, Workspace};
use super::island::Island;
use super::outcome::Outcome;
use super::problem::Problem;
use crate::dynamics::state::{Contact, PRECISION, SETTLING_SECONDS, State, Step, Tolerances, planned_depth};
use crate::geometry::Vector;

/// Corrects the legs of a stepped island, if it is too deep and has room to rise. Its step lasts `until` then.
pub(super) fn lift_deep_contacts<V: Vector, const N: usize>(
    state: &State<V>,
    (island, until): (&Island<V>, f64),
    work: &mut Workspace<N>,
    outcome: &mut Outcome<V>,
) {
    let mut contacts = island.links.iter().flat_map(|link| &link.contacts);
    if outcome.regime.is_heap() || !contacts.any(|contact| contact.bears() && contact.is_deep()) {
        return;
    }
    let mut bodies = Vec::from_iter(island.members.iter().map(|member| member.body));
    for ((place, _), leg) in island.moving().zip(&outcome.legs) {
        (bodies[place].velocity, bodies[place].angular_velocity) = (leg.path.velocity, leg.turning[0]);
    }
    let length = (until - island.now).max(state.clock.noise());
    pose(&mut work.problem, state, (island, &bodies), length);
    if work.solve() == Solution::None {
        return;
    }
    // A wedge is a lever, and the rows hold only for small moves. So none is longer than the body's allowed depth.
    let gain = |place: usize| bodies[place].gain(&work.problem.changes[place]);
    let depths_moved = island.moving().map(|(place, id)| {
        let [velocity, angular_velocity] = gain(place);
        let speed = velocity.length() + angular_velocity.length() * bodies[place].reach;
        speed * length / Tolerances::at_least(state, [id; 2], 0.0).depth
    });
    let share = depths_moved.fold(1.0, f64::max).recip();
    for ((place, _), leg) in island.moving().zip(&mut outcome.legs) {
        let change = gain(place).map(|it| it * share);
        leg.path.velocity += change[0];
        leg.turning[0] += change[1];
        leg.step.get_or_insert(Step::exact(island.now, until)).leave_behind(change);
    }
    outcome.is_exact = false;
}

/// `bodies` has the members with the velocities of their legs, which last for some `length` of time.
fn pose<V: Vector, const N: usize>(
    problem: &mut Problem<N>,
    state: &State<V>,
    (island, bodies): (&Island<V>, &[SolverBody<V>]),
    length: f64,
) {
    problem.reset(bodies.iter().map(SolverBody::mobility));
    for link in &island.links {
        for contact in link.contacts.iter().filter(|contact| contact.bears()) {
            let rows = ContactRows { surface: Surface::default(), ..link.rows(contact, |it| &bodies[it]) };
            for point in &contact.points {
                let arms = contact.arms(point, state.radii(link.bodies));
                rows.add(problem, arms, &aim_of(contact, point.gap, length));
            }
        }
    }
    for link in &island.joints {
        let (rows, tolerance) = (link.rows(state, |place| bodies[place]), PRECISION * link.depth / length);
        rows.list_passive().for_each(|row| rows.add_unchanged(problem, &row, tolerance, &Bulk::default()));
    }
}

/// A point may sink as far as a blow lets it. If it is deeper it holds, or rises if its contact is too deep.
fn aim_of<V: Vector>(contact: &Contact<V>, gap: f64, length: f64) -> Aim<V> {
    let room = gap + f64::from(contact.may_sink) * planned_depth(contact.depth);
    let rise = if contact.is_deep() { -room / SETTLING_SECONDS.max(length) } else { 0.0 };
    let (rate, tolerance) =
        (if room > 0.0 { -room / length } else { rise }, PRECISION * contact.depth / length);
    Aim { rate, least_rate: rate - tolerance, tolerance, ..Aim::default() }
}
