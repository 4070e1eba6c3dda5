//! Brings every result in the record up to date, and runs no code that has not changed.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Result, anyhow, ensure};

use super::runner::Runner;
use super::scorer::Scorer;
use super::{clippy, control};
use crate::course::{CourseFiles, Exercise};
use crate::grading::model::{Clippy, Confinement, Scheme, SubmissionResult};
use crate::grading::record::Record;
use crate::runner::compile::Wait;
use crate::{parallel, text};

/// What to grade the class on, and how to run it.
pub struct Job<'a> {
    pub course_files: &'a CourseFiles,
    pub exercises: &'a [&'a Exercise],
    pub runner: &'a dyn Runner,
    /// How many submissions to grade at once.
    pub threads: usize,
    /// Run everything again, even what has not changed.
    pub force: bool,
    pub progress: &'a (dyn Fn(Event) + Sync),
}

/// What the user should be told while a run goes on.
pub enum Event<'a> {
    /// A wait before any submission can be graded.
    Preparing(Wait<'a>),
    /// This many submissions are about to be graded.
    Started(usize),
    GradedOne,
    Finished,
}

/// How much of the class had to be run.
#[derive(Default)]
pub struct Tally {
    /// How many submissions were run.
    pub run: usize,
    /// How many submissions had a current result, and so were not run.
    pub unchanged: usize,
    /// How many exercises kept their earlier results, in the submissions that were run.
    pub kept_exercises: usize,
}

/// One piece of code that needs a result.
struct Task<'a> {
    /// The fingerprint of the code.
    work: &'a str,
    /// The ids of all who handed in this code. They all get the same result.
    ids: Vec<&'a str>,
    /// An earlier result for one of `ids` that may be reused. It is from the same grader and compiler, and from a
    /// sandbox that is at least as safe as this run's.
    earlier: Option<&'a SubmissionResult>,
    /// Whether `earlier` is for this very code and these tests, so that nothing has to be run.
    is_current: bool,
}

/// Gives each hand-in in the record a result under `scheme`.
///
/// The scheme goes into the record only once the control run has passed. Each result is saved as soon as it is known,
/// so a run that is killed loses nothing.
pub fn grade(record: &mut Record, scheme: Scheme, job: &Job) -> Result<Tally> {
    let needs_running = tasks(record, &scheme, job).iter().any(|it| !it.is_current);
    // The outer error is a fault such as a failed control run, and ends the run. The inner error means that nothing
    // can be compiled. The run then goes on, and each submission that has to be run fails with that error.
    let prepare = || match job.runner.prepare() {
        Ok(()) => {
            let scorer = Scorer::new(job.course_files, job.exercises, job.runner)?;
            (job.progress)(Event::Preparing(Wait::For(
                "Grading the reference, as a control",
            )));
            let passed = control::run(&scorer, job.threads, job.force);
            (job.progress)(Event::Preparing(Wait::Over));
            passed.map(|()| Ok(scorer))
        }
        Err(error) => Ok(Err(error)),
    };
    let scorer = match needs_running {
        true => prepare()?,
        false => Err(anyhow!("nothing was to be run")),
    };
    record.set_scheme(scheme);
    record.facts.failures.clear();
    record.save()?;

    let tasks = tasks(record, &record.facts.scheme, job);
    (job.progress)(Event::Started(tasks.len()));
    let outcomes = parallel::map(&tasks, job.threads, |(): &mut (), task| -> Result<_> {
        // If one submission makes Patience panic, the others must still be graded.
        let run = AssertUnwindSafe(|| run_task(task, record, &scorer, job));
        let outcome = panic::catch_unwind(run)
            .unwrap_or_else(|_| Err(anyhow!("patience itself crashed on this submission")));
        if let Ok((result, _)) = &outcome
            && Some(result) != task.earlier
        {
            for id in &task.ids {
                record.save_result(&with_id(id, result))?;
            }
        }
        (job.progress)(Event::GradedOne);
        Ok(outcome)
    });
    (job.progress)(Event::Finished);

    let (mut tally, mut results, mut failures) = (Tally::default(), Vec::new(), Vec::new());
    for (task, outcome) in tasks.iter().zip(outcomes) {
        let outcome = outcome?;
        for &id in &task.ids {
            tally.unchanged += usize::from(task.is_current);
            tally.run += usize::from(!task.is_current);
            match &outcome {
                Ok((result, kept)) => {
                    tally.kept_exercises += kept;
                    results.push((id.into(), with_id(id, result)));
                }
                Err(error) => failures.push((id.into(), text::excerpt(&format!("{error:#}"), 12))),
            }
        }
    }
    record.facts.results.extend(results);
    record.facts.failures.extend(failures);
    record.save_results()?;
    record.save().map(|()| tally)
}

