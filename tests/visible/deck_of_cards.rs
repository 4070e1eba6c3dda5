//! The rules of `DeckOfCards`.

use pretty_assertions::assert_eq;
use rand::{SeedableRng, rngs::ChaCha8Rng};
use rstest::rstest;
use subject::klondike::{DeckOfCards, Pile};

use super::cards::{WHOLE_DECK, card, cards, code, code_or_none, codes};
use super::outcomes::outcome;

/// The codes of all the cards that can be drawn. It gives up on a deck that never runs out.
fn draw_all(mut deck: DeckOfCards) -> Vec<String> {
    let mut drawn = Vec::new();
    for _ in 0..60 {
        let Some(card) = deck.draw() else { break };
        drawn.push(code(card));
    }
    drawn
}

/// A new deck from which all but `count` cards have been drawn.
fn deck_of(count: usize) -> DeckOfCards {
    let mut deck = DeckOfCards::new();
    for _ in count..52 {
        deck.draw();
    }
    deck
}

fn shuffled(count: usize, seed: u64) -> Vec<String> {
    let mut deck = deck_of(count);
    deck.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    draw_all(deck)
}

/// What `stacked` says to the first `count` cards, with some swapped for others, as in `2C=AS`.
fn stack(count: usize, swaps: &str) -> String {
    let mut list = cards(&format!("{WHOLE_DECK} AC"));
    for swap in swaps.split_whitespace() {
        let (old, new) = swap.split_once('=').unwrap();
        let place = WHOLE_DECK.split(' ').position(|code| code == old).unwrap();
        list[place] = card(new);
    }
    outcome(DeckOfCards::stacked(&list[..count]))
}

/// `DeckOfCards::new` makes a deck that is drawn from the Ace of Clubs to the King of Spades.
#[test]
fn a_new_deck_is_in_order() {
    let drawn = draw_all(DeckOfCards::new()).join(" ");
    assert_eq!(drawn, WHOLE_DECK, "drawing a new deck until it runs out");
}

/// `stacked` checks for 52 cards, then for the empty card, and then for a card that comes twice.
#[rstest]
#[case::a_whole_deck(52, "", "Ok")]
#[case::too_few(51, "", "A deck needs 52 cards, not 51")]
#[case::too_many(53, "", "A deck needs 52 cards, not 53")]
#[case::count_before_empty(51, "2C=Empty", "A deck needs 52 cards, not 51")]
#[case::empty_before_twice(52, "2C=AC KS=Empty", "A deck cannot hold the empty card")]
#[case::twice_far_apart(52, "KS=AC", "Ace of Clubs is in the deck twice")]
#[case::the_first_repeat(52, "9C=5C KS=AC 9H=8H", "5 of Clubs is in the deck twice")]
fn a_stacked_deck_has_each_card_once(
    #[case] count: usize,
    #[case] swaps: &str,
    #[case] expected: &str,
) {
    assert_eq!(
        stack(count, swaps),
        expected,
        "stacked() of {count} cards in order, with these replaced (old=new): [{swaps}]"
    );
}

/// An error of `stacked` says what is wrong with the cards.
#[test]
fn errors_say_what_is_wrong_with_the_cards() {
    let messages = [stack(51, ""), stack(52, "KS=Empty"), stack(52, "2S=AS")];
    assert_snapshot!("deck_errors", messages.join("\n"));
}

/// `stacked` puts the first card of its list on top, so that `draw` follows the list.
#[test]
fn a_stacked_deck_is_drawn_in_the_given_order() {
    let mut list = cards(WHOLE_DECK);
    list.rotate_left(20);
    let deck = DeckOfCards::stacked(&list).expect("stacked() of 52 different cards");
    let drawn = draw_all(deck).join(" ");
    assert_eq!(drawn, codes(&list), "drawing a deck stacked as 8D 9D ...");
}

/// `shuffle` mixes the cards that are still in the deck, and neither adds nor loses any.
#[rstest]
#[case::a_whole_deck(52)]
#[case::after_some_draws(20)]
#[case::one_card(1)]
#[case::no_cards(0)]
fn a_shuffle_mixes_the_same_cards(#[case] count: usize) {
    let mut before = draw_all(deck_of(count));
    let mut after = shuffled(count, 1);
    assert!(count < 2 || before != after, "the order did not change");
    before.sort();
    after.sort();
    assert!(before == after, "the shuffle added or lost cards");
}

/// `shuffle` gets all its chance from the generator that it is given.
#[test]
fn the_seed_decides_the_order() {
    let (first, again, other) = (shuffled(52, 1), shuffled(52, 1), shuffled(52, 2));
    assert!(first == again, "the same seed gave two different orders");
    assert!(first != other, "two different seeds gave the same order");
}

/// `cards` lists the cards that are left from the bottom up, so the next one drawn comes last.
#[test]
fn the_cards_are_listed_from_the_bottom_up() {
    let deck = deck_of(3);
    let (listed, top) = (codes(deck.cards()), code_or_none(deck.top()));
    assert_eq!(listed, "KS QS JS", "cards() of a new deck after 49 draws");
    assert_eq!(top, "JS", "top() of a new deck after 49 draws");
}

/// `shuffle` makes every order equally likely, the present one too.
///
/// Four cards have 24 orders, so in 4,800 shuffles each should come up about 200 times.
#[test]
fn every_order_is_equally_likely() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut deck = deck_of(4);
    // An order is where each card came from: four digits of 0 to 3, read as one number.
    let mut counts = [0; 256];
    for _ in 0..4800 {
        let before = deck.cards().to_vec();
        deck.shuffle(&mut rng);
        assert!(deck.cards().len() == 4, "the deck should hold four cards");
        let mut order = 0;
        for card in deck.cards() {
            let came_from = before.iter().position(|old| old.value() == card.value());
            order = order * 4 + came_from.expect("the shuffle keeps the same cards");
        }
        counts[order] += 1;
    }

    let (mut orders, mut chi_squared) = (0, 0.0);
    for count in counts {
        if count > 0 {
            orders += 1;
            chi_squared += f64::from((count - 200) * (count - 200)) / 200.0;
        }
    }
    assert!(orders == 24, "some orders of four cards never come up");
    // A fair shuffle gets about 23, and more than 80 less than once in ten million tries.
    assert!(
        chi_squared < 80.0,
        "some orders of four cards come up more often than others"
    );
}
