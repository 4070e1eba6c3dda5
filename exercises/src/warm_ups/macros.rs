//! Warm-up `macros`: short ways to write cards and scores.
//!
//! The macros have no rules yet, so this file's tests do not compile at first. It uses
//! your own `Card`, whose full name inside a macro is `$crate::klondike::Card`.
//! The lesson: `patience lesson macros`.

// Write three macros, each with `#[macro_export]` above it.
//
// 1. `card!("10H")` gives the card with that code. A bad code panics.

// 2. `hand!["AS", "10H"]` gives a Vec of any number of cards, even of none.
//    A comma may follow the last code.

// 3. `best!(7, 52, 3)` gives the highest of one or more scores. It works each
//    one out only once, as a score may come from a call that plays a game.
