//! `list`, `lesson`, `hint`, `reset` and `solution`. Each returns what to tell the student.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::hints::{self, Hints};
use super::{Checker, Route, State, further_practice, lesson, messages, restore, stray_work};
use crate::course::history::{self, History};
use crate::course::{Course, CourseFiles, EXERCISES, SOLUTIONS, backup, completed, rename_crate};
use crate::files;
use crate::source::stubs;
use crate::ui::{Lines, Tone, diff};

pub fn list(mut checker: Checker) -> Result<Lines> {
    let progress = checker.progress()?;
    let course = &checker.course_files.course;
    let mut lines = messages::progress(&progress);
    lines.gap();
    let route = Route::new(&checker.course_files, &checker.work, &State::load(course));
    for assignment in &course.assignments {
        if let Some(next) = progress.first_unfinished(&route.through(assignment)) {
            lines.plain(format!("Next in {}: {}", assignment.name, next.work_path()));
        }
    }
    let practice = progress.first_unfinished(&further_practice(course));
    if let Some(next) = practice.filter(|_| progress.is_finished()) {
        lines.plain(format!("Next, for practice: {}", next.work_path()));
    }
    let lost = history::keep_all(&checker.course_files, &checker.work);
    let correction = stray_work::correction(&checker.course_files, &checker.work);
    for advice in restore::warning(&lost).into_iter().chain(correction) {
        lines.gap().advice(advice);
    }
    Ok(lines)
}

/// Only some uses of `lesson` and `hint` need a compiler, so they make their checker on demand.
type NewChecker = fn(Course) -> Result<Checker>;

/// The lesson of the exercise `name`, or with no name of the one in progress.
pub fn lesson(course: Course, name: Option<String>, new_checker: NewChecker) -> Result<Lines> {
    let name = match name {
        None => (new_checker(course.clone()).and_then(|mut checker| checker.resume()))
            .context("cannot tell which exercise you are at, so name one")?,
        name => name,
    };
    let Some(name) = name else {
        let all_done = "Every exercise passes. Name one to read its lesson anyway.";
        return Ok(Lines::new(Tone::Good, all_done));
    };
    lesson::read(&course, course.exercise(&name)?)
}

/// Reveals one more hint for the exercise `name`, or with no name for the one in progress.
pub fn hint(course: Course, name: Option<String>, new_checker: NewChecker) -> Result<Lines> {
    let mut checker = None;
    let name = match name {
        None => checker.insert(new_checker(course.clone())?).resume()?,
        name => name,
    };
    let Some(name) = name else {
        let all_done = "Every exercise passes. Name one to read its hints anyway.";
        return Ok(Lines::new(Tone::Good, all_done));
    };
    let exercise = course.exercise(&name)?;
    let mut lines = Lines::default();
    let mut function = None;
    if !exercise.function_hints.is_empty() {
        let checker = checker.map_or_else(|| new_checker(course.clone()), Ok);
        function = match checker.and_then(|mut checker| checker.check(&[exercise])) {
            Ok(mut checked) => checked.remove(0).failing_function,
            Err(_) => {
                lines.faint("Your code could not be tested. `patience check` says why.");
                hints::unwritten_function(&course, exercise)
            }
        };
    }
    let hints = Hints::new(&course, exercise, function.as_deref());
    let count = hints.seen() + 1;
    hints.see(count)?;
    for paragraph in hints.paragraphs(count) {
        lines.gap().append(paragraph);
    }
    if let Some(offer) = hints.offer_after(count) {
        lines.gap().faint(offer);
    }
    Ok(lines)
}

/// Turns the exercise `name` back into its stub. Changed and added files are backed up first.
pub fn reset(course: Course, name: &str) -> Result<Lines> {
    let course_files = CourseFiles::load(course)?;
    let exercise = course_files.course.exercise(name)?;
    let root = &course_files.course.root;
    let (stubs, mut backups) = (exercise.tree_in(&course_files.stubs), Vec::new());
    let mut history = History::of(&course_files, exercise);
    // An unreadable file must not stop a reset, as it may be the reason for one. It still gets a backup below.
    if let Ok(work) = course_files.read_work() {
        history.keep(&work)?;
    }
    // This comes before the stubs are written, or watch mode could take them for an accident.
    history.keep_reset()?;
    for file in exercise.files_on_disk(root)? {
        let path = exercise.path_of(&file);
        if !stubs.contains_key(&path) && !course_files.gives(exercise, &file) {
            backups.push(backup::save(root, &path)?);
            files::remove_file(&root.join(&path))?;
        }
    }
    for (path, stub) in &stubs {
        backups.extend(backup::replace(root, path, stub)?);
    }
    let what = exercise.path_of(if stubs.len() == 1 { &exercise.file } else { "" });
    let mut lines = Lines::new(Tone::Plain, format!("{what} is the stub again."));
    match backups.is_empty() {
        false => lines.plain(format!(
            "Your work is kept in {}\n`patience restore {}` brings it back.",
            backups.join(", "),
            exercise.name
        )),
        true => lines.plain("There was no work of yours in it to back up."),
    }
    Ok(lines)
}

pub enum Solution {
    Shown(Lines),
    /// The exercise does not pass yet.
    Withheld(Lines),
}

/// A diff of the student's work against the reference, once the exercise passes. With `force` it need not pass. With
/// no `name`, it is for the exercise that was last checked.
pub fn solution(mut checker: Checker, name: Option<String>, force: bool) -> Result<Solution> {
    let course_files = Arc::clone(&checker.course_files);
    let reference = (course_files.reference.as_ref())
        .context("a handout does not include the reference. `patience hint` goes nearly as far.")?;
    let course = &course_files.course;
    let name = name.or_else(|| State::load(course).current);
    let name = name.with_context(|| {
        let example = &course.exercises[0].name;
        format!("which exercise? Name one, as in `patience solution {example}`.")
    })?;
    let exercise = course.exercise(&name)?;
    let name = &exercise.name;
    let mut progress = || checker.progress_where(|it| it.name == *name);
    if !force && progress()?.is_unfinished(name) {
        let why =
            format!("{name} does not pass yet, and you will learn more by finishing it first.");
        let mut lines = Lines::new(Tone::Advice, why);
        lines.plain(format!(
            "Try `patience hint {name}`, or see the reference anyway with \
             `patience solution {name} --force`."
        ));
        return Ok(Solution::Withheld(lines));
    }

    let own = completed(&checker.work, &course_files.stubs);
    let [own, reference] = [&own, reference].map(|work| exercise.tree_in(work));
    let mut lines = Lines::default();
    for (path, theirs) in &reference {
        let own = own.get(path).map_or("", String::as_str);
        let [own, theirs] = [own, theirs].map(|it| rename_crate(&stubs::without_marks(it)));
        if own != theirs {
            let their_path = path.replacen(EXERCISES, SOLUTIONS, 1);
            let changes = diff::unified_diff(path, &own, &their_path, &theirs);
            lines.gap().append(changes);
        }
    }
    if lines.0.is_empty() {
        let same = format!("Your {name} is the same as the reference.");
        return Ok(Solution::Shown(Lines::new(Tone::Good, same)));
    }
    lines.gap().faint(
        "Lines with - are yours, and lines with + the reference's. It is one right way of many.",
    );
    Ok(Solution::Shown(lines))
}
