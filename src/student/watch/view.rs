//! What watch mode has to say, and what the keys do to that.

use std::sync::Arc;

use ratatui::crossterm::event::KeyCode;

use super::inbox::Order;
use super::worker::Update;
use crate::course::{CourseFiles, Exercise};
use crate::student::{Check, Progress, State, words};
use crate::text;
use crate::ui::{Lines, Tone};

#[derive(Default)]
pub struct View {
    pub current: Option<(Arc<CourseFiles>, Exercise)>,
    pub activity: Activity,
    pub progress: Progress,
    /// The row under the cursor, while the list is open.
    pub list_row: Option<usize>,
    pub scroll: Scroll,
    building: String,
    error: Option<String>,
    still_passes: Option<String>,
    check: Option<Check>,
    warnings: Vec<String>,
    advice: Vec<String>,
    /// How many hints are on the screen, if they were asked for.
    hints: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Activity {
    #[default]
    Checking,
    /// The verdict is there, and the points and clippy's advice are to come.
    Counting,
    Waiting,
}

/// Drawing knows how long the text is, and keeps `top` within it.
#[derive(Default)]
pub struct Scroll {
    pub top: usize,
    pub page: usize,
}

pub enum Reaction {
    Redraw,
    Order(Order),
    Quit,
}

impl View {
    pub fn hear(&mut self, update: Update) {
        match update {
            Update::Began => {
                self.activity = Activity::Checking;
                self.still_passes = None;
            }
            Update::Building(text) => self.building = text,
            Update::Checking(course_files, exercise) => {
                self.error = None;
                self.current = Some((course_files, exercise));
            }
            Update::StillPasses(name) => self.still_passes = Some(name),
            Update::Verdict(check) => self.show(check),
            Update::Warnings(warnings) => self.warnings = warnings,
            Update::Progress(progress) => self.progress = progress,
            Update::Advice(advice) => self.advice = advice,
            Update::Ended => self.activity = Activity::Waiting,
            Update::Failed(error) => {
                self.activity = Activity::Waiting;
                self.error = Some(error);
                self.list_row = None;
                self.scroll.top = 0;
            }
        }
    }

    fn show(&mut self, check: Check) {
        let is_same = self
            .check
            .as_ref()
            .is_some_and(|old| old.verdict.name == check.verdict.name);
        if !is_same {
            self.warnings.clear();
        }
        if !is_same || check.verdict.passed() {
            self.hints = None;
        }
        let mut standings = self.progress.0.iter_mut();
        if let Some(standing) = standings.find(|standing| standing.name == check.verdict.name) {
            *standing = check.standing.clone();
        }
        self.activity = Activity::Counting;
        self.check = Some(check);
        self.advice.clear();
        self.scroll.top = 0;
    }

    pub fn press(&mut self, key: KeyCode) -> Reaction {
        let order = match (key, self.list_row) {
            (KeyCode::Char('q'), _) => return Reaction::Quit,
            (KeyCode::Char('r'), _) => Order::Rerun,
            (KeyCode::Char('n'), _) => Order::Next,
            (KeyCode::Enter, Some(row)) if row < self.progress.0.len() => {
                Order::Choose(self.progress.0[row].name.clone())
            }
            _ => {
                self.look_around(key);
                return Reaction::Redraw;
            }
        };
        self.list_row = None;
        Reaction::Order(order)
    }

    fn look_around(&mut self, key: KeyCode) {
        match (key, self.list_row) {
            (KeyCode::Char('h'), _) => self.show_another_hint(),
            (KeyCode::Char('l') | KeyCode::Esc, Some(_)) => self.list_row = None,
            (KeyCode::Char('l'), None) => {
                let current = self.current.as_ref().map(|(_, exercise)| &exercise.name);
                let mut names = self.progress.0.iter().map(|standing| &standing.name);
                self.list_row = Some(names.position(|name| Some(name) == current).unwrap_or(0));
            }
            (KeyCode::Esc, None) => self.hints = None,
            (_, Some(row)) => {
                let last = self.progress.0.len().saturating_sub(1);
                self.list_row = Some(moved(row, key, self.scroll.page).min(last));
            }
            (_, None) => self.scroll.top = moved(self.scroll.top, key, self.scroll.page),
        }
    }

