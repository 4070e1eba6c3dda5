//! Reading a replay script. Which lines are valid is up to the course's drivers.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::course::drivers::title;
use crate::course::{Driver, DriverFunction, Work};
use crate::runner::compile::{Builder, Owner, Program, Tools};
use crate::runner::execute::DriverCall;
use crate::text;

#[derive(Default)]
pub struct Script {
    /// The lines before the first invalid one.
    pub lines: Vec<ScriptLine>,
    /// What is wrong with the first invalid line, if there is one.
    pub error: Option<anyhow::Error>,
}

pub struct ScriptLine {
    pub number: usize,
    /// The name of the driver that plays it.
    pub game: String,
    /// The line as the driver's `check` returned it.
    pub command: String,
}

/// A driver's `check`, running.
struct LineChecker {
    game: String,
    commands: Vec<String>,
    call: DriverCall,
}

impl Script {
    /// Reads `source`, which is called `name` in messages. No student's code is compiled for this.
    pub fn read(name: &str, source: &str, tools: &Arc<Tools>) -> Result<Script> {
        let course_files = &tools.course_files;
        let drivers = course_files.all_drivers()?;
        anyhow::ensure!(
            !drivers.is_empty(),
            "this course has no game: there is no driver in tests/drivers."
        );
        let checks = drivers.iter().map(|it| it.only(&[DriverFunction::Check]));
        let checks: Vec<_> = checks.collect();
        let program =
            Builder::new(tools, Owner::Course)?.build_course_code(&Work::new(), &checks)?;
        let checkers = drivers.iter().map(|it| LineChecker::start(&program, it));
        let mut checkers = checkers.collect::<Result<Vec<_>>>()?;

        let mut script = Script::default();
        for (number, line) in (1..).zip(source.lines()) {
            let line = line.split('#').next().unwrap_or("").trim();
            let Some(word) = line.split_whitespace().next().map(str::to_lowercase) else {
                continue;
            };
            let playing = script.lines.last().map(|line| line.game.as_str());
            let checked = match checker_for(&word, playing, &mut checkers) {
                Ok(checker) => checker.check(number, line)?,
                // The word names a built-in game that this course lacks. Saying so is more use than "unknown command".
                Err(_) if course_files.find_driver(&word)?.is_some() => Err(course_files
                    .driver(&word)
                    .err()
                    .map_or(String::new(), |it| it.to_string())),
                Err(message) => Err(message),
            };
            match checked {
                Ok(line) => script.lines.push(line),
                Err(message) => {
                    let (message, line) = (text::excerpt(&message, 1), text::excerpt(line, 1));
                    script.error = Some(anyhow!("{name}:{number}: {message}\n  {number} | {line}"));
                    break;
                }
            }
        }
        Ok(script)
    }
}

impl LineChecker {
    fn start(program: &Program, driver: &Driver) -> Result<LineChecker> {
        let mut call = DriverCall::start(program, driver, DriverFunction::Check)?;
        let commands = call.next()?.unwrap_or_default();
        let game = driver.name.clone();
        Ok(LineChecker {
            game,
            commands,
            call,
        })
    }

    /// Has the driver check `line`. The inner error says what is wrong with the line.
    fn check(&mut self, number: usize, line: &str) -> Result<Result<ScriptLine, String>> {
        self.call.send(&[line])?;
        let reply = self.call.next()?.unwrap_or_default();
        let (game, text) = (self.game.clone(), reply.last().cloned().unwrap_or_default());
        Ok(match reply.first().map(String::as_str) {
            Some("valid") => Ok(ScriptLine {
                number,
                game,
                command: text,
            }),
            _ => Err(text),
        })
    }
}

/// The checker for a line that starts with `word`, or else why that word cannot stand there.
fn checker_for<'a>(
    word: &str,
    playing: Option<&str>,
    checkers: &'a mut [LineChecker],
) -> Result<&'a mut LineChecker, String> {
    let knows = |checker: &LineChecker| checker.commands.iter().any(|command| command == word);
    let started = checkers.iter().position(|it| it.game == word);
    let current = checkers
        .iter()
        .position(|checker| Some(checker.game.as_str()) == playing && knows(checker));
    if let Some(index) = started.or(current) {
        return Ok(&mut checkers[index]);
    }
    Err(match (checkers.iter().find(|it| knows(it)), playing) {
        (None, _) => {
            let mut known: Vec<&str> = checkers
                .iter()
                .flat_map(|it| &it.commands)
                .map(String::as_str)
                .collect();
            known.sort_unstable();
            known.dedup();
            format!(
                "unknown command `{word}`. {}",
                text::did_you_mean(word, known)
            )
        }
        (Some(_), None) => {
            let games: Vec<&str> = checkers.iter().map(|it| it.game.as_str()).collect();
            format!(
                "no game has started. Put a `{}` line first.",
                games.join("` or `")
            )
        }
        (Some(LineChecker { game, .. }), Some(playing)) => format!(
            "this is a move of {}, but the game is {}. Start a `{game}` game first.",
            title(game),
            title(playing)
        ),
    })
}
