//! Giving hints one at a time.

use anyhow::Result;

use super::{Checker, State};
use crate::course::{Course, Exercise};

/// Reveals one more hint, and returns the exercise with the number of its hints to show.
///
/// With no `name` it takes the exercise in progress, and returns `None` if all are done. Only that
/// needs a compiler, so the checker is made on demand.
pub fn reveal_next<'a>(
    course: &'a Course,
    name: Option<&str>,
    new_checker: impl FnOnce(Course) -> Result<Checker<'static>>,
) -> Result<Option<(&'a Exercise, usize)>> {
    let exercise = match name {
        Some(name) => course.exercise(name)?,
        None => match new_checker(course.clone())?.resume()? {
            Some(name) => course.exercise(&name)?,
            None => return Ok(None),
        },
    };
    let count =
        (State::load(course).hints_seen(exercise).saturating_add(1)).min(exercise.hints.len());
    State::see_hints(course, exercise, count)?;
    Ok(Some((exercise, count)))
}
