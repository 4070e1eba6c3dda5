//! What the code under test has printed during one task.

use std::process::ExitStatus;

use crate::runner::Cause;
use crate::text;

const SHOWN_LINES: usize = 20;
const KEPT_BYTES: usize = 64 * 1024;
const TAIL_BYTES: usize = 1024;
/// A time-out after more lines than this counts as a flood. A loop that prints short lines runs out of time before it
/// reaches the limit on output.
const LINES_OF_A_FLOOD: usize = 10_000;
/// How the messages start that Rust itself prints before it aborts.
const ABORT_MESSAGES: [&str; 2] = ["\nthread '", "memory allocation of "];

#[derive(Default)]
pub struct Output {
    /// The first [`KEPT_BYTES`], from which the excerpt is taken.
    start: Vec<u8>,
    /// The last [`TAIL_BYTES`], in which Rust's message on an abort is looked for.
    tail: Vec<u8>,
    /// How much was printed in all.
    pub bytes: usize,
    lines: usize,
}

impl Output {
    /// Adds one line, or a piece of one.
    pub fn add(&mut self, bytes: &[u8]) {
        let room = KEPT_BYTES.saturating_sub(self.start.len());
        self.start.extend(&bytes[..bytes.len().min(room)]);
        self.tail.extend(bytes);
        self.tail
            .drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        self.bytes += bytes.len();
        self.lines += usize::from(bytes.ends_with(b"\n"));
    }

    /// The first lines, and a note of how many more there are.
    pub fn excerpt(&self) -> String {
        let start = without_thread_ids(&String::from_utf8_lossy(&self.start));
        let shown: String = start.split_inclusive('\n').take(SHOWN_LINES).collect();
        let shown = text::excerpt(&shown, SHOWN_LINES);
        match self.lines.saturating_sub(SHOWN_LINES) {
            0 => shown,
            more => format!("{shown}… and {}", text::count(more, "more line")),
        }
    }

    /// Like [`Self::excerpt`], without the message of an abort, which the cause already gives.
    pub fn excerpt_before_abort(&self) -> String {
        before_abort(&self.excerpt()).into()
    }

    pub fn cause_of_time_out(&self) -> Cause {
        if self.lines > LINES_OF_A_FLOOD || self.bytes > LINES_OF_A_FLOOD * 40 {
            Cause::Flood
        } else {
            Cause::TimedOut
        }
    }

    pub fn cause_of_exit(&self, status: ExitStatus) -> Cause {
        let tail = String::from_utf8_lossy(&self.tail);
        // On Windows a crash has an exit code too, a negative one.
        match status.code().filter(|&code| code >= 0) {
            Some(status) => Cause::Exited { status },
            None if tail.contains("has overflowed its stack") => Cause::StackOverflow,
            None if tail.contains("memory allocation of") => Cause::OutOfMemory,
            None => Cause::Crashed {
                how: status.to_string(),
            },
        }
    }
}

/// `printed` up to Rust's own message on a panic or an abort.
fn before_abort(printed: &str) -> &str {
    let starts = ABORT_MESSAGES
        .iter()
        .filter_map(|message| printed.find(message));
    &printed[..starts.min().unwrap_or(printed.len())]
}

/// `printed` without the numbers in messages such as `thread 'main' (6142) panicked`, which differ from run to run.
pub fn without_thread_ids(printed: &str) -> String {
    let mut parts = printed.split("' (");
    let mut kept = parts.next().unwrap_or_default().to_string();
    for part in parts {
        let rest = part.trim_start_matches(|it: char| it.is_ascii_digit());
        match rest.starts_with(") panicked at ") || rest.starts_with(") has overflowed ") {
            true => kept.extend(["'", &rest[1..]]),
            false => kept.extend(["' (", part]),
        }
    }
    kept
}
