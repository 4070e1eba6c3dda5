//! Warm-up `own_enum`: a type that you declare yourself.
//!
//! This file starts out with no code, so its tests cannot find what they need.
//! Write each thing below the comment that asks for it.
//! The lesson: `patience lesson own_enum`.

// stub: // 1. Declare a public enum `Throw`, with the variants `Rock`, `Paper` and
// stub: //    `Scissors`. The tests compare throws, print them and copy them.
/// What a player shows in Rock, Paper, Scissors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Throw {
    Rock,
    Paper,
    Scissors,
}

// stub: // 2. Write a public function `answer_to`. It takes a throw, and gives the one
// stub: //    that beats it. Paper beats Rock, Scissors beat Paper, and Rock beats Scissors.
/// The throw that beats `throw`.
pub fn answer_to(throw: Throw) -> Throw {
    match throw {
        Throw::Rock => Throw::Paper,
        Throw::Paper => Throw::Scissors,
        Throw::Scissors => Throw::Rock,
    }
}
