//! Running other people's code: within limits always, and confined when grading.
//!
//! `docs/sandbox.md` says what this defends and what it does not.

mod command_log;
#[cfg(all(target_os = "linux", feature = "instructor"))]
mod confine;
mod leftovers;
mod meter;
mod output;
mod process;
mod process_tree;
#[cfg(unix)]
mod restrict;
mod turn;
#[cfg(target_os = "linux")]
mod usage;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;

pub use command_log::{CommandLog, output_of};
pub use leftovers::remove_leftovers;
use meter::Extent;
pub use process::{Event, Process};
pub use process_tree::ProcessTree;

/// How the text of a refusal starts if `allow = ["network"]` would prevent it.
#[cfg_attr(
    not(all(target_os = "linux", feature = "instructor")),
    allow(dead_code)
)]
pub const NETWORK: &str = "the network";
/// How the text of a refusal starts if `allow = ["processes"]` would prevent it.
pub const PROCESSES: &str = "other processes";
/// The refusal of a thread. There is room for the usual stacks of this many, and for more small ones.
pub const THREAD_LIMIT: &str = "more threads than the limit of about 500";

/// How a process is confined, in addition to its limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sandbox {
    /// Not at all: the code is the user's own, or they chose to trust it.
    Open,
    /// Landlock and seccomp.
    #[cfg(feature = "instructor")]
    Landlock,
    /// This unprivileged user and group, and seccomp if the system has it. The user is given the
    /// process's folders while it runs, so only one submission may be graded at a time.
    #[cfg(feature = "instructor")]
    User { uid: u32, gid: u32 },
}

/// What a confined process may touch, besides the system's libraries.
#[derive(Clone, Debug)]
#[cfg_attr(
    not(all(target_os = "linux", feature = "instructor")),
    allow(dead_code)
)]
pub struct Access {
    pub role: Role,
    /// What anyone may read, such as the toolchain.
    pub public: Vec<PathBuf>,
    /// Private files and folders to read and to run, such as the output of the previous step.
    pub read: Vec<PathBuf>,
    /// The last of these holds its temporary files. In namespaces, a file can be renamed from one to
    /// another only if the later lies inside the earlier.
    pub write: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Reads the student's code without running it: rustc with its linker, or cargo with the
    /// course's build scripts and macros.
    Compiler,
    /// Runs the student's code. All that it starts is confined alike.
    Test(Rights),
}

/// What a test may do besides computing, and reading and writing its own files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rights {
    /// Change the permissions and times of its files. That takes namespaces, so it is granted only
    /// where the system has them.
    pub file_attributes: bool,
    /// Start the programs that it may read, and wait for them.
    pub own_programs: bool,
    /// Start the system's programs too, and signal what it has started.
    pub processes: bool,
    /// Use a loopback of its own.
    pub network: bool,
}

/// A sandbox prepared for one [`Access`]. Any number of processes can be started in it.
#[derive(Clone, Default)]
pub struct Policy {
    /// A compiler has none.
    rights: Option<Rights>,
    extent: Extent,
    write: Vec<PathBuf>,
    #[cfg(all(target_os = "linux", feature = "instructor"))]
    confinement: Option<Arc<confine::Restrictions>>,
}

impl Policy {
    /// One that sets limits, and confines nothing.
    fn open(access: &Access) -> Policy {
        let rights = match access.role {
            Role::Compiler => None,
            Role::Test(rights) => Some(rights),
        };
        let extent = match rights {
            Some(rights) if !rights.own_programs && !rights.processes => Extent::Alone,
            _ => Extent::Family,
        };
        Policy {
            rights,
            extent,
            write: access.write.clone(),
            #[cfg(all(target_os = "linux", feature = "instructor"))]
            confinement: None,
        }
    }

    pub fn is_confined(&self) -> bool {
        #[cfg(all(target_os = "linux", feature = "instructor"))]
        return self.confinement.is_some();
        #[cfg(not(all(target_os = "linux", feature = "instructor")))]
        false
    }

    pub fn allows_processes(&self) -> bool {
        self.rights.is_some_and(|rights| rights.processes)
    }

    /// Removes all that an earlier process has left in the folders that it could write to.
    pub fn empty_folders(&self) -> Result<()> {
        for folder in &self.write {
            // It is gone if it lies inside an earlier one.
            crate::files::make_folder(folder)?;
            remove_leftovers(folder)?;
        }
        Ok(())
    }

    /// Lets the process change the files that were put in those folders after this policy was made.
    pub fn lend_folders(&self) -> Result<()> {
        #[cfg(all(target_os = "linux", feature = "instructor"))]
        if let Some(confinement) = &self.confinement {
            return self.write.iter().try_for_each(|it| confinement.lend(it));
        }
        Ok(())
    }
}

/// For a build that cannot confine code. `confine` has the functions that can.
#[cfg(not(all(target_os = "linux", feature = "instructor")))]
impl Sandbox {
    pub fn policy(self, access: &Access) -> Result<Policy> {
        self.check(&[]).map(|()| Policy::open(access))
    }

    #[cfg(feature = "instructor")]
    pub fn check_rights(self, _: Rights) -> Result<()> {
        self.check(&[])
    }

    pub fn check(self, _: &[&std::path::Path]) -> Result<()> {
        anyhow::ensure!(self == Sandbox::Open, "only Linux can confine code");
        Ok(())
    }
}

/// What a process may use.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// For each task, such as one test case: see [`Process::start_task`].
    pub time: Duration,
    /// The most tasks that it may have. The kernel enforces the total, even if the harness is killed.
    pub tasks: u32,
    pub memory_mb: u64,
}

/// Lets one thread tell another to stop its run.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self, cancelled: bool) {
        self.0.store(cancelled, Ordering::SeqCst);
    }

    /// Fails with [`Cancelled`] if the run is to stop.
    pub fn check(&self) -> Result<()> {
        anyhow::ensure!(!self.0.load(Ordering::SeqCst), Cancelled);
        Ok(())
    }
}

#[derive(Debug)]
pub struct Cancelled;

impl std::fmt::Display for Cancelled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the run was stopped")
    }
}
