//! What lateness costs one student, given what the course system reports. `docs/gradebook.md` has the rules.

use jiff::tz::TimeZone;

use crate::course::Penalty;
use crate::grading::model::{
    Arrival, Delay, Doubt, Lateness, MINUTES_A_DAY, ReportedTime, ReportedTiming, Terms,
};

/// The lateness of work with the `reported` timing. `extension` is the student's own due time in `course.toml`, if
/// they have one.
pub fn of_timing(
    terms: Option<&Terms>,
    extension: ReportedTime,
    reported: ReportedTiming,
) -> Lateness {
    let Some(terms) = terms else {
        return Lateness {
            arrival: reported.verdict(&TimeZone::UTC),
            ..Lateness::default()
        };
    };
    let (arrival, doubt) = OwnTerms { terms, extension }.decide(&reported);
    let doubt = match (doubt, reported.doubt) {
        (Some(Doubt::TimeAmbiguous), Some(Doubt::ZoneUnknown)) => reported.doubt,
        // The unknown zone did not make the time ambiguous, so it cannot change the outcome.
        (_, Some(Doubt::ZoneUnknown)) => doubt,
        _ => doubt.or(reported.doubt),
    };
    let penalty = terms.penalty;
    let grows = penalty.per_day && penalty.max_percent > penalty.percent;
    let needs_days = arrival == Arrival::Late(None) && grows;
    Lateness {
        arrival,
        penalty_percent: penalty.range(arrival).1,
        doubt: doubt.or(needs_days.then_some(Doubt::DaysUnknown)),
    }
}

/// The lateness of work that a person says was this many days late.
pub fn of_days(terms: Option<&Terms>, days: u16) -> Lateness {
    let minutes = u64::from(days) * MINUTES_A_DAY;
    let arrival = Arrival::from(Delay {
        least: minutes,
        most: minutes,
    });
    Lateness {
        arrival,
        penalty_percent: terms.map_or(0.0, |terms| terms.penalty.range(arrival).1),
        doubt: None,
    }
}

/// The deadline as it applies to one student.
struct OwnTerms<'a> {
    terms: &'a Terms,
    extension: ReportedTime,
}

impl OwnTerms<'_> {
    /// Whether the work was late, and any doubt about that. The times decide where they can. Otherwise the course
    /// system's own verdict does.
    fn decide(&self, reported: &ReportedTiming) -> (Arrival, Option<Doubt>) {
        let zone = self.terms.time_zone().unwrap_or(TimeZone::UTC);
        let by_system = reported.verdict(&zone);
        let extension = self.extension;
        let class_due = ReportedTime::parse(self.terms.due.as_deref());
        // The later of two extensions counts.
        let due = (extension.max(reported.own_due).or(class_due)).or(reported.due);
        let arrival_if_due = |due| reported.handed_in.after(due, &zone).map(Arrival::from);

        // Without a usable time, work may be called late, but never on time.
        let fallback = match by_system {
            Arrival::Late(_) if self.extension == ReportedTime::Absent => by_system,
            _ => Arrival::Unknown,
        };
        match (arrival_if_due(due), reported.handed_in, due) {
            (Some(arrival), ..) if !self.is_clear(arrival) => {
                (fallback, Some(Doubt::TimeAmbiguous))
            }
            (Some(arrival), ..) => {
                let cost = |arrival| self.terms.penalty.range(arrival);
                let is_cheaper = |other| due == reported.own_due && cost(other).1 < cost(arrival).0;
                let doubt = match (arrival_if_due(extension), arrival_if_due(reported.own_due)) {
                    (Some(ours), Some(theirs)) if cost(ours) != cost(theirs) => {
                        Some(Doubt::TwoExtensions)
                    }
                    _ if arrival_if_due(class_due.or(reported.due)).is_some_and(is_cheaper) => {
                        Some(Doubt::OwnDueEarlier)
                    }
                    _ if due == extension || due == class_due => {
                        self.disagreement(arrival, by_system)
                    }
                    _ => (self.disagreement(arrival, by_system)).and(Some(Doubt::StatusDiffers)),
                };
                (arrival, doubt.or(self.clock_change_doubt(arrival)))
            }
            (None, _, ReportedTime::Unread) => (reported.arrival, Some(Doubt::DueUnread)),
            (None, ReportedTime::Unread, _)
                if due != ReportedTime::Absent || by_system == Arrival::Unknown =>
            {
                (fallback, Some(Doubt::TimeUnread))
            }
            (None, handed_in, _) => self.by_system_alone(by_system, handed_in),
        }
    }

    /// Goes by the course system's `verdict`, where there are no two times to compare.
    fn by_system_alone(
        &self,
        verdict: Arrival,
        handed_in: ReportedTime,
    ) -> (Arrival, Option<Doubt>) {
        match verdict {
            Arrival::Late(_) if self.extension != ReportedTime::Absent => {
                (Arrival::OnTime, Some(Doubt::ExtensionUnchecked))
            }
            Arrival::Late(_) if !self.is_clear(verdict) => (verdict, Some(Doubt::DaysRounded)),
            Arrival::Unknown if handed_in != ReportedTime::Absent => (verdict, Some(Doubt::NoDue)),
            _ => (verdict, None),
        }
    }

    /// Whether every reading of the times gives the same outcome.
    fn is_clear(&self, arrival: Arrival) -> bool {
        let (least, most) = self.terms.penalty.range(arrival);
        arrival != Arrival::Unknown && least == most
    }

    /// A doubt if the course system's verdict differs from ours in a way that an extension in `course.toml` cannot
    /// explain. The course system does not know of those.
    fn disagreement(&self, ours: Arrival, theirs: Arrival) -> Option<Doubt> {
        let (least, most) = self.terms.penalty.range(theirs);
        match (ours, theirs) {
            (Arrival::Late(_), Arrival::OnTime) => Some(Doubt::LateOnlyByCourse),
            _ if self.extension != ReportedTime::Absent => None,
            (Arrival::OnTime, Arrival::Late(_)) => Some(Doubt::LateOnlyBySystem),
            (_, Arrival::Late(Some(_)))
                if !(least..=most).contains(&self.terms.penalty.range(ours).1) =>
            {
                Some(Doubt::DaysDiffer)
            }
            _ => None,
        }
    }

    /// A doubt if the deadline names no zone, and one hour less would lower the penalty. An offset alone does not
    /// tell when the clocks change, so an hour could cost a day.
    fn clock_change_doubt(&self, arrival: Arrival) -> Option<Doubt> {
        let Arrival::Late(Some(Delay { most, .. })) = arrival else {
            return None;
        };
        let least = most.saturating_sub(60).max(1);
        let is_clear = self.is_clear(Delay { least, most }.into());
        (self.terms.zone.is_none() && !is_clear).then_some(Doubt::NoZone)
    }
}

impl Penalty {
    /// The least and the most percent that `arrival` can cost.
    fn range(self, arrival: Arrival) -> (f64, f64) {
        let percent = |charges: u64| {
            let percent = (self.percent * charges as f64).min(self.max_percent);
            (percent * 100.0).round() / 100.0
        };
        match arrival {
            Arrival::Unknown | Arrival::OnTime => (0.0, 0.0),
            Arrival::Late(Some(Delay { least, most })) if self.per_day => {
                let days = |minutes: u64| minutes.div_ceil(MINUTES_A_DAY);
                (percent(days(least)), percent(days(most)))
            }
            Arrival::Late(_) => (percent(1), percent(1)),
        }
    }
}
