//! Building an exercise that is a package, crate by crate as `cargo test` would.
//!
//! Every step takes place in one folder, so that `CARGO_MANIFEST_DIR` is true at compile time and at
//! run time. Before each, the folder is filled with just what that step may read.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::{Builder, CompileErrors, Crate, Diagnostic, Owner, Program, Setting};
use super::{CODE, OUT, PROGRAM, SCRATCH, linker, rustc};
use crate::course::package::cargo::Target;
use crate::course::package::{Package, is_hidden};
use crate::course::rust::unit_tests;
use crate::course::{BinaryTree, EXERCISES, Exercise, Tree};
use crate::runner::compile::dependencies::{Dependencies, Requirements};
use crate::runner::compile::isolation;
use crate::sandbox::Rights;
use crate::{files, text};

/// The tests that `probe/bracket.rs` describes. Rust's harness runs tests in the order of their names.
pub const BRACKETS: [&str; 2] = ["A000::open", "\u{2a6d6}::close"];
/// The compiler finds errors in stages, and each stage may take a few builds.
const MAX_BUILDS: usize = 12;

/// A package whose code has compiled.
pub struct PackageBuild<'a> {
    builder: &'a Builder,
    exercise: &'a Exercise,
    package: &'a Package,
    source: &'a str,
    dependencies: Dependencies,
    pub warnings: Vec<Diagnostic>,
    /// Why a given program does not compile with the student's library.
    pub program_errors: Option<CompileErrors>,
}

/// One crate of tests. With errors, the program lacks the tests that they concern.
pub struct BuiltTests {
    pub program: Option<Program>,
    pub errors: Option<CompileErrors>,
}

impl Builder {
    /// Compiles the code of the package, with `source` as the student's file.
    pub fn build_package<'a>(
        &'a self,
        exercise: &'a Exercise,
        source: &'a str,
    ) -> Result<Result<PackageBuild<'a>, CompileErrors>> {
        let mut build = PackageBuild::new(self, exercise, source)?;
        let mut outcome = build.compile_code()?;
        if outcome.as_ref().is_err_and(may_be_the_machine) {
            build.dependencies = build.check_tools()?;
            outcome = build.compile_code()?;
        }
        Ok(outcome.map(|()| build))
    }

    pub(super) fn lint_package(
        &self,
        linter: Command,
        exercise: &Exercise,
        source: &str,
    ) -> Result<Vec<Diagnostic>> {
        let build = PackageBuild::new(self, exercise, source)?;
        let files = build.sources(false);
        build.compile(linter, build.package.own_target(), Crate::Code, &files)
    }
}

impl<'a> PackageBuild<'a> {
    fn new(builder: &'a Builder, exercise: &'a Exercise, source: &'a str) -> Result<Self> {
        let package = &builder.tools.course_files.packages[&exercise.name];
        let requirements = Requirements::of_package(package, &builder.tools.toolchain);
        Ok(PackageBuild {
            dependencies: builder.tools.provide(&requirements)?,
            builder,
            exercise,
            package,
            source,
            warnings: Vec::new(),
            program_errors: None,
        })
    }

    fn compile_code(&mut self) -> Result<Result<(), CompileErrors>> {
        let (dir, package) = (&self.builder.dir, self.package);
        let (programs, libraries) = (dir.empty_folder(PROGRAM)?, dir.folder(CODE)?.join(OUT));
        files::remove_folder(&libraries)?;
        let files = self.sources(false);
        for target in package.cargo.library.iter().chain(&package.cargo.programs) {
            let (is_own, is_library) = (target.path == package.root, self.is_library(target));
            let mut compiler = self.compiler();
            if !is_own || self.builder.owner != Owner::User {
                compiler.arg("-Awarnings");
            }
            let said = self.compile(compiler, target, Crate::Code, &files)?;
            match failure(Crate::Code, said) {
                Err(failed) if is_own || is_library || may_be_the_machine(&failed) => {
                    return Ok(Err(failed));
                }
                Err(failed) => self.program_errors = Some(failed),
                Ok(warnings) if is_library => {
                    self.warnings.extend(warnings);
                    self.keep(&library_file(target), &self.library_path(target))?;
                }
                Ok(warnings) => {
                    self.warnings.extend(warnings);
                    let to = programs.join(program_file(&target.name));
                    self.keep(&program_file(&target.crate_name()), &to)?;
                }
            }
        }
        Ok(Ok(()))
    }

