//! `patience solution`

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::course::SOLUTIONS;
use crate::student::solution::{self, Solution};
use crate::ui::{Lines, console, diff};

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
    let checker = setup::checker(course_option.course()?)?;
    let (exercise, solution) =
        solution::compare(checker, arguments.exercise.clone(), arguments.force)?;
    let name = &exercise.name;
    let mut lines = Lines::default();
    match solution {
        Solution::Withheld => {
            lines.advice(format!(
                "{name} does not pass yet, and you will learn more by finishing it first."
            ));
            lines.plain(format!(
                "Try `patience hint {name}`, or see the reference anyway with \
                 `patience solution {name} --force`."
            ));
            console::show(&lines)?;
            return Ok(Exit::Failure);
        }
        Solution::Same => lines.good(format!("Your {name}.rs is the same as the reference.")),
        Solution::Different { own, reference } => {
            let reference_path = format!("{SOLUTIONS}/src/{}", exercise.file);
            lines = diff::unified_diff(&exercise.work_path(), &own, &reference_path, &reference);
            lines.gap();
            lines.faint(
                "Lines with - are yours, and lines with + the reference's. It is one right way \
                 of many.",
            );
        }
    }
    console::show(&lines)?;
    Ok(Exit::Success)
}
