//! Exercise `deck_of_cards`: the 52 cards.
//!
//! # Goal
//! Build a deck in a fixed order or in a given one, draw from it, and shuffle it fairly.
//!
//! # Rules
//! 1. A deck starts with each of the 52 cards once. Cards leave from the top and never return.
//! 2. [`DeckOfCards::stacked`] takes its cards in the order in which they will be drawn: top first.
//!    [`Pile::cards`] lists them the other way, bottom first, as it does for every pile.
//! 3. A shuffle makes every order equally likely, and gets all its chance from the generator that
//!    it is given. So the same seed gives the same order.
//!
//! # Example
//! ```
//! use rand::{SeedableRng, rngs::ChaCha8Rng};
//! use solutions::klondike::{DeckOfCards, Pile};
//!
//! let mut deck = DeckOfCards::new();
//! assert_eq!(deck.draw().unwrap().code(), "AC");
//! deck.shuffle(&mut ChaCha8Rng::seed_from_u64(7));
//! assert_eq!(deck.len(), 51);
//! ```
//!
//! # The Rust idea
//! *Composition*: a deck is not a kind of [`PileOfCards`], it *has* one, and shows only what is
//! safe. The generator is a parameter, so a test can pass one that always gives the same numbers.
//! `&mut impl Rng` means "a borrowed value of any type that has the trait `Rng`".

use rand::Rng;

// stub: // For `rng.random_range(0..n)`, a number from 0 to n - 1, add: use rand::RngExt;
use rand::RngExt;

// stub: // For `Suit::ALL`, add: use super::Suit;
use super::Suit;

use super::{Card, DeckError, Pile, PileOfCards};

/// A deck of cards, face down.
#[doc(alias = "deckOfCards")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeckOfCards {
    pile: PileOfCards,
}

impl DeckOfCards {
    // stub: given
    /// How many cards a whole deck has.
    pub const SIZE: usize = 52;

    /// A whole deck in order.
    ///
    /// Drawing gives the Ace to the King of Clubs, then of Diamonds, of Hearts and of Spades. So
    /// the Ace of Clubs is on top, and the King of Spades at the bottom.
    pub fn new() -> DeckOfCards {
        // stub: todo!("make the 52 cards, with the Ace of Clubs on top")
        let mut cards = Vec::new();
        for suit in Suit::ALL {
            for value in 1..=13 {
                cards.push(Card::new(value, suit.number()).expect("both numbers are in range"));
            }
        }
        DeckOfCards::stacked(&cards).expect("these are 52 different cards")
    }

    /// A whole deck that will be drawn in the order of `cards`: `cards[0]` is on top.
    ///
    /// The errors, in the order in which they are checked:
    /// 1. [`DeckError::WrongCount`], with the count, unless there are exactly 52 cards.
    /// 2. [`DeckError::EmptyCard`] if any of them is the empty card.
    /// 3. [`DeckError::RepeatedCard`] with the first card in `cards` that equals an earlier one.
    pub fn stacked(cards: &[Card]) -> Result<DeckOfCards, DeckError> {
        // stub: todo!("check the {} cards, then pile them up", cards.len())
        if cards.len() != DeckOfCards::SIZE {
            return Err(DeckError::WrongCount(cards.len()));
        }
        let mut pile = PileOfCards::new();
        for &card in cards.iter().rev() {
            // The `?` turns the pile's refusal of the empty card into `DeckError::EmptyCard`.
            pile.add(card)?;
        }
        for (index, card) in cards.iter().enumerate() {
            if cards[..index].contains(card) {
                return Err(DeckError::RepeatedCard(*card));
            }
        }
        Ok(DeckOfCards { pile })
    }

    /// Removes the top card and returns it, or `None` if the deck has run out.
    pub fn draw(&mut self) -> Option<Card> {
        // stub: todo!("take the top card")
        self.pile.take()
    }

    /// Puts the cards that are still in the deck, if any, in a random order.
    ///
    /// Every order must be equally likely, the present one too. Any method that achieves this with
    /// `rng` alone is right.
    pub fn shuffle(&mut self, rng: &mut impl Rng) {
        // stub: let _ = rng;
        // stub: todo!("put the cards in a random order, using rng")
        let mut unpicked = self.cards().to_vec();
        self.pile = PileOfCards::new();
        while !unpicked.is_empty() {
            let picked = unpicked.swap_remove(rng.random_range(0..unpicked.len()));
            self.pile.add(picked).expect("it came from a pile");
        }
    }
}

impl Pile for DeckOfCards {
    fn cards(&self) -> &[Card] {
        // stub: let _ = &self.pile;
        // stub: todo!("lend the cards of the pile inside")
        self.pile.cards()
    }
}

// stub: given
/// Given: the default deck is a new one.
impl Default for DeckOfCards {
    fn default() -> DeckOfCards {
        DeckOfCards::new()
    }
}
