//! What the runner links into a test program, to hear from it. This is no module of the harness: it
//! is compiled on the user's machine, with their compiler.
//!
//! A report is one line: a secret, then fields with tabs between them. The secret comes on standard
//! input before any code under test has run, so nothing that this code prints can pass for a report.
//!
//! The crate also stands in for `pretty_assertions`, so that the runner gets the two values of a
//! failed `assert_eq!` apart, and not drawn as a coloured diff.

use std::fmt::{Arguments, Debug};
use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, OnceLock, PoisonError};

pub use std::assert_ne;

/// More than any printout of a board within the limits.
const MAX_FIELD_CHARACTERS: usize = 32 * 1024;

static SECRET: OnceLock<String> = OnceLock::new();
static LAST_FAILURE: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[macro_export]
macro_rules! assert_eq {
    ($actual:expr, $expected:expr $(,)?) => {
        $crate::assert_eq!($actual, $expected, "")
    };
    ($actual:expr, $expected:expr, $($question:tt)+) => {
        match (&$actual, &$expected) {
            (actual, expected) => {
                if !(*actual == *expected) {
                    $crate::mismatch(&actual, &expected, ::core::format_args!($($question)+))
                }
            }
        }
    };
}

#[macro_export]
macro_rules! assert_str_eq {
    ($($arguments:tt)+) => { $crate::assert_eq!($($arguments)+) };
}

pub fn mismatch(actual: &dyn Debug, expected: &dyn Debug, question: Arguments<'_>) -> ! {
    let (actual, expected) = (format!("{actual:?}"), format!("{expected:?}"));
    note_failure(vec![
        "mismatch".into(),
        question.to_string(),
        expected,
        actual,
    ]);
    // Unlike `panic!`, this does not call the hook, which would note the failure again.
    panic::resume_unwind(Box::new(()))
}

/// Lives as long as a test runs. If the process ends first, no end is reported.
pub struct Test(());

/// A module's path, the names of its tests, and what runs the test with a given index.
pub type Table = (&'static str, &'static [&'static str], fn(usize));

/// Does for unfolded tests what Rust's test harness does: `--list` them, or run the named ones.
pub fn main(tables: &[Table]) {
    let arguments: Vec<String> = std::env::args().collect();
    let mut has_failed = false;
    for &(module, names, run) in tables {
        for (index, &name) in names.iter().enumerate() {
            let full_name = format!(
                "{}::{name}",
                module.split_once("::").map_or("", |(_, path)| path)
            );
            if arguments.iter().any(|argument| argument == "--list") {
                println!("{full_name}: test");
            } else if arguments.contains(&full_name) {
                // A thread for each test, for the same stack and thread-locals as under `cargo test`.
                let test = std::thread::Builder::new().name(full_name).spawn(move || {
                    let _test = begin(module, name);
                    run(index);
                });
                has_failed |= test.expect("a test needs a thread").join().is_err();
            }
        }
    }
    std::process::exit(if has_failed { 101 } else { 0 });
}

pub fn begin(module: &str, name: &str) -> Test {
    SECRET.get_or_init(|| {
        panic::set_hook(Box::new(note_panic));
        let mut secret = String::new();
        io::stdin()
            .read_line(&mut secret)
            .expect("the runner sends a secret");
        secret.trim_end().to_string()
    });
    note_failure(Vec::new());
    report(&["begin", module, name]);
    Test(())
}

impl Drop for Test {
    fn drop(&mut self) {
        if std::thread::panicking() {
            report_failure();
        } else {
            report(&["pass"]);
        }
    }
}

/// Reports the answer to each line of standard input, or the panic that came in its place.
pub fn serve(answer: &mut dyn FnMut(&str) -> String) {
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match panic::catch_unwind(AssertUnwindSafe(|| answer(&line))) {
            Ok(reply) => report(&["reply", &reply]),
            Err(_) => report_failure(),
        }
    }
}

fn note_panic(info: &panic::PanicHookInfo<'_>) {
    let message = info.payload_as_str().unwrap_or("a panic without a message");
    let (file, line) = info.location().map_or(("", 0), |at| (at.file(), at.line()));
    note_failure(vec![
        "panic".into(),
        message.into(),
        file.into(),
        line.to_string(),
    ]);
}

fn note_failure(fields: Vec<String>) {
    *LAST_FAILURE.lock().unwrap_or_else(PoisonError::into_inner) = fields;
}

fn report_failure() {
    let fields = std::mem::take(&mut *LAST_FAILURE.lock().unwrap_or_else(PoisonError::into_inner));
    let mut all = vec!["fail"];
    all.extend(fields.iter().map(String::as_str));
    report(&all);
}

fn report(fields: &[&str]) {
    let mut line = SECRET.get().cloned().unwrap_or_default();
    for field in fields {
        line.push('\t');
        for character in field.chars().take(MAX_FIELD_CHARACTERS) {
            match character {
                '\\' => line.push_str("\\\\"),
                '\t' => line.push_str("\\t"),
                '\n' => line.push_str("\\n"),
                _ => line.push(character),
            }
        }
    }
    line.push('\n');
    // If the runner has gone, nobody is left to tell.
    let _ = io::stdout().write_all(line.as_bytes());
}
