//! `patience report`

use std::path::PathBuf;

use anyhow::Result;

use super::grade::ThisRun;
use super::setup::CourseOption;
use crate::course::Course;
use crate::grading::model::{Options, ReportOptions};
use crate::grading::run::{self, Report};
use crate::ui::Lines;

/// For instructors: write the reports again from saved results, and fill in a gradebook
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patience report marks --out marks --gradebook export.csv --column \"Lab 1\"
  patience report part-1 part-2 part-3 --out marks")]
pub struct Arguments {
    /// Folders that `grade --out` wrote: one, or each part of a class that was split
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder to write the reports in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Report on a class that was split, even if parts of it are missing
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    reports: ReportOptions,
    #[command(flatten)]
    this_run: ThisRun,
}

impl Arguments {
    pub fn request(&self, course: Option<PathBuf>) -> Report {
        Report {
            folders: self.folders.clone(),
            out: self.out.clone(),
            options: Options {
                course,
                reports: self.reports.clone(),
                ..Options::default()
            },
            forget: self.this_run.forget.clone(),
            overwrite: self.this_run.overwrite,
            nearest_course: None,
            partial: self.partial,
            is_for_a_page: false,
        }
    }
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Lines> {
    let mut request = arguments.request(course_option.course.clone());
    request.nearest_course = Course::find_root(None).ok();
    Ok(run::report(&request)?.lines)
}
