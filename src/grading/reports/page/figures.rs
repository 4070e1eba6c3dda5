//! What the results say of the class as a whole.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::course::Points;
use crate::grading::reports::class::{Class, Member, one_line};
use crate::grading::reports::feedback;

const BANDS: usize = 10;

/// The marks of those who have one, after late penalties and adjustments.
#[derive(Serialize)]
pub struct Distribution {
    mean: String,
    median: String,
    bands: Vec<Band>,
}

#[derive(Serialize)]
struct Band {
    /// In percent of the maximum.
    from: usize,
    students: usize,
    /// In percent of the fullest band.
    height: usize,
}

/// How many students failed one rule, or made one mistake.
#[derive(Serialize)]
pub struct Tally {
    exercise: String,
    sentence: String,
    hidden: bool,
    students: usize,
    /// Of those who have a mark.
    percent: usize,
}

pub fn distribution(class: &Class) -> Option<Distribution> {
    let mut totals: Vec<Points> = class.members.iter().filter_map(Member::total).collect();
    totals.sort();
    let upper_middle = *totals.get(totals.len() / 2)?;
    let lower_middle = totals[(totals.len() - 1) / 2];
    let mut counts = [0; BANDS];
    for member in &class.members {
        if let Some(total) = member.total() {
            counts[(percent(total, member.result.max()) / BANDS).min(BANDS - 1)] += 1;
        }
    }
    let fullest = counts.into_iter().max()?;
    let bands = counts.into_iter().enumerate().map(|(band, students)| Band {
        from: band * 100 / BANDS,
        students,
        height: students * 100 / fullest,
    });
    Some(Distribution {
        mean: mean(&totals),
        median: mean(&[lower_middle, upper_middle]),
        bands: bands.collect(),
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
pub fn failed_rules(class: &Class) -> Vec<Tally> {
    let mut counts = BTreeMap::new();
    for (place, name) in class.exercises.iter().enumerate() {
        for exercise in class
            .members
            .iter()
            .filter_map(|member| member.marked(name))
        {
            for rule in exercise.rules.iter().filter(|rule| !rule.passed) {
                if !feedback::is_unwritten(rule) && !feedback::is_uncompiled(exercise, rule) {
                    let key = (place, rule.hidden, &rule.name);
                    counts.entry(key).or_insert((rule, 0)).1 += 1;
                }
            }
        }
    }
    let rows = counts
        .into_iter()
        .map(|((place, hidden, _), (rule, students))| {
            (place, feedback::in_words(rule), hidden, students)
        });
    ranked(class, rows)
}

/// The diagnosed mistakes, the commonest first. A student counts once for each.
pub fn mistakes(class: &Class) -> Vec<Tally> {
    let mut counts = BTreeMap::new();
    for member in &class.members {
        let mut seen = Vec::new();
        for (place, name) in class.exercises.iter().enumerate() {
            for diagnosis in member.marked(name).iter().flat_map(|it| &it.diagnoses) {
                if !seen.contains(&diagnosis) {
                    seen.push(diagnosis);
                    counts.entry(diagnosis).or_insert((place, 0)).1 += 1;
                }
            }
        }
    }
    let rows = counts.into_iter();
    ranked(
        class,
        rows.map(|(sentence, (place, students))| (place, sentence.clone(), false, students)),
    )
}

fn ranked(class: &Class, rows: impl Iterator<Item = (usize, String, bool, usize)>) -> Vec<Tally> {
    let marked = class.count(|member| member.result.status.has_marks());
    let tallies = rows.map(|(place, sentence, hidden, students)| Tally {
        exercise: one_line(class.exercises[place]),
        sentence: one_line(&sentence),
        hidden,
        students,
        percent: (students * 100 + marked / 2) / marked,
    });
    let mut tallies: Vec<Tally> = tallies.collect();
    tallies.sort_by_key(|tally| Reverse(tally.students));
    tallies
}
