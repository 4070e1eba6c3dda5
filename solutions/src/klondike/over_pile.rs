//! Exercise `over_pile`: one of the seven positions, where cards overlap.
//!
//! # Goal
//! Keep a pile of *hidden* cards (face down) with a stack of *exposed* ones (face up) on top.
//!
//! # Rules
//! 1. A card goes onto the top card if it is of the opposite colour and one less, as the 10 of
//!    Spades goes onto the Jack of Diamonds.
//! 2. A pile with no cards at all is *vacant*. Only a King goes onto it.
//! 3. When the last exposed card leaves, the top hidden card turns over. So a pile that is not
//!    vacant always has an exposed card.
//! 4. A refused card changes nothing.
//!
//! # Example
//! ```
//! use solutions::klondike::{Card, OverPile};
//!
//! let card = |code: &str| code.parse::<Card>().unwrap();
//! let mut pile = OverPile::new(&[card("2C"), card("4D"), card("JD")]).unwrap();
//! pile.add(card("10S")).unwrap();
//! assert_eq!(pile.to_string(), "## ## JD 10S");
//! assert_eq!(pile.take_exposed(), [card("JD"), card("10S")]);
//! assert_eq!(pile.to_string(), "## 4D");
//! ```
//!
//! # The Rust idea
//! *Ownership* and *invariants*. `exposed` lends the cards (`&[Card]`), while `take_exposed` gives
//! them away (`Vec<Card>`). The fields are private, so only this file can break rule 3: keep it true
//! at the end of each method here, and it is true everywhere.

use std::fmt;

use super::{Card, MoveError, PileError};

/// An overlapping pile: hidden cards under exposed ones.
#[doc(alias = "overPile")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverPile {
    /// Face down, from the bottom up.
    hidden: Vec<Card>,
    /// Face up, from the bottom up.
    exposed: Vec<Card>,
}

impl OverPile {
    /// A pile of `cards`, given from the bottom up. The last is exposed, and the others are hidden.
    ///
    /// With no cards the pile is vacant. If any card is the empty card, the result is
    /// [`PileError::EmptyCard`].
    pub fn new(cards: &[Card]) -> Result<OverPile, PileError> {
        // stub: todo!("hide all but the last of the {} cards", cards.len())
        if cards.iter().any(|card| card.is_empty()) {
            return Err(PileError::EmptyCard);
        }
        let mut pile = OverPile {
            hidden: cards.to_vec(),
            exposed: Vec::new(),
        };
        pile.turn_over_if_uncovered();
        Ok(pile)
    }

    /// How many cards are face down.
    pub fn hidden_count(&self) -> usize {
        // stub: let _ = &self.hidden;
        // stub: todo!("count the hidden cards")
        self.hidden.len()
    }

    /// The exposed stack, from its bottom card (the highest value) to its top one.
    pub fn exposed(&self) -> &[Card] {
        // stub: let _ = &self.exposed;
        // stub: todo!("lend the exposed cards")
        &self.exposed
    }

    /// The top card, or `None` if the pile is vacant.
    pub fn top(&self) -> Option<Card> {
        // stub: todo!("look at the top exposed card")
        self.exposed.last().copied()
    }

    /// Whether the pile has no cards at all.
    pub fn is_vacant(&self) -> bool {
        // stub: todo!("tell whether there are no cards")
        self.exposed.is_empty()
    }

    /// Whether `card` may go on top: `Ok(())` if so, or else the reason. Nothing changes.
    ///
    /// A vacant pile refuses with [`MoveError::NeedsKing`], and any other with
    /// [`MoveError::CannotGoOn`]. The empty card fits nowhere, and gets the same answers.
    pub fn check_add(&self, card: Card) -> Result<(), MoveError> {
        // stub: todo!("decide whether {card:?} may go on this pile")
        match self.top() {
            None if card.value() == Some(KING) => Ok(()),
            None => Err(MoveError::NeedsKing),
            Some(top) if card.opposite_color(top) && card.one_less(top) => Ok(()),
            Some(top) => Err(MoveError::CannotGoOn { card, top }),
        }
    }

    /// Puts `card` on top, exposed, or refuses it as [`OverPile::check_add`] does.
    pub fn add(&mut self, card: Card) -> Result<(), MoveError> {
        // stub: todo!("put {card:?} on top if it may go there")
        self.check_add(card)?;
        self.exposed.push(card);
        Ok(())
    }

    /// Removes the top card and returns it, or `None` if the pile is vacant.
    ///
    /// If it was the last exposed card, the top hidden card turns over.
    pub fn take_top(&mut self) -> Option<Card> {
        // stub: todo!("remove the top card, and keep rule 3")
        let card = self.exposed.pop();
        self.turn_over_if_uncovered();
        card
    }

    /// Removes the whole exposed stack and returns it, bottom card first. A vacant pile gives no
    /// cards.
    ///
    /// The top hidden card, if there is one, turns over.
    pub fn take_exposed(&mut self) -> Vec<Card> {
        // stub: todo!("remove all exposed cards, and keep rule 3")
        let stack = std::mem::take(&mut self.exposed);
        self.turn_over_if_uncovered();
        stack
    }

    fn turn_over_if_uncovered(&mut self) {
        if self.exposed.is_empty()
            && let Some(card) = self.hidden.pop()
        {
            self.exposed.push(card);
        }
    }
}

/// The cards from the bottom up, one space apart: `##` for each hidden card, then the
/// [code](Card::code) of each exposed one, as in `## ## JD 10S`.
///
/// A vacant pile is `Empty`. No space or newline follows.
impl fmt::Display for OverPile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // stub: let _ = f;
        // stub: todo!("write the hidden and the exposed cards to f")
        if self.is_vacant() {
            return write!(f, "Empty");
        }
        let mut words = vec![String::from("##"); self.hidden_count()];
        for card in &self.exposed {
            words.push(card.code());
        }
        write!(f, "{}", words.join(" "))
    }
}

const KING: i32 = 13;
