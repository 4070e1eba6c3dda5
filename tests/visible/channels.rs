//! The rules of the warm-up `channels`.

use pretty_assertions::assert_eq;
use subject::klondike::Move::{Draw, Score};
use subject::klondike::Source::Position;
use subject::klondike::{DeckOfCards, MoveError, Rules, Solitaire};
use subject::warm_ups::channels::{Referee, start_referee};

/// The deck has 23 cards left, and the Ace on position 1 can be scored.
fn referee() -> Referee {
    start_referee(Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap())
}

/// Each move is answered with the score after it, or with its refusal.
#[test]
fn each_move_is_answered() {
    let referee = referee();
    let ask = |next| {
        referee.moves.send(next).ok()?;
        referee.answers.recv().ok()
    };
    assert_eq!(ask(Score(Position(1))), Some(Ok(1)));
    let refusal = MoveError::InvalidPosition(9);
    assert_eq!(ask(Score(Position(9))), Some(Err(refusal)));
    assert_eq!(ask(Draw), Some(Ok(1)));
}

/// The referee plays on with no listener, and gives the game back at the end.
#[test]
fn the_game_comes_back() {
    let referee = referee();
    drop(referee.answers);
    for _ in 0..3 {
        let _ = referee.moves.send(Draw);
    }
    drop(referee.moves);
    let game = referee.thread.join().ok();
    assert_eq!(game.map(|game| game.cards_in_deck()), Some(20));
}
