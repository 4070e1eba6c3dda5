//! Boards of Clear Cell from their letters, and back.
//!
//! A test writes a board on one line, with `/` between its rows: `RG/.Y`.

use subject::clear_cell::{BoardCell, Grid};

/// How many rows and columns the board has.
pub fn size(board: &str) -> (usize, usize) {
    let cols = board.find('/').unwrap_or(board.len());
    (board.split('/').count(), cols)
}

/// Sets the cells of `grid` to those of the board.
pub fn fill(grid: &mut Grid, board: &str) {
    for (row, letters) in board.split('/').enumerate() {
        for (col, letter) in letters.chars().enumerate() {
            let cell = BoardCell::from_letter(letter).unwrap();
            grid.set(row, col, cell).expect("set() inside the grid");
        }
    }
}

/// The board with a line for each row.
pub fn lines(board: &str) -> String {
    board.replace('/', "\n") + "\n"
}

/// The cells of `grid` with a line for each row. It needs no `Display`.
pub fn lines_of(grid: &Grid) -> String {
    let mut text = String::new();
    for row in 0..grid.rows() {
        for col in 0..grid.cols() {
            text.push(grid.get(row, col).expect("get() inside the grid").letter());
        }
        text.push('\n');
    }
    text
}
