//! Contacts of turning bodies whose answers are known, for every pair of shapes.
//!
//! `CAROM_CONTACTS=1000000 cargo test --release --test library constructed -- --nocapture` runs more.

#[path = "../../benches/scenes/contacts.rs"]
mod contacts;
#[path = "../../benches/scenes/random.rs"]
mod random;
#[path = "../../benches/scenes/turn.rs"]
mod turn;

use carom::glam::{DVec2, DVec3};
use carom::{Body, Event, EventKind, Kind, Settings, Simulation};

use contacts::{Contact, Form};
use random::Random;
use turn::Turn;

/// Of 2D and 3D together, which have 36 and 9 pairs of shapes.
const USUAL_COUNT: usize = 4_500;
const PAIRS: usize = 45;

/// More than the thickness that a dynamic thin wall is given.
const SKIN: f64 = 1e-9;

const MISSED: &str = "no contact within 1e-9 s";

fn events<V: Turn>(bodies: [Body<V>; 2]) -> Vec<Event<V>> {
    let mut simulation = Simulation::new(Settings::default()).unwrap();
    assert_eq!(simulation.settings().dt, contacts::DT);
    for (body, name) in bodies.into_iter().zip(["a", "b"]) {
        simulation.spawn(body.name(name));
    }
    simulation.step().unwrap();
    simulation.events().to_vec()
}

/// At least how fast the two turn, and how fast the point of contact moves over either.
fn rates<V: Turn>(Contact { parties, point, time, .. }: &Contact<V>) -> [f64; 2] {
    parties.iter().fold([0.0; 2], |[turning, slip], party| {
        let (rate, arm) = (party.angular_velocity.length(), *point - party.position - party.velocity * *time);
        [turning + rate, slip + party.velocity.length() + rate * arm.length()]
    })
}

/// The error in the time of the contact, or what else is wrong.
fn check<V: Turn>(contact: &Contact<V>, are_convex: bool) -> Result<f64, String> {
    // Kinematic bodies pass through each other, so no earlier contact spoils this one.
    let passing = events(contact.parties.each_ref().map(|party| party.body().kind(Kind::Kinematic)));
    let enters = || passing.iter().filter(|event| matches!(event.kind, EventKind::Enter { .. }));
    let error = |event: &Event<V>| (event.time - contact.time).abs();
    let found = enters().find(|event| error(event) < 1e-9).ok_or_else(|| format!("{MISSED}: {passing:?}"))?;
    let EventKind::Enter { point, normal, speed, .. } = found.kind else { unreachable!() };
    let errors =
        [(point - contact.point).length(), (normal - contact.normal).length(), speed / contact.closing - 1.0];
    // At a graze, a rounding of the gap is a long time, in which the point and the speed go on changing.
    let [turning, slip] = rates(contact);
    let allowed =
        [1e-6 + slip * error(found), 1e-6, 1e-4 + 2.0 * turning * slip * error(found) / contact.closing];
    // Two outlines may touch at a corner of either's edge, which has several normals.
    if (0..if are_convex { 3 } else { 1 }).any(|it| errors[it].abs() > allowed[it]) {
        return Err(format!("the point, normal and speed are off by {errors:?}"));
    }
    if let Some(first) = enters().next().filter(|first| are_convex && first.time > 0.0) {
        let hits = events(contact.parties.each_ref().map(|party| party.body().restitution(0.5)));
        let EventKind::Enter { speed, .. } = first.kind else { unreachable!() };
        if !hits.first().is_some_and(|hit| (hit.time - first.time).abs() < 1e-9 + SKIN / speed) {
            return Err(format!("as solids they should hit at {}, not {:?}", first.time, hits.first()));
        }
    }
    Ok(error(found))
}

fn finds_constructed_contacts<V: Turn>() {
    let count = std::env::var("CAROM_CONTACTS").map_or(USUAL_COUNT, |text| text.parse().unwrap());
    let (mut random, mut faults, mut tried, mut worst) = (Random::seeded(), Vec::new(), 0, 0.0f64);
    for forms in Form::all::<V>().iter().flat_map(|&a| Form::all::<V>().iter().map(move |&b| [a, b])) {
        for _ in 0..count.div_ceil(PAIRS) {
            let contact = Contact::<V>::new(forms, &mut random);
            match check(&contact, !forms.contains(&Form::ConcavePolygon)) {
                Ok(error) => worst = worst.max(error),
                Err(what) => faults.push(format!("{forms:?} at {}: {what:.600}\n{contact:?}", contact.time)),
            }
            tried += 1;
        }
    }
    let missed = faults.iter().filter(|fault| fault.contains(MISSED)).count();
    println!("{}D: {tried} contacts, {missed} missed, {} with other faults", V::DIM, faults.len() - missed);
    println!("The worst error of the rest is {worst:.1e} s");
    assert!(faults.is_empty(), "{}", faults[..faults.len().min(8)].join("\n\n"));
}

#[test]
fn every_constructed_contact_is_found_at_its_time_in_2d() {
    finds_constructed_contacts::<DVec2>();
}

#[test]
fn every_constructed_contact_is_found_at_its_time_in_3d() {
    finds_constructed_contacts::<DVec3>();
}
