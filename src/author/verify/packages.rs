//! Checks of the exercises that are packages. Their stubs need not compile.

use anyhow::Result;

use super::verifier::{Problems, Verifier};
use crate::author::handout::solvable;
use crate::author::package_check;
use crate::course::SOLUTIONS;
use crate::explain::course::lost_point;
use crate::runner::{Scope, TestedCode};

pub fn check(verifier: &Verifier) -> Result<Problems> {
    let (tools, mut problems, mut packages) = (&verifier.tools, Problems::new(), Vec::new());
    for name in tools.course_files.packages.keys() {
        let exercise = tools.course_files.course.exercise(name)?;
        match package_check::refuse_misplaced_tests(&tools.course_files, exercise)
            .and_then(|()| solvable::refuse_untold_needs(tools, exercise))
        {
            Ok(()) => packages.push(exercise),
            Err(error) => problems.push(format!("{error:#}")),
        }
    }
    let each = |code, scope| {
        verifier.run(
            packages
                .iter()
                .map(|it| verifier.scenario(&[it], code, scope)),
        )
    };
    let (solved, unsolved) = (
        each(TestedCode::Reference, Scope::Repeated)?,
        each(TestedCode::Stubs, Scope::AllUntilTimeOut)?,
    );
    for (exercise, (solved, unsolved)) in packages.iter().zip(solved.iter().zip(&unsolved)) {
        let name = &exercise.name;
        problems.extend(
            lost_point(solved, SOLUTIONS).map(|why| format!("The reference fails {name}.\n{why}")),
        );
        if unsolved.passed() {
            problems.push(format!(
                "The stub of {name} passes every test. Leave something to write."
            ));
        }
        let notes = package_check::notes(tools, exercise, unsolved)?;
        verifier.notes().extend(notes);
    }
    Ok(problems)
}
