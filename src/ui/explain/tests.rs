use pretty_assertions::assert_eq;
use rstest::rstest;

use super::*;
use crate::course::Location;
use crate::runner::Call;

fn shown(before: &str, expected: &str, actual: &str, room: Room) -> Vec<String> {
    let failure = Failure {
        cause: Cause::Mismatch {
            question: String::from(if expected.contains('\n') {
                "the board afterwards"
            } else {
                ""
            }),
            expected: expected.into(),
            actual: actual.into(),
        },
        call: Some(Call {
            before: before.into(),
            code: "board.mark(33, 70)".into(),
        }),
        place: Some(Location {
            path: "a.rs".into(),
            line: 1,
        }),
        trace: Default::default(),
        refusal: None,
        output: String::new(),
    };
    let explanation = Explanation {
        case: "case_1_far_out",
        failure: &failure,
        diagnoses: &[],
        observations: &["word ".repeat(9), "word ".repeat(28)],
    };
    let (head, rule) = (
        Lines::new(Tone::Heading, "✗"),
        Lines::new(Tone::Heading, "Rule: ".repeat(20)),
    );
    let lines = explanation.under(&head, &rule, room).wrapped(room.columns);
    lines.0.into_iter().map(|it| it.text).collect()
}

/// 50 rows of 90 cells, with `mark` in row 33 and column 70.
fn board(cell: &str, mark: &str) -> String {
    let mut rows = vec![cell.repeat(90); 50];
    rows[33] = cell.repeat(70) + mark + &cell.repeat(19);
    rows.join("\n")
}

fn list(odd_one: &str) -> String {
    format!("[{}{odd_one}{}]", "1, ".repeat(90), ", 1".repeat(90))
}

#[rstest]
#[case::boards(board(".", "%"), board(".", "@"), board(".", "#"))]
#[case::wide_characters(board("李", "%"), board("李", "@"), board("李", "#"))]
#[case::wide_texts("%".into(), board(". ", "@"), board(". ", "#"))]
#[case::lists(list("1").replacen('1', "%", 1), list("@"), list("#"))]
fn large_values_are_cut_down_to_where_they_differ(
    #[case] before: String,
    #[case] expected: String,
    #[case] actual: String,
) {
    let rows = shown(&before, &expected, &actual, Room::SCREEN);
    let screen = rows.join("\n");
    assert!(rows.len() <= Room::SCREEN.rows, "{screen}");
    for part in ["Rule", "%", "Call", "@", "#", "Observed", "Look at"] {
        assert!(screen.contains(part), "no {part} in\n{screen}");
    }
}

#[test]
fn a_low_pane_starts_with_what_happened() {
    let room = Room {
        rows: 7,
        columns: 58,
    };
    let rows = shown(&board(".", "%"), "1", "2", room);
    let starts = Vec::from_iter(rows[..7].iter().flat_map(|it| it.split_whitespace().next()));
    assert_eq!(
        starts.join(" "),
        "✗ Call: Expected: Actual: Observed: Look Rule:"
    );
}
