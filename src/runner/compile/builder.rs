//! Building a test program, and telling an error in the code from a fault of the machine.

mod unit_tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::build_dir::{BuildDir, CODE, PROGRAM, SCRATCH, TESTS};
use super::dependencies::Dependencies;
use super::diagnostics::{CompileErrors, Crate, Diagnostic};
use super::linker;
use super::program::{FIRST_SEED, Program, Setting};
use super::rustc::{self, OUT};
use super::test_crate::{Harness, TestCrate};
use super::tools::Tools;
use crate::course::{Driver, EXERCISES, SOLUTIONS, TEST_ROOT, TestFile, Work, with_paths_in};
use crate::sandbox::{Access, Cancel, Rights, Role, Sandbox};
use crate::{files, text};

/// Whether these lints fire depends on which other files are in the build, so they are never errors,
/// even under a student's `#![deny(warnings)]`. `--cap-lints` would also silence real errors, such as
/// a certain overflow.
const CROSS_FILE_LINTS: [&str; 6] = [
    "dead_code",
    "unused_imports",
    "unused_macros",
    "unused_macro_rules",
    "unreachable_pub",
    "unfulfilled_lint_expectations",
];

/// Whose code a builder compiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// It is built in the course's `target`, in a folder that cargo does not use.
    User,
    /// Its code is trusted.
    Course,
    /// Nothing may pass from one student's build to the next, so there is no incremental cache.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    Class(Sandbox),
}

pub struct Builder {
    pub tools: Arc<Tools>,
    pub cancel: Cancel,
    /// See [`Program::seed`].
    pub seed: u64,
    owner: Owner,
    pub(super) dir: Arc<BuildDir>,
}

impl Builder {
    pub fn new(tools: &Arc<Tools>, owner: Owner) -> Result<Builder> {
        let in_cache = |name| BuildDir::take(&tools.cache.join(name));
        let target = tools.course_files.course.root.join("target");
        let dir = match owner {
            Owner::User => BuildDir::take(&target.join("patience")).or_else(|_| in_cache("own"))?,
            Owner::Course => in_cache("reference")?,
            Owner::Class(_) => in_cache("grading").and_then(|dir| dir.clear().map(|()| dir))?,
        };
        Ok(Builder {
            tools: Arc::clone(tools),
            cancel: Cancel::default(),
            seed: FIRST_SEED,
            owner,
            dir: Arc::new(dir),
        })
    }

    /// A folder for small files that builders of this kind share.
    pub fn shared_folder(&self) -> &Path {
        self.dir.root.parent().unwrap_or(&self.dir.root)
    }

    /// The inner error is in the code. The outer one never is.
    ///
    /// An exercise that is not in `work` is left out of the crate, unless other code names it.
    pub fn build(
        &mut self,
        work: &Work,
        files: &[TestFile],
        drivers: &[Driver],
    ) -> Result<Result<Program, CompileErrors>> {
        let tests = TestCrate::new(&self.tools.course_files.suite, files, drivers)?;
        let dependencies = Dependencies::provide(&self.tools, tests.harness)?;
        let cache = self.incremental_cache(work, files, &dependencies);
        match self.compile(work, &tests, &dependencies, cache)? {
            Err(failed) if failed.errors.iter().any(|error| error.may_be_the_machine) => {
                self.dir.clear()?;
                let dependencies = self.check_tools(tests.harness)?;
                self.compile(work, &tests, &dependencies, None)
            }
            built => Ok(built),
        }
    }

    /// Builds `drivers` on code that is the course's own, so that any compile error is the course's.
    pub fn build_course_code(&mut self, work: &Work, drivers: &[Driver]) -> Result<Program> {
        self.build(work, &[], drivers)?.map_err(|failed| {
            let error = with_paths_in(SOLUTIONS, &failed.errors[0].text);
            anyhow!("the course's own code does not compile. Correct this:\n{error}")
        })
    }

