//! What is measured of a running process and of those that it has started.

use std::time::Duration;

/// Which processes are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// Only the first, which is much cheaper than looking for others.
    #[default]
    Alone,
    Family,
    /// The family of a keeper, which runs the program in namespaces.
    #[cfg_attr(
        not(all(target_os = "linux", feature = "instructor")),
        allow(dead_code)
    )]
    BelowKeeper,
}

#[derive(Default)]
pub struct Usage {
    pub processor_time: Duration,
    pub is_asleep: bool,
    pub memory_mb: u64,
    pub processes: u64,
    pub threads: u64,
}
