//! What `add` refuses. The course stays as it was.

use pretty_assertions::assert_eq;

use super::{blank, manifest, write_all, write_crate};
use crate::fixture::contents;

#[test]
fn each_refusal_names_the_place_and_changes_nothing() {
    let room = blank();
    let before = contents(&room.course.root);
    let (plain, with_path) = (
        manifest("one", ""),
        manifest("one", "[dependencies]\nother = { path = \"../gone\" }"),
    );
    let own_harness = manifest("one", "[[test]]\nname = \"t\"\nharness = false");
    let cases: [(&str, super::Files, &str); 12] = [
        ("total", &[], "`total` is a column of grades.csv"),
        ("solutions", &[], "is a folder of every course"),
        ("../up", &[], "cannot name a module"),
        (
            "a",
            &[
                ("src/main.rs", "fn main() {}"),
                ("tests/first.in", ""),
                ("tests/first.expected", ""),
            ],
            "These files make no rule",
        ),
        ("b", &[("Cargo.toml", &with_path)], "gone"),
        (
            "c",
            &[("Cargo.toml", &own_harness)],
            "Cargo.toml:7: `harness` is not supported",
        ),
        (
            "d",
            &[(
                "Cargo.toml",
                "[package]\nname = \"one\"\nedition.workspace = true",
            )],
            "Cargo.toml:3: no workspace",
        ),
        (
            "e",
            &[("src/lib.rs", "\npub fn one() -> u8 { \"1\" }")],
            "src/lib.rs:2",
        ),
        (
            "f",
            &[("src/lib.rs", "pub fn one() -> u8 { 2 }")],
            "tests/t.rs:1: the test `is_one` fails",
        ),
        (
            "i",
            &[
                ("tests/all/main.rs", "mod hidden;"),
                ("tests/all/hidden.rs", ""),
            ],
            "is a module of tests/all/main.rs",
        ),
        ("g", &[("tests/t.rs", "")], "has no visible test"),
        (
            "h",
            &[("tests/t.rs", "#[test] fn free() {}")],
            "its stub passes every test",
        ),
    ];
    for (number, (name, changes, message)) in cases.into_iter().enumerate() {
        let tests = "#[test] fn is_one() { assert_eq!(one::one(), 1) }";
        let files = [
            ("Cargo.toml", &*plain),
            ("src/lib.rs", "pub fn one() -> u8 { 1 }"),
            ("tests/t.rs", tests),
        ];
        write_all(&write_crate(&room, &number.to_string(), &files), changes);
        let run = room
            .course
            .run(&["add", name, "--from", &format!("../{number}")]);
        run.expect_status(2).expect_text(message);
        assert_eq!(contents(&room.course.root), before, "{name}");
    }
}

#[test]
fn a_new_crate_cannot_be_named_by_a_keyword() {
    let course = blank().course;
    for name in ["match", "gen", "std"] {
        let run = course.run(&["add", name]);
        run.expect_status(2).expect_text("has a meaning to Rust");
    }
}

#[test]
fn a_stub_whose_tests_are_left_to_students_is_named() {
    let room = blank();
    let stub = "fn one() -> u8 { 1 }\n#[test] fn is_one() { assert_eq!(one(), ONE) }";
    let files = [("stub.rs", stub), ("done.rs", &stub.replace("ONE", "1"))];
    write_crate(&room, "one", &files);
    let from = [
        "add",
        "one",
        "--from",
        "../one/stub.rs",
        "--solution",
        "done.rs",
    ];
    let run = room.course.run(&from);
    run.expect_status(2)
        .expect_text("../one/stub.rs:2:")
        .expect_text("The solution changes the tests in src/lib.rs");
}
