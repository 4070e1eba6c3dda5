//! One run of the tests of an exercise that is a package.

use std::collections::BTreeSet;

use anyhow::Result;

use super::compile::{
    BROKEN, Builder, CompileErrors, Crate, NO_TESTS, PackageBuild, Plan, Program,
};
use super::package_rules::{self, ListedRule, RuleList};
use super::{CaseVerdict, Cause, CompileFailure, Culprit, ExerciseVerdict, Outcome, Scope};
use super::{RuleVerdict, blame, chance, execute};
use crate::course::package::{is_hidden, manifest};
use crate::course::{CourseFiles, Exercise, Work};
use crate::source::{tokens, unit_tests};

struct PackageJob<'a> {
    course_files: &'a CourseFiles,
    exercise: &'a Exercise,
    work: Work,
    build: &'a PackageBuild<'a>,
    scope: Scope,
    verdict: ExerciseVerdict,
}

pub fn run(
    builder: &Builder,
    exercise: &Exercise,
    work: &Work,
    scope: Scope,
) -> Result<ExerciseVerdict> {
    let course_files = &builder.tools.course_files;
    let mut rules = RuleList::of(&builder.tools, exercise)?.rules;
    rules.retain(|rule| scope.has_hidden() || !is_hidden(&rule.file));
    let mut plan = Plan {
        examples: package_rules::examples(course_files, exercise, &course_files.stubs),
        roots: rules.iter().map(|it| it.root().into()).collect(),
        ..Plan::default()
    };
    plan.roots.dedup();
    plan.examples
        .retain(|example| rules.iter().any(|rule| rule.is_of(example)));
    let build = builder.build_package(exercise, work, &plan)?;
    let mut job = PackageJob::new(builder, exercise, work, &build, scope);
    job.verdict.rules = rules.iter().map(|it| it.blank(exercise)).collect();
    let mut first = 0;
    for rules in rules.chunk_by(|one, other| one.file == other.file) {
        if !job.should_stop() {
            job.run_file(first, rules)?;
        }
        first += rules.len();
    }
    job.verdict.diagnostics.clone_from(&build.warnings);
    Ok(job.verdict)
}

/// Runs the tests in the student's files that the stub does not have. Returns a verdict with a rule for each, or `None`
/// if there are none.
pub fn run_own_tests(
    builder: &Builder,
    exercise: &Exercise,
    work: &Work,
) -> Result<Option<ExerciseVerdict>> {
    let course_files = &builder.tools.course_files;
    let package = &course_files.packages[&exercise.name];
    let [own, stub] = [work, &course_files.stubs].map(|files| package.text_with(exercise, files));
    let mut roots = manifest::roots(&package.manifest, stub.keys());
    roots.retain(|root| {
        let [own, given] = [&own, &stub].map(|tree| {
            let tests = unit_tests::extract(tree, root, |path| !package.files.contains_key(path));
            String::from_iter(
                tests
                    .values()
                    .flat_map(|module| [&*module.text, &module.declarations]),
            )
        });
        !own.is_empty() && !tokens::is_same_code(&own, &given)
    });
    if roots.is_empty() {
        return Ok(None);
    }
    let plan = Plan {
        roots,
        keeps_own_tests: true,
        ..Plan::default()
    };
    let build = builder.build_package(exercise, work, &plan)?;
    let mut job = PackageJob::new(builder, exercise, work, &build, Scope::Quick);
    let given = RuleList::of(&builder.tools, exercise)?;
    for root in &plan.roots {
        let Some(mut program) = build.tests(root)? else {
            job.block(root);
            continue;
        };
        program.prepare_for(&course_files.course, exercise, "")?;
        for test in execute::list_tests(&program)? {
            let is_given = given
                .rules
                .iter()
                .any(|rule| rule.file == *root && rule.tests.contains(&test));
            let head = format!("fn {}(", test.rsplit("::").next().unwrap_or(&test));
            // If the exercise picks its tests by a word, the stub may have other tests too. They are not the student's.
            let is_for_later =
                exercise.tests.is_some() && stub.values().any(|source| source.contains(&head));
            if !is_given && !is_for_later && !job.should_stop() {
                let cases = execute::run_rule(&program, std::slice::from_ref(&test), &test)?;
                let name = test.strip_prefix("tests::").unwrap_or(&test);
                job.verdict.rules.push(RuleVerdict::new(name, "", cases));
            }
        }
    }
    Ok(Some(job.verdict)
        .filter(|verdict| !verdict.rules.is_empty() || verdict.compile_failure.is_some()))
}

