//! Building an exercise that is a package. cargo does it, offline and confined.
//!
//! Every build takes place in the folder that the tests later run in, so that `CARGO_MANIFEST_DIR` is
//! true both times. The student's code is compiled before any hidden test is put there.

mod folders;
mod plan;
mod prepared;
mod registries;
mod sources;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::build_dir::SCRATCH;
use super::builder::Builder;
use super::cargo_message::{CargoMessage, Target};
use super::diagnostics::{CompileErrors, Crate, Diagnostic};
use super::program::{Program, Surroundings};
use super::{linker, rustc, trusted_cargo};
use crate::course::package::{Package, is_hidden};
use crate::course::{EXERCISES, Exercise, Work};
use crate::sandbox::{Access, Rights, Role};
use crate::text;
use folders::Folders;
pub use plan::{NO_TESTS, Plan};
use prepared::Prepared;
use sources::Sources;
pub use sources::crate_and_test_of;

/// The most builds that are tried for one crate, as broken tests are taken out of it. The compiler finds errors in
/// stages, and each stage may take a few builds.
const MAX_BUILDS: usize = 12;

/// A package after its build. The keys of each map are crates' root files, relative to the package.
pub struct PackageBuild<'a> {
    builder: &'a Builder,
    exercise: &'a Exercise,
    package: &'a Package,
    folders: Folders,
    prepared: Prepared,
    sources: Sources,
    tests: BTreeMap<String, PathBuf>,
    programs: BTreeMap<String, PathBuf>,
    has_library: bool,
    /// Whether the library and all the programs are built.
    has_code: bool,
    /// The errors of each crate. A crate of tests that has errors may still have been built, without the tests that
    /// they concern.
    pub errors: BTreeMap<String, CompileErrors>,
    /// The errors of the first program that did not compile. Such a program is replaced by one that fails whatever test
    /// starts it.
    pub program_errors: Option<CompileErrors>,
    pub warnings: Vec<Diagnostic>,
}

impl Builder {
    /// The crates of a package that can have tests, as cargo names them.
    pub fn targets(&self, exercise: &Exercise) -> Result<Vec<Target>> {
        Ok(Prepared::provide(self, &Folders::of(self, exercise)?, exercise)?.targets)
    }

    /// The lines in which rustdoc names the doc tests of the course's own `code`, or `None` if the code does not
    /// compile. rustdoc is asked because it knows which items a `cfg` leaves out.
    pub fn list_doc_tests(&self, exercise: &Exercise, code: &Work) -> Result<Option<String>> {
        let build = self.build_package(exercise, code, &Plan::code_only())?;
        if build.all_errors().next().is_some() {
            return Ok(None);
        }
        let mut cargo = build.folders.cargo(self)?;
        let rustdoc = self.tools.toolchain.installed("rustdoc");
        cargo.envs(rustdoc.map(|it| ("RUSTDOC", it)));
        cargo.args(["--doc", "--", "--list"]);
        trusted_cargo::run(
            cargo,
            "the list of doc tests",
            &build.folders.scratch,
            &self.tools,
        )
        .map(Some)
    }

    /// Builds `plan` from `work`. Compile errors are kept in the result, so an `Err` is never the fault of the code in
    /// `work`. If the machine may be the cause of an error, an empty copy of the package is built to find out.
    pub fn build_package<'a>(
        &'a self,
        exercise: &'a Exercise,
        work: &Work,
        plan: &Plan,
    ) -> Result<PackageBuild<'a>> {
        let attempt = |work: &Work, plan: &Plan| PackageBuild::run(self, exercise, work, plan);
        let build = attempt(work, plan)?;
        if !build.all_errors().any(|it| it.may_be_the_machine) {
            return Ok(build);
        }
        self.dir.ensure_room()?;
        let trial = Plan::code_only();
        let empty = sources::empty_work(&self.tools.course_files, exercise);
        if attempt(&empty, &trial)?.all_errors().next().is_some() {
            build.folders.discard()?;
            if let Some(error) = attempt(&empty, &trial)?.all_errors().next() {
                linker::check_installed(&error.text)?;
                bail!(
                    "cargo cannot build even an empty copy of {}. Check that `cargo test` works here, \
                     and that the disk has room.{}\n{}",
                    exercise.name,
                    linker::advice(self.tools.toolchain.cc.as_deref()),
                    text::excerpt(&error.text, 30)
                );
            }
        }
        attempt(work, plan)
    }
}

