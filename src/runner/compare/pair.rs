//! Playing the same script on the reference and on a student's code.

use anyhow::Result;

use crate::course::Driver;
use crate::runner::compile::Program;
use crate::runner::execute::{Game, Reply};
use crate::runner::{Cause, Failure};
use crate::text;

const SHOWN_LINES: usize = 60;
const NOT_REPEATABLE: &str = "Your game went wrong once, but not when the same moves were played again. \
                              It must depend on nothing but its moves and its own generator.";

pub type ScriptLines = Vec<String>;

pub struct Pair {
    reference: Game,
    student: Game,
}

impl Pair {
    pub fn start(reference: &Program, student: &Program, driver: &Driver) -> Result<Pair> {
        Ok(Pair {
            reference: Game::start(reference, driver)?,
            student: Game::start(student, driver)?,
        })
    }

    /// Whether either process has ended, after which nothing more can be learnt from it.
    pub fn has_ended(&self) -> bool {
        self.reference.has_ended() || self.student.has_ended()
    }

    /// Whether the student's code goes wrong on `script`. A script that the reference fails on is invalid, as can
    /// happen when lines are removed, and does not count. Nor does one that ends either process.
    pub fn differs(&mut self, script: &[String]) -> Result<bool> {
        let expected = self.reference.play_all(script)?;
        if expected
            .iter()
            .any(|reply| matches!(reply, Reply::Failed(_)))
        {
            return Ok(false);
        }
        let actual = self.student.play_all(script)?;
        Ok(!self.has_ended() && expected != actual)
    }

    /// What to tell the student about `script`, on which the two have differed.
    pub fn failure(mut self, script: &[String]) -> Result<Failure> {
        let expected = self.reference.play_all(script)?;
        let mut actual = Vec::new();
        let mut place = None;
        for reply in self.student.play_all(script)? {
            actual.push(reply.clone());
            if let Reply::Failed(failure) = reply {
                place = failure.place;
                break;
            }
        }
        let cause = match first_difference(&expected, &actual) {
            Some(_) => Cause::Differs {
                script: script.join("\n") + "\n",
                expected: printout(&expected),
                actual: printout(&actual),
            },
            None => Cause::Assertion {
                message: NOT_REPEATABLE.into(),
            },
        };
        Ok(Failure {
            output: self.student.printed(),
            ..Failure::new(cause, place)
        })
    }
}

fn first_difference(expected: &[Reply], actual: &[Reply]) -> Option<usize> {
    expected
        .iter()
        .zip(actual)
        .position(|(one, other)| one != other)
}

/// The replies as `replay` prints them, without a blank line at the end.
pub fn printout(replies: &[Reply]) -> String {
    let mut all = String::new();
    for reply in replies {
        match reply {
            Reply::Printed(text) => all += text,
            Reply::Failed(failure) => match &failure.cause {
                Cause::Panic { message } | Cause::Assertion { message } => {
                    all += &format!("(panic: {message})\n")
                }
                _ => all += "(no answer)\n",
            },
        }
    }
    if all.ends_with("\n\n") {
        all.pop();
    }
    text::excerpt(&all, SHOWN_LINES)
}
