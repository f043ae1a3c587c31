//! A joint as its users describe it.

use glam::{DVec2, DVec3};
use hecs::Entity;

use super::error::{Fault, IN_RANGE, require};
use super::turning::MAX_ANGULAR_SPEED;
use crate::dynamics::state::{Freedom, JointLaws, SpringLaw};
use crate::files::rounded;
use crate::geometry::{DRIFT, MIN_SIZE, Vector, VectorExt, in_range};

/// The component that makes an entity a joint. It joins body `a` to body `b`, or else to the world.
///
/// The next step makes the joint, with the bodies as they then stand, and gives each dynamic one [`Rotates`](super::Rotates)
/// unless it says otherwise. An edit of `a`, `b`, or of `kind` in more than its `length`, makes it anew. The entity is
/// despawned when the joint breaks, or when either body goes. A hinge's coordinate is in degrees, and its forces are torques.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Joint<V> {
    /// One body.
    pub a: Entity,
    /// The other, or `None` for the world.
    pub b: Option<Entity>,
    /// What it leaves free.
    pub kind: JointKind<V>,
    /// Of a hinge or a slider: the least and the most that its coordinate may be. That starts at 0.
    pub limits: Option<(f64, f64)>,
    /// What drives a hinge or a slider.
    pub motor: Option<Motor>,
    /// What draws a hinge or a slider back to 0, or a [`Spring`](JointKind::Spring) to its length.
    pub spring: Option<Spring>,
    /// The share of its speed with which it comes back from a limit, or from a rope's end.
    pub restitution: f64,
    /// The force past which it breaks.
    pub breaking_force: Option<f64>,
    /// The impulse past which it does.
    pub breaking_impulse: Option<f64>,
    /// Whether its two bodies touch each other.
    pub collide: bool,
}

/// What a [`Joint`] leaves free. Points and axes are in the world, as the joint is made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointKind<V> {
    /// Turning about an axis.
    Hinge {
        /// A point on the axis.
        at: V,
        /// Its direction, which 2D does not use.
        axis: V,
    },
    /// Moving along an axis.
    Slider {
        /// Its direction.
        axis: V,
    },
    /// All turning about a point, in 3D.
    Socket {
        /// The point.
        at: V,
    },
    /// Nothing.
    Weld,
    /// All but the distance between two points.
    Rod {
        /// The point on `a`.
        from: V,
        /// The point on `b`.
        to: V,
    },
    /// That distance too, up to a length.
    Rope {
        /// The point on `a`.
        from: V,
        /// The point on `b`.
        to: V,
        /// By default, the distance that there is.
        length: Option<f64>,
    },
    /// Everything. The joint's [`spring`](Joint::spring) draws two points to a length.
    Spring {
        /// The point on `a`.
        from: V,
        /// The point on `b`.
        to: V,
        /// By default, the distance that there is.
        length: Option<f64>,
    },
}

/// Drives a joint's coordinate at a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    /// Of the coordinate, a second.
    pub speed: f64,
    /// The most that it can give. `None` is no limit.
    pub force: Option<f64>,
}

/// Its force is `stiffness` times the stretch, plus `damping` times the rate of that. For a hinge both are per radian.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// The force of a unit of stretch.
    pub stiffness: f64,
    /// The force of a unit of stretch a second.
    pub damping: f64,
}

/// A joint as the last tick left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState<V> {
    /// A hinge's angle in degrees, a slider's travel, or the distance between the points of a rod, a rope or a spring.
    pub coordinate: f64,
    /// The force with which it holds `a`.
    pub force: V,
    /// And the torque, about its anchor. In 2D that is the z.
    pub torque: DVec3,
}

impl Joint<DVec2> {
    /// A [hinge](JointKind::Hinge) in 2D.
    pub fn hinge(a: Entity, at: DVec2) -> Self {
        Self::new(a, JointKind::Hinge { at, axis: DVec2::X })
    }
}

impl<V: Vector> Joint<V> {
    /// Joins a body to the world.
    pub fn new(a: Entity, kind: JointKind<V>) -> Self {
        let (b, limits, motor, spring, restitution, breaking_force, breaking_impulse, collide) =
            Default::default();
        Self { a, b, kind, limits, motor, spring, restitution, breaking_force, breaking_impulse, collide }
    }

    /// Joins it to another body instead.
    pub fn to(self, b: Entity) -> Self {
        Self { b: Some(b), ..self }
    }

    /// Sets the `limits`.
    pub fn limits(self, least: f64, most: f64) -> Self {
        Self { limits: Some((least, most)), ..self }
    }

