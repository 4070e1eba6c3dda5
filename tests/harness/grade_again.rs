//! Running `patience grade` a second time, and its own faults.

use std::process::Stdio;

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, write};

fn class_of(size: usize) -> Classroom {
    let room = Classroom::new();
    for number in 0..size {
        room.hand_in(
            &format!("s{number}"),
            &Submission::second(&["game_of_cards"])
                .ending("game_of_cards", &format!("// {number}")),
        );
    }
    room
}

fn grade_without_compiler(room: &Classroom) -> Run {
    Run::of(room.command(&[]).env("RUSTC", room.class.join("no-rustc")))
}

#[test]
fn only_what_changed_is_run_again() {
    let room = class_of(2);
    room.grade(&[]).expect_status(0);
    room.course
        .edit("course.toml", "points = 5", "points = 7.5");
    room.grade(&[])
        .expect_text("Unchanged, and not run again: 2 of 2");
    assert_eq!(room.mark("s0"), "7.5 graded");

    room.hand_in(
        "s1",
        &Submission::second(&["game_of_cards"]).starting(
            "game_of_cards",
            "is_won",
            "return false;",
        ),
    );
    room.grade(&[])
        .expect_text("Unchanged, and not run again: 1 of 2");
    assert_ne!(room.mark("s1"), room.mark("s0"));

    let tests = room.course.read("tests/hidden/game_of_cards.rs");
    room.course.write(
        "tests/hidden/game_of_cards.rs",
        tests + "#[test]\nfn nobody_passes() { panic!() }\n",
    );
    assert!(
        !room
            .grade(&[])
            .expect_status(0)
            .stdout
            .contains("Unchanged")
    );
    assert_eq!(
        room.losses("s0"),
        [["game_of_cards", "nobody_passes", "assertion"]]
    );
}

#[test]
fn a_killed_run_goes_on_to_the_same_marks() {
    let room = class_of(5);
    let mut run = room
        .command(&["--jobs", "1"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while !room.out.join("results/s1.json").exists() {
        assert_eq!(run.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    write(&room.out.join("results/s0.json"), "{\"format\": 1, \"stu");
    room.grade(&[])
        .expect_status(0)
        .expect_text("Unchanged, and not run again");
    for number in 0..5 {
        assert_eq!(room.mark(&format!("s{number}")), "5 graded");
    }
}

#[test]
fn a_fault_of_the_grader_is_never_a_zero_and_never_replaces_a_mark() {
    let room = class_of(2);
    grade_without_compiler(&room)
        .expect_status(2)
        .expect_text("Install Rust");
    assert_eq!(room.mark("s0"), " error");
    room.grade(&[]).expect_status(0);

    room.hand_in("s1", &Submission::second(&["game_model"]));
    grade_without_compiler(&room).expect_status(2);
    assert_eq!([room.mark("s0"), room.mark("s1")], ["5 graded", "5 review"]);
    room.grade(&[]).expect_status(0);
    assert_eq!(
        [room.mark("s0"), room.mark("s1")],
        ["5 graded", "15 graded"]
    );
}

#[test]
fn no_result_is_lost_to_another_download_assignment_or_release() {
    let room = class_of(2);
    room.grade(&[]).expect_status(0);
    room.grade(&["--assignment", "klondike"])
        .expect_status(2)
        .expect_text("holds the results of the whole course");

    std::fs::rename(room.class.join("s1"), room.course.root.join("late")).unwrap();
    room.grade(&[])
        .expect_status(0)
        .expect_text("Moved 1 earlier result");
    assert!(room.out.join("set-aside/s1.json").exists());
    assert_eq!(room.read("grades.csv").lines().count(), 2);

    let out = room.out.to_str().unwrap();
    room.course
        .run(&["grade", "late", "--one", "--no-sandbox", "--out", out])
        .expect_status(0);
    assert_eq!(
        [room.mark("s0"), room.mark("late")],
        ["5 graded", "5 graded"]
    );
    assert_eq!(room.result("late")["confinement"], "none");

    write(&room.out.join("results/s0.json"), r#"{"format": 99}"#);
    room.grade(&[]).expect_status(2).expect_text("too new");
}
