//! The rules of `ClearCellGameModel`.
//!
//! A board is written on one line, with `/` between its rows. A click is a row and a column.

use pretty_assertions::assert_eq;
use rand::{SeedableRng, rngs::ChaCha8Rng};
use rstest::rstest;
use subject::clear_cell::{BoardCell, ClearCellGameModel, GameModel};

use super::boards::{fill, lines, lines_of, size};
use super::calls::{announce, check, check_state};
use super::outcomes::{made, outcome};

type Game = ClearCellGameModel<ChaCha8Rng>;

const TWO_GROUPS: &str = "GGGGGG/GRGBBG/GGGGGG/......";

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
    announce("", &format!("ClearCellGameModel::new({rows}, {cols}, rng)"));
    let mut game = made(Game::new(rows, cols, generator()));
    announce("", "game.grid_mut(), to set the cells");
    fill(game.grid_mut(), board);
    game
}

fn click(game: &mut Game, row: usize, col: usize) {
    let call = format!("game.process_cell({row}, {col})");
    announce(&lines_of(game.grid()), &call);
    check(&outcome(game.process_cell(row, col)), "Ok(())");
}

fn step(game: &mut Game) {
    announce(&lines_of(game.grid()), "game.next_animation_step()");
    game.next_animation_step();
}

fn board_and_score(game: &Game) -> String {
    format!("{}\nScore: {}", lines_of(game.grid()), game.score())
}

fn check_click(board: &str, row: usize, col: usize, after: &str) {
    let mut game = game_of(board);
    click(&mut game, row, col);
    check_state(
        "the board afterwards",
        &lines_of(game.grid()),
        &lines(after),
    );
}

/// Whether the last row holds a colour, as the grid itself tells.
fn last_row_has_a_colour(game: &Game) -> bool {
    let board = lines_of(game.grid());
    let (_upper_rows, last_row) = board.rsplit_once('\n').unwrap_or_default();
    last_row.contains(['R', 'G', 'B', 'Y'])
}

/// Checks that `score` is this, and that `is_game_over` agrees with the board as it is now.
fn check_getters(game: &Game, last_call: &str, score: u32) {
    let (board, over) = (lines_of(game.grid()), last_row_has_a_colour(game));
    let before = format!("{board}\nScore: {score}\nThe last call was {last_call}.");
    announce(&before, "game.score()");
    assert_eq!(game.score(), score);
    announce(&before, "game.is_game_over()");
    assert_eq!(game.is_game_over(), over);
}

/// Checks that a step earns nothing, and changes the board unless the last row holds a colour.
fn check_step(game: &mut Game) {
    let (before, score) = (lines_of(game.grid()), game.score());
    let must_change = !last_row_has_a_colour(game);
    step(game);
    let has_changed = lines_of(game.grid()) != before;
    assert_eq!(has_changed, must_change, "whether the board changed");
    check_getters(game, "a step", score);
}

/// `ClearCellGameModel::new` makes an empty board of the given size, which must not be 0.
#[test]
fn a_new_game_has_an_empty_board() {
    announce("", "ClearCellGameModel::new(2, 3, rng)");
    let game = made(Game::new(2, 3, generator()));
    check_state("its grid()", &lines_of(game.grid()), "...\n...");
    for (rows, cols) in [(0, 3), (3, 0)] {
        announce("", &format!("ClearCellGameModel::new({rows}, {cols}, rng)"));
        check(
            &outcome(Game::new(rows, cols, generator())),
            "Err(ZeroSize)",
        );
    }
}

/// `is_game_over` is true when the last row holds any colour.
#[rstest]
#[case::last_row_empty("RGB/YRG/...", false)]
#[case::last_row_full("RGB/YRG/BBY", true)]
#[case::one_cell_on_the_left("RGB/YRG/B..", true)]
#[case::one_cell_on_the_right("RGB/YRG/..B", true)]
#[case::under_empty_rows("../../../GY", true)]
#[case::one_cell_in_the_middle("RGB/YRG/.R.", true)]
#[case::an_empty_board_of_one_row("...", false)]
fn the_game_is_over_when_the_last_row_has_a_colour(#[case] board: &str, #[case] over: bool) {
    let game = game_of(board);
    announce(&lines(board), "game.is_game_over()");
    assert_eq!(game.is_game_over(), over);
}

