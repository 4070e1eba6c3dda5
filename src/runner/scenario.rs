//! Runs that need the reference or the stubs: the control run, the retry, and the trials of `add` and `verify`.

use anyhow::Result;

use super::compile::{Builder, FIRST_SEED};
use super::links::Links;
use super::{ExerciseVerdict, Scope};
use crate::course::{CourseFiles, Exercise, Work, exercise_of};

/// Which exercises are tested, on which code, and how far.
pub struct Scenario<'a> {
    pub exercises: Vec<&'a Exercise>,
    pub links: Links,
    pub scope: Scope,
    /// The seed that fixes the order of hash tables, and other random numbers.
    pub seed: u64,
}

/// Which code a scenario tests.
#[derive(Clone, Copy)]
pub enum TestedCode<'a> {
    Reference,
    /// The reference with only the exercises that the tested ones build on, as in a student's `check`.
    ReferenceAlone,
    Stubs,
    /// The tested exercises' files in this work, and the reference for all others.
    AmongTheReference(&'a Work),
}

impl<'a> Scenario<'a> {
    pub fn new(
        course_files: &CourseFiles,
        exercises: &[&'a Exercise],
        code: TestedCode,
        scope: Scope,
    ) -> Scenario<'a> {
        let mut work = course_files.reference.clone().unwrap_or_default();
        let is_among =
            |all: &[&Exercise], key: &str| all.iter().any(|it| it.name == exercise_of(key));
        match code {
            TestedCode::Reference => {}
            TestedCode::ReferenceAlone => {
                let needed = course_files.course.with_bases(exercises);
                work.retain(|key, _| is_among(&needed, key));
            }
            TestedCode::Stubs => work.clear(),
            TestedCode::AmongTheReference(own) => {
                work.retain(|key, _| !is_among(exercises, key));
                work.extend(exercises.iter().flat_map(|it| it.part_of(own)));
            }
        }
        Scenario {
            exercises: exercises.to_vec(),
            links: Links::find(course_files, &work),
            scope,
            seed: FIRST_SEED,
        }
    }

    pub fn run(&self, builder: &mut Builder) -> Result<Vec<ExerciseVerdict>> {
        builder.seed = self.seed;
        super::run(builder, &self.links, &self.exercises, self.scope)
    }
}
