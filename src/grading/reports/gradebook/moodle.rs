//! Where things are in a Moodle grading worksheet, and what it says of late work.

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::sheet::{self, Row, Sheet, is_blank, same_name};
use super::{Layout, SheetOptions, Slot, maximum};
use crate::grading::hand_in::CourseSystem;
use crate::grading::lateness::{Arrival, Evidence, MINUTES_A_DAY, Terms};

const IDENTIFIER: &str = "Identifier";
const STATUS: &str = "Status";

pub fn is_header(cells: &[String], options: &SheetOptions) -> bool {
    let named = options.id_column.iter().chain(&options.column);
    let mut names = named.map(String::as_str).chain([IDENTIFIER]);
    let filled = cells.iter().filter(|cell| !is_blank(cell)).count();
    filled >= 3 && names.any(|name| sheet::position(cells, name).is_some())
}

/// In every language the identifier comes first, and the maximum follows the grade.
pub fn layout(sheet: &Sheet, options: &SheetOptions) -> Result<Layout> {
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
    let stranger = rows.iter().find(|(_, row)| !is_participant(row));
    if let (Some((_, row)), None) = (stranger, &options.id_column) {
        bail!(
            "line {}: `{}` is not an identifier like `Participant 123`. Correct it, or name the \
             column of ids with --id-column.",
            row.line,
            row.cells[id]
        );
    }
    let mut slots = Vec::new();
    for &(index, row) in &rows {
        slots.push(Slot {
            row: index,
            id: match stranger {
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
    Ok(Layout {
        system: CourseSystem::Moodle,
        grade,
        first_number: first.cells[max].clone(),
        kept: (0..sheet.header.len()).collect(),
        free_text: free_text.filter(|&column| column != identifier).collect(),
        slots,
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

fn status_name(options: &SheetOptions) -> &str {
    options.status_column.as_deref().unwrap_or(STATUS)
}

/// What `row` says of when its student's work came.
pub fn evidence(
    sheet: &Sheet,
    row: &Row,
    options: &SheetOptions,
    terms: Option<&Terms>,
) -> Evidence {
    let cell = |name| {
        sheet
            .column(name)
            .map(|column| row.cells[column].to_lowercase())
    };
    let status = cell(status_name(options)).unwrap_or_default();
    let arrival = match &options.late_word {
        Some(word) if status.contains(&word.to_lowercase()) => Arrival::Late { minutes: None },
        Some(_) => Arrival::OnTime,
        None => english_arrival(&status),
    };
    // After an extension that only Moodle knows of, the course's due time says nothing.
    let terms =
        terms.filter(|terms| terms.extension.is_some() || !status.contains("extension granted"));
    let time = cell("Last modified (submission)").zip(terms.and_then(Terms::time_zone));
    let handed_in = time.and_then(|(time, zone)| english_time(&time, &zone));
    Evidence { handed_in, arrival }
}

/// Reads `submitted for grading - 1 day 2 hours late - graded`.
fn english_arrival(status: &str) -> Arrival {
    let words: Vec<&str> = status.split_whitespace().collect();
    if words.first() != Some(&"submitted") {
        return Arrival::Unknown;
    }
    let Some(end) = words.iter().position(|&word| word == "late") else {
        return Arrival::OnTime;
    };
    let amounts = words[..end].windows(2).filter_map(|pair| {
        let unit = match pair[1].trim_end_matches('s') {
            "year" => 365 * MINUTES_A_DAY,
            "day" => MINUTES_A_DAY,
            "hour" => 60,
            "min" => 1,
            _ => return None,
        };
        Some(unit * u64::from(pair[0].parse::<u32>().ok()?))
    });
    let minutes = amounts.reduce(u64::saturating_add);
    Arrival::Late {
        minutes: minutes.filter(|&minutes| minutes > 0),
    }
}

/// Reads `monday, 1 march 2027, 11:59 pm`, also with the month first or a 24-hour clock.
fn english_time(cell: &str, zone: &TimeZone) -> Option<Timestamp> {
    let (_weekday, rest) = cell.split_once(',')?;
    let rest = rest
        .replace(',', " ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let formats = [
        "%d %B %Y %I:%M %p",
        "%B %d %Y %I:%M %p",
        "%d %B %Y %H:%M",
        "%B %d %Y %H:%M",
    ];
    let time = formats
        .iter()
        .find_map(|format| DateTime::strptime(format, &rest).ok())?;
    zone.to_timestamp(time).ok()
}
