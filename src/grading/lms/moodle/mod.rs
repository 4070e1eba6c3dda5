//! Moodle: the names in its download, and its offline grading worksheet.

mod timing;

use std::iter::zip;

use anyhow::{Context, Result, bail};

use super::layout::{GradebookLayout, maximum};
use super::system::{EntryName, Lms, TYPED_TEXT, Upload};
use crate::grading::model::names::{is_number, is_spelt_like, same_name};
use crate::grading::model::{
    CourseSystem, Doubt, GradebookOptions, Listed, Student, Terms, Uploader,
};
use crate::grading::sheet::{self, Sheet, SheetRow, is_blank};

/// The heading of the worksheet's first column, in English.
const IDENTIFIER: &str = "Identifier";
/// How the worksheet's cell starts for a student who is not in exactly one group.
const NO_TEAM: [&str; 3] = [
    "Default group",
    "Not a member of any group",
    "Member of more than one group",
];
const IMPORT_NOTES: [&str; 2] = [
    "Upload it before feedback.zip, or tick \"Allow updating records that have been modified more \
     recently\": Moodle skips a row whose grade has changed since the worksheet was downloaded.",
    "If Moodle's own late penalties are on, it takes them off these marks as well.",
];

pub struct Moodle;

impl Lms for Moodle {
    fn system(&self) -> CourseSystem {
        CourseSystem::Moodle
    }

    /// Reads `<name>_<participant id>_assignsubmission_<plugin>[_<file>]`.
    fn read_name<'a>(&self, entry: &'a str) -> Option<EntryName<'a>> {
        let (who, what) = entry.split_once("_assignsubmission_")?;
        let (student, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
        let upload = match what.split_once('_').unwrap_or((what, "")) {
            ("onlinetext", _) => TYPED_TEXT,
            ("comments", _) => Upload::NoFile("a comment"),
            (_, name) => Upload::File(name),
        };
        Some(EntryName::new(CourseSystem::Moodle, id, student, upload))
    }

    /// Moodle splits at `_` and takes the second piece as the id, so the name must have no `_`.
    fn feedback_path(&self, uploader: &Uploader, entry: &str) -> Option<String> {
        let marker = format!("_{}_assignsubmission_", uploader.id);
        let (name, rest) = entry.split_once(&marker)?;
        let (name, plugin) = (name.replace('_', " "), rest.split('_').next()?);
        Some(format!("{name}{marker}{plugin}_/feedback.txt"))
    }

    /// The path names the member by their id. That works only if the assignment is not for groups, as only then does
    /// Moodle read the number as a participant's.
    fn member_feedback_path(&self, member: &Student) -> Option<String> {
        let (name, id) = (member.name.replace(['_', '/', '\\'], " "), &member.id);
        Some(format!("{name}_{id}_assignsubmission_file_/feedback.txt"))
    }

    /// An English worksheet has a `Group` column. In another language, that column is found by the download's names:
    /// most of them are in it, and not just on the one row with the uploader's own number.
    fn teams<'a>(&self, sheet: &'a Sheet, class: &[&Uploader]) -> Vec<Option<&'a str>> {
        let has_groups = |&column: &usize| {
            let is_group = |uploader: &&&Uploader| {
                let rows = zip(sheet.cells(0), sheet.cells(column));
                let rows = rows.filter(|(_, cell)| is_spelt_like(cell, &uploader.name));
                let ids: Vec<_> = rows.map(|(id, _)| participant(id).1).collect();
                !ids.is_empty() && ids != [&uploader.id]
            };
            class.iter().filter(is_group).count() * 2 > class.len()
        };
        let column = match is_english(sheet) {
            true => sheet.column("Group"),
            false => (2..sheet.header.len()).find(has_groups),
        };
        let cells = column.into_iter().flat_map(|at| sheet.cells(at));
        cells.map(|it| (!is_no_team(it)).then_some(it)).collect()
    }

    fn is_gradebook_header(&self, cells: &[String], options: &GradebookOptions) -> bool {
        let named = options.id_column.iter().chain(&options.column);
        let mut names = named.map(String::as_str).chain([IDENTIFIER]);
        let filled = cells.iter().filter(|cell| !is_blank(cell)).count();
        filled >= 3 && names.any(|name| sheet::position(cells, name).is_some())
    }

    /// In every language the identifier comes first, and the maximum follows the grade.
    fn gradebook_layout(
        &self,
        sheet: &Sheet,
        options: &GradebookOptions,
        terms: Option<&Terms>,
    ) -> Result<GradebookLayout> {
        let identifier = sheet.column(IDENTIFIER).unwrap_or(0);
        let id = match &options.id_column {
            Some(name) => sheet.require(name, "--id-column")?,
            None => identifier,
        };
        let grade = sheet.require(options.column.as_deref().unwrap_or("Grade"), "--column")?;
        let max = max_column(sheet, options, grade)?;
        let is_another_column = is_english(sheet) && sheet.column("Grade") != Some(grade);
        if grade == id || grade == max || is_another_column {
            let name = &sheet.header[grade];
            bail!("`{name}` cannot take the marks. Name the column of grades with --column.");
        }
        let timings = timing::read(sheet, options, terms)?;
        // Under blind marking there are no names, and the status is in their place.
        let name = sheet.column("Full name").unwrap_or(identifier + 1);
        let name = Some(name).filter(|&at| at < sheet.header.len() && sheet.header[at] != "Status");
        let changeable = sheet.column("Grade can be changed");

        let rows = sheet.rows.iter().enumerate();
        let rows: Vec<_> = rows.filter(|(_, row)| !is_blank(&row.cells[id])).collect();
        let (_, first) = (rows.first()).context("it lists no students. Download it again.")?;
        let (word, _) = participant(&first.cells[id]);
        let is_participant = |row: &SheetRow| {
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
        let out_of = maximum(first, max)?;
        let mut layout = GradebookLayout::new(sheet, grade, out_of, &first.cells[max]);
        // In every language, the time of the submission is the second column after the maximum.
        let time_column = Some(max + 2).filter(|_| !is_english(sheet));
        for &(index, row) in &rows {
            let time_in_words = time_column.and_then(|at| Some(row.cells.get(at)?.trim()));
            let mut timing = timings[index];
            if time_in_words == Some("-") {
                timing.doubt = Some(Doubt::NotSubmitted);
            }
            if maximum(row, max)? != out_of {
                bail!(
                    "`{}` is not the maximum grade, as lines {} and {} differ in it. Name the right \
                     column with --max-column.",
                    sheet.header[max],
                    first.line,
                    row.line
                );
            }
            let is_locked = changeable.is_some_and(|column| same_name(&row.cells[column], "No"));
            layout.locked_rows.extend(is_locked.then_some(index));
            layout.students.push(Listed {
                row: index,
                id: match misfit {
                    None => participant(&row.cells[id]).1.into(),
                    Some(_) => row.cells[id].trim().into(),
                },
                name: name.map_or("", |at| row.cells[at].trim()).into(),
                other_ids: Vec::new(),
                timing: Some(timing),
                time_in_words: time_in_words.map(String::from),
            });
        }

        // Moodle imports only commas and UTF-8, and reads decimals as its own language writes them.
        layout.format = sheet.format.plain();
        layout.number_columns.push(max);
        if is_english(sheet) {
            layout.decimal_mark = '.';
        } else {
            let (name, decimal_mark) = (sheet.header[max].trim(), layout.decimal_mark);
            layout.notes.push(format!(
                "The marks are out of {out_of}, from `{name}`, and their decimal mark is `{decimal_mark}`."
            ));
        }
        layout.notes.extend(IMPORT_NOTES.map(String::from));
        // The feedback comments come after the grade, and have another name in each language.
        let after_grade = grade + 1..sheet.header.len();
        let online_text = sheet.column("Online text");
        layout.imported_text_columns = after_grade.filter(|&it| Some(it) != online_text).collect();
        Ok(layout)
    }
}

