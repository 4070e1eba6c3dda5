//! When work came: what a course system says, and what is made of that.

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::doubt::Doubt;
use super::hand_in::Timing;
use super::scheme::Terms;
use crate::course::Points;
use crate::text;

pub const MINUTES_A_DAY: u64 = 24 * 60;

/// All that a course system says about when one student's work came.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReportedTiming {
    pub handed_in: ReportedTime,
    /// The system's due time for the whole class.
    pub due: ReportedTime,
    /// This student's due time in the system, after an extension or an override.
    pub own_due: ReportedTime,
    /// The system's own verdict, from a flag or a status.
    pub arrival: Arrival,
    /// Whether the system's status says explicitly that work has come.
    pub is_submitted: bool,
    pub doubt: Option<Doubt>,
}

/// A time as a course system or a sheet gives it, which may be inexact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ReportedTime {
    #[default]
    Absent,
    /// There is a time, but it could not be read.
    Unread,
    /// The earliest and the latest time that could be meant. Usually they are the same.
    Between(Timestamp, Timestamp),
}

/// Whether work came on time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arrival {
    #[default]
    Unknown,
    OnTime,
    /// The delay is `None` if the course system only flags the work as late.
    Late(Option<Delay>),
}

/// How late work was, in minutes on the wall clock. It is a range, as a source may be imprecise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delay {
    pub least: u64,
    pub most: u64,
}

/// How late a piece of work counts as, and what that costs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lateness {
    pub arrival: Arrival,
    /// In percent of the mark that the work earned.
    pub penalty_percent: f64,
    pub doubt: Option<Doubt>,
}

impl ReportedTime {
    /// Reads a time in RFC 3339. Without any `text`, the time is absent.
    pub fn parse(text: Option<&str>) -> ReportedTime {
        match text.map(str::parse) {
            None => ReportedTime::Absent,
            Some(Err(_)) => ReportedTime::Unread,
            Some(Ok(time)) => ReportedTime::Between(time, time),
        }
    }

    /// This time, or `other` if this one is absent.
    pub fn or(self, other: ReportedTime) -> ReportedTime {
        match self {
            ReportedTime::Absent => other,
            _ => self,
        }
    }

    /// How long after `due` this is, if both times are known.
    pub fn after(self, due: ReportedTime, zone: &TimeZone) -> Option<Delay> {
        let (ReportedTime::Between(first, last), ReportedTime::Between(first_due, last_due)) =
            (self, due)
        else {
            return None;
        };
        Some(Delay {
            least: minutes_late(first, last_due, zone),
            most: minutes_late(last, first_due, zone),
        })
    }
}

/// How many minutes after `due` the work came, or 0. They are counted on the wall clock, so that a day on which the
/// clocks change is still one day.
fn minutes_late(handed_in: Timestamp, due: Timestamp, zone: &TimeZone) -> u64 {
    // Seconds do not count: work that is due at 23:59 is on time at 23:59:59.
    let elapsed = handed_in.as_second().div_euclid(60) - due.as_second().div_euclid(60);
    let clock_change = zone.to_offset(handed_in).seconds() - zone.to_offset(due).seconds();
    match elapsed + i64::from(clock_change) / 60 {
        on_the_clock if elapsed > 0 && on_the_clock > 0 => on_the_clock as u64,
        _ => elapsed.max(0) as u64,
    }
}

impl ReportedTiming {
    /// Reads the `timing` that a download gave. A time without an offset is read in the zone of `terms`.
    pub fn new(timing: &Timing, terms: Option<&Terms>) -> ReportedTiming {
        let mut reported = ReportedTiming::default();
        match timing {
            Timing::Unknown => {}
            Timing::Clock { handed_in, zone } => {
                match on_clock(handed_in, zone.as_deref(), terms) {
                    Some((first, last)) => {
                        reported.handed_in = ReportedTime::Between(first, last);
                        let is_anywhere = last.duration_since(first).as_hours() >= 24;
                        reported.doubt = is_anywhere.then_some(Doubt::ZoneUnknown);
                    }
                    None => reported.handed_in = ReportedTime::Unread,
                }
            }
            Timing::Flag { late: false } => reported.arrival = Arrival::OnTime,
            Timing::Flag { late: true } => reported.arrival = Arrival::Late(None),
            Timing::Time {
                handed_in,
                due,
                own_due,
            } => {
                reported.handed_in = ReportedTime::parse(Some(handed_in));
                reported.due = ReportedTime::parse(due.as_deref());
                reported.own_due = ReportedTime::parse(own_due.as_deref());
            }
        }
        reported
    }

