//! Replay pages in a real browser: `cargo test --test cli browser -- --ignored`.

mod checks;
mod chromium;
mod events;
mod finding;
mod input;
mod readout;
mod shapes;

use glam::{DQuat, DVec3, dvec3};

use crate::support::{Project, json_lines, repository};
use crate::view::{MARKUP_NAME, bullet};
use chromium::Chromium;

fn open(scenario: &str) -> Chromium {
    let project = Project::with("scene.ron", scenario);
    project.carom("view scene.ron -o scene.html").exits(0);
    Chromium::open(&project.path("scene.html"))
}

/// The text of one of the scenarios that come with carom.
fn example(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("scenarios/{name}.ron"))).unwrap()
}

/// Whether the canvas is painted at a point of the scene, more brightly than its grid.
fn is_painted(page: &mut Chromium, point: &[f64]) -> bool {
    let pixel =
        format!("player.stage.pen.context.getImageData(...player.camera.toPixels({point:?}), 1, 1).data");
    page.number(&format!("{pixel}[1]")) > 50.0
}

/// Clicks on a point of the scene, and returns the name of the body that this chooses.
fn pick(page: &mut Chromium, point: &[f64]) -> Option<String> {
    let corner = "(({ x, y }) => [x, y])(element('stage').getBoundingClientRect())";
    let pixel = page.eval(&format!("add(player.camera.toPixels({point:?}), {corner})"));
    let pixel = serde_json::from_value(pixel).unwrap();
    page.drag(pixel, pixel);
    page.eval("player.body?.name").as_str().map(Into::into)
}

/// Whether a pale line passes within a pixel of a point, on the background or on a ball of the first colour, blue.
fn is_marked(page: &mut Chromium, point: &[f64]) -> bool {
    let pixels = format!(
        "player.stage.pen.context.getImageData(...add(player.camera.toPixels({point:?}), [-1, -1]), 3, 3).data"
    );
    page.number(&format!("Math.max(...{pixels}.filter((_, index) => index % 4 === 0))")) > 150.0
}

#[test]
#[ignore = "needs chromium"]
fn the_run_plays_pauses_and_scrubs() {
    let mut page = open(&bullet("bullet"));
    page.click("#play", 0.5);
    page.wait_until("player.time > 0");
    page.press(" ");
    assert_eq!(page.text("#play"), "Play");
    let paused = page.number("player.time");
    assert_eq!(page.number("new Promise((answer) => setTimeout(() => answer(player.time), 100))"), paused);

    page.click("#scrub", 0.42);
    assert_eq!(page.text("#tick"), "tick 3 of 6");
    page.click("#within", 0.5);
    assert!((page.number("player.time * 60") - 2.5).abs() < 0.01);
    page.press("ArrowRight");
    assert_eq!(page.text("#time"), "0.05000 s");

    page.press(" ");
    page.wait_until("!player.playing");
    assert_eq!(page.text("#time"), "0.10000 s");
}

#[test]
#[ignore = "needs chromium"]
fn an_event_jumps_to_its_contact_and_names_stay_text() {
    let mut page = open(&bullet(MARKUP_NAME));
    assert_eq!(page.text(".row .bodies"), format!("{MARKUP_NAME} / wall"));
    assert_eq!(page.text(".row .tunnel"), "tunnel");
    assert!(is_painted(&mut page, &[0.0, 0.0]) && !is_painted(&mut page, &[4.93, 0.0]));

    page.click(".row", 0.5);
    assert_eq!(page.text("#time"), "0.00494 s");
    assert!(page.text("#caption").contains("at (4.99, 0) · speed 1000"));
    assert!(is_painted(&mut page, &[4.93, 0.02]));
    // The bounce is drawn inside the tick: 0.001 s later the bullet is a unit back.
    page.eval("player.hold(0.00594)");
    assert!(is_painted(&mut page, &[3.94, 0.03]));
    assert_eq!(
        page.eval("[document.title, document.images.length]"),
        serde_json::json!(["scene.ron · carom", 0])
    );
}

#[test]
#[ignore = "needs chromium"]
fn holes_turns_and_lifetimes_are_drawn_and_the_view_moves() {
    let mut page = open(
        r#"(dimensions: 2, duration: 3, arena: (min: (-10, -10), max: (10, 10)), bodies: [
            (name: "frame", kind: Static, shape: Polygon(
                points: [(-3, -3), (3, -3), (3, 3), (-3, 3)], holes: [[(-1, -1), (1, -1), (1, 1), (-1, 1)]],
            )),
            (name: "plank", shape: Box(size: (6, 1)), position: (6.5, 0), rotation: 45),
            (name: "pill", shape: Capsule(from: (-2, 0), to: (2, 0), radius: 1), position: (-6, 0), rotation: 90),
            (name: "guest", shape: Ball(radius: 1), position: (0, -6), spawn: 1, despawn: 2),
        ])"#,
    );
    let points = [[2.0, 0.0], [8.0, 1.5], [-6.0, 2.7], [0.0, 0.0], [8.0, -1.5], [-8.0, 0.0]];
    assert_eq!(points.map(|point| is_painted(&mut page, &point)), [true, true, true, false, false, false]);
    for (share, is_there) in [(0.2, false), (0.5, true), (0.8, false)] {
        page.click("#scrub", share);
        // Off its centre, where its trail is a dot.
        assert_eq!(is_painted(&mut page, &[0.4, -5.6]), is_there);
    }

    let (middle, scale) = (page.pixel_in("#stage", 0.5), page.number("player.camera.scale"));
    page.drag(middle, [middle[0] - 6.5 * scale, middle[1]]);
    page.scroll(middle, -300.0);
    page.wait_until(&format!("player.camera.scale > 1.9 * {scale}"));
    page.click("#stage", 0.5);
    assert!(page.text("#caption").starts_with("plank · dynamic\nat (6.5, 0)"));
    page.click("#fit", 0.5);
    assert_eq!(page.number("player.camera.scale"), scale);
}

