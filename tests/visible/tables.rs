//! Games of Klondike: dealing one, making moves, and writing down the table.

use subject::klondike::{DeckOfCards, Move, MoveError, Pile, Rules, Solitaire, Source, Suit};

use super::calls::{OnFailure, announce};
use super::cards::{WHOLE_DECK, cards, code};
use super::outcomes::made;
use super::positions::layout;
use super::refusals::{deck_error, move_error};

/// The top cards of the seven positions and the waste, unless a test names others. None can move.
const QUIET_TOPS: [&str; 8] = ["5C", "5D", "5H", "5S", "7C", "7D", "7H", "7S"];

/// A new game with the cards that matter to a test, as in `3: 9C AH, Waste: 2H, Deck: 3H 4H`.
///
/// A position gets its cards on top, the last one exposed. The deck gets its cards in the order in
/// which they will be drawn. The other cards fill the gaps.
pub fn deal(wanted: &str, rules: Rules) -> Solitaire {
    // The 52 places in the order of dealing: position n ends at n * (n + 1) / 2, and the waste at 29.
    let mut order = [""; 52];
    for (top, end) in QUIET_TOPS.into_iter().zip([1, 3, 6, 10, 15, 21, 28, 29]) {
        order[end - 1] = top;
    }
    for part in wanted.split_terminator(", ") {
        let (label, codes) = part.split_once(": ").unwrap();
        let codes: Vec<&str> = codes.split(' ').collect();
        let end = match label.parse::<usize>() {
            Ok(number) => number * (number + 1) / 2,
            Err(_) if label == "Waste" => 29,
            Err(_) => 29 + codes.len(),
        };
        order[end - codes.len()..end].copy_from_slice(&codes);
    }
    for spare in WHOLE_DECK.split(' ') {
        if !order.contains(&spare) {
            *order.iter_mut().find(|code| code.is_empty()).unwrap() = spare;
        }
    }
    let deck = made(DeckOfCards::stacked(&cards(&order.join(" "))).map_err(deck_error));
    let call = format!("Solitaire::new(deck, Rules::{rules:?})");
    announce("deck: a whole deck", &call);
    made(Solitaire::new(deck, rules).map_err(deck_error))
}

/// The move as Rust code, such as `Move::Score(Source::Waste)`.
pub fn move_in_rust(next: Move) -> String {
    match next {
        Move::Draw => String::from("Move::Draw"),
        Move::Score(from) => format!("Move::Score(Source::{from:?})"),
        Move::Place { from, to } => format!("Move::Place {{ from: Source::{from:?}, to: {to} }}"),
    }
}

/// Announces a move on the table `before`, and makes it without `play`, which is written later.
pub fn make_move(game: &mut Solitaire, before: &str, next: Move) -> Result<(), MoveError> {
    match next {
        Move::Draw => {
            announce(before, "game.draw()");
            game.draw()
        }
        Move::Score(from) => {
            announce(before, &format!("game.score_card(Source::{from:?})"));
            game.score_card(from)
        }
        Move::Place { from, to } => {
            announce(before, &format!("game.place(Source::{from:?}, {to})"));
            game.place(from, to)
        }
    }
}

/// Makes moves that must all be allowed.
pub fn make_moves(game: &mut Solitaire, moves: &[Move]) {
    for &next in moves {
        let before = table(game);
        made(make_move(game, &before, next).map_err(move_error));
    }
}

/// Makes a move that may be refused, and leaves it to other rules to check the answer.
pub fn try_move(game: &mut Solitaire, next: Move) {
    let before = table(game);
    let _answer = make_move(game, &before, next);
}

/// The table `before`, with the lines that `changes` names, as in `Deck: 22, Waste: 9H`.
pub fn changed(before: &str, changes: &str) -> String {
    let mut after = Vec::new();
    for line in before.lines() {
        let label = &line[..2];
        let new_line = changes.split(", ").find(|new| new.starts_with(label));
        after.push(new_line.unwrap_or(line));
    }
    after.join("\n")
}

/// A placing, in fewer words than `Move::Place` takes.
pub fn place(from: Source, to: usize) -> Move {
    Move::Place { from, to }
}

/// A line for the deck, the waste, the top scored cards and each position. It needs no `Display`.
pub fn table(game: &Solitaire) -> String {
    let mut text = deck_and_waste(game) + "\nScored:";
    for suit in Suit::ALL {
        let _call = OnFailure(&|| announce("", &format!("game.score_pile(Suit::{suit})")));
        if let Some(top) = game.score_pile(suit).top() {
            text += &format!(" {}", code(top));
        }
    }
    text + &positions(game)
}

pub fn deck_and_waste(game: &Solitaire) -> String {
    let waste = game.waste_top().map_or(String::from("None"), code);
    format!("Deck: {}\nWaste: {waste}", game.cards_in_deck())
}

/// Each position, after a newline.
pub fn positions(game: &Solitaire) -> String {
    let mut text = String::new();
    for number in 1..=7 {
        let _call = OnFailure(&|| announce("", &format!("game.position({number})")));
        let position = made(game.position(number).map_err(move_error));
        text += &format!("\n{number}: {}", layout(position));
    }
    text
}
