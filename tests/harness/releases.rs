//! What users stored with each release, opened with today's program.

use std::fs;
use std::path::{Path, PathBuf};

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::Value;
use tempfile::TempDir;

use crate::fixture::{PROJECT, Run, command_in, copy};

/// A complete copy of a release's folder in `tests/fixtures`.
struct Release(TempDir);

impl Release {
    fn unpack(name: &str) -> Release {
        let stored = Path::new(PROJECT).join(format!("tests/fixtures/{name}_release"));
        let release = Release(TempDir::new().unwrap());
        copy(&stored, release.0.path());
        for line in release.read("copies.txt").lines() {
            let (to, from) = line.split_once(' ').unwrap();
            copy(&stored.join(from), &release.path(to));
        }
        release
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Runs `patience` in `folder`, with the arguments in `line`.
    fn run(&self, folder: &str, line: &str) -> Run {
        let arguments: Vec<&str> = line.split_whitespace().collect();
        Run::of(&mut command_in(&self.path(folder), &arguments))
    }
}

/// Fields may be added to a format, but none may be removed or changed.
#[track_caller]
fn assert_extends(new: &Value, old: &Value) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (key, old) in old {
                let new = new.get(key).unwrap_or_else(|| panic!("`{key}` is gone"));
                assert_extends(new, old);
            }
        }
        (Value::Array(new), Value::Array(old)) => {
            assert_eq!(new.len(), old.len());
            for (new, old) in new.iter().zip(old) {
                assert_extends(new, old);
            }
        }
        _ => assert_eq!(new, old),
    }
}

#[rstest]
fn every_command_and_flag_is_still_there(#[values("first", "second")] name: &str) {
    let release = Release::unpack(name);
    for line in release.read("commands.txt").lines() {
        let (command, flags) = line.split_once(':').unwrap();
        let help = release.run("", &format!("{} --help", &command["patience".len()..]));
        let words: Vec<&str> = help
            .expect_status(0)
            .stdout
            .split([' ', ',', '\n'])
            .collect();
        for flag in flags.split_whitespace() {
            assert!(words.contains(&flag), "`{command}` has lost {flag}");
        }
    }
}

#[test]
fn a_started_handout_keeps_its_verdicts_and_its_hints() {
    let release = Release::unpack("first");
    let check = release.run("handout", "check --json");
    assert_extends(
        &serde_json::from_str(&check.expect_status(1).stdout).unwrap(),
        &serde_json::from_str(&release.read("check.json")).unwrap(),
    );
    let hint = release.run("handout", "hint");
    hint.expect_status(0)
        .expect_text("Hint 2 of 3 for game_model");
}

#[test]
fn update_takes_a_handout_to_the_current_course() {
    let release = Release::unpack("first");
    let work = "handout/exercises/src/clear_cell/game_model.rs";
    let before = release.read(work);
    let current = release.path("current").display().to_string();
    Run::of(&mut command_in(Path::new(PROJECT), &["handout", &current])).expect_status(0);

    release.run("handout", "update ../current").expect_status(0);

    assert_eq!(release.read(work), before);
    assert_eq!(
        release.read("handout/course.toml"),
        release.read("current/course.toml")
    );
    let check = release.run("handout", "check card");
    check.expect_status(1).expect_text("Not written yet");
    // The hints for the failing function come first, and then the file's go on where they were.
    let mut hints = (0..5).map(|_| release.run("handout", "hint game_model"));
    let hint = hints.find(|it| it.expect_status(0).stdout.contains("for game_model"));
    hint.unwrap().expect_text("Hint 2 of 3 for game_model");
}

#[rstest]
fn a_course_still_verifies(#[values("first", "second")] name: &str) {
    Release::unpack(name)
        .run("course", "verify")
        .expect_status(0);
}

#[test]
fn a_course_and_a_handout_still_replay() {
    let release = Release::unpack("first");
    fs::write(
        release.path("game"),
        "clear-cell board RR/.G\nclick 0 0\nshow",
    )
    .unwrap();
    let in_course = release.run("course", "replay ../game --code solutions");
    in_course.expect_status(0).expect_text("Score: 2");

    let finished = release.path("course/solutions/src");
    copy(&finished, &release.path("handout/exercises/src"));
    let in_handout = release.run("handout", "replay ../game");
    assert_eq!(in_handout.expect_status(0).stdout, in_course.stdout);
}

#[test]
fn results_and_adjustments_give_the_same_reports() {
    let release = Release::unpack("first");
    let reports = ["grades.csv", "feedback/502.txt", "feedback/503.txt"];
    let read = || reports.map(|name| release.read(&format!("marks/{name}")));
    let before = read();
    fs::remove_dir_all(release.path("marks/feedback")).unwrap();
    fs::write(release.path("marks/grades.csv"), "").unwrap();

    release.run("", "report marks --out marks").expect_status(0);

    assert_eq!(read(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn grading_again_keeps_every_mark_and_adjustment() {
    let release = Release::unpack("first");
    let before = release.read("marks/grades.csv");
    let options = "--course course --out marks --assignment clear-cell";

    let grade = release.run("", &format!("grade class {options}"));

    grade.expect_status(0);
    assert_eq!(release.read("marks/grades.csv"), before);
    // This student fails the comparison with the reference, which needs the built-in driver.
    assert!(
        release
            .read("marks/results/502.json")
            .contains("\"differs\"")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn adding_one_submission_keeps_the_earlier_results() {
    let release = Release::unpack("first");
    let before = release.read("marks/grades.csv");
    copy(
        &release.path("handout/exercises"),
        &release.path("sample-late"),
    );
    let options = "--course course --out marks --assignment clear-cell";

    let grade = release.run("", &format!("grade sample-late --one {options}"));

    grade.expect_status(0);
    let after = release.read("marks/grades.csv");
    assert!(after.starts_with(&before), "{after}");
    assert_eq!(after.lines().count(), before.lines().count() + 1);
}

#[test]
fn a_started_crate_keeps_its_verdicts_and_takes_an_update() {
    let release = Release::unpack("second");
    let expected = serde_json::from_str(&release.read("check.json")).unwrap();
    let check = || {
        let run = release.run("handout", "check --json");
        serde_json::from_str(&run.expect_status(1).stdout).unwrap()
    };
    assert_extends(&check(), &expected);

    release.run("course", "handout ../current").expect_status(0);
    release.run("handout", "update ../current").expect_status(0);

    assert_extends(&check(), &expected);
}

#[cfg(target_os = "linux")]
#[test]
fn teams_typed_marks_and_added_work_give_the_same_marks() {
    let release = Release::unpack("second");
    let before = release.read("marks/grades.csv");
    let grade = "grade class --course course --out marks --assignment lab1";

    for line in ["report marks --out marks", grade] {
        release.run("", line).expect_status(0);
        assert_eq!(release.read("marks/grades.csv"), before, "{line}");
    }
}
