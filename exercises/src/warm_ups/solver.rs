//! Warm-up `solver`: looking ahead for the best move, on several threads.
//!
//! It works for any `GameOfCards`, and the tests try it on your `Solitaire` too. That
//! must still derive `Clone`, as must its piles.
//! The lesson: `patience lesson solver`.

use crate::klondike::GameOfCards;

/// The highest score that can be reached with `depth` moves or fewer, out of `moves_left`.
///
/// To stop early is allowed, so it is never below the score now.
pub fn best_score<G: GameOfCards + Clone>(game: &G, depth: u32) -> u32 {
    todo!("see if {depth} more moves can beat {}", game.score())
}

/// Each move that is left, with the best score that `depth` further moves can reach after it.
///
/// They are in the order of `moves_left`. Each move is searched on a thread of its own.
pub fn rate_moves<G>(game: &G, depth: u32) -> Vec<(G::Move, u32)>
where
    G: GameOfCards + Clone + Sync,
    G::Move: Send,
{
    todo!("search {depth} deep from the score {}", game.score())
}
