//! The rules of `Grid`, and of the trait `GameModel`.

use std::fmt;

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::clear_cell::{BoardCell, BoardError, GameModel, Grid};

use super::boards::{fill, lines, lines_of, size};
use super::outcomes::outcome;

fn empty_grid(rows: usize, cols: usize) -> Grid {
    Grid::new(rows, cols).expect("Grid::new with at least one row and one column")
}

fn grid_of(board: &str) -> Grid {
    let (rows, cols) = size(board);
    let mut grid = empty_grid(rows, cols);
    fill(&mut grid, board);
    grid
}

/// A game in which nothing ever happens. It is enough to try the provided methods on.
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
        false
    }

    fn next_animation_step(&mut self) {}

    fn process_cell(&mut self, _row: usize, _col: usize) -> Result<(), BoardError> {
        Ok(())
    }
}

impl fmt::Display for StillLife {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// `Grid::new` needs at least one row and one column.
#[rstest]
#[case::one_cell(1, 1, None)]
#[case::no_rows(0, 3, Some(BoardError::ZeroSize))]
#[case::no_columns(3, 0, Some(BoardError::ZeroSize))]
fn a_grid_has_at_least_one_cell(
    #[case] rows: usize,
    #[case] cols: usize,
    #[case] error: Option<BoardError>,
) {
    let made = Grid::new(rows, cols);
    assert_eq!(made.err(), error, "the error of Grid::new({rows}, {cols})");
}

/// `Grid::new` makes a grid of empty cells, whose size `rows` and `cols` tell.
#[test]
fn a_new_grid_is_empty_and_has_its_size() {
    let grid = empty_grid(2, 3);
    assert_eq!(grid.rows(), 2, "Grid::new(2, 3).rows()");
    assert_eq!(grid.cols(), 3, "Grid::new(2, 3).cols()");
    assert_eq!(lines_of(&grid), "...\n...\n", "the cells of a new grid");
}

/// `get` and `set` refuse an index outside the grid, and check the row first.
#[rstest]
#[case::last_cell_of_a_tall_grid(4, 2, 3, 1, "Ok")]
#[case::last_cell_of_a_wide_grid(2, 4, 1, 3, "Ok")]
#[case::just_below(2, 4, 2, 0, "Invalid row index")]
#[case::just_to_the_right(4, 2, 0, 2, "Invalid column index")]
#[case::both_far_outside(3, 3, 9, 9, "Invalid row index")]
fn a_bad_index_is_an_error(
    #[case] rows: usize,
    #[case] cols: usize,
    #[case] row: usize,
    #[case] col: usize,
    #[case] expected: &str,
) {
    let mut grid = empty_grid(rows, cols);
    let on = format!("on {rows} rows and {cols} columns");
    let got = outcome(grid.get(row, col));
    assert_eq!(got, expected, "get({row}, {col}) {on}");
    // The word keeps a slip in `set` apart from the same slip in `get`.
    let set = format!("set: {}", outcome(grid.set(row, col, BoardCell::Red)));
    assert_eq!(set, format!("set: {expected}"), "set({row}, {col}) {on}");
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
        let asked = format!("set({row}, {col}, {cell:?}) on\n{}", lines_of(&grid));
        assert_eq!(outcome(grid.set(row, col, cell)), "Ok", "{asked}");
        assert_eq!(lines_of(&grid), lines(after), "the grid after {asked}");
    }
}

/// `fmt` writes a heading and then the rows, and ends every line with a newline.
#[test]
fn a_grid_prints_a_heading_and_its_rows() {
    assert_snapshot!("grid", grid_of("RYBY/R..G/....").to_string());
}

/// `max_rows` and `max_cols` tell the size of a game's grid.
#[test]
fn a_game_has_the_size_of_its_grid() {
    let game = StillLife(empty_grid(2, 3));
    assert_eq!(game.max_rows(), 2, "max_rows() of 2 rows and 3 columns");
    assert_eq!(game.max_cols(), 3, "max_cols() of 2 rows and 3 columns");
}

/// `board_cell` and `set_board_cell` reach the cells of a game's grid.
#[test]
fn a_game_reads_and_sets_the_cells_of_its_grid() {
    let mut game = StillLife(grid_of("RG/BY"));
    let cell = game.board_cell(0, 1);
    assert_eq!(cell, Ok(BoardCell::Green), "board_cell(0, 1) on\nRG\nBY");
    let asked = "set_board_cell(1, 0, Red) on\nRG\nBY";
    assert_eq!(game.set_board_cell(1, 0, BoardCell::Red), Ok(()), "{asked}");
    assert_eq!(lines_of(&game.0), "RG\nRY\n", "the grid after {asked}");
}

/// `board_cell` and `set_board_cell` pass on the grid's errors.
#[test]
fn a_game_passes_on_the_errors_of_its_grid() {
    let mut game = StillLife(empty_grid(2, 2));
    let messages = format!(
        "Grid::new(0, 0): {}\nboard_cell(5, 0): {}\nset_board_cell(0, 5): {}\n",
        outcome(Grid::new(0, 0)),
        outcome(game.board_cell(5, 0)),
        outcome(game.set_board_cell(0, 5, BoardCell::Red)),
    );
    assert_snapshot!("board_errors", messages);
}
