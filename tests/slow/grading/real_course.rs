//! What the real course's tests give to right code, and to code that only looks right.

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{assert_has, assert_lacks};

/// The exercises in which `student` earned less than the student `reference`.
fn short_of_full(room: &Classroom, student: &str) -> Vec<String> {
    let (mut row, full) = (room.row(student), room.row("reference"));
    row.retain(|column, mark| {
        !["student", "name", "total", "status"].contains(&column.as_str()) && full[column] != *mark
    });
    row.into_keys().collect()
}

#[test]
fn right_code_earns_everything_and_constants_or_a_table_of_answers_do_not() {
    let room = Classroom::real();
    room.hand_in("reference", &Submission::real_reference());
    // The limits must leave room for debugging output, and the sandbox for the `rand` crate.
    let chatty = Submission::real_fixture("second_solution")
        .prepend("card", "one_less", r#"println!("{self:?} {other:?}");"#)
        .prepend(
            "deck_of_cards",
            "shuffle",
            "dbg!(self.len()); let _: u8 = rand::random();",
        )
        .prepend(
            "solitaire",
            "place",
            r#"println!("{from:?} {to}\n{self}");"#,
        )
        .prepend(
            "clear_cell_game_model",
            "process_cell",
            r#"println!("{self}");"#,
        );
    room.hand_in("chatty", &chatty);
    room.hand_in("constants", &Submission::real_fixture("constants"));
    room.hand_in(
        "table",
        &Submission::real_reference().and(Submission::real_fixture("lookup_table")),
    );
    room.grade(&[]).expect_status(0);

    // A copy of the reference is marked as any work is, and put up for review.
    assert_eq!(room.mark("reference"), "100 review");
    assert_eq!(room.mark("chatty"), "100 graded");
    assert!(room.row("constants")["total"].parse::<f64>().unwrap() < 5.0);
    assert_eq!(
        short_of_full(&room, "table"),
        ["card", "clear_cell_game_model"]
    );
    let feedback = room.read("feedback/table.txt");
    assert_has(&feedback, "hidden rule");
    assert_lacks(&feedback, "Expected");
}

#[test]
fn the_two_row_collapse_is_shown_on_a_tiny_board_that_replay_reproduces() {
    let room = Classroom::real();
    let wrong = Submission::second(&["game_model", "clear_cell_game_model"]).edit(
        "clear_cell_game_model",
        "for r in (0..rows).rev()",
        "for r in 0..rows",
    );
    room.hand_in("sample", &wrong);
    room.grade(&["--assignment", "clear-cell", "--release-hidden"])
        .expect_status(0);
    let result = room.result("sample");
    let cause = &result["exercises"][1]["rules"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()["failed_case"]["cause"];
    let script = cause["script"].as_str().unwrap();
    let board = script.split_whitespace().nth(2).unwrap();
    assert!(
        board.replace('/', "").len() <= 4 && script.lines().count() == 3,
        "{script}"
    );
    let feedback = room.read("feedback/sample.txt");
    assert!(
        feedback.contains(board) && feedback.contains("two neighbouring empty rows"),
        "{feedback}"
    );

    wrong.write_to(&room.course.root.join("exercises/src"));
    room.course.write("small.script", script);
    for (code, side) in [("exercises", "actual"), ("solutions", "expected")] {
        let run = room.course.run(&["replay", "small.script", "--code", code]);
        assert_eq!(
            run.expect_status(0).stdout.trim_end(),
            cause[side].as_str().unwrap().trim_end()
        );
    }
}
