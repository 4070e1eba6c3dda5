//! The rules of `Card`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::{Card, CardError, Suit};

/// `Card::new` makes a card from a value of 1 to 13 and a suit of 0 to 3, and from nothing else.
#[rstest]
#[case::ace_of_clubs(1, 0, None)]
#[case::king_of_spades(13, 3, None)]
#[case::value_too_low(0, 2, Some(CardError::InvalidValue(0)))]
#[case::value_too_high(14, 2, Some(CardError::InvalidValue(14)))]
#[case::suit_too_high(7, 4, Some(CardError::InvalidSuit(4)))]
#[case::both_wrong_reports_the_value(14, 4, Some(CardError::InvalidValue(14)))]
fn new_checks_both_numbers(
    #[case] value: i32,
    #[case] suit: i32,
    #[case] error: Option<CardError>,
) {
    assert_eq!(
        Card::new(value, suit).err(),
        error,
        "the error of Card::new({value}, {suit})"
    );
}

/// `value` and `suit` give back what the card was made from.
#[rstest]
#[case::ace_of_clubs(1, 0, Suit::Clubs)]
#[case::ten_of_hearts(10, 2, Suit::Hearts)]
fn a_card_keeps_its_value_and_suit(#[case] value: i32, #[case] number: i32, #[case] suit: Suit) {
    let card = Card::new(value, number).unwrap();
    assert_eq!(
        card.value(),
        Some(value),
        "Card::new({value}, {number}).value()"
    );
    assert_eq!(
        card.suit(),
        Some(suit),
        "Card::new({value}, {number}).suit()"
    );
}

/// An error of `Card::new` prints the number that was wrong.
#[test]
fn errors_name_the_wrong_number() {
    let messages = [Card::new(14, 0), Card::new(1, 4)].map(|card| card.unwrap_err().to_string());
    assert_snapshot!("card_errors", messages.join("\n"));
}
