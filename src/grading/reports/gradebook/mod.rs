//! Filling in the instructor's own Canvas export or Moodle worksheet.

mod canvas;
mod moodle;
pub(super) mod number;
pub(super) mod sheet;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::class::{Class, one_line};
use super::grades::as_text;
use crate::grading::hand_in::CourseSystem;
use crate::grading::lateness::{Evidence, StudentDeadline};
use crate::grading::result::SubmissionResult;
use crate::text;
use sheet::{Row, Sheet, is_blank};

pub const FILE: &str = "gradebook.csv";

#[derive(Clone, Debug, Default, clap::Args)]
pub struct SheetOptions {
    /// A Canvas gradebook export or Moodle grading worksheet, to fill in as gradebook.csv
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The column that takes the marks [default: Canvas' only assignment; Moodle's Grade]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// The column of student ids [default: Canvas' ID; Moodle's Identifier]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    id_column: Option<String>,
    /// Moodle: the column of the maximum grade [default: the one after the marks]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    max_column: Option<String>,
    /// Moodle: the column that says which work was late [default: Status]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    status_column: Option<String>,
    /// Moodle in another language: the word by which that column marks late work
    #[arg(long, value_name = "WORD", requires = "gradebook")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    late_word: Option<String>,
}

pub struct Gradebook<'a> {
    path: &'a Path,
    options: &'a SheetOptions,
    sheet: Sheet,
    layout: Layout,
    /// The index of each id's slot.
    slot_of: HashMap<String, usize>,
}

/// Where things are in a sheet. Columns and rows are indices.
struct Layout {
    system: CourseSystem,
    grade: usize,
    /// The first maximum as it is written, which shows the decimal mark best.
    first_number: String,
    /// The columns to write.
    kept: Vec<usize>,
    /// Columns that hold what people typed, and that the system does not import.
    free_text: Vec<usize>,
    slots: Vec<Slot>,
}

/// A student's place on the sheet.
struct Slot {
    row: usize,
    id: String,
    name: String,
    max: f64,
    is_locked: bool,
}

