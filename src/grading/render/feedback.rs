//! What a student is told: each lost point, and why it was lost.

use std::collections::{BTreeMap, BTreeSet};

use super::comments::Comments;
use super::criteria;
use crate::course::Points;
use crate::explain;
use crate::grading::model::names::one_line;
use crate::grading::model::{ExerciseResult, Mark, Piece, Reading, RuleResult, Status};
use crate::runner::{Cause, Culprit};
use crate::text;
use crate::ui::{Lines, Tone};

/// How the second line of a feedback file starts.
pub(super) const ID_LABEL: &str = "Student id: ";
const INDENT: &str = "  ";

/// A failed rule, and what it cost.
type Loss<'a> = (&'a RuleResult, Points);

/// A student's whole feedback file.
pub(super) fn letter(mark: &Mark, comments: &Comments, release_hidden: bool) -> Lines {
    let Mark { piece, student, .. } = mark;
    let heading = format!("{}: feedback for {}", piece.scheme.title(), student.name);
    let mut lines = Lines::new(Tone::Heading, one_line(&heading));
    lines.faint(format!("{ID_LABEL}{}", one_line(&student.id)));
    if mark.status() == Status::Review {
        lines
            .gap()
            .advice("This mark is not final: your instructor has yet to confirm it.");
    }
    lines.gap().append(mark_summary(mark));
    lines.gap();
    let width = piece.exercises().iter().map(|it| it.name.len()).max();
    let width = width.unwrap_or(0);
    for exercise in piece.exercises() {
        let (name, earned, points) = (&exercise.name, exercise.earned(), exercise.points);
        lines.plain(format!("{INDENT}{name:width$} {earned:>6} of {points}"));
    }
    add_details(lines.gap(), piece, release_hidden);
    criteria::add_feedback(&mut lines, piece, comments);
    lines
}

/// The mark before and after any late penalty and adjustments, or why there is none, and the notes.
pub fn mark_summary(mark: &Mark) -> Lines {
    let (mut lines, piece) = (Lines::default(), &mark.piece);
    if let Some(total) = mark.total() {
        lines.heading(format!("Mark: {total} of {}", piece.scheme.max()));
    }
    if let Some(team) = &piece.team {
        lines.plain(one_line(&format!("Team: {team}")));
    }
    lines.append(steps_to_total(mark));
    add_notes(lines.gap(), piece);
    lines
}

/// The lines that explain any late penalty and adjustments, or why there is no mark.
pub fn steps_to_total(mark: &Mark) -> Lines {
    let (mut lines, piece) = (Lines::default(), &mark.piece);
    match (piece.earned(), mark.total(), &piece.hand_in.reading) {
        (Some(earned), ..) => add_lateness(&mut lines, mark, earned),
        (_, Some(_), _) if piece.result.is_some() => {
            lines.plain("This mark was set by your instructor, in place of a marker's.");
        }
        (_, Some(_), _) => lines.plain("The grader could not mark what you handed in."),
        _ if piece.result.is_some() => {
            lines.plain(
                "No mark yet: the tests have run, and a person has still to mark your code.",
            );
        }
        (.., Reading::Unreadable { cause } | Reading::NoCode { cause }) => {
            lines.bad("No mark yet: what you handed in could not be read.");
            lines.add_indented(Tone::Plain, INDENT, cause);
            lines.plain("Ask your instructor whether you may hand it in again.");
        }
        _ if piece.is_waiting_for_grader() => {
            lines.plain("No mark yet: your work has arrived, and is still to be graded.");
        }
        _ => lines.bad("No mark yet: the grader failed. This is not your fault."),
    }
    let is_marked = mark.status() != Status::Unmarked;
    for effect in mark.adjustments.iter().filter(|_| is_marked) {
        let (what, reason) = (effect.in_words(), &effect.reason);
        lines.advice(format!("Your instructor {what}: {reason}"));
    }
    lines
}

