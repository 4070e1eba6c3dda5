//! `patience report`

use anyhow::{Result, ensure};

use super::finish::{self, Outcome};
use super::request::Report;
use super::{course, fit, prepare};
use crate::course::Course;
use crate::grading::record::Record;

/// Joins the request's folders into its output folder, and writes the reports again. No code is run.
pub fn report(request: &Report) -> Result<Outcome> {
    let Report { folders, out, .. } = request;
    for folder in folders {
        let name = folder.display();
        ensure!(
            folder.is_dir(),
            "{name} is not a folder. Name the folder that `patience grade --out` wrote."
        );
    }
    if let Some(named) = &request.options.course {
        Course::find_root(Some(named))?;
    }
    let mut record = Record::open(out, folders, request.is_for_a_page)?;
    let (scheme, download) = (record.facts.scheme.clone(), record.facts.download.clone());
    record.join(folders, request.partial)?;
    fit::check_same_assignment(&scheme, &record.facts.scheme, out)?;
    if !request.partial {
        fit::check_same_class(&download, &record.facts.download, out)?;
    }
    let mut lines = prepare::reuse_options(&mut record, &request.options, &request.forget)?;
    course::refresh_scheme(&mut record, request.nearest_course.as_deref())?;

    let scheme = record.facts.scheme.clone();
    lines.faint(prepare::check(&mut record, &request.options, &scheme)?);
    record.save()?;
    record.save_results()?;
    finish::finish(record, request.overwrite, lines)
}
