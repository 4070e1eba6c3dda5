//! What both commands do before they save anything.

use anyhow::{Result, ensure};

use super::class_list::ClassList;
use super::{fit, typed};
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

/// Fails if the options, the class, the gradebook or a typed sheet would give wrong reports.
pub fn check(
    record: &mut Record,
    given: &Options,
    scheme: &Scheme,
    list: &ClassList,
) -> Result<()> {
    ensure!(
        given.reports.markers.is_none() || !scheme.criteria.is_empty(),
        "--markers needs something to mark. Add a [[criterion]] for this assignment to course.toml."
    );
    fit::check_work(&record.facts.download, scheme, list.gradebook.as_ref())?;
    typed::read_or_withdraw(record, &scheme.criteria, &list.roster).map(drop)
}
