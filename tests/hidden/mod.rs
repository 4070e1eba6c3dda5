//! The tests that only the grader runs, with one file for each exercise.
//!
//! They check the same rules as the visible tests, but on every input or on many seeded ones. So
//! they fail only code that is wrong, such as code that was fitted to the visible cases.

mod card;
mod clear_cell_game_model;
mod deck_of_cards;
mod game_model;
mod game_of_cards;
mod over_pile;
mod pile_of_cards;
mod score_pile;
mod solitaire;
