//! Given: reading a card from its code, as in `"10H".parse::<Card>()`.

use std::str::FromStr;

use super::{Card, ParseCardError, Suit};

const VALUE_CODES: [&str; 13] = [
    "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K",
];

/// Reads a code such as `AS` or `10h`, or `Empty` for the empty card. It calls [`Card::new`].
impl FromStr for Card {
    type Err = ParseCardError;

    fn from_str(code: &str) -> Result<Card, ParseCardError> {
        numbers(&code.to_ascii_uppercase())
            .and_then(|(value, suit)| Card::new(value, suit).ok())
            .ok_or_else(|| ParseCardError(code.to_string()))
    }
}

fn numbers(code: &str) -> Option<(i32, i32)> {
    if code == "EMPTY" {
        return Some((-1, -1));
    }
    let suit = Suit::ALL
        .into_iter()
        .find(|suit| code.ends_with(suit.letter()))?;
    let value_code = code.strip_suffix(suit.letter())?;
    let (value, _) = (1..)
        .zip(VALUE_CODES)
        .find(|(_, known)| *known == value_code)?;
    Some((value, suit.number()))
}
