//! The rules of the warm-up `macros`.

use pretty_assertions::assert_eq;
use subject::klondike::Card;
use subject::{best, card, hand};

fn codes(cards: Vec<Card>) -> Vec<String> {
    cards.into_iter().map(Card::code).collect()
}

/// `card!` gives the card with that code.
#[test]
fn a_code_makes_a_card() {
    assert_eq!(card!("10H"), Card::new(10, 2).unwrap());
    assert_eq!(card!("AS"), Card::new(1, 3).unwrap());
}

/// `hand!` gives any number of cards, in their order.
#[test]
fn codes_make_a_hand() {
    assert_eq!(codes(hand!["AS", "10H", "2C"]), ["AS", "10H", "2C"]);
    assert_eq!(codes(hand!["KD",]), ["KD"]);
    assert_eq!(codes(hand![]).len(), 0);
}

/// `best!` gives the highest score.
#[test]
fn the_highest_is_best() {
    assert_eq!(best!(4), 4);
    assert_eq!(best!(7, 52, 3), 52);
    assert_eq!(best!(1, 2, 3, 4 + 5), 9);
}

/// `best!` works each score out only once.
#[test]
fn no_game_is_played_twice() {
    let mut games = 0;
    let mut play = |score: u32| {
        games += 1;
        score
    };
    assert_eq!(best!(play(30), play(10)), 30);
    assert_eq!(games, 2, "the games that best!(play(30), play(10)) played");
}
