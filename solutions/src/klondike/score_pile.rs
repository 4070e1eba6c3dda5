//! Exercise `score_pile`: one suit, from the Ace up to the King.
//!
//! # Goal
//! Write the pile that cards are scored on. A game has four of them.
//!
//! # Rules
//! 1. A score pile takes only cards of its own suit.
//! 2. It takes the Ace first, and then always the card that is one higher than its top card.
//!    Nothing follows the King.
//! 3. A scored card never comes back, and a refused card changes nothing.
//! 4. The pile is worth the value of its top card.
//!
//! # Example
//! ```
//! use solutions::klondike::{Card, ScorePile, Suit};
//!
//! let card = |code: &str| code.parse::<Card>().unwrap();
//! let mut hearts = ScorePile::new(Suit::Hearts);
//! assert!(hearts.add(card("2H")).is_err());
//! hearts.add(card("AH")).unwrap();
//! hearts.add(card("2H")).unwrap();
//! assert_eq!(hearts.score(), 2);
//! assert_eq!(hearts.to_string(), "Hearts: 2H");
//! ```
//!
//! # The Rust idea
//! A type can *guard* another. The [`PileOfCards`] inside would take any card, but only this file
//! can reach it. Write [`Pile::cards`] first, near the end of this file: the trait then gives you
//! `self.top()` and `self.len()`.

use std::fmt;

use super::{Card, MoveError, Pile, PileOfCards, Suit};

/// The scored cards of one suit.
#[doc(alias = "scorePile")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScorePile {
    suit: Suit,
    pile: PileOfCards,
}

impl ScorePile {
    /// A pile for `suit`, with no cards yet.
    pub fn new(suit: Suit) -> ScorePile {
        // stub: todo!("make an empty pile for {suit}")
        ScorePile {
            suit,
            pile: PileOfCards::new(),
        }
    }

    /// The suit that this pile collects.
    pub fn suit(&self) -> Suit {
        // stub: let _ = self.suit;
        // stub: todo!("return the suit")
        self.suit
    }

    /// Whether `card` is the one that this pile needs next. The empty card never is.
    pub fn accepts(&self, card: Card) -> bool {
        // stub: todo!("decide whether {card:?} is the next card")
        let is_next = match self.top() {
            None => card.value() == Some(ACE),
            Some(top) => top.one_less(card),
        };
        is_next && card.suit() == Some(self.suit)
    }

    /// Puts `card` on top if the pile [accepts](ScorePile::accepts) it.
    ///
    /// Any other card is refused with [`MoveError::NotNext`], which holds that card.
    pub fn add(&mut self, card: Card) -> Result<(), MoveError> {
        // stub: todo!("put {card:?} on top if it is the next card")
        if !self.accepts(card) {
            return Err(MoveError::NotNext(card));
        }
        self.pile.add(card).expect("an accepted card is not empty");
        Ok(())
    }

    /// The value of the top card: 0 with no cards, and 13 with the King on top.
    ///
    /// `number as u32` turns another kind of whole number into a `u32`.
    pub fn score(&self) -> u32 {
        // stub: todo!("work out what the pile is worth")
        // The values run up from 1 with no gaps, so the top one equals the count.
        self.len() as u32
    }
}

impl Pile for ScorePile {
    fn cards(&self) -> &[Card] {
        // stub: let _ = &self.pile;
        // stub: todo!("lend the cards of the pile inside")
        self.pile.cards()
    }
}

/// The suit, a colon, a space and the top card's [code](Card::code): `Diamonds: 2D`.
///
/// With no cards it is `Diamonds: Empty`. No newline follows.
impl fmt::Display for ScorePile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // stub: let _ = f;
        // stub: todo!("write the suit and the top card to f")
        match self.top() {
            Some(top) => write!(f, "{}: {}", self.suit, top.code()),
            None => write!(f, "{}: Empty", self.suit),
        }
    }
}

const ACE: i32 = 1;
