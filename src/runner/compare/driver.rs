//! The harness's end of a driver: a process that plays commands on the code under test.

use std::time::Duration;

use anyhow::{Context, Result};

use super::Command;
use crate::course::{Course, Exercise, Game};
use crate::runner::compile::{Program, Service};
use crate::runner::execute::{Cause, Failure, Probe, Report};

/// A game may be played for hours, so the limit on all its time together is far off.
const MAX_TASKS: u32 = 10_000;

/// The module that drives `game`, for a [`crate::runner::compile::Plan`].
pub fn driver_module(game: Game) -> Service {
    let (name, source) = match game {
        Game::Klondike => ("klondike_driver", include_str!("drivers/klondike.rs")),
        Game::ClearCell => ("clear_cell_driver", include_str!("drivers/clear_cell.rs")),
    };
    Service { name, source }
}

/// The exercise in which `game` is written.
pub fn exercise_of(course: &Course, game: Game) -> Result<&Exercise> {
    let (title, name) = match game {
        Game::Klondike => ("Klondike", "solitaire"),
        Game::ClearCell => ("Clear Cell", "clear_cell_game_model"),
    };
    let found = course
        .exercises
        .iter()
        .find(|exercise| exercise.name == name);
    found.with_context(|| {
        format!("{title} is not part of this course, which has no exercise `{name}`.")
    })
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// What `replay` prints for the command. For a move that is made, it is nothing.
    Printed(String),
    Failed(Failure),
}

/// On Linux the process ends with the thread that started it, so keep that thread alive.
pub struct Driver {
    probe: Probe,
    /// Why the process is gone, if it is. After a mere panic it takes a new start line.
    ended: Option<Failure>,
}

impl Driver {
    /// `program` must have been built with the [`driver_module`] of `game`.
    pub fn start(program: &Program, game: Game) -> Result<Driver> {
        let test = driver_module(game).test_name();
        let time = Duration::from_secs_f64(program.limits.test_seconds);
        let mut probe = Probe::start(program, &[&test], time, MAX_TASKS)?;
        probe.greet()?;
        let ended = match probe.next()? {
            Report::Ended { failure, .. } => Some(failure),
            _ => None,
        };
        Ok(Driver { probe, ended })
    }

    /// Plays one command, within the limits of one test.
    pub fn play(&mut self, command: &Command) -> Result<Reply> {
        self.send(std::slice::from_ref(command))?;
        self.reply()
    }

    /// Plays `commands` within the limits of one test for them all.
    pub fn play_all(&mut self, commands: &[Command]) -> Result<Vec<Reply>> {
        self.send(commands)?;
        commands.iter().map(|_| self.reply()).collect()
    }

    /// The start of what the code printed by itself in the last `play` or `play_all`.
    pub fn printed(&self) -> String {
        self.probe.printed()
    }

    pub fn has_ended(&self) -> bool {
        self.ended.is_some()
    }

    fn send(&mut self, commands: &[Command]) -> Result<()> {
        self.probe.next_task();
        self.probe.send(Command::script(commands))
    }

    fn reply(&mut self) -> Result<Reply> {
        loop {
            if let Some(failure) = &self.ended {
                return Ok(Reply::Failed(failure.clone()));
            }
            match self.probe.next()? {
                Report::Reply(text) => return Ok(Reply::Printed(text)),
                Report::Failed(failure) => return Ok(Reply::Failed(failure)),
                Report::Ended { failure, .. } => {
                    self.probe.stop();
                    self.ended = Some(failure);
                }
                Report::Began(_) | Report::Passed => {}
            }
        }
    }
}

impl Reply {
    /// The reply as a line of output, for showing beside the reference's.
    pub(super) fn text(&self) -> String {
        match self {
            Reply::Printed(text) => text.clone(),
            Reply::Failed(Failure {
                cause: Cause::Panic { message } | Cause::Assertion { message },
                ..
            }) => {
                format!("(panic: {message})\n")
            }
            Reply::Failed(_) => String::from("(no answer)\n"),
        }
    }
}