    /// The system's own verdict: its flag or status, or else what its times give.
    pub fn verdict(&self, zone: &TimeZone) -> Arrival {
        let due = match (self.arrival, self.handed_in) {
            (Arrival::Unknown, _) => self.own_due.or(self.due),
            // A status gives elapsed time. Working back to the due time allows for a clock change.
            (Arrival::Late(Some(delay)), ReportedTime::Between(time, last)) if time == last => {
                let before = |minutes| {
                    let minutes = SignedDuration::from_mins(minutes as i64);
                    time.checked_sub(minutes).unwrap_or(Timestamp::MIN)
                };
                ReportedTime::Between(before(delay.most), before(delay.least))
            }
            (arrival, _) => return arrival,
        };
        (self.handed_in.after(due, zone)).map_or(Arrival::Unknown, Arrival::from)
    }
}

/// The earliest and the latest instant that a `time` without an offset can mean. If its zone is not known, the range
/// spans every zone.
///
/// `short_name` is what the course system calls the zone. The deadline's zone is used only if it agrees with that.
fn on_clock(
    time: &str,
    short_name: Option<&str>,
    terms: Option<&Terms>,
) -> Option<(Timestamp, Timestamp)> {
    let time: DateTime = time.parse().ok()?;
    let at = |hours| Offset::constant(hours).to_timestamp(time).ok();
    let zone = terms
        .filter(|it| it.zone.is_some())
        .and_then(Terms::time_zone);
    // The hour in which the clocks go back comes twice.
    let readings = zone.into_iter().flat_map(|zone| {
        let time = zone.to_ambiguous_zoned_datetime(time);
        [time.clone().earlier(), time.later()]
    });
    let mut readings = Vec::from_iter(readings.flatten());
    readings.retain(|it| {
        let own = it.strftime("%Z").to_string();
        // Many zones have only an offset for a name, which cannot be compared.
        short_name.is_none_or(|name| name == own || own.starts_with(['+', '-']))
    });
    match (readings.first().zip(readings.last()), short_name) {
        (Some((first, last)), _) => Some((first.timestamp(), last.timestamp())),
        (None, Some("UTC" | "GMT")) => at(0).zip(at(0)),
        (None, _) => at(14).zip(at(-12)),
    }
}

impl From<Delay> for Arrival {
    fn from(delay: Delay) -> Arrival {
        match delay {
            Delay { most: 0, .. } => Arrival::OnTime,
            Delay { least: 0, .. } => Arrival::Unknown,
            _ => Arrival::Late(Some(delay)),
        }
    }
}

impl Arrival {
    pub fn is_late(self) -> bool {
        matches!(self, Arrival::Late(_))
    }
}

impl Lateness {
    /// What is taken off a mark of `earned`.
    pub fn penalty(&self, earned: Points) -> Points {
        earned.share((self.penalty_percent * 100.0).round() as usize, 10_000)
    }

    /// `late`, or `2 days 3 hours late`. Nothing for work that was not late.
    pub fn in_words(&self) -> Option<String> {
        let Arrival::Late(delay) = self.arrival else {
            return None;
        };
        let Delay { least, most } = delay.unwrap_or(Delay { least: 0, most: 0 });
        let is_rough = most >= least + 60 || (most > least && least % MINUTES_A_DAY == 0);
        let mut words = String::from(if is_rough { "over " } else { "" });
        for (number, unit) in [
            (least / MINUTES_A_DAY, "day"),
            (least / 60 % 24, "hour"),
            (least % 60, "minute"),
        ] {
            if number > 0 {
                words += &(text::count(number as usize, unit) + " ");
            }
        }
        Some(words + "late")
    }
}
