//! Many expectations judged together, against each judged from every event and body.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::events::Sightings;
use super::*;
use crate::index::scatter::Scatter;
use crate::log::crowd;
use crate::scenario::Selector;
use crate::sim::{LegStart, Party, Pattern};

const PATTERNS: [&str; 9] = ["gas", "gas[3]", "gas[7]", "*", "g*", "*1]", "*s[2*", "late", "gone"];

fn any_scenario(random: &mut Scatter) -> Scenario {
    let mut expectation = |turn: usize| {
        let mut side = |field: &str| match random.below(PATTERNS.len() + 2) {
            0 => String::new(),
            1 => format!(r#"{field}: "arena", "#),
            choice => format!(r#"{field}: "{}", "#, PATTERNS[choice - 2]),
        };
        let bodies = side("a") + &side("b");
        let event = ["", "event: Hit, ", "event: Exit, ", "event: Probe, "][random.below(4)];
        let (pattern, reach) = (PATTERNS[random.below(PATTERNS.len())], random.between(5.0, 12.0));
        match turn % 4 {
            0 => format!("Count({event}{bodies}is: 9999)"),
            1 => format!("First({event}{bodies}time: 9, within: 0)"),
            2 => format!("NoTunnelling({bodies})"),
            _ => format!(r#"Inside(bodies: "{pattern}", min: (0, 0), max: ({reach}, 12))"#),
        }
    };
    let expect: Vec<String> = (0..600).map(&mut expectation).collect();
    let text = format!(
        r#"(dimensions: 2, rate: 10, ticks: 20, arena: (min: (0, 0), max: (12, 12)),
        bodies: [
            (name: "gas", shape: Ball(radius: 0.3), swarm: (count: 25, speed: 6)),
            (name: "gone", shape: Ball(radius: 1), sensor: true, position: (2, 2), despawn: 0.5),
            (name: "late", shape: Ball(radius: 1), sensor: true, position: (9, 9), spawn: 0.5),
        ],
        probes: [(name: "radar", ask: Within(point: (6, 6), radius: 2))],
        expect: [{}])"#,
        expect.join(",\n")
    );
    Scenario::parse(&text).unwrap()
}

fn sightings<'a>(watch: Watch<'a>, events: impl Iterator<Item = &'a Event<DVec2>>) -> Sightings<'a> {
    let (Selector { a, b, .. }, mut sightings) = (watch.selector, Sightings::new(watch, Keep::All));
    let fits = |side: &Option<Pattern>, body: &Party| side.as_ref().is_none_or(|it| it.matches(&body.name));
    for event in events {
        let bodies: Vec<&Party> = event.pair().map_or(crowd(event).iter().collect(), |it| vec![&it.a, &it.b]);
        let is_there = |pattern: &Pattern| bodies.iter().any(|body| pattern.matches(&body.name));
        match event.pair() {
            Some(it) if (fits(a, &it.a) && fits(b, &it.b)) || (fits(a, &it.b) && fits(b, &it.a)) => {
                sightings.see(event)
            }
            Some(_) if a.iter().chain(b).any(is_there) => sightings.see_stranger(event),
            None if a.iter().chain(b).all(is_there) => sightings.see(event),
            _ => {}
        }
    }
    sightings
}

#[test]
fn each_of_many_expectations_is_judged_as_if_it_saw_everything() {
    let scenario = any_scenario(&mut Scatter::new(1));
    let mut simulation = scenario.simulation::<DVec2>().unwrap();
    let (mut judge, mut events, mut stretches) =
        (Judge::new(&scenario, &mut simulation, Keep::All), Vec::new(), Vec::new());
    let mut names = FxHashMap::default();
    for tick in 1..=scenario.ticks() {
        simulation.step().unwrap();
        judge.see_events(simulation.events());
        judge.see_tick(&simulation).unwrap();
        events.extend_from_slice(simulation.events());
        names.extend(simulation.bodies().map(|body| (body.entity, body.name)));
        let legs = simulation.legs();
        for (place, leg) in legs.iter().enumerate().filter(|(_, leg)| leg.start != LegStart::Gone) {
            let next = legs[place + 1..].iter().find(|next| next.body == leg.body);
            stretches.push((tick, *leg, next.map_or(simulation.time(), |next| next.time)));
        }
    }
    let told =
        |shortfall: Option<Shortfall>| shortfall.map(|it| (it.headline, it.evidence, it.findings.len()));
    for (number, expectation) in scenario.expectations().iter().enumerate() {
        let found = told(judge.shortfall(number));
        let wanted = match &expectation.claim {
            Claim::Count { events: chosen, allowed } => {
                sightings(Watch::counting(chosen, allowed), events.iter()).judge_count(allowed)
            }
            Claim::First { events: chosen, time, within } => {
                sightings(Watch::until_first(chosen), events.iter()).judge_first(*time, *within)
            }
            Claim::NoTunnelling(chosen) => {
                sightings(Watch::forbidding(chosen), events.iter().filter(|event| event.tunnels()))
                    .judge_tunnelling()
            }
            Claim::Inside { bodies, bounds } => {
                // Paths are straight, and can leave only by the greatest x.
                let chosen = stretches.iter().filter(|(_, leg, _)| bodies.matches(&names[&leg.body]));
                let escapes = chosen.filter_map(|(tick, leg, end)| {
                    let (room, speed) = (bounds.max.x - leg.path.position.x, leg.path.velocity.x);
                    let time = leg.time + if room < 0.0 { 0.0 } else { room / speed.max(0.0) };
                    (time <= *end).then(|| (time, &names[&leg.body], tick))
                });
                let escape = escapes.min_by(|a, b| a.partial_cmp(b).unwrap());
                let evidence = found.and_then(|(_, evidence, _)| evidence);
                assert_eq!(evidence.is_some(), escape.is_some(), "{expectation:?}");
                if let Some((evidence, (_, name, tick))) = evidence.zip(escape) {
                    let [who, when] = [format!("`{name}`"), format!("tick {tick},")];
                    assert!(evidence.contains(&who) && evidence.contains(&when), "{evidence}");
                }
                continue;
            }
            other => panic!("{other:?} was not asked for"),
        };
        assert_eq!(found, told(wanted), "{expectation:?}");
    }
}
