//! Shapes made of parts, each against a plainer shape or an analytic answer.

use carom::glam::{DVec2, DVec3, dvec2, dvec3};
use carom::*;

use crate::runs::{assert_near, run_2d, run_3d};

/// An octahedron whose triangles are split `levels` times, with each corner at a distance from 4 to 6.
fn lumpy_shell(levels: u32) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let signs = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 }));
    let mut faces: Vec<_> = signs.map(|[x, y, z]| [DVec3::X * x, DVec3::Y * y, DVec3::Z * z]).collect();
    for _ in 0..levels {
        let split = |&[a, b, c]: &[DVec3; 3]| {
            let [ab, bc, ca] = [a + b, b + c, c + a].map(DVec3::normalize);
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        faces = faces.iter().flat_map(split).collect();
    }
    let points = faces.iter().flatten().map(|it| it * (5.0 + (9.0 * it.x + 5.0 * it.y * it.z).sin()));
    (
        points.collect(),
        (0..faces.len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect(),
    )
}

/// `CAROM_BALLS=1000000 cargo test --release --test library closed_mesh -- --nocapture` fires more.
#[test]
fn fast_balls_stay_in_a_closed_mesh() {
    const VOLLEY: usize = 1000;
    let balls: usize = std::env::var("CAROM_BALLS").map_or(3 * VOLLEY, |count| count.parse().unwrap());
    let ((points, triangles), mut hits) = (lumpy_shell(3), 0);
    for first in (0..balls).step_by(VOLLEY) {
        let mut simulation = Simulation::new(Settings::default()).unwrap();
        let shell = Shape::Mesh { points: points[..].into(), triangles: triangles[..].into() };
        simulation.spawn(Body::new(shell).kind(Kind::Static));
        for ball in first..first + VOLLEY {
            let draw = |step: f64| (ball as f64 * step).fract();
            let start = dvec3(draw(0.819_172_5), draw(0.671_043_6), draw(0.549_700_4)) * 4.0 - 2.0;
            // A third each are aimed at a corner, an edge and a face.
            let corners = triangles[ball / 3 % triangles.len()].map(|corner| points[corner as usize]);
            let aim = corners[..=ball % 3].iter().sum::<DVec3>() / (1 + ball % 3) as f64;
            let shot = Body::ball(0.1f64.powf(1.0 + 5.0 * draw(0.618_034))).layer("shot").ignore("shot");
            simulation.spawn(shot.position(start).velocity((aim - start).normalize() * 3000.0));
        }
        simulation.step().unwrap();
        hits += simulation.events().len();
        assert!(simulation.events().iter().all(|event| matches!(event.kind, EventKind::Hit { .. })));
        // One that got out would have flown 50.
        simulation.step().unwrap();
        assert!(simulation.bodies().all(|body| body.position.length() < 6.0), "in the volley from {first}");
    }
    println!("{balls} balls stayed in through {hits} hits in their first tick");
    assert!(hits > 4 * balls);
}

fn assert_same_hits<V: Vector>(found: &[Event<V>], wanted: &[Event<V>]) {
    assert!(found.len() == wanted.len() && wanted.len() >= 3, "{} events, and {}", found.len(), wanted.len());
    found.iter().zip(wanted).for_each(|(found, wanted)| assert_near(found.time, wanted.time, 1e-7));
}

#[test]
fn a_tumbling_box_is_the_same_as_a_hull_and_as_two_halves() {
    let tumbling = |shape: &str| {
        run_3d(&format!(
            r#"duration: 3, gravity: (0, -10, 0), arena: (min: (-9, 0, -9), max: (9, 9, 9)), bodies: [
                (name: "it", shape: {shape}, position: (0, 2, 0), angular_velocity: (50, 20, 110))]"#
        ))
    };
    let corners = (0..8).map(|bits| {
        format!("({}, {}, {})", (bits & 2) - 1, f64::from(bits & 1) - 0.5, f64::from(bits & 4) / 8.0 - 0.25)
    });
    let hull = format!("Hull(points: [{}, (0, 0, 0), (1, 0, 0)])", corners.collect::<Vec<_>>().join(", "));
    let half = |x: f64| format!("(shape: Box(size: (1, 1, 0.5)), position: ({x}, 0, 0))");
    let plain = tumbling("Box(size: (2, 1, 0.5))");
    for shape in [hull, format!("Compound(parts: [{}, {}])", half(-0.5), half(0.5))] {
        assert_same_hits(&tumbling(&shape).events, &plain.events);
    }
}

