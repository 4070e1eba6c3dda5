//! Warm-up `own_iterator`: a replay of a game, one move at a time.
//!
//! It uses your own `Solitaire`. The lesson: `patience lesson own_iterator`.

// stub: use crate::klondike::{Card, DeckOfCards, Move, Solitaire};
use crate::klondike::{Card, DeckOfCards, GameOfCards, Move, Solitaire};

/// Given: deals a deck out in pairs.
pub struct Pairs {
    pub deck: DeckOfCards,
}

impl Iterator for Pairs {
    type Item = (Card, Card);

    /// The next two cards, in the order in which they are drawn.
    fn next(&mut self) -> Option<(Card, Card)> {
        // stub: todo!("draw two cards, if the deck has them")
        let first = self.deck.draw()?;
        let second = self.deck.draw()?;
        Some((first, second))
    }
}

/// Given: a game, and the moves that are still to be played in it.
pub struct Replay<'a> {
    pub game: Solitaire,
    pub moves: &'a [Move],
}

impl Iterator for Replay<'_> {
    type Item = u32;

    /// Plays one more move, and gives the score after it.
    ///
    /// The replay ends after the last move, or at one that is refused. Once it has
    /// ended, it plays nothing more.
    fn next(&mut self) -> Option<u32> {
        // stub: todo!("play the first of {:?}", self.moves)
        let (&next, rest) = self.moves.split_first()?;
        self.game.play(next).ok()?;
        self.moves = rest;
        Some(self.game.score())
    }
}

/// How many moves it takes until the score is `goal` or more, if it ever is.
///
/// The goal is above 0. No loop is needed: a `Replay` has every method of an iterator.
pub fn moves_to_reach(replay: Replay<'_>, goal: u32) -> Option<usize> {
    // stub: let _ = replay;
    // stub: todo!("find the first score that reaches {goal}")
    let mut replay = replay;
    let index = replay.position(|score| score >= goal)?;
    Some(index + 1)
}
