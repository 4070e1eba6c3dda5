//! How late each piece was, by whichever of its members' times and extensions is kindest.
//!
//! Only the course system's late flag or time counts: never this machine's clock, or a file's date.

use std::collections::HashMap;

use itertools::Itertools;

use super::penalty;
use super::worksheet::Mismatch;
use crate::grading::model::{
    Arrival, CourseSystem, Deadline, Decisions, Doubt, Facts, Lateness, Named, Piece, ReportedTime,
    ReportedTiming, Roster, Student,
};

/// The class's deadline, with each extension matched to its student or team.
pub struct Deadlines<'a> {
    facts: &'a Facts,
    roster: &'a Roster,
    extensions: HashMap<Named, ReportedTime>,
    /// Whether an extension names nobody, and so may be meant for anyone who was late.
    has_stray_extension: bool,
}

impl<'a> Deadlines<'a> {
    pub fn new(facts: &'a Facts, roster: &'a Roster) -> Deadlines<'a> {
        let (mut extensions, mut has_stray_extension) = (HashMap::new(), false);
        for (who, time) in facts.scheme.terms().iter().flat_map(|it| &it.extensions) {
            match roster.find(who) {
                Some(named) => {
                    let latest: &mut ReportedTime = extensions.entry(named).or_default();
                    *latest = ReportedTime::parse(Some(time)).max(*latest);
                }
                // Without a download, as on Gradescope, the rest of the class is not known.
                None => has_stray_extension = !facts.download.hand_ins.is_empty(),
            }
        }
        Deadlines {
            facts,
            roster,
            extensions,
            has_stray_extension,
        }
    }

    /// How late `piece` was, and what that costs. A doubt is given only if it could change the mark.
    pub fn lateness(
        &self,
        piece: &Piece,
        mismatch: Option<&Mismatch>,
        stored: &Decisions,
    ) -> Lateness {
        let each = piece.members.iter().map(|it| self.of_member(piece, it));
        let mut lateness = kindest(&each.collect_vec());
        let is_charged = |member: &Student| {
            stored.charged.get(&member.id).map(String::as_str) == Some(piece.hand_in.work())
        };
        lateness.doubt = match &self.facts.scheme.deadline {
            Some(Deadline::Applies(terms)) if terms.penalty.percent > 0.0 => {
                self.doubt(piece, mismatch, lateness)
            }
            Some(Deadline::Several) if lateness.arrival != Arrival::OnTime => {
                Some(Doubt::SeveralDeadlines)
            }
            _ => None,
        };
        // A penalty that has already gone out as final is not doubted again, unless the worksheet is missing. Each
        // run reads the worksheet anew, so the penalty is not known without it.
        if piece.members.iter().all(is_charged) && lateness.doubt != Some(Doubt::NoWorksheet) {
            lateness.doubt = None;
        }
        lateness
    }

    /// The first reason, if any, to doubt how `late` a piece was, under a deadline that has a penalty.
    fn doubt(&self, piece: &Piece, mismatch: Option<&Mismatch>, late: Lateness) -> Option<Doubt> {
        let mut members = piece.members.iter();
        let has_worksheet = members.any(|it| timing_on_worksheet(it).is_some());
        match (late.doubt, late.arrival, piece.hand_in.uploader.system) {
            (.., CourseSystem::None) if piece.is_added => Some(Doubt::Added),
            _ if mismatch == Some(&Mismatch::OldWorksheet) => Some(Doubt::WorksheetOlder),
            (Some(doubt), ..) => Some(doubt),
            (_, Arrival::Unknown, _) if has_worksheet => Some(Doubt::StatusUnread),
            (_, Arrival::Unknown, CourseSystem::Moodle) => Some(Doubt::NoWorksheet),
            (_, Arrival::Unknown, _) => Some(Doubt::NotKnown),
            (_, Arrival::Late(_), _) if mismatch == Some(&Mismatch::Retimed) => {
                Some(Doubt::Retimed)
            }
            (_, Arrival::Late(_), _) if self.has_stray_extension => Some(Doubt::StrayExtension),
            _ => None,
        }
    }

    /// How late `piece` was by one member's own times and extensions.
    fn of_member(&self, piece: &Piece, member: &Student) -> Lateness {
        let (terms, graded) = (self.facts.scheme.terms(), &piece.hand_in.uploader);
        let owner = self.roster.owner(&graded.id);
        let is_uploader = |student: &&Student| self.roster.find(&student.id) == owner;
        let own_upload = piece.uploads.iter().find(|(uploader, by)| {
            let own = self.facts.download.hand_ins.get(&uploader.id);
            !piece.is_added
                && by.as_ref() == Some(&member.id)
                && own.is_some_and(|it| it.has_same_code(&piece.hand_in))
        });
        let reported = |student: &Student, timing| {
            timing_on_worksheet(student).unwrap_or_else(|| ReportedTiming::new(timing, terms))
        };
        let timing = match (own_upload, piece.members.iter().find(is_uploader)) {
            (Some((own, _)), _) => reported(member, &own.timing),
            // The course system has no work from this member, but may have a due time for them.
            (None, Some(uploader)) => {
                let theirs = reported(uploader, &graded.timing);
                let own_due = reported(member, &graded.timing).own_due.or(theirs.own_due);
                ReportedTiming { own_due, ..theirs }
            }
            (None, None) => reported(member, &graded.timing),
        };
        let team = member.team.map(Named::Team);
        let named = self.roster.find(&member.id).into_iter().chain(team);
        let extension = named.filter_map(|it| self.extensions.get(&it)).max();
        penalty::of_timing(terms, extension.copied().unwrap_or_default(), timing)
    }
}

fn timing_on_worksheet(student: &Student) -> Option<ReportedTiming> {
    student.listed.as_ref()?.timing
}

/// A team hands in once, so all its `members` are charged alike: the least that any would be.
fn kindest(members: &[Lateness]) -> Lateness {
    let known = members.iter().filter(|it| it.arrival != Arrival::Unknown);
    let cost = |it: &&Lateness| ((it.penalty_percent * 100.0) as u64, it.arrival.is_late());
    let best = known.clone().min_by_key(cost).or(members.first());
    let best = best.copied().unwrap_or_default();
    let differs = (known.clone()).any(|it| it.penalty_percent != best.penalty_percent);
    let any_doubt = members.iter().find_map(|it| it.doubt);
    Lateness {
        doubt: (best.doubt.or(differs.then_some(Doubt::MembersDiffer))).or(any_doubt),
        ..best
    }
}
