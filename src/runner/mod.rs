//! The runner: source files in, a verdict for each test out. `check`, watch mode, `grade` and
//! `verify` all use it.

mod blame;
pub mod compare;
pub mod compile;
pub mod diagnosis;
pub mod execute;
mod job;
pub mod links;
pub mod replay;
mod test_unit;
mod verdict;

use std::sync::Arc;

use anyhow::Result;

use crate::course::{Exercise, Work};
use compare::Oracle;
use compile::Builder;
use job::Job;
use links::Links;
pub use verdict::{
    CaseVerdict, Cause, CompileFailure, Culprit, ExerciseVerdict, Failure, Outcome, RuleVerdict,
};

/// Which tests to run, and how far.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// The visible tests, for someone who is waiting: an exercise stops at its first time-out.
    Quick,
    Visible,
    /// The hidden tests too. With `explain`, a game that differs from the reference's is shrunk.
    All {
        oracle: &'a Oracle,
        explain: bool,
    },
}

pub struct Runner {
    pub builder: Builder,
}

impl Runner {
    pub fn new(builder: Builder) -> Runner {
        Runner { builder }
    }

    /// A verdict for each of `exercises`, in their order. An `Err` is never the fault of `work`.
    ///
    /// An exercise stops at its first time-out if one that it builds on has timed out in this run.
    pub fn run(
        &mut self,
        work: &Work,
        links: &Links,
        exercises: &[&Exercise],
        scope: Scope,
    ) -> Result<Vec<ExerciseVerdict>> {
        let course_files = Arc::clone(&self.builder.course_files);
        Job::new(&course_files, work, links, scope).run(&mut self.builder, exercises)
    }

    /// The verdict of an exercise that is still its stub: no rule is written yet. Nothing is built.
    #[cfg(feature = "instructor")]
    pub fn unwritten(&self, exercise: &Exercise, scope: Scope) -> Result<ExerciseVerdict> {
        let course_files = &self.builder.course_files;
        let units = test_unit::units_of(course_files, exercise, scope)?;
        let mut verdict = test_unit::blank_verdict(exercise, &units);
        let stub = &course_files.stubs[&exercise.name];
        let line = crate::text::line_at(stub, stub.find("todo!(").unwrap_or(0));
        let path = exercise.work_path();
        let outcome = Outcome::Failed(Failure {
            cause: Cause::NotWritten {
                task: String::new(),
            },
            place: Some(crate::course::Location { path, line }),
            output: String::new(),
        });
        for rule in &mut verdict.rules {
            rule.cases.push(CaseVerdict::only(outcome.clone()));
        }
        Ok(verdict)
    }
}
