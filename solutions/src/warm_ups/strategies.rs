//! Warm-up `strategies`: Klondike plays itself, and a closure chooses the moves.
//!
//! It uses your own `Solitaire`. The lesson: `patience lesson strategies`.

// stub: use crate::klondike::{Move, Solitaire};
use crate::klondike::{GameOfCards, Move, Solitaire};

/// The moves left in `game` of which `is_wanted` is true, in any order.
pub fn moves_where(game: &Solitaire, is_wanted: impl Fn(Move) -> bool) -> Vec<Move> {
    // stub: let _ = (game, is_wanted);
    // stub: todo!("filter the moves that are left")
    let moves = game.moves_left().into_iter();
    moves.filter(|&next| is_wanted(next)).collect()
}

/// Plays the moves that `choose` gives, and tells how many were made.
///
/// Before each move, it shows `choose` the game. It stops when that gives `None`, or a
/// move that is refused.
pub fn play_with(game: &mut Solitaire, choose: impl FnMut(&Solitaire) -> Option<Move>) -> usize {
    // stub: let _ = (game, choose);
    // stub: todo!("ask for a move and play it, again and again")
    let mut choose = choose;
    let mut count = 0;
    while let Some(next) = choose(game) {
        if game.play(next).is_err() {
            break;
        }
        count += 1;
    }
    count
}

/// A strategy that gives `Move::Draw` so many times, and `None` from then on.
pub fn draw_only(times: usize) -> impl FnMut(&Solitaire) -> Option<Move> {
    // stub: move |_| todo!("count down from {times}")
    let mut left = times;
    move |_| {
        if left == 0 {
            return None;
        }
        left -= 1;
        Some(Move::Draw)
    }
}
