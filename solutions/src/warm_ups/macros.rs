//! Warm-up `macros`: short ways to write cards and scores.
//!
//! The macros have no rules yet, so this file's tests do not compile at first. It uses
//! your own `Card`, whose full name inside a macro is `$crate::klondike::Card`.
//! The lesson: `patience lesson macros`.

// stub: // Write three macros, each with `#[macro_export]` above it.
// stub: //
// stub: // 1. `card!("10H")` gives the card with that code. A bad code panics.
/// The card with this code: `card!("10H")`. A bad code panics.
#[macro_export]
macro_rules! card {
    ($code:expr) => {
        $code.parse::<$crate::klondike::Card>().unwrap()
    };
}

// stub: // 2. `hand!["AS", "10H"]` gives a Vec of any number of cards, even of none.
// stub: //    A comma may follow the last code.
/// A Vec of the cards with these codes: `hand!["AS", "10H"]`.
#[macro_export]
macro_rules! hand {
    ($($code:expr),* $(,)?) => {
        vec![$($crate::card!($code)),*]
    };
}

// stub: // 3. `best!(7, 52, 3)` gives the highest of one or more scores. It works each
// stub: //    one out only once, as a score may come from a call that plays a game.
/// The highest of one or more scores, each of which is worked out once.
#[macro_export]
macro_rules! best {
    ($only:expr) => {
        $only
    };
    ($first:expr, $($rest:expr),+) => {
        std::cmp::max($first, $crate::best!($($rest),+))
    };
}
