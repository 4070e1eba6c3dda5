//! The rules of `Card`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::{Card, Suit};

use super::calls::{announce, check};
use super::cards::WHOLE_DECK;
use super::outcomes::{made, outcome};

fn new_card(value: i32, suit: i32) -> Card {
    announce("", &format!("Card::new({value}, {suit})"));
    made(Card::new(value, suit))
}

/// The card with this code, such as `10S` or `Empty`.
fn card(code: &str) -> Card {
    for (place, known) in (0..).zip(WHOLE_DECK.split(' ')) {
        if known == code {
            return new_card(place % 13 + 1, place / 13);
        }
    }
    new_card(-1, -1)
}

/// `Card::new` makes a card from a value of 1 to 13 and a suit of 0 to 3, and refuses other numbers.
#[rstest]
#[case::ace_of_clubs(1, 0, "Ok(..)")]
#[case::king_of_spades(13, 3, "Ok(..)")]
#[case::value_too_low(0, 2, "Err(InvalidValue(0))")]
#[case::value_too_high(14, 2, "Err(InvalidValue(14))")]
#[case::negative_value(-2, 2, "Err(InvalidValue(-2))")]
#[case::suit_too_low(7, -2, "Err(InvalidSuit(-2))")]
#[case::suit_too_high(7, 4, "Err(InvalidSuit(4))")]
#[case::both_wrong_reports_the_value(14, 4, "Err(InvalidValue(14))")]
#[case::value_far_too_high(257, 2, "Err(InvalidValue(257))")]
#[case::suit_far_too_high(7, 257, "Err(InvalidSuit(257))")]
#[case::a_king_of_no_suit(13, 4, "Err(InvalidSuit(4))")]
fn new_checks_both_numbers(#[case] value: i32, #[case] suit: i32, #[case] expected: &str) {
    announce("", &format!("Card::new({value}, {suit})"));
    check(&outcome(Card::new(value, suit)), expected);
}

/// An error of `Card::new` holds the number that was wrong.
#[test]
fn errors_name_the_wrong_number() {
    announce("", "Card::new(14, 0)");
    let bad_value = Card::new(14, 0).err();
    check(&outcome(Card::new(14, 0)), "Err(InvalidValue(14))");
    announce("", "Card::new(1, 4)");
    let bad_suit = Card::new(1, 4).err();
    check(&outcome(Card::new(1, 4)), "Err(InvalidSuit(4))");

    announce("", "error.to_string()");
    let (value, suit) = (bad_value.unwrap(), bad_suit.unwrap());
    let code = "1X".parse::<Card>().err().unwrap();
    assert_snapshot!("card_errors", format!("{value}\n{suit}\n{code}"));
}

/// `value` and `suit` give back what the card was made from.
#[rstest]
#[case::ace_of_clubs(1, Suit::Clubs)]
#[case::seven_of_diamonds(7, Suit::Diamonds)]
#[case::ten_of_hearts(10, Suit::Hearts)]
#[case::king_of_spades(13, Suit::Spades)]
fn a_card_keeps_its_value_and_suit(#[case] value: i32, #[case] suit: Suit) {
    let card = new_card(value, suit.number());
    let before = format!("a card from Card::new({value}, {})", suit.number());
    announce(&before, "card.value()");
    assert_eq!(card.value(), Some(value));
    announce(&before, "card.suit()");
    assert_eq!(card.suit(), Some(suit));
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
    let card = new_card(value, suit);
    let before = format!("a card from Card::new({value}, {suit})");
    announce(&before, "card.value()");
    match card.value() {
        answer if empty => assert_eq!(answer, None),
        answer => assert!(
            answer.is_some(),
            "a real card has a value, but this is None"
        ),
    }
    announce(&before, "card.suit()");
    match card.suit() {
        answer if empty => assert_eq!(answer, None),
        answer => assert!(answer.is_some(), "a real card has a suit, but this is None"),
    }
    announce(&before, "card.is_empty()");
    assert_eq!(card.is_empty(), empty);
}

