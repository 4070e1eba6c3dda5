//! Building a test program, and telling the code's faults from the machine's.

mod twin;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::dependencies::Dependencies;
use super::diagnostics::Diagnostic;
use super::rustc::{self, Compiled, OUT};
use super::slot::BuildDir;
use super::tools::Tools;
use crate::course::{CourseFiles, EXERCISES, Limits, TEST_ROOT, TestFile, Work};
use crate::runner::compile::{Harness, Service, TestCrate};
use crate::sandbox::{Access, Cancel, Policy, Role, Sandbox};
use crate::{files, text};
use twin::Twin;

/// The folders of a slot.
const CODE: &str = "code";
const TESTS: &str = "tests";
const PROGRAM: &str = "program";
const SCRATCH: &str = "scratch";
const FOLDERS: [&str; 4] = [CODE, TESTS, PROGRAM, SCRATCH];

/// What goes into a test program.
pub struct Plan<'a> {
    /// The exercises that are not in it are left out of the crate, as far as they can be.
    pub work: &'a Work,
    pub tests: Vec<TestFile>,
    pub services: Vec<Service>,
}

pub enum Built {
    Program(Program),
    Refused(Refusal),
}

/// A test program. It is good until its builder builds again.
pub struct Program {
    pub path: PathBuf,
    /// The one folder that it may write to.
    pub scratch: PathBuf,
    pub policy: Policy,
    pub limits: Limits,
    pub cancel: Cancel,
}

pub struct Refusal {
    pub stage: Stage,
    pub errors: Vec<Diagnostic>,
    is_doubtful: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Code,
    Tests,
}

/// What a build may reuse of earlier ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reuse {
    /// The compiler's incremental cache, as all the code is one person's.
    EarlierBuilds,
    /// Nothing passes between students. Even a cache made from the stubs costs more than it saves.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    Nothing,
}

pub struct Builder {
    pub course_files: Arc<CourseFiles>,
    pub tools: Arc<Tools>,
    pub cancel: Cancel,
    sandbox: Sandbox,
    slot: BuildDir,
    reuse: Reuse,
    twin: Twin,
}

impl Builder {
    /// For the user's own code. It keeps its work in the course's `target`, apart from cargo's.
    pub fn for_own_code(course_files: Arc<CourseFiles>, tools: Arc<Tools>) -> Result<Builder> {
        let in_course = BuildDir::take(&course_files.course.root.join("target").join("patience"));
        let slot = in_course.or_else(|_| BuildDir::take(&tools.cache.join("own")))?;
        Ok(Builder::new(
            course_files,
            tools,
            Sandbox::Open,
            slot,
            Reuse::EarlierBuilds,
        ))
    }

    /// For the reference alone.
    pub fn for_reference(course_files: Arc<CourseFiles>, tools: Arc<Tools>) -> Result<Builder> {
        let slot = BuildDir::take(&tools.cache.join("reference"))?;
        Ok(Builder::new(
            course_files,
            tools,
            Sandbox::Open,
            slot,
            Reuse::EarlierBuilds,
        ))
    }

    /// For one student's code after another's.
    #[cfg(feature = "instructor")]
    pub fn for_submissions(
        course_files: Arc<CourseFiles>,
        tools: Arc<Tools>,
        sandbox: Sandbox,
    ) -> Result<Builder> {
        let mut slot = BuildDir::take(&tools.cache.join("grading"))?;
        slot.clear(&FOLDERS)?;
        Ok(Builder::new(
            course_files,
            tools,
            sandbox,
            slot,
            Reuse::Nothing,
        ))
    }

    fn new(
        course_files: Arc<CourseFiles>,
        tools: Arc<Tools>,
        sandbox: Sandbox,
        slot: BuildDir,
        reuse: Reuse,
    ) -> Builder {
        let cancel = Cancel::default();
        Builder {
            course_files,
            tools,
            cancel,
            sandbox,
            slot,
            reuse,
            // The incremental cache does more for one person's saves.
            twin: if reuse == Reuse::Nothing {
                Twin::NOT_YET
            } else {
                Twin::Never
            },
        }
    }

    /// A folder for small files that builders of this kind share.
    pub fn shared_folder(&self) -> &Path {
        self.slot.root.parent().unwrap_or(&self.slot.root)
    }

