//! `carom diff`. What counts as a difference is tested beside the code.

use serde_json::json;

use crate::support::{Project, json_lines, resaved};

const LOG: &str = include_str!("../fixtures/log-v1.jsonl");

fn logs(b: impl AsRef<[u8]>) -> Project {
    let project = Project::with("a", LOG);
    project.write("b", b);
    project
}

#[test]
fn a_resaved_log_is_the_same() {
    for saved in resaved(LOG) {
        logs(&saved).carom("diff a b").exits(0).prints("match");
        logs("").carom_reading("diff - a", saved).exits(0);
    }
}

#[test]
fn a_difference_is_status_1_unless_it_is_tolerated() {
    let project = logs(LOG.replace("0.5,2.0", "0.5,2.001"));
    let ran =
        project.carom("diff a b").exits(1).prints("time 0.1, tick 1").prints("radar").prints("(by 0.001)");
    assert!(!ran.stdout.contains('\x1b'));
    project.carom("diff a b --tolerance 1e-4").exits(1);
    project.carom("diff a b --time-tolerance 1").exits(1);
    project.carom("diff a b --tolerance 1e-2").exits(0);
}

#[test]
fn another_setup_or_final_state_is_a_difference() {
    logs(LOG.replace(r#""dt":0.1"#, r#""dt":0.2"#)).carom("diff a b").exits(1).prints("dt  0.1 -> 0.2");
    logs(LOG.replace("0abc", "0abd"))
        .carom("diff a b")
        .exits(1)
        .prints("the final state differs")
        .prints("`--state FILE`");
}

#[test]
fn json_is_one_object() {
    let ran = logs(LOG.replace("2e-7", "1.0000002")).carom("diff a b --json").exits(1);
    let [report] = &json_lines(&ran.stdout)[..] else { panic!("{ran:?}") };
    assert_eq!(report["same"], false);
    assert_eq!(
        report["first"]["fields"],
        json!([{"field": "impulse", "a": 2e-7, "b": 1.0000002, "by": 1.0000002 - 2e-7}])
    );
    assert_eq!(report["first"]["b"]["line"], 2);
    assert_eq!(report["total"], json!({"missing": 0, "extra": 0, "changed": 1, "moved": 0}));
}

#[test]
fn a_bad_log_is_status_2_even_after_a_difference() {
    let cut = LOG.replace("2e-7", "3e-7").replace("finish", "pause");
    logs(cut).carom("diff a b").exits(2).says("b, line 13: the log is incomplete");
    logs(LOG.replace(r#""version":1"#, r#""version":2"#))
        .carom("diff b a")
        .exits(2)
        .says("b, line 1")
        .says("newer");
    logs(LOG).carom("diff a c").exits(2).says("cannot read c");
}

#[test]
fn bad_usage_is_status_2() {
    for arguments in ["a b --tolerance -1e-9", "a b --tolerance nan", "a b --time-tolerance inf", "- -", "a"]
    {
        logs(LOG).carom(&format!("diff {arguments}")).exits(2);
    }
}
