//! Warm-up `receivers`: choosing between `self`, `&self` and `&mut self`.
//!
//! The methods are missing, so this file's tests do not compile at first. You write
//! their first lines too. The lesson: `patience lesson receivers`.

/// Given: the bets in the middle of a poker table, with the latest one last.
pub struct Pot {
    pub bets: Vec<i32>,
}

// Give the pot three public methods. Let each ask for no more than it needs.
// - `latest` gives the latest bet, or nothing if there is none.
// - `raise` takes an amount, and adds a bet that is so much higher than the
//   latest. The first bet is just the amount. It gives nothing.
// - `into_bets` gives the Vec to the winner, without a copy. The pot is gone then.
