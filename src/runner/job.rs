//! One run of the tests of some exercises.
//!
//! They are all built together. If that fails, the tests that the errors concern are marked as not
//! compiling, and the others are built again. So a broken file blocks only the exercises that need it.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use anyhow::{Context, Result};

use super::compile::{Builder, CompileErrors, Crate, Program};
use super::links::{self, Links};
use super::test_unit::{TestSource, TestUnit, blank_verdict, plan, units_of};
use super::{
    CaseVerdict, CompileFailure, Culprit, ExerciseVerdict, Outcome, Scope, blame, execute,
};
use crate::course::{CourseFiles, Exercise, Location, Work};

pub struct Job<'a> {
    course_files: &'a CourseFiles,
    work: &'a Work,
    links: &'a Links,
    scope: Scope<'a>,
    verdicts: BTreeMap<&'a str, ExerciseVerdict>,
}

impl<'a> Job<'a> {
    pub fn new(
        course_files: &'a CourseFiles,
        work: &'a Work,
        links: &'a Links,
        scope: Scope<'a>,
    ) -> Job<'a> {
        let verdicts = BTreeMap::new();
        Job {
            course_files,
            work,
            links,
            scope,
            verdicts,
        }
    }

    pub fn run(
        mut self,
        builder: &mut Builder,
        exercises: &[&'a Exercise],
    ) -> Result<Vec<ExerciseVerdict>> {
        let mut units = Vec::new();
        for exercise in exercises {
            let own = units_of(self.course_files, exercise, self.scope)?;
            self.verdicts
                .insert(&exercise.name, blank_verdict(exercise, &own));
            units.extend(own);
        }
        // Sets of files that do not compile. Adding files cannot help, so such builds are skipped:
        // each could use up the compiler's whole time limit.
        let mut broken: Vec<(Work, CompileFailure)> = Vec::new();
        let mut batches = VecDeque::from([units]);
        while let Some(batch) = batches.pop_front() {
            let Some(first) = batch.first() else { continue };
            let needed = self.needed(&batch);
            let is_included = |files: &Work| files.keys().all(|name| needed.contains_key(name));
            if let Some((_, failure)) = broken.iter().find(|(files, _)| is_included(files)) {
                self.block(first, failure.clone());
                continue;
            }
            let failed = match builder.build(&plan(&needed, &batch))? {
                Ok(program) => {
                    self.run_units(&batch, &program)?;
                    continue;
                }
                Err(failed) => failed,
            };
            let rest = self.block_concerned(&batch, &failed);
            let by_exercise = batch.chunk_by(|a, b| a.exercise.name == b.exercise.name);
            if rest.len() < batch.len() {
                batches.push_front(rest);
            } else if by_exercise.clone().count() > 1 {
                // The errors name nobody's file, so each exercise is built by itself.
                batches.extend(by_exercise.map(<[TestUnit]>::to_vec));
            } else {
                let failure = blame::elsewhere(&failed);
                self.block(first, failure.clone());
                if failed.failed_crate == Crate::Code {
                    broken.push((needed, failure));
                }
            }
        }
        let verdicts = exercises.iter().map(|it| self.verdicts.remove(&*it.name));
        verdicts
            .collect::<Option<_>>()
            .context("an exercise was named twice")
    }

    fn needed(&self, units: &[TestUnit]) -> Work {
        let exercises: Vec<_> = units.iter().map(|unit| unit.exercise).collect();
        self.links.needed(self.course_files, self.work, &exercises)
    }

    /// Blocks the units that the errors concern, and returns the others.
    fn block_concerned(
        &mut self,
        batch: &[TestUnit<'a>],
        failed: &CompileErrors,
    ) -> Vec<TestUnit<'a>> {
        let mut rest = Vec::new();
        for unit in batch {
            let needed = self.needed(std::slice::from_ref(unit));
            let in_tests = || blame::in_file(&unit.path(), Culprit::ChangedInterface, failed);
            match blame::in_work(&self.course_files.course, &needed, failed).or_else(in_tests) {
                Some(failure) => self.block(unit, failure),
                None => rest.push(unit.clone()),
            }
        }
        rest
    }

    /// Records that `unit` cannot run because of `failure`.
    fn block(&mut self, unit: &TestUnit, mut failure: CompileFailure) {
        let path = unit.exercise.work_path();
        failure.place.get_or_insert(Location { path, line: 1 });
        if let Some(verdict) = self.verdicts.get_mut(&*unit.exercise.name) {
            verdict.compile_failure.get_or_insert(failure);
        }
    }

    fn run_units(&mut self, units: &[TestUnit], program: &Program) -> Result<()> {
        let all_tests = execute::list_tests(program)?;
        let time = Duration::from_secs_f64(program.limits.test_seconds);
        for unit in units {
            let name = &*unit.exercise.name;
            for (index, rule) in (unit.first_rule..).zip(&unit.rules) {
                if self.should_stop(unit.exercise) {
                    break;
                }
                let mut cases = match (&unit.source, self.scope) {
                    (TestSource::File(file), _) => {
                        let rule = format!("{}::{}", file.module(), rule.name);
                        execute::run_rule(program, &all_tests, &rule, time)?
                    }
                    (TestSource::Comparison(comparison, _), Scope::All { oracle, explain }) => {
                        vec![CaseVerdict::only(
                            oracle.compare(comparison, program, explain)?,
                        )]
                    }
                    (TestSource::Comparison(..), _) => continue,
                };
                self.locate_failures(&mut cases, unit.exercise, &rule.sentence);
                if let Some(verdict) = self.verdicts.get_mut(name) {
                    verdict.rules[index].cases = cases;
                }
            }
        }
        Ok(())
    }

    /// Whether to skip the rest of an exercise's rules. Each would probably use up its whole time:
    /// one has done so already, and so has an exercise that this one builds on.
    fn should_stop(&self, exercise: &Exercise) -> bool {
        let has_timed_out = |name: &String| {
            self.verdicts
                .get(&**name)
                .is_some_and(ExerciseVerdict::has_timed_out)
        };
        let is_quick = matches!(self.scope, Scope::Quick);
        has_timed_out(&exercise.name) && (is_quick || exercise.builds_on.iter().any(has_timed_out))
    }

    /// Points each failure that has no line of its own at the function that the rule's sentence names.
    fn locate_failures(&self, cases: &mut [CaseVerdict], exercise: &Exercise, sentence: &str) {
        let source = self.course_files.source(self.work, &exercise.name);
        for case in cases {
            if let Outcome::Failed(failure) = &mut case.outcome {
                failure.place.get_or_insert_with(|| Location {
                    path: exercise.work_path(),
                    line: links::line_of_function_named_in(sentence, source).unwrap_or(1),
                });
            }
        }
    }
}
