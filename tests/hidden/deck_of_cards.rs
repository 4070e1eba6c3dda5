//! The rules of `DeckOfCards`, on random orders and on decks of every size.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use subject::klondike::{Card, DeckOfCards, Pile};

use crate::visible::calls::{OnFailure, announce, check, check_state};
use crate::visible::cards::{WHOLE_DECK, card, cards, code, codes, some_or_none};
use crate::visible::outcomes::{made, outcome};
use crate::visible::refusals::deck_error;

fn announce_stacking(list: &[Card]) {
    let mut before = format!("cards: these {}", list.len());
    for line in list.chunks(13) {
        before += &format!("\n{}", codes(line));
    }
    announce(&before, "DeckOfCards::stacked(&cards)");
}

fn check_refusal(list: &[Card], expected: &str) {
    let _call = OnFailure(&|| announce_stacking(list));
    check(
        &outcome(DeckOfCards::stacked(list).map_err(deck_error)),
        expected,
    );
}

/// `stacked` keeps any order of the 52 cards, and finds a fault wherever in the list it is.
#[test]
fn any_list_is_stacked_or_refused() {
    let mut rng = ChaCha8Rng::seed_from_u64(12);
    let mut list = cards(WHOLE_DECK);
    for place in 0..52 {
        list.shuffle(&mut rng);
        {
            let _call = OnFailure(&|| announce_stacking(&list));
            let mut deck = made(DeckOfCards::stacked(&list).map_err(deck_error));
            for index in 0..53 {
                let (drawn, next) = (deck.draw(), list.get(index).copied());
                let what = format!("draw number {} afterwards", index + 1);
                check_state(&what, &some_or_none(drawn), &some_or_none(next));
            }
        }
        check_refusal(&list[..place], &format!("Err(WrongCount({place}))"));

        let twin = list[(place + rng.random_range(1..52)) % 52];
        let mut faulty = list.clone();
        faulty[place] = card("Empty");
        check_refusal(&faulty, "Err(EmptyCard)");
        faulty[place] = twin;
        check_refusal(&faulty, &format!("Err(RepeatedCard({}))", code(twin)));
    }
}

/// `shuffle` keeps the cards of a deck of any size, and can send each card to any part of it.
#[test]
fn a_shuffle_mixes_the_whole_deck() {
    let mut rng = ChaCha8Rng::seed_from_u64(13);
    announce("", "DeckOfCards::new()");
    let mut deck = DeckOfCards::new();
    announce("a whole deck", "deck.shuffle(&mut rng)");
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
        announce(&format!("a deck of {} cards", count + 1), "deck.draw()");
        deck.draw();
        announce(
            &format!("a deck of {count} cards"),
            "deck.shuffle(&mut rng)",
        );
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
