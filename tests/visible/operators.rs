//! The rules of the warm-up `operators`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::operators::{Evening, Outcome};

fn game(score: u32, moves: u32) -> Outcome {
    Outcome { score, moves }
}

/// `+` adds the scores, and adds the moves.
#[rstest]
#[case::two_games(game(10, 40), game(3, 25), game(13, 65))]
#[case::no_game(game(7, 30), Outcome::default(), game(7, 30))]
fn outcomes_add_up(#[case] one: Outcome, #[case] other: Outcome, #[case] expected: Outcome) {
    assert_eq!(one + other, expected, "{one:?} + {other:?}");
}

/// A higher score is better. With the same score, fewer moves are.
#[rstest]
#[case::a_higher_score(game(20, 90), game(10, 30), Greater)]
#[case::a_lower_score(game(5, 10), game(6, 80), Less)]
#[case::fewer_moves(game(52, 90), game(52, 120), Greater)]
#[case::the_same(game(9, 30), game(9, 30), Equal)]
fn the_better_is_greater(#[case] one: Outcome, #[case] other: Outcome, #[case] order: Ordering) {
    assert_eq!(one.cmp(&other), order, "{one:?}.cmp(&{other:?})");
}

/// An evening has the methods of a slice.
#[test]
fn an_evening_is_like_a_slice() {
    let games = vec![game(3, 30), game(9, 50)];
    let evening = Evening { games };
    assert_eq!(evening.len(), 2);
    assert_eq!(evening.last(), Some(&game(9, 50)));
}
