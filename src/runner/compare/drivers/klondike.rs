//! Plays Klondike commands on the code under test. This is no module of the harness: it is compiled
//! with that code, and gets only lines that the harness has checked.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use subject::klondike::{
    Card, DeckOfCards, GameOfCards, Move, MoveError, Rules, Solitaire, Source,
};

/// The API counts positions in `usize`, so these stand in for a source and a target that are not one.
const FAR_SOURCE: usize = 1_000_001;
const FAR_TARGET: usize = 1_000_002;

pub fn serve() {
    let mut game = None;
    pretty_assertions::serve(&mut |line| {
        let words: Vec<&str> = line.split(' ').collect();
        if words[0] == "klondike" {
            game = Some(deal(&words));
            return String::new();
        }
        answer(game.as_mut().expect("the game could not be dealt"), &words)
    });
}

fn deal(words: &[&str]) -> Solitaire {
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

fn answer(game: &mut Solitaire, words: &[&str]) -> String {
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
