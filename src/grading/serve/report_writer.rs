//! Keeping the feedback, `grades.csv` and the gradebook current while someone marks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::grading::record::{InUse, Lock};
use crate::grading::run::{self, Report};
use crate::ui::{Lines, Tone};

/// The reports are written once the marker has paused for this long, or for three times as long as the last writing
/// took, whichever is longer.
const PAUSE: Duration = Duration::from_secs(2);
/// How often the background thread checks for a pause.
const TICK: Duration = Duration::from_millis(200);

pub struct ReportWriter {
    out: PathBuf,
    is_blind: bool,
    /// When the latest change was made, if the reports do not have it yet.
    changed: Mutex<Option<Instant>>,
    /// How long the last writing took. Its lock is held while writing, so that only one thread writes at a time.
    duration: Mutex<Duration>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ReportWriter {
    /// Writes the reports once, and starts the thread that keeps them current. That first writing also migrates an
    /// earlier release's folder, and brings the scheme up to date with the course.
    pub fn start(out: &Path, is_blind: bool) -> Result<Arc<ReportWriter>> {
        let writer = Arc::new(ReportWriter {
            out: out.into(),
            is_blind,
            changed: Mutex::default(),
            duration: Mutex::default(),
        });
        writer.write()?;
        let weak = Arc::downgrade(&writer);
        thread::spawn(move || write_in_pauses(&weak));
        Ok(writer)
    }

    pub fn note_change(&self) {
        *lock(&self.changed) = Some(Instant::now());
    }

    /// Writes the reports, and returns their summary. If another run is using the folder, it leaves the reports to
    /// that run, and says so.
    pub fn write(&self) -> Result<Lines> {
        let mut duration = lock(&self.duration);
        let (_lock, start) = (Lock::for_a_page(&self.out)?, Instant::now());
        *lock(&self.changed) = None;
        let out = self.out.clone();
        let request = Report {
            folders: vec![out.clone()],
            out,
            is_for_a_page: true,
            ..Report::default()
        };
        let mut lines = match run::report(&request) {
            Err(error) if error.is::<InUse>() => {
                self.note_change();
                let words = "Your changes are saved. A `patience grade` is at work, and writes the reports when it ends.";
                return Ok(Lines::new(Tone::Advice, words));
            }
            outcome => outcome?.lines,
        };
        *duration = start.elapsed();
        if self.is_blind {
            // The last line has the counts, and the others may have names.
            lines.0.drain(..lines.0.len().saturating_sub(1));
        }
        Ok(lines)
    }

    /// Writes the reports a last time, and leaves nothing for the background thread to write.
    pub fn end(&self) -> Result<Lines> {
        let lines = self.write();
        *lock(&self.changed) = None;
        lines
    }
}

fn write_in_pauses(writer: &Weak<ReportWriter>) {
    loop {
        thread::sleep(TICK);
        let Some(writer) = writer.upgrade() else {
            return;
        };
        let pause = PAUSE.max(3 * *lock(&writer.duration));
        if lock(&writer.changed).is_some_and(|it| it.elapsed() > pause) {
            // The error can be dropped: the page shows what is wrong, and so does the writing at the end.
            let _ = writer.write();
        }
    }
}
