//! `carom completions`.

use clap::Command;
use clap_complete::Shell;

use super::{Outcome, Status, terminal};

const EXAMPLES: &str = "\
Examples:
  carom completions bash > ~/.local/share/bash-completion/completions/carom
  carom completions fish > ~/.config/fish/completions/carom.fish";

/// Print a script that completes carom's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: &Args, carom: &Command) -> Outcome {
    // The scripts would offer hidden commands too.
    let shown = carom.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut offered = Command::new("carom").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut offered, "carom", &mut script);
    terminal::print(String::from_utf8(script)?.trim_end())?;
    Ok(Status::Passed)
}
