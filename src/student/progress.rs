//! How far a student is with each exercise.

use serde::{Deserialize, Serialize};

use crate::course::{Exercise, Points};

/// Some exercises, in the course's order.
#[derive(Clone, Default)]
pub struct Progress(pub Vec<ExerciseProgress>);

#[derive(Clone, Serialize, Deserialize)]
pub struct ExerciseProgress {
    pub name: String,
    pub completion: Completion,
    /// The points earned by the visible tests.
    pub earned: Points,
    pub points: Points,
    /// Whether the exercise is for practice, and has no points.
    pub practice: bool,
}

/// How far one exercise is. `check --json` prints it as `stage`, so no variant may be renamed.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Completion {
    NotStarted,
    DoesNotCompile,
    Started,
    Done,
}

impl ExerciseProgress {
    pub fn new(exercise: &Exercise, completion: Completion, earned: Points) -> ExerciseProgress {
        ExerciseProgress {
            name: exercise.name.clone(),
            completion,
            earned,
            points: exercise.points,
            practice: exercise.practice,
        }
    }
}

impl Progress {
    pub fn earned(&self) -> Points {
        self.0.iter().map(|exercise| exercise.earned).sum()
    }

    pub fn points(&self) -> Points {
        self.0.iter().map(|exercise| exercise.points).sum()
    }

    /// The names of the exercises that are not done.
    pub fn unfinished(&self) -> impl Iterator<Item = &str> {
        let unfinished = self.0.iter().filter(|it| it.completion != Completion::Done);
        unfinished.map(|exercise| exercise.name.as_str())
    }

    pub fn is_unfinished(&self, name: &str) -> bool {
        self.unfinished().any(|other| other == name)
    }

    /// Whether every exercise with points is done. In a course that has none, the warm-ups count.
    pub fn is_finished(&self) -> bool {
        let has_points = self.0.iter().any(|it| !it.practice);
        let mut needed = self.0.iter().filter(|it| !(has_points && it.practice));
        !self.0.is_empty() && needed.all(|it| it.completion == Completion::Done)
    }

    /// The first of `choices` that is listed here as not done.
    pub fn first_unfinished<'a>(&self, choices: &[&'a Exercise]) -> Option<&'a Exercise> {
        (choices.iter().copied()).find(|it| self.is_unfinished(&it.name))
    }
}
