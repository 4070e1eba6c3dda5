//! The rules of the warm-up `rollback`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Move::{self, Draw, Score};
use subject::klondike::Source::Position;
use subject::klondike::{DeckOfCards, MoveError, Rules, Solitaire};
use subject::warm_ups::rollback::{Attempt, all_or_nothing};

/// The deck has 23 cards left.
fn unshuffled() -> Solitaire {
    Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap()
}

/// `keep` leaves the moves played.
#[test]
fn kept_moves_stay() {
    let mut game = unshuffled();
    let attempt = Attempt::on(&mut game);
    attempt.game.draw().unwrap();
    attempt.keep();
    assert_eq!(game.cards_in_deck(), 22);
}

/// `drop` takes an attempt's moves back.
#[test]
fn other_moves_are_taken_back() {
    let mut game = unshuffled();
    let attempt = Attempt::on(&mut game);
    attempt.game.draw().unwrap();
    drop(attempt);
    assert_eq!(game.cards_in_deck(), 23);
}

/// `all_or_nothing` plays every move, or gives the refusal and changes nothing.
#[rstest]
#[case::all_are_allowed(&[Draw, Draw], Ok(()), 21)]
#[case::the_last_is_refused(&[Draw, Score(Position(9))], Err(MoveError::InvalidPosition(9)), 23)]
fn a_refusal_undoes_the_moves_before_it(
    #[case] moves: &[Move],
    #[case] expected: Result<(), MoveError>,
    #[case] in_deck: usize,
) {
    let mut game = unshuffled();
    let call = format!("all_or_nothing(game, {moves:?})");
    assert_eq!(all_or_nothing(&mut game, moves), expected, "{call}");
    assert_eq!(game.cards_in_deck(), in_deck, "the deck after {call}");
}
