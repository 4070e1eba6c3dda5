//! Running the visible tests on many variants of an exercise's code, with one build.

use std::sync::Arc;

use anyhow::Result;

use super::compile::{Builder, FIRST_SEED};
use super::links::Links;
use super::test_unit::{blank_verdict, sources, units_of};
use super::{ExerciseVerdict, Scope, execute};
use crate::course::Exercise;

/// The variable of the environment from which the code reads the number of its variant.
pub const VARIABLE: &str = "PATIENCE_VARIANT";

/// A verdict for each of `variants`, without traces or checks. `None` if the code does not compile.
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
    let (mut verdicts, variables) = (Vec::new(), program.setting.variables.clone());
    for (at, variant) in variants.iter().enumerate() {
        // Each further run of one variant has other random numbers.
        program.seed =
            FIRST_SEED + variants[..at].iter().filter(|it| *it == variant).count() as u64;
        program.setting.variables =
            [&variables[..], &[(VARIABLE.into(), variant.to_string())]].concat();
        let mut verdict = blank_verdict(exercise, &units);
        for rule in &mut verdict.rules {
            program.prepare_for(&course_files.course, exercise, &rule.name)?;
            let path = format!("{}::{}", file.module(), rule.name);
            rule.cases = execute::run_rule(&program, &all_tests, &path)?;
        }
        verdicts.push(verdict);
    }
    Ok(Some(verdicts))
}
