//! The rules of `scorebook`. Each test starts the program, and types into it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

/// How a run ended.
struct Run {
    status: Option<i32>,
    printed: String,
    errors: String,
    /// The text of the file afterwards, if there is one.
    file: Option<String>,
}

fn start(arguments: &[&PathBuf], typed: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scorebook"));
    command.args(arguments).stdin(Stdio::piped());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut program = command.spawn().unwrap();
    // A program that has ended already takes no input, and that is no fault.
    let _ = program.stdin.take().unwrap().write_all(typed.as_bytes());
    program.wait_with_output().unwrap()
}

/// A path at which there is no file, and which no other test uses.
fn fresh_path() -> PathBuf {
    let (process, thread) = (std::process::id(), std::thread::current().id());
    std::env::temp_dir().join(format!("scorebook-{process}-{thread:?}"))
}

/// Runs the program on a file with this text, or on no file yet.
fn scorebook(file: Option<&str>, typed: &str) -> Run {
    let path = fresh_path();
    file.inspect(|text| fs::write(&path, text).unwrap());
    let output = start(&[&path], typed);
    let file = fs::read_to_string(&path).ok();
    let _ = fs::remove_file(path);
    Run {
        status: output.status.code(),
        printed: String::from_utf8_lossy(&output.stdout).into(),
        errors: String::from_utf8_lossy(&output.stderr).into(),
        file,
    }
}

/// With no argument, or with two, it says how to use it, with `eprintln!`, and ends with status 2.
#[test]
fn it_needs_one_argument() {
    let path = fresh_path();
    for arguments in [vec![], vec![&path, &path]] {
        let (output, count) = (start(&arguments, ""), arguments.len());
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(errors, "Usage: scorebook FILE\n", "{count} arguments");
        assert_eq!(output.status.code(), Some(2), "{count} arguments");
    }
}

/// It ends with status 0, at `quit` or at the end of the input. Empty lines do nothing.
#[test]
fn it_ends_when_it_is_told_to() {
    let run = scorebook(None, "\n  \nquit\ntop\n");
    assert_eq!(run.printed, "");
    assert_eq!(run.status, Some(0));
    assert_eq!(scorebook(None, "").status, Some(0));
}

/// Anything that is no command gets the list of commands, and the program goes on.
#[test]
fn other_lines_get_the_commands() {
    let run = scorebook(None, "help\nadd Ada\n");
    let commands = "Commands: add NAME SCORE, undo, top, quit\n";
    assert_eq!(run.printed, commands.repeat(2));
}

/// `add` says what it has added, and saves it at the end of the file.
#[test]
fn a_game_is_added() {
    let run = scorebook(None, " add  Ada 52 \nadd Tim 0\n");
    assert_eq!(run.printed, "Added Ada 52\nAdded Tim 0\n");
    assert_eq!(run.file.as_deref(), Some("Ada 52\nTim 0\n"));
    let run = scorebook(Some("Zoe 7\n"), "add Ada 3\n");
    assert_eq!(run.file.as_deref(), Some("Zoe 7\nAda 3\n"));
}

/// `add` refuses a score that is no whole number from 0 to 52.
#[test]
fn a_bad_score_is_refused() {
    let run = scorebook(Some("Zoe 7\n"), "add Ada 53\nadd Ada -1\nadd Ada ten\n");
    assert_eq!(run.printed, "A score is from 0 to 52\n".repeat(3));
    assert_eq!(run.file.as_deref(), Some("Zoe 7\n"));
}

/// `top` lists each player's best score: the highest first, and equal ones by name.
#[test]
fn the_best_are_listed() {
    let run = scorebook(Some("Zoe 9\nAda 3\nAda 52\nTim 9\nAda 10\n"), "top\n");
    assert_eq!(run.printed, "1. Ada 52\n2. Tim 9\n3. Zoe 9\n");
    assert_eq!(scorebook(None, "top\n").printed, "No games\n");
}

/// `undo` removes the latest game, and saves the file.
#[test]
fn a_game_is_removed() {
    let run = scorebook(Some("Zoe 7\nAda 3\n"), "undo\n");
    assert_eq!(run.printed, "Removed Ada 3\n");
    assert_eq!(run.file.as_deref(), Some("Zoe 7\n"));
    let run = scorebook(Some("Zoe 7\n"), "undo\nundo\n");
    assert_eq!(run.printed, "Removed Zoe 7\nNo games\n");
}

/// A line of the file that is no game is named with `eprintln!`, and the file stays as it is.
#[test]
fn a_damaged_file_is_left_alone() {
    let run = scorebook(Some("Zoe 7\nAda\n"), "add Tim 3\n");
    assert_eq!(run.errors, "Line 2 is no game\n");
    assert_eq!(run.status, Some(1));
    assert_eq!(run.file.as_deref(), Some("Zoe 7\nAda\n"));
}

/// If the file is there but cannot be read, it ends with status 1.
#[test]
fn an_unreadable_file_ends_it() {
    let a_folder = std::env::temp_dir();
    assert_eq!(start(&[&a_folder], "top\n").status.code(), Some(1));
}

/// A change is saved before its message is printed. So if the file cannot be written, no message
/// comes, and it ends with status 1.
#[test]
fn what_is_not_saved_is_not_confirmed() {
    let in_a_missing_folder = fresh_path().join("scores.txt");
    let output = start(&[&in_a_missing_folder], "add Ada 3\n");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "");
    assert_eq!(output.status.code(), Some(1));
}
