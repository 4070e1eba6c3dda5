//! What is measured of a running process and of those that it has started.

use std::time::Duration;

/// Which processes are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// Only the process that was started. This is much cheaper than looking for others.
    #[default]
    Alone,
    /// The process and all that it has started.
    Family,
    /// A test in namespaces and all that it has started, without the two processes of `confine/keeper.rs` that stand
    /// around it.
    #[cfg_attr(not(can_confine), allow(dead_code))]
    BelowKeeper,
}

/// One sample, summed over the measured processes.
#[derive(Default)]
pub struct Usage {
    pub processor_time: Duration,
    /// Whether every thread is asleep, and so neither running nor waiting for a processor.
    pub is_asleep: bool,
    pub memory_mb: u64,
    pub processes: u64,
    pub threads: u64,
}
