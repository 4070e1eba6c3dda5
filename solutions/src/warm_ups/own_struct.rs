//! Warm-up `own_struct`: a struct and its methods, from nothing.
//!
//! This file starts out with no code, so its tests cannot find what they need.
//! Write each thing below the comment that asks for it.
//! The lesson: `patience lesson own_struct`.

// stub: // 1. Declare a public struct `Tally`, with two public fields: `wins` and `losses`.
// stub: //    Both are whole numbers. The tests compare tallies, print them and copy them.
/// How a player's games have ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    pub wins: i32,
    pub losses: i32,
}

// stub: // 2. Give it three public functions:
// stub: //    - `new` takes nothing, and makes a tally with no games.
// stub: //    - `games` is a method that counts the wins and the losses together.
// stub: //    - `after` is a method that takes a bool: whether the next game was won.
// stub: //      It gives a new tally, with that game counted too.
impl Tally {
    /// A tally with no games.
    #[allow(clippy::new_without_default)]
    pub fn new() -> Tally {
        Tally { wins: 0, losses: 0 }
    }

    /// How many games were played.
    pub fn games(self) -> i32 {
        self.wins + self.losses
    }

    /// The tally after one more game.
    pub fn after(self, won: bool) -> Tally {
        let (wins, losses) = if won { (1, 0) } else { (0, 1) };
        Tally {
            wins: self.wins + wins,
            losses: self.losses + losses,
        }
    }
}
