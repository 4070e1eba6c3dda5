//! Warm-up `own_trait`: a trait that you declare yourself.
//!
//! The trait is missing, so this file's tests do not compile at first.
//! The lesson: `patience lesson own_trait`.

/// Given: a medal. Gold is worth 100 points, and silver 40.
pub enum Medal {
    Gold,
    Silver,
}

/// Given: a bag of coins, each of which is worth 5 points.
pub struct Bag {
    pub coins: i32,
}

// stub: // 1. Declare a public trait `Prize`, with two methods that only look.
// stub: //    - `points` gives a whole number. Each kind of prize must write its own.
// stub: //    - `is_jackpot` tells whether that is 100 or more. Every prize gets it
// stub: //      for free, even a kind that only the tests know.
/// Anything that a player can win.
pub trait Prize {
    /// What it is worth.
    fn points(&self) -> i32;

    /// Whether it is worth 100 points or more.
    fn is_jackpot(&self) -> bool {
        self.points() >= 100
    }
}

// stub: // 2. Make a medal a prize.
impl Prize for Medal {
    fn points(&self) -> i32 {
        match self {
            Medal::Gold => 100,
            Medal::Silver => 40,
        }
    }
}

// stub: // 3. Make a bag a prize.
impl Prize for Bag {
    fn points(&self) -> i32 {
        5 * self.coins
    }
}
