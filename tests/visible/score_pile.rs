//! The rules of `ScorePile`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Suit::{self, Clubs, Diamonds, Hearts, Spades};
use subject::klondike::{Pile, ScorePile};

use super::calls::{announce, check, check_state};
use super::cards::{card, cards, code, codes, list, some_or_none};
use super::outcomes::{made, outcome};
use super::refusals::move_error;

const ALL_HEARTS: &str = "AH 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH";

fn pile_of(suit: Suit, added: &str) -> ScorePile {
    announce("", &format!("ScorePile::new(Suit::{suit})"));
    let (mut pile, mut held) = (ScorePile::new(suit), String::new());
    for code in added.split_whitespace() {
        announce(&shown(suit, held.trim_end()), &format!("pile.add({code})"));
        made(pile.add(card(code)).map_err(move_error));
        held = held + code + " ";
    }
    pile
}

fn shown(suit: Suit, held: &str) -> String {
    format!("{suit}: {}", list(held))
}

/// `ScorePile::new` makes a pile for one suit, and `suit` tells which.
#[test]
fn a_pile_keeps_its_suit() {
    for suit in Suit::ALL {
        announce("", &format!("ScorePile::new(Suit::{suit}).suit()"));
        assert_eq!(ScorePile::new(suit).suit(), suit);
    }
}

/// A pile with no cards `accepts` only the Ace of its own suit.
#[rstest]
#[case::its_ace(Hearts, "AH", true)]
#[case::another_ace(Hearts, "AD", false)]
#[case::no_ace(Hearts, "2H", false)]
#[case::the_empty_card(Hearts, "Empty", false)]
#[case::the_ace_of_clubs(Clubs, "AC", true)]
#[case::the_ace_of_diamonds(Diamonds, "AD", true)]
#[case::the_ace_of_spades(Spades, "AS", true)]
fn a_pile_starts_with_its_ace(#[case] suit: Suit, #[case] code: &str, #[case] expected: bool) {
    let pile = pile_of(suit, "");
    announce(&shown(suit, ""), &format!("pile.accepts({code})"));
    assert_eq!(pile.accepts(card(code)), expected);
}

/// After that, a pile `accepts` only the next higher card of its suit, and `add` refuses all others.
#[rstest]
#[case::the_next_card("AH 2H", "3H", "Ok(())")]
#[case::a_gap("AH 2H", "4H", "Err(NotNext(4H))")]
#[case::the_same_again("AH 2H", "2H", "Err(NotNext(2H))")]
#[case::another_suit("AH 2H", "3D", "Err(NotNext(3D))")]
#[case::after_the_king(ALL_HEARTS, "AH", "Err(NotNext(AH))")]
#[case::one_lower("AH 2H", "AH", "Err(NotNext(AH))")]
#[case::the_empty_card("AH 2H", "Empty", "Err(NotNext(Empty))")]
#[case::the_king_again(ALL_HEARTS, "KH", "Err(NotNext(KH))")]
fn cards_are_added_in_order(#[case] added: &str, #[case] code: &str, #[case] expected: &str) {
    let mut pile = pile_of(Hearts, added);
    announce(&shown(Hearts, added), &format!("pile.accepts({code})"));
    assert_eq!(pile.accepts(card(code)), expected == "Ok(())");
    announce(&shown(Hearts, added), &format!("pile.add({code})"));
    check(&outcome(pile.add(card(code)).map_err(move_error)), expected);
}

/// `score` is the value of the top card, or 0 with no cards.
#[rstest]
#[case::no_cards("", 0)]
#[case::three_cards("AH 2H 3H", 3)]
#[case::up_to_the_king(ALL_HEARTS, 13)]
#[case::the_ace("AH", 1)]
fn a_pile_is_worth_its_top_card(#[case] added: &str, #[case] expected: u32) {
    let pile = pile_of(Hearts, added);
    announce(&shown(Hearts, added), "pile.score()");
    assert_eq!(pile.score(), expected);
}

