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
        // stub: todo!("check {number}")
        if number >= 52 {
            return Err(NoSuchCard(number));
        }
        Ok(CardByte(number))
    }
}

impl From<CardByte> for Card {
    /// The card with that number.
    fn from(byte: CardByte) -> Card {
        // stub: todo!("work out the value and the suit from {}", byte.0)
        let number = i32::from(byte.0);
        Card::new(number % 13 + 1, number / 13).expect("a CardByte is below 52")
    }
}

/// The cards of a saved pile, or the error of its first bad byte.
pub fn load(saved: impl AsRef<[u8]>) -> Result<Vec<Card>, NoSuchCard> {
    // stub: todo!("convert each byte of {:?} twice", saved.as_ref())
    let mut cards = Vec::new();
    for &number in saved.as_ref() {
        cards.push(CardByte::try_from(number)?.into());
    }
    Ok(cards)
}
