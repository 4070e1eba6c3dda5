//! Building a test program, and telling the code's faults from the machine's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::dependencies::Dependencies;
use super::diagnostics::Diagnostic;
use super::rustc::{self, Compiled, OUT};
use super::slot::{Slot, link_folder};
use super::tools::Tools;
use crate::course::{EXERCISES, Limits};
use crate::sandbox::{Access, Cancel, Policy, Role, Sandbox};
use crate::sources::{Kit, TEST_ROOT, TestFile, Work};
use crate::{files, text};

/// The folders of a slot.
const CODE: &str = "code";
const TESTS: &str = "tests";
const PROGRAM: &str = "program";
const SCRATCH: &str = "scratch";
const WARM: &str = "warm";
/// The compiler's cache, inside [`CODE`] and [`TESTS`].
const INCREMENTAL: &str = "incremental";

/// What goes into a test program.
pub struct Plan<'a> {
    /// The exercises that are not in it are left out of the crate, as far as they can be.
    pub work: &'a Work,
    pub tests: Vec<TestFile>,
    /// The name and the source of each further module of the test crate.
    pub modules: Vec<(&'static str, &'static str)>,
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
enum Reuse {
    /// Everything, as all the code is one person's.
    EarlierBuilds,
    /// Only a cache made from the stubs with these tests, so nothing passes between students.
    #[cfg(feature = "instructor")]
    Stubs,
}

pub struct Builder {
    pub kit: Arc<Kit>,
    pub tools: Arc<Tools>,
    pub cancel: Cancel,
    sandbox: Sandbox,
    slot: Slot,
    reuse: Reuse,
}

impl Builder {
    /// For the user's own code. It keeps its work in the course's `target`, apart from cargo's.
    pub fn for_own_code(kit: Arc<Kit>, tools: Arc<Tools>) -> Result<Builder> {
        let in_course = Slot::take(&kit.course.root.join("target").join("patience"));
        let slot = in_course.or_else(|_| Slot::take(&tools.cache.join("own")))?;
        Ok(Builder::new(
            kit,
            tools,
            Sandbox::Open,
            slot,
            Reuse::EarlierBuilds,
        ))
    }

    /// For the reference alone.
    pub fn for_reference(kit: Arc<Kit>, tools: Arc<Tools>) -> Result<Builder> {
        let slot = Slot::take(&tools.cache.join("reference"))?;
        Ok(Builder::new(
            kit,
            tools,
            Sandbox::Open,
            slot,
            Reuse::EarlierBuilds,
        ))
    }

    /// For one student's code after another's.
    #[cfg(feature = "instructor")]
    pub fn for_submissions(kit: Arc<Kit>, tools: Arc<Tools>, sandbox: Sandbox) -> Result<Builder> {
        let mut slot = Slot::take(&tools.cache.join("grading"))?;
        slot.clear(&[CODE, TESTS, PROGRAM, SCRATCH])?;
        Ok(Builder::new(kit, tools, sandbox, slot, Reuse::Stubs))
    }

    fn new(
        kit: Arc<Kit>,
        tools: Arc<Tools>,
        sandbox: Sandbox,
        slot: Slot,
        reuse: Reuse,
    ) -> Builder {
        let cancel = Cancel::default();
        Builder {
            kit,
            tools,
            cancel,
            sandbox,
            slot,
            reuse,
        }
    }

    /// A folder for small files that builders of this kind share.
    pub fn shared_folder(&self) -> &Path {
        self.slot.root.parent().unwrap_or(&self.slot.root)
    }