#[test]
fn a_room_of_tiles_or_of_a_chain_is_the_same_as_an_arena() {
    let bouncing = |room: &str| {
        run_2d(&format!(
            r#"duration: 2, {room} (name: "box", shape: Box(size: (0.3, 0.2)), position: (2, -2), velocity: (13, 7))]"#
        ))
    };
    let walls = |shape: &str| bouncing(&format!(r#"bodies: [(name: "a", kind: Static, shape: {shape}),"#));
    let plain = bouncing("arena: (min: (1, -3), max: (4, -1)), bodies: [");
    let tiles = r######"Tiles(size: 1, rows: ["#####", "#...#", "#...#", "#####"])"######;
    let chain = "Chain(points: [(1, -3), (2, -3), (4, -3), (4, -1), (1, -1)], closed: true)";
    [tiles, chain].into_iter().for_each(|shape| assert_same_hits(&walls(shape).events, &plain.events));
}

#[test]
fn a_box_slides_over_triangles_of_any_winding_as_over_one_surface() {
    let points = (0..=8).map(|x| format!("({x}, 0, -1), ({x}, 0, 1)")).collect::<Vec<_>>().join(", ");
    let strip = (0..16).map(|at| format!("({at}, {}, {})", at + 1, at + 2)).collect::<Vec<_>>().join(", ");
    let run = run_3d(&format!(
        r#"duration: 1, gravity: (0, -10, 0), bodies: [
            (name: "floor", kind: Static, shape: Mesh(points: [{points}], triangles: [{strip}, (4, 5, 6), (0, 2, 4)])),
            (name: "box", shape: Box(size: (0.5, 0.5, 0.5)), position: (0.5, 0.25, 0), velocity: (7, 0, 0), friction: 0.2)]"#
    ));
    assert_eq!(run.story(), ["rest box floor"]);
    assert_near(run.body("box").position.x, 0.5 + 7.0 - 1.0, 1e-9);
}

#[test]
fn the_fields_of_levels_are_components_that_can_be_edited() {
    let mut settings = Settings::default();
    settings.gravity = dvec2(0.0, -10.0);
    let mut simulation = Simulation::new(settings).unwrap();
    let ledge =
        Body::cuboid(dvec2(99.0, 1.0)).kind(Kind::Static).friction(1.0).surface_velocity(dvec2(2.0, 0.0));
    let ledge = simulation.spawn(ledge.one_way(DVec2::Y));
    let start = Body::cuboid(DVec2::ONE).position(dvec2(0.0, -2.0)).velocity(dvec2(0.0, 12.0));
    let parcel = simulation.spawn(start.restitution(0.0).gravity_scale(2.0));
    let after_two_seconds = |simulation: &mut Simulation<DVec2>| {
        (0..120).for_each(|_| simulation.step().unwrap());
        simulation.bodies().find(|body| body.entity == parcel).unwrap()
    };
    let carried = after_two_seconds(&mut simulation);
    assert_near(carried.position.y, 1.0, 1e-9);
    assert_near(carried.velocity.x, 2.0, 1e-9);

    simulation.world_mut().insert_one(ledge, SurfaceVelocity(dvec2(-3.0, 0.0))).unwrap();
    assert_near(after_two_seconds(&mut simulation).velocity.x, -3.0, 1e-9);
    simulation.world_mut().insert_one(parcel, GravityScale(-1.0)).unwrap();
    assert_near(after_two_seconds(&mut simulation).velocity.y, 20.0, 1e-9);
}

#[test]
fn a_sunken_ball_slides_over_triangles_of_no_area() {
    let points = Vec::from_iter((0..25).map(|point| (point / 5, 0, point % 5)));
    let cells = (0..20).filter(|corner| corner % 5 < 4);
    let triangles =
        cells.flat_map(|a| [(a, a + 1, a + 6), (a, a + 6, a + 5), (a, a + 6, a + 6), (a, a, a + 1)]);
    let floor = format!("Mesh(points: {points:?}, triangles: {:?})", Vec::from_iter(triangles));
    for step in (0..10).map(f64::from) {
        let (z, across) = (0.4 + 0.04 * step, 2.0 + 0.1 * step);
        let run = run_3d(&format!(
            r#"duration: 1, gravity: (0, -10, 0), bodies: [(name: "floor", kind: Static, shape: {floor}),
                (name: "ball", shape: Ball(radius: 0.4), position: (0.5, 0.397, {z}), velocity: (3, 0, {across}))]"#
        ));
        assert!(matches!(run.events[..], [Event { kind: EventKind::Rest { .. }, .. }]), "{:?}", run.events);
    }
}

#[test]
fn a_box_that_can_turn_slides_over_a_chain_as_over_one_line() {
    let points = Vec::from_iter((-4..=20).map(|point| (0.5 * f64::from(point), 0)));
    let run = run_2d(&format!(
        r#"duration: 3, gravity: (0, -10), bodies: [(name: "floor", kind: Static, shape: Chain(points: {points:?})),
            (name: "box", shape: Box(size: (2, 1)), position: (0, 0.5), velocity: (2, 0), rotates: true)]"#
    ));
    assert_eq!(run.story(), ["rest box floor"]);
    assert_near(run.body("box").position.x, 6.0, 1e-6);
}

