//! What a student is told: each lost point, and why it was lost.

use std::collections::{BTreeMap, BTreeSet};

use super::class::{StudentReport, one_line};
use crate::course::Points;
use crate::grading::result::{ExerciseResult, Freshness, RuleResult, Status, SubmissionResult};
use crate::runner::{Cause, Culprit};
use crate::text;
use crate::ui::{Lines, Tone, explain};

/// How the second line of a feedback file starts.
pub(super) const ID_LABEL: &str = "Student id: ";
const INDENT: &str = "  ";

/// A failed rule, and what it cost.
type Loss<'a> = (&'a RuleResult, Points);

/// A student's whole feedback file.
pub(super) fn letter(member: &StudentReport, release_hidden: bool) -> Lines {
    let mut lines = Lines::default();
    let (result, student) = (member.result, member.student());
    let heading = format!("{}: feedback for {}", title(result), student.name);
    lines.add(Tone::Heading, one_line(&heading));
    lines.add(Tone::Faint, format!("{ID_LABEL}{}", one_line(&student.id)));
    lines.gap();
    lines.append(overview(member));
    if result.status.has_marks() {
        lines.gap();
        lines.append(table_of_marks(&result.exercises));
        lines.gap();
        lines.append(details(&result.exercises, release_hidden));
    }
    lines
}

/// The course, and the assignment if there is one.
pub(super) fn title(result: &SubmissionResult) -> String {
    match &result.assignment {
        Some(assignment) => one_line(&format!("{}, {assignment}", result.course)),
        None => one_line(&result.course),
    }
}

/// The mark before and after any late penalty and adjustments, or why there is none, and the notes.
pub fn overview(member: &StudentReport) -> Lines {
    let mut lines = Lines::default();
    let result = member.result;
    if let Some(total) = member.total() {
        lines.add(Tone::Heading, format!("Mark: {total} of {}", result.max()));
    }
    if let (Some(earned), Some(after_penalty)) = (result.earned(), member.after_penalty()) {
        match (member.lateness.in_words(), member.lateness.penalty_percent) {
            (None, _) => {}
            (Some(late), 0.0) => {
                lines.add(
                    Tone::Plain,
                    format!("The work was {late}. No penalty is included."),
                );
            }
            (Some(late), percent) => lines.add(
                Tone::Advice,
                format!(
                    "The work earned {earned}. It was {late}, which costs {percent}% of that: {}.",
                    earned - after_penalty
                ),
            ),
        }
    } else if member.total().is_some() {
        lines.add(Tone::Plain, "The grader could not mark what you handed in.");
    } else if result.freshness == Freshness::NotReached {
        lines.add(
            Tone::Plain,
            "No mark yet: your work has arrived, and is still to be graded.",
        );
    } else if result.status == Status::Unreadable {
        lines.add(
            Tone::Bad,
            "No mark yet: what you handed in could not be read.",
        );
        for cause in &result.reasons {
            lines.add_indented(Tone::Plain, INDENT, cause);
        }
        lines.add(
            Tone::Plain,
            "Ask your instructor whether you may hand it in again.",
        );
    } else {
        lines.add(
            Tone::Bad,
            "No mark yet: the grader failed. This is not your fault.",
        );
    }
    for step in &member.adjustments {
        let (what, reason) = (step.in_words(), &step.reason);
        lines.add(Tone::Advice, format!("Your instructor {what}: {reason}"));
    }
    lines.gap();
    for note in &result.notes {
        lines.add(Tone::Advice, format!("Note: {note}"));
    }
    lines
}

fn table_of_marks(exercises: &[ExerciseResult]) -> Lines {
    let mut lines = Lines::default();
    let widths = exercises.iter().map(|exercise| exercise.name.len());
    let width = widths.max().unwrap_or(0);
    for exercise in exercises {
        let (name, earned, points) = (&exercise.name, exercise.earned(), exercise.points);
        let row = format!("{name:width$} {earned:>6} of {points}");
        lines.add_indented(Tone::Plain, INDENT, row);
    }
    lines
}

/// A section for each exercise that lost points, or in which the reference stood in.
pub fn details(exercises: &[ExerciseResult], release_hidden: bool) -> Lines {
    let mut lines = Lines::default();
    for exercise in exercises {
        if exercise.rules.iter().any(|rule| !rule.passed) || !exercise.stood_in.is_empty() {
            lines.gap();
            lines.append(for_exercise(exercise, release_hidden));
        }
    }
    lines
}

fn for_exercise(exercise: &ExerciseResult, release_hidden: bool) -> Lines {
    let mut lines = Lines::default();
    let (name, earned, points) = (&exercise.name, exercise.earned(), exercise.points);
    let passed = exercise.rules.iter().filter(|rule| rule.passed).count();
    let rules = text::count(exercise.rules.len(), "rule");
    lines.add(
        Tone::Heading,
        format!("== {name}: {earned} of {points} ({passed} of {rules} passed) =="),
    );
    for piece in [
        visible_losses(exercise),
        hidden_losses(exercise, release_hidden),
    ] {
        if !piece.0.is_empty() {
            lines.gap();
            lines.append(piece);
        }
    }
    lines
}

/// The likely mistakes, how the exercise was built, and each visible rule that failed.
pub fn visible_losses(exercise: &ExerciseResult) -> Lines {
    let mut lines = Lines::default();
    for diagnosis in &exercise.diagnoses {
        lines.add(Tone::Advice, format!("Likely mistake: {diagnosis}"));
    }
    let losses = explain_losses(exercise, losses(exercise, false), "rule");
    for piece in [circumstances(exercise), losses] {
        if !piece.0.is_empty() {
            lines.gap();
            lines.append(piece);
        }
    }
    lines
}

