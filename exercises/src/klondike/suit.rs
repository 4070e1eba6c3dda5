//! Given: the four suits.

use std::fmt;

/// A card's suit. It prints as its name: `Clubs`, `Diamonds`, `Hearts` or `Spades`.
///
/// ```
/// use exercises::klondike::Suit;
///
/// assert_eq!(Suit::from_number(2), Some(Suit::Hearts));
/// assert_eq!(Suit::Hearts.letter(), 'H');
/// assert_eq!(Suit::Hearts.to_string(), "Hearts");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    /// Number 0, black.
    Clubs,
    /// Number 1, red.
    Diamonds,
    /// Number 2, red.
    Hearts,
    /// Number 3, black.
    Spades,
}

impl Suit {
    /// Every suit, in the order of their numbers.
    pub const ALL: [Suit; 4] = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades];

    /// The suit with this number, or `None` unless the number is 0, 1, 2 or 3.
    pub fn from_number(number: i32) -> Option<Suit> {
        Suit::ALL.into_iter().find(|suit| suit.number() == number)
    }

    /// The suit's number, as [`Card::new`](super::Card::new) takes it.
    pub fn number(self) -> i32 {
        self as i32
    }

    /// The suit's place in [`Suit::ALL`], or in any array with one item for each suit.
    pub fn index(self) -> usize {
        self as usize
    }

    /// The suit's letter in a card's code: `C`, `D`, `H` or `S`.
    pub fn letter(self) -> char {
        match self {
            Suit::Clubs => 'C',
            Suit::Diamonds => 'D',
            Suit::Hearts => 'H',
            Suit::Spades => 'S',
        }
    }
}

impl fmt::Display for Suit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Suit::Clubs => "Clubs",
            Suit::Diamonds => "Diamonds",
            Suit::Hearts => "Hearts",
            Suit::Spades => "Spades",
        })
    }
}