    /// The first press brings back the hints that were read before, so as to give nothing away.
    fn show_another_hint(&mut self) {
        let Some((course_files, exercise)) = &self.current else {
            return;
        };
        let wanted = match self.hints {
            None => State::load(&course_files.course)
                .hints_seen(exercise)
                .len()
                .max(1),
            Some(shown) => shown + 1,
        };
        // In a read-only folder the hints are shown all the same.
        let _ = State::update(&course_files.course, |state| {
            if state.hints_seen(exercise).len() < wanted {
                state.uncover_hint(exercise);
            }
        });
        self.hints = Some(wanted.min(exercise.hints.len()));
        self.list_row = None;
        self.scroll.top = usize::MAX;
    }

    /// The text between the progress bar and the keys.
    pub fn page(&self) -> Lines {
        let mut lines = Lines::default();
        if let Some(error) = &self.error {
            lines.bad(format!("error: {error}"));
            lines.gap();
            lines.plain("Once that is mended, save a file or press r.");
            return lines;
        }
        if !self.building.is_empty() {
            lines.advice(&self.building);
            lines.gap();
        } else if self.check.is_none() {
            lines.faint("Compiling your code and its tests…");
        }
        if let Some(name) = &self.still_passes {
            lines.good(format!("✓ {name} still passes."));
            lines.gap();
        }
        if let Some(check) = &self.check {
            lines.append(words::check(check));
            lines.gap();
            if check.verdict.passed() {
                self.add_way_on(&mut lines);
            }
        }
        for warning in &self.warnings {
            lines.gap();
            lines.advice(format!("warning: {warning}"));
        }
        self.add_advice(&mut lines);
        if let (Some(shown), Some((_, exercise))) = (self.hints, &self.current) {
            lines.gap();
            let shown = shown.min(exercise.hints.len());
            lines.append(words::hints(exercise, &exercise.hints[..shown]));
        }
        while lines.0.pop_if(|line| line.text.is_empty()).is_some() {}
        lines
    }

    fn add_way_on(&self, lines: &mut Lines) {
        if self.progress.0.is_empty() || self.progress.unfinished().next().is_some() {
            return lines.heading("Press n for the next exercise.");
        }
        let points = self.progress.points();
        lines.good(format!(
            "♣ ♦ ♥ ♠  Every exercise passes: {points} points by the visible tests."
        ));
        lines.gap();
        lines.heading("Press q, and then:");
        lines.add_indented(
            Tone::Plain,
            "  ",
            "patience play      to play the game that you have written\n\
             patience submit    to make the file to hand in",
        );
    }

    fn add_advice(&self, lines: &mut Lines) {
        if !self.advice.is_empty() {
            let tips = text::count(self.advice.len(), "tip");
            lines.gap();
            lines.advice(format!(
                "Clippy has {tips} on style. Your points do not depend on that."
            ));
        }
        for remark in &self.advice {
            lines.gap();
            lines.plain(remark);
        }
    }
}

/// Where `key` takes a cursor that is at `row`. The caller knows where the end is.
fn moved(row: usize, key: KeyCode, page: usize) -> usize {
    match key {
        KeyCode::Up | KeyCode::Char('k') => row.saturating_sub(1),
        KeyCode::Down | KeyCode::Char('j') => row.saturating_add(1),
        KeyCode::PageUp => row.saturating_sub(page),
        KeyCode::PageDown | KeyCode::Char(' ') => row.saturating_add(page),
        KeyCode::Home => 0,
        KeyCode::End => usize::MAX,
        _ => row,
    }
}
