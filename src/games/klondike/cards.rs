//! The cards on the table, as Klondike's printout gives them.

use std::fmt;

pub const POSITIONS: usize = 7;
/// The name, the letter and the sign of each suit, in the printout's order.
pub const SUITS: [(&str, char, char); 4] = [
    ("Clubs", 'C', '♣'),
    ("Diamonds", 'D', '♦'),
    ("Hearts", 'H', '♥'),
    ("Spades", 'S', '♠'),
];
const VALUES: [&str; 13] = [
    "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Card {
    value: &'static str,
    pub sign: char,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    /// How many cards lie face down.
    pub hidden: usize,
    /// From the bottom to the top.
    pub exposed: Vec<Card>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Cards {
    /// How many cards are left to draw.
    pub deck: usize,
    pub waste: Option<Card>,
    /// The top card of each suit's pile, in the order of [`SUITS`].
    pub scored: [Option<Card>; 4],
    pub positions: [Position; POSITIONS],
}

impl Cards {
    /// Reads a printout, or gives `None` if it has the wrong form. Spacing is ignored, so that a game with a space
    /// too many can still be played.
    pub fn read(printout: &str) -> Option<Cards> {
        let lines = printout
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>());
        let mut lines = lines.filter(|words| !words.is_empty());
        let mut cards = Cards::default();
        let ["Deck:", deck, "Waste:", waste] = lines.next()?[..] else {
            return None;
        };
        (cards.deck, cards.waste) = (deck.parse().ok()?, read_top(waste)?);
        let ["Clubs:", c, "Diamonds:", d, "Hearts:", h, "Spades:", s] = lines.next()?[..] else {
            return None;
        };
        cards.scored = [read_top(c)?, read_top(d)?, read_top(h)?, read_top(s)?];
        for (number, position) in (1..).zip(&mut cards.positions) {
            *position = Position::read(lines.next()?.strip_prefix(&[&*format!("{number}:")])?)?;
        }
        lines.next().is_none().then_some(cards)
    }
}

impl Position {
    fn read(words: &[&str]) -> Option<Position> {
        if words == ["Empty"] {
            return Some(Position::default());
        }
        let hidden = words.iter().take_while(|&&word| word == "##").count();
        let exposed = words[hidden..].iter().map(|code| Card::read(code));
        let exposed: Vec<Card> = exposed.collect::<Option<_>>()?;
        (hidden < POSITIONS && exposed.len() <= VALUES.len())
            .then_some(Position { hidden, exposed })
    }
}

/// Reads the top of a pile: `Some(None)` for an empty pile, and `None` if `word` is no card.
fn read_top(word: &str) -> Option<Option<Card>> {
    match word {
        "Empty" => Some(None),
        code => Card::read(code).map(Some),
    }
}

impl Card {
    fn read(code: &str) -> Option<Card> {
        SUITS.iter().find_map(|&(_, letter, sign)| {
            let value = code.strip_suffix(letter)?;
            let value = VALUES.into_iter().find(|&known| known == value)?;
            Some(Card { value, sign })
        })
    }

    pub fn is_red(self) -> bool {
        matches!(self.sign, '♦' | '♥')
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.value, self.sign)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    const PRINTOUT: &str = "Deck: 20  Waste: 7H\n\
        Clubs: Empty  Diamonds: 2D  Hearts: AH  Spades: Empty\n\
        1: Empty\n2: ## 4D\n3: ## ## JD 10S\n4: 9C\n5: 5S\n6: KH\n7: 8D\n";

    #[test]
    fn other_spacing_gives_the_same_cards() {
        let cards = Cards::read(PRINTOUT).unwrap();
        assert_eq!(cards.positions[2].hidden, 2);
        assert_eq!(cards.positions[2].exposed[1].to_string(), "10♠");
        assert_eq!(
            Cards::read(&PRINTOUT.replace("  ", " ").replace('\n', " \n\n")),
            Some(cards)
        );
    }

    #[rstest]
    #[case::long_name("7H", "7 of Hearts")]
    #[case::unknown_value("7H", "1H")]
    #[case::not_ascii("7H", "7♥")]
    #[case::numbered_from_zero("1:", "0:")]
    #[case::hidden_on_top("## 4D", "4D ##")]
    #[case::too_many_hidden("## 4D", "## ## ## ## ## ## ## 4D")]
    #[case::a_line_short("7: 8D\n", "")]
    #[case::a_line_over("7: 8D\n", "7: 8D\n8: 2C\n")]
    fn a_wrong_printout_is_not_guessed_at(#[case] right: &str, #[case] wrong: &str) {
        assert_eq!(Cards::read(&PRINTOUT.replace(right, wrong)), None);
    }
}
