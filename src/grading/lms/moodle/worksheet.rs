//! Where things are in a Moodle grading worksheet.

use anyhow::{Context, Result, bail};

use crate::grading::lms::gradebook::{
    GradebookLayout, GradebookOptions, GradebookStudent, maximum,
};
use crate::grading::sheet::{self, Row, Sheet, is_blank, same_name};

const IDENTIFIER: &str = "Identifier";
const STATUS: &str = "Status";

pub fn is_header(cells: &[String], options: &GradebookOptions) -> bool {
    let named = options.id_column.iter().chain(&options.column);
    let mut names = named.map(String::as_str).chain([IDENTIFIER]);
    let filled = cells.iter().filter(|cell| !is_blank(cell)).count();
    filled >= 3 && names.any(|name| sheet::position(cells, name).is_some())
}

/// In every language the identifier comes first, and the maximum follows the grade.
pub fn layout(sheet: &Sheet, options: &GradebookOptions) -> Result<GradebookLayout> {
    let identifier = sheet.column(IDENTIFIER).unwrap_or(0);
    let id = match &options.id_column {
        Some(name) => sheet.require(name, "--id-column")?,
        None => identifier,
    };
    let grade = sheet.require(options.column.as_deref().unwrap_or("Grade"), "--column")?;
    let max = match &options.max_column {
        Some(name) => sheet.require(name, "--max-column")?,
        None if is_english(sheet) || grade + 1 == sheet.header.len() => {
            sheet.require("Maximum Grade", "--max-column")?
        }
        None => grade + 1,
    };
    let is_another_column = is_english(sheet) && sheet.column("Grade") != Some(grade);
    if grade == id || grade == max || is_another_column {
        let name = &sheet.header[grade];
        bail!("`{name}` cannot take the marks. Name the column of grades with --column.");
    }
    if options.late_word.is_some() || options.status_column.is_some() {
        sheet.require(status_name(options), "--status-column")?;
    }
    let name = sheet.column("Full name").unwrap_or(identifier + 1);
    let changeable = sheet.column("Grade can be changed");

    let rows = sheet.rows.iter().enumerate();
    let rows: Vec<_> = rows.filter(|(_, row)| !is_blank(&row.cells[id])).collect();
    let word = rows
        .first()
        .map_or("", |(_, row)| participant(&row.cells[id]).0);
    let is_participant = |row: &Row| {
        let (own_word, number) = participant(&row.cells[id]);
        same_name(own_word, word) && !number.is_empty()
    };
    let misfit = rows.iter().find(|(_, row)| !is_participant(row));
    if let (Some((_, row)), None) = (misfit, &options.id_column) {
        bail!(
            "line {}: `{}` is not an identifier like `Participant 123`. Correct it, or name the \
             column of ids with --id-column.",
            row.line,
            row.cells[id]
        );
    }
    let mut students = Vec::new();
    for &(index, row) in &rows {
        students.push(GradebookStudent {
            row: index,
            id: match misfit {
                None => participant(&row.cells[id]).1.into(),
                Some(_) => row.cells[id].trim().into(),
            },
            name: row.cells.get(name).cloned().unwrap_or_default(),
            max: maximum(row, max)?,
            is_locked: changeable.is_some_and(|column| same_name(&row.cells[column], "No")),
        });
    }
    let (_, first) = rows
        .first()
        .context("it lists no students. Download it again.")?;
    // Moodle imports the comments after the grade, so those stay exactly as they are.
    let free_text = (0..grade).chain(sheet.column("Online text"));
    Ok(GradebookLayout {
        grade_column: grade,
        first_maximum: first.cells[max].clone(),
        kept_columns: (0..sheet.header.len()).collect(),
        text_columns: free_text.filter(|&column| column != identifier).collect(),
        students,
    })
}

/// `Participant 123` as its word and its number.
fn participant(cell: &str) -> (&str, &str) {
    let cell = cell.trim();
    cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

fn is_english(sheet: &Sheet) -> bool {
    sheet.column(IDENTIFIER).is_some() && sheet.column("Grade").is_some()
}

pub fn status_name(options: &GradebookOptions) -> &str {
    options.status_column.as_deref().unwrap_or(STATUS)
}
