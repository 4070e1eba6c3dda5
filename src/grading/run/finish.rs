//! What both commands do once the record has all the work: settle the marks, and write the reports.

use anyhow::{Result, bail};

use super::class_list::ClassList;
use super::snapshot;
use crate::grading::model::{Class, Reading, Roster};
use crate::grading::record::Record;
use crate::grading::render::{self, Overview};
use crate::grading::settle::{self, Settled, Typed};
use crate::text;
use crate::ui::Lines;

/// A run that has ended. The folder stays locked until this is dropped.
pub struct Outcome {
    /// What has changed and what the reports say, for the terminal.
    pub lines: Lines,
    pub(super) record: Record,
    roster: Roster,
    typed: Typed,
}

/// Shares out the marking, settles the marks and writes the reports. Their summary is added to `lines`. The sheets
/// are read again, as people may have typed during the run.
pub fn finish(mut record: Record, overwrite: bool, mut lines: Lines) -> Result<Outcome> {
    let scheme = record.facts.scheme.clone();
    let list = ClassList::read(&mut record, &scheme)?;
    let (gradebook, roster) = (list.gradebook, list.roster);
    let (mut typed, mut edit_reader) =
        snapshot::read_or_withdraw(&mut record, &scheme.criteria, &roster)?;
    if !scheme.criteria.is_empty() {
        let class = settle::settle(&record.facts, &record.decisions, &roster, &typed).class;
        let markers = record.options.reports.markers.as_ref();
        for (marker, ids) in settle::rows_to_add(&class, &roster, &typed.sheets, markers) {
            record.add_rows(&marker, &ids)?;
        }
        typed.sheets = record.marker_sheets(&scheme.criteria, &roster)?;
    }
    record.withdraw_exports()?;
    record.keep_edits(&mut edit_reader)?;
    record.save()?;

    let Settled {
        class,
        mut decisions,
        shown,
    } = settle::settle(&record.facts, &record.decisions, &roster, &typed);
    let booking =
        (gradebook.as_ref()).map(|it| settle::book(&class, it, &mut decisions, overwrite));
    record.save_decisions(&decisions)?;
    let overview = Overview {
        class: &class,
        record: &record,
        sheets: &typed.sheets,
        booking: booking.as_ref(),
        undelivered: None,
    };
    let summary = render::write_reports(overview, gradebook.as_ref())?;
    lines.gap().append(summary);
    // An edit that came meanwhile is missing from these reports. The marking page that saved it writes them again in
    // a moment.
    if !edit_reader.read_new()?.is_empty() {
        record.withdraw_exports()?;
        lines.advice("A marker has just changed something, so wait for their page to write the reports again.");
    }
    decisions.shown = shown;
    record.save_decisions(&decisions)?;
    record.decisions = decisions;
    Ok(Outcome {
        lines,
        record,
        roster,
        typed,
    })
}

impl Outcome {
    /// Settles the marks again, as the reports show them.
    pub fn class(&self) -> Class<'_> {
        let record = &self.record;
        settle::settle(&record.facts, &record.decisions, &self.roster, &self.typed).class
    }

    /// An error if the grader failed on any submission.
    pub fn check(&self) -> Result<()> {
        let facts = &self.record.facts;
        let mut causes: Vec<&String> = facts.failures.values().collect();
        for hand_in in facts.download.hand_ins.values() {
            if let Reading::Failed { cause } = &hand_in.reading {
                causes.push(cause);
            }
        }
        if let Some(cause) = causes.first() {
            bail!(
                "the grader failed on {}: {cause}\nNo mark was lowered for that. Mend the cause, \
                 and run the same command again.",
                text::count(causes.len(), "submission")
            );
        }
        Ok(())
    }
}
