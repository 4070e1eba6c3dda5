//! The rules of the warm-up `conversions`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Card;
use subject::warm_ups::conversions::{CardByte, NoSuchCard, load};

/// Only the numbers from 0 to 51 make a `CardByte`.
#[rstest]
#[case::the_first(0, None)]
#[case::the_last(51, None)]
#[case::one_too_high(52, Some(NoSuchCard(52)))]
#[case::the_highest_byte(255, Some(NoSuchCard(255)))]
fn a_number_is_checked(#[case] number: u8, #[case] error: Option<NoSuchCard>) {
    let answer = CardByte::try_from(number).err();
    assert_eq!(answer, error, "the error of CardByte::try_from({number})");
}

/// The numbers go through each suit in turn, from Ace to King.
#[rstest]
#[case::the_first(0, "AC")]
#[case::the_end_of_a_suit(12, "KC")]
#[case::the_next_suit(13, "AD")]
#[case::the_last(51, "KS")]
fn a_number_becomes_a_card(#[case] number: u8, #[case] code: &str) {
    let card = Card::from(CardByte::try_from(number).unwrap());
    assert_eq!(card.code(), code, "Card::from(CardByte({number}))");
}

/// `load` gives all the cards, or the first error.
#[rstest]
#[case::two_cards(vec![27, 1], Ok("2H 2C"))]
#[case::two_bad_bytes(vec![3, 60, 70], Err(NoSuchCard(60)))]
fn a_pile_is_loaded(#[case] saved: Vec<u8>, #[case] expected: Result<&str, NoSuchCard>) {
    let codes = |cards: Vec<Card>| Vec::from_iter(cards.into_iter().map(Card::code)).join(" ");
    let answer = load(&saved).map(codes);
    assert_eq!(answer, expected.map(String::from), "load({saved:?})");
}
