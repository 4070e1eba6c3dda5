//! Scores one submission, so that a mistake costs points only once.
//!
//! An exercise that fails is tried again with the reference in place of the student's other files, and keeps the
//! better of its two results.

use anyhow::{Context, Result};

use super::fingerprints::{self, Fingerprints};
use super::reuse::Reuse;
use super::review::{self, Reviewer};
use super::runner::Runner;
use crate::course::{CourseFiles, Exercise, Work};
use crate::explain::diagnosis::{Diagnoses, Signatures};
use crate::explain::{self, differences};
use crate::grading::model::{Concern, ExerciseResult, FirstAttempt, RuleResult};
use crate::runner::links::Links;
use crate::runner::{
    Cause, Culprit, ExerciseVerdict, Failure, Outcome, RuleVerdict, Scenario, Scope, TestedCode,
    Trace,
};

/// All that scoring needs, prepared once for a class.
pub struct Scorer<'a> {
    pub course_files: &'a CourseFiles,
    pub exercises: &'a [&'a Exercise],
    pub runner: &'a dyn Runner,
    pub fingerprints: Fingerprints,
    signatures: Signatures,
    reviewer: Reviewer,
}

/// What the tests made of one submission.
#[derive(Default)]
pub struct Score {
    pub exercises: Vec<ExerciseResult>,
    /// Why a person should look at the marks.
    pub concerns: Vec<Concern>,
    /// How many of the exercises have their result from an earlier run.
    pub kept: usize,
}

