//! The points of the world that scripts and probes name.

use crate::geometry::Vector;
use crate::sim::{Action, Question};

pub(super) fn move_action<V: Vector>(action: &mut Action<V>, place: impl Fn(V) -> V) {
    if let Action::Teleport(_, point)
    | Action::TeleportAndTurn(_, point, _)
    | Action::ApplyImpulse(_, _, Some(point)) = action
    {
        *point = place(*point);
    }
}

pub(super) fn move_question<V: Vector>(question: &mut Question<V>, place: impl Fn(V) -> V) {
    match question {
        Question::Nearest { point, .. } | Question::Within { point, .. } | Question::Containing { point } => {
            *point = place(*point)
        }
        Question::InBox { min: a, max: b } | Question::Ray { from: a, to: b } => {
            (*a, *b) = (place(*a), place(*b))
        }
    }
}
