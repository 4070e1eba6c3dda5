//! The control run: a fault of the course or the machine must never cost a student a point.

use std::fs;

use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, contents};

fn class() -> Classroom {
    let room = Classroom::new();
    room.hand_in("ada", &Submission::second(&["coin", "word"]));
    room
}

#[rstest]
#[case::typo_in_a_hidden_test(
    "tests/hidden/word.rs",
    "#[test]\nfn typo() { vowels(\"a\").valeu(); }\n",
    &["tests/hidden/word.rs:12", "valeu"]
)]
#[case::wrong_hidden_test(
    "tests/hidden/word.rs",
    "#[test]\nfn wrong() { assert_eq!(vowels(\"a\"), 2); }\n",
    &["tests/hidden/word.rs:12: the test `wrong` fails"]
)]
#[case::test_that_is_too_slow(
    "tests/hidden/word.rs",
    "#[test]\nfn slow() { while vowels(\"a\") == 1 {} }\n",
    &["tests/hidden/word.rs:12", "the limit on time"]
)]
#[case::typo_in_given_code(
    "solutions/src/money/errors.rs",
    "fn oops() -> u8 { \"x\" }\n",
    &["solutions/src/money/errors.rs:14"]
)]
#[case::typo_in_the_reference(
    "solutions/src/tools/word.rs",
    "fn oops() -> u8 { \"x\" }\n",
    &["solutions/src/tools/word.rs:20"]
)]
#[case::test_that_needs_an_exercise_which_is_left_out(
    "tests/hidden/word.rs",
    "#[test]\nfn both() { assert_eq!(subject::tools::Counter::default().value(), 0); }\n",
    &["tests/hidden/word.rs:12", "`builds_on`"]
)]
#[case::stub_that_does_not_compile(
    "solutions/src/money/coin.rs",
    "pub fn all() -> impl Iterator<Item = u32> {\n    // stub: todo!(\"list them\")\n    0..1\n}\n",
    &["do not compile with the stubs", "solutions/src/money/coin.rs"]
)]
fn a_fault_in_the_course_is_named_and_replaces_no_mark(
    #[case] file: &str,
    #[case] fault: &str,
    #[case] words: &[&str],
) {
    let room = class();
    room.grade(&[]).expect_status(0);
    let before = contents(&room.out);

    room.course.append(file, fault);
    let run = room.grade(&[]);

    run.expect_status(2).expect_text("no mark was written");
    for word in words {
        run.expect_text(word);
    }
    assert_eq!(contents(&room.out), before);
}

/// Otherwise a right `purse` would earn nothing when it is handed in without `coin`.
#[test]
fn a_missing_builds_on_is_named_even_if_the_reference_shows_what_it_needs() {
    let room = class();
    room.course
        .edit("course.toml", "builds_on = [\"coin\"]\n", "");
    room.grade(&[])
        .expect_status(2)
        .expect_text("tests of purse use another exercise")
        .expect_text("`builds_on`");
}

#[test]
fn a_failed_control_writes_no_first_mark_and_is_not_cached() {
    let room = class();
    let test = "#[test]\nfn both() { subject::tools::Counter::default().value(); }\n";
    room.course.append("tests/hidden/word.rs", test);
    for _ in 0..2 {
        room.grade(&[]).expect_status(2).expect_text("`builds_on`");
        assert!(!room.out.join("grades.csv").exists());
        assert!(!room.out.join("results/ada.json").exists());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_control_runs_in_the_sandbox_even_if_it_has_passed_outside() {
    let room = class();
    let data = room.course.root.join("course.toml");
    let test =
        format!("#[test]\nfn reads() {{ std::fs::read({data:?}).unwrap(); vowels(\"\"); }}\n");
    room.course.append("tests/hidden/word.rs", &test);
    room.grade(&["--no-sandbox"]).expect_status(0);

    room.grade(&[])
        .expect_status(2)
        .expect_text("The sandbox refused access to a file outside");
    assert_eq!(room.mark("ada"), "60 graded");
}

#[test]
fn an_unchanged_regrade_runs_no_control_unless_it_is_forced() {
    let room = class();
    room.grade(&[]).expect_status(0).expect_text("as a control");
    let again = room.grade(&[]);
    again.expect_status(0).expect_no_text("as a control");
    let forced = room.grade(&["--force"]);
    forced.expect_status(0).expect_text("as a control");
    forced.expect_no_text("Unchanged");
}

#[test]
fn a_course_that_is_edited_during_the_run_is_graded_as_it_was_and_holds_the_marks() {
    let room = class();
    let tests = room.course.root.join("tests/hidden/word.rs");
    // The first student's code stands in for the instructor's editor.
    let edit = format!("std::fs::write({tests:?}, \"#[test] fn no() {{ panic!() }}\").unwrap();");
    let editor = Submission::second(&["word"]).prepend("word", "shouted", &edit);
    room.hand_in("a_first", &editor);

    Run::of(&mut room.command(&["--no-sandbox", "--jobs", "1"]))
        .expect_status(0)
        .expect_text("This mark is from earlier tests");

    assert!(fs::read_to_string(tests).unwrap().contains("fn no()"));
    assert_eq!(room.mark("ada"), "60 review");
}

#[test]
fn tests_that_would_not_be_run_stop_the_run() {
    let room = class();
    let hidden = room.course.root.join("tests/hidden");
    fs::rename(hidden.join("coin.rs"), hidden.join("coins.rs")).unwrap();
    let nested = "fn outer() {\n#[test]\nfn nested() {}\n}\n";
    room.course.append("tests/hidden/word.rs", nested);

    room.grade(&[])
        .expect_status(2)
        .expect_text("tests/hidden/coins.rs has tests, but is named after no exercise")
        .expect_text("tests/hidden/mod.rs lists `coin`, but coin.rs is missing")
        .expect_text("tests/hidden/word.rs has a test inside a macro or a function");
}
