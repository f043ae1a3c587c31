//! Rules that are not obeyed.

use super::*;

const SHOT: &str = r#"bodies: [
        (name: "shot", shape: Ball(radius: 0.1), velocity: (10, 0)),
        (name: "pane", shape: Box(size: (0.2, 2)), position: (3.05, 0), mass: 3),
    ],
    pairs: [(a: "shot", b: "pane", RULE)]"#;

const RULES: [&str; 4] =
    ["on_hit: Despawn", "on_hit: Break(impulse: 2)", "on_hit: Pierce(times: 1)", "on_hit: Stick"];

#[test]
fn honest_rules_pass() {
    for rule in RULES.into_iter().chain(["ignore: true"]) {
        let scenario = scenario(&SHOT.replace("RULE", rule));
        let report = verify::<DVec2>(&scenario, &|| {}, &mut crate::testing::Warnings::default()).unwrap();
        assert!(report.passed(), "{rule}: {report}");
    }
}

#[test]
fn a_rule_that_does_not_act_is_caught() {
    let faults = ["shot should be gone", "and breaks at 2", "they touch as solids", "no joint holds them"];
    for (rule, words) in RULES.into_iter().zip(faults) {
        let [claimed, ran] = [rule, "friction: 0"].map(|rule| SHOT.replace("RULE", rule));
        let (claimed, mut simulation) = (scenario(&claimed), scenario(&ran).simulation().unwrap());
        let mut actors = Actors::of(&mut simulation, Followed::Everyone);
        let mut audit = Audit::new(&claimed, &claimed.simulation().unwrap(), &actors, BUDGET).unwrap();
        for _ in 0..claimed.ticks() {
            audit.see(&Tick::<DVec2>::run(&mut simulation, &mut actors).unwrap(), &actors).unwrap();
        }
        assert_fails(audit.finish(), "rules", words);
    }
}

#[test]
fn a_despawn_with_no_rule_is_caught() {
    assert_fails(
        misread(&SHOT.replace("RULE", "friction: 0"), "friction: 0", RULES[0]),
        "rules",
        "no rule explains",
    );
}
