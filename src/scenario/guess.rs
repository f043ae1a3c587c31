//! What a scenario leaves unsettled: readings of its input that are guesses, and tables that its run may not reach.
//!
//! The run goes on regardless. `testing` fails each check whose verdict could depend on one.

use super::model::{Entry, Model};
use super::names::{members_outline, outline};
use super::read::on_route;
use super::{Claim, Place, Scenario, ScenarioError};
use crate::geometry::{Shape, Vector};
use crate::sim::{Body, Kind, Name, Simulation};

/// Input that can be read in two ways, where the scenario does not say which.
#[derive(Clone, Debug)]
pub(crate) struct Guess {
    pub topic: Topic,
    /// Of the entry that lacks the field.
    pub place: Place,
    /// Those that the other reading would change.
    pub bodies: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "import"), allow(dead_code))]
pub(crate) enum Topic {
    /// Whether tracked bodies wait at their first and last places. Between these times, all have rows.
    Stay([f64; 2]),
    Angles,
    Wrapped,
}

impl Topic {
    /// The field that settles it.
    pub fn field(self) -> &'static str {
        match self {
            Self::Stay(_) => "stay",
            Self::Angles => "angles",
            Self::Wrapped => "wrapped",
        }
    }

    /// What is in doubt, and how to settle it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Stay(_) => {
                "these bodies were taken to be absent before their first rows and after their last. \
                 Say `stay: false` if they are, or `stay: true` if they wait there"
            }
            Self::Angles => {
                "these angles were taken as degrees, but are all within ±2π. \
                 Say `angles: Degrees` or `angles: Radians`"
            }
            Self::Wrapped => {
                "an angle here changes by more than 180 degrees from one row to the next, which was taken as a \
                 turn the other way. Say `wrapped: true` if it is, or `wrapped: false` if not"
            }
        }
    }
}

/// When a table's rows come. A check of a run that plays none of them has checked nothing.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    /// Of the table's `file`.
    pub place: Place,
    /// Seconds from the run's start to the first that it can play; infinite if all are before it.
    pub first: f64,
    pub user: User,
}

/// What a table is read for.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "import"), allow(dead_code))]
pub(crate) enum User {
    /// The bodies that follow it.
    Tracks(Vec<Name>),
    /// The expectation at this place.
    Check(Place),
}

impl Scenario {
    pub(crate) fn rows(&self) -> &[Rows] {
        &self.rows
    }

    /// Whether any of its bodies [may be solid](may_be_solid). Only a run shows whether that matters.
    pub(crate) fn may_have_solid_mesh<V: Vector>(&self) -> bool {
        self.model::<V>().is_ok_and(|model| model.entries.iter().any(|entry| may_be_solid(&entry.body)))
    }

    /// The guesses that could change the verdict on a `claim`.
    pub(crate) fn guesses_behind<V: Vector>(&self, claim: &Claim) -> Vec<&Guess> {
        let Ok(model) = self.model::<V>() else { return Vec::new() };
        let could_matter = |guess: &&Guess| {
            let mut entries = guess.bodies.iter().filter_map(|name| model.entry_of(name));
            // What a solid pushes may go anywhere.
            let pushes =
                || entries.clone().any(|it| it.body.sensor.is_none()) && concerns_pushed(claim, model);
            match guess.topic {
                Topic::Stay(_) => {
                    claim.forbids_meeting() && (pushes() || entries.any(|it| claim.concerns(&it.name)))
                }
                Topic::Angles | Topic::Wrapped => {
                    pushes() || entries.any(|entry| feels_turning(claim, entry))
                }
            }
        };
        self.guesses.iter().filter(could_matter).collect()
    }

    /// Its world, if the tracks that do not say whether they `stay` did.
    pub(crate) fn simulation_if_tracks_stayed<V: Vector>(&self) -> Result<Simulation<V>, ScenarioError> {
        let mut model = self.model::<V>()?.clone();
        let unsaid = self.guesses.iter().filter(|guess| matches!(guess.topic, Topic::Stay(_)));
        for name in unsaid.flat_map(|guess| &guess.bodies) {
            if let Ok(place) = model.entries.binary_search_by(|entry| entry.name.cmp(name))
                && let Some(route) = &model.entries[place].route
            {
                let entry = Entry { spawn: 0.0, ..model.entries[place].clone() };
                model.entries[place] = on_route(entry, route.leaving(false));
            }
        }
        self.build(&model)
    }
}

/// Whether a body is a mesh that has no inside only because it does not say that it is `solid`.
pub(crate) fn may_be_solid<V>(body: &Body<V>) -> bool {
    matches!(body.shape, Shape::Mesh { .. }) && body.solid.is_none() && body.sensor.is_none()
}

/// Whether a claim is about the shape of a body, and that looks different once turned.
fn feels_turning<V>(claim: &Claim, entry: &Entry<V>) -> bool {
    let is_round = matches!(entry.body.shape, Shape::Ball { .. }) && entry.body.one_way.is_none();
    !is_round
        && !matches!(claim, Claim::Inside { .. } | Claim::Ends(_) | Claim::Energy { .. })
        && claim.concerns(&entry.name)
}

/// Whether a claim may be about a body that others can push.
fn concerns_pushed<V>(claim: &Claim, model: &Model<V>) -> bool {
    let has_member =
        |swarm: &Name| claim.patterns().into_iter().any(|it| outline(it).matches(&members_outline(swarm)));
    model
        .entries
        .iter()
        .filter(|entry| entry.body.kind == Kind::Dynamic)
        .any(|entry| claim.concerns(&entry.name) || (entry.swarm.is_some() && has_member(&entry.name)))
}
