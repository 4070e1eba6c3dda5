//! Exercise `pile_of_cards`: an ordered pile, and what all piles share.
//!
//! # Goal
//! Write [`PileOfCards`], a pile that cards go onto and come off at the top. The waste is one. Then
//! write the provided methods of [`Pile`], which the deck and the score piles will get for free.
//!
//! # Rules
//! 1. The last card added is the top one, and the first to be taken.
//! 2. No pile holds the empty card. Where there is no card, the answer is `None`.
//! 3. Looking at a pile does not change it.
//!
//! # Example
//! ```
//! use exercises::klondike::{Card, Pile, PileOfCards};
//!
//! let seven: Card = "7H".parse().unwrap();
//! let mut waste = PileOfCards::new();
//! waste.add(seven).unwrap();
//! assert_eq!((waste.len(), waste.top()), (1, Some(seven)));
//! assert_eq!(waste.take(), Some(seven));
//! assert_eq!(waste.take(), None);
//! ```
//!
//! # The Rust idea
//! A `Vec<Card>` is a list that grows, and a slice, `&[Card]`, is a borrowed view of one. Rust has
//! no inheritance: types share behaviour through a *trait*. Each type writes the trait's required
//! methods, and gets the *provided* ones, which are written once in terms of those.

use super::{Card, PileError};

/// An ordered pile that takes any real card.
#[doc(alias = "pileOfCards")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PileOfCards {
    /// From the bottom card to the top one.
    cards: Vec<Card>,
}

impl PileOfCards {
    /// A pile with no cards.
    pub fn new() -> PileOfCards {
        todo!("make a pile with no cards")
    }

    /// Puts `card` on top.
    ///
    /// The empty card is refused with [`PileError::EmptyCard`], and the pile stays as it was.
    pub fn add(&mut self, card: Card) -> Result<(), PileError> {
        todo!("put {card:?} on top, unless it is the empty card")
    }

    /// Removes the top card and returns it, or `None` if there are no cards.
    pub fn take(&mut self) -> Option<Card> {
        todo!("remove the top card and return it")
    }
}

impl Pile for PileOfCards {
    fn cards(&self) -> &[Card] {
        let _ = &self.cards;
        todo!("lend the cards, from the bottom one to the top one")
    }
}

/// What can be asked of any pile.
///
/// These methods only look. Adding and taking are left to each type, so that nobody can get round a
/// pile's own rule, say by putting a 9 on an empty score pile.
pub trait Pile {
    /// The cards, from the bottom one (index 0) to the top one. Each pile writes this method.
    fn cards(&self) -> &[Card];

    /// How many cards there are.
    fn len(&self) -> usize {
        todo!("count self.cards()")
    }

    /// Whether there are no cards.
    fn is_empty(&self) -> bool {
        todo!("tell whether self.cards() has no cards")
    }

    /// The top card, which stays where it is, or `None` if there are no cards.
    fn top(&self) -> Option<Card> {
        todo!("look at the top card of self.cards()")
    }
}
