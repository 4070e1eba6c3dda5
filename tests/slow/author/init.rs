//! `patience init`, and the way from there to a mark.

use std::collections::BTreeMap;
use std::fs;

use pretty_assertions::assert_eq;
use tempfile::TempDir;

use crate::fixture::{PROJECT, Run, TempCourse, cargo_test, command_in, contents, copy, write};

/// A course as `init` writes it.
pub fn new_course() -> TempCourse {
    let outside = TempDir::new().unwrap();
    Run::of(&mut command_in(outside.path(), &["init", "course"])).expect_status(0);
    let root = outside.path().join("course");
    TempCourse { outside, root }
}

/// The `total`, `max` and `status` of the one student in a `grades.csv`.
pub fn only_mark(grades: &str) -> String {
    let rows: Vec<&str> = grades.lines().skip(1).collect();
    assert_eq!(rows.len(), 1, "{grades}");
    rows[0].split(',').collect::<Vec<_>>()[2..5].join(" ")
}

#[test]
fn a_new_course_is_the_projects_own_with_fresh_stubs() {
    let (new, own) = (new_course(), TempCourse::real());
    let written = contents(&new.root);
    for (path, content) in contents(&own.root) {
        if !["Cargo.lock", "exercises/Cargo.toml", "course.toml"].contains(&path.as_str()) {
            assert_eq!(written.get(&path), Some(&content), "{path}");
        }
    }
    // Its seeds are its own, and all else in the manifest is the same.
    for other in [own, new_course()] {
        let manifest = other.read("course.toml");
        let pairs = std::iter::zip(written["course.toml"].lines(), manifest.lines());
        let changed = pairs.filter(|(one, other)| one != other);
        assert_eq!(
            Vec::from_iter(changed.map(|it| it.0.contains("seed = "))),
            [true; 2]
        );
    }
    for path in ["README.md", "docs/instructors.md", "docs/course.md"] {
        assert!(written.contains_key(path), "{path}");
    }
    for entry in fs::read_dir(PROJECT).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(!name.starts_with("LICENSE") || written.contains_key(&name));
    }
    assert!(!new.root.join("src").exists() && !new.root.join("build.rs").exists());
}

#[test]
fn a_blank_course_and_its_handout_have_no_word_of_the_games() {
    let outside = TempDir::new().unwrap();
    let init = ["init", "it's \"mine\"", "--blank"];
    Run::of(&mut command_in(outside.path(), &init)).expect_status(0);
    let root = outside.path().join(init[1]);
    let course = TempCourse { outside, root };
    course.run(&["verify"]).expect_status(0);
    let check = course.run(&["check"]);
    check.expect_status(2).expect_text("`patience add NAME`");
    let handout = course.hand_out("handout", None);
    for (path, text) in contents(&course.root).iter().chain(&contents(&handout)) {
        for word in [
            "klondike",
            "solitaire",
            "clear cell",
            "clear_cell",
            "card",
            "game",
        ] {
            assert!(!text.to_lowercase().contains(word), "{path} has `{word}`");
        }
    }
}

#[test]
fn cargo_test_passes_in_a_new_course() {
    let course = new_course();
    let run = cargo_test(&course.root, "solutions", &["--tests"]);
    run.expect_status(0).expect_text("hidden::card::");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}

#[test]
fn init_writes_only_into_an_empty_folder() {
    let folder = TempDir::new().unwrap();
    let init = |path| Run::of(&mut command_in(folder.path(), &["init", path]));
    write(&folder.path().join("taken/.notes"), "mine");
    init("taken").expect_status(2).expect_text("is not empty");
    init("taken/.notes").expect_status(2).expect_text("a file");
    init("taken/.notes/below").expect_status(2);
    let untouched = BTreeMap::from([("taken/.notes".into(), "mine".into())]);
    assert_eq!(contents(folder.path()), untouched);

    fs::create_dir(folder.path().join("Zoë's course")).unwrap();
    init("Zoë's course").expect_status(0);
    assert!(folder.path().join("Zoë's course/course.toml").is_file());
}

#[test]
fn without_cargo_a_course_is_still_written() {
    let folder = TempDir::new().unwrap();
    let mut init = command_in(folder.path(), &["init", "."]);
    let run = Run::of(init.env("PATH", folder.path()));
    run.expect_status(0).expect_text("without --locked");
    assert!(folder.path().join("Cargo.lock").is_file());
}

#[test]
#[cfg(target_os = "linux")]
fn from_init_through_a_handout_to_full_marks() {
    let course = new_course();
    course.run(&["handout", "../student"]).expect_status(0);
    let student = course.outside.path().join("student");
    let solution = course.root.join("tests/fixtures/second_solution");
    copy(&solution, &student.join("exercises/src"));
    let submit = Run::of(&mut command_in(&student, &["submit"]));
    submit.expect_status(0).expect_text("100 of 100");

    let handed_in = "../student/submission.tar.gz";
    let grade = course.run(&["grade", handed_in, "--one", "--out", "marks"]);
    grade.expect_status(0);
    assert_eq!(
        only_mark(&course.read("marks/grades.csv")),
        "100 100 graded"
    );

    // Some hand in their whole folder. What they wrote for practice is no part of the work.
    write(
        &student.join("scratch.rs"),
        "fn main() { std::process::exit(1) }",
    );
    for project in ["modules", "scorebook"] {
        let [reference, own] = ["course/solutions", "student/exercises"]
            .map(|it| course.outside.path().join(it).join(project).join("src"));
        copy(&reference, &own);
    }
    fs::remove_file(student.join("submission.tar.gz")).unwrap();
    let grade = [
        "grade",
        "../student",
        "--one",
        "--student",
        "submission",
        "--out",
        "marks",
    ];
    course.run(&grade).expect_status(0);
    assert_eq!(
        only_mark(&course.read("marks/grades.csv")),
        "100 100 graded"
    );
}
