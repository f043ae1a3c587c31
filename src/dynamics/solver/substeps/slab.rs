//! A run of an island's bodies, with the contacts that lead on from them: from contacts to rows to lanes, and back.

use std::ops::Range;

use super::batches::{Batches, LANES, Units};

use crate::dynamics::solver::contact_rows::{Aim, Axes, Surface};
use crate::dynamics::solver::island::{Link, Member, Role};
use crate::dynamics::solver::problem::{NOWHERE, Problem};
use crate::dynamics::state::{BodyId, State};
use crate::geometry::{SubShape, Vector};

/// A contact gives like a spring for this share of its allowed depth, and is then rigid.
const GIVE: f64 = 0.4;

/// What the rows of a step depend on, beyond their own bodies.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub now: f64,
    pub length: f64,
    pub is_heap: bool,
    /// A force beyond this is no weight of the island's, but comes of a wedge. Shorter substeps would only stiffen that.
    pub wedging: f64,
}

/// A link that has rows, and so takes a lane.
#[derive(Clone, Copy)]
struct Seat {
    /// Those of one colour share no body. Those for which no colour is left have the last, and a batch each.
    colour: u8,
    /// Whether it has friction and rolling resistance. Links can share a batch only if they agree.
    shape: [bool; 2],
    points: u32,
    link: u32,
}

#[derive(Default)]
pub(super) struct Slab<const N: usize> {
    pub members: Range<usize>,
    pub links: Range<usize>,
    pub lanes: Batches<N>,
    /// The contacts that are too far apart to last.
    pub parted: Vec<([BodyId; 2], SubShape)>,
    /// Of each point's load, over its effective mass and its give: the sum, and the sum of the squares.
    pub loads: [f64; 2],
    seats: Vec<Seat>,
    /// For each link, its first wide row and its lane.
    homes: Vec<(u32, u32)>,
    /// Buffers: for each body, a bit for each colour that it has; and the rows of one link.
    colours: Vec<u64>,
    problem: Problem<N>,
}

/// An island, as far as a slab only reads it.
#[derive(Clone, Copy)]
pub(super) struct Bodies<'a, V: Vector> {
    pub state: &'a State<V>,
    pub roster: &'a [(BodyId, Role)],
    pub members: &'a [Member<V>],
}

impl<const N: usize> Slab<N> {
    /// Measures its `links`, colours them greedily, and fills the lanes colour by colour.
    pub fn pack<V: Vector>(
        &mut self,
        bodies: Bodies<'_, V>,
        links: &mut [Link<V>],
        span: Span,
        units: Units,
    ) {
        self.parted.clear();
        self.seats.clear();
        self.colours.clear();
        self.colours.resize(bodies.members.len() - self.members.start, 0);
        for index in 0..links.len() {
            Link::prefetch(|ahead| links.get(index + ahead));
            let link = &mut links[index];
            link.measure(bodies.state, bodies.members, span.now);
            let points = self.choose_points(bodies, link, span);
            if points > 0 {
                let (colour, Surface { friction, rolling }) =
                    (self.colour(self.places(bodies, link)), link.surface);
                let shape = [friction > 0.0, rolling[0] > 0.0];
                self.seats.push(Seat { colour, shape, points, link: index as u32 });
            }
        }
        let mut seats = std::mem::take(&mut self.seats);
        seats.sort_unstable_by_key(Seat::key);
        self.lanes.clear();
        self.lanes.wedged = (span.wedging * units.time / (units.root_of_mass.powi(2) * units.speed)) as f32;
        self.homes.clear();
        self.homes.resize(links.len(), (0, 0));
        self.loads = [0.0; 2];
        let mut next = 0;
        for alike in seats
            .chunk_by(|a, b| (a.colour, a.shape) == (b.colour, b.shape) && u32::from(a.colour) < u64::BITS)
        {
            for batch in alike.chunks(LANES) {
                let firsts = [self.lanes.constraints.len(), self.lanes.rows.len()];
                for (lane, seat) in batch.iter().enumerate() {
                    Link::prefetch(|ahead| links.get(seats.get(next + ahead)?.link as usize));
                    self.homes[seat.link as usize] = (firsts[1] as u32, lane as u32);
                    self.fill_lane(bodies, &links[seat.link as usize], (firsts, lane), span, units);
                    next += 1;
                }
            }
        }
        self.seats = seats;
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

    /// A link's bodies, counted from the slab's first.
    #[inline]
    fn places<V: Vector>(&self, bodies: Bodies<'_, V>, link: &Link<V>) -> [u32; 2] {
        let place = |place: u32| {
            if bodies.roster[place as usize].1 == Role::Ground {
                NOWHERE
            } else {
                place - self.members.start as u32
            }
        };
        [place(link.members[0]), place(link.members[1])]
    }

    /// The first colour that neither body has.
    #[inline]
    fn colour(&mut self, places: [u32; 2]) -> u8 {
        let taken =
            places.iter().filter_map(|&place| self.colours.get(place as usize)).fold(0, |all, own| all | own);
        for place in places.into_iter().filter(|&place| place != NOWHERE) {
            self.colours[place as usize] |= !taken & taken.wrapping_add(1);
        }
        taken.trailing_ones() as u8
    }

    /// Puts a link's rows in one `lane` of the last batch, whose constraints and rows begin at `firsts`. Lane 0 makes the batch.
    #[inline]
    fn fill_lane<V: Vector>(
        &mut self,
        bodies: Bodies<'_, V>,
        link: &Link<V>,
        (mut firsts, lane): ([usize; 2], usize),
        span: Span,
        units: Units,
    ) {
        let (Bodies { state, members, .. }, places) = (bodies, self.places(bodies, link));
        self.lanes.seat(lane, places);
        for contact in link.contacts.iter().filter(|contact| contact.bears()) {
            let rows = link.rows(contact, |place| &members[place].body);
            let (radii, bias) =
                (link.members.map(|it| members[it as usize].radius), state.belt(link.bodies, contact.normal));
            let give = GIVE * contact.allowed_depth(span.is_heap);
            // A thin wall's spring is raised, so that it has room to give.
            let unloaded = if contact.may_sink { contact.first_gap.max(-contact.depth) } else { give };
            for point in contact.points.iter().filter(|point| !point.is_lifted) {
                self.problem.reset([].into_iter());
                let guess = [point.force * units.time, point.torque * units.time];
                rows.add(
                    &mut self.problem,
                    contact.arms(point, radii),
                    &Aim { bias, guess, ..Aim::default() },
                );
                self.lanes.put(&self.problem, [point.gap - unloaded, give], (&mut firsts, lane), units);
                let force = (self.problem.rows[0].impulse / units.time).min(span.wedging);
                let load = force / (self.problem.constraints[0].mass * give);
                self.loads = [self.loads[0] + load, self.loads[1] + load * load];
            }
        }
    }

    /// Gives its `links` the forces of the last substep.
    pub fn unpack<V: Vector>(&self, links: &mut [Link<V>], units: Units) {
        let scale = units.root_of_mass.powi(2) * units.speed / units.time;
        for (index, &(first, lane)) in self.homes.iter().enumerate() {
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

impl Seat {
    /// Those with fewer points come later, so that the first of a batch has the most.
    #[inline]
    fn key(&self) -> u64 {
        let shape = u64::from(self.shape[0]) << 1 | u64::from(self.shape[1]);
        u64::from(self.colour) << 56
            | shape << 54
            | u64::from(!self.points & 0x3F_FFFF) << 32
            | u64::from(self.link)
    }
}
