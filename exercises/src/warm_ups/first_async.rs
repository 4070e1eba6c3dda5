//! Warm-up `first_async`: players who think at the same time, on one thread.
//!
//! The clock, `pause` and `join` are given, in `first_async/runtime.rs`. Time there is
//! counted in ticks, and no test really waits. The lesson: `patience lesson first_async`.

pub mod runtime;

/// Pauses for `ticks`, and then gives a text such as `Ada moves`.
pub async fn think(player: &str, ticks: u32) -> String {
    todo!("let {player} pause for {ticks} ticks")
}

/// Ada thinks for `first` ticks. When she has moved, Tim thinks for `second` ticks.
///
/// It gives both texts.
pub async fn in_turn(first: u32, second: u32) -> (String, String) {
    todo!("await {first} ticks of thinking, and then {second}")
}

/// The same, but both think at once. So it takes only as long as the slower of the two.
pub async fn at_once(first: u32, second: u32) -> (String, String) {
    todo!("join {first} ticks of thinking with {second}")
}
