//! A run of an island's bodies, with the contacts that lead on from them: from contacts to rows to lanes, and back.

use std::ops::Range;

use super::batches::{Batches, Lane, Units};
use super::colouring::Colouring;
use super::joint_lanes::JointLanes;
use super::span::Span;
use super::survey::Survey;
use crate::dynamics::solver::contact_rows::{Aim, Axes};
use crate::dynamics::solver::island::{Link, Member, Role};
use crate::dynamics::solver::joint_rows::JointLink;
use crate::dynamics::solver::problem::NOWHERE;
use crate::dynamics::state::{BodyId, State};
use crate::geometry::{SubShape, Vector};

/// A contact gives like a spring for this share of its allowed depth, and is then rigid.
pub(super) const GIVE: f64 = 0.4;

#[derive(Default)]
pub(super) struct Slab<const N: usize> {
    pub members: Range<usize>,
    pub links: Range<usize>,
    pub joints: Range<usize>,
    pub survey: Survey,
    pub lanes: Batches<N>,
    /// The contacts that are too far apart to last.
    pub parted: Vec<([BodyId; 2], SubShape)>,
    /// For each link, its first wide row and its lane.
    homes: Vec<[u32; 2]>,
    /// By friction and rolling resistance.
    colouring: Colouring<2>,
    pub joint_lanes: JointLanes,
}

/// An island, as far as a slab only reads it.
#[derive(Clone, Copy)]
pub(super) struct Bodies<'a, V: Vector> {
    pub state: &'a State<V>,
    pub roster: &'a [(BodyId, Role)],
    pub members: &'a [Member<V>],
}

impl<V: Vector> Bodies<'_, V> {
    /// The places of two `members`, counted from a slab's `first`.
    #[inline]
    pub fn places(&self, members: [u32; 2], first: usize) -> [u32; 2] {
        let place = |place: u32| {
            if self.roster[place as usize].1 == Role::Ground { NOWHERE } else { place - first as u32 }
        };
        [place(members[0]), if members[0] == members[1] { NOWHERE } else { place(members[1]) }]
    }
}

impl<const N: usize> Slab<N> {
    /// Measures its `links`, colours them greedily, and fills the lanes colour by colour.
    pub fn pack<V: Vector>(
        &mut self,
        bodies: Bodies<'_, V>,
        (links, joints): (&mut [Link<V>], &mut [JointLink<V>]),
        span: Span,
        units: Units,
    ) {
        self.parted.clear();
        self.colouring.reset(bodies.members.len() - self.members.start);
        for index in 0..links.len() {
            Link::prefetch(|ahead| links.get(index + ahead));
            let link = &mut links[index];
            link.measure(bodies.state, bodies.members, span.now);
            let points = self.choose_points(bodies, link, span);
            if points > 0 {
                let kind =
                    u32::from(link.surface.friction > 0.0) << 1 | u32::from(link.surface.rolling[0] > 0.0);
                self.colouring.add(
                    index as u32,
                    bodies.places(link.members, self.members.start),
                    kind,
                    points,
                );
            }
        }
        self.lanes.clear();
        [self.lanes.wedged, self.lanes.torn] = [span.wedging, span.tearing]
            .map(|force| (force * units.time / (units.root_of_mass.powi(2) * units.speed)) as f32);
        self.joint_lanes.pack(&mut self.lanes, (bodies, self.members.start), joints, span, units);
        self.homes.clear();
        self.homes.resize(links.len(), [0; 2]);
        let (order, batches) = self.colouring.batches();
        for batch in batches {
            let pairs = batch.map(|turn| (turn, order[turn].bodies));
            self.lanes.add_batch(pairs, units, |turn, lane| {
                Link::prefetch(|ahead| links.get(order.get(turn + ahead)?.link as usize));
                self.homes[order[turn].link as usize] = lane.place();
                fill(lane, bodies, &links[order[turn].link as usize], span.is_heap, units.time);
            });
        }
    }

    /// Marks the points that are left out as lifted, and returns how many are not.
    #[inline]
    fn choose_points<V: Vector>(&mut self, bodies: Bodies<'_, V>, link: &mut Link<V>, span: Span) -> u32 {
        let ([a, b], mut count) = (link.members.map(|place| &bodies.members[place as usize].body), 0);
        for contact in link.contacts.iter_mut().filter(|contact| contact.bears()) {
            let has_parted =
                contact.frame.as_ref().map_or(contact.points[0].gap, |frame| frame.gap) > contact.depth;
            self.parted.extend(has_parted.then_some((link.bodies, contact.subshape)));
            contact.solved_at = None;
            let (normal, offset, allowed) =
                (contact.normal, contact.offset, contact.allowed_depth(span.is_heap));
            for point in &mut contact.points {
                let closing = || (a.velocity_at(point.arm) - b.velocity_at(point.arm - offset)).dot(normal);
                let stays_clear =
                    || point.gap > allowed && point.gap > allowed + 2.0 * span.length * closing();
                // Outside a heap, a lifted point lands at its true time.
                point.is_lifted = has_parted || if span.is_heap { stays_clear() } else { point.is_lifted };
                count += u32::from(!point.is_lifted);
            }
        }
        count
    }

    /// Gives its `links` the forces of the last substep.
    pub fn unpack<V: Vector>(&self, links: &mut [Link<V>], units: Units) {
        let scale = units.root_of_mass.powi(2) * units.speed / units.time;
        for (index, &[first, lane]) in self.homes.iter().enumerate() {
            Link::prefetch(|ahead| links.get(index + ahead));
            let (link, rows) = (&mut links[index], self.lanes.impulses[first as usize..].iter());
            let mut forces = rows.map(|impulses| f64::from(impulses[lane as usize]) * scale);
            for contact in link.contacts.iter_mut().filter(|contact| contact.bears()) {
                let axes = Axes::around(contact.normal);
                for point in &mut contact.points {
                    [point.force, point.torque] =
                        if point.is_lifted { [V::ZERO; 2] } else { axes.wrench(&link.surface, &mut forces) };
                    point.slips = false;
                }
            }
        }
    }
}

/// Puts the rows of a link's points in a lane. Their forces act for some `time`.
#[inline(always)]
fn fill<V: Vector, const N: usize>(
    lane: &mut Lane<'_, N>,
    bodies: Bodies<'_, V>,
    link: &Link<V>,
    is_heap: bool,
    time: f64,
) {
    let Bodies { state, members, .. } = bodies;
    for contact in link.contacts.iter().filter(|contact| contact.bears()) {
        let rows = link.rows(contact, |place| &members[place].body);
        let (radii, bias) =
            (link.members.map(|it| members[it as usize].radius), state.belt(link.bodies, contact.normal));
        let give = GIVE * contact.allowed_depth(is_heap);
        // A thin wall's spring is raised, so that it has room to give.
        let unloaded = if contact.may_sink { contact.first_gap } else { give };
        for point in contact.points.iter().filter(|point| !point.is_lifted) {
            let guess = [point.force * time, point.torque * time];
            lane.spring = [point.gap - unloaded, give];
            rows.add(lane, contact.arms(point, radii), &Aim { bias, guess, ..Aim::default() });
        }
    }
}
