//! The runner's end of the line to `build/probe/runtime.rs`.

use std::hash::{BuildHasher, RandomState};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::Result;

use super::{Cause, Failure};
use crate::course::Location;
use crate::runner::compile::Program;
use crate::sandbox::{Allowance, Event, Process};
use crate::{files, text};

const SHOWN_LINES: usize = 20;
const KEPT_BYTES: usize = 64 * 1024;
const LAST_WORDS_BYTES: usize = 1024;
/// A loop that prints short lines runs out of time before it reaches the limit on output.
const LINES_OF_A_FLOOD: usize = 10_000;

pub enum Report {
    /// The test of this name has begun.
    Began(String),
    Passed,
    /// A driver's answer.
    Reply(String),
    /// The test or the command failed, and the process goes on.
    Failed(Failure),
    /// The process is over. The failure is how to see that if a test or a command was under way.
    Ended {
        cleanly: bool,
        failure: Failure,
    },
}

/// A running test program.
pub struct Probe {
    process: Process,
    secret: String,
    unread: Vec<u8>,
    /// How much of `unread` is known to hold no line end.
    searched: usize,
    printed: Printed,
    max_output_bytes: usize,
}

/// What the code under test has printed in the present task.
#[derive(Default)]
struct Printed {
    start: Vec<u8>,
    last_words: Vec<u8>,
    bytes: usize,
    lines: usize,
}

impl Probe {
    /// Runs the named tests, one after another. Each task, of at most `tasks`, gets `time`.
    pub fn start(program: &Program, tests: &[&str], time: Duration, tasks: u32) -> Result<Probe> {
        let mut command = command(program)?;
        command
            .args([
                "--exact",
                "--nocapture",
                "--test-threads=1",
                "--format=terse",
            ])
            .args(tests);
        let memory_mb = program.limits.test_memory_mb;
        let allowance = Allowance {
            time,
            tasks,
            memory_mb,
        };
        let random = || RandomState::new().hash_one(());
        Ok(Probe {
            process: Process::start(command, &program.policy, allowance, &program.cancel)?,
            secret: format!("{:016x}{:016x}", random(), random()),
            unread: Vec::new(),
            searched: 0,
            printed: Printed::default(),
            max_output_bytes: program.limits.test_output_kb as usize * 1024,
        })
    }

    /// Sends the secret and nothing more, so that code which reads standard input finds its end.
    pub fn greet_and_hang_up(&mut self) {
        self.process.send_last(&format!("{}\n", self.secret));
    }

    /// Sends the secret, and keeps the line open for [`Probe::send`].
    pub fn greet(&mut self) -> Result<()> {
        self.process.send(format!("{}\n", self.secret))
    }

    pub fn send(&mut self, lines: String) -> Result<()> {
        self.process.send(lines)
    }

    pub fn stop(&mut self) {
        self.process.kill();
    }

    /// Starts the counts of time and output afresh.
    pub fn next_task(&mut self) {
        self.process.next_task();
        self.printed = Printed::default();
    }

    /// The start of what the code has printed in this task.
    pub fn printed(&self) -> String {
        let start = String::from_utf8_lossy(&self.printed.start);
        let shown: String = start.split_inclusive('\n').take(SHOWN_LINES).collect();
        let shown = text::excerpt(&shown, SHOWN_LINES);
        match self.printed.lines.saturating_sub(SHOWN_LINES) {
            0 => shown,
            more => format!("{shown}… and {}", text::count(more, "more line")),
        }
    }

    pub fn next(&mut self) -> Result<Report> {
        loop {
            let report = self.read_report();
            // Measured up to the report, so that the verdict does not depend on how the pipe was read.
            let unfinished = if report.is_some() {
                0
            } else {
                self.unread.len().saturating_sub(1 << 20)
            };
            if self.printed.bytes + unfinished > self.max_output_bytes {
                return Ok(self.ended(false, |_| Cause::Flood));
            }
            if let Some(report) = report {
                return Ok(report);
            }
            match self.process.next()? {
                Event::Output(bytes) => self.unread.extend(bytes),
                Event::OutOfTime => return Ok(self.ended(false, Printed::cause_of_time_out)),
                Event::Ended(status) => {
                    fail_if_killed_from_outside(status)?;
                    return Ok(self.ended(status.success(), |printed| printed.cause_of_end(status)));
                }
            }
        }
    }

