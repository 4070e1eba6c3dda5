//! Trying a new exercise in a course of its own, and finding the limits and the rights that it needs.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use toml::Value;

use super::import::Imported;
use super::inputs::Request;
use super::manifest;
use crate::author::{package_check, stub_check};
use crate::course::package::manifest::FILE;
use crate::course::{Course, CourseFiles, MANIFEST, SOLUTIONS, TEST_ROOT};
use crate::explain::course::lost_point;
use crate::runner::compile::{Builder, Owner, ShowWait, Toolchain, Tools};
use crate::runner::package_rules::NoRules;
use crate::runner::{ExerciseVerdict, Scenario, Scope, TestedCode};
use crate::sandbox::{Permission, Sandbox};
use crate::{files, text};

/// A student's right answer may be this many times slower than the reference.
const MARGIN: f64 = 4.0;
/// How long one test of the reference may take in the first run.
const FIRST_SECONDS: f64 = 20.0;
/// How long one test may take when a slow reference is run again with its code optimised.
const OPTIMISED_SECONDS: f64 = 150.0;

/// An exercise that is being tried, with the settings that have been found for it so far.
pub struct Candidate<'a> {
    course: &'a Course,
    /// The folder of the temporary course.
    pub folder: TempDir,
    request: &'a Request,
    pub imported: Imported,
    /// The time limit of each of its tests, in place of the course's.
    test_seconds: Option<f64>,
    allow: Vec<&'static str>,
    show_wait: ShowWait,
}

