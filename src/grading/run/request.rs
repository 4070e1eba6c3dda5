//! What a run is asked to do.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::course::CourseFiles;
use crate::grading::model::{Options, Uploader};
use crate::grading::score::{Event, Runner, Rustc};
use crate::runner::compile::ShowWait;
use crate::sandbox::Sandbox;

/// The arguments of `patience grade`.
#[derive(Default)]
pub struct Grade {
    pub path: PathBuf,
    pub input: Input,
    pub out: PathBuf,
    /// The options that were given. The record adds those that it remembers.
    pub options: Options,
    /// The names of flags that the record is to drop.
    pub forget: Vec<String>,
    /// Replace marks in the gradebook that Patience did not write.
    pub overwrite: bool,
    /// Grade every submission again, even if nothing has changed.
    pub force: bool,
    /// How many submissions to grade at once.
    pub threads: usize,
}

/// What is at [`Grade::path`].
#[derive(Default)]
pub enum Input {
    #[default]
    Download,
    /// One submission, which joins the class. If no `student` is given, the file's name says whose it is.
    One { student: Option<String> },
    /// One submission, for which the course system has said whose it is and when it came.
    OneFrom(Uploader),
}

/// The arguments of `patience report`. Those that [`Grade`] has too mean the same there.
#[derive(Default)]
pub struct Report {
    /// The output folders to join.
    pub folders: Vec<PathBuf>,
    pub out: PathBuf,
    pub options: Options,
    pub forget: Vec<String>,
    pub overwrite: bool,
    /// The course in or above the current folder.
    pub nearest_course: Option<PathBuf>,
    /// Whether parts of the class may be missing.
    pub partial: bool,
    /// Whether the request comes from a marking page, which must hold the pages' lock on the folder.
    pub is_for_a_page: bool,
}

pub type ShowProgress = Arc<dyn Fn(Event) + Send + Sync>;
type NewRunner = dyn Fn(&Arc<CourseFiles>) -> Result<Box<dyn Runner>>;

/// How code is run, and where progress is reported. Tests replace both.
pub struct Machine {
    pub new_runner: Box<NewRunner>,
    pub progress: ShowProgress,
}

impl Machine {
    /// A machine that compiles with rustc, and runs code in `sandbox`.
    pub fn real(sandbox: Sandbox, progress: ShowProgress) -> Machine {
        let shared = Arc::clone(&progress);
        let new_runner = move |course_files: &Arc<CourseFiles>| -> Result<Box<dyn Runner>> {
            let progress = Arc::clone(&shared);
            let show_wait: ShowWait = Arc::new(move |wait| progress(Event::Preparing(wait)));
            Ok(Box::new(Rustc::new(course_files, sandbox, show_wait)?))
        };
        Machine {
            new_runner: Box::new(new_runner),
            progress,
        }
    }
}
