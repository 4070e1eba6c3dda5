//! A running test program, and the reports that `compile/probe/runtime.rs` sends from inside it.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::io::BufRead;
use std::mem::take;
use std::time::Duration;

use anyhow::Result;

use super::announcement::Announcements;
use super::launch::{fail_if_killed_from_outside, start_program};
use super::mismatch::mismatch;
use super::output::Output;
use super::panics::cause_of_panic;
use super::refusal::recognise;
use crate::course::Location;
use crate::runner::compile::Program;
use crate::runner::{Cause, Failure, Trace};
use crate::sandbox::{Event, Process, Refusal};

/// A line this long is counted as output even before it ends, as no report is that long.
const LONGEST_REPORT_BYTES: usize = 1 << 20;

pub enum Report {
    /// The test of this name has begun.
    Began(String),
    Passed,
    /// The fields of a driver's reply.
    Reply(Vec<String>),
    /// The test, or a driver's line, failed. The process goes on.
    Failed(Failure),
    /// The probe will not run the remaining tests in this process.
    GaveUp,
    /// The process has ended. If a test or a line was under way, it has failed with `failure`.
    Ended {
        cleanly: bool,
        failure: Failure,
    },
}

pub struct TestProcess {
    process: Process,
    /// The random text that starts each report, so that nothing that the student prints can pass for one.
    secret: String,
    /// Whole lines that have arrived and are not read yet.
    lines: VecDeque<Vec<u8>>,
    unfinished_line: Vec<u8>,
    output: Output,
    announcements: Announcements,
    max_output_bytes: usize,
    /// The folder that the paths in reports are relative to.
    source_folder: String,
    /// The builder's folder, with its last separator. It is removed from the messages of panics.
    build_folder: String,
    /// The text that was given to [`Self::watch_for`].
    watched: Option<String>,
    pub has_printed_watched: bool,
    /// The whole message and the place of the last panic that was reported.
    pub last_panic: Option<(String, Option<Location>)>,
}

impl TestProcess {
    /// Starts a process that runs the named tests, one after another. It may have up to `tasks` tasks, and each gets
    /// `time`.
    pub fn start(
        program: &Program,
        tests: &[&str],
        time: Duration,
        tasks: u32,
    ) -> Result<TestProcess> {
        let flags = [
            "--exact",
            "--include-ignored",
            "--nocapture",
            "--test-threads=1",
            "--format=terse",
        ];
        let mut process = start_program(program, &[&flags, tests].concat(), time, tasks)?;
        let random = || RandomState::new().hash_one(());
        let secret = format!("{:016x}{:016x}", random(), random());
        process.send(format!("{secret}\n"))?;
        Ok(TestProcess {
            process,
            secret,
            lines: VecDeque::new(),
            unfinished_line: Vec::new(),
            output: Output::default(),
            announcements: Announcements::default(),
            max_output_bytes: program.limits.test_output_kb as usize * 1024,
            source_folder: program.surroundings.source_folder.clone(),
            build_folder: program.scratch().with_file_name("").display().to_string(),
            watched: None,
            has_printed_watched: false,
            last_panic: None,
        })
    }

    /// Closes standard input, so that code which reads it finds its end, and does not wait.
    pub fn close_input(&mut self) {
        self.process.close_input();
    }

    /// Sets `has_printed_watched` when a line has `text` in it, however much else is printed.
    pub fn watch_for(&mut self, text: &str) {
        self.watched = Some(text.into());
    }

    /// Resets the counts of time and output.
    pub fn start_task(&mut self) {
        self.process.start_task();
        self.output = Output::default();
        self.announcements = Announcements::default();
    }

    /// Starts a task by sending `lines` to a driver.
    pub fn send_task(&mut self, lines: &[impl AsRef<str>]) -> Result<()> {
        self.start_task();
        let text = lines.iter().flat_map(|line| [line.as_ref(), "\n"]);
        self.process.send(text.collect())
    }

    pub fn refusal(&self) -> Option<Refusal> {
        self.process.refusal()
    }

    /// The start of what the code has printed in this task.
    pub fn printed(&self) -> String {
        self.output.excerpt()
    }

    /// Waits for the next report. A process that goes past a limit is killed, and gives [`Report::Ended`].
    pub fn next(&mut self) -> Result<Report> {
        loop {
            let report = self.read_report();
            // Output is counted up to the report, so that the verdict does not depend on how much
            // happened to be read from the pipe at once.
            let unfinished_line = match report {
                Some(_) => 0,
                None => self
                    .unfinished_line
                    .len()
                    .saturating_sub(LONGEST_REPORT_BYTES),
            };
            if self.output.bytes + unfinished_line > self.max_output_bytes {
                return Ok(self.end(false, |_| Cause::Flood));
            }
            if let Some(report) = report {
                return Ok(report);
            }
            match self.process.next()? {
                Event::Output(bytes) => self.receive(&bytes),
                Event::OutOfTime => return Ok(self.end(false, Output::cause_of_time_out)),
                Event::OutOfMemory => return Ok(self.end(false, |_| Cause::OutOfMemory)),
                Event::Ended(status) => {
                    fail_if_killed_from_outside(status, self.process.may_cause_signals())?;
                    return Ok(self.end(status.success(), |output| output.cause_of_exit(status)));
                }
            }
        }
    }

