//! The state of the watch screen. `page` turns it into text.

use std::sync::Arc;

use crate::course::{CourseFiles, Exercise, Location};
use crate::runner::ExerciseVerdict;
use crate::student::hints::Hints;
use crate::student::{CheckedExercise, Progress, goal_of, lesson, restore};
use crate::ui::Lines;

pub type ViewChange = Box<dyn FnOnce(&mut View) + Send>;
/// How another thread changes the view, and has it drawn again.
pub type SendChange = Arc<dyn Fn(ViewChange) + Send + Sync>;

#[derive(Default)]
pub struct View {
    pub current: Option<(Arc<CourseFiles>, Exercise)>,
    pub activity: Activity,
    pub progress: Progress,
    pub mode: Mode,
    /// How far the text is scrolled. Drawing keeps it in range.
    pub top_row: usize,
    pub page_height: usize,
    /// How many hints are on the screen, or `None` while hints are closed.
    pub hints_shown: Option<usize>,
    /// Asks the next drawing to scroll to the last hint.
    pub scrolls_to_last_hint: bool,
    pub skips_warm_ups: bool,
    /// An answer to the last key. It stays until the next key or save.
    pub notice: Option<String>,
    /// The progress of a long build, while there is one.
    pub building: Option<String>,
    pub error: Option<String>,
    /// A finished exercise that the student has just changed, and that still passes. The focus has gone back to where
    /// they were.
    pub still_passes: Option<String>,
    /// The exercises whose work has turned back into the stub, if there are any.
    pub lost: Option<(Arc<CourseFiles>, Vec<String>)>,
    /// What to tell a student who is in a corrected handout, while their work is in an earlier one.
    pub correction: Option<String>,
    /// The latest result. While another exercise is being tested, it is still that of the previous one.
    pub checked: Option<CheckedExercise>,
    pub own_tests: Option<ExerciseVerdict>,
    pub warnings: Vec<String>,
    pub clippy_tips: Vec<Lines>,
}

#[derive(Default)]
pub enum Mode {
    #[default]
    Verdict,
    Lesson(Lines),
    /// With the row under the cursor.
    List(usize),
}

#[derive(Clone, Copy, Default)]
pub enum Activity {
    #[default]
    Checking,
    /// The verdict is shown, and the points and clippy's tips are still to come.
    Counting,
    Waiting,
}

impl View {
    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.top_row = 0;
    }

    /// Clears the notice and closes a lesson, as someone who saves wants to see the verdict.
    pub fn note_save(&mut self) {
        self.notice = None;
        if let Mode::Lesson(_) = self.mode {
            self.set_mode(Mode::Verdict);
        }
    }

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.activity = Activity::Waiting;
        self.error = Some(format!("{error:#}"));
        self.set_mode(Mode::Verdict);
    }

    pub fn show_verdict(&mut self, checked: CheckedExercise) {
        let name = &checked.verdict.name;
        let is_same = matches!(&self.checked, Some(old) if old.verdict.name == *name);
        if !is_same {
            self.warnings.clear();
        }
        let old_function = self.checked.as_ref().map(|old| &old.failing_function);
        let is_same_function = old_function == Some(&checked.failing_function);
        if !is_same || !is_same_function || checked.verdict.passed() {
            self.hints_shown = None;
        }
        if let Some(row) = self.progress.0.iter_mut().find(|row| row.name == *name) {
            *row = checked.progress.clone();
        }
        self.activity = Activity::Counting;
        self.checked = Some(checked);
        self.own_tests = None;
        self.clippy_tips.clear();
        if let Mode::Verdict = self.mode {
            self.top_row = 0;
        }
    }

    pub fn open_list(&mut self) {
        let current = self.current.as_ref().map(|(_, exercise)| &exercise.name);
        let mut rows = self.progress.0.iter();
        let row = rows.position(|row| Some(&row.name) == current);
        self.set_mode(Mode::List(row.unwrap_or(0)));
    }

    pub fn open_lesson(&mut self) {
        if let Some((course_files, exercise)) = &self.current {
            match lesson::read(&course_files.course, exercise) {
                Ok(lesson) => self.set_mode(Mode::Lesson(lesson)),
                Err(error) => self.notice = Some(format!("error: {error:#}")),
            }
        }
    }

    /// Brings back the work in `lost`. The file watcher then notices the files like any save.
    pub fn restore_lost_work(&mut self) {
        if let Some((course_files, _)) = self.lost.take()
            && let Err(error) = restore::restore_lost_work(&course_files)
        {
            self.notice = Some(format!("error: {error:#}"));
        }
        self.set_mode(Mode::Verdict);
    }

    /// Whether the current exercise prepares for one with points.
    pub fn is_at_a_warm_up(&self) -> bool {
        let mut current = self.current.iter();
        current.any(|(files, it)| it.practice && goal_of(&files.course, it).is_some())
    }

    /// Whether there are warm-ups to skip, and an exercise to skip them for.
    pub fn has_warm_ups_with_a_goal(&self) -> bool {
        let courses = self.current.iter().map(|(files, _)| &files.course);
        let mut pairs = courses.flat_map(|course| course.exercises.windows(2));
        pairs.any(|pair| pair[0].practice && !pair[1].practice)
    }

    /// Where to open the editor. It is always in an exercise's file.
    pub fn place(&self) -> Option<Location> {
        let (course_files, exercise) = self.current.as_ref()?;
        let is_own = |place: &&Location| {
            course_files.course.exercises.iter().any(|exercise| {
                let file = place.path.strip_prefix(&exercise.path_of(""));
                file.is_some_and(|file| {
                    file == exercise.file
                        || (exercise.own_crate().is_some() && !course_files.gives(exercise, file))
                })
            })
        };
        let place = self.current_check().and_then(|it| it.verdict.place());
        let path = exercise.work_path();
        Some((place.filter(is_own).cloned()).unwrap_or(Location { path, line: 1 }))
    }

    /// The latest result, if it is that of the current exercise.
    pub fn current_check(&self) -> Option<&CheckedExercise> {
        let (_, exercise) = self.current.as_ref()?;
        (self.checked.as_ref()).filter(|it| it.verdict.name == exercise.name)
    }

    pub fn hints(&self) -> Option<Hints<'_>> {
        let (course_files, exercise) = self.current.as_ref()?;
        let function = (self.current_check()).and_then(|it| it.failing_function.as_deref());
        Some(Hints::new(&course_files.course, exercise, function))
    }

    /// Shows one more hint. If hints are closed, it only reopens those that were seen before, or else the first, so
    /// as to give nothing away.
    pub fn show_another_hint(&mut self) {
        let Some(hints) = self.hints() else {
            return;
        };
        let is_shown = matches!(self.mode, Mode::Verdict);
        let wanted = match self.hints_shown {
            Some(shown) if is_shown => shown + 1,
            _ => hints.seen(),
        };
        let count = wanted.max(1).min(hints.total());
        // In a read-only folder the hints are still shown.
        let _ = hints.see(count);
        self.hints_shown = Some(count);
        self.set_mode(Mode::Verdict);
        self.scrolls_to_last_hint = true;
    }
}
