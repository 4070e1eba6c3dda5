//! `patience verify` finds each kind of fault. That the real course has none is for `.ci/run` to show.

use std::fs;
use std::path::Path;

use crate::fixture::{PROJECT, TINY_COURSE, TempCourse, copy};

#[test]
fn the_tiny_course_is_sound() {
    let course = TempCourse::new();
    if std::env::var_os("RECORD_DIAGNOSES").is_some() {
        course
            .run(&["verify", "--record-diagnoses"])
            .expect_status(0);
        let file = "tests/diagnoses.json";
        copy(
            &course.root.join(file),
            &Path::new(PROJECT).join(TINY_COURSE).join(file),
        );
    }
    course.run(&["verify"]).expect_status(0);
}

/// The course cut down to `game_of_cards`, which is quick to verify.
fn small_course() -> TempCourse {
    let course = TempCourse::real();
    let manifest = "format = 1\ntitle = \"Small\"\n[[exercise]]\nname = \"game_of_cards\"\nfile = \"klondike/game_of_cards.rs\"\npoints = 5\n";
    course.write("course.toml", manifest);
    for folder in [
        "tests/visible",
        "tests/visible/snapshots",
        "tests/hidden",
        "tests/mistakes",
    ] {
        for file in fs::read_dir(course.root.join(folder))
            .unwrap()
            .map(Result::unwrap)
        {
            let name = file.file_name().into_string().unwrap();
            let is_kept = ["game_of_cards", "mod.rs", "outcomes", "refused_move"]
                .iter()
                .any(|start| name.starts_with(start));
            if file.path().is_file() && !is_kept {
                fs::remove_file(file.path()).unwrap();
            }
        }
    }
    course.run(&["stubs"]).expect_status(0);
    course
}

#[test]
fn a_sound_course_passes_once_its_diagnoses_are_recorded() {
    let course = small_course();
    course
        .run(&["verify"])
        .expect_status(1)
        .expect_text("Run `patience verify --record-diagnoses`");
    course
        .run(&["verify", "--record-diagnoses"])
        .expect_status(0);
    course.run(&["verify"]).expect_status(0);
}

#[test]
fn each_fault_is_named_with_what_to_mend() {
    let course = small_course();
    let (tests, reference) = (
        "tests/visible/game_of_cards.rs",
        "solutions/src/klondike/game_of_cards.rs",
    );
    course.write(
        tests,
        course.read(tests) + "#[test]\nfn free() {}\n#[test]\nfn unfair() { panic!() }\n",
    );
    course.write("tests/visible/stray.rs", "#[test]\nfn lost() {}\n");
    course.write("tests/visible/snapshots/orphan.snap", "---\n---\n[end]\n");
    course.edit(
        reference,
        "play the {} moves in order\", moves.len())",
        "play the moves\")",
    );
    let entry = |name: &str, find: &str, replace: &str| {
        format!(
            "[[mistake]]\nname = '{name}'\nsays = '{name}'\n[[mistake.edit]]\nfind = '{find}'\nreplace = '{replace}'\n"
        )
    };
    let mistakes = [
        entry("lost", "no such code", ""),
        entry("one", ">= self", "> self"),
        entry("twin", ">= self", ">= 1 + self"),
    ];
    course.write("tests/mistakes/game_of_cards.toml", mistakes.concat());
    let run = course.run(&["verify"]);
    run.expect_status(1);
    for fault in [
        "stray.rs has tests, but is named after no exercise",
        "No test uses tests/visible/snapshots/orphan.snap",
        "Run `patience stubs`",
        "unused variable: `moves`",
        "The reference fails game_of_cards",
        "second_solution fails game_of_cards",
        "The stub of game_of_cards passes free",
        "`lost`: `find` must stand once",
        "`one` fails just as tests/mistakes/game_of_cards.toml: `twin` does",
    ] {
        run.expect_text(fault);
    }
}

#[test]
fn a_mistake_that_the_visible_tests_miss_is_a_fault() {
    let course = small_course();
    let mistake = "[[mistake]]\nname = 'harmless'\nsays = 'x'\n[[mistake.edit]]\nfind = 'self.score() >='\nreplace = '(self.score()) >='\n";
    course.write("tests/mistakes/game_of_cards.toml", mistake);
    course
        .run(&["verify"])
        .expect_status(1)
        .expect_text("`harmless` passes the visible tests");
}
