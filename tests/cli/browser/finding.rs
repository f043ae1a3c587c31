//! Finding a moment, and coming back to it.

use serde_json::json;

use super::chromium::Chromium;
use super::{example, open};
use crate::support::Project;

const NUMBERED: &str = r#"(dimensions: 2, rate: 1, ticks: 1, bodies: [
    (name: "p.3", shape: Ball(radius: 0.5), velocity: (10000, 0)),
    (name: "p.30", shape: Ball(radius: 0.5), position: (2, 0)),
    (name: "p.31", shape: Ball(radius: 0.5), position: (4, 0)),
    (name: "p.32 has a name that is much too long for any row of the list", shape: Ball(radius: 0.5), position: (6, 0)),
])"#;

/// The page stays on disk for as long as the project does.
fn open_to_reload(scenario: &str) -> (Chromium, Project) {
    let project = Project::with("x.ron", scenario);
    project.carom("view x.ron -o x.html").exits(0);
    (Chromium::open(&project.path("x.html")), project)
}

#[test]
#[ignore = "needs chromium"]
fn a_reload_or_a_link_returns_to_the_time_and_the_choice() {
    let (mut page, _project) = open_to_reload(&example("platformer"));
    (0..3).for_each(|_| page.press("ArrowDown"));
    page.press("b");
    let state = "[player.time, element('caption').textContent, location.hash]";
    let before = page.eval(state);
    page.navigate("location.reload()");
    assert_eq!(page.eval(state), before);
    page.eval("location.hash = 'time=2.5'");
    page.wait_until("player.time === 2.5 && element('caption').hidden");
}

#[test]
#[ignore = "needs chromium"]
fn after_back_the_controls_agree_with_the_page() {
    let (mut page, project) = open_to_reload(&example("platformer"));
    page.click("#scrub", 0.5);
    page.press_each("/door");
    project.write("other.html", "<script>const player = null</script>");
    page.navigate("location.href = 'other.html'");
    page.navigate("history.back()");
    let agree = "[+element('scrub').value, element('search').value ? 'filtered' : 'whole']";
    let truth = "[+player.time.toPrecision(15), player.list.shown.length < player.run.events.length ? 'filtered' : 'whole']";
    page.wait_until(&format!("player.time > 3 && String({agree}) === String({truth})"));
}

#[test]
#[ignore = "needs chromium"]
fn a_time_or_a_tick_can_be_typed() {
    let mut page = open(&example("platformer"));
    for (typed, time) in [("2.5", 2.5), ("tick 90", 1.5), ("0,25 s", 0.25), ("soon", 0.25)] {
        page.press_each(&format!("g{typed}"));
        page.press("Enter");
        assert_eq!(page.number("player.time"), time);
    }
    assert_eq!(page.eval("element('goto').validity.valid"), false);
}

#[test]
#[ignore = "needs chromium"]
fn keys_work_the_player_after_a_click_on_a_row() {
    let mut page = open(&example("platformer"));
    for control in ["search", "speed"] {
        page.eval(&format!("element('{control}').focus()"));
        page.click(".row", 0.5);
        page.press("ArrowDown");
        page.press("b");
        assert_eq!(page.eval("[player.spotlight.event.index, element('search').value]"), json!([1, ""]));
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_spell_of_many_ticks_can_be_chosen_and_passed() {
    let mut page = open(
        r#"(dimensions: 2, duration: 4, near: [(within: 1)], bodies: [
            (name: "a", shape: Ball(radius: 0.5), position: (-2, 0), velocity: (2, 0)),
            (name: "b", kind: Static, shape: Ball(radius: 0.5), position: (0, 1.2)),
            (name: "c", kind: Static, shape: Ball(radius: 0.5), position: (4, 1.4))])"#,
    );
    page.click(".row", 0.5);
    assert!(page.text("#about-event").contains("least gap 0.2 at 1 s"));
    page.press("ArrowDown");
    assert!(page.text("#about-event").contains("least gap 0.4 at 3 s"));
}

#[test]
#[ignore = "needs chromium"]
fn different_times_read_differently() {
    let mut page = open(NUMBERED);
    let times = page.eval("Array.from(document.querySelectorAll('.row .time'), (it) => it.textContent)");
    assert_eq!(times, json!(["0.0001", "0.0002", "0.0003"]));
    page.press("ArrowDown");
    assert!(page.text("#about-event").contains("time 0.0001 s") && page.text("#time") == "0.0001 s");
}

#[test]
#[ignore = "needs chromium"]
fn a_whole_name_filters_for_that_body_alone_and_the_next_filter_replaces_it() {
    let mut page = open(NUMBERED);
    for (typed, count) in [("p.3", 1), ("p.30", 2), ("p.3*", 3)] {
        page.press_each(&format!("/{typed}"));
        page.press("Enter");
        assert_eq!(page.eval("[element('search').value, player.list.shown.length]"), json!([typed, count]));
    }
}

#[test]
#[ignore = "needs chromium"]
fn each_row_is_an_option_with_its_whole_text() {
    let mut page = open(NUMBERED);
    page.click(".row:last-child", 0.5);
    let row = "element(element('list').getAttribute('aria-activedescendant'))";
    let facts = format!(
        "[element('list').role, {row}.role, {row}.ariaSelected, {row}.ariaPosInSet, {row}.ariaSetSize]"
    );
    assert_eq!(page.eval(&facts), json!(["listbox", "option", "true", "3", "3"]));
    assert!(page.eval(&format!("{row}.title")).as_str().unwrap().contains("any row of the list"));
}

#[test]
#[ignore = "needs chromium"]
fn a_phone_on_its_side_gives_the_stage_most_of_its_height() {
    let mut page = open(&example("warehouse"));
    page.resize([667, 340]);
    assert!(page.number("element('stage').clientHeight") > 200.0);
}

#[test]
#[ignore = "needs chromium"]
fn no_zoom_has_dashes_worked_out_far_beyond_the_stage() {
    let mut page = open(
        r#"(dimensions: 2, ticks: 9, bodies: [(name: "zone", kind: Static, sensor: true, shape: Ball(radius: 9))])"#,
    );
    page.eval(
        "longest = 0; const { stroke } = Pen.prototype;
        Pen.prototype.stroke = function (...style) {
            if (style[4]?.length) longest = Math.max(longest, 18 * player.camera.scale);
            stroke.apply(this, style);
        }",
    );
    page.press_each(&"+".repeat(32));
    assert!((1e3..1e5).contains(&page.number("longest")));
}

#[test]
#[ignore = "needs chromium"]
fn a_chosen_body_is_drawn_in_front_of_the_others() {
    let mut page = open(
        r#"(dimensions: 3, ticks: 1, bodies: [
            (name: "far", shape: Ball(radius: 1)), (name: "near", shape: Ball(radius: 2), position: (0, 0, 5))])"#,
    );
    page.click("#view-z", 0.5);
    page.eval("Stage.prototype.drawBody = ({ name }) => (front = name)");
    assert_eq!(page.eval("player.draw(), front"), "near");
    assert_eq!(page.eval("player.chooseBody(player.run.byName.get('far')), front"), "far");
}
