//! A class as every report sees it: in a fixed order, with late penalties and adjustments.

use std::collections::BTreeSet;

use super::adjustments::Step;
use crate::course::Points;
use crate::grading::hand_in::{CourseSystem, Student};
use crate::grading::lateness::{Arrival, Evidence, Lateness, StudentDeadline, Terms};
use crate::grading::result::{Confinement, ExerciseResult, Status, SubmissionResult};
use crate::text;

const OUTDATED: &str = "The submission or its status has changed since you wrote its adjustments. \
    Their points still count: remove them, or confirm them with a new row.";

pub struct Class<'a> {
    /// In the order of their ids.
    pub members: Vec<Member<'a>>,
    /// The names of the exercises, in the course's order.
    pub exercises: Vec<&'a str>,
}

pub struct Member<'a> {
    pub result: &'a SubmissionResult,
    pub lateness: Lateness,
    /// In the order of the instructor's rows.
    pub adjustments: Vec<Step>,
}

/// A result's status, once the instructor has had the last word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Is(Status),
    /// The instructor changed or set the mark.
    Adjusted,
}

impl Standing {
    /// For `grades.csv`, whose readers know the four statuses only.
    pub fn status(self) -> Status {
        match self {
            Standing::Is(status) => status,
            Standing::Adjusted => Status::Graded,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Standing::Is(status) => status.name(),
            Standing::Adjusted => "adjusted",
        }
    }
}

impl<'a> Member<'a> {
    pub fn new(result: &'a SubmissionResult, evidence: Evidence) -> Member<'a> {
        let lateness = Lateness::judge(result.deadline.as_ref(), evidence);
        Member {
            result,
            lateness,
            adjustments: Vec::new(),
        }
    }

    pub fn student(&self) -> &'a Student {
        &self.result.student
    }

    /// The mark that counts: after any late penalty, and then any adjustments.
    pub fn total(&self) -> Option<Points> {
        let last = self.adjustments.last();
        last.map_or(self.after_penalty(), |step| step.after)
    }

    pub fn after_penalty(&self) -> Option<Points> {
        let earned = self.result.earned()?;
        Some(earned - self.lateness.penalty(earned))
    }

    pub fn is_adjusted(&self) -> bool {
        self.adjustments.iter().any(Step::bears_on_mark)
    }

    /// Rows that were all written for an earlier submission clear nothing, and if they bear on the
    /// mark they need a look themselves.
    pub fn standing(&self) -> Standing {
        let is_seen = self.adjustments.iter().any(|step| step.is_current);
        match (self.is_adjusted(), is_seen, self.result.status) {
            (true, true, _) => Standing::Adjusted,
            (true, false, _) => Standing::Is(Status::Review),
            (false, true, Status::Review) => Standing::Is(Status::Graded),
            (false, _, status) => Standing::Is(status),
        }
    }

    pub fn is_settled(&self) -> bool {
        matches!(
            self.standing(),
            Standing::Adjusted | Standing::Is(Status::Graded)
        )
    }

    /// The result of one exercise, if the submission has marks.
    pub fn marked(&self, name: &str) -> Option<&'a ExerciseResult> {
        let mut exercises = self.result.exercises.iter();
        exercises.find(|exercise| exercise.name == name && self.result.status.has_marks())
    }

    pub fn terms(&self) -> Option<&'a Terms> {
        self.result.deadline.as_ref()?.terms()
    }

    /// The name, with the id if that is something else.
    pub fn label(&self) -> String {
        let Student { id, name, .. } = self.student();
        if name == id || name.is_empty() {
            one_line(id)
        } else {
            one_line(&format!("{name} ({id})"))
        }
    }

    /// Why the instructor should look at this submission. Empty if there is no need.
    pub fn concerns(&self) -> Vec<&'a str> {
        let mut concerns = Vec::new();
        if !self.is_settled() {
            if self.standing() == Standing::Is(Status::Review) && !self.adjustments.is_empty() {
                concerns.push(OUTDATED);
            }
            concerns.extend(self.result.reasons.iter().map(String::as_str));
            if concerns.is_empty() {
                concerns.push("No reason was recorded.");
            }
        }
        concerns.extend(self.lateness.doubt.map(|doubt| doubt.in_words()));
        concerns
    }
}

