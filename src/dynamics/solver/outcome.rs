//! What a solve has decided.

use crate::dynamics::state::{BodyId, PairId};
use crate::geometry::{Path, SubShape};

#[derive(Default)]
pub(crate) struct Outcome<V> {
    /// The bodies that it has settled, each with its path from now.
    pub paths: Vec<(BodyId, Path<V>)>,
    /// With each of those, its angular velocity and acceleration; or none, in a world where nothing turns.
    pub turning: Vec<[V; 2]>,
    /// The contacts that open too fast to last.
    pub parted: Vec<([BodyId; 2], SubShape)>,
    /// The pairs that have begun to brake a slip. Its end must be predicted, even if no path has changed.
    pub slipping: Vec<PairId>,
    /// The pairs in which a kinematic body leaves the other no room. The rest must then be solved again.
    pub crushed: Vec<[BodyId; 2]>,
    /// Whether contacts took up a blow, and whether friction is braking a slip.
    pub absorbed: bool,
    pub brakes: bool,
}
