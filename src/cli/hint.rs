//! `patience hint`

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::student::{State, words};
use crate::ui::{Lines, console};

/// Show the next hint for an exercise
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  patience hint\n  patience hint over_pile")]
pub struct Arguments {
    /// An exercise's name or file [default: the one that you are working on]
    exercise: Option<String>,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let course = course_option.course()?;
    let exercise = match &arguments.exercise {
        Some(name) => Some(course.exercise(name)?.clone()),
        None => {
            let mut checker = setup::checker(course.clone())?;
            let work = checker.course_files.read_work()?;
            checker.current(&work, State::load(&course).current.as_deref())?
        }
    };
    let mut lines = Lines::default();
    match &exercise {
        None => lines.good("Every exercise passes. Name one to read its hints anyway."),
        Some(exercise) => {
            let seen = State::update(&course, |state| state.uncover_hint(exercise))?;
            lines = words::hints(exercise, seen);
            if seen.len() < exercise.hints.len() {
                lines.gap();
                lines.faint("Ask again for the next hint.");
            }
        }
    }
    console::show(&lines)?;
    Ok(Exit::Success)
}
