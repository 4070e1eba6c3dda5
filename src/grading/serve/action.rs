//! From what a marker has asked for on the page to the change that is stored.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::course::{Criterion, Points};
use crate::grading::model::{
    Change, Done, Edits, Line, Mark, MarkChange, PageComment, PageMarks, Piece, Seen, Wording,
};
use crate::grading::record::Record;
use crate::grading::render::Naming;
use crate::grading::sheet::adjustments;
use crate::text;

/// The most characters in a comment or a reason.
const MAX_CHARACTERS: usize = 5000;
const MAX_COMMENTS: usize = 500;

/// What the page sends to save a change. Its fields are all text. The first four say what the page showed.
#[derive(Deserialize)]
pub struct Form {
    /// The piece's key, as [`Naming::key`] gives it.
    pub student: String,
    /// The fingerprint of the code.
    work: String,
    /// The ids of the edits whose marks were shown, with spaces between them.
    replaces: String,
    /// The [`PieceState::fingerprint`] of the marks.
    shown: String,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
enum Action {
    Comment(CommentForm),
    /// Gives a shared comment. If it is at that place already, it is taken back.
    Give {
        shared: String,
        file: String,
        line: String,
    },
    /// Removes the comment at `index`.
    Remove {
        index: String,
    },
    /// Sets the mark for a criterion. An empty mark leaves it to the comments.
    Type {
        criterion: String,
        mark: String,
    },
    /// Says that the marking is finished, so that the marks count.
    Done,
    /// Chooses one of the versions on which people disagree.
    Keep {
        edit: String,
    },
    /// Drops all marks and comments that the page has for this piece.
    Clear,
    Adjust(AdjustmentForm),
    Undo {
        edit: String,
    },
}

/// A new comment, or other words for the one at `index` or for the `shared` one.
#[derive(Default, Deserialize)]
#[serde(default)]
struct CommentForm {
    text: String,
    criterion: String,
    costs: String,
    file: String,
    line: String,
    /// Present if every marker may reuse the new comment.
    share: Option<String>,
    index: String,
    shared: String,
    /// The ids of the rewordings of the `shared` comment that the page showed, with spaces between them.
    replaces_wording: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AdjustmentForm {
    /// `accept`, `add`, `set` or `late`.
    how: String,
    amount: String,
    reason: String,
    /// The key of the member whom the decision is for. It is empty for the whole team.
    member: String,
}

/// The present marks and edits of the piece that a form names.
pub struct PieceState<'a> {
    pub team: &'a [(Mark<'a>, Seen)],
    pub edits: &'a Edits,
    pub record: &'a Record,
    pub naming: &'a Naming,
}

impl PieceState<'_> {
    fn piece(&self) -> &Piece<'_> {
        let (mark, _) = &self.team[0];
        &mark.piece
    }

    fn criteria(&self) -> &[Criterion] {
        &self.piece().scheme.criteria
    }

    /// A hash of what the page shows of each member's mark. A decision is saved only while this is unchanged.
    pub fn fingerprint(&self) -> Result<String> {
        let seen = Vec::from_iter(self.team.iter().map(|(_, seen)| seen));
        Ok(text::fingerprint([serde_json::to_string(&seen)?]))
    }

    /// The marks in the edit with this id. Fails unless that edit gave marks to this piece.
    fn marks_in(&self, edit: &str) -> Result<&PageMarks> {
        match self.edits.get(edit).map(|it| &it.change) {
            Some(Change::Marks { student, marks, .. })
                if self.piece().ids().contains(&&**student) =>
            {
                Ok(marks)
            }
            _ => bail!("The page is out of date. Load it again."),
        }
    }
}

