//! The rules of `DeckOfCards`.

use rand::{SeedableRng, rngs::ChaCha8Rng};
use rstest::rstest;
use subject::klondike::{DeckError, DeckOfCards, Pile};

use super::calls::{announce, check, check_state};
use super::cards::{WHOLE_DECK, card, cards, code, codes, list, some_or_none};
use super::outcomes::{made, outcome};
use super::refusals::deck_error;

const DRAWN: &str = "the cards that draw() then gives, in order";

/// The codes of all the cards that can be drawn. It gives up on a deck that never runs out.
fn draw_all(mut deck: DeckOfCards) -> Vec<String> {
    let mut drawn = Vec::new();
    for count in 0..60 {
        announce(&format!("a deck after {count} draws"), "deck.draw()");
        let Some(card) = deck.draw() else { break };
        drawn.push(code(card));
    }
    drawn
}

/// A new deck from which all but `count` cards have been drawn.
fn deck_of(count: usize) -> DeckOfCards {
    announce("", "DeckOfCards::new()");
    let mut deck = DeckOfCards::new();
    for left in (count + 1..53).rev() {
        announce(&in_words(left), "deck.draw()");
        deck.draw();
    }
    deck
}

fn in_words(count: usize) -> String {
    format!("a new deck after {} draws, with {count} left", 52 - count)
}

fn shuffled(count: usize, seed: u64) -> Vec<String> {
    let mut deck = deck_of(count);
    announce(&in_words(count), "deck.shuffle(&mut rng)");
    deck.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let drawn = draw_all(deck);
    // The checks that follow are about the shuffle, and not about the last draw.
    announce(&in_words(count), "deck.shuffle(&mut rng)");
    drawn
}

/// What `stacked` says to the first `count` cards, with some swapped for others, as in `2C=AS`.
fn stack(count: usize, swaps: &str) -> Result<DeckOfCards, DeckError> {
    let mut given = cards(&format!("{WHOLE_DECK} AC"));
    let mut before = format!("cards: the {count} cards [AC, 2C, 3C, …]");
    for swap in swaps.split_whitespace() {
        let (old, new) = swap.split_once('=').unwrap();
        let place = WHOLE_DECK.split(' ').position(|code| code == old).unwrap();
        given[place] = card(new);
        before += &format!("\nbut cards[{place}] is {new} in place of {old}");
    }
    announce(&before, "DeckOfCards::stacked(&cards)");
    DeckOfCards::stacked(&given[..count])
}

/// `DeckOfCards::new` makes a deck that is drawn from the Ace of Clubs to the King of Spades.
#[test]
fn a_new_deck_is_in_order() {
    let drawn = draw_all(deck_of(52)).join(" ");
    announce("", "DeckOfCards::new()");
    check_state(DRAWN, &list(&drawn), &list(WHOLE_DECK));
}

/// `stacked` checks for 52 cards, then for the empty card, and then for a card that comes twice.
#[rstest]
#[case::a_whole_deck(52, "", "Ok(..)")]
#[case::too_few(51, "", "Err(WrongCount(51))")]
#[case::too_many(53, "", "Err(WrongCount(53))")]
#[case::count_before_empty(51, "2C=Empty", "Err(WrongCount(51))")]
#[case::empty_before_twice(52, "2C=AC KS=Empty", "Err(EmptyCard)")]
#[case::twice_far_apart(52, "KS=AC", "Err(RepeatedCard(AC))")]
#[case::the_first_repeat(52, "9C=5C KS=AC 9H=8H", "Err(RepeatedCard(5C))")]
#[case::no_cards(0, "", "Err(WrongCount(0))")]
#[case::empty_comes_first(52, "AC=Empty", "Err(EmptyCard)")]
#[case::empty_twice(52, "2C=Empty 3C=Empty", "Err(EmptyCard)")]
#[case::twice_at_the_start(52, "2C=AC", "Err(RepeatedCard(AC))")]
#[case::twice_at_the_end(52, "KS=QS", "Err(RepeatedCard(QS))")]
fn a_stacked_deck_has_each_card_once(
    #[case] count: usize,
    #[case] swaps: &str,
    #[case] expected: &str,
) {
    check(&outcome(stack(count, swaps).map_err(deck_error)), expected);
}

/// An error of `stacked` says what is wrong with the cards.
#[test]
fn errors_say_what_is_wrong_with_the_cards() {
    let mut errors = Vec::new();
    for (count, swaps, expected) in [
        (51, "", "Err(WrongCount(51))"),
        (52, "KS=Empty", "Err(EmptyCard)"),
        (52, "2S=AS", "Err(RepeatedCard(AS))"),
    ] {
        let answer = stack(count, swaps);
        errors.push(
            answer
                .as_ref()
                .err()
                .map_or(String::new(), DeckError::to_string),
        );
        check(&outcome(answer.map_err(deck_error)), expected);
    }
    announce("", "error.to_string()");
    assert_snapshot!("deck_errors", errors.join("\n"));
}