impl<'a> Scorer<'a> {
    pub fn new(
        course_files: &'a CourseFiles,
        exercises: &'a [&'a Exercise],
        runner: &'a dyn Runner,
    ) -> Result<Scorer<'a>> {
        let reference = course_files.need_reference("grading")?;
        let signatures = Signatures::load(&course_files.course.root)?;
        Ok(Scorer {
            course_files,
            exercises,
            runner,
            fingerprints: fingerprints::by_exercise(course_files, exercises, &signatures)?,
            signatures,
            reviewer: Reviewer::new(&course_files.stubs, reference)
                .with_settings_of(&course_files.course.exercises),
        })
    }

    /// Scores `work`, and runs only the exercises for which no result in `earlier` still holds.
    pub fn score(&self, work: &Work, earlier: &[ExerciseResult]) -> Result<Score> {
        let mut links = Links::find(self.course_files, work);
        let mut reuse = Reuse::new(
            self.course_files,
            self.exercises,
            &self.fingerprints,
            &links,
            earlier,
        );
        let verdicts = loop {
            links.beside = reuse.files_beside(&links);
            let verdicts = self.first_attempt(&links, &reuse.to_run())?;
            if !reuse.reconsider(&verdicts) {
                break verdicts;
            }
        };
        links.beside.clear();
        let had_passed = |kept: &&ExerciseResult| {
            kept.basis
                .iter()
                .any(|it| it.attempt == FirstAttempt::Passed)
        };
        let mut passed = Vec::from_iter(reuse.kept().filter(had_passed).map(|it| &it.name));
        passed.extend(verdicts.iter().filter(|it| it.passed()).map(|it| &it.name));

        let mut score = Score::default();
        for exercise in self.exercises {
            let Some(own) = verdicts.iter().find(|it| it.name == exercise.name) else {
                let kept = reuse.kept().find(|it| it.name == exercise.name);
                let kept = kept
                    .context("an exercise was neither run nor kept")?
                    .clone();
                let points = exercise.points;
                score.exercises.push(ExerciseResult { points, ..kept });
                score.kept += 1;
                continue;
            };
            let replaced = self.files_to_replace(work, &links, exercise, own, &passed);
            let (mut result, concern) = self.best_result(work, &links, exercise, own, replaced)?;
            // A result without a basis is never reused. One with a concern must not be, as the concern is not stored
            // with the exercise, and would be lost.
            result.basis = reuse.basis_of(own).filter(|_| concern.is_none());
            score.concerns.extend(concern);
            score.exercises.push(result);
        }
        let concerns = score.exercises.iter().filter_map(review::limit_concern);
        score.concerns.extend(concerns);
        let concerns = score.exercises.iter().filter_map(review::refusal_concern);
        score.concerns.extend(concerns);
        for (exercise, result) in self.exercises.iter().zip(&score.exercises) {
            (score.concerns).extend(review::encoding_concern(exercise, work, result));
        }
        score.concerns.extend(self.reviewer.concerns(work));
        Ok(score)
    }

    /// The better of two results: the student's `own` verdict, and a retry in which the reference stands in for the
    /// `replaced` exercises. Also gives any reason for a person to look at it.
    fn best_result(
        &self,
        work: &Work,
        links: &Links,
        exercise: &Exercise,
        own: &ExerciseVerdict,
        replaced: Vec<String>,
    ) -> Result<(ExerciseResult, Option<Concern>)> {
        let retry = (!replaced.is_empty()).then(|| self.retry(work, exercise));
        let retry = retry.transpose()?;
        // Rules that were skipped after a time-out are judged by the retry, or else run now.
        let is_retried = retry.iter().any(|it| it.compile_failure.is_none());
        let own = match own.is_cut_short() && !is_retried {
            true => &self.first_attempt(links, &[exercise])?[0],
            false => own,
        };
        // Diagnose the retry if there is one. There, a mistake in another file cannot pass for one in this exercise.
        let diagnoses = self.signatures.diagnose(retry.as_ref().unwrap_or(own));
        let mut result = ExerciseResult {
            compile_failure: own.compile_failure.clone(),
            diagnoses: diagnoses.all(),
            rules: own.rules.iter().map(RuleResult::from).collect(),
            ..ExerciseResult::new(exercise)
        };
        let rank = |verdict: &ExerciseVerdict| {
            (verdict.earned(exercise, |_| true), verdict.rules_passed())
        };
        let is_better = |retry: &&ExerciseVerdict| own.is_cut_short() || rank(retry) > rank(own);
        if let Some(retry) = retry.as_ref().filter(is_better) {
            result.rules = (retry.rules.iter().zip(&own.rules).map(retried_rule)).collect();
            result.stood_in = replaced;
        }
        for rule in &mut result.rules {
            rule.weight = exercise.weight_of(&rule.name);
        }
        explain_failures(&mut result, own, retry.as_ref(), &diagnoses);
        let concern = review::compile_concern(own, retry.as_ref(), links);
        Ok((result, concern.or(review::chance_concern(own))))
    }

    /// Runs `exercises` on the files in `links`, with no reference standing in. An exercise that is still its stub is
    /// not run, and fails every rule.
    pub fn first_attempt(
        &self,
        links: &Links,
        exercises: &[&Exercise],
    ) -> Result<Vec<ExerciseVerdict>> {
        let (untouched, written): (Vec<&Exercise>, Vec<_>) =
            (exercises.iter()).partition(|it| self.course_files.is_untouched(&links.sources, it));
        let mut verdicts = self
            .runner
            .run(links, &written, Scope::All { explain: true })?;
        for (verdict, exercise) in verdicts.iter_mut().zip(written) {
            explain::annotate(verdict, exercise, self.course_files, links);
        }
        for exercise in untouched {
            verdicts.push(self.runner.unwritten(exercise)?);
        }
        verdicts.sort_by_key(|verdict| exercises.iter().position(|it| it.name == verdict.name));
        Ok(verdicts)
    }

    /// The exercises for which the reference should stand in when `exercise` is retried. The list is empty if a retry
    /// could not raise the mark.
    fn files_to_replace(
        &self,
        work: &Work,
        links: &Links,
        exercise: &Exercise,
        own: &ExerciseVerdict,
        passed: &[&String],
    ) -> Vec<String> {
        if own.passed()
            || exercise.own_crate().is_some()
            || self.course_files.is_untouched(work, exercise)
        {
            return Vec::new();
        }
        let mut others = links.needed(&[exercise]);
        // Two files that do not need each other can still clash, by defining the same thing.
        let may_clash = (own.compile_failure.iter()).any(|it| it.culprit != Culprit::Unknown);
        if others.len() == 1 && may_clash {
            others = work.clone();
            others.retain(|key, _| self.course_files.course.modules().any(|it| it.name == *key));
        }
        others.remove(&exercise.name);
        // A file that earns all its points has no mistake that could cost points a second time.
        let is_right = |name: &String| passed.contains(&name);
        let borrows = links.helpers.iter().any(|it| it.user == exercise.name);
        if fails_by_itself(exercise, own) && !borrows && others.keys().all(is_right) {
            return Vec::new();
        }
        let in_order = self.course_files.course.exercises.iter();
        let in_order = in_order.map(|other| other.name.clone());
        in_order.filter(|name| others.contains_key(name)).collect()
    }

    /// Runs the student's file of `exercise` with the reference for all others.
    fn retry(&self, work: &Work, exercise: &Exercise) -> Result<ExerciseVerdict> {
        let (code, scope) = (
            TestedCode::AmongTheReference(work),
            Scope::All { explain: false },
        );
        let scenario = Scenario::new(self.course_files, &[exercise], code, scope);
        let mut verdict = self.runner.run_scenario(&scenario)?.remove(0);
        explain::annotate(&mut verdict, exercise, self.course_files, &scenario.links);
        Ok(verdict)
    }
}

