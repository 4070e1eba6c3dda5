//! Testing a student's own code. Progress is computed from the code, and cached by a hash of it.

use std::collections::BTreeMap;
use std::fs;
use std::iter::zip;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Completion, ExerciseProgress, Progress, Route, State, hints, warnings};
use crate::course::{CourseFiles, Exercise, Points, Work};
use crate::explain::diagnosis::Signatures;
use crate::explain::{self, differences};
use crate::runner::compile::{Builder, Owner, Tools};
use crate::runner::links::Links;
use crate::runner::{self, Culprit, ExerciseVerdict, RuleVerdict, Scope};
use crate::text;
use crate::ui::Lines;

/// Tests one state of a student's work, and explains the verdicts.
pub struct Checker {
    pub course_files: Arc<CourseFiles>,
    pub(super) builder: Builder,
    scope: Scope,
    /// A hash of all that a verdict depends on, apart from the student's code.
    setup_hash: String,
    pub(super) work: Work,
    links: Links,
    /// The verdict of each exercise that has been tested with this `work`, so that none is built twice.
    verdicts: BTreeMap<String, ExerciseVerdict>,
}

/// An exercise's verdict, and what helps to understand it.
pub struct CheckedExercise {
    pub verdict: ExerciseVerdict,
    pub progress: ExerciseProgress,
    /// If this exercise fails: an unfinished one that it builds on.
    pub unfinished_base: Option<String>,
    /// Whether the first failure is a panic or a `todo!` in the file of `unfinished_base`.
    pub fails_in_base: bool,
    /// A sentence for each known mistake that was found. The one behind the first failure comes first.
    pub diagnoses: Vec<String>,
    /// The known mistake behind the first failure.
    pub diagnosis: Option<String>,
    /// How the values of the first failure differ. It is empty if there is a `diagnosis`.
    pub observations: Vec<String>,
    /// The function whose own hints fit the failure.
    pub failing_function: Option<String>,
    /// Whether the exercise is still its stub, and that stub is meant not to compile. Mending it is then the task.
    pub starts_broken: bool,
    /// The untouched warm-ups that the student has passed over. It is empty once this exercise is started.
    pub missed_warm_ups: Vec<String>,
}

impl Checker {
    pub fn new(tools: &Arc<Tools>, scope: Scope, work: Work) -> Result<Self> {
        let course_files = Arc::clone(&tools.course_files);
        Ok(Checker {
            setup_hash: course_files.fingerprint() + &tools.fingerprint(),
            builder: Builder::new(tools, Owner::User)?,
            links: Links::find(&course_files, &work),
            verdicts: BTreeMap::new(),
            course_files,
            scope,
            work,
        })
    }

    pub fn set_work(&mut self, work: Work) {
        self.links = Links::find(&self.course_files, &work);
        self.verdicts.clear();
        self.work = work;
    }

    /// Tests `exercises`, whatever the cache says of them.
    pub fn check(&mut self, exercises: &[&Exercise]) -> Result<Vec<CheckedExercise>> {
        self.run_tests(exercises)?;
        exercises.iter().map(|it| self.explain(it)).collect()
    }

    fn explain(&mut self, exercise: &Exercise) -> Result<CheckedExercise> {
        let starts_broken = self.starts_broken(exercise)?;
        let verdict = self.verdicts[&exercise.name].clone();
        let (course_files, work) = (&self.course_files, &self.work);
        let mut checked = CheckedExercise {
            failing_function: hints::failing_function(course_files, work, exercise, &verdict),
            starts_broken,
            missed_warm_ups: self.missed_warm_ups(exercise),
            verdict,
            progress: self.tested_progress(exercise),
            unfinished_base: None,
            fails_in_base: false,
            diagnoses: Vec::new(),
            diagnosis: None,
            observations: Vec::new(),
        };
        let Some((rule, case, failure)) = checked.verdict.first_failure() else {
            return Ok(checked);
        };
        let bases = self.progress_where(|it| exercise.builds_on.contains(&it.name))?;
        let course = &self.course_files.course;
        let is_in = |base: &Exercise| failure.place.iter().any(|it| it.path == base.work_path());
        let at_fault = (bases.unfinished()).find(|name| course.exercise(name).is_ok_and(is_in));
        let base = at_fault.or(bases.unfinished().next());
        checked.unfinished_base = base.map(String::from);
        checked.fails_in_base = at_fault.is_some();
        if base.is_none() && checked.verdict.rules.iter().any(RuleVerdict::is_wrong) {
            let found =
                Signatures::load_for(&course.root, &exercise.name)?.diagnose(&checked.verdict);
            (checked.diagnoses, checked.diagnosis) = (found.all(), found.of(rule, case));
        }
        if checked.diagnosis.is_none() {
            checked.observations.extend(differences::observe(failure));
        }
        Ok(checked)
    }

