//! One run of the tests of an exercise that is a package.

use anyhow::Result;

use super::compile::{BRACKETS, BROKEN, Builder, CompileErrors, PackageBuild, Program};
use super::package_rules::{ListedRule, RuleList};
use super::{CaseVerdict, Cause, CompileFailure, Culprit, ExerciseVerdict, Outcome, Scope};
use super::{RuleVerdict, blame, execute, warnings};
use crate::course::package::{Package, is_hidden};
use crate::course::rust::{tokens, unit_tests};
use crate::course::{Course, EXERCISES, Exercise, Location, Tree};
use crate::text;

struct Job<'a> {
    exercise: &'a Exercise,
    course: &'a Course,
    package: &'a Package,
    scope: Scope,
    verdict: ExerciseVerdict,
}

/// `source` is the student's file.
pub fn run(
    builder: &Builder,
    exercise: &Exercise,
    source: &str,
    scope: Scope,
) -> Result<ExerciseVerdict> {
    let (course_files, name) = (&builder.tools.course_files, &exercise.name);
    let mut rules = RuleList::of(&builder.tools, exercise)?.rules;
    rules.retain(|rule| scope.has_hidden() || !is_hidden(&rule.file));
    let mut job = Job {
        exercise,
        course: &course_files.course,
        package: &course_files.packages[name],
        scope,
        verdict: ExerciseVerdict::blank(name),
    };
    job.verdict.rules = rules.iter().map(ListedRule::blank).collect();
    let build = match builder.build_package(exercise, source)? {
        Ok(build) => build,
        Err(failed) => {
            job.block(&failed, false);
            return Ok(job.verdict);
        }
    };
    let mut first = 0;
    for rules in rules.chunk_by(|one, other| one.file == other.file) {
        if !job.should_stop() {
            job.run_file(&build, first, rules)?;
        }
        first += rules.len();
    }
    if job.verdict.first_failure().is_some() {
        let (path, stub) = (exercise.work_path(), &course_files.stubs[name]);
        job.verdict.warnings = warnings::in_file(&build.warnings, &path, source, stub);
    }
    Ok(job.verdict)
}

/// A rule for each test in the student's file that the stub does not have, if there is any.
pub fn run_own_tests(
    builder: &Builder,
    exercise: &Exercise,
    source: &str,
) -> Result<Option<ExerciseVerdict>> {
    let (name, package) = (
        &exercise.name,
        &builder.tools.course_files.packages[&exercise.name],
    );
    let code = |tests: &Tree| String::from_iter(tests.values().cloned());
    let own = unit_tests::extract(name, source);
    if tokens::is_same_code(&code(&own), &code(&package.unit_tests)) {
        return Ok(None);
    }
    let mut job = Job {
        exercise,
        course: &builder.tools.course_files.course,
        package,
        scope: Scope::Quick,
        verdict: ExerciseVerdict::blank(name),
    };
    let built = builder.build_package(exercise, source)?;
    let program = match built.map(|build| build.own_tests()) {
        Ok(program) => program?,
        Err(failed) => Err(failed),
    };
    let program = match program {
        Ok(program) => program,
        Err(failed) => {
            job.block(&failed, false);
            return Ok(Some(job.verdict));
        }
    };
    let given = RuleList::of(&builder.tools, exercise)?.rules;
    for test in execute::list_tests(&program)? {
        let is_given = given
            .iter()
            .any(|it| it.file == package.root && it.tests.contains(&test));
        if !is_given && !BRACKETS.contains(&test.as_str()) && !job.should_stop() {
            let outcome = execute::run_test(&program, &test, &|_| Some(source.into()))?;
            let name = test.strip_prefix("tests::").unwrap_or(&test);
            let cases = vec![CaseVerdict::only(outcome)];
            job.verdict.rules.push(RuleVerdict::new(name, "", cases));
        }
    }
    Ok(Some(job.verdict).filter(|it| !it.rules.is_empty()))
}

