//! A child process with limits. It is killed when this value is dropped.

use std::fs::File;
use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::meter::{COMPILER_TICK, Meter, TICK};
use super::output::{Message, read_in_background};
use super::turn::Turn;
#[cfg(unix)]
use super::usage::Extent;
use super::usage::Usage;
use super::{Allowance, Cancel, CommandLog, Policy, Refusal, THREAD_LIMIT};

/// If a task takes this many times its allowance on the clock, and longer than the floor, the
/// machine is too busy to give a verdict.
const CLOCK_FACTOR: u32 = 30;
const CLOCK_FLOOR: Duration = Duration::from_secs(120);

/// A test with more processes or threads than these is stopped, so that no test can fill the machine.
const MAX_PROCESSES: u64 = 64;
const MAX_THREADS: u64 = 1024;

pub enum Event {
    /// Bytes from standard output and standard error, in the order of writing.
    Output(Vec<u8>),
    Ended(ExitStatus),
    OutOfTime,
    OutOfMemory,
}

/// Files that take the place of a process's standard input and standard error.
pub struct Redirection {
    pub input: File,
    pub errors: File,
}

pub struct Process {
    child: Child,
    output: Receiver<Message>,
    input: Option<Sender<Vec<u8>>>,
    meter: Meter,
    policy: Policy,
    allowance: Allowance,
    cancel: Cancel,
    refusal: Option<Refusal>,
    /// Whether the process was killed for having too many processes or threads.
    is_crowded: bool,
    is_killed: bool,
    log: CommandLog,
    _turn: Option<Turn>,
}

impl Process {
    pub fn start(
        command: Command,
        policy: &Policy,
        allowance: Allowance,
        cancel: &Cancel,
    ) -> Result<Process> {
        Process::start_redirected(command, None, policy, allowance, cancel)
    }

    /// Like [`Self::start`]. With a `redirection`, the events carry standard output alone.
    pub fn start_redirected(
        mut command: Command,
        redirection: Option<Redirection>,
        policy: &Policy,
        allowance: Allowance,
        cancel: &Cancel,
    ) -> Result<Process> {
        cancel.check()?;
        let shares_ports =
            !policy.is_confined() && policy.rights.is_some_and(|rights| rights.network);
        let turn = shares_ports.then(|| Turn::wait(cancel)).transpose()?;
        let log = CommandLog::start(&command);
        let program = command.get_program().display().to_string();
        let cannot_start = || format!("cannot start {program}");
        let (reader, writer) = io::pipe().with_context(cannot_start)?;
        command.stdin(Stdio::piped());
        command
            .stdout(writer.try_clone().with_context(cannot_start)?)
            .stderr(writer);
        if let Some(Redirection { input, errors }) = redirection {
            command.stdin(input).stderr(errors);
        }
        // The command is used up, as it holds the pipe's writing end, which must close.
        #[cfg(unix)]
        let started = super::restrict::spawn(command, policy, allowance);
        #[cfg(not(unix))]
        let started = { command }.spawn().map(|child| (child, None));
        #[cfg(not(unix))]
        let _ = allowance.tasks;
        let (child, next_refusal) = started.with_context(cannot_start)?;
        let interval = policy.rights.map_or(COMPILER_TICK, |_| TICK);
        let mut process = Process {
            meter: Meter::start(child.id(), policy.extent, interval),
            child,
            output: mpsc::channel().1,
            input: None,
            policy: policy.clone(),
            allowance,
            cancel: cancel.clone(),
            refusal: None,
            is_crowded: false,
            is_killed: false,
            log,
            _turn: turn,
        };
        // The reader starts only once `process` exists, so that an error here drops it and kills the child.
        process.output = read_in_background(reader, next_refusal).with_context(cannot_start)?;
        Ok(process)
    }

    /// Waits for the process to end. Returns about `max_bytes` of its output, and its exit status. There is no status
    /// if it ran out of time or memory.
    pub fn finish(mut self, max_bytes: usize) -> Result<(String, Option<ExitStatus>)> {
        self.close_input();
        let mut output = Vec::new();
        let status = loop {
            match self.next()? {
                Event::Output(bytes) if output.len() < max_bytes => output.extend(bytes),
                Event::Output(_) => {}
                Event::Ended(status) => break Some(status),
                Event::OutOfTime | Event::OutOfMemory => break None,
            }
        };
        Ok((String::from_utf8_lossy(&output).into_owned(), status))
    }

    /// Closes standard input, once all that was sent has been written.
    pub fn close_input(&mut self) {
        (self.child.stdin, self.input) = (None, None);
    }

