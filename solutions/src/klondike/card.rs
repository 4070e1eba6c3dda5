//! Exercise `card`: one playing card.
//!
//! # Goal
//! Make a card from two numbers, compare cards, and print them. Replace each `todo!` with code,
//! from the top of the file down.
//!
//! # Rules
//! 1. A value is 1 (Ace) to 10, 11 (Jack), 12 (Queen) or 13 (King).
//! 2. A suit is 0 (Clubs), 1 (Diamonds), 2 (Hearts) or 3 (Spades). [`Suit`] is given, in `suit.rs`.
//! 3. The *empty card* has no value and no suit. Every comparison with it is false.
//!
//! # Example
//! ```
//! use solutions::klondike::{Card, Suit};
//!
//! let ten = Card::new(10, 3).unwrap();
//! let jack = Card::new(11, 1).unwrap();
//! assert_eq!(ten.suit(), Some(Suit::Spades));
//! assert!(ten.one_less(jack) && ten.opposite_color(jack));
//! assert_eq!(jack.to_string(), "Jack of Diamonds");
//! assert_eq!(jack.code(), "JD");
//! ```
//!
//! # The Rust idea
//! Rust has no `null` and no exceptions. What may be missing is an `Option`: `Some(x)` or `None`.
//! What may fail is a `Result`: `Ok(x)` or `Err(why)`. `match` takes either apart, and the compiler
//! makes sure that you handle both cases.

use std::fmt;

use super::{CardError, Suit};

/// One of the 52 cards, or the empty card.
#[doc(alias = "card")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Card {
    /// The value and the suit, or `None` for the empty card.
    face: Option<(i32, Suit)>,
}

impl Card {
    /// The card with this value (1 to 13) and suit (0 to 3).
    ///
    /// If either number is -1, the result is the empty card, whatever the other is. Otherwise a
    /// number out of range is an error: [`CardError::InvalidValue`] or [`CardError::InvalidSuit`],
    /// holding that number. If both are out of range, the value is the one to report.
    pub fn new(value: i32, suit: i32) -> Result<Card, CardError> {
        // stub: todo!("check {value} and {suit}, then make the card")
        if value == -1 || suit == -1 {
            return Ok(Card { face: None });
        }
        if !(1..=13).contains(&value) {
            return Err(CardError::InvalidValue(value));
        }
        let suit = Suit::from_number(suit).ok_or(CardError::InvalidSuit(suit))?;
        Ok(Card {
            face: Some((value, suit)),
        })
    }

    /// The value, from 1 (Ace) to 13 (King), or `None` for the empty card.
    #[doc(alias = "getValue")]
    pub fn value(self) -> Option<i32> {
        // stub: todo!("take the value out of {:?}", self.face)
        self.face.map(|(value, _)| value)
    }

    /// The suit, or `None` for the empty card.
    #[doc(alias = "getSuit")]
    pub fn suit(self) -> Option<Suit> {
        // stub: todo!("take the suit out of {:?}", self.face)
        self.face.map(|(_, suit)| suit)
    }

    /// Whether this is the empty card.
    pub fn is_empty(self) -> bool {
        // stub: todo!("tell whether {self:?} is the empty card")
        self.face.is_none()
    }

    /// Whether one card is red (Diamonds, Hearts) and the other black (Clubs, Spades).
    ///
    /// Values do not matter. It is false if either card is empty.
    #[doc(alias = "oppositeColor")]
    pub fn opposite_color(self, other: Card) -> bool {
        // stub: todo!("compare the colours of {self:?} and {other:?}")
        match (self.suit(), other.suit()) {
            (Some(mine), Some(theirs)) => is_red(mine) != is_red(theirs),
            _ => false,
        }
    }

    /// Whether this card is exactly one lower than `other`, as a 10 is to a Jack.
    ///
    /// Suits do not matter, and a King is not one less than an Ace. It is false if either card is
    /// empty.
    #[doc(alias = "oneLess")]
    pub fn one_less(self, other: Card) -> bool {
        // stub: todo!("compare the values of {self:?} and {other:?}")
        match (self.value(), other.value()) {
            (Some(mine), Some(theirs)) => mine + 1 == theirs,
            _ => false,
        }
    }

    /// The short code that boards show: `AS`, `2C`, `10H`, `JD`, `QC`, `KC`.
    ///
    /// It is `A`, the number, `J`, `Q` or `K`, and then [`Suit::letter`]. The code of the empty
    /// card is `Empty`.
    pub fn code(self) -> String {
        // stub: todo!("make the short code of {self:?}")
        let Some((value, suit)) = self.face else {
            return String::from("Empty");
        };
        let letter = suit.letter();
        match value {
            1 => format!("A{letter}"),
            11 => format!("J{letter}"),
            12 => format!("Q{letter}"),
            13 => format!("K{letter}"),
            _ => format!("{value}{letter}"),
        }
    }
}

/// The long name: `Ace of Spades`, `10 of Hearts`, `Jack of Diamonds`, `Queen of Clubs`,
/// `King of Clubs`. The empty card is `Empty`. No newline follows.
///
/// `write!(f, "...")` works like `print!`, and gives the result that `fmt` must return.
impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // stub: let _ = f;
        // stub: todo!("write the long name of {self:?} to f")
        let Some((value, suit)) = self.face else {
            return write!(f, "Empty");
        };
        match value {
            1 => write!(f, "Ace of {suit}"),
            11 => write!(f, "Jack of {suit}"),
            12 => write!(f, "Queen of {suit}"),
            13 => write!(f, "King of {suit}"),
            _ => write!(f, "{value} of {suit}"),
        }
    }
}

fn is_red(suit: Suit) -> bool {
    matches!(suit, Suit::Diamonds | Suit::Hearts)
}