    /// Builds one of [`Package::test_targets`]. What does not compile is taken out.
    pub fn tests(&self, target: &Target) -> Result<BuiltTests> {
        let (package, name) = (self.package, &self.exercise.name);
        let mut files = self.sources(is_hidden(&target.path));
        let mut tests = Tree::new();
        if target.path == package.root {
            let stub = &self.builder.tools.course_files.stubs[name];
            let source = unit_tests::insert(name, self.source, stub, &package.unit_tests);
            files.insert(self.in_course(&package.root), source.into());
            let in_src = |(file, text)| (self.in_course(&format!("src/{file}")), text);
            tests.extend(package.unit_tests.clone().into_iter().map(in_src));
        } else {
            let sources = package.test_sources();
            tests.extend(sources.map(|(path, text)| (self.in_course(path), text.into())));
            tests.retain(|path, _| files.contains_key(path));
        }
        let (mut all_errors, mut has_checked_tools) = (None::<CompileErrors>, false);
        for _ in 0..MAX_BUILDS {
            let mut files = files.clone();
            files.extend(
                tests
                    .iter()
                    .map(|(path, it)| (path.clone(), it.clone().into())),
            );
            let failed = match self.compile_tests(target, files)? {
                Ok(program) => {
                    return Ok(BuiltTests {
                        program: Some(program),
                        errors: all_errors,
                    });
                }
                Err(failed) => failed,
            };
            if may_be_the_machine(&failed) && !std::mem::replace(&mut has_checked_tools, true) {
                self.check_tools()?;
                continue;
            }
            let can_go_on = isolation::isolate(&mut tests, &failed.errors);
            // Later errors may be of our own making.
            all_errors.get_or_insert(failed);
            if !can_go_on {
                break;
            }
        }
        Ok(BuiltTests {
            program: None,
            errors: all_errors,
        })
    }

    /// The tests in the student's file, as they wrote them.
    pub fn own_tests(&self) -> Result<Result<Program, CompileErrors>> {
        self.compile_tests(self.package.own_target(), self.sources(false))
    }

    /// A crate of tests that is no part of the package. `root` is its text.
    #[cfg(feature = "instructor")]
    pub fn other_tests(&self, name: &str, root: &str) -> Result<Result<Program, CompileErrors>> {
        let (path, mut files) = (format!("tests/{name}.rs"), self.sources(false));
        files.insert(self.in_course(&path), root.into());
        let name = name.into();
        self.compile_tests(&Target { name, path }, files)
    }

    /// The program that case files are for, with `data` around it.
    pub fn main_program(&self, data: BinaryTree) -> Result<Program> {
        let (package, folder) = (self.package, self.builder.dir.root.join(PROGRAM));
        let mut programs = package.cargo.programs.iter();
        let own = programs.find(|it| it.path == package.root || it.path == "src/main.rs");
        let target = own.or(package.cargo.programs.first());
        let name = program_file(&target.context("there is no program")?.name);
        self.program(folder.join(name), Rights::default(), data)
    }

    fn compile_tests(
        &self,
        target: &Target,
        mut files: BinaryTree,
    ) -> Result<Result<Program, CompileErrors>> {
        let root = files.entry(self.in_course(&target.path)).or_default();
        root.extend(brackets().bytes());
        let mut compiler = self.compiler();
        compiler.args(["--test", "--cap-lints=allow"]);
        let said = self.compile(compiler, target, Crate::Tests, &files)?;
        if let Err(failed) = failure(Crate::Tests, said) {
            return Ok(Err(failed));
        }
        // assert_cmd looks for a program in the folder above `deps`.
        let folder = self.builder.dir.root.join(PROGRAM).join("deps");
        let path = folder.join(program_file("rules"));
        self.keep(&program_file(&target.crate_name()), &path)?;
        let role = Rights {
            own_programs: self.package.launches(target),
            ..Rights::default()
        };
        self.program(path, role, self.package.data(is_hidden(&target.path)))
            .map(Ok)
    }

