//! Reading `adjustments.csv`. A row that could mean two things is refused.

use anyhow::{Context, Result, bail};

use super::cells::{SheetRow, position};
use super::number;
use super::table::Sheet;
use crate::course::Points;
use crate::grading::model::names::first_line;
use crate::grading::model::{Adjustment, MarkChange, TypedIn};

const COLUMNS: [&str; 3] = ["student", "points", "reason"];

/// Reads a cell of the `points` column, such as `add 5`, `-2.5`, `set 90` or `late 2`.
pub fn change(cell: &str) -> Option<MarkChange> {
    let cell = cell.to_lowercase().replace(['−', '–'], "-");
    // People put a `'` in front to keep a spreadsheet from treating the cell as a formula.
    let cell = cell.trim().trim_start_matches('\'');
    let after = |starts: &[&str]| starts.iter().find_map(|start| cell.strip_prefix(start));
    let change = if let Some(mark) = after(&["set", "="]) {
        MarkChange::Set(amount(mark)?)
    } else if let Some(days) = after(&["late"]) {
        let days = days.trim_end_matches("days").trim_end_matches("day");
        MarkChange::Late(days.trim().parse().ok()?)
    } else if let Some(points) = after(&["add -", "-"]) {
        MarkChange::Take(amount(points)?)
    } else if let Some(points) = after(&["add +", "add", "+"]) {
        MarkChange::Add(amount(points)?)
    } else if cell.is_empty() {
        MarkChange::Keep
    } else {
        MarkChange::NoSign(amount(cell)?)
    };
    Some(match change {
        MarkChange::Add(Points::ZERO) | MarkChange::Take(Points::ZERO) => MarkChange::Keep,
        change => change,
    })
}

/// Reads points without a sign. At most one `.` or `,` is allowed, as no mark is large enough for a thousands
/// separator.
pub fn amount(text: &str) -> Option<Points> {
    let text = text.trim();
    let digits = text.replacen(['.', ','], "", 1);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let (value, _) = number::read(text)?;
    Points::try_from(value).ok()
}

/// Reads all the rows of a sheet of adjustments. `file` is how messages name the sheet.
pub fn read(bytes: &[u8], file: &str) -> Result<Vec<Adjustment>> {
    let is_header = |cells: &[String]| COLUMNS.iter().all(|it| position(cells, it).is_some());
    let sheet = Sheet::parse(bytes, is_header)?
        .context("no line names all three columns. Start it with `student,points,reason`.")?;
    let [student, points, reason] = COLUMNS.map(|name| sheet.require(name, "--adjustments"));
    let columns = [student?, points?, reason?];
    let has_points = |cells: &[&str]| cells.iter().rev().skip(1).any(|it| change(it).is_some());
    let read = |row: &SheetRow| {
        let [student, points, reason] = columns.map(|column| row.cells[column].trim());
        let line = row.line;
        if sheet.holds_a_row(row, has_points) {
            bail!("line {line} opens a `\"` that takes in the rows below it. Close it.");
        }
        if student.is_empty() {
            bail!("line {line} names no student. Give the id from the first column of grades.csv.");
        }
        let Some(change) = change(points) else {
            bail!(
                "line {line}: the points are `{}`. Write `add 5` or `-2.5` to change the mark, \
                 `set 90` to set it, `0` to accept it, or `late 2` for whole days late.",
                first_line(points)
            );
        };
        // `sam,2,5` is more likely 2.5 without a reason than 2 for the reason `5`.
        if !reason.contains(char::is_alphabetic) {
            bail!("line {line} has no reason. Give one in words: the student will read it.");
        }
        Ok(Adjustment {
            origin: TypedIn::Sheet {
                file: file.into(),
                line,
            },
            student: student.into(),
            change,
            reason: reason.split_whitespace().collect::<Vec<_>>().join(" "),
        })
    };
    sheet.rows.iter().map(read).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case(&["+5", "add 5", "ADD +5.00", "Add5,0", "+ 5", "'+5"], Some("+5"))]
    #[case(&["5", "5.00", "5,0"], Some("5"))]
    #[case(&["late 2", "Late 2 days"], Some("late 2"))]
    #[case(&["late", "late 1.5", "late -1", "add"], None)]
    #[case(&["-2.5", "add -2.5", "-2,5", "−2.5", "–2.50"], Some("-2.5"))]
    #[case(&["set 90", "SET 90", "Set90", "=90", "= 90,0", "'=90"], Some("set 90"))]
    #[case(&["set 0", "=0"], Some("set 0"))]
    #[case(&["", " ", "-0", "+0,00"], Some("no change"))]
    #[case(&["0", "0.0"], Some("0"))]
    #[case(&["five", "5%", "9/10", "5 5", "1e2", "inf", "(5)", "--5", "+-5", "-", "."], None)]
    #[case(&["1,000", "2.500", "1.2,5", "99999999", "#NAME?"], None)]
    #[case(&["set", "=", "=+5", "=-5", "set -5", "=80+5"], None)]
    fn points_are_read_only_if_they_have_one_meaning(
        #[case] cells: &[&str],
        #[case] expected: Option<&str>,
    ) {
        for cell in cells {
            let change = super::change(cell).map(|change| change.to_string());
            assert_eq!(change.as_deref(), expected, "`{cell}`");
        }
    }
}