/// `next_animation_step` moves every row down one, empty rows too.
#[rstest]
#[case::full_rows("RG/BY/GR/..", "RG/BY/GR")]
#[case::with_gaps("R./../.B/../..", "R./../.B/..")]
#[case::a_wide_board("RGB.Y/.....", "RGB.Y")]
#[case::a_tall_board("R/G/B/Y/R/G/.", "R/G/B/Y/R/G")]
fn a_step_moves_every_row_down(#[case] board: &str, #[case] below_the_new_row: &str) {
    let mut game = game_of(board);
    step(&mut game);
    let after = lines_of(game.grid());
    let (_new_row, rest) = after.split_once('\n').unwrap_or_default();
    let any_row = "?".repeat(size(board).1);
    check_state(
        "the board afterwards, with ? for the new row",
        &format!("{any_row}\n{rest}"),
        &format!("{any_row}\n{}", lines(below_the_new_row)),
    );
}

/// `next_animation_step` fills the top row from left to right, with one random colour for each cell.
#[rstest]
#[case::two_steps("....../....../......", 2)]
#[case::a_board_of_one_row("......", 1)]
fn a_step_adds_a_row_from_the_generator(#[case] board: &str, #[case] steps: usize) {
    let (mut game, mut rng) = (game_of(board), generator());
    for number in 1..=steps {
        step(&mut game);
        let (after, row) = (lines_of(game.grid()), random_row(&mut rng, 6));
        let top = &after[..6];
        assert!(
            !top.contains('.'),
            "after step {number}, the top row has an empty cell:\n{top}"
        );
        assert!(
            top == row,
            "after step {number}, the top row is not the generator's next colours from left to right:\n\
             it is {top}, and must be {row}"
        );
    }
}

/// While the game is over, `next_animation_step` does nothing, and does not use the generator.
#[rstest]
#[case::last_row_full("RGBYRG/YYBBGG")]
#[case::one_cell_in_the_last_row("RGBYRG/..B...")]
fn a_finished_game_takes_no_step(#[case] board: &str) {
    let mut game = game_of(board);
    step(&mut game);
    let after = lines_of(game.grid());
    assert!(
        after == lines(board),
        "the step changed the board although its last row held a colour:\n{after}"
    );
    fill(game.grid_mut(), "....../......");
    step(&mut game);
    let (after, row) = (lines_of(game.grid()), random_row(&mut generator(), 6));
    assert!(
        after.starts_with(&row),
        "after a step that did nothing, this one did not bring the generator's first colours:\n\
         the top row is {}, and must be {row}",
        &after[..6]
    );
}

/// `process_cell` refuses an index outside the board, checks the row first, and changes nothing.
#[rstest]
#[case::just_below("RG./...", 2, 0, "Err(InvalidRow)")]
#[case::just_to_the_right("RG/BY/..", 0, 2, "Err(InvalidColumn)")]
#[case::both_far_outside("RG/..", 9, 9, "Err(InvalidRow)")]
#[case::below_a_finished_game("RG/BY", 2, 0, "Err(InvalidRow)")]
#[case::beside_a_finished_game("RG/BY", 0, 2, "Err(InvalidColumn)")]
#[case::inside_a_tall_board("R/G/B/.", 3, 0, "Ok(())")]
#[case::inside_a_wide_board("RGB./....", 0, 3, "Ok(())")]
#[case::both_just_outside("RG/..", 2, 2, "Err(InvalidRow)")]
#[case::the_highest_row("RG/..", usize::MAX, 0, "Err(InvalidRow)")]
#[case::the_highest_column("RG/..", 0, usize::MAX, "Err(InvalidColumn)")]
fn a_click_outside_the_board_is_an_error(
    #[case] board: &str,
    #[case] row: usize,
    #[case] col: usize,
    #[case] expected: &str,
) {
    let mut game = game_of(board);
    announce(&lines(board), &format!("game.process_cell({row}, {col})"));
    check(&outcome(game.process_cell(row, col)), expected);
    check_state(
        "the board afterwards",
        &lines_of(game.grid()),
        &lines(board),
    );
    if expected != "Ok(())" {
        assert_eq!(game.score(), 0, "game.score() afterwards");
    }
}