    fn program(&self, path: PathBuf, role: Rights, data: BinaryTree) -> Result<Program> {
        let mut variables = self.variables();
        let scratch = self.builder.dir.root.join(SCRATCH).display().to_string();
        let settled = [
            ("INSTA_WORKSPACE_ROOT", &*scratch),
            ("INSTA_UPDATE", "no"),
            ("INSTA_FORCE_PASS", "0"),
            // The same code must always get the same mark.
            ("PROPTEST_RNG_SEED", "1"),
        ];
        variables.extend(settled.map(|(name, value)| (name.into(), value.into())));
        let in_course = |(path, bytes): (String, _)| (self.in_course(&path), bytes);
        let setting = Setting {
            files: data.into_iter().map(in_course).collect(),
            folder: self.in_course(""),
            variables,
        };
        self.builder.program(path, role, setting)
    }

    /// Fails unless a program can be built at all. It builds the dependencies again if that helps.
    fn check_tools(&self) -> Result<Dependencies> {
        let (tools, folder) = (&self.builder.tools, self.builder.dir.root.join(SCRATCH));
        self.builder.dir.ensure_room()?;
        let requirements = Requirements::of_package(self.package, &tools.toolchain);
        let mut errors = Vec::new();
        for _ in 0..2 {
            let dependencies = tools.provide(&requirements)?;
            let names = dependencies.for_tests.keys();
            let crates = String::from_iter(names.map(|name| format!("extern crate {name};")));
            let trial = Tree::from([("trial.rs".into(), crates + "fn main() {}")]);
            files::write_tree(&self.builder.dir.empty_folder(SCRATCH)?, &trial)?;
            let mut compiler = self.compiler();
            rustc::set_up(&mut compiler, &folder, &dependencies, Crate::Tests);
            self.select_linker(&mut compiler);
            compiler.args(["-Awarnings", "trial.rs"]);
            errors = (self.builder).run_compiler(compiler, folder.clone(), None, &dependencies)?;
            let Some(error) = errors.first() else {
                return Ok(dependencies);
            };
            linker::check_installed(&error.text)?;
            requirements.discard(&tools.cache);
        }
        bail!(
            "the compiler cannot build even an empty program. Check that `cargo test` works here, \
             and that the disk has room.{}\n{}",
            linker::advice(tools.toolchain.cc.as_deref()),
            text::excerpt(&errors[0].text, 20)
        )
    }

    fn compile(
        &self,
        mut compiler: Command,
        target: &Target,
        which: Crate,
        files: &BinaryTree,
    ) -> Result<Vec<Diagnostic>> {
        let (dir, cargo) = (&self.builder.dir, &self.package.cargo);
        let folder = dir.empty_folder(SCRATCH)?;
        files::write_tree(&folder, files)?;
        rustc::set_up_for(
            &cargo.edition,
            &mut compiler,
            &folder,
            &self.dependencies,
            which,
        );
        compiler.args(&cargo.flags).envs(self.variables());
        for feature in &cargo.features {
            compiler.arg(format!("--cfg=feature={feature:?}"));
        }
        let name = target.crate_name();
        compiler.args(["--crate-name", &name, &self.in_course(&target.path)]);
        compiler.env("CARGO_CRATE_NAME", name);
        if cargo.programs.contains(target) {
            compiler.env("CARGO_BIN_NAME", &target.name);
        }
        if self.is_library(target) && which == Crate::Code {
            compiler.arg("--crate-type=lib");
        } else {
            self.select_linker(&mut compiler);
        }
        let library = cargo.library.as_ref().filter(|it| *it != target);
        if let Some(library) = library {
            let path = self.library_path(library);
            rustc::add_crate(&mut compiler, &library.crate_name(), &path);
        }
        let read = library.map(|_| dir.root.join(CODE));
        let prefix = folder.join("").display().to_string();
        let mut said = (self.builder).run_compiler(compiler, folder, read, &self.dependencies)?;
        for diagnostic in &mut said {
            diagnostic.text = diagnostic.text.replace(&prefix, "");
        }
        Ok(said)
    }

