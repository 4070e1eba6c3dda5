//! Checks of the warm-ups that stand alone. They are tested together, as each takes only a moment.

use std::iter::zip;

use anyhow::Result;

use super::solutions::unclean_stubs;
use super::verifier::{ALL_TESTS, Problems, Verifier};
use crate::course::{Exercise, SOLUTIONS, Work};
use crate::explain::course::lost_point;
use crate::runner::{Scope, TestedCode};

pub fn check(verifier: &Verifier) -> Result<Problems> {
    let course_files = &verifier.tools.course_files;
    let warm_ups: Vec<&Exercise> = course_files.course.standalone_warm_ups().collect();
    let mut problems = Problems::new();
    let together = |code, scope| verifier.run([verifier.scenario(&warm_ups, code, scope)]);
    for verdict in together(TestedCode::Reference, Scope::Repeated)? {
        if let Some(why) = lost_point(&verdict, SOLUTIONS) {
            let name = &verdict.name;
            problems.push(format!(
                "The reference fails {name}. Mend it or the test.\n{why}"
            ));
        }
    }

    // A stub may fail to compile on purpose, to teach reading the errors. Only the others must be free of warnings.
    let mut compiling = Work::new();
    let stubs = TestedCode::AmongTheReference(&course_files.stubs);
    for (exercise, verdict) in zip(&warm_ups, together(stubs, ALL_TESTS)?) {
        let (name, file) = (&exercise.name, &exercise.file);
        if verdict.passed() {
            problems.push(format!(
                "The stub of {name} passes untouched. Give {SOLUTIONS}/src/{file} `// stub:` lines \
                 that leave something to write or to mend."
            ));
        }
        if verdict.compile_failure.is_none() {
            let needed = exercise.builds_on.iter().chain([name]);
            compiling.extend(needed.map(|it| (it.clone(), course_files.stubs[it].clone())));
        }
    }
    if !compiling.is_empty() {
        problems.extend(unclean_stubs(verifier, &compiling)?);
    }
    Ok(problems)
}
