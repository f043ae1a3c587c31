//! Two colliders on their paths.

mod convex;
mod descent;
mod posed;
mod query;

pub(crate) use convex::{Convex, Features};
pub(crate) use descent::sag_of;
pub(crate) use posed::{Posed, relative_motion};
pub(crate) use query::{PairQuery, SubShape};
