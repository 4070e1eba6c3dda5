//! A built program, and what it may use when it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::build_dir::BuildDir;
use super::diagnostics::Diagnostic;
use crate::course::{BinaryTree, Course, Exercise, Limits, Tree};
use crate::sandbox::{Access, Cancel, Policy, Rights, Role, Sandbox};

/// The seed of the run that counts.
pub const FIRST_SEED: u64 = 1;

/// A built program. Its file exists only until its builder builds again.
pub struct Program {
    pub path: PathBuf,
    /// Whether the probe runs its tests, and not Rust's harness.
    pub is_unfolded: bool,
    /// The seed that fixes the random numbers which the program gets from the system.
    pub seed: u64,
    pub surroundings: Surroundings,
    pub policy: Policy,
    pub limits: Limits,
    pub cancel: Cancel,
    /// The compiler's warnings on the code. Only a student's own build asks for all of them.
    pub warnings: Vec<Diagnostic>,
    pub(super) sandbox: Sandbox,
    pub(super) access: Access,
    /// Keeps other builders out of its folder.
    pub(super) _dir: Arc<BuildDir>,
}

/// What a program finds around it each time that it starts. Paths are relative to its scratch folder.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub files: BinaryTree,
    /// The folder that the program starts in.
    pub folder: String,
    pub variables: Vec<(String, String)>,
    /// The folder in the course that the paths in the program's panics are relative to, with its last `/`.
    pub source_folder: String,
    /// The files in which a panic is a failed check, and not the fault of the code under test.
    pub test_code: Tree,
}

impl Program {
    /// The folder that the program's files are written to each time that it starts.
    pub fn scratch(&self) -> &Path {
        &self.access.write[0]
    }

    pub fn temporary_folder(&self) -> &Path {
        &self.access.write[self.access.write.len() - 1]
    }

    /// Sets the limits and the rights with which `rule` runs.
    pub fn prepare_for(&mut self, course: &Course, exercise: &Exercise, rule: &str) -> Result<()> {
        self.limits = exercise.limits_of(rule, course);
        let role = Role::Test(Rights {
            own_programs: matches!(self.access.role, Role::Test(rights) if rights.own_programs),
            ..exercise.rights()
        });
        if role != self.access.role {
            // The old policy is dropped before the new one is made, as dropping it takes back the folders which it had
            // lent to a user.
            (self.access.role, self.policy) = (role, Policy::default());
            self.policy = self.sandbox.policy(&self.access)?;
        }
        Ok(())
    }
}
