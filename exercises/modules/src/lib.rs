//! Warm-up `modules`: one file that does three jobs. Split it, and change no behaviour.
//!
//! 1. Move `Suit` and `is_major` into `suit.rs`, as the public module `suit`.
//! 2. Move `Hand` into `hand.rs`. That module is private, but other crates can still
//!    write `modules::Hand`. The field `suits` stays private too.
//! 3. Move `bonus` into `scoring.rs`, as the public module `scoring`.
//!
//! This file then has only `mod` and `use` lines. The tests do not compile until the
//! modules are there. The lesson: `patience lesson modules`.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

fn is_major(suit: Suit) -> bool {
    matches!(suit, Suit::Hearts | Suit::Spades)
}

/// The suits of a player's cards.
#[derive(Debug, Default)]
pub struct Hand {
    suits: Vec<Suit>,
}

impl Hand {
    pub fn add(&mut self, suit: Suit) {
        self.suits.push(suit);
    }

    fn major_cards(&self) -> usize {
        self.suits.iter().filter(|&&suit| is_major(suit)).count()
    }
}

/// 5 points for each card of a major suit, Hearts or Spades.
pub fn bonus(hand: &Hand) -> usize {
    5 * hand.major_cards()
}