/// Where the reference stood in, or else why the exercise did not compile.
fn circumstances(exercise: &ExerciseResult) -> Lines {
    let mut lines = Lines::default();
    if exercise.stood_in.is_empty() {
        if let Some(failure) = &exercise.compile_failure {
            lines.append(explain::compile_failure(&exercise.name, failure));
        }
        return lines;
    }
    let files = exercise.stood_in.iter().map(|name| format!("{name}.rs"));
    lines.add(
        Tone::Plain,
        format!(
            "The reference stood in for your {}.\n\
             That gave the better mark here, so a mistake in another file costs points only once.",
            files.collect::<Vec<_>>().join(", ")
        ),
    );
    // An error in another exercise's file is shown under that exercise.
    if let Some(failure) = &exercise.compile_failure
        && !matches!(&failure.culprit, Culprit::Exercise { name } if *name != exercise.name)
    {
        lines.gap();
        lines.add(Tone::Plain, "With your own files:");
        lines.append(explain::compile_failure(&exercise.name, failure));
    }
    lines
}

/// Unless they are released, this says how many hidden rules failed and what that cost, and no more.
pub fn hidden_losses(exercise: &ExerciseResult, release_hidden: bool) -> Lines {
    let losses = losses(exercise, true);
    if release_hidden {
        return explain_losses(exercise, losses, "hidden rule");
    }
    let mut lines = Lines::default();
    if !losses.is_empty() {
        let what = cost_of(&losses, "hidden rule");
        lines.add(
            Tone::Bad,
            format!("{what}, whose details are not released."),
        );
    }
    lines
}

/// The failed rules of one kind. Costs may differ by a hundredth, so that they add up exactly.
fn losses(exercise: &ExerciseResult, hidden: bool) -> Vec<Loss<'_>> {
    let rules = exercise.rules.len();
    let mark_after = |failures| exercise.points.share(rules - failures, rules);
    let failed = exercise.rules.iter().filter(|rule| !rule.passed);
    (failed.enumerate())
        .map(|(earlier, rule)| (rule, mark_after(earlier) - mark_after(earlier + 1)))
        .filter(|(rule, _)| rule.hidden == hidden)
        .collect()
}

fn explain_losses(exercise: &ExerciseResult, losses: Vec<Loss>, noun: &str) -> Lines {
    let mut lines = Lines::default();
    let (mut unwritten, mut uncompiled) = (Vec::new(), Vec::new());
    for loss @ (rule, cost) in losses {
        if is_unwritten(rule) {
            unwritten.push(loss);
        } else if is_uncompiled(exercise, rule) {
            uncompiled.push(loss);
        } else {
            lines.gap();
            lines.append(for_rule(rule, cost));
            if rule.failed_case.is_none() && !exercise.stood_in.is_empty() {
                let why =
                    "It failed with the reference standing in, and such a run gives no details.";
                lines.add_indented(Tone::Plain, INDENT, why);
            }
        }
    }
    if !uncompiled.is_empty() {
        lines.gap();
        let what = cost_of(&uncompiled, noun);
        lines.add(Tone::Bad, format!("{what} that could not be tested."));
    }
    if !unwritten.is_empty() {
        lines.gap();
        let what = cost_of(&unwritten, noun);
        lines.add(
            Tone::Bad,
            format!("{what} that reached code which is not written yet."),
        );
        lines.append(todo_locations(&unwritten));
    }
    lines
}

/// One failed rule in full, whether or not it is hidden.
fn for_rule(rule: &RuleResult, cost: Points) -> Lines {
    let mut lines = Lines::default();
    let kind = if rule.hidden { "Hidden test" } else { "Test" };
    lines.add(Tone::Bad, format!("Lost {cost}: {}", in_words(rule)));
    lines.add_indented(Tone::Faint, INDENT, format!("{kind}: {}", rule.name));
    if let Some(case) = &rule.failed_case {
        for mut line in explain::failure(&case.name, &case.failure).0 {
            if !line.text.is_empty() {
                line.text.insert_str(0, INDENT);
            }
            lines.0.push(line);
        }
    }
    lines
}

pub(super) fn in_words(rule: &RuleResult) -> String {
    if rule.sentence.is_empty() {
        rule.name.replace('_', " ")
    } else {
        rule.sentence.clone()
    }
}

pub(super) fn is_unwritten(rule: &RuleResult) -> bool {
    matches!(rule.cause(), Some(Cause::NotWritten { .. }))
}

pub(super) fn is_uncompiled(exercise: &ExerciseResult, rule: &RuleResult) -> bool {
    exercise.compile_failure.is_some() && exercise.stood_in.is_empty() && rule.failed_case.is_none()
}

fn todo_locations(unwritten: &[Loss]) -> Lines {
    let cases = unwritten.iter().flat_map(|(rule, _)| &rule.failed_case);
    let mut lines_by_file = BTreeMap::<&str, BTreeSet<usize>>::new();
    for place in cases.flat_map(|case| &case.failure.place) {
        lines_by_file
            .entry(&place.path)
            .or_default()
            .insert(place.line);
    }
    let mut lines = Lines::default();
    for (path, numbers) in lines_by_file {
        let noun = if numbers.len() == 1 { "line" } else { "lines" };
        let numbers: Vec<String> = numbers.iter().map(usize::to_string).collect();
        let place = format!("See the `todo!` in {path}, {noun} {}.", numbers.join(", "));
        lines.add_indented(Tone::Plain, INDENT, place);
    }
    lines
}

/// Such as `Lost 2.5: 3 rules`.
fn cost_of(losses: &[Loss], noun: &str) -> String {
    let cost: Points = losses.iter().map(|&(_, cost)| cost).sum();
    format!("Lost {cost}: {}", text::count(losses.len(), noun))
}
