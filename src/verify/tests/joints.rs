//! Joints that do not hold.

use super::*;

const PENDULUM: &str = r#"gravity: (0, -10), bodies: [(name: "bob", shape: Ball(radius: 0.1), position: (2, 0))],
    joints: [Rope(name: "line", a: "bob", from: (2, 0), to: (0, 0), length: 2.5)]"#;

const DOOR: &str = r#"bodies: [(name: "door", shape: Box(size: (2, 0.1)), angular_velocity: 90)],
    joints: [Hinge(name: "hinge", a: "door", at: (0, 0), limits: (0, 30))]"#;

#[test]
fn honest_joints_pass() {
    for fields in [PENDULUM, DOOR] {
        let report = tampered(fields, |run| assert!(events(run).count() > 0));
        assert!(report.passed(), "{report}");
    }
}

#[test]
fn a_rope_that_stretches_is_caught() {
    assert_fails(misread(PENDULUM, "2.5", "2.51"), "joints", "is parted by");
}

#[test]
fn a_hinge_that_passes_its_limit_is_caught() {
    assert_fails(misread(DOOR, "30", "31"), "joints", "is past its limit by");
}

#[test]
fn a_joint_that_adds_energy_is_caught() {
    let report = misread(DOOR, "limits: (0, 30)", "motor: (speed: 180)");
    assert!(report.0.iter().any(|finding| finding.check == "energy" && !finding.passed()), "{report}");
}
