//! The rules of the warm-up `threads`.

use std::sync::{Arc, Barrier};

use pretty_assertions::assert_eq;
use subject::klondike::{DeckOfCards, Rules, Solitaire};
use subject::warm_ups::threads::{judge_both, play_each};

/// The tests tell games apart by their decks, and take the deck's size for the score.
fn with_deck_of(cards: usize) -> Solitaire {
    let mut game = Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap();
    for _ in cards..23 {
        game.draw().unwrap();
    }
    game
}

/// `play_each` gives the scores in the order of the games, and `None` after a panic.
#[test]
fn each_game_has_its_score() {
    let games = vec![with_deck_of(20), with_deck_of(7), with_deck_of(0)];
    let scores = play_each(games, |game| match game.cards_in_deck() {
        // This is a panic that prints nothing.
        0 => std::panic::resume_unwind(Box::new("the deck is empty")),
        cards => cards as u32,
    });
    assert_eq!(scores, [Some(20), Some(7), None]);
}

/// `play_each` starts all the threads before it waits for any.
#[test]
fn all_games_run_at_once() {
    let all_have_started = Arc::new(Barrier::new(2));
    let scores = play_each(vec![with_deck_of(3), with_deck_of(9)], move |game| {
        all_have_started.wait();
        game.cards_in_deck() as u32
    });
    assert_eq!(scores, [Some(3), Some(9)]);
}

/// `judge_both` starts both threads before it waits for either.
#[test]
fn both_games_are_judged_at_once() {
    let both_have_started = Barrier::new(2);
    let judge = |game: &Solitaire| {
        both_have_started.wait();
        game.cards_in_deck() as u32
    };
    let answer = judge_both(&with_deck_of(15), &with_deck_of(4), &judge);
    assert_eq!(answer, (15, 4));
}
