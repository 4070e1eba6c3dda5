//! Whether work was late, and what that costs.
//!
//! Only the course system's mark or time counts: never this machine's clock, or a file's date.

use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::course::{Assignment, Course, Penalty, Points};
use crate::grading::hand_in::{Student, Timing};
use crate::grading::result::SubmissionResult;
use crate::text;

pub const MINUTES_A_DAY: u64 = 24 * 60;

/// What a result file keeps of the course's deadlines, so that reports need no course.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StudentDeadline {
    Applies(DeadlineTerms),
    /// Several assignments were graded at once, so no one deadline applies, and nothing is charged.
    WholeCourse,
}

/// Times are in RFC 3339, with an offset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeadlineTerms {
    pub due: Option<String>,
    /// This student's own due time, in place of `due`.
    pub extension: Option<String>,
    /// The number of extensions in the whole class, so that one with a mistyped id is noticed.
    pub extensions_granted: usize,
    pub zone: Option<String>,
    pub penalty: Penalty,
}

impl Course {
    /// The deadline to save in the result of `student`, for `assignment` or for the whole course.
    pub fn deadline_for(
        &self,
        assignment: Option<&str>,
        student: &Student,
    ) -> Option<StudentDeadline> {
        let is_everything = |only: &Assignment| {
            let mut exercises = self.exercises.iter();
            exercises.all(|exercise| only.exercises.contains(&exercise.name))
        };
        let assignment = match (assignment, self.assignments.as_slice()) {
            (Some(name), _) => self.assignment(name).ok()?,
            (None, [only]) if is_everything(only) => only,
            (None, all) => {
                let has_deadlines = all.iter().any(|one| one.deadline.is_some());
                return has_deadlines.then_some(StudentDeadline::WholeCourse);
            }
        };
        let deadline = assignment.deadline.as_ref()?;
        let stored = |time: &ZonedDateTime| time.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string();
        Some(StudentDeadline::Applies(DeadlineTerms {
            due: deadline.due.as_ref().map(stored),
            extension: deadline.extensions.get(&student.id).map(stored),
            extensions_granted: deadline.extensions.len(),
            zone: deadline.zone.clone(),
            penalty: deadline.penalty,
        }))
    }
}

impl SubmissionResult {
    pub fn deadline_terms(&self) -> Option<&DeadlineTerms> {
        self.deadline.as_ref()?.terms()
    }
}

impl StudentDeadline {
    pub fn terms(&self) -> Option<&DeadlineTerms> {
        match self {
            StudentDeadline::Applies(terms) => Some(terms),
            StudentDeadline::WholeCourse => None,
        }
    }
}

impl DeadlineTerms {
    /// The student's due time, after any extension.
    pub fn own_due(&self) -> Option<&str> {
        self.extension.as_deref().or(self.due.as_deref())
    }