/// `stacked` puts the first card of its list on top, so that `draw` follows the list.
#[test]
fn a_stacked_deck_is_drawn_in_the_given_order() {
    let (front, back) = WHOLE_DECK.split_once(" 8D").unwrap();
    let order = format!("8D{back} {front}");
    let before = "cards: the 52 cards [8D, 9D, 10D, …, 6D, 7D]";
    announce(before, "DeckOfCards::stacked(&cards)");
    let deck = made(DeckOfCards::stacked(&cards(&order)).map_err(deck_error));
    let drawn = draw_all(deck).join(" ");
    announce(before, "DeckOfCards::stacked(&cards)");
    check_state(DRAWN, &list(&drawn), &list(&order));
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
    assert!(after.len() <= before.len(), "the shuffle added cards");
    assert!(after.len() == before.len(), "the shuffle lost cards");
    assert!(
        before == after,
        "the shuffle put some cards in the place of others"
    );
}

/// `shuffle` gets all its chance from the generator that it is given.
#[test]
fn the_seed_decides_the_order() {
    let (first, again, other) = (shuffled(52, 1), shuffled(52, 1), shuffled(52, 2));
    assert!(first == again, "the same seed gave two different orders");
    assert!(first != other, "two different seeds gave the same order");
}

/// Asks a deck of `count` cards everything, and draws one. Each answer must agree with `cards`.
fn check_answers_and_draw(deck: &mut DeckOfCards, count: usize, before: &str) {
    announce(before, "deck.cards()");
    check_state(
        "how many",
        &deck.cards().len().to_string(),
        &count.to_string(),
    );
    let last = some_or_none(deck.cards().last().copied());
    announce(before, "deck.len()");
    check(&deck.len().to_string(), &count.to_string());
    announce(before, "deck.is_empty()");
    check(&deck.is_empty().to_string(), &(count == 0).to_string());
    announce(before, "deck.top()");
    let top = some_or_none(deck.top());
    assert!(top == last, "this is not the last card of deck.cards()");
    announce(before, "deck.draw()");
    let drawn = some_or_none(deck.draw());
    assert!(drawn == last, "this is not the card that deck.top() showed");
}

/// `cards` lists the cards that are left from the bottom up, so the next one drawn comes last. All
/// of a deck's answers stay right until it has run out, and after that.
#[test]
fn the_cards_are_listed_from_the_bottom_up() {
    let mut deck = deck_of(3);
    announce(&in_words(3), "deck.cards()");
    check(&list(&codes(deck.cards())), "[KS, QS, JS]");
    announce(&in_words(3), "deck.top()");
    check(&some_or_none(deck.top()), "Some(JS)");

    for count in [3, 2, 1, 0] {
        check_answers_and_draw(&mut deck, count, &in_words(count));
    }
    check_answers_and_draw(&mut deck, 0, "a deck with no cards, after draw() gave None");

    let mut deck = made(stack(52, "AC=KS KS=AC").map_err(deck_error));
    check_answers_and_draw(&mut deck, 52, "a stacked deck of 52 cards");
    check_answers_and_draw(&mut deck, 51, "a stacked deck after 1 draw");
}

/// `shuffle` makes every order equally likely, the present one too. All of the deck's answers then
/// follow the new order.
///
/// Four cards have 24 orders, so in 4,800 shuffles each should come up about 200 times.
#[test]
fn every_order_is_equally_likely() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut deck = deck_of(4);
    announce(&in_words(4), "deck.shuffle(&mut rng)");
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
    assert!(
        orders == 24,
        "in 4,800 shuffles, some orders of four cards never come up"
    );
    // A fair shuffle gets about 23, and more than 80 less than once in ten million tries.
    assert!(
        chi_squared < 80.0,
        "in 4,800 shuffles, some orders of four cards come up more often than others"
    );

    // For each place in a whole deck: the quarters of the deck that its card has come from. A fair
    // shuffle misses one less than once in a billion tries.
    let (mut deck, mut quarters) = (deck_of(52), [[false; 4]; 52]);
    announce(&in_words(52), "deck.shuffle(&mut rng)");
    for _ in 0..100 {
        let before = deck.cards().to_vec();
        deck.shuffle(&mut rng);
        assert!(deck.cards().len() == 52, "the deck should hold 52 cards");
        for (place, card) in deck.cards().iter().enumerate() {
            let came_from = before.iter().position(|old| old == card);
            quarters[place][came_from.expect("the shuffle keeps the same cards") / 13] = true;
        }
    }
    assert!(
        quarters == [[true; 4]; 52],
        "in 100 shuffles, some place never got a card from some quarter of the deck"
    );

    let mut deck = deck_of(20);
    for count in [20, 18, 16] {
        announce(
            &format!("a deck of {count} cards"),
            "deck.shuffle(&mut rng)",
        );
        deck.shuffle(&mut rng);
        let before = format!("a deck of {count} cards, after deck.shuffle(&mut rng)");
        check_answers_and_draw(&mut deck, count, &before);
        check_answers_and_draw(&mut deck, count - 1, &(before + " and then deck.draw()"));
    }
}
