//! The rules of `PileOfCards`, on a long run of random calls.

use pretty_assertions::assert_eq;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use subject::klondike::{Pile, PileError, PileOfCards};

use crate::visible::cards::{WHOLE_DECK, card, code_or_none, codes};

/// After any run of `add` and `take`, a pile holds the cards that were added and not yet taken.
#[test]
fn a_pile_keeps_its_order_through_any_calls() {
    let mut rng = ChaCha8Rng::seed_from_u64(11);
    let deck: Vec<&str> = WHOLE_DECK.split(' ').collect();
    let (mut pile, mut held) = (PileOfCards::new(), Vec::new());
    for call in 0..400 {
        let before = held.join(" ");
        // The pile grows past a whole deck, and then shrinks to nothing.
        if rng.random_bool(if call < 150 { 0.25 } else { 0.75 }) {
            let top = held.pop().unwrap_or("None");
            assert_eq!(code_or_none(pile.take()), top, "take() of [{before}]");
        } else if call % 10 == 0 {
            let answer = pile.add(card("Empty"));
            assert_eq!(
                answer,
                Err(PileError::EmptyCard),
                "add(Empty) on [{before}]"
            );
        } else {
            let code = deck[rng.random_range(0..52)];
            assert_eq!(pile.add(card(code)), Ok(()), "add({code}) on [{before}]");
            held.push(code);
        }
        let (now, top) = (held.join(" "), *held.last().unwrap_or(&"None"));
        assert_eq!(
            codes(pile.cards()),
            now,
            "cards() one call after [{before}]"
        );
        assert_eq!(pile.len(), held.len(), "len() of [{now}]");
        assert_eq!(pile.is_empty(), held.is_empty(), "is_empty() of [{now}]");
        assert_eq!(code_or_none(pile.top()), top, "top() of [{now}]");
    }
}
