//! A player's cards.

use crate::suit::{Suit, is_major};

/// The suits of a player's cards.
#[derive(Debug, Default)]
pub struct Hand {
    suits: Vec<Suit>,
}

impl Hand {
    pub fn add(&mut self, suit: Suit) {
        self.suits.push(suit);
    }

    pub(crate) fn major_cards(&self) -> usize {
        self.suits.iter().filter(|&&suit| is_major(suit)).count()
    }
}