/// The filled sheet, and what the instructor should know before importing it.
pub struct Filled {
    pub content: Vec<u8>,
    pub account: Account,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Account {
    pub headline: String,
    /// A title, and the students to whom it applies.
    pub lists: Vec<(&'static str, Vec<String>)>,
}

impl<'a> Gradebook<'a> {
    /// The gradebook that the options name, if any.
    pub fn open(options: &'a SheetOptions) -> Result<Option<Gradebook<'a>>> {
        let read = |path| Gradebook::read(path, options).with_context(|| refusal(path));
        options.gradebook.as_deref().map(read).transpose()
    }

    fn read(path: &'a Path, options: &'a SheetOptions) -> Result<Gradebook<'a>> {
        let is_header =
            |cells: &[String]| canvas::is_header(cells) || moodle::is_header(cells, options);
        let sheet = Sheet::read(path, is_header)?.context(
            "it has neither Canvas' columns `Student` and `ID`, nor Moodle's `Identifier` and \
             `Grade`. If it is a Moodle worksheet in another language, name its column of grades \
             with --column.",
        )?;
        let layout = if canvas::is_header(&sheet.header) {
            canvas::layout(&sheet, options)?
        } else {
            moodle::layout(&sheet, options)?
        };
        let mut slot_of = HashMap::new();
        let slots = layout.slots.iter().enumerate();
        for (index, slot) in slots.filter(|(_, slot)| !slot.id.is_empty()) {
            if let Some(earlier) = slot_of.insert(slot.id.clone(), index) {
                let [first, second] =
                    [earlier, index].map(|it| sheet.rows[layout.slots[it].row].line);
                bail!(
                    "lines {first} and {second} both have the id {}. Remove one.",
                    slot.id
                );
            }
        }
        Ok(Gradebook {
            path,
            options,
            sheet,
            layout,
            slot_of,
        })
    }

    /// What the sheet says of when this work came, if it is a sheet that says so.
    pub fn evidence(&self, result: &SubmissionResult) -> Option<Evidence> {
        let slot = &self.layout.slots[*self.slot_of.get(&result.student.id)?];
        let terms = result.deadline.as_ref().and_then(StudentDeadline::terms);
        (self.layout.system == CourseSystem::Moodle)
            .then(|| moodle::evidence(&self.sheet, &self.sheet.rows[slot.row], self.options, terms))
    }

    pub fn fill(&self, class: &Class) -> Result<Filled> {
        self.check_system(class)
            .with_context(|| refusal(self.path))?;
        let (layout, decimal_mark) = (&self.layout, self.decimal_mark());
        let mut rows: Vec<_> = self
            .sheet
            .rows
            .iter()
            .map(|row| row.cells.clone())
            .collect();
        let mut has_result = vec![false; layout.slots.len()];
        let (mut strangers, mut untouched, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
        let mut marks = 0;
        for member in &class.members {
            let Some(&index) = self.slot_of.get(&member.student().id) else {
                strangers.push(member.label());
                continue;
            };
            has_result[index] = true;
            let slot = &layout.slots[index];
            let cell = &mut rows[slot.row][layout.grade];
            let share = member
                .total()
                .map(|total| f64::from(total) / f64::from(member.result.max()));
            match (slot.obstacle(cell), share.filter(|share| share.is_finite())) {
                (Some(obstacle), _) => untouched.push(format!("{}: {obstacle}", slot.label())),
                (None, None) => untouched.push(format!("{}: has no mark", slot.label())),
                (None, Some(share)) => {
                    let mark = slot.scale(share);
                    let written = number::write(mark, decimal_mark);
                    if number::read(cell).is_some_and(|(old, _)| old != mark) {
                        replaced.push(format!(
                            "{}: {} is now {written}",
                            slot.label(),
                            cell.trim()
                        ));
                    }
                    *cell = written;
                    marks += 1;
                }
            }
        }
        let absent = layout
            .slots
            .iter()
            .zip(has_result)
            .filter(|(_, has_result)| !has_result);
        let absent = absent.map(
            |(slot, _)| match slot.obstacle(&rows[slot.row][layout.grade]) {
                Some(obstacle) => format!("{}: {obstacle}", slot.label()),
                None => slot.label(),
            },
        );
        let absence = if class.is_partial() {
            "Not in this part of the class"
        } else {
            "Handed in nothing"
        };
        let mut lists = vec![
            (absence, absent.collect()),
            ("Not on the sheet", strangers),
            ("Left as they were", untouched),
            ("Marks that replace another", replaced),
        ];
        lists.retain(|(_, students)| !students.is_empty());
        let column = one_line(self.sheet.header[layout.grade].trim());
        let headline = format!(
            "{FILE} has {} in `{column}`.",
            text::count(marks, "new mark")
        );
        Ok(Filled {
            content: self.sheet.save(&self.for_import(rows))?,
            account: Account { headline, lists },
            warnings: self.warnings(class, marks),
        })
    }

    /// The two systems' ids are both small numbers, so the wrong sheet could well match some.
    fn check_system(&self, class: &Class) -> Result<()> {
        let (sheet, other) = match self.layout.system {
            CourseSystem::Canvas => (CourseSystem::Canvas, CourseSystem::Moodle),
            _ => (CourseSystem::Moodle, CourseSystem::Canvas),
        };
        if class.count(|member| member.student().system == other) > 0 {
            bail!(
                "it is from {sheet:?}, but the work came from {other:?}. Give {other:?}'s sheet."
            );
        }
        Ok(())
    }

    fn decimal_mark(&self) -> char {
        let rows = || self.sheet.rows.iter();
        let grades = rows().map(|row| &row.cells[self.layout.grade]);
        // Left of the marks are ids and sections, where `101.2` is no number.
        let others = rows().flat_map(|row| &row.cells[self.layout.grade..]);
        let mut cells = [&self.layout.first_number]
            .into_iter()
            .chain(grades)
            .chain(others);
        let usual = if self.sheet.separator == b';' {
            ','
        } else {
            '.'
        };
        cells
            .find_map(|cell| number::read(cell)?.1)
            .unwrap_or(usual)
    }

    fn for_import(&self, mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
        for row in &mut rows {
            for &column in &self.layout.free_text {
                row[column] = as_text(&row[column]);
            }
        }
        let narrow = |row: &Vec<String>| -> Vec<String> {
            self.layout
                .kept
                .iter()
                .map(|&column| row[column].clone())
                .collect()
        };
        let rows = [&self.sheet.header].into_iter().chain(&rows).map(narrow);
        rows.filter(|row| !row.iter().all(|cell| is_blank(cell)))
            .collect()
    }

    fn warnings(&self, class: &Class, marks: usize) -> Vec<String> {
        let mut warnings = Vec::new();
        if marks == 0 && !class.members.is_empty() {
            warnings.push(format!(
                "No mark went into {FILE}. Check that {} is this assignment's sheet, and that its \
                 ids are those in grades.csv.",
                self.path.display()
            ));
        }
        if let Some(word) = &self.options.late_word
            && class.count(|member| {
                self.evidence(member.result)
                    .is_some_and(|it| it.arrival.is_late())
            }) == 0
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

impl Slot {
    fn label(&self) -> String {
        one_line(format!("{} ({})", self.name.trim(), self.id).trim_start())
    }

    /// Why the cell must stay as it is, if it must.
    fn obstacle(&self, cell: &str) -> Option<String> {
        let cell = cell.trim();
        if ["ex", "excused"].contains(&cell.to_lowercase().as_str()) {
            Some("is excused".into())
        } else if self.is_locked {
            Some("the grade is locked".into())
        } else if !matches!(cell, "" | "-") && number::read(cell).is_none() {
            Some(format!("the cell holds `{}`", one_line(cell)))
        } else {
            None
        }
    }

    /// In hundredths, and never above the maximum: Moodle would skip such a grade without a word.
    fn scale(&self, share: f64) -> f64 {
        // So that a half, which `f64` may hold as a little less, is rounded up.
        const NUDGE: f64 = 1e-6;
        let most = self.max * 100.0;
        (share * most + NUDGE).round().min((most + NUDGE).floor()) / 100.0
    }
}

fn maximum(row: &Row, column: usize) -> Result<f64> {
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

fn refusal(path: &Path) -> String {
    format!("cannot use {} as the gradebook", path.display())
}
