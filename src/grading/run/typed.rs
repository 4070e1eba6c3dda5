//! Reading all that people have typed: adjustments, the markers' sheets and the marking page's edits.

use anyhow::Result;

use crate::course::Criterion;
use crate::grading::model::Roster;
use crate::grading::record::{EditReader, Record};
use crate::grading::settle::Typed;

/// Reads all that has been typed. The reader gives the edits that come later.
pub fn read(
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

/// Like [`read`], but on an error it withdraws the files for the course system, as what could not be read may change
/// any mark.
pub fn read_or_withdraw(
    record: &mut Record,
    criteria: &[Criterion],
    roster: &Roster,
) -> Result<(Typed, EditReader)> {
    read(record, criteria, roster).or_else(|error| record.withdraw_exports().and(Err(error)))
}
