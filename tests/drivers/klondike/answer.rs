//! Plays the lines of a Klondike script on the code under test. Each line has passed `check`.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use subject::klondike::{
    Card, DeckOfCards, GameOfCards, Move, MoveError, Rules, Solitaire, Source,
};

/// The exercise in which the game is written.
pub const EXERCISE: &str = "solitaire";

/// The API counts positions in `usize`, so these stand in for a source and a target that are not one.
const FAR_SOURCE: usize = 1_000_001;
const FAR_TARGET: usize = 1_000_002;

/// Deals the game that a `klondike` line describes.
pub fn start(line: &str) -> Solitaire {
    let words: Vec<&str> = line.split(' ').collect();
    let mut cards = Vec::new();
    if words[1] == "seed" {
        cards = shuffled(words[2].parse().unwrap());
    } else {
        for code in &words[2..54] {
            cards.push(code.parse().expect("Card::new refused a real card"));
        }
    }
    let rules = if words[words.len() - 1] == "waste-to-position" {
        Rules::WasteToPosition
    } else {
        Rules::Standard
    };
    let Ok(deck) = DeckOfCards::stacked(&cards) else {
        panic!("DeckOfCards::stacked refused 52 different cards");
    };
    let Ok(game) = Solitaire::new(deck, rules) else {
        panic!("Solitaire::new refused a whole deck");
    };
    game
}

/// A seed must give the same game in every release, so neither this code nor its generator may change.
fn shuffled(seed: u64) -> Vec<Card> {
    let mut cards = Vec::new();
    for index in 0..52 {
        cards.push(Card::new(index % 13 + 1, index / 13).expect("Card::new refused a real card"));
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    for last in (1..cards.len()).rev() {
        cards.swap(last, (rng.next_u64() % (last as u64 + 1)) as usize);
    }
    cards
}

/// What the game prints for any other line. `moves` lists the moves left, for `generate` and for
/// the hints of `patience play`; scripts cannot use it.
pub fn answer(game: &mut Solitaire, line: &str) -> String {
    let words: Vec<&str> = line.split(' ').collect();
    let next = match words[0] {
        "show" => {
            let (over, score) = (GameOfCards::is_over(game), GameOfCards::score(game));
            return format!("{game}Game Over: {over}\nScore: {score}\n\n");
        }
        "moves" => return moves_left(game),
        "draw" => Move::Draw,
        "score" => Move::Score(source(words[1])),
        _ => Move::Place {
            from: source(words[1]),
            to: position(words[2], FAR_TARGET),
        },
    };
    match GameOfCards::play(game, next) {
        Ok(()) => String::new(),
        Err(error) => {
            let message = error.to_string();
            let typed = match error {
                MoveError::InvalidPosition(FAR_SOURCE) => {
                    message.replace(&FAR_SOURCE.to_string(), words[1])
                }
                MoveError::InvalidPosition(FAR_TARGET) => {
                    message.replace(&FAR_TARGET.to_string(), words[words.len() - 1])
                }
                _ => message,
            };
            format!("Error: {typed}\n")
        }
    }
}

fn source(word: &str) -> Source {
    if word == "waste" {
        Source::Waste
    } else {
        Source::Position(position(word, FAR_SOURCE))
    }
}

fn position(word: &str, far: usize) -> usize {
    match word.parse() {
        Ok(number) if number < FAR_SOURCE => number,
        _ => far,
    }
}

fn moves_left(game: &Solitaire) -> String {
    let word = |source| match source {
        Source::Waste => String::from("waste"),
        Source::Position(number) => number.to_string(),
    };
    let mut lines = String::new();
    for next in GameOfCards::moves_left(game) {
        lines += &match next {
            Move::Draw => String::from("draw\n"),
            Move::Score(from) => format!("score {}\n", word(from)),
            Move::Place { from, to } => format!("move {} {to}\n", word(from)),
        };
    }
    lines
}
