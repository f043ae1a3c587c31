//! Where a character goes in one tick, by collide and slide (Fauerby, 2003).
//!
//! Every move is a cast of its true shape, so it crosses nothing. It stops a skin short of what it meets, which keeps it
//! clear of the seams between the parts of a floor or a wall.

use smallvec::SmallVec;

use super::obstacles::{Blocked, Obstacles, Stage};
use super::{Character, Surface};
use crate::dynamics::state::BodyId;
use crate::geometry::{Face, NEGLIGIBLE, Vector, VectorExt, least_move};
use crate::sim::scene::Scene;

/// A move ends at the last of this many surfaces. Three make a corner.
const MAX_SLIDES: usize = 8;

/// A cast looks this many skins past its end, so that it keeps its gap from what it nears at a slant.
const LOOK_AHEAD: f64 = 8.0;

/// What a move is for.
#[derive(Clone, Copy, PartialEq)]
enum Gait {
    /// It follows the ground at its full speed across, and climbs nothing steeper.
    Walk,
    /// It ends on the ground.
    Fall,
    /// It slides along everything.
    Drift,
}

struct Mover<'a, V: Vector> {
    obstacles: Obstacles<'a, V>,
    character: Character<V>,
    /// Zero if there is no gravity.
    up: V,
    /// Of the steepest slope.
    sine: f64,
    cosine: f64,
    position: V,
}

/// How far a character moves in this tick. It is told what it has met.
pub(super) fn shift_of<V: Vector>(scene: &Scene<V>, id: BodyId, character: &mut Character<V>) -> V {
    let state = &scene.core.state;
    let (start, dt) = (state.bodies[id].path.position, state.clock.dt);
    let gravity = state.laws.gravity * state.bodies.extras(id).gravity_scale;
    let (up, (sine, cosine)) =
        (-gravity.direction().unwrap_or(V::ZERO), libm::sincos(character.steepest_slope.to_radians()));
    let obstacles = Obstacles { scene, character: id, stage: Stage::Start, ground: None };
    let mut mover = Mover { obstacles, character: *character, up, sine, cosine, position: start };

    let footing = mover.ride(dt).filter(|_| character.rise <= 0.0);
    character.carried = mover.character.carried;
    let stride = mover.across(character.walk) * dt;
    character.wall = mover.walk(stride, footing);
    character.ground = footing.and_then(|_| mover.snap(stride.length())).map(|it| it.surface);
    if character.ground.is_none() {
        let (lift, gain) = (character.rise * dt, gravity.length() * dt);
        character.rise -= gain;
        match lift - 0.5 * gain * dt {
            lift if lift > 0.0
                && mover
                    .slide(up * lift, Gait::Drift)
                    .is_some_and(|it| mover.is_walkable(-it.surface.normal)) =>
            {
                character.rise = 0.0
            }
            lift if lift < 0.0 => character.ground = mover.slide(up * lift, Gait::Fall).map(|it| it.surface),
            _ => {}
        }
    }
    if character.ground.is_some() {
        character.rise = 0.0;
    }
    mover.position - start
}

