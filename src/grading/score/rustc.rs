//! The runner that really compiles, in the sandbox.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};

use super::runner::Runner;
use crate::course::{CourseFiles, Exercise, Work};
use crate::grading::model::Confinement;
use crate::runner::compile::{self, Builder, Diagnostic, Owner, ShowWait, Toolchain, Tools};
use crate::runner::links::Links;
use crate::runner::{self, ExerciseVerdict, Scope};
use crate::sandbox::Sandbox;

pub struct Rustc {
    /// An error if there is no compiler. The run goes on then, and only the work that has to be run gets no mark.
    tools: Result<Arc<Tools>>,
    cache: PathBuf,
    sandbox: Sandbox,
    /// The builders that no thread is using. Each has a build folder of its own.
    idle: Mutex<Vec<Builder>>,
}

impl Rustc {
    pub fn new(
        course_files: &Arc<CourseFiles>,
        sandbox: Sandbox,
        show_wait: ShowWait,
    ) -> Result<Rustc> {
        let root = &course_files.course.root;
        let tools = |toolchain| Tools::new(Arc::clone(course_files), toolchain, show_wait);
        Ok(Rustc {
            cache: compile::cache_folder(root)?,
            tools: Toolchain::find(root).and_then(tools),
            sandbox,
            idle: Mutex::default(),
        })
    }

    fn tools(&self) -> Result<&Arc<Tools>> {
        self.tools.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// Calls `build` with an idle builder, or a new one. A builder that has failed is not used again, as its folder
    /// may be what is wrong.
    fn with_builder<T>(&self, build: impl FnOnce(&mut Builder) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let mut builder = match taken {
            Some(builder) => builder,
            None => Builder::new(self.tools()?, Owner::Class(self.sandbox))?,
        };
        let output = build(&mut builder)?;
        idle().push(builder);
        Ok(output)
    }
}

impl Runner for Rustc {
    fn cache(&self) -> &Path {
        &self.cache
    }

    fn confinement(&self) -> Confinement {
        self.sandbox.into()
    }

    fn check_confinement(&self, exercises: &[&Exercise], secrets: &[&Path]) -> Result<()> {
        let can_run = |exercise: &&Exercise| {
            let checked = self.sandbox.check_rights(exercise.rights());
            checked.with_context(|| format!("the `allow` of {} cannot be met", exercise.name))
        };
        let checked = self.sandbox.check(secrets);
        let checked = checked.and_then(|()| exercises.iter().try_for_each(can_run));
        checked.map_err(|reason| {
            anyhow!(
                "cannot confine the students' code: {reason:#}.\n\
                 Grade on a recent Linux (WSL 2 or a virtual machine will do), or give --no-sandbox \
                 to run their code with all your rights."
            )
        })
    }

    fn toolchain(&self) -> Option<String> {
        self.tools.as_deref().ok().map(Tools::fingerprint)
    }

    fn prepare(&self) -> Result<()> {
        self.tools()?.prepare()
    }

    fn run(
        &self,
        links: &Links,
        exercises: &[&Exercise],
        scope: Scope,
    ) -> Result<Vec<ExerciseVerdict>> {
        self.with_builder(|builder| runner::run(builder, links, exercises, scope))
    }

    fn unwritten(&self, exercise: &Exercise) -> Result<ExerciseVerdict> {
        runner::unwritten(self.tools()?, exercise)
    }

    fn lint(&self, work: &Work, flags: &[&str]) -> Result<Option<Vec<Diagnostic>>> {
        let clippy = self.tools()?.toolchain.installed("clippy-driver");
        let lint = |_| self.with_builder(|builder| builder.lint(work, flags));
        clippy.map(lint).transpose()
    }
}
