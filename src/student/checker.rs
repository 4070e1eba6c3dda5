//! Checking a student's own code, and the progress that follows from it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::course::{CourseFiles, Exercise, Points, Work};
use crate::runner::compile::{Builder, Tools};
use crate::runner::diagnosis::Signatures;
use crate::runner::links::Links;
use crate::runner::{ExerciseVerdict, Runner, Scope};
use crate::sandbox::Cancel;
use crate::text;

pub struct Checker {
    pub course_files: Arc<CourseFiles>,
    pub runner: Runner,
    signatures: Signatures,
    /// Changes with everything but the student's code that a verdict depends on.
    setting: String,
}

/// An exercise's verdict, and what helps to understand it.
#[derive(Clone, Debug)]
pub struct Check {
    pub verdict: ExerciseVerdict,
    pub standing: Standing,
    /// The first exercise that this one builds on and that is not done, if this one fails.
    pub unfinished_base: Option<String>,
    pub diagnoses: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub name: String,
    pub stage: Stage,
    /// What the visible rules that pass would earn.
    pub earned: Points,
    pub points: Points,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    NotStarted,
    DoesNotCompile,
    Started,
    Done,
}

/// The standing of several exercises, in the course's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress(pub Vec<Standing>);

/// A verdict in brief, remembered so that unchanged code is not tested again just for a progress bar.
#[derive(Serialize, Deserialize)]
struct Memo {
    code: String,
    stage: Stage,
    passed: usize,
    rules: usize,
}

impl Progress {
    pub fn earned(&self) -> Points {
        self.0.iter().map(|standing| standing.earned).sum()
    }

    pub fn points(&self) -> Points {
        self.0.iter().map(|standing| standing.points).sum()
    }

    pub fn unfinished(&self) -> impl Iterator<Item = &Standing> {
        self.0
            .iter()
            .filter(|standing| standing.stage != Stage::Done)
    }
}

impl Checker {
    pub fn new(course_files: Arc<CourseFiles>, tools: Arc<Tools>) -> Result<Checker> {
        Ok(Checker {
            setting: course_files.fingerprint() + &tools.fingerprint(),
            signatures: Signatures::load(&course_files.course.root)?,
            runner: Runner::new(Builder::for_own_code(Arc::clone(&course_files), tools)?),
            course_files,
        })
    }

    /// Lets another thread stop whatever this checker is running.
    pub fn cancel(&self) -> Cancel {
        self.runner.builder.cancel.clone()
    }

    /// Runs the tests of `exercises` now.
    pub fn check(
        &mut self,
        work: &Work,
        exercises: &[&Exercise],
        scope: Scope,
    ) -> Result<Vec<Check>> {
        let course_files = Arc::clone(&self.course_files);
        let links = Links::find(&course_files, work);
        let verdicts = self.runner.run(work, &links, exercises, scope)?;
        let standings: Vec<_> = exercises
            .iter()
            .zip(&verdicts)
            .map(|(e, verdict)| self.remember(work, &links, e, verdict))
            .collect();
        let mut checks = Vec::new();
        for ((exercise, verdict), standing) in exercises.iter().zip(verdicts).zip(standings) {
            let mut check = Check {
                verdict,
                standing,
                unfinished_base: None,
                diagnoses: Vec::new(),
            };
            if check.verdict.first_failure().is_some() {
                let bases = course_files
                    .course
                    .exercises
                    .iter()
                    .filter(|e| exercise.builds_on.contains(&e.name));
                let bases = self.progress_with(work, &links, &bases.collect::<Vec<_>>())?;
                check.unfinished_base = bases.unfinished().next().map(|base| base.name.clone());
                if check.unfinished_base.is_none() {
                    check.diagnoses = self.signatures.diagnose(&check.verdict);
                }
            }
            checks.push(check);
        }
        Ok(checks)
    }

    /// Where `exercises` stand. It tests only those whose code has changed.
    pub fn progress(&mut self, work: &Work, exercises: &[&Exercise]) -> Result<Progress> {
        self.progress_with(work, &Links::find(&self.course_files, work), exercises)
    }

    /// The first exercise that is not done. It tests no more than it must to find that one.
    pub fn first_unfinished(&mut self, work: &Work) -> Result<Option<Exercise>> {
        let course_files = Arc::clone(&self.course_files);
        let links = Links::find(&course_files, work);
        let mut candidates = Vec::new();
        for exercise in &course_files.course.exercises {
            candidates.push(exercise);
            if self
                .recall(work, &links, exercise)
                .is_some_and(|known| known.stage != Stage::Done)
            {
                break;
            }
        }
        let progress = self.progress_with(work, &links, &candidates)?;
        let first = progress.unfinished().next();
        first
            .map(|standing| course_files.course.exercise(&standing.name).cloned())
            .transpose()
    }

