//! One run of the tests of some exercises.
//!
//! The tests of the shared library are all built together. If that fails, the tests that the errors concern are marked
//! as not compiling, and the others are built again. So a broken file blocks only the exercises that need it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::compile::{Builder, CompileErrors, Crate, Diagnostic, Program, Tools};
use super::links::Links;
use super::test_unit::{TestSource, TestUnit, blank_verdict, path_of, sources, units_of};
use super::{
    CaseVerdict, CompileFailure, Culprit, ExerciseVerdict, Scope, blame, bug_hunt, chance, compare,
    execute, shared_run,
};
use crate::course::{Exercise, Work};

struct Job<'a> {
    tools: Arc<Tools>,
    links: &'a Links,
    scope: Scope,
    verdicts: BTreeMap<&'a str, ExerciseVerdict>,
}

/// A verdict for each of `exercises`, in their order. An `Err` is never the fault of the code in `links`.
///
/// An exercise stops at its first time-out if one that it builds on has timed out in this run.
pub fn run(
    builder: &mut Builder,
    links: &Links,
    exercises: &[&Exercise],
    scope: Scope,
) -> Result<Vec<ExerciseVerdict>> {
    let mut job = Job {
        tools: Arc::clone(&builder.tools),
        links,
        scope,
        verdicts: BTreeMap::new(),
    };
    let mut units = Vec::new();
    for exercise in exercises {
        if let Some(bugs) = job.tools.course_files.suite.bugs.get(&exercise.name) {
            let verdict = bug_hunt::run(builder, links, exercise, bugs)?;
            job.verdicts.insert(&exercise.name, verdict);
            continue;
        }
        if exercise.own_crate().is_some() {
            let verdict = super::package_job::run(builder, exercise, &links.sources, scope)?;
            job.verdicts.insert(&exercise.name, verdict);
            continue;
        }
        let own = units_of(&job.tools.course_files, exercise, scope)?;
        job.verdicts
            .insert(&exercise.name, blank_verdict(exercise, &own));
        units.extend(own);
    }
    job.build_and_run(builder, units)?;
    let verdicts = exercises.iter().map(|it| job.verdicts.remove(&*it.name));
    let verdicts: Option<Vec<_>> = verdicts.collect();
    let verdicts = verdicts.context("an exercise was named twice")?;
    if let Scope::All { .. } | Scope::Repeated = scope {
        for (exercise, verdict) in exercises.iter().zip(&verdicts) {
            let names: Vec<&str> = verdict.rules.iter().map(|it| &*it.name).collect();
            exercise.check_rule_names(&names)?;
        }
    }
    Ok(verdicts)
}

impl<'a> Job<'a> {
    fn build_and_run(&mut self, builder: &mut Builder, units: Vec<TestUnit<'a>>) -> Result<()> {
        // Sets of files that do not compile. Adding files cannot help, so such builds are skipped:
        // each could use up the compiler's whole time limit.
        let mut broken: Vec<(Work, CompileFailure)> = Vec::new();
        let mut batches = VecDeque::from([units]);
        while let Some(batch) = batches.pop_front() {
            let Some(first) = batch.first() else { continue };
            let needed = self.needed(&batch);
            let is_included = |files: &Work| files.keys().all(|name| needed.contains_key(name));
            if let Some((_, failure)) = broken.iter().find(|(files, _)| is_included(files)) {
                self.block(first, failure.clone(), &[]);
                continue;
            }
            let (tests, drivers) = sources(&batch);
            let failed = match builder.build(&needed, &tests, &drivers)? {
                Ok(mut program) => {
                    self.run_units(&batch, &needed, &mut program)?;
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
                self.block(first, failure.clone(), &failed.errors);
                if failed.failed_crate == Crate::Code {
                    broken.push((needed, failure));
                }
            }
        }
        Ok(())
    }

    /// The student's files that a build of `units` has in it.
    fn needed(&self, units: &[TestUnit]) -> Work {
        let exercises: Vec<_> = units.iter().map(|unit| unit.exercise).collect();
        let mut needed = self.links.needed(&exercises);
        needed.extend(self.links.beside.clone());
        needed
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
            let in_tests = || blame::in_files(&[unit.path()], Culprit::ChangedInterface, failed);
            match blame::in_work(&self.tools.course_files.course, &needed, failed).or_else(in_tests)
            {
                Some(failure) => self.block(unit, failure, &failed.errors),
                None => rest.push(unit.clone()),
            }
        }
        rest
    }

