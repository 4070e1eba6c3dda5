//! Filling in the instructor's own gradebook, as the course system exported it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::class::{ClassReport, one_line};
use super::grades::as_text;
use crate::grading::lateness::ReportedTiming;
use crate::grading::lms::gradebook::{GradebookLayout, GradebookOptions, GradebookStudent};
use crate::grading::lms::{self, Lms};
use crate::grading::result::SubmissionResult;
use crate::grading::sheet::{Sheet, is_blank, number};
use crate::text;

pub const FILE: &str = "gradebook.csv";

pub struct Gradebook<'a> {
    path: &'a Path,
    options: &'a GradebookOptions,
    lms: &'static dyn Lms,
    sheet: Sheet,
    layout: GradebookLayout,
    /// Each id's index in `layout.students`.
    by_id: HashMap<String, usize>,
}

/// The filled sheet, and what the instructor should know before importing it.
#[derive(Serialize)]
pub struct FilledGradebook {
    #[serde(skip)]
    pub content: Vec<u8>,
    pub headline: String,
    /// A title, and the students to whom it applies.
    pub lists: Vec<(&'static str, Vec<String>)>,
    pub warnings: Vec<String>,
}

impl<'a> Gradebook<'a> {
    /// The gradebook that the options name, if any.
    pub fn open(options: &'a GradebookOptions) -> Result<Option<Gradebook<'a>>> {
        let read = |path| Gradebook::read(path, options).with_context(|| refusal(path));
        options.gradebook.as_deref().map(read).transpose()
    }

    fn read(path: &'a Path, options: &'a GradebookOptions) -> Result<Gradebook<'a>> {
        let recognise = |cells: &[String]| {
            (lms::SYSTEMS.into_iter()).rfind(|lms| lms.is_gradebook_header(cells, options))
        };
        let (sheet, lms) = Sheet::read(path, recognise)?.context(
            "it has neither Canvas' columns `Student` and `ID`, nor Moodle's `Identifier` and \
             `Grade`. If it is a Moodle worksheet in another language, name its column of grades \
             with --column.",
        )?;
        let layout = lms.gradebook_layout(&sheet, options)?;
        let mut by_id = HashMap::new();
        let line = |index: usize| sheet.rows[layout.students[index].row].line;
        for (index, GradebookStudent { id, .. }) in layout.students.iter().enumerate() {
            if let Some(earlier) = by_id.insert(id.clone(), index).filter(|_| !id.is_empty()) {
                let (first, second) = (line(earlier), line(index));
                bail!("lines {first} and {second} both have the id {id}. Remove one.");
            }
        }
        Ok(Gradebook {
            path,
            options,
            lms,
            sheet,
            layout,
            by_id,
        })
    }

    /// What the sheet says about when this work came, if it says anything.
    pub fn timing(&self, result: &SubmissionResult) -> Option<ReportedTiming> {
        let student = &self.layout.students[*self.by_id.get(&result.student.id)?];
        let row = &self.sheet.rows[student.row];
        (self.lms).timing(&self.sheet, row, self.options, result.deadline_terms())
    }

