//! `patience verify`

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::author::verify::{CHECKS, Verifier};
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
    let verifier = Verifier::new(course_files, tools, arguments.record_diagnoses)?;
    let mut ending = Exit::Success;
    for (claim, check) in CHECKS {
        let mut lines = Lines::default();
        let faults = match check(&verifier) {
            // A fault that is already named, such as a broken reference, can keep a check from running.
            Err(error) if ending == Exit::Failure => vec![format!("Not checked: {error:#}")],
            faults => faults?,
        };
        if faults.is_empty() {
            lines.good(format!("✓ {claim}"));
        } else {
            ending = Exit::Failure;
            lines.bad(format!("✗ {claim}"));
        }
        for fault in faults {
            lines.add_indented(Tone::Plain, "    ", fault);
        }
        console::show(&lines)?;
    }
    Ok(ending)
}
