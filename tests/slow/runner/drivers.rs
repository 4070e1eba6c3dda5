//! A course's own driver: the game `tally` of the tiny course, which the program knows nothing of.

use std::fs;

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::Value;

use crate::class::Submission;
use crate::fixture::{Run, TempCourse, command_in, copy};

const DRIVER: &str = "tests/drivers/tally";

/// The solved tiny course, with `counter` compared on random games.
fn course() -> TempCourse {
    let course = TempCourse::new().solved();
    let name = "name = \"counter\"\n";
    let compared = format!("{name}compare = {{ game = \"tally\", seed = 1 }}\n");
    course.edit("course.toml", name, &compared);
    course
}

/// Puts `code` at the start of `Counter::add`, and returns why the comparison fails.
fn cause_with(course: &TempCourse, code: &str) -> Value {
    let wrong = Submission::reference().prepend("counter", "add", code);
    wrong.write_to(&course.root.join("exercises/src"));
    let run = course.run(&["check", "counter", "--hidden", "--json"]);
    let json: Value = serde_json::from_str(&run.expect_status(1).stdout).unwrap();
    let rules = json["exercises"][0]["rules"].as_array().unwrap();
    let (comparison, others) = rules.split_last().unwrap();
    assert!(others.iter().all(|rule| rule["passed"] == true));
    comparison["cases"][0]["cause"].clone()
}

#[test]
fn a_wrong_game_is_found_and_shrunk() {
    let course = course();
    let right = course.run(&["check", "counter", "--hidden", "--json"]);
    right
        .expect_status(0)
        .expect_text("plays_random_games_by_the_rules");

    let cause = cause_with(&course, "let step = step.min(70);");

    assert_eq!(cause["script"], "tally\nadd 71\nshow\n");
    assert_eq!([&cause["expected"], &cause["actual"]], ["71\n", "70\n"]);
}

#[test]
fn without_simplify_only_lines_are_removed() {
    let course = course();
    fs::remove_file(course.root.join(DRIVER).join("simplify.rs")).unwrap();

    let cause = cause_with(&course, "let step = step.min(70);");

    assert_eq!(cause["script"].as_str().unwrap().lines().count(), 3);
    assert_eq!(cause["actual"], "70\n");
}

#[test]
fn drivers_work_beside_tests_that_need_the_real_macros() {
    let course = course();
    course.append("tests/visible/counter.rs", "const _: bool = cfg!(test);\n");
    let cause = cause_with(&course, "let step = step.min(70);");
    assert_eq!(cause["script"], "tally\nadd 71\nshow\n");
}

#[test]
fn a_handout_can_replay_but_does_not_have_the_generator() {
    let course = course();
    let handout = course.hand_out("handout", None);
    let mut files: Vec<_> = fs::read_dir(handout.join(DRIVER))
        .unwrap()
        .map(|file| file.unwrap().file_name())
        .collect();
    files.sort();
    assert_eq!(files, ["answer.rs", "check.rs"]);

    copy(
        &course.root.join("exercises/src"),
        &handout.join("exercises/src"),
    );
    fs::write(
        handout.join("game"),
        "tally\nadd 2\nadd  3 # more\nshow\nundo\nshow\n",
    )
    .unwrap();
    let run = Run::of(&mut command_in(&handout, &["replay", "game"]));
    assert_eq!(run.expect_status(0).stdout, "5\n2\n");
}

#[rstest]
#[case("add 1", "game:1: no game has started. Put a `tally` line first.")]
#[case("tally\nudno", "game:2: unknown command `udno`. Did you mean `undo`?")]
#[case("tally\n\nadd 256", "game:3: write `add N` with N up to 255")]
#[case("klondike seed 1", "game:1: Klondike is not part of this course")]
fn an_invalid_line_is_named(#[case] script: &str, #[case] message: &str) {
    let course = course();
    course.write("game", script);
    course
        .run(&["replay", "game"])
        .expect_status(2)
        .expect_text(message);
}

#[rstest]
#[case::unknown_game(
    "course.toml",
    "\"tally\"",
    "\"taly\"",
    "there is no driver `taly` in tests/drivers. Did you mean `tally`?"
)]
#[case::no_exercise(
    "answer.rs",
    "const EXERCISE",
    "const OTHER",
    "tally/answer.rs does not name its exercise"
)]
#[case::typo(
    "generate.rs",
    "script.push(\"show\"",
    "script.psuh(\"show\"",
    "tests/drivers/tally/generate.rs:11"
)]
#[case::no_scripts("generate.rs", "0..10", "0..0", "tally/generate.rs gives no script")]
#[case::panic(
    "generate.rs",
    "random(4)",
    "random(0)",
    "tally/generate.rs fails: `random(0)`"
)]
#[case::invalid_script(
    "generate.rs",
    "add {}",
    "add -{}",
    "the reference fails on this script"
)]
fn a_fault_in_the_driver_is_the_courses(
    #[case] file: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] message: &str,
) {
    let course = course();
    let folder = if file.ends_with(".rs") { DRIVER } else { "." };
    course.edit(&format!("{folder}/{file}"), old, new);
    let run = course.run(&["check", "counter", "--hidden"]);
    run.expect_status(2).expect_text(message);
}
