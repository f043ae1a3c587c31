//! A hit in which a body can turn.
//!
//! It may act at every corner of a patch, and legs show only the sum: an impulse and a moment. But velocities
//! vary linearly over the patch, so what holds at each corner that bears also holds at the centre of pressure.

use glam::DVec3;

use super::hits::{DIGITS, Hit, ROUNDING, Side, expect};
use super::inertia::Inertia;
use super::touch::Touch;
use super::track::Track;
use super::turning::{Turning, axial};
use crate::files::rounded;
use crate::geometry::{Vector, VectorExt};

/// A bounce that was reduced so as to add no energy may lose this share of what the hit exchanges.
const REDUCED_LOSS: f64 = 1e-6;

/// Many hits with friction that are solved together are left with an error of up to this share of their speeds.
const SHARED_ERROR: f64 = 1e-3;

/// One body's part. Each pair of values is from before the hit and after it.
struct Part {
    centre: DVec3,
    reach: f64,
    velocity: [DVec3; 2],
    turning: [DVec3; 2],
    /// What this hit adds to those two. Hits that are solved together each add a part.
    gain: [DVec3; 2],
    /// If the hit can move it.
    mass: Option<f64>,
    /// In the world's axes, if the hit can turn it.
    inertia: Option<Inertia>,
}

/// A value, and the error that it may have.
#[derive(Clone, Copy)]
struct Measured<T> {
    value: T,
    noise: f64,
}

/// Where a hit bears, and its moment about the normal there.
struct Pressure {
    centre: Measured<DVec3>,
    twist: Measured<f64>,
}

pub(super) struct Blow<'a, V> {
    hit: &'a Hit<'a, V>,
    parts: [Part; 2],
    touch: &'a Touch<'a, V>,
    point: DVec3,
    normal: DVec3,
    /// The sums of the speeds and of the angular speeds that go into it.
    speeds: f64,
    spins: f64,
}

impl Part {
    fn of<V: Vector>(side: &Side<'_, V>, track: &Track<'_, V>, time: f64) -> Option<Self> {
        let turning = side.leg.and_then(|leg| Turning::of(&leg, time)).unwrap_or(Turning::NONE);
        let (pushed, after) = (side.leg.filter(|_| side.is_pushed), turning.velocity_at(0.0));
        let own = [
            [side.before, side.after].map(V::to_3d),
            [pushed.map_or(after, |leg| axial(leg.turning_before)), after],
        ];
        let [velocity, whole_turning] = side.shared.map_or(own, |[first, last]| {
            let belt = side.before - side.leg.map_or(V::ZERO, |leg| leg.before);
            let after = Turning::of(&last, time).unwrap_or(Turning::NONE).velocity_at(0.0);
            [
                [first.before + belt, last.path.velocity + belt].map(V::to_3d),
                [axial(first.turning_before), after],
            ]
        });
        Some(Self {
            centre: track.path_from(time)?.position.to_3d(),
            reach: if track.can_turn() { side.actor.reach() } else { 0.0 },
            velocity,
            turning: whole_turning,
            gain: own.map(|[before, after]| after - before),
            mass: (side.is_pushed && !track.is_pinned()).then_some(side.actor.body.mass.0),
            inertia: pushed.and(Inertia::of(side.actor)).map(|it| it.posed(turning.pose_at(0.0))),
        })
    }

    fn velocity_at(&self, when: usize, point: DVec3) -> DVec3 {
        self.velocity[when] + self.turning[when].cross(point - self.centre)
    }

    fn spins(&self) -> f64 {
        self.turning[0].length() + self.turning[1].length() + self.gain[1].length()
    }

    /// Whether it has a motion that the hit cannot change, and so may do work.
    fn drives(&self) -> bool {
        (self.mass.is_none() && self.velocity[0] != DVec3::ZERO)
            || (self.inertia.is_none() && self.turning[0] != DVec3::ZERO)
    }
}