impl<'a> PackageBuild<'a> {
    /// Builds the visible tests, then any code that they did not need, and the hidden tests last.
    fn run(builder: &'a Builder, exercise: &'a Exercise, work: &Work, plan: &Plan) -> Result<Self> {
        let (course_files, folders) =
            (&builder.tools.course_files, Folders::of(builder, exercise)?);
        let prepared = Prepared::provide(builder, &folders, exercise)?;
        prepared.reset_target(&folders, builder.is_incremental())?;
        let mut build = PackageBuild {
            sources: Sources::new(course_files, exercise, work, plan, &prepared.targets),
            package: &course_files.packages[&exercise.name],
            builder,
            exercise,
            folders,
            prepared,
            tests: BTreeMap::new(),
            programs: BTreeMap::new(),
            has_library: false,
            has_code: false,
            errors: BTreeMap::new(),
            program_errors: None,
            warnings: Vec::new(),
        };
        let (hidden, mut visible): (Vec<_>, Vec<_>) =
            plan.roots.iter().cloned().partition(|it| is_hidden(it));
        visible.retain(|it| it != NO_TESTS);
        let needs_code = visible.len() < plan.roots.len();
        let mut fatal = build.build_crates(visible, plan, false)?;
        if fatal.is_none() && needs_code && !build.has_code {
            fatal = build.build_crates(vec![NO_TESTS.into()], plan, false)?;
        }
        if fatal.is_none() {
            fatal = build.build_crates(hidden, plan, true)?;
        }
        for root in plan
            .roots
            .iter()
            .filter(|it| !build.tests.contains_key(*it))
        {
            build
                .errors
                .extend(fatal.clone().map(|failed| (root.clone(), failed)));
        }
        Ok(build)
    }

    /// Builds the crate at each root in `wanted`, and again without any test that does not compile. Returns the errors
    /// that stop them all, if there are any.
    fn build_crates(
        &mut self,
        mut wanted: Vec<String>,
        plan: &Plan,
        with_hidden: bool,
    ) -> Result<Option<CompileErrors>> {
        let mut builds = BTreeMap::<String, usize>::new();
        while !wanted.is_empty() {
            let failures = self.run_cargo(&wanted, plan, with_hidden)?;
            if failures.is_empty() {
                // For a test in `src`, cargo builds only the crate that it is in.
                self.has_code |= wanted.iter().any(|it| !it.starts_with("src/"));
                break;
            }
            for (target, errors) in failures {
                let (root, is_program) = (&target.root, target.is("bin"));
                let count = builds
                    .entry(root.clone())
                    .and_modify(|it| *it += 1)
                    .or_insert(1);
                let is_isolated = *count < MAX_BUILDS && self.sources.isolate(&target, &errors);
                let is_code = !is_isolated && !target.is("test");
                let failed_crate = if is_code { Crate::Code } else { Crate::Tests };
                let failed = CompileErrors {
                    failed_crate,
                    errors,
                };
                if is_code && is_program && self.sources.replace_program(root) {
                    self.program_errors.get_or_insert(failed.clone());
                } else if is_code
                    && !(self.has_library && target.is_library() && wanted.contains(root))
                {
                    return Ok(Some(failed));
                }
                wanted.retain(|other| is_isolated || other != root);
                // Only the first errors of a crate are kept, as later ones may come from taking tests out.
                self.errors.entry(root.clone()).or_insert(failed);
            }
        }
        Ok(None)
    }