    /// An `Err` is never the code's fault.
    pub fn build(&mut self, plan: &Plan) -> Result<Built> {
        let tests = TestCrate::new(&self.course_files.suite, &plan.tests, &plan.services)?;
        let dependencies = self.tools.dependencies(tests.harness)?;
        if tests.harness == Harness::Probe {
            self.prepare_twin(plan, &dependencies)?;
        }
        let cache = self.incremental_cache(plan, &dependencies);
        match self.compile(plan.work, &tests, &dependencies, cache)? {
            Built::Refused(refusal) if refusal.is_doubtful => {
                self.slot.clear(&FOLDERS)?;
                if self.twin == Twin::Ready {
                    self.twin = Twin::NOT_YET;
                }
                let dependencies = self.prove_tools(tests.harness)?;
                self.compile(plan.work, &tests, &dependencies, None)
            }
            built => Ok(built),
        }
    }

    /// What clippy, or without it the compiler, remarks on `work`.
    pub fn warnings(&mut self, work: &Work) -> Result<Vec<Diagnostic>> {
        let clippy = self.tools.toolchain.tool("clippy-driver");
        let has_clippy = Path::new(clippy.get_program()).is_absolute();
        let linter = if has_clippy {
            clippy
        } else {
            Command::new(&self.tools.toolchain.rustc)
        };
        let dependencies = self.tools.dependencies(Harness::Probe)?;
        match self.compile_code(linter, work, &dependencies, &["--emit=metadata".into()])? {
            Compiled::Fine(remarks) | Compiled::Errors(remarks) => Ok(remarks),
            Compiled::OutOfTime => Ok(Vec::new()),
        }
    }

    /// The folder, inside each step's, of the incremental cache for `plan`. A cache keeps only the last
    /// build, so each exercise has its own, and builds of several share one.
    fn incremental_cache(&self, plan: &Plan, dependencies: &Dependencies) -> Option<String> {
        let name = match (plan.tests.first(), plan.tests.last()) {
            (Some(first), Some(last)) if first.exercise == last.exercise => &first.exercise,
            (Some(_), _) => "several-exercises",
            _ => "games-only",
        };
        (self.reuse == Reuse::EarlierBuilds)
            .then(|| format!("incremental/{name}-{}", &dependencies.key[..8]))
    }

    /// Builds the stubs, which must always work, and rebuilds the dependencies if it does not.
    fn prove_tools(&mut self, harness: Harness) -> Result<Dependencies> {
        self.slot.ensure_room()?;
        let stubs = self.course_files.stubs.clone();
        let tests = TestCrate::trial(harness);
        let dependencies = self.tools.dependencies(harness)?;
        if let Built::Program(_) = self.compile(&stubs, &tests, &dependencies, None)? {
            return Ok(dependencies);
        }
        let dependencies = self.tools.rebuild_dependencies(harness)?;
        match self.compile(&stubs, &tests, &dependencies, None)? {
            Built::Program(_) => Ok(dependencies),
            Built::Refused(refusal) => bail!(
                "the compiler cannot build even the untouched stubs. Check that `cargo test` works \
                 here, and that the disk has room.\n{}",
                text::excerpt(&refusal.errors[0].text, 20)
            ),
        }
    }

    fn compile(
        &mut self,
        work: &Work,
        tests: &TestCrate,
        dependencies: &Dependencies,
        cache: Option<String>,
    ) -> Result<Built> {
        let mut flags = vec!["-Awarnings".to_string()];
        flags.push(match cache {
            Some(cache) => format!("-Cincremental={cache}"),
            // When grading, every core has a submission of its own.
            None => String::from("-Ccodegen-units=1"),
        });
        let compiler = Command::new(&self.tools.toolchain.rustc);
        let compiled = self.compile_code(compiler, work, dependencies, &flags)?;
        if let Some(refusal) = Refusal::of(Stage::Code, compiled) {
            return Ok(Built::Refused(refusal));
        }
        if !self.compile_with_twin(tests, dependencies, &flags)? {
            let compiled = self.compile_tests("rules", tests, dependencies, &flags)?;
            if let Some(refusal) = Refusal::of(Stage::Tests, compiled) {
                return Ok(Built::Refused(refusal));
            }
        }
        self.install_program().map(Built::Program)
    }

