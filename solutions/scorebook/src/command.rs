//! What a player can type.

use std::str::FromStr;

use crate::book::Game;

pub enum Command {
    Add(Game),
    Undo,
    Top,
    Quit,
    /// An empty line.
    Nothing,
}

impl FromStr for Command {
    /// What to tell the player.
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Command, &'static str> {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["add", player, score] => match Game::new(player, score) {
                Some(game) => Ok(Command::Add(game)),
                None => Err("A score is from 0 to 52"),
            },
            ["undo"] => Ok(Command::Undo),
            ["top"] => Ok(Command::Top),
            ["quit"] => Ok(Command::Quit),
            [] => Ok(Command::Nothing),
            _ => Err("Commands: add NAME SCORE, undo, top, quit"),
        }
    }
}
