//! Naming the misunderstanding behind a failure.
//!
//! A known mistake has a *signature*: the visible tests that fail with it, and what each of them saw.
//! Each failure is judged by itself, so a mistake is named in an unfinished file and beside other
//! mistakes. In doubt nothing is said, as a wrong diagnosis is worse than none.
//!
//! The screen names only the mistake behind the failure that it shows. Feedback and `check --json` name
//! every mistake that is found. An exercise is diagnosed only if the exercises that it builds on pass,
//! or the reference stands in for them.

mod matching;
#[cfg(feature = "instructor")]
mod recording;
mod signature;
mod symptom;
#[cfg(all(test, feature = "instructor"))]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::runner::{CaseVerdict, ExerciseVerdict, RuleVerdict};
use matching::Evidence;
#[cfg(feature = "instructor")]
pub use recording::MistakenFunctions;
pub use signature::Signature;

/// Where a course keeps its signatures. `patience verify --record-diagnoses` writes the file from the catalogue of
/// mistakes, but it holds none of those mistakes' code.
pub const FILE: &str = "tests/diagnoses.json";
const FORMAT: u32 = 1;

/// The content of [`FILE`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signatures {
    format: u32,
    pub mistakes: Vec<Signature>,
}

impl Signatures {
    /// Reads all signatures of the course in this folder. A course without the file has none.
    pub fn load(course: &Path) -> Result<Signatures> {
        Signatures::load_lines(course, |_| true)
    }

    /// Reads the signatures of `exercise`, and perhaps some others. Other exercises' lines are skipped unparsed, as
    /// parsing all of a large file would slow every failing save.
    pub fn load_for(course: &Path, exercise: &str) -> Result<Signatures> {
        let own = format!("\"{exercise}\"");
        Signatures::load_lines(course, |line| match line.strip_prefix("{\"exercise\":") {
            Some(rest) if rest.ends_with("},") => rest.starts_with(&own),
            _ => true,
        })
    }

    fn load_lines(course: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Signatures> {
        let path = course.join(FILE);
        let Some(json) = files::if_present(files::read_text_up_to(&path, 16 << 20))? else {
            return Ok(Signatures::default());
        };
        let json = String::from_iter(json.lines().filter(|it| is_wanted(it)));
        let path = path.display();
        let signatures: Signatures = serde_json::from_str(&json).with_context(|| {
            format!("{path} is damaged. Delete it, or get it again with the course")
        })?;
        ensure!(
            signatures.format == FORMAT,
            "{path} is in a newer format. Install a newer patience."
        );
        Ok(signatures)
    }

    #[cfg(feature = "instructor")]
    pub fn of(mistakes: Vec<Signature>) -> Signatures {
        Signatures {
            format: FORMAT,
            mistakes,
        }
    }

    /// The text of [`FILE`]. Each mistake is on a line of its own, which keeps diffs small, and which
    /// [`Signatures::load_for`] relies on.
    pub fn to_json(&self) -> Result<String> {
        let lines = self.mistakes.iter().map(serde_json::to_string);
        let lines = lines.collect::<Result<Vec<_>, _>>()?.join(",\n");
        Ok(format!(
            "{{\"format\":{FORMAT},\"mistakes\":[\n{lines}\n]}}\n"
        ))
    }

    /// Finds the known mistakes that `verdict` shows.
    ///
    /// Call it only if the exercises that the verdict's exercise builds on are right, as a mistake in one of them can
    /// look just like a known one.
    pub fn diagnose(&self, verdict: &ExerciseVerdict) -> Diagnoses {
        let all = self.mistakes.iter();
        let known = Vec::from_iter(all.filter(|it| it.exercise == verdict.name));
        let named = Evidence::of(verdict).name_mistakes(&known).into_iter();
        let sentences = named.map(|(test, mistake)| (test, mistake.says.clone()));
        Diagnoses(sentences.collect())
    }
}

/// The key of each test whose failure shows a known mistake, with its sentence. The failure that is
/// shown first comes first.
#[derive(Default)]
pub struct Diagnoses(Vec<(String, String)>);

impl Diagnoses {
    /// The sentence on the mistake behind this case, if one was found. A hidden rule never has one.
    pub fn of(&self, rule: &RuleVerdict, case: &CaseVerdict) -> Option<String> {
        let test = symptom::test_key(rule, case);
        let (_, says) = self.0.iter().find(|(key, _)| *key == test)?;
        (!rule.hidden).then(|| says.clone())
    }

    /// The sentences of all the mistakes that were found, without repeats.
    pub fn all(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let sentences = self.0.iter().map(|(_, says)| says);
        sentences.filter(|it| seen.insert(*it)).cloned().collect()
    }
}
