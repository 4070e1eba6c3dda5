//! `patience export`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{CourseOption, Exit};
use crate::course::{CourseFiles, Points};
use crate::files;
use crate::grading::lms::gradescope::{self, Settings};
use crate::ui::{Lines, Tone, console};

/// With a test that takes more, the grader and the test may not fit into Gradescope's 768 MB.
const SAFE_TEST_MEMORY_MB: u64 = 512;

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
    /// The autograder's time limit, as it is set in Gradescope
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(2..=120))]
    minutes: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Service {
    Gradescope,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let Service::Gradescope = arguments.service;
    let course_files = CourseFiles::load(course_option.course()?)?;
    let (course, out) = (&course_files.course, arguments.out.display());
    ensure!(
        !arguments.out.exists() || gradescope::is_export(&arguments.out),
        "{out} is there already, and is no autograder. Give --out another name."
    );
    let settings = Settings {
        assignment: arguments.assignment.as_deref(),
        release_hidden: arguments.release_hidden,
        minutes: arguments.minutes,
    };
    let exercises = course.exercises_of(settings.assignment)?;
    files::write_atomically(&arguments.out, gradescope::zip(&course_files, &settings)?)?;

    let points: Points = exercises.iter().map(|exercise| exercise.points).sum();
    let mut lines = Lines::default();
    lines.add(Tone::Good, format!("Wrote {out}."));
    lines.add(
        Tone::Plain,
        format!(
            "Upload it as the autograder of a programming assignment of {points} points. It holds \
             the reference and the hidden tests, so keep it from students."
        ),
    );
    console::show(&lines)?;
    let has_deadline = course.assignments.iter().any(|it| it.deadline.is_some());
    if settings.assignment.is_none() && has_deadline && course.assignments.len() > 1 {
        console::warn("No late penalty will be charged unless you export with --assignment NAME.");
    }
    if course.limits.test_memory_mb > SAFE_TEST_MEMORY_MB {
        console::warn("With this `test_memory_mb`, give the autograder more than 768 MB.");
    }
    Ok(Exit::Success)
}