    fn ended(&mut self, cleanly: bool, cause: impl Fn(&Printed) -> Cause) -> Report {
        self.printed.add(&std::mem::take(&mut self.unread));
        self.searched = 0;
        let cause = cause(&self.printed);
        let output = self.printed();
        // The runtime's own last words are in the cause already.
        let signs = ["\nthread '", "memory allocation of "];
        let cut = signs.iter().filter_map(|sign| output.find(sign)).min();
        let output = output[..cut.unwrap_or(output.len())].to_string();
        Report::Ended {
            cleanly,
            failure: Failure {
                cause,
                place: None,
                output,
            },
        }
    }

    /// Takes whole lines off `unread`, up to and with the first report.
    fn read_report(&mut self) -> Option<Report> {
        let mut start = 0;
        let mut fields = None;
        while fields.is_none() {
            let from = self.searched.max(start);
            let Some(length) = self.unread[from..].iter().position(|&byte| byte == b'\n') else {
                self.searched = self.unread.len();
                break;
            };
            let line = &self.unread[start..=from + length];
            start = from + length + 1;
            let text = String::from_utf8_lossy(line);
            match text.split_once(&self.secret) {
                None => self.printed.add(line),
                Some((printed, report)) => {
                    self.printed.add(printed.as_bytes());
                    let report = report.trim_end_matches('\n').split('\t').skip(1);
                    fields = Some(report.map(unescape).collect::<Vec<_>>());
                }
            }
        }
        self.unread.drain(..start);
        self.searched = self.searched.saturating_sub(start);
        fields.map(|fields| self.report(&fields))
    }

    fn report(&self, fields: &[String]) -> Report {
        let fields: Vec<&str> = fields.iter().map(String::as_str).collect();
        let (cause, place) = match fields[..] {
            ["begin", module, name] => {
                let without_crate = module.split_once("::").map_or("", |(_, rest)| rest);
                return Report::Began(format!("{without_crate}::{name}"));
            }
            ["pass"] => return Report::Passed,
            ["reply", text] => return Report::Reply(text.to_string()),
            ["fail", "mismatch", question, expected, actual] => {
                (mismatch(question, expected, actual), None)
            }
            ["fail", "panic", message, file, line] => panic(
                message,
                Location::in_course(file, line.parse().unwrap_or(1)),
            ),
            _ => panic("a panic without a message", None),
        };
        Report::Failed(Failure {
            cause,
            place,
            output: self.printed(),
        })
    }
}

impl Printed {
    fn add(&mut self, bytes: &[u8]) {
        let room = KEPT_BYTES.saturating_sub(self.start.len());
        self.start.extend(&bytes[..bytes.len().min(room)]);
        self.last_words
            .extend(&bytes[bytes.len().saturating_sub(LAST_WORDS_BYTES)..]);
        if self.last_words.len() > KEPT_BYTES {
            self.last_words
                .drain(..self.last_words.len() - LAST_WORDS_BYTES);
        }
        self.bytes += bytes.len();
        self.lines += usize::from(bytes.ends_with(b"\n"));
    }

    fn cause_of_time_out(&self) -> Cause {
        let is_flood = self.lines > LINES_OF_A_FLOOD || self.bytes > LINES_OF_A_FLOOD * 40;
        if is_flood {
            Cause::Flood
        } else {
            Cause::TimedOut
        }
    }

    fn cause_of_end(&self, status: ExitStatus) -> Cause {
        let from = self.last_words.len().saturating_sub(LAST_WORDS_BYTES);
        let last_words = String::from_utf8_lossy(&self.last_words[from..]);
        // On Windows a crash has an exit code too, a negative one.
        match status.code().filter(|&code| code >= 0) {
            Some(status) => Cause::Exited { status },
            None if last_words.contains("has overflowed its stack") => Cause::StackOverflow,
            None if last_words.contains("memory allocation of") => Cause::OutOfMemory,
            None => Cause::Crashed {
                how: status.to_string(),
            },
        }
    }
}

