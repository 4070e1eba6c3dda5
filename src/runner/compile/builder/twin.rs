//! Compiling the standard library's generic code for the tests once, and not for each submission.
//!
//! Much of a test program is `Vec<String>`, `Option<usize>` and the like. Without optimisation, rustc
//! takes such code from any crate in the build that already has it. The twin is that crate: the tests
//! themselves, built as a library on the stubs. None of its tests is ever run, and no student's code
//! is in it.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::{Builder, CODE, Plan, TESTS};
use crate::course::{EXERCISES, TEST_ROOT};
use crate::files;
use crate::runner::compile::dependencies::Dependencies;
use crate::runner::compile::rustc::{Compiled, OUT};
use crate::runner::compile::{Harness, TestCrate};

/// Inside the tests' folder, where the student's code cannot read it.
const FOLDER: &str = "twin";
/// It costs about one build, so a builder that has only a few to do goes without.
const BUILDS_WITHOUT: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Twin {
    NotYet { builds: usize },
    Ready,
    Never,
}

impl Twin {
    pub(super) const NOT_YET: Twin = Twin::NotYet { builds: 0 };
}

impl Builder {
    /// Counts a build, and makes the twin once there have been enough.
    pub(super) fn prepare_twin(&mut self, plan: &Plan, dependencies: &Dependencies) -> Result<()> {
        if let Twin::NotYet { builds } = self.twin {
            self.twin = if builds < BUILDS_WITHOUT || plan.tests.len() <= 2 {
                Twin::NotYet { builds: builds + 1 }
            } else {
                self.build_twin(plan, dependencies)?
            };
        }
        Ok(())
    }

    /// Whether the tests compiled with the twin's help. If not, they are compiled without it, so that
    /// it can have no part in a refusal.
    pub(super) fn compile_with_twin(
        &mut self,
        tests: &TestCrate,
        dependencies: &Dependencies,
        flags: &[String],
    ) -> Result<bool> {
        if self.twin != Twin::Ready || tests.harness != Harness::Probe {
            return Ok(false);
        }
        let mut tests = tests.clone();
        tests
            .files
            .entry(TEST_ROOT.into())
            .or_default()
            .push_str("extern crate twin;\n");
        let more = [
            format!("--extern=twin={FOLDER}/libtwin.rlib"),
            format!("-Ldependency={FOLDER}"),
        ];
        let compiled =
            self.compile_tests("rules", &tests, dependencies, &[flags, &more].concat())?;
        Ok(matches!(compiled, Compiled::Fine(_)))
    }

    fn build_twin(&mut self, plan: &Plan, dependencies: &Dependencies) -> Result<Twin> {
        let course_files = std::sync::Arc::clone(&self.course_files);
        let files = course_files
            .course
            .exercises
            .iter()
            .flat_map(|it| course_files.suite.test_files(&it.name, true));
        let tests = TestCrate::new(
            &course_files.suite,
            &files.collect::<Vec<_>>(),
            &plan.services,
        )?;
        if tests.harness != Harness::Probe {
            return Ok(Twin::Never);
        }
        let compiler = Command::new(&self.tools.toolchain.rustc);
        let stubs = self.compile_code(
            compiler,
            &course_files.stubs,
            dependencies,
            &["-Cmetadata=twin".into()],
        )?;
        let twin =
            self.compile_tests("twin", &tests, dependencies, &["--crate-type=lib".into()])?;
        if !matches!((stubs, twin), (Compiled::Fine(_), Compiled::Fine(_))) {
            return Ok(Twin::Never);
        }
        let root = &self.slot.root;
        let folder = root.join(TESTS).join(FOLDER);
        files::make_folder(&folder)?;
        for (step, name) in [
            (CODE, format!("lib{EXERCISES}.rlib")),
            (TESTS, "libtwin.rlib".into()),
        ] {
            fs::rename(root.join(step).join(OUT).join(&name), folder.join(name))?;
        }
        Ok(Twin::Ready)
    }
}
