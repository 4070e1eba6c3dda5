//! From what one student handed in to their result, doing no more than has to be done again.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};

use super::marks::{Marked, Marker};
use super::result::{Confinement, ExerciseResult, FORMAT, Fingerprints, Status, SubmissionResult};
use super::review::Reviewer;
use super::shard::Shard;
use crate::course::{CourseFiles, Exercise, Work};
use crate::grading::hand_in::{Contents, Student};
use crate::runner::Runner;
use crate::runner::compare::{self, Oracle};
use crate::runner::compile::{Builder, Tools};
use crate::runner::diagnosis::Signatures;
use crate::sandbox::Sandbox;
use crate::text;

const NOT_REGRADED: &str = "This mark is from an earlier run. The submission or the tests have changed since, and grading again failed";

/// Shared by all the threads that grade a class.
pub struct Grader {
    course_files: Arc<CourseFiles>,
    exercises: Vec<Exercise>,
    assignment: Option<String>,
    shard: Option<Shard>,
    sandbox: Sandbox,
    signatures: Signatures,
    tests_fingerprint: String,
    /// Without a compiler, each submission that needs one gets the status `error`.
    tools: Result<Arc<Tools>, String>,
    /// Made when the first submission has to be run.
    ready: OnceLock<Result<Ready, String>>,
}

struct Ready {
    tools: Arc<Tools>,
    oracle: Oracle,
    reviewer: Reviewer,
}

/// A student's result, and what it took.
pub struct Graded {
    pub result: SubmissionResult,
    pub effort: Effort,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effort {
    Unchanged,
    Fresh,
    /// The grader's own fault. The result is the earlier one, if there was a good one.
    Fault(String),
}

impl Grader {
    pub fn new(
        course_files: Arc<CourseFiles>,
        tools: Result<Arc<Tools>>,
        sandbox: Sandbox,
        assignment: Option<String>,
        shard: Option<Shard>,
    ) -> Result<Grader> {
        course_files.need_reference("grading")?;
        let exercises = course_files.course.exercises_of(assignment.as_deref())?;
        let signatures = Signatures::load(&course_files.course.root)?;
        let drivers = exercises.iter().flat_map(|exercise| exercise.compare);
        let drivers =
            drivers.map(|comparison| compare::driver_module(comparison.game).source.to_string());
        let names = exercises.iter().map(|exercise| exercise.name.clone());
        let parts = [course_files.fingerprint(), signatures.to_json()?]
            .into_iter()
            .chain(drivers)
            .chain(names);
        Ok(Grader {
            tests_fingerprint: text::fingerprint(parts),
            exercises: exercises.into_iter().cloned().collect(),
            tools: tools.map_err(|error| format!("{error:#}")),
            ready: OnceLock::new(),
            course_files,
            assignment,
            shard,
            sandbox,
            signatures,
        })
    }