    /// The folder of the incremental cache for a build. A cache holds only the last build, so each
    /// exercise has its own, and builds of several exercises share one.
    fn incremental_cache(
        &self,
        work: &Work,
        tests: &[TestFile],
        dependencies: &Dependencies,
    ) -> Option<String> {
        let name = match (tests.first(), tests.last()) {
            (Some(first), Some(last)) if first.exercise == last.exercise => &first.exercise,
            (Some(_), _) => "several-exercises",
            _ if work.is_empty() => "drivers-alone",
            _ => "drivers",
        };
        (!self.is_for_a_class()).then(|| format!("incremental/{name}-{}", &dependencies.key[..8]))
    }

    /// Builds the stubs, which must always compile. If they do not, it rebuilds the dependencies.
    fn check_tools(&self, harness: Harness) -> Result<Dependencies> {
        self.dir.ensure_room()?;
        let (stubs, tests) = (
            &self.tools.course_files.library_stubs(),
            TestCrate::trial(harness),
        );
        let dependencies = Dependencies::provide(&self.tools, harness)?;
        match self.compile(stubs, &tests, &dependencies, None)? {
            Ok(_) => return Ok(dependencies),
            Err(failed) => linker::check_installed(&failed.errors[0].text)?,
        }
        let dependencies = Dependencies::rebuild(&self.tools, harness)?;
        if let Err(failed) = self.compile(stubs, &tests, &dependencies, None)? {
            bail!(
                "the compiler cannot build even the untouched stubs. Check that `cargo test` works \
                 here, and that the disk has room.{}\n{}",
                linker::advice(self.tools.toolchain.cc.as_deref()),
                text::excerpt(&failed.errors[0].text, 20)
            );
        }
        Ok(dependencies)
    }

    fn compile(
        &self,
        work: &Work,
        tests: &TestCrate,
        dependencies: &Dependencies,
        cache: Option<String>,
    ) -> Result<Result<Program, CompileErrors>> {
        // Without a cache a class is being graded, and every core has a submission of its own.
        let flag = cache.map_or("-Ccodegen-units=1".into(), |cache| {
            format!("-Cincremental={cache}")
        });
        let mut warnings = Vec::new();
        for failed_crate in [Crate::Code, Crate::Tests] {
            let mut compiler = Command::new(&self.tools.toolchain.rustc);
            compiler.arg(&flag);
            // This only saves time: a `#![deny(warnings)]` in the code overrides it.
            if (self.owner, failed_crate) != (Owner::User, Crate::Code) {
                compiler.arg("-Awarnings");
            }
            let errors = match failed_crate {
                Crate::Code => {
                    compiler.args(CROSS_FILE_LINTS.map(|lint| format!("--force-warn={lint}")));
                    self.compile_code(compiler, work, dependencies)?
                }
                Crate::Tests => self.compile_tests(compiler, tests, dependencies)?,
            };
            if errors.iter().any(|it| it.is_error) {
                return Ok(Err(CompileErrors {
                    failed_crate,
                    errors,
                }));
            }
            warnings.extend(errors);
        }
        let (step, setting) = self.place_of(tests);
        let program = self.install_program(step, setting)?;
        Ok(Ok(Program {
            warnings,
            is_unfolded: tests.harness == Harness::Probe,
            ..program
        }))
    }

    pub(super) fn compile_code(
        &self,
        mut compiler: Command,
        work: &Work,
        dependencies: &Dependencies,
    ) -> Result<Vec<Diagnostic>> {
        let sources = self.tools.course_files.crate_with_only(work);
        let folder = self.dir.write(CODE, EXERCISES, &sources)?;
        rustc::set_up(&mut compiler, &folder, dependencies, Crate::Code);
        compiler.args(["--crate-type=lib", "--crate-name", EXERCISES]);
        compiler.arg(Path::new(EXERCISES).join("src").join("lib.rs"));
        self.run_compiler(compiler, folder, None, dependencies)
    }

    fn compile_tests(
        &self,
        mut compiler: Command,
        tests: &TestCrate,
        dependencies: &Dependencies,
    ) -> Result<Vec<Diagnostic>> {
        let (step, setting) = self.place_of(tests);
        let folder = self.dir.write(step, "tests", &tests.files)?;
        files::write_tree(&folder, &setting.files)?;
        files::make_folder(&folder.join(&setting.folder))?;
        let code = self.dir.root.join(CODE);
        rustc::set_up(&mut compiler, &folder, dependencies, Crate::Tests);
        compiler.envs(setting.variables);
        let library = code.join(OUT).join(format!("lib{EXERCISES}.rlib"));
        rustc::add_crate(&mut compiler, EXERCISES, &library);
        compiler.arg(match tests.harness {
            Harness::Standard => "--test",
            // This drops only the standard library's checks of its own unsafe code. Unfolded tests
            // have no debug assertions, and the student's are compiled already.
            Harness::Probe => "-Cdebug-assertions=off",
        });
        self.set_up_linking(&mut compiler);
        compiler.args(["--crate-name=rules", "--cap-lints=allow", TEST_ROOT]);
        self.run_compiler(compiler, folder, Some(code), dependencies)
    }

