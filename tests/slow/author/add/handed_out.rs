//! A crate's handout keeps its promises, and is understood after the course has changed.

use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;

use super::{blank, manifest, write_crate};
use crate::fixture::{Run, command_in, contents, replace_once, write};

/// Whether the steps of the handout's workflow succeed, apart from the one that installs Rust.
#[cfg(unix)]
fn workflow_passes(handout: &Path) -> bool {
    let workflow = fs::read_to_string(handout.join(".github/workflows/patience.yml")).unwrap();
    let steps = workflow
        .lines()
        .filter_map(|it| it.trim().strip_prefix("- run: "));
    steps.filter(|it| !it.starts_with("rustup")).all(|step| {
        let mut bash = std::process::Command::new("bash");
        Run::of(
            bash.args(["-ec", step])
                .current_dir(handout)
                .env_remove("CARGO_TARGET_DIR"),
        )
        .status
            == 0
    })
}

#[test]
fn a_program_goes_out_with_what_it_needs_and_is_graded_after_a_rename() {
    let room = blank();
    let right = "fn main() {\n    print!(\"{}\", std::env::args().nth(1).unwrap().len());\n}\n";
    let test =
        "#[test] fn reads() { std::fs::read([\"tests/da\", \"ta.bin\"].concat()).unwrap(); }";
    let files = [
        ("Cargo.toml", &*manifest("count", "")),
        ("src/main.rs", right),
        ("tests/data.bin", "1"),
        ("tests/reads.rs", test),
        (
            "tests/hidden.rs",
            "#[test] fn long() { assert!(include_str!(\"big.txt\").len() > 1) }",
        ),
        ("tests/big.txt", "SECRET"),
        ("tests/quote.args", "\"it's $0\""),
        ("tests/quote.out", "7"),
    ];
    write_crate(&room, "count", &files);
    let course = &room.course;
    course
        .run(&["add", "count", "--from", "../count"])
        .expect_status(0);
    let refused = course.run(&["handout", "../student"]);
    (refused.expect_status(2).expect_text("`hand_out`"))
        .expect_text("solutions/count/tests/data.bin");
    course.append("course.toml", "hand_out = ['tests/data.bin']\n");
    let student = course.hand_out("student", None);
    assert!(contents(&student).values().all(|it| !it.contains("SECRET")));

    let main = student.join("exercises/count/src/main.rs");
    #[cfg(unix)]
    for (source, passes) in [
        (None, false),
        (Some(replace_once(right, "len()", "len() + 1")), false),
        (Some(right.into()), true),
    ] {
        source.inspect(|it| write(&main, it));
        assert_eq!(workflow_passes(&student), passes);
    }
    write(&main, right);
    let hand_in = room.class.join("ada.tar.gz");
    Run::of(
        command_in(&student, &["submit", "--out"])
            .arg(&hand_in)
            .env("PATH", ""),
    )
    .expect_status(0);

    // With a second exercise, nothing but the handout tells which one the work is for.
    course.run(&["add", "other"]).expect_status(0);
    course.edit("course.toml", "name = \"count\"", "name = \"week1\"");
    fs::rename(
        course.root.join("solutions/count"),
        course.root.join("solutions/week1"),
    )
    .unwrap();
    course.edit("solutions/week1/Cargo.toml", "\"count\"", "\"week1\"");
    room.grade(&[]).expect_status(0);
    assert_eq!(room.mark("ada"), "10 graded");

    let newer = course.hand_out("newer", None);
    let update = Run::of(command_in(&student, &["update"]).arg(newer));
    update
        .expect_status(0)
        .expect_text("count is now called week1");
    assert_eq!(contents(&student)["exercises/week1/src/main.rs"], right);
    assert!(!main.exists());
}

#[test]
fn a_hidden_test_must_not_need_what_students_are_never_told() {
    let room = blank();
    let right =
        "#[derive(Debug, PartialEq, Clone)]\npub struct P(pub u8);\npub fn make() -> P { P(1) }\n";
    let stub = "pub struct P(pub u8);\npub fn make() -> P { todo!() }\n";
    let files = [
        ("Cargo.toml", &*manifest("point", "")),
        ("src/lib.rs", right),
        ("stub.rs", stub),
        (
            "tests/visible.rs",
            "#[test] fn makes() { assert_eq!(point::make(), point::P(1)) }",
        ),
        (
            "tests/hidden.rs",
            "#[test] fn again() { assert_eq!(point::make().clone(), point::P(1)) }",
        ),
    ];
    let folder = write_crate(&room, "point", &files);
    let add = || {
        room.course
            .run(&["add", "point", "--from", "../point", "--stub", "stub.rs"])
    };
    add()
        .expect_status(2)
        .expect_text("no method named `clone`");

    // The visible test asks for the other two.
    write(
        &folder.join("stub.rs"),
        format!("// Make it `Clone`.\n{stub}"),
    );
    add().expect_status(0);
    room.course
        .edit("solutions/point/stub/lib.rs", "`Clone`", "work");
    let refused = room.course.run(&["handout", "../student"]);
    refused
        .expect_status(2)
        .expect_text("solutions/point/tests/hidden.rs:1");
}
