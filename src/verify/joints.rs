//! Each joint holds its bodies together and within its limits, and each lock keeps its axes.

use glam::{DMat3, DVec3};
use hecs::Entity;
use rustc_hash::FxHashMap;

use super::Finding;
use super::links::Links;
use super::report::Faults;
use super::scene::Scene;
use super::track::{Track, spans_between};
use super::turning::{axial, pose_of};
use crate::files::{counted, rounded};
use crate::geometry::{DRIFT, Vector, VectorExt};
use crate::joined::{Joining, Placing, placing};
use crate::sim::{JointKind, Leg, LegStart};

/// A joint in a stepped island is soft, and may be out by this many times `slop`.
const STEPPED_SLOPS: f64 = 3.0;

/// A joint whose body has been teleported, or held by a jam, has this many seconds to draw together again.
const MENDING_SECONDS: f64 = 2.0;

/// A joint that was stepped may keep its error for this long.
const HARDENING_SECONDS: f64 = 1.0;

/// The most looks at a joint between two legs.
const MAX_LOOKS: f64 = 4096.0;

#[derive(Default)]
pub(super) struct Joints {
    /// By each joint's place.
    histories: FxHashMap<usize, History>,
    /// Each locked body's position as the last tick ended.
    locked: FxHashMap<Entity, DVec3>,
    count: u64,
    faults: Faults,
}

#[derive(Clone, Copy, Default)]
struct History {
    /// A hinge's counts whole turns.
    coordinate: f64,
    /// Until when it may be torn, and until when soft.
    torn_until: f64,
    soft_until: f64,
}

/// How far a joint is from how it was made.
pub(super) struct Strain {
    /// A hinge's is in radians, and within half a turn.
    pub coordinate: f64,
    /// The distance and the radians that it should not have.
    parted: f64,
    bent: f64,
}

impl Strain {
    pub fn of<V: Vector>(joining: &Joining<V>, placings: [Placing<V>; 2]) -> Self {
        let anchors = joining.anchors();
        let [a, b] = [0, 1].map(|side| (placings[side].0 + placings[side].1.apply(anchors[side])).to_3d());
        let [turn_a, turn_b] =
            [0, 1].map(|side| pose_of(&placings[side].1) * pose_of(&joining.placings[side].1).transpose());
        // As `b` sees them, if it is turned back to how it was.
        let (apart, turn) = (turn_b.transpose() * (a - b), turn_b.transpose() * turn_a);
        let axis = joining.joint.geometry(V::ZERO).1.to_3d();
        let whole_turn =
            (0..3).map(|it| (turn.col(it) - DMat3::IDENTITY.col(it)).length()).fold(0.0, f64::max);
        let [coordinate, parted, bent] = match joining.joint.kind {
            JointKind::Hinge { .. } => {
                let axis = if V::DIM == 2 { DVec3::Z } else { axis };
                let across = axis.any_orthonormal_vector();
                let angle = across.cross(turn * across).dot(axis).atan2(across.dot(turn * across));
                [angle, apart.length(), (turn * axis - axis).length()]
            }
            JointKind::Slider { .. } => {
                [apart.dot(axis), apart.reject_from_normalized(axis).length(), whole_turn]
            }
            JointKind::Socket { .. } => [0.0, apart.length(), 0.0],
            JointKind::Weld => [0.0, apart.length(), whole_turn],
            JointKind::Rod { .. } => [apart.length(), (apart.length() - joining.joint.length()).abs(), 0.0],
            JointKind::Rope { .. } => [apart.length(), apart.length() - joining.joint.length(), 0.0],
            JointKind::Spring { .. } => [apart.length(), 0.0, 0.0],
        };
        Self { coordinate, parted, bent }
    }
}

impl Joints {
    pub fn see<V: Vector>(&mut self, scene: &Scene<'_, V>, links: &Links) {
        let (tick, end) = (scene.tick, *scene.tick.span.end());
        let jammed: Vec<Entity> = tick.jammed().map(|jam| jam.0).collect();
        for &(place, joining) in &scene.joints {
            let Some(tracks) = scene.ends(joining) else { continue };
            let (mut history, legs) =
                (self.histories.remove(&place).unwrap_or_default(), || tracks.iter().flat_map(|it| &it.legs));
            let is_spawn = |leg: &Leg<V>| tracks.iter().any(|track| std::ptr::eq(&track.legs[0], leg));
            let jumps =
                legs().any(|leg| leg.start == LegStart::Placed && leg.time >= joining.made && !is_spawn(leg));
            if jumps || tracks.iter().any(|track| jammed.contains(&track.entity)) {
                history.torn_until = history.torn_until.max(end + MENDING_SECONDS);
            }
            // A jump along a locked axis cannot be undone.
            if jumps
                && tracks.iter().any(|track| track.locks().is_some_and(|[moves, _]| moves.contains(&true)))
            {
                history.torn_until = f64::INFINITY;
            }
            if legs().any(|leg| leg.is_chord) || tracks.iter().any(|track| links.is_heaped(track.entity, end))
            {
                history.soft_until = end + HARDENING_SECONDS;
            }
            if let Some((time, what)) =
                fault(scene, joining, &tracks, &mut history).filter(|_| end > history.torn_until)
            {
                self.faults.add_for_body(tick.number, time, &joining.name, what);
            }
            self.histories.extend(joining.gone.is_none().then_some((place, history)));
            self.count += 1;
        }
        self.see_locks(scene);
    }

