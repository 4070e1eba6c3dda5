//! Warm-up `rollback`: trying moves out, with a guard that tidies up after them.
//!
//! It uses your own `Solitaire`, which must still derive `Clone`, as must its piles.
//! The lesson: `patience lesson rollback`.

// stub: use crate::klondike::{Move, MoveError, Solitaire};
use crate::klondike::{GameOfCards, Move, MoveError, Solitaire};

/// A borrowed game, which goes back to how it was when this is dropped.
pub struct Attempt<'a> {
    pub game: &'a mut Solitaire,
    /// The table to go back to, or `None` once the moves are kept.
    saved: Option<Solitaire>,
}

impl<'a> Attempt<'a> {
    // stub: given
    /// Given: borrows the game, and saves its table.
    pub fn on(game: &'a mut Solitaire) -> Attempt<'a> {
        let saved = Some(game.clone());
        Attempt { game, saved }
    }

    /// Ends the attempt, and keeps its moves.
    pub fn keep(self) {
        // stub: todo!("make sure that dropping restores nothing")
        let mut attempt = self;
        attempt.saved = None;
    }
}

impl Drop for Attempt<'_> {
    /// Puts the saved table back into the game, if there is one.
    fn drop(&mut self) {
        // stub: // Your code goes here. A `todo!` in `drop` could end the whole test program.
        // stub: let _ = &self.saved;
        if let Some(table) = self.saved.take() {
            *self.game = table;
        }
    }
}

/// Plays all of `moves`, or none of them if one is refused.
pub fn all_or_nothing(game: &mut Solitaire, moves: &[Move]) -> Result<(), MoveError> {
    // stub: let _ = game;
    // stub: todo!("play {moves:?} on the `game` of an Attempt")
    let attempt = Attempt::on(game);
    for &next in moves {
        attempt.game.play(next)?;
    }
    attempt.keep();
    Ok(())
}
