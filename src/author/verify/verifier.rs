//! What the steps of `verify` share: the course, its reference, and a way to run its tests.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::course::{Course, CourseFiles, Exercise, Work};
use crate::parallel;
use crate::runner::compile::{Builder, Owner, Tools};
use crate::runner::{ExerciseVerdict, Scenario, Scope, TestedCode};

/// What a step of `verify` found wrong. Each message says how to fix it.
pub type Problems = Vec<String>;
pub type Verdicts = Vec<ExerciseVerdict>;

pub struct Verifier<'a> {
    pub tools: &'a Arc<Tools>,
    pub course_files: &'a CourseFiles,
    pub course: &'a Course,
    pub reference: &'a Work,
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

impl<'a> Verifier<'a> {
    pub fn new(tools: &'a Arc<Tools>, options: Options) -> Result<Verifier<'a>> {
        Ok(Verifier {
            tools,
            course_files: &tools.course_files,
            course: &tools.course_files.course,
            reference: tools.course_files.need_reference("`verify`")?,
            options,
            notes: Mutex::default(),
        })
    }

    pub fn notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn builder(&self) -> Result<Builder> {
        Builder::new(self.tools, Owner::Course)
    }

    /// Tests `exercises` in one build.
    pub fn together(
        &self,
        exercises: &[&Exercise],
        code: TestedCode,
        scope: Scope,
    ) -> Result<Verdicts> {
        self.run([Scenario::new(self.course_files, exercises, code, scope)])
    }

    /// Tests each of `exercises` in a build of its own.
    pub fn each(
        &self,
        exercises: &[&Exercise],
        code: TestedCode,
        scope: Scope,
    ) -> Result<Verdicts> {
        let alone = |it| Scenario::new(self.course_files, it, code, scope);
        self.run(exercises.chunks(1).map(alone))
    }

    /// The verdicts of all `scenarios` in their order. They are run on all cores.
    pub fn run<'s>(&self, scenarios: impl IntoIterator<Item = Scenario<'s>>) -> Result<Verdicts> {
        let run = |builder: &mut Option<Builder>, scenario: &Scenario| match builder {
            Some(builder) => scenario.run(builder),
            None => scenario.run(builder.insert(self.builder()?)),
        };
        let verdicts = parallel::map(&Vec::from_iter(scenarios), parallel::all_cores(), run);
        Ok(verdicts.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// The exercises of the shared library. The packages and the standalone warm-ups have steps of their own.
    pub fn library(&self) -> Vec<&Exercise> {
        let modules = self.course.modules();
        modules.filter(|it| !it.stands_alone()).collect()
    }
}
