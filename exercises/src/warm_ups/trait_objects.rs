//! Warm-up `trait_objects`: computer players of different types, in one list.
//!
//! It uses your own `Solitaire`, which must still derive `Clone`, as must its piles.
//! The lesson: `patience lesson trait_objects`.

use crate::klondike::{GameOfCards, Move, Solitaire};

/// Given: anything that can play Klondike.
pub trait Player {
    fn name(&self) -> String;

    /// The next move, or `None` to give up.
    fn choose(&mut self, game: &Solitaire) -> Option<Move>;
}

/// Given: scores a card whenever it can, and otherwise gives up.
pub struct Hasty;

impl Player for Hasty {
    fn name(&self) -> String {
        String::from("hasty")
    }

    fn choose(&mut self, game: &Solitaire) -> Option<Move> {
        let mut moves = game.moves_left().into_iter();
        moves.find(|next| matches!(next, Move::Score(_)))
    }
}

/// Given: plays as `Hasty` does, but draws before it gives up, so many times.
pub struct Patient {
    pub draws: usize,
}

impl Player for Patient {
    fn name(&self) -> String {
        format!("patient with {} draws", self.draws)
    }

    fn choose(&mut self, game: &Solitaire) -> Option<Move> {
        if let Some(next) = Hasty.choose(game) {
            return Some(next);
        }
        self.draws = self.draws.checked_sub(1)?;
        Some(Move::Draw)
    }
}

/// The player for a word: `hasty`, or `patient`, who gets 23 draws. No other word has one.
pub fn player_for(word: &str) -> Option<Box<dyn Player>> {
    todo!("box the player that {word} names")
}

/// Lets `player` play until it gives up or a move is refused, and gives the score.
pub fn score_of(player: &mut dyn Player, game: Solitaire) -> u32 {
    let _ = game;
    todo!("ask {} for moves, and play them", player.name())
}

/// Each player's name and score, in their order. Each plays its own copy of `game`.
///
/// A name is as it was before the game.
pub fn tournament(players: Vec<Box<dyn Player>>, game: &Solitaire) -> Vec<(String, u32)> {
    let _ = game;
    todo!("let each of the {} players play", players.len())
}
