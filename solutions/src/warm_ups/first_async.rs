//! Warm-up `first_async`: players who think at the same time, on one thread.
//!
//! The clock, `pause` and `join` are given, in `first_async/runtime.rs`. Time there is
//! counted in ticks, and no test really waits. The lesson: `patience lesson first_async`.

// stub: given
pub mod runtime;

// stub:
use runtime::{join, pause};

/// Pauses for `ticks`, and then gives a text such as `Ada moves`.
pub async fn think(player: &str, ticks: u32) -> String {
    // stub: todo!("let {player} pause for {ticks} ticks")
    pause(ticks).await;
    format!("{player} moves")
}

/// Ada thinks for `first` ticks. When she has moved, Tim thinks for `second` ticks.
///
/// It gives both texts.
pub async fn in_turn(first: u32, second: u32) -> (String, String) {
    // stub: todo!("await {first} ticks of thinking, and then {second}")
    let ada = think("Ada", first).await;
    let tim = think("Tim", second).await;
    (ada, tim)
}

/// The same, but both think at once. So it takes only as long as the slower of the two.
pub async fn at_once(first: u32, second: u32) -> (String, String) {
    // stub: todo!("join {first} ticks of thinking with {second}")
    join(think("Ada", first), think("Tim", second)).await
}
