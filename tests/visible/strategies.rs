//! The rules of the warm-up `strategies`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Move::{self, Draw, Score};
use subject::klondike::Source::Position;
use subject::klondike::{DeckOfCards, Rules, Solitaire};
use subject::warm_ups::strategies::{draw_only, moves_where, play_with};

/// The deck has 23 cards left, and only the Ace on position 1 can be scored.
fn unshuffled() -> Solitaire {
    Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap()
}

/// `moves_where` keeps the moves of which the closure is true.
#[test]
fn moves_are_filtered() {
    let game = unshuffled();
    let scoring = moves_where(&game, |next| matches!(next, Score(_)));
    assert_eq!(scoring, [Score(Position(1))]);
    assert_eq!(moves_where(&game, |next| next == Draw), [Draw]);
    assert_eq!(moves_where(&game, |_| false), []);
}

/// `play_with` plays until it gets no move, or a refused one.
#[rstest]
#[case::no_move(&[], 0, 23)]
#[case::three_moves(&[Draw, Score(Position(1)), Draw], 3, 21)]
#[case::a_refused_move(&[Draw, Score(Position(4)), Draw, Draw], 1, 22)]
fn chosen_moves_are_played(#[case] plan: &[Move], #[case] made: usize, #[case] in_deck: usize) {
    let (mut game, mut moves) = (unshuffled(), plan.iter());
    let answer = play_with(&mut game, |_| moves.next().copied());
    let call = format!("play_with(game, a closure that gives {plan:?})");
    assert_eq!(answer, made, "{call}");
    assert_eq!(game.cards_in_deck(), in_deck, "the deck after {call}");
}

/// `draw_only` gives a closure that draws so many times.
#[rstest]
#[case::twice(2, [Some(Draw), Some(Draw), None, None])]
#[case::never(0, [None, None, None, None])]
fn a_strategy_counts_its_draws(#[case] times: usize, #[case] expected: [Option<Move>; 4]) {
    let (game, mut choose) = (unshuffled(), draw_only(times));
    let answers = [(); 4].map(|()| choose(&game));
    assert_eq!(answers, expected, "four calls of draw_only({times})");
}