    /// Works out [`CheckedExercise::starts_broken`]. `exercise` must have been tested.
    fn starts_broken(&mut self, exercise: &Exercise) -> Result<bool> {
        let failure = self.verdicts[&exercise.name].compile_failure.as_ref();
        let is_its_own = match failure.map(|it| &it.culprit) {
            Some(Culprit::Exercise { name }) => *name == exercise.name,
            Some(Culprit::ChangedInterface) => true,
            _ => false,
        };
        let stubs = &self.course_files.stubs;
        let is_as_given = |work: Work| work.iter().all(|(key, text)| stubs.get(key) == Some(text));
        let needed = self.links.needed(&[exercise]);
        if !is_its_own || !is_as_given(exercise.part_of(&needed)) {
            return Ok(false);
        } else if is_as_given(needed) {
            return Ok(true);
        }
        // The error may come from the student's work on an exercise that this one builds on, so try the stubs alone.
        let stubs = Links::find(&self.course_files, &Work::new());
        let verdicts = runner::run(&mut self.builder, &stubs, &[exercise], self.scope)?;
        Ok(verdicts.iter().any(|it| it.compile_failure.is_some()))
    }

    fn missed_warm_ups(&self, exercise: &Exercise) -> Vec<String> {
        let is_untouched = |it: &&Exercise| self.course_files.is_untouched(&self.work, it);
        if !is_untouched(&exercise) {
            return Vec::new();
        }
        let mut state = State::load(&self.course_files.course);
        state.current = Some(exercise.name.clone());
        let earlier = Route::new(&self.course_files, &self.work, &state).leading_to(exercise);
        let missed = earlier.into_iter().filter(is_untouched);
        missed.map(|it| it.name.clone()).collect()
    }

    pub fn progress(&mut self) -> Result<Progress> {
        self.progress_where(|_| true)
    }

    /// The progress of the wanted exercises. Only those that the cache has no current result for are tested.
    pub fn progress_where(&mut self, is_wanted: impl Fn(&Exercise) -> bool) -> Result<Progress> {
        let course_files = Arc::clone(&self.course_files);
        let mut wanted = Vec::from_iter(&course_files.course.exercises);
        wanted.retain(|it| is_wanted(it));
        let cached: Vec<_> = wanted.iter().map(|it| self.cached_progress(it)).collect();
        let changed = zip(&wanted, &cached).filter(|(_, cached)| cached.is_none());
        self.run_tests(&changed.map(|(exercise, _)| *exercise).collect::<Vec<_>>())?;
        let row = |(exercise, cached): (_, Option<_>)| {
            cached.unwrap_or_else(|| self.tested_progress(exercise))
        };
        Ok(Progress(zip(wanted, cached).map(row).collect()))
    }

    /// The name of the first exercise that is not done, leaving out the warm-ups that were passed over.
    pub fn first_unfinished(&mut self) -> Result<Option<String>> {
        self.first_unfinished_of(|route| route.offered)
    }

    /// The name of the exercise to go on with: the one last worked on if it is not done, or else the
    /// first unfinished one in its assignment, or in the course.
    pub fn resume(&mut self) -> Result<Option<String>> {
        self.first_unfinished_of(|route| route.resumed())
    }

    fn first_unfinished_of(&mut self, way: fn(Route) -> Vec<&Exercise>) -> Result<Option<String>> {
        let course_files = Arc::clone(&self.course_files);
        let state = State::load(&course_files.course);
        let choices = &way(Route::new(&course_files, &self.work, &state));
        // Nothing after an exercise that is known to be unfinished needs testing.
        let mut candidates = Vec::new();
        for exercise in choices {
            candidates.push(&exercise.name);
            let cached = self.cached_progress(exercise);
            if cached.is_some_and(|it| it.completion != Completion::Done) {
                break;
            }
        }
        let progress = self.progress_where(|it| candidates.contains(&&it.name))?;
        Ok(progress.first_unfinished(choices).map(|it| it.name.clone()))
    }

