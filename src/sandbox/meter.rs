//! Measuring a process, with all that it has started, against its limits.
//!
//! On Linux, a process's time is its processor time plus the time that it chose to sleep. Waiting for a processor is
//! not counted, so a busy machine changes no verdict. Other systems use the time on the clock, and measure nothing
//! else.

use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
use super::family::Family;
use super::usage::{Extent, Usage};

/// How often a test is sampled.
pub const TICK: Duration = Duration::from_millis(20);
/// How often a compiler is sampled. Its limits are wide, and looking for its processes at every [`TICK`] would slow it
/// down.
pub const COMPILER_TICK: Duration = Duration::from_millis(250);

/// A process that wrote this much in a tick may be asleep only because its pipe is full.
const BUSY_WRITER_BYTES: usize = 4096;

pub struct Meter {
    #[cfg(target_os = "linux")]
    family: Family,
    interval: Duration,
    last_tick: Instant,
    task: Task,
}

/// The measurements of one piece of work that has its own allowance of time, such as one test case.
struct Task {
    started: Instant,
    /// The processor time at the task's first tick, from which its time is counted. Most tasks end before that tick.
    baseline: Option<Duration>,
    asleep: Duration,
    /// The processor time at the last tick, if the process was asleep then.
    asleep_at: Option<Duration>,
    bytes_this_tick: usize,
}

impl Task {
    fn start() -> Task {
        Task {
            started: Instant::now(),
            baseline: None,
            asleep: Duration::ZERO,
            asleep_at: None,
            bytes_this_tick: 0,
        }
    }
}

impl Meter {
    /// Starts to measure the process with this `id`, with at most one sample in each `interval`.
    pub fn start(id: u32, extent: Extent, interval: Duration) -> Meter {
        #[cfg(not(target_os = "linux"))]
        let _ = (id, extent);
        Meter {
            #[cfg(target_os = "linux")]
            family: Family::new(id, extent),
            interval,
            last_tick: Instant::now(),
            task: Task::start(),
        }
    }

    /// Counts time from zero again.
    pub fn start_task(&mut self) {
        self.task = Task::start();
    }

    pub fn note_output(&mut self, bytes: usize) {
        self.task.bytes_this_tick += bytes;
    }

    /// The time on the clock since the task started.
    pub fn on_the_clock(&self) -> Duration {
        self.task.started.elapsed()
    }

    /// Takes a sample, and returns the time that this task has used together with the sample. Returns `None` if it is
    /// too soon to sample again.
    pub fn tick(&mut self) -> Option<(Duration, Usage)> {
        if self.last_tick.elapsed() < self.interval {
            return None;
        }
        #[cfg(target_os = "linux")]
        let usage = self.family.usage();
        #[cfg(not(target_os = "linux"))]
        let usage = None::<Usage>;
        self.last_tick = Instant::now();
        let Some(usage) = usage else {
            return Some((self.on_the_clock(), Usage::default()));
        };
        let task = &mut self.task;
        let written = std::mem::take(&mut task.bytes_this_tick);
        // Threads are sampled one by one, so busy threads that take turns can all seem asleep.
        // A tick counts only if the process was asleep at both its ends, and did no work between.
        let is_asleep = usage.is_asleep && written < BUSY_WRITER_BYTES;
        let asleep_at = is_asleep.then_some(usage.processor_time);
        if std::mem::replace(&mut task.asleep_at, asleep_at) == asleep_at && is_asleep {
            task.asleep += self.interval;
        }
        let baseline = *task.baseline.get_or_insert(usage.processor_time);
        let time = usage.processor_time.saturating_sub(baseline) + task.asleep;
        Some((time, usage))
    }
}
