//! Canvas: the names in its download, and its gradebook export.

mod names;

use anyhow::{Context, Result, ensure};

use super::layout::{GradebookLayout, assignment_column, maximum};
use super::system::{EntryName, Lms};
use crate::grading::model::names::is_number;
use crate::grading::model::{CourseSystem, GradebookOptions, Listed, Roster, Terms, Uploader};
use crate::grading::sheet::{self, Sheet, is_blank};

const LATE_POLICY_NOTE: &str =
    "If the course has a late policy in Canvas, Canvas takes its penalty off these marks as well.";
const FORMAT_NOTE: &str = "It is saved as your sheet was, which is not as Canvas exports it. If the import \
    fails, give --gradebook the export as it was downloaded.";

pub struct Canvas;

impl Lms for Canvas {
    fn system(&self) -> CourseSystem {
        CourseSystem::Canvas
    }

    fn read_name<'a>(&self, entry: &'a str) -> Option<EntryName<'a>> {
        let first = names::readings(entry).into_iter().next();
        first.filter(names::is_surely_canvas)
    }

    fn read_names<'a>(&self, entries: &[&'a str], roster: &Roster) -> Vec<Option<EntryName<'a>>> {
        names::parse_together(entries, roster)
    }

    fn keep_credible(&self, parsed: &mut [Option<EntryName>]) {
        names::keep_credible(parsed);
    }

    /// Canvas finds the submission by the two numbers in the name of an uploaded file, so the feedback takes that name.
    /// Canvas skips a file whose name has `link` right after the last `_`, so such a name gets a prefix there.
    fn feedback_path(&self, _: &Uploader, entry: &str) -> Option<String> {
        let is_file = !entry.ends_with("_text.html") && !entry.ends_with("_link.html");
        let (start, last) = entry.rsplit_once('_').filter(|_| is_file)?;
        Some(match last.starts_with("link") {
            true => format!("{start}_feedback-{last}"),
            false => entry.into(),
        })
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
        let id = sheet.require(options.id_column.as_deref().unwrap_or("ID"), "--id-column")?;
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
            let (line, number) = (row.line, row.cells[canvas_id].trim());
            if number.is_empty() {
                heading_rows.extend((line <= points_row.line).then_some(index));
                continue;
            }
            ensure!(
                is_number(number),
                "line {line}: `{number}` is not a Canvas ID. A spreadsheet may have changed it: export \
                 the gradebook again."
            );
            students.push(Listed {
                row: index,
                id: row.cells[id].trim().into(),
                name: row.cells[..canvas_id].join(", "),
                ..Listed::default()
            });
        }
        // Other assignments' columns are left out, as Canvas would import them over any newer marks.
        let is_kept = |&column: &usize| {
            (column < identity_end && title(&sheet.header[column]).is_none())
                || [canvas_id, grade].contains(&column)
                || sheet.column("Student") == Some(column)
        };
        let mut notes = Vec::new();
        if terms.is_some_and(|terms| terms.penalty.percent > 0.0) {
            notes.push(LATE_POLICY_NOTE.into());
        }
        if !sheet.format.is_utf8() || !b",;".contains(&sheet.format.separator) {
            notes.push(FORMAT_NOTE.into());
        }
        Ok(GradebookLayout {
            heading_rows,
            kept_columns: (0..sheet.header.len()).filter(is_kept).collect(),
            students,
            notes,
            ..GradebookLayout::new(sheet, grade, max, &points_row.cells[grade])
        })
    }
}

/// The assignment's name in a heading: `Lab 1` in `Lab 1 (4411)`.
fn title(header: &str) -> Option<&str> {
    let (title, number) = header.trim().strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u64>().ok().map(|_| title)
}
