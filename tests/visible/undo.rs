//! The rules of the warm-up `undo`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Move::{self, Draw, Score};
use subject::klondike::Source::Position;
use subject::klondike::{DeckOfCards, MoveError, Rules, Solitaire};
use subject::warm_ups::undo::Undoable;

const REFUSED: Move = Score(Position(9));

/// The deck starts with 23 cards.
fn after(moves: &[Move]) -> Undoable {
    let game = Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap();
    let mut undoable = Undoable::new(game);
    for &next in moves {
        let _ = undoable.play(next);
    }
    undoable
}

/// `play` makes the move, or passes its refusal on.
#[rstest]
#[case::a_draw(Draw, Ok(()), 22)]
#[case::a_refused_move(REFUSED, Err(MoveError::InvalidPosition(9)), 23)]
fn a_move_is_made(#[case] next: Move, #[case] answer: Result<(), MoveError>, #[case] left: usize) {
    let mut undoable = after(&[]);
    assert_eq!(undoable.play(next), answer, "play({next:?})");
    let in_deck = undoable.game.cards_in_deck();
    assert_eq!(in_deck, left, "the deck after play({next:?})");
}

/// `undo` takes the moves back, the latest first, until none is left.
#[rstest]
#[case::two_moves(&[Draw, Draw], [(true, 22), (true, 23), (false, 23)])]
#[case::a_refused_move(&[Draw, REFUSED], [(true, 23), (false, 23), (false, 23)])]
fn moves_are_taken_back(#[case] moves: &[Move], #[case] expected: [(bool, usize); 3]) {
    let mut undoable = after(moves);
    let answers = [(); 3].map(|()| (undoable.undo(), undoable.game.cards_in_deck()));
    let call = format!("three times undo() and the cards in the deck, after {moves:?}");
    assert_eq!(answers, expected, "{call}");
}

/// `steps` counts the moves that were made.
#[rstest]
#[case::no_move(&[], 0)]
#[case::three_moves(&[Draw, Draw, Draw], 3)]
fn steps_are_counted(#[case] moves: &[Move], #[case] expected: usize) {
    assert_eq!(after(moves).steps(), expected, "steps() after {moves:?}");
}
