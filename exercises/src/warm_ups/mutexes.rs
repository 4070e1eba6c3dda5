//! Warm-up `mutexes`: one record for all the threads that play.
//!
//! The lesson: `patience lesson mutexes`.

use std::sync::{Arc, Mutex};

/// Given: what is known of the games so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub games: u32,
    pub best: u32,
}

/// A way to reach the totals, which can be sent to another thread.
pub struct Scoreboard {
    totals: Arc<Mutex<Totals>>,
}

impl Scoreboard {
    /// A board with no games.
    pub fn blank() -> Scoreboard {
        todo!("wrap Totals::default() twice")
    }

    /// Another way to reach the same totals.
    pub fn share(&self) -> Scoreboard {
        let _ = &self.totals;
        todo!("make another owner")
    }

    /// Counts a game, and keeps its score if it is the best so far.
    ///
    /// Lock only once, or another thread could get in between looking and changing.
    pub fn report(&self, score: u32) {
        todo!("lock the totals, and count {score}")
    }

    /// A copy of the totals as they are now.
    pub fn totals(&self) -> Totals {
        todo!("lock the totals, and copy them out")
    }
}
