//! `patience export`

use std::path::PathBuf;

use anyhow::Result;

use super::setup::CourseOption;
use crate::grading::gradescope::export::{self, Settings};
use crate::ui::{Lines, Tone, console};

/// For instructors: write an autograder for another grading service
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  patience export gradescope --assignment klondike --out autograder.zip"
)]
pub struct Arguments {
    service: Service,
    /// The zip file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Grade only this assignment's exercises
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Once the marks are published, show students the details of the hidden tests that they failed
    #[arg(long)]
    release_hidden: bool,
    /// The autograder's time limit, as it is set in Gradescope, which allows at most 40
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(2..=40))]
    minutes: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Service {
    Gradescope,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<()> {
    let Service::Gradescope = arguments.service;
    let settings = Settings {
        assignment: arguments.assignment.as_deref(),
        release_hidden: arguments.release_hidden,
        minutes: arguments.minutes,
    };
    let (points, warnings) = export::write(course_option.course()?, &settings, &arguments.out)?;
    let mut lines = Lines::new(Tone::Good, format!("Wrote {}.", arguments.out.display()));
    lines.plain(format!(
        "Upload it as the autograder of a programming assignment of {points} points. It holds the \
         reference and the hidden tests, so keep it from students."
    ));
    console::show(&lines)?;
    warnings.iter().for_each(|it| console::warn(it));
    Ok(())
}
