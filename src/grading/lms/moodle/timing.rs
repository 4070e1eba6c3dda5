//! What a Moodle worksheet says about late work.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::worksheet::status_name;
use crate::grading::lateness::{Arrival, DeadlineTerms, MINUTES_A_DAY, ReportedTiming};
use crate::grading::lms::gradebook::GradebookOptions;
use crate::grading::sheet::{Row, Sheet};

/// What `row` says about when its student's work came.
pub fn read(
    sheet: &Sheet,
    row: &Row,
    options: &GradebookOptions,
    terms: Option<&DeadlineTerms>,
) -> ReportedTiming {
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
    // After an extension that only Moodle has, the course's due time does not apply.
    let terms =
        terms.filter(|terms| terms.extension.is_some() || !status.contains("extension granted"));
    let time = cell("Last modified (submission)").zip(terms.and_then(DeadlineTerms::time_zone));
    let handed_in = time.and_then(|(time, zone)| english_time(&time, &zone));
    ReportedTiming { handed_in, arrival }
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
