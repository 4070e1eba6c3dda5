//! Checking the course itself: that its tests pass what is right and fail what is wrong.

mod catalogue;
mod layout;
mod solutions;

use std::sync::Arc;

use anyhow::Result;

use crate::course::{CourseFiles, Exercise, Work};
use crate::runner::compare::Oracle;
use crate::runner::compile::{Builder, Tools};
use crate::runner::links::Links;
use crate::runner::{ExerciseVerdict, Runner, Scope};

/// What is wrong with a course, each with what to mend.
pub type Faults = Vec<String>;

/// What a check shows if it finds no fault, and the check.
pub type Check = (&'static str, fn(&Verifier) -> Result<Faults>);

/// In an order in which a fault is named by the first check that it spoils.
pub const CHECKS: [Check; 8] = [
    (
        "Every test belongs to an exercise, and every snapshot to a test",
        layout::tests,
    ),
    ("The stubs are fresh", layout::stubs),
    ("The stubs are free of warnings", solutions::stubs_are_clean),
    (
        "The reference earns every point, and no test needs a later exercise",
        solutions::reference,
    ),
    (
        "The second solution earns every point",
        solutions::second_solution,
    ),
    ("The stubs earn nothing", solutions::stubs_earn_nothing),
    (
        "Each exercise fails when it alone is unwritten",
        solutions::each_stub_alone,
    ),
    (
        "The visible tests catch every known mistake, and each gets its own diagnosis",
        catalogue::check,
    ),
];

pub struct Verifier {
    course_files: Arc<CourseFiles>,
    tools: Arc<Tools>,
    oracle: Oracle,
    reference: Work,
    /// Whether to write the diagnoses file, and not compare with it.
    records_diagnoses: bool,
}

impl Verifier {
    pub fn new(
        course_files: Arc<CourseFiles>,
        tools: Arc<Tools>,
        records_diagnoses: bool,
    ) -> Result<Verifier> {
        Ok(Verifier {
            reference: course_files.need_reference("`verify`")?.clone(),
            oracle: Oracle::new(Arc::clone(&course_files), Arc::clone(&tools)),
            course_files,
            tools,
            records_diagnoses,
        })
    }

    fn runner(&self) -> Result<Runner> {
        Builder::for_reference(Arc::clone(&self.course_files), Arc::clone(&self.tools))
            .map(Runner::new)
    }

    fn all_tests(&self) -> Scope<'_> {
        Scope::All {
            oracle: &self.oracle,
            explain: true,
        }
    }

    /// The reference with `source` as one exercise's file.
    fn reference_with(&self, exercise: &Exercise, source: &str) -> Work {
        let mut work = self.reference.clone();
        work.insert(exercise.name.clone(), source.to_string());
        work
    }

    /// Tests one exercise alone, with the calling thread's own `runner`.
    fn run(
        &self,
        runner: &mut Option<Runner>,
        work: &Work,
        exercise: &Exercise,
        scope: Scope,
    ) -> Result<ExerciseVerdict> {
        let runner = match runner {
            Some(runner) => runner,
            None => runner.insert(self.runner()?),
        };
        Ok(runner
            .run(
                work,
                &Links::find(&self.course_files, work),
                &[exercise],
                scope,
            )?
            .remove(0))
    }
}
