//! Turns what one student handed in into their result, reusing an earlier result where it can.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};

use super::class_run::Options;
use super::hand_in::{Contents, Student};
use super::marks::{Marks, Scorer};
use super::result::{ExerciseResult, FORMAT, Fingerprints, Status, SubmissionResult, TESTS_PREFIX};
use super::shard::Shard;
use crate::course::{CourseFiles, Exercise, Work};
use crate::runner::Runner;
use crate::runner::compile::Tools;
use crate::runner::diagnosis::Signatures;
use crate::sandbox::Sandbox;
use crate::text;

/// Shared by all the threads that grade a class.
pub struct Grader {
    /// Spelt as in `course.toml`.
    pub assignment: Option<String>,
    course_files: Arc<CourseFiles>,
    exercises: Vec<Exercise>,
    shard: Option<Shard>,
    sandbox: Sandbox,
    signatures: Signatures,
    tests_fingerprint: String,
    /// Without a compiler, each submission that needs one gets the status `error`.
    tools: Result<Arc<Tools>>,
    /// Made on first use, so that a run with nothing to compile stays quick.
    scorer: OnceLock<Result<Scorer>>,
}

/// What was done for one submission.
#[derive(PartialEq, Eq)]
pub enum Grading {
    /// The earlier result still holds, so nothing was run.
    Unchanged,
    Fresh,
    /// The grader failed, for this reason. Any earlier mark is kept.
    Failed(String),
}

impl Grader {
    pub fn new(
        course_files: Arc<CourseFiles>,
        tools: Result<Tools>,
        options: &Options,
    ) -> Result<Grader> {
        course_files.need_reference("grading")?;
        let course = &course_files.course;
        let assignment = options.assignment.map(|name| course.assignment(name));
        let exercises = course.exercises_of(options.assignment)?;
        let signatures = Signatures::load(&course.root)?;
        let mut hashed = vec![course_files.fingerprint(), signatures.to_json()?];
        hashed.extend(exercises.iter().map(|exercise| exercise.name.clone()));
        Ok(Grader {
            assignment: assignment.transpose()?.map(|it| it.name.clone()),
            exercises: exercises.into_iter().cloned().collect(),
            shard: options.shard(),
            sandbox: options.sandbox,
            tests_fingerprint: format!("{TESTS_PREFIX}{}", text::fingerprint(hashed)),
            tools: tools.map(Arc::new),
            scorer: OnceLock::new(),
            course_files,
            signatures,
        })
    }

    /// `runner` belongs to the calling thread, and is made on first use.
    pub fn grade(
        &self,
        runner: &mut Option<Runner>,
        student: &Student,
        contents: &Result<Contents>,
        earlier: Option<&SubmissionResult>,
    ) -> (SubmissionResult, Grading) {
        let mut result = self.unmarked(student);
        let earlier = earlier.filter(|earlier| earlier.status.has_marks());
        let (work, concerns, notes) = match contents {
            Ok(Contents::Readable {
                work,
                concerns,
                notes,
            }) => (work, concerns, notes),
            Ok(Contents::Unreadable { cause }) => {
                result.status = Status::Unreadable;
                result.reasons.push(cause.clone());
                return (result, Grading::Fresh);
            }
            Err(error) => return self.after_failure(result, earlier, error),
        };
        // The history of adjustments stores a hash of this, so it must not change between releases.
        let sources = work.iter().flat_map(|(name, source)| [name, source]);
        result.fingerprints.submission = text::fingerprint(sources.chain(concerns).chain(notes));
        if let Some(earlier) = earlier.filter(|earlier| earlier.can_stand_for(&result)) {
            return (self.refreshed(earlier, student), Grading::Unchanged);
        }
        // A bug of ours that one submission brings out must not end the run.
        let marks = panic::catch_unwind(AssertUnwindSafe(|| self.mark(runner, work)));
        match marks.unwrap_or_else(|_| Err(anyhow!("patience itself crashed on this submission"))) {
            Ok(marks) => {
                result.exercises = marks.exercises;
                result.reasons = [concerns.clone(), marks.concerns].concat();
                result.notes.clone_from(notes);
                result.status = match result.reasons[..] {
                    [] => Status::Graded,
                    _ => Status::Review,
                };
                (result, Grading::Fresh)
            }
            Err(error) => {
                *runner = None;
                self.after_failure(result, earlier, &error)
            }
        }
    }

