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
        // stub: let _ = &self.best;
        // stub: todo!("compare {score} with the best of {player}")
        let is_best = match self.best.get(player) {
            Some(&best) => score > best,
            None => true,
        };
        if is_best {
            self.best.insert(player.to_string(), score);
        }
        is_best
    }

    /// The player's best score, or `None` if they have not played.
    pub fn best_of(&self, player: &str) -> Option<u32> {
        // stub: todo!("look up {player}")
        self.best.get(player).copied()
    }

    /// Each player with their best score, the highest first.
    ///
    /// Players with the same score are in the order of their names.
    pub fn ranking(&self) -> Vec<(String, u32)> {
        // stub: todo!("copy the entries into a Vec, and sort it")
        let mut rows = Vec::new();
        for (player, &score) in &self.best {
            rows.push((player.clone(), score));
        }
        rows.sort_by(|one, other| other.1.cmp(&one.1).then(one.0.cmp(&other.0)));
        rows
    }
}

/// How often each name stands in a list of winners.
pub fn count_wins(winners: &[&str]) -> HashMap<String, u32> {
    // stub: todo!("count the names in {winners:?}")
    let mut wins = HashMap::new();
    for winner in winners {
        *wins.entry(winner.to_string()).or_insert(0) += 1;
    }
    wins
}
