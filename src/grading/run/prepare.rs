//! What both commands do before they save anything.

use anyhow::{Result, ensure};

use super::class_list::ClassList;
use super::{fit, typed};
use crate::grading::model::{Options, Scheme};
use crate::grading::record::Record;
use crate::ui::Lines;

/// Adds the remembered options to those `given`, and says which they are.
pub fn reuse_options(record: &mut Record, given: &Options, forget: &[String]) -> Result<Lines> {
    let (reused, mut lines) = (record.remember(given, forget)?, Lines::default());
    if !reused.is_empty() {
        lines.faint(format!("Remembered: {}", reused.join(" ")));
    }
    Ok(lines)
}

/// Refuses a class, a gradebook or a typed sheet of which no right reports can be made.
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
