//! Comparing a student's game with the reference's. Each runs in its own process, so no expected
//! value is ever near the student's code.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};

use super::{Command, Driver, Reply, driver_module, random, shrink};
use crate::course::{Comparison, CourseFiles, Game};
use crate::runner::compile::{Builder, Built, Plan, Program, Tools};
use crate::runner::execute::{Cause, Failure, Outcome};
use crate::text;

/// The reference's games, made on first use and shared by all who compare with them.
pub struct Oracle {
    course_files: Arc<CourseFiles>,
    tools: Arc<Tools>,
    answers: Mutex<Vec<Arc<Answers>>>,
}

struct Answers {
    comparison: Comparison,
    games: Vec<(Vec<Command>, Vec<Reply>)>,
    program: Program,
    /// Holds the folder that `program` is in.
    _builder: Builder,
}

impl Oracle {
    pub fn new(course_files: Arc<CourseFiles>, tools: Arc<Tools>) -> Oracle {
        Oracle {
            course_files,
            tools,
            answers: Mutex::default(),
        }
    }

    /// Whether `program` plays the random games as the reference does. With `explain`, a failure
    /// comes with the smallest game that could be found to show it.
    pub fn compare(
        &self,
        comparison: Comparison,
        program: &Program,
        explain: bool,
    ) -> Result<Outcome> {
        let answers = self.answers(comparison)?;
        let mut student = Driver::start(program, comparison.game)?;
        let mut shortest: Option<&[Command]> = None;
        for (game, expected) in &answers.games {
            // Only a difference that comes sooner is news.
            let game =
                &game[..shortest.map_or(game.len(), |found| game.len().min(found.len() - 1))];
            let replies = student.play_all(game)?;
            let Some(at) = first_difference(expected, &replies) else {
                continue;
            };
            shortest = Some(&game[..=at]);
            match &replies[at] {
                Reply::Failed(failure)
                    if student.has_ended() || matches!(failure.cause, Cause::NotWritten { .. }) =>
                {
                    return Ok(Outcome::Failed(failure.clone()));
                }
                _ if !explain || student.has_ended() => break,
                _ => {}
            }
        }
        let Some(game) = shortest else {
            return Ok(Outcome::Passed);
        };
        drop(student);
        let mut duel = Duel::start(&answers.program, program, comparison.game)?;
        let small = if explain {
            shrink::shrink(game, &mut duel)?
        } else {
            game.to_vec()
        };
        // In fresh processes, as `replay` would run it.
        Duel::start(&answers.program, program, comparison.game)?
            .failure(&small)
            .map(Outcome::Failed)
    }

    fn answers(&self, comparison: Comparison) -> Result<Arc<Answers>> {
        let mut known = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answers) = known
            .iter()
            .find(|answers| answers.comparison == comparison)
        {
            return Ok(Arc::clone(answers));
        }
        let mut builder =
            Builder::for_reference(Arc::clone(&self.course_files), Arc::clone(&self.tools))?;
        let plan = Plan {
            work: self.course_files.need_reference("comparing games")?,
            tests: Vec::new(),
            services: vec![driver_module(comparison.game)],
        };
        let program = match builder.build(&plan)? {
            Built::Program(program) => program,
            Built::Refused(refusal) => bail!(
                "the reference does not compile.\n{}",
                refusal.errors[0].text
            ),
        };
        let mut reference = Driver::start(&program, comparison.game)?;
        let mut games = Vec::new();
        for game in random::games(comparison, &mut reference)? {
            let replies = reference.play_all(&game)?;
            if replies
                .iter()
                .any(|reply| matches!(reply, Reply::Failed(_)))
            {
                bail!(
                    "the reference fails on this script:\n{}",
                    Command::script(&game)
                );
            }
            games.push((game, replies));
        }
        let answers = Arc::new(Answers {
            comparison,
            games,
            program,
            _builder: builder,
        });
        known.push(Arc::clone(&answers));
        Ok(answers)
    }
}

fn first_difference(expected: &[Reply], actual: &[Reply]) -> Option<usize> {
    expected
        .iter()
        .zip(actual)
        .position(|(expected, actual)| expected != actual)
}

/// The reference and the student's code, to play the same scripts on.
pub(super) struct Duel {
    pub reference: Driver,
    student: Driver,
}

impl Duel {
    fn start(reference: &Program, student: &Program, game: Game) -> Result<Duel> {
        Ok(Duel {
            reference: Driver::start(reference, game)?,
            student: Driver::start(student, game)?,
        })
    }

    /// Whether the two differ on `script`. Once the student's process is gone, nothing can be told.
    pub fn differs(&mut self, script: &[Command]) -> Result<bool> {
        if self.student.has_ended() {
            return Ok(false);
        }
        let (expected, actual) = (
            self.reference.play_all(script)?,
            self.student.play_all(script)?,
        );
        Ok(!self.student.has_ended() && first_difference(&expected, &actual).is_some())
    }

    fn failure(mut self, script: &[Command]) -> Result<Failure> {
        let (expected, mut actual) = (
            self.reference.play_all(script)?,
            self.student.play_all(script)?,
        );
        let panic_at = actual
            .iter()
            .position(|reply| matches!(reply, Reply::Failed(_)));
        actual.truncate(panic_at.map_or(actual.len(), |at| at + 1));
        let place = match actual.last() {
            Some(Reply::Failed(failure)) => failure.place.clone(),
            _ => None,
        };
        let printed = |replies: &[Reply]| {
            let all: String = replies.iter().map(Reply::text).collect();
            text::excerpt(
                all.strip_suffix("\n\n")
                    .map_or(all.clone(), |all| format!("{all}\n"))
                    .as_str(),
                60,
            )
        };
        let cause = if first_difference(&expected, &actual).is_some() {
            Cause::Differs {
                script: Command::script(script),
                expected: printed(&expected),
                actual: printed(&actual),
            }
        } else {
            let message = "Your game went wrong once, but not when the same moves were played again. \
                           It must depend on nothing but its moves and its own generator.";
            Cause::Assertion {
                message: message.into(),
            }
        };
        Ok(Failure {
            cause,
            place,
            output: self.student.printed(),
        })
    }
}
