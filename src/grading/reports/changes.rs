//! What a run changed: who went up or down, by how much, and in which exercise.
//!
//! It compares `grades.csv` before and after, so late penalties and adjustments count too.

use std::collections::BTreeMap;

use super::{class, grades};
use crate::ui::{Lines, Tone};

/// The cells of one student, each with its heading.
struct Row(Vec<(String, String)>);

/// A paragraph with a line for each student who had a mark in `before`, and whose marks differ in `after`.
pub fn describe(before: &str, after: &str) -> Lines {
    let mut lines = Lines::default();
    let (Some(before), Some(after)) = (rows(before), rows(after)) else {
        let words = "Cannot show which marks changed, as grades.csv was saved in another form.";
        lines.advice(words);
        lines.gap();
        return lines;
    };
    let before: BTreeMap<_, _> = before.iter().map(|it| (it.get("student"), it)).collect();
    let change_of = |new: &Row| change(before.get(new.get("student"))?, new);
    let changes: Vec<String> = after.iter().filter_map(change_of).collect();
    if !changes.is_empty() {
        lines.heading(format!("Marks that changed ({}):", changes.len()));
        lines.add_indented(Tone::Plain, "  ", changes.join("\n"));
        lines.gap();
    }
    lines
}

fn rows(grades: &str) -> Option<Vec<Row>> {
    let mut reader = csv::Reader::from_reader(grades.as_bytes());
    let headings: Vec<String> = reader.headers().ok()?.iter().map(String::from).collect();
    let has = |name: &str| headings.iter().any(|heading| heading == name);
    (has("student") && has("total")).then_some(())?;
    let row = |cells: Vec<String>| Row(headings.iter().cloned().zip(cells).collect());
    reader.deserialize().map(|it| it.ok().map(row)).collect()
}

fn change(old: &Row, new: &Row) -> Option<String> {
    let from = old.number("total")?;
    let who = class::label(new.get("name"), new.get("student"));
    let Some(to) = new.number("total") else {
        let status = new.get("status");
        return Some(format!("{who}: from {from} to no mark ({status})"));
    };
    let is_gone = |cell: &&(String, String)| new.0.iter().all(|it| it.0 != cell.0);
    let (mut parts, mut explained) = (Vec::new(), 0.0);
    for (heading, _) in new.0.iter().chain(old.0.iter().filter(is_gone)) {
        let [from, to] = [old, new].map(|row| row.number(heading).unwrap_or(0.0));
        if from != to && !grades::COLUMNS.contains(&heading.as_str()) {
            parts.push(format!("{heading} {:+}", rounded(to - from)));
            explained += to - from;
        }
    }
    let rest = rounded(to - from - explained);
    if rest != 0.0 {
        parts.push(format!("late penalty or adjustments {rest:+}"));
    }
    let total = match rounded(to - from) {
        0.0 => format!("still {to}"),
        up if up > 0.0 => format!("up {up}, from {from} to {to}"),
        down => format!("down {}, from {from} to {to}", -down),
    };
    (!parts.is_empty()).then(|| format!("{who}: {total} ({})", parts.join(", ")))
}

fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

impl Row {
    fn get(&self, heading: &str) -> &str {
        let cell = self.0.iter().find(|it| it.0 == heading);
        cell.map_or("", |(_, cell)| cell)
    }

    fn number(&self, heading: &str) -> Option<f64> {
        self.get(heading).parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;
    use rstest::rstest;

    use super::*;

    const HEADINGS: &str = "student,name,total,max,status,late,stack,queue\n";

    #[rstest]
    #[case::up(
        "7,Ada,8.1,10,graded,no,4.1,4",
        "Ada (7): up 1.1, from 7 to 8.1 (stack +1.1)"
    )]
    #[case::down("7,7,6,10,graded,no,3,3", "7: down 1, from 7 to 6 (queue -1)")]
    #[case::both("7,,7,10,graded,no,4,3", "7: still 7 (stack +1, queue -1)")]
    #[case::late(
        "7,,6.3,10,graded,yes,3,4",
        "7: down 0.7, from 7 to 6.3 (late penalty or adjustments -0.7)"
    )]
    #[case::lost("7,,,10,unreadable,,,", "7: from 7 to no mark (unreadable)")]
    fn a_change_is_explained(#[case] after: &str, #[case] expected: &str) {
        let before = format!("{HEADINGS}7,Ada,7,10,graded,no,3,4\n8,Bo,1,10,graded,no,1,0\n");
        let after =
            format!("{HEADINGS}{after}\n8,Bo,1.00,12,review,no,1,0\n9,New,1,10,graded,no,1,0\n");
        let expected = format!("Marks that changed (1):\n  {expected}\n\n");
        assert_eq!(describe(&before, &after).to_string(), expected);
    }

    #[test]
    fn grades_that_a_spreadsheet_rewrote_are_not_taken_for_unchanged() {
        let lines = describe(&HEADINGS.replace(',', ";"), HEADINGS);
        assert!(lines.to_string().starts_with("Cannot show"));
    }
}
