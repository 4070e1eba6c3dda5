//! What both commands do before they save anything.

use anyhow::{Result, ensure};

use super::class_list::ClassList;
use super::{fit, snapshot};
use crate::grading::model::{Options, Scheme};
use crate::grading::record::Record;
use crate::ui::Lines;

/// Adds the options that the record remembers to those `given`. Returns a line that lists the remembered ones.
pub fn reuse_options(record: &mut Record, given: &Options, forget: &[String]) -> Result<Lines> {
    let (reused, mut lines) = (record.remember(given, forget)?, Lines::default());
    if !reused.is_empty() {
        lines.faint(format!("Remembered: {}", reused.join(" ")));
    }
    Ok(lines)
}

/// Fails if the options, the class, the gradebook or a typed sheet would give wrong reports. Returns a line on the
/// teams, which is empty if there are none.
pub fn check(record: &mut Record, given: &Options, scheme: &Scheme) -> Result<String> {
    let list = ClassList::read(record, scheme)?;
    ensure!(
        given.reports.markers.is_none() || !scheme.criteria.is_empty(),
        "--markers needs something to mark. Add a [[criterion]] for this assignment to course.toml."
    );
    fit::check_work(&record.facts.download, scheme, list.gradebook.as_ref())?;
    snapshot::read_or_withdraw(record, &scheme.criteria, &list.roster)?;
    Ok(list.teams_in_words.unwrap_or_default())
}
