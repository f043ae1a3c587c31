//! Running scenarios given as text, and picking over what happened.

use carom::glam::{DVec2, DVec3};
use carom::{BodyState, EndCause, Event, EventKind, JamCause, Scenario, Settings, Simulation, Vector};

pub struct Run<V: Vector> {
    pub simulation: Simulation<V>,
    pub events: Vec<Event<V>>,
}

pub fn falling() -> Simulation<DVec2> {
    let mut settings = Settings::default();
    settings.gravity = DVec2::new(0.0, -10.0);
    Simulation::new(settings).unwrap()
}

pub fn step(simulation: &mut Simulation<DVec2>, ticks: u32) {
    (0..ticks).try_for_each(|_| simulation.step()).unwrap();
}

/// Runs a 2D scenario, given its fields.
pub fn run_2d(fields: &str) -> Run<DVec2> {
    Run::of(&scenario::<DVec2>(fields), |_| {})
}

pub fn run_3d(fields: &str) -> Run<DVec3> {
    Run::of(&scenario::<DVec3>(fields), |_| {})
}

pub fn scenario<V: Vector>(fields: &str) -> Scenario {
    Scenario::parse(&format!("(dimensions: {}, {fields})", V::DIM)).unwrap_or_else(|error| panic!("{error}"))
}

/// A vector in RON, from as many of the components as fit.
pub fn vector<V: Vector>(components: [f64; 3]) -> String {
    format!("{:?}", &components[..V::DIM])
}

impl<V: Vector> Run<V> {
    pub fn of(scenario: &Scenario, mut after_tick: impl FnMut(&Simulation<V>)) -> Self {
        let (mut simulation, mut events) = (scenario.simulation::<V>().unwrap(), Vec::new());
        for _ in 0..scenario.ticks() {
            simulation.step().unwrap();
            events.extend_from_slice(simulation.events());
            after_tick(&simulation);
        }
        Self { simulation, events }
    }

    pub fn body(&self, name: &str) -> BodyState<V> {
        self.simulation.bodies().find(|body| body.name == name).unwrap()
    }

    /// Every event in a few words, such as `hit ball wall`.
    pub fn story(&self) -> Vec<String> {
        self.events.iter().map(tell).collect()
    }

    /// The times of the events whose words start with `words`.
    pub fn times(&self, words: &str) -> Vec<f64> {
        self.events.iter().filter(|event| tell(event).starts_with(words)).map(|event| event.time).collect()
    }
}

pub fn tell<V>(event: &Event<V>) -> String {
    let why =
        |cause: &EndCause| if *cause == EndCause::Moved { String::new() } else { format!(" {cause:?}") };
    let (kind, rest) = match &event.kind {
        EventKind::Hit { .. } => ("hit", String::new()),
        EventKind::Enter { initial, .. } => {
            ("enter", if *initial { " initial".into() } else { String::new() })
        }
        EventKind::Exit { cause, .. } => ("exit", why(cause)),
        EventKind::Rest { .. } => ("rest", String::new()),
        EventKind::Leave { cause, .. } => ("leave", why(cause)),
        EventKind::Jam { cause: JamCause::Crush, bodies, .. } => ("crush", format!(" {}", bodies[0].name)),
        EventKind::Jam { cause: JamCause::Fit, bodies, .. } => ("fit", format!(" {}", bodies[0].name)),
        EventKind::Jam { bodies, .. } => ("limit", format!(" {}", bodies[0].name)),
        EventKind::Despawn { body, .. } => ("despawn", format!(" {}", body.name)),
        EventKind::Note { name, value, .. } => ("note", format!(" {name} {value}")),
        _ => ("other", String::new()),
    };
    let pair = event.pair().map(|pair| format!(" {} {}", pair.a.name, pair.b.name));
    format!("{kind}{}{rest}", pair.unwrap_or_default())
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "found {found}, wanted {wanted} within {within}");
}

/// The least distance between any two points, if that is below `reach`.
pub fn least_distance<V: Vector>(points: impl Iterator<Item = V>, reach: f64) -> f64 {
    let mut points: Vec<V> = points.collect();
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let distances = points.iter().enumerate().flat_map(|(index, &a)| {
        points[index + 1..].iter().take_while(move |b| b[0] - a[0] < reach).map(move |&b| (b - a).length())
    });
    distances.fold(reach, f64::min)
}
