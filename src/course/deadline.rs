//! An assignment's `[assignment.deadline]` table in `course.toml`.

use std::collections::BTreeMap;

use jiff::ZonedDateTime;
use jiff::civil::time;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

use super::manifest_error::{Result, bad_name, refuse};

#[derive(Clone, Debug)]
pub struct Deadline {
    /// With `None`, the due time in the course system counts.
    pub due: Option<ZonedDateTime>,
    /// The name of a time zone that exists.
    pub zone: Option<String>,
    pub penalty: Penalty,
    /// Later due times, by student id.
    pub extensions: BTreeMap<String, ZonedDateTime>,
}

/// What late work loses, in percent of the mark that it earned. It is stored in result files.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Penalty {
    pub percent: f64,
    /// Whether `percent` is charged for each calendar day begun, and not just once.
    pub per_day: bool,
    pub max_percent: f64,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table, such as { due = \"2027-03-01 23:59\", zone = \"Europe/Berlin\" }"
)]
pub(super) struct DeadlineEntry {
    due: Option<Spanned<Value>>,
    zone: Option<Spanned<String>>,
    penalty_percent: Option<Spanned<f64>>,
    per_day: Option<Spanned<bool>>,
    max_penalty_percent: Option<Spanned<f64>>,
    #[serde(default)]
    extensions: BTreeMap<String, Spanned<Value>>,
}

impl DeadlineEntry {
    pub(super) fn check(&self) -> Result<Deadline> {
        let zone = self.zone.as_ref().map(time_zone).transpose()?;
        let read = |entry| read_time(entry, zone.as_ref());
        let due = self.due.as_ref().map(read).transpose()?;
        let mut extensions = BTreeMap::new();
        for (id, entry) in &self.extensions {
            let extended = read(entry)?;
            if due.as_ref().is_some_and(|due| extended < *due) {
                let message = format!("the extension of `{id}` ends before `due`. Correct it.");
                return refuse(entry, message);
            }
            extensions.insert(id.clone(), extended);
        }
        Ok(Deadline {
            due,
            zone: self.zone.as_ref().map(|name| name.get_ref().clone()),
            penalty: self.penalty()?,
            extensions,
        })
    }

    fn penalty(&self) -> Result<Penalty> {
        if self.penalty_percent.is_none() {
            let message = |key| format!("`{key}` needs a `penalty_percent`. Add one.");
            if let Some(entry) = &self.per_day {
                return refuse(entry, message("per_day"));
            }
            if let Some(entry) = &self.max_penalty_percent {
                return refuse(entry, message("max_penalty_percent"));
            }
        }
        let percent = percentage(self.penalty_percent.as_ref(), 0.0)?.unwrap_or(0.0);
        let max_percent = percentage(self.max_penalty_percent.as_ref(), percent)?;
        Ok(Penalty {
            percent,
            per_day: self.per_day.as_ref().is_some_and(|entry| *entry.get_ref()),
            max_percent: max_percent.unwrap_or(100.0),
        })
    }
}

fn percentage(entry: Option<&Spanned<f64>>, minimum: f64) -> Result<Option<f64>> {
    match entry {
        Some(entry) if !(minimum..=100.0).contains(entry.get_ref()) => {
            let message = format!("this percentage must be from {minimum} to 100. Correct it.");
            refuse(entry, message)
        }
        _ => Ok(entry.map(|entry| *entry.get_ref())),
    }
}

fn time_zone(name: &Spanned<String>) -> Result<TimeZone> {
    // The database knows these abbreviations, but as zones without summer time, which few people mean.
    let is_misleading = ["EST", "MST"].contains(&name.get_ref().to_uppercase().as_str());
    let why =
        "is not a time zone. Name it by its city, like `America/New_York` or `Europe/Berlin`.";
    match TimeZone::get(name.get_ref()) {
        Ok(zone) if !is_misleading => Ok(zone),
        _ => bad_name(name, why),
    }
}

