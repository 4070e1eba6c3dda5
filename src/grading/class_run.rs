//! One run of `patience grade`: reads the download, grades each student, and writes the reports.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::added::{AddedSubmissions, work_of};
use super::changes;
use super::grader::{Grader, Grading};
use super::hand_in::{Contents, Student};
use super::intake::Download;
use super::reports::{self, similarity};
use super::result::SubmissionResult;
use super::shard::Shard;
use super::store::ResultStore;
use super::unfinished::Unfinished;
use crate::course::unscored::unscored_tests;
use crate::course::{Course, CourseFiles, Exercise, Work};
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
    /// Grade every submission again, even if nothing has changed.
    pub force: bool,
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
    /// What is being prepared. An empty text means that the wait is over.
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
    /// Whose marks differ from those of the run before.
    pub changes: Lines,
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
    let download = match options.input {
        Input::One => Download::open_one(options.path, &cache, &exercises, &skip)?,
        _ => Download::open(options.path, &cache, &exercises, &skip)?,
    };
    for warning in download.warnings() {
        progress(Progress::Warning(warning));
    }
    for warning in unscored_tests(&course_files.suite) {
        progress(Progress::Warning(&warning));
    }
    let mut run = ClassRun {
        store: ResultStore::open(options.out, grader.assignment.as_deref())?,
        added: AddedSubmissions::load(options.out)?,
        options,
        progress: &*progress,
        exercises: &exercises,
        stubs: &course_files.stubs,
        grader,
        download,
    };
    if options.input != Input::One {
        reports::DownloadNotes::save(&run.download, options.out)?;
    }
    run.update_added()?;
    run.grade_and_report()
}

struct ClassRun<'a> {
    options: &'a Options<'a>,
    progress: &'a (dyn Fn(Progress) + Sync),
    /// Those that are graded, and those that they build on.
    exercises: &'a [&'a Exercise],
    stubs: &'a Work,
    grader: Grader,
    download: Download,
    added: AddedSubmissions,
    store: ResultStore,
}

