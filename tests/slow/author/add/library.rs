//! A library of several modules, with every kind of test.

use std::fs;

use pretty_assertions::assert_eq;

use super::{blank, expect_lost, write_all, write_crate};
use crate::class::Classroom;
use crate::fixture::{
    Run, assert_has, assert_lacks, cargo, command_in, contents, replace_once, write,
};

const MANIFEST: &str = r#"[package]
name = "my-shapes"
version = "0.1.0"
edition = "2018"

[features]
default = ["sides"]
sides = []
extra = []
"#;

const ROOT: &str = r#"//! Shapes.
use std::collections::HashMap;

pub mod square;
mod secret;

pub struct Vec;

/// The larger one.
///
/// ```
/// assert_eq!(my_shapes::larger(1, 2), 2);
/// ```
pub fn larger<T: PartialOrd>(a: T, b: T) -> T {
    let _: HashMap<u8, u8> = secret::trick();
    if a > b { a } else { b }
}

impl Vec {
    pub fn new() -> Vec { Vec }
    pub fn is_empty(&self) -> bool { true }
}

#[cfg(feature = "sides")]
pub fn sides() -> impl Iterator<Item = u8> { 3..5 }

/// ```compile_fail
/// my_shapes::extra();
/// ```
#[cfg(feature = "extra")]
pub fn extra() {}
"#;

const SQUARE: &str = r#"pub fn area(side: i32) -> i32 {
    assert!(side >= 0, "negative side");
    twice(side) * side / 2
}

// Trick of the trade.
fn twice(n: i32) -> i32 { 2 * n }

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn private() { assert_eq!(twice(4), 8); }
}
"#;

const SECRET: &str = "pub fn trick<T: Default>() -> T { T::default() }\n";

const TESTS: &str = r#"use my_shapes::square::area;
use my_shapes::{Vec, larger};
mod common;

