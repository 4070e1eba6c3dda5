//! The commands that a student's build of the program leaves out.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::setup::CourseOption;
use super::{autograde, export, grade, mark, report, setup};
use crate::author::{add, handout, init, stubs, verify};
use crate::course::workspace::Lock;
use crate::course::{Course, CourseFiles, Points};
use crate::ui::{Lines, Tone, console};

#[derive(clap::Subcommand)]
pub enum Command {
    /// For instructors: write a complete copy of the course, with the reference and the hidden tests
    #[command(
        after_help = "Examples:\n  patience init rust-course\n  patience init my-labs --blank"
    )]
    Init {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Start with no exercise, for labs of your own
        #[arg(long)]
        blank: bool,
    },
    /// For instructors: add an exercise, from an ordinary crate or as a small one to edit
    #[command(
        after_help = "Examples:\n  patience add stack --from ../labs/stack\n  patience add parser --from ../labs/parser --solution answer.rs --points 20\n  patience add lab3"
    )]
    Add {
        /// The exercise's name
        name: String,
        /// A crate with its tests, or one .rs file. Without --solution, its code is the reference
        #[arg(long, value_name = "CRATE")]
        from: Option<PathBuf>,
        /// The answer, if the crate's own code is the stub: another copy of the crate, or its main file
        #[arg(long, value_name = "DIR|FILE", requires = "from")]
        solution: Option<PathBuf>,
        /// The starter crate, or its main file [default: the reference, with a todo! for each body]
        #[arg(long, value_name = "DIR|FILE", requires = "from")]
        stub: Option<PathBuf>,
        /// Take only the tests that `cargo test WORD` runs
        #[arg(long, value_name = "WORD", requires = "from")]
        tests: Option<String>,
        /// What the exercise is worth
        #[arg(long, value_name = "N", default_value_t = 10.0)]
        points: f64,
    },
    /// For instructors: write the students' copy of the course, without the reference and the hidden tests
    #[command(
        after_help = "Examples:\n  patience handout ../students\n  patience handout lab1.tar.gz --assignment klondike"
    )]
    Handout {
        /// A new or empty folder, or a file that ends in .tar.gz
        #[arg(value_name = "DIR|FILE")]
        to: PathBuf,
        /// Hand out only this assignment's exercises, and those that they build on
        #[arg(long, value_name = "NAME")]
        assignment: Option<String>,
        /// Where students install patience from, for the README: a git address or a folder. It is remembered
        #[arg(long, value_name = "SOURCE")]
        install_from: Option<String>,
    },
    /// For instructors: write exercises/src from the reference, keeping a backup of each file that it replaces
    #[command(after_help = "Example:\n  patience stubs")]
    Stubs,
    /// For instructors: check the course itself: its reference, stubs, tests and known mistakes
    #[command(
        after_help = "Examples:\n  patience verify\n  patience verify --record-diagnoses\n  patience verify --mistakes card --record-diagnoses"
    )]
    Verify {
        /// Write tests/diagnoses.json anew, after a change to the visible tests or the mistakes
        #[arg(long)]
        record_diagnoses: bool,
        /// Check only the known mistakes: those of these exercises, or of all
        #[arg(long, value_name = "EXERCISE", num_args = 0..)]
        mistakes: Option<Vec<String>>,
    },
    Grade(grade::Arguments),
    Mark(mark::Arguments),
    Report(report::Arguments),
    Export(export::Arguments),
    #[command(hide = true)]
    Autograde(autograde::Arguments),
}

pub fn run(course_option: &CourseOption, command: Command) -> Result<ExitCode> {
    // Unlike a student's commands, these can work on a course with no exercise.
    let course = || Course::load(&course_option.root()?);
    let course_files = || CourseFiles::load(course()?);
    let show_wait = setup::show_wait();
    match command {
        Command::Init { folder, blank } if blank => show_written(init::blank(&folder)?)?,
        Command::Init { folder, .. } => show_written(init::built_in(&folder)?)?,
        Command::Add {
            name,
            from,
            solution,
            stub,
            tests,
            points,
        } => {
            let points = Points::try_from(points).map_err(anyhow::Error::msg)?;
            let request = add::Request {
                name,
                from,
                solution,
                stub,
                tests,
                points,
            };
            show_written(add::add(&course()?, &request, show_wait)?)?;
        }
        Command::Handout {
            to,
            assignment,
            install_from,
        } => {
            let written =
                handout::write(&course_files()?, &to, assignment, install_from, show_wait);
            show_written(written?)?;
        }
        Command::Stubs => console::show(&stubs::write(&course_files()?)?)?,
        Command::Verify {
            record_diagnoses,
            mistakes,
        } => {
            let options = verify::Options {
                records_diagnoses: record_diagnoses,
                only_mistakes: mistakes,
            };
            return verify(course()?, options);
        }
        Command::Grade(arguments) => grade::run(course_option, &arguments)?,
        Command::Mark(arguments) => console::show(&mark::run(arguments)?)?,
        Command::Report(arguments) => console::show(&report::run(course_option, &arguments)?)?,
        Command::Export(arguments) => export::run(course_option, &arguments)?,
        Command::Autograde(arguments) => autograde::run(course_option, &arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints the result of a command that has written a course, a handout or an exercise.
fn show_written((lines, lock): (Lines, Lock)) -> Result<()> {
    console::show(&lines)?;
    if lock == Lock::Untrimmed {
        console::warn(
            "cargo could not update Cargo.lock, perhaps for lack of a network. The first \
             `cargo test` there does that, and must run without --locked.",
        );
    }
    Ok(())
}

fn verify(course: Course, options: verify::Options) -> Result<ExitCode> {
    let tools = setup::tools(course)?;
    let mut exit = ExitCode::SUCCESS;
    verify::run(tools, options, |title, problems, notes| {
        let mut lines = Lines::new(Tone::Good, format!("✓ {title}"));
        if !problems.is_empty() {
            exit = ExitCode::FAILURE;
            lines = Lines::new(Tone::Bad, format!("✗ {title}"));
        }
        for problem in problems {
            lines.add_indented(Tone::Plain, "    ", problem);
        }
        for note in notes {
            lines.add_indented(Tone::Faint, "    ", note);
        }
        console::show(&lines)
    })?;
    Ok(exit)
}
