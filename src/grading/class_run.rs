//! One run of `patience grade`: reads the download, grades each student, and writes the reports.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::grader::{Grader, Grading};
use super::hand_in::{Contents, Student};
use super::intake::Download;
use super::reports::{self, similarity};
use super::result::SubmissionResult;
use super::shard::Shard;
use super::store::ResultStore;
use crate::course::{Course, CourseFiles};
use crate::runner::compile::{self, Toolchain, Tools};
use crate::sandbox::Sandbox;
use crate::ui::Lines;
use crate::{parallel, text};

pub struct Options<'a> {
    pub path: &'a Path,
    pub input: Input,
    pub out: &'a Path,
    pub assignment: Option<&'a str>,
    pub sandbox: Sandbox,
    /// How many submissions to grade at once. The default is one for each core.
    pub jobs: Option<usize>,
    /// Where to write the sources for similarity checkers.
    pub sources: Option<&'a Path>,
    pub reports: &'a reports::Options,
}

/// What is at [`Options::path`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Download,
    /// A download, of which only this shard is to be graded.
    Shard(Shard),
    /// A single submission, which joins the earlier results.
    One,
}

/// What the user should be told while the run goes on.
pub enum Progress<'a> {
    /// What is being built. An empty text means that the build has ended.
    Building(&'a str),
    Warning(&'a str),
    /// This many submissions are about to be graded.
    Started(usize),
    GradedOne,
    Finished,
}

pub struct RunSummary {
    pub results: Vec<SubmissionResult>,
    /// What was done for each submission of this run.
    pub gradings: Vec<Grading>,
    /// What the reports say, for the terminal.
    pub lines: Lines,
}

pub fn run(
    course: Course,
    options: &Options,
    progress: impl Fn(Progress) + Send + Sync + 'static,
) -> Result<RunSummary> {
    options.reports.check(options.out)?;
    let course_files = Arc::new(CourseFiles::load(course)?);
    let course = &course_files.course;
    let exercises = course.with_bases(&course.exercises_of(options.assignment)?);
    let cache = compile::cache_folder(&course.root)?;
    let secrets = [&course.root, options.path, options.out, &cache];
    options.sandbox.check(&secrets).map_err(cannot_confine)?;

    let progress = Arc::new(progress);
    let shared = Arc::clone(&progress);
    let building = move |what: &str| shared(Progress::Building(what));
    let tools = Toolchain::find(&course.root)
        .and_then(|toolchain| Tools::new(&course_files, toolchain, building));
    let grader = Grader::new(Arc::clone(&course_files), tools, options)?;

    let skip: Vec<&Path> = options.sources.into_iter().chain([options.out]).collect();
    let class = match options.input {
        Input::One => Download::open_one(options.path, &cache, &exercises, &skip)?,
        _ => Download::open(options.path, &cache, &exercises, &skip)?,
    };
    for warning in class.warnings() {
        progress(Progress::Warning(warning));
    }
    let store = ResultStore::open(options.out, grader.assignment.as_deref())?;

    let (students, other_shards): (Vec<&Student>, Vec<_>) = (class.students().iter())
        .partition(|student| options.shard().is_none_or(|shard| shard.holds(&student.id)));
    progress(Progress::Started(students.len()));
    let graded = parallel::map(&students, options.jobs(), |runner, student| {
        let contents = class.read(student, &exercises, &course_files.stubs);
        let earlier = store.earlier.get(&student.id);
        let (result, grading) = grader.grade(runner, student, &contents, earlier);
        // Saved at once, so that a run that is killed loses nothing.
        let mut saved = store.save(&result);
        if let (Some(folder), Ok(Contents::Readable { work, .. })) = (options.sources, &contents) {
            saved = saved.and(similarity::write_student(folder, student, &exercises, work));
        }
        progress(Progress::GradedOne);
        match saved {
            Ok(()) => (result, grading),
            Err(error) => (result, Grading::Failed(format!("{error:#}"))),
        }
    });
    progress(Progress::Finished);
    let (mut results, gradings): (Vec<_>, Vec<_>) = graded.into_iter().unzip();

    let ids = |students: &[&Student]| students.iter().map(|it| it.id.clone()).collect();
    let (graded, elsewhere): (BTreeSet<_>, BTreeSet<_>) = (ids(&students), ids(&other_shards));
    let mut set_aside = 0;
    for (id, earlier) in store.earlier.iter().filter(|(id, _)| !graded.contains(*id)) {
        let is_in_class = options.input == Input::One || elsewhere.contains(id);
        if is_in_class && grader.has_same_tests(earlier) {
            let result = grader.carry_over(earlier);
            store.save(&result)?;
            results.push(result);
        } else {
            store.set_aside(earlier)?;
            set_aside += 1;
        }
    }
    if set_aside > 0 {
        progress(Progress::Warning(&format!(
            "Moved {} to {}: not in this download, or graded by other tests.",
            text::count(set_aside, "earlier result"),
            store.set_aside_folder().display()
        )));
    }

    results.sort_by(|one, other| one.student.id.cmp(&other.student.id));
    if let Some(folder) = options.sources {
        similarity::write_starter(folder, &exercises, &course_files.stubs)?;
        similarity::write_index(folder, results.iter().map(|result| &result.student))?;
    }
    Ok(RunSummary {
        lines: reports::write(&results, options.out, options.reports)?,
        results,
        gradings,
    })
}

fn cannot_confine(reason: anyhow::Error) -> anyhow::Error {
    anyhow!(
        "cannot confine the students' code: {reason:#}.\n\
         Grade on a recent Linux (WSL 2 or a virtual machine will do), or give --no-sandbox \
         to run their code with all your rights."
    )
}

impl Options<'_> {
    pub(super) fn shard(&self) -> Option<Shard> {
        match self.input {
            Input::Shard(shard) => Some(shard),
            Input::Download | Input::One => None,
        }
    }

    fn jobs(&self) -> usize {
        match self.sandbox {
            // Two submissions that run as the same user could read each other's files.
            Sandbox::User { .. } => 1,
            _ => self.jobs.unwrap_or_else(parallel::all_cores),
        }
    }
}

impl RunSummary {
    /// How many submissions kept their earlier result without being run.
    pub fn unchanged(&self) -> usize {
        let gradings = self.gradings.iter();
        gradings.filter(|it| **it == Grading::Unchanged).count()
    }

    /// An error if the grader failed on any submission.
    pub fn check(&self) -> Result<()> {
        let mut causes = self.gradings.iter().filter_map(|grading| match grading {
            Grading::Failed(cause) => Some(cause),
            _ => None,
        });
        causes.next().map_or(Ok(()), |cause| {
            Err(anyhow!(
                "the grader failed on {}: {cause}\nNo mark was lowered for that. Mend the cause, \
                 and run the same command again.",
                text::count(causes.count() + 1, "submission")
            ))
        })
    }
}
