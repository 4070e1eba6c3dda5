//! `patience check`

use std::sync::Arc;

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::runner::Scope;
use crate::runner::compare::Oracle;
use crate::student::check::{self, CheckReport, Selection};
use crate::student::{Checker, Progress, messages};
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
    let (course_files, tools) = setup::files_and_tools(course_option.course()?)?;
    let oracle = &Oracle::new(Arc::clone(&course_files), Arc::clone(&tools));
    let scope = if arguments.hidden {
        course_files.need_reference("--hidden")?;
        Scope::All {
            oracle,
            explain: true,
        }
    } else if arguments.all || arguments.json {
        Scope::Visible
    } else {
        Scope::Quick
    };
    let work = course_files.read_work()?;
    let report = check::run(Checker::new(course_files, tools, scope, work)?, selection)?;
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
        lines
            .gap()
            .faint(format!("Stuck? Try `patience hint {name}`."));
    } else if let [only] = report.exercises.as_slice() {
        lines.append(messages::verdict(only));
    } else {
        lines.good(
            "Every exercise passes. Now `patience play` your game, and `patience submit` it.",
        );
    }
    lines
}
