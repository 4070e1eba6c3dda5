//! A rule's own weight and time limit, and what an exercise allows.

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, assert_has, assert_lacks, command_in, contents, write};

const WORD: &str = "name = \"word\"\n";

fn set(room: &Classroom, keys: &str) {
    room.course
        .edit("course.toml", WORD, &format!("{WORD}{keys}\n"));
}

#[test]
fn weights_share_the_points_alike_in_marks_feedback_and_the_handout() {
    let room = Classroom::new();
    let wrong = Submission::second(&["word"]).edit("word", "{}!", "{}?");
    room.hand_in("sam", &wrong);
    room.grade(&[]).expect_status(0);
    assert_eq!(room.mark("sam"), "15 graded");

    let weights =
        "rules.a_shout_is_in_capitals.weight = 6\nrules.repeated_vowels_all_count.weight = 2";
    set(&room, weights);
    room.grade(&[]).expect_status(0);
    assert_eq!(room.mark("sam"), "8 graded");
    assert_has(&room.read("feedback/sam.txt"), "Lost 12: ");

    let handout = room.course.hand_out("handout", None);
    assert_lacks(&contents(&handout)["course.toml"], "repeated_vowels");
    write(
        &handout.join("exercises/src/tools/word.rs"),
        &wrong.0["tools/word.rs"],
    );
    Run::of(&mut command_in(&handout, &["list"])).expect_text(" 5 / 20");
}

#[test]
fn a_rule_has_its_own_time_and_an_exercise_its_own_allowance() {
    let room = Classroom::new();
    // Each of the rule's two calls takes longer than the course allows for a whole test.
    let sleep = "std::thread::sleep(std::time::Duration::from_millis(600));";
    let slow = Submission::second(&["word"]).prepend("word", "shouted", sleep);
    let reading = Submission::second(&["word"]).append("word", "use std::{env, fs};");
    room.hand_in("slow", &slow);
    room.hand_in("reading", &reading);
    set(
        &room,
        "allow = ['std::fs']\nrules.a_shout_is_in_capitals.test_seconds = 60",
    );
    room.grade(&["--assignment=tools"]).expect_status(0);
    assert_has(&room.reasons("reading"), "uses `std::env`");
    assert!(!room.reasons("reading").contains("std::fs"));
    assert_eq!(room.mark("slow"), "20 graded");
}

#[test]
fn a_misspelt_rule_or_allowance_stops_the_run() {
    let room = Classroom::new();
    room.hand_in("sam", &Submission::second(&["word"]));
    set(&room, "rules.a_shout_is_in_capital.weight = 2");
    room.grade(&[])
        .expect_status(2)
        .expect_text("`a_shout_is_in_capitals`");
    set(&room, "allow = ['fs']");
    room.grade(&[])
        .expect_status(2)
        .expect_text("`fs` cannot be allowed");
}
