//! Running other people's code: within limits always, and confined when grading.
//!
//! `docs/sandbox.md` says what this defends and what it does not.

mod access;
mod cancel;
mod command_log;
#[cfg(can_confine)]
mod confine;
#[cfg(target_os = "linux")]
mod family;
mod leftovers;
mod meter;
mod mode;
mod output;
mod policy;
mod process;
mod process_tree;
mod refusal;
#[cfg(unix)]
mod restrict;
#[cfg(unix)]
mod rlimit;
mod turn;
mod usage;

use std::time::Duration;

pub use access::{Access, Rights, Role};
pub use cancel::{Cancel, Cancelled};
pub use command_log::{CommandLog, output_of};
pub use leftovers::remove_leftovers;
pub use mode::Sandbox;
pub use policy::Policy;
pub use process::{Event, Process, Redirection};
pub use process_tree::ProcessTree;
pub use refusal::{Permission, Refusal, THREAD_LIMIT};

/// The time and the memory that a process may use.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The time for each task, such as one test case: see [`Process::start_task`].
    pub time: Duration,
    /// The most tasks that the process may have. The kernel enforces their total processor time, even if the harness is
    /// killed.
    pub tasks: u32,
    pub memory_mb: u64,
}
