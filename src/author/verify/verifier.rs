//! What the steps of `verify` share: the course, its reference, and a way to run its tests.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::course::{Exercise, Work};
use crate::parallel;
use crate::runner::compile::{Builder, Owner, Tools};
use crate::runner::{ExerciseVerdict, Scenario, Scope, TestedCode};

/// What a step of `verify` found wrong. Each message says how to fix it.
pub type Problems = Vec<String>;

pub struct Verifier {
    pub tools: Arc<Tools>,
    pub reference: Work,
    pub options: Options,
    /// What the step under way has found that is worth knowing, but no problem.
    notes: Mutex<Vec<String>>,
}

pub struct Options {
    /// Whether to write the diagnoses file, instead of comparing with it.
    pub records_diagnoses: bool,
    /// If this is set, only the known mistakes are checked: those of the listed exercises, or of all if the list is
    /// empty.
    pub only_mistakes: Option<Vec<String>>,
}

pub const ALL_TESTS: Scope = Scope::All { explain: false };

impl Verifier {
    pub fn new(tools: Arc<Tools>, options: Options) -> Result<Verifier> {
        Ok(Verifier {
            reference: tools.course_files.need_reference("`verify`")?.clone(),
            tools,
            options,
            notes: Mutex::default(),
        })
    }

    pub fn notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn builder(&self) -> Result<Builder> {
        Builder::new(&self.tools, Owner::Course)
    }

    pub fn scenario<'a>(
        &self,
        exercises: &[&'a Exercise],
        code: TestedCode,
        scope: Scope,
    ) -> Scenario<'a> {
        Scenario::new(&self.tools.course_files, exercises, code, scope)
    }

    /// The verdicts of all `scenarios` in their order. They are run on all cores.
    pub fn run<'a>(
        &self,
        scenarios: impl IntoIterator<Item = Scenario<'a>>,
    ) -> Result<Vec<ExerciseVerdict>> {
        let run = |builder: &mut Option<Builder>, scenario: &Scenario| match builder {
            Some(builder) => scenario.run(builder),
            None => scenario.run(builder.insert(self.builder()?)),
        };
        let verdicts = parallel::map(&Vec::from_iter(scenarios), parallel::all_cores(), run);
        Ok(verdicts.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// The exercises of the shared library. The packages and the standalone warm-ups have steps of their own.
    pub fn library(&self) -> Vec<&Exercise> {
        let modules = self.tools.course_files.course.modules();
        modules.filter(|it| !it.stands_alone()).collect()
    }
}