impl<'a> Class<'a> {
    pub fn new(mut members: Vec<Member<'a>>) -> Class<'a> {
        members.sort_by_key(|member| {
            let id = &member.student().id;
            (id.parse().unwrap_or(u64::MAX), id)
        });
        let mut exercises = Vec::new();
        for exercise in members.iter().flat_map(|member| &member.result.exercises) {
            if !exercises.contains(&exercise.name.as_str()) {
                exercises.push(&exercise.name);
            }
        }
        Class { members, exercises }
    }

    pub fn count(&self, wanted: impl Fn(&Member) -> bool) -> usize {
        self.members.iter().filter(|member| wanted(member)).count()
    }

    /// Whether these are only some parts of a class that was split.
    pub fn is_partial(&self) -> bool {
        let shards = self.members.iter().flat_map(|member| &member.result.shard);
        let shards: BTreeSet<_> = shards.collect();
        shards
            .iter()
            .any(|shard| shard.parts as usize != shards.len())
    }

    /// What the instructor should know of the class as a whole.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let unconfined = self.count(|member| member.result.confinement == Confinement::None);
        if unconfined > 0 {
            warnings.push(format!(
                "Graded without the sandbox: {}. Their code could read the reference and the \
                 hidden tests, and change any result.",
                text::count(unconfined, "submission")
            ));
        }
        if self.is_partial() {
            warnings.push(String::from(
                "This is only a part of the class. Join all parts with `patience report`.",
            ));
        }
        self.add_deadline_warnings(&mut warnings);
        warnings
    }

    fn add_deadline_warnings(&self, warnings: &mut Vec<String>) {
        if self.count(|member| member.result.deadline == Some(StudentDeadline::WholeCourse)) > 0 {
            warnings.push(String::from(
                "No late penalty was charged, as the whole course was graded at once and each \
                 deadline belongs to one assignment. To charge it, grade with --assignment NAME.",
            ));
        }
        let untimed = self.count(|member| {
            let has_penalty = member.terms().is_some_and(|it| it.penalty.percent > 0.0);
            has_penalty && member.total().is_some() && member.lateness.arrival == Arrival::Unknown
        });
        if untimed > 0 {
            let is_moodle = self.count(|it| it.student().system == CourseSystem::Moodle) > 0;
            let advice = if is_moodle {
                "Moodle says so in its grading worksheet: give that with --gradebook, and with \
                 --late-word if it is not in English."
            } else {
                "Only a course system's mark or time counts, never a file's date."
            };
            warnings.push(format!(
                "No late penalty was charged for {} of which it is not known when the work came. \
                 {advice}",
                text::count(untimed, "submission")
            ));
        }
        let charged_on_canvas = self.count(|member| {
            member.student().system == CourseSystem::Canvas && member.lateness.penalty_percent > 0.0
        });
        if charged_on_canvas > 0 {
            warnings.push(String::from(
                "Canvas says only that work was late, so the penalty was charged once. If the \
                 course has a late policy in Canvas, Canvas applies its own penalty as well: \
                 turn one of the two off.",
            ));
        }
        let all_terms = || self.members.iter().filter_map(Member::terms);
        let granted = all_terms().map(|terms| terms.extensions_granted).max();
        let used = all_terms().filter(|it| it.extension.is_some()).count();
        if let Some(granted) = granted.filter(|&granted| granted > used && !self.is_partial()) {
            warnings.push(format!(
                "course.toml grants {}, and {used} matched a student here. Check the ids against \
                 the `student` column of grades.csv.",
                text::count(granted, "extension")
            ));
        }
    }
}

/// Text from anyone, made safe to show on one line.
pub fn one_line(text: &str) -> String {
    text::printable(text).replace('\n', " ")
}
