//! The rules of the warm-up `macros`.

use pretty_assertions::assert_eq;
// No name of the crate is imported as it is, so the macros must give full names.
use subject::klondike::Card as PlayingCard;

fn codes(cards: Vec<PlayingCard>) -> Vec<String> {
    cards.into_iter().map(PlayingCard::code).collect()
}

/// `card!` gives the card with that code.
#[test]
fn a_code_makes_a_card() {
    assert_eq!(subject::card!("10H"), PlayingCard::new(10, 2).unwrap());
    assert_eq!(subject::card!("AS"), PlayingCard::new(1, 3).unwrap());
}

/// `hand!` gives any number of cards, in their order.
#[test]
fn codes_make_a_hand() {
    assert_eq!(
        codes(subject::hand!["AS", "10H", "2C"]),
        ["AS", "10H", "2C"]
    );
    assert_eq!(codes(subject::hand!["KD",]), ["KD"]);
    assert_eq!(codes(subject::hand![]).len(), 0);
}

/// `best!` gives the highest score.
#[test]
fn the_highest_is_best() {
    assert_eq!(subject::best!(4), 4);
    assert_eq!(subject::best!(7, 52, 3), 52);
    assert_eq!(subject::best!(1, 2, 3, 4 + 5), 9);
}

/// `best!` works each score out only once.
#[test]
fn no_game_is_played_twice() {
    let mut games = 0;
    let mut play = |score: u32| {
        games += 1;
        score
    };
    assert_eq!(subject::best!(play(30), play(10)), 30);
    assert_eq!(games, 2, "the games that best!(play(30), play(10)) played");
}
