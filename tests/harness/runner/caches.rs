//! What is kept between builds changes no verdict.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{
    PROJECT, REAL_FILES, Run, TempCourse, assert_has, cargo_test, command_in, copy,
};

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

#[test]
fn the_runner_and_cargo_agree_on_every_test_of_the_sample_class() {
    let room = Classroom::real();
    let outside = room.course.outside.path();
    copy(&Path::new(PROJECT).join("sample-class"), &room.class);

    room.grade(&[
        "--jobs",
        "1",
        "--sources",
        outside.join("sources").to_str().unwrap(),
    ])
    .expect_status(0);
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
    for student in fs::read_dir(outside.join("sources/jplag/students"))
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

#[test]
fn tests_that_need_the_real_macros_get_the_same_verdicts() {
    let course = TempCourse::new();
    let wrong = Submission::reference().edit("coin", "cents < other", "cents <= other");
    wrong.write_to(&course.root.join("exercises/src"));
    let rules = || {
        let run = course.run(&["check", "coin", "--json"]);
        let json: serde_json::Value = serde_json::from_str(&run.expect_status(1).stdout).unwrap();
        json["exercises"][0]["rules"].as_array().unwrap().clone()
    };
    let unfolded = rules();
    assert_eq!(unfolded.len(), 4);
    let more = r#"
        #[rstest]
        fn parsed(#[values("127.0.0.1", "::1")] address: std::net::IpAddr) { assert!(address.is_loopback()); }
        #[test]
        fn returns_an_error() -> Result<(), subject::money::CoinError> { Coin::new(99).map(drop) }"#;
    course.append("tests/visible/coin.rs", more);
    let mut standard = rules();
    let added = standard.split_off(unfolded.len());
    assert_eq!(standard, unfolded);
    assert_eq!([&added[0]["passed"], &added[1]["passed"]], [true, false]);
}

#[test]
fn nothing_of_one_students_build_reaches_the_next() {
    let room = Classroom::new();
    let word = || Submission::second(&["word"]);
    let including = |path| {
        word().append(
            "word",
            &format!("const _: &[u8] = include_bytes!({path:?});"),
        )
    };
    let sees_no_counter = r#"const _: () = assert!(include_str!("counter.rs").is_empty());"#;
    room.hand_in("a", &Submission::second(&["word", "counter"]));
    room.hand_in(
        "b",
        &word().prepend("word", "shouted", "return String::new();"),
    );
    room.hand_in("c", &word());
    room.hand_in("d", &including("../../../out/libexercises.rlib"));
    room.hand_in("e", &Submission::second(&["counter"]));
    room.hand_in("f", &word().append("word", sees_no_counter));
    room.hand_in("g", &including("../../../out"));
    room.grade(&["--jobs", "1"]).expect_status(0);
    assert_eq!(
        ["a", "b", "c", "d", "e", "f"].map(|student| room.mark(student)),
        [
            "30 graded",
            "15 graded",
            "20 graded",
            "0 review",
            "10 graded",
            "20 review"
        ]
    );
    // So `d` did look in the folder that the compiler writes to.
    if cfg!(unix) {
        assert_has(&room.read("feedback/g.txt"), "Is a directory");
    }
}

#[cfg(unix)]
#[test]
fn a_damaged_cache_and_a_changed_toolchain_are_rebuilt_unaided() {
    let course = TempCourse::new().solved();
    let cache = course.outside.path().join("own-cache");
    let check = |rustc: &Path| {
        Run::of(
            course
                .command(&["check", "coin"])
                .env("PATIENCE_CACHE", &cache)
                .env("RUSTC", rustc),
        )
    };
    check(Path::new("rustc"))
        .expect_status(0)
        .expect_text("Building");

    check(Path::new("rustc"))
        .expect_status(0)
        .expect_no_text("Building");

    // Sizes and times stay, so only the compiler can notice.
    let files = [cache.clone(), course.root.join("target")]
        .into_iter()
        .flat_map(walkdir::WalkDir::new)
        .map(Result::unwrap);
    for file in files.filter(|file| {
        file.path()
            .extension()
            .is_some_and(|it| it == "rlib" || it == "o" || it == "bin")
    }) {
        let before = fs::metadata(file.path()).unwrap();
        fs::write(file.path(), vec![7; before.len() as usize]).unwrap();
        fs::File::open(file.path())
            .unwrap()
            .set_modified(before.modified().unwrap())
            .unwrap();
    }
    check(Path::new("rustc"))
        .expect_status(0)
        .expect_text("Building");

    let newer = course.outside.path().join("newer-rustc");
    crate::fixture::write_script(&newer, "rustc \"$@\"\n[ \"$1\" != -vV ] || echo patched");
    check(&newer).expect_status(0).expect_text("Building");
}
