//! What the terminal and the class page both say about the class as a whole.

use serde::Serialize;

use super::criteria::MarkingOverview;
use crate::grading::model::names::one_line;
use crate::grading::model::{Class, Confinement, MarkerSheet, Piece};
use crate::grading::record::Record;
use crate::grading::settle::Booking;
use crate::text;

/// All that the reports are made from.
pub struct Overview<'a> {
    pub class: &'a Class<'a>,
    pub record: &'a Record,
    pub sheets: &'a [MarkerSheet],
    pub booking: Option<&'a Booking>,
    /// A note on feedback that the course system cannot deliver. It is known only once that has been written.
    pub undelivered: Option<String>,
}

/// How many pieces wait for a marker. Only the pages that `patience mark` serves show this.
#[derive(Serialize)]
pub struct Waiting<'a> {
    pub marker: &'a str,
    pub held: usize,
    pub unmarked: usize,
}

impl Overview<'_> {
    pub(super) fn marking(&self) -> Option<MarkingOverview> {
        MarkingOverview::new(self.class, self.sheets)
    }

    /// What else the instructor should know.
    pub(super) fn notes(&self) -> Vec<String> {
        let notes = self.record.notes.iter().chain(&self.class.notes);
        let mut notes = Vec::from_iter(notes.chain(&self.undelivered).map(|it| one_line(it)));
        if let count @ 1.. = self.class.count(|mark| is_unconfined(&mark.piece)) {
            notes.push(format!(
                "Graded without the sandbox: {}. Their code could read the reference and the hidden \
                 tests, and change any result.",
                text::count(count, "submission")
            ));
        }
        if self.class.is_partial {
            let note = "This is only a part of the class. Join all parts with `patience report`.";
            notes.push(note.into());
        }
        notes
    }
}

/// Whether the piece's code was run without a sandbox.
pub fn is_unconfined(piece: &Piece) -> bool {
    piece.result.map(|result| result.confinement) == Some(Confinement::None)
}
