//! Submissions that are added with `--one`, and what later runs do with them.

use std::fs;

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, write};

fn word() -> Submission {
    Submission::second(&["word"])
}

fn coin() -> Submission {
    Submission::second(&["coin"])
}

/// A graded class of one student, `ada`, who has 20 points.
fn class() -> Classroom {
    let room = Classroom::new();
    room.hand_in("ada", &word());
    room.grade(&[]).expect_status(0);
    room
}

/// Grades `submission` with `--one`, and then deletes it.
fn add(room: &Classroom, student: &str, submission: &Submission) -> Run {
    let path = room.course.outside.path().join(student);
    submission.write_to(&path);
    let mut command = room.course.command(&["grade", "--one"]);
    command.arg(&path).arg("--out").arg(&room.out);
    let run = Run::of(command.args((!cfg!(target_os = "linux")).then_some("--no-sandbox")));
    run.expect_status(0);
    fs::remove_dir_all(path).unwrap();
    run
}

#[test]
fn an_added_submission_survives_later_runs_and_is_regraded() {
    let room = class();
    let bug = "if word == \"x\" { return 1; }";
    add(&room, "bo", &word().prepend("word", "vowels", bug));
    room.grade(&[])
        .expect_status(0)
        .expect_text("not run again: 2 of 2");
    assert_eq!(room.mark("bo"), "20 graded");

    let test = "#[test]\nfn x() { assert_eq!(vowels(\"x\"), 0); }\n";
    room.course.append("tests/hidden/word.rs", test);
    room.grade(&[])
        .expect_status(0)
        .expect_text("Marks that changed (1):\n  bo: down 4, from 20 to 16 (word -4)");
    assert_eq!(
        [room.mark("ada"), room.mark("bo")],
        ["20 graded", "16 graded"]
    );

    let newer = room
        .read("added/bo.json")
        .replace("\"format\":1", "\"format\":2");
    write(&room.out.join("added/bo.json"), newer);
    room.grade(&[]).expect_status(2).expect_text("too new");
    write(&room.out.join("added/bo.json"), "{");
    room.grade(&[])
        .expect_status(2)
        .expect_text("bo.json is damaged");
    fs::remove_file(room.out.join("added/bo.json")).unwrap();
    room.grade(&[])
        .expect_status(0)
        .expect_text("has nothing from: bo.");
}

#[test]
fn a_replaced_submission_stays_replaced_until_a_newer_one_comes() {
    let room = class();
    add(&room, "ada", &coin()).expect_text("ada: up 20, from 20 to 40 (coin +40, word -20)");
    room.grade(&[])
        .expect_status(0)
        .expect_text("ada: graded the submission that was added with --one");
    assert_eq!(room.mark("ada"), "40 graded");

    room.hand_in("ada", &Submission::second(&["counter"]));
    room.grade(&[])
        .expect_status(0)
        .expect_text("Two submissions");
    assert_eq!(room.mark("ada"), "40 review");
    add(&room, "bo", &word());
    assert_eq!(room.mark("ada"), "40 review");

    write(
        &room.out.join("adjustments.csv"),
        "student,points,reason\nada,0,Seen.\n",
    );
    room.grade(&[]).expect_status(0);
    assert_eq!(room.mark("ada"), "40 graded");
    room.hand_in("ada", &Submission::second(&["purse"]));
    room.grade(&[]).expect_status(0);
    assert_eq!(room.mark("ada"), "40 review");

    fs::remove_file(room.out.join("added/ada.json")).unwrap();
    room.grade(&[]).expect_status(0);
    assert_eq!(room.mark("ada"), "60 graded");
}

#[test]
fn the_download_takes_over_once_it_has_the_same_code() {
    let room = class();
    add(&room, "bo", &coin());
    room.hand_in("bo", &coin());
    room.grade(&[])
        .expect_status(0)
        .expect_text("bo: the download's submission now counts");
    assert_eq!(room.mark("bo"), "40 graded");
    assert!(room.out.join("set-aside/added/bo.json").exists());
}

#[test]
fn adding_one_after_the_tests_have_changed_leaves_the_class_waiting() {
    let room = class();
    room.course.append("tests/hidden/word.rs", "// Changed.\n");
    add(&room, "bo", &coin()).expect_text("unfinished, with 1 submission not graded yet");
    assert_eq!([room.mark("ada"), room.mark("bo")], [" error", "40 graded"]);

    room.grade(&[])
        .expect_status(0)
        .expect_no_text("unfinished");
    assert_eq!(
        [room.mark("ada"), room.mark("bo")],
        ["20 graded", "40 graded"]
    );
}

#[test]
fn other_code_under_the_same_name_does_not_replace_an_added_submission_in_silence() {
    let (room, warning) = (class(), "submission: this replaces the submission");
    add(&room, "submission", &word()).expect_no_text(warning);
    add(&room, "submission", &word()).expect_no_text(warning);
    // It earns the same total, as two different students often do.
    let other = word().prepend("word", "vowels", "let _ = 1;");
    add(&room, "submission", &other).expect_text(warning);
}
