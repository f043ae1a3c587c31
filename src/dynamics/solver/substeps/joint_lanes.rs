//! A slab's joints: from rows to lanes, and back.
//!
//! A row keeps its Jacobian through the step, and aims for the chord of the arc that its anchors would follow. That is SHAKE
//! (Ryckaert and others, 1977), which neither gains energy nor loses it as a joint turns.

use super::batches::{Batches, Lane, Units};
use super::colouring::Colouring;
use super::slab::{Bodies, GIVE};
use super::span::Span;
use crate::dynamics::solver::joint_rows::{JointLink, JointRows, Law};
use crate::dynamics::solver::problem::Bound;
use crate::dynamics::state::{BodyId, HEAP_SLOPS, SINK_DEPTH, Tear};
use crate::geometry::Vector;

#[derive(Default)]
pub(super) struct JointLanes {
    /// By motor, spring and the number of limits.
    colouring: Colouring<4>,
    /// For each joint, its first wide row and its lane.
    homes: Vec<[u32; 2]>,
    /// The bodies of the joints that a wedge has forced to the end of their room.
    pub jammed: Vec<BodyId>,
}

impl JointLanes {
    /// Colours some `joints`, which have been measured, and fills the `lanes`. The slab begins with the member at `first`.
    pub fn pack<V: Vector, const N: usize>(
        &mut self,
        lanes: &mut Batches<N>,
        (bodies, first): (Bodies<'_, V>, usize),
        joints: &[JointLink<V>],
        span: Span,
        units: Units,
    ) {
        self.homes.clear();
        if joints.is_empty() {
            return;
        }
        self.homes.resize(joints.len(), [0; 2]);
        self.colouring.reset(bodies.members.len() - first);
        for (index, link) in (0..).zip(joints) {
            let rows = rows_of(bodies, link);
            let kind = rows.list().map(|row| match row.law {
                Law::Motor => 8,
                Law::Spring => 4,
                Law::Limit(_) => 1,
                Law::Fixed => 0,
            });
            if let count @ 1.. = rows.list().count() as u32 {
                self.colouring.add(index, bodies.places(link.members, first), kind.sum(), count.div_ceil(2));
            }
        }
        let (order, batches) = self.colouring.batches();
        for batch in batches {
            lanes.add_batch(
                batch.map(|turn| (order[turn].link as usize, order[turn].bodies)),
                units,
                |index, lane| {
                    self.homes[index] = lane.place();
                    fill(lane, &rows_of(bodies, &joints[index]), span, bodies.state.clock.dt);
                },
            );
        }
    }

    /// Gives the `joints` the forces of the last substep.
    pub fn unpack<V: Vector, const N: usize>(
        &mut self,
        lanes: &Batches<N>,
        bodies: Bodies<'_, V>,
        joints: &mut [JointLink<V>],
        (span, units): (Span, Units),
    ) {
        self.jammed.clear();
        let scale = units.root_of_mass.powi(2) * units.speed / units.time;
        for (link, &[first, lane]) in joints.iter_mut().zip(&self.homes) {
            let forces =
                lanes.impulses[first as usize..].iter().map(|row| f64::from(row[lane as usize]) * scale);
            let rows = rows_of(bodies, link);
            let forces = rows.forces_of(rows.list(), forces);
            (link.load.forces, link.load.is_new, link.load.may_lag) = (forces, false, true);
            let (joint, pose) = (&bodies.state.joints[link.id], &link.load.pose);
            if joint.error(pose) > SINK_DEPTH * HEAP_SLOPS * link.depth
                && link.load.tear != Some(Tear::Closing)
                && joint.burden(&link.load) > span.tearing
            {
                self.jammed.extend(joint.bodies().filter(|&id| bodies.state.bodies[id].is_movable()));
            }
            link.load.is_broken |= joint.is_overloaded(&link.load);
        }
    }
}

#[inline]
fn rows_of<'a, V: Vector>(bodies: Bodies<'a, V>, link: &'a JointLink<V>) -> JointRows<'a, V> {
    link.rows(bodies.state, |place| bodies.members[place].body)
}

#[inline(always)]
fn fill<V: Vector, const N: usize>(lane: &mut Lane<'_, N>, rows: &JointRows<'_, V>, span: Span, dt: f64) {
    let (mean_rate, depth) = (rows.mean_rate(span.length), rows.link.depth);
    // A soft row closes only part of its gap in a step, so a torn joint is drawn in at a steady rate instead.
    let mend = |error: f64| match rows.link.load.tear {
        None => [error, 0.0],
        Some(_) if span.mending == 0.0 => [0.0; 2],
        Some(_) => [0.0, error * rows.share_made_up(span.length, dt) / span.length],
    };
    // A few bodies can afford the substeps of stiffer joints.
    let give = GIVE * depth / if span.is_heap { 1.0 } else { HEAP_SLOPS };
    for ref row in rows.list() {
        let distance = rows.distance(row);
        let (bound, [gap, rate]) = match row.law {
            Law::Fixed => (Bound::Fixed { compliance: 0.0 }, mend(distance)),
            Law::Limit(_) => (
                Bound::Push { least: 0.0, most: 0.0 },
                if distance < 0.0 { mend(distance) } else { [distance, 0.0] },
            ),
            Law::Spring => {
                lane.elastic = rows.spring();
                (Bound::Spring { compliance: 0.0 }, [distance, 0.0])
            }
            Law::Motor => (
                Bound::Motor { limit: rows.motor_force(&span.bulk, dt) * span.length },
                [0.0, -rows.motor()[0]],
            ),
        };
        lane.spring = [gap, give];
        rows.add(lane, row, bound, [mean_rate(row) + rate, rows.force(row) * span.length, 0.0]);
    }
}
