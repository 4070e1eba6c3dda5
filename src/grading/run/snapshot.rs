//! Reading all that marks are made from.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::class_list::ClassList;
use crate::course::Criterion;
use crate::grading::model::{Options, Roster};
use crate::grading::record::{EditReader, Record, state_of_inputs};
use crate::grading::settle::Typed;

/// An output folder at one moment.
pub struct Snapshot {
    pub record: Record,
    pub list: ClassList,
    pub typed: Typed,
    /// The [`state_of_inputs`] just before they were read.
    state: Vec<(PathBuf, Option<(u64, SystemTime)>)>,
}

impl Snapshot {
    /// Reads the output folder `out`, and changes nothing in it. A run may be using it meanwhile. The reader
    /// gives the edits that come later.
    pub fn of(out: &Path) -> Result<(Snapshot, EditReader)> {
        let state = state_of_inputs(out);
        let mut record = Record::read_only(out)?;
        let scheme = record.facts.scheme.clone();
        ensure!(
            !scheme.exercises.is_empty(),
            "{} has no results. Name the folder that `patience grade --out` wrote.",
            out.display()
        );
        record.remember(&Options::default(), &[])?;
        let list = ClassList::read(&mut record, &scheme)?;
        let (typed, edit_reader) = read_typed(&mut record, &scheme.criteria, &list.roster)?;
        Ok((
            Snapshot {
                record,
                list,
                typed,
                state,
            },
            edit_reader,
        ))
    }

    /// Whether no run and no sheet has changed the folder since. Edits do not count.
    pub fn is_current(&self) -> bool {
        self.state == state_of_inputs(&self.record.out)
    }
}

/// Reads all that people have typed: adjustments, the markers' sheets and the marking page's edits.
fn read_typed(
    record: &mut Record,
    criteria: &[Criterion],
    roster: &Roster,
) -> Result<(Typed, EditReader)> {
    let (edits, reader) = record.edits()?;
    let typed = Typed {
        adjustments: record.adjustments()?,
        sheets: record.marker_sheets(criteria, roster)?,
        edits,
    };
    Ok((typed, reader))
}

/// Like [`read_typed`], but on an error it withdraws the files for the course system, as what could not be read may
/// change any mark.
pub(super) fn read_or_withdraw(
    record: &mut Record,
    criteria: &[Criterion],
    roster: &Roster,
) -> Result<(Typed, EditReader)> {
    read_typed(record, criteria, roster).or_else(|error| record.withdraw_exports().and(Err(error)))
}
