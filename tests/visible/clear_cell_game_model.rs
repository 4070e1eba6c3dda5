//! The rules of `ClearCellGameModel`.
//!
//! A board is written on one line, with `/` between its rows. A click is a row and a column.

use pretty_assertions::assert_eq;
use rand::{SeedableRng, rngs::ChaCha8Rng};
use rstest::rstest;
use subject::clear_cell::{BoardCell, ClearCellGameModel, GameModel};

use super::boards::{fill, lines, lines_of, size};
use super::outcomes::outcome;

type Game = ClearCellGameModel<ChaCha8Rng>;

/// Every game gets this generator, so a second one tells which rows must come.
fn generator() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

fn random_row(rng: &mut ChaCha8Rng, cols: usize) -> String {
    let mut row = String::new();
    for _ in 0..cols {
        row.push(BoardCell::random_non_empty(rng).letter());
    }
    row
}

fn game_of(board: &str) -> Game {
    let (rows, cols) = size(board);
    let mut game = Game::new(rows, cols, generator()).expect("a game with at least one cell");
    fill(game.grid_mut(), board);
    game
}

fn click(game: &mut Game, row: usize, col: usize) {
    let asked = format!("a click on ({row}, {col}) of\n{}", lines_of(game.grid()));
    assert_eq!(outcome(game.process_cell(row, col)), "Ok", "{asked}");
}

fn check_click(board: &str, row: usize, col: usize, after: &str) {
    let mut game = game_of(board);
    click(&mut game, row, col);
    let asked = format!("a click on ({row}, {col}) of\n{}", lines(board));
    let board = lines_of(game.grid());
    assert_eq!(board, lines(after), "the board after {asked}");
}

/// `ClearCellGameModel::new` makes an empty board of the given size, which must not be 0.
#[test]
fn a_new_game_has_an_empty_board() {
    let game = Game::new(2, 3, generator()).expect("a game of 2 rows and 3 columns");
    let board = lines_of(game.grid());
    assert_eq!(board, "...\n...\n", "the grid() of new(2, 3, rng)");
    for (rows, cols) in [(0, 3), (3, 0)] {
        let answer = outcome(Game::new(rows, cols, generator()));
        let refusal = "A board needs at least one row and one column";
        assert_eq!(answer, refusal, "new({rows}, {cols}, rng)");
    }
}

/// `is_game_over` is true when the last row holds any colour.
#[rstest]
#[case::last_row_empty("RGB/YRG/...", false)]
#[case::last_row_full("RGB/YRG/BBY", true)]
#[case::one_cell_on_the_left("RGB/YRG/B..", true)]
#[case::one_cell_on_the_right("RGB/YRG/..B", true)]
#[case::under_empty_rows("../../../GY", true)]
fn the_game_is_over_when_the_last_row_has_a_colour(#[case] board: &str, #[case] over: bool) {
    let answer = game_of(board).is_game_over();
    assert_eq!(answer, over, "is_game_over() on\n{}", lines(board));
}

/// `next_animation_step` moves every row down one, empty rows too.
#[rstest]
#[case::full_rows("RG/BY/GR/..", "RG/BY/GR")]
#[case::with_gaps("R./../.B/../..", "R./../.B/..")]
fn a_step_moves_every_row_down(#[case] board: &str, #[case] below_the_new_row: &str) {
    let mut game = game_of(board);
    game.next_animation_step();
    let after = lines_of(game.grid());
    assert_eq!(
        after.split_once('\n').unwrap_or_default().1,
        lines(below_the_new_row),
        "the rows under the new one, after a step on\n{}",
        lines(board)
    );
}

/// `next_animation_step` fills the top row from left to right, with one random colour for each cell.
#[rstest]
#[case::two_steps("....../....../......", 2)]
#[case::a_board_of_one_row("......", 1)]
fn a_step_adds_a_row_from_the_generator(#[case] board: &str, #[case] steps: usize) {
    let (mut game, mut rng) = (game_of(board), generator());
    for step in 1..=steps {
        game.next_animation_step();
        let (after, row) = (lines_of(game.grid()), random_row(&mut rng, 6));
        assert!(
            !after[..6].contains('.'),
            "after step {step}, the top row has an empty cell"
        );
        assert!(
            after.starts_with(&row),
            "after step {step}, the top row is not the generator's next colours from left to right"
        );
    }
}

/// While the game is over, `next_animation_step` does nothing, and does not use the generator.
#[test]
fn a_finished_game_takes_no_step() {
    let board = "RGBYRG/YYBBGG";
    let mut game = game_of(board);
    game.next_animation_step();
    assert!(
        lines_of(game.grid()) == lines(board),
        "a step changed the board although its last row was full"
    );
    fill(game.grid_mut(), "....../......");
    game.next_animation_step();
    assert!(
        lines_of(game.grid()).starts_with(&random_row(&mut generator(), 6)),
        "once the last row was emptied, a step did not bring the generator's first colours"
    );
}

/// `process_cell` refuses an index outside the board, checks the row first, and changes nothing.
#[rstest]
#[case::just_below("RG./...", 2, 0, "Invalid row index")]
#[case::just_to_the_right("RG/BY/..", 0, 2, "Invalid column index")]
#[case::both_far_outside("RG/..", 9, 9, "Invalid row index")]
#[case::inside_a_tall_board("R/G/B/.", 3, 0, "Ok")]
#[case::inside_a_wide_board("RGB./....", 0, 3, "Ok")]
fn a_click_outside_the_board_is_an_error(
    #[case] board: &str,
    #[case] row: usize,
    #[case] col: usize,
    #[case] expected: &str,
) {
    let mut game = game_of(board);
    let asked = format!("a click on ({row}, {col}) of\n{}", lines(board));
    assert_eq!(outcome(game.process_cell(row, col)), expected, "{asked}");
    let after = lines_of(game.grid());
    assert_eq!(after, lines(board), "the board after {asked}");
}