fn add_lateness(lines: &mut Lines, Mark { lateness, .. }: &Mark, earned: Points) {
    let cost = lateness.penalty(earned);
    match (lateness.in_words(), lateness.penalty_percent) {
        (None, _) => {}
        (Some(late), 0.0) => lines.plain(format!("The work was {late}. No penalty is included.")),
        (Some(late), percent) => lines.advice(format!(
            "The work earned {earned}. It was {late}, which costs {percent}% of that: {cost}."
        )),
    }
}

/// Adds the notes on what was handed in, such as that a file is missing.
pub fn add_notes(lines: &mut Lines, piece: &Piece) {
    for note in &piece.hand_in.notes {
        lines.advice(format!("Note: {note}"));
    }
}

/// Adds a section for each exercise that lost points, or in which the reference stood in.
pub fn add_details(lines: &mut Lines, piece: &Piece, release_hidden: bool) {
    for exercise in piece.exercises() {
        let passed = exercise.rules_passed();
        if passed < exercise.rules.len() || !exercise.stood_in.is_empty() {
            let (name, earned, points) = (&exercise.name, exercise.earned(), exercise.points);
            let rules = text::count(exercise.rules.len(), "rule");
            let heading =
                format!("== {name}: {earned} of {points} ({passed} of {rules} passed) ==");
            lines.gap().heading(heading);
            add_visible_losses(lines, exercise);
            add_hidden_losses(lines, exercise, release_hidden);
        }
    }
}

/// Adds the likely mistakes, how the exercise was built, and each visible rule that failed.
pub fn add_visible_losses(lines: &mut Lines, exercise: &ExerciseResult) {
    // A diagnosis that belongs to a failed case is shown with that case. Only the rest are listed here.
    let attached = Vec::from_iter(exercise.rules.iter().filter_map(RuleResult::diagnosis));
    let mut unattached = exercise.diagnoses.clone();
    unattached.retain(|diagnosis| !attached.contains(&diagnosis));
    if !unattached.is_empty() {
        lines.gap();
    }
    for diagnosis in unattached {
        lines.advice(format!("Likely mistake: {diagnosis}"));
    }
    if !exercise.stood_in.is_empty() {
        let files = exercise.stood_in.join(".rs, ");
        lines.gap().plain(format!(
            "The reference stood in for your {files}.rs.\n\
             That gave the better mark here, so a mistake in another file costs points only once."
        ));
    }
    if let Some(failure) = &exercise.compile_failure {
        let explanation = explain::compiler::describe(&exercise.name, failure);
        match &failure.culprit {
            _ if exercise.stood_in.is_empty() => lines.gap().append(explanation),
            // An error in another exercise's file is shown under that exercise.
            Culprit::Exercise { name } if *name != exercise.name => {}
            _ => {
                lines.gap().plain("With your own files:");
                lines.append(explanation);
            }
        }
    }
    add_losses(lines, exercise, losses(exercise, false), "rule");
}

/// Adds the hidden rules that failed. Unless they are released, it says only how many failed and what that cost.
pub fn add_hidden_losses(lines: &mut Lines, exercise: &ExerciseResult, release_hidden: bool) {
    let losses = losses(exercise, true);
    if release_hidden {
        add_losses(lines, exercise, losses, "hidden rule");
    } else {
        let why = ", whose details are not released";
        add_loss_count(lines, &losses, "hidden rule", why);
    }
}

/// The failed rules that are `hidden`, or those that are visible, each with its cost. The costs of equal rules may
/// differ by a hundredth, so that they add up exactly.
fn losses(exercise: &ExerciseResult, hidden: bool) -> Vec<Loss<'_>> {
    let all: usize = exercise.rules.iter().map(|rule| rule.weight).sum();
    let (mut left, mark) = (all, |weight| exercise.points.share(weight, all));
    let failed = exercise.rules.iter().filter(|rule| !rule.passed);
    failed
        .map(|rule| {
            left -= rule.weight;
            (rule, mark(left + rule.weight) - mark(left))
        })
        .filter(|(rule, _)| rule.hidden == hidden)
        .collect()
}

