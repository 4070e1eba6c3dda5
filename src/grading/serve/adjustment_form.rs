//! From a decision on the page, such as to accept or to set a mark, to the change that is stored.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

use crate::grading::model::{EditKind, MarkChange};
use crate::grading::render::code_view::Desk;
use crate::grading::sheet::adjustments;
use crate::text;

/// The most characters in a comment or a reason.
const MAX_CHARACTERS: usize = 5000;

#[derive(Deserialize)]
pub struct AdjustmentForm {
    how: How,
    #[serde(default)]
    amount: String,
    #[serde(default)]
    reason: String,
    /// The key of the member whom the decision is for. It is empty for the whole team.
    #[serde(default)]
    member: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum How {
    Accept,
    /// Adds points, or takes them if the amount is negative.
    Add,
    Set,
    Late,
}

impl AdjustmentForm {
    /// The change, and a summary of it. `shown` is the [`Desk::fingerprint`] that the page had.
    pub fn read(&self, shown: &str, now: &Desk) -> Result<(EditKind, String)> {
        ensure!(
            shown == now.fingerprint()?,
            "The work or its mark has just changed. Look at it again, and then save."
        );
        let typed = self.amount.trim();
        let change = self.how.change(typed).with_context(|| {
            format!("`{typed}` is no number for this decision. Days are whole, and only added points can be negative.")
        })?;
        let max = now.piece().scheme.max();
        ensure!(
            !matches!(change, MarkChange::Set(mark) if mark > max),
            "{typed} is too much. Give the mark out of {max}."
        );
        let reason = checked_text(&self.reason, "reason")?;
        let reason = reason.split_whitespace().join(" ");
        let is_for_all = self.member.is_empty();
        let mut marks = now.team.iter().collect_vec();
        marks.retain(|mark| is_for_all || self.member == now.naming.key(&mark.student.id));
        let first = marks
            .first()
            .context("The team has no such member. Load the page again.")?;
        let student = if is_for_all {
            &first.piece.id
        } else {
            &first.student.id
        };
        let summary = format!("Decided “{change}”: {reason}");
        let seen = marks
            .iter()
            .map(|it| (it.student.id.clone(), it.shown.clone()));
        let change = EditKind::Adjustment {
            student: student.clone(),
            change,
            reason,
            seen: seen.collect(),
        };
        Ok((change, summary))
    }
}

impl How {
    /// What this decision asks for with the `typed` amount, if that fits it.
    fn change(self, typed: &str) -> Option<MarkChange> {
        // The page takes what the `points` column of adjustments.csv does.
        let word = match self {
            How::Accept => return Some(MarkChange::Keep),
            How::Add => "add",
            How::Set => "set",
            How::Late => "late",
        };
        adjustments::change(&format!("{word} {typed}"))
    }
}

/// Trims `typed`, and fails if it has no words or is too long. `noun` names it in the message.
pub fn checked_text(typed: &str, noun: &str) -> Result<String> {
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
