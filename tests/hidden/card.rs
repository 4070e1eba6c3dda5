//! The rules of `Card`, on every card and every pair.

use pretty_assertions::assert_eq;
use subject::klondike::{Card, CardError, Suit};

use crate::visible::cards::{WHOLE_DECK, card};

/// `Card::new` gives the right card, the empty card or the right error for any two numbers.
#[test]
fn any_two_numbers_make_a_card_or_an_error() {
    let mut numbers = vec![i32::MIN, -255, 255, 257, i32::MAX];
    numbers.extend(-3..=16);
    for &value in &numbers {
        for &suit in &numbers {
            let expected = match (value, suit) {
                (-1, _) | (_, -1) => Ok((None, None, true)),
                (1..=13, 0..=3) => Ok((Some(value), Suit::from_number(suit), false)),
                (1..=13, _) => Err(CardError::InvalidSuit(suit)),
                _ => Err(CardError::InvalidValue(value)),
            };
            assert_eq!(
                Card::new(value, suit).map(|card| (card.value(), card.suit(), card.is_empty())),
                expected,
                "value(), suit() and is_empty() of Card::new({value}, {suit})"
            );
        }
    }
}

/// `opposite_color` and `one_less` are right for every pair of cards.
#[test]
fn every_pair_of_cards_compares_rightly() {
    let is_red = |code: &str| code.ends_with(['D', 'H']);
    let empty = card("Empty");
    let deck: Vec<_> = WHOLE_DECK
        .split(' ')
        .map(|code| (code, card(code)))
        .collect();
    for (i, &(first, a)) in deck.iter().enumerate() {
        for (j, &(second, b)) in deck.iter().enumerate() {
            let (opposite, lower) = (is_red(first) != is_red(second), i % 13 + 1 == j % 13);
            assert_eq!(
                a.opposite_color(b),
                opposite,
                "{first}.opposite_color({second})"
            );
            assert_eq!(a.one_less(b), lower, "{first}.one_less({second})");
        }
        let any = a.opposite_color(empty)
            || empty.opposite_color(a)
            || a.one_less(empty)
            || empty.one_less(a);
        assert!(!any, "a comparison of {first} with the empty card is true");
    }
}

/// `code` and `fmt` are right for all 52 cards.
#[test]
fn every_card_has_its_code_and_name() {
    let values: Vec<_> = "Ace 2 3 4 5 6 7 8 9 10 Jack Queen King"
        .split(' ')
        .collect();
    for (index, code) in WHOLE_DECK.split(' ').enumerate() {
        let name = format!("{} of {}", values[index % 13], Suit::ALL[index / 13]);
        assert_eq!(card(code).code(), code, "{code}.code()");
        assert_eq!(card(code).to_string(), name, "{code}.to_string()");
    }
}