    /// `runner` is the calling thread's own, and is made on first use.
    pub fn grade(
        &self,
        runner: &mut Option<Runner>,
        student: &Student,
        contents: &Result<Contents>,
        earlier: Option<&SubmissionResult>,
    ) -> Graded {
        let mut result = self.blank(student);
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
                return Graded {
                    result,
                    effort: Effort::Fresh,
                };
            }
            Err(error) => return self.after_fault(result, earlier, format!("{error:#}")),
        };
        let sources = work.iter().flat_map(|(name, source)| [name, source]);
        result.fingerprints.submission = text::fingerprint(sources.chain(concerns).chain(notes));
        let is_as_safe = |earlier: &SubmissionResult| {
            [Confinement::Sandbox, result.confinement].contains(&earlier.confinement)
        };
        if let Some(earlier) = earlier
            .filter(|it| it.fingerprints == result.fingerprints && is_as_safe(it) && !is_stale(it))
        {
            return Graded {
                result: self.refreshed(earlier, student),
                effort: Effort::Unchanged,
            };
        }
        // A bug of ours that one submission brings out must not end the run.
        let marked = panic::catch_unwind(AssertUnwindSafe(|| self.mark(runner, work)));
        match marked.unwrap_or_else(|_| Err(anyhow!("patience itself crashed on this submission")))
        {
            Ok(marked) => {
                result.exercises = marked.exercises;
                result.reasons = [concerns.clone(), marked.concerns].concat();
                result.notes.clone_from(notes);
                result.status = if result.reasons.is_empty() {
                    Status::Graded
                } else {
                    Status::Review
                };
                Graded {
                    result,
                    effort: Effort::Fresh,
                }
            }
            Err(error) => {
                *runner = None;
                self.after_fault(result, earlier, format!("{error:#}"))
            }
        }
    }

    /// The result of a student whom this run does not grade, if it still belongs in the reports.
    pub fn carry_over(&self, earlier: &SubmissionResult) -> Option<SubmissionResult> {
        let result = self.refreshed(earlier, &earlier.student);
        (earlier.fingerprints.tests == self.tests_fingerprint).then(|| SubmissionResult {
            shard: earlier.shard.clone(),
            ..result
        })
    }

    fn mark(&self, runner: &mut Option<Runner>, work: &Work) -> Result<Marked> {
        let ready = self
            .ready
            .get_or_init(|| self.get_ready().map_err(|error| format!("{error:#}")));
        let ready = ready.as_ref().map_err(|cause| anyhow!("{cause}"))?;
        let runner = match runner {
            Some(runner) => runner,
            None => {
                let builder = Builder::for_submissions(
                    Arc::clone(&self.course_files),
                    Arc::clone(&ready.tools),
                    self.sandbox,
                )?;
                runner.insert(Runner::new(builder))
            }
        };
        let mut marker = Marker {
            runner,
            oracle: &ready.oracle,
            signatures: &self.signatures,
        };
        let mut marked = marker.mark(work, &self.exercises.iter().collect::<Vec<_>>())?;
        marked.concerns.extend(ready.reviewer.concerns(work));
        Ok(marked)
    }

    fn get_ready(&self) -> Result<Ready> {
        let tools = self.tools.clone().map_err(|cause| anyhow!(cause))?;
        tools.prepare()?;
        Ok(Ready {
            oracle: Oracle::new(Arc::clone(&self.course_files), Arc::clone(&tools)),
            reviewer: Reviewer::new(
                &self.course_files.stubs,
                self.course_files.need_reference("grading")?,
            ),
            tools,
        })
    }

    fn after_fault(
        &self,
        mut failed: SubmissionResult,
        earlier: Option<&SubmissionResult>,
        cause: String,
    ) -> Graded {
        let cause = text::excerpt(&cause, 12);
        let Some(earlier) = earlier else {
            failed.reasons.push(cause.clone());
            return Graded {
                result: failed,
                effort: Effort::Fault(cause),
            };
        };
        let mut result = self.refreshed(earlier, &failed.student);
        let (old, new) = (&earlier.fingerprints, &failed.fingerprints);
        if (&old.submission, &old.tests) != (&new.submission, &new.tests) && !is_stale(earlier) {
            result.status = Status::Review;
            result.reasons.push(format!("{NOT_REGRADED}: {cause}"));
        }
        Graded {
            result,
            effort: Effort::Fault(cause),
        }
    }

    /// `earlier` with all that can change without running anything.
    fn refreshed(&self, earlier: &SubmissionResult, student: &Student) -> SubmissionResult {
        let blank = self.blank(student);
        let mut exercises = earlier.exercises.clone();
        for exercise in &mut exercises {
            let now = self.exercises.iter().find(|now| now.name == exercise.name);
            exercise.points = now.map_or(exercise.points, |now| now.points);
        }
        SubmissionResult {
            status: earlier.status,
            reasons: earlier.reasons.clone(),
            notes: earlier.notes.clone(),
            confinement: earlier.confinement,
            fingerprints: earlier.fingerprints.clone(),
            exercises,
            ..blank
        }
    }

    /// A result with no marks, and the status `error`.
    fn blank(&self, student: &Student) -> SubmissionResult {
        let unmarked = |exercise: &Exercise| ExerciseResult {
            name: exercise.name.clone(),
            points: exercise.points,
            compile_failure: None,
            stood_in: Vec::new(),
            diagnoses: Vec::new(),
            rules: Vec::new(),
        };
        SubmissionResult {
            format: FORMAT,
            student: student.clone(),
            course: self.course_files.course.title.clone(),
            assignment: self.assignment.clone(),
            shard: self.shard.map(|shard| shard.to_string()),
            deadline: self
                .course_files
                .course
                .deadline_for(self.assignment.as_deref(), student),
            status: Status::Error,
            reasons: Vec::new(),
            notes: Vec::new(),
            confinement: match self.sandbox {
                Sandbox::Landlock => Confinement::Sandbox,
                Sandbox::User { .. } => Confinement::User,
                Sandbox::Open => Confinement::None,
            },
            fingerprints: Fingerprints {
                submission: String::new(),
                tests: self.tests_fingerprint.clone(),
                toolchain: self
                    .tools
                    .as_ref()
                    .map_or(String::new(), |tools| tools.fingerprint()),
            },
            exercises: self.exercises.iter().map(unmarked).collect(),
        }
    }
}

fn is_stale(result: &SubmissionResult) -> bool {
    result
        .reasons
        .iter()
        .any(|reason| reason.starts_with(NOT_REGRADED))
}