    fn see_locks<V: Vector>(&mut self, scene: &Scene<'_, V>) {
        for state in &scene.tick.bodies {
            let Some((track, [moves, turns])) =
                scene.track(state.entity).and_then(|it| Some((it, it.locks()?)))
            else {
                continue;
            };
            let (position, spin) =
                (state.position.to_3d(), state.angular_velocity.map_or(DVec3::ZERO, |it| axial(it.0)));
            let known = self
                .locked
                .insert(state.entity, position)
                .filter(|_| track.jumps.is_empty())
                .unwrap_or(position);
            let noise = DRIFT * (position.max_norm() + track.actor.reach());
            let strays = (0..3).any(|axis| moves[axis] && (position - known)[axis].abs() > noise);
            let is_turned = track.actor.body.borrowed().is_turned_by_contacts() && !scene.is_scripted();
            if strays
                || (is_turned
                    && (0..3).any(|axis| turns[axis] && spin[axis].abs() > DRIFT * (1.0 + spin.max_norm())))
            {
                self.faults.add_for_body(
                    scene.tick.number,
                    *scene.tick.span.end(),
                    &state.name,
                    "moves on an axis that is locked",
                );
            }
            self.count += 1;
        }
    }

    /// Whether a joint may still be drawing together at `time`.
    pub fn is_torn(&self, place: usize, time: f64) -> bool {
        self.histories.get(&place).is_some_and(|history| time < history.torn_until)
    }

    /// A joint's coordinate as the tick ends.
    pub fn coordinate(&self, place: usize) -> f64 {
        self.histories.get(&place).map_or(0.0, |history| history.coordinate)
    }

    pub fn finish(self) -> Finding {
        let checked = format!("{} of a joint or a lock, each of which held", counted(self.count, "tick"));
        Finding { check: "joints", checked, skipped: None, faults: self.faults }
    }
}

/// The first time in the tick at which a joint is further out than `slop` allows, and how.
fn fault<V: Vector>(
    scene: &Scene<'_, V>,
    joining: &Joining<V>,
    tracks: &[&Track<'_, V>],
    history: &mut History,
) -> Option<(f64, String)> {
    let dynamic = || tracks.iter().filter(|track| track.is_dynamic());
    let slop = dynamic().map(|track| scene.laws.slop(&scene.figure(track))).fold(f64::INFINITY, f64::min);
    let allowed = slop * if *scene.tick.span.end() <= history.soft_until { STEPPED_SLOPS } else { 1.0 };
    let reach =
        dynamic().map(|track| track.actor.bounds.size().max_norm() * 0.5).fold(f64::INFINITY, f64::min);
    let is_hinge = matches!(joining.joint.kind, JointKind::Hinge { .. });
    let mut first = None;
    for time in times(scene, joining, tracks) {
        let legs = [0, 1].map(|side| tracks.get(side).map(|track| track.leg_at(time)));
        if legs.iter().any(|leg| matches!(leg, Some(None))) {
            continue;
        }
        let strain = Strain::of(
            joining,
            legs.map(|leg| leg.flatten().map_or_else(Default::default, |leg| placing(leg, time))),
        );
        let turns = ((history.coordinate - strain.coordinate) / std::f64::consts::TAU).round();
        history.coordinate = strain.coordinate + if is_hinge { turns * std::f64::consts::TAU } else { 0.0 };
        let (least, most) = joining.joint.limits.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        let unit = joining.joint.unit();
        let beyond = (least * unit - history.coordinate).max(history.coordinate - most * unit)
            * if is_hinge { reach } else { 1.0 };
        let errors = [("parted", strain.parted), ("bent", strain.bent * reach), ("past its limit", beyond)];
        let worst = errors.into_iter().find(|(_, error)| *error > allowed || error.is_nan());
        first = first.or(worst.map(|(how, error)| {
            (time, format!("is {how} by {}, and may be by {}", rounded(error, 3), rounded(allowed, 3)))
        }));
    }
    first
}

/// When a joint is looked at: at the ends and the middle of each stretch between legs, and after each radian of turning.
fn times<V: Vector>(scene: &Scene<'_, V>, joining: &Joining<V>, tracks: &[&Track<'_, V>]) -> Vec<f64> {
    let [from, until] =
        [joining.made.max(*scene.tick.span.start()), joining.gone.unwrap_or(*scene.tick.span.end())];
    let cuts = tracks
        .iter()
        .flat_map(|track| &track.legs)
        .map(|leg| leg.time.clamp(from, until))
        .chain([from, until]);
    let mut times = Vec::new();
    for [start, end] in spans_between(cuts) {
        let turn: f64 = tracks
            .iter()
            .filter_map(|it| it.turning_from(start))
            .map(|it| it.top_speed(end - start) * (end - start))
            .sum();
        let count = turn.ceil().clamp(2.0, MAX_LOOKS);
        times.extend((1..=count as u32).map(|look| start + (end - start) * (f64::from(look) / count)));
    }
    times
}
