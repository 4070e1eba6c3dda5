//! The part of a submission's page with which a marker comments, marks and settles.

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::course::{Criterion, Points};
use crate::grading::model::names::{first_line, one_line};
use crate::grading::model::{Edit, EditKind, Edits, Mark, PageMarks, Piece, Remedy, Wording};
use crate::grading::record::Record;
use crate::grading::render::comments::with_cost;
use crate::grading::render::naming::Naming;
use crate::grading::render::overview::Waiting;
use crate::text;

/// The keyboard keys that give the shared comments, in their order. The page has other uses for small letters.
const KEYS: &str = "1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const CHANGES_SHOWN: usize = 20;

/// One piece as a marker has it before them. Its page is made from this, and its forms are checked against it.
pub struct Desk<'a> {
    /// The mark of each member.
    pub team: &'a [Mark<'a>],
    pub edits: &'a Edits,
    pub record: &'a Record,
    pub naming: &'a Naming,
    pub waiting: Waiting<'a>,
    /// The address that leads to the next piece that waits.
    pub next: String,
}

impl Desk<'_> {
    pub fn piece(&self) -> &Piece<'_> {
        &self.team[0].piece
    }

    pub fn criteria(&self) -> &[Criterion] {
        &self.piece().scheme.criteria
    }

    /// A hash of what the page shows of each member's mark. A decision is saved only while this is unchanged.
    pub fn fingerprint(&self) -> Result<String> {
        let shown = self.team.iter().map(|mark| &mark.shown).collect_vec();
        Ok(text::fingerprint([serde_json::to_string(&shown)?]))
    }

    /// The values for `desk.html`.
    pub(super) fn content(&self) -> Result<Value> {
        let Desk { edits, naming, .. } = *self;
        let (piece, ids, criteria) = (self.piece(), self.piece().ids(), self.criteria());
        let versions = edits.versions(&ids);
        let blank = PageMarks::default();
        let marks = versions.first().map_or(&blank, |(_, marks)| marks);
        let mut standing = edits.standing(&ids);
        standing.retain(|it| matches!(it.change, EditKind::Marks { .. }));
        let version = |(edit, marks): &(&Edit, &PageMarks)| {
            let points = edits.points_in(marks, criteria).into_iter();
            context! {
                edit => &edit.id,
                by => one_line(&edit.by),
                marks => points.map(|(name, mark)| format!("{name} {mark}")).join(", "),
                comments => Value::from_iter(edits.comments_in(marks, criteria).iter().map(with_cost)),
            }
        };
        let holds = self.team.iter().flat_map(Mark::holds);
        let remedies = holds.map(|it| it.remedy()).collect_vec();
        let members = piece.members.iter();
        let members = members.map(|it| [naming.key(&it.id), naming.student(it)]);
        Ok(context! {
            marker => one_line(self.waiting.marker),
            student => naming.key(&piece.id),
            work => piece.hand_in.work(),
            replaces => standing.iter().map(|it| &it.id).join(" "),
            shown => self.fingerprint()?,
            next => &self.next,
            queue => Serde(&self.waiting),
            max => piece.scheme.max().to_string(),
            can_accept => remedies.contains(&Remedy::Judge),
            needs_days => remedies.contains(&Remedy::GiveDays),
            needs_mark => remedies.contains(&Remedy::SetMark),
            has_deadline => piece.scheme.deadline.is_some(),
            members => Serde(members.collect_vec()),
            versions => Value::from_iter(versions.iter().map(version)),
            is_done => marks.done.is_some() && !piece.marking.points.is_empty(),
            criteria => self.marks(marks),
            comments => self.comments(marks),
            rubric => self.rubric(marks),
            history => self.history(),
        })
    }

    /// Each criterion, with the mark that was typed for it, and the mark that the comments leave.
    fn marks(&self, marks: &PageMarks) -> Value {
        let untyped = PageMarks {
            typed: Default::default(),
            ..marks.clone()
        };
        let left = self.edits.points_in(&untyped, self.criteria());
        let entry = |criterion: &Criterion| {
            context! {
                name => &criterion.name,
                points => criterion.points.to_string(),
                left => left[&criterion.name].to_string(),
                typed => marks.typed.get(&criterion.name).map_or(String::new(), Points::to_string),
            }
        };
        self.criteria().iter().map(entry).collect()
    }

    /// The comments that were given to this piece.
    fn comments(&self, marks: &PageMarks) -> Value {
        let present = self.edits.comments_in(marks, self.criteria());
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
    fn rubric(&self, marks: &PageMarks) -> Value {
        let rubric = self.edits.rubric(self.criteria()).into_iter().enumerate();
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
    fn history(&self) -> Value {
        let rubric = self.edits.rubric(self.criteria());
        let mut subjects = self.piece().ids();
        subjects.extend(rubric.iter().map(|(id, _)| id.as_str()));
        let standing = self.edits.standing(&subjects);
        let zone = self.piece().scheme.time_zone();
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
                is_for_the_key => edit.by == self.waiting.marker && !matches!(edit.change, EditKind::Wording { .. }),
            }
        };
        let newest_first = self.edits.history(&subjects).into_iter().rev();
        newest_first.take(CHANGES_SHOWN).map(entry).collect()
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
