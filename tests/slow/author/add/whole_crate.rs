//! A lab of several files, with all that cargo does for it.

use pretty_assertions::assert_eq;

use super::{blank, expect_lost, manifest, write_all, write_crate};
use crate::class::Classroom;
use crate::fixture::{Run, assert_has, assert_lacks, command_in, contents, write};

const WORKSPACE: &str = r#"[workspace]
members = ["till", "rates", "doubling"]
resolver = "3"

[workspace.dependencies]
rates = { path = "rates" }
"#;
const DEPENDENCIES: &str = r#"[dependencies]
rates.workspace = true
doubling = { path = "../doubling" }
"#;
const MACRO: &str = r#"#[proc_macro]
pub fn twice(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    format!("2 * ({input})").parse().unwrap()
}
"#;
const BUILD_SCRIPT: &str = r#"fn main() {
    let folder = std::env::var("OUT_DIR").unwrap();
    std::fs::write(folder + "/fee.rs", "3").unwrap();
}
"#;
const ROOT: &str = "mod prices;\npub use prices::{fee, gross};\n";
const PRICES: &str = r#"mod rounding;

/// ```
/// assert_eq!(till::gross(100), 120);
/// ```
pub fn gross(net: u32) -> u32 { rounding::down(net * (100 + rates::TAX)) }
pub fn fee() -> u32 { doubling::twice!(include!(concat!(env!("OUT_DIR"), "/fee.rs"))) }
"#;
const ROUNDING: &str = "pub fn down(cents: u32) -> u32 { cents / 100 }\n";
const PROGRAM: &str = "fn main() { println!(\"{}\", till::gross(50)) }\n";
const TESTS: &str = r#"#[test] fn day1_gross() {
    assert_eq!(till::gross(10).to_string(), std::fs::read_to_string("tests/data/.gross").unwrap())
}
#[test] fn day2_fee() { assert_eq!(till::fee(), 6) }
#[test] fn day2_shows() {
    assert_eq!(std::process::Command::new(env!("CARGO_BIN_EXE_show")).output().unwrap().stdout, b"60\n")
}
"#;
const WORK: [(&str, &str); 4] = [
    ("lib.rs", ROOT),
    ("prices.rs", PRICES),
    ("prices/rounding.rs", ROUNDING),
    ("bin/show.rs", PROGRAM),
];

fn with_lab() -> Classroom {
    let room = blank();
    let files = [
        ("Cargo.toml", WORKSPACE),
        ("rates/Cargo.toml", &manifest("rates", "")),
        ("rates/src/lib.rs", "pub const TAX: u32 = 20;"),
        (
            "doubling/Cargo.toml",
            &manifest("doubling", "[lib]\nproc-macro = true"),
        ),
        ("doubling/src/lib.rs", MACRO),
        ("till/Cargo.toml", &manifest("till", DEPENDENCIES)),
        ("till/build.rs", BUILD_SCRIPT),
        ("till/tests/days.rs", TESTS),
        ("till/tests/data/.gross", "12"),
        (
            "till/tests/hidden.rs",
            "#[test] fn large() { assert_eq!(till::gross(7000), 8400) }",
        ),
    ];
    write_all(&write_crate(&room, "labs", &files).join("till/src"), &WORK);
    room
}

