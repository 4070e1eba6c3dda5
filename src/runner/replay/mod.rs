//! Playing a course's games on a student's code or on the reference, for `replay` and `play`.

mod script;

use std::sync::Arc;

use anyhow::Result;

use super::compile::{Builder, Plan, Program, Tools};
use super::execute::{Game, Reply};
use super::links::Links;
use super::{CompileFailure, Failure, blame};
use crate::course::{CourseFiles, DriverFunction, EXERCISES, SOLUTIONS};
pub use script::{Script, ScriptLine};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Code {
    /// Your own code
    Exercises,
    /// The reference, if this copy of the course has it
    Solutions,
}

/// A program that can play some games.
pub struct GameProgram {
    program: Program,
    /// Owns the folder that `program` is in.
    builder: Builder,
}

pub enum Replayed<'a> {
    Finished,
    DoesNotCompile(CompileFailure),
    Failed(&'a ScriptLine, Failure),
}

impl Code {
    /// The folder of its crate in the course.
    pub fn folder(self) -> &'static str {
        match self {
            Code::Exercises => EXERCISES,
            Code::Solutions => SOLUTIONS,
        }
    }
}

impl GameProgram {
    /// `games` are the names of drivers. The inner error is in the code.
    pub fn build(
        games: &[&str],
        code: Code,
        course_files: Arc<CourseFiles>,
        tools: Arc<Tools>,
    ) -> Result<Result<GameProgram, CompileFailure>> {
        let (mut drivers, mut exercises) = (Vec::new(), Vec::new());
        for game in games {
            let (driver, exercise) = course_files.driver(game)?;
            drivers.push(driver.only(&[DriverFunction::Answer]));
            exercises.push(exercise);
        }
        let shared = Arc::clone(&course_files);
        let (work, mut builder) = match code {
            Code::Exercises => (
                course_files.read_work()?,
                Builder::for_own_code(shared, tools)?,
            ),
            Code::Solutions => (
                course_files.need_reference("--code solutions")?.clone(),
                Builder::for_reference(shared, tools)?,
            ),
        };
        let work = &Links::find(&course_files, &work).needed(&course_files, &work, &exercises);
        let tests = Vec::new();
        Ok(
            match builder.build(&Plan {
                work,
                tests,
                drivers,
            })? {
                Ok(program) => Ok(GameProgram { program, builder }),
                Err(failed) => Err(blame::in_work(&course_files.course, work, &failed)
                    .unwrap_or_else(|| blame::elsewhere(&failed))),
            },
        )
    }

    pub fn start(&self, game: &str) -> Result<Game> {
        let (driver, _) = self.builder.course_files.driver(game)?;
        Game::start(&self.program, &driver)
    }
}

/// Plays `lines`. After each, `show` gets the game's output and whatever the code itself printed.
pub fn replay(
    lines: &[ScriptLine],
    code: Code,
    course_files: Arc<CourseFiles>,
    tools: Arc<Tools>,
    mut show: impl FnMut(&str, &str) -> Result<()>,
) -> Result<Replayed<'_>> {
    let mut games: Vec<&str> = lines.iter().map(|line| line.game.as_str()).collect();
    games.sort_unstable();
    games.dedup();
    let program = match GameProgram::build(&games, code, course_files, tools)? {
        Ok(program) => program,
        Err(failure) => return Ok(Replayed::DoesNotCompile(failure)),
    };
    for stretch in lines.chunk_by(|one, next| one.game == next.game) {
        let mut game = program.start(&stretch[0].game)?;
        for line in stretch {
            match game.play(&line.command)? {
                Reply::Printed(output) => show(&output, &game.printed())?,
                Reply::Failed(failure) => return Ok(Replayed::Failed(line, failure)),
            }
        }
    }
    Ok(Replayed::Finished)
}
