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
//! use exercises::clear_cell::{BoardCell, ClearCellGameModel, GameModel};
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

// To name a cell, as in `BoardCell::Empty`, add: use super::BoardCell;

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
        let _ = rng;
        todo!("make a game of {rows} rows and {cols} columns")
    }
}

impl<R: Rng> GameModel for ClearCellGameModel<R> {
    /// The game's grid, to look at.
    fn grid(&self) -> &Grid {
        let _ = &self.grid;
        todo!("lend the grid")
    }

    /// The game's grid, to change.
    fn grid_mut(&mut self) -> &mut Grid {
        todo!("lend the grid so that it can be changed")
    }

    /// One point for each cell that clicks have cleared since the game began.
    fn score(&self) -> u32 {
        let _ = self.score;
        todo!("return the score")
    }

    /// Whether the last row holds any cell that is not empty, as the board is right now.
    fn is_game_over(&self) -> bool {
        todo!("look for a colour in the last row")
    }

    /// Moves every row down one, empty rows too, and fills row 0 with random colours.
    ///
    /// Row 0 is filled from left to right, with one call of
    /// [`BoardCell::random_non_empty`](super::BoardCell::random_non_empty) on the game's generator
    /// for each cell. If the game is over, nothing happens and the generator is not used. A step
    /// never scores or collapses.
    fn next_animation_step(&mut self) {
        let _ = &mut self.rng;
        todo!("move the rows down and add a random one")
    }

    /// Clicks the cell at `row` and `col`: see rules 2 to 5 at the top of this file.
    ///
    /// Neighbours touch at a side or at a corner, and the board does not wrap round. Whole rows
    /// collapse, but single cells never fall. A bad index gives the error of [`Grid::get`], and
    /// changes nothing.
    fn process_cell(&mut self, row: usize, col: usize) -> Result<(), BoardError> {
        todo!("clear around row {row}, column {col}, then collapse")
    }
}

/// Exactly what the game's [`Grid`] prints.
impl<R: Rng> fmt::Display for ClearCellGameModel<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let _ = f;
        todo!("write the grid to f")
    }
}
