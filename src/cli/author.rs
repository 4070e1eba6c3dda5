//! What the commands for a course's author print.

use std::path::Path;

use anyhow::Result;

use super::{Exit, setup};
use crate::author::verify::Verifier;
use crate::author::{handout, init, stubs};
use crate::course::workspace::Lock;
use crate::course::{Course, CourseFiles};
use crate::text;
use crate::ui::{Lines, Tone, console};

pub fn init(folder: &Path) -> Result<()> {
    let lock = init::write(folder)?;
    let mut lines = Lines::default();
    lines.good(format!("Wrote the course to {}.", folder.display()));
    lines.plain(
        "To learn, go into that folder and run `patience`.\n\
         To teach, read docs/instructors.md there. It holds the answers, so give students a \
         `patience handout`.",
    );
    console::show(&lines)?;
    warn_if_untrimmed(lock);
    Ok(())
}

pub fn handout(
    course: Course,
    to: &Path,
    assignment: Option<&str>,
    install_from: Option<&str>,
) -> Result<()> {
    let course_files = CourseFiles::load(course)?;
    let home = option_env!("CARGO_PKG_REPOSITORY").filter(|address| !address.is_empty());
    let install_from = install_from.or(home);
    let handout = handout::write(&course_files, to, assignment, install_from)?;

    let mut lines = Lines::default();
    let count = text::count(handout.exercises.len(), "exercise");
    let (to, names) = (to.display(), handout.exercises.join(", "));
    lines.good(format!("Wrote {to}, with {count}: {names}."));
    if install_from.is_none() {
        lines.advice(
            "Its README leaves it to you to say where to install patience from. --install-from \
             writes that in.",
        );
    }
    console::show(&lines)?;
    warn_if_untrimmed(handout.lock);
    Ok(())
}

fn warn_if_untrimmed(lock: Lock) {
    if lock == Lock::Untrimmed {
        console::warn(
            "cargo could not update Cargo.lock, perhaps for lack of a network. The first \
             `cargo test` there does that, and must run without --locked.",
        );
    }
}

pub fn stubs(course: Course) -> Result<()> {
    let course_files = CourseFiles::load(course)?;
    let mut lines = Lines::default();
    stubs::write(&course_files, |path, backup| match backup {
        Some(backup) => lines.plain(format!("Wrote {path}; the old one is {backup}")),
        None => lines.plain(format!("Wrote {path}")),
    })?;
    lines.good("The stubs are up to date.");
    console::show(&lines)
}

pub fn verify(course: Course, record_diagnoses: bool) -> Result<Exit> {
    let (course_files, tools) = setup::files_and_tools(course)?;
    let mut exit = Exit::Success;
    Verifier::new(course_files, tools, record_diagnoses)?.run(|title, problems| {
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
