//! Warm-up `undo`: taking moves back, with a chain of boxes.
//!
//! This file starts out broken on purpose: a `Step` holds a `Step`, so it would have no
//! end. Mend that first. It uses your own `Solitaire`, which must still derive `Clone`,
//! as must its piles. The lesson: `patience lesson undo`.

use crate::klondike::{Move, MoveError, Solitaire};

/// The table before a move, and the step before that one, if there was any.
struct Step {
    table: Solitaire,
    earlier: Option<Step>,
}

/// A game whose moves can be taken back.
pub struct Undoable {
    pub game: Solitaire,
    latest: Option<Step>,
}

impl Undoable {
    /// Given: a game with no move to take back.
    pub fn new(game: Solitaire) -> Undoable {
        Undoable { game, latest: None }
    }

    /// Makes a move, and remembers the table as it was. A refused move leaves no step.
    pub fn play(&mut self, next: Move) -> Result<(), MoveError> {
        todo!("clone the game, play {next:?}, and add a step to the chain")
    }

    /// Takes the latest move back, and tells whether there was one.
    pub fn undo(&mut self) -> bool {
        todo!("take the latest step off the chain")
    }

    /// How many moves can be taken back.
    pub fn steps(&self) -> usize {
        todo!("walk along the chain, and count")
    }
}