    /// Writes to standard input without waiting for the process to read it.
    pub fn send(&mut self, text: String) -> Result<()> {
        if let Some(mut stdin) = self.child.stdin.take() {
            let (sender, texts) = mpsc::channel::<Vec<u8>>();
            let write = move || texts.iter().try_for_each(|text| stdin.write_all(&text));
            thread::Builder::new()
                .spawn(write)
                .context("cannot start a thread")?;
            self.input = Some(sender);
        }
        if let Some(input) = &self.input {
            let _ = input.send(text.into_bytes());
        }
        Ok(())
    }

    /// Gives the process its whole allowance of time again.
    pub fn start_task(&mut self) {
        self.meter.start_task();
        // After a kill for too many processes or threads, the unread output may still begin a task. The refusal stays,
        // as it explains why that task fails.
        if !self.is_crowded {
            self.refusal = None;
        }
    }

    /// The first thing that the sandbox has refused in this task.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal.clone()
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Whether the code in the process may itself be the cause of a signal that ends it. Such a signal is no fault of
    /// the machine.
    pub fn may_cause_signals(&self) -> bool {
        self.policy.allows_processes() || self.is_crowded
    }

    /// Waits for the next thing to happen.
    pub fn next(&mut self) -> Result<Event> {
        loop {
            self.cancel.check()?;
            if let Some((time, usage)) = self.meter.tick() {
                if let Some(limit) = self.crowding(&usage) {
                    self.kill();
                    let note = format!("The test was stopped, as it had {limit}.\n");
                    self.is_crowded = true;
                    self.refusal = self.policy.is_confined().then_some(Refusal::of(limit));
                    return Ok(Event::Output(note.into_bytes()));
                }
                if usage.memory_mb > self.allowance.memory_mb && !self.is_crowded {
                    return Ok(Event::OutOfMemory);
                }
                if time > self.allowance.time && !self.is_crowded {
                    return Ok(Event::OutOfTime);
                }
                if self.meter.on_the_clock() > CLOCK_FLOOR.max(self.allowance.time * CLOCK_FACTOR) {
                    bail!("the machine is too busy to run the code. Try again when it is quieter.");
                }
            }
            let is_closed = match self.output.recv_timeout(TICK) {
                Ok(Message::Refused(what)) => {
                    self.refusal.get_or_insert(what);
                    continue;
                }
                Ok(Message::Printed(bytes)) => {
                    self.meter.note_output(bytes.len());
                    return Ok(Event::Output(bytes));
                }
                Err(error) => error == RecvTimeoutError::Disconnected,
            };
            match self.child.try_wait().context("cannot wait for a process")? {
                Some(status) if is_closed => {
                    return Ok(Event::Ended(*self.log.status.insert(status)));
                }
                // The process has ended, but the pipe is still open: its last output may be unread, or one of its
                // children may hold the pipe. An ended process can be timed only by the clock, so the count starts
                // again.
                Some(_) if !self.is_killed => {
                    self.meter.start_task();
                    self.kill();
                }
                Some(_) => {}
                None if is_closed => thread::sleep(Duration::from_micros(100)),
                None => {}
            }
        }
    }

    /// The limit on processes or threads that a test has gone past, in words, if there is one.
    fn crowding(&self, usage: &Usage) -> Option<String> {
        if self.policy.rights.is_none() || self.is_killed {
            None
        } else if usage.processes > MAX_PROCESSES {
            Some(format!("more processes than the limit of {MAX_PROCESSES}"))
        } else {
            (usage.threads > MAX_THREADS).then(|| THREAD_LIMIT.into())
        }
    }

    /// Ends the process and all that it started.
    pub fn kill(&mut self) {
        // The process is signalled only once, as the system may later give its id to another process.
        if std::mem::replace(&mut self.is_killed, true) {
            return;
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process, kill_process_group};
            let id = Pid::from_child(&self.child);
            if self.policy.extent == Extent::BelowKeeper {
                // The keeper ends last, so nothing of the test runs once it has been waited for.
                if let Ok(None) = self.child.try_wait() {
                    let _ = kill_process(id, Signal::TERM);
                }
                return;
            }
            let _ = kill_process_group(id, Signal::KILL);
        }
        let _ = self.child.kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let _ = self.child.wait();
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// The pause stands for a busy machine. The child keeps the pipe open after its parent has ended.
    #[test]
    fn a_process_that_ended_in_time_does_not_time_out_when_it_is_noticed_late() {
        let mut command = Command::new("sh");
        command.args(["-c", "sleep 60 & exit 3"]);
        let allowance = Allowance {
            time: Duration::from_secs(3),
            tasks: 1,
            memory_mb: 512,
        };
        let process = Process::start(command, &Policy::default(), allowance, &Cancel::default());
        thread::sleep(allowance.time + COMPILER_TICK);
        let (_, status) = process.unwrap().finish(0).unwrap();
        assert_eq!(status.and_then(|it| it.code()), Some(3));
    }
}
