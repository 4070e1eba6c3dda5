//! Marking one submission, so that a mistake costs points once.
//!
//! An exercise that fails is tried again with the reference in place of the student's other files,
//! and keeps its better result.

use std::sync::Arc;

use anyhow::Result;

use super::result::{ExerciseResult, FailedCase, RuleResult};
use crate::course::{Exercise, Work};
use crate::runner::compare::Oracle;
use crate::runner::diagnosis::Signatures;
use crate::runner::links::Links;
use crate::runner::{
    Cause, Culprit, ExerciseVerdict, Failure, Outcome, RuleVerdict, Runner, Scope,
};

pub struct Marker<'a> {
    pub runner: &'a mut Runner,
    pub oracle: &'a Oracle,
    pub signatures: &'a Signatures,
}

pub struct Marked {
    pub exercises: Vec<ExerciseResult>,
    /// Why a person should look at the marks.
    pub concerns: Vec<String>,
}

/// An exercise's second attempt.
struct Retry {
    verdict: ExerciseVerdict,
    stood_in: Vec<String>,
}

impl Marker<'_> {
    pub fn mark(&mut self, work: &Work, exercises: &[&Exercise]) -> Result<Marked> {
        let links = Links::find(&self.runner.builder.course_files, work);
        let scope = Scope::All {
            oracle: self.oracle,
            explain: true,
        };
        let (untouched, written): (Vec<&Exercise>, Vec<&Exercise>) = exercises
            .iter()
            .partition(|it| self.runner.builder.course_files.is_untouched(work, it));
        let mut verdicts = self.runner.run(work, &links, &written, scope)?;
        for exercise in untouched {
            verdicts.push(self.runner.unwritten(exercise, scope)?);
        }
        verdicts.sort_by_key(|verdict| exercises.iter().position(|it| it.name == verdict.name));
        let mut marked = Marked {
            exercises: Vec::new(),
            concerns: Vec::new(),
        };
        for (exercise, own) in exercises.iter().zip(&verdicts) {
            let retry = self.retry(work, &links, exercise, own, &verdicts)?;
            marked.concerns.extend(concern(own, retry.as_ref(), &links));
            // Only on a sound footing can failures be read as this exercise's own.
            let sound = retry.as_ref().map_or(own, |retry| &retry.verdict);
            let diagnoses = self.signatures.diagnose(sound);
            let better = retry.filter(|retry| retry.verdict.rules_passed() > own.rules_passed());
            let rules = match &better {
                Some(retry) => retry
                    .verdict
                    .rules
                    .iter()
                    .zip(&own.rules)
                    .map(retried_rule)
                    .collect(),
                None => own.rules.iter().map(own_rule).collect(),
            };
            marked.exercises.push(ExerciseResult {
                name: exercise.name.clone(),
                points: exercise.points,
                compile_failure: own.compile_failure.clone(),
                stood_in: better.map_or(Vec::new(), |retry| retry.stood_in),
                diagnoses,
                rules,
            });
        }
        marked
            .concerns
            .extend(marked.exercises.iter().filter_map(unforeseen_flood));
        Ok(marked)
    }

    /// The attempt with the reference standing in, unless it could not change the mark.
    fn retry(
        &mut self,
        work: &Work,
        links: &Links,
        exercise: &Exercise,
        own: &ExerciseVerdict,
        all: &[ExerciseVerdict],
    ) -> Result<Option<Retry>> {
        let course_files = Arc::clone(&self.runner.builder.course_files);
        if own.passed() || course_files.is_untouched(work, exercise) {
            return Ok(None);
        }
        let mut others = links.needed(&course_files, work, &[exercise]);
        others.remove(&exercise.name);
        // Two files can also clash without needing each other, by defining the same thing.
        let may_clash = own
            .compile_failure
            .as_ref()
            .is_some_and(|failure| failure.culprit != Culprit::Unknown);
        if others.is_empty() && may_clash {
            others = work.clone();
            others.remove(&exercise.name);
        }
        // Files that earn all their points have no mistake that could be costing points a second time.
        let is_right = |name: &String| {
            all.iter()
                .any(|other| other.name == *name && other.passed())
        };
        let borrows = links
            .helpers
            .iter()
            .any(|helper| helper.user == exercise.name);
        let stands_on_right_code =
            fails_by_itself(exercise, own) && !borrows && others.keys().all(is_right);
        if others.is_empty() || stands_on_right_code {
            return Ok(None);
        }
        let mut mixed = course_files.need_reference("grading")?.clone();
        mixed.insert(
            exercise.name.clone(),
            course_files.source(work, &exercise.name).to_string(),
        );
        let scope = Scope::All {
            oracle: self.oracle,
            explain: false,
        };
        let verdict = self
            .runner
            .run(
                &mixed,
                &Links::find(&course_files, &mixed),
                &[exercise],
                scope,
            )?
            .remove(0);
        let in_order = course_files
            .course
            .exercises
            .iter()
            .map(|other| other.name.clone());
        let stood_in = in_order.filter(|name| others.contains_key(name)).collect();
        Ok(Some(Retry { verdict, stood_in }))
    }
}

