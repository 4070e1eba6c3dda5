//! Games of Klondike: dealing one, making moves, and writing down the table.

use pretty_assertions::assert_eq;
use subject::klondike::{DeckOfCards, Move, MoveError, Pile, Rules, Solitaire, Source, Suit};

use super::cards::{WHOLE_DECK, cards, code_or_none};
use super::outcomes::outcome;
use super::positions::layout;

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
    let deck = DeckOfCards::stacked(&cards(&order.join(" "))).expect("52 different cards");
    Solitaire::new(deck, rules).expect("Solitaire::new of a whole deck")
}

/// Reads `draw`, `score waste`, `score 3`, `move waste 2` or `move 3 2`.
pub fn read_move(text: &str) -> Move {
    let source = |word: &str| word.parse().map_or(Source::Waste, Source::Position);
    match text.split(' ').collect::<Vec<_>>()[..] {
        ["draw"] => Move::Draw,
        ["score", from] => Move::Score(source(from)),
        ["move", from, to] => Move::Place {
            from: source(from),
            to: to.parse().unwrap(),
        },
        _ => panic!("the test names no move: {text}"),
    }
}

/// The move as `read_move` reads it.
pub fn write_move(next: Move) -> String {
    let word = |source| match source {
        Source::Waste => String::from("waste"),
        Source::Position(number) => number.to_string(),
    };
    match next {
        Move::Draw => String::from("draw"),
        Move::Score(from) => format!("score {}", word(from)),
        Move::Place { from, to } => format!("move {} {to}", word(from)),
    }
}

/// Makes a move without `play`, which is written later.
pub fn make_move(game: &mut Solitaire, text: &str) -> Result<(), MoveError> {
    match read_move(text) {
        Move::Draw => game.draw(),
        Move::Score(from) => game.score_card(from),
        Move::Place { from, to } => game.place(from, to),
    }
}

/// Makes moves that must all be allowed, as in `score 1, 23 x draw`.
pub fn make_moves(game: &mut Solitaire, moves: &str) {
    for part in moves.split_terminator(", ") {
        let (times, text) = part.split_once(" x ").unwrap_or(("1", part));
        for _ in 0..times.parse().unwrap() {
            let before = table(game);
            let answer = outcome(make_move(game, text));
            assert_eq!(answer, "Ok", "{text} on\n{before}");
        }
    }
}

/// A line for the deck, the waste, the top scored cards and each position. It needs no `Display`.
pub fn table(game: &Solitaire) -> String {
    let waste = code_or_none(game.waste_top());
    let mut text = format!("Deck: {}\nWaste: {waste}\nScored:", game.cards_in_deck());
    for suit in Suit::ALL {
        if let top @ Some(_) = game.score_pile(suit).top() {
            text += &format!(" {}", code_or_none(top));
        }
    }
    for number in 1..=7 {
        let position = game
            .position(number)
            .expect("1 to 7 all exist, but your `position` refused one");
        text += &format!("\n{number}: {}", layout(position));
    }
    text + "\n"
}
