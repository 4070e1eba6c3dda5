//! Ordinary crates become exercises. Each crate here is small, and has many features at once.

mod among_others;
mod chance;
mod explanations;
mod handed_in;
mod handed_out;
mod kept_back;
mod library;
mod program;
mod refusals;
mod server;
mod whole_crate;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pretty_assertions::assert_eq;
use tempfile::TempDir;

use crate::class::Classroom;
use crate::fixture::{PROJECT, Run, TempCourse, command_in, copy, project_file, write};

type Files<'a> = &'a [(&'a str, &'a str)];

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"1.2.3\"\nedition = \"2024\"\n{rest}")
}

fn write_all(folder: &Path, files: Files) {
    for (path, text) in files {
        write(&folder.join(path), text);
    }
}

/// A blank course with an empty class.
fn blank() -> Classroom {
    let outside = TempDir::new().unwrap();
    Run::of(&mut command_in(
        outside.path(),
        &["init", "course", "--blank"],
    ))
    .expect_status(0);
    let root = outside.path().join("course");
    Classroom::of(TempCourse { outside, root })
}

/// Writes a crate beside the course, where `../NAME` finds it.
fn write_crate(room: &Classroom, name: &str, files: Files) -> PathBuf {
    let folder = room.course.outside.path().join(name);
    write_all(&folder, files);
    folder
}

/// The cause of each rule that a student lost, by the rule's name. One that did not run has `none`.
fn lost(room: &Classroom, student: &str) -> BTreeMap<String, String> {
    let result = room.result(student);
    let exercises = result["exercises"].as_array().unwrap().iter();
    let rules = exercises.flat_map(|it| it["rules"].as_array().unwrap());
    let entry = |rule: &serde_json::Value| {
        let cause = rule["failed_case"]["cause"]["kind"].as_str();
        (
            rule["name"].as_str().unwrap().into(),
            cause.unwrap_or("none").into(),
        )
    };
    rules
        .filter(|it| it["passed"] == false)
        .map(entry)
        .collect()
}

#[track_caller]
fn expect_lost(room: &Classroom, student: &str, expected: &[(&str, &str)]) {
    let expected = expected
        .iter()
        .map(|(rule, cause)| (rule.to_string(), cause.to_string()));
    assert_eq!(lost(room, student), expected.collect(), "{student}");
}

