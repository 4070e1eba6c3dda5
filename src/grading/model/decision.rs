//! What people type, and what they had been shown when they typed it.

use std::collections::{BTreeMap, BTreeSet};

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::concern::Concern;
use crate::course::Points;
use crate::text;

/// Typed in place of a student in `adjustments.csv`, this means the whole class.
pub const EVERYONE: &str = "*";

/// What the record knows about people's decisions, beyond what their sheets can say.
///
/// The decisions themselves stay in the sheets, and no run changes what was typed there.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Decisions {
    /// By a student's or a team's id, what the last reports showed.
    pub shown: BTreeMap<String, Seen>,
    /// For each thing that was typed, what the reports showed when it was first read. The keys come from
    /// [`Self::key_of_row`] and the like.
    pub seen: BTreeMap<String, Seen>,
    /// By a student's id, the fingerprint of work whose late penalty an earlier release has already reported. Its
    /// lateness is not put in doubt again. Only a migration adds to this.
    pub charged: BTreeMap<String, String>,
    /// By a student's or a team's id, the last work and worksheet that belonged together.
    pub timed: BTreeMap<String, Timed>,
    /// By the gradebook's column and a student's id, the marks that Patience put there, oldest first.
    pub booked: BTreeMap<String, Vec<f64>>,
    /// The names of the files in `edits/`, so that a run notices if one is lost.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub edit_files: BTreeSet<String>,
}

/// A piece of work, and the time that a Moodle worksheet gave for it. If only one of the two changes later, then either
/// the download or the worksheet may be out of date.
#[derive(Clone, Serialize, Deserialize)]
pub struct Timed {
    pub work: String,
    /// A hash of the whole worksheet.
    pub sheet: String,
    /// The earliest and the latest time that the worksheet can mean for this work, as text that sorts. If the time
    /// cannot be read, both are the cell's own words.
    pub handed_in: Option<[String; 2]>,
    /// Whether this very work once had another time.
    pub is_retimed: bool,
}

/// One student's mark, as a report showed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// The fingerprint of the work.
    pub work: String,
    /// What each exercise earned.
    pub tested: BTreeMap<String, Points>,
    /// What each criterion was worth.
    pub criteria: BTreeMap<String, Points>,
    /// The last marks that were read for the criteria.
    pub marked: BTreeMap<String, Points>,
    /// The late penalty in percent, before any `late` row. Like `max`, it is `None` if it is not known what was shown.
    pub penalty: Option<f64>,
    pub max: Option<Points>,
    /// What each adjustment did, by its key.
    pub rows: BTreeMap<String, String>,
    /// The key of every adjustment, even of one that did nothing.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub decisions: BTreeSet<String>,
    pub total: Option<Points>,
    /// The concerns that a person can settle by judging them. Those that were settled already are included.
    pub concerns: Vec<Concern>,
}

/// One row of `adjustments.csv`, or the same from the marking page.
#[derive(Clone)]
pub struct Adjustment {
    pub origin: TypedIn,
    pub student: String,
    pub change: MarkChange,
    pub reason: String,
}

/// Where an adjustment was typed.
#[derive(Clone)]
pub enum TypedIn {
    Sheet {
        file: String,
        line: usize,
    },
    /// The marking page. `by` is the marker, and `seen` is what the page showed them of the student's mark.
    Page {
        by: String,
        seen: Box<Seen>,
    },
}

/// What an adjustment asks for. The `Display` text is part of [`Decisions::key_of_row`], so it must not change.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkChange {
    /// Accept the mark as it is.
    #[display("no change")]
    Keep,
    #[display("+{_0}")]
    Add(Points),
    #[display("-{_0}")]
    Take(Points),
    #[display("set {_0}")]
    Set(Points),
    /// The work was this many days late.
    #[display("late {_0}")]
    Late(u16),
    /// A bare number, which may have been typed to add or to set.
    NoSign(Points),
}

/// A file in `marking/`, in which one marker types marks and comments.
pub struct MarkerSheet {
    /// The file's name without its ending.
    pub marker: String,
    /// How messages name the sheet, such as `marking/ada.csv`.
    pub name: String,
    pub rows: Vec<MarkerRow>,
    /// The names of the columns that the sheet should have, but lacks.
    pub missing_columns: Vec<String>,
}

