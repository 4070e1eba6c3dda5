//! What the students' commands print.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{Exit, setup};
use crate::course::{Course, CourseFiles, SOLUTIONS};
use crate::student::solution::{self, Solution};
use crate::student::update::{self, Change};
use crate::student::{hints, messages, reset, submit};
use crate::text;
use crate::ui::{Lines, console, diff};

pub fn list(course: Course) -> Result<()> {
    let progress = setup::checker(course.clone())?.progress()?;
    let mut lines = messages::progress(&progress);
    lines.gap();
    for assignment in &course.assignments {
        if let Some(next) = progress.next_in(assignment) {
            let path = course.exercise(next)?.work_path();
            lines.plain(format!("Next in {}: {path}", assignment.name));
        }
    }
    console::show(&lines)
}

pub fn hint(course: Course, name: Option<&str>) -> Result<()> {
    let mut lines = Lines::default();
    match hints::reveal_next(&course, name, setup::checker)? {
        None => lines.good("Every exercise passes. Name one to read its hints anyway."),
        Some((exercise, count)) => {
            lines = messages::hints(exercise, count);
            if count < exercise.hints.len() {
                lines.gap();
                lines.faint("Ask again for the next hint.");
            }
        }
    }
    console::show(&lines)
}

pub fn reset(course: Course, name: &str) -> Result<()> {
    let course_files = CourseFiles::load(course)?;
    let exercise = course_files.course.exercise(name)?;
    let backup = reset::run(&course_files, exercise)?;
    let mut lines = Lines::default();
    lines.plain(format!("{} is the stub again.", exercise.work_path()));
    match backup {
        Some(backup) => lines.plain(format!("Your work is kept in {backup}")),
        None => lines.plain("There was no work of yours in it to back up."),
    }
    console::show(&lines)
}

pub fn solution(course: Course, name: Option<String>, force: bool) -> Result<Exit> {
    let (exercise, solution) = solution::compare(setup::checker(course)?, name, force)?;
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

pub fn submit(root: &Path, assignment: Option<&str>, out: Option<&Path>) -> Result<()> {
    let written = submit::write_archive(root, assignment, out)?;
    let path = written.path.display();
    let contents = match written.course {
        Ok(_) => text::count(written.file_count, "exercise file"),
        Err(_) => format!("every .rs file in exercises/src ({})", written.file_count),
    };
    if !written.unreadable.is_empty() {
        written.unreadable.iter().for_each(console::error);
        bail!(
            "{path} is incomplete: it has {contents}, but not those above. Mend them, and submit again."
        );
    }
    let mut lines = Lines::default();
    lines.good(format!("Wrote {path}, with {contents}."));
    lines.plain("Nothing has been sent: upload that file to your course system.");
    lines.faint("Checking your work now. Ctrl-C stops that, and keeps the file.");
    lines.gap();
    console::show(&lines)?;

    match check_submission(written.course, assignment) {
        Ok(lines) => console::show(&lines),
        Err(error) => {
            console::warn(&format!("{error:#}"));
            console::print(&format!("You can upload {path} all the same.\n"))
        }
    }
}

/// Prints the warnings and returns the points. An error says which checks could not be run.
fn check_submission(course: Result<Course>, assignment: Option<&str>) -> Result<Lines> {
    const NOTHING: &str = "Your files were not checked, and your code was not tested";
    let course_files = course.and_then(CourseFiles::load).context(NOTHING)?;
    for warning in submit::warnings(&course_files, assignment).context(NOTHING)? {
        console::warn(&warning);
    }
    let progress = submit::test(course_files, assignment, setup::show_progress())
        .context("Your code was not tested")?;
    let mut lines = messages::progress(&progress);
    lines.plain("Hidden tests of the same rules may follow, so your mark can differ.");
    Ok(lines)
}

pub fn update(root: &Path, handout: &Path) -> Result<()> {
    let changes = update::apply(root, handout)?;
    let mut lines = Lines::default();
    let (mut written, mut removed) = (0, 0);
    for change in &changes {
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
    for change in &changes {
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
    let summary = match changes[..] {
        [] => String::from("Your copy is up to date already."),
        _ => format!(
            "Updated: {} written, {removed} removed. Your work is kept.",
            text::count(written, "file")
        ),
    };
    lines.good(summary);
    console::show(&lines)
}
