//! `grades.csv`: a row for each student, whether their mark is final or held.

use anyhow::Result;
use itertools::chain;

use crate::course::Points;
use crate::grading::model::{Arrival, Class};
use crate::grading::sheet::{CsvFormat, as_text};

/// The columns that come before those of the exercises and the criteria.
const COLUMNS: [&str; 6] = ["student", "name", "total", "max", "status", "late"];

pub fn render(class: &Class, bom: bool) -> Result<Vec<u8>> {
    let scheme = class.scheme;
    let criteria = scheme.criteria.iter().map(|it| it.name.as_str());
    let header = chain!(COLUMNS, scheme.exercise_names(), criteria);
    let mut rows: Vec<Vec<String>> = vec![header.map(String::from).collect()];
    let cell = |mark: Option<Points>| mark.map(|mark| mark.to_string()).unwrap_or_default();
    for mark in &class.marks {
        let late = match mark.lateness.arrival {
            Arrival::Unknown => "",
            Arrival::OnTime => "no",
            Arrival::Late(_) => "yes",
        };
        let mut row = vec![
            as_text(&mark.student.id),
            as_text(&mark.student.name),
            cell(mark.total()),
            scheme.max().to_string(),
            mark.status().to_string(),
            late.into(),
        ];
        let tested = scheme.exercise_names().map(|name| mark.piece.tested(name));
        row.extend(tested.map(|exercise| cell(exercise.map(|it| it.earned()))));
        let marked = scheme.criteria.iter().map(|it| mark.piece.mark_for(it));
        row.extend(marked.map(cell));
        rows.push(row);
    }
    CsvFormat::standard(bom).save(&rows)
}
