//! What is being graded, and what it is worth. With this in the record, reports need no course.

use std::collections::BTreeMap;

use jiff::ZonedDateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::names::one_line;
use crate::course::{Assignment, Course, Criterion, Penalty, Points};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scheme {
    pub course: String,
    /// The assignment's name, spelt as in `course.toml`. It is `None` if the whole course is graded.
    pub assignment: Option<String>,
    /// The exercises' names and points, in the course's order.
    pub exercises: Vec<(String, Points)>,
    pub criteria: Vec<Criterion>,
    pub deadline: Option<Deadline>,
    /// All the course's assignments. With these, a run can tell that it is grading the wrong one.
    pub assignments: Vec<AssignmentOutline>,
    /// A hash of all in the course that can change a verdict. Points and deadlines are not in it.
    pub tests: String,
    /// The build of Patience that gives the verdicts.
    pub grader: String,
    /// The fingerprint under which the record keeps the stubs.
    pub stubs: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssignmentOutline {
    pub name: String,
    pub exercises: Vec<String>,
    pub max: Points,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Deadline {
    Applies(Terms),
    /// Several assignments are graded at once, and at least one has a late penalty of its own.
    Several,
}

/// When work is due, and what lateness costs. Times are in RFC 3339, with an offset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub due: Option<String>,
    pub zone: Option<String>,
    pub penalty: Penalty,
    /// Later due times, by a student's id or a team's name as `course.toml` has it.
    #[serde(default)]
    pub extensions: BTreeMap<String, String>,
}

impl Scheme {
    /// What the exercises and the criteria are worth.
    pub fn max(&self) -> Points {
        let criteria = self.criteria.iter().map(|criterion| criterion.points);
        self.tested_max() + criteria.sum()
    }

    pub fn tested_max(&self) -> Points {
        self.exercises.iter().map(|(_, points)| *points).sum()
    }

    /// What each criterion is worth, by its name.
    pub fn criteria_points(&self) -> BTreeMap<String, Points> {
        let criteria = self.criteria.iter();
        criteria.map(|it| (it.name.clone(), it.points)).collect()
    }

    pub fn exercise_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.exercises.iter().map(|(name, _)| name.as_str())
    }

    /// The course, and the assignment if there is one.
    pub fn title(&self) -> String {
        match &self.assignment {
            Some(assignment) => one_line(&format!("{}, {assignment}", self.course)),
            None => one_line(&self.course),
        }
    }

    pub fn terms(&self) -> Option<&Terms> {
        match self.deadline.as_ref()? {
            Deadline::Applies(terms) => Some(terms),
            Deadline::Several => None,
        }
    }

    /// The deadline's zone, or else UTC.
    pub fn time_zone(&self) -> TimeZone {
        let zone = self.terms().and_then(Terms::time_zone);
        zone.unwrap_or(TimeZone::UTC)
    }
}

impl Deadline {
    /// The deadline of `assignment`. If the whole course is graded, it is that of the one assignment that has all the
    /// exercises with points. Without such an assignment, any late penalty gives [`Deadline::Several`].
    pub fn of(course: &Course, assignment: Option<&Assignment>) -> Option<Deadline> {
        let graded = || course.exercises.iter().filter(|it| !it.practice);
        let has_points = |it: &&Assignment| graded().any(|exercise| it.contains(&exercise.name));
        let assignments: Vec<_> = course.assignments.iter().filter(has_points).collect();
        let assignment = match (assignment, assignments.as_slice()) {
            (Some(assignment), _) => assignment,
            (None, [only]) if graded().all(|exercise| only.contains(&exercise.name)) => only,
            (None, all) => {
                let mut deadlines = all.iter().flat_map(|it| &it.deadline);
                let has_penalty = deadlines.any(|deadline| deadline.penalty.percent > 0.0);
                return has_penalty.then_some(Deadline::Several);
            }
        };
        let deadline = assignment.deadline.as_ref()?;
        let stored = |time: &ZonedDateTime| time.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string();
        let extensions = deadline.extensions.iter();
        Some(Deadline::Applies(Terms {
            due: deadline.due.as_ref().map(stored),
            zone: deadline.zone.clone(),
            penalty: deadline.penalty,
            extensions: (extensions.map(|(who, time)| (who.clone(), stored(time)))).collect(),
        }))
    }
}

impl Terms {
    /// The zone in which days are counted, and in which a time without a zone is read.
    pub fn time_zone(&self) -> Option<TimeZone> {
        if let Some(name) = &self.zone {
            return TimeZone::get(name).ok();
        }
        let time = self.due.as_ref().or(self.extensions.values().next())?;
        let offset = Pieces::parse(time).ok()?.to_numeric_offset();
        offset.map(TimeZone::fixed)
    }
}