/// `opposite_color` is true only if one card is red and the other is black.
#[rstest]
#[case::hearts_and_spades("7H", "7S", true)]
#[case::clubs_and_diamonds("2C", "KD", true)]
#[case::diamonds_and_spades("AD", "9S", true)]
#[case::clubs_and_hearts("QC", "3H", true)]
#[case::spades_and_hearts("KS", "5H", true)]
#[case::diamonds_and_clubs("5D", "7C", true)]
#[case::spades_and_diamonds("10S", "JD", true)]
#[case::hearts_and_clubs("5H", "7C", true)]
#[case::hearts_and_diamonds("7H", "8D", false)]
#[case::diamonds_and_hearts("2D", "2H", false)]
#[case::clubs_and_spades("7C", "8S", false)]
#[case::spades_and_clubs("2S", "2C", false)]
#[case::two_hearts("7H", "8H", false)]
#[case::two_spades("2S", "9S", false)]
#[case::two_diamonds("3D", "QD", false)]
#[case::two_clubs("KC", "4C", false)]
#[case::empty_and_red("Empty", "7H", false)]
#[case::red_and_empty("7H", "Empty", false)]
#[case::empty_and_black("Empty", "7S", false)]
#[case::black_and_empty("7S", "Empty", false)]
#[case::both_empty("Empty", "Empty", false)]
fn opposite_color_means_one_red_and_one_black(
    #[case] first: &str,
    #[case] second: &str,
    #[case] expected: bool,
) {
    let (this, other) = (card(first), card(second));
    announce("", &format!("{first}.opposite_color({second})"));
    assert_eq!(this.opposite_color(other), expected);
}

/// `one_less` is true only if this card's value is exactly one lower than the other's.
#[rstest]
#[case::ten_and_jack("10S", "JD", true)]
#[case::ace_and_two("AH", "2C", true)]
#[case::nine_and_ten("9H", "10S", true)]
#[case::jack_and_queen("JD", "QC", true)]
#[case::queen_and_king("QD", "KS", true)]
#[case::same_suit("4H", "5H", true)]
#[case::same_colour("4H", "5D", true)]
#[case::wrong_way_round("JD", "10S", false)]
#[case::same_value("7S", "7H", false)]
#[case::two_lower("9S", "JD", false)]
#[case::king_does_not_wrap("KS", "AD", false)]
#[case::ace_does_not_wrap("AD", "KS", false)]
#[case::empty_and_ace("Empty", "AH", false)]
#[case::ace_and_empty("AH", "Empty", false)]
#[case::king_and_empty("KS", "Empty", false)]
#[case::empty_and_two("Empty", "2C", false)]
#[case::both_empty("Empty", "Empty", false)]
fn one_less_means_exactly_one_lower(
    #[case] first: &str,
    #[case] second: &str,
    #[case] expected: bool,
) {
    let (this, other) = (card(first), card(second));
    announce("", &format!("{first}.one_less({second})"));
    assert_eq!(this.one_less(other), expected);
}

/// `code` is A, the number, J, Q or K, and then the letter of the suit.
#[rstest]
#[case::two("2C")]
#[case::three("3D")]
#[case::four("4H")]
#[case::five("5S")]
#[case::six("6C")]
#[case::seven("7H")]
#[case::eight("8S")]
#[case::nine("9D")]
#[case::ten("10H")]
#[case::ace("AS")]
#[case::jack("JD")]
#[case::queen("QC")]
#[case::king("KH")]
#[case::the_empty_card("Empty")]
fn the_code_is_the_value_and_the_suit_in_short(#[case] code: &str) {
    let card = card(code);
    announce("", &format!("{code}.code()"));
    assert_eq!(card.code(), code);
}

/// `fmt` writes the card's long name, such as Ace of Spades.
#[rstest]
#[case::ace("AS", "Ace of Spades")]
#[case::two("2C", "2 of Clubs")]
#[case::three("3D", "3 of Diamonds")]
#[case::four("4H", "4 of Hearts")]
#[case::five("5S", "5 of Spades")]
#[case::six("6C", "6 of Clubs")]
#[case::seven("7H", "7 of Hearts")]
#[case::eight("8S", "8 of Spades")]
#[case::nine("9D", "9 of Diamonds")]
#[case::ten("10H", "10 of Hearts")]
#[case::jack("JD", "Jack of Diamonds")]
#[case::queen("QC", "Queen of Clubs")]
#[case::king("KC", "King of Clubs")]
#[case::the_empty_card("Empty", "Empty")]
fn a_card_prints_its_long_name(#[case] code: &str, #[case] name: &str) {
    let card = card(code);
    announce("", &format!("{code}.to_string()"));
    assert_eq!(card.to_string(), name);
}
