//! Plays the lines of a Clear Cell script on the code under test. Each line has passed `check`.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use subject::clear_cell::{BoardCell, ClearCellGameModel, GameModel};

/// The exercise in which the game is written.
pub const EXERCISE: &str = "clear_cell_game_model";

pub type Game = ClearCellGameModel<ChaCha8Rng>;

/// Stands in for an index that is no `usize`. It is off every board, yet safe to add to.
const FAR: usize = 1_000_000;

/// Sets up the board that a `clear-cell` line describes.
pub fn start(line: &str) -> Game {
    let words: Vec<&str> = line.split(' ').collect();
    let seed = words.get(4).map_or(0, |seed| seed.parse().unwrap());
    let new = |rows, cols| match Game::new(rows, cols, ChaCha8Rng::seed_from_u64(seed)) {
        Ok(game) => game,
        Err(error) => panic!("ClearCellGameModel::new({rows}, {cols}) was refused: {error}"),
    };
    if words[1] != "board" {
        return new(index(words[1]), index(words[2]));
    }
    let rows: Vec<&str> = words[2].split('/').collect();
    let mut game = new(rows.len(), rows[0].len());
    for (row, letters) in rows.iter().enumerate() {
        for col in 0..letters.len() {
            if let Err(error) =
                GameModel::set_board_cell(&mut game, row, col, cell(&letters[col..]))
            {
                panic!("set_board_cell({row}, {col}) was refused on a cell of the board: {error}");
            }
        }
    }
    game
}

/// What the game prints for any other line.
pub fn answer(game: &mut Game, line: &str) -> String {
    let words: Vec<&str> = line.split(' ').collect();
    let result = match words[0] {
        "show" => {
            let (over, score) = (GameModel::is_game_over(game), GameModel::score(game));
            return format!("{game}Game Over: {over}\nScore: {score}\n\n");
        }
        "step" => {
            GameModel::next_animation_step(game);
            Ok(())
        }
        "click" => GameModel::process_cell(game, index(words[1]), index(words[2])),
        _ => GameModel::set_board_cell(game, index(words[1]), index(words[2]), cell(words[3])),
    };
    match result {
        Ok(()) => String::new(),
        Err(error) => format!("Error: {error}\n"),
    }
}

fn index(word: &str) -> usize {
    word.parse().unwrap_or(FAR).min(FAR)
}

/// The cell of the first letter.
fn cell(letters: &str) -> BoardCell {
    BoardCell::from_letter(char::from(letters.as_bytes()[0])).unwrap()
}
