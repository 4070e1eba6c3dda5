//! Reading all that marks are made from, without changing any of it.

use std::path::Path;

use anyhow::{Result, ensure};

use super::class_list::ClassList;
use super::typed;
use crate::grading::lms::Gradebook;
use crate::grading::model::{Options, Roster};
use crate::grading::record::{EditReader, Record};
use crate::grading::settle::Typed;

/// An output folder at one moment. A run may be using the folder meanwhile.
pub struct Snapshot {
    pub record: Record,
    pub roster: Roster,
    pub gradebook: Option<Gradebook>,
    pub typed: Typed,
}

impl Snapshot {
    /// Reads the output folder `out`. The reader gives the edits that come later.
    pub fn of(out: &Path) -> Result<(Snapshot, EditReader)> {
        let mut record = Record::read_only(out)?;
        let scheme = record.facts.scheme.clone();
        ensure!(
            !scheme.exercises.is_empty(),
            "{} has no results. Name the folder that `patience grade --out` wrote.",
            out.display()
        );
        record.remember(&Options::default(), &[])?;
        let ClassList {
            roster, gradebook, ..
        } = ClassList::read(&mut record, &scheme)?;
        let (typed, edit_reader) = typed::read(&mut record, &scheme.criteria, &roster)?;
        Ok((
            Snapshot {
                record,
                roster,
                gradebook,
                typed,
            },
            edit_reader,
        ))
    }
}
