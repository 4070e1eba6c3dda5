//! Playing a course's games on a student's code or on the reference, for `replay` and `play`.

mod script;

use std::sync::Arc;

use anyhow::Result;

use super::compile::{Builder, Owner, Program, Tools};
use super::execute::{Game, Reply};
use super::links::Links;
use super::{CompileFailure, Failure, blame};
use crate::course::{DriverFunction, EXERCISES, SOLUTIONS};
pub use script::{Script, ScriptLine};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Code {
    /// Your own code
    Exercises,
    /// The reference, if this copy of the course has it
    Solutions,
}

/// How a replay has ended.
pub enum Replayed<'a> {
    Finished,
    DoesNotCompile(CompileFailure),
    Failed(&'a ScriptLine, Box<Failure>),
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

/// Builds a program that can play `games`, which are the names of drivers. The inner error is a compile error in
/// `code`.
pub fn build(
    games: &[&str],
    code: Code,
    tools: &Arc<Tools>,
) -> Result<Result<Program, CompileFailure>> {
    let course_files = &tools.course_files;
    let (mut drivers, mut exercises) = (Vec::new(), Vec::new());
    for game in games {
        let (driver, exercise) = course_files.driver(game)?;
        drivers.push(driver.only(&[DriverFunction::Answer]));
        exercises.push(exercise);
    }
    let (work, owner) = match code {
        Code::Exercises => (&course_files.read_work()?, Owner::User),
        Code::Solutions => (
            course_files.need_reference("--code solutions")?,
            Owner::Course,
        ),
    };
    let work = Links::find(course_files, work).needed(&exercises);
    let built = Builder::new(tools, owner)?.build(&work, &[], &drivers)?;
    Ok(built.map_err(|failed| blame::in_work_or_elsewhere(&course_files.course, &work, &failed)))
}

/// Plays `lines`. After each, `show` gets the game's output and whatever the code itself printed.
pub fn replay<'a>(
    lines: &'a [ScriptLine],
    code: Code,
    tools: &Arc<Tools>,
    mut show: impl FnMut(&str, &str) -> Result<()>,
) -> Result<Replayed<'a>> {
    let mut games: Vec<&str> = lines.iter().map(|line| line.game.as_str()).collect();
    games.sort_unstable();
    games.dedup();
    let program = match build(&games, code, tools)? {
        Ok(program) => program,
        Err(failure) => return Ok(Replayed::DoesNotCompile(failure)),
    };
    for stretch in lines.chunk_by(|one, next| one.game == next.game) {
        let (driver, _) = tools.course_files.driver(&stretch[0].game)?;
        let mut game = Game::start(&program, &driver)?;
        for line in stretch {
            match game.play(&line.command)? {
                Reply::Printed(output) => show(&output, &game.printed())?,
                Reply::Failed(failure) => return Ok(Replayed::Failed(line, failure)),
            }
        }
    }
    Ok(Replayed::Finished)
}
