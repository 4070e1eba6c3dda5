//! A child process that is watched, and that is gone when this value is.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::meter::{Meter, TICK};
use super::{Allowance, Cancel, Policy};

/// A task may take this many times its allowance on the clock, and at least the floor.
const CLOCK_FACTOR: u32 = 30;
const CLOCK_FLOOR: Duration = Duration::from_secs(120);

pub enum Event {
    /// From standard output and standard error, in the order of writing.
    Output(Vec<u8>),
    Ended(ExitStatus),
    OutOfTime,
}

pub struct Process {
    child: Child,
    output: Receiver<Vec<u8>>,
    input: Option<Sender<Vec<u8>>>,
    meter: Meter,
    time: Duration,
    cancel: Cancel,
    is_killed: bool,
}

impl Process {
    pub fn start(
        mut command: Command,
        policy: &Policy,
        allowance: Allowance,
        cancel: &Cancel,
    ) -> Result<Process> {
        cancel.check()?;
        let program = command.get_program().display().to_string();
        let cannot_start = || format!("cannot start {program}");
        let (reader, writer) = io::pipe().with_context(cannot_start)?;
        command.stdin(Stdio::piped());
        command
            .stdout(writer.try_clone().with_context(cannot_start)?)
            .stderr(writer);
        #[cfg(unix)]
        super::restrict::apply(&mut command, policy, allowance);
        #[cfg(not(unix))]
        let _ = (policy, allowance.tasks, allowance.memory_mb);
        let output = read_in_background(reader).with_context(cannot_start)?;
        let child = command.spawn().with_context(cannot_start)?;
        // It holds the pipe's other end, and the output would never end.
        drop(command);
        Ok(Process {
            meter: Meter::start(child.id()),
            child,
            output,
            input: None,
            time: allowance.time,
            cancel: cancel.clone(),
            is_killed: false,
        })
    }

    /// Writes a few bytes to standard input, and closes it.
    pub fn send_last(&mut self, line: &str) {
        if let Some(mut stdin) = self.child.stdin.take() {
            // A process that has died reads nothing, and `next` will say how it ended.
            let _ = stdin.write_all(line.as_bytes());
        }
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

    /// Starts the count of time afresh.
    pub fn next_task(&mut self) {
        self.meter = Meter::start(self.child.id());
    }

    /// Waits for the next thing to happen.
    pub fn next(&mut self) -> Result<Event> {
        loop {
            if let Some(used) = self.meter.tick() {
                self.cancel.check()?;
                if used > self.time {
                    return Ok(Event::OutOfTime);
                }
                if self.meter.on_the_clock() > CLOCK_FLOOR.max(self.time * CLOCK_FACTOR) {
                    bail!("the machine is too busy to run the code. Try again when it is quieter.");
                }
            }
            let is_closed = match self.output.recv_timeout(TICK) {
                Ok(bytes) => {
                    self.meter.note_output(bytes.len());
                    return Ok(Event::Output(bytes));
                }
                Err(error) => error == RecvTimeoutError::Disconnected,
            };
            match self.child.try_wait().context("cannot wait for a process")? {
                Some(status) if is_closed => return Ok(Event::Ended(status)),
                // Either its last words are on their way, or something that it started holds the pipe.
                Some(_) => self.kill(),
                None if is_closed => thread::sleep(Duration::from_micros(100)),
                None => {}
            }
        }
    }

    /// Ends the process and all that it started.
    pub fn kill(&mut self) {
        // Only once, as the system may later give its id to another process.
        if std::mem::replace(&mut self.is_killed, true) {
            return;
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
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

fn read_in_background(mut reader: io::PipeReader) -> io::Result<Receiver<Vec<u8>>> {
    // Bounded, so that a flood waits in the pipe and not in our memory.
    let (sender, receiver) = mpsc::sync_channel(16);
    thread::Builder::new().spawn(move || {
        let mut buffer = [0; 32 * 1024];
        loop {
            match reader.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(count @ 1..) if sender.send(buffer[..count].to_vec()).is_ok() => {}
                _ => break,
            }
        }
    })?;
    Ok(receiver)
}
