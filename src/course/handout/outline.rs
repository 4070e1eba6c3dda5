//! A handout's `course.toml`: the keys that students may see, and no others.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

#[derive(Serialize, Deserialize)]
pub struct Outline {
    format: u32,
    title: String,
    limits: Option<Table>,
    #[serde(rename = "assignment", default, skip_serializing_if = "Vec::is_empty")]
    pub assignments: Vec<AssignmentEntry>,
    #[serde(rename = "exercise")]
    pub exercises: Vec<ExerciseEntry>,
}

#[derive(Serialize, Deserialize)]
pub struct AssignmentEntry {
    pub name: String,
    exercises: Vec<String>,
    deadline: Option<DeadlineEntry>,
}

/// Without the extensions, which name students.
#[derive(Serialize, Deserialize)]
struct DeadlineEntry {
    due: Option<Value>,
    zone: Option<Value>,
    penalty_percent: Option<Value>,
    per_day: Option<Value>,
    max_penalty_percent: Option<Value>,
}

/// Without `compare`, whose seed is a secret.
#[derive(Serialize, Deserialize)]
pub struct ExerciseEntry {
    pub name: String,
    file: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    builds_on: Vec<String>,
    points: Value,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hints: Vec<String>,
}

impl Outline {
    pub fn read(source: &str) -> Result<Outline> {
        Ok(toml::from_str(source)?)
    }

    pub fn to_toml(&self) -> Result<String> {
        let heading = "# From your instructor. The grader has its own copy, so a change here changes no mark.";
        Ok(format!("{heading}\n{}", toml::to_string_pretty(self)?))
    }

    pub fn has_assignment(&self, name: &str) -> bool {
        self.assignments.iter().any(|it| it.name == name)
    }

    /// Adds what only `older` has. This outline's entries take the place of their older versions.
    pub fn add(&mut self, older: Outline) {
        splice(&mut self.assignments, older.assignments, |it| &it.name);
        splice(&mut self.exercises, older.exercises, |it| &it.name);
        // An exercise must come after those that it builds on.
        let mut waiting = std::mem::take(&mut self.exercises);
        while !waiting.is_empty() {
            let is_ready = |it: &ExerciseEntry| {
                let mut others = waiting.iter();
                !others.any(|other| it.builds_on.contains(&other.name))
            };
            let next = waiting.iter().position(is_ready).unwrap_or(0);
            self.exercises.push(waiting.remove(next));
        }
    }
}

fn splice<T>(newer: &mut Vec<T>, mut older: Vec<T>, name: fn(&T) -> &String) {
    let is_renewed = |old: &T| newer.iter().any(|new| name(new) == name(old));
    let place = older.iter().position(is_renewed).unwrap_or(older.len());
    older.retain(|old| !is_renewed(old));
    older.splice(place..place, newer.drain(..));
    *newer = older;
}