    /// The exercise to go on with: `last`, which the student worked on before, if it is not done; or
    /// else the first unfinished one in its track, or in the course.
    pub fn current(&mut self, work: &Work, last: Option<&str>) -> Result<Option<Exercise>> {
        let course_files = Arc::clone(&self.course_files);
        if let Some(last) = last.and_then(|name| course_files.course.exercise(name).ok()) {
            let track = course_files
                .course
                .assignments
                .iter()
                .find(|track| track.exercises.contains(&last.name));
            let track = course_files
                .course
                .exercises_of(track.map(|track| track.name.as_str()))?;
            let progress = self.progress(work, &track)?;
            let same = progress
                .unfinished()
                .find(|standing| standing.name == last.name);
            if let Some(standing) = same.or(progress.unfinished().next()) {
                return course_files
                    .course
                    .exercise(&standing.name)
                    .cloned()
                    .map(Some);
            }
        }
        self.first_unfinished(work)
    }

    /// What clippy says of the exercise's file, each remark as it wrote it.
    pub fn advice(&mut self, work: &Work, exercise: &Exercise) -> Result<Vec<String>> {
        let needed =
            Links::find(&self.course_files, work).needed(&self.course_files, work, &[exercise]);
        let remarks = self.runner.builder.warnings(&needed)?.into_iter();
        let here = remarks.filter(|remark| {
            remark
                .place
                .as_ref()
                .is_some_and(|at| at.path == exercise.work_path())
        });
        Ok(here.map(|remark| remark.text).collect())
    }

    fn progress_with(
        &mut self,
        work: &Work,
        links: &Links,
        exercises: &[&Exercise],
    ) -> Result<Progress> {
        let mut standings: Vec<_> = exercises
            .iter()
            .map(|e| self.recall(work, links, e))
            .collect();
        let stale = exercises
            .iter()
            .zip(&standings)
            .filter(|(_, known)| known.is_none());
        let stale: Vec<&Exercise> = stale.map(|(exercise, _)| *exercise).collect();
        let verdicts = self.runner.run(work, links, &stale, Scope::Quick)?;
        let unknown = standings.iter_mut().filter(|known| known.is_none());
        for ((standing, exercise), verdict) in unknown.zip(stale).zip(&verdicts) {
            *standing = Some(self.remember(work, links, exercise, verdict));
        }
        Ok(Progress(standings.into_iter().flatten().collect()))
    }

    /// The standing, if it is known without running anything.
    fn recall(&self, work: &Work, links: &Links, exercise: &Exercise) -> Option<Standing> {
        if self.course_files.is_untouched(work, exercise) {
            return Some(standing(exercise, Stage::NotStarted, 0, 1));
        }
        let memo: Memo =
            serde_json::from_slice(&std::fs::read(self.memo_path(exercise)).ok()?).ok()?;
        let is_current = memo.code == self.code_fingerprint(work, links, exercise);
        is_current.then(|| standing(exercise, memo.stage, memo.passed, memo.rules))
    }

    fn remember(
        &self,
        work: &Work,
        links: &Links,
        exercise: &Exercise,
        verdict: &ExerciseVerdict,
    ) -> Standing {
        let visible = || verdict.rules.iter().filter(|rule| !rule.hidden);
        let (passed, rules) = (
            visible().filter(|rule| rule.passed()).count(),
            visible().count(),
        );
        let stage = if passed == rules {
            Stage::Done
        } else if self.course_files.is_untouched(work, exercise) {
            Stage::NotStarted
        } else if verdict.compile_failure.is_some() {
            Stage::DoesNotCompile
        } else {
            Stage::Started
        };
        let memo = Memo {
            code: self.code_fingerprint(work, links, exercise),
            stage,
            passed,
            rules,
        };
        // A memo that is lost or torn only costs a run, so it is not worth an error or a sync.
        if let Ok(json) = serde_json::to_vec(&memo) {
            let _ = std::fs::write(self.memo_path(exercise), json);
        }
        standing(exercise, stage, passed, rules)
    }

    fn code_fingerprint(&self, work: &Work, links: &Links, exercise: &Exercise) -> String {
        let needed = links.needed(&self.course_files, work, &[exercise]);
        text::fingerprint(
            needed
                .iter()
                .flat_map(|(name, source)| [name, source])
                .chain([&self.setting]),
        )
    }

    fn memo_path(&self, exercise: &Exercise) -> PathBuf {
        self.runner
            .builder
            .shared_folder()
            .join(format!("{}.json", exercise.name))
    }
}

fn standing(exercise: &Exercise, stage: Stage, passed: usize, rules: usize) -> Standing {
    Standing {
        name: exercise.name.clone(),
        stage,
        earned: exercise.points.share(passed, rules),
        points: exercise.points,
    }
}
