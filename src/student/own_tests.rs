//! What a student is told of their own tests, and of what their code printed in tests that pass.

use crate::explain;
use crate::runner::{ExerciseVerdict, Outcome, RIGHT_CODE_RULE};
use crate::ui::{Lines, Tone};

/// How many passing tests have their output shown.
const SHOWN_OUTPUTS: usize = 2;

pub fn describe(own: &ExerciseVerdict) -> Lines {
    if let Some(failure) = &own.compile_failure {
        let mut lines = Lines::new(Tone::Heading, "✗ Your own tests, which cost no points:");
        lines.append(explain::compiler::failure(&own.name, failure));
        return lines;
    }
    let (passed, count) = (own.rules_passed(), own.rules.len());
    let summary = format!("Your own tests: {passed} of {count} pass. They cost no points.");
    let mut lines = match own.passed() {
        true => Lines::new(Tone::Good, format!("✓ {summary}")),
        false => Lines::new(Tone::Heading, format!("✗ {summary}")),
    };
    if let Some((rule, _, failure)) = own.first_failure() {
        lines.heading(format!("Test: {}", rule.name));
        lines.append(explain::failure::describe("", failure));
    }
    lines.append(printed(own));
    lines
}

/// What the code printed in the first few visible tests that pass. It is empty if the first failure has output of its
/// own to show.
pub fn printed(verdict: &ExerciseVerdict) -> Lines {
    let mut lines = Lines::default();
    if (verdict.first_failure()).is_some_and(|(_, _, failure)| !failure.output.is_empty()) {
        return lines;
    }
    let rules = verdict.rules.iter().filter(|rule| !rule.hidden);
    let cases = rules.flat_map(|rule| rule.cases.iter().map(move |case| (rule, case)));
    let printing =
        cases.filter(|(_, case)| case.outcome == Outcome::Passed && !case.output.is_empty());
    for (rule, case) in printing.take(SHOWN_OUTPUTS) {
        let test = match rule.name.as_str() {
            RIGHT_CODE_RULE => &case.name,
            _ => &rule.name,
        };
        lines.faint(format!("Your code printed this in `{test}`, which passes:"));
        lines.add_indented(Tone::Plain, "  ", &case.output);
    }
    lines
}
