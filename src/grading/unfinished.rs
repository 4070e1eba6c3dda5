//! The record of a run that has not finished, so that reports know whom it has not reached.
//!
//! It is written before anybody is graded, and removed when everybody has been.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::records;
use super::result::{Freshness, Status, SubmissionResult};
use super::store::{self, FOLDER};
use crate::text;

/// Later releases must read this: a field may be added with a default, but none renamed or removed.
#[derive(Default, Serialize, Deserialize)]
pub struct Unfinished {
    /// By the student's id, a result without marks, with the fingerprints that the real one will have.
    pub waiting: BTreeMap<String, SubmissionResult>,
    /// `grades.csv` from before the run, to show what has changed once it does finish.
    pub grades_before: Option<String>,
}

impl Unfinished {
    pub fn load(out: &Path) -> Result<Option<Unfinished>> {
        let advice = "Remove it, and run `patience grade` on the download again";
        records::read(&path_in(out), advice)
    }

    /// Saves the record, or removes it if nobody is waiting.
    pub fn save(&self, out: &Path) -> Result<()> {
        match self.waiting.is_empty() {
            true => store::remove_file(&path_in(out)),
            false => records::write(&path_in(out), self),
        }
    }

    /// Records that the student of `planned` has no valid result until one like it is saved.
    pub fn wait_for(&mut self, planned: &SubmissionResult) {
        let mut result = planned.clone();
        result.status = Status::Error;
        result.freshness = Freshness::NotReached;
        result.exercises.iter_mut().for_each(|it| it.rules.clear());
        result.reasons = vec![String::from(
            "Handed in, but not graded yet: grading is unfinished. Run `patience grade` on the \
             download again.",
        )];
        self.waiting.insert(result.student.id.clone(), result);
    }

    /// Gives each student who was not reached a result without marks, in place of any outdated one.
    /// Returns the warning for the instructor.
    pub fn fill_in(&self, results: &mut Vec<SubmissionResult>, out: &Path) -> String {
        let mut waiting: BTreeMap<_, _> = self.waiting.iter().collect();
        results.retain(|result| match waiting.remove(&result.student.id) {
            Some(planned) if !result.has_same_inputs(planned) => {
                waiting.insert(&planned.student.id, planned);
                false
            }
            _ => true,
        });
        results.extend(waiting.values().copied().cloned());
        let count = text::count(waiting.len(), "submission");
        let detail = (!waiting.is_empty()).then(|| format!(", with {count} not graded yet"));
        format!(
            "The grading run in {} is unfinished{}. Run `patience grade` on the download again \
             before you use these marks.",
            out.display(),
            detail.unwrap_or_default()
        )
    }
}

fn path_in(out: &Path) -> PathBuf {
    out.join(FOLDER).join(".unfinished")
}
