//! Checks that right code earns every point, and unwritten code none.

use anyhow::Result;

use super::verifier::{ALL_TESTS, Problems, Verifier};
use crate::course::{EXERCISES, SOLUTIONS, Work};
use crate::explain::course::lost_point;
use crate::files;
use crate::runner::{ExerciseVerdict, Scope, TestedCode};

const SECOND_SOLUTION: &str = "tests/fixtures/second_solution";

pub fn stubs_are_clean(verifier: &Verifier) -> Result<Problems> {
    unclean_stubs(verifier, &verifier.tools.course_files.library_stubs())
}

/// A problem for each error or warning that the compiler gives on `stubs`.
pub fn unclean_stubs(verifier: &Verifier, stubs: &Work) -> Result<Problems> {
    let mut warnings = verifier.builder()?.warnings(stubs)?;
    warnings.retain(|warning| warning.is_error || warning.place.is_some());
    let advice = "Mend the `// stub:` lines in the reference, so that the stub is clean";
    let problems = warnings.iter().map(|it| format!("{advice}:\n{}", it.text));
    Ok(problems.collect())
}

/// Tests each exercise with only what it builds on, as a student's `check` does.
pub fn reference(verifier: &Verifier) -> Result<Problems> {
    let problem = |verdict: &ExerciseVerdict| {
        let why = lost_point(verdict, SOLUTIONS)?;
        Some(format!(
            "The reference fails {}. Mend it or the test, or add what is missing to \
             `builds_on`.\n{why}",
            verdict.name
        ))
    };
    let alone = |it| verifier.scenario(&[it], TestedCode::ReferenceAlone, Scope::Repeated);
    let verdicts = verifier.run(verifier.library().into_iter().map(alone))?;
    Ok(verdicts.iter().filter_map(problem).collect())
}

/// Checks that the second solution earns every point. The reference fills in for an exercise that has none.
pub fn second_solution(verifier: &Verifier) -> Result<Problems> {
    let course = &verifier.tools.course_files.course;
    let mut work = verifier.reference.clone();
    for exercise in course.modules() {
        let path = course.root.join(SECOND_SOLUTION).join(&exercise.file);
        if path.is_file() {
            work.insert(exercise.name.clone(), files::read_text(&path)?);
        }
    }
    let problem = |verdict: &ExerciseVerdict| {
        let (name, why) = (&verdict.name, lost_point(verdict, EXERCISES)?);
        let why = why.replace(&format!("{EXERCISES}/src"), SECOND_SOLUTION);
        Some(format!(
            "{SECOND_SOLUTION} fails {name}. Mend it, or the test if that asks for more than the \
             docs do.\n{why}"
        ))
    };
    let verdicts = verifier.run([verifier.scenario(
        &verifier.library(),
        TestedCode::AmongTheReference(&work),
        ALL_TESTS,
    )])?;
    Ok(verdicts.iter().filter_map(problem).collect())
}

pub fn stubs_earn_nothing(verifier: &Verifier) -> Result<Problems> {
    let verdicts =
        verifier.run([verifier.scenario(&verifier.library(), TestedCode::Stubs, ALL_TESTS)])?;
    Ok(verdicts.iter().filter_map(stub_problem).collect())
}

/// Checks that each stub earns nothing, even when all other exercises are solved.
pub fn each_stub_alone(verifier: &Verifier) -> Result<Problems> {
    let code = TestedCode::AmongTheReference(&verifier.tools.course_files.stubs);
    let alone = |it| verifier.scenario(&[it], code, ALL_TESTS);
    let verdicts = verifier.run(verifier.library().into_iter().map(alone))?;
    Ok(verdicts.iter().filter_map(stub_problem).collect())
}

fn stub_problem(verdict: &ExerciseVerdict) -> Option<String> {
    let name = &verdict.name;
    if let Some(failure) = &verdict.compile_failure {
        return Some(format!(
            "The tests of {name} do not compile with its stub. Make what they use public.\n{}",
            failure.errors
        ));
    }
    let passing = verdict.rules.iter().filter(|rule| rule.passed());
    let passing: Vec<&str> = passing.map(|rule| rule.name.as_str()).collect();
    (!passing.is_empty()).then(|| {
        format!(
            "The stub of {name} passes {}. Make each rule call something that the student writes \
             in that file.",
            passing.join(", ")
        )
    })
}
