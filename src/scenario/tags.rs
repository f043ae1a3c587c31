//! The names that RON allows in front of brackets, as in `Body(name: "a", ...)`.

use crate::geometry::Vector;

/// What one kind of value may be called. Any other name is ignored, with a warning.
#[derive(Clone, Copy)]
pub(super) struct Tags {
    pub(super) own: &'static [&'static str],
    /// What to do about another name.
    pub(super) hint: &'static str,
}

const fn called(own: &'static [&'static str]) -> Tags {
    Tags { own, hint: "only what is in the brackets counts, so leave the name out" }
}

pub(super) const NAMELESS: Tags = called(&[]);
pub(super) const SCENARIO: Tags = called(&["Scenario"]);
pub(super) const ARENA: Tags = called(&["Arena"]);
pub(super) const ATTRACT: Tags = called(&["Attract"]);
pub(super) const KEY: Tags = called(&["Key"]);
pub(super) const MOTOR: Tags = called(&["Motor"]);
pub(super) const SPRING: Tags = called(&["Spring"]);
pub(super) const NEAR: Tags = called(&["Near"]);
pub(super) const TRACK: Tags = called(&["Track", "Tracks"]);
pub(super) const LAYER: Tags = called(&["Layer", "Body"]);
pub(super) const MAP: Tags = called(&["Map"]);
pub(super) const PART: Tags = called(&["Part"]);
pub(super) const PAIR: Tags = called(&["Pair", "PairRule"]);
pub(super) const PROBE: Tags = called(&["Probe"]);
pub(super) const REGION: Tags = called(&["Region", "Aabb"]);
pub(super) const ROTATION: Tags = called(&["Rotation"]);

pub(super) const BODY: Tags = Tags {
    own: &["Body"],
    hint: "what a body is goes in its fields, as in `kind: Static` or `sensor: true`",
};

pub(super) const SWARM: Tags =
    Tags { own: &["Swarm"], hint: "a swarm's layout goes in a field, as in `layout: Grid`" };

pub(super) const fn vector<V: Vector>() -> Tags {
    Tags {
        own: if V::DIM == 2 { &["DVec2", "Vec2"] } else { &["DVec3", "Vec3", "Vec3A"] },
        hint: "the numbers are taken as they are, one for each axis",
    }
}