/// Adds each loss in full, but only a count of those that are unwritten or could not be compiled.
fn add_losses(lines: &mut Lines, exercise: &ExerciseResult, losses: Vec<Loss>, noun: &str) {
    let (mut unwritten, mut uncompiled) = (Vec::new(), Vec::new());
    for loss @ (rule, _) in losses {
        if is_unwritten(rule) {
            unwritten.push(loss);
        } else if is_uncompiled(exercise, rule) {
            uncompiled.push(loss);
        } else {
            add_loss(lines.gap(), exercise, loss);
        }
    }
    add_loss_count(lines, &uncompiled, noun, " that could not be tested");
    let why = " that reached code which is not written yet";
    add_loss_count(lines, &unwritten, noun, why);
    add_todo_locations(lines, &unwritten);
}

/// Adds one failed rule in full, whether or not it is hidden.
fn add_loss(lines: &mut Lines, exercise: &ExerciseResult, (rule, cost): Loss) {
    let kind = if rule.hidden { "Hidden test" } else { "Test" };
    lines.bad(format!("Lost {cost}: {}", in_words(rule)));
    lines.add_indented(Tone::Faint, INDENT, format!("{kind}: {}", rule.name));
    if let Some(explanation) = explanation_of(rule) {
        for mut line in explanation.0 {
            if !line.text.is_empty() {
                line.text.insert_str(0, INDENT);
            }
            lines.0.push(line);
        }
    } else if !exercise.stood_in.is_empty() {
        let why = "It failed with the reference standing in, and such a run gives no details.";
        lines.add_indented(Tone::Plain, INDENT, why);
    }
}

/// What went wrong in the first failed case of `rule`, if the details were kept.
pub(super) fn explanation_of(rule: &RuleResult) -> Option<Lines> {
    let case = rule.failed_case.as_ref()?;
    let explanation = explain::failure::Explanation {
        case: &case.name,
        failure: &case.failure,
        diagnosis: case.diagnosis.as_deref(),
        observations: &case.observations,
    };
    Some(explanation.lines(explain::Room::Page))
}

/// Adds a line such as `Lost 2.5: 3 rules that could not be tested.`, if there are any losses.
fn add_loss_count(lines: &mut Lines, losses: &[Loss], noun: &str, why: &str) {
    if !losses.is_empty() {
        let cost: Points = losses.iter().map(|&(_, cost)| cost).sum();
        let rules = text::count(losses.len(), noun);
        lines.gap().bad(format!("Lost {cost}: {rules}{why}."));
    }
}

/// The rule's sentence, or else its name.
pub(super) fn in_words(rule: &RuleResult) -> String {
    if rule.sentence.is_empty() {
        rule.name.replace('_', " ")
    } else {
        rule.sentence.clone()
    }
}

/// Whether the rule failed by reaching a `todo!`.
pub(super) fn is_unwritten(rule: &RuleResult) -> bool {
    matches!(rule.cause(), Some(Cause::NotWritten { .. }))
}

/// Whether a failed rule could not be run at all, as the code did not compile.
pub(super) fn is_uncompiled(exercise: &ExerciseResult, rule: &RuleResult) -> bool {
    exercise.compile_failure.is_some() && exercise.stood_in.is_empty() && rule.failed_case.is_none()
}

fn add_todo_locations(lines: &mut Lines, unwritten: &[Loss]) {
    let cases = unwritten.iter().flat_map(|(rule, _)| &rule.failed_case);
    let mut lines_by_file = BTreeMap::<&str, BTreeSet<usize>>::new();
    for place in cases.flat_map(|case| &case.failure.place) {
        let numbers = lines_by_file.entry(&place.path).or_default();
        numbers.insert(place.line);
    }
    for (path, numbers) in lines_by_file {
        let noun = if numbers.len() == 1 { "line" } else { "lines" };
        let numbers: Vec<String> = numbers.iter().map(usize::to_string).collect();
        let place = format!("See the `todo!` in {path}, {noun} {}.", numbers.join(", "));
        lines.add_indented(Tone::Plain, INDENT, place);
    }
}
