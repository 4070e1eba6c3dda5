//! Running clippy on the shared library or on a package.

use std::process::Command;

use anyhow::Result;

use super::builder::Builder;
use super::cargo::Plan;
use super::dependencies::Dependencies;
use super::diagnostics::Diagnostic;
use super::test_crate::Harness;
use crate::course::{Exercise, Work};

impl Builder {
    /// The warnings and errors that clippy gives for `work`, or that the compiler gives if there is no clippy. `flags`
    /// set the levels of lints.
    pub fn lint(&mut self, work: &Work, flags: &[&str]) -> Result<Vec<Diagnostic>> {
        let toolchain = &self.tools.toolchain;
        let clippy = toolchain.installed("clippy-driver");
        let is_package_in_work = |exercise: &&Exercise| {
            exercise
                .own_crate()
                .is_some_and(|name| work.contains_key(name))
        };
        let mut exercises = self.tools.course_files.course.exercises.iter();
        if let Some(exercise) = exercises.find(is_package_in_work) {
            let plan = Plan {
                // These are the variables that `cargo clippy` sets. That command itself would check all the
                // dependencies a second time.
                linter_variables: (clippy.into_iter())
                    .map(|clippy| ("RUSTC_WORKSPACE_WRAPPER", clippy.display().to_string()))
                    .chain([("CLIPPY_ARGS", flags.join("__CLIPPY_HACKERY__"))])
                    .collect(),
                ..Plan::code_only()
            };
            let build = self.build_package(exercise, work, &plan)?;
            return Ok(build.all_errors().chain(&build.warnings).cloned().collect());
        }
        let mut linter = Command::new(clippy.unwrap_or(toolchain.rustc.clone()));
        linter.arg("--emit=metadata").args(flags);
        let dependencies = Dependencies::provide(&self.tools, Harness::Probe)?;
        self.compile_code(linter, work, &dependencies)
    }
}
