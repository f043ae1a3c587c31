//! Help, the version and bad usage.

use crate::support::Project;

#[test]
fn help_has_examples_and_the_exit_statuses() {
    Project::new().carom("--help").exits(0).prints("Examples:").prints("Exit status:");
}

#[test]
fn the_version_is_the_crates() {
    Project::new().carom("--version").exits(0).prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn bad_usage_is_status_2() {
    Project::new().carom("").exits(2).says("Usage:");
    Project::new().carom("frobnicate").exits(2).says("frobnicate");
}

#[test]
fn completions_offer_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let ran = Project::new()
            .carom(&format!("completions {shell}"))
            .exits(0)
            .prints("verify")
            .prints("state-every");
        assert!(!ran.stdout.contains("worker"), "{shell}");
    }
    Project::new().carom("completions dos").exits(2).says("bash");
}