/// Whether each failure is a wrong answer or a panic of the exercise's own. Running past a limit is
/// not: a file that passes its own tests may still be too slow, or print too much, for these.
fn fails_by_itself(exercise: &Exercise, verdict: &ExerciseVerdict) -> bool {
    let mut failures = verdict.rules.iter().filter_map(RuleVerdict::first_failure);
    verdict.compile_failure.is_none()
        && failures.all(|(_, failure)| {
            use Cause::{Assertion, Differs, Mismatch, NotWritten, Panic};
            matches!(
                failure.cause,
                Mismatch { .. }
                    | Assertion { .. }
                    | Differs { .. }
                    | NotWritten { .. }
                    | Panic { .. }
            ) && failure
                .place
                .as_ref()
                .is_some_and(|place| place.path == exercise.work_path())
        })
}

/// The hidden tests call the code far more often, so a debugging `println!` that the student saw no
/// harm in can flood them.
fn unforeseen_flood(result: &ExerciseResult) -> Option<String> {
    let failed = || result.rules.iter().filter(|rule| !rule.passed);
    let mut causes = failed()
        .flat_map(|rule| &rule.failed_case)
        .map(|case| &case.failure.cause);
    (failed().all(|rule| rule.hidden) && causes.any(|cause| *cause == Cause::Flood)).then(|| {
        format!(
            "{}.rs passes the visible tests, but prints too much for a hidden one.",
            result.name
        )
    })
}

fn concern(own: &ExerciseVerdict, retry: Option<&Retry>, links: &Links) -> Option<String> {
    let name = &own.name;
    let retry_is_refused = retry.is_some_and(|retry| retry.verdict.compile_failure.is_some());
    let helper = links.helpers.iter().find(|helper| helper.user == *name);
    let is_at_fault = match own.compile_failure.as_ref().map(|failure| &failure.culprit) {
        Some(Culprit::Unknown) if retry.is_none() || retry_is_refused => {
            return Some(format!(
                "The compiler could not finish with {name}.rs, and named no line."
            ));
        }
        Some(Culprit::Exercise { name: culprit }) if culprit != name => helper.is_none(),
        Some(_) => true,
        None => false,
    };
    (retry_is_refused && !is_at_fault).then(|| {
        let why = helper.map_or(String::new(), |it| format!(" ({} uses `{}` of {}.rs)", it.used_at, it.name, it.owner));
        format!("{name}.rs does not compile with the reference standing in{why}, so a mistake in another file may have cost points in it.")
    })
}

fn own_rule(rule: &RuleVerdict) -> RuleResult {
    RuleResult {
        name: rule.name.clone(),
        sentence: rule.sentence.clone(),
        hidden: rule.hidden,
        passed: rule.passed(),
        failed_case: rule.first_failure().map(|(case, failure)| FailedCase {
            name: case.name.clone(),
            failure: failure.clone(),
        }),
    }
}

/// Code that is compiled beside the reference can quote it, so no text of a retry is kept. The details
/// come from the student's own attempt, if the same case failed there in the same way.
fn retried_rule((retried, own): (&RuleVerdict, &RuleVerdict)) -> RuleResult {
    let mut result = own_rule(retried);
    result.failed_case = result.failed_case.and_then(|FailedCase { name, failure }| {
        let own_case = own.cases.iter().find(|case| case.name == name);
        let failure = match own_case.map(|case| &case.outcome) {
            Some(Outcome::Failed(own)) if is_same_failure(&own.cause, &failure.cause) => {
                own.clone()
            }
            _ => without_text(failure)?,
        };
        Some(FailedCase { name, failure })
    });
    result
}

fn is_same_failure(own: &Cause, retried: &Cause) -> bool {
    // A retry's script is not shrunk, so it is never the same one. Either shows a true difference.
    own == retried
        || matches!(
            (own, retried),
            (Cause::Differs { .. }, Cause::Differs { .. })
        )
}

fn without_text(failure: Failure) -> Option<Failure> {
    let cause = match failure.cause {
        Cause::NotWritten { .. } => Cause::NotWritten {
            task: String::new(),
        },
        cause @ (Cause::TimedOut | Cause::OutOfMemory | Cause::StackOverflow | Cause::Flood) => {
            cause
        }
        _ => return None,
    };
    Some(Failure {
        cause,
        place: failure.place,
        output: String::new(),
    })
}
