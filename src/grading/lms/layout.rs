//! What every course system's gradebook has, wherever its columns are.

use anyhow::{Result, bail};

use crate::grading::model::Listed;
use crate::grading::model::names::same_name;
use crate::grading::sheet::{CsvFormat, Sheet, SheetRow, number};

/// Where things are in a gradebook, and how to write it back. Columns and rows are indices.
pub struct GradebookLayout {
    pub grade_column: usize,
    /// What the marks are out of.
    pub max: f64,
    /// The columns whose numbers are written with `decimal_mark`.
    pub number_columns: Vec<usize>,
    /// The columns to write back.
    pub kept_columns: Vec<usize>,
    /// Columns whose text the system imports, so that it should stay as it is.
    pub imported_text_columns: Vec<usize>,
    /// The rows between the header and the students, which are written back too.
    pub heading_rows: Vec<usize>,
    /// The rows whose mark the system lets nobody change.
    pub locked_rows: Vec<usize>,
    pub students: Vec<Listed>,
    pub format: CsvFormat,
    pub decimal_mark: char,
    /// What the instructor should know before importing the marks.
    pub notes: Vec<String>,
}

/// The decimal mark that the sheet uses: that of the cell `maximum`, or else of any other number, or else the one that
/// usually goes with the sheet's separator.
pub fn decimal_mark(sheet: &Sheet, maximum: &str, grade_column: usize) -> char {
    let grades = sheet.rows.iter().map(|row| &row.cells[grade_column]);
    // The columns before the marks hold ids and sections, where `101.2` is not a number.
    let others = sheet.rows.iter().flat_map(|row| &row.cells[grade_column..]);
    let decimal_mark_in =
        |cell: &str| number::read(cell).and_then(|(_, decimal_mark)| decimal_mark);
    let found = decimal_mark_in(maximum)
        .or_else(|| grades.chain(others).find_map(|cell| decimal_mark_in(cell)));
    let has_semicolons = sheet.format.separator == b';';
    found.unwrap_or(if has_semicolons { ',' } else { '.' })
}

/// Reads the cell that says what the marks are out of.
pub fn maximum(row: &SheetRow, column: usize) -> Result<f64> {
    let cell = &row.cells[column];
    match number::read(cell) {
        Some((max, _)) if max > 0.0 && max.is_finite() => Ok(max),
        _ => bail!(
            "line {}: the maximum is `{cell}`, and marks cannot be scaled to that. Make it a number \
             above 0, written like `100` or `100.00`.",
            row.line
        ),
    }
}

/// The column that takes the marks: the assignment that is `wanted`, or else the only one. `title` reads an
/// assignment's name from a heading, and gives `None` for any other column.
pub fn assignment_column(
    sheet: &Sheet,
    wanted: Option<&str>,
    title: fn(&str) -> Option<&str>,
) -> Result<usize> {
    let header = &sheet.header;
    let titles = (header.iter().enumerate()).filter_map(|(at, name)| Some((at, title(name)?)));
    let all: Vec<(usize, &str)> = titles.collect();
    if all.is_empty() {
        bail!(
            "it has no assignment's column, such as `Lab 1 (4411)`. Publish the assignment, \
             and export the gradebook again."
        );
    }
    let mut fitting = all.clone();
    if let Some(wanted) = wanted {
        fitting.retain(|&(at, title)| same_name(&header[at], wanted) || same_name(title, wanted));
    }
    let list = |columns: &[(usize, &str)]| {
        let names = columns.iter().map(|&(at, _)| header[at].trim());
        format!("`{}`", names.collect::<Vec<_>>().join("`, `"))
    };
    match (fitting.as_slice(), wanted) {
        ([(only, _)], _) => Ok(*only),
        ([], Some(wanted)) => bail!(
            "it has no assignment `{wanted}`. Name one of these with --column: {}.",
            list(&all)
        ),
        _ => bail!(
            "the marks could go in several columns. Name one of these with --column: {}.",
            list(&fitting)
        ),
    }
}