#[test]
fn three_commands_go_from_a_crate_to_a_graded_class() {
    let folder = TempDir::new().unwrap();
    let [right, wrong, stub] = ["2 * n", "n + 2", "todo!()"]
        .map(|body| format!("pub fn double(n: u8) -> u8 {{ {body} }}\n"));
    let tests = "use stack::double;\n#[test] fn two() { assert_eq!(double(2), 4) }\n\
                 #[test] fn three() { assert_eq!(6, double(3)) }";
    let files = [
        ("stack/Cargo.toml", &*manifest("stack", "")),
        ("stack/src/lib.rs", &right),
        ("stack/tests/double.rs", tests),
        ("submissions/ada/stack.rs", &right),
        ("submissions/bo/src/lib.rs", &wrong),
        ("submissions/cy/stack.rs", &stub),
    ];
    write_all(folder.path(), &files);

    Run::of(&mut command_in(folder.path(), &["init", "labs", "--blank"])).expect_status(0);
    let here = folder.path().join("labs");
    let mut grade = vec!["grade", "../submissions", "--out", "marks"];
    grade.extend((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
    for words in [&["add", "stack", "--from", "../stack"][..], &grade] {
        Run::of(&mut command_in(&here, words)).expect_status(0);
    }

    let grades = std::fs::read_to_string(here.join("marks/grades.csv")).unwrap();
    let marks = grades
        .lines()
        .skip(1)
        .map(|it| it.split(',').nth(2).unwrap());
    assert_eq!(Vec::from_iter(marks), ["10", "5", "0"]);
    // The right answer is on the left in this test.
    let result = std::fs::read_to_string(here.join("marks/results/bo.json")).unwrap();
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    let cause = &result["exercises"][0]["rules"][1]["failed_case"]["cause"];
    assert_eq!(
        ["question", "expected", "actual"].map(|it| &cause[it]),
        ["double(3)", "6", "5"]
    );
}

#[test]
fn the_template_is_sound_and_follows_an_edit() {
    let course = blank().course;
    course
        .run(&["add", "Lab-1", "--points", "2.5"])
        .expect_status(0)
        .expect_text("Added lab_1: 3 rules for 2.5 points");
    course
        .run(&["check", "lab_1"])
        .expect_status(1)
        .expect_text("count the vowels in \"banana\"");

    course.append(
        "solutions/lab_1/src/lib.rs",
        "mod own;\npub fn one() -> u8 { own::ONE }\n",
    );
    course.write("solutions/lab_1/src/own.rs", "pub const ONE: u8 = 1;");
    std::fs::remove_file(course.root.join("solutions/lab_1/tests/visible.rs")).unwrap();
    course.write(
        "solutions/lab_1/tests/more.rs",
        "#[test] fn one() { assert_eq!(lab_1::one(), 1) }",
    );
    course.write(
        "docs/lessons/lab_1.md",
        "```rust\nassert_eq!(lab_1::one(), 1);\n```\n",
    );
    course
        .run(&["stubs"])
        .expect_text("Removed exercises/lab_1/tests/visible.rs");
    assert!(!course.root.join("exercises/lab_1/src/own.rs").exists());
    course.run(&["verify"]).expect_status(0);

    course.edit("solutions/lab_1/tests/more.rs", ", 1)", ", 2)");
    course.edit("docs/lessons/lab_1.md", ", 1)", ", 3)");
    let run = course.run(&["verify"]);
    run.expect_status(1)
        .expect_text("solutions/lab_1/tests/more.rs:1: the test `one` fails");
    run.expect_text("docs/lessons/lab_1.md:1");
}

#[test]
fn a_written_stub_is_kept_and_a_slow_reference_gets_time() {
    let room = blank();
    room.course
        .edit("course.toml", "test_seconds = 2", "test_seconds = 0.4");
    let stub = "mod given;\n// Choose the signature.\npub fn wait(time: ???) {}\n";
    let answer = "mod given;\npub fn wait(time: u64) -> u64 { given::sleep(time); time }\n";
    let given =
        "pub fn sleep(time: u64) { std::thread::sleep(std::time::Duration::from_millis(time)) }";
    let tests = "#[test] fn waits() { assert_eq!(wait::wait(250), 250) }";
    let workspace = "[workspace]\nmembers = [\"wait\"]\n[workspace.package]\nedition = \"2021\"\n";
    let files = [
        ("Cargo.toml", workspace),
        (
            "wait/Cargo.toml",
            "[package]\nname = \"wait\"\nedition.workspace = true\n",
        ),
        ("wait/src/lib.rs", stub),
        ("wait/src/given.rs", given),
        ("wait/answer.rs", answer),
        ("wait/tests/wait.rs", tests),
    ];
    write_crate(&room, "labs", &files);
    let run = room.course.run(&[
        "add",
        "wait",
        "--from",
        "../labs/wait",
        "--solution",
        "answer.rs",
    ]);
    run.expect_status(0).expect_text("The reference is slow");

    assert_eq!(room.course.read("exercises/wait/src/lib.rs"), stub);
    assert_eq!(room.course.read("exercises/wait/src/given.rs"), given);
    assert!(!room.course.root.join("exercises/wait/answer.rs").exists());
    write(&room.class.join("ada/wait.rs"), answer);
    write(&room.class.join("bo/wait.rs"), stub);
    room.grade(&[]).expect_status(0);
    assert_eq!(
        [room.mark("ada"), room.mark("bo")],
        ["10 graded", "0 graded"]
    );
}

#[test]
fn rstest_and_insta_are_the_real_ones() {
    let room = blank();
    // Those of the tiny course, so that they are built once for both.
    let tiny = project_file("tests/fixtures/tiny_course/solutions/Cargo.toml");
    let wanted = tiny[tiny.find("[dev-dep").unwrap()..]
        .split("[[")
        .next()
        .unwrap();
    let tests = r#"use rstest::{fixture, rstest};
#[fixture] fn two() -> u8 { 2 }
/// Pairs count up.
#[rstest] fn counts(two: u8, #[values(1, 5)] n: u8) { pretty_assertions::assert_eq!(pair::of(n + two)[0], n + two) }
#[test] fn inline() { insta::assert_snapshot!(pair::of(1)[1], @"2") }
#[test] fn in_file() { insta::assert_debug_snapshot!(pair::of(1)) }
"#;
    let snapshot = "---\nsource: tests/pairs.rs\n---\n[\n    1,\n    2,\n]\n";
    let right = "pub fn of(n: u8) -> [u8; 2] { [n, n + 1] }";
    let files = [
        ("Cargo.toml", &*manifest("pair", wanted)),
        ("src/lib.rs", right),
        ("tests/pairs.rs", tests),
        ("tests/snapshots/pairs__in_file.snap", snapshot),
    ];
    let folder = write_crate(&room, "pair", &files);
    copy(
        &Path::new(PROJECT).join("Cargo.lock"),
        &folder.join("Cargo.lock"),
    );
    room.course
        .run(&["add", "pair", "--from", "../pair"])
        .expect_status(0)
        .expect_text("3 rules");

    room.course
        .write("exercises/pair/src/lib.rs", right.replace("+ 1", "+ 2"));
    let before = crate::fixture::contents(&room.course.root.join("solutions"));
    let mut check = room.course.command(&["check", "pair"]);
    let run = Run::of(check.envs([("INSTA_UPDATE", "always"), ("INSTA_FORCE_PASS", "1")]));
    run.expect_status(1)
        .expect_text("1 of 3 rules pass")
        .expect_no_text("cargo insta");
    assert_eq!(
        crate::fixture::contents(&room.course.root.join("solutions")),
        before
    );
}

#[test]
fn the_shared_library_has_nested_tests_panics_and_data_too() {
    let room = Classroom::new();
    let tests = r#"
mod more {
    #[test] #[ignore] fn reads_data() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/hidden/word.bin");
        assert_eq!(std::fs::read(path).unwrap(), include_bytes!("word.bin"));
        assert_eq!(std::fs::read("../tests/hidden/word.bin").unwrap(), [255, 13, 10]);
    }
    #[test] #[should_panic(expected = "bad")] fn panics() { panic!("too bad") }
    #[test] #[should_panic(expected = "bad")] fn panics_otherwise() { panic!("good") }
    #[test] #[should_panic] fn is_calm() {}
    #[should_panic] #[test] fn is_unwritten() { todo!() }
}
"#;
    room.course.append("tests/hidden/word.rs", tests);
    room.course.write("tests/hidden/word.bin", [255, 13, 10]);
    room.course.solve("tools/word.rs");

    let run = room.course.run(&["check", "word", "--hidden", "--json"]);
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let rules = json["exercises"][0]["rules"].as_array().unwrap().iter();
    let passing = rules.filter_map(|it| {
        let name = it["name"].as_str()?.strip_prefix("more::")?;
        Some((name, it["cases"][0]["outcome"] == "passed"))
    });
    let names = [
        "reads_data",
        "panics",
        "panics_otherwise",
        "is_calm",
        "is_unwritten",
    ];
    let expected = names.into_iter().zip([true, true, false, false, false]);
    assert_eq!(Vec::from_iter(passing), Vec::from_iter(expected));
}
