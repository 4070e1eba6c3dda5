//! Counting the time that a process has had.
//!
//! On Linux that is its processor time plus the time that it chose to sleep. Waiting for a processor
//! is not counted, so a busy machine changes no verdict. Elsewhere it is the time on the clock.

use std::time::{Duration, Instant};

/// How often a process's time is sampled.
pub const TICK: Duration = Duration::from_millis(20);

/// A process that wrote this much in a tick may be asleep only because its pipe is full.
const BUSY_WRITER_BYTES: usize = 4096;

pub struct Meter {
    pid: u32,
    started: Instant,
    last_tick: Instant,
    /// The processor time at the first tick of this task. Most tasks end before one.
    baseline: Option<Duration>,
    asleep: Duration,
    /// The processor time at the last tick, if the process was asleep then.
    asleep_at: Option<Duration>,
    bytes_this_tick: usize,
}

struct Sample {
    processor_time: Duration,
    is_asleep: bool,
}

impl Meter {
    pub fn start(pid: u32) -> Meter {
        let now = Instant::now();
        Meter {
            pid,
            started: now,
            last_tick: now,
            baseline: None,
            asleep: Duration::ZERO,
            asleep_at: None,
            bytes_this_tick: 0,
        }
    }

    pub fn note_output(&mut self, bytes: usize) {
        self.bytes_this_tick += bytes;
    }

    pub fn on_the_clock(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time used so far, or `None` if it is too soon to sample again.
    pub fn tick(&mut self) -> Option<Duration> {
        if self.last_tick.elapsed() < TICK {
            return None;
        }
        self.last_tick = Instant::now();
        let written = std::mem::take(&mut self.bytes_this_tick);
        let Some(sample) = sample(self.pid) else {
            return Some(self.on_the_clock());
        };
        // Threads are sampled one by one, so busy threads that take turns can all seem asleep.
        // A tick counts only if the process was asleep at both its ends, and did no work between.
        let is_asleep = sample.is_asleep && written < BUSY_WRITER_BYTES;
        let asleep_at = is_asleep.then_some(sample.processor_time);
        if std::mem::replace(&mut self.asleep_at, asleep_at) == asleep_at && is_asleep {
            self.asleep += TICK;
        }
        let baseline = *self.baseline.get_or_insert(sample.processor_time);
        Some(sample.processor_time.saturating_sub(baseline) + self.asleep)
    }
}

#[cfg(target_os = "linux")]
fn sample(pid: u32) -> Option<Sample> {
    use std::path::Path;

    /// The fields of a `stat` file from the third on. The second is a name, which may hold spaces.
    fn stat_fields(folder: &Path) -> Option<Vec<String>> {
        let stat = std::fs::read(folder.join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let (_, fields) = stat.rsplit_once(") ")?;
        Some(fields.split(' ').map(String::from).collect())
    }

    let folder = Path::new("/proc").join(pid.to_string());
    let fields = stat_fields(&folder)?;
    // utime, stime, cutime and cstime.
    let times = fields
        .get(11..15)?
        .iter()
        .filter_map(|field| field.parse::<u64>().ok());
    let milliseconds = times.sum::<u64>() * 1000 / rustix::param::clock_ticks_per_second();
    let mut threads = std::fs::read_dir(folder.join("task")).ok()?.flatten();
    let is_asleep = threads.all(|thread| {
        let has_child =
            std::fs::read(thread.path().join("children")).is_ok_and(|ids| !ids.is_empty());
        !has_child && stat_fields(&thread.path()).is_some_and(|fields| fields[0] == "S")
    });
    Some(Sample {
        processor_time: Duration::from_millis(milliseconds),
        is_asleep,
    })
}

#[cfg(not(target_os = "linux"))]
fn sample(_: u32) -> Option<Sample> {
    None
}
