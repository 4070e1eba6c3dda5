//! The rules of `Grid`, and of the trait `GameModel`.

use std::fmt;

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::clear_cell::BoardError::{self, InvalidColumn, InvalidRow, ZeroSize};
use subject::clear_cell::{BoardCell, GameModel, Grid};

use super::boards::{fill, lines, lines_of, size, size_in_words};
use super::calls::{announce, check, check_state};
use super::outcomes::{made, outcome};

fn empty_grid(rows: usize, cols: usize) -> Grid {
    announce("", &format!("Grid::new({rows}, {cols})"));
    made(Grid::new(rows, cols))
}

fn grid_of(board: &str) -> Grid {
    let (rows, cols) = size(board);
    let mut grid = empty_grid(rows, cols);
    fill(&mut grid, board);
    grid
}

/// A game that takes no moves, and is over if it has only one row. It is enough to try the provided
/// methods on.
struct StillLife(Grid);

impl GameModel for StillLife {
    fn grid(&self) -> &Grid {
        &self.0
    }

    fn grid_mut(&mut self) -> &mut Grid {
        &mut self.0
    }

    fn score(&self) -> u32 {
        0
    }

    fn is_game_over(&self) -> bool {
        self.0.rows() == 1
    }

    fn next_animation_step(&mut self) {
        panic!("reading or setting a cell must not take a step");
    }

    fn process_cell(&mut self, _row: usize, _col: usize) -> Result<(), BoardError> {
        panic!("reading or setting a cell must not click");
    }
}