pub struct MarkerRow {
    /// The row's number, as a spreadsheet shows it.
    pub number: usize,
    pub student: String,
    /// The marks that could be read, by their criteria's names.
    pub points: BTreeMap<String, Points>,
    /// The lines of the comment.
    pub comments: Vec<String>,
    /// Why the marks cannot be used. A row that was left blank has no faults.
    pub faults: Vec<String>,
}

// The keys below are stored, so the way in which each is made must never change.
impl Decisions {
    /// Adds the decisions of `other`. Where both have one, this one's stays.
    pub fn adopt(&mut self, other: &Decisions) {
        let Decisions {
            shown,
            seen,
            charged,
            timed,
            booked,
            edit_files,
        } = std::mem::replace(self, other.clone());
        self.shown.extend(shown);
        self.seen.extend(seen);
        self.charged.extend(charged);
        self.timed.extend(timed);
        self.booked.extend(booked);
        self.edit_files.extend(edit_files);
    }

    /// The key of an adjustment of the student `id`, after `repeats` rows that say the same.
    pub fn key_of_row(id: &str, change: MarkChange, reason: &str, repeats: usize) -> String {
        text::fingerprint([id, &change.to_string(), reason]) + &"+".repeat(repeats)
    }

    /// The key of a marker's marks for the student `id`. The criteria's names are left out, so that renaming a
    /// criterion does not count as marking again.
    pub fn key_of_marks(id: &str, points: &BTreeMap<String, Points>) -> String {
        let mut marks: Vec<_> = points.values().map(Points::to_string).collect();
        marks.sort();
        text::fingerprint([id, &marks.join(" ")])
    }

    /// The key of one line of a marker's comment on the student `id`.
    pub fn key_of_comment(id: &str, line: &str) -> String {
        // Saving in another encoding may turn a letter into `?`, which is not typing something new.
        let is_kept = |c: &char| c.is_ascii_graphic() && *c != '?';
        let kept: String = line.chars().filter(is_kept).collect();
        let has_words = kept.contains(char::is_alphabetic);
        let line = text::fingerprint([if has_words { &kept } else { line }]);
        format!("{id} {line}")
    }
}

impl Seen {
    pub fn has_same_tested_marks(&self, now: &Seen) -> bool {
        self.work == now.work && self.tested == now.tested
    }

    /// Whether the mark that an adjustment starts from is still the one that was shown.
    pub fn has_same_base(&self, now: &Seen) -> bool {
        let has_same_max = self.max.is_none() || self.max == now.max;
        self.has_same_tested_marks(now) && self.has_same_penalty(now) && has_same_max
    }

    /// Whether the late penalty is still the one that was shown. If that is not known, it counts as the same.
    pub fn has_same_penalty(&self, now: &Seen) -> bool {
        self.penalty.is_none() || self.penalty == now.penalty
    }
}

impl Adjustment {
    /// Where the adjustment was typed, in words for a message.
    pub fn place(&self) -> String {
        match &self.origin {
            TypedIn::Sheet { file, line } => format!("{file}, line {line}"),
            TypedIn::Page { by, .. } => format!("{by}'s “{}” on the marking page", self.change),
        }
    }

    /// The name of the adjustment's sheet, or `None` if it is from the marking page.
    pub fn file(&self) -> Option<&str> {
        match &self.origin {
            TypedIn::Sheet { file, .. } => Some(file),
            TypedIn::Page { .. } => None,
        }
    }
}

impl MarkChange {
    /// Whether this adds, takes or sets points.
    pub fn is_of_points(self) -> bool {
        !matches!(self, MarkChange::Keep | MarkChange::Late(_))
    }

    /// Whether this says how many days late the work was.
    pub fn is_days(self) -> bool {
        matches!(self, MarkChange::Late(_))
    }
}

impl MarkerRow {
    pub fn is_blank(&self) -> bool {
        self.points.is_empty() && self.comments.is_empty() && self.faults.is_empty()
    }
}
