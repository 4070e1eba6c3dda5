//! Building the `#[cfg(test)]` tests inside a crate, as `cargo test --lib` would.

use std::process::Command;

use anyhow::Result;

use super::{Builder, CompileErrors, Crate, Dependencies, Harness, Program, TESTS, rustc};
use crate::course::{EXERCISES, Tree};
use crate::runner::compile::requirements::SLOW_CRATES;
use crate::runner::compile::test_crate::BRACKETS_LINE;
use crate::source::tokens::tokenize;

impl Builder {
    /// Builds the unit tests of `sources`, which is a whole crate, by paths relative to the course. The inner error is
    /// the fault of the code.
    pub fn build_unit_tests(
        &mut self,
        mut sources: Tree,
    ) -> Result<Result<Program, CompileErrors>> {
        let mut words = sources.values().filter_map(|it| tokenize(it)).flatten();
        let harness = match words.any(|word| SLOW_CRATES.contains(&&*word.text)) {
            true => Harness::Standard,
            false => Harness::Probe,
        };
        let dependencies = Dependencies::provide(&self.tools, harness)?;
        let root = format!("{EXERCISES}/src/lib.rs");
        *sources.entry(root.clone()).or_default() += BRACKETS_LINE;
        let folder = self.dir.write(TESTS, EXERCISES, &sources)?;

        let mut compiler = Command::new(&self.tools.toolchain.rustc);
        rustc::set_up(&mut compiler, &folder, &dependencies, Crate::Tests);
        // Where insta looks for snapshot files. Without it, insta would ask cargo.
        compiler.env("INSTA_WORKSPACE_ROOT", &self.tools.course_files.course.root);
        self.set_up_linking(&mut compiler);
        compiler.arg(format!(
            "-Cincremental=incremental/unit-tests-{}",
            &dependencies.key[..8]
        ));
        compiler.args(["--test", "--crate-name=rules", "-Awarnings", &root]);
        let errors = self.run_compiler(compiler, folder, None, &dependencies)?;
        if !errors.iter().any(|it| it.is_error) {
            return self.install_program(TESTS, Default::default()).map(Ok);
        }
        if errors.iter().any(|it| it.may_be_the_machine) {
            self.check_tools(harness)?;
        }
        let failed_crate = Crate::Code;
        Ok(Err(CompileErrors {
            failed_crate,
            errors,
        }))
    }
}