/// One task for each distinct piece of code that is to be graded.
fn tasks<'a>(record: &'a Record, scheme: &Scheme, job: &Job) -> Vec<Task<'a>> {
    let (toolchain, confinement) = (job.runner.toolchain(), job.runner.confinement());
    let is_reusable = |result: &&SubmissionResult| {
        !job.force
            && result.grader == scheme.grader
            && toolchain.as_ref().is_none_or(|it| *it == result.toolchain)
            && [Confinement::Sandbox, confinement].contains(&result.confinement)
    };
    let mut by_work = BTreeMap::<_, Vec<_>>::new();
    for (id, hand_in) in record.facts.to_grade() {
        by_work.entry(hand_in.work()).or_default().push(id);
    }
    let task = |(work, ids): (&'a str, Vec<&'a str>)| {
        let is_current = |result: &SubmissionResult| result.work == work && result.is_by(scheme);
        let earlier = ids.iter().filter_map(|id| record.facts.results.get(*id));
        let earlier = earlier.filter(is_reusable).min_by_key(|it| !is_current(it));
        Task {
            work,
            ids,
            earlier,
            is_current: earlier.is_some_and(is_current),
        }
    };
    let mut tasks: Vec<_> = by_work.into_iter().map(task).collect();
    tasks.sort_by_key(|task| task.ids[0]);
    tasks
}

/// The task's result, and how many of its exercises did not have to be run again.
fn run_task(
    task: &Task,
    record: &Record,
    scorer: &Result<Scorer>,
    job: &Job,
) -> Result<(SubmissionResult, usize)> {
    let scheme = &record.facts.scheme;
    let (mut result, kept) = match task.earlier.filter(|_| task.is_current) {
        Some(current) => (current.clone(), 0),
        None => {
            let scorer = scorer.as_ref().map_err(|error| anyhow!("{error:#}"))?;
            let Some(sources) = record.sources(task.work)? else {
                return Ok((carry_over(task, record, scorer)?, job.exercises.len()));
            };
            let earlier = task.earlier.map_or(&[][..], |result| &result.exercises);
            let score = scorer.score(&sources.work(), earlier)?;
            let result = SubmissionResult {
                id: task.ids[0].into(),
                work: task.work.into(),
                tests: scheme.tests.clone(),
                grader: scheme.grader.clone(),
                toolchain: job.runner.toolchain().unwrap_or_default(),
                confinement: job.runner.confinement(),
                exercises: score.exercises,
                concerns: score.concerns,
                clippy: None,
            };
            (result, score.kept)
        }
    };
    let wants_clippy = record.options.clippy || !scheme.criteria.is_empty();
    if wants_clippy && !matches!(result.clippy, Some(Clippy::Ran { .. })) {
        let sources = record.sources(task.work);
        let sources = sources.and_then(|sources| sources.context("the code was not kept"));
        let checked = sources.and_then(|sources| {
            clippy::check(
                job.runner,
                job.course_files,
                job.exercises,
                &result,
                &sources.work(),
            )
        });
        // If clippy fails, the cause is stored in place of its findings. That changes no mark, so it is no error.
        result.clippy = Some(checked.unwrap_or_else(|error| Clippy::Failed {
            cause: text::excerpt(&format!("{error:#}"), 12),
        }));
    }
    Ok((result, kept))
}

/// Carries an earlier result over to the present tests, for code that the record did not keep and so cannot run
/// again. Fails unless the exercises and their rules still have the same names.
fn carry_over(task: &Task, record: &Record, scorer: &Scorer) -> Result<SubmissionResult> {
    let refusal = "the code was not kept. Run `patience grade` on the download again";
    let earlier = record.facts.results.get(task.ids[0]);
    let earlier = earlier.filter(|result| result.work == task.work);
    let mut result = earlier.context(refusal)?.clone();
    let names = result.exercises.iter().map(|own| &own.name);
    ensure!(
        names.eq(scorer.exercises.iter().map(|it| &it.name)),
        refusal
    );
    for (own, exercise) in result.exercises.iter().zip(scorer.exercises) {
        let rules = scorer.runner.unwritten(exercise)?.rules;
        let names = own.rules.iter().map(|rule| &rule.name);
        ensure!(names.eq(rules.iter().map(|rule| &rule.name)), refusal);
    }
    result.tests.clone_from(&record.facts.scheme.tests);
    result.grader.clone_from(&record.facts.scheme.grader);
    Ok(result)
}

fn with_id(id: &str, result: &SubmissionResult) -> SubmissionResult {
    SubmissionResult {
        id: id.into(),
        ..result.clone()
    }
}
