//! `patience verify`

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::author::verify::Verifier;
use crate::ui::{Lines, Tone, console};

/// For instructors: check the course itself: its reference, stubs, tests and known mistakes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  patience verify\n  patience verify --record-diagnoses")]
pub struct Arguments {
    /// Write tests/diagnoses.json anew, after a change to the visible tests or the mistakes
    #[arg(long)]
    record_diagnoses: bool,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let (course_files, tools) = setup::files_and_tools(course_option.course()?)?;
    let mut exit = Exit::Success;
    Verifier::new(course_files, tools, arguments.record_diagnoses)?.run(|title, problems| {
        let mut lines = Lines::default();
        if problems.is_empty() {
            lines.good(format!("✓ {title}"));
        } else {
            exit = Exit::Failure;
            lines.bad(format!("✗ {title}"));
        }
        for problem in problems {
            lines.add_indented(Tone::Plain, "    ", problem);
        }
        console::show(&lines)
    })?;
    Ok(exit)
}