    fn compiler(&self) -> Command {
        let mut compiler = Command::new(&self.builder.tools.toolchain.rustc);
        // When a class is graded, every core has a submission of its own.
        let is_for_class = matches!(self.builder.owner, Owner::Class(_));
        compiler.args(is_for_class.then_some("-Ccodegen-units=1"));
        compiler
    }

    fn select_linker(&self, compiler: &mut Command) {
        if let Some(cc) = &self.builder.tools.toolchain.cc {
            linker::select(cc, compiler);
        }
        compiler.args(cfg!(target_os = "linux").then_some("-Cstrip=symbols"));
    }

    /// What cargo sets for the compiler and for tests.
    fn variables(&self) -> Vec<(String, String)> {
        let (root, cargo) = (&self.builder.dir.root, &self.package.cargo);
        let folder = root.join(SCRATCH).join(EXERCISES).join(&self.exercise.name);
        let programs = cargo.programs.iter().map(|it| {
            let path = root.join(PROGRAM).join(program_file(&it.name));
            (format!("CARGO_BIN_EXE_{}", it.name), path)
        });
        let paths = programs.chain([
            ("CARGO_MANIFEST_PATH".into(), folder.join("Cargo.toml")),
            ("CARGO_MANIFEST_DIR".into(), folder),
            ("CARGO_TARGET_TMPDIR".into(), root.join(SCRATCH)),
        ]);
        let paths = paths.map(|(name, path)| (name, path.display().to_string()));
        paths.chain(cargo.variables.clone()).collect()
    }

    /// The package with the student's file in it, by paths relative to the course.
    fn sources(&self, with_hidden: bool) -> BinaryTree {
        let files = self.package.files.iter();
        let files = files.filter(|(path, _)| with_hidden || !is_hidden(path));
        let files = files.map(|(path, bytes)| (self.in_course(path), bytes.clone()));
        let own = (self.exercise.work_path(), self.source.into());
        files.chain([own]).collect()
    }

    /// Moves what the compiler has made out of the folder, which the next step empties.
    fn keep(&self, file: &str, to: &Path) -> Result<()> {
        to.parent().map_or(Ok(()), files::make_folder)?;
        let from = self.builder.dir.root.join(SCRATCH).join(OUT).join(file);
        fs::rename(from, to).with_context(|| format!("cannot write {}", to.display()))
    }

    fn in_course(&self, path: &str) -> String {
        format!("{EXERCISES}/{}/{path}", self.exercise.name)
    }

    fn is_library(&self, target: &Target) -> bool {
        self.package.cargo.library.as_ref() == Some(target)
    }

    fn library_path(&self, library: &Target) -> PathBuf {
        let folder = self.builder.dir.root.join(CODE).join(OUT);
        folder.join(library_file(library))
    }
}

fn library_file(library: &Target) -> String {
    format!("lib{}.rlib", library.crate_name())
}

fn program_file(name: &str) -> String {
    format!("{name}{EXE_SUFFIX}")
}

fn brackets() -> String {
    let tests = BRACKETS.iter().filter_map(|name| name.split_once("::"));
    let module = |(module, test)| {
        let call = format!("extern crate pretty_assertions as probe; probe::bracket::{test}()");
        format!("\nmod {module} {{ #[test] fn {test}() {{ {call} }} }}")
    };
    tests.map(module).collect()
}

fn failure(failed_crate: Crate, said: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, CompileErrors> {
    if !said.iter().any(|it| it.is_error) {
        return Ok(said);
    }
    Err(CompileErrors {
        failed_crate,
        errors: said,
    })
}

fn may_be_the_machine(failed: &CompileErrors) -> bool {
    failed.errors.iter().any(|error| error.may_be_the_machine)
}
