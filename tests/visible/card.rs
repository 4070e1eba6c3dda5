//! The rules of `Card`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::{Card, Suit};

use super::cards::card;
use super::outcomes::outcome;

/// `Card::new` makes a card from a value of 1 to 13 and a suit of 0 to 3, and refuses other numbers.
#[rstest]
#[case::ace_of_clubs(1, 0, "Ok")]
#[case::king_of_spades(13, 3, "Ok")]
#[case::value_too_low(0, 2, "Invalid card value 0")]
#[case::value_too_high(14, 2, "Invalid card value 14")]
#[case::negative_value(-2, 2, "Invalid card value -2")]
#[case::suit_too_low(7, -2, "Invalid card suit -2")]
#[case::suit_too_high(7, 4, "Invalid card suit 4")]
#[case::both_wrong_reports_the_value(14, 4, "Invalid card value 14")]
fn new_checks_both_numbers(#[case] value: i32, #[case] suit: i32, #[case] expected: &str) {
    let made = Card::new(value, suit);
    assert_eq!(outcome(made), expected, "Card::new({value}, {suit})");
}

/// An error of `Card::new` holds the number that was wrong.
#[test]
fn errors_name_the_wrong_number() {
    let messages = [
        outcome(Card::new(14, 0)),
        outcome(Card::new(1, 4)),
        outcome("1X".parse::<Card>()),
    ];
    assert_snapshot!("card_errors", messages.join("\n"));
}

/// `value` and `suit` give back what the card was made from.
#[test]
fn a_card_keeps_its_value_and_suit() {
    for (value, suit) in [
        (1, Suit::Clubs),
        (7, Suit::Diamonds),
        (10, Suit::Hearts),
        (13, Suit::Spades),
    ] {
        let asked = format!("Card::new({value}, {})", suit.number());
        let card = Card::new(value, suit.number()).expect(&asked);
        assert_eq!(card.value(), Some(value), "{asked}.value()");
        assert_eq!(card.suit(), Some(suit), "{asked}.suit()");
    }
}

/// If either number is -1, `Card::new` makes the empty card, which has no value and no suit.
#[rstest]
#[case::both(-1, -1, true)]
#[case::only_the_value(-1, 2, true)]
#[case::only_the_suit(7, -1, true)]
#[case::with_a_bad_suit(-1, 9, true)]
#[case::with_a_bad_value(14, -1, true)]
#[case::a_real_card(1, 0, false)]
fn minus_one_makes_the_empty_card(#[case] value: i32, #[case] suit: i32, #[case] empty: bool) {
    let asked = format!("Card::new({value}, {suit})");
    let made = Card::new(value, suit);
    assert_eq!(outcome(made), "Ok", "{asked}");
    let card = made.unwrap();
    assert_eq!(card.value().is_none(), empty, "{asked}.value().is_none()");
    assert_eq!(card.suit().is_none(), empty, "{asked}.suit().is_none()");
    assert_eq!(card.is_empty(), empty, "{asked}.is_empty()");
}

/// `opposite_color` is true only if one card is red and the other is black.
#[rstest]
#[case::red_and_black("7H 7S, 2C KD, AD 9S, QC 3H", true)]
#[case::both_red("7H 8D, 2D 2H", false)]
#[case::both_black("7C 8S, 2S 2C", false)]
#[case::same_suit("7H 8H, 2S 9S", false)]
#[case::the_empty_card("Empty 7H, 7H Empty, Empty 7S, 7S Empty, Empty Empty", false)]
fn opposite_color_means_one_red_and_one_black(#[case] pairs: &str, #[case] expected: bool) {
    for pair in pairs.split(", ") {
        let (first, second) = pair.split_once(' ').unwrap();
        let answer = card(first).opposite_color(card(second));
        assert_eq!(answer, expected, "{first}.opposite_color({second})");
    }
}

/// `one_less` is true only if this card's value is exactly one lower than the other's.
#[rstest]
#[case::one_lower("10S JD, AH 2C, QD KS", true)]
#[case::suits_do_not_matter("4H 5H, 4H 5D", true)]
#[case::wrong_way_round("JD 10S", false)]
#[case::same_value("7S 7H", false)]
#[case::two_lower("9S JD", false)]
#[case::king_does_not_wrap("KS AD, AD KS", false)]
#[case::the_empty_card("Empty AH, AH Empty, KS Empty, Empty 2C, Empty Empty", false)]
fn one_less_means_exactly_one_lower(#[case] pairs: &str, #[case] expected: bool) {
    for pair in pairs.split(", ") {
        let (first, second) = pair.split_once(' ').unwrap();
        let answer = card(first).one_less(card(second));
        assert_eq!(answer, expected, "{first}.one_less({second})");
    }
}

/// `code` is A, the number, J, Q or K, and then the letter of the suit.
#[rstest]
#[case::numbers("2C 9D 10H")]
#[case::letters("AS JD QC KH")]
#[case::the_empty_card("Empty")]
fn the_code_is_the_value_and_the_suit_in_short(#[case] codes: &str) {
    for code in codes.split(' ') {
        assert_eq!(card(code).code(), code, "{code}.code()");
    }
}

/// `fmt` writes the card's long name, such as Ace of Spades.
#[rstest]
#[case::ace("AS", "Ace of Spades")]
#[case::number("10H", "10 of Hearts")]
#[case::jack("JD", "Jack of Diamonds")]
#[case::queen("QC", "Queen of Clubs")]
#[case::king("KC", "King of Clubs")]
#[case::the_empty_card("Empty", "Empty")]
fn a_card_prints_its_long_name(#[case] code: &str, #[case] name: &str) {
    assert_eq!(card(code).to_string(), name, "{code}.to_string()");
}
