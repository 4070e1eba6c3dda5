//! The brackets: two tests that the runner adds to an ordinary test crate, and runs before and after one of that
//! crate's own tests.
//!
//! Rust's harness judges the test in the middle, so every kind of test means what it means to `cargo test`. The
//! brackets report that the harness got past it, and how it panicked.

use std::panic::{self, PanicHookInfo};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

use super::{LAST_FAILURE, begin, note_failure, note_panic, report, report_failure};

/// How the messages of `todo!` and `unimplemented!` start.
const UNWRITTEN: [&str; 2] = ["not yet implemented", "not implemented"];

/// Adds the brackets to a crate. Rust's harness runs tests in the order of their names, so the two modules are named to
/// sort before and after any other.
#[macro_export]
macro_rules! brackets {
    () => {
        #[cfg(test)]
        mod A000 {
            #[test]
            fn open() {
                $crate::bracket::open()
            }
        }
        #[cfg(test)]
        mod 𪛖 {
            #[test]
            fn close() {
                $crate::bracket::close()
            }
        }
    };
}

/// Runs before `main`, in each program that the probe is linked into.
#[used]
// SAFETY: the system calls each function in this section once, and this one takes no arguments.
#[allow(unsafe_code)]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
static AT_START: extern "C" fn() = watch_for_todo;

/// Makes a `todo!` leave a note for the runner. A test may start a program and expect it to fail, and a `todo!` in that
/// program must not satisfy the test.
extern "C" fn watch_for_todo() {
    let Some(note) = std::env::var_os("PATIENCE_NOTE") else {
        return;
    };
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if is_unwritten(info.payload_as_str().unwrap_or("")) {
            let _ = std::fs::write(&note, format!(" {info}"));
        }
        usual(info);
    }));
}

struct Panic {
    thread: ThreadId,
    is_unwritten: bool,
    fields: Vec<String>,
}

/// The panic that says most: a `todo!`, or else the last one of the first thread that panicked.
static CAUSE: Mutex<Option<Panic>> = Mutex::new(None);

pub fn open() {
    std::mem::forget(begin("", ""));
    panic::set_hook(Box::new(note));
}

pub fn close() {
    let cause = CAUSE.lock().unwrap_or_else(PoisonError::into_inner).take();
    let has_mismatch = !last_failure().is_empty();
    match cause {
        Some(cause) if cause.is_unwritten || !has_mismatch => note_failure(cause.fields),
        None if !has_mismatch => return report(&["pass"]),
        _ => {}
    }
    report_failure();
}

fn note(info: &PanicHookInfo<'_>) {
    let mut cause = CAUSE.lock().unwrap_or_else(PoisonError::into_inner);
    let (thread, message) = (thread::current().id(), info.payload_as_str().unwrap_or(""));
    let is_unwritten = is_unwritten(message);
    let is_better = |old: &Panic| !old.is_unwritten && (is_unwritten || old.thread == thread);
    if cause.as_ref().is_none_or(is_better) {
        note_panic(info);
        *cause = Some(Panic {
            thread,
            is_unwritten,
            fields: last_failure(),
        });
        note_failure(Vec::new());
    }
}

fn is_unwritten(message: &str) -> bool {
    let mut tasks = UNWRITTEN
        .iter()
        .filter_map(|start| message.strip_prefix(start));
    tasks.any(|task| task.is_empty() || task.starts_with(": "))
}

fn last_failure() -> Vec<String> {
    let fields = LAST_FAILURE.lock();
    fields.unwrap_or_else(PoisonError::into_inner).clone()
}
