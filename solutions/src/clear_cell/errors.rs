//! Given: everything that can go wrong in Clear Cell, with its message.
//!
//! Your code picks the variant, as in `return Err(BoardError::InvalidRow)`. The words are here.

use std::error::Error;
use std::fmt;

/// Why a board could not be made, or a cell could not be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardError {
    /// `A board needs at least one row and one column`
    ZeroSize,
    /// `Invalid row index`
    InvalidRow,
    /// `Invalid column index`
    InvalidColumn,
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            BoardError::ZeroSize => "A board needs at least one row and one column",
            BoardError::InvalidRow => "Invalid row index",
            BoardError::InvalidColumn => "Invalid column index",
        })
    }
}

impl Error for BoardError {}
