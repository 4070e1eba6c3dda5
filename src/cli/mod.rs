//! The command line: arguments and printing, but for those of the games. A command with much of either has a
//! module of its own.
//!
//! The doc comments on clap's structs, enums and fields are the text of `--help`.

#[cfg(feature = "instructor")]
mod autograde;
mod check;
mod completions;
#[cfg(feature = "instructor")]
mod export;
#[cfg(feature = "instructor")]
pub mod grade;
#[cfg(feature = "instructor")]
mod instructor;
#[cfg(feature = "instructor")]
mod mark;
mod play;
mod replay;
#[cfg(feature = "instructor")]
pub mod report;
mod setup;
mod submit;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::course::CourseFiles;
use crate::student::commands::{self, Solution};
use crate::student::{restore, update, watch};
use crate::ui::console;
use setup::CourseOption;

/// Learn Rust by writing two games against tests, or grade a class that did.
#[derive(Parser)]
#[command(
    name = "patience",
    version,
    after_help = "With no command, in a terminal: watch mode, which tests your code at each save.

Examples:
  patience
  patience check card
  patience play klondike"
)]
struct Cli {
    #[command(flatten)]
    course_option: CourseOption,
    /// Show each command that patience runs, with its time, on standard error
    #[arg(long, global = true)]
    verbose: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    /// Show every exercise with its points so far
    #[command(after_help = "Example:\n  patience list")]
    List,
    /// Show an exercise's lesson: the Rust that it needs, with an example
    #[command(after_help = "Examples:\n  patience lesson\n  patience lesson over_pile")]
    Lesson {
        /// An exercise's name or file [default: the one that you are working on]
        exercise: Option<String>,
    },
    /// Show the next hint for the function that fails
    #[command(after_help = "Examples:\n  patience hint\n  patience hint over_pile")]
    Hint {
        /// An exercise's name or file [default: the one that you are working on]
        exercise: Option<String>,
    },
    /// Start an exercise again from its stub, keeping a backup of your file
    #[command(after_help = "Example:\n  patience reset card")]
    Reset {
        /// An exercise's name or file
        exercise: String,
    },
    /// Bring back work that has turned into its stub, or an earlier version of an exercise
    #[command(
        after_help = "Examples:\n  patience restore\n  patience restore card\n  patience restore card --list\n  patience restore card --version 12"
    )]
    Restore {
        /// An exercise's name or file, or scratch.rs [default: all that have lost work]
        exercise: Option<String>,
        /// Show its versions, and change nothing
        #[arg(long, conflicts_with = "version")]
        list: bool,
        /// The version to bring back [default: the one before the present one]
        #[arg(long, value_name = "N")]
        version: Option<u64>,
    },
    /// Compare your file with the reference, once its tests pass
    #[command(after_help = "Examples:\n  patience solution card\n  patience solution card --force")]
    Solution {
        /// An exercise's name or file [default: the one that you last checked]
        exercise: Option<String>,
        /// Show it although the exercise does not pass yet
        #[arg(long)]
        force: bool,
    },
    Play(play::Arguments),
    Replay(replay::Arguments),
    Submit(submit::Arguments),
    /// Take a newer handout's tests, hints and exercises, and keep your work
    #[command(after_help = "Example:\n  patience update ../Downloads/lab2.tar.gz")]
    Update {
        /// The newer handout: a .tar.gz file or a folder
        handout: PathBuf,
        /// Take it even if it is older than the one that you have
        #[arg(long)]
        force: bool,
    },
    Completions(completions::Arguments),
    #[cfg(feature = "instructor")]
    #[command(flatten)]
    Instructor(Box<instructor::Command>),
}

/// Runs the `patience` command with these arguments, of which the first is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let cli = Cli::parse_from(arguments);
    if cli.verbose {
        console::log_commands();
    }
    let exit = match cli.command {
        Some(command) => dispatch(&cli.course_option, command),
        None => watch_or_check(&cli.course_option),
    };
    // `ExitCode::FAILURE` is for tests that fail, or output that differs.
    const COULD_NOT_RUN: u8 = 2;
    (exit.inspect_err(console::error)).unwrap_or(COULD_NOT_RUN.into())
}

fn watch_or_check(course_option: &CourseOption) -> Result<ExitCode> {
    // The lines of `--verbose` would be written over the screen, unless they go to a file.
    let logs_to_screen = log::log_enabled!(log::Level::Info) && io::stderr().is_terminal();
    if logs_to_screen || !console::can_show_full_screen() {
        return check::run(course_option, check::Arguments::default());
    }
    watch::run(course_option.course()?.root)?;
    Ok(ExitCode::SUCCESS)
}

fn dispatch(course_option: &CourseOption, command: Command) -> Result<ExitCode> {
    let course = || course_option.course();
    let lines = match command {
        Command::Check(arguments) => return check::run(course_option, arguments),
        Command::List => commands::list(setup::checker(course()?)?)?,
        Command::Lesson { exercise } => {
            commands::lesson(course()?, exercise, setup::checker)?.wrapped(console::text_width())
        }
        Command::Hint { exercise } => commands::hint(course()?, exercise, setup::checker)?,
        Command::Reset { exercise } => commands::reset(course()?, &exercise)?,
        Command::Restore { exercise, list, .. } if list => {
            restore::list(&CourseFiles::load(course()?)?, exercise)?
        }
        Command::Restore {
            exercise, version, ..
        } => restore::restore(&CourseFiles::load(course()?)?, exercise, version)?,
        Command::Solution { exercise, force } => {
            match commands::solution(setup::checker(course()?)?, exercise, force)? {
                Solution::Shown(lines) => lines,
                Solution::Withheld(why) => return console::show(&why).map(|()| ExitCode::FAILURE),
            }
        }
        Command::Play(arguments) => return play::run(course_option, arguments),
        Command::Replay(arguments) => return replay::run(course_option, &arguments),
        Command::Submit(arguments) => submit::run(course_option, &arguments)?,
        // An interrupted update may have left half a course, so the course is not loaded, and a folder that
        // `--course` names is taken as it is.
        Command::Update { handout, force } => match &course_option.course {
            Some(root) => update::apply(root, &handout, force)?,
            None => update::apply(&course_option.root()?, &handout, force)?,
        },
        Command::Completions(arguments) => {
            completions::run(course_option, &arguments, Cli::command())?;
            return Ok(ExitCode::SUCCESS);
        }
        #[cfg(feature = "instructor")]
        Command::Instructor(command) => return instructor::run(course_option, *command),
    };
    console::show(&lines)?;
    Ok(ExitCode::SUCCESS)
}
