//! Checks that right code earns every point, and unwritten code none.

use std::iter::zip;

use anyhow::Result;

use super::verifier::{ALL_TESTS, Problems, Verifier};
use crate::author::package_check;
use crate::course::{EXERCISES, SOLUTIONS, Work};
use crate::explain::course::lost_point;
use crate::files;
use crate::runner::{ExerciseVerdict, Scope, TestedCode};

const SECOND_SOLUTION: &str = "tests/fixtures/second_solution";

pub fn stubs_are_clean(verifier: &Verifier) -> Result<Problems> {
    unclean_stubs(verifier, &verifier.course_files.library_stubs())
}

/// A problem for each error or warning that the compiler gives on `stubs`.
fn unclean_stubs(verifier: &Verifier, stubs: &Work) -> Result<Problems> {
    let mut warnings = verifier.builder()?.lint(stubs, &[])?;
    warnings.retain(|warning| warning.is_error || warning.place.is_some());
    let advice = "Mend the `// stub:` lines in the reference, so that the stub is clean";
    let problems = warnings.iter().map(|it| format!("{advice}:\n{}", it.text));
    Ok(problems.collect())
}

/// Tests each exercise with only what it builds on, as a student's `check` does.
pub fn reference(verifier: &Verifier) -> Result<Problems> {
    let advice = " Mend it or the test, or add what is missing to `builds_on`.";
    let problem = |verdict| reference_problem(verdict, advice);
    let verdicts = verifier.each(
        &verifier.library(),
        TestedCode::ReferenceAlone,
        Scope::Repeated,
    )?;
    Ok(verdicts.iter().filter_map(problem).collect())
}

fn reference_problem(verdict: &ExerciseVerdict, advice: &str) -> Option<String> {
    let (name, why) = (&verdict.name, lost_point(verdict, SOLUTIONS)?);
    Some(format!("The reference fails {name}.{advice}\n{why}"))
}

/// Checks that the second solution earns every point. The reference fills in for an exercise that has none.
pub fn second_solution(verifier: &Verifier) -> Result<Problems> {
    let (course, mut work) = (verifier.course, verifier.reference.clone());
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
    let code = TestedCode::AmongTheReference(&work);
    let verdicts = verifier.together(&verifier.library(), code, ALL_TESTS)?;
    Ok(verdicts.iter().filter_map(problem).collect())
}

pub fn stubs_earn_nothing(verifier: &Verifier) -> Result<Problems> {
    let verdicts = verifier.together(&verifier.library(), TestedCode::Stubs, ALL_TESTS)?;
    Ok(verdicts.iter().filter_map(stub_problem).collect())
}

/// Checks that each stub earns nothing, even when all other exercises are solved.
pub fn each_stub_alone(verifier: &Verifier) -> Result<Problems> {
    let code = TestedCode::AmongTheReference(&verifier.course_files.stubs);
    let verdicts = verifier.each(&verifier.library(), code, ALL_TESTS)?;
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

/// Checks the warm-ups that stand alone. They are tested together, as each takes only a moment.
pub fn warm_ups(verifier: &Verifier) -> Result<Problems> {
    let warm_ups = Vec::from_iter(verifier.course.standalone_warm_ups());
    let mut problems = Problems::new();
    for verdict in verifier.together(&warm_ups, TestedCode::Reference, Scope::Repeated)? {
        problems.extend(reference_problem(&verdict, " Mend it or the test."));
    }

    // A stub may fail to compile on purpose, to teach reading the errors. Only the others must be free of warnings.
    let (stubs, mut compiling) = (&verifier.course_files.stubs, Work::new());
    let verdicts = verifier.together(&warm_ups, TestedCode::AmongTheReference(stubs), ALL_TESTS)?;
    for (exercise, verdict) in zip(warm_ups, verdicts) {
        let (name, file) = (&exercise.name, &exercise.file);
        if verdict.passed() {
            problems.push(format!(
                "The stub of {name} passes untouched. Give {SOLUTIONS}/src/{file} `// stub:` lines \
                 that leave something to write or to mend."
            ));
        }
        if verdict.compile_failure.is_none() {
            let needed = exercise.builds_on.iter().chain([name]);
            compiling.extend(needed.map(|it| (it.clone(), stubs[it].clone())));
        }
    }
    if !compiling.is_empty() {
        problems.extend(unclean_stubs(verifier, &compiling)?);
    }
    Ok(problems)
}

/// Checks the exercises that are packages. Their stubs need not compile.
pub fn packages(verifier: &Verifier) -> Result<Problems> {
    let (tools, mut problems, mut packages) = (verifier.tools, Problems::new(), Vec::new());
    for name in verifier.course_files.packages.keys() {
        let exercise = verifier.course.exercise(name)?;
        let placed = package_check::refuse_misplaced_tests(verifier.course_files, exercise);
        match placed.and_then(|()| package_check::refuse_untold_needs(tools, exercise)) {
            Ok(()) => packages.push(exercise),
            Err(error) => problems.push(format!("{error:#}")),
        }
    }
    let solved = verifier.each(&packages, TestedCode::Reference, Scope::Repeated)?;
    let unsolved = verifier.each(&packages, TestedCode::Stubs, Scope::AllUntilTimeOut)?;
    for (exercise, (solved, unsolved)) in zip(packages, zip(solved, unsolved)) {
        let name = &exercise.name;
        problems.extend(reference_problem(&solved, ""));
        if unsolved.passed() {
            problems.push(format!(
                "The stub of {name} passes every test. Leave something to write."
            ));
        }
        let notes = package_check::notes(tools, exercise, &unsolved)?;
        verifier.notes().extend(notes);
    }
    Ok(problems)
}
