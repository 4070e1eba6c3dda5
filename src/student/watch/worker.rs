//! The thread that compiles and tests. It lasts as long as watch mode, as its child processes are
//! killed when it ends.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::focus::Focus;
use super::requests::{Request, RequestQueue, SavedFiles};
use crate::course::{CourseFiles, Exercise, Work};
use crate::runner::Scope;
use crate::runner::compile::{Toolchain, Tools};
use crate::sandbox::Cancelled;
use crate::student::{CheckedExercise, Checker, Progress, State};

/// What the worker tells the view, in the order of a run.
pub enum WorkerEvent {
    Started,
    /// The progress of a long build, or an empty text once it is over.
    Building(String),
    Checking(Arc<CourseFiles>, Exercise),
    /// This finished exercise was changed and passes, so the previous one is current again.
    StillPasses(String),
    Verdict(CheckedExercise),
    Warnings(Vec<String>),
    Progress(Progress),
    ClippyTips(Vec<String>),
    Finished,
    Failed(String),
}

struct Worker<'a> {
    requests: &'a RequestQueue,
    send: Arc<dyn Fn(WorkerEvent) + Send + Sync>,
    files: Option<SavedFiles>,
    /// The code of the last save that could be read.
    last_work: Option<Work>,
    checker: Option<Checker<'static>>,
    focus: Focus,
    /// Stays set until the next exercise is found, as a save can interrupt the search.
    wants_next: bool,
    progress: Progress,
}

/// Serves requests until one says to quit.
pub fn run(requests: &RequestQueue, send: impl Fn(WorkerEvent) + Send + Sync + 'static) {
    let mut worker = Worker {
        requests,
        send: Arc::new(send),
        files: None,
        last_work: None,
        checker: None,
        focus: Focus::default(),
        wants_next: false,
        progress: Progress::default(),
    };
    loop {
        for request in requests.take_all() {
            match request {
                Request::Saved(files) => worker.on_save(files),
                Request::Rerun => {}
                Request::Next => worker.wants_next = true,
                Request::Choose(name) => worker.focus.choose(&name),
                Request::Quit => return,
            }
        }
        (worker.send)(WorkerEvent::Started);
        match worker.run_once() {
            Ok(()) => (worker.send)(WorkerEvent::Finished),
            Err(error) if Cancelled::caused(&error) => {}
            Err(error) => (worker.send)(WorkerEvent::Failed(format!("{error:#}"))),
        }
    }
}

impl Worker<'_> {
    fn on_save(&mut self, files: SavedFiles) {
        if let Ok((course_files, work)) = &files
            && let Some(before) = self.last_work.replace(work.clone())
        {
            let exercises = course_files.course.exercises.iter();
            let mut changed: Vec<&str> = exercises.map(|it| it.name.as_str()).collect();
            changed.retain(|&name| before.get(name) != work.get(name));
            self.focus.follow_save(&changed, &self.progress);
        }
        self.files = Some(files);
    }

    fn run_once(&mut self) -> Result<()> {
        let Some(files) = self.files.clone() else {
            return Ok(());
        };
        let (course_files, work) = files.map_err(anyhow::Error::msg)?;
        let mut checker = match self.checker.take() {
            Some(mut checker) if Arc::ptr_eq(&checker.course_files, &course_files) => {
                checker.set_work(work);
                checker
            }
            outdated => {
                // This frees its build folder for the new one.
                drop(outdated);
                self.new_checker(course_files, work)?
            }
        };
        let result = self.check(&mut checker);
        // After an error, such as a missing compiler, the next run sets everything up again.
        if result.as_ref().err().is_none_or(Cancelled::caused) {
            self.checker = Some(checker);
        }
        result
    }

    fn new_checker(&self, course_files: Arc<CourseFiles>, work: Work) -> Result<Checker<'static>> {
        let send = Arc::clone(&self.send);
        let on_progress = move |text: &str| send(WorkerEvent::Building(text.to_string()));
        let toolchain = Toolchain::find(&course_files.course.root)?;
        let tools = Arc::new(Tools::new(&course_files, toolchain, on_progress)?);
        let mut checker = Checker::new(course_files, tools, Scope::Quick, work)?;
        checker.runner.builder.cancel = self.requests.cancel.clone();
        Ok(checker)
    }

    /// The verdict is sent first, as the student waits for it and a new save may cancel the rest.
    fn check(&mut self, checker: &mut Checker) -> Result<()> {
        let (course_files, send) = (Arc::clone(&checker.course_files), Arc::clone(&self.send));
        if self.wants_next {
            self.progress = checker.progress()?;
            let assignments = &course_files.course.assignments;
            self.focus.go_to_next(&self.progress, assignments);
            self.wants_next = false;
        }
        let (exercise, checked) = loop {
            let exercise = self.current(checker)?;
            send(WorkerEvent::Checking(
                course_files.clone(),
                exercise.clone(),
            ));
            let checked = checker.check(&[&exercise])?.remove(0);
            if !(checked.verdict.passed() && self.focus.go_back()) {
                break (exercise, checked);
            }
            send(WorkerEvent::StillPasses(exercise.name));
        };
        let passed = checked.verdict.passed();
        send(WorkerEvent::Verdict(checked));

        State::set_current(&course_files.course, &exercise);
        send(WorkerEvent::Warnings(checker.warnings(&[&exercise])?));
        self.progress = checker.progress()?;
        send(WorkerEvent::Progress(self.progress.clone()));
        if passed {
            send(WorkerEvent::ClippyTips(checker.clippy_tips(&exercise)?));
        }
        Ok(())
    }

    /// The exercise in focus. At the start, that is where the student left off.
    fn current(&mut self, checker: &mut Checker) -> Result<Exercise> {
        let course = &Arc::clone(&checker.course_files).course;
        let named = |name: Option<String>| course.exercise(&name?).ok();
        let exercise = match named(self.focus.current.clone()) {
            Some(exercise) => return Ok(exercise.clone()),
            None => named(checker.resume()?.or(State::load(course).current)),
        };
        let exercise = exercise.or(course.exercises.last());
        let exercise = exercise.context("this course has no exercises.")?;
        self.focus.choose(&exercise.name);
        Ok(exercise.clone())
    }
}
