//! Warm-up `high_scores`: a table of each player's best game, in a `HashMap`.
//!
//! The lesson: `patience lesson high_scores`.

use std::collections::HashMap;

/// The best score of each player. `HighScores::default()` makes an empty table.
#[derive(Debug, Default)]
pub struct HighScores {
    best: HashMap<String, u32>,
}

impl HighScores {
    /// Notes a game, and tells whether it is this player's new best.
    ///
    /// A first game always is, even with no points. To equal the best is not enough.
    pub fn record(&mut self, player: &str, score: u32) -> bool {
        let _ = &self.best;
        todo!("compare {score} with the best of {player}")
    }

    /// The player's best score, or `None` if they have not played.
    pub fn best_of(&self, player: &str) -> Option<u32> {
        todo!("look up {player}")
    }

    /// Each player with their best score, the highest first.
    ///
    /// Players with the same score are in the order of their names.
    pub fn ranking(&self) -> Vec<(String, u32)> {
        todo!("copy the entries into a Vec, and sort it")
    }
}

/// How often each name stands in a list of winners.
pub fn count_wins(winners: &[&str]) -> HashMap<String, u32> {
    todo!("count the names in {winners:?}")
}
