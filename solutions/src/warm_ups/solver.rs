//! Warm-up `solver`: looking ahead for the best move, on several threads.
//!
//! It works for any `GameOfCards`, and the tests try it on your `Solitaire` too. That
//! must still derive `Clone`, as must its piles.
//! The lesson: `patience lesson solver`.

// stub:
use std::thread;

use crate::klondike::GameOfCards;

/// The highest score that can be reached with `depth` moves or fewer, out of `moves_left`.
///
/// To stop early is allowed, so it is never below the score now.
pub fn best_score<G: GameOfCards + Clone>(game: &G, depth: u32) -> u32 {
    // stub: todo!("see if {depth} more moves can beat {}", game.score())
    let mut best = game.score();
    if depth > 0 {
        for next in game.moves_left() {
            best = best.max(best_score(&after(game, next), depth - 1));
        }
    }
    best
}

/// Each move that is left, with the best score that `depth` further moves can reach after it.
///
/// They are in the order of `moves_left`. Each move is searched on a thread of its own.
pub fn rate_moves<G>(game: &G, depth: u32) -> Vec<(G::Move, u32)>
where
    G: GameOfCards + Clone + Sync,
    G::Move: Send,
{
    // stub: todo!("search {depth} deep from the score {}", game.score())
    thread::scope(|scope| {
        let mut handles = Vec::new();
        for next in game.moves_left() {
            handles.push(scope.spawn(move || (next, best_score(&after(game, next), depth))));
        }
        let ratings = handles.into_iter().map(|handle| handle.join().unwrap());
        ratings.collect()
    })
}

/// A copy of `game`, in which a move from its `moves_left` has been made.
fn after<G: GameOfCards + Clone>(game: &G, next: G::Move) -> G {
    let mut copy = game.clone();
    let was_made = copy.play(next).is_ok();
    assert!(was_made, "a move that is left is never refused");
    copy
}
