//! `patience grade`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::{CourseOption, Exit, setup};
use crate::course::{CourseFiles, Exercise};
use crate::grading::grader::{Effort, Graded, Grader};
use crate::grading::hand_in::{Contents, Student};
use crate::grading::intake::Class;
use crate::grading::reports::{self, similarity};
use crate::grading::result::SubmissionResult;
use crate::grading::shard::Shard;
use crate::grading::store::Store;
use crate::runner::compile::{self, Toolchain, Tools};
use crate::sandbox::Sandbox;
use crate::ui::{Lines, Tone, console};
use crate::{parallel, text};

/// For instructors: grade a class, and write marks, feedback and a report
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patience grade downloads.zip --out results
  patience grade downloads.zip --out results --assignment klondike --gradebook export.csv
  patience grade submission.tar.gz --one --out results

Run it again to go on after an interruption, or to regrade what has changed.
Exit status: 0 however the class did; 2 for wrong use, or if the grader itself failed.")]
pub struct Arguments {
    /// A folder or archive whose entries are submissions, such as a Canvas or Moodle download
    path: PathBuf,
    /// The folder for the results and the reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// PATH is one submission, not a class
    #[arg(long)]
    one: bool,
    /// Grade only this assignment's exercises
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Grade only part K of a class that is split in N
    #[arg(long, value_name = "K/N", conflicts_with = "one")]
    shard: Option<Shard>,
    /// Run the students' code unconfined, with all your rights. The results record this
    #[arg(long)]
    no_sandbox: bool,
    /// As root without Landlock: confine the code to this unused user id, one submission at a time
    #[arg(long, value_name = "UID", conflicts_with_all = ["no_sandbox", "jobs"], value_parser = clap::value_parser!(u32).range(1..))]
    as_user: Option<u32>,
    /// Also write the cleaned sources here, for Dolos and JPlag
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    #[command(flatten)]
    reports: reports::Options,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    arguments.reports.check(&arguments.out)?;
    let course_files = Arc::new(CourseFiles::load(course_option.course()?)?);
    let course = &course_files.course;
    let assignment = arguments
        .assignment
        .as_deref()
        .map(|name| course.assignment(name))
        .transpose()?;
    let assignment = assignment.map(|assignment| assignment.name.clone());
    let to_read = course.with_bases(&course.exercises_of(assignment.as_deref())?);
    let cache = compile::cache_folder(&course.root)?;
    let sandbox = arguments.sandbox(&[&course.root, &arguments.path, &arguments.out, &cache])?;
    let tools = Toolchain::find(&course.root)
        .and_then(|toolchain| Tools::new(&course_files, toolchain, setup::show_progress()));
    let grader = Grader::new(
        Arc::clone(&course_files),
        tools.map(Arc::new),
        sandbox,
        assignment.clone(),
        arguments.shard,
    )?;

    let skip: Vec<&Path> = [&arguments.out]
        .into_iter()
        .chain(&arguments.sources)
        .map(PathBuf::as_path)
        .collect();
    let open = if arguments.one {
        Class::open_one
    } else {
        Class::open
    };
    let class = open(&arguments.path, &cache, &to_read, &skip)?;
    class
        .warnings()
        .iter()
        .for_each(|warning| console::warn(warning));
    let store = Store::open(&arguments.out, assignment.as_deref())?;

    let batch = Batch {
        arguments,
        course_files: &course_files,
        to_read: &to_read,
        class: &class,
        store: &store,
        grader: &grader,
    };
    let (mut results, efforts): (Vec<_>, Vec<_>) = batch
        .grade()?
        .into_iter()
        .map(|it| (it.result, it.effort))
        .unzip();
    results.extend(batch.carry_over(&results)?);
    results.sort_by(|one, other| one.student.id.cmp(&other.student.id));
    if let Some(folder) = &arguments.sources {
        similarity::write_starter(folder, &to_read, &course_files.stubs)?;
        similarity::write_index(folder, results.iter().map(|result| &result.student))?;
    }
    console::show(&unchanged(&efforts))?;
    console::show(&reports::write(
        &results,
        &arguments.out,
        &arguments.reports,
    )?)?;
    fail_on_faults(&efforts).map(|()| Exit::Success)
}

impl Arguments {
    fn sandbox(&self, secrets: &[&Path]) -> Result<Sandbox> {
        let sandbox = match self.as_user {
            Some(uid) => Sandbox::User { uid, gid: uid },
            None if self.no_sandbox => Sandbox::Open,
            None => Sandbox::Landlock,
        };
        sandbox.check(secrets).map_err(|reason| {
            anyhow!(
                "cannot confine the students' code: {reason:#}.\n\
                 Grade on a recent Linux (WSL 2 or a virtual machine will do), or give --no-sandbox \
                 to run their code with all your rights."
            )
        })?;
        Ok(sandbox)
    }

