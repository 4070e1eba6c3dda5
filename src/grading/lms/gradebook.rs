//! The instructor's own gradebook, as the course system exported it, and as it takes marks back.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result, bail};

use super::layout::GradebookLayout;
use super::system::{ID_HEADINGS, Lms, columns_called};
use super::systems::SYSTEMS;
use crate::grading::model::names::one_line;
use crate::grading::model::{
    CourseSystem, GradebookOptions, Listed, Member, Terms, Uploader, fitting_column,
};
use crate::grading::sheet::{Sheet, is_blank, number, without_formulas};

pub struct Gradebook {
    lms: &'static dyn Lms,
    sheet: Sheet,
    layout: GradebookLayout,
}

/// What a student's cell holds.
pub enum Cell {
    Empty,
    Mark(f64),
    Excused,
    Locked,
    Text(String),
}

impl Gradebook {
    /// Reads any course system's gradebook. Times are read in the zone of `terms`. The uploaders in `class` show which
    /// column has the ids.
    pub fn read(
        bytes: &[u8],
        options: &GradebookOptions,
        terms: Option<&Terms>,
        class: &[&Uploader],
    ) -> Result<Gradebook> {
        let recognise = |cells: &[String]| {
            (SYSTEMS.into_iter()).rfind(|lms| lms.is_gradebook_header(cells, options))
        };
        let sheet = Sheet::parse(bytes, |cells| recognise(cells).is_some())?;
        let found = sheet.and_then(|sheet| Some((recognise(&sheet.header)?, sheet)));
        let (lms, sheet) = found.context(
            "it has neither Canvas' columns `Student` and `ID`, nor Moodle's `Identifier` and \
             `Grade`, nor Blackboard's `Username` and a column with an id. If it is a Moodle \
             worksheet in another language, name its column of grades with --column.",
        )?;
        let layout = lms.gradebook_layout(&sheet, options, terms)?;
        let mut gradebook = Gradebook { lms, sheet, layout };
        let is_named_by_system = |it: &&Uploader| it.system != CourseSystem::None;
        gradebook.find_ids(match options.id_column {
            None if !class.iter().any(is_named_by_system) => class,
            _ => &[],
        });
        gradebook.restore_zeros(class);
        gradebook.check(class).map(|()| gradebook)
    }

    /// Gives each student the id from the column that fits `class`, and keeps their other ids too.
    fn find_ids(&mut self, class: &[&Uploader]) {
        let names = columns_called(&self.sheet.header, &["student"]);
        let mut columns = columns_called(&self.sheet.header, &ID_HEADINGS);
        columns.retain(|at| !names.contains(at));
        let students = &mut self.layout.students;
        for student in students.iter_mut() {
            let cells = &self.sheet.rows[student.row].cells;
            let others = columns.iter().map(|&at| cells[at].trim().to_string());
            student.other_ids = [student.id.clone()].into_iter().chain(others).collect();
        }
        let column = |at: usize| students.iter().map(|it| &*it.other_ids[at]).collect();
        let ids: Vec<&str> = class.iter().map(|it| it.id.as_str()).collect();
        let fitting = fitting_column(&Vec::from_iter((0..=columns.len()).map(column)), &ids);
        for student in students.iter_mut() {
            student.id = student.other_ids[fitting].clone();
            student.other_ids.retain(|id| !id.is_empty());
        }
        students.retain(|it| !it.id.is_empty());
    }

    /// Puts back the zeros that a spreadsheet has dropped from the start of an id, as the course system would not
    /// recognise the id without them. The download's ids show which zeros are missing.
    fn restore_zeros(&mut self, class: &[&Uploader]) {
        let own = class.iter().filter(|it| it.system == self.lms.system());
        let ids: HashSet<&str> = own.map(|uploader| uploader.id.as_str()).collect();
        for id in ids.iter().filter(|id| id.starts_with('0')) {
            let short = id.trim_start_matches('0');
            let mut students = self.layout.students.iter_mut();
            if let Some(student) = students.find(|it| it.id == short && !ids.contains(short)) {
                student.id = id.to_string();
                let cells = &mut self.sheet.rows[student.row].cells[..self.layout.grade_column];
                for cell in cells.iter_mut().filter(|cell| *cell == short) {
                    *cell = id.to_string();
                }
            }
        }
    }

