//! What every course system's gradebook has, wherever its columns are.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::grading::sheet::{Row, number};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct GradebookOptions {
    /// A Canvas gradebook export or Moodle grading worksheet, to fill in as gradebook.csv
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The column that takes the marks [default: Canvas' only assignment; Moodle's Grade]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    pub column: Option<String>,
    /// The column of student ids [default: Canvas' ID; Moodle's Identifier]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    pub id_column: Option<String>,
    /// Moodle: the column of the maximum grade [default: the one after the marks]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    pub max_column: Option<String>,
    /// Moodle: the column that says which work was late [default: Status]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    pub status_column: Option<String>,
    /// Moodle in another language: the word by which that column marks late work
    #[arg(long, value_name = "WORD", requires = "gradebook")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub late_word: Option<String>,
}

/// Where things are in a gradebook. Columns and rows are indices.
pub struct GradebookLayout {
    pub grade_column: usize,
    /// The first maximum as it is written, which is the best sign of the decimal mark.
    pub first_maximum: String,
    /// The columns to write back.
    pub kept_columns: Vec<usize>,
    /// Columns of text that people typed, and that the system does not import.
    pub text_columns: Vec<usize>,
    pub students: Vec<GradebookStudent>,
}

pub struct GradebookStudent {
    pub row: usize,
    pub id: String,
    pub name: String,
    pub max: f64,
    pub is_locked: bool,
}

pub fn maximum(row: &Row, column: usize) -> Result<f64> {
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
