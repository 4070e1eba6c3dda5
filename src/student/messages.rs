//! The text about a student's work that the commands and watch mode share.

use super::{CheckedExercise, Completion, Progress};
use crate::course::{Course, CourseFiles, Exercise};
use crate::explain::{self, Room};
use crate::runner::{ExerciseVerdict, Outcome, RIGHT_CODE_RULE};
use crate::text;
use crate::ui::{Lines, Tone};

/// How many passing tests have their output shown.
const SHOWN_OUTPUTS: usize = 2;

/// An exercise's result, and the one thing to do next in it.
fn result(checked: &CheckedExercise, room: Room) -> Lines {
    let (verdict, name) = (&checked.verdict, &checked.verdict.name);
    let rules = text::count(verdict.rules.len(), "rule");
    if verdict.passed() {
        let summary = match verdict.rules.len() {
            1 => String::from("its one rule passes"),
            2 => String::from("both rules pass"),
            _ => format!("all {rules} pass"),
        };
        return Lines::new(Tone::Good, format!("✓ {name}: {summary}"));
    }
    let Some((rule, case, failure)) = verdict.first_failure() else {
        let Some(failure) = &verdict.compile_failure else {
            return Lines::new(Tone::Heading, format!("✗ {name}"));
        };
        // The summary shares the heading's row, so that the advice fits a short pane.
        let mut lines = explain::compiler::describe(name, failure);
        lines.0[0].text.insert_str(0, &format!("✗ {name}: "));
        lines.0[0].tone = Tone::Heading;
        return lines;
    };
    let passed = verdict.rules_passed();
    let mut lines = Lines::new(Tone::Heading, format!("✗ {name}: {passed} of {rules} pass"));
    let base = checked.unfinished_base.as_ref();
    if let Some(base) = base.filter(|_| checked.fails_in_base) {
        lines.gap().advice(format!(
            "This comes from the earlier exercise `{base}`, which is not finished.\n\
             Finish that one first: `patience check {base}`."
        ));
    }
    let kind = if rule.hidden { "Hidden rule" } else { "Rule" };
    lines.gap().heading(format!("{kind}: {}", rule.sentence));
    let explanation = explain::failure::Explanation {
        case: &case.name,
        failure,
        diagnosis: checked.diagnosis.as_deref(),
        observations: &checked.observations,
    };
    lines.append(explanation.lines(room));
    if let Some(base) = base.filter(|_| !checked.fails_in_base) {
        lines.gap().advice(format!(
            "`{base}`, which this builds on, does not pass yet."
        ));
    }
    explain::compiler::add_warnings(&mut lines, &verdict.warnings);
    lines
}

/// A row for each exercise, and the total.
pub fn progress(progress: &Progress) -> Lines {
    let width = progress.0.iter().map(|it| it.name.len()).max().unwrap_or(0);
    let mut lines = Lines::default();
    let last_graded = progress.0.iter().rposition(|it| !it.practice);
    for (row, exercise) in progress.0.iter().enumerate() {
        let (tone, mark, label) = match exercise.completion {
            Completion::Done => (Tone::Good, '✓', "done"),
            Completion::Started => (Tone::Advice, '✗', "started"),
            Completion::DoesNotCompile => (Tone::Bad, '✗', "does not compile"),
            Completion::NotStarted => (Tone::Plain, '·', "not started"),
        };
        let (name, earned, points) = (&exercise.name, exercise.earned, exercise.points);
        let worth = match exercise.practice {
            true if Some(row) > last_graded => format!("{:^11}", "practice"),
            true => format!("{:^11}", "warm-up"),
            false => format!("{earned:>5} / {points:<3}"),
        };
        lines.add(tone, format!("{mark} {name:width$}  {worth} {label}"));
    }
    let (earned, points) = (progress.earned(), progress.points());
    lines.heading(format!("{earned} of {points} points by the visible tests"));
    lines
}

/// The [`result`], with help for an exercise that is not started yet: `first_steps` come right after the first line,
/// and a stub that is meant not to compile is presented as the task.
pub fn verdict(checked: &CheckedExercise, first_steps: Lines, room: Room) -> Lines {
    let name = &checked.verdict.name;
    let mut lines = match &checked.verdict.compile_failure {
        Some(failure) if checked.starts_broken => {
            let task = format!("· {name}: your task is to make it compile");
            let mut lines = Lines::new(Tone::Heading, task);
            lines.gap();
            lines.plain("The error is there on purpose. The compiler says:");
            // `compiler::describe` would add a summary that blames the student.
            lines.gap().append(explain::compiler::first_error(failure));
            lines
        }
        _ => result(checked, room),
    };
    if checked.progress.completion == Completion::NotStarted {
        lines.0.splice(1..1, first_steps.0);
    }
    lines
}

/// A sentence that names up to `limit` warm-ups that a student has passed over, and counts the rest.
pub fn passed_over(names: &[String], limit: usize) -> String {
    let mut shown = Vec::from_iter(names.iter().take(limit).cloned());
    if names.len() > limit {
        shown.push(format!("{} more", names.len() - limit));
    }
    format!("You have passed over {}.", text::listed(shown))
}

/// Whether `exercise` has a lesson. One that cannot be read counts, so that opening it shows the error.
pub fn has_lesson(course: &Course, exercise: &Exercise) -> bool {
    !matches!(course.lesson(exercise), Ok(None))
}

pub fn has_game(course_files: &CourseFiles) -> bool {
    course_files.all_drivers().is_ok_and(|it| !it.is_empty())
}

/// Adds what the code printed in tests that pass, and the result of the student's `own` tests.
pub fn add_own_output(lines: &mut Lines, checked: &CheckedExercise, own: Option<&ExerciseVerdict>) {
    if let Some(own) = own {
        lines.gap().append(own_tests(own));
    }
    let printed = printed(&checked.verdict);
    if !printed.0.is_empty() {
        lines.gap().append(printed);
    }
}

fn own_tests(own: &ExerciseVerdict) -> Lines {
    if let Some(failure) = &own.compile_failure {
        let mut lines = Lines::new(Tone::Heading, "✗ Your own tests, which cost no points:");
        lines.append(explain::compiler::describe(&own.name, failure));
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
fn printed(verdict: &ExerciseVerdict) -> Lines {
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
