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
        // stub: todo!("wrap Totals::default() twice")
        Scoreboard {
            totals: Arc::new(Mutex::new(Totals::default())),
        }
    }

    /// Another way to reach the same totals.
    pub fn share(&self) -> Scoreboard {
        // stub: let _ = &self.totals;
        // stub: todo!("make another owner")
        Scoreboard {
            totals: Arc::clone(&self.totals),
        }
    }

    /// Counts a game, and keeps its score if it is the best so far.
    ///
    /// Lock only once, or another thread could get in between looking and changing.
    pub fn report(&self, score: u32) {
        // stub: todo!("lock the totals, and count {score}")
        let mut totals = self.totals.lock().unwrap();
        totals.games += 1;
        totals.best = totals.best.max(score);
    }

    /// A copy of the totals as they are now.
    pub fn totals(&self) -> Totals {
        // stub: todo!("lock the totals, and copy them out")
        *self.totals.lock().unwrap()
    }
}