#[test]
fn a_ball_crosses_the_joins_of_a_chain_that_tilts() {
    let tilting = |points: Vec<(i32, i32)>| {
        run_2d(&format!(
            r#"duration: 1.5, gravity: (0, -10), bodies: [
                (name: "ball", shape: Ball(radius: 0.5), position: (0.5, 0.5), velocity: (3, 0)),
                (name: "floor", kind: Kinematic, angular_velocity: -5, shape: Chain(points: {points:?}))]"#
        ))
    };
    let [joined, whole] = [1, 12].map(|step| tilting((0..=12).step_by(step).map(|x| (x, 0)).collect()));
    assert_eq!(joined.story(), whole.story());
    assert_near(joined.body("ball").position.distance(whole.body("ball").position), 0.0, 0.01);
}

#[test]
fn a_box_that_rests_on_a_one_way_polygon_stays_on_it_through_a_dip() {
    let run = run_2d(
        r#"duration: 3, gravity: (0, -10), bodies: [
            (name: "box", shape: Box(size: (1, 0.6)), position: (0, 0.3), velocity: (4, 0), restitution: 0, rotates: true),
            (name: "ground", kind: Static, one_way: (0, 1),
             shape: Polygon(points: [(-9, 0), (1, 0), (3, -0.2), (4, -0.2), (19, 0), (19, -2), (-9, -2)]))]"#,
    );
    let at = run.body("box").position;
    assert!(at.x > 12.0 && run.times("leave").is_empty(), "{:?}", run.story());
    assert_near(at.y, 0.3 - 0.2 * (19.0 - at.x) / 15.0, 0.01);
}

#[test]
fn a_ball_astride_the_join_of_a_compound_is_pushed_out() {
    let half = |x: i32| format!("(shape: Box(size: (1, 2)), position: ({x}, -1))");
    let run = run_2d(&format!(
        r#"duration: 2, push_out: 1, bodies: [(name: "ball", shape: Ball(radius: 0.2), position: (0.4, -0.6)),
            (name: "ground", kind: Static, shape: Compound(parts: [{}, {}]))]"#,
        half(0),
        half(1)
    ));
    assert_near(run.body("ball").position.distance(dvec2(0.4, 0.2)), 0.0, 0.01);
}

/// The crate lies over many triangles whose normals differ by a degree or two.
#[test]
fn a_crate_rocks_on_a_fine_smooth_mesh_without_a_jam() {
    let grid = |side: u32| (0..side).flat_map(move |x| (0..side).map(move |z| (x, z)));
    let places = grid(25).map(|(x, z)| (0.1 * f64::from(x) - 1.2, 0.1 * f64::from(z) - 0.6));
    let points = Vec::from_iter(places.map(|(x, z)| (x, 0.1 * x.sin() * z.cos(), z)));
    let firsts = grid(24).map(|(x, z)| 25 * x + z);
    let triangles = Vec::from_iter(firsts.flat_map(|it| [(it, it + 1, it + 25), (it + 25, it + 1, it + 26)]));
    let run = run_3d(&format!(
        r#"duration: 1.5, gravity: (0, -10, 0), rotates: true, bodies: [
        (name: "ground", kind: Static, shape: Mesh(points: {points:?}, triangles: {triangles:?})),
        (name: "crate", shape: Box(size: (1, 0.8, 0.9)), position: (0, 0.6, 0.6), restitution: 0.2, friction: 0.5,
            rotation: (axis: (1, 2, 2), degrees: 12))]"#
    ));
    assert!(!run.events.iter().any(|event| matches!(event.kind, EventKind::Jam { .. })));
    assert_near(run.body("crate").position.y, 0.4, 0.03);
}

#[cfg(feature = "import")]
#[test]
fn a_mesh_or_a_map_loads_without_a_scenario() {
    use carom::level;

    let Ok(carom::Shape::Mesh { points, .. }) = level::mesh("examples/shooter.obj", 0.5) else {
        panic!("it is a mesh")
    };
    assert_eq!(points.iter().map(|point| point.x).reduce(f64::max), Some(10.0));
    let names = |layers: &[&str]| {
        let mut simulation = carom::Simulation::<carom::glam::DVec3>::new(Default::default()).unwrap();
        level::map("yard", "examples/shooter.obj", 1.0, layers)?
            .into_iter()
            .for_each(|body| _ = simulation.spawn(body));
        Ok::<_, carom::ScenarioError>(Vec::from_iter(simulation.bodies().map(|body| body.name.to_string())))
    };
    assert_eq!(names(&[]).unwrap(), ["yard.floor", "yard.stairs", "yard.terrace", "yard.walls"]);
    assert_eq!(names(&["stairs"]).unwrap(), ["yard.stairs"]);
    assert!(names(&["roof"]).unwrap_err().to_string().contains("roof"));
    assert!(level::mesh("absent.obj", 1.0).unwrap_err().to_string().contains("cannot read absent.obj"));
}
