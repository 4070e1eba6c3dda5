//! A player's cards.

use crate::suit::{Suit, is_red};

/// The suits of a player's cards.
#[derive(Debug, Default)]
pub struct Hand {
    suits: Vec<Suit>,
}

impl Hand {
    pub fn add(&mut self, suit: Suit) {
        self.suits.push(suit);
    }

    pub(crate) fn red_cards(&self) -> usize {
        self.suits.iter().filter(|&&suit| is_red(suit)).count()
    }
}