    /// The zone for a time that is written without one.
    pub fn time_zone(&self) -> Option<TimeZone> {
        match &self.zone {
            Some(name) => TimeZone::get(name).ok(),
            None => {
                let offset = Pieces::parse(self.own_due()?).ok()?.to_numeric_offset();
                offset.map(TimeZone::fixed)
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arrival {
    #[default]
    Unknown,
    OnTime,
    Late {
        /// `None` if the course system only flags the work as late.
        minutes: Option<u64>,
    },
}

impl Arrival {
    /// Seconds do not count: work that is due at 23:59 is on time at 23:59:59.
    fn at(handed_in: Timestamp, due: Timestamp) -> Arrival {
        let minute = |time: Timestamp| time.as_second().div_euclid(60);
        match u64::try_from(minute(handed_in) - minute(due)) {
            Ok(0) | Err(_) => Arrival::OnTime,
            Ok(minutes) => Arrival::Late {
                minutes: Some(minutes),
            },
        }
    }

    fn percent_lost(self, penalty: Penalty) -> f64 {
        let charges = match self {
            Arrival::Unknown | Arrival::OnTime => 0,
            Arrival::Late {
                minutes: Some(minutes),
            } if penalty.per_day => minutes.div_ceil(MINUTES_A_DAY),
            Arrival::Late { .. } => 1,
        };
        let percent = (penalty.percent * charges as f64).min(penalty.max_percent);
        (percent * 100.0).round() / 100.0
    }

    pub fn is_late(self) -> bool {
        matches!(self, Arrival::Late { .. })
    }
}

/// What the course system says about when one submission came.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReportedTiming {
    pub handed_in: Option<Timestamp>,
    /// By the course system's own due time.
    pub arrival: Arrival,
}

impl From<&Timing> for ReportedTiming {
    fn from(timing: &Timing) -> ReportedTiming {
        let (handed_in, arrival) = match timing {
            Timing::Unknown => (None, Arrival::Unknown),
            Timing::Flag { late: false } => (None, Arrival::OnTime),
            Timing::Flag { late: true } => (None, Arrival::Late { minutes: None }),
            Timing::Time { handed_in, due } => {
                let handed_in = handed_in.parse().ok();
                let times = handed_in.zip(due.as_ref().and_then(|due| due.parse().ok()));
                let arrival = times.map(|(handed_in, due)| Arrival::at(handed_in, due));
                (handed_in, arrival.unwrap_or_default())
            }
        };
        ReportedTiming { handed_in, arrival }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lateness {
    pub arrival: Arrival,
    /// In percent of the mark that the work earned.
    pub penalty_percent: f64,
    pub doubt: Option<Doubt>,
}

/// Why a person should check a penalty, or the lack of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The work is flagged as late, and there is no time to compare with the student's extension.
    ExtensionUnchecked,
    LateOnlyByCourse,
    LateOnlyBySystem,
    DaysDiffer,
}

impl Doubt {
    pub fn in_words(self) -> &'static str {
        match self {
            Doubt::ExtensionUnchecked => {
                "Has an extension, and the course system marks the work late but gives no time. \
                 Nothing was charged: check that the extension was kept."
            }
            Doubt::LateOnlyByCourse => {
                "Charged as late by the due time in course.toml, though the course system does \
                 not mark the work late. Check the due time and its zone, or add an extension."
            }
            Doubt::DaysDiffer => {
                "Charged by the due time in course.toml, though the course system counts another \
                 number of days. Check the due time and its zone."
            }
            Doubt::LateOnlyBySystem => {
                "On time by the due time in course.toml, though the course system marks the work \
                 late. Nothing was charged: check the due time and its zone."
            }
        }
    }
}

impl Lateness {
    pub fn judge(terms: Option<&DeadlineTerms>, reported: ReportedTiming) -> Lateness {
        let Some(terms) = terms else {
            return Lateness {
                arrival: reported.arrival,
                penalty_percent: 0.0,
                doubt: None,
            };
        };
        let is_extended = terms.extension.is_some();
        let due = terms.own_due().and_then(|due| due.parse().ok());
        let by_course = (reported.handed_in.zip(due)).map(|(time, due)| Arrival::at(time, due));
        let percent = |arrival: Arrival| arrival.percent_lost(terms.penalty);
        let (arrival, doubt) = match (by_course, reported.arrival) {
            (Some(late @ Arrival::Late { .. }), Arrival::OnTime) => {
                (late, Some(Doubt::LateOnlyByCourse))
            }
            (Some(Arrival::OnTime), Arrival::Late { .. }) if !is_extended => {
                (Arrival::OnTime, Some(Doubt::LateOnlyBySystem))
            }
            (Some(ours), theirs @ Arrival::Late { minutes: Some(_) })
                if !is_extended && percent(ours) != percent(theirs) =>
            {
                (ours, Some(Doubt::DaysDiffer))
            }
            (Some(arrival), _) => (arrival, None),
            (None, Arrival::Late { .. }) if is_extended => {
                (Arrival::OnTime, Some(Doubt::ExtensionUnchecked))
            }
            (None, arrival) => (arrival, None),
        };
        Lateness {
            arrival,
            penalty_percent: percent(arrival),
            doubt: doubt.filter(|_| terms.penalty.percent > 0.0),
        }
    }

    /// What is taken off a mark of `earned`.
    pub fn penalty(&self, earned: Points) -> Points {
        earned.share((self.penalty_percent * 100.0).round() as usize, 10_000)
    }

    /// `late`, or `2 days 3 hours late`. Nothing for work that was not late.
    pub fn in_words(&self) -> Option<String> {
        let Arrival::Late { minutes } = self.arrival else {
            return None;
        };
        let minutes = minutes.unwrap_or(0);
        let parts = [
            (minutes / MINUTES_A_DAY, "day"),
            (minutes / 60 % 24, "hour"),
            (minutes % 60, "minute"),
        ];
        let parts = parts.into_iter().filter(|&(number, _)| number > 0);
        let parts = parts.map(|(number, unit)| text::count(number as usize, unit) + " ");
        Some(parts.collect::<String>() + "late")
    }
}
