//! Reading what a process prints, in order with what the sandbox refuses it.

use std::io::{self, PipeReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::refusal::Refusal;

pub enum Message {
    Printed(Vec<u8>),
    Refused(Refusal),
}

/// Waits until something is refused, and returns that. Returns `None` as soon as there is output to read.
pub type NextRefusal = Box<dyn Fn(&PipeReader) -> Option<Refusal> + Send>;

/// Starts a thread that passes on all output and refusals. The channel closes when the output ends.
pub fn read_in_background(
    mut reader: PipeReader,
    next_refusal: Option<NextRefusal>,
) -> io::Result<Receiver<Message>> {
    // Bounded, so that a flood waits in the pipe and not in our memory.
    let (sender, receiver) = mpsc::sync_channel(16);
    thread::Builder::new().spawn(move || {
        let mut buffer = [0; 32 * 1024];
        loop {
            let message = match next_refusal.as_ref().and_then(|next| next(&reader)) {
                Some(refusal) => Message::Refused(refusal),
                None => match reader.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(count @ 1..) => Message::Printed(buffer[..count].to_vec()),
                    _ => break,
                },
            };
            if sender.send(message).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}
