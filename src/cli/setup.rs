//! What most commands start with: finding the course, and getting ready to compile.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;

use crate::course::{Course, CourseFiles};
use crate::runner::Scope;
use crate::runner::compile::{ShowWait, Toolchain, Tools, Wait};
use crate::student::Checker;
use crate::ui::{Lines, Tone, console};

#[derive(clap::Args)]
pub struct CourseOption {
    /// The course's folder [default: the nearest one, from here up, with a course.toml]
    #[arg(long, global = true, value_name = "DIR")]
    pub course: Option<PathBuf>,
}

impl CourseOption {
    /// Loads the course, and refuses one that has no exercise yet.
    pub fn course(&self) -> Result<Course> {
        Course::load(&self.root()?)?.with_exercises()
    }

    /// Finds the course's folder, without loading the course.
    pub fn root(&self) -> Result<PathBuf> {
        Course::find_root(self.course.as_deref())
    }
}

/// The course's code and the compiler. A first, long build shows its progress on standard error.
pub fn tools(course: Course) -> Result<Arc<Tools>> {
    let root = course.root.clone();
    // Asking rustup takes about as long as reading the course, so do both at once.
    let toolchain = std::thread::spawn(move || Toolchain::find(&root));
    let course_files = CourseFiles::load(course)?;
    let toolchain = toolchain
        .join()
        .map_err(|_| anyhow!("cannot find the compiler"))??;
    Tools::new(Arc::new(course_files), toolchain, show_wait())
}

/// A checker for the student's code as it is on the disk. It stops an exercise at its first time-out.
pub fn checker(course: Course) -> Result<Checker> {
    let tools = tools(course)?;
    Checker::new(&tools, Scope::Quick, tools.course_files.read_work()?)
}

/// A function that shows messages about a long build on standard error. A terminal gets a spinner, and anything else
/// only the first message.
pub fn show_wait() -> ShowWait {
    let spinner = std::sync::Mutex::new(None::<ProgressBar>);
    Arc::new(move |wait| {
        let Ok(mut spinner) = spinner.lock() else {
            return;
        };
        let Wait::For(message) = wait else {
            spinner.take().inspect(|spinner| spinner.finish_and_clear());
            return;
        };
        let spinner = spinner.get_or_insert_with(|| {
            if console::takes_color(&std::io::stderr()) {
                let spinner = ProgressBar::new_spinner();
                spinner.enable_steady_tick(Duration::from_millis(100));
                return spinner;
            }
            console::remark(&Lines::new(Tone::Faint, format!("{message}…")));
            ProgressBar::hidden()
        });
        spinner.set_message(message.to_string());
    })
}