    /// What the grader will not see of the student's folder, as far as it concerns `exercises`.
    pub fn warnings(&self, exercises: &[&Exercise]) -> Result<Vec<String>> {
        warnings::find(&self.course_files, &self.work, &self.links, exercises)
    }

    /// The verdict of the student's own tests in `exercise`, which must have been checked.
    pub fn own_tests(&mut self, exercise: &Exercise) -> Result<Option<ExerciseVerdict>> {
        if self.verdicts[&exercise.name].compile_failure.is_some() {
            return Ok(None);
        }
        let mut own = runner::own_tests::run(&mut self.builder, &self.links, exercise)?;
        if let Some(failure) = own.as_mut().and_then(|it| it.compile_failure.as_mut()) {
            explain::add_tip(failure);
        }
        Ok(own)
    }

    pub fn clippy_tips(&mut self, exercise: &Exercise) -> Result<Vec<Lines>> {
        let findings = self.builder.lint(&self.links.needed(&[exercise]), &[])?;
        let (files, course) = (exercise.tree_in(&self.work), &self.course_files.course);
        explain::style_tips::choose(&findings, &files, course, exercise)
    }

    /// Gives each of `exercises` an entry in `verdicts`.
    fn run_tests(&mut self, exercises: &[&Exercise]) -> Result<()> {
        let mut untested = exercises.to_vec();
        untested.retain(|it| !self.verdicts.contains_key(&it.name));
        if untested.is_empty() {
            return Ok(());
        }
        let verdicts = runner::run(&mut self.builder, &self.links, &untested, self.scope)?;
        for (exercise, mut verdict) in untested.into_iter().zip(verdicts) {
            explain::annotate(&mut verdict, exercise, &self.course_files, &self.links);
            self.verdicts.insert(exercise.name.clone(), verdict);
            // The cache is for the visible tests. A hidden one that does not compile would spoil their progress.
            if matches!(self.scope, Scope::Quick | Scope::Visible) {
                let entry = (self.cache_key(exercise), self.tested_progress(exercise));
                // A lost or damaged entry only costs a run, so it is not worth an error or a sync.
                let _ = fs::write(self.cache_file(exercise), serde_json::to_vec(&entry)?);
            }
        }
        Ok(())
    }

    /// The progress that the verdict of `exercise` shows. It must have been tested.
    fn tested_progress(&self, exercise: &Exercise) -> ExerciseProgress {
        let verdict = &self.verdicts[&exercise.name];
        let passes = verdict.rules.iter().all(|it| it.hidden || it.passed());
        let completion = if passes && verdict.compile_failure.is_none() {
            Completion::Done
        } else if self.course_files.is_untouched(&self.work, exercise) {
            Completion::NotStarted
        } else if verdict.compile_failure.is_some() {
            Completion::DoesNotCompile
        } else {
            Completion::Started
        };
        let earned = match completion {
            Completion::NotStarted => Points::ZERO,
            _ => verdict.earned(exercise, |rule| !rule.hidden),
        };
        ExerciseProgress::new(exercise, completion, earned)
    }

    /// The progress of `exercise`, if it is known without running tests: the exercise is untouched, or its cache
    /// entry is current.
    fn cached_progress(&self, exercise: &Exercise) -> Option<ExerciseProgress> {
        if self.course_files.is_untouched(&self.work, exercise) {
            let untested = ExerciseProgress::new(exercise, Completion::NotStarted, Points::ZERO);
            return Some(untested);
        }
        let entry = fs::read(self.cache_file(exercise)).ok()?;
        let (key, progress): (String, _) = serde_json::from_slice(&entry).ok()?;
        (key == self.cache_key(exercise)).then_some(progress)
    }

    fn cache_key(&self, exercise: &Exercise) -> String {
        let needed = self.links.needed(&[exercise]);
        let code = needed.iter().flat_map(|(name, source)| [name, source]);
        text::fingerprint(code.chain([&self.setup_hash, &exercise.points.to_string()]))
    }

    fn cache_file(&self, exercise: &Exercise) -> PathBuf {
        let folder = self.builder.shared_folder();
        folder.join(format!("{}.json", exercise.name))
    }
}
