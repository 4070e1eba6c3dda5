//! `patience verify` finds each kind of fault. `.ci/run` shows that the real course has none.

use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;

use crate::fixture::{PROJECT, TINY_COURSE, TempCourse, copy};

const DIAGNOSES: &str = "tests/diagnoses.json";

/// An entry of the catalogue.
fn mistake(name: &str, find: &str, replace: &str) -> String {
    format!(
        "[[mistake]]\nname = '{name}'\nsays = '{name}'\n[[mistake.edit]]\nfind = '{find}'\nreplace = '{replace}'\n"
    )
}

#[test]
fn the_tiny_course_is_sound() {
    let course = TempCourse::new();
    if std::env::var_os("RECORD_DIAGNOSES").is_some() {
        course
            .run(&["verify", "--record-diagnoses"])
            .expect_status(0);
        let stored = Path::new(PROJECT).join(TINY_COURSE).join(DIAGNOSES);
        copy(&course.root.join(DIAGNOSES), &stored);
    }
    course.run(&["verify"]).expect_status(0);
}

#[test]
fn a_course_fails_until_its_diagnoses_are_recorded() {
    let course = TempCourse::new();
    let recorded = course.read(DIAGNOSES);
    fs::remove_file(course.root.join(DIAGNOSES)).unwrap();
    course
        .run(&["verify"])
        .expect_status(1)
        .expect_text("Run `patience verify --record-diagnoses`");
    course
        .run(&["verify", "--record-diagnoses"])
        .expect_status(0);
    assert_eq!(course.read(DIAGNOSES), recorded);
}

#[test]
fn each_fault_is_named_with_what_to_mend() {
    let course = TempCourse::new();
    let rules = "#[test]\nfn free() {}\n#[test]\nfn unfair() { panic!() }\n";
    course.append("tests/visible/word.rs", rules);
    course.write("tests/visible/stray.rs", "#[test]\nfn lost() {}\n");
    course.write("docs/lessons/coins.md", "# Coins\n");
    course.write("tests/visible/snapshots/orphan.snap", "---\n---\n[end]\n");
    course.edit("solutions/src/tools/word.rs", "shout {word}", "shout it");
    let mistakes = [
        mistake("lost", "no such code", ""),
        mistake("one", "cents < other", "cents <= other"),
        mistake("twin", "cents < other", "cents < 1 + other"),
        mistake("harmless", "self.cents < other", "(self.cents) < other"),
    ];
    course.write("tests/mistakes/coin.toml", mistakes.concat());
    let run = course.run(&["verify"]);
    run.expect_status(1);
    for fault in [
        "stray.rs has tests, but is named after no exercise",
        "No test uses tests/visible/snapshots/orphan.snap",
        "coins.md is named after no exercise, so nobody gets it. Did you mean `coin`?",
        "Run `patience stubs`",
        "unused variable: `word`",
        "The reference fails word",
        "second_solution fails word",
        "The stub of word passes free",
        "`lost`: `find` must stand once",
        "`one` fails just as tests/mistakes/coin.toml: `twin` does",
        "`harmless` passes the visible tests",
    ] {
        run.expect_text(fault);
    }
}

#[test]
fn the_mistakes_of_one_exercise_are_recorded_alike_whatever_order_a_hash_table_has() {
    let course = TempCourse::new();
    let others = course.read(DIAGNOSES);
    let code = "\npub fn digits() -> Vec<u32> {\n    (0..3).collect()\n}\n";
    course.append("solutions/src/tools/word.rs", code);
    let test = "use subject::tools::word::digits;\n#[test]\n\
                fn in_order() { pretty_assertions::assert_eq!(digits(), [0, 1, 2]) }\n";
    course.write("tests/visible/word.rs", test);
    let unordered = "std::collections::HashSet::<u32>::from_iter(0..3).into_iter()";
    let mistakes = mistake("unordered", "(0..3)", unordered);
    course.write("tests/mistakes/word.toml", mistakes);

    let record = || {
        let arguments = ["verify", "--mistakes", "word", "--record-diagnoses"];
        course.run(&arguments).expect_status(0);
        course.read(DIAGNOSES)
    };
    let recorded = record();
    assert_eq!(record(), recorded);
    assert_eq!(recorded.lines().count(), others.lines().count() + 1);
    course.run(&["verify", "--mistakes"]).expect_status(0);
}
