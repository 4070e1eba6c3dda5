//! What a student is told about their own work, in `check`, `list` and watch mode alike.

use super::{Check, Progress, Stage};
use crate::course::Exercise;
use crate::text;
use crate::ui::{Lines, Tone, explain};

/// How an exercise stands, and the one thing to do next in it.
pub fn check(check: &Check) -> Lines {
    let (verdict, name) = (&check.verdict, &check.verdict.name);
    let mut lines = Lines::default();
    let rules = text::count(verdict.rules.len(), "rule");
    if verdict.passed() {
        lines.good(format!("✓ {name}: all {rules} pass"));
        return lines;
    }
    let Some((rule, case, failure)) = verdict.first_failure() else {
        lines.heading(format!("✗ {name}"));
        lines.gap();
        if let Some(failure) = &verdict.compile_failure {
            lines.append(explain::compile_failure(name, failure));
        }
        return lines;
    };
    lines.heading(format!(
        "✗ {name}: {} of {rules} pass",
        verdict.rules_passed()
    ));
    lines.gap();
    if let Some(base) = &check.unfinished_base {
        let is_there = failure
            .place
            .as_ref()
            .is_some_and(|at| at.path.ends_with(&format!("/{base}.rs")));
        let comes = if is_there { "comes" } else { "may come" };
        lines.advice(format!(
            "This {comes} from the earlier exercise `{base}`, which is not finished."
        ));
        lines.advice(format!("Finish that one first: `patience check {base}`."));
        lines.gap();
    }
    for diagnosis in &check.diagnoses {
        lines.advice(format!("Likely mistake: {diagnosis}"));
        lines.gap();
    }
    let kind = if rule.hidden { "Hidden rule" } else { "Rule" };
    lines.heading(format!("{kind}: {}", rule.sentence));
    lines.append(explain::failure(&case.name, failure));
    lines
}

/// A row for each exercise, and the total.
pub fn progress(progress: &Progress) -> Lines {
    let width = progress
        .0
        .iter()
        .map(|standing| standing.name.len())
        .max()
        .unwrap_or(0);
    let mut lines = Lines::default();
    for standing in &progress.0 {
        let (tone, mark, stage) = stage(standing.stage);
        let (name, earned, points) = (&standing.name, standing.earned, standing.points);
        lines.add(
            tone,
            format!("{mark} {name:width$}  {earned:>5} / {points:<3} {stage}"),
        );
    }
    lines.heading(format!(
        "{} of {} points by the visible tests",
        progress.earned(),
        progress.points()
    ));
    lines
}

/// A stage's tone, its mark and its name.
pub fn stage(stage: Stage) -> (Tone, char, &'static str) {
    match stage {
        Stage::Done => (Tone::Good, '✓', "done"),
        Stage::Started => (Tone::Advice, '✗', "started"),
        Stage::DoesNotCompile => (Tone::Bad, '✗', "does not compile"),
        Stage::NotStarted => (Tone::Plain, '·', "not started"),
    }
}

/// The hints in `seen`, which are the first of `exercise`'s.
pub fn hints(exercise: &Exercise, seen: &[String]) -> Lines {
    let mut lines = Lines::default();
    if exercise.hints.is_empty() {
        lines.plain(format!(
            "{} has no hints. The docs in its file give the rules.",
            exercise.name
        ));
    }
    for (number, hint) in (1..).zip(seen) {
        lines.gap();
        lines.advice(format!(
            "Hint {number} of {} for {}",
            exercise.hints.len(),
            exercise.name
        ));
        lines.plain(hint);
    }
    lines
}
