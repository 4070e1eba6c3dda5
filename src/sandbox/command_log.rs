//! What `--verbose` shows: each command that the harness runs, with its time.

use std::io;
use std::process::{Command, ExitStatus, Output, Stdio};
use std::time::Instant;

/// Logs a command when it is dropped, so keep it for as long as the command runs.
pub struct CommandLog {
    command: String,
    started: Instant,
    /// Stays `None` if the command could not start, or was killed by the harness.
    pub status: Option<ExitStatus>,
}

impl CommandLog {
    pub fn start(command: &Command) -> CommandLog {
        CommandLog {
            command: format!("{command:?}"),
            started: Instant::now(),
            status: None,
        }
    }
}

impl Drop for CommandLog {
    fn drop(&mut self) {
        let seconds = self.started.elapsed().as_secs_f64();
        let status = self
            .status
            .map_or("stopped".into(), |status| status.to_string());
        log::info!("[{seconds:.3} s, {status}] {}", self.command);
    }
}

/// Runs a trusted command to its end, with no limits and no input.
pub fn output_of(command: &mut Command) -> io::Result<Output> {
    let mut log = CommandLog::start(command);
    let output = command.stdin(Stdio::null()).output()?;
    log.status = Some(output.status);
    Ok(output)
}
