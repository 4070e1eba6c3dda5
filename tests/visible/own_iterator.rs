//! The rules of the warm-up `own_iterator`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Move::{self, Draw, Score};
use subject::klondike::Source::Position;
use subject::klondike::{DeckOfCards, Rules, Solitaire};
use subject::warm_ups::own_iterator::{Pairs, Replay, moves_to_reach};

const ACE_OF_CLUBS: Move = Score(Position(1));
const UNCOVER: Move = Move::Place {
    from: Position(5),
    to: 2,
};
const ACE_OF_DIAMONDS: Move = Score(Position(5));
const REFUSED: Move = Score(Position(4));

fn replay_of(moves: &[Move]) -> Replay<'_> {
    let game = Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap();
    Replay { game, moves }
}

/// `Pairs` gives two cards at a time, and ends when there are not two.
#[rstest]
#[case::four_cards(4, &["10S JS", "QS KS"])]
#[case::three_cards(3, &["JS QS"])]
fn a_deck_is_dealt_in_pairs(#[case] left: usize, #[case] expected: &[&str]) {
    let mut deck = DeckOfCards::new();
    for _ in left..52 {
        deck.draw();
    }
    let pairs = Pairs { deck }.take(5);
    let pairs = pairs.map(|(first, second)| format!("{} {}", first.code(), second.code()));
    let pairs: Vec<String> = pairs.collect();
    assert_eq!(pairs, expected, "the pairs of a deck's last {left} cards");
}

/// `Replay` gives the score after each move, until one is refused or none is left.
#[rstest]
#[case::three_moves(&[ACE_OF_CLUBS, UNCOVER, ACE_OF_DIAMONDS], [Some(1), Some(1), Some(2), None])]
#[case::a_refused_move(&[Draw, REFUSED, ACE_OF_CLUBS], [Some(0), None, None, None])]
#[case::no_move(&[], [None; 4])]
fn a_replay_gives_each_score(#[case] moves: &[Move], #[case] expected: [Option<u32>; 4]) {
    let mut replay = replay_of(moves);
    let answers = [(); 4].map(|()| Replay::next(&mut replay));
    assert_eq!(answers, expected, "four calls of next() with {moves:?}");
}

/// `moves_to_reach` counts the moves up to the one that reaches the goal.
#[rstest]
#[case::at_once(1, Some(1))]
#[case::later(2, Some(3))]
#[case::never(3, None)]
fn a_goal_is_reached(#[case] goal: u32, #[case] expected: Option<usize>) {
    let replay = replay_of(&[ACE_OF_CLUBS, UNCOVER, ACE_OF_DIAMONDS, Draw]);
    let call = format!("moves_to_reach(a replay with the scores 1, 1, 2, 2; {goal})");
    assert_eq!(moves_to_reach(replay, goal), expected, "{call}");
}
