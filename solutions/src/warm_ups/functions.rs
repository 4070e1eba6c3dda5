//! Warm-up `functions`: numbers go in, and a number comes out.
//!
//! Replace each `todo!(...)` with a calculation, and save the file.
//! New to Rust? Read the lesson first: `patience lesson functions`.

// stub: given
/// Given, as an example: how many cards there are in this many suits.
pub fn cards_in_suits(suits: i32) -> i32 {
    suits * 13
}

/// How many cards it takes to deal `each` cards to each of the `players`.
pub fn cards_dealt(players: i32, each: i32) -> i32 {
    // stub: todo!("multiply {players} by {each}")
    players * each
}

/// How many of a deck's 52 cards are left after that deal.
pub fn cards_left(players: i32, each: i32) -> i32 {
    // stub: todo!("take cards_dealt({players}, {each}) away from 52")
    52 - cards_dealt(players, each)
}

/// How many cards each player gets if 52 are shared out. Spare cards stay undealt.
pub fn fair_share(players: i32) -> i32 {
    // stub: todo!("divide 52 by {players}")
    52 / players
}
