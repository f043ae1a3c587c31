//! The things that can happen in a tick, and their order within one instant.

use crate::geometry::SubShape;

/// How two bodies come together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting<V> {
    pub subshape: SubShape,
    /// Unit vector from the first body towards the second.
    pub normal: V,
    /// Whether they were touching when their paths began, and so do not arrive.
    pub already: bool,
    /// Whether corner meets corner, so that the normal is open to question.
    pub corner: bool,
}

impl<V> Meeting<V> {
    /// A meeting that no cast found.
    pub fn at(subshape: SubShape, normal: V, already: bool) -> Self {
        Self { subshape, normal, already, corner: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change<V> {
    /// Scheduled actions are due.
    Actions,
    /// A body has been put where it overlaps another.
    PlacedInside,
    /// A lasting contact breaks one of its bodies.
    Fracture,
    /// Two solids touch, to bounce or to rest.
    Meet(Meeting<V>),
    /// A joint reaches a limit.
    Stop,
    /// A soft joint is about to give too far.
    Strain,
    /// A lasting contact moves away from its part, and ends unless another carries it on.
    Separate(SubShape),
    /// A lasting contact slides over the edge of its face.
    SlideOff(SubShape),
    /// Friction has stopped a lasting contact's slip.
    Stick(SubShape),
    /// A lasting contact is about to sink too deep.
    Sink,
    /// A lasting contact has turned as far as one step follows it.
    Turn,
    /// Bodies have come to rest with no impact, and may bear others in turn.
    Support,
    /// The step of a resting body's island ends.
    EndStep,
    /// A body's lasting contacts need solving.
    Solve,
    /// The bodies that this instant's solves have moved need predicting again.
    Predict,
    /// An overlap ends.
    Exit,
    /// A sub-shape that was passing through a one-way body is clear of it.
    Clear(SubShape),
    /// An overlap begins.
    Enter(Meeting<V>),
    /// A supported body ends the tick touching something that it may have slid onto.
    SlideOnto(SubShape),
    /// A body nears the end of the piece of its path that the broad phase holds.
    ExtendPath,
    /// A pair has turned as far as one prediction follows it.
    Resume,
    /// A step of a free body's precession, swing or damping ends.
    Step,
    /// The tick ends, and solids that overlap are measured again, or moved apart.
    PushOut,
}

impl<V> Change<V> {
    /// The order within one instant. Hits come before solving, so that they can pass through
    /// resting bodies, and before overlaps, so that a sensor flush behind a wall stays silent.
    pub fn precedence(&self) -> u8 {
        match self {
            Self::Actions => 0,
            Self::PlacedInside | Self::Fracture => 1,
            Self::Meet(Meeting { corner: false, .. }) => 2,
            Self::Meet(_) => 3,
            Self::Stop => 4,
            Self::Separate(_) => 5,
            Self::SlideOff(_)
            | Self::Stick(_)
            | Self::Sink
            | Self::Strain
            | Self::Turn
            | Self::EndStep
            | Self::Support => 6,
            Self::Solve => 7,
            Self::Predict => 8,
            Self::Exit | Self::Clear(_) => 9,
            Self::Enter(_) => 10,
            Self::SlideOnto(_) => 11,
            Self::ExtendPath | Self::Resume => 12,
            Self::Step => 13,
            Self::PushOut => 14,
        }
    }
}

/// A change, and the seconds until it comes.
pub(super) type Delayed<V> = (f64, Change<V>);
