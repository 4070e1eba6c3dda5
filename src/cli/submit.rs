//! `patience submit`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{CourseOption, Exit, setup};
use crate::runner::Scope;
use crate::student::{self, Progress, words};
use crate::ui::{Lines, console};
use crate::{files, text};

/// Write the .tar.gz file to hand in
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  patience submit\n  patience submit --assignment clear-cell --out lab2.tar.gz"
)]
pub struct Arguments {
    /// The file to write [default: submission.tar.gz, in the course's folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Hand in only this assignment's exercises
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let course = course_option.course()?;
    let out = arguments
        .out
        .clone()
        .unwrap_or_else(|| course.root.join("submission.tar.gz"));
    ensure!(
        !out.exists() || files::is_empty_or_starts_with(&out, GZIP_MAGIC),
        "{} is there already, and is no .tar.gz file. Give --out another name.",
        out.display()
    );
    let exercises = course.exercises_of(arguments.assignment.as_deref())?;
    let mut checker = setup::checker(course.clone())?;
    let course_files = Arc::clone(&checker.course_files);
    let mut work = course_files.read_work()?;
    let warnings = student::unseen_by_grader(&course_files, &work, &exercises)?;
    let handed_in = course.with_bases(&exercises);
    work.retain(|name, _| handed_in.iter().any(|exercise| exercise.name == *name));
    let checks = checker.check(&work, &exercises, Scope::Visible)?;

    let mut lines = words::progress(&Progress(
        checks.into_iter().map(|check| check.standing).collect(),
    ));
    lines.plain("Hidden tests of the same rules may follow, so your mark can differ.");
    console::show(&lines)?;
    warnings.iter().for_each(|warning| console::warn(warning));

    files::write_atomically(&out, student::archive(&work, &handed_in)?)?;
    let count = text::count(work.len(), "exercise file");
    let mut lines = Lines::default();
    lines.good(format!("\nWrote {}, with {count}.", out.display()));
    lines.plain("Nothing has been sent: upload that file to your course system.");
    console::show(&lines)?;
    Ok(Exit::Success)
}

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