    fn compile_code(
        &mut self,
        compiler: Command,
        work: &Work,
        dependencies: &Dependencies,
        flags: &[String],
    ) -> Result<Compiled> {
        let folder = self
            .slot
            .write(CODE, EXERCISES, self.course_files.crate_with_only(work))?;
        let mut compiler = rustc::command(compiler, &folder, dependencies);
        compiler
            .args(["--crate-type=lib", "--crate-name", EXERCISES])
            .args(flags);
        compiler.arg(Path::new(EXERCISES).join("src").join("lib.rs"));
        rustc::add_crates(&mut compiler, &dependencies.folder, &dependencies.for_code);
        self.run_compiler(compiler, folder, None, dependencies)
    }

    fn compile_tests(
        &mut self,
        name: &str,
        tests: &TestCrate,
        dependencies: &Dependencies,
        flags: &[String],
    ) -> Result<Compiled> {
        let folder = self.slot.write(TESTS, "tests", tests.files.clone())?;
        let code = self.slot.root.join(CODE);
        let library = code.join(OUT).join(format!("lib{EXERCISES}.rlib"));
        let mut compiler = rustc::command(
            Command::new(&self.tools.toolchain.rustc),
            &folder,
            dependencies,
        );
        compiler.arg(match tests.harness {
            Harness::Standard => "--test",
            // Unfolded tests have none of their own, and the student's are compiled already. What goes
            // is the standard library's checking of its own unsafe code.
            Harness::Probe => "-Cdebug-assertions=off",
        });
        // The standard library's debug information would be copied into the program otherwise.
        compiler.args(cfg!(target_os = "linux").then_some("-Cstrip=symbols"));
        compiler
            .args(["--crate-name", name, "--cap-lints=allow", TEST_ROOT])
            .args(flags);
        compiler
            .arg("--extern")
            .arg(rustc::joined(&format!("{EXERCISES}="), &library));
        rustc::add_crates(&mut compiler, &dependencies.folder, &dependencies.for_tests);
        self.run_compiler(compiler, folder, Some(code), dependencies)
    }

    fn run_compiler(
        &self,
        compiler: Command,
        write: PathBuf,
        read: Option<PathBuf>,
        dependencies: &Dependencies,
    ) -> Result<Compiled> {
        files::remove_folder(&write.join(OUT))?;
        files::make_folder(&write.join(OUT))?;
        let mut public = self.tools.toolchain.folders();
        public.push(dependencies.folder.clone());
        let policy = self.sandbox.policy(&Access {
            role: Role::Compiler,
            public,
            read,
            write,
        })?;
        let limits = &self.course_files.course.limits;
        rustc::run(
            compiler,
            &policy,
            limits,
            &self.cancel,
            &self.slot.root.join(CODE),
        )
    }

    /// Moves the program away from the tests' sources, which it must not read.
    fn install_program(&self) -> Result<Program> {
        let name = format!("rules{}", std::env::consts::EXE_SUFFIX);
        let (folder, scratch) = (
            self.slot.empty_folder(PROGRAM)?,
            self.slot.empty_folder(SCRATCH)?,
        );
        let path = folder.join(&name);
        fs::rename(self.slot.root.join(TESTS).join(OUT).join(name), &path)
            .with_context(|| format!("cannot write {}", path.display()))?;
        let access = Access {
            role: Role::Test,
            public: Vec::new(),
            read: Some(folder),
            write: scratch.clone(),
        };
        Ok(Program {
            path,
            scratch,
            policy: self.sandbox.policy(&access)?,
            limits: self.course_files.course.limits,
            cancel: self.cancel.clone(),
        })
    }
}

/// Students' code does not stay behind in the cache.
impl Drop for Builder {
    fn drop(&mut self) {
        if self.reuse == Reuse::Nothing {
            let _ = self.slot.clear(&FOLDERS);
        }
    }
}

impl Refusal {
    fn of(stage: Stage, compiled: Compiled) -> Option<Refusal> {
        let (is_doubtful, errors) = match compiled {
            Compiled::Fine(_) => return None,
            Compiled::Errors(errors) => (errors.iter().any(Diagnostic::is_doubtful), errors),
            Compiled::OutOfTime => (
                false,
                vec![Diagnostic::of_ours("the compiler ran out of time")],
            ),
        };
        Some(Refusal {
            stage,
            errors,
            is_doubtful,
        })
    }
}
