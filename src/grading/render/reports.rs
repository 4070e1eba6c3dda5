//! Writing all the reports of a class.

use anyhow::Result;

use super::naming::Naming;
use super::overview::Overview;
use super::{class_page, code_view, delivery, grades, summary};
use crate::files;
use crate::grading::lms::Gradebook;
use crate::grading::record::{FEEDBACK_ZIP, GRADEBOOK, GRADES};
use crate::ui::Lines;

/// Writes every report, and returns the summary for the terminal. The files for the course system go last, so that a
/// run which is killed leaves none.
pub fn write_reports(mut overview: Overview, gradebook: Option<&Gradebook>) -> Result<Lines> {
    let Overview { class, record, .. } = overview;
    let write = |name, content: Vec<u8>| files::write_if_changed(&record.out.join(name), content);
    let delivery = delivery::write(class, record)?;
    overview.undelivered = delivery.note;
    code_view::write(class, record)?;
    let page = class_page::render(&overview, &Naming::Open, None)?;
    write(class_page::FILE, page.into())?;
    write(GRADES, grades::render(class, record.options.reports.bom)?)?;
    write(FEEDBACK_ZIP, delivery.archive)?;
    if let Some((gradebook, booking)) = gradebook.zip(overview.booking) {
        write(GRADEBOOK, gradebook.with_marks(&booking.marks)?)?;
    }
    Ok(summary::render(&overview))
}
