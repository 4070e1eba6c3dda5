//! A copy of a course in a temporary folder, and running `patience` in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use walkdir::WalkDir;

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_patience");
/// Relative to the project. Its README lists the exercises, with their points and rules.
pub const TINY_COURSE: &str = "tests/fixtures/tiny_course";

/// The file of each exercise of the tiny course, relative to a crate's `src`.
pub const FILES: [&str; 4] = [
    "money/coin.rs",
    "money/purse.rs",
    "tools/word.rs",
    "tools/counter.rs",
];

/// The same for the real course.
pub const REAL_FILES: [&str; 9] = [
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

/// Only a test that fails waits this long. It leaves time for a first build on a busy machine.
pub const GIVE_UP_AFTER: Duration = Duration::from_secs(240);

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
    /// The tiny course, with fresh stubs.
    pub fn new() -> TempCourse {
        let course = TempCourse::of(&["Cargo.lock", "tests/exercises.rs", "tests/solutions.rs"]);
        copy(&Path::new(PROJECT).join(TINY_COURSE), &course.root);
        course.run(&["stubs"]).expect_status(0);
        course
    }

    /// The real course, with fresh stubs, whatever a learner has done to the project's `exercises`.
    pub fn real() -> TempCourse {
        let course = TempCourse::of(&[
            "course.toml",
            "Cargo.lock",
            "exercises/Cargo.toml",
            "solutions",
            "tests/exercises.rs",
            "tests/solutions.rs",
            "tests/warm_ups.rs",
            "tests/diagnoses.json",
            "tests/visible",
            "tests/hidden",
            "tests/bugs",
            "tests/drivers",
            "tests/mistakes",
            "tests/fixtures/second_solution",
        ]);
        course.run(&["stubs"]).expect_status(0);
        course
    }

    /// A folder `course` with copies of these files and folders of the project.
    fn of(paths: &[&str]) -> TempCourse {
        let outside = TempDir::new().unwrap();
        let root = outside.path().join("course");
        for path in paths {
            copy(&Path::new(PROJECT).join(path), &root.join(path));
        }
        TempCourse { outside, root }
    }

    /// Gives the course's folder another name.
    pub fn renamed(mut self, name: &str) -> TempCourse {
        let root = self.root.with_file_name(name);
        fs::rename(&self.root, &root).unwrap();
        self.root = root;
        self
    }

    /// Puts the reference in place of every stub.
    pub fn solved(self) -> TempCourse {
        for file in FILES.iter().chain(&REAL_FILES) {
            if self.root.join("exercises/src").join(file).exists() {
                self.solve(file);
            }
        }
        self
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

    /// Replaces `old`, which must occur once, in a file of the course.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        self.write(path, replace_once(&self.read(path), old, new));
    }

    /// Adds `text` to the end of a file of the course.
    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// Gives every file the line ends of Windows.
    pub fn use_crlf(&self) {
        for (path, text) in contents(&self.root) {
            self.write(&path, text.replace("\r\n", "\n").replace('\n', "\r\n"));
        }
    }

    /// Writes a handout beside the course, and returns its path.
    pub fn hand_out(&self, name: &str, assignment: Option<&str>) -> PathBuf {
        let path = self.outside.path().join(name);
        let mut command = self.command(&["handout"]);
        command.arg(&path);
        command.args(assignment.iter().flat_map(|name| ["--assignment", name]));
        Run::of(&mut command).expect_status(0);
        path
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

    /// Checks that `text` is on standard output or standard error.
    #[track_caller]
    pub fn expect_text(&self, text: &str) -> &Run {
        assert_has(&format!("{}\n{}", self.stdout, self.stderr), text);
        self
    }

    /// Checks that `text` is on neither. Check the status too, as a run that fails prints little.
    #[track_caller]
    pub fn expect_no_text(&self, text: &str) -> &Run {
        assert_lacks(&format!("{}\n{}", self.stdout, self.stderr), text);
        self
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "`{part}` is in:\n{text}");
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

/// The reference of an exercise's file, from whichever course has it.
pub fn reference(file: &str) -> String {
    project_file(&format!("{}/solutions/src/{file}", course_of(file)))
}

/// The second solution of an exercise's file, from whichever course has it.
pub fn second_solution(file: &str) -> String {
    project_file(&format!(
        "{}/tests/fixtures/second_solution/{file}",
        course_of(file)
    ))
}

fn course_of(file: &str) -> &'static str {
    if FILES.contains(&file) {
        TINY_COURSE
    } else {
        "."
    }
}

pub fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(PROJECT).join(path))
        .unwrap()
        .replace("\r\n", "\n")
}

#[track_caller]
pub fn replace_once(source: &str, old: &str, new: &str) -> String {
    assert_eq!(source.matches(old).count(), 1, "`{old}` must occur once");
    source.replace(old, new)
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Writes a shell script that can be run.
#[cfg(unix)]
pub fn write_script(path: &Path, commands: &str) {
    // Another process writes the file. If this one had it open while another test started a process,
    // that process would hold it open for a moment, and running it would fail with "Text file busy".
    let draft = path.with_extension("draft");
    write(&draft, format!("#!/bin/sh\n{commands}\n"));
    Run::of(Command::new("install").arg(&draft).arg(path)).expect_status(0);
    fs::remove_file(draft).unwrap();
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

/// The text of every file below `folder`, by its path there. Builds are left out.
pub fn contents(folder: &Path) -> BTreeMap<String, String> {
    let entries = WalkDir::new(folder).into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != "target");
    let files = entries.map(Result::unwrap).filter(|it| it.path().is_file());
    files
        .map(|file| {
            let path = file.path().strip_prefix(folder).unwrap().to_string_lossy();
            let bytes = fs::read(file.path()).unwrap();
            let text = String::from_utf8_lossy(&bytes).into_owned();
            (path.replace('\\', "/"), text)
        })
        .collect()
}

/// Cargo, with one target folder for all tests, so that dependencies are built once.
pub fn cargo(folder: &Path, arguments: &[&str]) -> Run {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("courses");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments).current_dir(folder);
    // No build is used twice or debugged, and each is quicker so.
    cargo.envs([
        ("CARGO_INCREMENTAL", "0"),
        ("CARGO_PROFILE_DEV_DEBUG", "false"),
    ]);
    Run::of(cargo.env("CARGO_TARGET_DIR", target))
}

/// Runs `cargo test` on one package, whose tests may fail, or not compile.
pub fn cargo_test(folder: &Path, package: &str, arguments: &[&str]) -> Run {
    // To cargo, the same package in two copies of a course is one build. So tests take turns, and
    // each removes what the one before has built.
    let turn =
        fs::File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("courses.lock")).unwrap();
    turn.lock().unwrap();
    cargo(folder, &["clean", "--locked", "-p", package]).expect_status(0);
    cargo(
        folder,
        &[&["test", "--locked", "-p", package], arguments].concat(),
    )
}

/// The programs that are running from inside `folder`. Only Linux can tell.
pub fn processes_in(folder: &Path) -> Vec<String> {
    let folder = folder.canonicalize().unwrap();
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let programs = processes.filter_map(|process| fs::read_link(process.path().join("exe")).ok());
    let inside = programs.filter(|program| program.starts_with(&folder));
    inside
        .map(|program| program.display().to_string())
        .collect()
}

/// Waits until `condition` holds. Once it does, it must go on holding, or a slow test could miss it.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + GIVE_UP_AFTER;
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
