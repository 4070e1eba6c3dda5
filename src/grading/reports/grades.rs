//! `grades.csv`: a row for each student.

use anyhow::Result;

use super::class::{ClassReport, one_line};
use crate::course::Points;
use crate::grading::lateness::Arrival;

pub const FILE: &str = "grades.csv";
const COLUMNS: [&str; 6] = ["student", "name", "total", "max", "status", "late"];

pub fn render(class: &ClassReport, bom: bool) -> Result<Vec<u8>> {
    let start = if bom { "\u{feff}" } else { "" };
    let mut table = csv::Writer::from_writer(Vec::from(start));
    table.write_record(COLUMNS.iter().chain(&class.exercises))?;
    let cell = |mark: Option<Points>| mark.map(|mark| mark.to_string()).unwrap_or_default();
    for report in &class.reports {
        let late = match report.lateness.arrival {
            Arrival::Unknown => "",
            Arrival::OnTime => "no",
            Arrival::Late { .. } => "yes",
        };
        let mut row = vec![
            as_text(&one_line(&report.student().id)),
            as_text(&one_line(&report.student().name)),
            cell(report.total()),
            report.result.max().to_string(),
            report.final_status().status().name().into(),
            late.into(),
        ];
        for name in &class.exercises {
            row.push(cell(report.marked(name).map(|marked| marked.earned())));
        }
        table.write_record(row)?;
    }
    Ok(table.into_inner()?)
}

/// `cell`, with a `'` in front if a spreadsheet would run it as a formula.
pub fn as_text(cell: &str) -> String {
    let start = cell.trim();
    if start.starts_with(['=', '+', '-', '@']) && start != "-" {
        format!("'{cell}")
    } else {
        cell.into()
    }
}
