//! Rows and their cells.

use crate::grading::model::names::{one_line, same_name};

pub struct SheetRow {
    /// The line of the file on which the row starts, as a text editor counts.
    pub line: usize,
    /// The row's number, as a spreadsheet counts. It is less than `line` below a cell of several lines.
    pub number: usize,
    pub cells: Vec<String>,
}

impl SheetRow {
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| is_blank(cell))
    }
}

pub fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// The index of the first cell that says `name`, ignoring letter case and spaces.
pub fn position(cells: &[String], name: &str) -> Option<usize> {
    cells.iter().position(|cell| same_name(cell, name))
}

/// Makes untrusted text into a cell of one line, which no spreadsheet will run as a formula.
pub fn as_text(text: &str) -> String {
    without_formulas(&one_line(text))
}

/// `cell`, with a `'` wherever a spreadsheet would start a formula. That includes after a `;`, as
/// spreadsheets in many countries split cells there whatever the file's separator is.
pub fn without_formulas(cell: &str) -> String {
    let escape = |piece: &str| {
        let start = piece.trim();
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        let quote = if is_formula && start != "-" { "'" } else { "" };
        format!("{quote}{piece}")
    };
    cell.split_inclusive(';').map(escape).collect()
}
