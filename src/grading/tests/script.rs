//! A runner that reads its verdicts from the code, and compiles nothing.
//!
//! | In a file | Its exercise |
//! |---|---|
//! | `{ 3 }` | passes its first three rules |
//! | `does_not_compile` | does not compile, and nor does any that needs it |
//! | `spreads` | fails every rule of those that need it |
//! | `breaks_the_grader` | gets an error from the runner |

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};

use crate::course::{CourseFiles, Exercise, Work};
use crate::grading::model::Confinement;
use crate::grading::score::Runner;
use crate::runner::compile::Diagnostic;
use crate::runner::links::Links;
use crate::runner::{
    CaseVerdict, Cause, CompileFailure, Culprit, ExerciseVerdict, Failure, Outcome, RuleVerdict,
    Scope,
};

/// Work that passes `rules` rules.
pub fn code(rules: usize) -> String {
    format!("pub fn passes() -> u8 {{ {rules} }}\n")
}

/// What a test can change about the machine, and what has been run on it.
pub struct Setup {
    pub toolchain: Option<&'static str>,
    pub confinement: Confinement,
    /// The names of the exercises that were run on a student's own code.
    pub ran: Vec<String>,
}

pub struct Script {
    pub course_files: Arc<CourseFiles>,
    pub cache: PathBuf,
    pub setup: Arc<Mutex<Setup>>,
}

impl Script {
    /// A verdict in which the first `passes` rules pass. Each `fn` in the exercise's visible tests is a rule. One
    /// called `lenient` passes unless `passes` is 0, and one called `impossible` never does.
    fn verdict(&self, exercise: &Exercise, passes: usize, cause: &Cause) -> ExerciseVerdict {
        let tests = &self.course_files.suite.files[&format!("tests/visible/{}.rs", exercise.name)];
        let names = tests
            .split("fn ")
            .skip(1)
            .filter_map(|it| it.split('(').next());
        let rule = |(at, name): (usize, &str)| {
            let is_lenient = name == "lenient" && passes > 0;
            let outcome = match name != "impossible" && (at < passes || is_lenient) {
                true => Outcome::Passed,
                false => Outcome::Failed(Failure {
                    cause: cause.clone(),
                    call: None,
                    place: None,
                    trace: Box::default(),
                    refusal: None,
                    output: String::new(),
                }),
            };
            RuleVerdict::new(name, "", vec![CaseVerdict::only(outcome)])
        };
        ExerciseVerdict {
            rules: names.enumerate().map(rule).collect(),
            ..ExerciseVerdict::blank(&exercise.name)
        }
    }
}

impl Runner for Script {
    fn cache(&self) -> &Path {
        &self.cache
    }

    fn confinement(&self) -> Confinement {
        self.setup.lock().unwrap().confinement
    }

    fn check_confinement(&self, _: &[&Exercise], _: &[&Path]) -> Result<()> {
        Ok(())
    }

    fn toolchain(&self) -> Option<String> {
        self.setup.lock().unwrap().toolchain.map(String::from)
    }

    fn prepare(&self) -> Result<()> {
        ensure!(self.toolchain().is_some(), "there is no compiler");
        Ok(())
    }

    fn run(
        &self,
        links: &Links,
        exercises: &[&Exercise],
        scope: Scope,
    ) -> Result<Vec<ExerciseVerdict>> {
        let mut verdicts = Vec::new();
        for exercise in exercises {
            let (own, needed) = (&links.sources[&exercise.name], links.needed(&[exercise]));
            ensure!(!own.contains("breaks_the_grader"), "the disk is full");
            let has = |word: &str| {
                needed
                    .iter()
                    .find(|(_, source)| source.contains(word))
                    .map(|(name, _)| name)
            };
            let number = own
                .split_once("{ ")
                .and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
            let is_spoilt = has("spreads").is_some_and(|name| *name != exercise.name);
            let passes = number.filter(|_| !is_spoilt).unwrap_or(0);
            let message = "It is wrong.".into();
            let mut verdict = self.verdict(exercise, passes, &Cause::Assertion { message });
            if let Some(name) = has("does_not_compile") {
                verdict.rules.iter_mut().for_each(|rule| rule.cases.clear());
                verdict.compile_failure = Some(CompileFailure {
                    culprit: Culprit::Exercise { name: name.clone() },
                    errors: "error: expected `;`".into(),
                    advice: None,
                    first_error: None,
                    place: None,
                });
            }
            let is_reference = self
                .course_files
                .reference
                .iter()
                .any(|it| it[&exercise.name] == *own);
            if matches!(scope, Scope::All { explain: true }) && !is_reference {
                self.setup.lock().unwrap().ran.push(exercise.name.clone());
            }
            verdicts.push(verdict);
        }
        Ok(verdicts)
    }

    fn unwritten(&self, exercise: &Exercise) -> Result<ExerciseVerdict> {
        let task = String::new();
        Ok(self.verdict(exercise, 0, &Cause::NotWritten { task }))
    }

    fn lint(&self, _: &Work, _: &[&str]) -> Result<Option<Vec<Diagnostic>>> {
        Ok(Some(Vec::new()))
    }
}
