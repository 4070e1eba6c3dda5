//! Saying which call comes next, and checking what came of it.
//!
//! A call is announced before it is made, so that a panic or an endless loop can show it too.

use std::fmt;

use pretty_assertions::assert_eq;

/// Prints the state before a call, which may be empty, and then the call in Rust.
pub fn announce(before: &str, call: &str) {
    let mut text = String::new();
    for line in before.lines() {
        text += &format!("[test before] {line}\n");
    }
    println!("{text}[test call] {call}");
}

/// Runs its closure if the test fails while it lives. It announces calls that are too many to print.
pub struct OnFailure<'a>(pub &'a dyn Fn());

impl Drop for OnFailure<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            (self.0)();
        }
    }
}

/// A value that is written out already, such as `Some(7H)`. Unlike a `String`, it shows no quotes.
#[derive(PartialEq)]
pub struct Written(pub String);

impl fmt::Debug for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Checks what the announced call returned, and prints that for the checks which follow.
#[track_caller]
pub fn check(actual: &str, expected: &str) {
    check_state("", actual, expected);
    println!("[test answer] {}", actual.lines().next().unwrap_or(""));
}

/// Checks something that the announced call left behind, such as "the board afterwards".
#[track_caller]
pub fn check_state(what: &str, actual: &str, expected: &str) {
    assert_eq!(Written(actual.into()), Written(expected.into()), "{what}");
}
