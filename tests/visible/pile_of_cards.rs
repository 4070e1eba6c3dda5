//! The rules of `PileOfCards`, and of the trait `Pile`.
//!
//! A pile is written from its bottom card to its top one.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::{Pile, PileError, PileOfCards};

use super::calls::{announce, check, check_state};
use super::cards::{card, cards, codes, list, some_or_none};
use super::outcomes::{made, outcome};

fn pile_of(added: &str) -> PileOfCards {
    announce("", "PileOfCards::new()");
    let (mut pile, mut held) = (PileOfCards::new(), String::new());
    for code in added.split_whitespace() {
        announce(&list(held.trim_end()), &format!("pile.add({code})"));
        made(pile.add(card(code)));
        held = held + code + " ";
    }
    pile
}

/// `add` takes any real card, and refuses the empty card.
#[test]
fn a_pile_takes_any_card_but_the_empty_one() {
    let mut pile = pile_of("7H KS 7H");
    announce("[7H, KS, 7H]", "pile.add(Empty)");
    let answer = pile.add(card("Empty"));
    assert_eq!(answer, Err(PileError::EmptyCard));
    announce("", "error.to_string()");
    assert_snapshot!("pile_errors", answer.unwrap_err());
}

/// `take` removes the card that was added last, and gives None once there are no cards.
#[rstest]
#[case::the_first_call(0, "Some(2C)")]
#[case::the_second_call(1, "Some(KS)")]
#[case::the_last_card(2, "Some(7H)")]
#[case::no_card_left(3, "None")]
fn the_last_card_added_is_the_first_taken(#[case] earlier: usize, #[case] expected: &str) {
    let mut pile = pile_of("7H KS 2C");
    let mut before = String::from("[7H, KS, 2C]");
    for _ in 0..earlier {
        announce(&before, "pile.take()");
        pile.take();
        before += ", then pile.take()";
    }
    announce(&before, "pile.take()");
    check(&some_or_none(pile.take()), expected);
}

/// When `add` refuses the empty card, the pile stays as it was.
#[rstest]
#[case::one_card("7H", "Some(7H)")]
#[case::no_cards("", "None")]
fn a_refused_card_changes_nothing(#[case] added: &str, #[case] top: &str) {
    let mut pile = pile_of(added);
    announce(&list(added), "pile.add(Empty)");
    let _refused = pile.add(card("Empty"));
    let taken = some_or_none(pile.take());
    check_state("pile.take() afterwards", &taken, top);
}

/// `cards` lists the cards from the bottom one to the top one.
#[test]
fn the_cards_are_listed_from_the_bottom_up() {
    let pile = pile_of("7H KS 2C");
    announce("[7H, KS, 2C]", "pile.cards()");
    check(&list(&codes(pile.cards())), "[7H, KS, 2C]");
}

/// `len` counts the cards, and `is_empty` tells whether there are none.
#[rstest]
#[case::no_cards("", 0)]
#[case::one_card("7H", 1)]
#[case::three_cards("7H KS 2C", 3)]
#[case::more_than_a_deck(&["7H"; 53].join(" "), 53)]
fn a_pile_counts_its_cards(#[case] added: &str, #[case] count: usize) {
    let pile = pile_of(added);
    announce(&list(added), "pile.len()");
    assert_eq!(pile.len(), count);
    announce(&list(added), "pile.is_empty()");
    assert_eq!(pile.is_empty(), count == 0);
}

/// The card to add (or `take`), what that call must answer, and the cards afterwards.
type Step = (&'static str, &'static str, &'static str);

const TAKING: &[Step] = &[
    ("take", "Some(2C)", "7H KS"),
    ("take", "Some(KS)", "7H"),
    ("take", "Some(7H)", ""),
];
const REFUSING: &[Step] = &[("Empty", "Err(EmptyCard)", "7H"), ("KS", "Ok(())", "7H KS")];
const TAKING_NOTHING: &[Step] = &[("take", "None", ""), ("7H", "Ok(())", "7H")];
const IN_AND_OUT: &[Step] = &[
    ("take", "Some(KS)", "7H"),
    ("2C", "Ok(())", "7H 2C"),
    ("take", "Some(2C)", "7H"),
    ("take", "Some(7H)", ""),
    ("take", "None", ""),
    ("Empty", "Err(EmptyCard)", ""),
    ("9D", "Ok(())", "9D"),
];

/// Asks a pile everything. It should hold the cards `held`, after `call`.
fn check_answers(pile: &PileOfCards, held: &str, call: &str) {
    let (before, held_cards) = (format!("{}, after {call}", list(held)), cards(held));
    announce(&before, "pile.cards()");
    check(&list(&codes(pile.cards())), &list(held));
    announce(&before, "pile.len()");
    assert_eq!(pile.len(), held_cards.len());
    announce(&before, "pile.is_empty()");
    assert_eq!(pile.is_empty(), held.is_empty());
    announce(&before, "pile.top()");
    let top = held_cards.last().copied();
    check(&some_or_none(pile.top()), &some_or_none(top));
}

/// `top` shows the top card or None, and all of a pile's answers stay right as cards come and go.
#[rstest]
#[case::no_cards("", "None", &[])]
#[case::three_cards("7H KS 2C", "Some(2C)", &[])]
#[case::after_taking("7H KS 2C", "Some(2C)", TAKING)]
#[case::after_a_refusal("7H", "Some(7H)", REFUSING)]
#[case::after_taking_from_no_cards("", "None", TAKING_NOTHING)]
#[case::as_cards_come_and_go("7H KS", "Some(KS)", IN_AND_OUT)]
fn the_top_card_is_the_last_one_added(
    #[case] added: &str,
    #[case] expected: &str,
    #[case] steps: &[Step],
) {
    let (mut pile, mut held) = (pile_of(added), added);
    announce(&list(held), "pile.top()");
    check(&some_or_none(pile.top()), expected);

    for &(step, answer, after) in steps {
        let call = match step {
            "take" => String::from("pile.take()"),
            code => format!("pile.add({code})"),
        };
        announce(&list(held), &call);
        match step {
            "take" => check(&some_or_none(pile.take()), answer),
            code => check(&outcome(pile.add(card(code))), answer),
        }
        check_answers(&pile, after, &call);
        held = after;
    }
}