impl ClassRun<'_> {
    /// Keeps a submission that is given with `--one`, or compares the kept ones with the download.
    fn update_added(&mut self) -> Result<()> {
        let read = |student| self.download.read(student, self.exercises, self.stubs);
        let students = self.download.students();
        if let (Input::One, [student]) = (self.options.input, students) {
            let earlier = self.store.earlier.get(&student.id);
            let graded = earlier.map(|it| it.fingerprints.submission.clone());
            return (self.added).add(student, self.exercises, read(student)?, graded);
        }
        for id in Vec::from_iter(self.added.by_id.keys().cloned()) {
            let student = students.iter().find(|student| student.id == id);
            let downloaded = student.map(read).transpose()?;
            if let Some(warning) = self.added.reconcile(&id, downloaded.as_ref())? {
                (self.progress)(Progress::Warning(&warning));
            }
        }
        Ok(())
    }

    fn grade_and_report(&self) -> Result<RunSummary> {
        let out = self.options.out;
        let mut unfinished = Unfinished::load(out)?.unwrap_or_default();
        let grades_before = unfinished
            .grades_before
            .or_else(|| changes::read_grades(out));
        unfinished.grades_before = grades_before;
        let (mut results, gradings) = self.grade(&mut unfinished)?.into_iter().unzip();
        self.add_earlier(&mut results, &mut unfinished)?;

        let grades_before = unfinished.grades_before.take();
        if unfinished.is_waiting() {
            unfinished.save(out)?;
            (self.progress)(Progress::Warning(&unfinished.fill_in(&mut results, out)));
        } else {
            Unfinished::remove(out)?;
        }
        results.sort_by(|one, other| one.student.id.cmp(&other.student.id));
        if let Some(folder) = self.options.sources {
            similarity::write_starter(folder, self.exercises, self.stubs)?;
            similarity::write_index(folder, results.iter().map(|result| &result.student))?;
        }
        let lines = reports::write(&results, out, self.options.reports)?;
        let grades = grades_before.zip(changes::read_grades(out));
        let changes = grades.map(|(before, after)| changes::describe(&before, &after));
        Ok(RunSummary {
            results,
            gradings,
            changes: changes.unwrap_or_default(),
            lines,
        })
    }

    /// Grades this run's students. No result is saved before the control run has passed.
    fn grade(&self, unfinished: &mut Unfinished) -> Result<Vec<(SubmissionResult, Grading)>> {
        let (out, jobs) = (self.options.out, self.options.jobs());
        let plans = parallel::map(&self.students(), jobs, |(): &mut (), student| {
            self.plan(student)
        });
        let plans = plans.into_iter().collect::<Result<Vec<_>>>()?;
        let needs_running = plans.iter().any(|(_, grading)| grading.is_none());
        if needs_running {
            self.control_run(&plans, unfinished)?;
            let to_do = plans.iter().filter(|it| it.1 != Some(Grading::Unchanged));
            to_do.for_each(|(planned, _)| unfinished.wait_for(planned));
            unfinished.save(out)?;
        }

        (self.progress)(Progress::Started(plans.len()));
        let graded = parallel::map(&plans, jobs, |runner, (planned, grading)| {
            let student = &planned.student;
            let (result, grading) = match grading {
                Some(grading) => (planned.clone(), grading.clone()),
                // Read again, so that a large class is never in memory all at once.
                None => {
                    (self.grader).grade(runner, student, &self.read(student), self.earlier(student))
                }
            };
            (self.progress)(Progress::GradedOne);
            // Saved at once, so that a run that is killed loses nothing.
            self.store.save(&result).map(|()| (result, grading))
        });
        (self.progress)(Progress::Finished);
        if needs_running && self.grader.is_course_edited() {
            (self.progress)(Progress::Warning(
                "The course was edited during this run. All marks are by the course as it was at \
                 the start. Run the same command again to apply the changes.",
            ));
        }
        graded.into_iter().collect()
    }

    fn plan(&self, student: &Student) -> Result<(SubmissionResult, Option<Grading>)> {
        let contents = self.read(student);
        let work = contents.as_ref().ok().and_then(work_of);
        if let (Some(folder), Some(work)) = (self.options.sources, work) {
            similarity::write_student(folder, student, self.exercises, work)?;
        }
        Ok(self.grader.plan(student, &contents, self.earlier(student)))
    }

    fn control_run(
        &self,
        plans: &[(SubmissionResult, Option<Grading>)],
        unfinished: &mut Unfinished,
    ) -> Result<()> {
        // If the control fails, the earlier marks stand, but reports must know of any newer work.
        for (planned, _) in plans {
            let graded = self
                .earlier(&planned.student)
                .map(|it| &it.fingerprints.submission);
            if graded != Some(&planned.fingerprints.submission) {
                unfinished.wait_for(planned);
            }
        }
        if unfinished.is_waiting() {
            unfinished.save(self.options.out)?;
        }
        let announce =
            || (self.progress)(Progress::Building("Grading the reference, as a control"));
        let passed = self.grader.control_run(self.options.jobs(), announce);
        (self.progress)(Progress::Building(""));
        passed
    }

    /// Adds the earlier results of the students whom this run does not grade, and leaves in
    /// `unfinished` only those of them who still have to be graded.
    fn add_earlier(
        &self,
        results: &mut Vec<SubmissionResult>,
        unfinished: &mut Unfinished,
    ) -> Result<()> {
        let graded: BTreeSet<_> = results.iter().map(|it| it.student.id.clone()).collect();
        let downloaded: BTreeSet<_> = self.download.students().iter().map(|it| &it.id).collect();
        let is_in_class = |id: &String| self.options.input == Input::One || downloaded.contains(id);
        unfinished.retain(|id| !graded.contains(id) && is_in_class(id));

        let (mut gone, mut unverified) = (Vec::new(), 0);
        for (id, earlier) in self
            .store
            .earlier
            .iter()
            .filter(|it| !graded.contains(it.0))
        {
            if !is_in_class(id) {
                self.store.set_aside(earlier)?;
                gone.push(id.as_str());
            } else if self.grader.has_same_tests(earlier) {
                let result = self.grader.carry_over(earlier);
                self.store.save(&result)?;
                unverified += usize::from(result.fingerprints.is_from_first_release());
                results.push(result);
            } else {
                let mut planned = self.grader.unmarked(&earlier.student);
                planned.shard = earlier.shard;
                unfinished.wait_for(&planned);
            }
        }
        if !gone.is_empty() {
            (self.progress)(Progress::Warning(&format!(
                "Moved {} to {}, as this download has nothing from: {}.",
                text::count(gone.len(), "earlier result"),
                self.store.set_aside_folder().display(),
                gone.join(", ")
            )));
        }
        if unverified > 0 {
            (self.progress)(Progress::Warning(&format!(
                "Kept {} from an earlier release of patience. If you have changed a test since, run \
                 `patience grade` on the download again.",
                text::count(unverified, "result")
            )));
        }
        Ok(())
    }

    /// The students of this shard of the download, and all who were added with `--one`.
    fn students(&self) -> Vec<&Student> {
        let is_ours = |student: &&Student| {
            let is_in_shard = self.options.shard().is_none_or(|it| it.holds(&student.id));
            is_in_shard && !self.added.by_id.contains_key(&student.id)
        };
        let added = self.added.by_id.values().map(|added| &added.student);
        self.download
            .students()
            .iter()
            .filter(is_ours)
            .chain(added)
            .collect()
    }

    fn read(&self, student: &Student) -> Result<Contents> {
        match self.added.by_id.get(&student.id) {
            Some(added) => Ok(added.contents(self.exercises)),
            None => self.download.read(student, self.exercises, self.stubs),
        }
    }

    fn earlier(&self, student: &Student) -> Option<&SubmissionResult> {
        self.store.earlier.get(&student.id)
    }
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
