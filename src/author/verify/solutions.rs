//! Checks that right code earns every point, and unwritten code none.

use anyhow::Result;

use super::{Faults, Verifier};
use crate::course::{EXERCISES, Exercise, SOLUTIONS, Work};
use crate::runner::ExerciseVerdict;
use crate::runner::links::Links;
use crate::ui::explain;
use crate::{files, parallel};

const SECOND_SOLUTION: &str = "tests/fixtures/second_solution";

pub fn stubs_are_clean(verifier: &Verifier) -> Result<Faults> {
    let remarks = verifier
        .runner()?
        .builder
        .warnings(&verifier.course_files.stubs)?;
    let about_code = remarks
        .into_iter()
        .filter(|remark| remark.is_error || remark.place.is_some());
    let fault = |text: String| {
        format!("Mend the `// stub:` lines in the reference, so that the stub is clean:\n{text}")
    };
    Ok(about_code.map(|remark| fault(remark.text)).collect())
}

/// Each exercise by itself, with only what it builds on, as a student's `check` builds it.
pub fn reference(verifier: &Verifier) -> Result<Faults> {
    for_each_exercise(verifier, |runner, exercise| {
        let mut work = verifier.reference.clone();
        work.retain(|name, _| *name == exercise.name || exercise.builds_on.contains(name));
        let verdict = verifier.run(runner, &work, exercise, verifier.all_tests())?;
        Ok(why_it_fails(&verdict).map(|why| {
            let why = why.replace(&format!("{EXERCISES}/src/"), &format!("{SOLUTIONS}/src/"));
            format!("The reference fails {}. Mend it or the test, or add what is missing to `builds_on`.\n{why}", exercise.name)
        }))
    })
}

/// The reference fills in for an exercise that has no second solution.
pub fn second_solution(verifier: &Verifier) -> Result<Faults> {
    let mut work = verifier.reference.clone();
    for exercise in &verifier.course_files.course.exercises {
        let path = verifier
            .course_files
            .course
            .root
            .join(SECOND_SOLUTION)
            .join(&exercise.file);
        if path.is_file() {
            work.insert(exercise.name.clone(), files::read_text(&path)?);
        }
    }
    let fault = |verdict: &ExerciseVerdict| {
        let why = why_it_fails(verdict)?.replace(&format!("{EXERCISES}/src"), SECOND_SOLUTION);
        Some(format!(
            "{SECOND_SOLUTION} fails {}. Mend it, or the test if that asks for more than the docs do.\n{why}",
            verdict.name
        ))
    };
    Ok(run_all(verifier, &work)?.iter().filter_map(fault).collect())
}

pub fn stubs_earn_nothing(verifier: &Verifier) -> Result<Faults> {
    Ok(run_all(verifier, &Work::new())?
        .iter()
        .filter_map(free_points)
        .collect())
}

pub fn each_stub_alone(verifier: &Verifier) -> Result<Faults> {
    for_each_exercise(verifier, |runner, exercise| {
        let work = verifier.reference_with(exercise, &verifier.course_files.stubs[&exercise.name]);
        Ok(free_points(&verifier.run(
            runner,
            &work,
            exercise,
            verifier.all_tests(),
        )?))
    })
}

fn for_each_exercise(
    verifier: &Verifier,
    check: impl Fn(&mut Option<crate::runner::Runner>, &Exercise) -> Result<Option<String>> + Sync,
) -> Result<Faults> {
    let faults = parallel::map(
        &verifier.course_files.course.exercises,
        parallel::all_cores(),
        check,
    );
    faults.into_iter().filter_map(Result::transpose).collect()
}

fn run_all(verifier: &Verifier, work: &Work) -> Result<Vec<ExerciseVerdict>> {
    let exercises = verifier.course_files.course.exercises_of(None)?;
    verifier.runner()?.run(
        work,
        &Links::find(&verifier.course_files, work),
        &exercises,
        verifier.all_tests(),
    )
}

fn why_it_fails(verdict: &ExerciseVerdict) -> Option<String> {
    if let Some(failure) = &verdict.compile_failure {
        return Some(failure.errors.clone());
    }
    let (rule, case, failure) = verdict.first_failure()?;
    Some(format!(
        "Test: {}\n{}",
        rule.name,
        explain::failure(&case.name, failure)
    ))
}

fn free_points(verdict: &ExerciseVerdict) -> Option<String> {
    let name = &verdict.name;
    if let Some(failure) = &verdict.compile_failure {
        return Some(format!(
            "The tests of {name} do not compile with its stub. Make what they use public.\n{}",
            failure.errors
        ));
    }
    let passing: Vec<&str> = verdict
        .rules
        .iter()
        .filter(|rule| rule.passed())
        .map(|rule| rule.name.as_str())
        .collect();
    (!passing.is_empty()).then(|| {
        format!("The stub of {name} passes {}. Make each rule call something that the student writes in that file.", passing.join(", "))
    })
}
