//! Why a simulation refuses something.

use hecs::Entity;

use super::Name;
use crate::dynamics::state::Material;
use crate::geometry::in_range;

/// Something that a simulation cannot accept. Nothing has moved: mend the cause and try again.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// An entity's components do not make a body.
    #[error("body {:?} (entity {entity:?}): {reason}", name.to_string())]
    #[non_exhaustive]
    InvalidBody {
        /// The entity.
        entity: Entity,
        /// Its name.
        name: Name,
        /// What is wrong with it.
        reason: String,
    },
    /// An entity's [`Joint`](crate::Joint) cannot be made.
    #[error("joint {:?} (entity {entity:?}): {reason}", name.to_string())]
    #[non_exhaustive]
    InvalidJoint {
        /// The entity.
        entity: Entity,
        /// Its name.
        name: Name,
        /// What is wrong with it.
        reason: String,
    },
    /// A setting, an action or a question makes no sense.
    #[error("{0}")]
    InvalidInput(String),
}

/// What is wrong with a value, in words for its author.
pub(crate) type Fault = String;

/// Fails with "`what` must be `wanted`" unless the condition `holds`.
pub(super) fn require(holds: bool, what: &str, wanted: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(format!("{what} must be {wanted}")) }
}

/// What [`in_range`] asks of a number.
pub(super) const IN_RANGE: &str = "finite and at most 1e15 in size";

pub(super) const NAME_TAKEN: &str = "another body has the same name";

/// The least mass accepted. With the greatest, it keeps every impulse far from overflow.
const MIN_MASS: f64 = 1e-15;

pub(super) fn check_material(material: &Material) -> Result<(), Fault> {
    require(material.mass >= MIN_MASS && in_range(material.mass), "mass", "from 1e-15 to 1e15")?;
    require((0.0..=1.0).contains(&material.restitution), "restitution", "from 0 to 1")?;
    require(material.friction >= 0.0 && in_range(material.friction), "friction", "from 0 to 1e15")
}
