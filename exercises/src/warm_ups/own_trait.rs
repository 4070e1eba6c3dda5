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

// 1. Declare a public trait `Prize`, with two methods that only look.
//    - `points` gives a whole number. Each kind of prize must write its own.
//    - `is_jackpot` tells whether that is 100 or more. Every prize gets it
//      for free, even a kind that only the tests know.

// 2. Make a medal a prize.

// 3. Make a bag a prize.
