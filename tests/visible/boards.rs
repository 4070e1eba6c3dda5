//! Boards of Clear Cell from their letters, and back.
//!
//! A test writes a board on one line, with `/` between its rows: `RG/.Y`.

use subject::clear_cell::{BoardCell, Grid};

use super::calls::{OnFailure, announce};
use super::outcomes::made;

/// How many rows and columns the board has.
pub fn size(board: &str) -> (usize, usize) {
    let cols = board.find('/').unwrap_or(board.len());
    (board.split('/').count(), cols)
}

/// A grid whose cells do not matter, in words.
pub fn size_in_words(rows: usize, cols: usize) -> String {
    format!("a grid from Grid::new({rows}, {cols})")
}

/// Sets the cells of `grid` to those of the board.
pub fn fill(grid: &mut Grid, board: &str) {
    let (rows, cols) = size(board);
    for (row, letters) in board.split('/').enumerate() {
        for (col, letter) in letters.chars().enumerate() {
            let cell = BoardCell::from_letter(letter).unwrap();
            let _call = OnFailure(&|| {
                let call = format!("grid.set({row}, {col}, BoardCell::{cell:?})");
                announce(&size_in_words(rows, cols), &call);
            });
            made(grid.set(row, col, cell));
        }
    }
}

/// The board with a line for each row.
pub fn lines(board: &str) -> String {
    board.replace('/', "\n")
}

/// The cells of `grid` with a line for each row. It needs no `Display`.
pub fn lines_of(grid: &Grid) -> String {
    let (rows, cols) = (grid.rows(), grid.cols());
    let mut text = String::new();
    for row in 0..rows {
        if row > 0 {
            text.push('\n');
        }
        for col in 0..cols {
            let _call = OnFailure(&|| {
                let before = format!("a grid whose rows() is {rows} and whose cols() is {cols}");
                announce(&before, &format!("grid.get({row}, {col})"));
            });
            text.push(made(grid.get(row, col)).letter());
        }
    }
    text
}