    /// Sets the `motor`.
    pub fn motor(self, speed: f64, force: Option<f64>) -> Self {
        Self { motor: Some(Motor { speed, force }), ..self }
    }

    /// Sets the `spring`.
    pub fn spring(self, stiffness: f64, damping: f64) -> Self {
        Self { spring: Some(Spring { stiffness, damping }), ..self }
    }

    /// Sets the `restitution`.
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution, ..self }
    }

    /// Sets the force and the impulse that break it.
    pub fn breaks_at(self, force: Option<f64>, impulse: Option<f64>) -> Self {
        Self { breaking_force: force, breaking_impulse: impulse, ..self }
    }

    /// Lets its bodies touch each other.
    pub fn collide(self) -> Self {
        Self { collide: true, ..self }
    }

    /// Whether it may have limits and a motor.
    pub(crate) fn has_coordinate(&self) -> bool {
        matches!(self.kind, JointKind::Hinge { .. } | JointKind::Slider { .. })
    }

    /// Its coordinate's unit, in those of the core.
    pub(crate) fn unit(&self) -> f64 {
        if matches!(self.kind, JointKind::Hinge { .. }) { 1f64.to_radians() } else { 1.0 }
    }

    /// Its anchor on each body, given where `a` is, and its unit axis.
    pub(crate) fn geometry(&self, position: V) -> ([V; 2], V) {
        let (anchors, axis) = match self.kind {
            JointKind::Hinge { at, axis } => ([at; 2], axis),
            JointKind::Slider { axis } => ([position; 2], axis),
            JointKind::Socket { at } => ([at; 2], V::ZERO),
            JointKind::Weld => ([position; 2], V::ZERO),
            JointKind::Rod { from, to }
            | JointKind::Rope { from, to, .. }
            | JointKind::Spring { from, to, .. } => ([from, to], from - to),
        };
        (anchors, axis.direction().unwrap_or(V::along_axis(0, 1.0)))
    }

    /// That of a rod, a rope or a spring, and zero for any other.
    pub(crate) fn length(&self) -> f64 {
        match self.kind {
            JointKind::Rod { from, to } => (from - to).length(),
            JointKind::Rope { from, to, length } | JointKind::Spring { from, to, length } => {
                length.unwrap_or((from - to).length())
            }
            _ => 0.0,
        }
    }

    /// All that cannot change once it is made.
    pub(super) fn mounting(&self) -> (Entity, Option<Entity>, JointKind<V>) {
        let mut kind = self.kind;
        if let JointKind::Rope { length, .. } | JointKind::Spring { length, .. } = &mut kind {
            *length = None;
        }
        (self.a, self.b, kind)
    }

    pub(super) fn freedom(&self) -> Freedom {
        match self.kind {
            JointKind::Hinge { .. } => Freedom::Hinge,
            JointKind::Slider { .. } => Freedom::Slider,
            JointKind::Socket { .. } => Freedom::Socket,
            JointKind::Weld => Freedom::Weld,
            JointKind::Rod { .. } => Freedom::Rod(self.length()),
            JointKind::Rope { .. } | JointKind::Spring { .. } => Freedom::Distance,
        }
    }

    pub(super) fn laws(&self) -> JointLaws {
        let (none, unlimited) = (JointLaws::NONE, |limit: Option<f64>| limit.unwrap_or(f64::INFINITY));
        let spring = self.spring.filter(|it| it.stiffness > 0.0 || it.damping > 0.0);
        JointLaws {
            limits: match self.kind {
                JointKind::Rope { .. } => [none.limits[0], self.length()],
                _ => {
                    self.limits.map_or(none.limits, |(least, most)| [least, most].map(|it| it * self.unit()))
                }
            },
            restitution: self.restitution,
            motor: self.motor.map(|motor| [motor.speed * self.unit(), unlimited(motor.force)]),
            spring: spring.map(|Spring { stiffness, damping }| SpringLaw {
                rest: self.length(),
                stiffness,
                damping,
            }),
            breaking_force: unlimited(self.breaking_force),
            breaking_impulse: unlimited(self.breaking_impulse),
            collide: self.collide,
        }
    }

    /// Checks all but its bodies. The limits or the length of one that `is_new` must hold its start. A fault comes with the field to blame.
    pub(crate) fn check(&self, is_new: bool) -> Result<(), (&'static str, Fault)> {
        let demand = |field: &'static str, holds: bool, wanted: &str| {
            require(holds, &format!("`{field}`"), wanted).map_err(|fault| (field, fault))
        };
        let is_amount = |amount: f64| amount >= 0.0 && in_range(amount);
        let (anchors @ [from, to], _) = self.geometry(V::ZERO);
        let has_one_point = matches!(self.kind, JointKind::Hinge { .. } | JointKind::Socket { .. });
        for (field, anchor) in ["from", "to"].into_iter().zip(anchors) {
            demand(if has_one_point { "at" } else { field }, anchor.all(in_range), IN_RANGE)?;
        }
        match self.kind {
            JointKind::Hinge { .. } if V::DIM == 2 => {}
            JointKind::Hinge { axis, .. } | JointKind::Slider { axis } => {
                demand("axis", axis.all(in_range) && axis.max_norm() >= MIN_SIZE, "finite and not zero")?
            }
            JointKind::Socket { .. } if V::DIM == 2 => {
                return Err(("at", "a `Socket` is for 3D; in 2D it is a `Hinge`".into()));
            }
            JointKind::Rod { .. } => demand("to", self.length() >= MIN_SIZE, "another point than `from`")?,
            JointKind::Rope { length: None, .. } => demand(
                "to",
                self.length() >= MIN_SIZE,
                "another point than `from`, unless there is a `length`",
            )?,
            JointKind::Rope { .. } => {
                let distance = (from - to).length();
                demand(
                    "length",
                    self.length() >= MIN_SIZE && in_range(self.length()),
                    "finite and above zero",
                )?;
                let is_long_enough = self.length() >= distance - DRIFT * (from.max_norm() + to.max_norm());
                demand(
                    "length",
                    is_long_enough || !is_new,
                    &format!("at least the {} from `from` to `to`", rounded(distance, 17)),
                )?;
            }
            JointKind::Spring { .. } => {
                demand("length", is_amount(self.length()), "from 0 to 1e15")?;
                demand("spring", self.spring.is_some(), "given")?;
            }
            JointKind::Socket { .. } | JointKind::Weld => {}
        }
        let is_spring = matches!(self.kind, JointKind::Spring { .. });
        for (field, is_given) in [
            ("limits", self.limits.is_some()),
            ("motor", self.motor.is_some()),
            ("spring", self.spring.is_some() && !is_spring),
        ] {
            demand(field, !is_given || self.has_coordinate(), "left out, unless it is a hinge or a slider")?;
        }
        if let Some((least, most)) = self.limits {
            demand(
                "limits",
                in_range(least) && in_range(most) && least <= most,
                "finite, with the least first",
            )?;
            demand(
                "limits",
                !is_new || (least..=most).contains(&0.0),
                "either side of 0, where the joint starts",
            )?;
        }
        self.motor.map_or(Ok(()), |motor| motor.check().map_err(|fault| ("motor", fault)))?;
        let is_sound = |spring: Spring| is_amount(spring.stiffness) && is_amount(spring.damping);
        demand("spring", self.spring.is_none_or(is_sound), "from 0 to 1e15 in stiffness and damping")?;
        demand("restitution", (0.0..=1.0).contains(&self.restitution), "from 0 to 1")?;
        demand(
            "breaks_at",
            [self.breaking_force, self.breaking_impulse].into_iter().flatten().all(is_amount),
            "from 0 to 1e15",
        )
    }
}

