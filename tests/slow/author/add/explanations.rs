//! What a student or an author is told of a fault in an added crate.

use super::{blank, manifest, write_crate};
use crate::fixture::{TempCourse, assert_has, replace_once};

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

const SHAPES: &str = "//! Shapes.
pub struct Dot;
pub struct Bar(u8);
impl Dot {
    pub fn area(&self) -> u8 { 0 }
}
impl Bar {
    pub fn new(length: u8) -> Bar { Bar(length) }
    /// ```
    /// let bar = lab::Bar::new(3);
    /// assert_eq!(bar.area(), 3);
    /// ```
    pub fn area(&self) -> u8 { self.0 * width() }
}
fn width() -> u8 { 1 }
#[cfg(test)]
mod tests {
    #[test]
    fn inside() {
        assert!(super::Bar::new(4).area() == 4);
    }
}
";
const SHAPE_TESTS: &str = "use lab::Bar;
#[test]
fn plain() {
    let bar = Bar::new(5);
    assert_eq!(bar.area(), 5);
    Bar::new(99);
}
macro_rules! areas {
    ($($name:ident: $n:expr,)*) => { $(#[test] fn $name() { assert_eq!(Bar::new($n).area(), $n); })* };
}
areas! {
    none: 0,
    six: 6,
}
#[test]
fn long() {
    let one = \"x\".repeat(500) + &Bar::new(7).area().to_string();
    let other = \"x\".repeat(500) + \"7\";
    assert_eq!(one, other);
}
";

#[test]
fn each_kind_of_silent_test_shows_its_lines_and_leads_to_the_helper() {
    let room = crate::class::Classroom::of(course_with("src/lib.rs", SHAPES, SHAPE_TESTS));
    let wrong = format!("\n\n{}", replace_once(SHAPES, "{ 1 }", "{ 2 }"));
    crate::fixture::write(&room.class.join("ada/lab.rs"), wrong);
    room.grade(&[]).expect_status(0);
    let feedback = room.read("feedback/ada.txt");
    for part in [
        "Look at `Bar::area` (exercises/lab/src/lib.rs:15), which calls your `width` (line 17).",
        "    4 |     let bar = Bar::new(5);\n  >   5 |     assert_eq!(bar.area(), 5);\n\n",
        ">  13 |     six: 6,",
        ">  22 |     assert!(super::Bar::new(4).area() == 4);",
        ">  13 | /// assert_eq!(bar.area(), 3);",
        "xx14\"\n",
    ] {
        assert_has(&feedback, part);
    }
    crate::fixture::assert_lacks(&feedback, "Dot::area");
}

#[test]
fn a_programs_case_shows_its_arguments_its_input_and_a_late_difference() {
    let (room, count) = (
        blank(),
        "//! Counts.\nfn main() {\n    for n in 1..=200 { println!(\"{n}\") }\n}\n",
    );
    let output = String::from_iter((1..=200).map(|n| format!("{n}\n")));
    let files = [
        ("Cargo.toml", &*manifest("lab", "")),
        ("src/main.rs", count),
        ("tests/all.args", "--up"),
        ("tests/all.in", "4711\n"),
        ("tests/all.out", &output),
        ("tests/hidden.in", "secret\n"),
        ("tests/hidden.out", &output),
    ];
    write_crate(&room, "lab", &files);
    room.course
        .run(&["add", "lab", "--from", "../lab"])
        .expect_status(0);
    let wrong = replace_once(count, "{ println", "{ let n = n + n / 150 * 1000; println");
    room.course.write("exercises/lab/src/main.rs", wrong);
    room.course
        .run(&["check", "lab"])
        .expect_text("150      ≠ 1150")
        .expect_text("They first differ in line 150.")
        .expect_text(
            "tests/all.args:\n    1 | --up\nThe input is exercises/lab/tests/all.in:\n    1 | 4711",
        );
    room.course
        .run(&["check", "lab", "--hidden", "--json"])
        .expect_text("\"hidden\": true")
        .expect_no_text("secret");
}

#[test]
fn a_lessons_fences_mean_what_they_mean_to_rustdoc() {
    let course = course_with(
        "src/lib.rs",
        LIBRARY,
        "#[test]\nfn top() { assert_eq!(lab::Stack::new().pop(), Some(2)); }",
    );
    let lesson = "```\n# let two = 2;\nassert_eq!(two, 2);\n```\n~~~should_panic\ntodo!();\n~~~\n\
        ```no_run\nloop {}\n```\n```edition2015\nlet async = 1;\n```\n```text\nno Rust\n```\n";
    course.write("docs/lessons/lab.md", lesson);
    course.run(&["verify"]).expect_status(0);
    course.write("docs/lessons/lab.md", "So:\n\n    assert!(false);\n");
    course.run(&["verify"]).expect_text("An example fails");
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

#[test]
fn neither_of_two_checks_on_one_line_is_named() {
    let source = "//! Fees.\npub fn fee(minutes: u32) -> u32 { minutes / 20 }\n";
    let tests =
        "#[test]\nfn free() { assert_eq!(lab::fee(10), 0); assert_eq!(lab::fee(15), 0); }\n";
    let course = course_with("src/lib.rs", source, tests);
    course.write("exercises/lab/src/lib.rs", source.replace("20", "15"));

    let run = course.run(&["check", "lab"]);

    run.expect_status(1).expect_text("left: 1");
    run.expect_no_text("fee(10)\n");
}

#[test]
fn an_author_is_told_that_no_test_is_hidden_and_where_one_goes() {
    let course = course_with(
        "src/lib.rs",
        LIBRARY,
        "#[test]\nfn any() { lab::Stack::new(); }\n",
    );
    let to = course.outside.path().join("students");

    let run = course.run(&["handout", to.to_str().unwrap()]);
    run.expect_status(0).expect_text("No test is hidden");

    course.write("tests/hidden/lab.rs", "#[test]\nfn secret() {}\n");
    let run = course.run(&["verify"]);
    run.expect_status(1)
        .expect_text("Move them to solutions/lab/tests");
}
