//! Given: what a cell of the board can hold.

use std::fmt;

use rand::Rng;

/// One cell: a colour, or nothing. It prints as its letter.
///
/// ```
/// use exercises::clear_cell::BoardCell;
///
/// assert_eq!(BoardCell::from_letter('G'), Some(BoardCell::Green));
/// assert_eq!(BoardCell::Empty.to_string(), ".");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BoardCell {
    /// `R`
    Red,
    /// `G`
    Green,
    /// `B`
    Blue,
    /// `Y`
    Yellow,
    /// `.`
    #[default]
    Empty,
}

impl BoardCell {
    /// The four cells that are not empty.
    pub const COLORS: [BoardCell; 4] = [
        BoardCell::Red,
        BoardCell::Green,
        BoardCell::Blue,
        BoardCell::Yellow,
    ];

    /// One of the four colours, each as likely as the others.
    #[doc(alias = "getNonEmptyRandomBoardCell")]
    pub fn random_non_empty(rng: &mut impl Rng) -> BoardCell {
        // Not `random_range`, whose method may change: a seed must give the same game for good.
        BoardCell::COLORS[(rng.next_u32() % 4) as usize]
    }

    /// Whether this is [`BoardCell::Empty`].
    pub fn is_empty(self) -> bool {
        self == BoardCell::Empty
    }

    /// The letter that a board shows: `R`, `G`, `B`, `Y`, or `.` for an empty cell.
    #[doc(alias = "getName")]
    pub fn letter(self) -> char {
        match self {
            BoardCell::Red => 'R',
            BoardCell::Green => 'G',
            BoardCell::Blue => 'B',
            BoardCell::Yellow => 'Y',
            BoardCell::Empty => '.',
        }
    }

    /// The cell with this letter, in either case. Both `.` and `*` are the empty cell.
    pub fn from_letter(letter: char) -> Option<BoardCell> {
        match letter.to_ascii_uppercase() {
            '.' | '*' => Some(BoardCell::Empty),
            letter => BoardCell::COLORS
                .into_iter()
                .find(|cell| cell.letter() == letter),
        }
    }
}

impl fmt::Display for BoardCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.letter())
    }
}
