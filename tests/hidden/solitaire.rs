//! The rules of `Solitaire`, on seeded random games.

use pretty_assertions::assert_eq;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use subject::klondike::{
    Card, DeckOfCards, GameOfCards, Move, Pile, Rules, Solitaire, Source, Suit,
};

use crate::visible::calls::{OnFailure, announce, check, check_state};
use crate::visible::cards::{WHOLE_DECK, cards, code, codes};
use crate::visible::outcomes::{made, outcome};
use crate::visible::positions::layout;
use crate::visible::refusals::{deck_error, move_error};
use crate::visible::tables::{move_in_rust, table};

fn random_game(rng: &mut ChaCha8Rng, rules: Rules) -> (Solitaire, Vec<Card>) {
    let mut order = cards(WHOLE_DECK);
    order.shuffle(rng);
    let deck = made(DeckOfCards::stacked(&order).map_err(deck_error));
    let mut before = String::from("deck: drawn as");
    for line in order.chunks(13) {
        before += &format!("\n{}", codes(line));
    }
    announce(&before, &format!("Solitaire::new(deck, Rules::{rules:?})"));
    let game = made(Solitaire::new(deck, rules).map_err(deck_error));
    assert_eq!(game.cards_in_deck(), 23, "game.cards_in_deck() afterwards");
    (game, order)
}

fn shown(game: &Solitaire, rules: Rules) -> String {
    format!("Rules: {rules:?}\n{}", table(game))
}

fn announce_play(before: &str, next: Move) {
    announce(before, &format!("game.play({})", move_in_rust(next)));
}

fn play(game: &mut Solitaire, before: &str, next: Move) {
    announce_play(before, next);
    check(&outcome(game.play(next).map_err(move_error)), "Ok(())");
}

/// The cards that a placing would move, bottom first. A source that does not exist has none.
fn stack(game: &Solitaire, from: Source) -> Vec<Card> {
    match from {
        Source::Waste => game.waste_top().into_iter().collect(),
        Source::Position(number) => game
            .position(number)
            .map_or(Vec::new(), |pile| pile.exposed().to_vec()),
    }
}

/// Every move that a player might ask for, with whether the piles themselves allow it.
fn all_moves(game: &Solitaire, rules: Rules) -> Vec<(Move, bool)> {
    let mut moves = vec![(Move::Draw, game.cards_in_deck() > 0)];
    for from in (0..=8).map(Source::Position).chain([Source::Waste]) {
        let stack = stack(game, from);
        let scores = stack
            .last()
            .is_some_and(|&top| game.score_pile(top.suit().unwrap()).accepts(top));
        moves.push((Move::Score(from), scores));
        let may_move = from != Source::Waste || rules == Rules::WasteToPosition;
        for to in 0..=8 {
            let fits = match (stack.first(), game.position(to)) {
                (Some(&bottom), Ok(target)) => target.check_add(bottom).is_ok(),
                _ => false,
            };
            moves.push((Move::Place { from, to }, may_move && fits));
        }
    }
    moves
}

fn is_idle_slide(game: &Solitaire, next: Move) -> bool {
    let Move::Place {
        from: Source::Position(from),
        ..
    } = next
    else {
        return false;
    };
    game.position(from)
        .is_ok_and(|pile| layout(pile).starts_with('K'))
}

/// `Solitaire::new` deals any deck position by position, and `draw` brings up the rest in order.
#[test]
fn any_deck_is_dealt_and_drawn_in_order() {
    let mut rng = ChaCha8Rng::seed_from_u64(15);
    for _ in 0..10 {
        let (mut game, order) = random_game(&mut rng, Rules::Standard);
        let mut positions = String::new();
        for number in 1..=7 {
            let top = code(order[number * (number + 1) / 2 - 1]);
            positions += &format!("{number}: {}{top}\n", "## ".repeat(number - 1));
        }
        for draws in 0..=23 {
            let expected = format!(
                "Deck: {}  Waste: {}\n\
                 Clubs: Empty  Diamonds: Empty  Hearts: Empty  Spades: Empty\n{positions}",
                23 - draws,
                code(order[28 + draws])
            );
            assert_eq!(game.to_string(), expected, "game.to_string() afterwards");
            announce(&expected, "game.draw()");
            assert_eq!(game.draw().is_ok(), draws < 23, "whether that is Ok");
        }
    }
}

/// All through any game, `play` allows just the legal moves, and a refused one changes nothing.
#[test]
fn only_legal_moves_are_played() {
    let mut rng = ChaCha8Rng::seed_from_u64(16);
    for rules in [Rules::Standard, Rules::WasteToPosition].repeat(3) {
        let (mut game, _) = random_game(&mut rng, rules);
        for _ in 0..50 {
            let before = shown(&game, rules);
            announce(
                &before,
                "game.play(next), with each move that must be refused",
            );
            let mut legal = Vec::new();
            for (next, allowed) in all_moves(&game, rules) {
                if allowed {
                    legal.push(next);
                } else {
                    let _call = OnFailure(&|| announce_play(&before, next));
                    if game.play(next).is_ok() {
                        check("Ok(())", "Err(..)");
                    }
                }
            }
            check_state("the table afterwards", &shown(&game, rules), &before);
            if legal.is_empty() {
                break;
            }
            let next = legal[rng.random_range(0..legal.len())];
            play(&mut game, &before, next);
            assert!(shown(&game, rules) != before, "the move changed nothing");
        }
    }
}

/// All through any game, `moves_left` and `score` agree with the cards on the table.
#[test]
fn the_moves_left_and_the_score_follow_the_table() {
    let mut rng = ChaCha8Rng::seed_from_u64(17);
    for rules in [Rules::Standard, Rules::WasteToPosition].repeat(4) {
        let (mut game, _) = random_game(&mut rng, rules);
        for _ in 0..60 {
            let before = shown(&game, rules);
            let mut expected = Vec::new();
            for (next, allowed) in all_moves(&game, rules) {
                if allowed && !is_idle_slide(&game, next) {
                    expected.push(next);
                }
            }
            announce(&before, "game.moves_left()");
            let mut left = game.moves_left();
            left.sort();
            expected.sort();
            assert_eq!(left, expected);
            let scored: usize = Suit::ALL
                .map(|suit| game.score_pile(suit).len())
                .iter()
                .sum();
            {
                let _call = OnFailure(&|| announce(&before, "game.score()"));
                assert_eq!(game.score(), scored as u32);
            }
            // Drawing sorts first. Leaving it for last makes for longer games.
            let Some(&next) = expected.last() else { break };
            play(&mut game, &before, next);
        }
    }
}