    fn receive(&mut self, mut bytes: &[u8]) {
        while let Ok(1..) = bytes.read_until(b'\n', &mut self.unfinished_line) {
            if self.unfinished_line.ends_with(b"\n") {
                self.lines.push_back(take(&mut self.unfinished_line));
            }
        }
    }

    /// Kills the process, and makes the report of its end. `cause` is given all that was printed in this task.
    fn end(&mut self, cleanly: bool, cause: impl Fn(&Output) -> Cause) -> Report {
        self.process.kill();
        self.lines.push_back(take(&mut self.unfinished_line));
        self.output.add(&Vec::from(take(&mut self.lines)).concat());
        let failure = self.failure(
            cause(&self.output),
            None,
            self.output.excerpt_before_abort(),
        );
        Report::Ended { cleanly, failure }
    }

    /// Reads lines up to and including the first report.
    fn read_report(&mut self) -> Option<Report> {
        while let Some(line) = self.lines.pop_front() {
            let text = String::from_utf8_lossy(&line);
            self.has_printed_watched |= self
                .watched
                .as_ref()
                .is_some_and(|watched| text.contains(watched));
            // A report has a tab after its secret, and a tab is much quicker to look for.
            let mut tabs = text.match_indices('\t');
            let split = |(at, _)| Some((text[..at].strip_suffix(&self.secret)?, &text[at + 1..]));
            if let Some((printed, report)) = tabs.find_map(split) {
                self.output.add(printed.as_bytes());
                let fields = report.trim_end_matches('\n').split('\t');
                return Some(self.report(&Vec::from_iter(fields.map(unescape))));
            } else if self.output.bytes > self.max_output_bytes {
                // Announcements are no longer read, so that the call which printed too much stays the last one.
                self.output.add(&line);
            } else {
                let printed = self.announcements.read(&text);
                self.output.add(printed.map_or(&line, str::as_bytes));
            }
        }
        None
    }

    /// The report that the fields of one line from the probe stand for.
    fn report(&mut self, fields: &[String]) -> Report {
        let fields: Vec<&str> = fields.iter().map(String::as_str).collect();
        let at = |file, line: &str| {
            Location::seen_from(&self.source_folder, file, line.parse().unwrap_or(1))
        };
        let (cause, place) = match fields[..] {
            ["begin", module, name] => {
                let without_crate = module.split_once("::").map_or("", |(_, rest)| rest);
                return Report::Began(format!("{without_crate}::{name}"));
            }
            ["pass"] => return Report::Passed,
            ["give up"] => return Report::GaveUp,
            ["reply", ref rest @ ..] => {
                return Report::Reply(rest.iter().map(|it| it.to_string()).collect());
            }
            ["fail", "mismatch", question, expected, actual, file, line] => (
                mismatch(question, expected, actual),
                at(file, line).filter(Location::is_in_tests),
            ),
            ["fail", "panic", message, file, line] => {
                let place = at(file, line);
                // A test that starts a program may quote its path, which is no business of a student's.
                let message = message.replace(&self.build_folder, "");
                self.last_panic = Some((message.clone(), place.clone()));
                (cause_of_panic(&message, place.as_ref()), place)
            }
            _ => (cause_of_panic("a panic without a message", None), None),
        };
        Report::Failed(self.failure(cause, place, self.printed()))
    }

    /// A failure with all that is known of the current task. `place` is where it was raised, in the code or in the
    /// tests.
    fn failure(&self, cause: Cause, mut place: Option<Location>, output: String) -> Failure {
        let trace = Trace {
            failed_check: place.take_if(|it| it.is_in_tests()),
            announced: self.announcements.calls(),
            ..Trace::default()
        };
        let failure = Failure {
            cause,
            call: self.announcements.last_call(),
            place,
            trace: Box::new(trace),
            output,
            refusal: self.process.refusal(),
        };
        recognise(failure, self.process.policy())
    }
}

/// Undoes the probe's escaping of backslashes, newlines and tabs.
fn unescape(field: &str) -> String {
    let parts = field
        .split("\\\\")
        .map(|part| part.replace("\\n", "\n").replace("\\t", "\t"));
    parts.collect::<Vec<_>>().join("\\")
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;

    #[test]
    fn an_escaped_backslash_does_not_start_an_escape() {
        assert_eq!(unescape(r"a\nb\\nc\\\td"), "a\nb\\nc\\\td");
    }
}
