//! The rules of `ScorePile`, for every suit, height and card.

use pretty_assertions::assert_eq;
use subject::klondike::{Pile, ScorePile, Suit};

use crate::visible::cards::{WHOLE_DECK, cards, code, codes};
use crate::visible::outcomes::outcome;

/// At every height, a pile of any suit `accepts` the next card of that suit and no other.
#[test]
fn every_pile_takes_only_its_next_card() {
    let offers = cards(&format!("{WHOLE_DECK} Empty"));
    for suit in Suit::ALL {
        let mut pile = ScorePile::new(suit);
        for height in 0..=13 {
            let on = format!("on {suit} with {height} cards");
            let next = (height < 13).then_some(suit.index() * 13 + height);
            for (index, &card) in offers.iter().enumerate() {
                let is_next = Some(index) == next;
                assert_eq!(pile.accepts(card), is_next, "accepts({}) {on}", code(card));
                if !is_next {
                    let why = format!("{card} is not next in its suit");
                    assert_eq!(outcome(pile.add(card)), why, "add({}) {on}", code(card));
                }
            }
            if let Some(next) = next {
                assert_eq!(
                    outcome(pile.add(offers[next])),
                    "Ok",
                    "add() of the next card {on}"
                );
            }
        }
    }
}

/// At every height, `score`, `cards` and `fmt` are right for a pile of any suit.
#[test]
fn every_pile_shows_what_it_holds() {
    for (suit, run) in Suit::ALL.into_iter().zip(cards(WHOLE_DECK).chunks(13)) {
        let mut pile = ScorePile::new(suit);
        assert_eq!(
            pile.to_string(),
            format!("{suit}: Empty"),
            "to_string() with no cards"
        );
        for (height, &card) in (1..).zip(run) {
            let held = codes(&run[..height]);
            assert_eq!(outcome(pile.add(card)), "Ok", "add() to make [{held}]");
            assert_eq!(pile.score(), height as u32, "score() of [{held}]");
            assert_eq!(codes(pile.cards()), held, "cards() of [{held}]");
            let printed = format!("{suit}: {}", code(card));
            assert_eq!(pile.to_string(), printed, "to_string() of [{held}]");
        }
    }
}