#[test]
#[ignore = "needs chromium"]
fn a_3d_scene_is_seen_along_each_axis() {
    let mut page = open(
        r#"(dimensions: 3, ticks: 1, arena: (min: (-5, -5, -5), max: (5, 5, 5)), bodies: [
            (name: "cube", shape: Box(size: (1, 1, 1)), position: (1, 2, 3)),
        ])"#,
    );
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        page.click(&format!("#view-{name}"), 0.5);
        for moved in 0..3 {
            let mut point = [1.0, 2.0, 3.0];
            point[moved] -= 2.0;
            assert_eq!(is_painted(&mut page, &point), moved == axis, "along {name}, at {point:?}");
        }
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_blade_and_a_ball_show_every_turn_inside_a_tick() {
    let mut page = open(
        r#"(dimensions: 2, rate: 1, ticks: 2, arena: (min: (-10, -10), max: (10, 10)), bodies: [
            (
                name: "blade", kind: Kinematic, position: (-5, 0), rotation: 90, angular_velocity: 3600,
                shape: Polygon(points: [(0, -0.5), (4, -0.5), (4, 0.5), (0, 0.5)]),
            ),
            (name: "ball", shape: Ball(radius: 3), position: (5, 0), angular_velocity: -3600),
        ])"#,
    );
    for (time, [x, y]) in [(0.0, [0.0, 1.0]), (0.325, [-1.0, 0.0]), (1.75, [0.0, -1.0])] {
        page.eval(&format!("player.hold({time})"));
        assert!(is_painted(&mut page, &[3.0 * x - 5.0, 3.0 * y]), "at {time}");
        assert!(!is_painted(&mut page, &[-3.0 * x - 5.0, -3.0 * y]), "at {time}");
        assert!(is_marked(&mut page, &[5.0 + 2.0 * y, 2.0 * x]), "at {time}");
        assert!(!is_marked(&mut page, &[5.0 - 2.0 * y, -2.0 * x]), "at {time}");
    }
    let (middle, scale) = (page.pixel_in("#stage", 0.5), page.number("player.camera.scale"));
    let tip = [middle[0] - 5.0 * scale, middle[1] + 3.0 * scale];
    page.drag(tip, tip);
    assert!(page.text("#caption").ends_with("turning 3600°/s"));
}

#[test]
#[ignore = "needs chromium"]
fn a_tumbling_box_is_drawn_as_the_run_leaves_it() {
    let scene = r#"(dimensions: 3, duration: 2, arena: (min: (-5, -5, -5), max: (5, 5, 5)), bodies: [
        (name: "box", shape: Box(size: (0.5, 1, 6)), angular_velocity: (100, 300, 200), rotation: (axis: (1, 1, 0), degrees: 40)),
        (name: "ball", shape: Ball(radius: 1), position: (3.8, 3.8, 3.8), angular_velocity: (0, 0, 22.5)),
    ])"#;
    let project = Project::with("scene.ron", scene);
    project.carom("run scene.ron --state state.jsonl").exits(0);
    let state =
        json_lines(&project.read("state.jsonl")).into_iter().rfind(|line| line["name"] == "box").unwrap();
    let rotation = DQuat::from_array(serde_json::from_value(state["rotation"].clone()).unwrap());

    let mut page = open(scene);
    page.click("#view-z", 0.5);
    let [on_axis, on_diagonal] = [[4.4, 3.8, 3.8], [4.2, 4.2, 3.8]];
    assert!(is_marked(&mut page, &on_axis) && !is_marked(&mut page, &on_diagonal));
    page.eval("player.hold(2)");
    assert!(!is_marked(&mut page, &on_axis) && is_marked(&mut page, &on_diagonal));

    let corner =
        page.eval("(({ turns, shape }) => turns.poseAt(2)(shape.corners[7]))(player.run.byName.get('box'))");
    let corner = DVec3::from_array(serde_json::from_value(corner).unwrap());
    assert!(corner.distance(rotation * dvec3(0.25, 0.5, 3.0)) < 1e-3, "{corner}");
    page.click("#view-corner", 0.5);
    assert!(is_painted(&mut page, &(rotation * dvec3(0.0, 0.0, 2.8)).to_array()));
}
