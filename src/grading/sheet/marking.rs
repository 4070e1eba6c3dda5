//! A marker's sheet: reading its rows, and making blank ones.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::cells::{SheetRow, as_text, position};
use super::csv_format::CsvFormat;
use super::number;
use super::table::Sheet;
use crate::course::{Criterion, Points};
use crate::grading::model::names::{first_line, same_name};
use crate::grading::model::{MarkerRow, Roster};

const STUDENT: &str = "student";
const COMMENT: &str = "comment";

/// The rows, and the names of any columns that the sheet lacks.
pub fn read(
    bytes: &[u8],
    criteria: &[Criterion],
    roster: &Roster,
) -> Result<(Vec<MarkerRow>, Vec<String>)> {
    let sheet = parse(bytes, criteria)?;
    let column = sheet.column(STUDENT).map(|at| sheet.first_column + at);
    let has_student = |cells: &[&str]| column.and_then(|at| roster.find(cells.get(at)?)).is_some();
    let mut rows = Vec::new();
    for row in &sheet.rows {
        ensure!(
            !sheet.holds_a_row(row, has_student),
            "row {} opens a `\"` that takes in the rows below it. Close it.",
            row.number
        );
        rows.push(read_row(row, &sheet, criteria));
    }
    let mut missing = columns(criteria);
    missing.retain(|name| sheet.column(name).is_none());
    Ok((rows, missing))
}

/// A new sheet, with a blank row for each of `ids`.
pub fn create(criteria: &[Criterion], ids: &[String], bom: bool) -> Result<Vec<u8>> {
    let header = columns(criteria);
    let mut rows = blank_rows(ids, 0, header.len());
    rows.insert(0, header);
    // Without a byte order mark, Excel would garble an id such as `Zoë`.
    let bom = bom || !rows.iter().flatten().all(|cell| cell.is_ascii());
    CsvFormat::standard(bom).save(&rows)
}

/// What to append to the CSV file `bytes`, so that it has a blank row for each of `ids` too.
pub fn more_rows(bytes: &[u8], criteria: &[Criterion], ids: &[String]) -> Result<Vec<u8>> {
    let sheet = parse(bytes, criteria)?;
    let column = sheet.column(STUDENT).unwrap_or(0);
    let (start, width) = (sheet.first_column, sheet.header.len());
    let rows = blank_rows(ids, start + column, start + width);
    let more = sheet.format.continuation(bytes, &rows)?;
    let longer = parse(&[bytes, &more].concat(), criteria)?;
    let added = longer.rows.iter().skip(sheet.rows.len());
    ensure!(
        (added.map(|row| row.cells[column].clone())).eq(ids.iter().map(|id| as_text(id))),
        "its encoding lacks a letter, or a `\"` is not closed. Save it as CSV in UTF-8"
    );
    Ok(more)
}

fn parse(bytes: &[u8], criteria: &[Criterion]) -> Result<Sheet> {
    let columns = columns(criteria);
    let is_header = |cells: &[String]| {
        let has = |name: &String| position(cells, name).is_some();
        has(&columns[0]) && columns[1..].iter().any(has)
    };
    let sheet = Sheet::parse(bytes, is_header)?.with_context(|| {
        let header = columns.join(",");
        format!(
            "no row names its columns. Start it with `{header}`, or move it out of that folder."
        )
    })?;
    for name in &columns {
        let namesakes = sheet.header.iter().filter(|cell| same_name(cell, name));
        ensure!(
            namesakes.count() < 2,
            "it has several columns called `{name}`. Rename all but one."
        );
    }
    Ok(sheet)
}

fn read_row(row: &SheetRow, sheet: &Sheet, criteria: &[Criterion]) -> MarkerRow {
    let cell = |name: &str| sheet.column(name).map_or("", |at| row.cells[at].trim());
    let (mut points, mut faults, mut missing) = (BTreeMap::new(), Vec::new(), Vec::new());
    for criterion in criteria {
        match cell(&criterion.name) {
            "" => missing.push(criterion.name.as_str()),
            typed => match read_mark(typed, criterion) {
                Ok(mark) => drop(points.insert(criterion.name.clone(), mark)),
                Err(fault) => faults.push(fault),
            },
        }
    }
    let comment = cell(COMMENT);
    if !missing.is_empty() && (missing.len() < criteria.len() || !comment.is_empty()) {
        let missing = missing.join("`, `");
        faults.push(format!("There is no mark for `{missing}`. Give one, or 0."));
    }
    // Typed as text, `4,5` is two cells, and pushes the last mark into the comment.
    if sheet.format.separator == b',' && number::read(comment).is_some() {
        faults.push(format!(
            "The comment is only `{comment}`, as when a decimal comma splits a mark. Write marks \
             like 2.5, and the comment in words."
        ));
    }
    if ["#NAME?", "#VALUE!", "#ERROR!"].contains(&comment) {
        faults.push(format!(
            "The comment is `{comment}`, as a spreadsheet took it for a formula. Type it again, \
             with no `-`, `+` or `=` at the start."
        ));
    }
    let lines = comment.split(['\r', '\n']).map(str::trim);
    let lines = lines.filter(|it| !it.is_empty());
    MarkerRow {
        number: row.number,
        student: cell(STUDENT).into(),
        points,
        comments: lines.map(String::from).collect(),
        faults,
    }
}

fn columns(criteria: &[Criterion]) -> Vec<String> {
    let names = criteria.iter().map(|it| it.name.as_str());
    let all = [STUDENT].into_iter().chain(names).chain([COMMENT]);
    all.map(String::from).collect()
}

fn blank_rows(ids: &[String], column: usize, width: usize) -> Vec<Vec<String>> {
    let row = |id: &String| {
        let mut row = vec![String::new(); width];
        row[column] = as_text(id);
        row
    };
    ids.iter().map(row).collect()
}

fn read_mark(cell: &str, Criterion { name, points, .. }: &Criterion) -> Result<Points, String> {
    let shown = first_line(cell);
    match number::read(cell) {
        Some((mark, _)) if (0.0..=f64::from(*points)).contains(&mark) => Points::try_from(mark),
        Some(_) => Err(format!(
            "`{name}` is {shown}, and must be from 0 to {points}."
        )),
        None => Err(format!(
            "`{name}` is `{shown}`. Write a number from 0 to {points}, with two decimals at most."
        )),
    }
}
