//! Given: everything that can go wrong in Klondike, with its message.
//!
//! Your code picks the variant, as in `return Err(MoveError::DeckEmpty)`. The words are here.

use std::error::Error;
use std::fmt;

use super::Card;

/// Why two numbers do not make a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardError {
    /// `Invalid card value 14`
    InvalidValue(i32),
    /// `Invalid card suit 4`
    InvalidSuit(i32),
}

impl fmt::Display for CardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            CardError::InvalidValue(value) => write!(f, "Invalid card value {value}"),
            CardError::InvalidSuit(suit) => write!(f, "Invalid card suit {suit}"),
        }
    }
}

impl Error for CardError {}

/// Text that is no card's code: `Invalid card code 1X`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseCardError(pub String);

impl fmt::Display for ParseCardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Invalid card code {}", self.0)
    }
}

impl Error for ParseCardError {}

/// Why a pile did not take a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PileError {
    /// `A pile cannot hold the empty card`
    EmptyCard,
}

impl fmt::Display for PileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PileError::EmptyCard => write!(f, "A pile cannot hold the empty card"),
        }
    }
}

impl Error for PileError {}

/// Why some cards are not a whole deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeckError {
    /// `A deck needs 52 cards, not 51`
    WrongCount(usize),
    /// `A deck cannot hold the empty card`
    EmptyCard,
    /// `Ace of Spades is in the deck twice`
    RepeatedCard(Card),
}

impl fmt::Display for DeckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DeckError::WrongCount(count) => write!(f, "A deck needs 52 cards, not {count}"),
            DeckError::EmptyCard => write!(f, "A deck cannot hold the empty card"),
            DeckError::RepeatedCard(card) => write!(f, "{card} is in the deck twice"),
        }
    }
}

impl Error for DeckError {}

/// Lets `?` pass a pile's refusal on from a function that returns a [`DeckError`].
impl From<PileError> for DeckError {
    fn from(error: PileError) -> DeckError {
        match error {
            PileError::EmptyCard => DeckError::EmptyCard,
        }
    }
}

/// Why a move of Klondike was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveError {
    /// `The deck is empty`
    DeckEmpty,
    /// `The waste pile is empty`
    WasteEmpty,
    /// `Invalid position 8`
    InvalidPosition(usize),
    /// `Position 3 is vacant`
    VacantPosition(usize),
    /// `7 of Hearts is not next in its suit`
    NotNext(Card),
    /// `A waste card can only be scored`
    WasteOnlyScores,
    /// `A stack cannot move onto itself`
    OntoItself,
    /// `Only a King can fill a vacant position`
    NeedsKing,
    /// `10 of Spades cannot go on Jack of Clubs`
    CannotGoOn {
        /// The card that was to move. Of a stack, it is the bottom one.
        card: Card,
        /// The top card of the target.
        top: Card,
    },
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            MoveError::DeckEmpty => write!(f, "The deck is empty"),
            MoveError::WasteEmpty => write!(f, "The waste pile is empty"),
            MoveError::InvalidPosition(number) => write!(f, "Invalid position {number}"),
            MoveError::VacantPosition(number) => write!(f, "Position {number} is vacant"),
            MoveError::NotNext(card) => write!(f, "{card} is not next in its suit"),
            MoveError::WasteOnlyScores => write!(f, "A waste card can only be scored"),
            MoveError::OntoItself => write!(f, "A stack cannot move onto itself"),
            MoveError::NeedsKing => write!(f, "Only a King can fill a vacant position"),
            MoveError::CannotGoOn { card, top } => write!(f, "{card} cannot go on {top}"),
        }
    }
}

impl Error for MoveError {}

/// The move at which a list of moves stopped: `Move 3 was refused: The deck is empty`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RefusedMove<E> {
    /// The refused move's place in the list, counted from 0. The message counts from 1.
    pub index: usize,
    /// Why the game refused it.
    pub error: E,
}

impl<E: fmt::Display> fmt::Display for RefusedMove<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Move {} was refused: {}", self.index + 1, self.error)
    }
}

impl<E: Error> Error for RefusedMove<E> {}