/// Reads a time that is written with or without quotes. A day alone means that day's last minute.
fn read_time(entry: &Spanned<Value>, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    let not_a_time = || {
        refuse(
            entry,
            "this is not a time. Write it like \"2027-03-01 23:59\".",
        )
    };
    let written = match entry.get_ref() {
        Value::String(text) => text.trim().to_string(),
        Value::Datetime(datetime) => datetime.to_string(),
        Value::Table(_) => {
            return refuse(entry, "an id with a `.` needs quotes. Put it in quotes.");
        }
        _ => return not_a_time(),
    };
    let parsed = Pieces::parse(&written).and_then(|it| Ok((it.to_time_zone()?, it)));
    let Ok((own_zone, pieces)) = parsed else {
        return not_a_time();
    };
    let offset = pieces.to_numeric_offset().map(TimeZone::fixed);
    let Some(zone) = offset.or(own_zone).or(zone.cloned()) else {
        let advice = "Add one to the deadline, like `zone = \"Europe/Berlin\"`.";
        return refuse(entry, format!("this time has no zone. {advice}"));
    };
    let clock = pieces.time().unwrap_or(time(23, 59, 0, 0));
    // When the clocks go back, a time occurs twice. The student gets the later one.
    let ambiguous = zone.to_ambiguous_zoned_datetime(pieces.date().to_datetime(clock));
    ambiguous.later().or_else(|_| not_a_time())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use pretty_assertions::assert_eq;
    use rstest::rstest;

    use crate::course::Course;

    const START: &str = "format = 1\ntitle = 'T'\n\
        [[exercise]]\nname = 'one'\nfile = 'one.rs'\npoints = 1\n\
        [[assignment]]\nname = 'lab'\nexercises = ['one']\n[assignment.deadline]\n";

    /// A course whose deadline has these lines, of which the first is line 11.
    fn course(lines: &str) -> anyhow::Result<Course> {
        let root = tempfile::tempdir()?;
        fs::create_dir_all(root.path().join("solutions/src"))?;
        fs::write(root.path().join("solutions/src/one.rs"), "")?;
        fs::write(root.path().join("course.toml"), format!("{START}{lines}"))?;
        Course::load(root.path())
    }

    #[rstest]
    #[case::quoted("'2027-03-01 17:00'", "2027-03-01T17:00:00-05:00")]
    #[case::bare("2027-03-01T17:00:00", "2027-03-01T17:00:00-05:00")]
    #[case::day_alone("2027-03-01", "2027-03-01T23:59:00-05:00")]
    #[case::summer_time("'2027-04-01 17:00'", "2027-04-01T17:00:00-04:00")]
    #[case::time_that_comes_twice("'2027-11-07 01:30'", "2027-11-07T01:30:00-05:00")]
    #[case::own_offset("2027-03-01T17:00:00+01:00", "2027-03-01T17:00:00+01:00")]
    #[case::utc("2027-03-01T17:00:00Z", "2027-03-01T17:00:00+00:00")]
    fn a_due_time_is_read_in_its_zone(#[case] written: &str, #[case] stored: &str) {
        let course = course(&format!("due = {written}\nzone = 'America/New_York'")).unwrap();
        let due = course.assignments[0].deadline.clone().unwrap().due.unwrap();
        assert_eq!(due.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(), stored);
    }

    #[rstest]
    #[case("due = '2027-03-01 17:00'", ":11: this time has no zone")]
    #[case("zone = 'UTC'\ndue = '01/03/2027'", ":12: this is not a time")]
    #[case("zone = 'UTC'\ndue = '2027-02-30'", ":12: this is not a time")]
    #[case("zone = 'UTC'\ndue = '2027-03-01 11:59 PM'", ":12: this is not a time")]
    #[case("zone = 'Mars/Olympus'", ":11: `Mars/Olympus` is not a time zone")]
    #[case("zone = 'EST'", ":11: `EST` is not a time zone")]
    #[case("penalty_percent = 101", ":11: this percentage must be from 0 to 100")]
    #[case("penalty_percent = nan", ":11: this percentage must be")]
    #[case(
        "penalty_percent = 9\nmax_penalty_percent = 5",
        ":12: this percentage must be from 9"
    )]
    #[case("per_day = true", ":11: `per_day` needs a `penalty_percent`")]
    #[case("penalty = 10", ":11: unknown field `penalty`")]
    #[case(
        "zone = 'UTC'\nextensions = { a.b = 2027-03-04 }",
        ":12: an id with a `.` needs quotes"
    )]
    #[case(
        "zone = 'UTC'\ndue = 2027-03-04\nextensions = { 501 = 2027-03-01 }",
        ":13: the extension of `501` ends before `due`"
    )]
    fn a_fault_is_reported_with_its_line(#[case] lines: &str, #[case] expected: &str) {
        let error = course(lines).unwrap_err().to_string();
        assert!(error.contains(&format!("course.toml{expected}")), "{error}");
    }
}
