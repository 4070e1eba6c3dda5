//! The choice between a student's code and the reference, which `replay` and `play` share.

use std::sync::Arc;

use anyhow::Result;

use super::setup;
use crate::course::{Course, EXERCISES, Game, SOLUTIONS};
use crate::runner::compile::{Builder, Program};
use crate::runner::execute::Failure;
use crate::runner::{CompileFailure, Culprit, Runner};
use crate::ui::{Lines, console, explain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Code {
    /// Your own code
    Exercises,
    /// The reference, if this copy of the course has it
    Solutions,
}

/// A program with the drivers of some games in it.
pub struct Drivers {
    pub program: Program,
    /// Holds the folder that `program` is in.
    _runner: Runner,
}

impl Code {
    /// Builds the drivers of `games`. If the code does not compile, that is shown and there are none.
    pub fn build(self, course: Course, games: &[Game]) -> Result<Option<Drivers>> {
        let (course_files, tools) = setup::files_and_tools(course)?;
        let (work, builder) = match self {
            Code::Exercises => (
                course_files.read_work()?,
                Builder::for_own_code(Arc::clone(&course_files), tools)?,
            ),
            Code::Solutions => {
                let reference = course_files.need_reference("--code solutions")?.clone();
                (
                    reference,
                    Builder::for_reference(Arc::clone(&course_files), tools)?,
                )
            }
        };
        let mut runner = Runner::new(builder);
        match runner.build_drivers(&work, games)? {
            Ok(program) => Ok(Some(Drivers {
                program,
                _runner: runner,
            })),
            Err(failure) => {
                console::remark(&self.explain_compile_failure(&failure));
                Ok(None)
            }
        }
    }

    /// A failure of this code, in words.
    pub fn explain(self, failure: &Failure) -> Lines {
        self.with_true_paths(explain::failure("", failure))
    }

    fn explain_compile_failure(self, failure: &CompileFailure) -> Lines {
        let exercise = match &failure.culprit {
            Culprit::Exercise { name } => name,
            _ => "",
        };
        self.with_true_paths(explain::compile_failure(exercise, failure))
    }

    /// The runner builds any code under the name of the student's crate.
    fn with_true_paths(self, mut lines: Lines) -> Lines {
        for line in lines.0.iter_mut().filter(|_| self == Code::Solutions) {
            line.text = line
                .text
                .replace(&format!("{EXERCISES}/src/"), &format!("{SOLUTIONS}/src/"));
        }
        lines
    }
}
