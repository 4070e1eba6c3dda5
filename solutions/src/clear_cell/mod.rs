//! Clear Cell, after an assignment of CMSC 132 at the University of Maryland.
//!
//! Rows of coloured cells come down from the top, and the player clears them before they reach the
//! bottom. The exercises, in order: [`game_model`] and [`clear_cell_game_model`]. The other files
//! are given: read them, and leave them as they are.

pub mod clear_cell_game_model;
pub mod game_model;

mod board_cell;
mod errors;

pub use board_cell::BoardCell;
pub use clear_cell_game_model::ClearCellGameModel;
pub use errors::BoardError;
pub use game_model::{GameModel, Grid};