impl<'a, V: Vector> Blow<'a, V> {
    /// `tracks` are in the order of the hit's sides. `None` if either body is not there.
    pub fn new(hit: &'a Hit<'a, V>, tracks: [&Track<'_, V>; 2], touch: &'a Touch<'a, V>) -> Option<Self> {
        let part = |side: usize| Part::of(&hit.sides[side], tracks[side], touch.time);
        let parts = [part(0)?, part(1)?];
        let speeds = |it: &Part| it.velocity[0].length() + it.velocity[1].length() + it.spins() * it.reach;
        let (speeds, spins) = (parts.iter().map(speeds).sum(), parts.iter().map(Part::spins).sum());
        Some(Self { hit, parts, touch, point: hit.point.to_3d(), normal: hit.normal.to_3d(), speeds, spins })
    }

    pub fn check(&self) -> Result<(), String> {
        let (hit, noise) = (self.hit, self.noise_within(self.touch.noise));
        expect("the normal's length", self.normal.length(), 1.0, ROUNDING)?;
        if !self.touch.includes(hit.point, 0.0) {
            return Err("the logged point is not on both bodies".into());
        }
        expect("the logged speed", hit.speed, -self.relative(0, self.point).dot(self.normal), noise)?;
        if self.parts.iter().any(|part| part.inertia.is_none() && part.turning[0] != part.turning[1]) {
            return Err("the hit turns a body that contacts cannot turn".into());
        }
        let impulse = self.impulse()?;
        let pressure = self.pressure(impulse)?;
        // One of several hits may add what another takes.
        let is_shared = hit.sides.iter().any(|side| side.shared.is_some());
        let work = self.work(impulse, pressure.as_ref()).filter(|_| !is_shared);
        if let Some(work) = work.filter(|work| work.value > work.noise) {
            return Err(format!("the hit adds {} of energy", rounded(work.value, DIGITS)));
        }
        let Some(pressure) = pressure else {
            let parting = self.relative(1, self.point).dot(self.normal);
            return expect("the closing speed that is left", (-parting).max(0.0), 0.0, noise);
        };
        if is_shared {
            let [before, parting] =
                [0, 1].map(|when| self.relative(when, pressure.centre.value).dot(self.normal));
            let (wanted, noise) = (-hit.restitution * before, self.noise_within(pressure.centre.noise));
            let most = if hit.impulse > 0.0 { wanted.max(0.0) } else { parting };
            expect("the parting speed", parting, parting.min(most).max(wanted.min(0.0)), noise)?;
        } else {
            self.check_bounce(&pressure, work)?;
        }
        impulse.map_or(Ok(()), |impulse| self.check_slip(&pressure, impulse))
    }

    /// What the second body gains. A pin hides that, unless the hit is smooth or the other body shows it.
    fn impulse(&self) -> Result<Option<Measured<DVec3>>, String> {
        let (hit, noise) = (self.hit, self.noise_within(0.0));
        let shown = self.shown(|part, sign| {
            let mass = part.mass?;
            Some(Measured { value: part.gain[0] * (sign * mass), noise: mass * noise })
        });
        let shown = shown.map_err(|change| format!("the total momentum changes by {change}"))?;
        let Some(impulse @ Measured { value, noise }) = shown else {
            let smooth = Measured { value: self.normal * hit.impulse, noise: ROUNDING * hit.impulse.abs() };
            return Ok((hit.friction == 0.0 && hit.is_impulse_known).then_some(smooth));
        };
        expect("the logged impulse", hit.impulse, value.dot(self.normal), noise)?;
        let (friction, limit) = (self.across(value).length(), hit.friction * hit.impulse);
        if friction > limit + noise * (1.0 + hit.friction) || hit.impulse < -noise {
            let [friction, limit] = [friction, limit].map(|impulse| rounded(impulse, DIGITS));
            return Err(format!("the hit has friction of {friction}, and Coulomb's limit is {limit}"));
        }
        Ok(Some(impulse))
    }

    /// The moment on the second body about the logged point, if either body shows it.
    fn moment(&self, impulse: Measured<DVec3>) -> Result<Option<Measured<DVec3>>, String> {
        // Two balls are each pushed at their own surface.
        let apart = self.touch.noise + self.touch.height();
        let shown = self.shown(|part, sign| {
            let (inertia, arm) = (part.inertia?, self.point - part.centre);
            let gained = inertia.momentum(part.gain[1]);
            let noise = ROUNDING * inertia.most() * part.spins() + impulse.noise * arm.length();
            Some(Measured {
                value: gained * sign - arm.cross(impulse.value),
                noise: noise + apart * self.load(),
            })
        });
        shown.map_err(|change| format!("the total angular momentum changes by {change}"))
    }

    /// The more precise of what each body shows of a quantity that they exchange, or else by how much they differ.
    fn shown(
        &self,
        by: impl Fn(&Part, f64) -> Option<Measured<DVec3>>,
    ) -> Result<Option<Measured<DVec3>>, String> {
        match [by(&self.parts[0], -1.0), by(&self.parts[1], 1.0)] {
            [Some(a), Some(b)] if (a.value - b.value).length() > a.noise + b.noise => {
                Err(rounded((a.value - b.value).length(), DIGITS).to_string())
            }
            both => Ok(both.into_iter().flatten().min_by(|a, b| a.noise.total_cmp(&b.noise))),
        }
    }

    /// `None` if the hit may have been anywhere on a patch, and nothing shows where.
    fn pressure(&self, impulse: Option<Measured<DVec3>>) -> Result<Option<Pressure>, String> {
        let (hit, touch) = (self.hit, self.touch);
        let width = touch.patch_width(hit.normal, hit.rests);
        // The points that bear are not quite in one plane.
        let heights = touch.noise
            + touch.height()
            + touch.spread(hit.normal)
            + if hit.rests && width > 0.0 { touch.leeway } else { 0.0 };
        let moment = impulse.map_or(Ok(None), |impulse| self.moment(impulse))?;
        let Some((moment, impulse)) = moment.zip(impulse).filter(|_| hit.impulse > 0.0) else {
            let centre = Measured { value: self.point, noise: heights };
            let is_anywhere = [0, 1].iter().all(|&when| self.relative_turning(when) == DVec3::ZERO);
            let twist = Measured { value: 0.0, noise: 0.0 };
            return Ok((width == 0.0 || is_anywhere).then_some(Pressure { centre, twist }));
        };
        let shift = self.normal.cross(moment.value) / hit.impulse;
        let blur = moment.noise / hit.impulse + heights * (1.0 + hit.friction);
        let twist = Measured {
            value: (moment.value - shift.cross(impulse.value)).dot(self.normal),
            noise: moment.noise + shift.length() * impulse.noise + blur * hit.friction * hit.impulse,
        };
        // A corner that overhangs an edge by next to nothing makes a small patch. Only a ball never does.
        let width = if touch.has_ball() { 0.0 } else { width.max(2.0 * shift.length()) };
        if shift.length() > width + blur || !touch.includes(V::from_3d(self.point + shift), blur) {
            let shift = rounded(shift.length(), DIGITS);
            return Err(format!(
                "the hit turns them as if it were {shift} from its point, where they do not touch"
            ));
        }
        if twist.value.abs() > hit.friction * hit.impulse * width + twist.noise {
            return Err("the hit twists them more than friction can".into());
        }
        Ok(Some(Pressure { centre: Measured { value: self.point + shift, noise: blur }, twist }))
    }

    /// The energy that the hit adds, beyond the work of whatever drives it.
    fn work(&self, impulse: Option<Measured<DVec3>>, pressure: Option<&Pressure>) -> Option<Measured<f64>> {
        if let Some((impulse, Pressure { centre, twist })) = impulse.zip(pressure) {
            let at = |when: usize| {
                impulse.value.dot(self.relative(when, centre.value))
                    + twist.value * self.relative_turning(when).dot(self.normal)
            };
            let noise = impulse.noise * self.speeds + twist.noise * self.spins;
            let noise = noise + self.load() * self.noise_within(centre.noise);
            return Some(Measured { value: 0.5 * (at(0) + at(1)), noise });
        }
        let [before, after] = [0, 1].map(|when| {
            let energy = |part: &Part| {
                part.mass.map_or(0.0, |mass| 0.5 * mass * part.velocity[when].length_squared())
                    + part.inertia.map_or(0.0, |inertia| inertia.energy(part.turning[when]))
            };
            self.parts.iter().map(energy).sum::<f64>()
        });
        let gain = Measured { value: after - before, noise: ROUNDING * (before + after) };
        (!self.parts.iter().any(Part::drives)).then_some(gain)
    }

    /// The bounce is full, unless that would add energy. Then it is as great as adds none.
    fn check_bounce(&self, pressure: &Pressure, work: Option<Measured<f64>>) -> Result<(), String> {
        let [before, parting] =
            [0, 1].map(|when| self.relative(when, pressure.centre.value).dot(self.normal));
        let (wanted, noise) = (-self.hit.restitution * before, self.noise_within(pressure.centre.noise));
        let loses_nothing =
            |work: Measured<f64>| -work.value <= work.noise + REDUCED_LOSS * self.load() * self.speeds;
        let is_reduced = (wanted.min(0.0) - noise..=wanted.max(0.0)).contains(&parting)
            && work.map_or(self.hit.friction > 0.0, loses_nothing);
        if is_reduced || (self.hit.rests && parting.abs() <= noise) {
            return Ok(());
        }
        expect("the parting speed", parting, wanted, noise)
    }

    /// Where a slip is left, friction is at its limit and straight against it. Over a patch, that resists
    /// at least as much as it would at the centre of pressure.
    fn check_slip(
        &self,
        Pressure { centre, twist }: &Pressure,
        impulse: Measured<DVec3>,
    ) -> Result<(), String> {
        let slip = self.across(self.relative(1, centre.value));
        let (spin, limit) = (self.relative_turning(1).dot(self.normal), self.hit.friction * self.hit.impulse);
        let resistance = -impulse.value.dot(slip) - twist.value * spin;
        let noise = 2.0 * limit * self.noise_within(centre.noise)
            + impulse.noise * slip.length()
            + twist.noise * spin.abs()
            + ROUNDING * self.load() * self.speeds;
        if resistance < limit * slip.length() - noise {
            let [slip, braking, limit] =
                [slip.length(), resistance / slip.length(), limit].map(|it| rounded(it + 0.0, DIGITS));
            return Err(format!(
                "they are left sliding at {slip} against friction of {braking}, which should be {limit}"
            ));
        }
        Ok(())
    }

    /// The velocity of the second body's matter at a point, as the first's sees it.
    fn relative(&self, when: usize, point: DVec3) -> DVec3 {
        self.parts[1].velocity_at(when, point) - self.parts[0].velocity_at(when, point)
    }

    fn relative_turning(&self, when: usize) -> DVec3 {
        self.parts[1].turning[when] - self.parts[0].turning[when]
    }

    fn across(&self, vector: DVec3) -> DVec3 {
        vector - self.normal * vector.dot(self.normal)
    }

    /// At least the sum of the impulses' lengths.
    fn load(&self) -> f64 {
        self.hit.impulse.abs() * (1.0 + self.hit.friction)
    }

    /// The error of a speed at a point that is known to within `distance`.
    fn noise_within(&self, distance: f64) -> f64 {
        let is_shared = self.hit.sides.iter().any(|side| side.shared.is_some());
        self.hit.least_noise
            + if is_shared { SHARED_ERROR } else { ROUNDING } * self.speeds
            + self.spins * distance
    }
}
