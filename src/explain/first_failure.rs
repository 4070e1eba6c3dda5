//! Choosing the failure to show first.

use std::collections::BTreeSet;

use super::notation::{functions_named_in, tested_function};
use crate::course::Location;
use crate::runner::{CaseVerdict, ExerciseVerdict, Failure, RuleVerdict};

impl ExerciseVerdict {
    /// The most basic failure, which the screen, the hints and the diagnosis are all about.
    ///
    /// Visible rules come before hidden ones, a mistake before a `todo!`, and a failure before those
    /// that may follow from it. Apart from that, the order is that of the tests.
    pub fn first_failure(&self) -> Option<(&RuleVerdict, &CaseVerdict, &Failure)> {
        // The functions that fail a rule which is about them, each with whether that rule is hidden.
        let broken = BTreeSet::from_iter(self.failures().filter_map(|(rule, _, failure)| {
            let function = tested_function(failure, &rule.sentence)?;
            (!failure.is_unwritten() && is_about(rule, function)).then_some((rule.hidden, function))
        }));
        self.failures().min_by_key(|&(rule, case, failure)| {
            let mut causes = broken.iter().filter(|(hidden, _)| *hidden == rule.hidden);
            let follows = !failure.is_unwritten()
                && causes.any(|(_, other)| may_follow_from(rule, case, other));
            (rule.hidden, failure.is_unwritten(), follows)
        })
    }

    /// The line to look at: that of the first failure, or else of the compile error.
    pub fn place(&self) -> Option<&Location> {
        match self.first_failure() {
            Some((_, _, failure)) => failure.place.as_ref(),
            None => self.compile_failure.as_ref()?.place.as_ref(),
        }
    }
}

/// Whether the failure of `case` may be no more than the effect of a mistake in the function `other`.
pub fn may_follow_from(rule: &RuleVerdict, case: &CaseVerdict, other: &str) -> bool {
    let failure = case.failure();
    match failure.and_then(|it| tested_function(it, &rule.sentence)) {
        // If the rule is not about `other`, the test only called it to set things up.
        Some(function) if function == other => !is_about(rule, function),
        Some(_) => case.relies_on.contains(other),
        None => false,
    }
}

/// Whether the rule's sentence names `function`.
pub fn is_about(rule: &RuleVerdict, function: &str) -> bool {
    functions_named_in(&rule.sentence).any(|name| name == function)
}
