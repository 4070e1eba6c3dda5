//! Exercise `game_model`: a grid of cells, and what all games on one share.
//!
//! # Goal
//! Write [`Grid`], which stores the cells and prints them. Then write the provided methods of
//! [`GameModel`], which pass a player's questions on to a game's grid. Replace each `todo!` with
//! code, from the top of the file down.
//!
//! # Rules
//! 1. A grid has at least one row and one column, and every cell starts as [`BoardCell::Empty`].
//! 2. Rows and columns count from 0. Row 0 is at the top, and column 0 at the left.
//! 3. An index outside the grid is an error, never a panic. The row is checked first.
//! 4. Setting a cell changes that cell and nothing else.
//!
//! [`BoardCell`] is given in `board_cell.rs`, and [`BoardError`] in `errors.rs`.
//!
//! # Example
//! ```
//! use exercises::clear_cell::{BoardCell, BoardError, Grid};
//!
//! let mut grid = Grid::new(2, 3).unwrap();
//! grid.set(0, 2, BoardCell::Red).unwrap();
//! assert_eq!(grid.get(0, 2), Ok(BoardCell::Red));
//! assert_eq!(grid.get(2, 0), Err(BoardError::InvalidRow));
//! assert_eq!(grid.to_string(), "Board(Rows: 2, Cols: 3)\n..R\n...\n");
//! ```
//!
//! # The Rust idea
//! What may fail returns a `Result`: `Ok(x)` or `Err(why)`. Java's abstract class becomes two things
//! in Rust: a *struct* for its data, and a *trait* for its methods. A trait has no fields, so it asks
//! each game for its grid, and its *provided* methods are written once in terms of that.

use std::fmt;

use super::{BoardCell, BoardError};

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The rows from the top down: `cells[row][col]`.
    cells: Vec<Vec<BoardCell>>,
}

impl Grid {
    /// A grid of empty cells, or [`BoardError::ZeroSize`] if `rows` or `cols` is 0.
    ///
    /// `vec![x; n]` makes a `Vec` of `n` copies of `x`.
    pub fn new(rows: usize, cols: usize) -> Result<Grid, BoardError> {
        todo!("make {rows} rows of {cols} empty cells")
    }

    /// How many rows there are.
    pub fn rows(&self) -> usize {
        let _ = &self.cells;
        todo!("count the rows")
    }

    /// How many columns there are.
    pub fn cols(&self) -> usize {
        todo!("count the columns")
    }

    /// The cell at `row` and `col`.
    ///
    /// A row outside the grid gives [`BoardError::InvalidRow`], whatever the column is. Otherwise a
    /// column outside it gives [`BoardError::InvalidColumn`].
    pub fn get(&self, row: usize, col: usize) -> Result<BoardCell, BoardError> {
        todo!("check row {row} and column {col}, then read the cell")
    }

    /// Puts `cell` at `row` and `col`. A bad index gives the same error as in [`Grid::get`].
    pub fn set(&mut self, row: usize, col: usize, cell: BoardCell) -> Result<(), BoardError> {
        todo!("check row {row} and column {col}, then store {cell:?}")
    }
}

/// A heading, and then a line of [letters](BoardCell::letter) for each row. Every line ends in a
/// newline, the last one too:
///
/// ```text
/// Board(Rows: 3, Cols: 4)
/// RYBY
/// R..G
/// ....
/// ```
///
/// `write!(f, "...")?` and `writeln!(f, "...")?` work like `print!` and `println!`. End with `Ok(())`.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let _ = f;
        todo!("write the heading and the rows to f")
    }
}

/// A game that is played on a [`Grid`]. It prints as its grid does.
///
/// Each game writes the methods that have no body here. Yours are the last four.
#[doc(alias = "toString")]
pub trait GameModel: fmt::Display {
    /// The game's grid, to look at.
    fn grid(&self) -> &Grid;

    /// The game's grid, to change.
    fn grid_mut(&mut self) -> &mut Grid;

    /// The points so far.
    #[doc(alias = "getScore")]
    fn score(&self) -> u32;

    /// Whether the game has ended.
    #[doc(alias = "isGameOver")]
    fn is_game_over(&self) -> bool;

    /// Lets one step of time pass. A timer calls it.
    #[doc(alias = "nextAnimationStep")]
    fn next_animation_step(&mut self);

    /// Reacts to a click on a cell.
    #[doc(alias = "processCell")]
    fn process_cell(&mut self, row: usize, col: usize) -> Result<(), BoardError>;

    /// How many rows the grid has.
    #[doc(alias = "getMaxRows")]
    fn max_rows(&self) -> usize {
        todo!("ask self.grid() for its rows")
    }

    /// How many columns the grid has.
    #[doc(alias = "getMaxCols")]
    fn max_cols(&self) -> usize {
        todo!("ask self.grid() for its columns")
    }

    /// The cell at `row` and `col`, or the error of [`Grid::get`].
    #[doc(alias = "getBoardCell")]
    fn board_cell(&self, row: usize, col: usize) -> Result<BoardCell, BoardError> {
        todo!("ask the grid for row {row}, column {col}")
    }

    /// Puts `cell` at `row` and `col`, or gives the error of [`Grid::set`].
    ///
    /// This is no move of the game: it never scores, and no other cell changes.
    #[doc(alias = "setBoardCell")]
    fn set_board_cell(
        &mut self,
        row: usize,
        col: usize,
        cell: BoardCell,
    ) -> Result<(), BoardError> {
        todo!("have the grid store {cell:?} at row {row}, column {col}")
    }
}