    fn set_up_linking(&self, compiler: &mut Command) {
        if let Some(cc) = &self.tools.toolchain.cc {
            linker::select(cc, compiler);
        }
        // Or else the linker would copy the standard library's debug information into the program.
        compiler.args(cfg!(target_os = "linux").then_some("-Cstrip=symbols"));
    }

    fn run_compiler(
        &self,
        compiler: Command,
        write: PathBuf,
        read: Option<PathBuf>,
        dependencies: &Dependencies,
    ) -> Result<Vec<Diagnostic>> {
        files::remove_folder(&write.join(OUT))?;
        files::make_folder(&write.join(OUT))?;
        let mut public = self.tools.toolchain.folders();
        public.push(dependencies.folder.clone());
        let policy = self.sandbox().policy(&Access {
            role: Role::Compiler,
            public,
            read: Vec::from_iter(read),
            write: vec![write],
        })?;
        let limits = &self.tools.course_files.course.limits;
        let code = self.dir.root.join(CODE);
        rustc::run(compiler, &policy, limits, &self.cancel, &code)
    }

    pub(super) fn is_for_a_class(&self) -> bool {
        matches!(self.owner, Owner::Class(_))
    }

    /// Whether it builds much the same package again and again.
    pub(super) fn is_incremental(&self) -> bool {
        self.owner == Owner::User
    }

    pub(super) fn sandbox(&self) -> Sandbox {
        match self.owner {
            Owner::User | Owner::Course => Sandbox::Open,
            Owner::Class(sandbox) => sandbox,
        }
    }

    /// Moves the program away from the tests' sources, which it must not read.
    fn install_program(&self, step: &str, setting: Setting) -> Result<Program> {
        let name = format!("rules{}", std::env::consts::EXE_SUFFIX);
        let path = self.dir.empty_folder(PROGRAM)?.join(&name);
        fs::rename(self.dir.root.join(step).join(OUT).join(name), &path)
            .with_context(|| format!("cannot write {}", path.display()))?;
        let access = Access {
            role: Role::Test(Rights::default()),
            public: Vec::new(),
            read: vec![self.dir.root.join(PROGRAM)],
            write: vec![self.dir.empty_folder(SCRATCH)?],
        };
        self.program_with(path, access, setting)
    }

    pub(super) fn program_with(
        &self,
        path: PathBuf,
        access: Access,
        setting: Setting,
    ) -> Result<Program> {
        Ok(Program {
            path,
            setting,
            policy: self.sandbox().policy(&access)?,
            limits: self.tools.course_files.course.limits,
            cancel: self.cancel.clone(),
            warnings: Vec::new(),
            sandbox: self.sandbox(),
            access,
            is_unfolded: false,
            seed: self.seed,
            _dir: Arc::clone(&self.dir),
        })
    }

    /// Tests with data are compiled where they will run, so that `CARGO_MANIFEST_DIR` is true both times.
    fn place_of(&self, tests: &TestCrate) -> (&'static str, Setting) {
        if tests.data.is_empty() {
            return (TESTS, Setting::default());
        }
        let folder = self.dir.root.join(SCRATCH).join(EXERCISES);
        let setting = Setting {
            files: tests.data.clone(),
            folder: EXERCISES.into(),
            variables: vec![("CARGO_MANIFEST_DIR".into(), folder.display().to_string())],
            ..Setting::default()
        };
        (SCRATCH, setting)
    }
}

/// Students' code must not stay behind in the cache.
impl Drop for Builder {
    fn drop(&mut self) {
        if let Owner::Class(_) = self.owner {
            let _ = self.dir.clear();
        }
    }
}
