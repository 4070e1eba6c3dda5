//! Running the visible tests on many variants of an exercise's code, with one build.

use std::sync::Arc;

use anyhow::Result;

use super::compile::{Builder, FIRST_SEED};
use super::links::Links;
use super::test_unit::{blank_verdict, path_of, sources, units_of};
use super::{ExerciseVerdict, RuleVerdict, Scope, execute};
use crate::course::Exercise;

/// The variable of the environment from which the code reads the number of its variant.
pub const VARIABLE: &str = "PATIENCE_VARIANT";

/// A verdict for each of `variants`. Returns `None` if the code does not compile, or unless the exercise has exactly
/// one file of visible tests.
pub fn run(
    builder: &mut Builder,
    links: &Links,
    exercise: &Exercise,
    variants: &[usize],
) -> Result<Option<Vec<ExerciseVerdict>>> {
    let course_files = Arc::clone(&builder.tools.course_files);
    let units = units_of(&course_files, exercise, Scope::Visible)?;
    let (files, _) = sources(&units);
    let [file] = &files[..] else { return Ok(None) };
    let Ok(mut program) = builder.build(&links.needed(&[exercise]), &files, &[])? else {
        return Ok(None);
    };
    let all_tests = execute::list_tests(&program)?;
    let (mut verdicts, variables) = (Vec::new(), program.surroundings.variables.clone());
    for (at, variant) in variants.iter().enumerate() {
        // Each further run of one variant has other random numbers.
        program.seed = FIRST_SEED
            + variants[..at]
                .iter()
                .filter(|earlier| *earlier == variant)
                .count() as u64;
        program.surroundings.variables =
            [&variables[..], &[(VARIABLE.into(), variant.to_string())]].concat();
        let mut verdict = blank_verdict(exercise, &units);
        let course = &course_files.course;
        let limits = |rule: &RuleVerdict| exercise.limits_of(&rule.name, course);
        for mut rules in verdict
            .rules
            .chunk_by_mut(|one, next| limits(one) == limits(next))
        {
            while let Some(first) = rules.first() {
                program.prepare_for(course, exercise, &first.name)?;
                let paths = Vec::from_iter(rules.iter().map(|rule| path_of(file, rule)));
                for cases in execute::run_some_rules(&program, &all_tests, &paths)? {
                    rules[0].cases = cases;
                    rules = &mut rules[1..];
                }
            }
        }
        verdicts.push(verdict);
    }
    Ok(Some(verdicts))
}