fn max_column(sheet: &Sheet, options: &GradebookOptions, grade: usize) -> Result<usize> {
    const ADVICE: &str = "Marks cannot be put on a scale: grade the assignment in points.";
    let column = match &options.max_column {
        Some(name) => sheet.require(name, "--max-column")?,
        None if sheet.column("Scale").is_some() && sheet.column("Maximum Grade").is_none() => {
            bail!("it has no column `Maximum Grade`, but a `Scale`. {ADVICE}")
        }
        None if is_english(sheet) || grade + 1 == sheet.header.len() => {
            sheet.require("Maximum Grade", "--max-column")?
        }
        None => grade + 1,
    };
    let is_list = |row: &&SheetRow| row.cells[column].trim().contains(['\n', '\r']);
    if let Some(row) = sheet.rows.iter().find(is_list) {
        let (line, name) = (row.line, &sheet.header[column]);
        bail!("line {line}: `{name}` lists the steps of a scale, and is no maximum. {ADVICE}");
    }
    Ok(column)
}

/// Whether a cell of the `Group` column means that the student has no team.
pub fn is_no_team(cell: &str) -> bool {
    is_blank(cell) || NO_TEAM.iter().any(|start| cell.starts_with(start))
}

/// `Participant 123` as its word and its number.
pub fn participant(cell: &str) -> (&str, &str) {
    let cell = cell.trim();
    cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

fn is_english(sheet: &Sheet) -> bool {
    sheet.column(IDENTIFIER).is_some() && sheet.column("Grade").is_some()
}
