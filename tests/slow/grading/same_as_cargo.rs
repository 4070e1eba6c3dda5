//! Comparing the verdicts of `check` and `grade` with those of plain `cargo test`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;

use crate::class::Classroom;
use crate::fixture::{REAL_FILES, Run, cargo_test, command_in, copy};

/// Whether each test passed, by its name under `cargo test`. Code that does not compile has none.
type Verdicts = BTreeMap<String, bool>;

fn by_cargo(course: &Path) -> Verdicts {
    let run = cargo_test(course, "exercises", &["--test", "exercises"]);
    let lines = run
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("test ")?.split_once(" ... "));
    lines
        .map(|(name, verdict)| (name.to_string(), verdict == "ok"))
        .collect()
}

fn by_patience(course: &Path) -> Verdicts {
    let run = Run::of(&mut command_in(
        course,
        &["check", "--all", "--hidden", "--json"],
    ));
    let json: serde_json::Value =
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let mut verdicts = Verdicts::new();
    for exercise in json["exercises"].as_array().unwrap() {
        if !exercise["compile_failure"].is_null() {
            return Verdicts::new();
        }
        // Cargo has no comparison with the reference.
        for rule in exercise["rules"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|rule| rule["name"] != "plays_random_games_by_the_rules")
        {
            for case in rule["cases"].as_array().unwrap() {
                let folder = if rule["hidden"] == true {
                    "hidden"
                } else {
                    "visible"
                };
                let [exercise, rule, name] =
                    [exercise, rule, case].map(|it| it["name"].as_str().unwrap());
                let name = format!("{folder}::{exercise}::{rule}::{name}");
                verdicts.insert(
                    name.trim_end_matches(':').to_string(),
                    case["outcome"] == "passed",
                );
            }
        }
    }
    verdicts
}

/// Compares a grader's result with cargo's verdicts, and returns the number of rules compared.
///
/// An exercise in which the reference stood in is left out, as it may pass more than under cargo.
fn assert_graded_alike(result: &serde_json::Value, by_cargo: &Verdicts) -> usize {
    let mut compared = 0;
    let exercises = result["exercises"].as_array().unwrap().iter();
    for exercise in exercises.filter(|exercise| exercise["stood_in"][0].is_null()) {
        for rule in exercise["rules"].as_array().unwrap() {
            let [exercise, name] = [exercise, rule].map(|it| it["name"].as_str().unwrap());
            let part = format!("::{exercise}::{name}::");
            let mut cases = by_cargo
                .iter()
                .filter(|(test, _)| format!("{test}::").contains(&part))
                .peekable();
            if cases.peek().is_some() {
                assert_eq!(rule["passed"], cases.all(|(_, passed)| *passed), "{part}");
                compared += 1;
            }
        }
    }
    compared
}

/// Checks every test of a class of the real course, which was graded with `--sources SOURCES`.
pub fn assert_same_as_cargo(room: &Classroom, sources: &Path) {
    let outside = room.course.outside.path();
    Run::of(&mut command_in(outside, &["init", "workspace"])).expect_status(0);
    let course = outside.join("workspace");
    // The runner adds the hidden tests to the root by itself, so cargo gets a root of its own.
    let root = room.course.read("tests/exercises.rs") + "mod hidden;\n";
    fs::write(course.join("tests/all.rs"), root).unwrap();
    let manifest = room
        .course
        .read("exercises/Cargo.toml")
        .replace("tests/exercises.rs", "tests/all.rs");
    fs::write(course.join("exercises/Cargo.toml"), manifest).unwrap();

    let (mut compared, mut rules_compared) = (Vec::new(), 0);
    for student in fs::read_dir(sources.join("jplag/students"))
        .unwrap()
        .map(Result::unwrap)
    {
        let name = student.file_name().into_string().unwrap();
        // Under cargo these never end, or end every other test too.
        if room
            .losses(&name)
            .iter()
            .any(|[_, _, cause]| ["timed_out", "exited"].contains(&cause.as_str()))
        {
            continue;
        }
        copy(
            &room.course.root.join("exercises/src"),
            &course.join("exercises/src"),
        );
        for file in REAL_FILES {
            if let Ok(source) = fs::read(student.path().join(file.rsplit('/').next().unwrap())) {
                fs::write(course.join("exercises/src").join(file), source).unwrap();
            }
        }
        let verdicts = by_cargo(&course);
        assert_eq!(by_patience(&course), verdicts, "{name}");
        rules_compared += assert_graded_alike(&room.result(&name), &verdicts);
        compared.extend(verdicts.into_values());
    }
    assert!(compared.len() > 800 && compared.contains(&true) && compared.contains(&false));
    assert!(rules_compared > 300, "{rules_compared}");
}
