//! Random valid scenes, from the ordinary to the absurd, keep the simulator's invariants.

use std::collections::HashSet;

use carom::glam::{DVec2, DVec3};
use carom::*;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::runs::tell;

struct Dice {
    random: Pcg64,
    /// How many powers of ten sizes, speeds and masses range over, either side of 1.
    decades: f64,
}

impl Dice {
    fn unit(&mut self) -> f64 {
        (self.random.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[(self.unit() * N as f64) as usize]
    }

    fn size(&mut self) -> f64 {
        let any = 10f64.powf(self.decades * (2.0 * self.unit() - 1.0));
        self.pick([1.0, any])
    }

    /// Often on a whole-number grid, so that exact touches and ties are common.
    fn vector<V: Vector>(&mut self, scale: f64) -> V {
        let is_round = self.pick([true, false]);
        V::from_fn(|_| {
            let any = 8.0 * self.unit() - 4.0;
            scale * if is_round { any.round() } else { any }
        })
    }

    fn body<V: Vector>(&mut self) -> Body<V> {
        let kind = self.pick([Kind::Dynamic, Kind::Dynamic, Kind::Dynamic, Kind::Kinematic, Kind::Static]);
        let (size, speed) = (self.size(), self.size());
        let shape = match self.pick([0, 1, 2, 3]) {
            0 => Shape::Ball { radius: 0.5 * size },
            1 => Shape::Box { size: V::from_fn(|_| self.size()) },
            2 if V::DIM == 2 && kind == Kind::Static => {
                let points =
                    (0..7).map(|step| self.vector::<V>(size) + V::from_fn(|_| f64::from(step) * size / 64.0));
                Shape::Polygon { points: points.collect(), holes: vec![] }
            }
            _ => {
                let radius = if V::DIM == 2 { self.pick([0.0, 0.2]) } else { 0.2 } * size;
                Shape::Capsule { from: V::from_fn(|_| 0.125 * size), to: self.vector(size / 3.0), radius }
            }
        };
        let body = Body::new(shape).kind(kind).position(self.vector(1.0)).velocity(self.vector(speed));
        let body = body
            .mass(self.size())
            .restitution(self.pick([0.0, 0.3, 0.9]))
            .friction(self.pick([0.0, 0.5, 10.0]));
        if self.unit() < 0.15 { body.sensor() } else { body }
    }
}

/// Returns how many events it checked.
fn keeps_invariants<V: Vector>(seed: u64, decades: f64) -> usize {
    let dice = &mut Dice { random: Pcg64::seed_from_u64(seed), decades };
    let mut settings = Settings::<V>::default();
    let pull = dice.size();
    (settings.dt, settings.gravity) = (dice.size().min(1e6) / 60.0, dice.vector(pull));
    settings.arena =
        Some(Arena::new(V::from_fn(|_| -5.0), V::from_fn(|_| 5.0))).filter(|_| dice.unit() < 0.7);
    let mut simulation = Simulation::new(settings).unwrap();
    let ticks = 40;
    for index in 0..10 {
        let [born, changed] = [(); 2]
            .map(|()| dice.pick([0.0, 1.0]) * dice.unit() * f64::from(ticks) * simulation.settings().dt);
        let name = format!("b{index}");
        simulation.schedule(born, Action::Spawn(Box::new(dice.body().name(&*name)))).unwrap();
        let change = match dice.pick([0, 1, 2]) {
            0 => Action::Despawn(Pattern::new(&name)),
            1 => Action::Teleport(Pattern::new(&name), dice.vector(1.0)),
            _ => Action::SetVelocity(Pattern::new(&name), dice.vector(1.0)),
        };
        simulation.schedule(changed, change).unwrap();
    }

    let (mut open, mut last, mut checked) = (HashSet::new(), 0.0, 0);
    for _ in 0..ticks {
        simulation.step().unwrap();
        checked += simulation.events().len();
        for event in simulation.events() {
            let text = format!("{event:?}");
            assert!(
                event.time >= last && !text.contains("NaN") && !text.contains("inf"),
                "seed {seed}: {text}"
            );
            last = event.time;
            let pair = event.pair().map(|pair| (pair.a.name.clone(), pair.b.name.clone()));
            let is_paired = match &event.kind {
                EventKind::Enter { .. } | EventKind::Rest { .. } => open.insert(pair),
                EventKind::Exit { .. } | EventKind::Leave { .. } => open.remove(&pair),
                _ => true,
            };
            assert!(is_paired, "seed {seed}: {}", tell(event));
            if let EventKind::Hit { normal, .. }
            | EventKind::Enter { normal, .. }
            | EventKind::Rest { normal, .. } = event.kind
            {
                assert!((normal.length() - 1.0).abs() < 1e-9, "seed {seed}: {text}");
            }
        }
        assert!(
            simulation.bodies().all(|body| (body.position.length() + body.velocity.length()).is_finite()),
            "seed {seed}"
        );
    }
    checked
}

fn scenes_keep_invariants(seeds: u64, decades: f64) {
    for check in [keeps_invariants::<DVec2>, keeps_invariants::<DVec3>] {
        let events: usize = (0..seeds).map(|seed| check(seed, decades)).sum();
        assert!(events as u64 > seeds, "only {events} events to check");
    }
}

#[test]
fn crowded_ordinary_scenes_stay_finite_and_pair_their_events() {
    scenes_keep_invariants(100, 0.5);
}

#[test]
fn absurd_scenes_stay_finite_and_pair_their_events() {
    scenes_keep_invariants(20, 9.0);
}
