//! Failures in `replay` and `play`, which can run the reference as well as a student's code.

use super::{Lines, explain};
use crate::course::EXERCISES;
use crate::runner::replay::Code;
use crate::runner::{CompileFailure, Culprit, Failure};

pub fn failure(failure: &Failure, code: Code) -> Lines {
    with_paths_of(code, explain::failure("", failure))
}

pub fn compile_failure(failure: &CompileFailure, code: Code) -> Lines {
    let exercise = match &failure.culprit {
        Culprit::Exercise { name } => name,
        _ => "",
    };
    with_paths_of(code, explain::compile_failure(exercise, failure))
}

/// The runner builds any code in a folder that is named like the student's crate.
fn with_paths_of(code: Code, mut lines: Lines) -> Lines {
    let (built_in, real) = (
        format!("{EXERCISES}/src/"),
        format!("{}/src/", code.folder()),
    );
    for line in &mut lines.0 {
        line.text = line.text.replace(&built_in, &real);
    }
    lines
}
