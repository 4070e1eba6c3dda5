//! What the terminal and the class page both say about the class as a whole.

use super::criteria::MarkingOverview;
use crate::grading::model::names::one_line;
use crate::grading::model::{Class, Confinement, Piece};
use crate::grading::record::Record;
use crate::grading::settle::{Booking, Typed};
use crate::text;

pub struct Overview<'a> {
    /// The download's entries that belong to no student.
    pub ignored: &'a [String],
    pub notes: Vec<String>,
    pub booking: Option<&'a Booking>,
    pub(super) marking: Option<MarkingOverview>,
}

impl<'a> Overview<'a> {
    /// Collects the notes of the record and of the class, and adds `note` to them.
    pub fn new(
        class: &Class,
        record: &'a Record,
        typed: &Typed,
        booking: Option<&'a Booking>,
        note: Option<String>,
    ) -> Self {
        let notes = record.notes.iter().chain(&class.notes).cloned();
        Overview {
            ignored: &record.facts.download.ignored,
            notes: notes
                .chain(note)
                .chain(class_notes(class))
                .map(|it| one_line(&it))
                .collect(),
            booking,
            marking: MarkingOverview::new(class, &typed.sheets),
        }
    }
}

fn class_notes(class: &Class) -> Vec<String> {
    let mut notes = Vec::new();
    if let count @ 1.. = class.count(|mark| is_unconfined(&mark.piece)) {
        notes.push(format!(
            "Graded without the sandbox: {}. Their code could read the reference and the hidden \
             tests, and change any result.",
            text::count(count, "submission")
        ));
    }
    if class.is_partial {
        notes.push(
            "This is only a part of the class. Join all parts with `patience report`.".into(),
        );
    }
    notes
}

/// Whether the piece's code was run without a sandbox.
pub fn is_unconfined(piece: &Piece) -> bool {
    piece.result.map(|result| result.confinement) == Some(Confinement::None)
}
