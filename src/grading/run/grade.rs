//! `patience grade`

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::finish::{self, Outcome};
use super::request::{Grade, Input, Machine};
use super::{addition, course, download, fit, prepare};
use crate::course::unscored::unscored_tests;
use crate::course::{Course, CourseFiles};
use crate::grading::intake::Wanted;
use crate::grading::record::Record;
use crate::grading::render::similarity;
use crate::grading::score::{self, Job, Tally};
use crate::text;
use crate::ui::Lines;

/// Grades a download or one submission into the output folder, and writes the reports.
pub fn grade(request: &Grade, machine: &Machine) -> Result<Outcome> {
    grade_course(request, None, machine)
}

/// Like [`grade`]. If a `fixed` course is given, it is used, and no course is looked for on disk.
pub fn grade_course(request: &Grade, fixed: Option<Course>, machine: &Machine) -> Result<Outcome> {
    let mut record = Record::open(&request.out, &[], false)?;
    let mut lines = prepare::reuse_options(&mut record, &request.options, &request.forget)?;
    let is_from_disk = fixed.is_none();
    let course = fixed.map_or_else(|| course::find(&record), Ok)?;
    let course_files = Arc::new(CourseFiles::load(course)?);
    let course = &course_files.course;
    course_files.need_reference("grading")?;
    let unscored = unscored_tests(&course_files).join("\n");
    ensure!(
        unscored.is_empty(),
        "some tests would count for nothing, so no mark was written or replaced.\n{unscored}"
    );
    let (scheme, stubs) = course::scheme_of(&course_files, record.options.assignment.as_deref())?;
    fit::check_same_assignment(&record.facts.scheme, &scheme, &request.out)?;
    let exercises = course.exercises_of(scheme.assignment.as_deref())?;
    let runner = (machine.new_runner)(&course_files)?;
    let secrets = [&course.root, &request.path, &request.out, runner.cache()];
    runner.check_confinement(&exercises, &secrets)?;

    let wanted = Wanted::in_course(&course_files, &exercises, runner.cache());
    let mut addition = None;
    match request.input {
        Input::Download => lines.append(download::read(&mut record, request, &scheme, &wanted)?),
        _ => addition = Some(addition::read(&mut record, request, &scheme, &wanted)?),
    }
    // Whatever would stop the reports stops the run now, before the long wait.
    let teams = prepare::check(&mut record, &request.options, &scheme)?;
    if record.facts.scheme.exercises.is_empty() {
        record.facts.scheme = scheme.clone();
    }
    record.set_course(&course.root);
    match addition {
        Some((added, replaced)) => record.save_addition(&added, &replaced)?,
        None => record.save()?,
    }
    record.keep(&stubs)?;

    let job = Job {
        course_files: &course_files,
        exercises: &exercises,
        runner: &*runner,
        threads: request.threads,
        force: request.force,
        progress: &*machine.progress,
    };
    let tally = score::grade(&mut record, scheme, &job)?;
    lines.faint(teams);
    add_tally(&mut lines, &tally, exercises.len());
    // The course may have been edited during the run.
    if is_from_disk && tally.run > 0 {
        course::refresh_scheme(&mut record, None)?;
    }
    let outcome = finish::finish(record, request.overwrite, lines)?;
    if let Some(folder) = &outcome.record.options.sources {
        similarity::write(folder, &outcome.class(), &outcome.record)?;
    }
    Ok(outcome)
}

fn add_tally(lines: &mut Lines, tally: &Tally, exercises: usize) {
    if tally.unchanged > 0 {
        let (unchanged, all) = (tally.unchanged, tally.unchanged + tally.run);
        lines.faint(format!(
            "Unchanged, and not run again: {unchanged} of {all}."
        ));
    }
    if tally.kept_exercises > 0 {
        let (submissions, all) = (text::count(tally.run, "submission"), tally.run * exercises);
        let again = all - tally.kept_exercises;
        lines.faint(format!(
            "In {submissions}, {again} of {all} exercises had to be run again."
        ));
    }
}
