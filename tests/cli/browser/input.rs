//! Working the page by keyboard, wheel and touch.

use super::chromium::Chromium;
use super::{example, open, pick};
use crate::support::{GAS, json_lines, repository};

/// The chosen event's place in the log.
fn chosen(page: &mut Chromium) -> usize {
    page.number("player.spotlight.event.index") as usize
}

#[test]
#[ignore = "needs chromium"]
fn the_keyboard_alone_steps_through_every_event_both_ways() {
    let log = json_lines(&std::fs::read_to_string(repository("scenarios/platformer.log.jsonl")).unwrap());
    let events = &log[1..log.len() - 1];
    let mut page = open(&example("platformer"));
    let mut step = |keys: &str, key: &str, index: usize| {
        page.press_each(keys);
        page.press(key);
        let [kind, a, b] = ["event", "a", "b"].map(|key| events[index][key].as_str().unwrap());
        assert_eq!(chosen(&mut page), index);
        assert!(page.text("#about-event").starts_with(&format!("{kind} · {a} / {b}\n")), "{index}");
        assert_eq!(page.text(".row.chosen .bodies"), format!("{a} / {b}"));
        assert_eq!(page.text("#tick"), format!("tick {} of 420", events[index]["tick"]));
        assert!(page.text("#about-body").starts_with("hero · dynamic"));
    };
    step("/hero", "Enter", 0);
    (1..events.len()).for_each(|index| step("", "ArrowDown", index));
    step("", "ArrowDown", events.len() - 1);
    // The arrows work inside the filter too.
    step("/", "ArrowUp", events.len() - 2);
    (0..events.len() - 2).rev().for_each(|index| step("", "ArrowUp", index));
}

#[test]
#[ignore = "needs chromium"]
fn choosing_a_body_keeps_the_place_in_the_list() {
    let mut page = open(&example("platformer"));
    page.press("ArrowDown");
    assert_eq!(pick(&mut page, &[0.5, 0.8]).as_deref(), Some("hero"));
    page.press("ArrowDown");
    assert_eq!(chosen(&mut page), 1);
    page.press("b");
    assert!(page.text("#about-body").starts_with("tile[1]"));
    page.press("ArrowUp");
    assert_eq!(chosen(&mut page), 0);
    page.press("Escape");
    assert_eq!(page.text("#caption"), "");
}

#[test]
#[ignore = "needs chromium"]
fn space_works_the_control_that_has_the_focus() {
    let mut page = open(&example("platformer"));
    page.eval("element('names').focus()");
    page.press(" ");
    assert_eq!(page.eval("[element('names').checked, player.playing]"), serde_json::json!([false, false]));
}

#[test]
#[ignore = "needs chromium"]
fn the_filter_takes_patterns_and_the_counts_follow_it() {
    let mut page = open(&example("platformer"));
    page.press_each("/T*[1] ");
    assert_eq!([page.text("#kind [value='']"), page.text("#kind [value=rest]")], ["all (2)", "rest (1)"]);
}

#[test]
#[ignore = "needs chromium"]
fn a_list_that_is_scrolled_during_play_stays_there() {
    let mut page = open(GAS);
    page.eval("element('speed').selectedIndex = element('speed').length - 1");
    page.press(" ");
    let list = page.pixel_in("#list", 0.5);
    page.scroll(list, 1000.0);
    page.wait_until("element('list').scrollTop >= 1000");
    let time = page.number("player.time");
    page.wait_until(&format!("player.time > {time}"));
    assert!(page.number("element('list').scrollTop") >= 1000.0);
}

#[test]
#[ignore = "needs chromium"]
fn on_a_phone_a_swipe_scrolls_and_a_pinch_zooms() {
    let mut page = open(GAS);
    page.become_phone();
    assert!(page.number("Math.min(element('scrub').offsetWidth, element('within').offsetWidth)") > 300.0);

    let ([x, y], scale) = (page.pixel_in("#stage", 0.5), page.number("player.camera.scale"));
    page.swipe(&[-1.0, 1.0].map(|side| [[x + 40.0 * side, y], [x + 120.0 * side, y]]));
    page.wait_until(&format!("Math.abs(player.camera.scale / {scale} - 3) < 0.01"));

    let [x, y] = page.pixel_in("#list", 0.5);
    page.swipe(&[[[x, y + 40.0], [x, y - 40.0]]]);
    page.wait_until("element('list').scrollTop > 0");
    assert_eq!(page.number("player.time"), 0.0);
}
