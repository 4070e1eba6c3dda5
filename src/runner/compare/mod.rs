//! Comparing a student's game with the reference's, on random scripts from the course's driver.
//!
//! The two games run in separate processes, so the student's code can never read an expected answer.

mod pair;
mod shrink;

use std::sync::{Arc, PoisonError};

use anyhow::{Result, bail, ensure};

use super::compile::{Builder, Owner, PlayedGame, Program, ReferenceGames, Tools};
use super::execute::{DriverCall, Game, Reply};
use super::{Cause, Outcome};
use crate::course::{Comparison, Driver, DriverFunction};
use pair::{Pair, ScriptLines};

/// How many random numbers are sent to `generate` at a time.
const RANDOM_BATCH: usize = 512;

/// Whether `program` plays the random scripts as the reference does. With `shrink`, a failure
/// comes with the smallest script that could be found to show it.
pub(super) fn compare(
    tools: &Arc<Tools>,
    comparison: &Comparison,
    program: &Program,
    shrink: bool,
) -> Result<Outcome> {
    let reference = reference_games(tools, comparison)?;
    let mut student = Game::start(program, &reference.driver)?;
    let mut shortest: Option<&[String]> = None;
    for PlayedGame { script, answers } in &reference.games {
        // Once a difference is known, only a shorter script is of interest.
        let length = shortest.map_or(script.len(), |found| script.len().min(found.len() - 1));
        let replies = student.play_all(&script[..length])?;
        let is_wrong = |(answer, reply): (&String, &Reply)| !matches!(reply, Reply::Printed(text) if text == answer);
        let Some(at) = answers.iter().zip(&replies).position(is_wrong) else {
            continue;
        };
        shortest = Some(&script[..=at]);
        match &replies[at] {
            Reply::Failed(failure)
                if student.has_ended() || matches!(failure.cause, Cause::NotWritten { .. }) =>
            {
                return Ok(Outcome::Failed(*failure.clone()));
            }
            _ if !shrink || student.has_ended() => break,
            _ => {}
        }
    }
    let Some(mut script) = shortest.map(<[String]>::to_vec) else {
        return Ok(Outcome::Passed);
    };
    drop(student);
    let pair = || Pair::start(&reference.program, program, &reference.driver);
    if shrink {
        script = shrink::shrink(script, pair()?, &reference.program, &reference.driver)?;
    }
    // The script is played once more in new processes, so that `replay` will show the same.
    pair()?.failure(&script).map(Outcome::Failed)
}

/// The reference's answers to the random scripts. Only the first call for a comparison builds and plays.
fn reference_games(tools: &Arc<Tools>, comparison: &Comparison) -> Result<Arc<ReferenceGames>> {
    let known = tools.reference_games.lock();
    let mut known = known.unwrap_or_else(PoisonError::into_inner);
    if let Some(found) = known.iter().find(|it| it.comparison == *comparison) {
        return Ok(Arc::clone(found));
    }
    let (driver, _) = tools.course_files.driver(&comparison.game)?;
    let mut builder = Builder::new(tools, Owner::Course)?;
    let reference = tools.course_files.need_reference("comparing games")?;
    let reference = tools.course_files.library_part(reference);
    let program = builder.build_course_code(&reference, std::slice::from_ref(&driver))?;
    let mut game = Game::start(&program, &driver)?;
    let mut games = Vec::new();
    for script in generate(&program, &driver, comparison.seed)? {
        let mut answers = Vec::new();
        for (at, reply) in game.play_all(&script)?.into_iter().enumerate() {
            let Reply::Printed(answer) = reply else {
                let path = driver.path(DriverFunction::Generate);
                let script = script[..=at].join("\n");
                bail!(
                    "the reference fails on this script from {path}:\n{script}\n{}",
                    pair::printout(&[reply])
                );
            };
            answers.push(answer);
        }
        games.push(PlayedGame { script, answers });
    }
    let played = Arc::new(ReferenceGames {
        comparison: comparison.clone(),
        driver,
        games,
        program,
    });
    known.push(Arc::clone(&played));
    Ok(played)
}

/// The random scripts that the driver's `generate` makes from `seed`. The same seed must give the same scripts in every
/// release, or marks could change.
fn generate(program: &Program, driver: &Driver, seed: u64) -> Result<Vec<ScriptLines>> {
    let path = driver.path(DriverFunction::Generate);
    ensure!(
        driver.has(DriverFunction::Generate),
        "{path} is missing. `compare` needs it."
    );
    let mut stream = blake3::Hasher::new()
        .update(&seed.to_le_bytes())
        .finalize_xof();
    let mut random = || {
        let mut bytes = [0; 8];
        stream.fill(&mut bytes);
        u64::from_le_bytes(bytes).to_string()
    };
    let mut call = DriverCall::start(program, driver, DriverFunction::Generate)?;
    let mut scripts = Vec::new();
    while let Some(reply) = call.next()? {
        // An empty reply asks for more random numbers.
        if reply.is_empty() {
            let numbers: Vec<String> = (0..RANDOM_BATCH).map(|_| random()).collect();
            call.send(&[numbers.join(" ")])?;
        } else {
            scripts.push(reply);
        }
    }
    ensure!(
        !scripts.is_empty(),
        "{path} gives no script, so any code would pass. Have it return some."
    );
    Ok(scripts)
}
