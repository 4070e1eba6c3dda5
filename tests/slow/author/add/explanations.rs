//! What a student or an author is told of a fault in an added crate.

use super::{blank, manifest, write_crate};
use crate::fixture::{TempCourse, replace_once};

const PROGRAM: &str = "//! Greets.\nfn main() {\n    println!(\"hi\");\n}\n";
const LAUNCHING: &str = r#"use std::process::{Command, Stdio};
#[test]
fn greets() {
    let output = Command::new(env!("CARGO_BIN_EXE_lab")).stderr(Stdio::inherit()).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "hi\n");
}
"#;

const LIBRARY: &str = "//! A stack.
pub struct Stack(Vec<u8>);
impl Stack {
    pub fn new() -> Stack { Stack(vec![1, 2]) }
    pub fn pop(&mut self) -> Option<u8> { self.0.pop() }
}
#[cfg(test)]
mod tests {
    #[test]
    fn pops() { assert!(super::Stack::new().pop().is_some()) }
}
";

fn course_with(path: &str, source: &str, tests: &str) -> TempCourse {
    let room = blank();
    let files = [
        ("Cargo.toml", &*manifest("lab", "")),
        (path, source),
        ("tests/t.rs", tests),
    ];
    write_crate(&room, "lab", &files);
    room.course
        .run(&["add", "lab", "--from", "../lab"])
        .expect_status(0);
    room.course
}

#[test]
fn a_todo_in_a_started_program_is_not_written_yet() {
    let course = course_with("src/main.rs", PROGRAM, LAUNCHING);
    let unwritten = replace_once(PROGRAM, "println", "todo");
    course.write("exercises/lab/src/main.rs", unwritten);
    course
        .run(&["check", "lab"])
        .expect_status(1)
        .expect_text("Not written yet: hi\nWrite it at exercises/lab/src/main.rs:3")
        .expect_no_text("printed");
}

#[test]
fn a_started_programs_panic_has_no_thread_id() {
    let course = course_with("src/main.rs", PROGRAM, LAUNCHING);
    let panicking = replace_once(PROGRAM, "println", "panic");
    course.write("exercises/lab/src/main.rs", panicking);
    course
        .run(&["check", "lab", "--json"])
        .expect_text("thread 'main' panicked at");
}

#[test]
fn a_test_that_quotes_its_program_shows_the_panic_and_no_path_of_the_machine() {
    let quoting = r#"#[test] fn greets() {
        let path = env!("CARGO_BIN_EXE_lab");
        let run = std::process::Command::new(path).output().unwrap();
        assert!(run.stdout == b"hi\n", "ran {path}\n{}", String::from_utf8_lossy(&run.stderr));
    }"#;
    let course = course_with("src/main.rs", PROGRAM, quoting);
    for (change, shown) in [
        ("print", "ran targets/lab/debug/lab"),
        ("panic", "Look at exercises/lab/src/main.rs:3"),
    ] {
        course.write(
            "exercises/lab/src/main.rs",
            replace_once(PROGRAM, "println", change),
        );
        course.run(&["check", "lab"]).expect_text(shown);
    }
}

#[test]
fn a_wrong_answer_points_at_the_checked_function_or_else_at_the_file() {
    let test = |check| format!("#[test]\nfn top() {{ let mut s = lab::Stack::new(); {check} }}");
    let wrong = replace_once(LIBRARY, "self.0.pop()", "Some(self.0.remove(0))");
    for (check, line) in [
        ("assert_eq!(s.pop(), Some(2))", ":5"),
        ("assert!(s.pop().unwrap() == 2)", ":5"),
        ("let top = s.pop(); assert_eq!(top, Some(2))", ""),
    ] {
        let course = course_with("src/lib.rs", LIBRARY, &test(check));
        course.write("exercises/lab/src/lib.rs", &wrong);
        course
            .run(&["check", "lab"])
            .expect_text(&format!("Look at exercises/lab/src/lib.rs{line}\n"));
    }
}

#[test]
fn a_rules_name_is_offered_as_course_toml_needs_it() {
    let course = course_with(
        "src/lib.rs",
        LIBRARY,
        "#[test]\nfn top() { lab::Stack::new(); }",
    );
    course.append("course.toml", "rules.x = { weight = 2 }\n");
    course
        .run(&["check", "lab", "--hidden"])
        .expect_text("\"tests::pops\"")
        .expect_no_text("\"top\"");
}