impl fmt::Display for StillLife {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// `Grid::new` needs at least one row and one column.
#[rstest]
#[case::one_cell(1, 1, "Ok(..)")]
#[case::no_rows(0, 3, "Err(ZeroSize)")]
#[case::no_columns(3, 0, "Err(ZeroSize)")]
fn a_grid_has_at_least_one_cell(#[case] rows: usize, #[case] cols: usize, #[case] expected: &str) {
    announce("", &format!("Grid::new({rows}, {cols})"));
    check(&outcome(Grid::new(rows, cols)), expected);
}

/// `Grid::new` makes a grid of empty cells, whose size `rows` and `cols` tell.
#[test]
fn a_new_grid_is_empty_and_has_its_size() {
    let grid = empty_grid(2, 3);
    announce(&size_in_words(2, 3), "grid.rows()");
    assert_eq!(grid.rows(), 2);
    announce(&size_in_words(2, 3), "grid.cols()");
    assert_eq!(grid.cols(), 3);
    announce("", "Grid::new(2, 3)");
    check_state(
        "the cells that get() then finds",
        &lines_of(&grid),
        "...\n...",
    );
}

/// `get` and `set` refuse an index outside the grid, and check the row first.
#[rstest]
#[case::last_cell_of_a_tall_grid(4, 2, 3, 1, "Ok(..)")]
#[case::last_cell_of_a_wide_grid(2, 4, 1, 3, "Ok(..)")]
#[case::just_below(2, 4, 2, 0, "Err(InvalidRow)")]
#[case::just_to_the_right(4, 2, 0, 2, "Err(InvalidColumn)")]
#[case::both_far_outside(3, 3, 9, 9, "Err(InvalidRow)")]
#[case::both_just_outside(2, 4, 2, 4, "Err(InvalidRow)")]
#[case::the_highest_row(2, 4, usize::MAX, 0, "Err(InvalidRow)")]
#[case::the_highest_column(2, 4, 1, usize::MAX, "Err(InvalidColumn)")]
fn a_bad_index_is_an_error(
    #[case] rows: usize,
    #[case] cols: usize,
    #[case] row: usize,
    #[case] col: usize,
    #[case] expected: &str,
) {
    let (mut grid, before) = (empty_grid(rows, cols), size_in_words(rows, cols));
    announce(&before, &format!("grid.get({row}, {col})"));
    check(&outcome(grid.get(row, col)), expected);
    announce(&before, &format!("grid.set({row}, {col}, BoardCell::Red)"));
    let answer = outcome(grid.set(row, col, BoardCell::Red));
    check(&answer, &expected.replace("..", "()"));
}

/// `set` changes one cell and no other, and `get` reads it back.
#[test]
fn setting_a_cell_changes_only_that_cell() {
    let mut grid = empty_grid(2, 3);
    for (row, col, cell, after) in [
        (0, 1, BoardCell::Red, ".R./..."),
        (1, 0, BoardCell::Green, ".R./G.."),
        (0, 2, BoardCell::Blue, ".RB/G.."),
        (0, 1, BoardCell::Yellow, ".YB/G.."),
        (1, 0, BoardCell::Empty, ".YB/..."),
    ] {
        let call = format!("grid.set({row}, {col}, BoardCell::{cell:?})");
        announce(&lines_of(&grid), &call);
        check(&outcome(grid.set(row, col, cell)), "Ok(())");
        check_state("the grid afterwards", &lines_of(&grid), &lines(after));
    }
}

/// `fmt` writes a heading and then the rows, and ends every line with a newline.
#[test]
fn a_grid_prints_a_heading_and_its_rows() {
    let mut grid = grid_of("RYBY/R..G/....");
    announce("RYBY\nR..G\n....", "grid.to_string()");
    assert_snapshot!("grid", grid.to_string());

    // The printout keeps up with cells that are emptied, filled or given another colour.
    fill(&mut grid, "..../RB.Y/G...");
    announce("....\nRB.Y\nG...", "grid.to_string()");
    check(
        &grid.to_string(),
        "Board(Rows: 3, Cols: 4)\n....\nRB.Y\nG...\n",
    );
}

/// `max_rows` and `max_cols` tell the size of a game's grid.
#[test]
fn a_game_has_the_size_of_its_grid() {
    let (game, before) = (StillLife(empty_grid(3, 5)), lines("...../...../....."));
    announce(&before, "game.max_rows()");
    assert_eq!(game.max_rows(), 3);
    announce(&before, "game.max_cols()");
    assert_eq!(game.max_cols(), 5);
}

/// `board_cell` and `set_board_cell` reach the cells of a game's grid.
#[test]
fn a_game_reads_and_sets_the_cells_of_its_grid() {
    let mut game = StillLife(grid_of("RG/BY"));
    announce("RG\nBY", "game.board_cell(0, 1)");
    assert_eq!(game.board_cell(0, 1), Ok(BoardCell::Green));
    announce("RG\nBY", "game.set_board_cell(1, 0, BoardCell::Red)");
    assert_eq!(game.set_board_cell(1, 0, BoardCell::Red), Ok(()));
    check_state("the grid afterwards", &lines_of(&game.0), "RG\nRY");
    announce("RG\nRY", "game.set_board_cell(0, 1, BoardCell::Empty)");
    assert_eq!(game.set_board_cell(0, 1, BoardCell::Empty), Ok(()));
    check_state("the grid afterwards", &lines_of(&game.0), "R.\nRY");

    let mut game = StillLife(grid_of("R"));
    announce(
        "R\nThe game is over.",
        "game.set_board_cell(0, 0, BoardCell::Blue)",
    );
    assert_eq!(game.set_board_cell(0, 0, BoardCell::Blue), Ok(()));
    check_state("the grid afterwards", &lines_of(&game.0), "B");
}

/// `board_cell` and `set_board_cell` pass on the grid's errors, and then nothing has changed.
#[test]
fn a_game_passes_on_the_errors_of_its_grid() {
    let mut game = StillLife(empty_grid(2, 2));
    for (row, col, error) in [(5, 0, InvalidRow), (0, 5, InvalidColumn)] {
        announce("..\n..", &format!("game.board_cell({row}, {col})"));
        assert_eq!(game.board_cell(row, col), Err(error));
        let call = format!("game.set_board_cell({row}, {col}, BoardCell::Red)");
        announce("..\n..", &call);
        assert_eq!(game.set_board_cell(row, col, BoardCell::Red), Err(error));
        check_state("the grid afterwards", &lines_of(&game.0), "..\n..");
    }
    for (row, col, error) in [(5, 1, InvalidRow), (1, 5, InvalidColumn)] {
        announce(
            &lines_of(&game.0),
            "game.set_board_cell(1, 1, BoardCell::Blue)",
        );
        made(game.set_board_cell(1, 1, BoardCell::Blue));
        let before = lines_of(&game.0);
        let call = format!("game.set_board_cell({row}, {col}, BoardCell::Red)");
        announce(&before, &call);
        assert_eq!(game.set_board_cell(row, col, BoardCell::Red), Err(error));
        check_state("the grid afterwards", &lines_of(&game.0), &before);
    }
    announce("", "Grid::new(0, 0)");
    check(&outcome(Grid::new(0, 0)), "Err(ZeroSize)");
    announce("", "error.to_string()");
    let messages = format!("{ZeroSize}\n{InvalidRow}\n{InvalidColumn}\n");
    assert_snapshot!("board_errors", messages);
}
