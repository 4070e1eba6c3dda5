//! Bringing back an earlier version of a student's work.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::State;
use crate::course::history::{self, History, Subject, Version};
use crate::course::{CourseFiles, SCRATCH};
use crate::text;
use crate::ui::{Lines, Tone};

const VERSIONS_LISTED: usize = 30;

/// What to tell a student whose work on these exercises has turned back into the stubs.
pub fn loss_in_words(lost: &[String]) -> Option<String> {
    let (names, more) = lost.split_at(lost.len().min(3));
    let mut names = names.join(", ");
    names.extend((!more.is_empty()).then(|| format!(" and {} more", more.len())));
    (!lost.is_empty()).then(|| {
        format!("Your work on {names} has turned back into the stub. Patience has a copy.")
    })
}

/// [`loss_in_words`], followed by the commands that bring the work back or keep the stub.
pub fn warning(lost: &[String]) -> Option<String> {
    Some(format!(
        "{} `patience restore` brings it back. To keep the stub, run `patience reset {}`.",
        loss_in_words(lost)?,
        lost[0]
    ))
}

/// Restores all work that has turned back into its stub, and returns the names of those exercises.
pub fn restore_lost_work(course_files: &CourseFiles) -> Result<Vec<String>> {
    let lost = history::keep_all(course_files, &course_files.read_work()?);
    for name in &lost {
        let exercise = course_files.course.exercise(name)?;
        restore_one(course_files, Subject::Exercise(exercise), None)?;
    }
    Ok(lost)
}

/// Brings back version `number` of the exercise `name`, or with no number the previous version.
///
/// With neither, it restores only work that was lost. A number alone is for the exercise that was last checked.
pub fn restore(
    course_files: &CourseFiles,
    name: Option<String>,
    number: Option<u64>,
) -> Result<Lines> {
    if name.is_none() && number.is_none() {
        let names = restore_lost_work(course_files)?.join(", ");
        let current = State::load(&course_files.course).current;
        let example = current
            .as_ref()
            .unwrap_or(&course_files.course.exercises[0].name);
        ensure!(
            !names.is_empty(),
            "no work has been lost. For an earlier version, name an exercise, as in `patience restore {example}`."
        );
        return Ok(Lines::new(
            Tone::Good,
            format!("Your work on {names} is back."),
        ));
    }
    restore_one(course_files, chosen(course_files, name)?, number)
}

/// Lists the versions of an exercise or of the scratch program, from the latest back.
pub fn list(course_files: &CourseFiles, name: Option<String>) -> Result<Lines> {
    let mut history = History::about(course_files, chosen(course_files, name)?);
    history.keep(&course_files.read_work()?)?;
    let name = history.name();
    let mut lines = Lines::default();
    for (at, version) in history.versions().take(VERSIONS_LISTED).enumerate() {
        let now = if at == 0 { ", as it is now" } else { "" };
        lines.plain(format!("{:>4}  {}{now}", version.number, describe(version)));
    }
    let (count, oldest) = (history.versions().count(), history.versions().last());
    match oldest {
        None => lines.plain(format!("You have not changed {name} yet.")),
        Some(oldest) if count > VERSIONS_LISTED => {
            lines.plain(format!("   …  back to {}", oldest.number))
        }
        Some(_) => {}
    }
    if count > 1 {
        lines.gap().faint(format!(
            "`patience restore {name} --version N` brings one back."
        ));
    }
    Ok(lines)
}

/// The exercise or the scratch program with this `name`, or else the exercise that was last checked.
fn chosen(course_files: &CourseFiles, name: Option<String>) -> Result<Subject<'_>> {
    let course = &course_files.course;
    let name = name
        .or_else(|| State::load(course).current)
        .with_context(|| {
            let example = &course.exercises[0].name;
            format!("name an exercise, as in `patience restore {example} --list`.")
        })?;
    match &*name {
        SCRATCH => Ok(Subject::Scratch),
        _ => course.exercise(&name).map(Subject::Exercise),
    }
}

fn restore_one(course_files: &CourseFiles, subject: Subject, number: Option<u64>) -> Result<Lines> {
    let mut history = History::about(course_files, subject);
    let (name, present) = (history.name(), course_files.read_work()?);
    history
        .keep(&present)
        .context("nothing was changed, as your present files could not be kept")?;
    let version = match number {
        Some(number) => history.versions().find(|it| it.number == number).with_context(|| {
            format!("{name} has no version {number}. `patience restore {name} --list` shows those that it has.")
        })?,
        None => history.previous().with_context(|| {
            format!("{name} has no earlier version. Patience keeps those that `check` or watch mode has seen.")
        })?,
    };
    history.restore(version, &present)?;
    let (number, described) = (version.number, describe(version));
    let restored = format!("{name} is version {number} again: {described}.");
    let mut lines = Lines::new(Tone::Good, restored);
    lines.plain(format!(
        "What you had is kept too. `patience restore {name} --list` shows every version."
    ));
    history.keep(&course_files.read_work()?)?;
    Ok(lines)
}

fn describe(version: &Version) -> String {
    let content = match version.files() {
        Err(_) => "damaged".into(),
        Ok(_) if !version.is_work() => "turned back into the stub".into(),
        Ok(files) => {
            let sum = |count: fn(&String) -> usize| files.values().map(count).sum::<usize>();
            let lines = text::count(sum(|it| it.lines().count()), "line");
            let todos = text::count(sum(|it| it.matches("todo!(").count()), "todo");
            format!("{lines} with {todos}")
        }
    };
    format!("{}, {content}", ago(version.age()))
}

fn ago(age: Duration) -> String {
    for (seconds, noun) in [(24 * 3600, "day"), (3600, "hour"), (60, "minute")] {
        if let number @ 1.. = age.as_secs() / seconds {
            return text::count(number as usize, noun) + " ago";
        }
    }
    "just now".into()
}
