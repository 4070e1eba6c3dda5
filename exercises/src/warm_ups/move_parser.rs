//! Warm-up `move_parser`: reading the moves that a player types.
//!
//! | Text | Move |
//! |---|---|
//! | `draw` | `Move::Draw` |
//! | `score 3`, `score waste` | `Move::Score(...)` |
//! | `place 3 5`, `place waste 5` | `Move::Place { ... }` |
//!
//! Any spaces may stand around the words. Any number will do, as the game checks it.
//! The lesson: `patience lesson move_parser`.

use std::error::Error;
use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use crate::klondike::Move;

/// Given: a move that was read from text.
#[derive(Debug, PartialEq)]
pub struct TypedMove(pub Move);

/// Given: why a text is no move.
#[derive(Debug, PartialEq)]
pub enum ParseMoveError {
    /// There is no word at all.
    Empty,
    /// The words have none of the three forms. It holds the whole text, as it was typed.
    Unknown(String),
    /// They have, but something else stands in place of a number.
    BadNumber(ParseIntError),
}

/// The three messages are `Type a move`, `No such move: ` with the text, and
/// `Not a position: ` with the inner error.
impl fmt::Display for ParseMoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let _ = f;
        todo!("write the message of {self:?}")
    }
}

impl Error for ParseMoveError {}

/// This lets `?` pass on the error of `parse::<usize>()`.
impl From<ParseIntError> for ParseMoveError {
    fn from(error: ParseIntError) -> ParseMoveError {
        todo!("wrap {error:?}")
    }
}

impl FromStr for TypedMove {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<TypedMove, ParseMoveError> {
        todo!("match on the words of {text:?}")
    }
}
