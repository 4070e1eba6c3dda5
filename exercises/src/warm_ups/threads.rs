//! Warm-up `threads`: playing several games at the same time.
//!
//! In the tests, each game waits until the others have started. So code that plays one
//! after the other runs out of time. The lesson: `patience lesson threads`.

use crate::klondike::Solitaire;

/// Calls `play` on each game, each on a thread of its own, with `thread::spawn`.
///
/// The scores are in the order of the games. A game on which `play` panics has `None`.
pub fn play_each<F>(games: Vec<Solitaire>, play: F) -> Vec<Option<u32>>
where
    F: Fn(Solitaire) -> u32 + Clone + Send + 'static,
{
    let _ = play;
    todo!("start {} threads, and then wait for each", games.len())
}

/// Asks `judge` about two borrowed games at the same time, with `thread::scope`.
pub fn judge_both<F>(first: &Solitaire, second: &Solitaire, judge: &F) -> (u32, u32)
where
    F: Fn(&Solitaire) -> u32 + Sync,
{
    let _ = (first, second, judge);
    todo!("start two threads that borrow")
}
