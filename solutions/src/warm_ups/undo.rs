//! Warm-up `undo`: taking moves back, with a chain of boxes.
//!
//! This file starts out broken on purpose: a `Step` holds a `Step`, so it would have no
//! end. Mend that first. It uses your own `Solitaire`, which must still derive `Clone`,
//! as must its piles. The lesson: `patience lesson undo`.

// stub: use crate::klondike::{Move, MoveError, Solitaire};
use crate::klondike::{GameOfCards, Move, MoveError, Solitaire};

// stub: /// The table before a move, and the step before that one, if there was any.
// stub: struct Step {
// stub:     table: Solitaire,
// stub:     earlier: Option<Step>,
// stub: }
/// The table before a move, and the step before that one, if there was any.
struct Step {
    table: Solitaire,
    earlier: Option<Box<Step>>,
}

// stub: /// A game whose moves can be taken back.
// stub: pub struct Undoable {
// stub:     pub game: Solitaire,
// stub:     latest: Option<Step>,
// stub: }
/// A game whose moves can be taken back.
pub struct Undoable {
    pub game: Solitaire,
    latest: Option<Box<Step>>,
}

impl Undoable {
    // stub: given
    /// Given: a game with no move to take back.
    pub fn new(game: Solitaire) -> Undoable {
        Undoable { game, latest: None }
    }

    /// Makes a move, and remembers the table as it was. A refused move leaves no step.
    pub fn play(&mut self, next: Move) -> Result<(), MoveError> {
        // stub: todo!("clone the game, play {next:?}, and add a step to the chain")
        let table = self.game.clone();
        self.game.play(next)?;
        let earlier = self.latest.take();
        self.latest = Some(Box::new(Step { table, earlier }));
        Ok(())
    }

    /// Takes the latest move back, and tells whether there was one.
    pub fn undo(&mut self) -> bool {
        // stub: todo!("take the latest step off the chain")
        let Some(step) = self.latest.take() else {
            return false;
        };
        self.game = step.table;
        self.latest = step.earlier;
        true
    }

    /// How many moves can be taken back.
    pub fn steps(&self) -> usize {
        // stub: todo!("walk along the chain, and count")
        let mut count = 0;
        let mut link = &self.latest;
        while let Some(step) = link {
            count += 1;
            link = &step.earlier;
        }
        count
    }
}
