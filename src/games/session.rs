//! One game on the code under test, with every command that led to its present state.

use std::hash::{BuildHasher, RandomState};

use super::command::Command;
use super::saving::SCRIPT_HEADING;
use crate::runner::Failure;
use crate::runner::execute::{Game, Reply};

pub type Result<T> = std::result::Result<T, Stop>;

/// Why a game cannot go on.
pub enum Stop {
    /// The code panicked, hung or is not written, at this command.
    Failed(Command, Box<Failure>),
    /// All that the code printed for `show`, which does not have the form that the rules give.
    Unreadable(String),
    /// Something other than the game's code failed, such as the terminal.
    Error(anyhow::Error),
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Stop {
        Stop::Error(error)
    }
}

pub struct Session {
    game: Game,
    pub seed: u64,
    /// The start line and every move. Refused ones are kept, as faulty code may change on those too.
    commands: Vec<Command>,
    /// The index in `commands` of each move that was not refused.
    made: Vec<usize>,
    /// What the game last printed for `show`, without the lines on its end and its score.
    pub printout: String,
    pub is_over: bool,
    pub score: u64,
}

impl Session {
    pub fn new(game: Game, seed: u64) -> Session {
        Session {
            game,
            seed,
            commands: Vec::new(),
            made: Vec::new(),
            printout: String::new(),
            is_over: false,
            score: 0,
        }
    }

    /// Starts a new game with the command `start`.
    pub fn begin(&mut self, start: Command) -> Result<()> {
        self.commands = vec![start];
        self.made.clear();
        self.replay()
    }

    /// Makes a move, and returns the game's reason if it refuses it.
    pub fn play(&mut self, command: Command) -> Result<Option<String>> {
        self.commands.push(command);
        let reply = self.ask(command)?;
        let refusal = reply.strip_prefix("Error: ");
        if refusal.is_none() {
            self.made.push(self.commands.len() - 1);
        }
        self.read_state()?;
        Ok(refusal.map(|why| why.trim_end().to_string()))
    }

    /// Takes back the last move that was made, and says whether there was one.
    pub fn undo(&mut self) -> Result<bool> {
        let Some(last) = self.made.pop() else {
            return Ok(false);
        };
        self.commands.truncate(last);
        self.replay().map(|()| true)
    }

    pub fn moves_made(&self) -> usize {
        self.made.len()
    }

    /// What the game prints for a command, without adding it to the script.
    pub fn ask(&mut self, command: Command) -> Result<String> {
        match self.game.play(&command.to_string())? {
            Reply::Printed(text) => Ok(text),
            Reply::Failed(failure) => Err(Stop::Failed(command, failure)),
        }
    }

    /// The game so far, for `patience replay`.
    pub fn script(&self) -> String {
        let commands = self.commands.iter().chain([&Command::Show]);
        let lines: String = commands.map(|command| format!("{command}\n")).collect();
        format!("{SCRIPT_HEADING}\n{lines}")
    }

    /// Sends all of `commands` again. The first of them starts the game anew.
    fn replay(&mut self) -> Result<()> {
        for command in self.commands.clone() {
            self.ask(command)?;
        }
        self.read_state()
    }

    fn read_state(&mut self) -> Result<()> {
        let shown = self.ask(Command::Show)?;
        let mut read = || {
            let (printout, rest) = shown.rsplit_once("Game Over: ")?;
            let (is_over, score) = rest.trim_end().split_once("\nScore: ")?;
            (self.is_over, self.score) = (is_over.parse().ok()?, score.parse().ok()?);
            Some(printout.to_string())
        };
        self.printout = read().ok_or(Stop::Unreadable(shown))?;
        Ok(())
    }
}

/// A seed that is short enough to note down.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}
