//! Results of the first release beside newer ones. Their fingerprints cannot be compared.

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, replace_once, write};

/// Grades `ada` and gives her result a fingerprint of the first release's kind.
fn old_class() -> Classroom {
    let room = Classroom::new();
    room.hand_in("ada", &Submission::second(&["word"]));
    room.grade(&[]).expect_status(0);
    let old = replace_once(
        &room.read("results/ada.json"),
        r#""tests":"2-"#,
        r#""tests":""#,
    );
    write(&room.out.join("results/ada.json"), old);
    room
}

fn add_bo(room: &Classroom) -> Run {
    Submission::second(&["coin"]).write_to(&room.course.root.join("bo"));
    let mut command = room
        .course
        .command(&["grade", "bo", "--one", "--no-sandbox", "--out"]);
    Run::of(command.arg(&room.out))
}

fn report(room: &Classroom) -> Run {
    let mut command = room.course.command(&["report"]);
    Run::of(command.arg(&room.out).arg("--out").arg(&room.out))
}

#[test]
fn an_old_result_with_the_same_rules_is_kept_with_a_warning() {
    let room = old_class();
    add_bo(&room)
        .expect_status(0)
        .expect_text("Kept 1 result from an earlier release");
    report(&room).expect_status(0);
    assert_eq!(
        [room.mark("ada"), room.mark("bo")],
        ["20 graded", "40 graded"]
    );

    let other = room
        .read("results/ada.json")
        .replace("repeated_vowels", "other");
    write(&room.out.join("results/ada.json"), other);
    report(&room)
        .expect_status(2)
        .expect_text("by different tests");
}

#[test]
fn an_old_result_with_other_rules_waits_to_be_graded_again() {
    let room = old_class();
    room.course
        .edit("tests/hidden/word.rs", "repeated_vowels", "other");
    add_bo(&room).expect_status(0).expect_text("is unfinished");
    assert_eq!(room.mark("ada"), " error");
    report(&room).expect_status(0);
    assert_eq!(room.mark("ada"), " error");
}
