//! Times as course systems write them, and as spreadsheets leave them after saving.

use jiff::civil::{Date, DateTime, Time, date};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::grading::model::ReportedTime;
use FieldOrder::{DayMonthYear, MonthDayYear, YearMonthDay};

const MONTHS: &str = "january february march april may june july august september october \
    november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// No work is older. This keeps `3/4/27` from being read as a day in 2003.
const FIRST_YEAR: i16 = 2024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum FieldOrder {
    DayMonthYear,
    MonthDayYear,
    YearMonthDay,
}

const ORDERS: [FieldOrder; 3] = [DayMonthYear, MonthDayYear, YearMonthDay];

/// Reads the times of one sheet. `25/3/2027` in any cell settles what `3/4/2027` means in another.
pub struct TimeReader {
    zone: TimeZone,
    orders: Vec<FieldOrder>,
}

/// A cell taken apart, before it is known which number is the day.
struct WrittenTime {
    fields: [String; 3],
    has_dots: bool,
    clock: Option<Time>,
}

impl TimeReader {
    /// Learns from all the sheet's `cells` whether days or months come first. `zone` is for times that give no offset.
    pub fn new<'a>(cells: impl Iterator<Item = &'a str>, zone: TimeZone) -> TimeReader {
        let mut orders = ORDERS.to_vec();
        for time in cells.filter_map(WrittenTime::parse) {
            if time.is_all_numbers() && !time.dates(&ORDERS).is_empty() {
                orders.retain(|&order| time.date(order).is_some());
            }
        }
        if orders.is_empty() {
            orders = ORDERS.to_vec();
        }
        TimeReader { zone, orders }
    }

    pub fn read(&self, cell: &str) -> ReportedTime {
        let cell = cell.trim().trim_start_matches('\'');
        if matches!(cell, "" | "-") {
            return ReportedTime::Absent;
        }
        if let Ok(time) = cell.parse::<Timestamp>() {
            return ReportedTime::Between(time, time);
        }
        let range = serial_number(cell).or_else(|| {
            let time = WrittenTime::parse(cell)?;
            let dates = time.dates(&self.orders);
            let (first, last) = (dates.iter().min()?, dates.iter().max()?);
            let at = |date: &Date, otherwise| date.to_datetime(time.clock.unwrap_or(otherwise));
            Some([at(first, Time::MIN), at(last, Time::MAX)])
        });
        match range.map(|range| range.map(|time| self.zone.to_timestamp(time))) {
            Some([Ok(first), Ok(last)]) => ReportedTime::Between(first, last),
            _ => ReportedTime::Unread,
        }
    }
}

impl WrittenTime {
    /// Takes a cell apart. It fails if a word is left over, as that could be a zone, or "PM" in another language.
    fn parse(cell: &str) -> Option<WrittenTime> {
        let cell = cell.trim_start_matches('\'');
        let cell = cell.replace("a.m.", "am").replace("p.m.", "pm");
        let cell = match cell.split_once('T') {
            Some((day, clock)) if day.parse::<Date>().is_ok() => format!("{day} {clock}"),
            _ => cell,
        };
        let cell = cell.to_lowercase();
        let (mut fields, mut has_dots, mut clock) = (Vec::new(), false, String::new());
        for word in cell.split(|c: char| c.is_whitespace() || c == ',') {
            if word.contains(':') || matches!(word, "am" | "pm") {
                clock += word;
            } else if word != "at" && position_in(WEEKDAYS, word.trim_end_matches('.')).is_none() {
                has_dots |= word.contains('.');
                let parts = word.split(['/', '-', '.']).filter(|part| !part.is_empty());
                fields.extend(parts.map(String::from));
            }
        }
        let formats = ["%H:%M", "%H:%M:%S%.f", "%I:%M%p", "%I:%M:%S%.f%p"];
        let read = |format| Time::strptime(format, &clock).ok();
        let clock = match clock.as_str() {
            "" => None,
            _ => Some(formats.into_iter().find_map(read)?),
        };
        Some(WrittenTime {
            fields: fields.try_into().ok()?,
            has_dots,
            clock,
        })
    }

    /// Whether only the order of the fields says which is which.
    fn is_all_numbers(&self) -> bool {
        let is_number = |field: &String| field.parse::<u16>().is_ok();
        self.fields.iter().all(is_number) && self.fields[0].len() <= 2 && !self.has_dots
    }

    /// The dates that could be meant, if the sheet's fields are in one of `orders`.
    fn dates(&self, orders: &[FieldOrder]) -> Vec<Date> {
        let orders = match self.fields[0].as_str() {
            _ if self.is_all_numbers() => orders,
            first if position_in(MONTHS, first).is_some() => &[MonthDayYear],
            first if first.len() == 4 && first.parse::<u16>().is_ok() => &[YearMonthDay],
            // `3.4.2027`, and `3-Apr-27`
            _ => &[DayMonthYear],
        };
        orders.iter().filter_map(|&it| self.date(it)).collect()
    }

