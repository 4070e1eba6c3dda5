//! Statistics of the class as a whole.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use minijinja::{Value, context};

use crate::course::Points;
use crate::explain;
use crate::grading::model::Class;
use crate::grading::model::names::one_line;
use crate::grading::render::feedback;
use crate::runner::Cause;

const BANDS: usize = 10;

/// The marks of those who have one, after late penalties and adjustments.
pub fn distribution(class: &Class) -> Option<Value> {
    let (mut totals, mut counts) = (Vec::new(), [0; BANDS]);
    for mark in &class.marks {
        if let Some(total) = mark.total() {
            totals.push(total);
            counts[(percent(total, class.scheme.max()) / BANDS).min(BANDS - 1)] += 1;
        }
    }
    totals.sort();
    let upper_middle = *totals.get(totals.len() / 2)?;
    let lower_middle = totals[(totals.len() - 1) / 2];
    let fullest: usize = counts.into_iter().max()?;
    // `from` is in percent of the maximum, and `height` in percent of the fullest band.
    let bands = counts.into_iter().enumerate().map(|(band, students)| {
        context! { from => band * 100 / BANDS, students, height => students * 100 / fullest }
    });
    Some(context! {
        mean => mean(&totals),
        median => mean(&[lower_middle, upper_middle]),
        bands => Value::from_iter(bands),
    })
}

pub fn mean(marks: &[Points]) -> String {
    let sum: Points = marks.iter().copied().sum();
    sum.share(1, marks.len()).to_string()
}

/// Rounded down, so that only full marks are 100.
pub fn percent(mark: Points, max: Points) -> usize {
    let hundredths = |points| (f64::from(points) * 100.0).round() as usize;
    (hundredths(mark) * 100)
        .checked_div(hundredths(max))
        .unwrap_or(100)
}

/// The rules that were tried and failed, the commonest first. Code that is unwritten or does not
/// compile fails every rule alike, and would hide what is worth teaching again.
pub fn failed_rules(class: &Class) -> Value {
    let mut counts = BTreeMap::new();
    for (position, name) in class.scheme.exercise_names().enumerate() {
        for exercise in class.tested(name) {
            for rule in exercise.rules.iter().filter(|rule| !rule.passed) {
                if !feedback::is_unwritten(rule) && !feedback::is_uncompiled(exercise, rule) {
                    let key = (position, rule.hidden, &rule.name);
                    counts.entry(key).or_insert((rule, 0)).1 += 1;
                }
            }
        }
    }
    let rows = (counts.into_iter()).map(|((position, hidden, _), (rule, students))| {
        (position, feedback::in_words(rule), hidden, students)
    });
    ranked(class, rows)
}

/// The diagnosed mistakes, the commonest first. A student counts once for each.
pub fn mistakes(class: &Class) -> Value {
    let mut counts = BTreeMap::new();
    for mark in &class.marks {
        let mut seen = Vec::new();
        for (position, name) in class.scheme.exercise_names().enumerate() {
            for diagnosis in mark.piece.tested(name).iter().flat_map(|it| &it.diagnoses) {
                if !seen.contains(&diagnosis) {
                    seen.push(diagnosis);
                    counts.entry(diagnosis).or_insert((position, 0)).1 += 1;
                }
            }
        }
    }
    let row =
        |(text, (position, students)): (&String, _)| (position, text.clone(), false, students);
    ranked(class, counts.into_iter().map(row))
}

/// What was observed of failures that have no diagnosis, and what their panics mean, the commonest
/// first. Of a student's failures in one function, only the first counts.
pub fn observations(class: &Class) -> Value {
    let mut counts = BTreeMap::new();
    for (position, name) in class.scheme.exercise_names().enumerate() {
        for exercise in class.tested(name) {
            let (mut seen, mut diagnosed) = (BTreeSet::new(), BTreeSet::new());
            for rule in &exercise.rules {
                let Some(case) = &rule.failed_case else {
                    continue;
                };
                let function =
                    explain::notation::tested_function(&case.failure, &rule.sentence).unwrap_or("");
                // Hidden rules have no diagnoses, and would repeat one in other words.
                if rule.hidden && diagnosed.contains(function) {
                    continue;
                } else if case.diagnosis.is_some() {
                    diagnosed.insert(function);
                    continue;
                }
                let is_panic = matches!(
                    case.failure.cause,
                    Cause::Panic { .. } | Cause::StackOverflow
                );
                let advice = is_panic.then(|| explain::failure::advice(&case.failure));
                let mut sentences = advice.iter().chain(&case.observations);
                if let Some(sentence) = sentences.find(|it| !it.is_empty())
                    && seen.insert(function)
                {
                    let sentence =
                        match function.is_empty() || sentence.contains(&format!("`{function}`")) {
                            true => sentence.clone(),
                            false => format!("`{function}`: {sentence}"),
                        };
                    *counts.entry((position, sentence, rule.hidden)).or_insert(0) += 1;
                }
            }
        }
    }
    let row = |((position, sentence, hidden), students)| (position, sentence, hidden, students);
    ranked(class, counts.into_iter().map(row))
}

/// Each row has an exercise's position, a sentence, whether it is hidden, and how many students.
fn ranked(class: &Class, rows: impl Iterator<Item = (usize, String, bool, usize)>) -> Value {
    let marked = class.count(|mark| mark.piece.result.is_some());
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|&(.., students)| Reverse(students));
    let tally = |(position, sentence, hidden, students): (usize, String, bool, usize)| {
        context! {
            exercise => one_line(&class.scheme.exercises[position].0),
            sentence => one_line(&sentence),
            hidden,
            students,
            percent => (students * 100 + marked / 2) / marked,
        }
    };
    rows.into_iter().map(tally).collect()
}
