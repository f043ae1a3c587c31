//! Seeing the chosen event: its tick, its tags, and the view of it.

use serde_json::json;

use super::chromium::Chromium;
use super::{example, is_painted, open, pick};

fn is_on_stage(page: &mut Chromium, point: &[f64]) -> bool {
    page.eval(&format!("player.camera.window.holds(player.camera.toPixels({point:?}))")) == true
}

#[test]
#[ignore = "needs chromium"]
fn both_parties_of_every_event_are_tagged_in_every_view() {
    let mut page = open(&example("warehouse"));
    page.eval("Pen.prototype.write = (text) => written.push(text)");
    for view in ["corner", "x", "y", "z"] {
        page.eval(&format!("written = [], element('view-{view}').click()"));
        let untagged = "player.run.events.flatMap((event) => {
            written = [];
            player.choose(event);
            return [event.a, event.b].filter((name) => !written.includes(name));
        })";
        assert_eq!(page.eval(untagged), json!([]), "from {view}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn zoom_keeps_the_event_through_a_change_of_view() {
    let mut page = open(&example("warehouse"));
    page.press("ArrowDown");
    let fitted = page.number("player.camera.scale");
    page.press_each("++++====");
    let zoomed = page.number("player.camera.scale");
    page.click("#view-x", 0.5);
    let point: Vec<f64> = serde_json::from_value(page.eval("player.spotlight.event.point")).unwrap();
    assert!(zoomed > 20.0 * fitted && page.number("player.camera.scale") == zoomed);
    assert!(is_on_stage(&mut page, &point));
}

#[test]
#[ignore = "needs chromium"]
fn a_tunnel_shows_where_the_bullet_would_have_been_and_fit_finds_it_later() {
    let mut page = open(&example("bullet"));
    page.press("ArrowDown");
    assert!(page.text("#caption").ends_with("with bullet at (16.666667, 0)"));
    assert!(is_on_stage(&mut page, &[16.7, 0.0]));
    page.eval("player.hold(0.1)");
    page.press("F");
    assert_eq!(pick(&mut page, &[-90.12, 0.0]).as_deref(), Some("bullet"));
}

#[test]
#[ignore = "needs chromium"]
fn a_vast_arena_does_not_shrink_the_scene_to_a_dot() {
    let mut page = open(&example("galperin"));
    assert!(page.number("player.camera.scale") > 20.0);
}

#[test]
#[ignore = "needs chromium"]
fn an_event_at_the_start_of_a_tick_is_shown_in_that_tick() {
    let mut page = open(&example("hopper"));
    let tick = page.number(
        "const event = player.run.events.find(({ tick, time }) => tick > 1 && time === player.run.endOf(tick - 1));
        player.choose(event), event.tick",
    );
    assert_eq!(page.text("#tick"), format!("tick {tick} of 720"));
    assert_ne!(page.text("#about-event"), "");
}

#[test]
#[ignore = "needs chromium"]
fn a_body_is_gone_at_the_instant_that_it_despawns() {
    let mut page = open(
        r#"(dimensions: 2, rate: 1, ticks: 2, bodies: [(name: "guest", shape: Ball(radius: 1), despawn: 1)])"#,
    );
    assert!(is_painted(&mut page, &[0.1, 0.1]));
    page.press("ArrowRight");
    assert!(!is_painted(&mut page, &[0.1, 0.1]));
}

#[test]
#[ignore = "needs chromium"]
fn a_near_miss_is_shown_at_its_closest_with_its_gap() {
    let mut page = open(
        &std::fs::read_to_string(crate::support::repository("tests/cases/motion/near_miss.ron")).unwrap(),
    );
    page.press("ArrowDown");
    assert!((page.number("player.time") - 0.5).abs() < 1e-9);
    assert!(is_on_stage(&mut page, &[0.0, 0.6]) && super::is_painted(&mut page, &[0.0, 0.6]));
    assert!(page.text("body").contains("least gap 0.2 at 0.5 s"));
}
