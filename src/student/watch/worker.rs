//! The thread that compiles and tests. It lives as long as watch mode, as its children die with it.

use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, anyhow};

use super::focus::Focus;
use super::inbox::{Files, Inbox, Order};
use crate::course::{CourseFiles, Exercise, Work};
use crate::runner::Scope;
use crate::runner::compile::{Toolchain, Tools};
use crate::sandbox::Cancelled;
use crate::student::{self, Check, Checker, Progress, State};

/// What the worker has found out, in the order in which it does.
pub enum Update {
    Began,
    /// How far a long build is. It is over when the text is empty.
    Building(String),
    Checking(Arc<CourseFiles>, Exercise),
    /// This finished exercise was changed and passes, so the one before it is current again.
    StillPasses(String),
    Verdict(Check),
    Warnings(Vec<String>),
    Progress(Progress),
    Advice(Vec<String>),
    Ended,
    Failed(String),
}

struct Worker {
    inbox: Inbox,
    tell: Arc<dyn Fn(Update) + Send + Sync>,
    /// The last that could be read.
    files: Option<Files>,
    unreadable: Option<String>,
    checker: Option<Checker>,
    focus: Focus,
    /// Kept here until it is done, as a save can interrupt the search for the next exercise.
    wants_next: bool,
    progress: Progress,
}

pub fn start(inbox: Inbox, tell: impl Fn(Update) + Send + Sync + 'static) -> Result<()> {
    let worker = Worker {
        inbox,
        tell: Arc::new(tell),
        files: None,
        unreadable: None,
        checker: None,
        focus: Focus::default(),
        wants_next: false,
        progress: Progress::default(),
    };
    // As much as a main thread has, for parsing deeply nested code.
    let thread = thread::Builder::new().stack_size(8 << 20);
    thread
        .spawn(|| worker.serve())
        .map(drop)
        .context("cannot start a thread")
}

impl Worker {
    fn serve(mut self) {
        loop {
            for order in self.inbox.take() {
                match order {
                    Order::Saved(Ok(files)) => self.note_save(files),
                    Order::Saved(Err(why)) => self.unreadable = Some(why),
                    Order::Rerun => {}
                    Order::Next => self.wants_next = true,
                    Order::Choose(name) => self.focus.choose(&name),
                    Order::Quit => return,
                }
            }
            (self.tell)(Update::Began);
            match self.run() {
                Ok(()) => (self.tell)(Update::Ended),
                Err(error) if Cancelled::caused(&error) => {}
                Err(error) => (self.tell)(Update::Failed(format!("{error:#}"))),
            }
        }
    }

    fn note_save(&mut self, files: Files) {
        if let Some(before) = &self.files {
            let names = files
                .course_files
                .course
                .exercises
                .iter()
                .map(|e| e.name.as_str());
            let changed = names.filter(|&name| before.work.get(name) != files.work.get(name));
            self.focus
                .follow_save(&changed.collect::<Vec<_>>(), &self.progress);
        }
        self.files = Some(files);
        self.unreadable = None;
    }

    fn run(&mut self) -> Result<()> {
        if let Some(why) = &self.unreadable {
            return Err(anyhow!("{why}"));
        }
        let Some(Files { course_files, work }) = self.files.clone() else {
            return Ok(());
        };
        let kept = self
            .checker
            .take()
            .filter(|checker| Arc::ptr_eq(&checker.course_files, &course_files));
        let mut checker = kept.map_or_else(|| self.new_checker(course_files), Ok)?;
        let result = self.check(&mut checker, &work);
        // After a fault, such as a compiler that has gone, the next run starts from nothing.
        if result.as_ref().err().is_none_or(Cancelled::caused) {
            self.checker = Some(checker);
        }
        result
    }

    fn new_checker(&self, course_files: Arc<CourseFiles>) -> Result<Checker> {
        let tell = Arc::clone(&self.tell);
        let building = move |text: &str| tell(Update::Building(text.to_string()));
        let tools = Tools::new(
            &course_files,
            Toolchain::find(&course_files.course.root)?,
            building,
        )?;
        let checker = Checker::new(course_files, Arc::new(tools))?;
        self.inbox.interrupt_with(checker.cancel());
        Ok(checker)
    }

    /// The verdict comes first. All the rest can wait, and a new save may well cancel it.
    fn check(&mut self, checker: &mut Checker, work: &Work) -> Result<()> {
        let course_files = Arc::clone(&checker.course_files);
        let all = course_files.course.exercises_of(None)?;
        if self.wants_next {
            self.progress = checker.progress(work, &all)?;
            self.focus
                .go_on(&self.progress, &course_files.course.assignments);
            self.wants_next = false;
        }
        let (exercise, check) = loop {
            let exercise = self.current(checker, work)?;
            (self.tell)(Update::Checking(
                Arc::clone(&course_files),
                exercise.clone(),
            ));
            let check = checker.check(work, &[&exercise], Scope::Quick)?.remove(0);
            if !(check.verdict.passed() && self.focus.end_detour()) {
                break (exercise, check);
            }
            (self.tell)(Update::StillPasses(exercise.name));
        };
        let passed = check.verdict.passed();
        (self.tell)(Update::Verdict(check));

        // Only so that `patience hint` and the next start know, which a read-only folder can do without.
        let _ = State::update(&course_files.course, |state| {
            state.current = Some(exercise.name.clone())
        });
        (self.tell)(Update::Warnings(student::unseen_by_grader(
            &course_files,
            work,
            &[&exercise],
        )?));
        self.progress = checker.progress(work, &all)?;
        (self.tell)(Update::Progress(self.progress.clone()));
        if passed {
            (self.tell)(Update::Advice(checker.advice(work, &exercise)?));
        }
        Ok(())
    }

    /// The exercise in focus. At the start, that is where the student left off.
    fn current(&mut self, checker: &mut Checker, work: &Work) -> Result<Exercise> {
        let course_files = Arc::clone(&checker.course_files);
        let named =
            |name: &Option<String>| course_files.course.exercise(name.as_ref()?).ok().cloned();
        if let Some(exercise) = named(&self.focus.current) {
            return Ok(exercise);
        }
        let last = State::load(&course_files.course).current;
        let open = checker.current(work, last.as_deref())?;
        let exercise = open
            .or_else(|| named(&last))
            .or_else(|| course_files.course.exercises.last().cloned());
        let exercise = exercise.context("this course has no exercises.")?;
        self.focus.choose(&exercise.name);
        Ok(exercise)
    }
}
