//! From result files to what people read: marks, feedback, a page and a filled gradebook.
//!
//! The same results always give the same bytes, so a regrade rewrites only what changed.

mod adjustments;
pub mod class;
mod delivery;
mod download_notes;
pub mod feedback;
mod gradebook;
mod grades;
mod page;
pub mod parts;
pub mod similarity;
mod summary;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::files;
use crate::grading::lms::gradebook::GradebookOptions;
use crate::grading::result::SubmissionResult;
use crate::ui::Lines;
use adjustments::Adjustments;
use class::{ClassReport, StudentReport};
pub use download_notes::DownloadNotes;
use gradebook::Gradebook;

// The flags that `grade` and `report` share. A doc comment here would replace their descriptions.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "reports")]
pub struct Options {
    /// Show students the details of the hidden tests that they failed
    #[arg(long)]
    pub release_hidden: bool,
    /// Start grades.csv with a byte order mark, by which Excel knows UTF-8
    #[arg(long)]
    bom: bool,
    /// Your changes to marks, as student,points,reason [default: adjustments.csv beside the results]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    #[command(flatten)]
    sheet: GradebookOptions,
}

impl Options {
    /// Refuses a gradebook or adjustments that [`write`] would refuse whatever the results.
    pub fn check(&self, out: &Path) -> Result<()> {
        self.open(out, &[]).map(drop)
    }

    fn open(
        &self,
        out: &Path,
        folders: &[PathBuf],
    ) -> Result<(Option<Gradebook<'_>>, Adjustments)> {
        let gradebook = Gradebook::open(&self.sheet)?;
        for original in self.sheet.gradebook.iter().chain(&self.adjustments) {
            protect(original, out)?;
        }
        let adjustments = Adjustments::open(self.adjustments.as_deref(), out, folders)?;
        Ok((gradebook, adjustments))
    }
}

/// Writes every report into `out`, and returns a summary for the terminal.
pub fn write(results: &[SubmissionResult], out: &Path, options: &Options) -> Result<Lines> {
    write_from(&[], results, out, options)
}

/// Like [`write`], for results that were loaded from `folders`, where adjustments may be too.
pub fn write_from(
    folders: &[PathBuf],
    results: &[SubmissionResult],
    out: &Path,
    options: &Options,
) -> Result<Lines> {
    let (mut gradebook, mut adjustments) = options.open(out, folders)?;
    if let Some(gradebook) = &mut gradebook {
        gradebook.read_timings(results);
    }
    let download = match folders {
        [] => DownloadNotes::load(&[out.into()])?,
        _ => DownloadNotes::load(folders)?,
    };
    let reports = results.iter().map(|result| {
        let on_sheet = gradebook.as_ref().and_then(|sheet| sheet.timing(result));
        StudentReport::new(result, on_sheet.unwrap_or((&result.student.timing).into()))
    });
    let mut class = ClassReport::new(reports.collect());
    let mut warnings = class.warnings();
    warnings.extend(adjustments.apply(&mut class));
    let filled = gradebook.map(|sheet| sheet.fill(&class)).transpose()?;

    let mut written = vec![page::FILE, grades::FILE, "feedback/", delivery::ARCHIVE];
    if let Some(filled) = &filled {
        files::write_if_changed(&out.join(gradebook::FILE), &filled.content)?;
        written.push(gradebook::FILE);
        warnings.extend_from_slice(&filled.warnings);
    } else if out.join(gradebook::FILE).exists() {
        let name = gradebook::FILE;
        warnings.push(format!(
            "{name} is from an earlier run. Give --gradebook to renew it."
        ));
    }
    delivery::write(&class, out, options.release_hidden)?;
    let page = page::render(&class, &download, &warnings, filled.as_ref())?;
    files::write_if_changed(&out.join(page::FILE), page)?;
    adjustments.remember(&class, out)?;
    // Written last, so that its presence shows that the run finished.
    files::write_if_changed(
        &out.join(grades::FILE),
        grades::render(&class, options.bom)?,
    )?;
    let adjust_in = options.adjustments.clone();
    let adjust_in = adjust_in.unwrap_or_else(|| out.join(adjustments::FILE));
    Ok(summary::render(
        &class,
        &download.ignored,
        filled.as_ref(),
        &warnings,
        &adjust_in,
        out,
        &written,
    ))
}

/// Refuses to write a report over the instructor's own sheet.
fn protect(original: &Path, out: &Path) -> Result<()> {
    let real = fs::canonicalize(original).ok();
    for name in [gradebook::FILE, grades::FILE] {
        if fs::canonicalize(out.join(name)).is_ok_and(|report| Some(report) == real) {
            bail!(
                "{} would be overwritten by a report of that name. Rename it, or choose another \
                 --out.",
                original.display()
            );
        }
    }
    Ok(())
}