    /// Refuses a sheet that has an id twice, or is from another course system than the download.
    fn check(&self, class: &[&Uploader]) -> Result<()> {
        let mut lines = HashMap::new();
        for Listed { id, row, .. } in self.students() {
            let line = self.sheet.rows[*row].line;
            if let Some(first) = lines.insert(id, line) {
                bail!("lines {first} and {line} both have the id {id}. Remove one.");
            }
        }
        // Every system's ids are small numbers, so another system's sheet could match some by chance.
        let ours = self.system();
        let mut systems = class.iter().map(|uploader| uploader.system);
        if let Some(other) = systems.find(|&it| it != ours && it != CourseSystem::None) {
            bail!("it is from {ours:?}, but the work came from {other:?}. Give {other:?}'s sheet.");
        }
        Ok(())
    }

    pub fn system(&self) -> CourseSystem {
        self.lms.system()
    }

    pub fn students(&self) -> &[Listed] {
        &self.layout.students
    }

    /// The heading of the column that takes the marks.
    pub fn column(&self) -> String {
        one_line(self.sheet.header[self.layout.grade_column].trim())
    }

    /// The assignment's name: the heading of the marks' column, without what the system adds in brackets.
    pub fn title(&self) -> &str {
        let heading = &self.sheet.header[self.layout.grade_column];
        &heading[..heading.rfind(['(', '[']).unwrap_or(heading.len())]
    }

    /// What the gradebook's marks are out of.
    pub fn max(&self) -> f64 {
        self.layout.max
    }

    /// What the instructor should know before importing the marks.
    pub fn notes(&self) -> &[String] {
        &self.layout.notes
    }

    /// The teams that the sheet lists, if any. The `class` helps to find their column.
    pub fn members(&self, class: &[&Uploader]) -> Vec<Member> {
        let mut own = class.to_vec();
        own.retain(|uploader| uploader.system == self.system());
        let by_row = self.lms.teams(&self.sheet, &own);
        let member = |student: &Listed| {
            Some(Member {
                id: student.id.clone(),
                name: student.name.clone(),
                team: (*by_row.get(student.row)?)?.into(),
            })
        };
        self.students().iter().filter_map(member).collect()
    }

    pub fn cell(&self, student: &Listed) -> Cell {
        let cell = self.sheet.rows[student.row].cells[self.layout.grade_column].trim();
        // Blackboard shows an earlier mark as in `Needs Grading(90.00)`.
        let cell = match cell.split_once('(') {
            Some((_, mark)) if self.lms.is_placeholder(cell) => mark.trim_end_matches(')'),
            _ => cell,
        };
        match number::read(cell) {
            _ if ["ex", "excused"].contains(&cell.to_lowercase().as_str()) => Cell::Excused,
            _ if self.layout.locked_rows.contains(&student.row) => Cell::Locked,
            Some((mark, _)) => Cell::Mark(mark),
            None if matches!(cell, "" | "-") || self.lms.is_placeholder(cell) => Cell::Empty,
            None => Cell::Text(one_line(cell)),
        }
    }

    /// The file to import into the course system. `marks` are by the index of the row, and only those students' rows
    /// are written. Any other row would undo what has been typed in the course system since the export.
    pub fn with_marks(&self, marks: &BTreeMap<usize, f64>) -> Result<Vec<u8>> {
        let layout = &self.layout;
        let mut rows = vec![self.sheet.header.clone()];
        rows.extend((layout.heading_rows.iter()).map(|&at| self.sheet.rows[at].cells.clone()));
        for (&at, &mark) in marks {
            let mut cells = self.sheet.rows[at].cells.clone();
            cells[layout.grade_column] = number::write(mark, layout.decimal_mark);
            rows.push(cells);
        }
        for row in &mut rows {
            let kept = layout.kept_columns.iter();
            *row = kept.map(|&at| self.for_import(at, &row[at])).collect();
        }
        rows.retain(|row| !row.iter().all(|cell| is_blank(cell)));
        layout.format.save(&rows)
    }

    /// A cell of the export, as it is written back.
    fn for_import(&self, column: usize, cell: &str) -> String {
        let layout = &self.layout;
        let is_imported = layout.imported_text_columns.contains(&column);
        match number::read(cell) {
            // A maximum must have the same decimal mark as the marks.
            Some((_, Some(old))) if layout.number_columns.contains(&column) => {
                number::with_decimal_mark(cell, old, layout.decimal_mark)
            }
            Some(_) => cell.into(),
            // A comment such as `- well done` can run nothing, so it gets no `'`, which the system would import too.
            None if is_imported && !cell.contains(['=', '@', '(', '|']) => cell.into(),
            None => without_formulas(cell),
        }
    }
}
