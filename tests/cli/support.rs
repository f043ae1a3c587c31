//! Running the binary in a folder of its own.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Each line of `text` as JSON.
pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

/// A temporary folder in which commands run.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A project that holds one file.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let project = Self::new();
        project.write(name, contents);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and any folder that it needs.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    /// The names in one of the project's folders, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `carom` with the words of `arguments`, not yet started.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs `carom` with the words of `arguments`.
    pub fn carom(&self, arguments: &str) -> Ran {
        Ran::from(&mut self.command(arguments))
    }

    /// A shell script in which `carom` is the binary, not yet started.
    #[cfg(unix)]
    pub fn script(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(&self.0).env("NO_COLOR", "1");
        let binaries = Path::new(env!("CARGO_BIN_EXE_carom")).parent().unwrap();
        command.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        command
    }

    /// As [`carom`](Self::carom), with `input` on standard input.
    pub fn carom_reading(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut command = self.command(arguments);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that refuses its arguments never reads.
        child.stdin.take().unwrap().write_all(input.as_ref()).ok();
        Ran::new(child.wait_with_output().unwrap())
    }
}

/// A command that has ended. Its checks chain, and show both streams when they fail.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    fn new(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        let holds = self.status == Some(status);
        self.check(holds, &format!("exit status {status}"))
    }

    /// Checks that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        let holds = self.stdout.contains(text);
        self.check(holds, &format!("{text:?} on standard output"))
    }

    /// Checks that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let holds = self.stderr.contains(text);
        self.check(holds, &format!("{text:?} on standard error"))
    }

    #[track_caller]
    pub fn warns_of_nothing(self) -> Self {
        let holds = !self.stderr.contains("warning");
        self.check(holds, "no warning")
    }

    #[track_caller]
    fn check(self, holds: bool, wanted: &str) -> Self {
        let Self { status, stdout, stderr } = &self;
        assert!(holds, "wanted {wanted}; status {status:?}\n--- stdout\n{stdout}--- stderr\n{stderr}");
        self
    }
}

impl From<&mut Command> for Ran {
    /// Runs the command to its end.
    fn from(command: &mut Command) -> Self {
        Self::new(command.output().unwrap())
    }
}

/// A bullet that hits a thin wall once, at time 0.00494 of 6 ticks, and then flies back.
pub const BULLET: &str = r#"(
    dimensions: 2,
    duration: 0.1,
    bodies: [
        (name: "bullet", shape: Ball(radius: 0.05), velocity: (1000, 0)),
        (name: "wall", kind: Static, shape: Box(size: (0.02, 4)), position: (5, 0)),
    ],
    expect: [],
)"#;

/// [`BULLET`] with `expectation` on line 8.
pub fn bullet_expecting(expectation: &str) -> String {
    BULLET.replace("expect: []", &format!("expect: [{expectation}]"))
}

/// A gas that hits something every tick or so, for as long as it is run.
pub const GAS: &str = r#"(
    dimensions: 2,
    ticks: 20,
    arena: (min: (0, 0), max: (20, 20)),
    bodies: [(name: "gas", shape: Ball(radius: 0.5), swarm: (count: 100, speed: 20))],
)"#;

/// `text` as git, editors and PowerShell save it on Windows.
pub fn resaved(text: &str) -> [Vec<u8>; 5] {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect();
    let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
    [crlf.into(), marked.into(), little, big, text.trim_end().into()]
}

/// Whether a trial of some other program succeeds. If not, it says that what needs it is skipped.
#[cfg(target_os = "linux")]
pub fn succeeds(words: &[&str]) -> bool {
    let works = Command::new(words[0]).args(&words[1..]).output().is_ok_and(|output| output.status.success());
    if !works {
        eprintln!("skipped a check, since `{}` does not work here", words.join(" "));
    }
    works
}
