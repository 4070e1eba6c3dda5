//! Writing all the reports of a class.

use anyhow::Result;

use super::naming::Naming;
use super::overview::Overview;
use super::{class_page, code_view, delivery, grades, summary};
use crate::files;
use crate::grading::lms::Gradebook;
use crate::grading::model::Class;
use crate::grading::record::{FEEDBACK_ZIP, GRADEBOOK, GRADES, Record};
use crate::grading::settle::{Booking, Typed};
use crate::ui::Lines;

/// All that the reports are made from.
pub struct Reports<'a> {
    pub class: &'a Class<'a>,
    pub record: &'a Record,
    pub typed: &'a Typed,
    pub gradebook: Option<(&'a Gradebook, &'a Booking)>,
}

impl Reports<'_> {
    /// Writes every report, and returns the summary for the terminal. The files for the course system go last, so
    /// that a run which is killed leaves none.
    pub fn write(&self) -> Result<Lines> {
        let Reports { class, record, .. } = *self;
        let (out, options) = (&record.out, &record.options.reports);
        let delivery = delivery::write(class, record)?;
        let booking = self.gradebook.map(|(_, booking)| booking);
        let overview = Overview::new(class, record, self.typed, booking, delivery.note);
        code_view::write(class, record)?;
        let page = class_page::render(class, record, &overview, &Naming::Open, None)?;
        files::write_if_changed(&out.join(class_page::FILE), page)?;
        files::write_if_changed(&out.join(GRADES), grades::render(class, options.bom)?)?;
        files::write_if_changed(&out.join(FEEDBACK_ZIP), delivery.archive)?;
        if let Some((gradebook, booking)) = self.gradebook {
            files::write_if_changed(&out.join(GRADEBOOK), gradebook.with_marks(&booking.marks)?)?;
        }
        Ok(summary::render(class, record, &overview))
    }
}
