//! `patience grade`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::setup::{self, CourseOption};
use crate::grading::model::Options;
use crate::grading::run::{self, Event, Grade, Input, Machine, ShowProgress};
use crate::parallel;
use crate::sandbox::Sandbox;
use crate::ui::console;

/// For instructors: grade a class, and write marks, feedback and a report
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patience grade downloads.zip --out marks --assignment klondike --gradebook export.csv
  patience grade newer.zip --out marks
  patience grade submission.tar.gz --one --student 501 --out marks

The output folder remembers your options. Run it again to go on after an interruption, or to regrade what has changed.
Exit status: 0 however the class did; 2 for wrong use, or if the grader itself failed.")]
pub struct Arguments {
    /// A folder or archive whose entries are submissions, such as a course system's download
    path: PathBuf,
    /// The folder for the results and the reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// PATH is one submission, not a class
    #[arg(long)]
    one: bool,
    /// With --one: whose work it is [default: the file's name]
    #[arg(long, value_name = "ID", requires = "one")]
    student: Option<String>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    this_run: ThisRun,
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run the students' code unconfined, with all your rights. The results record this
    #[arg(long)]
    no_sandbox: bool,
    /// As root without Landlock: confine the code to this unused user id, one submission at a time
    #[arg(long, value_name = "UID", conflicts_with_all = ["no_sandbox", "jobs"], value_parser = clap::value_parser!(u32).range(1..))]
    as_user: Option<u32>,
    /// Grade every submission again, even those for which nothing has changed
    #[arg(long)]
    force: bool,
}

// The flags that `grade` and `report` share, and that the output folder does not remember. This is no doc comment, as
// clap could show one in `--help`.
#[derive(clap::Args)]
pub struct ThisRun {
    /// Drop an option that the output folder remembers, such as `gradebook`
    #[arg(
        long,
        value_name = "FLAG",
        allow_hyphen_values = true,
        value_delimiter = ','
    )]
    pub forget: Vec<String>,
    /// Replace marks in the gradebook that Patience did not write
    #[arg(long)]
    pub overwrite: bool,
}

impl Arguments {
    pub fn request(&self, course: Option<PathBuf>) -> Grade {
        Grade {
            path: self.path.clone(),
            input: match self.one {
                true => Input::One {
                    student: self.student.clone(),
                },
                false => Input::Download,
            },
            out: self.out.clone(),
            options: Options {
                course,
                ..self.options.clone()
            },
            forget: self.this_run.forget.clone(),
            overwrite: self.this_run.overwrite,
            force: self.force,
            threads: match self.as_user {
                // Two submissions that run as the same user could read each other's files.
                Some(_) => 1,
                None => self
                    .jobs
                    .map_or_else(parallel::all_cores, NonZeroUsize::get),
            },
        }
    }
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<()> {
    let sandbox = match arguments.as_user {
        Some(uid) => Sandbox::User { uid, gid: uid },
        None if arguments.no_sandbox => Sandbox::Open,
        None => Sandbox::Landlock,
    };
    let request = arguments.request(course_option.course.clone());
    let outcome = run::grade(&request, &Machine::real(sandbox, show_grading_progress()?))?;
    console::show(&outcome.lines)?;
    outcome.check()
}

/// Shows the first build and, in a terminal, a bar of the graded submissions, on standard error.
pub(super) fn show_grading_progress() -> Result<ShowProgress> {
    let style = ProgressStyle::with_template("Grading {wide_bar} {pos} of {len}, {eta} left")?;
    let bar = ProgressBar::hidden().with_style(style);
    let show_wait = setup::show_wait();
    Ok(Arc::new(move |progress: Event| match progress {
        Event::Preparing(wait) => show_wait(wait),
        Event::Started(submissions) if console::takes_color(&std::io::stderr()) => {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            bar.reset();
            bar.set_length(submissions as u64);
        }
        Event::Started(_) => {}
        Event::GradedOne => bar.inc(1),
        Event::Finished => bar.finish_and_clear(),
    }))
}
