//! `patience replay`.

use pretty_assertions::assert_eq;

use crate::class::Submission;
use crate::fixture::{Run, TempCourse, project_file};

fn replay(course: &TempCourse, script: &str, options: &[&str]) -> Run {
    course.write("game.script", script);
    Run::of(course.command(&["replay", "game.script"]).args(options))
}

#[test]
fn the_cases_give_their_output_on_both_solutions() {
    let course = TempCourse::real();
    Submission::real_fixture("second_solution").write_to(&course.root.join("exercises/src"));
    let all = |ending: &str| {
        let cases = ["klondike-wins", "clear-cell-edges", "klondike-endings"];
        cases
            .map(|case| project_file(&format!("tests/harness/cases/{case}.{ending}")))
            .concat()
    };
    for code in ["solutions", "exercises"] {
        let run = replay(&course, &all("script"), &["--code", code]);
        assert_eq!(run.expect_status(0).stdout, all("expected"));
    }
}

/// These may never change: a seed names the same game in every release.
#[test]
fn seeds_are_pinned() {
    let script = "klondike seed 0\nshow\nklondike seed 18446744073709551615\nshow\nclear-cell 3 9 seed 7\nstep\nstep\nshow\n";
    let run = replay(&TempCourse::real(), script, &["--code", "solutions"]);
    insta::assert_snapshot!(run.expect_status(0).stdout);
}

#[test]
fn any_number_can_be_an_invalid_position() {
    let script = "klondike seed 1\nmove -3 9\nmove 9 -3\nmove 1 -9223372036854775808\nscore 1000002\nmove waste -1\n";
    let run = replay(&TempCourse::real(), script, &["--code", "solutions"]);
    let positions = ["-3", "9", "-9223372036854775808", "1000002"]
        .map(|n| format!("Error: Invalid position {n}\n"));
    assert_eq!(
        run.expect_status(0).stdout,
        positions.concat() + "Error: A waste card can only be scored\n"
    );
}

#[test]
fn expect_shows_a_diff_and_forgives_how_the_file_was_saved() {
    let course = TempCourse::real();
    let expect = |expected: &str| {
        course.write("expected.txt", expected);
        replay(
            &course,
            "clear-cell board RG\nshow",
            &["--code", "solutions", "--expect", "expected.txt"],
        )
    };
    expect("\u{feff}Board(Rows: 1, Cols: 2)\r\nRG\r\nGame Over: true\r\nScore: 0").expect_status(0);
    expect("Board(Rows: 1, Cols: 2)\nRR\nGame Over: true\nScore: 0\n\n")
        .expect_status(1)
        .expect_text("- RR\n+ RG\n");
}

#[test]
fn a_students_printing_stays_off_standard_output_and_a_panic_names_both_lines() {
    let course = TempCourse::real();
    let code = r#"println!("clicked"); assert!(row == 0, "no such row");"#;
    let submission =
        Submission::real_reference().prepend("clear_cell_game_model", "process_cell", code);
    submission
        .append("card", "broken")
        .write_to(&course.root.join("exercises/src"));
    let run = replay(&course, "clear-cell 1 1\nclick 0 5\nclick 1 0\nshow", &[]);
    assert_eq!(run.expect_status(1).stdout, "Error: Invalid column index\n");
    run.expect_text("clicked")
        .expect_text("game.script:3: the game failed at `click 1 0`");
    run.expect_text("no such row")
        .expect_text("exercises/src/clear_cell/clear_cell_game_model.rs:");
}

#[test]
fn a_malformed_script_is_status_2() {
    // One course for all, so that the drivers are built once.
    let course = TempCourse::real();
    for (script, message) in [
        (
            "# cards\nklondike deck AS AS",
            "game.script:2: the card AS is repeated",
        ),
        (
            "clear-cell board RR/R",
            "game.script:1: the board is ragged",
        ),
        (
            "clear-cell 100000 100000",
            "game.script:1: a board must have from 1 to 100 rows",
        ),
        (
            "\n# a comment\ndarw",
            "game.script:3: unknown command `darw`. Did you mean `draw`?",
        ),
        (
            "show",
            "game.script:1: no game has started. Put a `klondike` or `clear-cell` line first.",
        ),
        (
            "klondike seed 1\nmoves",
            "game.script:2: unknown command `moves`",
        ),
        (
            "klondike seed 1\nstep",
            "game.script:2: this is a move of Clear Cell, but the game is Klondike",
        ),
        (
            "klondike seed 1\n\nfly",
            "game.script:3: unknown command `fly`",
        ),
    ] {
        replay(&course, script, &[])
            .expect_status(2)
            .expect_text(message);
    }
}
