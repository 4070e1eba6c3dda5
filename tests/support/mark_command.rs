//! A running `patience mark`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub struct MarkCommand {
    pub child: Child,
    pub address: String,
}

impl MarkCommand {
    /// `command` is `patience mark` with its arguments.
    pub fn start(command: &mut Command) -> MarkCommand {
        let mut child = command
            .arg("--no-open")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut first = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut first)
            .unwrap();
        let address = first.trim().strip_prefix("Mark at ").unwrap().into();
        MarkCommand { child, address }
    }
}

impl Drop for MarkCommand {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
