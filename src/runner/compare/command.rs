//! One line of a replay script.

use std::fmt;

use crate::course::Game;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Klondike {
        deal: Deal,
        house_rule: bool,
    },
    Draw,
    Score(Source),
    Move(Source, i64),
    EmptyBoard {
        rows: usize,
        cols: usize,
        seed: u64,
    },
    /// Rows of equal length, in the letters `RGBY.`.
    Board {
        rows: Vec<String>,
        seed: u64,
    },
    Click(i64, i64),
    Set(i64, i64, char),
    Step,
    Show,
    /// Asks for Klondike's moves left, as lines of a script. Scripts themselves cannot.
    ListMoves,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deal {
    Seed(u64),
    /// 52 different codes, top of the deck first.
    Deck(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Waste,
    Position(i64),
}

impl Command {
    pub fn is_start(&self) -> bool {
        matches!(
            self,
            Command::Klondike { .. } | Command::EmptyBoard { .. } | Command::Board { .. }
        )
    }

    /// The game that the command belongs to, or `None` if it suits both.
    pub fn game(&self) -> Option<Game> {
        use Command::*;
        match self {
            Klondike { .. } | Draw | Score(_) | Move(..) | ListMoves => Some(Game::Klondike),
            EmptyBoard { .. } | Board { .. } | Click(..) | Set(..) | Step => Some(Game::ClearCell),
            Show => None,
        }
    }

    /// `commands` as the text of a script.
    pub fn script(commands: &[Command]) -> String {
        commands
            .iter()
            .map(|command| format!("{command}\n"))
            .collect()
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seeded = |seed: &u64| {
            if *seed == 0 {
                String::new()
            } else {
                format!(" seed {seed}")
            }
        };
        match self {
            Command::Klondike { deal, house_rule } => {
                let rule = if *house_rule {
                    " waste-to-position"
                } else {
                    ""
                };
                match deal {
                    Deal::Seed(seed) => write!(f, "klondike seed {seed}{rule}"),
                    Deal::Deck(codes) => write!(f, "klondike deck {}{rule}", codes.join(" ")),
                }
            }
            Command::Draw => write!(f, "draw"),
            Command::Score(from) => write!(f, "score {from}"),
            Command::Move(from, to) => write!(f, "move {from} {to}"),
            Command::EmptyBoard { rows, cols, seed } => {
                write!(f, "clear-cell {rows} {cols}{}", seeded(seed))
            }
            Command::Board { rows, seed } => {
                write!(f, "clear-cell board {}{}", rows.join("/"), seeded(seed))
            }
            Command::Click(row, col) => write!(f, "click {row} {col}"),
            Command::Set(row, col, letter) => write!(f, "set {row} {col} {letter}"),
            Command::Step => write!(f, "step"),
            Command::Show => write!(f, "show"),
            Command::ListMoves => write!(f, "moves"),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Source::Waste => write!(f, "waste"),
            Source::Position(number) => write!(f, "{number}"),
        }
    }
}
