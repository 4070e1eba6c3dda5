//! Exercise `clear_cell_game_model`: the game of Clear Cell.
//!
//! # Goal
//! Write the game on top of your [`Grid`]: new rows come in at the top, and clicks clear cells.
//!
//! # Rules
//! 1. **Step:** if the last row is empty, every row moves down one, and a random row enters at the
//!    top. Otherwise nothing happens.
//! 2. **Click:** the clicked cell becomes empty, and so does each of its (at most eight) direct
//!    neighbours that has the same colour. It spreads no further. Each cleared cell is one point.
//! 3. **Collapse:** after that, *every* empty row disappears. The other rows move up, in order, and
//!    empty rows fill the bottom.
//! 4. A click on an empty cell does nothing at all, not even a collapse.
//! 5. The game is over while the last row holds any colour. Clicks still work then, and a collapse
//!    can bring the game back.
//!
//! # Example
//! ```
//! use rand::{SeedableRng, rngs::ChaCha8Rng};
//! use solutions::clear_cell::{BoardCell, ClearCellGameModel, GameModel};
//!
//! let mut game = ClearCellGameModel::new(3, 2, ChaCha8Rng::seed_from_u64(0)).unwrap();
//! game.set_board_cell(0, 0, BoardCell::Red).unwrap();
//! game.set_board_cell(1, 1, BoardCell::Red).unwrap();
//! game.set_board_cell(2, 0, BoardCell::Blue).unwrap();
//! assert!(game.is_game_over());
//!
//! game.process_cell(0, 0).unwrap();
//! assert_eq!(game.to_string(), "Board(Rows: 3, Cols: 2)\nB.\n..\n..\n");
//! assert_eq!((game.score(), game.is_game_over()), (2, false));
//! ```
//!
//! # The Rust idea
//! The game is *generic*: `R` stands for any generator, which the game owns. Indices are `usize`,
//! which cannot be negative, so `row - 1` panics in row 0. `row.saturating_sub(1)` stops at 0 instead.

use std::fmt;

use rand::Rng;

// stub: // To name a cell, as in `BoardCell::Empty`, add: use super::BoardCell;
use super::BoardCell;

use super::{BoardError, GameModel, Grid};

/// A game of Clear Cell that gets its new rows from a generator of type `R`.
#[derive(Clone, Debug)]
pub struct ClearCellGameModel<R> {
    grid: Grid,
    score: u32,
    rng: R,
}

impl<R: Rng> ClearCellGameModel<R> {
    /// A game with an empty board and a score of 0. It keeps `rng`, and does not use it yet.
    ///
    /// If `rows` or `cols` is 0, the result is [`BoardError::ZeroSize`].
    pub fn new(rows: usize, cols: usize, rng: R) -> Result<ClearCellGameModel<R>, BoardError> {
        // stub: let _ = rng;
        // stub: todo!("make a game of {rows} rows and {cols} columns")
        Ok(ClearCellGameModel {
            grid: Grid::new(rows, cols)?,
            score: 0,
            rng,
        })
    }

    fn row(&self, row: usize) -> Vec<BoardCell> {
        (0..self.max_cols())
            .map(|col| self.grid.get(row, col).expect("the row exists"))
            .collect()
    }

    fn set_row(&mut self, row: usize, cells: &[BoardCell]) {
        for (col, &cell) in cells.iter().enumerate() {
            self.grid.set(row, col, cell).expect("the row exists");
        }
    }

    fn collapse(&mut self) {
        let mut rows: Vec<_> = (0..self.max_rows()).map(|row| self.row(row)).collect();
        rows.retain(|cells| has_color(cells));
        rows.resize(self.max_rows(), vec![BoardCell::Empty; self.max_cols()]);
        for (row, cells) in rows.iter().enumerate() {
            self.set_row(row, cells);
        }
    }
}

impl<R: Rng> GameModel for ClearCellGameModel<R> {
    /// The game's grid, to look at.
    fn grid(&self) -> &Grid {
        // stub: let _ = &self.grid;
        // stub: todo!("lend the grid")
        &self.grid
    }

    /// The game's grid, to change.
    fn grid_mut(&mut self) -> &mut Grid {
        // stub: todo!("lend the grid so that it can be changed")
        &mut self.grid
    }

    /// One point for each cell that clicks have cleared since the game began.
    fn score(&self) -> u32 {
        // stub: let _ = self.score;
        // stub: todo!("return the score")
        self.score
    }

    /// Whether the last row holds any cell that is not empty, as the board is right now.
    fn is_game_over(&self) -> bool {
        // stub: todo!("look for a colour in the last row")
        has_color(&self.row(self.max_rows() - 1))
    }

    /// Moves every row down one, empty rows too, and fills row 0 with random colours.
    ///
    /// Row 0 is filled from left to right, with one call of
    /// [`BoardCell::random_non_empty`](super::BoardCell::random_non_empty) on the game's generator
    /// for each cell. If the game is over, nothing happens and the generator is not used. A step
    /// never scores or collapses.
    fn next_animation_step(&mut self) {
        // stub: let _ = &mut self.rng;
        // stub: todo!("move the rows down and add a random one")
        if self.is_game_over() {
            return;
        }
        for row in (1..self.max_rows()).rev() {
            self.set_row(row, &self.row(row - 1));
        }
        let new_row: Vec<_> = (0..self.max_cols())
            .map(|_| BoardCell::random_non_empty(&mut self.rng))
            .collect();
        self.set_row(0, &new_row);
    }

    /// Clicks the cell at `row` and `col`: see rules 2 to 5 at the top of this file.
    ///
    /// Neighbours touch at a side or at a corner, and the board does not wrap round. Whole rows
    /// collapse, but single cells never fall. A bad index gives the error of [`Grid::get`], and
    /// changes nothing.
    fn process_cell(&mut self, row: usize, col: usize) -> Result<(), BoardError> {
        // stub: todo!("clear around row {row}, column {col}, then collapse")
        let color = self.grid.get(row, col)?;
        if color.is_empty() {
            return Ok(());
        }
        for near_row in row.saturating_sub(1)..=row + 1 {
            for near_col in col.saturating_sub(1)..=col + 1 {
                // Past the last row or column `get` gives an error, which equals no colour.
                if self.grid.get(near_row, near_col) == Ok(color) {
                    self.grid.set(near_row, near_col, BoardCell::Empty)?;
                    self.score += 1;
                }
            }
        }
        self.collapse();
        Ok(())
    }
}

/// Exactly what the game's [`Grid`] prints.
impl<R: Rng> fmt::Display for ClearCellGameModel<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // stub: let _ = f;
        // stub: todo!("write the grid to f")
        write!(f, "{}", self.grid)
    }
}

fn has_color(cells: &[BoardCell]) -> bool {
    cells.iter().any(|cell| !cell.is_empty())
}
