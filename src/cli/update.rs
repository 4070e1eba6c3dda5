//! `patience update`

use std::path::PathBuf;

use anyhow::Result;

use super::{CourseOption, Exit};
use crate::student::update::{self, Change};
use crate::text;
use crate::ui::diff;
use crate::ui::{Lines, console};

/// Take a newer handout's tests, hints and exercises, and keep your work
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience update ../Downloads/lab2.tar.gz")]
pub struct Arguments {
    /// The newer handout: a .tar.gz file or a folder
    handout: PathBuf,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    // The course is not loaded, as an interrupted update may have left half of one.
    let root = match &course_option.course {
        Some(root) => root.clone(),
        None => course_option.root()?,
    };
    let changes = update::apply(&root, &arguments.handout)?;
    console::show(&describe(&changes))?;
    Ok(Exit::Success)
}

fn describe(changes: &[Change]) -> Lines {
    let mut lines = Lines::default();
    let (mut written, mut removed) = (0, 0);
    for change in changes {
        match change {
            Change::Written => written += 1,
            Change::Removed => removed += 1,
            Change::NewExercise { path } => lines.plain(format!("New exercise: {path}")),
            Change::BackedUp { path, backup } => lines.advice(format!(
                "You had changed {path}. Your version is kept in {backup}"
            )),
            Change::NoLongerUsed { path } => lines.advice(format!(
                "{path} is no longer part of the course. It has your work, so it stays."
            )),
            Change::StubChanged { .. } => {}
        }
    }
    for change in changes {
        if let Change::StubChanged {
            path,
            stub,
            versions,
        } = change
        {
            lines.gap();
            lines.advice(format!(
                "The stub of {path} has changed. Your file stays as it is, so see whether it \
                     needs the same change. The new stub is {stub}."
            ));
            if let Some((old, new)) = versions {
                lines.append(diff::unified_diff("the old stub", old, stub, new));
            }
        }
    }
    lines.gap();
    let summary = match changes {
        [] => String::from("Your copy is up to date already."),
        _ => format!(
            "Updated: {} written, {removed} removed. Your work is kept.",
            text::count(written, "file")
        ),
    };
    lines.good(summary);
    lines
}
