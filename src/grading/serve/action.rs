//! From what a marker has asked for on the page to the change that is stored.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;

use super::adjustment_form::{AdjustmentForm, checked_text};
use crate::course::Points;
use crate::grading::model::{Done, EditKind, Edits, Line, PageComment, PageMarks, Wording};
use crate::grading::render::code_view::Desk;
use crate::grading::sheet::adjustments;

const MAX_COMMENTS: usize = 500;
const NO_SUCH_COMMENT: &str = "There is no such comment. Load the page again.";

/// What the page sends to save a change. Its fields are all text. The first four say what the page showed.
#[derive(Deserialize)]
pub struct Form {
    /// The piece's key in an address.
    pub student: String,
    /// The fingerprint of the code.
    work: String,
    /// The ids of the edits whose marks were shown, with spaces between them.
    replaces: String,
    /// The [`Desk::fingerprint`] of the marks.
    shown: String,
    /// The chosen line's file, which counts the student's files from 1. It is empty if no line is chosen.
    #[serde(default)]
    file: String,
    #[serde(default)]
    line: String,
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
    /// Present if every marker may reuse the new comment.
    share: Option<String>,
    index: String,
    shared: String,
    /// The ids of the rewordings of the `shared` comment that the page showed, with spaces between them.
    replaces_wording: String,
}

impl Form {
    /// The change that the form asks for, and a summary of it. An error is shown to the marker.
    pub fn read(&self, now: &Desk) -> Result<(EditKind, String)> {
        // A change builds on what its author saw, which need not be the latest.
        let replaces = ids_in(&self.replaces);
        let seen: Vec<_> = replaces.iter().map(|id| marks_in(id, now)).try_collect()?;
        let mut marks = seen.first().cloned().unwrap_or_default();
        let summary = match &self.action {
            Action::Undo { edit } => return undo(edit, now),
            Action::Adjust(form) => return form.read(&self.shown, now),
            Action::Comment(form) if !form.shared.is_empty() => return form.reword(now),
            Action::Keep { edit } => {
                marks = marks_in(edit, now)?;
                "Chose one version".into()
            }
            Action::Clear => {
                marks = PageMarks::default();
                "Dropped the marks and comments".into()
            }
            _ if !seen.iter().all_equal() => bail!("Choose one version first."),
            Action::Comment(form) if form.index.is_empty() => {
                let wording = form.wording(now)?;
                let shared = form
                    .share
                    .is_some()
                    .then(|| self.shared_id(form, &wording, now));
                add_comment(&mut marks, self.comment(shared, wording, now)?)?
            }
            Action::Comment(form) => {
                let (wording, at) = (form.wording(now)?, comment_index(&form.index, &marks)?);
                marks.comments[at].wording = wording;
                format!("Changed a comment to “{}”", marks.comments[at].wording.text)
            }
            Action::Give { shared } => {
                let new = self.comment(Some(shared.clone()), shared_wording(shared, now)?, now)?;
                let is_same = |it: &PageComment| {
                    it.shared == new.shared && it.line == new.line && it.work == new.work
                };
                match marks.comments.iter().position(is_same) {
                    Some(at) => format!("Removed “{}”", marks.comments.remove(at).wording.text),
                    None => add_comment(&mut marks, new)?,
                }
            }
            Action::Remove { index } => {
                let removed = marks.comments.remove(comment_index(index, &marks)?);
                let wording = now.edits.wording_of(&removed, now.criteria());
                format!("Removed “{}”", wording.text)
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
                let (work, criteria) = (self.work.clone(), now.piece().scheme.criteria_points());
                marks.done = Some(Done { work, criteria });
                "Done".into()
            }
        };
        ensure!(
            now.piece().hand_in.has_code(),
            "There is no code to mark. Set the mark instead."
        );
        let change = EditKind::Marks {
            student: now.piece().id.clone(),
            replaces,
            marks,
        };
        Ok((change, summary))
    }