    /// An `Err` is never the code's fault.
    pub fn build(&mut self, plan: &Plan) -> Result<Built> {
        let dependencies = self.tools.dependencies()?;
        let cache = self.prepare_cache(plan, &dependencies)?;
        match self.compile(plan, &dependencies, Some(&cache))? {
            Built::Refused(refusal) if refusal.is_doubtful => {
                self.slot.clear(&[CODE, TESTS, WARM])?;
                let dependencies = self.prove_tools()?;
                self.compile(plan, &dependencies, None)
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
        let dependencies = self.tools.dependencies()?;
        match self.compile_code(linter, work, &dependencies, &["--emit=metadata".into()])? {
            Compiled::Fine(remarks) | Compiled::Errors(remarks) => Ok(remarks),
            Compiled::OutOfTime => Ok(Vec::new()),
        }
    }

    /// Makes the incremental cache ready for `plan`, and gives its path inside each step's folder.
    fn prepare_cache(&mut self, plan: &Plan, dependencies: &Dependencies) -> Result<String> {
        let modules = plan.modules.iter().map(|(name, _)| name.to_string());
        let selection = plan.tests.iter().map(TestFile::path).chain(modules);
        let selection = text::fingerprint(selection.chain([dependencies.key.clone()]));
        match self.reuse {
            // One for each selection of tests, as a cache keeps only the last build.
            Reuse::EarlierBuilds => Ok(format!("{INCREMENTAL}/{}", &selection[..12])),
            #[cfg(feature = "instructor")]
            Reuse::Stubs => {
                self.restore_warm_cache(plan, dependencies, &selection)?;
                Ok(INCREMENTAL.to_string())
            }
        }
    }

    #[cfg(feature = "instructor")]
    fn restore_warm_cache(
        &mut self,
        plan: &Plan,
        dependencies: &Dependencies,
        selection: &str,
    ) -> Result<()> {
        let version = self.slot.folder(WARM)?.join(self.kit.fingerprint());
        if !version.is_dir() {
            self.slot.empty_folder(WARM)?;
        }
        let warm = version.join(selection);
        let root = self.slot.root.clone();
        let in_use = |step: &str| root.join(step).join(INCREMENTAL);
        [CODE, TESTS]
            .into_iter()
            .try_for_each(|step| files::remove_folder(&in_use(step)))?;
        if warm.is_dir() {
            return [CODE, TESTS].into_iter().try_for_each(|step| {
                self.slot.folder(step)?;
                link_folder(&warm.join(step), &in_use(step))
            });
        }
        let stubs = Plan {
            work: &self.kit.stubs_for(plan.work),
            tests: plan.tests.clone(),
            modules: plan.modules.clone(),
        };
        if let Built::Program(_) = self.compile(&stubs, dependencies, Some(INCREMENTAL))? {
            // Put in place by a rename, so that a killed run leaves no half of one.
            let draft = version.join("draft");
            files::remove_folder(&draft)?;
            [CODE, TESTS]
                .into_iter()
                .try_for_each(|step| link_folder(&in_use(step), &draft.join(step)))?;
            fs::rename(&draft, &warm)
                .with_context(|| format!("cannot write {}", warm.display()))?;
        }
        Ok(())
    }

    /// Builds the stubs, which must always work, and rebuilds the dependencies if it does not.
    fn prove_tools(&mut self) -> Result<Dependencies> {
        let tests = self
            .kit
            .suite
            .test_files(&self.kit.course.exercises[0].name, false);
        let stubs = Plan {
            work: &self.kit.stubs.clone(),
            tests,
            modules: Vec::new(),
        };
        let dependencies = self.tools.dependencies()?;
        if let Built::Program(_) = self.compile(&stubs, &dependencies, None)? {
            return Ok(dependencies);
        }
        let dependencies = self.tools.rebuild_dependencies()?;
        match self.compile(&stubs, &dependencies, None)? {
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
        plan: &Plan,
        dependencies: &Dependencies,
        cache: Option<&str>,
    ) -> Result<Built> {
        let incremental = cache.map(|cache| format!("-Cincremental={cache}"));
        let mut flags = vec!["-Awarnings".to_string()];
        flags.extend(incremental);
        let compiler = Command::new(&self.tools.toolchain.rustc);
        let code = self.compile_code(compiler, plan.work, dependencies, &flags)?;
        if let Some(refusal) = Refusal::of(Stage::Code, code) {
            return Ok(Built::Refused(refusal));
        }
        let tests = self.compile_tests(plan, dependencies, &flags)?;
        if let Some(refusal) = Refusal::of(Stage::Tests, tests) {
            return Ok(Built::Refused(refusal));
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
            .write(CODE, EXERCISES, self.kit.crate_with_only(work))?;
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
        plan: &Plan,
        dependencies: &Dependencies,
        flags: &[String],
    ) -> Result<Compiled> {
        let mut sources = self.kit.suite.crate_with(&plan.tests);
        let mut additions =
            String::from("\n#[macro_use]\nextern crate probe_attribute;\nmod hidden;\n");
        for (name, source) in &plan.modules {
            additions.push_str(&format!("mod {name};\n"));
            sources.insert(format!("tests/{name}.rs"), source.to_string());
        }
        sources
            .entry(TEST_ROOT.to_string())
            .or_default()
            .push_str(&additions);
        let folder = self.slot.write(TESTS, "tests", sources)?;

        let code = self.slot.root.join(CODE);
        let library = code.join(OUT).join(format!("lib{EXERCISES}.rlib"));
        let mut compiler = rustc::command(
            Command::new(&self.tools.toolchain.rustc),
            &folder,
            dependencies,
        );
        compiler
            .args([
                "--test",
                "--crate-name=rules",
                "--cap-lints=allow",
                TEST_ROOT,
            ])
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
        let limits = &self.kit.course.limits;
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
            limits: self.kit.course.limits,
            cancel: self.cancel.clone(),
        })
    }
}

/// Students' code does not stay behind in the cache.
#[cfg(feature = "instructor")]
impl Drop for Builder {
    fn drop(&mut self) {
        if matches!(self.reuse, Reuse::Stubs) {
            let _ = self.slot.clear(&[CODE, TESTS, PROGRAM, SCRATCH]);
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