/// `process_cell` clears the clicked cell, and those of its eight neighbours that have its colour.
#[rstest]
#[case::alone("GBG/YRY/GBG/...", 1, 1, "GBG/Y.Y/GBG/...")]
#[case::sides("GRGB/RRRB/GRGB/....", 1, 1, "G.GB/...B/G.GB/....")]
#[case::corners("RGR/GRG/RGR/...", 1, 1, ".G./G.G/.G./...")]
#[case::low_on_a_tall_board("GBGB/BGBG/GBGB/YRYG/RRBY/....", 3, 1, "GBGB/BGBG/GBGB/Y.YG/..BY/....")]
#[case::far_along_a_wide_board("GBGBYR/BGBRYY/GBGBRY/......", 1, 4, "GBGB.R/BGBR../GBGBR./......")]
fn a_click_clears_the_neighbours_of_its_colour(
    #[case] board: &str,
    #[case] row: usize,
    #[case] col: usize,
    #[case] after: &str,
) {
    check_click(board, row, col, after);
}

/// `process_cell` clears direct neighbours only: it spreads no further.
#[rstest]
#[case::along_a_line("GGGGG/GRRRG/GRGGG/GRGGG/.....", 1, 1, "GGGGG/G..RG/G.GGG/GRGGG/.....")]
#[case::round_a_bend("GGGRG/GRRGG/.....", 1, 1, "GGGRG/G..GG/.....")]
#[case::up_and_to_the_left("GGRGG/GGRGG/RRRGG/.....", 2, 2, "GGRGG/GG.GG/R..GG/.....")]
fn clearing_does_not_spread(
    #[case] board: &str,
    #[case] row: usize,
    #[case] col: usize,
    #[case] after: &str,
) {
    check_click(board, row, col, after);
}

/// `process_cell` works at the edges of the board, and does not wrap round them.
#[rstest]
#[case::top("GRG/GRG/...", 0, 1, "G.G/G.G/...")]
#[case::left("GGG/RGR/GGG/...", 1, 0, "GGG/.GR/GGG/...")]
#[case::right("GGG/RGR/RRG/...", 1, 2, "GGG/RG./R.G/...")]
#[case::bottom("GRG/GGG/GRG", 2, 1, "GRG/GGG/G.G")]
#[case::top_left("RRG/RGG/...", 0, 0, "..G/.GG/...")]
#[case::top_right("GRR/GRR/...", 0, 2, "G../G../...")]
#[case::bottom_left("GGG/RGG/RRG", 2, 0, "GGG/.GG/..G")]
#[case::bottom_right("GGG/GGR/GRR", 2, 2, "GGG/GG./G..")]
#[case::beside_the_last_row("GGG/GRG/RRG", 1, 1, "GGG/G.G/..G")]
#[case::a_board_of_one_row("RRG", 0, 1, "..G")]
fn a_click_works_at_the_edges(
    #[case] board: &str,
    #[case] row: usize,
    #[case] col: usize,
    #[case] after: &str,
) {
    check_click(board, row, col, after);
}

/// `process_cell` adds one point to the `score` for each cell that it clears.
#[rstest]
#[case::at_the_start(TWO_GROUPS, &[], false, 0)]
#[case::one_cell(TWO_GROUPS, &[(1, 1)], false, 1)]
#[case::two_cells(TWO_GROUPS, &[(1, 3)], false, 2)]
#[case::two_clicks(TWO_GROUPS, &[(1, 1), (1, 3)], false, 3)]
#[case::a_step_earns_nothing(TWO_GROUPS, &[(1, 1), (1, 3)], true, 3)]
#[case::cells_on_all_sides("GRGG/RRRG/GRGG/....", &[(1, 1)], false, 5)]
#[case::a_collapse_earns_nothing("GBGB/.R../YGBY/....", &[(1, 1)], false, 1)]
#[case::cells_in_a_corner("RRG/RGG/...", &[(0, 0)], false, 3)]
fn each_cleared_cell_is_one_point(
    #[case] board: &str,
    #[case] clicks: &[(usize, usize)],
    #[case] steps: bool,
    #[case] score: u32,
) {
    let mut game = game_of(board);
    for &(row, col) in clicks {
        let call = format!("game.process_cell({row}, {col})");
        announce(&board_and_score(&game), &call);
        made(game.process_cell(row, col));
    }
    if steps {
        announce(&board_and_score(&game), "game.next_animation_step()");
        game.next_animation_step();
    }
    assert_eq!(game.score(), score, "game.score() afterwards");
}