    /// Runs cargo once, and notes the programs and the warnings that it reports. Returns the errors of each crate that
    /// does not compile.
    fn run_cargo(
        &mut self,
        wanted: &[String],
        plan: &Plan,
        with_hidden: bool,
    ) -> Result<BTreeMap<Target, Vec<Diagnostic>>> {
        let (builder, folders) = (self.builder, &self.folders);
        let manifest = folders.manifest(
            self.package,
            self.sources.added_tests(),
            with_hidden,
            builder.is_incremental(),
        )?;
        folders.write_package(&self.sources.files, manifest, &self.prepared.lock, |path| {
            with_hidden || !self.package.is_hidden(path)
        })?;
        let mut cargo = folders.cargo(builder)?;
        cargo.arg("--no-run").envs(plan.linter_variables.clone());
        let jobs = if builder.is_for_a_class() {
            1
        } else {
            crate::parallel::all_cores()
        };
        cargo.arg(format!("--jobs={jobs}"));
        let targets = self
            .prepared
            .targets
            .iter()
            .chain(self.sources.added_tests());
        for target in targets.filter(|it| wanted.contains(&it.root)) {
            cargo.args(target.arguments());
        }
        let policy = builder.sandbox().policy(&Access {
            role: Role::Compiler,
            public: [builder.tools.toolchain.folders(), folders.inputs.clone()].concat(),
            read: Vec::new(),
            write: vec![folders.scratch.clone(), folders.target.clone()],
        })?;
        // The limits are for one run of the compiler, and cargo starts one for each crate.
        let mut limits = builder.tools.course_files.course.limits;
        limits.compile_seconds *= (1 + wanted.len()) as f64;
        limits.compile_memory_mb *= jobs as u64;
        let (output, status) = rustc::output_of(cargo, &policy, &limits, &builder.cancel)?;

        let mut failures = BTreeMap::<Target, Vec<Diagnostic>>::new();
        for message in CargoMessage::of_package(&output, &folders.package) {
            let said = message.diagnostic(&folders.scratch, &self.exercise.crate_in(EXERCISES));
            let target = message.target;
            let is_among =
                |all: &[Diagnostic], new: &Diagnostic| all.iter().any(|old| old.text == new.text);
            match (said, message.executable) {
                (Some(error), _) if error.is_error => {
                    let errors = failures.entry(target).or_default();
                    if !is_among(errors, &error) {
                        errors.push(error);
                    }
                }
                (Some(warning), _) if !is_among(&self.warnings, &warning) => {
                    self.warnings.push(warning)
                }
                (_, Some(path)) if message.profile.test => {
                    drop(self.tests.insert(target.root, path))
                }
                (_, Some(path)) => drop(self.programs.insert(target.root, path)),
                _ => self.has_library |= target.is_library() && !message.filenames.is_empty(),
            }
        }
        let errors = Vec::from_iter(failures.values().flatten().cloned());
        let errors = rustc::conclude(errors, &output, status, &folders.scratch)?;
        if status.is_none() || (failures.is_empty() && !errors.is_empty()) {
            failures = [(Target::default(), errors)].into();
        }
        Ok(failures)
    }

    pub fn all_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.errors
            .values()
            .chain(&self.program_errors)
            .flat_map(|it| &it.errors)
    }

    /// The crate of tests with this root, if it could be built.
    pub fn tests(&self, root: &str) -> Result<Option<Program>> {
        let path = self.tests.get(root);
        path.map(|path| self.program(path, is_hidden(root)))
            .transpose()
    }

    /// The program that case files are for.
    pub fn main_program(&self, with_hidden: bool) -> Result<Option<Program>> {
        let known = self.prepared.targets.iter().map(|it| it.root.clone());
        let mut roots = [format!("src/{}", self.exercise.file), "src/main.rs".into()]
            .into_iter()
            .chain(known);
        let path = roots.find_map(|root| self.programs.get(&root));
        path.map(|path| self.program(path, with_hidden)).transpose()
    }

    fn program(&self, path: &PathBuf, with_hidden: bool) -> Result<Program> {
        let (folders, folder) = (&self.folders, self.exercise.crate_in(EXERCISES));
        let in_course = |path: &str| format!("{folder}/{path}");
        let mut data = self.package.data(with_hidden);
        data.extend(
            self.sources
                .own
                .iter()
                .map(|(path, text)| (path.clone(), text.clone().into())),
        );
        let tests = self.sources.test_code(self.package);
        let surroundings = Surroundings {
            files: data
                .into_iter()
                .map(|(path, content)| (in_course(&path), content))
                .collect(),
            variables: self.prepared.variables(folders),
            test_code: tests
                .map(|(path, text)| (in_course(path), text.into()))
                .collect(),
            source_folder: in_course(""),
            folder: folder.clone(),
        };
        let access = Access {
            role: Role::Test(Rights {
                own_programs: self.package.has_program,
                ..self.exercise.rights()
            }),
            public: vec![folders.dependencies.clone()],
            // The test may not read the whole target folder, which has the hidden tests' programs and warnings.
            read: (self.programs.values().chain([path]).cloned())
                .chain(
                    [folders.target.join("debug").join("build")]
                        .into_iter()
                        .filter(|it| it.is_dir()),
                )
                .collect(),
            write: vec![
                self.builder.dir.empty_folder(SCRATCH)?,
                folders.temporary_folder()?,
            ],
        };
        self.builder
            .program_with(path.clone(), access, surroundings)
    }
}