impl Form {
    /// The change that the form asks for, and a summary of it. An error is shown to the marker.
    pub fn read(&self, now: &PieceState) -> Result<(Change, String)> {
        // A change builds on what its author saw, which need not be the latest.
        let replaces = Vec::from_iter(self.replaces.split_whitespace().map(String::from));
        let seen: Vec<&PageMarks> = replaces
            .iter()
            .map(|id| now.marks_in(id))
            .collect::<Result<_>>()?;
        let mut marks = seen.first().map_or(PageMarks::default(), |&it| it.clone());
        let is_disputed = seen.iter().any(|it| **it != marks);
        let summary = match &self.action {
            Action::Undo { edit } => return undo(edit, now),
            Action::Adjust(form) => return form.read(&self.shown, now),
            Action::Comment(form) if !form.shared.is_empty() => return form.reword(now),
            Action::Keep { edit } => {
                marks = now.marks_in(edit)?.clone();
                "Chose one version".into()
            }
            Action::Clear => {
                marks = PageMarks::default();
                "Dropped the marks and comments".into()
            }
            _ if is_disputed => bail!("Choose one version first."),
            Action::Comment(form) => self.comment(form, &mut marks, now)?,
            Action::Give { shared, file, line } => {
                let comment = PageComment {
                    shared: Some(shared.clone()),
                    wording: shared_wording(shared, now)?,
                    line: self.line(file, line, now)?,
                    work: self.work.clone(),
                };
                let is_same = |other: &PageComment| {
                    (&other.shared, &other.line, &other.work)
                        == (&comment.shared, &comment.line, &comment.work)
                };
                match marks.comments.iter().position(is_same) {
                    Some(at) => format!("Removed “{}”", marks.comments.remove(at).wording.text),
                    None => add_comment(&mut marks, comment)?,
                }
            }
            Action::Remove { index } => {
                let removed = marks.comments.remove(comment_index(index, &marks)?);
                format!(
                    "Removed “{}”",
                    now.edits.wording_of(&removed, now.criteria()).text
                )
            }
            Action::Type { criterion, mark } if mark.trim().is_empty() => {
                marks.typed.remove(criterion);
                format!("Left {criterion} to the comments")
            }
            Action::Type { criterion, mark } => {
                let points = points_of(criterion, mark, now)?;
                marks.typed.insert(criterion.clone(), points);
                format!("Gave {points} for {criterion}")
            }
            Action::Done => {
                let criteria = now.criteria().iter().map(|it| (it.name.clone(), it.points));
                marks.done = Some(Done {
                    work: self.work.clone(),
                    criteria: criteria.collect(),
                });
                "Done".into()
            }
        };
        ensure!(
            now.piece().hand_in.has_code(),
            "There is no code to mark. Set the mark instead."
        );
        let student = now.piece().id.clone();
        Ok((
            Change::Marks {
                student,
                replaces,
                marks,
            },
            summary,
        ))
    }

    /// Adds the form's comment to `marks`, or changes the one that it names. Returns a summary.
    fn comment(
        &self,
        form: &CommentForm,
        marks: &mut PageMarks,
        now: &PieceState,
    ) -> Result<String> {
        let wording = form.wording(now)?;
        if !form.index.is_empty() {
            let (at, summary) = (
                comment_index(&form.index, marks)?,
                format!("Changed a comment to “{}”", wording.text),
            );
            marks.comments[at].wording = wording;
            return Ok(summary);
        }
        let shared = form.share.is_some().then(|| {
            let rubric = now.edits.rubric(now.criteria());
            let same = rubric.into_iter().find(|(_, other)| *other == wording);
            // Reuse the id of a shared comment with the same wording. A new id is made from the request, so that
            // sending it twice gives one comment.
            same.map_or_else(
                || {
                    Edits::comment_id([
                        &*self.work,
                        &self.replaces,
                        &form.text,
                        &form.criterion,
                        &form.costs,
                    ])
                },
                |(id, _)| id,
            )
        });
        let (line, work) = (self.line(&form.file, &form.line, now)?, self.work.clone());
        add_comment(
            marks,
            PageComment {
                shared,
                wording,
                line,
                work,
            },
        )
    }

    /// The line that a comment goes on. `file` counts the student's files from 1, and is empty for a comment on the
    /// whole work.
    fn line(&self, file: &str, number: &str, now: &PieceState) -> Result<Option<Line>> {
        if file.is_empty() {
            return Ok(None);
        }
        let sources = now.record.sources(&self.work)?.unwrap_or_default();
        let line = || {
            let index = file.parse::<usize>().ok()?.checked_sub(1)?;
            let (file, number) = (sources.files.get(index)?, number.parse().ok()?);
            let exists = (1..=file.text.lines().count()).contains(&number);
            exists.then(|| Line {
                file: file.name(),
                number,
            })
        };
        line()
            .map(Some)
            .context("The code has no such line. Load the page again.")
    }
}

impl CommentForm {
    fn wording(&self, now: &PieceState) -> Result<Wording> {
        // A comment only ever takes points off, so `-2` means what `2` does.
        let costs =
            Some(self.costs.trim().trim_start_matches(['-', '−'])).filter(|it| !it.is_empty());
        let costs = costs
            .map(|it| points_of(&self.criterion, it, now))
            .transpose()?;
        let costs = costs
            .filter(|&it| it > Points::ZERO)
            .map(|it| (self.criterion.clone(), it));
        Ok(Wording {
            text: checked_text(&self.text, "comment")?,
            costs,
        })
    }

