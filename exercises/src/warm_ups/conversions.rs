//! Warm-up `conversions`: a card in one byte, for a saved game.
//!
//! The cards are numbered from 0 to 51: first the Clubs from Ace to King, then the
//! Diamonds, the Hearts and the Spades. It uses your own `Card`.
//! The lesson: `patience lesson conversions`.

use crate::klondike::Card;

/// Given: a card's number. The field is private, so it is always below 52.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CardByte(u8);

/// Given: the error for a number that no card has.
#[derive(Debug, PartialEq)]
pub struct NoSuchCard(pub u8);

impl TryFrom<u8> for CardByte {
    type Error = NoSuchCard;

    /// Refuses a number that is 52 or more.
    fn try_from(number: u8) -> Result<CardByte, NoSuchCard> {
        todo!("check {number}")
    }
}

impl From<CardByte> for Card {
    /// The card with that number.
    fn from(byte: CardByte) -> Card {
        todo!("work out the value and the suit from {}", byte.0)
    }
}

/// The cards of a saved pile, or the error of its first bad byte.
pub fn load(saved: impl AsRef<[u8]>) -> Result<Vec<Card>, NoSuchCard> {
    todo!("convert each byte of {:?} twice", saved.as_ref())
}
