//! Given: games that note in a diary what happens to them.
//!
//! You need only `take_out`, `play` and `have_tea`. The third part of the course
//! explains how the rest works.

use std::cell::RefCell;

thread_local! {
    static DIARY: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// A game that is out of the cupboard for as long as this value lives.
pub struct Game {
    name: String,
}

/// Takes a game out of the cupboard.
pub fn take_out(name: &str) -> Game {
    note(format!("take out {name}"));
    let name = String::from(name);
    Game { name }
}

impl Game {
    /// Plays it. That does not move the game.
    pub fn play(&self) {
        note(format!("play {}", self.name));
    }
}

/// Rust calls `drop` by itself when a game goes away.
impl Drop for Game {
    fn drop(&mut self) {
        note(format!("put away {}", self.name));
    }
}

/// Has tea.
pub fn have_tea() {
    note(String::from("tea"));
}

/// All that has happened since the diary was last read.
pub fn diary() -> Vec<String> {
    DIARY.take()
}

fn note(event: String) {
    DIARY.with_borrow_mut(|diary| diary.push(event));
}
