//! The rules of `PileOfCards`, and of the trait `Pile`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::{Pile, PileOfCards};

use super::cards::{card, cards, code_or_none, codes};
use super::outcomes::outcome;

fn pile_of(added: &str) -> PileOfCards {
    let mut pile = PileOfCards::new();
    for card in cards(added) {
        assert_eq!(outcome(pile.add(card)), "Ok", "adding {added} to a pile");
    }
    pile
}

/// `add` takes any real card, and refuses the empty card.
#[test]
fn a_pile_takes_any_card_but_the_empty_one() {
    let mut pile = pile_of("7H KS 7H");
    assert_snapshot!("pile_errors", outcome(pile.add(card("Empty"))));
}

/// `take` removes the card that was added last, and gives None once there are no cards.
#[test]
fn the_last_card_added_is_the_first_taken() {
    let mut pile = pile_of("7H KS 2C");
    let mut taken = Vec::new();
    for _ in 0..4 {
        taken.push(code_or_none(pile.take()));
    }
    assert_eq!(
        taken.join(" "),
        "2C KS 7H None",
        "four calls of take() after adding 7H KS 2C"
    );
}

/// When `add` refuses the empty card, the pile stays as it was.
#[test]
fn a_refused_card_changes_nothing() {
    let mut pile = pile_of("7H");
    let _refused = pile.add(card("Empty"));
    let taken = code_or_none(pile.take());
    assert_eq!(taken, "7H", "take() after adding 7H and the empty card");
}

/// `cards` lists the cards from the bottom one to the top one.
#[test]
fn the_cards_are_listed_from_the_bottom_up() {
    let pile = pile_of("7H KS 2C");
    let listed = codes(pile.cards());
    assert_eq!(listed, "7H KS 2C", "cards() after adding 7H KS 2C");
}

/// `len` counts the cards, and `is_empty` tells whether there are none.
#[rstest]
#[case::no_cards("", 0)]
#[case::one_card("7H", 1)]
#[case::three_cards("7H KS 2C", 3)]
fn a_pile_counts_its_cards(#[case] added: &str, #[case] count: usize) {
    let pile = pile_of(added);
    assert_eq!(pile.len(), count, "len() of [{added}]");
    assert_eq!(pile.is_empty(), count == 0, "is_empty() of [{added}]");
}

/// `top` shows the card that was added last, or None if there are no cards.
#[rstest]
#[case::no_cards("", "None")]
#[case::three_cards("7H KS 2C", "2C")]
fn the_top_card_is_the_last_one_added(#[case] added: &str, #[case] expected: &str) {
    let top = code_or_none(pile_of(added).top());
    assert_eq!(top, expected, "top() after adding [{added}]");
}
