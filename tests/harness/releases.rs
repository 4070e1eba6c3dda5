//! What users stored with each release, opened with today's program. The slow suite has more.

use std::fs;

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::Value;

use crate::release::Release;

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
