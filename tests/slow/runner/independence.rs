//! A verdict depends on the student's code alone: not on the order of the rules, nor on which other
//! files are in the build.

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::class::{Classroom, Submission};
use crate::fixture::TempCourse;

const LOOP: &str = "while std::hint::black_box(true) {}";
/// Under half of the tiny course's limit, and several times an eighth of it.
const PAUSE: &str = "std::thread::sleep(std::time::Duration::from_millis(200));";

fn money() -> Submission {
    Submission::second(&["coin", "purse"])
}

fn lost_rules(room: &Classroom, student: &str) -> Vec<String> {
    let losses = room.losses(student).into_iter();
    losses.map(|[_, rule, _]| rule).collect()
}

#[test]
fn a_time_out_takes_no_time_from_later_rules() {
    let room = Classroom::new();
    let slow =
        format!("\n#[test]\nfn slow() {{ {PAUSE} subject::money::Coin::new(1).unwrap(); }}\n");
    room.course.append("tests/hidden/coin.rs", &slow);
    room.hand_in("loops", &money().prepend("coin", "label", LOOP));

    room.grade(&["--assignment", "money"]).expect_status(0);

    assert_eq!(lost_rules(&room, "loops"), ["a_label_ends_in_c"]);
}

#[test]
fn a_loop_in_a_base_is_not_waited_for_again_and_costs_points_once() {
    let room = Classroom::new();
    room.hand_in("loops", &money().prepend("coin", "new", LOOP));
    let both = money().prepend("coin", "new", LOOP);
    room.hand_in("loops-twice", &both.prepend("purse", "largest", LOOP));

    let run = room.grade(&["--assignment", "money", "--verbose"]);

    run.expect_status(0);
    assert_eq!(room.row("loops")["purse"], "30");
    assert_eq!(room.row("loops-twice")["purse"], "20");
    // A process that several rules share is given up after a moment, so only that of one rule is a wait.
    let is_time_out = |line: &&str| {
        let tests = line.split("::purse::").skip(1);
        let rules = BTreeSet::from_iter(tests.filter_map(|it| it.split([':', '"']).next()));
        line.contains("stopped]") && rules.len() == 1
    };
    // One for each student with their own `coin`, and the true one with the reference's.
    assert_eq!(run.stderr.lines().filter(is_time_out).count(), 3);
}

#[test]
fn no_rule_is_skipped_when_the_reference_cannot_stand_in() {
    let room = Classroom::new();
    let own_rule = "\n#[test]\nfn starts_empty() { assert_eq!(subject::money::Purse::default().total(), 0); }\n";
    room.course.append("tests/hidden/purse.rs", own_rule);
    let work = money().prepend("coin", "new", LOOP);
    let work = work.append("coin", "pub(crate) fn shared_helper() {}");
    room.hand_in(
        "loops",
        &work.prepend("purse", "total", "super::coin::shared_helper();"),
    );

    room.grade(&["--assignment", "money"]).expect_status(0);

    let lost = lost_rules(&room, "loops");
    assert!(!lost.contains(&"starts_empty".to_string()), "{lost:?}");
    assert_eq!(room.row("loops")["status"], "review");
}

/// `coin.rs` has something that only `purse.rs` uses, and `purse.rs` is left out of its build.
#[rstest]
#[case::helper("#![deny(warnings)]", "pub(crate) fn helper() {}")]
#[case::forbidden("#![forbid(unused)]", "pub(crate) fn helper() {}")]
#[case::re_export(
    "#![deny(warnings)]",
    "pub(crate) use std::thread::yield_now as helper;"
)]
fn leaving_out_a_file_makes_no_lint_an_error(#[case] lints: &str, #[case] helper: &str) {
    let room = Classroom::new();
    let mut work = money().append("coin", helper);
    work.0
        .get_mut("money/coin.rs")
        .unwrap()
        .insert_str(0, &format!("{lints}\n"));
    let work = work.prepend("purse", "total", "super::coin::helper();");
    work.write_to(&room.course.root.join("exercises/src"));
    room.hand_in("broken-purse", &work.append("purse", "not Rust"));

    room.course.run(&["check", "coin"]).expect_status(0);
    room.grade(&["--assignment", "money"]).expect_status(0);

    assert_eq!(room.row("broken-purse")["coin"], "40");
}

#[rstest]
#[case::by_default("let _ = 255_u8 + 1;", "overflow")]
#[case::by_the_student("#![deny(unused_variables)] let unused = 1;", "unused variable")]
fn other_denied_lints_are_errors_as_under_cargo(#[case] code: &str, #[case] message: &str) {
    let course = TempCourse::new();
    money()
        .prepend("coin", "new", code)
        .write_to(&course.root.join("exercises/src"));
    let run = course.run(&["check", "coin"]);
    run.expect_status(1)
        .expect_text("does not compile")
        .expect_text(message);
}

#[test]
fn a_macro_brings_the_file_that_exports_it_into_the_build() {
    let course = TempCourse::new();
    let work = Submission::second(&["coin", "word"]);
    let work = work.append("coin", "#[macro_export]\nmacro_rules! trace { () => {}; }");
    let work = work.append("word", "pub fn traced() { crate::trace!(); }");
    work.write_to(&course.root.join("exercises/src"));
    course.run(&["check", "word"]).expect_status(0);
}
