//! The rules of the warm-up `move_parser`.

use std::num::ParseIntError;

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Move;
use subject::klondike::Source::{Position, Waste};
use subject::warm_ups::move_parser::{ParseMoveError, TypedMove};

fn not_a_digit() -> ParseIntError {
    "x".parse::<usize>().unwrap_err()
}

fn unknown(text: &str) -> ParseMoveError {
    ParseMoveError::Unknown(text.to_string())
}

/// Each error has its message.
#[rstest]
#[case::empty(ParseMoveError::Empty, "Type a move".into())]
#[case::unknown_words(unknown("jump 3"), "No such move: jump 3".into())]
#[case::bad_number(
    ParseMoveError::BadNumber(not_a_digit()),
    format!("Not a position: {}", not_a_digit())
)]
fn an_error_prints_its_message(#[case] error: ParseMoveError, #[case] expected: String) {
    assert_eq!(error.to_string(), expected, "to_string() of {error:?}");
}

/// A `ParseIntError` becomes `BadNumber`.
#[test]
fn a_number_error_is_wrapped() {
    let error = ParseMoveError::from(not_a_digit());
    assert_eq!(error, ParseMoveError::BadNumber(not_a_digit()));
}

/// Each of the three forms gives its move.
#[rstest]
#[case::draw("draw", Move::Draw)]
#[case::score("score 3", Move::Score(Position(3)))]
#[case::score_the_waste("score waste", Move::Score(Waste))]
#[case::place("place 3 12", Move::Place { from: Position(3), to: 12 })]
#[case::place_the_waste("place waste 5", Move::Place { from: Waste, to: 5 })]
#[case::more_spaces(" score   7 ", Move::Score(Position(7)))]
fn a_move_is_read(#[case] text: &str, #[case] expected: Move) {
    let answer = text.parse::<TypedMove>();
    assert_eq!(answer, Ok(TypedMove(expected)), "{text:?}.parse()");
}

/// Any other text gives the error that fits.
#[rstest]
#[case::nothing("", ParseMoveError::Empty)]
#[case::another_word("jump 3", unknown("jump 3"))]
#[case::a_word_too_few("place 3", unknown("place 3"))]
#[case::a_word_too_many("draw 2", unknown("draw 2"))]
#[case::no_number("score top", ParseMoveError::BadNumber(not_a_digit()))]
#[case::onto_the_waste("place 3 waste", ParseMoveError::BadNumber(not_a_digit()))]
fn other_text_is_refused(#[case] text: &str, #[case] expected: ParseMoveError) {
    let answer = text.parse::<TypedMove>();
    assert_eq!(answer, Err(expected), "{text:?}.parse()");
}
