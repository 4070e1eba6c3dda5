//! Which exercises of an earlier result still hold, so that only the others are run again.
//!
//! The marks must be the same as if everything were run again. So a changed file reruns its whole crate, and a
//! changed test reruns its exercise. In doubt, an exercise is run.

use itertools::Itertools;

use super::fingerprints::Fingerprints;
use crate::course::{CourseFiles, Exercise, Work};
use crate::grading::model::{Basis, ExerciseResult, FirstAttempt};
use crate::runner::ExerciseVerdict;
use crate::runner::links::Links;
use crate::text;

/// What is kept of one student's earlier result. It has an entry for each exercise that is graded.
pub struct Reuse<'a>(Vec<Entry<'a>>);

struct Entry<'a> {
    exercise: &'a Exercise,
    /// A hash of the course's and the student's files that can affect the result.
    fingerprint: String,
    /// Whether the student's files are still the stubs.
    is_untouched: bool,
    earlier_attempt: Option<FirstAttempt>,
    /// The earlier result, as long as it still holds.
    kept: Option<&'a ExerciseResult>,
}

impl Entry<'_> {
    /// Whether the exercise is in the shared library, and so is built together with others.
    fn is_in_library(&self) -> bool {
        self.exercise.own_crate().is_none()
    }
}

impl<'a> Reuse<'a> {
    /// Keeps each `earlier` result whose fingerprint is unchanged.
    pub fn new(
        course_files: &CourseFiles,
        exercises: &[&'a Exercise],
        course_fingerprints: &Fingerprints,
        links: &Links,
        earlier: &'a [ExerciseResult],
    ) -> Reuse<'a> {
        let hash = |work: Work| text::fingerprint_of_files(&work);
        let library = hash(course_files.library_part(&links.sources));
        let entry = |&exercise: &&'a Exercise| {
            let own_crate = exercise
                .own_crate()
                .map(|_| hash(exercise.part_of(&links.sources)));
            let code = own_crate.as_ref().unwrap_or(&library);
            let fingerprint = text::fingerprint([&course_fingerprints[&exercise.name], code]);
            let earlier = earlier.iter().find(|it| it.name == exercise.name);
            let basis = earlier.and_then(|it| it.basis.as_ref());
            Entry {
                exercise,
                is_untouched: course_files.is_untouched(&links.sources, exercise),
                earlier_attempt: basis.map(|it| it.attempt),
                kept: earlier.filter(|_| basis.is_some_and(|it| it.fingerprint == fingerprint)),
                fingerprint,
            }
        };
        let mut reuse = Reuse(exercises.iter().map(entry).collect());
        // The runner cuts an exercise short if one that it builds on times out in the same run. So a base that may
        // time out has to be run again with it.
        let to_run = reuse.to_run();
        reuse.give_up(|entry| {
            let mut bases = to_run.iter().flat_map(|exercise| &exercise.builds_on);
            let may_time_out = [FirstAttempt::TimedOut, FirstAttempt::DidNotCompile].map(Some);
            may_time_out.contains(&entry.earlier_attempt) && bases.contains(&entry.exercise.name)
        });
        reuse
    }

    /// The exercises that have no result to keep.
    pub fn to_run(&self) -> Vec<&'a Exercise> {
        let entries = self.0.iter().filter(|entry| entry.kept.is_none());
        entries.map(|entry| entry.exercise).collect()
    }

    /// The files of the kept exercises that would be compiled into the library if everything were run. They are still
    /// compiled in, so that the build is the same.
    pub fn files_beside(&self, links: &Links) -> Work {
        let beside = self.0.iter().filter(|entry| {
            let is_built =
                !entry.is_untouched && entry.earlier_attempt != Some(FirstAttempt::DidNotCompile);
            entry.kept.is_some() && is_built && entry.is_in_library()
        });
        links.needed(&beside.map(|entry| entry.exercise).collect::<Vec<_>>())
    }

    /// Takes the `verdicts` on [`Self::to_run`], and gives up the kept results that they put in doubt. Returns
    /// whether it gave up any.
    pub fn reconsider(&mut self, verdicts: &[ExerciseVerdict]) -> bool {
        let (mut is_build_in_doubt, mut has_changed) = (false, false);
        for entry in self.0.iter().filter(|it| it.is_in_library()) {
            if let Some(verdict) = verdicts.iter().find(|it| it.name == entry.exercise.name) {
                let attempts = [entry.earlier_attempt, Some(FirstAttempt::from(verdict))];
                is_build_in_doubt |= attempts.contains(&None)
                    || attempts.contains(&Some(FirstAttempt::DidNotCompile));
                has_changed |= attempts[0] != attempts[1];
            }
        }
        // Which files are built together depends on which of them compile. Whether a failing exercise
        // is retried, or cut short, depends on how the others fare.
        self.give_up(|entry| {
            is_build_in_doubt
                || (has_changed && entry.earlier_attempt != Some(FirstAttempt::Passed))
        })
    }

    /// Drops each kept result that `is_in_doubt`, and returns whether there were any. A package is built and judged
    /// by itself, so its result is never dropped.
    fn give_up(&mut self, is_in_doubt: impl Fn(&Entry) -> bool) -> bool {
        let mut has_given_up = false;
        for entry in self.0.iter_mut().filter(|it| it.is_in_library()) {
            has_given_up |= is_in_doubt(entry) && entry.kept.take().is_some();
        }
        has_given_up
    }

    pub fn kept(&self) -> impl Iterator<Item = &'a ExerciseResult> {
        self.0.iter().filter_map(|entry| entry.kept)
    }

    /// What to store with the result whose first attempt got `verdict`.
    pub fn basis_of(&self, verdict: &ExerciseVerdict) -> Option<Basis> {
        let entry = self.0.iter().find(|it| it.exercise.name == verdict.name)?;
        Some(Basis {
            fingerprint: entry.fingerprint.clone(),
            attempt: FirstAttempt::from(verdict),
        })
    }
}
