//! The rules of the warm-up `card_sets`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::{Card, Suit};
use subject::warm_ups::card_sets::{first_repeat, still_to_come, suits_in};

fn cards<T: FromIterator<Card>>(codes: &str) -> T {
    let codes = codes.split_whitespace();
    codes.map(|code| code.parse().unwrap()).collect()
}

/// `first_repeat` gives the first card that comes for a second time.
#[rstest]
#[case::all_differ("AS AH 2S", None)]
#[case::far_apart("AS 5D 9C AS", Some("AS"))]
#[case::two_repeats("AS 5D 5D AS", Some("5D"))]
fn a_repeat_is_found(#[case] codes: &str, #[case] expected: Option<&str>) {
    let answer = first_repeat(&cards::<Vec<_>>(codes)).map(Card::code);
    assert_eq!(answer.as_deref(), expected, "first_repeat({codes})");
}

/// `suits_in` gives each suit that occurs.
#[rstest]
#[case::two_suits("AS 2H 9S", &[Suit::Hearts, Suit::Spades])]
#[case::the_empty_card("Empty 4C", &[Suit::Clubs])]
fn suits_are_collected(#[case] codes: &str, #[case] expected: &[Suit]) {
    let mut suits = Vec::from_iter(suits_in(&cards::<Vec<_>>(codes)));
    suits.sort();
    assert_eq!(suits, expected, "suits_in({codes}), sorted");
}

/// `still_to_come` gives the wanted cards that were not seen.
#[rstest]
#[case::one_was_seen("AC AD AS", "AD 7H", &["AC", "AS"])]
#[case::all_were_seen("KH", "KH KS", &[])]
fn seen_cards_do_not_come(#[case] wanted: &str, #[case] seen: &str, #[case] expected: &[&str]) {
    let answer = still_to_come(&cards(wanted), &cards(seen));
    let mut codes: Vec<String> = answer.into_iter().map(Card::code).collect();
    codes.sort();
    assert_eq!(codes, expected, "still_to_come({wanted}; {seen}), sorted");
}
