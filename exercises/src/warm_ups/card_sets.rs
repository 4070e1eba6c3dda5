//! Warm-up `card_sets`: counting cards with a `HashSet`.
//!
//! It uses your own `Card`, which must still derive `Eq` and `Hash`.
//! The lesson: `patience lesson card_sets`.

use std::collections::HashSet;

use crate::klondike::{Card, Suit};

/// The first card that is seen for a second time, or `None` if all differ.
pub fn first_repeat(cards: &[Card]) -> Option<Card> {
    todo!("remember each card of {cards:?} in a set")
}

/// The suits that occur among `cards`. The empty card has none.
pub fn suits_in(cards: &[Card]) -> HashSet<Suit> {
    todo!("collect the suits of {cards:?}")
}

/// The wanted cards that may still come, as they have not been seen.
pub fn still_to_come(wanted: &HashSet<Card>, seen: &HashSet<Card>) -> HashSet<Card> {
    todo!("take {seen:?} from {wanted:?}")
}
