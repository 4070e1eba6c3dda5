//! Where things are in a Canvas gradebook export.

use anyhow::{Context, Result, bail};

use crate::grading::lms::gradebook::{
    GradebookLayout, GradebookOptions, GradebookStudent, maximum,
};
use crate::grading::sheet::{self, Sheet, is_blank, same_name};

pub fn is_header(cells: &[String]) -> bool {
    let has = |name| sheet::position(cells, name).is_some();
    has("ID") && (has("Student") || has("LastName") || cells.iter().any(|it| title(it).is_some()))
}

pub fn layout(sheet: &Sheet, options: &GradebookOptions) -> Result<GradebookLayout> {
    let canvas_id = sheet.require("ID", "--id-column")?;
    let id = match &options.id_column {
        Some(name) => sheet.require(name, "--id-column")?,
        None => canvas_id,
    };
    let grade = assignment_column(sheet, options.column.as_deref())?;
    let named = (sheet.rows.iter()).find(|row| same_name(&row.cells[0], "Points Possible"));
    // In another language, it is the last of the rows above the students.
    let above = (sheet.rows.iter()).take_while(|row| is_blank(&row.cells[canvas_id]));
    let points_row = named.or(above.last()).context(
        "it has no `Points Possible` row. Export the gradebook again, and keep that row.",
    )?;
    let max = maximum(points_row, grade)?;

    let mut students = Vec::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        let number = row.cells[canvas_id].trim();
        if number.is_empty() {
            continue;
        }
        if !number.bytes().all(|byte| byte.is_ascii_digit()) {
            bail!(
                "line {}: `{number}` is not a Canvas ID. A spreadsheet may have changed it: export \
                 the gradebook again.",
                row.line
            );
        }
        students.push(GradebookStudent {
            row: index,
            id: row.cells[id].trim().into(),
            name: row.cells[..canvas_id].join(", "),
            max,
            is_locked: false,
        });
    }
    // Other assignments' columns are left out, as Canvas would import them over any newer marks.
    let first_assignment = sheet.header.iter().position(|name| title(name).is_some());
    let identity_end = sheet.column("Section").map(|section| section + 1);
    let identity_end = identity_end.or(first_assignment).unwrap_or(grade);
    let is_kept = |&column: &usize| column < identity_end || [canvas_id, grade].contains(&column);
    let kept: Vec<usize> = (0..sheet.header.len()).filter(is_kept).collect();
    let is_name = |&column: &usize| column < canvas_id || Some(column) == sheet.column("Section");
    Ok(GradebookLayout {
        grade_column: grade,
        first_maximum: points_row.cells[grade].clone(),
        text_columns: kept.iter().copied().filter(is_name).collect(),
        kept_columns: kept,
        students,
    })
}

/// `Lab 1`, of the assignment's column `Lab 1 (4411)`.
fn title(header: &str) -> Option<&str> {
    let (title, number) = header.trim().strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u64>().ok().map(|_| title)
}

fn assignment_column(sheet: &Sheet, wanted: Option<&str>) -> Result<usize> {
    let header = &sheet.header;
    let titles = (header.iter().enumerate()).filter_map(|(at, name)| Some((at, title(name)?)));
    let all: Vec<(usize, &str)> = titles.collect();
    if all.is_empty() {
        bail!(
            "it has no assignment's column, such as `Lab 1 (4411)`. Publish the assignment in \
             Canvas, and export the gradebook again."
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
