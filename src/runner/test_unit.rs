//! The pieces of an exercise's tests.

use anyhow::Result;

use super::{ExerciseVerdict, RuleVerdict, Scope};
use crate::course::{Comparison, CourseFiles, Exercise, Rule, TestFile, Work};
use crate::runner::compare;
use crate::runner::compile::Plan;

/// What compiles, or fails to, as one piece.
#[derive(Clone)]
pub enum Part<'a> {
    Tests(&'a Exercise, TestFile),
    Comparison(&'a Exercise, Comparison),
}

pub fn parts_of<'a>(
    course_files: &CourseFiles,
    exercise: &'a Exercise,
    scope: Scope,
) -> Vec<Part<'a>> {
    let with_hidden = matches!(scope, Scope::All { .. });
    let files = course_files
        .suite
        .test_files(&exercise.name, with_hidden)
        .into_iter();
    let comparison = exercise
        .compare
        .filter(|_| with_hidden)
        .map(|it| Part::Comparison(exercise, it));
    files
        .map(|file| Part::Tests(exercise, file))
        .chain(comparison)
        .collect()
}

/// A verdict with the rules of `parts`, which have no cases yet.
pub fn blank_verdict(
    course_files: &CourseFiles,
    exercise: &Exercise,
    parts: &[Part],
) -> Result<ExerciseVerdict> {
    let mut rules = Vec::new();
    for part in parts {
        for Rule { name, sentence } in part.rules(course_files)? {
            rules.push(RuleVerdict {
                name,
                sentence,
                hidden: part.is_hidden(),
                cases: Vec::new(),
            });
        }
    }
    Ok(ExerciseVerdict {
        name: exercise.name.clone(),
        compile_failure: None,
        rules,
    })
}

pub fn plan<'a>(work: &'a Work, parts: &[Part]) -> Plan<'a> {
    let mut plan = Plan {
        work,
        tests: Vec::new(),
        services: Vec::new(),
    };
    for part in parts {
        match part {
            Part::Tests(_, file) => plan.tests.push(file.clone()),
            Part::Comparison(_, comparison) => {
                plan.services.push(compare::driver_module(comparison.game))
            }
        }
    }
    plan.services.sort_unstable();
    plan.services.dedup();
    plan
}

impl<'a> Part<'a> {
    pub fn exercise(&self) -> &'a Exercise {
        match self {
            Part::Tests(exercise, _) | Part::Comparison(exercise, _) => exercise,
        }
    }

    pub fn is_hidden(&self) -> bool {
        !matches!(self, Part::Tests(_, file) if !file.hidden)
    }

    pub fn path(&self) -> String {
        match self {
            Part::Tests(_, file) => file.path(),
            Part::Comparison(_, comparison) => compare::driver_module(comparison.game).path(),
        }
    }

    pub fn rules(&self, course_files: &CourseFiles) -> Result<Vec<Rule>> {
        Ok(match self {
            Part::Tests(_, file) => course_files.suite.rules(file)?.to_vec(),
            Part::Comparison(..) => vec![Rule {
                name: String::from("plays_random_games_by_the_rules"),
                sentence: String::from("Whole games of random moves go by the rules."),
            }],
        })
    }
}
