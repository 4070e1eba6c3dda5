//! What every course system's gradebook has, wherever its columns are.

use anyhow::{Result, bail};
use itertools::{Itertools, chain};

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

impl GradebookLayout {
    /// A layout with no students yet, which is written back as `sheet` was saved. `max_cell` is `max` as the sheet
    /// spells it.
    pub fn new(sheet: &Sheet, grade_column: usize, max: f64, max_cell: &str) -> GradebookLayout {
        GradebookLayout {
            grade_column,
            max,
            number_columns: vec![grade_column],
            kept_columns: (0..sheet.header.len()).collect(),
            imported_text_columns: Vec::new(),
            heading_rows: Vec::new(),
            locked_rows: Vec::new(),
            students: Vec::new(),
            format: sheet.format,
            decimal_mark: decimal_mark(sheet, max_cell, grade_column),
            notes: Vec::new(),
        }
    }
}

/// The decimal mark that the sheet uses: that of the cell `maximum`, or else of any other number, or else the one that
/// usually goes with the sheet's separator.
fn decimal_mark(sheet: &Sheet, maximum: &str, grade_column: usize) -> char {
    let grades = sheet.cells(grade_column);
    // The columns before the marks hold ids and sections, where `101.2` is not a number.
    let others = sheet.rows.iter().flat_map(|row| &row.cells[grade_column..]);
    let mut cells = chain!([maximum], grades, others.map(String::as_str));
    let has_semicolons = sheet.format.separator == b';';
    let found = cells.find_map(|cell| number::read(cell)?.1);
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
    let all = Vec::from_iter(header.iter().positions(|name| title(name).is_some()));
    let is_wanted = |&at: &usize| {
        let names = [Some(header[at].as_str()), title(&header[at])];
        wanted.is_none_or(|wanted| names.iter().flatten().any(|it| same_name(it, wanted)))
    };
    let list = |columns: &[usize]| columns.iter().map(|&at| header[at].trim()).join("`, `");
    let fitting = Vec::from_iter(all.iter().copied().filter(is_wanted));
    match (fitting.as_slice(), wanted) {
        _ if all.is_empty() => bail!(
            "it has no assignment's column, such as `Lab 1 (4411)`. Publish the assignment, \
             and export the gradebook again."
        ),
        ([only], _) => Ok(*only),
        ([], Some(wanted)) => bail!(
            "it has no assignment `{wanted}`. Name one of these with --column: `{}`.",
            list(&all)
        ),
        (several, _) => bail!(
            "the marks could go in several columns. Name one of these with --column: `{}`.",
            list(several)
        ),
    }
}
