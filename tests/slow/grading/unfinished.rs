//! Reports after a run that was killed.

use std::process::Stdio;

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, assert_has, wait_until, write};

const OPTIONS: [&str; 3] = ["--jobs=1", "--no-sandbox", "--assignment=tools"];

/// Runs `grade`, and kills it when it comes to the student `s2`, whose code waits for that.
fn kill_at_s2(room: &Classroom) {
    let [started, go_on] = ["started", "go-on"].map(|it| room.course.outside.path().join(it));
    let wait = format!(
        "std::fs::write({started:?}, \"\").unwrap();
         while !std::fs::exists({go_on:?}).unwrap() {{
             std::thread::sleep(std::time::Duration::from_millis(10));
         }}"
    );
    room.hand_in(
        "s2",
        &Submission::second(&["word"]).prepend("word", "vowels", &wait),
    );
    let mut run = room
        .command(&OPTIONS)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("s2 is being graded", || {
        assert_eq!(run.try_wait().unwrap(), None);
        started.exists()
    });
    run.kill().unwrap();
    run.wait().unwrap();
    write(&go_on, "");
}

fn class_of(students: &[&str]) -> Classroom {
    let room = Classroom::new();
    room.course
        .edit("course.toml", "test_seconds = 0.5", "test_seconds = 600");
    for student in students {
        // The same code would be run only once.
        let work = Submission::second(&["word"]).append("word", &format!("// {student}"));
        room.hand_in(student, &work);
    }
    room
}

fn report(room: &Classroom, options: &[&str]) -> Run {
    let mut command = room.course.command(&["report"]);
    Run::of(
        command
            .arg(&room.out)
            .arg("--out")
            .arg(&room.out)
            .args(options),
    )
}

#[test]
fn those_not_reached_have_not_handed_in_nothing() {
    let room = class_of(&["s1", "s3"]);
    kill_at_s2(&room);
    room.course.write(
        "export.csv",
        "Student,ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,100\n\
         One,1,s1,A,\nTwo,2,s2,A,7\nThree,3,s3,A,\n",
    );

    report(
        &room,
        &["--gradebook", "export.csv", "--id-column", "SIS Login ID"],
    )
    .expect_status(0)
    .expect_text("s2, s3: Handed in, but not graded yet")
    .expect_no_text("nothing");

    let marks = ["s1", "s2", "s3"].map(|student| room.mark(student));
    assert_eq!(marks, ["20 graded", " error", " error"]);
    assert!(
        room.read("gradebook.csv")
            .ends_with("100\nOne,1,s1,A,66.67\n")
    );
    assert_has(&room.reasons("s3"), "not graded yet");
    assert_has(&room.read("feedback/s3.txt"), "is still to be graded");
}

#[test]
fn a_killed_regrade_shows_no_outdated_mark_and_forgets_no_change() {
    let room = class_of(&["s1", "s2", "s3", "s4"]);
    room.grade(&OPTIONS).expect_status(0);
    for student in ["s1", "s3"] {
        room.hand_in(student, &Submission::second(&["counter"]));
    }
    kill_at_s2(&room);

    assert!(!room.out.join("feedback.zip").exists());
    report(&room, &[])
        .expect_status(0)
        .expect_text("s1: up 10, from 20 to 30 (counter +10)");
    let marks = ["s1", "s3", "s4"].map(|student| room.mark(student));
    assert_eq!(marks, ["30 graded", " error", "20 graded"]);

    room.grade(&OPTIONS)
        .expect_status(0)
        .expect_text("s3: up 10, from 20 to 30 (counter +10)")
        .expect_no_text("not graded yet");
}
