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
use super::program::{FIRST_SEED, Program, Surroundings};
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
    /// The user's own code. It is built in the course's `target`, in a folder that cargo does not use.
    User,
    /// The course's code, which is trusted.
    Course,
    /// Submitted code, which is built in this sandbox. Nothing may pass from one student's build to the next, so there
    /// is no incremental cache.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    Class(Sandbox),
}

/// Builds programs, one at a time, in a folder that is locked for it.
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

    /// Builds the shared library from `work`, with the tests in `files` and with `drivers`. The inner error is the
    /// fault of the code, and the outer one never is.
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

    /// Finds out whether the machine is at fault, by building the stubs, which must always compile. If they do not, it
    /// rebuilds the dependencies and tries once more. Returns dependencies that work.
    fn check_tools(&self, harness: Harness) -> Result<Dependencies> {
        self.dir.ensure_room()?;
        let (stubs, tests) = (
            &self.tools.course_files.library_stubs(),
            TestCrate::empty(harness),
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

    /// Compiles the code and then the tests. `cache` is the folder of the incremental cache, if one is to be used.
    fn compile(
        &self,
        work: &Work,
        tests: &TestCrate,
        dependencies: &Dependencies,
        cache: Option<String>,
    ) -> Result<Result<Program, CompileErrors>> {
        // A build without a cache is mostly for a class, where every core has a submission of its own.
        let flag = cache.map_or("-Ccodegen-units=1".into(), |cache| {
            format!("-Cincremental={cache}")
        });
        let mut warnings = Vec::new();
        for which in [Crate::Code, Crate::Tests] {
            let mut compiler = Command::new(&self.tools.toolchain.rustc);
            compiler.arg(&flag);
            // Only the user's own code needs warnings. Turning them off just saves time, and changes no verdict: a
            // `#![deny(warnings)]` in the code overrides it.
            if (self.owner, which) != (Owner::User, Crate::Code) {
                compiler.arg("-Awarnings");
            }
            let diagnostics = match which {
                Crate::Code => {
                    compiler.args(CROSS_FILE_LINTS.map(|lint| format!("--force-warn={lint}")));
                    self.compile_code(compiler, work, dependencies)?
                }
                Crate::Tests => self.compile_tests(compiler, tests, dependencies)?,
            };
            if diagnostics.iter().any(|it| it.is_error) {
                return Ok(Err(CompileErrors {
                    failed_crate: which,
                    errors: diagnostics,
                }));
            }
            warnings.extend(diagnostics);
        }
        let (step, surroundings) = self.step_and_surroundings(tests);
        let program = self.install_program(step, surroundings)?;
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
        let (step, surroundings) = self.step_and_surroundings(tests);
        let folder = self.dir.write(step, "tests", &tests.files)?;
        files::write_tree(&folder, &surroundings.files)?;
        files::make_folder(&folder.join(&surroundings.folder))?;
        let code = self.dir.root.join(CODE);
        rustc::set_up(&mut compiler, &folder, dependencies, Crate::Tests);
        compiler.envs(surroundings.variables);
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
        // Without this flag, the linker would copy the standard library's debug information into the program.
        compiler.args(cfg!(target_os = "linux").then_some("-Cstrip=symbols"));
    }

    /// Runs `compiler` in this builder's sandbox. It may write to the folder `write`, and read `read`, the toolchain
    /// and the dependencies. Returns what [`rustc::run`] does.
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

    /// Whether a package is built incrementally. That is only for the user, who builds much the same code again and
    /// again.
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
    fn install_program(&self, step: &str, surroundings: Surroundings) -> Result<Program> {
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
        self.program_with(path, access, surroundings)
    }

    /// The program at `path`, ready to run with `access` and the limits of the course.
    pub(super) fn program_with(
        &self,
        path: PathBuf,
        access: Access,
        surroundings: Surroundings,
    ) -> Result<Program> {
        Ok(Program {
            path,
            surroundings,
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

    /// The name of the folder in which `tests` are compiled, and what they find around them when they run. Tests with
    /// data are compiled where they will run, so that `CARGO_MANIFEST_DIR` is true both times.
    fn step_and_surroundings(&self, tests: &TestCrate) -> (&'static str, Surroundings) {
        if tests.data.is_empty() {
            return (TESTS, Surroundings::default());
        }
        let folder = self.dir.root.join(SCRATCH).join(EXERCISES);
        let surroundings = Surroundings {
            files: tests.data.clone(),
            folder: EXERCISES.into(),
            variables: vec![("CARGO_MANIFEST_DIR".into(), folder.display().to_string())],
            ..Surroundings::default()
        };
        (SCRATCH, surroundings)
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
