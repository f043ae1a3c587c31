//! Piles and heaps in carom and its peers: what a whole run costs, and how far bodies sink into each other.

use carom::glam::{DQuat, DVec2, DVec3};
use carom::{Arena, Body, Joint, JointKind, Kind, Part, Settings, Shape, Simulation};
use carom_peers::pile::scene::{DT, Scene, Solid, TICKS};
use carom_peers::pile::{HEAPS, JOINTED, LOCKED, Layout, run};
use carom_peers::race::lead;
use carom_peers::scenes::turn::Turn;
use carom_peers::timed;
use rayon::ThreadPoolBuilder;

use crate::peer::Peer;
use crate::{Field, Options};

/// A row is run if every one of these that is given describes it.
pub const FILTERS: [&str; 11] =
    ["2d", "3d", "pyramid", "smash", "dominoes", "boxes", "balls", "drum", "1000", "2000", "10000"];

pub const COLUMNS: &str =
    "scene | bodies | carom | overlap | Rapier | overlap | Box2D or Box3D | overlap | Rapier / carom";

const MANY: usize = 10_000;

pub fn locked(options: &Options) {
    table("piles", &LOCKED, &[2_000, MANY], options);
}

pub fn heaps(options: &Options) {
    [1_000, MANY].into_iter().for_each(|count| table("heaps", &HEAPS, &[count], options));
}

pub fn joints(options: &Options) {
    on_threads(1, || {
        JOINTED
            .into_iter()
            .for_each(|(layout, count)| _ = row::<DVec2>("joints", layout, count, options.field))
    });
}

fn table(name: &str, layouts: &[Layout], counts: &[usize], options: &Options) {
    let leads = on_threads(1, || {
        [rows::<DVec2>(name, layouts, counts, options), rows::<DVec3>(name, layouts, counts, options)]
            .concat()
    });
    if leads.len() > 1 {
        let mean = (leads.iter().map(|lead| lead.ln()).sum::<f64>() / leads.len() as f64).exp();
        println!("| geometric mean | | | | | | | | {} |", lead(Some(mean)));
    }
}

/// carom hands a large tick to a rayon pool. Only from inside a pool of one is that the thread timed.
fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new().num_threads(count).build().expect("threads can be started").install(work)
}

/// Returns Rapier's time over carom's, for each row that has both.
fn rows<V: Turn>(table: &str, layouts: &[Layout], counts: &[usize], options: &Options) -> Vec<f64> {
    let cases = layouts.iter().flat_map(|&layout| counts.iter().map(move |&count| (layout, count)));
    let is_chosen = |((name, _), count): &(Layout, usize)| {
        let words = [format!("{}d", V::DIM), name.to_string(), count.to_string()];
        options.filters.iter().all(|filter| words.contains(filter))
    };
    cases
        .filter(is_chosen)
        .filter_map(|(layout, count)| row::<V>(table, layout, count, options.field))
        .collect()
}

fn row<V: Turn>(table: &str, (name, make): Layout, count: usize, field: Field) -> Option<f64> {
    let scene = make(V::DIM, count);
    let peer = |engine: &str| Peer::start::<V>(&format!("{table} {engine} {name} {count}")).numbers();
    let outcomes @ [ours, rapier, _] = [
        (field != Field::PeersOnly).then(|| run(Box::new(simulation::<V>(&scene)), &scene)),
        (field != Field::CaromOnly).then(|| peer("rapier")),
        (field != Field::CaromOnly).then(|| peer("box")),
    ];
    let ratio = ours.zip(rapier).map(|(ours, rapier)| rapier[0] / ours[0]);
    let cells = outcomes.map(|outcome| match outcome {
        Some([seconds, overlap]) => {
            format!("{seconds:.3} | {overlap:.*}", if scene.hinges.is_empty() { 3 } else { 6 })
        }
        None => "- | -".into(),
    });
    println!("| {}D {name} | {count} | {} | {} |", V::DIM, cells.join(" | "), lead(ratio));
    ratio
}

