//! Warm-up `receivers`: choosing between `self`, `&self` and `&mut self`.
//!
//! The methods are missing, so this file's tests do not compile at first. You write
//! their first lines too. The lesson: `patience lesson receivers`.

/// Given: the bets in the middle of a poker table, with the latest one last.
pub struct Pot {
    pub bets: Vec<i32>,
}

// stub: // Give the pot three public methods. Let each ask for no more than it needs.
// stub: // - `latest` gives the latest bet, or nothing if there is none.
// stub: // - `raise` takes an amount, and adds a bet that is so much higher than the
// stub: //   latest. The first bet is just the amount. It gives nothing.
// stub: // - `into_bets` gives the Vec to the winner, without a copy. The pot is gone then.
impl Pot {
    /// The latest bet, if there is one.
    pub fn latest(&self) -> Option<i32> {
        self.bets.last().copied()
    }

    /// Adds a bet that is `amount` higher than the latest.
    pub fn raise(&mut self, amount: i32) {
        let latest = self.latest().unwrap_or(0);
        self.bets.push(latest + amount);
    }

    /// Gives all bets to the winner.
    pub fn into_bets(self) -> Vec<i32> {
        self.bets
    }
}