    pub fn fill(&self, class: &ClassReport) -> Result<FilledGradebook> {
        (self.check_system(class)).with_context(|| refusal(self.path))?;
        let (column, decimal_mark) = (self.layout.grade_column, self.decimal_mark());
        let mut rows: Vec<_> = self.sheet.rows.iter().map(|it| it.cells.clone()).collect();
        let mut absent: Vec<_> = self.layout.students.iter().map(Some).collect();
        let (mut not_on_sheet, mut untouched, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
        let mut marks = 0;
        for report in &class.reports {
            let index = self.by_id.get(&report.student().id);
            let Some(student) = index.and_then(|&index| absent[index].take()) else {
                not_on_sheet.push(report.label());
                continue;
            };
            let (label, cell) = (label(student), &mut rows[student.row][column]);
            let share = (report.total()).map(|it| f64::from(it) / f64::from(report.result.max()));
            match (why_kept(student, cell), share.filter(|it| it.is_finite())) {
                (Some(why), _) => untouched.push(format!("{label}: {why}")),
                (None, None) => untouched.push(format!("{label}: has no mark")),
                (None, Some(share)) => {
                    let mark = scale(share, student.max);
                    let written = number::write(mark, decimal_mark);
                    if number::read(cell).is_some_and(|(old, _)| old != mark) {
                        replaced.push(format!("{label}: {} is now {written}", cell.trim()));
                    }
                    *cell = written;
                    marks += 1;
                }
            }
        }
        let describe = |student| match why_kept(student, &rows[student.row][column]) {
            Some(why) => format!("{}: {why}", label(student)),
            None => label(student),
        };
        let absence = match class.is_partial() {
            true => "Not in this part of the class",
            false => "Handed in nothing",
        };
        let mut lists = vec![
            (
                absence,
                absent.into_iter().flatten().map(describe).collect(),
            ),
            ("Not on the sheet", not_on_sheet),
            ("Left as they were", untouched),
            ("Marks that replace another", replaced),
        ];
        lists.retain(|(_, students)| !students.is_empty());
        let column = one_line(self.sheet.header[column].trim());
        let count = text::count(marks, "new mark");
        Ok(FilledGradebook {
            content: self.sheet.save(&self.for_import(rows))?,
            headline: format!("{FILE} has {count} in `{column}`."),
            lists,
            warnings: self.warnings(class, marks),
        })
    }

    /// Every system's ids are small numbers, so another system's sheet could match some by chance.
    fn check_system(&self, class: &ClassReport) -> Result<()> {
        let ours = self.lms.system();
        let mut systems = class.reports.iter().map(|report| report.student().system);
        if let Some(other) = systems.find(|&system| system != ours && system.lms().is_some()) {
            bail!("it is from {ours:?}, but the work came from {other:?}. Give {other:?}'s sheet.");
        }
        Ok(())
    }

    fn decimal_mark(&self) -> char {
        let (rows, column) = (&self.sheet.rows, self.layout.grade_column);
        let grades = rows.iter().map(|row| &row.cells[column]);
        // The columns before the marks hold ids and sections, where `101.2` is not a number.
        let others = rows.iter().flat_map(|row| &row.cells[column..]);
        let first = std::iter::once(&self.layout.first_maximum);
        let found = (first.chain(grades).chain(others)).find_map(|cell| number::read(cell)?.1);
        let has_semicolons = self.sheet.separator == b';';
        found.unwrap_or(if has_semicolons { ',' } else { '.' })
    }

    /// The header and `rows`, with only the columns that the system should import.
    fn for_import(&self, mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
        for row in &mut rows {
            for &column in &self.layout.text_columns {
                row[column] = as_text(&row[column]);
            }
        }
        rows.insert(0, self.sheet.header.clone());
        for row in &mut rows {
            let kept = self.layout.kept_columns.iter();
            *row = kept.map(|&column| row[column].clone()).collect();
        }
        rows.retain(|row| !row.iter().all(|cell| is_blank(cell)));
        rows
    }

    fn warnings(&self, class: &ClassReport, marks: usize) -> Vec<String> {
        let mut warnings = Vec::new();
        if marks == 0 && !class.reports.is_empty() {
            warnings.push(format!(
                "No mark went into {FILE}. Check that {} is this assignment's sheet, and that its \
                 ids are those in grades.csv.",
                self.path.display()
            ));
        }
        let mut timings = class.reports.iter().filter_map(|it| self.timing(it.result));
        if let Some(word) = &self.options.late_word
            && !timings.any(|timing| timing.arrival.is_late())
        {
            warnings.push(format!(
                "No student's status has the word `{word}`, so none is late."
            ));
        }
        if !self.sheet.is_ordinary() {
            warnings.push(format!(
                "{FILE} is saved as your sheet was, which is not as the course system exports it. \
                 If the import fails, give --gradebook the export as it was downloaded."
            ));
        }
        warnings
    }
}

fn label(student: &GradebookStudent) -> String {
    one_line(format!("{} ({})", student.name.trim(), student.id).trim_start())
}

/// Why the student's `cell` must stay as it is, if it must.
fn why_kept(student: &GradebookStudent, cell: &str) -> Option<String> {
    let cell = cell.trim();
    if ["ex", "excused"].contains(&cell.to_lowercase().as_str()) {
        Some("is excused".into())
    } else if student.is_locked {
        Some("the grade is locked".into())
    } else if !matches!(cell, "" | "-") && number::read(cell).is_none() {
        Some(format!("the cell holds `{}`", one_line(cell)))
    } else {
        None
    }
}

/// `share` of `max`, rounded to hundredths but never above `max`: Moodle silently skips such a grade.
fn scale(share: f64, max: f64) -> f64 {
    // `f64` may hold an exact half as a little less, and it should still round up.
    const NUDGE: f64 = 1e-6;
    let most = max * 100.0;
    (share * most + NUDGE).round().min((most + NUDGE).floor()) / 100.0
}

fn refusal(path: &Path) -> String {
    format!("cannot use {} as the gradebook", path.display())
}