/// The test program, with nothing of the user's environment and an empty folder to run in.
pub(super) fn command(program: &Program) -> Result<Command> {
    for entry in std::fs::read_dir(&program.scratch)
        .into_iter()
        .flatten()
        .flatten()
    {
        std::fs::remove_file(entry.path()).or_else(|_| files::remove_folder(&entry.path()))?;
    }
    let mut command = Command::new(&program.path);
    command
        .env_clear()
        .current_dir(&program.scratch)
        .env("TMPDIR", &program.scratch);
    // Windows cannot start a program without it.
    command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
    Ok(command)
}

/// Code under test cannot send these signals, so they say nothing about it.
fn fail_if_killed_from_outside(status: ExitStatus) -> Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::Signal;
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        let outside =
            [Signal::KILL, Signal::TERM, Signal::INT, Signal::HUP].map(|s| Some(s.as_raw()));
        anyhow::ensure!(
            !outside.contains(&signal),
            "something else on this machine ended a test ({status}), perhaps for lack of memory. Try again."
        );
    }
    #[cfg(not(unix))]
    let _ = status;
    Ok(())
}

fn unescape(field: &str) -> String {
    let parts = field
        .split("\\\\")
        .map(|part| part.replace("\\n", "\n").replace("\\t", "\t"));
    parts.collect::<Vec<_>>().join("\\")
}

fn mismatch(question: &str, expected: &str, actual: &str) -> Cause {
    let as_text = |debug: &str| match syn::Lit::new(debug.parse().ok()?) {
        syn::Lit::Str(text) => Some(text.value()),
        _ => None,
    };
    let texts = [expected, actual].iter().any(|debug| debug.contains("\\n"));
    let texts = texts
        .then(|| as_text(expected).zip(as_text(actual)))
        .flatten();
    let (expected, actual) = texts.unwrap_or_else(|| (expected.into(), actual.into()));
    Cause::Mismatch {
        question: text::excerpt(question, 40),
        expected: readable(&expected),
        actual: readable(&actual),
    }
}

/// Cut to what a person would read. One long line is kept longer, as it may be a whole deck.
fn readable(value: &str) -> String {
    match value.char_indices().nth(1000) {
        _ if value.contains('\n') => text::excerpt(value, 60),
        Some((cut, _)) => format!("{}…", &value[..cut]),
        None => value.to_string(),
    }
}

fn panic(message: &str, place: Option<Location>) -> (Cause, Option<Location>) {
    let message = text::excerpt(message, 40);
    if place.as_ref().is_some_and(Location::is_in_tests) {
        return (Cause::Assertion { message }, None);
    }
    let unwritten = ["not yet implemented", "not implemented"]
        .iter()
        .find_map(|sign| message.strip_prefix(sign));
    match unwritten {
        Some(task) => (
            Cause::NotWritten {
                task: task.trim_start_matches(": ").into(),
            },
            place,
        ),
        None => (Cause::Panic { message }, place),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;

    #[test]
    fn an_escaped_backslash_does_not_start_an_escape() {
        assert_eq!(unescape(r"a\nb\\nc\\\td"), "a\nb\\nc\\\td");
    }

    #[test]
    fn only_texts_of_several_lines_lose_their_quotes() {
        let values = |expected, actual| match mismatch("", expected, actual) {
            Cause::Mismatch {
                expected, actual, ..
            } => [expected, actual],
            other => panic!("{other:?}"),
        };
        assert_eq!(values(r#""R\n""#, r#""R""#), ["R\n", "R"]);
        assert_eq!(values(r#""R ""#, r#""R""#), [r#""R ""#, r#""R""#]);
        assert_eq!(values(r#"["R\n"]"#, "[]"), [r#"["R\n"]"#, "[]"]);
    }
}
