//! The rules of `OverPile`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::OverPile;

use super::cards::{card, cards, code_or_none, codes};
use super::outcomes::outcome;
use super::positions::layout;

/// A pile that was dealt the cards before the `+`, and then had those after it added.
fn pile_of(codes: &str) -> OverPile {
    let (dealt, added) = codes.split_once('+').unwrap_or((codes, ""));
    let mut pile = OverPile::new(&cards(dealt)).expect("OverPile::new of real cards");
    for card in cards(added) {
        assert_eq!(outcome(pile.add(card)), "Ok", "add() to make [{codes}]");
    }
    pile
}

/// `OverPile::new` takes any real cards, or none, but never the empty card.
#[rstest]
#[case::real_cards("2C 4D JD", "Ok")]
#[case::empty_card_on_top("2C Empty", "A pile cannot hold the empty card")]
#[case::empty_card_hidden("2C Empty JD", "A pile cannot hold the empty card")]
fn a_pile_cannot_hold_the_empty_card(#[case] dealt: &str, #[case] expected: &str) {
    let made = OverPile::new(&cards(dealt));
    assert_eq!(outcome(made), expected, "OverPile::new([{dealt}])");
}

/// `OverPile::new` exposes the last card, and `hidden_count` counts the others.
#[rstest]
#[case::three_cards("2C 4D JD", "## ## JD")]
#[case::one_card("JD", "JD")]
#[case::no_cards("", "Empty")]
fn only_the_last_card_is_exposed(#[case] dealt: &str, #[case] expected: &str) {
    assert_eq!(
        layout(&pile_of(dealt)),
        expected,
        "hidden_count() and exposed() of OverPile::new([{dealt}])"
    );
}

/// `top` shows the top card, and `is_vacant` is true only if there are no cards at all.
#[rstest]
#[case::three_cards("2C 4D JD", "JD", false)]
#[case::one_card("JD", "JD", false)]
#[case::no_cards("", "None", true)]
fn a_pile_has_a_top_card_unless_vacant(
    #[case] dealt: &str,
    #[case] top: &str,
    #[case] vacant: bool,
) {
    let pile = pile_of(dealt);
    assert_eq!(code_or_none(pile.top()), top, "top() of [{dealt}]");
    assert_eq!(pile.is_vacant(), vacant, "is_vacant() of [{dealt}]");
}

/// `check_add` allows a card of the opposite colour that is one less than the top card.
#[rstest]
#[case::fits("10S", "Ok")]
#[case::same_colour("10H", "10 of Hearts cannot go on Jack of Diamonds")]
#[case::one_more("QS", "Queen of Spades cannot go on Jack of Diamonds")]
#[case::a_king("KS", "King of Spades cannot go on Jack of Diamonds")]
#[case::the_empty_card("Empty", "Empty cannot go on Jack of Diamonds")]
fn a_card_fits_if_opposite_and_one_less(#[case] code: &str, #[case] expected: &str) {
    let answer = pile_of("2C JD").check_add(card(code));
    assert_eq!(outcome(answer), expected, "check_add({code}) on ## JD");
}

/// On a vacant pile, `check_add` allows only a King.
#[rstest]
#[case::kings("KS KH", "Ok")]
#[case::other_cards("QS AH 7D Empty", "Only a King can fill a vacant position")]
fn only_a_king_fills_a_vacancy(#[case] tried: &str, #[case] expected: &str) {
    for code in tried.split(' ') {
        let answer = outcome(pile_of("").check_add(card(code)));
        assert_eq!(answer, expected, "check_add({code}) on a vacant pile");
    }
}

/// `add` puts a card that fits on top of the exposed ones, and a refused card changes nothing.
#[rstest]
#[case::onto_a_stack("2C JD + 10S", "9H", "Ok", "## JD 10S 9H")]
#[case::onto_a_vacancy("", "KH", "Ok", "KH")]
#[case::refused("2C JD", "4H", "4 of Hearts cannot go on Jack of Diamonds", "## JD")]
fn an_added_card_lies_exposed_on_top(
    #[case] start: &str,
    #[case] code: &str,
    #[case] answer: &str,
    #[case] after: &str,
) {
    let mut pile = pile_of(start);
    let asked = format!("add({code}) on {}", layout(&pile));
    assert_eq!(outcome(pile.add(card(code))), answer, "{asked}");
    assert_eq!(layout(&pile), after, "the pile after {asked}");
    let top = after.rsplit(' ').next().unwrap();
    assert_eq!(code_or_none(pile.top()), top, "top() after {asked}");
}

/// `take_top` removes the top card, and turns a hidden card over only if no exposed one is left.
#[rstest]
#[case::from_a_stack("2C 4D JD + 10S", "10S", "## ## JD")]
#[case::the_last_exposed_card("2C 4D JD", "JD", "## 4D")]
#[case::the_only_card("JD", "JD", "Empty")]
#[case::vacant("", "None", "Empty")]
fn taking_the_last_exposed_card_turns_one_over(
    #[case] start: &str,
    #[case] taken: &str,
    #[case] after: &str,
) {
    let mut pile = pile_of(start);
    let asked = format!("take_top() of OverPile::new([{start}])");
    assert_eq!(code_or_none(pile.take_top()), taken, "{asked}");
    assert_eq!(layout(&pile), after, "the pile after {asked}");
}

/// `take_exposed` removes the whole exposed stack, bottom card first, and turns a hidden card over.
#[rstest]
#[case::a_stack("2C 4D JD + 10S 9H", "JD 10S 9H", "## 4D")]
#[case::nothing_hidden("JD", "JD", "Empty")]
#[case::vacant("", "", "Empty")]
fn the_exposed_stack_leaves_as_a_whole(
    #[case] start: &str,
    #[case] taken: &str,
    #[case] after: &str,
) {
    let mut pile = pile_of(start);
    let asked = format!("take_exposed() of OverPile::new([{start}])");
    assert_eq!(codes(&pile.take_exposed()), taken, "{asked}");
    assert_eq!(layout(&pile), after, "the pile after {asked}");
}

/// `fmt` writes ## for each hidden card and the code of each exposed one, or Empty.
#[rstest]
#[case::hidden_and_exposed("2C 4D JD + 10S", "## ## JD 10S")]
#[case::nothing_hidden("JD", "JD")]
#[case::vacant("", "Empty")]
fn a_pile_prints_from_the_bottom_up(#[case] start: &str, #[case] expected: &str) {
    let printed = pile_of(start).to_string();
    assert_eq!(printed, expected, "to_string() of [{start}]");
}
