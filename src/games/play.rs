//! One run of `patience play`: choosing the code, playing, and saying how it ended.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;

use super::command::Command;
use super::saving::{check_replaceable, save_under_new_name};
use super::screen;
use super::session::{Session, Stop, random_seed};
use super::table::Table;
use crate::course::drivers;
use crate::explain;
use crate::runner::compile::Tools;
use crate::runner::execute::Game;
use crate::runner::replay::{self, Code};
use crate::ui::{Lines, Tone, console};
use crate::{files, text};

const SHOWN_LINES_OF_A_PRINTOUT: usize = 30;

// The options of `patience play` that both games have.
#[derive(clap::Args)]
pub struct Options {
    /// Whose game to play [default: yours, or the reference if you have not started on it]
    #[arg(long, global = true, value_enum)]
    code: Option<Code>,
    /// The same number gives the same game [default: a random one]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// When you quit, write the last game to this file as a replay script
    #[arg(long, global = true, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The value of `--course`, to be repeated in the command that replays the game.
    #[arg(skip)]
    pub course_option: Option<PathBuf>,
}

/// Plays, and prints how the game ended. The status is a failure if the game's code has failed.
pub fn play(table: &mut dyn Table, tools: &Arc<Tools>, options: &Options) -> Result<ExitCode> {
    options.save.as_deref().map_or(Ok(()), check_replaceable)?;
    let (name, title) = (table.name(), drivers::title(table.name()));
    let course_files = &tools.course_files;
    let (driver, exercise) = course_files.driver(name)?;
    let (code, whose_code) = match options.code {
        Some(Code::Solutions) => (Code::Solutions, "on the reference"),
        None if course_files.reference.is_some()
            && course_files.is_untouched(&course_files.read_work()?, exercise) =>
        {
            (Code::Solutions, "on the reference: yours is not started")
        }
        _ => (Code::Exercises, "on your code"),
    };
    let program = match replay::build(&[name], code, tools)? {
        Ok(program) => program,
        Err(failure) => {
            console::remark(&explain::game::compile_failure(&failure, code));
            return Ok(ExitCode::FAILURE);
        }
    };
    let seed = options.seed.unwrap_or_else(random_seed);
    let mut session = Session::new(Game::start(&program, &driver)?, seed);
    let played = screen::run(table, &mut session, whose_code);

    let save = || options.save_script(&format!("{name}-{}", session.seed), &session.script(), code);
    let mut lines = Lines::default();
    match played {
        Ok(()) => {
            let (seed, score) = (session.seed, session.score);
            lines.plain(format!("{title}, seed {seed}: score {score}"));
            if options.save.is_some() {
                lines.plain("To replay the game:");
                lines.append(save());
            }
            return console::show(&lines).map(|()| ExitCode::SUCCESS);
        }
        Err(Stop::Error(error)) => {
            if options.save.is_some() {
                console::remark(&save());
            }
            return Err(error);
        }
        Err(Stop::Failed(command, failure)) => {
            lines.heading(format!("{title} failed at `{command}`."));
            lines.append(explain::game::failure(&failure, code));
            if failure.place.is_none() {
                let file = format!("{}/src/{}", code.folder(), exercise.file);
                lines.heading(format!("Start from {} in {file}", command.methods()));
            }
            lines.gap().plain(match command {
                // A script cannot ask for the moves.
                Command::ListMoves => {
                    "It was asked for its `moves_left`. To replay the game up to there:"
                }
                _ => "To make it happen again:",
            });
        }
        Err(Stop::Unreadable(printout)) => {
            let heading = "cannot be drawn, as its printout is not as the rules have it:";
            lines.heading(format!("{title} {heading}"));
            let printout = text::excerpt(&printout, SHOWN_LINES_OF_A_PRINTOUT);
            lines.add_indented(Tone::Plain, "  ", printout);
            let lead = "`patience check` helps to find the mistake. To see this printout again:";
            lines.gap().plain(lead);
        }
    }
    lines.append(save());
    console::remark(&lines);
    Ok(ExitCode::FAILURE)
}

impl Options {
    /// Writes `script` to the `--save` file, or else under a new name that starts with `stem`, and
    /// returns the command that replays it. If neither can be written, it returns the script too.
    fn save_script(&self, stem: &str, script: &str, code: Code) -> Lines {
        let warn = |error: &anyhow::Error| console::warn(&format!("{error:#}"));
        let as_asked = self.save.as_deref().and_then(|file| {
            let written =
                check_replaceable(file).and_then(|()| files::write_atomically(file, script));
            written.inspect_err(warn).ok()?;
            Some(file.display().to_string())
        });
        let mut lines = Lines::default();
        match as_asked.or_else(|| save_under_new_name(stem, script).inspect_err(warn).ok()) {
            Some(file) => lines.add_indented(Tone::Advice, "  ", self.replay_command(&file, code)),
            None => {
                let command = self.replay_command("FILE", code);
                lines.plain(format!("Put these lines in a file, and run `{command}`."));
                lines.add_indented(Tone::Advice, "  ", script);
            }
        }
        lines
    }

    fn replay_command(&self, file: &str, code: Code) -> String {
        let mut command = format!("patience replay {}", shell_word(file));
        if code == Code::Solutions {
            command += " --code solutions";
        }
        if let Some(course) = &self.course_option {
            command += &format!(" --course {}", shell_word(&course.display().to_string()));
        }
        command
    }
}

/// A path as it must be typed in a shell.
fn shell_word(path: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    if path.chars().all(is_plain) {
        path.to_string()
    } else if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}