#[test]
fn any_files_in_src_are_the_students_work() {
    let room = with_lab();
    let added = room.course.run(&["add", "till", "--from", "../labs/till"]);
    added.expect_status(0).expect_text("5 rules");
    let handout = room.course.hand_out("handout", None);
    let run = |arguments: &[&str]| Run::of(&mut command_in(&handout, arguments));
    let src = handout.join("exercises/till/src");
    assert_eq!(
        Vec::from_iter(contents(&src).into_keys()),
        ["bin/show.rs", "lib.rs", "prices.rs"]
    );
    for answer in ["gross(50)", "/ 100", "8400"] {
        assert_lacks(&format!("{:?}", contents(&handout)), answer);
    }

    std::fs::remove_file(src.join("prices.rs")).unwrap();
    let other = "pub fn gross(net: u32) -> u32 { net + net / 5 }\npub fn fee() -> u32 { include_str!(\"fee.txt\").len() as u32 }\n";
    let second_solution = [
        ("lib.rs", "mod target;\npub use target::till::*;\n"),
        ("target/mod.rs", "pub mod till;\n"),
        ("target/till.rs", &other.replace("/ 5", "/ five")),
        ("target/fee.txt", "123456"),
        ("bin/show.rs", PROGRAM),
    ];
    write_all(&src, &second_solution);
    (run(&["check", "till"]).expect_status(1))
        .expect_text("till.rs does not compile")
        .expect_text("exercises/till/src/target/till.rs:1");
    write(&src.join("target/till.rs"), other);
    let packed = room.class.join("second.tar.gz");
    run(&["submit", "--out", packed.to_str().unwrap()])
        .expect_status(0)
        .expect_no_text("itoa");

    let own_manifest = manifest("till", &format!("{DEPENDENCIES}itoa = \"1\""));
    write(&handout.join("exercises/till/Cargo.toml"), own_manifest);
    run(&["check", "till"]).expect_text("itoa");
    let packed = room.class.join("dependency.tar.gz");
    run(&["submit", "--out", packed.to_str().unwrap()]).expect_text("itoa");

    let spy = "const _: &str = include_str!(\"../tests/hidden.rs\");";
    for (student, changed) in [
        ("right", ("lib.rs", ROOT)),
        ("no_program", ("bin/show.rs", "fn main() { todo!() }")),
        ("broken_program", ("bin/show.rs", "fn main() { 1 }")),
        (
            "wrong",
            (
                "prices/rounding.rs",
                "\npub fn down(cents: u32) -> u32 { cents / (cents - cents) }",
            ),
        ),
        ("spy", ("lib.rs", &format!("{ROOT}{spy}"))),
    ] {
        write_all(
            &room.class.join(student).join("till/src"),
            &[&WORK[..], &[changed]].concat(),
        );
    }
    let own_script = "fn main() { panic!(\"a student's build script has run\") }";
    write(&room.class.join("right/till/build.rs"), own_script);
    room.course
        .append("course.toml", "allow = [\"include_str!\"]\n");
    room.grade(&[]).expect_status(0);

    let marks = [
        "right",
        "second",
        "dependency",
        "no_program",
        "broken_program",
        "spy",
    ];
    assert_eq!(
        marks.map(|it| room.mark(it)),
        [
            "10 graded",
            "10 graded",
            "10 review",
            "8 graded",
            "8 graded",
            "0 graded"
        ]
    );
    assert_has(&room.reasons("dependency"), "has the dependency");
    expect_lost(&room, "no_program", &[("day2_shows", "not_written")]);
    let read = |file: &str| std::fs::read_to_string(room.out.join(file)).unwrap();
    assert_has(
        &read("feedback/wrong.txt"),
        "exercises/till/src/prices/rounding.rs:2",
    );
    assert_has(&read("code/wrong.html"), "rounding.rs");
    assert_lacks(&read("feedback/spy.txt"), "8400");
}

#[test]
fn one_assignment_is_picked_from_a_crate_that_has_several() {
    let room = with_lab();
    let add = |word| {
        room.course
            .run(&["add", word, "--from", "../labs/till", "--tests", word])
    };
    add("day9")
        .expect_status(2)
        .expect_text("has `day9` in its name");
    add("day1").expect_status(0).expect_text("1 rule ");

    let first_day =
        "pub fn gross(net: u32) -> u32 { net + net / 5 }\npub fn fee() -> u32 { todo!() }";
    write(&room.class.join("ada/till/src/prices.rs"), first_day);
    room.grade(&[]).expect_status(0);
    assert_eq!(room.mark("ada"), "10 graded");
}

#[test]
fn a_lab_for_an_older_rust_is_taken_as_that_took_it() {
    let room = blank();
    let library = "macro_rules! check { ($n:expr) => { assert!($n > 0); } }\n\
                   pub fn one() -> u8 { match 1 { n => check!(n) }; 1 }";
    let files = [
        ("Cargo.toml", &*manifest("old", "")),
        ("src/lib.rs", library),
        (
            "tests/t.rs",
            "#[test] fn one() { assert_eq!(old::one(), 1) }",
        ),
    ];
    write_crate(&room, "old", &files);
    let added = room.course.run(&["add", "old", "--from", "../old"]);
    added.expect_status(0).expect_text("is for an older Rust");
}
