//! Running other people's code: within limits always, and confined when grading.
//!
//! `docs/sandbox.md` says what this defends and what it does not.

mod access;
mod cancel;
mod command_log;
#[cfg(all(target_os = "linux", feature = "instructor"))]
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

/// How the text of a refusal starts if `allow = ["network"]` would prevent it.
#[cfg_attr(
    not(all(target_os = "linux", feature = "instructor")),
    allow(dead_code)
)]
pub const NETWORK: &str = "the network";
/// How the text of a refusal starts if `allow = ["processes"]` would prevent it.
pub const PROCESSES: &str = "other processes";
/// The text of a refusal for too many threads. A test's memory has room for about 500 stacks of the usual size, and for
/// more small ones.
pub const THREAD_LIMIT: &str = "more threads than the limit of about 500";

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
