//! What a Moodle worksheet says about late work.

use anyhow::Result;
use itertools::Itertools;
use jiff::tz::TimeZone;

use crate::grading::model::{
    Arrival, Delay, Doubt, GradebookOptions, MINUTES_A_DAY, ReportedTime, ReportedTiming, Terms,
};
use crate::grading::sheet::time::TimeReader;
use crate::grading::sheet::{Sheet, SheetRow};

/// The heading of the column that says when the work came.
const HANDED_IN: &str = "Last modified (submission)";
/// Moodle adds this column when some student or group has an override.
const DUE: &str = "Due date";
const OTHER_TIMES: [&str; 3] = [
    "Allow submissions from",
    "Cut-off date",
    "Last modified (grade)",
];

/// One timing for each row of the sheet.
pub fn read(
    sheet: &Sheet,
    options: &GradebookOptions,
    terms: Option<&Terms>,
) -> Result<Vec<ReportedTiming>> {
    let status_name = options.status_column.as_deref().unwrap_or("Status");
    let late_word = options.late_word.as_deref().map(str::to_lowercase);
    if late_word.is_some() || options.status_column.is_some() {
        sheet.require(status_name, "--status-column")?;
    }
    let [status, handed_in, due] = [status_name, HANDED_IN, DUE].map(|it| sheet.column(it));
    let cells = |column: Option<usize>| column.map_or(Vec::new(), |at| sheet.cells(at));
    let time_columns = OTHER_TIMES.map(|name| sheet.column(name)).into_iter();
    let all_times = time_columns.chain([handed_in, due]).flat_map(cells);
    // Without a zone there is no due time in course.toml either, so Moodle's times are only
    // compared with one another.
    let zone = terms.and_then(Terms::time_zone);
    let reader = TimeReader::new(all_times, zone.unwrap_or(TimeZone::UTC));
    let time = |row, column| cell(row, column).map_or(ReportedTime::Absent, |it| reader.read(it));
    let due_times: Vec<_> = sheet.rows.iter().map(|row| time(row, due)).collect();
    let class_due = class_due(&due_times, terms);

    let has_word = |word| (cells(status).iter()).any(|it| it.to_lowercase().contains(word));
    let is_word_unused = late_word.as_ref().is_some_and(|word| !has_word(word));
    // Only the status tells of an extension.
    let lacks_status = status.is_none().then_some(Doubt::StatusUnread);

    let mut timings = Vec::new();
    for (row, due) in sheet.rows.iter().zip(due_times) {
        let status = cell(row, status).unwrap_or_default().to_lowercase();
        let mut timing = read_status(&status, late_word.as_deref(), &reader);
        // If no row has the `--late-word`, it may be the wrong word. A status with a number in it then probably gives a
        // delay, so the work must not count as on time.
        if is_word_unused
            && status.contains(|c: char| c.is_ascii_digit())
            && !timing.arrival.is_late()
        {
            timing.arrival = Arrival::Unknown;
        }
        if timing.doubt != Some(Doubt::NotSubmitted) && handed_in.is_some() {
            // Moodle has a time for all work, so a blank one has been lost.
            timing.handed_in = time(row, handed_in).or(ReportedTime::Unread);
        }
        timing.doubt = timing.doubt.or(lacks_status);
        timing.due = class_due;
        if due != class_due {
            timing.own_due = timing.own_due.or(due);
        }
        timings.push(timing);
    }
    Ok(timings)
}

fn cell(row: &SheetRow, column: Option<usize>) -> Option<&str> {
    Some(row.cells[column?].trim())
}

/// The due time of the whole class, among the `due_times` of the rows.
///
/// Moodle may fill it in for those who have no override. It is the time that equals the one in `course.toml`. Failing
/// that, it is a time that most rows have, provided that no row is blank.
fn class_due(due_times: &[ReportedTime], terms: Option<&Terms>) -> ReportedTime {
    let counts = due_times.iter().counts();
    let course_due = ReportedTime::parse(terms.and_then(|it| it.due.as_deref()));
    let mut known = [course_due, ReportedTime::Absent].into_iter();
    let is_commonest = |due: &ReportedTime| counts[due] > 1 && counts[due] * 2 > due_times.len();
    let due = known.find(|due| counts.contains_key(due));
    match due.or(due_times.iter().copied().find(is_commonest)) {
        None | Some(ReportedTime::Unread) => ReportedTime::Absent,
        Some(due) => due,
    }
}

/// Reads `draft (not submitted) - 1 day 2 hours late - extension granted until: <time>`. `status` and `late_word` are in
/// lower case.
fn read_status(status: &str, late_word: Option<&str>, reader: &TimeReader) -> ReportedTiming {
    let words: Vec<&str> = status.split_whitespace().collect();
    let status = words.join(" ");
    let mut timing = ReportedTiming {
        is_submitted: matches!(words.first(), Some(&("submitted" | "draft"))),
        ..ReportedTiming::default()
    };
    match (words.as_slice(), late_word) {
        ([], _) => {}
        // The time of a reopened attempt is that of the reopening, and not of the work.
        (["no", "submission" | "attempt", ..] | ["reopened", ..], _) => {
            timing.doubt = Some(Doubt::NotSubmitted);
        }
        (["submitted" | "draft", ..], _) if words.contains(&"late") => {
            timing.arrival = delay(&words).map_or(Arrival::Late(None), Arrival::from);
        }
        (_, Some(word)) if status.contains(word) => timing.arrival = Arrival::Late(None),
        (["submitted" | "draft", ..], _) | (_, Some(_)) => timing.arrival = Arrival::OnTime,
        _ => {}
    }
    if let Some((_, rest)) = status.split_once("extension granted") {
        let until = rest.trim_start_matches(" until").trim_start_matches(':');
        let until = until.split(" -").next().unwrap_or(until);
        timing.own_due = reader.read(until).or(ReportedTime::Unread);
    }
    timing
}

/// Reads the delay from the words of a status. It is a range, as Moodle gives only the largest unit and the next one:
/// `1 day late` may be 24 hours and 41 minutes.
fn delay(words: &[&str]) -> Option<Delay> {
    let end = words.iter().position(|&word| word == "late")?;
    let amounts = words[..end].windows(2).filter_map(|pair| {
        let (minutes, dropped) = match pair[1].trim_end_matches('s') {
            "year" => (365 * MINUTES_A_DAY, MINUTES_A_DAY - 1),
            "day" => (MINUTES_A_DAY, 59),
            "hour" => (60, 0),
            "min" | "minute" => (1, 0),
            "sec" | "second" => (0, 0),
            _ => return None,
        };
        Some((minutes * u64::from(pair[0].parse::<u16>().ok()?), dropped))
    });
    // Only the first, largest unit says how many minutes may have been dropped.
    let (least, dropped) =
        amounts.reduce(|(sum, dropped), (minutes, _)| (sum + minutes, dropped))?;
    let most = least + dropped;
    Some(Delay { least, most })
}
