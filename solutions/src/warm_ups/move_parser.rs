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

// stub: use crate::klondike::Move;
use crate::klondike::{Move, Source};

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
        // stub: let _ = f;
        // stub: todo!("write the message of {self:?}")
        match self {
            ParseMoveError::Empty => write!(f, "Type a move"),
            ParseMoveError::Unknown(text) => write!(f, "No such move: {text}"),
            ParseMoveError::BadNumber(error) => write!(f, "Not a position: {error}"),
        }
    }
}

impl Error for ParseMoveError {}

/// This lets `?` pass on the error of `parse::<usize>()`.
impl From<ParseIntError> for ParseMoveError {
    fn from(error: ParseIntError) -> ParseMoveError {
        // stub: todo!("wrap {error:?}")
        ParseMoveError::BadNumber(error)
    }
}

impl FromStr for TypedMove {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<TypedMove, ParseMoveError> {
        // stub: todo!("match on the words of {text:?}")
        let words: Vec<&str> = text.split_whitespace().collect();
        let next = match words[..] {
            [] => return Err(ParseMoveError::Empty),
            ["draw"] => Move::Draw,
            ["score", from] => Move::Score(source(from)?),
            ["place", from, to] => Move::Place {
                from: source(from)?,
                to: to.parse()?,
            },
            _ => return Err(ParseMoveError::Unknown(text.to_string())),
        };
        Ok(TypedMove(next))
    }
}

fn source(word: &str) -> Result<Source, ParseMoveError> {
    match word {
        "waste" => Ok(Source::Waste),
        number => Ok(Source::Position(number.parse()?)),
    }
}
