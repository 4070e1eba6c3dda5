//! Warm-up `operators`: adding results up, and ranking them, with `+` and `>`.
//!
//! The lesson: `patience lesson operators`.

use std::cmp::Ordering;
use std::ops::{Add, Deref};

/// Given: how a game went, or several together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub score: u32,
    pub moves: u32,
}

/// Two games together have both scores, and the moves of both.
impl Add for Outcome {
    type Output = Outcome;

    fn add(self, other: Outcome) -> Outcome {
        todo!("add {other:?} to {self:?}")
    }
}

/// The better outcome is the greater one. It has the higher score, or the same score
/// with fewer moves.
impl Ord for Outcome {
    fn cmp(&self, other: &Outcome) -> Ordering {
        todo!("compare {self:?} with {other:?}")
    }
}

/// Given: `<` and `>` follow your `cmp`.
impl PartialOrd for Outcome {
    fn partial_cmp(&self, other: &Outcome) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Given: the games of one evening.
pub struct Evening {
    pub games: Vec<Outcome>,
}

/// An evening has every method of a slice of its games, such as `len` and `iter`.
impl Deref for Evening {
    type Target = [Outcome];

    fn deref(&self) -> &[Outcome] {
        todo!("lend the games")
    }
}
