//! Running one function of a driver, in a process of its own.

use std::time::Duration;

use anyhow::{Result, bail};

use super::test_process::{Report, TestProcess};
use crate::course::{Driver, DriverFunction};
use crate::runner::compile::{Program, driver_test};
use crate::runner::{Cause, Failure};

/// A game may be played for hours, so the limit on its total time is far off.
const MAX_TASKS: u32 = 10_000;

/// What a game did with one line of a script.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// What `replay` prints for the line. It is empty for a move that succeeds.
    Printed(String),
    Failed(Box<Failure>),
}

/// A driver's `answer`, running on the code under test.
///
/// On Linux the process ends with the thread that started it, so keep that thread alive.
pub struct Game {
    process: TestProcess,
    /// Why the process has ended, if it has. A panic does not end it: it then accepts a line that starts a new game.
    ended: Option<Failure>,
}

impl Game {
    /// `program` must have been built with `driver`.
    pub fn start(program: &Program, driver: &Driver) -> Result<Game> {
        let seconds = program.limits.test_seconds;
        let mut process = start(program, driver, DriverFunction::Answer, seconds)?;
        let ended = match process.next()? {
            Report::Ended { failure, .. } => Some(failure),
            _ => None,
        };
        Ok(Game { process, ended })
    }

    /// Plays one line, within the limits of one test.
    pub fn play(&mut self, line: &str) -> Result<Reply> {
        self.process.send_task(&[line])?;
        self.reply()
    }

    /// Plays `lines`, within the limits of one test for them all.
    pub fn play_all(&mut self, lines: &[String]) -> Result<Vec<Reply>> {
        self.process.send_task(lines)?;
        lines.iter().map(|_| self.reply()).collect()
    }

    /// The start of what the code itself printed during the last `play` or `play_all`.
    pub fn printed(&self) -> String {
        self.process.printed()
    }

    pub fn has_ended(&self) -> bool {
        self.ended.is_some()
    }

    fn reply(&mut self) -> Result<Reply> {
        loop {
            if let Some(failure) = &self.ended {
                return Ok(Reply::Failed(Box::new(failure.clone())));
            }
            match self.process.next()? {
                Report::Reply(fields) => return Ok(Reply::Printed(fields.concat())),
                Report::Failed(failure) => return Ok(Reply::Failed(Box::new(failure))),
                Report::Ended { failure, .. } => self.ended = Some(failure),
                Report::Began(_) | Report::Passed | Report::GaveUp => {}
            }
        }
    }
}

/// A driver's `check`, `generate` or `simplify`. No student's code is involved, so a failure is an
/// error in the course.
pub struct DriverCall {
    process: TestProcess,
    path: String,
}

impl DriverCall {
    pub fn start(
        program: &Program,
        driver: &Driver,
        function: DriverFunction,
    ) -> Result<DriverCall> {
        // The function may play many games, so it gets the compiler's time limit. That of one test is too short.
        let process = start(program, driver, function, program.limits.compile_seconds)?;
        let path = driver.path(function);
        Ok(DriverCall { process, path })
    }

    pub fn send(&mut self, lines: &[impl AsRef<str>]) -> Result<()> {
        self.process.send_task(lines)
    }

    /// The fields of the next reply, or `None` once the function has returned.
    pub fn next(&mut self) -> Result<Option<Vec<String>>> {
        self.process.start_task();
        loop {
            let failure = match self.process.next()? {
                Report::Began(_) | Report::GaveUp => continue,
                Report::Reply(fields) => return Ok(Some(fields)),
                Report::Passed => return Ok(None),
                Report::Failed(failure) | Report::Ended { failure, .. } => failure,
            };
            let cause = match failure.cause {
                Cause::Assertion { message } | Cause::Panic { message } => message,
                other => format!("{other:?}"),
            };
            bail!(
                "{} fails: {cause}\nCorrect it, or the code that it calls.",
                self.path
            );
        }
    }
}

fn start(
    program: &Program,
    driver: &Driver,
    function: DriverFunction,
    seconds: f64,
) -> Result<TestProcess> {
    let (test, time) = (
        driver_test(driver, function),
        Duration::from_secs_f64(seconds),
    );
    TestProcess::start(program, &[&test], time, MAX_TASKS)
}