    /// The id of a shared comment with this `wording`, or else a new one. That is made from the request, so that
    /// sending it twice gives one comment.
    fn shared_id(&self, form: &CommentForm, wording: &Wording, now: &Desk) -> String {
        let mut rubric = now.edits.rubric(now.criteria()).into_iter();
        let (work, replaces) = (&*self.work, &*self.replaces);
        match rubric.find(|(_, other)| other == wording) {
            Some((id, _)) => id,
            None => Edits::comment_id([work, replaces, &form.text, &form.criterion, &form.costs]),
        }
    }

    /// A comment on the chosen line, or on the whole work if none is chosen.
    fn comment(&self, shared: Option<String>, wording: Wording, now: &Desk) -> Result<PageComment> {
        Ok(PageComment {
            shared,
            wording,
            line: (!self.file.is_empty())
                .then(|| self.line(now))
                .transpose()?,
            work: self.work.clone(),
        })
    }

    fn line(&self, now: &Desk) -> Result<Line> {
        let sources = now.record.sources(&self.work)?.unwrap_or_default();
        let line = || {
            let index = self.file.parse::<usize>().ok()?.checked_sub(1)?;
            let (file, number) = (sources.files.get(index)?, self.line.parse().ok()?);
            let exists = (1..=file.text.lines().count()).contains(&number);
            let file = file.name();
            exists.then_some(Line { file, number })
        };
        line().context("The code has no such line. Load the page again.")
    }
}

impl CommentForm {
    fn wording(&self, now: &Desk) -> Result<Wording> {
        // A comment only ever takes points off, so `-2` means what `2` does.
        let points = match self.costs.trim().trim_start_matches(['-', '−']) {
            "" => Points::ZERO,
            typed => points_of(&self.criterion, typed, now)?,
        };
        Ok(Wording {
            text: checked_text(&self.text, "comment")?,
            costs: (points > Points::ZERO).then(|| (self.criterion.clone(), points)),
        })
    }

    /// The change that rewords a shared comment for every student who has it.
    fn reword(&self, now: &Desk) -> Result<(EditKind, String)> {
        let before = shared_wording(&self.shared, now)?;
        let change = EditKind::Wording {
            comment: self.shared.clone(),
            replaces: ids_in(&self.replaces_wording),
            wording: self.wording(now)?,
        };
        Ok((change, format!("Changed “{}” for everyone", before.text)))
    }
}

fn ids_in(field: &str) -> Vec<String> {
    field.split_whitespace().map(String::from).collect()
}

/// The marks in the edit with this id. Fails unless that edit gave marks to this piece.
fn marks_in(edit: &str, now: &Desk) -> Result<PageMarks> {
    match now.edits.get(edit).map(|it| &it.change) {
        Some(EditKind::Marks { student, marks, .. }) if now.piece().ids().contains(&&**student) => {
            Ok(marks.clone())
        }
        _ => bail!("The page is out of date. Load it again."),
    }
}

fn undo(id: &str, now: &Desk) -> Result<(EditKind, String)> {
    let edit = now.edits.get(id).context("There is no such change.")?;
    let mut subjects = now.piece().ids();
    subjects.extend(edit.change.subject());
    ensure!(
        now.edits.standing(&subjects).iter().any(|it| it.id == id),
        "That is undone already, or a later change builds on it."
    );
    let summary = format!("Undone: {}", edit.summary);
    Ok((EditKind::Undo { edit: id.into() }, summary))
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

fn shared_wording(id: &str, now: &Desk) -> Result<Wording> {
    let mut rubric = now.edits.rubric(now.criteria()).into_iter();
    let found = rubric.find(|(other, _)| other == id);
    found.map(|(_, wording)| wording).context(NO_SUCH_COMMENT)
}

fn comment_index(index: &str, marks: &PageMarks) -> Result<usize> {
    let at = index.parse().ok().filter(|at| *at < marks.comments.len());
    at.context(NO_SUCH_COMMENT)
}

/// Reads `typed` as points, from 0 to what `criterion` is worth.
fn points_of(criterion: &str, typed: &str, now: &Desk) -> Result<Points> {
    let most = now.piece().scheme.criteria_points().remove(criterion);
    let most = most.context("There is no such criterion. Load the page again.")?;
    let points = adjustments::amount(typed).filter(|&it| it <= most);
    points.with_context(|| format!("For {criterion}, give a number from 0 to {most}."))
}