/// `process_cell` clears the clicked cell, and those of its eight neighbours that have its colour.
#[rstest]
#[case::alone("GBG/YRY/GBG/...", "GBG/Y.Y/GBG/...")]
#[case::sides("GRGB/RRRB/GRGB/....", "G.GB/...B/G.GB/....")]
#[case::corners("RGR/GRG/RGR/...", ".G./G.G/.G./...")]
fn a_click_clears_the_neighbours_of_its_colour(#[case] board: &str, #[case] after: &str) {
    check_click(board, 1, 1, after);
}

/// `process_cell` clears direct neighbours only: it spreads no further.
#[rstest]
#[case::along_a_line("GGGGG/GRRRG/GRGGG/GRGGG/.....", "GGGGG/G..RG/G.GGG/GRGGG/.....")]
#[case::round_a_bend("GGGRG/GRRGG/.....", "GGGRG/G..GG/.....")]
fn clearing_does_not_spread(#[case] board: &str, #[case] after: &str) {
    check_click(board, 1, 1, after);
}

/// `process_cell` works at the edges of the board, and does not wrap round them.
#[rstest]
#[case::top("GRG/GRG/...", 0, 1, "G.G/G.G/...")]
#[case::left("GGG/RGR/GGG/...", 1, 0, "GGG/.GR/GGG/...")]
#[case::right("GGG/RGR/RRG/...", 1, 2, "GGG/RG./R.G/...")]
#[case::bottom("GRG/GGG/GRG", 2, 1, "GRG/GGG/G.G")]
fn a_click_works_at_the_edges(
    #[case] board: &str,
    #[case] row: usize,
    #[case] col: usize,
    #[case] after: &str,
) {
    check_click(board, row, col, after);
}

/// `process_cell` adds one point to the `score` for each cell that it clears.
#[test]
fn each_cleared_cell_is_one_point() {
    let board = "GGGGGG/GRGBBG/GGGGGG/......";
    let mut game = game_of(board);
    let mut scores = format!("at the start: {}\n", game.score());
    click(&mut game, 1, 1);
    scores += &format!("after a click on (1, 1): {}\n", game.score());
    click(&mut game, 1, 3);
    scores += &format!("after a click on (1, 3): {}\n", game.score());
    game.next_animation_step();
    scores += &format!("after a step: {}\n", game.score());
    let expected = "at the start: 0\n\
                    after a click on (1, 1): 1\n\
                    after a click on (1, 3): 3\n\
                    after a step: 3\n";
    assert_eq!(scores, expected, "score() in a game on\n{}", lines(board));
}

/// After `process_cell` has emptied a row, the rows under it move up, and single cells never fall.
#[rstest]
#[case::a_middle_row("GB/.R/YG/B./..", 1, 1, "GB/YG/B./../..")]
#[case::the_top_row(".R/GB/..", 0, 1, "GB/../..")]
#[case::with_the_last_row_in_use("GB/.R/YG", 1, 1, "GB/YG/..")]
fn an_emptied_row_collapses(
    #[case] board: &str,
    #[case] row: usize,
    #[case] col: usize,
    #[case] after: &str,
) {
    check_click(board, row, col, after);
}

/// `process_cell` collapses every empty row, however many there are and wherever they lie.
#[rstest]
#[case::two_neighbouring_rows("GB/.R/.R/YG/../..", "GB/YG/../../../..")]
#[case::two_rows_apart("GB/.R/BG/../YG/..", "GB/BG/YG/../../..")]
#[case::a_row_that_was_empty_before("GB/GR/BG/../YG/..", "GB/G./BG/YG/../..")]
fn every_empty_row_collapses(#[case] board: &str, #[case] after: &str) {
    check_click(board, 1, 1, after);
}

/// On an empty cell `process_cell` does nothing at all: no points, and not even a collapse.
#[test]
fn a_click_on_an_empty_cell_does_nothing() {
    let board = "GBG/Y.Y/GBG/.../YGY/...";
    let mut game = game_of(board);
    click(&mut game, 1, 1);
    assert_eq!(
        format!("{}Score: {}\n", lines_of(game.grid()), game.score()),
        lines(board) + "Score: 0\n",
        "the board and the score after a click on (1, 1) of\n{}",
        lines(board)
    );
    fill(game.grid_mut(), "GBG/YRY");
    click(&mut game, 1, 1);
    assert!(
        !lines_of(game.grid()).contains('R'),
        "the same click did not clear the cell once it was red"
    );
}

/// `process_cell` still works when the game is over, and a collapse can bring the game back.
#[test]
fn a_collapse_can_bring_the_game_back() {
    let mut game = game_of("GB/.R/YG");
    assert_eq!(game.is_game_over(), true, "is_game_over() on\nGB\n.R\nYG");
    game.next_animation_step();
    click(&mut game, 1, 1);
    let asked = "is_game_over() after a step and a click on (1, 1) of\nGB\n.R\nYG";
    assert_eq!(game.is_game_over(), false, "{asked}");
}

/// `fmt` writes exactly what the game's grid prints.
#[test]
fn a_game_prints_as_its_grid() {
    assert_snapshot!("clear_cell_new", game_of("..../..../....").to_string());
    assert_snapshot!("clear_cell_mid_game", game_of("RYBY/R..G/....").to_string());
    assert_snapshot!("clear_cell_over", game_of("GGBR/RYBY/R..G").to_string());
}