    fn date(&self, order: FieldOrder) -> Option<Date> {
        let [first, second, third] = &self.fields;
        let (day, month, year) = match order {
            DayMonthYear => (first, second, third),
            MonthDayYear => (second, first, third),
            YearMonthDay => (third, second, first),
        };
        let named = position_in(MONTHS, month).map(|index| index as i8 + 1);
        let mut endings = ["st", "nd", "rd", "th"].into_iter();
        let day = endings.find_map(|it| day.strip_suffix(it)).unwrap_or(day);
        let century = if year.len() <= 2 { 2000 } else { 0 };
        let year = century + year.parse::<i16>().ok()?;
        let date = Date::new(year, named.or(month.parse().ok())?, day.parse().ok()?);
        date.ok().filter(|_| year >= FIRST_YEAR)
    }
}

/// The index of `word` among the space-separated `names`. The word may be a name cut to three letters or more.
fn position_in(names: &str, word: &str) -> Option<usize> {
    (names.split(' ')).position(|name| word.len() >= 3 && name.starts_with(word))
}

/// Reads a spreadsheet's own form of a time, which is days since 1899, as in `46449.04167`. Returns the earliest and
/// the latest time that it can mean: the fewer decimals it has, the wider the range.
fn serial_number(cell: &str) -> Option<[DateTime; 2]> {
    let (_, decimals) = cell.split_once(['.', ',']).unwrap_or_default();
    let days: f64 = cell.replace(',', ".").parse().ok()?;
    let error = 0.5 / 10_f64.powi(decimals.len() as i32);
    let at = |days: f64| {
        let minutes = SignedDuration::from_mins((days * 24.0 * 60.0).round() as i64);
        date(1899, 12, 30).at(0, 0, 0, 0).checked_add(minutes).ok()
    };
    if !(0.0..100_000.0).contains(&days) {
        return None;
    }
    // A whole number may have been rounded, or have lost its time of day.
    let above = if decimals.is_empty() { 0.9995 } else { error };
    Some([at(days - error)?, at(days + above)?]).filter(|[first, _]| first.year() >= FIRST_YEAR)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// How the first of a sheet's `cells` is read.
    fn read(cells: &[&str]) -> String {
        let short = |time: Timestamp| time.strftime("%y-%m-%d %H:%M").to_string();
        match TimeReader::new(cells.iter().copied(), TimeZone::UTC).read(cells[0]) {
            ReportedTime::Between(first, last) if first == last => short(first),
            ReportedTime::Between(first, last) => format!("{} to {}", short(first), short(last)),
            other => format!("{other:?}"),
        }
    }

    #[rstest]
    fn every_spelling_gives_the_same_time(
        #[values(
            "Sunday, 14 March 2027, 1:05 PM",
            "Sunday, March 14, 2027, 1:05\u{202f}PM",
            "SUN 14th Mar. 2027 at 01:05pm",
            "14-Mar-27 13:05",
            "2027-03-14 13:05:00",
            "2027-03-14T13:05",
            "2027-03-14T14:05:00+01:00",
            "2027/3/14 1:05:59 p.m.",
            "3/14/2027 13:05",
            "14/03/27 13:05",
            "14.03.2027 13:05",
            "'14-03-2027 13:05:00.000",
            "46460.54514",
            "46460,5451388889"
        )]
        cell: &str,
    ) {
        assert_eq!(read(&[cell]), "27-03-14 13:05");
    }

    #[rstest]
    #[case(&["3/4/2027 0:10"], "27-03-04 00:10 to 27-04-03 00:10")]
    #[case(&["3/4/2027 0:10", "25/3/2027 9:00"], "27-04-03 00:10")]
    #[case(&["3/4/2027 0:10", "3/25/2027 9:00", "-"], "27-03-04 00:10")]
    #[case(&["3/4/2027 0:10", "3/25/2027", "25/3/2027"], "27-03-04 00:10 to 27-04-03 00:10")]
    #[case(&["3/4/2027 0:10", "25 March 2027"], "27-03-04 00:10 to 27-04-03 00:10")]
    #[case(&["3/3/2027 12:10 AM"], "27-03-03 00:10")]
    #[case(&["3.4.27 0:10"], "27-04-03 00:10")]
    #[case(&["27/03/14 0:10"], "27-03-14 00:10")]
    #[case(&["2027-03-14"], "27-03-14 00:00 to 27-03-14 23:59")]
    #[case(&["46460.5"], "27-03-14 10:48 to 27-03-14 13:12")]
    #[case(&[" - "], "Absent")]
    fn a_time_is_no_more_exact_than_its_cell(#[case] cells: &[&str], #[case] expected: &str) {
        assert_eq!(read(cells), expected);
    }

    #[rstest]
    fn nothing_is_guessed(
        #[values(
            "########",
            "05:00.0",
            "14 März 2027 13:05",
            "2027-03-14 13:05 EST",
            "2027-03-14 1:05 nachm.",
            "2027-03-14 25:05",
            "30/2/2027 1:00",
            "14 March",
            "12",
            "1e300",
            "NaN"
        )]
        cell: &str,
    ) {
        assert_eq!(read(&[cell]), "Unread");
    }
}
