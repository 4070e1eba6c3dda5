//! Running `patience grade` a second time, and the grader's own faults.

use std::process::Stdio;

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, wait_until, write};

const TOOLS: &str = "--assignment=tools";

fn word() -> Submission {
    Submission::second(&["word"])
}

/// Students `s0`, `s1` and so on, who each hand in a right `word`, which is worth 20.
fn class_of(size: usize) -> Classroom {
    let room = Classroom::new();
    for number in 0..size {
        let work = word().append("word", &format!("// {number}"));
        room.hand_in(&format!("s{number}"), &work);
    }
    room
}

fn grade_without_compiler(room: &Classroom) -> Run {
    Run::of(
        room.command(&[TOOLS])
            .env("RUSTC", room.class.join("no-rustc")),
    )
}

#[test]
fn only_what_changed_is_run_again() {
    let room = class_of(2);
    room.grade(&[TOOLS]).expect_status(0);
    room.course
        .edit("course.toml", "points = 20", "points = 7.5");
    room.grade(&[TOOLS])
        .expect_status(0)
        .expect_text("Unchanged, and not run again: 2 of 2");
    assert_eq!(room.mark("s0"), "7.5 graded");

    let bug = "if word.len() == 1 { return word.into(); }";
    let work = word().prepend("word", "shouted", bug);
    room.hand_in(
        "s1",
        &work.prepend("word", "reversed", "return word.into();"),
    );
    room.grade(&[TOOLS])
        .expect_status(0)
        .expect_text("Unchanged, and not run again: 1 of 2");
    assert_eq!(room.mark("s1"), "5.63 graded");

    room.course.append(
        "tests/hidden/word.rs",
        "#[test]\nfn one_letter() { assert!(subject::tools::word::shouted(\"a\") == \"A!\") }\n",
    );
    room.grade(&[TOOLS])
        .expect_status(0)
        .expect_no_text("Unchanged, and not run again");
    assert_eq!(
        [room.mark("s0"), room.mark("s1")],
        ["7.5 graded", "4.5 graded"]
    );
    assert_eq!(room.losses("s1")[1], ["word", "one_letter", "assertion"]);
}

#[test]
fn a_killed_run_is_resumed_and_gives_the_same_marks() {
    let room = class_of(4);
    // The code of s2 waits for a file, so the run cannot end before it is killed.
    let go_on = room.course.outside.path().join("go-on");
    let wait = format!(
        "while !std::fs::exists({go_on:?}).unwrap() {{ std::thread::sleep(std::time::Duration::from_millis(10)); }}"
    );
    room.hand_in("s2", &word().prepend("word", "vowels", &wait));
    room.course
        .edit("course.toml", "test_seconds = 0.5", "test_seconds = 600");
    let options = [TOOLS, "--jobs", "1", "--no-sandbox"];
    let mut run = room
        .command(&options)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("s1 is graded", || {
        assert_eq!(run.try_wait().unwrap(), None);
        room.out.join("results/s1.json").exists()
    });
    run.kill().unwrap();
    run.wait().unwrap();

    write(&go_on, "");
    write(&room.out.join("results/s0.json"), "{\"format\": 1, \"stu");
    room.grade(&options)
        .expect_status(0)
        .expect_text("Unchanged, and not run again: 1 of 4");
    assert_eq!(
        ["s0", "s1", "s2", "s3"].map(|student| room.mark(student)),
        ["20 graded", "20 graded", "20 review", "20 graded"]
    );
}

#[test]
fn a_fault_of_the_grader_is_never_a_zero_and_never_a_mark_for_earlier_work() {
    let room = class_of(2);
    grade_without_compiler(&room)
        .expect_status(2)
        .expect_text("Install Rust");
    assert_eq!(room.mark("s0"), " error");
    room.grade(&[TOOLS]).expect_status(0);

    room.hand_in("s1", &Submission::reference().only(&["counter"]));
    grade_without_compiler(&room).expect_status(2);
    assert_eq!([room.mark("s0"), room.mark("s1")], ["20 graded", " error"]);
    room.grade(&[TOOLS]).expect_status(0);
    assert_eq!(
        [room.mark("s0"), room.mark("s1")],
        ["20 graded", "30 graded"]
    );
}

#[test]
fn no_result_is_lost_to_another_download_assignment_or_release() {
    let room = class_of(2);
    room.grade(&[]).expect_status(0);
    room.grade(&["--assignment", "tools"]).expect_status(0);
    room.grade(&["--assignment", "money"])
        .expect_status(2)
        .expect_text("holds the results of the assignment `tools`");

    std::fs::rename(room.class.join("s1"), room.course.root.join("late")).unwrap();
    room.grade(&[])
        .expect_status(0)
        .expect_text("has nothing from: s1");
    assert!(room.out.join("set-aside/s1.json").exists());
    assert_eq!(room.read("grades.csv").lines().count(), 2);

    let out = room.out.to_str().unwrap();
    room.course
        .run(&["grade", "late", "--one", "--no-sandbox", "--out", out])
        .expect_status(0);
    assert_eq!(
        [room.mark("s0"), room.mark("late")],
        ["20 graded", "20 graded"]
    );
    assert_eq!(room.result("late")["confinement"], "none");

    write(&room.out.join("results/s0.json"), r#"{"format": 99}"#);
    room.grade(&[]).expect_status(2).expect_text("too new");
}
