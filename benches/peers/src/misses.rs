//! Which of some constructed contacts of turning solids an engine finds.

use carom::{EventKind, Kind, Settings, Simulation};

use crate::scenes::contacts::{Contact, Form};
use crate::scenes::random::Random;
use crate::scenes::turn::Turn;

/// Of each pair of shapes.
const TRIES: usize = 1_000;

/// Contacts are counted apart by the faster body's angular speed: up to each of these, in degrees a second.
pub const BANDS: [f64; 3] = [1_000.0, 10_000.0, 100_000.0];

/// For each band, how many contacts there are and how many of them `finds` does not. They are those of convex
/// shapes that start apart.
pub fn count<V: Turn>(finds: impl Fn(&Contact<V>) -> bool) -> [[usize; 2]; BANDS.len()] {
    let (mut random, mut counts) = (Random::seeded(), [[0; 2]; BANDS.len()]);
    let forms = || Form::all::<V>().iter().copied().filter(|&form| form != Form::ConcavePolygon);
    for forms in forms().flat_map(|a| forms().map(move |b| [a, b])) {
        for contact in (0..TRIES).map(|_| Contact::<V>::new(forms, &mut random)).filter(starts_apart) {
            let speed = contact
                .parties
                .iter()
                .map(|party| party.angular_velocity.length().to_degrees())
                .fold(0.0, f64::max);
            let band = &mut counts[BANDS.partition_point(|&most| most < speed).min(BANDS.len() - 1)];
            *band = [band[0] + 1, band[1] + usize::from(!finds(&contact))];
        }
    }
    counts
}

/// The two bodies, as the given kind, after the contact's tick.
pub fn stepped<V: Turn>(contact: &Contact<V>, kind: Kind) -> Simulation<V> {
    let mut simulation = Simulation::new(Settings::default()).expect("the settings are valid");
    contact.parties.iter().for_each(|party| _ = simulation.spawn(party.body().kind(kind).restitution(0.5)));
    simulation.step().expect("the bodies are valid");
    simulation
}

fn starts_apart<V: Turn>(contact: &Contact<V>) -> bool {
    let simulation = stepped(contact, Kind::Kinematic);
    !simulation.events().iter().any(|event| matches!(event.kind, EventKind::Enter { initial: true, .. }))
}
