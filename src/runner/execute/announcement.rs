//! The lines with which a test announces a call before it makes it.
//!
//! They are plain printed lines, so that a test needs no crate for them, and `cargo test` shows them too.

use std::collections::VecDeque;
use std::mem::take;

use crate::runner::Call;
use crate::text;

const BEFORE: &str = "[test before]";
const CALL: &str = "[test call]";
const ANSWER: &str = "[test answer]";
const MAX_LINES: usize = 60;
const MAX_CALLS: usize = 100;

/// The latest calls that a test has announced. There may be thousands, so they are kept as printed until one is asked
/// for.
#[derive(Default)]
pub struct Announcements {
    /// The lines of the state for the next call.
    next_before: Vec<String>,
    calls: VecDeque<String>,
    /// The lines of the last call's state.
    before: Vec<String>,
    /// What the last call returned, if the test has announced that.
    answer: String,
}

impl Announcements {
    /// If `line` is an announcement, notes it, and returns what the code printed in front of it.
    pub fn read<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        line.match_indices('[').find_map(|(at, _)| {
            let (printed, rest) = line.split_at(at);
            if let Some(call) = rest.strip_prefix(CALL) {
                (self.before, self.answer) = (take(&mut self.next_before), String::new());
                if self.calls.len() == MAX_CALLS {
                    self.calls.pop_front();
                }
                self.calls.push_back(call.into());
            } else if let Some(answer) = rest.strip_prefix(ANSWER) {
                self.answer = answer.into();
            } else {
                let state = rest.strip_prefix(BEFORE)?;
                if self.next_before.len() < MAX_LINES {
                    self.next_before.push(state.into());
                }
            }
            Some(printed)
        })
    }

    pub fn last_call(&self) -> Option<Call> {
        Some(Call {
            code: content(self.calls.back()?),
            before: Vec::from_iter(self.before.iter().map(|line| content(line))).join("\n"),
            answer: content(&self.answer),
        })
    }

    /// The code of the latest calls, in their order.
    pub fn calls(&self) -> Vec<String> {
        self.calls.iter().map(|line| content(line)).collect()
    }
}

/// The text of an announcement, from what follows its marker. A long one is cut.
fn content(rest: &str) -> String {
    let rest = rest.trim_end_matches(['\r', '\n']);
    let excerpt = text::excerpt(rest.strip_prefix(' ').unwrap_or(rest), 1);
    excerpt.trim_end_matches('\n').into()
}