/// Gives each failure its diagnosis, or else observations.
///
/// Observations quote values, so they are made from the student's own attempt. A failure that the retry does not
/// repeat comes from another file, and gets neither.
fn explain_failures(
    result: &mut ExerciseResult,
    own: &ExerciseVerdict,
    retry: Option<&ExerciseVerdict>,
    diagnoses: &Diagnoses,
) {
    for (at, (kept, rule)) in result.rules.iter_mut().zip(&own.rules).enumerate() {
        let (Some(kept), Some((case, failure))) = (&mut kept.failed_case, rule.first_failure())
        else {
            continue;
        };
        let is_repeated = retry.is_none_or(|retry| {
            let again = retry.rules.get(at).and_then(RuleVerdict::first_failure);
            again.is_some_and(|(other, again)| {
                other.name == case.name && again.cause == failure.cause
            })
        });
        if is_repeated && kept.failure == *failure {
            kept.diagnosis = diagnoses.of(rule, case);
            if kept.diagnosis.is_none() {
                kept.observations.extend(differences::observe(failure));
            }
        }
    }
}

/// Whether each failure is a wrong answer or a panic in the exercise's own file.
///
/// Going past a limit does not count, as it may be another file's fault: a file that passes its own tests may still
/// be too slow, or print too much, for this exercise's.
fn fails_by_itself(exercise: &Exercise, verdict: &ExerciseVerdict) -> bool {
    use Cause::{Assertion, Differs, Mismatch, NotWritten, Panic};
    let is_own = |failure: &Failure| {
        let is_wrong = matches!(
            failure.cause,
            Mismatch { .. } | Assertion { .. } | Differs { .. }
        );
        let is_panic = matches!(failure.cause, NotWritten { .. } | Panic { .. });
        let place = failure.trace.given.as_ref().or(failure.place.as_ref());
        (is_wrong || is_panic) && place.is_some_and(|place| place.path == exercise.work_path())
    };
    let mut failures = verdict.rules.iter().filter_map(RuleVerdict::first_failure);
    verdict.compile_failure.is_none() && failures.all(|(_, failure)| is_own(failure))
}

/// The result of one rule in a retry.
///
/// Code that is compiled beside the reference can quote it, so no text of a retry is kept. The details come from the
/// student's own attempt, if the same case failed there in the same way.
fn retried_rule((retried, own): (&RuleVerdict, &RuleVerdict)) -> RuleResult {
    let mut result = RuleResult::from(retried);
    result.failed_case = result.failed_case.and_then(|mut case| {
        let own_case = own.cases.iter().find(|own| own.name == case.name);
        case.failure = match own_case.map(|own| &own.outcome) {
            Some(Outcome::Failed(own)) if is_same_cause(&own.cause, &case.failure.cause) => {
                own.clone()
            }
            _ => without_text(case.failure)?,
        };
        Some(case)
    });
    result
}

fn is_same_cause(own: &Cause, retried: &Cause) -> bool {
    match (own, retried) {
        // A retry's script is not shrunk, so the two differ. Either shows a true difference.
        (Cause::Differs { .. }, Cause::Differs { .. }) => true,
        _ => own == retried,
    }
}

/// `failure` without anything that could quote the reference, or `None` if its cause means nothing without text.
fn without_text(mut failure: Failure) -> Option<Failure> {
    failure.output.clear();
    *failure.trace = Trace::default();
    match &mut failure.cause {
        Cause::NotWritten { task } => task.clear(),
        Cause::TimedOut | Cause::OutOfMemory | Cause::StackOverflow | Cause::Flood => {}
        _ => return None,
    }
    Some(failure)
}