impl<V: Vector> Mover<'_, V> {
    /// The part of a vector that is level.
    fn across(&self, vector: V) -> V {
        vector - self.up * vector.dot(self.up)
    }

    fn is_walkable(&self, normal: V) -> bool {
        normal.dot(self.up) >= self.cosine - NEGLIGIBLE
    }

    /// Goes where its ground carries it, and where other bodies push it. Returns the point of that ground that it stands on.
    fn ride(&mut self, dt: f64) -> Option<V> {
        let (start, skin) = (self.position, self.character.skin);
        let ground = self.land(2.0 * skin);
        (self.position, self.obstacles.ground) = (start, ground.map(|it| it.id));
        let carried = ground.map_or(self.character.carried * dt, |Blocked { id, surface, .. }| {
            let belt = V::from_3d(self.obstacles.scene.core.state.bodies.extras(id).surface_velocity);
            self.obstacles.shift_at(id, surface.point)
                + (belt - surface.normal * belt.dot(surface.normal)) * dt
        });
        self.character.carried = carried / dt;
        let pushed = carried + self.obstacles.shove(start);
        self.obstacles.stage = Stage::Still;
        // In the air, it loses what it has been given towards a wall or a ceiling.
        if let Some(Blocked { surface, .. }) = self.slide(pushed, Gait::Drift).filter(|_| ground.is_none()) {
            self.character.carried -= surface.normal * self.character.carried.dot(surface.normal).min(0.0);
        }

        self.obstacles.stage = Stage::End;
        self.position += self.obstacles.way_out(self.position, self.up);
        let planes = self.obstacles.planes_within(self.position, skin);
        // Where there is no room for the skin, the move would be long or there is none.
        let opening = least_move(&planes, V::ZERO, &[], NEGLIGIBLE * skin)
            .filter(|it| it.length() <= LOOK_AHEAD * skin);
        if let Some(opening) = opening.filter(|_| planes.iter().any(|plane| plane.height > 0.5 * skin)) {
            self.position += opening * self.obstacles.cast(self.position, opening).map_or(1.0, |it| it.share);
        }
        ground.map(|it| it.surface.point + carried)
    }

    /// Takes a `stride`, and with a `footing` goes over what stops it, if that leads further. Returns any wall that it meets.
    fn walk(&mut self, stride: V, footing: Option<V>) -> Option<Surface<V>> {
        let (start, Character { step_height, skin, .. }) = (self.position, self.character);
        let wall = self.slide(stride, Gait::Walk)?.surface;
        let (Some(footing), Some(way), plain) = (footing, stride.direction(), self.position) else {
            return Some(wall);
        };
        self.position = start;
        self.advance(self.up * step_height);
        // A slow walk must still get across its skin, and is lengthened if that takes it up.
        let higher_wall = self.slide(way * stride.length().max(2.0 * skin), Gait::Walk);
        let landing = self.land((self.position - start).dot(self.up) + 2.0 * skin);
        let is_in_reach = landing
            .is_some_and(|it| (it.surface.point - footing).dot(self.up) <= step_height + NEGLIGIBLE * skin);
        let leads = |way: V| (self.position - plain).dot(way) > NEGLIGIBLE * skin;
        if is_in_reach && leads(way) && (leads(self.up) || stride.length() >= 2.0 * skin) {
            return higher_wall.map(|it| it.surface);
        }
        self.position = plain;
        Some(wall)
    }

    /// Keeps to the ground after a `stride`. That may have dropped by the snap, and by its own slope before or after.
    fn snap(&mut self, stride: f64) -> Option<Blocked<V>> {
        let (start, Character { snap, skin, ground, .. }) = (self.position, self.character);
        let drop =
            |cosine: f64| snap + 2.0 * skin + stride * (1.0 - cosine * cosine).max(0.0).sqrt() / cosine;
        let found = self.land(drop(self.cosine))?;
        let cosine =
            ground.iter().chain([&found.surface]).map(|it| it.normal.dot(self.up)).fold(1.0, f64::min);
        let is_in_reach = (start - self.position).dot(self.up) <= drop(cosine.max(self.cosine));
        self.position = if is_in_reach { self.position } else { start };
        is_in_reach.then_some(found)
    }

    /// Goes down to the ground, if there is any within a `drop`.
    fn land(&mut self, drop: f64) -> Option<Blocked<V>> {
        let start = self.position;
        let ground = self.slide(self.up * -drop, Gait::Fall);
        self.position = if ground.is_some() { self.position } else { start };
        ground
    }

    /// Makes as much of a `motion` as it can. A fall returns its ground, a walk its first wall, and a drift the last that it met.
    fn slide(&mut self, motion: V, gait: Gait) -> Option<Blocked<V>> {
        let (mut planes, mut wanted, mut left, mut met) =
            (SmallVec::<[Face<V>; 4]>::new(), motion, 1.0, None);
        let least = NEGLIGIBLE * self.character.skin;
        for _ in 0..MAX_SLIDES {
            let step = least_move(&planes, wanted * left, &[], NEGLIGIBLE * least).unwrap_or(V::ZERO);
            // Steep sides that leave no steep way down make a gully, which is ground too.
            if gait == Gait::Fall
                && planes.len() > 1
                && -step.dot(self.up) <= step.length() * self.sine + least
            {
                return met.map(|it: Blocked<V>| Blocked {
                    surface: Surface { normal: self.up, ..it.surface },
                    ..it
                });
            }
            let Some(blocked) = (step.length() > least).then(|| self.advance(step)).flatten() else { break };
            let normal = blocked.surface.normal;
            match gait {
                Gait::Walk if self.is_walkable(normal) => {
                    wanted = motion - self.up * (motion.dot(normal) / normal.dot(self.up))
                }
                Gait::Walk => {
                    let upright = Some(self.across(normal))
                        .filter(|it| it.length() > NEGLIGIBLE)
                        .and_then(V::direction);
                    planes.extend(upright.map(|normal| Face { normal, height: 0.0 }));
                    met = met.or(Some(blocked));
                }
                Gait::Fall => match self.as_ground(blocked) {
                    Some(ground) => return Some(ground),
                    None => met = Some(blocked),
                },
                Gait::Drift => met = Some(blocked),
            }
            planes.push(Face { normal, height: 0.0 });
            left *= 1.0 - blocked.share;
        }
        met.filter(|_| gait != Gait::Fall)
    }

    /// Goes straight on, until it is a skin from what is in the way.
    fn advance(&mut self, step: V) -> Option<Blocked<V>> {
        let (way, length, skin) = (step.direction()?, step.length(), self.character.skin);
        let reach = length + LOOK_AHEAD * skin;
        let blocked = self.obstacles.cast(self.position, way * reach).map(|it| {
            let short = skin / way.dot(it.surface.normal).abs();
            Blocked { share: (it.share * reach - short).max(0.0) / length, ..it }
        });
        let blocked = blocked.filter(|it| it.share < 1.0);
        self.position += step * blocked.map_or(1.0, |it| it.share);
        blocked
    }

    /// The ground that a fall has found, if it is any. A round foot meets the edge of a step at a slant, so the face
    /// just beyond that edge counts too.
    fn as_ground(&self, blocked: Blocked<V>) -> Option<Blocked<V>> {
        let (Surface { point, normal, .. }, skin) = (blocked.surface, self.character.skin);
        if self.is_walkable(normal) {
            return Some(blocked);
        }
        let height = skin * (1.0 + self.sine / self.cosine);
        let above = point - self.across(normal).direction()? * skin + self.up * height;
        let face = self.obstacles.cast_ray(blocked.id, above, self.up * (-2.0 * height))?.surface.normal;
        self.is_walkable(face)
            .then_some(Blocked { surface: Surface { normal: face, ..blocked.surface }, ..blocked })
    }
}
