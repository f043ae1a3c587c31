//! Rules and replay pages for a simulation that has systems.

use carom::glam::{DVec2, dvec2};
use carom::testing::Trial;
use carom::*;

/// A system fires a shot at a wall in the third tick, and makes the wall round in the sixth.
fn game() -> Simulation<DVec2> {
    let mut game = Simulation::new(Settings::default()).unwrap();
    let wall = game.spawn(Body::cuboid(DVec2::ONE).name("wall").kind(Kind::Static).position(dvec2(2.0, 0.0)));
    game.before_step(move |game| match game.tick() {
        2 => _ = game.spawn(Body::ball(0.1).name("shot").velocity(dvec2(60.0, 0.0))),
        5 => game.world_mut().insert_one(wall, Shape::<DVec2>::Ball { radius: 0.75 }).unwrap(),
        _ => {}
    });
    game
}

fn failure(rules: &str) -> String {
    Trial::new(&mut game(), 9).expect(rules).check().unwrap_err().to_string()
}

#[test]
fn rules_judge_bodies_that_systems_spawn() {
    Trial::new(&mut game(), 9).expect(r#"Count(event: Hit, a: "shot", b: "wall", is: 1)"#).assert();
    assert!(failure(r#"Never(a: "shot")"#).contains("shot / wall"));
}

#[test]
fn a_misspelt_rule_cannot_pass() {
    assert!(failure(r#"Never(a: "shto")"#).contains("`shto` matched no body"));
    assert!(failure("Nevre()").contains("did you mean `Never`"));
}

#[test]
fn a_failing_run_can_be_watched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.html");
    let failure = Trial::new(&mut game(), 9).expect("Never()").page(&path).check().unwrap_err();
    assert!(failure.to_string().contains("run.html"));
    let page = std::fs::read_to_string(path).unwrap();
    let film = page.split_once(r#"id="film">"#).unwrap().1.split_once("</script>").unwrap().0;
    let film: serde_json::Value = serde_json::from_str(film).unwrap();
    let roles = film["bodies"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it["name"].as_str().unwrap(), it["gone"].is_null()));
    assert_eq!(Vec::from_iter(roles), [("wall", false), ("shot", true), ("wall", true)]);
}
