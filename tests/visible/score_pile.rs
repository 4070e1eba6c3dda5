//! The rules of `ScorePile`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::{Pile, ScorePile, Suit};

use super::cards::{card, cards, codes};
use super::outcomes::outcome;

const ALL_HEARTS: &str = "AH 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH";

fn hearts(added: &str) -> ScorePile {
    let mut pile = ScorePile::new(Suit::Hearts);
    for card in cards(added) {
        assert_eq!(outcome(pile.add(card)), "Ok", "adding {added} to Hearts");
    }
    pile
}

/// `ScorePile::new` makes a pile for one suit, and `suit` tells which.
#[test]
fn a_pile_keeps_its_suit() {
    for suit in Suit::ALL {
        let pile = ScorePile::new(suit);
        assert_eq!(pile.suit(), suit, "ScorePile::new({suit}).suit()");
    }
}

/// A pile with no cards `accepts` only the Ace of its own suit.
#[rstest]
#[case::its_ace("AH", true)]
#[case::another_ace("AD", false)]
#[case::no_ace("2H", false)]
#[case::the_empty_card("Empty", false)]
fn a_pile_starts_with_its_ace(#[case] code: &str, #[case] expected: bool) {
    let answer = hearts("").accepts(card(code));
    assert_eq!(answer, expected, "accepts({code}) on Hearts with no cards");
}

/// After that, a pile `accepts` only the next higher card of its suit, and `add` refuses all others.
#[rstest]
#[case::the_next_card("AH 2H", "3H", "Ok")]
#[case::a_gap("AH 2H", "4H", "4 of Hearts is not next in its suit")]
#[case::the_same_again("AH 2H", "2H", "2 of Hearts is not next in its suit")]
#[case::another_suit("AH 2H", "3D", "3 of Diamonds is not next in its suit")]
#[case::after_the_king(ALL_HEARTS, "AH", "Ace of Hearts is not next in its suit")]
fn cards_are_added_in_order(#[case] added: &str, #[case] code: &str, #[case] expected: &str) {
    let mut pile = hearts(added);
    let accepted = pile.accepts(card(code));
    assert_eq!(accepted, expected == "Ok", "accepts({code}) on [{added}]");
    let answer = outcome(pile.add(card(code)));
    assert_eq!(answer, expected, "add({code}) on [{added}]");
}

/// `score` is the value of the top card, or 0 with no cards.
#[rstest]
#[case::no_cards("", 0)]
#[case::three_cards("AH 2H 3H", 3)]
#[case::up_to_the_king(ALL_HEARTS, 13)]
fn a_pile_is_worth_its_top_card(#[case] added: &str, #[case] expected: u32) {
    assert_eq!(hearts(added).score(), expected, "score() of [{added}]");
}

/// `cards` lists the scored cards from the Ace up, and a refused card is not among them.
#[test]
fn a_pile_holds_only_the_cards_that_it_accepted() {
    let mut pile = hearts("AH 2H");
    let _refused = pile.add(card("9S"));
    let listed = codes(pile.cards());
    assert_eq!(listed, "AH 2H", "cards() of Hearts after adding AH 2H 9S");
}

/// `fmt` writes the suit, a colon, and the code of the top card or Empty.
#[rstest]
#[case::no_cards("", "Hearts: Empty")]
#[case::two_cards("AH 2H", "Hearts: 2H")]
fn a_pile_prints_its_suit_and_top_card(#[case] added: &str, #[case] expected: &str) {
    let printed = hearts(added).to_string();
    assert_eq!(printed, expected, "to_string() of [{added}]");
}
