//! The rules of `DeckOfCards`, on random orders and on decks of every size.

use pretty_assertions::assert_eq;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use subject::klondike::{DeckOfCards, Pile};

use crate::visible::cards::{WHOLE_DECK, card, cards, code, code_or_none, codes};
use crate::visible::outcomes::outcome;

/// `stacked` keeps any order of the 52 cards, and finds a fault wherever in the list it is.
#[test]
fn any_list_is_stacked_or_refused() {
    let mut rng = ChaCha8Rng::seed_from_u64(12);
    let mut list = cards(WHOLE_DECK);
    for place in 0..52 {
        list.shuffle(&mut rng);
        let asked = format!("stacked([{}])", codes(&list));
        let mut deck = DeckOfCards::stacked(&list).expect(&asked);
        for &next in &list {
            assert_eq!(code_or_none(deck.draw()), code(next), "a draw from {asked}");
        }
        assert_eq!(code_or_none(deck.draw()), "None", "draw 53 from {asked}");

        let short = outcome(DeckOfCards::stacked(&list[..place]));
        let why = format!("A deck needs 52 cards, not {place}");
        assert_eq!(short, why, "stacked() of {place} cards");

        let twin = list[(place + rng.random_range(1..52)) % 52];
        for (wrong, why) in [
            (
                card("Empty"),
                String::from("A deck cannot hold the empty card"),
            ),
            (twin, format!("{twin} is in the deck twice")),
        ] {
            let mut faulty = list.clone();
            faulty[place] = wrong;
            let answer = outcome(DeckOfCards::stacked(&faulty));
            assert_eq!(answer, why, "stacked([{}])", codes(&faulty));
        }
    }
}

/// `shuffle` keeps the cards of a deck of any size, and can send each card to any part of it.
#[test]
fn a_shuffle_mixes_the_whole_deck() {
    let mut rng = ChaCha8Rng::seed_from_u64(13);
    let mut deck = DeckOfCards::new();
    // For each place: the quarters of the deck that its card has come from. A fair shuffle misses
    // one of the 208 in 100 tries less than once in a billion.
    let mut came_from = [[false; 4]; 52];
    for _ in 0..100 {
        let before = deck.cards().to_vec();
        deck.shuffle(&mut rng);
        assert!(deck.cards().len() == 52, "the deck should hold 52 cards");
        let mut old_place = [[0; 14]; 4];
        for (place, card) in before.into_iter().enumerate() {
            old_place[card.suit().unwrap().index()][card.value().unwrap() as usize] = place;
        }
        for (place, card) in deck.cards().iter().enumerate() {
            let old = old_place[card.suit().unwrap().index()][card.value().unwrap() as usize];
            came_from[place][old / 13] = true;
        }
    }
    assert!(
        came_from == [[true; 4]; 52],
        "in 100 shuffles, some place never got a card from some quarter of the deck"
    );

    for count in (0..52).rev() {
        deck.draw();
        let mut before: Vec<_> = deck.cards().iter().map(|&card| code(card)).collect();
        deck.shuffle(&mut rng);
        let mut after: Vec<_> = deck.cards().iter().map(|&card| code(card)).collect();
        assert!(
            count < 15 || before != after,
            "{count} cards kept their order"
        );
        before.sort();
        after.sort();
        assert!(
            before == after,
            "a shuffle of {count} cards added or lost some"
        );
    }
}