/// After `process_cell` has emptied a row, the rows under it move up, and single cells never fall.
#[rstest]
#[case::a_middle_row("GB/.R/YG/B./..", 1, 1, "GB/YG/B./../..")]
#[case::the_top_row(".R/GB/..", 0, 1, "GB/../..")]
#[case::with_the_last_row_in_use("GB/.R/YG", 1, 1, "GB/YG/..")]
#[case::a_row_with_one_cell_stays("GB/.R/.B/Y./..", 1, 1, "GB/.B/Y./../..")]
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
#[case::two_neighbouring_rows("GB/.R/.R/YG/../..", 1, 1, "GB/YG/../../../..")]
#[case::two_rows_apart("GB/.R/BG/../YG/..", 1, 1, "GB/BG/YG/../../..")]
#[case::a_row_that_was_empty_before("GB/GR/BG/../YG/..", 1, 1, "GB/G./BG/YG/../..")]
#[case::three_neighbouring_rows("GBG/.R./.R./.R./YGB/...", 2, 1, "GBG/YGB/.../.../.../...")]
#[case::a_row_far_above_the_click("GBGB/..../BGBG/YRYB/....", 3, 1, "GBGB/BGBG/Y.YB/..../....")]
#[case::no_colour_is_left("../.R/..", 1, 1, "../../..")]
fn every_empty_row_collapses(
    #[case] board: &str,
    #[case] row: usize,
    #[case] col: usize,
    #[case] after: &str,
) {
    check_click(board, row, col, after);
}

/// On an empty cell `process_cell` does nothing at all: no points, and not even a collapse.
#[test]
fn a_click_on_an_empty_cell_does_nothing() {
    let board = "GBG/Y.Y/GBG/.../YGY/...";
    let (mut game, before) = (game_of(board), lines(board) + "\nScore: 0");
    announce(&before, "game.process_cell(1, 1)");
    check(&outcome(game.process_cell(1, 1)), "Ok(())");
    check_state(
        "the board and the score afterwards",
        &board_and_score(&game),
        &before,
    );
    fill(game.grid_mut(), "GBG/YRY");
    click(&mut game, 1, 1);
    assert!(
        !lines_of(game.grid()).contains('R'),
        "the click did not clear the red cell"
    );

    // The cell is empty again, so the points that it earned must stay as they are.
    fill(game.grid_mut(), "GBG/Y.Y");
    let before = board_and_score(&game);
    announce(&before, "game.process_cell(1, 1)");
    made(game.process_cell(1, 1));
    check_state(
        "the board and the score afterwards",
        &board_and_score(&game),
        &before,
    );
}

/// `process_cell` still works when the game is over, and a collapse can bring the game back each time.
#[test]
fn a_collapse_can_bring_the_game_back() {
    let mut game = game_of("GB/.R/YG");
    announce("GB\n.R\nYG", "game.is_game_over()");
    assert_eq!(game.is_game_over(), true);
    step(&mut game);
    click(&mut game, 1, 1);
    assert_eq!(game.is_game_over(), false, "game.is_game_over() afterwards");

    // This time steps end the game, and some calls in between must do nothing.
    let mut game = game_of("GB/.R/YG/..");
    check_step(&mut game);
    check_step(&mut game);
    click(&mut game, 2, 1);
    let score = game.score();
    check_getters(&game, "a click", score);
    announce(&lines_of(game.grid()), "game.process_cell(9, 9)");
    let _refusal = game.process_cell(9, 9);
    check_getters(&game, "a click outside the board", score);
    check_step(&mut game);
    check_step(&mut game);
    fill(game.grid_mut(), "GB/YG/../..");
    check_getters(&game, "game.grid_mut(), to set cells", score);
    check_step(&mut game);
}

/// `fmt` writes exactly what the game's grid prints.
#[test]
fn a_game_prints_as_its_grid() {
    let printout = |board| {
        let game = game_of(board);
        announce(&lines(board), "game.to_string()");
        game.to_string()
    };
    assert_snapshot!("clear_cell_new", printout("..../..../...."));
    assert_snapshot!("clear_cell_mid_game", printout("RYBY/R..G/...."));
    assert_snapshot!("clear_cell_over", printout("GGBR/RYBY/R..G"));

    // The printout keeps up with the board, and shows no score.
    let mut game = game_of("GBG/YRY/...");
    click(&mut game, 1, 1);
    announce(&lines_of(game.grid()), "game.to_string()");
    check(&game.to_string(), &game.grid().to_string());
    step(&mut game);
    announce(&lines_of(game.grid()), "game.to_string()");
    check(&game.to_string(), &game.grid().to_string());
}
