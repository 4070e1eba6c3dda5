//! Making the signature of a known mistake from what the tests do with it.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::{Evidence, WrongCase};
use super::signature::Signature;
use super::symptom::{ANY, sorted_words};
use crate::runner::{Cause, ExerciseVerdict};

/// The functions that a mistake is in, as far as that is known.
#[derive(Default)]
pub struct MistakenFunctions {
    pub functions: Vec<String>,
    /// Whether all of them only read `self`.
    pub are_getters: bool,
}

impl Signature {
    /// The signature of the mistake that gave these verdicts. `runs` has one for each run of the tests, and there are
    /// several runs if the results depend on chance.
    pub fn of(runs: &[ExerciseVerdict], says: &str, changed: &MistakenFunctions) -> Signature {
        let evidence = Vec::from_iter(runs.iter().map(Evidence::of));
        let mut failures: BTreeMap<&String, Vec<&WrongCase>> = BTreeMap::new();
        for (test, wrong) in evidence.iter().flat_map(|run| &run.wrong) {
            failures.entry(test).or_default().push(wrong);
        }
        let is_changed = |function: &str| changed.functions.iter().any(|it| it == function);
        let is_direct = |wrong: &WrongCase| wrong.function().is_some_and(is_changed);
        let direct = failures.iter().filter(|(_, seen)| is_direct(seen[0]));
        let mut direct = BTreeSet::from_iter(direct.map(|(test, _)| test.to_string()));
        let (mut symptoms, mut optional) = (BTreeMap::new(), BTreeSet::new());
        for (test, seen) in failures {
            let first = &seen[0].symptom;
            let varies = seen.len() < runs.len()
                || (seen.iter()).any(|it| it.symptom.without_fields != first.without_fields);
            let symptom = if !varies {
                &first.without_fields
            } else if seen.iter().all(|it| it.symptom.is(&first.in_any_order)) {
                &first.in_any_order
            } else {
                ANY
            };
            symptoms.insert(test.clone(), symptom.to_string());
            let may_be_lucky = seen.len() < runs.len() || (varies && is_only_out_of_order(seen[0]));
            // With a mistake in a getter, the tests of other functions are optional. The reference's other functions
            // call the getter, but a student's need not.
            if may_be_lucky || (changed.are_getters && !direct.is_empty() && !direct.contains(test))
            {
                optional.insert(test.clone());
            }
        }
        if direct.len() + optional.len() >= symptoms.len() {
            direct.clear();
        }
        Signature {
            direct,
            exercise: runs[0].name.clone(),
            says: says.to_string(),
            symptoms,
            optional,
        }
    }

    /// Whether this accounts for every failure of `verdict`, and names no other test.
    pub fn describes(&self, verdict: &ExerciseVerdict) -> bool {
        let evidence = Evidence::of(verdict);
        let has_run = |test| evidence.wrong.contains_key(test) || evidence.passed.contains(test);
        let matched = evidence.fit(self).map(|fit| fit.matched.len());
        matched == Some(evidence.wrong.len()) && self.symptoms.keys().all(has_run)
    }

    /// Whether any visible test fails with this mistake.
    pub fn is_caught(&self) -> bool {
        !self.symptoms.is_empty()
    }
}

fn is_only_out_of_order(wrong: &WrongCase) -> bool {
    matches!(&wrong.failure.cause, Cause::Mismatch { expected, actual, .. }
        if sorted_words(expected) == sorted_words(actual))
}
