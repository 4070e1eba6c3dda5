//! A copy of the course in a temporary folder, and running `patience` in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_patience");

/// Each exercise's file, relative to a crate's `src`.
pub const FILES: [&str; 9] = [
    "klondike/card.rs",
    "klondike/pile_of_cards.rs",
    "klondike/deck_of_cards.rs",
    "klondike/over_pile.rs",
    "klondike/score_pile.rs",
    "klondike/game_of_cards.rs",
    "klondike/solitaire.rs",
    "clear_cell/game_model.rs",
    "clear_cell/clear_cell_game_model.rs",
];

pub struct TempCourse {
    /// The folder that holds `root`, with room for other files.
    pub outside: TempDir,
    pub root: PathBuf,
}

/// How a run of the program ended.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl TempCourse {
    /// The course with fresh stubs, whatever a learner has done to the project's own `exercises`.
    pub fn new() -> TempCourse {
        TempCourse::named("course")
    }

    pub fn named(folder: &str) -> TempCourse {
        let outside = TempDir::new().unwrap();
        let root = outside.path().join(folder);
        let parts = [
            "course.toml",
            "Cargo.lock",
            "exercises/Cargo.toml",
            "solutions",
            "tests/exercises.rs",
            "tests/solutions.rs",
            "tests/diagnoses.json",
            "tests/visible",
            "tests/hidden",
            "tests/mistakes",
            "tests/fixtures/second_solution",
        ];
        for part in parts {
            copy(&Path::new(PROJECT).join(part), &root.join(part));
        }
        let course = TempCourse { outside, root };
        course.run(&["stubs"]).expect_status(0);
        course
    }

    /// The course with the reference's files over the stubs.
    pub fn solved() -> TempCourse {
        let course = TempCourse::new();
        FILES.iter().for_each(|file| course.solve(file));
        course
    }

    pub fn solve(&self, file: &str) {
        self.write_work(file, &reference(file));
    }

    pub fn write_work(&self, file: &str, source: &str) {
        self.write(&format!("exercises/src/{file}"), source);
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(&self.root.join(path), content);
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Replaces the one `old` in a file of the course.
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        self.write(path, replace_once(&self.read(path), old, new));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        command_in(&self.root, arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        Run {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn expect_status(&self, status: i32) -> &Run {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// On standard output or standard error.
    #[track_caller]
    pub fn expect_text(&self, text: &str) -> &Run {
        let all = format!("{}\n{}", self.stdout, self.stderr);
        assert!(all.contains(text), "`{text}` is not in:\n{all}");
        self
    }
}

/// One cache for all tests, so that the dependencies are built once.
pub fn cache() -> PathBuf {
    let chosen = std::env::var_os("PATIENCE_CACHE").map(PathBuf::from);
    chosen.unwrap_or_else(|| Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
}

pub fn command_in(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command
        .args(arguments)
        .current_dir(folder)
        .env("PATIENCE_CACHE", cache());
    command
}

pub fn reference(file: &str) -> String {
    project_file(&format!("solutions/src/{file}"))
}

pub fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(PROJECT).join(path))
        .unwrap()
        .replace("\r\n", "\n")
}

#[track_caller]
pub fn replace_once(source: &str, old: &str, new: &str) -> String {
    assert_eq!(source.matches(old).count(), 1, "`{old}` must stand once");
    source.replace(old, new)
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Copies a file, or a folder with all that is in it.
pub fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        return write(to, fs::read(from).unwrap());
    }
    for entry in fs::read_dir(from).unwrap() {
        let name = entry.unwrap().file_name();
        copy(&from.join(&name), &to.join(&name));
    }
}

/// The programs that are running from inside `folder`, where the system can tell.
pub fn processes_in(folder: &Path) -> Vec<String> {
    let folder = folder.canonicalize().unwrap();
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let programs = processes.filter_map(|process| fs::read_link(process.path().join("exe")).ok());
    let inside = programs.filter(|program| program.starts_with(&folder));
    inside
        .map(|program| program.display().to_string())
        .collect()
}
