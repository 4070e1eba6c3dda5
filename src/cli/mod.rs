//! The command line: one module for each command, with its arguments and its printing.

#[cfg(feature = "instructor")]
mod autograde;
mod check;
mod completions;
#[cfg(feature = "instructor")]
mod export;
#[cfg(feature = "instructor")]
mod grade;
#[cfg(feature = "instructor")]
mod handout;
mod hint;
#[cfg(feature = "instructor")]
mod init;
#[cfg(feature = "instructor")]
mod instructor;
mod list;
mod play;
mod replay;
#[cfg(feature = "instructor")]
mod report;
mod reset;
mod setup;
mod solution;
#[cfg(feature = "instructor")]
mod stubs;
mod submit;
mod update;
#[cfg(feature = "instructor")]
mod verify;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::course::Course;
use crate::ui::console;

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

#[derive(clap::Args)]
struct CourseOption {
    /// The course's folder [default: the nearest one, from here up, with a course.toml]
    #[arg(long, global = true, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl CourseOption {
    fn course(&self) -> Result<Course> {
        Course::load(&self.root()?)
    }

    fn root(&self) -> Result<PathBuf> {
        Course::find_root(self.course.as_deref())
    }
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    List(list::Arguments),
    Hint(hint::Arguments),
    Reset(reset::Arguments),
    Solution(solution::Arguments),
    Play(play::Arguments),
    Replay(replay::Arguments),
    Submit(submit::Arguments),
    Update(update::Arguments),
    Completions(completions::Arguments),
    #[cfg(feature = "instructor")]
    #[command(flatten)]
    Instructor(Box<instructor::Command>),
}

/// The exit status of a command that could do its job. An `Err` is status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    /// Tests failed, or output differed.
    Failure = 1,
}

/// Runs the `patience` command with these arguments, of which the first is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    if cli.verbose {
        console::log_commands();
    }
    match dispatch(&cli.course_option, cli.command) {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            console::error(&error);
            ExitCode::from(2)
        }
    }
}

fn dispatch(course_option: &CourseOption, command: Option<Command>) -> Result<Exit> {
    let Some(command) = command else {
        return watch::run(course_option);
    };
    match command {
        Command::Check(arguments) => check::run(course_option, &arguments),
        Command::List(_) => list::run(course_option),
        Command::Hint(arguments) => hint::run(course_option, &arguments),
        Command::Reset(arguments) => reset::run(course_option, &arguments),
        Command::Solution(arguments) => solution::run(course_option, &arguments),
        Command::Play(arguments) => play::run(course_option, &arguments),
        Command::Replay(arguments) => replay::run(course_option, &arguments),
        Command::Submit(arguments) => submit::run(course_option, &arguments),
        Command::Update(arguments) => update::run(course_option, &arguments),
        Command::Completions(arguments) => completions::run(course_option, &arguments),
        #[cfg(feature = "instructor")]
        Command::Instructor(command) => instructor::run(course_option, *command),
    }
}
