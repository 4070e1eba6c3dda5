//! Exercise `game_of_cards`: what all one-player card games have in common.
//!
//! # Goal
//! Write the three provided methods of [`GameOfCards`]. They must work for any game, so they can
//! only call the trait's other methods. The tests try them on a tiny game that is not Klondike.
//!
//! # Rules
//! 1. A game is over when it has no move left, whether or not it was won.
//! 2. A game is won when its score has reached the winning score.
//! 3. A list of moves is played in order, and stops at the first one that is refused.
//!
//! # Example
//! ```
//! use exercises::klondike::{DeckOfCards, GameOfCards, Move, Rules, Solitaire};
//!
//! let mut game = Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap();
//! let refused = game.play_all(&[Move::Draw; 30]).unwrap_err();
//! assert_eq!(refused.index, 23);
//! assert_eq!(refused.to_string(), "Move 24 was refused: The deck is empty");
//! assert!(!game.is_won());
//! ```
//!
//! # The Rust idea
//! A trait does the work of an abstract class. Its *associated types*, `Self::Move` and
//! `Self::Error`, are blanks that each game fills in, so one piece of code can play any game
//! without knowing what its moves look like.

use super::RefusedMove;

/// A card game for one player.
#[doc(alias = "gameOfCards")]
pub trait GameOfCards {
    /// One thing that the player can do.
    type Move: Copy;

    /// Why a move is refused.
    type Error;

    /// Makes one move. A refused move changes nothing. Each game writes this method.
    fn play(&mut self, next: Self::Move) -> Result<(), Self::Error>;

    /// The moves that keep the game going, each once, in any order. Each game writes this method.
    fn moves_left(&self) -> Vec<Self::Move>;

    /// The points so far. Each game writes this method.
    fn score(&self) -> u32;

    /// The score that wins. Each game writes this method.
    fn winning_score(&self) -> u32;

    /// Whether no move is left.
    fn is_over(&self) -> bool {
        todo!("tell whether no move is left")
    }

    /// Whether the score is the winning score or more, even if moves are left.
    fn is_won(&self) -> bool {
        todo!("tell whether the score is enough to win")
    }

    /// Plays `moves` in order, until one is refused.
    ///
    /// The moves before a refused one stay played, and those after it are not tried. The
    /// [`RefusedMove`] holds its `index` in `moves`, counted from 0, and the game's `error`. Only
    /// [`GameOfCards::play`] decides what is refused: a game that is won or over may still take moves.
    fn play_all(&mut self, moves: &[Self::Move]) -> Result<(), RefusedMove<Self::Error>> {
        todo!("play the {} moves in order", moves.len())
    }
}