    /// The change that rewords a shared comment for every student who has it.
    fn reword(&self, now: &PieceState) -> Result<(Change, String)> {
        let (before, wording) = (shared_wording(&self.shared, now)?, self.wording(now)?);
        let summary = format!("Changed “{}” for everyone", before.text);
        let replaces = self
            .replaces_wording
            .split_whitespace()
            .map(String::from)
            .collect();
        Ok((
            Change::Wording {
                comment: self.shared.clone(),
                replaces,
                wording,
            },
            summary,
        ))
    }
}

impl AdjustmentForm {
    fn read(&self, shown: &str, now: &PieceState) -> Result<(Change, String)> {
        ensure!(
            shown == now.fingerprint()?,
            "The work or its mark has just changed. Look at it again, and then save."
        );
        let amount = self.amount.trim();
        let change = match &*self.how {
            "accept" => Some(MarkChange::Keep),
            how @ ("add" | "set" | "late") => adjustments::change(&format!("{how} {amount}")),
            _ => None,
        };
        let change = change.with_context(|| format!("`{amount}` is no number for this decision. Days are whole, and only added points can be negative."))?;
        let max = now.piece().scheme.max();
        ensure!(
            !matches!(change, MarkChange::Set(mark) if mark > max),
            "Give the mark out of {max}."
        );
        let reason = checked_text(&self.reason, "reason")?
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let mut team = Vec::from_iter(now.team);
        team.retain(|(mark, _)| {
            self.member.is_empty() || self.member == now.naming.key(&mark.student.id)
        });
        let student = match team.first() {
            Some(_) if self.member.is_empty() => now.piece().id.clone(),
            Some((mark, _)) => mark.student.id.clone(),
            None => bail!("The team has no such member. Load the page again."),
        };
        let summary = format!("Decided “{change}”: {reason}");
        let seen = team
            .iter()
            .map(|(mark, seen)| (mark.student.id.clone(), seen.clone()))
            .collect();
        Ok((
            Change::Adjustment {
                student,
                change,
                reason,
                seen,
            },
            summary,
        ))
    }
}

fn undo(id: &str, now: &PieceState) -> Result<(Change, String)> {
    let edit = now.edits.get(id).context("There is no such change.")?;
    let mut subjects = now.piece().ids();
    subjects.extend(edit.change.subject());
    let stands = now.edits.standing(&subjects).iter().any(|it| it.id == id);
    ensure!(
        stands,
        "That is undone already, or a later change builds on it."
    );
    Ok((
        Change::Undo { edit: id.into() },
        format!("Undone: {}", edit.summary),
    ))
}

fn add_comment(marks: &mut PageMarks, comment: PageComment) -> Result<String> {
    ensure!(
        marks.comments.len() < MAX_COMMENTS,
        "One student can have {MAX_COMMENTS} comments."
    );
    let summary = format!("Gave “{}”", comment.wording.text);
    marks.comments.push(comment);
    Ok(summary)
}

fn shared_wording(id: &str, now: &PieceState) -> Result<Wording> {
    let found = now
        .edits
        .rubric(now.criteria())
        .into_iter()
        .find(|(other, _)| other == id);
    found
        .map(|(_, wording)| wording)
        .context("There is no such comment. Load the page again.")
}

fn comment_index(index: &str, marks: &PageMarks) -> Result<usize> {
    let at = index
        .parse()
        .ok()
        .filter(|&it: &usize| it < marks.comments.len());
    at.context("There is no such comment. Load the page again.")
}

/// Reads `typed` as points, from 0 to what `criterion` is worth.
fn points_of(criterion: &str, typed: &str, now: &PieceState) -> Result<Points> {
    let known = now.criteria().iter().find(|it| it.name == criterion);
    let most = known
        .context("There is no such criterion. Load the page again.")?
        .points;
    let points = adjustments::amount(typed).filter(|&it| it <= most);
    points.with_context(|| format!("For {criterion}, give a number from 0 to {most}."))
}

/// Trims `typed`, and fails if it has no words or is too long. `noun` names it in the message.
fn checked_text(typed: &str, noun: &str) -> Result<String> {
    ensure!(
        typed.contains(char::is_alphanumeric),
        "Give the {noun} in words: the student will read it."
    );
    ensure!(
        typed.chars().count() <= MAX_CHARACTERS,
        "A {noun} can have {MAX_CHARACTERS} characters. Shorten it."
    );
    Ok(text::with_plain_line_ends(typed.trim()))
}
