//! The course that a record is graded by, and the scheme that it gives.

use std::path::Path;

use anyhow::{Result, ensure};
use itertools::chain;

use crate::course::{self, Course, CourseFiles, Points};
use crate::grading::model::{AssignmentOutline, Deadline, Scheme, Sources};
use crate::grading::record::{Record, is_migrated};
use crate::grading::score;

/// Loads the course that `--course` names, or else the nearest one, or else the one that was last graded.
pub fn find(record: &Record) -> Result<Course> {
    let named = record.options.course.as_deref();
    let root = Course::find_root(named).or_else(|error| {
        let last = record.course().filter(|_| named.is_none());
        Course::find_root(Some(&last.ok_or(error)?))
    })?;
    Course::load(&root)?.with_exercises()
}

/// The scheme for grading `assignment` or the whole course, and the stubs whose fingerprint it has.
pub fn scheme_of(
    course_files: &CourseFiles,
    assignment: Option<&str>,
) -> Result<(Scheme, Sources)> {
    let course = &course_files.course;
    let assignment = assignment.map(|name| course.assignment(name)).transpose()?;
    let name = assignment.map(|it| it.name.as_str());
    let exercises = course.exercises_of(name)?;
    ensure!(
        !exercises.is_empty(),
        "there is no exercise with points to grade. Add one with `patience add`."
    );
    let mut assignments = Vec::new();
    let with_points = course.assignments.iter().filter(|it| course.has_points(it));
    for name in with_points.map(|it| &it.name) {
        let own = course.exercises_of(Some(name))?;
        let tested: Points = own.iter().map(|exercise| exercise.points).sum();
        let criteria = course.criteria_of(Some(name));
        assignments.push(AssignmentOutline {
            name: name.clone(),
            exercises: own.iter().map(|exercise| exercise.name.clone()).collect(),
            max: tested + criteria.iter().map(|criterion| criterion.points).sum(),
        });
    }
    let points = exercises.iter().map(|it| (it.name.clone(), it.points));
    let stubs = Sources::of(&course.with_bases(&exercises), &course_files.stubs);
    let scheme = Scheme {
        course: course.title.clone(),
        assignment: name.map(String::from),
        exercises: points.collect(),
        criteria: course.criteria_of(name),
        deadline: Deadline::of(course, assignment),
        assignments,
        tests: score::tests_fingerprint(course_files, &exercises)?,
        grader: crate::BUILD.into(),
        stubs: stubs.fingerprint(),
    };
    Ok((scheme, stubs))
}

/// Brings the scheme up to date with the course, if that can be found. New points, criteria and deadlines count at
/// once. New tests hold every mark, until they have been run.
///
/// The course is the one that was named, or else the last that was graded, or else the `nearest` if that has the same
/// title.
pub fn refresh_scheme(record: &mut Record, nearest: Option<&Path>) -> Result<()> {
    let title = &record.facts.scheme.course;
    let nearest = nearest.filter(|root| Course::load(root).is_ok_and(|it| it.title == *title));
    let (named, last) = (record.options.course.clone(), record.course());
    let mut roots = chain!(named, last, nearest.map(Path::to_path_buf));
    let Some(root) = roots.find(|it| course::has_reference(it)) else {
        let note = "The course was not found, so its points and deadlines are taken to be as they \
                    were. If they have changed, give --course.";
        record.notes.insert(note.into());
        return Ok(());
    };
    let course_files = CourseFiles::load(Course::load(&root)?)?;
    let old = &record.facts.scheme;
    let (mut new, stubs) = scheme_of(&course_files, old.assignment.as_deref())?;
    // An earlier release hashed the same tests in another way, and no mark is to be held for that alone.
    if is_migrated(old) && new.exercise_names().eq(old.exercise_names()) {
        new.tests.clone_from(&old.tests);
    }
    // The verdicts stay those of the build that gave them.
    new.grader.clone_from(&old.grader);
    record.keep(&stubs)?;
    record.set_scheme(new);
    Ok(())
}
