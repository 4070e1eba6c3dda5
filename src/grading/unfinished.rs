//! The record of a run that has not finished, so that reports know whom it has not reached.
//!
//! It is written before anybody is graded, and removed when everybody has been.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::result::{Freshness, Status, SubmissionResult};
use super::store::{self, FOLDER};
use crate::{files, text};

/// Later releases must read this: a field may be added with a default, but none renamed or removed.
#[derive(Default, Serialize, Deserialize)]
pub struct Unfinished {
    /// By the student's id, a result without marks, with the fingerprints that the real one will have.
    waiting: BTreeMap<String, SubmissionResult>,
    /// `grades.csv` from before the run, to show what has changed once it does finish.
    pub grades_before: Option<String>,
}

impl Unfinished {
    pub fn load(out: &Path) -> Result<Option<Unfinished>> {
        let path = path_in(out);
        if !path.exists() {
            return Ok(None);
        }
        let json = files::read_text_up_to(&path, 256 << 20)?;
        serde_json::from_str(&json).map(Some).with_context(|| {
            let path = path.display();
            format!("{path} is damaged. Remove it, and run `patience grade` on the download again")
        })
    }

    pub fn save(&self, out: &Path) -> Result<()> {
        files::write_if_changed(&path_in(out), serde_json::to_string(self)? + "\n")
    }

    pub fn remove(out: &Path) -> Result<()> {
        store::remove_file(&path_in(out))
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

    /// Stops waiting for the students whose id fails `keep`.
    pub fn retain(&mut self, keep: impl Fn(&String) -> bool) {
        self.waiting.retain(|id, _| keep(id));
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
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
        let state = match waiting.len() {
            0 => "unfinished".into(),
            count => format!(
                "unfinished, with {} not graded yet",
                text::count(count, "submission")
            ),
        };
        format!(
            "The grading run in {} is {state}. Run `patience grade` on the download again before \
             you use these marks.",
            out.display()
        )
    }
}

fn path_in(out: &Path) -> PathBuf {
    out.join(FOLDER).join(".unfinished")
}
