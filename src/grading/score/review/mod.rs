//! Finds the reasons for which a person should look at a submission. None of them changes a mark.

mod copying;
mod risky_code;
mod token_lookup;
mod verdicts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::course::{Exercise, Work, exercise_of};
use crate::grading::model::Concern;
use crate::source::tokens::tokenize;
use crate::text;
use copying::ReferenceIndex;
use risky_code::{Risk, Vocabulary};
pub use verdicts::{
    chance_concern, compile_concern, encoding_concern, limit_concern, refusal_concern,
};

/// The most risks that are reported for one file.
const CONCERNS_PER_FILE: usize = 3;

/// Checks submissions for risky code and for copies of the reference. It is prepared once for a whole class, and has
/// a [`Baseline`] for each exercise, by its name.
pub struct Reviewer(BTreeMap<String, Baseline>);

/// What a student's code for one exercise is compared with.
struct Baseline {
    /// The risks that the course's own code has, or that the exercise allows. A student's code may have them too.
    allowed: BTreeSet<Risk>,
    reference: ReferenceIndex,
    exercise: Option<Exercise>,
}

impl Reviewer {
    pub fn new(stubs: &Work, reference: &Work) -> Reviewer {
        let prepare = |name: &String| {
            let [stub, solution] = [stubs, reference].map(|work| {
                let own = code_in(work).filter(|(key, _)| exercise_of(key) == name);
                Vec::from_iter(own.filter_map(|(_, text)| tokenize(text)).flatten())
            });
            let mut allowed = BTreeSet::new();
            for tokens in [&stub, &solution] {
                let mut vocabulary = Vocabulary::default();
                vocabulary.add(tokens);
                let uses = risky_code::uses(tokens, &vocabulary);
                allowed.extend(uses.into_iter().map(|(risk, _)| risk));
            }
            let baseline = Baseline {
                allowed,
                reference: ReferenceIndex::new(&stub, &solution),
                exercise: None,
            };
            (name.clone(), baseline)
        };
        Reviewer(
            reference
                .keys()
                .filter(|key| exercise_of(key) == *key)
                .map(prepare)
                .collect(),
        )
    }

    /// Adds what each exercise's `allow` lists, and which crate it is in.
    pub fn with_settings_of(mut self, exercises: &[Exercise]) -> Reviewer {
        for exercise in exercises {
            if let Some(baseline) = self.0.get_mut(&exercise.name) {
                baseline.exercise = Some(exercise.clone());
                if exercise.rights().processes {
                    baseline.allowed.insert(Risk::Named("std::process".into()));
                }
                let listed = exercise.allow.iter().cloned();
                baseline.allowed.extend(listed.map(Risk::Named));
            }
        }
        self
    }

    /// Each reason to look at `work`.
    pub fn concerns(&self, work: &Work) -> Vec<Concern> {
        // Each crate has a vocabulary of its own, as it shares no macros with the student's other crates.
        let exercise_for = |key: &str| self.0.get(exercise_of(key))?.exercise.as_ref();
        let crate_of = |key: &str| exercise_for(key).and_then(Exercise::own_crate);
        let mut vocabularies = BTreeMap::<_, Vocabulary>::new();
        for (key, source) in code_in(work) {
            let _guard = wait_if_huge(source);
            let vocabulary = vocabularies.entry(crate_of(key)).or_default();
            vocabulary.add(&tokenize(without_shebang(source).0).unwrap_or_default());
        }
        let mut concerns = Vec::new();
        let mut overlaps = Vec::new();
        for (key, source) in code_in(work) {
            let _guard = wait_if_huge(source);
            let file = match (exercise_for(key), key.split_once('/')) {
                (Some(exercise), Some((_, file))) => text::printable(&exercise.shown(file)),
                (Some(exercise), None) => exercise.shown_file(),
                (None, _) => format!("{key}.rs"),
            };
            let (code, has_shebang) = without_shebang(source);
            if has_shebang {
                concerns.push(Concern::Shebang { file: file.clone() });
            }
            // A file with an unclosed bracket or quote does not compile, so it can do no harm.
            let Some(tokens) = tokenize(code) else {
                continue;
            };
            let baseline = self.0.get(exercise_of(key));
            let mut uses = risky_code::uses(&tokens, &vocabularies[&crate_of(key)]);
            uses.retain(|(risk, _)| baseline.is_none_or(|it| !it.allowed.contains(risk)));
            for (risk, line) in uses.into_iter().take(CONCERNS_PER_FILE) {
                let (file, what) = (file.clone(), risk.to_string());
                concerns.push(Concern::RiskyCode { file, line, what });
            }
            overlaps.extend(baseline.map(|it| it.reference.overlap(file, &tokens)));
        }
        concerns.extend(copying::concern(&overlaps));
        concerns
    }
}

/// The Rust files of `work`, without its data files.
fn code_in(work: &Work) -> impl Iterator<Item = (&String, &String)> {
    work.iter()
        .filter(|(key, _)| !key.contains('/') || key.ends_with(".rs"))
}

/// Takes a lock if `source` is huge. Tokens need a hundred times the memory of their file, so only one thread at a
/// time may work on a huge one.
fn wait_if_huge(source: &str) -> Option<MutexGuard<'static, ()>> {
    static HUGE_FILE: Mutex<()> = Mutex::new(());
    (source.len() > 64 << 10).then(|| HUGE_FILE.lock().unwrap_or_else(PoisonError::into_inner))
}

/// `source` without a first line such as `#!/bin/sh`, and whether it had one.
fn without_shebang(source: &str) -> (&str, bool) {
    let source = source.trim_start_matches('\u{feff}');
    match source.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => {
            (&rest[rest.find('\n').unwrap_or(rest.len())..], true)
        }
        _ => (source, false),
    }
}

#[cfg(test)]
mod tests;