    /// Whether `earlier` was graded by today's tests.
    pub fn has_same_tests(&self, earlier: &SubmissionResult) -> bool {
        if !earlier.fingerprints.is_from_first_release() {
            return earlier.fingerprints.tests == self.tests_fingerprint;
        }
        // Its fingerprint cannot be computed any more, so the names must do.
        let is_same = |(old, new): (&ExerciseResult, &Exercise)| {
            old.name == new.name && (old.rules.is_empty() || self.has_same_rules(old, new))
        };
        earlier.exercises.len() == self.exercises.len()
            && earlier.exercises.iter().zip(&self.exercises).all(is_same)
    }

    fn has_same_rules(&self, old: &ExerciseResult, new: &Exercise) -> bool {
        let suite = &self.course_files.suite;
        let files = suite.test_files(&new.name, true);
        let rules = files.iter().flat_map(|file| suite.rules(file)).flatten();
        // The comparison with the reference is the last rule, and is in no test file.
        let in_files = old.rules.len() - usize::from(new.compare.is_some());
        let old_names = old.rules[..in_files].iter().map(|rule| &rule.name);
        old_names.eq(rules.map(|rule| &rule.name))
    }

    /// The result of a student whom this run does not grade, with today's points and deadline.
    pub fn carry_over(&self, earlier: &SubmissionResult) -> SubmissionResult {
        SubmissionResult {
            shard: earlier.shard,
            ..self.refreshed(earlier, &earlier.student)
        }
    }

    fn mark(&self, runner: &mut Option<Runner>, work: &Work) -> Result<Marks> {
        let copy = |error: &anyhow::Error| anyhow!("{error:#}");
        let scorer = self.scorer.get_or_init(|| {
            let tools = self.tools.as_ref().map_err(copy)?;
            Scorer::new(&self.course_files, tools, self.sandbox, &self.signatures)
        });
        let exercises: Vec<_> = self.exercises.iter().collect();
        (scorer.as_ref().map_err(copy)?).mark(runner, work, &exercises)
    }

    /// A failure of the grader never replaces a mark. It flags one that may be out of date.
    fn after_failure(
        &self,
        mut result: SubmissionResult,
        earlier: Option<&SubmissionResult>,
        error: &anyhow::Error,
    ) -> (SubmissionResult, Grading) {
        let cause = text::excerpt(&format!("{error:#}"), 12);
        let Some(earlier) = earlier else {
            result.reasons.push(cause.clone());
            return (result, Grading::Failed(cause));
        };
        let is_current = earlier.fingerprints.submission == result.fingerprints.submission
            && self.has_same_tests(earlier);
        let mut result = self.refreshed(earlier, &result.student);
        if !is_current && !result.stale {
            result.stale = true;
            result.status = Status::Review;
            result.reasons.push(format!(
                "This mark is from an earlier run. The submission or the tests have changed \
                 since, and grading again failed: {cause}"
            ));
        }
        (result, Grading::Failed(cause))
    }

    /// `earlier`, updated with all that can change without running any code.
    fn refreshed(&self, earlier: &SubmissionResult, student: &Student) -> SubmissionResult {
        let today = self.unmarked(student);
        let mut result = SubmissionResult {
            student: today.student,
            course: today.course,
            shard: today.shard,
            deadline: today.deadline,
            ..earlier.clone()
        };
        for exercise in &mut result.exercises {
            let now = self.exercises.iter().find(|now| now.name == exercise.name);
            exercise.points = now.map_or(exercise.points, |now| now.points);
        }
        result
    }

    /// A result with no marks, and the status `error`.
    fn unmarked(&self, student: &Student) -> SubmissionResult {
        let course = &self.course_files.course;
        let toolchain = self.tools.as_ref().map(|tools| tools.fingerprint());
        SubmissionResult {
            format: FORMAT,
            student: student.clone(),
            course: course.title.clone(),
            assignment: self.assignment.clone(),
            shard: self.shard,
            deadline: course.deadline_for(self.assignment.as_deref(), student),
            status: Status::Error,
            stale: false,
            reasons: Vec::new(),
            notes: Vec::new(),
            confinement: self.sandbox.into(),
            fingerprints: Fingerprints {
                submission: String::new(),
                tests: self.tests_fingerprint.clone(),
                toolchain: toolchain.unwrap_or_default(),
            },
            exercises: self.exercises.iter().map(ExerciseResult::new).collect(),
        }
    }
}
