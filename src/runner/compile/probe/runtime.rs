//! The probe: a library that is linked into every test program, and reports to the runner how each
//! test ends. It is not a module of the harness, but is compiled on the user's machine.
//!
//! A report is one line: a secret, then fields with tabs between them. The secret comes on standard
//! input before any code under test has run, so nothing that this code prints can pass for a report.
//!
//! In the shared library's tests it also stands in for `pretty_assertions`, so that the runner
//! gets the two values of a failed `assert_eq!` separately, and not as a coloured diff.

#[path = "bracket.rs"]
pub mod bracket;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[path = "chance.rs"]
mod chance;

use std::fmt::{Arguments, Debug};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

pub use std::assert_ne;

/// Longer values are cut. This is far more than anyone reads in a failure.
const MAX_FIELD_CHARACTERS: usize = 32 * 1024;

static SECRET: OnceLock<String> = OnceLock::new();
/// The fields of the report on the latest failure, until it is sent.
static LAST_FAILURE: Mutex<Vec<String>> = Mutex::new(Vec::new());
/// How often the tests have asked the system for random numbers. `chance.rs` makes its answers from this.
static RANDOM_REQUESTS: AtomicU64 = AtomicU64::new(0);

#[macro_export]
macro_rules! assert_eq {
    ($actual:expr, $expected:expr $(,)?) => { $crate::assert_eq!($actual, $expected, "") };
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

/// Notes the two values of a failed `assert_eq!`, and fails the test.
#[track_caller]
pub fn mismatch(actual: &dyn Debug, expected: &dyn Debug, question: Arguments<'_>) -> ! {
    let (actual, expected) = (format!("{actual:?}"), format!("{expected:?}"));
    let place = panic::Location::caller();
    note_failure(vec![
        "mismatch".into(),
        question.to_string(),
        expected,
        actual,
        place.file().into(),
        place.line().to_string(),
    ]);
    // Unlike `panic!`, this does not call the hook, which would note the failure again.
    panic::resume_unwind(Box::new(()))
}

/// Reports the end of a test when it is dropped. If the process exits first, no end is reported.
pub struct Test(());

/// A module's path, the names of its tests, and what runs the test with a given index.
pub type Table = (&'static str, &'static [&'static str], fn(usize));

/// Does for unfolded tests what Rust's test harness does: `--list` them, or run the named ones.
pub fn main(tables: &[Table]) {
    let arguments: Vec<String> = std::env::args().collect();
    let (mut has_failed, mut last_rule) = (false, None);
    for &(module, names, run) in tables {
        for (index, &name) in names.iter().enumerate() {
            let full_name = format!(
                "{}::{name}",
                module.split_once("::").map_or("", |(_, path)| path)
            );
            if arguments.iter().any(|argument| argument == "--list") {
                println!("{full_name}: test");
            } else if arguments.contains(&full_name) {
                // After a rule has drawn random numbers, the next would get others than in a process of its own.
                let rule = (module, name.split("::").next());
                let is_next_rule = last_rule.replace(rule).is_some_and(|last| last != rule);
                if is_next_rule && RANDOM_REQUESTS.load(Ordering::Relaxed) > 0 {
                    return report(&["give up"]);
                }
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

/// Reports that a test has begun. The first call also reads the secret, and starts to note panics.
pub fn begin(module: &str, name: &str) -> Test {
    SECRET.get_or_init(|| {
        panic::set_hook(Box::new(note_panic));
        read_line().expect("the runner sends a secret")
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

/// Runs a driver's `answer`: replies to each line, or reports the panic that it caused.
pub fn serve_answer<Game>(
    name: &str,
    start: fn(&str) -> Game,
    answer: fn(&mut Game, &str) -> String,
) {
    let mut game = None;
    reply_to_each_line(&mut |line| {
        if line.split(' ').next() == Some(name) {
            game = Some(start(line));
            return String::new();
        }
        answer(game.as_mut().expect("no game has started"), line)
    });
}

/// The loop of [`serve_answer`]. It is not generic, so that it is compiled once and not with each submission.
fn reply_to_each_line(answer: &mut dyn FnMut(&str) -> String) {
    while let Some(line) = read_line() {
        match panic::catch_unwind(AssertUnwindSafe(|| answer(&line))) {
            Ok(text) => report(&["reply", &text]),
            Err(_) => report_failure(),
        }
    }
}

/// Runs a driver's `check`: replies with its commands, and then with its verdict on each line.
pub fn serve_check(commands: &[&str], check: fn(&str) -> Result<String, String>) {
    report(&[&["reply"], commands].concat());
    while let Some(line) = read_line() {
        match check(&line) {
            Ok(line) => report(&["reply", "valid", &line]),
            Err(message) => report(&["reply", "invalid", &message]),
        }
    }
}

/// Gives a number below its argument.
pub type Random<'a> = &'a mut dyn FnMut(usize) -> usize;

/// Runs a driver's `generate`, and replies with each script. The random numbers come from the
/// runner, so that a course needs no crate for them. An empty reply asks for another line of them.
pub fn serve_generate(generate: fn(Random<'_>) -> Vec<Vec<String>>) {
    let mut numbers: Vec<u64> = Vec::new();
    let scripts = generate(&mut |bound| {
        if numbers.is_empty() {
            report(&["reply"]);
            let line = read_line().expect("the runner sends random numbers");
            numbers.extend(line.split(' ').rev().flat_map(str::parse::<u64>));
        }
        assert!(bound > 0, "`random(0)` has no number to give");
        (numbers.pop().unwrap_or(0) % bound as u64) as usize
    });
    reply_with_scripts(scripts);
}

/// The script that the runner sends to a driver's `simplify`. A blank line ends it.
pub fn read_script() -> Vec<String> {
    std::iter::from_fn(read_line)
        .take_while(|line| !line.is_empty())
        .collect()
}

pub fn reply_with_scripts(scripts: impl IntoIterator<Item = Vec<String>>) {
    for script in scripts.into_iter().filter(|script| !script.is_empty()) {
        let lines = script.iter().flat_map(|line| line.lines());
        report(&["reply"].into_iter().chain(lines).collect::<Vec<_>>());
    }
}

fn read_line() -> Option<String> {
    io::stdin().lines().next()?.ok()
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
