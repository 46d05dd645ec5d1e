//! A folder to run the program in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::npz::{self, Arrays};

/// One of each kind of thing, with gusts and a warm-up, small enough to run often.
const MEADOW: &str = r#"
duration = 1
warmup = 0.25
size = [64, 36]

[fields]
air = { kind = "wind", speed = [[0, 4], [1, 12]], gusts = 0.4 }
eddies = { kind = "curl", size = 10 }

[actors.man]
path = [[0, [-3, 0, 1]], [1, [1, 0, 1]]]

[trees.pole]
skeleton = "pole.csv"
wind = "air"

[flocks.gulls]
count = 50
steer = "air + eddies"

[hives.home]
at = [2, 4, 0]
count = 37
"#;

/// It starts with the files in tests/scenes, and meadow.toml.
pub struct Studio(TempDir);

/// How a run ended.
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Studio {
    pub fn new() -> Self {
        let studio = Self(TempDir::with_prefix("wildwind tést ").unwrap());
        for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes").read_dir().unwrap()
        {
            let entry = entry.unwrap();
            studio.write(entry.file_name(), fs::read(entry.path()).unwrap());
        }
        studio.write("meadow.toml", MEADOW);
        studio
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// What each file at the top of the folder holds, hidden ones too.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = self.0.path().read_dir().unwrap().map(Result::unwrap);
        let files = entries.filter(|entry| entry.path().is_file());
        let names = files.map(|entry| entry.file_name().into_string().unwrap());
        names.map(|name| (name.clone(), self.read(&name))).collect()
    }

    /// The program, with the words of `line` as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wildwind"));
        command.current_dir(&self.0).env("NO_COLOR", "1").args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    #[track_caller]
    pub fn stats(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --stats -")).succeeds().stdout).unwrap()
    }

    #[track_caller]
    pub fn arrays(&self, line: &str) -> Arrays {
        self.run(&format!("{line} -o arrays.npz")).succeeds();
        npz::read(&self.path("arrays.npz"))
    }
}

impl From<Output> for Outcome {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), stdout, stderr }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// Checks the status, and that the message has each of `phrases`.
    #[track_caller]
    pub fn fails(self, status: i32, phrases: &[&str]) {
        assert_eq!((self.status, &*self.stdout), (Some(status), ""), "{}", self.stderr);
        assert!(!self.stderr.contains("panicked"), "{}", self.stderr);
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no `{phrase}` in:\n{}", self.stderr);
        }
    }
}
