//! The script lines that the screens send to the games' drivers.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Klondike {
        seed: u64,
        house_rule: bool,
    },
    Draw,
    Score(Source),
    Move(Source, u16),
    /// Asks Klondike for the moves that are left, which it prints as lines of a script. A replay script cannot use
    /// this command.
    ListMoves,
    ClearCell {
        rows: u16,
        cols: u16,
        seed: u64,
    },
    Click(u16, u16),
    Step,
    Show,
}

/// The pile that a Klondike move takes from. Positions count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Waste,
    Position(u16),
}

impl Command {
    /// The student's methods that this command runs. They are where to start looking after a failure that names no
    /// line, such as a hang.
    pub fn methods(self) -> &'static str {
        match self {
            Command::Klondike { .. } | Command::ClearCell { .. } => "`new`",
            Command::Draw | Command::Score(_) | Command::Move(..) => "`play`",
            Command::ListMoves => "`moves_left`",
            Command::Click(..) => "`process_cell`",
            Command::Step => "`next_animation_step`",
            Command::Show => "`fmt`, `score` and the test for the game's end",
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Command::Klondike { seed, house_rule } => {
                let rule = if house_rule { " waste-to-position" } else { "" };
                write!(f, "klondike seed {seed}{rule}")
            }
            Command::Draw => write!(f, "draw"),
            Command::Score(from) => write!(f, "score {from}"),
            Command::Move(from, to) => write!(f, "move {from} {to}"),
            Command::ListMoves => write!(f, "moves"),
            Command::ClearCell { rows, cols, seed } => match seed {
                0 => write!(f, "clear-cell {rows} {cols}"),
                _ => write!(f, "clear-cell {rows} {cols} seed {seed}"),
            },
            Command::Click(row, col) => write!(f, "click {row} {col}"),
            Command::Step => write!(f, "step"),
            Command::Show => write!(f, "show"),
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
