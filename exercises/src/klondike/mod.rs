//! Klondike solitaire, after an assignment of CPSC 170 at Roanoke College.
//!
//! The exercises, in order: [`card`], [`pile_of_cards`], [`deck_of_cards`], [`over_pile`],
//! [`score_pile`], [`game_of_cards`] and [`solitaire`]. The other files are given: read them, and
//! leave them as they are.

pub mod card;
pub mod deck_of_cards;
pub mod game_of_cards;
pub mod over_pile;
pub mod pile_of_cards;
pub mod score_pile;
pub mod solitaire;

mod errors;
mod moves;
mod parsing;
mod suit;

pub use card::Card;
pub use deck_of_cards::DeckOfCards;
pub use errors::{CardError, DeckError, MoveError, ParseCardError, PileError, RefusedMove};
pub use game_of_cards::GameOfCards;
pub use moves::{Move, Rules, Source};
pub use over_pile::OverPile;
pub use pile_of_cards::{Pile, PileOfCards};
pub use score_pile::ScorePile;
pub use solitaire::Solitaire;
pub use suit::Suit;
