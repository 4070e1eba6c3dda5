//! The control run, the retry, what is run again, and the grader's own faults.

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::room::{Room, assert_has};
use super::script::code;
use crate::grading::model::Confinement;

const ALL: &str = "grade class --out out";

/// A graded class of one, who has 30 in `coin`, and all of `purse` and `word`.
fn graded() -> Room {
    let room = Room::new("").with_class(&["a/purse.rs", "a/word.rs"]);
    room.hand_in("a/coin.rs", 3);
    room.run(ALL);
    assert_eq!(room.ran(), ["coin", "purse", "word"]);
    room
}

#[rstest]
#[case::wrong("// spreads", "a 90 graded 30 20")]
#[case::broken("// does_not_compile", "a 60 graded 0 20")]
fn a_mistake_costs_points_only_in_its_own_exercise(#[case] mistake: &str, #[case] marks: &str) {
    let room = graded();
    room.append("class/a/coin.rs", mistake);
    room.run(ALL);
    assert_eq!(room.columns(&[0, 2, 4, 6, 7]), marks);
    assert_has(
        &room.read("out/feedback/a.txt"),
        "The reference stood in for your coin.rs",
    );
}

#[test]
fn a_changed_test_runs_its_exercise_and_a_changed_file_its_crate() {
    let room = graded();
    room.run(ALL).has("Unchanged, and not run again: 1 of 1.");
    assert_eq!(room.ran(), [""; 0]);

    room.append("course/tests/visible/word.rs", "#[test]\nfn lenient() {}\n");
    room.run(ALL).has("1 of 3 exercises had to be run again");
    assert_eq!(room.ran(), ["word"]);

    room.append("class/a/word.rs", "// Done.\n");
    room.run(ALL);
    assert_eq!(room.ran(), ["coin", "purse", "word"]);
}

#[test]
fn no_verdict_outlives_its_grader_its_compiler_or_a_weaker_sandbox() {
    let room = graded();
    let runs_again = |flags: &str| {
        room.run(&format!("{ALL} {flags}"));
        room.ran().len() == 3
    };
    for name in ["out/record/facts.json", "out/results/a.json"] {
        room.edit(name, crate::BUILD, "0.2.0+another");
    }
    room.report_again("");
    assert_eq!(room.marks(), "a 90 graded");
    let tests = room.read("course/tests/visible/word.rs");
    room.append("course/tests/visible/word.rs", "// Changed.\n");
    room.report_again("");
    assert_eq!(room.marks(), "a 90 review");
    room.write("course/tests/visible/word.rs", tests);
    assert!(runs_again(""));

    room.setup.lock().unwrap().toolchain = Some("two");
    assert!(runs_again(""));
    room.setup.lock().unwrap().confinement = Confinement::None;
    assert!(!runs_again("") && runs_again("--force") && !runs_again(""));
    room.setup.lock().unwrap().confinement = Confinement::Sandbox;
    assert!(runs_again(""));
}

#[test]
fn the_same_code_is_run_once() {
    let room = Room::new("").with_class(&["a/coin.rs", "b/coin.rs"]);
    room.grade("");
    room.hand_in("c/coin.rs", 4);
    room.grade("");
    assert_eq!(room.ran(), ["coin"]);
    room.report_again("");
    assert_eq!(room.marks(), "a 40 graded|b 40 graded|c 40 graded");
}

#[rstest]
#[case(
    "course/tests/visible/word.rs",
    "#[test]\nfn impossible() {}\n",
    "the test `impossible` fails"
)]
#[case(
    "course/tests/hidden/wrod.rs",
    "#[test]\nfn lost() {}\n",
    "is named after no exercise"
)]
fn a_fault_in_the_course_replaces_no_mark(
    #[case] file: &str,
    #[case] test: &str,
    #[case] why: &str,
) {
    let room = graded();
    room.write(file, test);
    room.refuse(ALL)
        .has("no mark was written or replaced")
        .has(why);
}

#[test]
fn a_fault_of_the_grader_is_never_a_zero_and_costs_nobody_else_their_mark() {
    let first = "grade class --out out --assignment first";
    let room = Room::new("").with_class(&["a/coin.rs"]);
    room.write("class/b/coin.rs", code(4) + "// breaks_the_grader");
    room.fail(first)
        .has("the grader failed on 1 submission: the disk is full");
    assert_eq!(room.marks(), "a 40 graded|b  error");

    room.setup.lock().unwrap().toolchain = None;
    room.hand_in("b/coin.rs", 2);
    room.fail(first).has("there is no compiler");
    assert_eq!(room.marks(), "a 40 graded|b  error");
    room.append("course/tests/visible/coin.rs", "#[test]\nfn fifth() {}\n");
    room.fail(first);
    assert_eq!(room.marks(), "a 40 review|b  error");

    room.adjust("b,set 12,Marked on paper.");
    room.report_again("");
    assert_eq!(room.marks(), "a 40 review|b 12 graded");
}

#[test]
fn after_a_kill_nobody_is_missing_no_mark_is_out_of_date_and_nothing_is_run_twice() {
    let room = Room::new("");
    let hand_in =
        |more: usize| (1..=3).for_each(|it| room.hand_in(&format!("{it}/coin.rs"), it + more));
    room.canvas("1 2 3");
    hand_in(0);
    room.grade("--gradebook sheet.csv");
    room.write("class/1/coin.rs", code(4));
    room.write("class/2/coin.rs", code(5));
    room.ran();

    // The steps are the control's start and end, the start of grading, and then each student.
    room.kill(ALL, 3);
    room.report_again("")
        .has("1: up 30")
        .has("not graded yet")
        .lacks("Handed in nothing");
    assert_eq!(room.marks(), "1 40 graded|2  error|3 30 graded");
    assert_has(&room.read("out/feedback/2.txt"), "is still to be graded");

    room.run(ALL).has("2: up 20, from 20 to 40");
    assert_eq!(room.ran(), ["coin", "coin"]);
}

#[rstest]
#[case::in_a_comment(3, b"// Zo\xeb", "a 30 graded")]
#[case::in_right_code(4, b"const NAME: &str = \"Zo\xeb\";", "a 40 graded")]
#[case::in_a_string(3, b"const NAME: &str = \"Zo\xeb\";", "a 30 review")]
#[case::in_a_name(3, b"fn caf\xe9() {}", "a 30 review")]
fn windows_1252_holds_a_mark_only_if_it_may_have_cost_points(
    #[case] rules: usize,
    #[case] line: &[u8],
    #[case] marks: &str,
) {
    let room = Room::new("");
    room.write("class/a/coin.rs", [code(rules).as_bytes(), line].concat());
    room.grade("");
    assert_eq!(room.marks(), marks);
}

#[test]
fn a_decision_on_work_whose_encoding_was_guessed_stays() {
    let room = Room::new("");
    room.write("class/a/coin.rs", code(3) + "// Zoë");
    room.grade("");
    room.adjust("a,add 5,effort");
    room.report_again("");
    room.write(
        "class/a/coin.rs",
        [code(3).as_bytes(), b"// Zo\xeb"].concat(),
    );
    room.grade("");
    assert_eq!(room.marks(), "a 35 graded");
}
