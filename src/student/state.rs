//! `state.json`: where a student was, the hints that they have seen, and whether they skip warm-ups.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::course::{Course, Exercise, STATE_FOLDER};
use crate::files;

const FORMAT: u32 = 1;

/// A stored format: a field may be added, but none renamed or removed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    format: u32,
    /// The name of the exercise that was last checked.
    pub current: Option<String>,
    /// How many hints have been seen, under the key `exercise` or `exercise::function`.
    pub hints_seen: BTreeMap<String, usize>,
    pub skips_warm_ups: bool,
    /// The exercise with points whose warm-ups the student went back for. Until they are at an exercise with points
    /// again, "next" passes over the others that lie on the way to it.
    pub aim: Option<String>,
    /// Fields that a later release has added. They are kept, so that saving does not lose them.
    #[serde(flatten)]
    unknown: serde_json::Map<String, Value>,
}

impl State {
    /// A missing or damaged file counts as empty, as it holds no work or progress.
    pub fn load(course: &Course) -> State {
        let json = files::read_text(&path(course)).unwrap_or_default();
        serde_json::from_str(&json).unwrap_or_default()
    }

    /// Makes `exercise` the current one. One with points also ends the `aim`.
    pub fn set_current(course: &Course, exercise: &Exercise) {
        State::update_if_possible(course, |state| {
            state.current = Some(exercise.name.clone());
            state.aim.take_if(|_| !exercise.practice);
        });
    }

    /// Like [`State::update`], but ignores errors, so that checking works in a read-only folder.
    pub fn update_if_possible(course: &Course, change: impl FnOnce(&mut State)) {
        let _ = State::update(course, change);
    }

    /// Applies `change` to the file. It is loaded again first, so that two programs running at once keep each other's
    /// changes.
    pub fn update(course: &Course, change: impl FnOnce(&mut State)) -> Result<()> {
        let before = State::load(course);
        let mut state = before.clone();
        change(&mut state);
        if state == before || is_newer(course) {
            return Ok(());
        }
        state.format = FORMAT;
        files::write_atomically(&path(course), serde_json::to_string_pretty(&state)? + "\n")
    }
}

/// Whether the file is in a later format, which must stay as it is for the program that wrote it.
fn is_newer(course: &Course) -> bool {
    let json = files::read_text(&path(course)).unwrap_or_default();
    serde_json::from_str(&json).is_ok_and(|it: Value| it["format"].as_u64() > Some(FORMAT.into()))
}

fn path(course: &Course) -> PathBuf {
    course.root.join(STATE_FOLDER).join("state.json")
}