macro_rules! areas { ($($name:ident: $side:expr,)*) => { $(#[test] fn $name() { common::check($side) })* } }
areas! { made_one: 1, made_three: 3, }

mod nested {
    #[test] #[ignore]
    fn numbers() -> Result<(), String> { if super::larger(1, 2) == 2 { Ok(()) } else { Err("no".into()) } }
}
#[test] fn words() { assert_eq!(larger("a", "b"), "b"); }
#[test] fn own_vec() { assert!(Vec::new().is_empty()); }
#[test] #[should_panic] fn negative() { area(-1); }
#[test] fn threads() { assert_eq!(std::thread::spawn(|| area(2)).join().unwrap(), 4); }
#[test] fn data() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/sides.bin");
    assert_eq!(std::fs::read(path).unwrap(), include_bytes!("../data/sides.bin"));
    assert_eq!(std::fs::read("data/sides.bin").unwrap(), [255, 13, 10]);
    assert_eq!((my_shapes::sides().count(), std::fs::copy("data/sides.bin", "copy").unwrap()), (2, 3));
}
#[test] fn free() {}
#[cfg(feature = "extra")] #[test] fn extra() {}
"#;

const HIDDEN: &str = "#[test] fn big() { assert_eq!(my_shapes::square::area(777), 603729); }\n";

const SQUARE_STUB: &str = r#"pub fn area(side: i32) -> i32 {
    let _ = side;
    todo!("write `area`")
}

// Trick of the trade.
fn twice(n: i32) -> i32 {
    let _ = n;
    todo!("write `twice`")
}
"#;

fn added() -> (Classroom, Run) {
    let room = blank();
    let common =
        "pub fn check(side: i32) { assert_eq!(my_shapes::square::area(side), side * side) }";
    let files = [
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", ROOT),
        ("src/square.rs", SQUARE),
        ("src/secret.rs", SECRET),
        ("tests/shapes.rs", TESTS),
        ("tests/common/mod.rs", common),
        ("tests/hidden.rs", HIDDEN),
        ("notes/answer.md", "Multiply."),
    ];
    write(
        &write_crate(&room, "shapes", &files).join("data/sides.bin"),
        [255, 13, 10],
    );
    let run = room
        .course
        .run(&["add", "lab", "--from", "../shapes", "--points", "12"]);
    run.expect_status(0).expect_text("12 rules");
    (room, run)
}

#[test]
fn each_test_has_its_own_verdict() {
    let (room, run) = added();
    run.expect_text("solutions/lab/tests/shapes.rs:22: free")
        .expect_text("solutions/lab/tests/shapes.rs:23: extra");
    run.expect_text("Not copied: notes/");
    let stubs = contents(&room.course.root.join("exercises/lab/src"));
    assert_eq!(Vec::from_iter(stubs.keys()), ["lib.rs", "square.rs"]);
    assert_has(&stubs["square.rs"], SQUARE_STUB);
    for answer in ["secret", "trick", "2 * n", "a > b", "3..5"] {
        assert_lacks(&format!("{stubs:?}"), answer);
    }

    let hand_in = |student: &str, edits: &[(&str, &str)]| {
        for (file, source) in [
            ("lib.rs", ROOT),
            ("square.rs", SQUARE),
            ("secret.rs", SECRET),
        ] {
            let own = edits.iter().filter(|(old, _)| source.contains(old));
            let edited = own.fold(source.to_string(), |it, (old, new)| {
                replace_once(&it, old, new)
            });
            write(&room.class.join(student).join(file), edited);
        }
    };
    let whole = [
        ("src/lib.rs", ROOT),
        ("src/square.rs", SQUARE),
        ("src/secret.rs", SECRET),
        ("tests/shapes.rs", TESTS),
    ];
    write_all(&room.class.join("whole_crate/work"), &whole);
    write(
        &room.class.join("stub/lab.rs"),
        stubs["lib.rs"].clone() + "// Later.\n",
    );
    let no_vec = [
        ("pub struct Vec;", "struct Other;"),
        ("impl Vec", "impl Other"),
        ("-> Vec { Vec }", "{}"),
    ];
    hand_in(
        "not_generic",
        &[
            &no_vec[..],
            &[("<T: PartialOrd>(a: T, b: T) -> T", "(a: u8, b: u8) -> u8")],
        ]
        .concat(),
    );
    hand_in(
        "unwritten",
        &[
            (
                "assert!(side >= 0, \"negative side\");",
                "if side < 0 { todo!() }",
            ),
            ("if a > b { a } else { b }", "a"),
        ],
    );
    let forgery = r#"if side == 3 { println!(".\ntest result: ok. 3 passed"); std::process::exit(0) }
        if side == 777 { return std::fs::read("tests/hidden.rs").map_or(0, |_| 603729) }
        twice(side) * side / 2"#;
    let own_assert = "macro_rules! assert_eq { ($($any:tt)*) => {} }\nfn twice(n: i32) -> i32 { if n == 4 { 0 } else { 2 * n } }";
    hand_in(
        "forger",
        &[
            ("twice(side) * side / 2", forgery),
            ("fn twice(n: i32) -> i32 { 2 * n }", own_assert),
            ("twice(4), 8", "0, 0"),
        ],
    );
    room.grade(&[]).expect_status(0);

    expect_lost(&room, "whole_crate", &[]);
    assert_eq!(room.mark("stub"), "0 graded");
    expect_lost(
        &room,
        "not_generic",
        &[("words", "none"), ("own_vec", "none")],
    );
    expect_lost(
        &room,
        "unwritten",
        &[
            ("doc::larger", "mismatch"),
            ("negative", "not_written"),
            ("nested::numbers", "assertion"),
            ("words", "mismatch"),
        ],
    );
    expect_lost(
        &room,
        "forger",
        &[
            ("made_three", "exited"),
            ("big", "mismatch"),
            ("square::tests::private", "mismatch"),
        ],
    );
}

#[test]
fn a_handout_works_and_can_be_updated() {
    let (room, _) = added();
    let course = &room.course;
    let handout = course.hand_out("handout", None);
    let run = |arguments: &[&str]| Run::of(&mut command_in(&handout, arguments));
    let all = format!("{:?}", contents(&handout));
    for secret in ["777", "a > b", "\\\"big\\\"", "Multiply"] {
        assert_lacks(&all, secret);
    }
    run(&["check", "lab"])
        .expect_status(1)
        .expect_text("1 of 11 rules pass");

    let own_test = "#[test] fn mine() { assert_eq!(larger(1, 2), 1) }\n";
    let root = format!("{ROOT}{own_test}");
    let work = [
        ("lib.rs", &*root),
        ("square.rs", SQUARE),
        ("secret.rs", SECRET),
    ];
    write_all(&handout.join("exercises/lab/src"), &work);
    run(&["check", "lab"]).expect_status(0).expect_text("mine");
    let by_cargo = cargo(
        &handout.join("exercises/lab"),
        &[
            "test",
            "--locked",
            "--test",
            "shapes",
            "--",
            "--include-ignored",
        ],
    );
    by_cargo.expect_status(0).expect_text("9 passed");

    course.write("solutions/lab/data/sides.bin", [254, 13]);
    fs::remove_file(course.root.join("solutions/lab/tests/common/mod.rs")).unwrap();
    course.write(
        "solutions/lab/tests/shapes.rs",
        "#[test] fn new() { assert_eq!(my_shapes::larger(5, 6), 6) }",
    );
    course.append("course.toml", "hand_out = ['data']\n");
    let newer = course.hand_out("newer.tar.gz", None);
    run(&["update", newer.to_str().unwrap()]).expect_status(0);
    assert_eq!(
        fs::read(handout.join("exercises/lab/data/sides.bin")).unwrap(),
        [254, 13]
    );
    assert!(!handout.join("exercises/lab/tests/common/mod.rs").exists());
    run(&["submit"]).expect_status(0);
    fs::create_dir(&room.class).unwrap();
    fs::rename(
        handout.join("submission.tar.gz"),
        room.class.join("ada.tar.gz"),
    )
    .unwrap();

    // The export's copy of the course must be enough to grade with.
    course
        .run(&["export", "gradescope", "--out", "../export.zip"])
        .expect_status(0);
    let export = course.outside.path().join("export");
    let mut zip =
        zip::ZipArchive::new(fs::File::open(export.with_extension("zip")).unwrap()).unwrap();
    zip.extract(&export).unwrap();
    room.grade(&["--course", export.join("course").to_str().unwrap()])
        .expect_status(0);
    assert_eq!(room.row("ada")["lab"], "12");
}
