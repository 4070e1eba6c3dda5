//! The little that does not follow from a student's code: where they were, and which hints they have seen.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::course::{Course, Exercise};
use crate::files;

const FORMAT: u32 = 1;

/// Stored for good: a field may be added, but none renamed or removed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    format: u32,
    /// The exercise that the student last worked on.
    pub current: Option<String>,
    hints_seen: BTreeMap<String, usize>,
}

impl State {
    /// A missing or damaged file is a fresh start, as no work or progress is in it.
    pub fn load(course: &Course) -> State {
        let json = files::read_text(&path(course)).unwrap_or_default();
        serde_json::from_str(&json).unwrap_or_default()
    }

    /// Loads, changes and saves, so that two programs running at once keep each other's changes.
    pub fn update<T>(course: &Course, change: impl FnOnce(&mut State) -> T) -> Result<T> {
        let before = State::load(course);
        let mut state = before.clone();
        let answer = change(&mut state);
        if state != before {
            state.format = FORMAT;
            files::write_atomically(&path(course), serde_json::to_string_pretty(&state)? + "\n")?;
        }
        Ok(answer)
    }

    pub fn hints_seen<'a>(&self, exercise: &'a Exercise) -> &'a [String] {
        let seen = self.hints_seen.get(&exercise.name).copied().unwrap_or(0);
        &exercise.hints[..seen.min(exercise.hints.len())]
    }

    /// Uncovers the next hint, if there is one, and gives all that are uncovered.
    pub fn uncover_hint<'a>(&mut self, exercise: &'a Exercise) -> &'a [String] {
        let seen = (self.hints_seen(exercise).len() + 1).min(exercise.hints.len());
        self.hints_seen.insert(exercise.name.clone(), seen);
        self.hints_seen(exercise)
    }
}

fn path(course: &Course) -> PathBuf {
    course
        .root
        .join(crate::course::STATE_FOLDER)
        .join("state.json")
}
