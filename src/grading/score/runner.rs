//! All that scoring needs of the machine.

use std::path::Path;

use anyhow::Result;

use crate::course::{Exercise, Work};
use crate::grading::model::Confinement;
use crate::runner::compile::Diagnostic;
use crate::runner::links::Links;
use crate::runner::{ExerciseVerdict, Scenario, Scope};

/// Compiles and runs code. An error is always the machine's fault, and never the fault of the code that is run.
pub trait Runner: Sync {
    /// A folder for files that can be made again if they are lost.
    fn cache(&self) -> &Path;

    fn confinement(&self) -> Confinement;

    /// Fails unless the tests of `exercises` can run, and be kept from the folders in `secrets`.
    fn check_confinement(&self, exercises: &[&Exercise], secrets: &[&Path]) -> Result<()>;

    /// A hash of the compiler and the dependencies. There is none without a compiler.
    fn toolchain(&self) -> Option<String>;

    /// Does what has to be done once before any code is run.
    fn prepare(&self) -> Result<()>;

    /// A verdict for each of `exercises`, in their order.
    fn run(
        &self,
        links: &Links,
        exercises: &[&Exercise],
        scope: Scope,
    ) -> Result<Vec<ExerciseVerdict>>;

    fn run_scenario(&self, scenario: &Scenario) -> Result<Vec<ExerciseVerdict>> {
        self.run(&scenario.links, &scenario.exercises, scenario.scope)
    }

    /// The verdict on an exercise that is still its stub, in which every rule fails.
    fn unwritten(&self, exercise: &Exercise) -> Result<ExerciseVerdict>;

    /// What clippy says of `work`, if it is installed.
    fn lint(&self, work: &Work, flags: &[&str]) -> Result<Option<Vec<Diagnostic>>>;
}
