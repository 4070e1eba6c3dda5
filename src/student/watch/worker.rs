//! The thread that compiles and tests. It lasts as long as watch mode, as its child processes are
//! killed when it ends.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::focus::Focus;
use super::requests::{Request, RequestQueue, SavedFiles};
use super::view::{Activity, View, ViewChange};
use crate::course::{CourseFiles, Exercise, Work};
use crate::runner::Scope;
use crate::runner::compile::{Toolchain, Tools};
use crate::sandbox::Cancelled;
use crate::student::{Checker, Progress, State};

struct Worker<'a> {
    requests: &'a RequestQueue,
    send: Arc<dyn Fn(ViewChange) + Send + Sync>,
    files: Option<SavedFiles>,
    /// The code of the last save that could be read.
    last_work: Option<Work>,
    checker: Option<Checker>,
    focus: Focus,
    /// Stays set until the next exercise is found, as a save can interrupt the search.
    wants_next: bool,
    progress: Progress,
}

/// Serves requests until one says to quit.
pub fn run(requests: &RequestQueue, send: impl Fn(ViewChange) + Send + Sync + 'static) {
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
        worker.show(|view| {
            view.activity = Activity::Checking;
            view.still_passes = None;
        });
        match worker.run_once() {
            Ok(()) => worker.show(|view| view.activity = Activity::Waiting),
            Err(error) if error.is::<Cancelled>() => {}
            Err(error) => worker.show(move |view| view.show_error(&error)),
        }
    }
}

impl Worker<'_> {
    fn show(&self, change: impl FnOnce(&mut View) + Send + 'static) {
        (self.send)(Box::new(change));
    }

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
        if result
            .as_ref()
            .err()
            .is_none_or(anyhow::Error::is::<Cancelled>)
        {
            self.checker = Some(checker);
        }
        result
    }

    fn new_checker(&self, course_files: Arc<CourseFiles>, work: Work) -> Result<Checker> {
        let send = Arc::clone(&self.send);
        let on_progress = move |text: &str| {
            let text = text.to_string();
            send(Box::new(|view| view.building = text));
        };
        let toolchain = Toolchain::find(&course_files.course.root)?;
        let tools = Tools::new(course_files, toolchain, on_progress)?;
        let mut checker = Checker::new(&tools, Scope::Quick, work)?;
        checker.builder.cancel = self.requests.cancel.clone();
        Ok(checker)
    }

    /// The verdict is sent first, as the student waits for it and a new save may cancel the rest.
    fn check(&mut self, checker: &mut Checker) -> Result<()> {
        let course_files = Arc::clone(&checker.course_files);
        if self.wants_next {
            self.progress = checker.progress()?;
            let assignments = &course_files.course.assignments;
            self.focus.go_to_next(&self.progress, assignments);
            self.wants_next = false;
        }
        let (exercise, checked) = loop {
            let exercise = self.current(checker)?;
            let current = (Arc::clone(&course_files), exercise.clone());
            self.show(|view| {
                view.current = Some(current);
                view.error = None;
            });
            let checked = checker.check(&[&exercise])?.remove(0);
            if !(checked.verdict.passed() && self.focus.go_back()) {
                break (exercise, checked);
            }
            self.show(|view| view.still_passes = Some(exercise.name));
        };
        let passed = checked.verdict.passed();
        self.show(|view| view.show_verdict(checked));

        State::set_current(&course_files.course, &exercise);
        let warnings = checker.warnings(&[&exercise])?;
        self.show(|view| view.warnings = warnings);
        let progress = checker.progress()?;
        self.progress = progress.clone();
        self.show(|view| view.progress = progress);
        if passed {
            let tips = checker.clippy_tips(&exercise)?;
            self.show(|view| view.clippy_tips = tips);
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
