//! The thread that compiles and tests. It lasts as long as watch mode, as its child processes are
//! killed when it ends.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::focus::Focus;
use super::requests::{Request, RequestQueue, SavedFiles, Step};
use super::view::{Activity, SendChange, View};
use crate::course::{CourseFiles, Exercise, Work};
use crate::runner::Scope;
use crate::runner::compile::{ShowWait, Toolchain, Tools, Wait};
use crate::sandbox::Cancelled;
use crate::student::{Checker, Progress, Route, State, further_practice, goal_of};

struct Worker<'a> {
    requests: &'a RequestQueue,
    send: SendChange,
    files: Option<SavedFiles>,
    /// The code of the last save that could be read.
    last_work: Option<Work>,
    checker: Option<Checker>,
    focus: Focus,
    /// The move that the student has asked for. It stays set until the next exercise is found, as a save can
    /// interrupt the search.
    step: Option<Step>,
    /// Whether to skip warm-ups, if the student has chosen since watch mode started. In a read-only folder the
    /// choice is stored nowhere else.
    skips_warm_ups: Option<bool>,
    progress: Progress,
}

/// Serves requests until one says to quit.
pub fn run(requests: &RequestQueue, send: SendChange) {
    let mut worker = Worker {
        requests,
        send,
        files: None,
        last_work: None,
        checker: None,
        focus: Focus::default(),
        step: None,
        skips_warm_ups: None,
        progress: Progress::default(),
    };
    loop {
        for request in requests.take_all() {
            match request {
                Request::Saved(files) => worker.on_save(files),
                Request::Rerun => {}
                Request::Go(step) => worker.on_step(step),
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
            Err(error) => {
                // After an error, such as a missing compiler, the next run sets everything up again.
                worker.checker = None;
                worker.show(move |view| view.show_error(&error));
            }
        }
    }
}

impl Worker<'_> {
    fn show(&self, change: impl FnOnce(&mut View) + Send + 'static) {
        (self.send)(Box::new(change));
    }

    fn on_step(&mut self, step: Step) {
        self.step = Some(step);
        match step {
            Step::Next => {}
            Step::PastWarmUps => self.skips_warm_ups = Some(true),
            Step::BackToWarmUps => self.skips_warm_ups = Some(false),
        }
    }

    fn on_save(&mut self, files: SavedFiles) {
        self.show(View::note_save);
        if let Ok((course_files, work)) = &files
            && let Some(before) = self.last_work.replace(work.clone())
        {
            // An untouched warm-up may have just come with `update`, so a change to it must not move the focus.
            let exercises = course_files.course.exercises.iter();
            let exercises =
                exercises.filter(|it| !(it.practice && course_files.is_untouched(work, it)));
            let changed = exercises.filter(|it| !it.files_in(&before).eq(it.files_in(work)));
            let changed: Vec<&str> = changed.map(|it| it.name.as_str()).collect();
            self.focus.follow_save(&changed, &self.progress);
        }
        self.files = Some(files);
    }

    fn run_once(&mut self) -> Result<()> {
        let Some(files) = self.files.clone() else {
            return Ok(());
        };
        let (course_files, work) = files.map_err(anyhow::Error::msg)?;
        // Dropping an outdated checker frees its build folder for the new one.
        let is_current = |it: &Checker| Arc::ptr_eq(&it.course_files, &course_files);
        let mut checker = match self.checker.take().filter(is_current) {
            Some(mut checker) => {
                checker.set_work(work);
                checker
            }
            None => self.new_checker(course_files, work)?,
        };
        let result = self.check(&mut checker);
        self.checker = Some(checker);
        result
    }

    fn new_checker(&self, course_files: Arc<CourseFiles>, work: Work) -> Result<Checker> {
        let send = Arc::clone(&self.send);
        let show_wait: ShowWait = Arc::new(move |wait| {
            let text = match wait {
                Wait::For(text) => Some(text.to_string()),
                Wait::Over => None,
            };
            send(Box::new(|view| view.building = text));
        });
        let toolchain = Toolchain::find(&course_files.course.root)?;
        let tools = Tools::new(course_files, toolchain, show_wait)?;
        let mut checker = Checker::new(&tools, Scope::Quick, work)?;
        checker.builder.cancel = self.requests.cancel.clone();
        Ok(checker)
    }

    /// Tests the exercise in focus, and updates the view. The verdict is sent first, as the student is waiting for
    /// it, and a new save may cancel the rest.
    fn check(&mut self, checker: &mut Checker) -> Result<()> {
        let course_files = Arc::clone(&checker.course_files);
        if let Some(step) = self.step {
            self.take_step(step, checker)?;
            self.step = None;
        }
        let skips = self.state(&course_files).skips_warm_ups;
        self.show(move |view| view.skips_warm_ups = skips);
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
        let own_tests = checker.own_tests(&exercise)?;
        self.show(|view| view.own_tests = own_tests);
        let progress = checker.progress()?;
        self.progress = progress.clone();
        self.show(|view| view.progress = progress);
        if passed {
            let tips = checker.clippy_tips(&exercise)?;
            self.show(|view| view.clippy_tips = tips);
        }
        Ok(())
    }

    /// The stored state, with the choices made in watch mode on top.
    fn state(&self, course_files: &CourseFiles) -> State {
        let mut state = State::load(&course_files.course);
        state.current = self.focus.current.clone();
        state.skips_warm_ups = self.skips_warm_ups.unwrap_or(state.skips_warm_ups);
        state
    }

    fn take_step(&mut self, step: Step, checker: &mut Checker) -> Result<()> {
        let course_files = Arc::clone(&checker.course_files);
        let (course, state) = (&course_files.course, self.state(&course_files));
        State::update_if_possible(course, |it| it.skips_warm_ups = state.skips_warm_ups);
        self.progress = checker.progress()?;
        let route = Route::new(&course_files, &checker.work, &state);
        let current = state.current.as_deref().unwrap_or_default();
        let choices = match step {
            Step::Next if self.progress.is_unfinished(current) => route.after_skipping(),
            Step::Next => [route.after_finishing(), further_practice(course)].concat(),
            Step::PastWarmUps => route.resumed(),
            Step::BackToWarmUps => {
                let exercise = course.exercise(current).ok();
                let aim = exercise.and_then(|it| goal_of(course, it));
                State::update_if_possible(course, |it| it.aim = aim.map(String::from));
                route.back_to_warm_ups()
            }
        };
        if let Some(next) = self.progress.first_unfinished(&choices) {
            self.focus.choose(&next.name);
        }
        Ok(())
    }

    /// The exercise in focus. At the start, that is where the student left off.
    fn current(&mut self, checker: &mut Checker) -> Result<Exercise> {
        let course = &Arc::clone(&checker.course_files).course;
        let named = |name: Option<String>| course.exercise(&name?).ok();
        let exercise = match named(self.focus.current.clone()) {
            Some(exercise) => return Ok(exercise.clone()),
            None => named(checker.resume()?),
        };
        // With nothing to resume, the course is finished. Show the last exercise with points that was checked, or
        // else the course's last. Practice is passed over, as it may well be unfinished.
        let last = named(State::load(course).current).into_iter();
        let mut last = last.chain(course.exercises.iter().rev());
        let exercise = exercise.or(last.find(|it| !it.practice));
        let exercise = exercise.or(course.exercises.last());
        let exercise = exercise.context("this course has no exercises.")?;
        self.focus.choose(&exercise.name);
        Ok(exercise.clone())
    }
}
