//! Turning bodies, against Rapier.

use carom::Kind;
use carom_peers::gas::Ticks;
use carom_peers::misses::{BANDS, count, stepped};
use carom_peers::scenes::tumblers::Tumblers;
use carom_peers::scenes::turn::Turn;

use crate::peer::Peer;
use crate::ticks::print_race;
use crate::{BODIES, Field};
use carom_peers::race::Plan;

/// A dynamic thin wall's skin brings a graze forward, and nothing makes a contact later than this.
const LATE: f64 = 1e-9;

pub fn gas<V: Turn>(field: Field) {
    print_race::<V>(
        ("boxes", BODIES),
        Ticks::entrant(Tumblers::<V>::gas(BODIES).simulation(1)),
        Plan::TICKS,
        field,
    );
}

pub fn misses<V: Turn>(field: Field) {
    let ours = count::<V>(|contact| {
        stepped(contact, Kind::Dynamic)
            .events()
            .first()
            .is_some_and(|first| first.time <= contact.time + LATE)
    });
    let theirs: Option<[f64; BANDS.len()]> =
        (field == Field::Everyone).then(|| Peer::start::<V>("misses").numbers());
    for (band, [contacts, missed]) in ours.into_iter().enumerate() {
        let rapier = theirs.map_or("-".into(), |missed| missed[band].to_string());
        println!("| {}D | {} | {contacts} | {missed} | {rapier} |", V::DIM, BANDS[band]);
    }
}