impl<V: Vector> JointKind<V> {
    /// The same, with each point put in another `place`. A rope keeps its slack, and a spring its stretch.
    pub(crate) fn moved(self, place: impl Fn(V) -> V) -> Self {
        let grown = |from: V, to: V, length: Option<f64>| {
            length
                .map(|length| (length + ((place(from) - place(to)).length() - (from - to).length())).max(0.0))
        };
        match self {
            Self::Hinge { at, axis } => Self::Hinge { at: place(at), axis },
            Self::Socket { at } => Self::Socket { at: place(at) },
            Self::Slider { .. } | Self::Weld => self,
            Self::Rod { from, to } => Self::Rod { from: place(from), to: place(to) },
            Self::Rope { from, to, length } => {
                Self::Rope { from: place(from), to: place(to), length: grown(from, to, length) }
            }
            Self::Spring { from, to, length } => {
                Self::Spring { from: place(from), to: place(to), length: grown(from, to, length) }
            }
        }
    }
}

impl Motor {
    pub(crate) fn check(self) -> Result<(), Fault> {
        require(self.speed.abs() <= MAX_ANGULAR_SPEED, "a motor's speed", "finite and at most 1e9 in size")?;
        require(
            self.force.is_none_or(|force| force >= 0.0 && in_range(force)),
            "a motor's force",
            "from 0 to 1e15",
        )
    }
}
