//! Turns what one student handed in into their result, reusing an earlier result where it can.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};

use super::class_run::Options;
use super::control;
use super::hand_in::{Contents, Student};
use super::marks::{Marks, Scorer};
use super::result::{
    ExerciseResult, FORMAT, Fingerprints, Freshness, Status, SubmissionResult, TESTS_PREFIX,
};
use super::shard::Shard;
use crate::course::{Course, CourseFiles, Exercise, Work};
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
    force: bool,
    signatures: Signatures,
    tests_fingerprint: String,
    /// Without a compiler, each submission that needs one gets the status `error`.
    tools: Result<Arc<Tools>>,
    /// Made on first use, so that a run with nothing to compile stays quick.
    scorer: OnceLock<Result<Scorer>>,
}

/// What was done for one submission.
#[derive(Clone, PartialEq, Eq)]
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
        Ok(Grader {
            assignment: assignment.transpose()?.map(|it| it.name.clone()),
            exercises: exercises.into_iter().cloned().collect(),
            shard: options.shard(),
            sandbox: options.sandbox,
            force: options.force,
            tests_fingerprint: tests_fingerprint(&course_files, &signatures, options.assignment)?,
            tools: tools.map(Arc::new),
            scorer: OnceLock::new(),
            course_files,
            signatures,
        })
    }

    /// The student's result, if that takes no running of code. Otherwise an unmarked one, and `None`.
    pub fn plan(
        &self,
        student: &Student,
        contents: &Result<Contents>,
        earlier: Option<&SubmissionResult>,
    ) -> (SubmissionResult, Option<Grading>) {
        let mut result = self.unmarked(student);
        match contents {
            Ok(Contents::Unreadable { cause }) => {
                result.status = Status::Unreadable;
                result.reasons.push(cause.clone());
                return (result, Some(Grading::Fresh));
            }
            Ok(contents) => result.fingerprints.submission = submission_fingerprint(contents),
            Err(error) => {
                let (result, grading) = self.after_failure(result, earlier, error);
                return (result, Some(grading));
            }
        }
        match earlier.filter(|it| !self.force && it.status.has_marks() && it.can_stand_for(&result))
        {
            Some(earlier) => (self.refreshed(earlier, student), Some(Grading::Unchanged)),
            None => (result, None),
        }
    }

    /// Fails unless the reference gets full marks. Call it before [`Grader::grade`].
    pub fn control_run(&self, jobs: usize, announce: impl Fn()) -> Result<()> {
        // Without a compiler no mark can be given anyway, and each result will say why.
        let (Ok(tools), Ok(scorer)) = (&self.tools, self.scorer()) else {
            return Ok(());
        };
        let key = text::fingerprint([&self.tests_fingerprint, &tools.fingerprint()]);
        let passed = tools.cache.join("controls").join(key);
        if self.force {
            super::store::remove_file(&passed)?;
        }
        announce();
        control::run(scorer, &Vec::from_iter(&self.exercises), &passed, jobs)
    }

    /// Whether the course's files are no longer those that this grader has read.
    pub fn is_course_edited(&self) -> bool {
        let course = &self.course_files.course;
        let is_same = || -> Result<bool> {
            let now = CourseFiles::load(Course::load(&course.root)?)?;
            let signatures = Signatures::load(&course.root)?;
            let tests = tests_fingerprint(&now, &signatures, self.assignment.as_deref())?;
            // The fingerprint leaves out points and deadlines.
            Ok(tests == self.tests_fingerprint
                && format!("{:?}", now.course) == format!("{course:?}"))
        };
        !is_same().unwrap_or(false)
    }

    /// `runner` belongs to the calling thread, and is made on first use.
    pub fn grade(
        &self,
        runner: &mut Option<Runner>,
        student: &Student,
        contents: &Result<Contents>,
        earlier: Option<&SubmissionResult>,
    ) -> (SubmissionResult, Grading) {
        let (mut result, grading) = self.plan(student, contents, earlier);
        let (
            None,
            Ok(Contents::Readable {
                work,
                concerns,
                notes,
            }),
        ) = (&grading, contents)
        else {
            return (result, grading.unwrap_or(Grading::Fresh));
        };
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
        (self.scorer()?).mark(runner, work, &Vec::from_iter(&self.exercises))
    }

    fn scorer(&self) -> Result<&Scorer> {
        let copy = |error: &anyhow::Error| anyhow!("{error:#}");
        let scorer = self.scorer.get_or_init(|| {
            let tools = self.tools.as_ref().map_err(copy)?;
            Scorer::new(&self.course_files, tools, self.sandbox, &self.signatures)
        });
        scorer.as_ref().map_err(copy)
    }

    /// A failure of the grader never replaces a mark. It flags one that may be out of date.
    fn after_failure(
        &self,
        mut result: SubmissionResult,
        earlier: Option<&SubmissionResult>,
        error: &anyhow::Error,
    ) -> (SubmissionResult, Grading) {
        let cause = text::excerpt(&format!("{error:#}"), 12);
        let Some(earlier) = earlier.filter(|earlier| earlier.status.has_marks()) else {
            result.reasons.push(cause.clone());
            return (result, Grading::Failed(cause));
        };
        let is_current = earlier.fingerprints.submission == result.fingerprints.submission
            && self.has_same_tests(earlier);
        let mut result = self.refreshed(earlier, &result.student);
        if !is_current && result.freshness != Freshness::Stale {
            result.freshness = Freshness::Stale;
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
    pub fn unmarked(&self, student: &Student) -> SubmissionResult {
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
            freshness: Freshness::Current,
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

/// The history of adjustments stores a hash of this, so it must not change between releases.
pub fn submission_fingerprint(contents: &Contents) -> String {
    let Contents::Readable {
        work,
        concerns,
        notes,
    } = contents
    else {
        return String::new();
    };
    let sources = work.iter().flat_map(|(name, source)| [name, source]);
    text::fingerprint(sources.chain(concerns).chain(notes))
}

fn tests_fingerprint(
    course_files: &CourseFiles,
    signatures: &Signatures,
    assignment: Option<&str>,
) -> Result<String> {
    let exercises = course_files.course.exercises_of(assignment)?;
    let mut hashed = vec![course_files.fingerprint(), signatures.to_json()?];
    hashed.extend(exercises.iter().map(|exercise| exercise.name.clone()));
    Ok(format!("{TESTS_PREFIX}{}", text::fingerprint(hashed)))
}
