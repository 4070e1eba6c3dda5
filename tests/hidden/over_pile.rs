//! The rules of `OverPile`, on every pair of cards and on piles of every size.

use pretty_assertions::assert_eq;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use subject::klondike::OverPile;

use crate::visible::cards::{WHOLE_DECK, cards, code, code_or_none, codes};
use crate::visible::outcomes::outcome;
use crate::visible::positions::layout;

/// `check_add` is right for every card, on every top card and on a vacant pile.
#[test]
fn every_card_fits_just_where_the_rules_say() {
    let deck = cards(WHOLE_DECK);
    let vacant = OverPile::new(&[]).expect("OverPile::new of no cards");
    for &top in &deck {
        let pile = OverPile::new(&[top]).expect("OverPile::new of a real card");
        for &card in &deck {
            let expected = if card.opposite_color(top) && card.one_less(top) {
                String::from("Ok")
            } else {
                format!("{card} cannot go on {top}")
            };
            let answer = outcome(pile.check_add(card));
            assert_eq!(
                answer,
                expected,
                "check_add({}) on {}",
                code(card),
                code(top)
            );
        }
        let (fits, is_king) = (vacant.check_add(top).is_ok(), top.value() == Some(13));
        assert_eq!(fits, is_king, "whether {} fits a vacant pile", code(top));
    }
}

/// After any run of `add`, `take_top` and `take_exposed`, a pile shows and prints the right cards.
#[test]
fn a_pile_keeps_its_rules_through_any_calls() {
    let mut rng = ChaCha8Rng::seed_from_u64(14);
    let mut deck = cards(WHOLE_DECK);
    for round in 0..30 {
        deck.shuffle(&mut rng);
        let mut hidden = deck[..round % 10].to_vec();
        let mut pile = OverPile::new(&hidden).expect("OverPile::new of real cards");
        let mut exposed = Vec::new();
        let mut asked = format!("OverPile::new([{}])", codes(&hidden));
        for _ in 0..25 {
            if exposed.is_empty() {
                exposed.extend(hidden.pop());
            }
            let top = exposed.last().copied();
            let shown = match top {
                Some(_) => "## ".repeat(hidden.len()) + &codes(&exposed),
                None => String::from("Empty"),
            };
            assert_eq!(layout(&pile), shown, "the pile after {asked}");
            assert_eq!(pile.to_string(), shown, "to_string() after {asked}");
            assert_eq!(
                code_or_none(pile.top()),
                code_or_none(top),
                "top() of {shown}"
            );
            assert_eq!(pile.is_vacant(), top.is_none(), "is_vacant() of {shown}");

            let choice = rng.random_range(0..10);
            if choice == 0 {
                asked = format!("take_exposed() of {shown}");
                assert_eq!(codes(&pile.take_exposed()), codes(&exposed), "{asked}");
                exposed.clear();
            } else if choice < 4 {
                asked = format!("take_top() of {shown}");
                let taken = code_or_none(pile.take_top());
                assert_eq!(taken, code_or_none(exposed.pop()), "{asked}");
            } else {
                // Offer cards until one fits, so that stacks grow.
                asked = format!("add() on {shown}");
                for &card in &deck[rng.random_range(0..52)..] {
                    let fits = match top {
                        Some(top) => card.opposite_color(top) && card.one_less(top),
                        None => card.value() == Some(13),
                    };
                    let added = pile.add(card).is_ok();
                    assert_eq!(added, fits, "whether {} is added to {shown}", code(card));
                    if fits {
                        exposed.push(card);
                        break;
                    }
                }
            }
        }
    }
}