    fn jobs(&self) -> usize {
        let default = if self.as_user.is_some() {
            1
        } else {
            parallel::all_cores()
        };
        self.jobs.map_or(default, NonZeroUsize::get)
    }
}

struct Batch<'a> {
    arguments: &'a Arguments,
    course_files: &'a CourseFiles,
    to_read: &'a [&'a Exercise],
    class: &'a Class,
    store: &'a Store,
    grader: &'a Grader,
}

impl Batch<'_> {
    /// Each result is saved as soon as it is known, so that a killed run loses none.
    fn grade(&self) -> Result<Vec<Graded>> {
        let is_ours = |student: &&Student| {
            self.arguments
                .shard
                .is_none_or(|shard| shard.holds(&student.id))
        };
        let students: Vec<&Student> = self.class.students().iter().filter(is_ours).collect();
        let bar = progress_bar(students.len())?;
        let graded = parallel::map(&students, self.arguments.jobs(), |runner, student| {
            let contents = self
                .class
                .read(student, self.to_read, &self.course_files.stubs);
            let mut graded = self.grader.grade(
                runner,
                student,
                &contents,
                self.store.earlier.get(&student.id),
            );
            if let Err(error) = self.save(&graded.result, &contents) {
                graded.effort = Effort::Fault(format!("{error:#}"));
            }
            bar.inc(1);
            graded
        });
        bar.finish_and_clear();
        Ok(graded)
    }

    fn save(&self, result: &SubmissionResult, contents: &Result<Contents>) -> Result<()> {
        if self.store.earlier.get(&result.student.id) != Some(result) {
            result.save(&self.store.out)?;
        }
        match (&self.arguments.sources, contents) {
            (Some(folder), Ok(Contents::Readable { work, .. })) => {
                similarity::write_student(folder, &result.student, self.to_read, work)
            }
            _ => Ok(()),
        }
    }

    /// The earlier results that stay beside `fresh`: the rest of the class, after `--one` or in other
    /// parts. Those of students who have left it, or of other tests, are set aside.
    fn carry_over(&self, fresh: &[SubmissionResult]) -> Result<Vec<SubmissionResult>> {
        let (mut kept, mut set_aside) = (Vec::new(), Vec::new());
        for (id, earlier) in self
            .store
            .earlier
            .iter()
            .filter(|(id, _)| !fresh.iter().any(|it| it.student.id == **id))
        {
            let belongs = self.arguments.one
                || self
                    .class
                    .students()
                    .iter()
                    .any(|student| student.id == *id);
            match self.grader.carry_over(earlier).filter(|_| belongs) {
                Some(result) => {
                    result.save(&self.store.out)?;
                    kept.push(result);
                }
                None => set_aside.push(self.store.set_aside(earlier)?),
            }
        }
        if let Some(folder) = set_aside.first() {
            let (count, folder) = (
                text::count(set_aside.len(), "earlier result"),
                folder.display(),
            );
            console::warn(&format!(
                "Moved {count} to {folder}: not in this download, or graded by other tests."
            ));
        }
        Ok(kept)
    }
}

fn progress_bar(length: usize) -> Result<ProgressBar> {
    if !console::takes_color(&std::io::stderr()) {
        return Ok(ProgressBar::hidden());
    }
    let style = ProgressStyle::with_template("Grading {wide_bar} {pos} of {len}, {eta} left")
        .context("a bad template")?;
    let bar = ProgressBar::new(length as u64).with_style(style);
    bar.tick();
    Ok(bar)
}

fn unchanged(efforts: &[Effort]) -> Lines {
    let mut lines = Lines::default();
    let count = efforts
        .iter()
        .filter(|effort| **effort == Effort::Unchanged)
        .count();
    if count > 0 {
        lines.add(
            Tone::Faint,
            format!(
                "Unchanged, and not run again: {count} of {}.",
                efforts.len()
            ),
        );
    }
    lines
}

fn fail_on_faults(efforts: &[Effort]) -> Result<()> {
    let faults: Vec<&String> = efforts
        .iter()
        .filter_map(|effort| {
            if let Effort::Fault(cause) = effort {
                Some(cause)
            } else {
                None
            }
        })
        .collect();
    let Some(cause) = faults.first() else {
        return Ok(());
    };
    bail!(
        "the grader failed on {}: {cause}\nNo mark was lowered for that. Mend the cause, and run the same command again.",
        text::count(faults.len(), "submission")
    )
}
