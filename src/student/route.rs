//! The order in which a student is led through the exercises, and which warm-ups are left out.
//!
//! An exercise with no points is *practice*. Practice that prepares for a later exercise with points is a *warm-up*,
//! and that exercise is its *goal*. Practice with no goal is *further practice*: whatever follows the last exercise
//! with points, and the extras ([`Course::is_extra`]) wherever they stand.

use super::State;
use crate::course::{Assignment, Course, CourseFiles, Exercise, Work};

/// The choices of where a student goes next. Each method lists exercises from the best choice to the worst, and the
/// caller takes the first that is unfinished.
pub struct Route<'a> {
    course: &'a Course,
    current: Option<&'a Exercise>,
    /// See [`State::aim`].
    aim: Option<&'a Exercise>,
    skips_warm_ups: bool,
    /// Every exercise with points, and the warm-ups that still lie ahead, in the course's order. Further practice is
    /// included only while the student is at some, or if the course has nothing else.
    pub offered: Vec<&'a Exercise>,
}

impl<'a> Route<'a> {
    pub fn new(course_files: &'a CourseFiles, work: &Work, state: &State) -> Route<'a> {
        let course = &course_files.course;
        let is_current = |it: &Exercise| state.current.as_ref() == Some(&it.name);
        let is_started = |it: &Exercise| !it.practice && !course_files.is_untouched(work, it);
        let all = || course.exercises.iter();
        let is_practising = all().any(|it| is_current(it) && goal_of(course, it).is_none());
        let lies_ahead = |warm_up: &Exercise| {
            let later = || onwards_from(course, warm_up).skip(1);
            let goal = goal_of(course, warm_up);
            // The student is at a later exercise with the same goal, so they have passed this one over.
            let was_skipped = later().any(|it| is_current(it) && goal_of(course, it) == goal);
            let is_of_use = match goal {
                Some(_) => !state.skips_warm_ups && !later().any(is_started),
                None => is_practising || all().all(|it| it.practice),
            };
            is_of_use && !was_skipped
        };
        Route {
            course,
            current: all().find(|it| is_current(it)),
            aim: all().find(|it| state.aim.as_ref() == Some(&it.name)),
            skips_warm_ups: state.skips_warm_ups,
            offered: all().filter(|it| !it.practice || lies_ahead(it)).collect(),
        }
    }

    /// An assignment's exercises with points, and the offered practice that comes before the last of them.
    pub fn through(&self, assignment: &Assignment) -> Vec<&'a Exercise> {
        let mut found = self.offered.clone();
        found.retain(|it| it.practice || assignment.contains(&it.name));
        while found.pop_if(|it| it.practice).is_some() {}
        found
    }

    /// The practice to do before `exercise`: the earlier practice with the same goal, unless those are warm-ups and
    /// the student skips warm-ups. If `exercise` has a goal, earlier practice that is still offered is included too.
    pub fn leading_to(&self, exercise: &Exercise) -> Vec<&'a Exercise> {
        let goal = goal_of(self.course, exercise);
        let is_wanted = goal.is_none() || !self.skips_warm_ups;
        let leads_there = |practice: &&Exercise| match goal_of(self.course, practice) {
            other if other == goal => is_wanted,
            _ => self.is_offered(practice) && goal.is_some(),
        };
        let earlier = self.course.exercises.iter();
        let earlier = earlier.take_while(|it| it.name != exercise.name);
        let practice = earlier.filter(|it| it.practice);
        practice.filter(leads_there).collect()
    }

    /// For a student who asks to go back to the warm-ups: those that lead to the current exercise, and then the rest
    /// of the way to its goal.
    pub fn back_to_warm_ups(&self) -> Vec<&'a Exercise> {
        let Some(current) = self.current else {
            return Vec::new();
        };
        let goal = goal_of(self.course, current);
        let onwards = onwards_from(self.course, current);
        let mut way = self.leading_to(current);
        way.extend(onwards.filter(|it| goal_of(self.course, it) == goal));
        way
    }

    /// Where to go on after a break: the current exercise if it is still offered, and then as after finishing it.
    pub fn resumed(&self) -> Vec<&'a Exercise> {
        let current = self.current.filter(|it| self.is_offered(it));
        current.into_iter().chain(self.after_finishing()).collect()
    }

    /// Where to go from an unfinished exercise: onwards from it, and then from the start of the course. On the way
    /// onwards to an `aim`, other exercises with points are passed over.
    pub fn after_skipping(&self) -> Vec<&'a Exercise> {
        let later = self.current.iter();
        let later = later.flat_map(|it| onwards_from(self.course, it).skip(1));
        let is_on_the_way =
            |it: &Exercise| it.practice || self.aim.is_none_or(|aim| aim.name == it.name);
        let later = later.filter(|it| self.is_offered(it) && is_on_the_way(it));
        later.chain(self.offered.clone()).collect()
    }

    /// Where to go from a finished exercise: to the rest of its assignment, and then to the whole course. From
    /// practice, it is the same as after skipping.
    pub fn after_finishing(&self) -> Vec<&'a Exercise> {
        let Some(current) = self.current.filter(|it| !it.practice) else {
            return self.after_skipping();
        };
        let assignments = self.course.assignments.iter();
        let own = assignments.filter(|it| it.contains(&current.name));
        let own = own.flat_map(|assignment| self.through(assignment));
        own.chain(self.offered.clone()).collect()
    }

    fn is_offered(&self, exercise: &Exercise) -> bool {
        self.offered.iter().any(|it| it.name == exercise.name)
    }
}

/// The practice that has no goal, for a student who has finished all else.
pub fn further_practice(course: &Course) -> Vec<&Exercise> {
    let all = course.exercises.iter();
    all.filter(|it| goal_of(course, it).is_none()).collect()
}

/// The name of the goal of `exercise`. An exercise with points is its own goal, and further practice has none.
pub fn goal_of<'a>(course: &'a Course, exercise: &Exercise) -> Option<&'a str> {
    let goal = onwards_from(course, exercise).find(|it| !it.practice);
    let goal = goal.filter(|_| !course.is_extra(exercise));
    goal.map(|goal| goal.name.as_str())
}

/// `first` and all that come after it.
fn onwards_from<'a>(course: &'a Course, first: &Exercise) -> impl Iterator<Item = &'a Exercise> {
    (course.exercises.iter()).skip_while(|it| it.name != first.name)
}
