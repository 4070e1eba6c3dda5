//! Running a test under Rust's own harness, in a process of its own. The probe cannot report from inside such a test,
//! so it runs between two tests that do report: the brackets of `compile/probe/bracket.rs`.

use std::time::Duration;

use anyhow::Result;

use super::assertion;
use super::launch::todo_note_path;
use super::panics::{panic_in, task_in};
use super::refusal::recognise;
use super::test_process::{Report, TestProcess};
use crate::runner::compile::Program;
use crate::runner::{CaseVerdict, Cause, Failure, Outcome};
use crate::{files, text};

/// The names of the two brackets.
pub const BRACKETS: [&str; 2] = ["A000::open", "\u{2a6d6}::close"];
/// What Rust's harness prints between the first bracket and the name of a test that has failed.
const PROGRESS: &str = " 1/3\n";

/// Runs `test`. It passes only if the harness went on to the last bracket, named no failure, and ended well. The code
/// under test cannot fake that: printing cannot hide a failure that the harness has named, and `exit(0)` never reaches
/// the last bracket.
pub fn run_test(program: &Program, test: &str) -> Result<CaseVerdict> {
    let time = Duration::from_secs_f64(program.limits.test_seconds);
    let mut process = TestProcess::start(program, &[BRACKETS[0], test, BRACKETS[1]], time, 2)?;
    process.close_input();
    let failure_mark = format!("{test} --- ");
    process.watch_for(&failure_mark);
    let (mut has_closed, mut panic, mut output) = (false, None, String::new());
    let mut refusal = None;
    let (cleanly, mut ending) = loop {
        match process.next()? {
            Report::Ended { cleanly, failure } => break (cleanly, failure),
            Report::Reply(_) | Report::GaveUp => continue,
            Report::Began(_) => {}
            Report::Passed => (has_closed, output) = (true, process.printed()),
            Report::Failed(failure) => {
                (has_closed, output, panic) = (true, process.printed(), Some(failure));
            }
        }
        refusal = refusal.or(process.refusal());
        process.start_task();
    };
    ending.refusal = refusal.or(ending.refusal);
    let has_failed = !has_closed || !cleanly || process.has_printed_watched;
    let last_panic = process.last_panic.take();
    drop(process);
    if !has_failed {
        output = output.strip_suffix('.').unwrap_or(&output).into();
    }
    let mut output = without_harness(
        if has_closed { &output } else { &ending.output },
        &failure_mark,
    );
    if let Some(failure) = unwritten_in_started_program(program) {
        return Ok(failed(failure));
    } else if !has_closed {
        return Ok(failed(Failure { output, ..ending }));
    } else if !has_failed && !panic.as_ref().is_some_and(is_unwritten) {
        return Ok(CaseVerdict {
            output,
            ..CaseVerdict::only(Outcome::Passed)
        });
    }
    // When a `#[should_panic]` test fails, the harness says why in a note at its end.
    let note = ending.output.split_once("note: ").map(|(_, note)| note);
    let note = note.and_then(|note| note.split("\n\n").next());
    let cause = match (panic, note) {
        (Some(mut failure), note) if note.is_none() || is_unwritten(&failure) => {
            if let Some((message, place)) = last_panic {
                let source = place.and_then(|place| {
                    Some((program.surroundings.test_code.get(&place.path)?, place.line))
                });
                // Old versions of assert_cmd fail in a file of their own.
                if source.is_some() || message.contains("\ncommand=`") {
                    let in_program = panic_in(program, &message);
                    let message = text::excerpt(&assertion::without_colours(&message), 40);
                    (failure.cause, failure.place) =
                        in_program.unwrap_or((Cause::Assertion { message }, None));
                }
                failure.cause =
                    assertion::better_cause(&message, source, &mut output).unwrap_or(failure.cause);
            }
            return Ok(failed(Failure { output, ..failure }));
        }
        (_, Some(note)) if note.starts_with("test did not panic") => {
            "the test expects a panic, and there was none".into()
        }
        (_, Some(note)) => note.to_string(),
        (_, None) => match output.rfind("Error: ") {
            Some(start) => format!("the test returned {}", output.split_off(start).trim_end()),
            None => "the test returned a failure".into(),
        },
    };
    let message = text::excerpt(&cause, 40);
    let cause = Cause::Assertion { message };
    Ok(failed(recognise(
        Failure {
            cause,
            output,
            ..ending
        },
        &program.policy,
    )))
}

fn failed(failure: Failure) -> CaseVerdict {
    CaseVerdict::only(Outcome::Failed(failure))
}

/// If the test started a program, and that program reached a `todo!`, the failure for it.
fn unwritten_in_started_program(program: &Program) -> Option<Failure> {
    // Only a plain file is read, as the code under test could have put a link or a pipe in the note's place.
    let note = Some(todo_note_path(program)).filter(|path| {
        path.symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file())
    })?;
    let (cause, place) = panic_in(program, &files::read_text(&note).ok()?)?;
    matches!(cause, Cause::NotWritten { .. }).then(|| Failure::new(cause, place))
}

/// Whether `failure` is a `todo!`. That fails its test, even one that expects a panic or catches it.
fn is_unwritten(failure: &Failure) -> bool {
    match &failure.cause {
        Cause::NotWritten { .. } => true,
        // A `todo!` in a student's macro panics in the test that calls the macro, so it looks like a failed check.
        Cause::Assertion { message } => task_in(message).is_some(),
        _ => false,
    }
}

/// `output` without the progress and the failure line that Rust's harness prints around a test.
fn without_harness(output: &str, failure_mark: &str) -> String {
    let output = output.strip_prefix('.').unwrap_or(output);
    let own = output.split(failure_mark).next().unwrap_or(output);
    own.strip_suffix(PROGRESS).unwrap_or(own).into()
}
