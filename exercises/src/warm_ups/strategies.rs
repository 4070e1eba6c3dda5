//! Warm-up `strategies`: Klondike plays itself, and a closure chooses the moves.
//!
//! It uses your own `Solitaire`. The lesson: `patience lesson strategies`.

use crate::klondike::{Move, Solitaire};

/// The moves left in `game` of which `is_wanted` is true, in any order.
pub fn moves_where(game: &Solitaire, is_wanted: impl Fn(Move) -> bool) -> Vec<Move> {
    let _ = (game, is_wanted);
    todo!("filter the moves that are left")
}

/// Plays the moves that `choose` gives, and tells how many were made.
///
/// Before each move, it shows `choose` the game. It stops when that gives `None`, or a
/// move that is refused.
pub fn play_with(game: &mut Solitaire, choose: impl FnMut(&Solitaire) -> Option<Move>) -> usize {
    let _ = (game, choose);
    todo!("ask for a move and play it, again and again")
}

/// A strategy that gives `Move::Draw` so many times, and `None` from then on.
pub fn draw_only(times: usize) -> impl FnMut(&Solitaire) -> Option<Move> {
    move |_| todo!("count down from {times}")
}
