//! The part of a submission's page with which a marker comments, marks and settles.

use itertools::Itertools;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::course::{Criterion, Points};
use crate::grading::model::names::{first_line, one_line};
use crate::grading::model::{Change, Edit, Edits, Mark, PageMarks, Piece, Remedy, Wording};
use crate::grading::render::comments::with_cost;
use crate::grading::render::holds;
use crate::grading::render::naming::Naming;

/// The keyboard keys that give the shared comments, in their order. The page has other uses for small letters.
const KEYS: &str = "1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const CHANGES_SHOWN: usize = 20;

pub struct Desk<'a> {
    pub marker: &'a str,
    pub naming: &'a Naming,
    pub edits: &'a Edits,
    /// A hash of the marks as the page shows them. The server refuses a decision if they have changed since.
    pub shown: String,
    /// The address that leads to the next piece that waits.
    pub next: String,
    /// How many pieces with a held mark wait for this marker.
    pub held: usize,
    /// How many unmarked pieces wait for this marker.
    pub unmarked: usize,
}

impl Desk<'_> {
    /// The values for `desk.html`. `team` has the mark of each member.
    pub(super) fn content(&self, team: &[&Mark]) -> Value {
        let (piece, edits) = (&team[0].piece, self.edits);
        let (ids, criteria) = (piece.ids(), &piece.scheme.criteria);
        let versions = edits.versions(&ids);
        let blank = PageMarks::default();
        let marks = versions.first().map_or(&blank, |(_, marks)| marks);
        let standing = edits
            .standing(&ids)
            .into_iter()
            .filter(|it| matches!(it.change, Change::Marks { .. }));
        let version = |(edit, marks): &(&Edit, &PageMarks)| {
            let points = edits.points_in(marks, criteria).into_iter();
            context! {
                edit => &edit.id,
                by => one_line(&edit.by),
                marks => points.map(|(name, mark)| format!("{name} {mark}")).join(", "),
                comments => Value::from_iter(edits.comments_in(marks, criteria).iter().map(with_cost)),
            }
        };
        let remedies = holds::of_team(team)
            .into_iter()
            .map(|it| it.remedy())
            .collect_vec();
        let members = team.iter().map(|mark| {
            [
                self.naming.key(&mark.student.id),
                self.naming.student(&mark.student),
            ]
        });
        context! {
            marker => one_line(self.marker),
            student => self.naming.key(&piece.id),
            work => piece.hand_in.work(),
            replaces => standing.map(|it| &it.id).join(" "),
            shown => &self.shown,
            next => &self.next,
            held => self.held,
            unmarked => self.unmarked,
            max => piece.scheme.max().to_string(),
            can_accept => remedies.contains(&Remedy::Judge),
            needs_days => remedies.contains(&Remedy::GiveDays),
            needs_mark => remedies.contains(&Remedy::SetMark),
            has_deadline => piece.scheme.deadline.is_some(),
            members => Serde(members.collect_vec()),
            versions => Value::from_iter(versions.iter().map(version)),
            is_done => marks.done.is_some() && !piece.marking.points.is_empty(),
            criteria => self.criteria(piece, marks),
            comments => self.comments(piece, marks),
            rubric => self.rubric(criteria, marks),
            history => self.history(piece),
        }
    }

    /// Each criterion, with the mark that was typed for it, and the mark that the comments leave.
    fn criteria(&self, piece: &Piece, marks: &PageMarks) -> Value {
        let untyped = PageMarks {
            typed: Default::default(),
            ..marks.clone()
        };
        let left = self.edits.points_in(&untyped, &piece.scheme.criteria);
        let entry = |criterion: &Criterion| {
            context! {
                name => &criterion.name,
                points => criterion.points.to_string(),
                left => left[&criterion.name].to_string(),
                typed => marks.typed.get(&criterion.name).map_or(String::new(), Points::to_string),
            }
        };
        piece.scheme.criteria.iter().map(entry).collect()
    }

    /// The comments that were given to this piece.
    fn comments(&self, piece: &Piece, marks: &PageMarks) -> Value {
        let present = self.edits.comments_in(marks, &piece.scheme.criteria);
        let comments = marks.comments.iter().zip(present).map(|(given, present)| {
            context! {
                words => with_cost(&present),
                place => present.line.map(|it| one_line(&format!("{}:{}", it.file, it.number))),
                own => given.shared.is_none().then(|| fields(&given.wording)),
            }
        });
        comments.collect()
    }

    /// The shared comments, which any marker can give.
    fn rubric(&self, criteria: &[Criterion], marks: &PageMarks) -> Value {
        let rubric = self.edits.rubric(criteria).into_iter().enumerate();
        let entries = rubric.map(|(at, (id, wording))| {
            context! {
                key => KEYS.chars().nth(at),
                is_given => marks.comments.iter().any(|it| it.shared.as_ref() == Some(&id)),
                replaces => self.edits.standing(&[&id]).iter().map(|it| &it.id).join(" "),
                id,
                ..fields(&wording)
            }
        });
        entries.collect()
    }

    /// The latest changes to this piece and to the shared comments, the newest first.
    fn history(&self, piece: &Piece) -> Value {
        let rubric = self.edits.rubric(&piece.scheme.criteria);
        let mut subjects = piece.ids();
        subjects.extend(rubric.iter().map(|(id, _)| id.as_str()));
        let standing = self.edits.standing(&subjects);
        let zone = piece
            .scheme
            .terms()
            .and_then(|it| it.time_zone())
            .unwrap_or(TimeZone::UTC);
        let in_words = |time: Timestamp| {
            let local = time.to_zoned_datetime(zone.clone());
            local.strftime("%b %-d, %H:%M %Z").to_string()
        };
        let entry = |edit: &Edit| {
            context! {
                id => &edit.id,
                by => one_line(&edit.by),
                at => Timestamp::from_millisecond(edit.at).ok().map(in_words),
                summary => first_line(&edit.summary),
                is_undone => self.edits.is_undone(edit),
                can_undo => standing.iter().any(|it| it.id == edit.id),
                // Whether the key for undo applies. It skips a rewording, as one key must not change every student's
                // mark.
                is_for_the_key => edit.by == self.marker && !matches!(edit.change, Change::Wording { .. }),
            }
        };
        self.edits
            .history(&subjects)
            .into_iter()
            .rev()
            .take(CHANGES_SHOWN)
            .map(entry)
            .collect()
    }
}

/// A comment's text and cost, as the fields of the form that edits it.
fn fields(Wording { text, costs }: &Wording) -> Value {
    context! {
        text,
        criterion => costs.as_ref().map_or("", |(name, _)| name),
        costs => costs.as_ref().map_or(String::new(), |(_, points)| points.to_string()),
    }
}
