//! `patience handout`

use std::path::PathBuf;

use anyhow::Result;

use super::{CourseOption, Exit, init};
use crate::author::handout;
use crate::course::CourseFiles;
use crate::text;
use crate::ui::{Lines, console};

/// For instructors: write the students' copy of the course, without the reference and the hidden tests
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  patience handout ../students\n  patience handout lab1.tar.gz --assignment klondike"
)]
pub struct Arguments {
    /// A new or empty folder, or a file that ends in .tar.gz
    #[arg(value_name = "DIR|FILE")]
    to: PathBuf,
    /// Hand out only this assignment's exercises, and those that they build on
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Where students install patience from, for the README: a git address or a folder
    #[arg(long, value_name = "SOURCE")]
    install_from: Option<String>,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let course_files = CourseFiles::load(course_option.course()?)?;
    let home = option_env!("CARGO_PKG_REPOSITORY").filter(|address| !address.is_empty());
    let install_from = arguments.install_from.as_deref().or(home);
    let assignment = arguments.assignment.as_deref();
    let handout = handout::write(&course_files, &arguments.to, assignment, install_from)?;

    let mut lines = Lines::default();
    let count = text::count(handout.exercises.len(), "exercise");
    let (to, names) = (arguments.to.display(), handout.exercises.join(", "));
    lines.good(format!("Wrote {to}, with {count}: {names}."));
    if install_from.is_none() {
        lines.advice(
            "Its README leaves it to you to say where to install patience from. --install-from \
             writes that in.",
        );
    }
    console::show(&lines)?;
    init::warn_if_untrimmed(handout.lock);
    Ok(Exit::Success)
}