/// Seconds on the clock for the heap of balls, on one thread and on two.
pub fn threads<V: Turn>(_: Field) {
    let (name, make) = HEAPS[4];
    let [one, two] = [1, 2].map(|count| {
        on_threads(count, || {
            let mut heap = simulation::<V>(&make(V::DIM, MANY));
            timed(|| (0..TICKS).for_each(|_| heap.step().expect("the heap is valid"))).1 / 1e3
        })
    });
    println!("| {}D {name} | {one:.2} | {two:.2} | {} |", V::DIM, lead(Some(one / two)));
}

/// A checkpoint and a restore of a pile of balls that has landed and is still awake, against its tick.
pub fn rollback<V: Turn>(_: Field) {
    const FALL_TICKS: usize = 240;
    const ROUNDS: usize = 10;
    let [mut tick, mut rollback, mut tick_after] = [0.0; 3];
    on_threads(1, || {
        let mut pile = simulation::<V>(&LOCKED[0].1(V::DIM, MANY));
        let step = |pile: &mut Simulation<V>| timed(|| pile.step().expect("the pile is valid")).1;
        (0..FALL_TICKS).for_each(|_| _ = step(&mut pile));
        for _ in 0..ROUNDS {
            let (checkpoint, saving) = timed(|| pile.checkpoint());
            tick += step(&mut pile);
            rollback += saving + timed(|| pile.restore(&{ checkpoint })).1;
            tick_after += step(&mut pile);
        }
    });
    let [tick, rollback, tick_after] = [tick, rollback, tick_after].map(|sum| sum / ROUNDS as f64);
    println!(
        "| {}D balls | {tick:.2} | {rollback:.2} | {tick_after:.2} | {} |",
        V::DIM,
        lead(Some(tick / rollback))
    );
}

/// It uses the threads of the rayon pool that steps it. Its static bodies have the last names.
fn simulation<V: Turn>(scene: &Scene) -> Simulation<V> {
    let mut settings = Settings::default();
    (settings.dt, settings.gravity) = (DT, V::from_space(scene.gravity));
    settings.arena = scene.arena.map(|room| {
        let mut arena = Arena::new(V::ZERO, V::from_space(room));
        (arena.restitution, arena.friction) = (scene.restitution, scene.friction);
        arena
    });
    let shape = |solid: Solid| match solid {
        Solid::Ball(radius) => Shape::Ball { radius },
        Solid::Box(size) => Shape::Box { size: V::from_space(size) },
    };
    let mut simulation = Simulation::new(settings).expect("the settings are valid");
    let mut entities = Vec::new();
    for (index, item) in scene.items.iter().enumerate() {
        let parts =
            item.parts.iter().map(|&(solid, centre)| Part::new(shape(solid)).position(V::from_space(centre)));
        let body = Body::new(match item.parts[..] {
            [(solid, _)] => shape(solid),
            _ => Shape::Compound { parts: parts.collect() },
        });
        let body = match item.kind {
            Kind::Dynamic => {
                body.mass(item.mass).velocity(V::from_space(item.velocity)).rotates(scene.rotates)
            }
            Kind::Kinematic => body.angular_velocity(V::angular_velocity(DVec3::Z * item.spin)),
            _ => body,
        };
        let name = format!("{}{index:05}", if item.kind == Kind::Static { "wall" } else { "body" });
        let body = body.name(name).kind(item.kind).restitution(scene.restitution).friction(scene.friction);
        let rotation = V::rotation(DQuat::from_rotation_z(item.angle));
        entities.push(simulation.spawn(body.position(V::from_space(item.position)).rotation(rotation)));
    }
    for (index, hinge) in scene.hinges.iter().enumerate() {
        let mut joint = Joint::new(
            entities[hinge.a],
            JointKind::Hinge { at: V::from_space(hinge.at), axis: V::from_space(DVec3::Z) },
        )
        .to(entities[hinge.b]);
        joint.limits = hinge.limits.map(Into::into);
        simulation.join(format!("hinge{index:05}"), joint);
    }
    simulation
}
