//! `list`, `hint`, `reset`, `solution`, `submit` and `completions`.

use std::process::Stdio;

use pretty_assertions::assert_eq;

use crate::class::Submission;
use crate::fixture::{REAL_FILES, TempCourse};

const CARD: &str = "exercises/src/klondike/card.rs";

#[test]
fn progress_follows_from_the_code_whatever_became_of_the_state() {
    let course = TempCourse::real();
    course.solve("clear_cell/game_model.rs");
    course.write_work("klondike/card.rs", "not Rust");
    let before = course.run(&["list"]);
    insta::assert_snapshot!("list", before.expect_status(0).stdout);
    course.write(".patience/state.json", "{\"hints_seen\": 7");
    course.write("target/patience/game_model.json", "\0\0\0");
    assert_eq!(course.run(&["list"]).stdout, before.stdout);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let course = TempCourse::real();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = course
        .command(&["list"])
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn hints_come_one_at_a_time_for_the_exercise_in_hand() {
    let course = TempCourse::real();
    let first = course.run(&["hint"]);
    first.expect_text("Hint 1 of 3 for card");
    assert!(!first.stdout.contains("Hint 2"));
    course.run(&["check", "game_model"]);
    for number in [1, 2, 3, 3] {
        course
            .run(&["hint"])
            .expect_status(0)
            .expect_text(&format!("Hint {number} of 3 for game_model"));
    }
    course
        .run(&["hint", "Card.rs"])
        .expect_text("Hint 2 of 3 for card");
}

#[test]
fn a_state_file_of_format_1_still_opens() {
    let course = TempCourse::real();
    course.write(
        ".patience/state.json",
        r#"{"format":1,"current":"over_pile","hints_seen":{"over_pile":1}}"#,
    );
    course
        .run(&["hint"])
        .expect_text("Hint 2 of 3 for over_pile");
}

#[test]
fn reset_keeps_every_backup_and_says_where() {
    let course = TempCourse::real();
    let stub = course.read(CARD);
    for number in [1, 2] {
        course.write(CARD, format!("try {number}"));
        course
            .run(&["reset", "card"])
            .expect_status(0)
            .expect_text(&format!(".patience/backups/card.rs.{number}.bak"));
        assert_eq!(course.read(CARD), stub);
    }
    assert_eq!(course.read(".patience/backups/card.rs.1.bak"), "try 1");
    course
        .run(&["reset", "card"])
        .expect_text("no work of yours");
}

#[test]
fn the_solution_is_shown_once_the_exercise_passes_or_when_forced() {
    let course = TempCourse::real();
    let line = "mine + 1 == theirs";
    assert!(
        !course
            .run(&["solution", "card"])
            .expect_status(1)
            .stdout
            .contains(line)
    );
    let forced = course.run(&["solution", "card", "--force"]);
    assert!(
        !forced
            .expect_status(0)
            .expect_text(line)
            .stdout
            .contains("// stub:")
    );
    Submission::second(&["card"]).write_to(&course.root.join("exercises/src"));
    course
        .run(&["solution", "card"])
        .expect_status(0)
        .expect_text(line);
}

#[test]
fn submit_packs_the_exercise_files_and_warns_of_the_rest() {
    let course = TempCourse::real();
    let work = Submission::real_reference().only(&["card", "over_pile"]);
    let work = work.append(
        "card",
        "impl Card { pub fn is_king(self) -> bool { self.value() == Some(13) } }",
    );
    work.edit("over_pile", "card.value() == Some(KING)", "card.is_king()")
        .write_to(&course.root.join("exercises/src"));
    course.write_work("klondike/extra.rs", "pub fn extra() {}");
    course.edit(
        "exercises/src/klondike/mod.rs",
        "mod suit;",
        "mod suit;\nmod extra;",
    );
    course.edit(
        "exercises/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nitertools = \"0.14\"",
    );

    let run = course.run(&["submit"]);
    run.expect_status(0)
        .expect_text("22 of 100 points")
        .expect_text("Hidden tests");
    for warning in [
        "extra.rs is no exercise file",
        "mod.rs is given code",
        "`itertools`",
        "added to card.rs (`is_king`)",
    ] {
        run.expect_text(warning);
    }
    let names = |path: &str| -> Vec<String> {
        let file = std::fs::File::open(course.root.join(path)).unwrap();
        let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(file));
        tar.entries()
            .unwrap()
            .map(|entry| entry.unwrap().path().unwrap().display().to_string())
            .collect()
    };
    let expected = REAL_FILES.map(|file| format!("exercises/src/{file}"));
    assert_eq!(names("submission.tar.gz"), expected);
    course
        .run(&["submit", "--assignment", "clear-cell", "--out", "lab.tgz"])
        .expect_text("0 of 30 points");
    assert_eq!(names("lab.tgz"), expected[7..]);
}

#[test]
fn right_solutions_get_no_warning() {
    for submission in [
        Submission::real_reference(),
        Submission::real_fixture("second_solution"),
    ] {
        let course = TempCourse::real();
        submission.write_to(&course.root.join("exercises/src"));
        assert!(
            !course
                .run(&["check", "solitaire"])
                .expect_status(0)
                .stderr
                .contains("warning")
        );
    }
}

#[test]
fn a_new_method_with_an_everyday_name_is_not_taken_for_a_shared_helper() {
    let course = TempCourse::real();
    let work = Submission::real_reference().append(
        "over_pile",
        "impl OverPile { pub fn len(&self) {} pub fn push(&self) {} }",
    );
    let work = work.append(
        "game_model",
        "impl Grid { pub fn filter_map(&self) -> u8 { true } }",
    );
    work.write_to(&course.root.join("exercises/src"));
    let run = course.run(&["check", "solitaire"]);
    assert!(!run.expect_status(0).stderr.contains("warning"), "{run:?}");
}

#[test]
fn submit_does_not_write_over_a_source_file() {
    let course = TempCourse::real();
    let before = course.read(CARD);
    course
        .run(&["submit", "--out", CARD])
        .expect_status(2)
        .expect_text("is there already");
    assert_eq!(course.read(CARD), before);
}

#[test]
fn completions_know_the_exercises() {
    TempCourse::real()
        .run(&["completions", "bash"])
        .expect_status(0)
        .expect_text("over_pile")
        .expect_text("--assignment");
}