    /// Records that `unit` cannot run because of `failure`.
    fn block(&mut self, unit: &TestUnit, failure: CompileFailure, errors: &[Diagnostic]) {
        if let Some(verdict) = self.verdicts.get_mut(&*unit.exercise.name) {
            verdict.block(unit.exercise, failure, errors);
        }
    }

    /// Runs `units` in `program`, which was built from `work`.
    fn run_units(&mut self, units: &[TestUnit], work: &Work, program: &mut Program) -> Result<()> {
        let all_tests = execute::list_tests(program)?;
        let may_share = program.is_unfolded
            && !matches!(self.scope, Scope::Repeated)
            && !self.may_keep_state(units, work);
        for unit in units {
            let (exercise, course) = (unit.exercise, &self.tools.course_files.course);
            let (name, rights) = (&*exercise.name, exercise.rights());
            let mut shared = BTreeMap::new();
            if let TestSource::File(file) = &unit.source
                && may_share
                && !(rights.processes || rights.network)
                && !self.should_stop(exercise)
            {
                program.prepare_for(course, exercise, "")?;
                let paths = Vec::from_iter(unit.rules.iter().map(|rule| path_of(file, rule)));
                shared = shared_run::run(program, &all_tests, &paths)?;
            }
            let has_signs = chance::has_signs(self.links.sources.get(name).into_iter());
            for (index, rule) in (unit.first_rule..).zip(&unit.rules) {
                if self.should_stop(exercise) {
                    break;
                }
                program.prepare_for(course, exercise, &rule.name)?;
                let Some(verdict) = self.verdicts.get_mut(name) else {
                    break;
                };
                let judged = &mut verdict.rules[index];
                match &unit.source {
                    TestSource::File(file) => {
                        let path = path_of(file, rule);
                        let run = |program: &Program| match shared.remove(&path) {
                            Some(cases) => Ok(cases),
                            None => execute::run_rule(program, &all_tests, &path),
                        };
                        let reruns = chance::Reruns {
                            scope: self.scope,
                            has_signs,
                            may_be_a_deadlock: false,
                        };
                        chance::judge(judged, program, reruns, run)?;
                    }
                    TestSource::Comparison(comparison, _) => {
                        let shrink =
                            matches!(self.scope, Scope::All { explain: true } | Scope::Repeated);
                        let outcome = compare::compare(&self.tools, comparison, program, shrink)?;
                        judged.cases = vec![CaseVerdict::only(outcome)];
                    }
                }
            }
            if let Some(verdict) = self.verdicts.get_mut(name) {
                verdict.diagnostics.clone_from(&program.warnings);
            }
        }
        Ok(())
    }

    /// Whether any of the code that is built for `units` could keep something from one rule to the next.
    fn may_keep_state(&self, units: &[TestUnit], work: &Work) -> bool {
        let course_files = &self.tools.course_files;
        let tests = course_files.suite.files_for(&sources(units).0);
        let mut files = course_files.crate_with_only(work).into_iter().chain(tests);
        files.any(|(path, source)| path.ends_with(".rs") && shared_run::may_keep_state(&source))
    }

    /// Whether to skip the rest of an exercise's rules after one has timed out. Some scopes always do. The others do if
    /// an exercise that this one builds on has timed out too, as each further rule would then probably use up its whole
    /// time.
    fn should_stop(&self, exercise: &Exercise) -> bool {
        let has_timed_out = |name: &String| {
            self.verdicts
                .get(&**name)
                .is_some_and(ExerciseVerdict::has_timed_out)
        };
        let always_stops = self.scope.stops_at_time_out();
        has_timed_out(&exercise.name)
            && (always_stops || exercise.builds_on.iter().any(has_timed_out))
    }
}