impl<'a> PackageJob<'a> {
    fn new(
        builder: &'a Builder,
        exercise: &'a Exercise,
        work: &Work,
        build: &'a PackageBuild,
        scope: Scope,
    ) -> PackageJob<'a> {
        PackageJob {
            course_files: &builder.tools.course_files,
            work: exercise.part_of(work),
            verdict: ExerciseVerdict::blank(&exercise.name),
            exercise,
            build,
            scope,
        }
    }

    /// Runs `rules`, which are those of one file. They start at index `first` among the verdict's rules.
    fn run_file(&mut self, first: usize, rules: &[ListedRule]) -> Result<()> {
        let (file, root) = (&rules[0].file, rules[0].root());
        if rules[0].must_not_compile {
            let errors = self.build.errors.get(root);
            match errors.map(|failed| failed.failed_crate) {
                Some(Crate::Code) => self.block(root),
                Some(Crate::Tests) => {
                    self.verdict.rules[first].cases = vec![CaseVerdict::only(Outcome::Passed)]
                }
                None => self.verdict.rules[first].cases = vec![failed_by_compiling()],
            }
            return Ok(());
        }
        let program = match root {
            NO_TESTS => self.build.main_program(is_hidden(file))?,
            _ => self.build.tests(root)?,
        };
        let Some(mut program) = program else {
            self.block(root);
            return Ok(());
        };
        let package = &self.course_files.packages[&self.exercise.name];
        let case = (root == NO_TESTS).then(|| package.case(file)).transpose()?;
        let listed = match case {
            Some(_) => BTreeSet::new(),
            None => BTreeSet::from_iter(execute::list_tests(&program)?),
        };
        let has_signs = chance::has_signs(self.work.values());
        for (index, rule) in (first..).zip(rules) {
            if self.should_stop() {
                break;
            } else if !rule.tests.iter().all(|test| listed.contains(test)) {
                self.block(root);
                self.note_missing(rule);
                continue;
            }
            let run = |program: &Program| match &case {
                Some(case) => {
                    execute::run_case(program, case).map(|outcome| vec![CaseVerdict::only(outcome)])
                }
                None => execute::run_rule(program, &rule.tests, &rule.function),
            };
            program.prepare_for(&self.course_files.course, self.exercise, &rule.name)?;
            let may_be_a_deadlock = has_signs && !self.verdict.has_timed_out();
            let reruns = chance::Reruns {
                scope: self.scope,
                has_signs,
                may_be_a_deadlock,
            };
            let judged = &mut self.verdict.rules[index];
            chance::judge(judged, &mut program, reruns, run)?;
            // A rule that reaches code which does not compile has no cases.
            if judged.cases.iter().any(is_broken) && self.build.all_errors().next().is_some() {
                judged.cases.clear();
                self.block(root);
            }
        }
        Ok(())
    }

    fn should_stop(&self) -> bool {
        self.scope.stops_at_time_out() && self.verdict.has_timed_out()
    }

    /// Records the errors that keep a test of the crate at `root` from running.
    fn block(&mut self, root: &str) {
        let Some(failed) = self
            .build
            .errors
            .get(root)
            .or(self.build.program_errors.as_ref())
        else {
            return;
        };
        let mut errors = failed.errors.clone();
        for error in errors
            .iter_mut()
            .filter(|_| is_hidden(root) && failed.failed_crate == Crate::Tests)
        {
            error.text = format!("error: {}\n", error.message);
        }
        let shown = CompileErrors { errors, ..*failed };
        let failure = blame::in_work_or_elsewhere(&self.course_files.course, &self.work, &shown);
        self.verdict.block(self.exercise, failure, &failed.errors);
    }

    /// Records that a test of `rule` is not in the built program. Either the module that a unit test belongs in is
    /// gone, or the student's `cfg` or macro hides the test.
    fn note_missing(&mut self, rule: &ListedRule) {
        let which = match is_hidden(&rule.file) {
            true => "a hidden test".into(),
            false => format!("the test `{}`", rule.function),
        };
        let failure = CompileFailure {
            advice: None,
            first_error: None,
            culprit: Culprit::ChangedInterface,
            errors: format!("error: {which} has no place in this code. Keep the stub's modules."),
            place: None,
        };
        self.verdict.block(self.exercise, failure, &[]);
    }
}

/// Whether `case` reached code that the build has replaced, because it did not compile.
fn is_broken(case: &CaseVerdict) -> bool {
    let is_broken = |cause: &Cause| matches!(cause, Cause::NotWritten { task } if task == BROKEN);
    matches!(&case.outcome, Outcome::Failed(failure) if is_broken(&failure.cause))
}

/// The failure of a `compile_fail` example that has compiled.
fn failed_by_compiling() -> CaseVerdict {
    let message = "this example in the docs compiles, and must not".into();
    CaseVerdict::only(Outcome::Failed(super::Failure::new(
        Cause::Assertion { message },
        None,
    )))
}
