//! Statistics of the class as a whole.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::course::Points;
use crate::explain;
use crate::grading::model::names::one_line;
use crate::grading::model::{Class, ExerciseResult};
use crate::grading::render::naming::Naming;
use crate::grading::render::{code_view, feedback};
use crate::runner::Cause;

const BANDS: usize = 10;

/// The mean, the median and a histogram of the marks, after late penalties and adjustments. Gives `None` if nobody
/// has a mark.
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

/// `mark` in percent of `max`. It is rounded down, so that only full marks are 100.
pub fn percent(mark: Points, max: Points) -> usize {
    let hundredths = |points| (f64::from(points) * 100.0).round() as usize;
    (hundredths(mark) * 100)
        .checked_div(hundredths(max))
        .unwrap_or(100)
}

/// The rules that were tried and failed, the commonest first. Code that is unwritten or does not
/// compile fails every rule alike, and would hide what is worth teaching again.
pub fn failed_rules(class: &Class, naming: &Naming) -> Value {
    rows_by_sentence(class, naming, |exercise| {
        let rules = exercise.rules.iter().enumerate();
        let tried = rules.filter(|(_, rule)| {
            !feedback::is_unwritten(rule) && !feedback::is_uncompiled(exercise, rule)
        });
        let failed = tried.filter(|(_, rule)| !rule.passed);
        Vec::from_iter(failed.map(|(at, rule)| (feedback::in_words(rule), Some(at))))
    })
}

/// The diagnosed mistakes, the commonest first.
pub fn mistakes(class: &Class, naming: &Naming) -> Value {
    rows_by_sentence(class, naming, |exercise| {
        let rules = || exercise.rules.iter();
        let first_visible = rules().position(|rule| !rule.passed && !rule.hidden);
        let with_its_rule = |diagnosis: &String| {
            let own = rules().position(|rule| rule.diagnosis() == Some(diagnosis));
            (diagnosis.clone(), own.or(first_visible))
        };
        exercise.diagnoses.iter().map(with_its_rule).collect()
    })
}

/// What was observed of failures that have no diagnosis, and what their panics mean, the commonest
/// first. Of a student's failures in one function, only the first counts.
pub fn observations(class: &Class, naming: &Naming) -> Value {
    rows_by_sentence(class, naming, |exercise| {
        let (mut seen, mut diagnosed, mut found) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for (at, rule) in exercise.rules.iter().enumerate() {
            let Some(case) = &rule.failed_case else {
                continue;
            };
            let function =
                explain::notation::tested_function(&case.failure, &rule.sentence).unwrap_or("");
            // A hidden rule has no diagnosis. If its function has one from a visible rule, an observation would
            // repeat that in other words.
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
                found.push((sentence, Some(at)));
            }
        }
        found
    })
}

/// A row for each sentence that `find` gives for anyone, with the students who have it, the commonest first. With
/// each sentence, `find` gives the index of the rule that the student's link should lead to.
fn rows_by_sentence(
    class: &Class,
    naming: &Naming,
    find: impl Fn(&ExerciseResult) -> Vec<(String, Option<usize>)>,
) -> Value {
    let mut students = BTreeMap::<_, Vec<[String; 2]>>::new();
    for mark in &class.marks {
        for (position, name) in class.scheme.exercise_names().enumerate() {
            let Some(exercise) = mark.piece.tested(name) else {
                continue;
            };
            let found = find(exercise).into_iter();
            for (sentence, rule) in found.unique_by(|(sentence, _)| sentence.clone()) {
                let anchor = rule.map_or(String::new(), |at| code_view::rule_anchor(name, at));
                let link = format!("{}#{anchor}", code_view::link(&mark.piece, naming));
                let is_hidden = rule.is_some_and(|at| exercise.rules[at].hidden);
                let own = students.entry((position, is_hidden, sentence)).or_default();
                own.push([link, naming.student(&mark.student)]);
            }
        }
    }
    let tested = class.count(|mark| mark.piece.result.is_some());
    let rows = students
        .into_iter()
        .sorted_by_key(|(_, students)| Reverse(students.len()));
    let rows = rows.map(|((position, hidden, sentence), students)| {
        context! {
            exercise => one_line(&class.scheme.exercises[position].0),
            sentence => one_line(&sentence),
            hidden,
            percent => (students.len() * 100 + tested / 2) / tested,
            students => Serde(students),
        }
    });
    rows.collect()
}
