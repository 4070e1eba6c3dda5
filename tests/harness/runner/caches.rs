//! What is kept between builds changes no verdict.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{PROJECT, REAL_FILES, Run, TempCourse, command_in, copy};

/// Whether each test passed, by its name under `cargo test`. Code that does not compile has none.
type Verdicts = BTreeMap<String, bool>;

fn by_cargo(course: &Path) -> Verdicts {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["test", "-p", "exercises", "--test", "exercises"])
        .current_dir(course);
    let run = Run::of(cargo.env(
        "CARGO_TARGET_DIR",
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo"),
    ));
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

/// The grader's result has rules, not cases, and is higher where the reference stood in.
fn assert_graded_alike(result: &serde_json::Value, by_cargo: &Verdicts) {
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
            }
        }
    }
}

#[test]
fn the_runner_and_cargo_agree_on_every_test_of_the_sample_class() {
    let room = Classroom::real();
    let outside = room.course.outside.path();
    copy(&Path::new(PROJECT).join("sample-class"), &room.class);
    room.course
        .edit("course.toml", "test_seconds = 2", "test_seconds = 1");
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

    let mut compared = Vec::new();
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
        assert_graded_alike(&room.result(&name), &verdicts);
        compared.extend(verdicts.into_values());
    }
    assert!(compared.len() > 800 && compared.contains(&true) && compared.contains(&false));
}

#[test]
fn tests_that_need_the_real_macros_get_the_same_verdicts() {
    let course = TempCourse::real();
    let wrong = Submission::real_reference().edit("card", "mine + 1 == theirs", "mine < theirs");
    wrong.write_to(&course.root.join("exercises/src"));
    let rules = || {
        let json: serde_json::Value =
            serde_json::from_str(&course.run(&["check", "card", "--json"]).stdout).unwrap();
        json["exercises"][0]["rules"].as_array().unwrap().clone()
    };
    let unfolded = rules();
    let more = r#"
        #[rstest]
        fn parsed(#[values("AS", "10H")] card: Card) { assert!(!card.is_empty()); }
        #[test]
        fn returns_an_error() -> Result<(), subject::klondike::CardError> { Card::new(99, 0).map(drop) }"#;
    course.write(
        "tests/visible/card.rs",
        course.read("tests/visible/card.rs") + more,
    );
    let mut standard = rules();
    let added = standard.split_off(unfolded.len());
    assert_eq!(standard, unfolded);
    assert_eq!([&added[0]["passed"], &added[1]["passed"]], [true, false]);
}

#[test]
fn nothing_of_one_students_build_reaches_the_next() {
    let room = Classroom::real();
    let right = Submission::second(&["game_of_cards"]);
    room.hand_in("a", &right.clone().and(Submission::second(&["game_model"])));
    room.hand_in(
        "b",
        &right
            .clone()
            .prepend("game_of_cards", "is_won", "return false;"),
    );
    room.hand_in("c", &right.clone());
    room.hand_in(
        "d",
        &right.clone().append(
            "game_of_cards",
            r#"const _: &[u8] = include_bytes!("../../../out/libexercises.rlib");"#,
        ),
    );
    room.hand_in("e", &Submission::second(&["game_model"]));
    room.hand_in(
        "f",
        &right.append(
            "game_of_cards",
            r#"const _: () = assert!(include_str!("../clear_cell/game_model.rs").is_empty());"#,
        ),
    );
    room.grade(&["--jobs", "1"]).expect_status(0);
    assert_eq!(
        ["a", "c", "d", "e", "f"].map(|student| room.mark(student)),
        ["15 graded", "5 graded", "0 review", "10 graded", "5 review"]
    );
    assert!(!room.losses("b").is_empty());
}

#[cfg(unix)]
#[test]
fn a_damaged_cache_and_a_changed_toolchain_are_rebuilt_unaided() {
    use std::os::unix::fs::PermissionsExt;

    let course = TempCourse::real().solved();
    let cache = course.outside.path().join("own-cache");
    let check = |rustc: &Path| {
        Run::of(
            course
                .command(&["check", "deck_of_cards"])
                .env("PATIENCE_CACHE", &cache)
                .env("RUSTC", rustc),
        )
    };
    check(Path::new("rustc"))
        .expect_status(0)
        .expect_text("Building");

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
    fs::write(
        &newer,
        "#!/bin/sh\nrustc \"$@\"\n[ \"$1\" != -vV ] || echo patched\n",
    )
    .unwrap();
    fs::set_permissions(&newer, fs::Permissions::from_mode(0o755)).unwrap();
    check(&newer).expect_status(0).expect_text("Building");
}
