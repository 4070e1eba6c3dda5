//! `patience hint`

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::student::{hints, messages};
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
    let mut lines = Lines::default();
    match hints::reveal_next(&course, arguments.exercise.as_deref(), setup::checker)? {
        None => lines.good("Every exercise passes. Name one to read its hints anyway."),
        Some((exercise, count)) => {
            lines = messages::hints(exercise, count);
            if count < exercise.hints.len() {
                lines.gap();
                lines.faint("Ask again for the next hint.");
            }
        }
    }
    console::show(&lines)?;
    Ok(Exit::Success)
}
