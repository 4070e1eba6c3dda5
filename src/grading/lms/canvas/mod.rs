//! Canvas: the names in its download, and its gradebook export.

mod names;

use anyhow::{Context, Result, bail};

use super::layout::{GradebookLayout, assignment_column, decimal_mark, maximum};
use super::system::{EntryName, Lms};
use crate::grading::model::{CourseSystem, GradebookOptions, Listed, Roster, Terms, Uploader};
use crate::grading::sheet::{self, Sheet, is_blank};

pub struct Canvas;

impl Lms for Canvas {
    fn system(&self) -> CourseSystem {
        CourseSystem::Canvas
    }

    fn read_name<'a>(&self, entry: &'a str) -> Option<EntryName<'a>> {
        names::parse(entry).filter(names::is_surely_canvas)
    }

    fn read_names<'a>(&self, entries: &[&'a str], roster: &Roster) -> Vec<Option<EntryName<'a>>> {
        names::keep_credible(names::parse_together(entries, roster))
    }

    fn read_own_names<'a>(
        &self,
        entries: &[&'a str],
        roster: &Roster,
    ) -> Vec<Option<EntryName<'a>>> {
        names::parse_together(entries, roster)
    }

    /// Canvas finds the submission by the two numbers in the name of an uploaded file, so the feedback takes that name.
    /// Canvas skips a file whose name has `link` right after the last `_`, so such a name gets a prefix there.
    fn feedback_path(&self, _: &Uploader, entry: &str) -> Option<String> {
        let is_file = !entry.ends_with("_text.html") && !entry.ends_with("_link.html");
        let (start, last) = entry.rsplit_once('_').filter(|_| is_file)?;
        let prefix = if last.starts_with("link") {
            "feedback-"
        } else {
            ""
        };
        Some(format!("{start}_{prefix}{last}"))
    }

    fn is_gradebook_header(&self, cells: &[String], _: &GradebookOptions) -> bool {
        let has = |name| sheet::position(cells, name).is_some();
        has("ID")
            && (has("Student") || has("LastName") || cells.iter().any(|it| title(it).is_some()))
    }

    fn gradebook_layout(
        &self,
        sheet: &Sheet,
        options: &GradebookOptions,
        terms: Option<&Terms>,
    ) -> Result<GradebookLayout> {
        let canvas_id = sheet.require("ID", "--id-column")?;
        let id = match &options.id_column {
            Some(name) => sheet.require(name, "--id-column")?,
            None => canvas_id,
        };
        let grade = assignment_column(sheet, options.column.as_deref(), title)?;
        let first_assignment = sheet.header.iter().position(|name| title(name).is_some());
        let identity_end = sheet.column("Section").map(|section| section + 1);
        let identity_end = identity_end.or(first_assignment).unwrap_or(grade);
        let named = (sheet.rows.iter())
            .find(|row| sheet::position(&row.cells, "Points Possible").is_some());
        // In another language, the row of points is the last of the rows above the students.
        let above = (sheet.rows.iter()).take_while(|row| is_blank(&row.cells[canvas_id]));
        // A student whose ID is blank still has a login or a section.
        let identity = 1..identity_end.max(1);
        let above = above.filter(|row| identity.clone().all(|it| is_blank(&row.cells[it])));
        let points_row = named.or(above.last()).context(
            "it has no `Points Possible` row. Export the gradebook again, and keep that row.",
        )?;
        let max = maximum(points_row, grade)?;

        let (mut students, mut heading_rows) = (Vec::new(), Vec::new());
        for (index, row) in sheet.rows.iter().enumerate() {
            let number = row.cells[canvas_id].trim();
            if number.is_empty() {
                let is_heading = row.line <= points_row.line;
                heading_rows.extend(is_heading.then_some(index));
                continue;
            }
            if !number.bytes().all(|byte| byte.is_ascii_digit()) {
                bail!(
                    "line {}: `{number}` is not a Canvas ID. A spreadsheet may have changed it: export \
                     the gradebook again.",
                    row.line
                );
            }
            students.push(Listed {
                row: index,
                id: row.cells[id].trim().into(),
                name: row.cells[..canvas_id].join(", "),
                ..Listed::default()
            });
        }
        // Other assignments' columns are left out, as Canvas would import them over any newer marks.
        let is_identity =
            |column: usize| column < identity_end && title(&sheet.header[column]).is_none();
        let is_kept = |&column: &usize| {
            is_identity(column)
                || [canvas_id, grade].contains(&column)
                || sheet.column("Student") == Some(column)
        };
        let kept: Vec<usize> = (0..sheet.header.len()).filter(is_kept).collect();
        let points = points_row.cells[grade].trim();
        let decimal_mark = decimal_mark(sheet, points, grade);
        let mut notes = vec![String::from(
            "If the course has a late policy in Canvas, Canvas takes its penalty off these marks as well.",
        )];
        notes.retain(|_| terms.is_some_and(|terms| terms.penalty.percent > 0.0));
        if !sheet.format.is_utf8() || !b",;".contains(&sheet.format.separator) {
            notes.push(String::from(
                "It is saved as your sheet was, which is not as Canvas exports it. If the import \
                 fails, give --gradebook the export as it was downloaded.",
            ));
        }
        Ok(GradebookLayout {
            grade_column: grade,
            max,
            heading_rows,
            locked_rows: Vec::new(),
            number_columns: vec![grade],
            kept_columns: kept,
            imported_text_columns: Vec::new(),
            students,
            format: sheet.format,
            decimal_mark,
            notes,
        })
    }
}

/// The assignment's name in a heading: `Lab 1` in `Lab 1 (4411)`.
fn title(header: &str) -> Option<&str> {
    let (title, number) = header.trim().strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u64>().ok().map(|_| title)
}
