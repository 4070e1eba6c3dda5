//! Plays Clear Cell commands on the code under test. This is no module of the harness: it is compiled
//! with that code, and gets only lines that the harness has checked.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use subject::clear_cell::{BoardCell, ClearCellGameModel, GameModel};

type Game = ClearCellGameModel<ChaCha8Rng>;

/// Stands in for an index that is no `usize`. It is off every board, yet safe to add to.
const FAR: usize = 1_000_000;

pub fn serve() {
    let mut game = None;
    pretty_assertions::serve(&mut |line| {
        let words: Vec<&str> = line.split(' ').collect();
        if words[0] == "clear-cell" {
            game = Some(start(&words));
            return String::new();
        }
        answer(
            game.as_mut().expect("the game could not be started"),
            &words,
        )
    });
}

fn start(words: &[&str]) -> Game {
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

fn answer(game: &mut Game, words: &[&str]) -> String {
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
