//! Failures in `replay` and `play`, which can run the reference as well as a student's code.

use super::{add_tip, compiler};
use crate::course::with_paths_in;
use crate::runner::replay::Code;
use crate::runner::{CompileFailure, Culprit, Failure};
use crate::ui::Lines;

pub fn failure(failure: &Failure, code: Code) -> Lines {
    with_paths_of(code, super::failure::describe("", failure))
}

pub fn compile_failure(failure: &CompileFailure, code: Code) -> Lines {
    let exercise = match &failure.culprit {
        Culprit::Exercise { name } => name,
        _ => "",
    };
    let mut advised = failure.clone();
    add_tip(&mut advised);
    with_paths_of(code, compiler::describe(exercise, &advised))
}

/// Changes the paths in `lines` to the folder of `code`, as the runner reports all code as the student's.
fn with_paths_of(code: Code, mut lines: Lines) -> Lines {
    for line in &mut lines.0 {
        line.text = with_paths_in(code.folder(), &line.text);
    }
    lines
}
