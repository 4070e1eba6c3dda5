//! `patience solution`

use std::sync::Arc;

use anyhow::{Context, Result};

use super::{CourseOption, Exit, setup};
use crate::course::{SOLUTIONS, stubs};
use crate::student::State;
use crate::ui::diff;
use crate::ui::{Lines, console};

/// Compare your file with the reference, once its tests pass
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  patience solution card\n  patience solution card --force")]
pub struct Arguments {
    /// An exercise's name or file [default: the one that you last checked]
    exercise: Option<String>,
    /// Show it although the exercise does not pass yet
    #[arg(long)]
    force: bool,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let mut checker = setup::checker(course_option.course()?)?;
    let course_files = Arc::clone(&checker.course_files);
    let reference = course_files
        .reference
        .as_ref()
        .context("a handout does not include the reference. `patience hint` goes nearly as far.")?;
    let name = arguments
        .exercise
        .clone()
        .or_else(|| State::load(&course_files.course).current);
    let exercise = course_files
        .course
        .exercise(&name.context("which exercise? Name one, as in `patience solution card`.")?)?;
    let (name, work) = (&exercise.name, course_files.read_work()?);

    let mut lines = Lines::default();
    if !arguments.force
        && checker
            .progress(&work, &[exercise])?
            .unfinished()
            .next()
            .is_some()
    {
        lines.advice(format!(
            "{name} does not pass yet, and you will learn more by finishing it first."
        ));
        lines.plain(format!("Try `patience hint {name}`, or see the reference anyway with `patience solution {name} --force`."));
        console::show(&lines)?;
        return Ok(Exit::Failure);
    }
    let (yours, theirs) = (
        stubs::without_marks(course_files.source(&work, name)),
        stubs::without_marks(&reference[name]),
    );
    if yours == theirs {
        lines.good(format!("Your {name}.rs is the same as the reference."));
    } else {
        let reference_path = format!("{SOLUTIONS}/src/{}", exercise.file);
        lines = diff::unified_diff(&exercise.work_path(), &yours, &reference_path, &theirs);
        lines.gap();
        lines.faint("Lines with - are yours, and lines with + the reference's. It is one right way of many.");
    }
    console::show(&lines)?;
    Ok(Exit::Success)
}
