//! Comparing a student's file with the reference.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Checker, State};
use crate::course::{Exercise, stubs};

pub enum Solution {
    /// The exercise does not pass yet.
    Withheld,
    Same,
    Different {
        own: String,
        reference: String,
    },
}

/// With no `name` it takes the exercise that was last checked. `force` skips its tests.
pub fn compare(
    mut checker: Checker,
    name: Option<String>,
    force: bool,
) -> Result<(Exercise, Solution)> {
    let course_files = Arc::clone(&checker.course_files);
    let reference = (course_files.reference.as_ref())
        .context("a handout does not include the reference. `patience hint` goes nearly as far.")?;
    let course = &course_files.course;
    let name = name
        .or_else(|| State::load(course).current)
        .with_context(|| {
            let example = &course.exercises[0].name;
            format!("which exercise? Name one, as in `patience solution {example}`.")
        })?;
    let exercise = course.exercise(&name)?;
    let name = &exercise.name;

    let own = stubs::without_marks(course_files.source(&checker.work, name));
    let reference = stubs::without_marks(&reference[name]);
    let solution = if !force
        && checker
            .progress_where(|it| it.name == *name)?
            .is_unfinished(name)
    {
        Solution::Withheld
    } else if own == reference {
        Solution::Same
    } else {
        Solution::Different { own, reference }
    };
    Ok((exercise.clone(), solution))
}
