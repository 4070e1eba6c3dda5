//! What a run keeps of the reference for comparing games, so that it is built and played only once.

use super::program::Program;
use crate::course::{Comparison, Driver};

/// The random games of one comparison, as the reference has played them.
pub struct ReferenceGames {
    pub comparison: Comparison,
    pub driver: Driver,
    pub games: Vec<PlayedGame>,
    /// The reference, built with all of the driver's functions.
    pub program: Program,
}

pub struct PlayedGame {
    pub script: Vec<String>,
    /// The reference's answer to each line of the script.
    pub answers: Vec<String>,
}