/// `cards` lists the scored cards from the Ace up, and a refused card is not among them.
#[test]
fn a_pile_holds_only_the_cards_that_it_accepted() {
    let mut pile = pile_of(Hearts, "AH 2H");
    announce(&shown(Hearts, "AH 2H"), "pile.cards()");
    check(&list(&codes(pile.cards())), "[AH, 2H]");
    announce(&shown(Hearts, "AH 2H"), "pile.add(9S)");
    let _refused = pile.add(card("9S"));
    let after = shown(Hearts, &codes(pile.cards()));
    check_state("the pile afterwards", &after, &shown(Hearts, "AH 2H"));
}

/// The card to add, what `add` must answer, and the cards afterwards.
type Step = (&'static str, &'static str, &'static str);

const NO_ACE: &[Step] = &[("9S", "Err(NotNext(9S))", ""), ("AH", "Ok(())", "AH")];
const WRONG_VALUE: &[Step] = &[
    ("9H", "Err(NotNext(9H))", "AH 2H"),
    ("3H", "Ok(())", "AH 2H 3H"),
    ("3H", "Err(NotNext(3H))", "AH 2H 3H"),
    ("4H", "Ok(())", "AH 2H 3H 4H"),
];
const WRONG_SUIT: &[Step] = &[
    ("3D", "Err(NotNext(3D))", "AH 2H"),
    ("Empty", "Err(NotNext(Empty))", "AH 2H"),
    ("3H", "Ok(())", "AH 2H 3H"),
];

/// Asks a pile of Hearts everything. It should hold the cards `held`, after `call`.
fn check_answers(pile: &ScorePile, held: &str, call: &str) {
    let before = format!("{}, after {call}", shown(Hearts, held));
    let (count, top) = (cards(held).len(), cards(held).pop());
    announce(&before, "pile.cards()");
    check(&list(&codes(pile.cards())), &list(held));
    announce(&before, "pile.suit()");
    assert_eq!(pile.suit(), Hearts);
    announce(&before, "pile.score()");
    assert_eq!(pile.score(), count as u32);
    let next = cards(ALL_HEARTS)[count];
    announce(&before, &format!("pile.accepts({})", code(next)));
    check(&pile.accepts(next).to_string(), "true");
    announce(&before, "pile.to_string()");
    let top_code = top.map_or(String::from("Empty"), code);
    assert_eq!(pile.to_string(), format!("Hearts: {top_code}"));
    announce(&before, "pile.len()");
    assert_eq!(pile.len(), count);
    announce(&before, "pile.is_empty()");
    assert_eq!(pile.is_empty(), count == 0);
    announce(&before, "pile.top()");
    check(&some_or_none(pile.top()), &some_or_none(top));
}

/// `fmt` writes the suit, a colon, and the top card's code or Empty. All of a pile's answers stay
/// right as cards are added or refused.
#[rstest]
#[case::no_cards(Hearts, "", "Hearts: Empty", &[])]
#[case::two_cards(Hearts, "AH 2H", "Hearts: 2H", &[])]
#[case::another_suit(Clubs, "", "Clubs: Empty", &[])]
#[case::an_ace(Spades, "AS", "Spades: AS", &[])]
#[case::a_king(Hearts, ALL_HEARTS, "Hearts: KH", &[])]
#[case::after_refusing_a_first_card(Hearts, "", "Hearts: Empty", NO_ACE)]
#[case::after_refusing_a_value(Hearts, "AH 2H", "Hearts: 2H", WRONG_VALUE)]
#[case::after_refusing_a_suit(Hearts, "AH 2H", "Hearts: 2H", WRONG_SUIT)]
fn a_pile_prints_its_suit_and_top_card(
    #[case] suit: Suit,
    #[case] added: &str,
    #[case] expected: &str,
    #[case] steps: &[Step],
) {
    let (mut pile, mut held) = (pile_of(suit, added), added);
    announce(&shown(suit, held), "pile.to_string()");
    assert_eq!(pile.to_string(), expected);

    for &(code, answer, after) in steps {
        let call = format!("pile.add({code})");
        announce(&shown(suit, held), &call);
        check(&outcome(pile.add(card(code)).map_err(move_error)), answer);
        check_answers(&pile, after, &call);
        held = after;
    }
}
