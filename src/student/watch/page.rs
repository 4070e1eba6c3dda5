//! The text of the watch screen: a lesson, or a verdict with its warnings, tips and hints.

use super::view::{Mode, View};
use crate::course::Exercise;
use crate::explain::Room;
use crate::student::{further_practice, messages, restore};
use crate::text;
use crate::ui::{Lines, Tone};

impl View {
    /// The text above the keys, in two parts: all that comes before the last hint, and that hint. The caller can then
    /// scroll to where it starts.
    pub fn page(&self, room: Room) -> (Lines, Lines) {
        if let Mode::Lesson(lesson) = &self.mode {
            return (lesson.clone(), Lines::default());
        }
        let mut lines = self.folder_warning();
        lines.append(self.verdict_page(room));
        let hints = self.hints().zip(self.hints_shown);
        let mut hints = hints.map_or(Vec::new(), |(hints, count)| hints.paragraphs(count));
        let last = hints.pop().unwrap_or_default();
        hints.into_iter().for_each(|it| lines.gap().append(it));
        lines.gap();
        (lines, last)
    }

    /// A warning that work has been lost, or is in an earlier handout. It goes above the verdict, which is then about
    /// code that the student did not mean to test.
    fn folder_warning(&self) -> Lines {
        let mut lines = Lines::default();
        let lost = self.lost.as_ref();
        if let Some(loss) = lost.and_then(|(_, names)| restore::loss_in_words(names)) {
            lines.bad(loss);
            lines.heading("Press b to bring it back.");
        } else if let Some(advice) = &self.correction {
            lines.advice(advice);
        }
        lines.gap();
        lines
    }

    fn verdict_page(&self, room: Room) -> Lines {
        if let Some(error) = &self.error {
            let mut lines = Lines::new(Tone::Bad, format!("error: {error}"));
            lines.gap();
            lines.plain("Once that is mended, save a file or press r.");
            return lines;
        }
        let mut lines = Lines::new(Tone::Advice, self.building.as_deref().unwrap_or(""));
        if self.building.is_none() && self.checked.is_none() {
            lines.faint("Compiling your code and its tests…");
        }
        if let Some(name) = &self.still_passes {
            lines.gap().good(format!("✓ {name} still passes."));
        }
        if let Some(checked) = &self.checked {
            let verdict = messages::verdict(checked, self.first_steps(), room);
            lines.gap().append(verdict);
            if checked.verdict.passed() {
                self.add_next_step(lines.gap());
            }
            messages::add_own_output(&mut lines, checked, self.own_tests.as_ref());
        }
        for warning in &self.warnings {
            lines.gap().advice(format!("warning: {warning}"));
        }
        if !self.clippy_tips.is_empty() {
            let tips = text::count(self.clippy_tips.len(), "tip");
            let heading = format!("Clippy, Rust's style checker, has {tips}. Tips cost no points.");
            lines.gap().advice(heading);
        }
        for tip in &self.clippy_tips {
            lines.gap().append(tip.clone());
        }
        lines
    }

    /// What a newcomer must know on meeting an exercise.
    fn first_steps(&self) -> Lines {
        let mut lines = Lines::default();
        let (Some((course_files, exercise)), Some(checked)) = (&self.current, self.current_check())
        else {
            return lines;
        };
        let course = &course_files.course;
        if messages::has_lesson(course, exercise) {
            lines.advice("Press t for the lesson, then e to edit the file.");
        }
        if !checked.missed_warm_ups.is_empty() {
            let passed_over = messages::passed_over(&checked.missed_warm_ups, 3);
            lines.advice(format!("{passed_over} w goes back."));
        }
        if self.is_at_a_warm_up() && !self.skips_warm_ups {
            lines.advice("A warm-up, for no points. Know Rust? s skips them all.");
        }
        lines
    }

    fn add_next_step(&self, lines: &mut Lines) {
        let Some((course_files, exercise)) = &self.current else {
            return;
        };
        let further = further_practice(&course_files.course);
        let more = self.progress.first_unfinished(&further);
        let is_in_extras = course_files.course.is_extra(exercise);
        if !self.progress.is_finished() || (is_in_extras && more.is_some()) {
            return lines.heading("Press n for the next exercise.");
        }
        let points = self.progress.points();
        let has_game = messages::has_game(course_files);
        let suits = if has_game { "♣ ♦ ♥ ♠  " } else { "" };
        lines.good(format!(
            "{suits}Every exercise passes: {points} points by the visible tests."
        ));
        if is_in_extras {
            lines.good("So does the practice after them. You have come to the end of the course.");
        }
        lines.gap().heading("Press q, and then:");
        if has_game {
            lines.plain("  patience play      to play the game that you have written");
        }
        lines.plain("  patience submit    to make the file to hand in");
        if let Some(Exercise { name, .. }) = more {
            let offer = format!("Or press n for more practice, with no points: {name} is next.");
            lines.gap().heading(offer);
        }
    }
}