impl<'a> Candidate<'a> {
    pub fn new(
        course: &'a Course,
        request: &'a Request,
        imported: Imported,
        show_wait: ShowWait,
    ) -> Result<Candidate<'a>> {
        // The temporary course is inside the real one, so that the same cargo configuration applies, and the move is
        // a rename.
        let folder = TempDir::with_prefix_in(".add-", &course.root);
        Ok(Candidate {
            course,
            folder: folder.with_context(|| format!("cannot write in {}", course.root.display()))?,
            request,
            imported,
            test_seconds: None,
            allow: Vec::new(),
            show_wait,
        })
    }

    /// Changes the settings until the reference passes with room to spare, and says what it has changed.
    pub fn fit_the_reference(&mut self) -> Result<Vec<String>> {
        let (usual, mut notes) = (self.course.limits.test_seconds, Vec::new());
        let course_files = &self.tools()?.course_files;
        stub_check::refuse_slips(course_files, &[&course_files.course.exercises[0]])?;
        package_check::refuse_misplaced_tests(course_files, &course_files.course.exercises[0])?;
        self.test_seconds = Some(FIRST_SECONDS.max(usual));
        let mut verdict = match self.run_reference() {
            Err(error) if error.is::<NoRules>() && self.add_test_that_it_compiles()? => {
                notes.push("It has no test, so any code that compiles earns the points. A program must end with status 0.".into());
                self.run_reference()?
            }
            Err(error) => {
                let lint = newly_denied(&format!("{error:#}")).ok_or(error)?;
                let manifest = text::decode(&self.imported.files[FILE]);
                let manifest = manifest::tolerating(&manifest, &lint)?;
                self.imported.files.insert(FILE.into(), manifest.into());
                notes.push(format!("The reference is for an older Rust, so `{lint}` is only a warning in its Cargo.toml."));
                self.run_reference()?
            }
            Ok(verdict) => verdict,
        };
        // A refusal to start a program looks like a refusal to open a file, and the code may hide either. So try
        // whether allowing `processes` helps.
        if !verdict.passed()
            && !verdict.has_timed_out()
            && !self.allow.contains(&Permission::Processes.word())
        {
            let before = self.allow.clone();
            self.allow.push(Permission::Processes.word());
            let again = self.run_reference()?;
            let is_steady = !verdict.rules.iter().any(|it| it.is_unsteady);
            match is_steady && again.rules_passed() > verdict.rules_passed() {
                true => verdict = again,
                false => self.allow = before,
            }
        }
        if slowest_seconds(&verdict) > usual {
            let plain = self.imported.files[FILE].clone();
            if let Some(optimised) = manifest::optimised(&text::decode(&plain))? {
                self.imported.files.insert(FILE.into(), optimised.into());
            }
            self.test_seconds = Some(OPTIMISED_SECONDS.max(usual));
            let again = self.run_reference()?;
            // Keep the optimisation only if it helps much. A test that mostly waits gains nothing, and each build
            // would take longer.
            let helps_much = slowest_seconds(&again) < slowest_seconds(&verdict) / 2.0;
            match helps_much || verdict.has_timed_out() {
                true => verdict = again,
                false => drop(self.imported.files.insert(FILE.into(), plain)),
            }
        }
        if let Some(why) = lost_point(&verdict, SOLUTIONS) {
            bail!("Its reference would lose points.\n{why}");
        }
        let mut seconds = usual;
        while seconds < MARGIN * slowest_seconds(&verdict) {
            seconds *= 2.0;
        }
        self.test_seconds = Some(seconds.min(MARGIN * OPTIMISED_SECONDS)).filter(|it| *it > usual);
        let slow = |seconds| format!("The reference is slow, so each test gets {seconds} seconds.");
        notes.extend(self.test_seconds.map(slow));
        let allowed = |right| format!("The reference needs `{right}`, so that is in its `allow`.");
        notes.extend(self.allow.iter().map(allowed));
        Ok(notes)
    }

    /// Tests the reference. If the sandbox refuses it the network or processes, that is allowed and it is tested
    /// again.
    fn run_reference(&mut self) -> Result<ExerciseVerdict> {
        loop {
            let verdict = self.run(&self.tools()?, TestedCode::Reference, Scope::Repeated)?;
            let refusals = verdict.failures().flat_map(|(_, _, it)| &it.refusal);
            let mut needed = BTreeSet::from_iter(
                refusals
                    .filter_map(|it| it.allowed_by)
                    .map(Permission::word),
            );
            needed.retain(|word| !self.allow.contains(word));
            if needed.is_empty() {
                return Ok(verdict);
            }
            self.allow.extend(needed);
            self.allow.sort();
        }
    }

    /// Adds a test that only asks the crate to compile, or its program to end with status 0. Returns whether such a
    /// test makes sense: the author must have written a stub, which is then one to get working, and must not have
    /// chosen tests with `--tests`.
    fn add_test_that_it_compiles(&mut self) -> Result<bool> {
        let package = &self.tools()?.course_files.packages[&self.imported.name];
        let (path, text) = match package.has_program {
            true => ("tests/compiles_and_runs.status", "0\n"),
            false => (
                "tests/compiles.rs",
                "/// The library compiles.\n#[test]\nfn it_compiles() {}\n",
            ),
        };
        self.imported.files.insert(path.into(), text.into());
        Ok(package.has_written_stub && self.request.tests.is_none())
    }

    /// Writes the temporary course with the present settings, and loads it.
    pub fn tools(&self) -> Result<Arc<Tools>> {
        let manifest = format!("format = 1\ntitle = \"\"\n{}", self.entry());
        let folder = self.folder.path();
        files::write_file(&folder.join(MANIFEST), manifest.as_bytes())?;
        for path in [TEST_ROOT, "solutions/src/lib.rs", "solutions/Cargo.toml"] {
            files::write_file(&folder.join(path), b"")?;
        }
        let package = folder.join(SOLUTIONS).join(&self.imported.name);
        files::write_tree(&package, &self.imported.files)?;
        let course = Course {
            limits: self.course.limits,
            ..Course::load(folder)?
        };
        let course_files = CourseFiles::load(course)?;
        let toolchain = Toolchain::find(&self.course.root)?;
        Tools::new(Arc::new(course_files), toolchain, self.show_wait.clone())
    }

    /// Tests `code`. It is confined where that is possible, so that a test which the sandbox stops is found now.
    pub fn run(
        &self,
        tools: &Arc<Tools>,
        code: TestedCode,
        scope: Scope,
    ) -> Result<ExerciseVerdict> {
        let exercise = &tools.course_files.course.exercises[0];
        let can_confine = Sandbox::Landlock.check(&[]).is_ok()
            && Sandbox::Landlock.check_rights(exercise.rights()).is_ok();
        let sandbox = match can_confine {
            true => Sandbox::Landlock,
            false => Sandbox::Open,
        };
        let scenario = Scenario::new(&tools.course_files, &[exercise], code, scope);
        let mut builder = Builder::new(tools, Owner::Class(sandbox))?;
        Ok(scenario.run(&mut builder)?.remove(0))
    }

    /// The exercise's entry in `course.toml`.
    pub fn entry(&self) -> String {
        let (imported, mut entry) = (&self.imported, String::from("\n[[exercise]]\n"));
        let unless_empty = |list: Value| (list != Value::Array(Vec::new())).then_some(list);
        for (key, value) in [
            ("name", Some(imported.name.clone().into())),
            ("file", Some(imported.file.clone().into())),
            ("package", Some(true.into())),
            ("given", Some(imported.given.clone().into())),
            ("hand_out", unless_empty(imported.hand_out.clone().into())),
            ("tests", self.request.tests.clone().map(Value::from)),
            ("allow", unless_empty(self.allow.clone().into())),
            ("test_seconds", self.test_seconds.map(Value::from)),
        ] {
            entry.extend(value.map(|value| format!("{key} = {value}\n")));
        }
        format!("{entry}points = {}\n", self.request.points)
    }
}

/// The lint for which this Rust refuses code that an earlier one accepted, if `errors` name one.
fn newly_denied(errors: &str) -> Option<String> {
    let (_, after) = errors.split_once("previously accepted by the compiler")?;
    Some(after.split_once("`#[deny(")?.1.split_once(')')?.0.into())
}

fn slowest_seconds(verdict: &ExerciseVerdict) -> f64 {
    let seconds = verdict.rules.iter().map(|rule| rule.seconds);
    seconds.fold(0.0, f64::max)
}