impl Job<'_> {
    /// Runs `rules`, which are those of one file. `first` is the index of the first in the verdict.
    fn run_file(&mut self, build: &PackageBuild, first: usize, rules: &[ListedRule]) -> Result<()> {
        let (package, file) = (self.package, &rules[0].file);
        let mut targets = package.test_targets().into_iter();
        let target = targets.find(|it| it.path == *file);
        if let Some(failed) = &build.program_errors
            && target.is_none_or(|it| package.launches(it))
        {
            self.block(failed, false);
            return Ok(());
        }
        let Some(target) = target else {
            let case = package.case(file)?;
            let mut program = build.main_program(package.data(is_hidden(file)))?;
            program.prepare_for(self.course, self.exercise, &rules[0].name)?;
            let outcome = execute::run_case(&program, &case)?;
            self.record(first, vec![CaseVerdict::only(outcome)]);
            return Ok(());
        };
        let built = build.tests(target)?;
        if let Some(failed) = &built.errors {
            self.block(failed, is_hidden(file));
        }
        let Some(mut program) = built.program else {
            return Ok(());
        };
        let listed = execute::list_tests(&program)?;
        let is_listed = |test: &str| listed.iter().any(|it| it == test);
        for (index, rule) in (first..).zip(rules) {
            let mut needed = rule.tests.iter().map(String::as_str).chain(BRACKETS);
            if self.should_stop() {
                break;
            } else if needed.all(is_listed) {
                program.prepare_for(self.course, self.exercise, &rule.name)?;
                let cases = self.run_rule(&program, rule)?;
                self.record(index, cases);
            } else {
                self.note_missing(rule);
            }
        }
        Ok(())
    }

    /// A rule that reaches test code which does not compile has no cases.
    fn run_rule(&self, program: &Program, rule: &ListedRule) -> Result<Vec<CaseVerdict>> {
        let source_of = |path: &str| {
            let path = path.strip_prefix(&format!("{EXERCISES}/{}/", self.exercise.name))?;
            let own = (path.strip_prefix("src/")).and_then(|it| self.package.unit_tests.get(it));
            (own.cloned()).or_else(|| self.package.files.get(path).map(|it| text::decode(it)))
        };
        let (mut cases, mut has_timed_out) = (Vec::new(), false);
        for test in &rule.tests {
            let outcome = match has_timed_out {
                true => Outcome::NotRun,
                false => execute::run_test(program, test, &source_of)?,
            };
            if let Outcome::Failed(failure) = &outcome {
                has_timed_out = matches!(failure.cause, Cause::TimedOut | Cause::Flood);
                let is_broken =
                    matches!(&failure.cause, Cause::NotWritten { task } if task == BROKEN);
                if is_broken && self.verdict.compile_failure.is_some() {
                    return Ok(Vec::new());
                }
            }
            let name = test.strip_prefix(&rule.function).unwrap_or(test);
            cases.push(CaseVerdict {
                name: name.trim_start_matches(':').into(),
                ..CaseVerdict::only(outcome)
            });
        }
        Ok(cases)
    }

    fn record(&mut self, index: usize, mut cases: Vec<CaseVerdict>) {
        let rule = &mut self.verdict.rules[index];
        for case in &mut cases {
            if let Outcome::Failed(failure) = &mut case.outcome {
                case.checks.extend(super::Check::failed_in(failure));
            }
        }
        rule.cases = cases;
    }

    fn should_stop(&self) -> bool {
        self.scope.is_quick() && self.verdict.has_timed_out()
    }

    fn block(&mut self, failed: &CompileErrors, is_hidden: bool) {
        let mut errors = failed.errors.clone();
        for error in errors.iter_mut().filter(|_| is_hidden) {
            error.text = format!("error: {}\n", error.message);
        }
        let failed = CompileErrors { errors, ..*failed };
        let name = self.exercise.name.clone();
        let own = blame::in_file(
            &self.exercise.work_path(),
            Culprit::Exercise { name },
            &failed,
        );
        self.note(own.unwrap_or_else(|| blame::elsewhere(&failed)));
    }

    /// The module that a unit test belongs in is gone, or the student's `cfg` or macro hides a test.
    fn note_missing(&mut self, rule: &ListedRule) {
        let which = match is_hidden(&rule.file) {
            true => "a hidden test".into(),
            false => format!("the test `{}`", rule.function),
        };
        self.note(CompileFailure {
            advice: None,
            culprit: Culprit::ChangedInterface,
            errors: format!("error: {which} has no place in this code. Keep the stub's modules."),
            place: None,
        });
    }

    fn note(&mut self, mut failure: CompileFailure) {
        let path = self.exercise.work_path();
        failure.place.get_or_insert(Location { path, line: 1 });
        self.verdict.compile_failure.get_or_insert(failure);
    }
}
