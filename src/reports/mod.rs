//! From result files to what people read: marks, feedback, a page and a filled gradebook.
//!
//! The same results always give the same bytes, so a regrade rewrites only what changed.

pub mod class;
mod delivery;
pub mod feedback;
mod grades;
mod summary;

use std::path::Path;

use anyhow::Result;

use crate::explain::{Lines, Tone};
use crate::files;
use crate::marks::result::SubmissionResult;
use class::{Class, Member};

/// The flags that `grade` and `report` share.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Show students the details of the hidden tests that they failed
    #[arg(long)]
    pub release_hidden: bool,
    /// Start grades.csv with a byte order mark, by which Excel knows UTF-8
    #[arg(long)]
    pub bom: bool,
}

impl Options {
    /// Refuses options that [`write`] would refuse whatever the results.
    pub fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// Writes every report into `out`, and returns a summary for the terminal.
pub fn write(results: &[SubmissionResult], out: &Path, options: &Options) -> Result<Lines> {
    let members = results.iter();
    let members = members.map(|result| Member::new(result, (&result.student.timing).into()));
    let class = Class::new(members.collect());
    files::write_if_changed(
        &out.join(grades::FILE),
        grades::render(&class, options.bom)?,
    )?;
    delivery::write(&class, out, options.release_hidden)?;
    let mut lines = summary::of_class(&class);
    for warning in class.warnings() {
        lines.add(Tone::Advice, format!("warning: {warning}"));
    }
    Ok(lines)
}
