//! `patience check`

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::student::check::{self, CheckReport, Depth, Selection};
use crate::student::{Progress, messages};
use crate::ui::{Lines, console};

/// Test the first unfinished exercise, a named one, or all
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  patience check
  patience check game_model
  patience check --all --json

Exit status: 0 if the tests pass, 1 if they fail, 2 if they could not be run.")]
pub struct Arguments {
    /// An exercise's name or file
    exercise: Option<String>,
    /// Test every exercise
    #[arg(long, conflicts_with = "exercise")]
    all: bool,
    /// Run the hidden tests too, if this copy of the course has them
    #[arg(long)]
    hidden: bool,
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let selection = match &arguments.exercise {
        Some(name) => Selection::Named(name),
        None if arguments.all => Selection::All,
        None => Selection::Next,
    };
    let depth = if arguments.hidden {
        Depth::Hidden
    } else if arguments.all || arguments.json {
        Depth::Visible
    } else {
        Depth::UntilTimeOut
    };
    let (course_files, tools) = setup::files_and_tools(course_option.course()?)?;
    let report = check::run(course_files, tools, selection, depth)?;
    if arguments.json {
        console::print(&report.to_json()?)?;
    } else {
        console::show(&describe(&report))?;
        report.warnings.iter().for_each(|it| console::warn(it));
    }
    Ok(match report.first_failure() {
        Some(_) => Exit::Failure,
        None => Exit::Success,
    })
}

fn describe(report: &CheckReport) -> Lines {
    let mut lines = Lines::default();
    if report.exercises.len() > 1 {
        lines = messages::progress(&Progress::of(&report.exercises));
        lines.gap();
    }
    if let Some(failing) = report.first_failure() {
        let name = &failing.verdict.name;
        lines.append(messages::verdict(failing));
        lines.gap();
        lines.faint(format!("Stuck? Try `patience hint {name}`."));
    } else if let [only] = report.exercises.as_slice() {
        lines.append(messages::verdict(only));
    } else {
        lines.good(
            "Every exercise passes. Now `patience play` your game, and `patience submit` it.",
        );
    }
    lines
}
