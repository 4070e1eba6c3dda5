//! A student's file is never the only copy of their work.

use std::fs::File;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use pretty_assertions::assert_eq;

use crate::fixture::{Run, TempCourse, command_in, contents, reference, write};

const COIN: &str = "exercises/src/money/coin.rs";

/// A student's folder, and the archive that it was unpacked from.
fn unpacked_handout() -> (TempCourse, PathBuf) {
    let mut student = TempCourse::new();
    let archive = student.hand_out("lab.tar.gz", None);
    unpack(&archive, student.outside.path());
    student.root.set_file_name("lab");
    (student, archive)
}

fn unpack(archive: &Path, folder: &Path) {
    let mut archive = tar::Archive::new(GzDecoder::new(File::open(archive).unwrap()));
    archive.unpack(folder).unwrap();
}

#[cfg(unix)]
#[test]
fn work_comes_back_with_one_key_after_the_handout_is_unpacked_over_it() {
    use crate::pty::{Terminal, WAITING};

    let (student, archive) = unpacked_handout();
    let solved = ["money/coin.rs", "money/purse.rs"];
    solved.iter().for_each(|file| student.solve(file));
    student.run(&["check", "purse"]).expect_status(0);

    unpack(&archive, student.outside.path());
    let lost = "Your work on coin, purse has turned back into the stub.";
    student.run(&["list"]).expect_text(lost);
    let mut terminal = Terminal::open(&student, &[]);
    insta::assert_snapshot!("lost_work", terminal.wait_for(&[lost, "✗ purse", WAITING]));
    let screen = terminal.press("b").wait_for(&["✓ purse", WAITING]);
    assert!(!screen.contains("turned back"), "{screen}");
    terminal.press("q").expect_end(0);
    for file in solved {
        assert_eq!(
            student.read(&format!("exercises/src/{file}")),
            reference(file)
        );
    }
}

#[test]
fn the_scratch_program_comes_back_after_the_handout_is_unpacked_over_it() {
    let (student, archive) = unpacked_handout();
    student.write("scratch.rs", "fn main() {} // Mine.");
    student.run(&["list"]).expect_status(0);

    unpack(&archive, student.outside.path());
    student.run(&["list"]).expect_no_text("turned back");
    student.run(&["restore", "scratch.rs"]).expect_status(0);

    assert_eq!(student.read("scratch.rs"), "fn main() {} // Mine.");
}

#[cfg(unix)]
#[test]
fn watch_mode_keeps_a_save_of_the_scratch_program() {
    let course = TempCourse::new();
    let mut terminal = crate::pty::Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ coin", crate::pty::WAITING]);

    course.write("scratch.rs", "// Mine.");

    let history = course.root.join(".patience/history/scratch.rs");
    let is_kept = || history.is_dir() && contents(&history).values().any(|it| it.contains("Mine"));
    crate::fixture::wait_until("the save is kept", is_kept);
}

#[test]
fn restore_with_no_name_undoes_no_edit() {
    let course = TempCourse::new();
    for text in ["// One.", "// Two."] {
        course.write(COIN, text);
        course.run(&["check", "coin"]).expect_status(1);
    }

    let run = course.run(&["restore"]);

    run.expect_status(2).expect_text("`patience restore coin`");
    assert_eq!(course.read(COIN), "// Two.");
}

#[test]
fn restore_goes_back_step_by_step_and_loses_nothing() {
    let course = TempCourse::new();
    let restore = |arguments: &[&str]| {
        course
            .run(&[&["restore"], arguments].concat())
            .expect_status(0);
        course.read(COIN)
    };
    course
        .run(&["restore", "coin"])
        .expect_status(2)
        .expect_text("no earlier version");
    for text in ["// One.", "// Two."] {
        course.write(COIN, text);
        restore(&["coin", "--list"]);
    }
    course.write(COIN, "// Never seen.");
    assert_eq!(restore(&["coin"]), "// Two.");
    assert_eq!(restore(&["coin"]), "// One.");
    assert_eq!(restore(&["coin", "--version", "3"]), "// Never seen.");

    std::fs::remove_file(course.root.join(COIN)).unwrap();
    assert_eq!(restore(&[]), "// Never seen.");
    course.run(&["reset", "coin"]).expect_status(0);
    course
        .run(&["restore"])
        .expect_status(2)
        .expect_text("no work has been lost");
    assert_eq!(restore(&["coin"]), "// Never seen.");
}

#[test]
fn the_oldest_versions_go_past_the_limit() {
    let course = TempCourse::new();
    for number in 0..10 {
        course.write(COIN, format!("// {number}{}", "x".repeat(1_000_000)));
        course.run(&["restore", "coin", "--list"]).expect_status(0);
    }
    let kept = contents(&course.root.join(".patience/history/coin"));
    let mut numbers = Vec::from_iter(
        kept.keys()
            .map(|it| it.split('-').next().unwrap().parse::<u8>().unwrap()),
    );
    numbers.sort();
    assert_eq!(numbers, Vec::from_iter(3..=10));
}

#[test]
fn a_corrected_handout_unpacks_beside_the_work_and_leads_to_update() {
    let course = TempCourse::new();
    let home = course.outside.path().join("home");
    course
        .run(&[
            "handout",
            "../lab.tar.gz",
            "--install-from",
            "/srv/patience",
        ])
        .expect_status(0);
    unpack(&course.outside.path().join("lab.tar.gz"), &home);
    write(&home.join("lab").join(COIN), "// Mine.");
    course.edit("course.toml", "Keep the coins", "Keep all the coins");
    for _ in 0..2 {
        unpack(&course.hand_out("lab.tar.gz", None), &home);
    }
    assert_eq!(std::fs::read_dir(&home).unwrap().count(), 2);
    assert!(contents(&home)["lab-2/README.md"].contains("/srv/patience"));

    let run =
        |folder: &str, arguments: &[&str]| Run::of(&mut command_in(&home.join(folder), arguments));
    let advice = "Your work is in an earlier handout";
    run("lab-2", &["list"])
        .expect_text(advice)
        .expect_text("lab\"\n  patience update \"");
    run("lab", &["update", "../lab-2"]).expect_status(0);
    assert_eq!(contents(&home)[&format!("lab/{COIN}")], "// Mine.");
}

#[test]
fn a_newer_state_is_never_overwritten() {
    let course = TempCourse::new();
    let (path, newer) = (
        ".patience/state.json",
        "{\"format\": 2, \"current\": [\"purse\"]}",
    );
    course.write(path, newer);
    course.run(&["hint", "purse"]).expect_status(0);
    assert_eq!(course.read(path), newer);

    course.write(path, "{\"format\": 1, \"added_later\": 7}");
    course.run(&["hint", "purse"]).expect_status(0);
    assert!(
        ["added_later", "purse"]
            .iter()
            .all(|it| course.read(path).contains(it))
    );
}

#[test]
fn work_of_several_files_comes_back_whole_however_it_was_overwritten() {
    let course = TempCourse::new();
    let entry = "[[exercise]]\nname = 'lab'\nfile = 'lib.rs'\npackage = true\npoints = 1\n";
    course.append("course.toml", entry);
    course.write("solutions/lab/Cargo.toml", "[package]\nname = 'lab'\n");
    course.write("solutions/lab/src/lib.rs", "pub mod one;\n");
    course.write("solutions/lab/src/one.rs", "pub struct One;\n");
    let files = ["lib.rs", "one.rs", "own.rs"].map(|it| format!("exercises/lab/src/{it}"));
    let see = || assert_eq!(course.run(&["restore", "lab", "--list"]).status, 0);
    files.iter().for_each(|file| course.write(file, "// Mine."));
    see();

    // It is seen after each file, and the second is a corrected stub that the course does not have yet.
    course.write(&files[0], "pub mod one;\n");
    see();
    course.write(&files[1], "pub struct Corrected;\n");
    see();
    course.write("solutions/lab/src/one.rs", "pub struct Corrected;\n");
    course
        .run(&["restore"])
        .expect_text("Your work on lab is back.");
    assert_eq!(files.map(|it| course.read(&it)), ["// Mine."; 3]);
}

#[test]
fn work_under_an_old_name_is_named_and_handed_in() {
    let course = TempCourse::new();
    let student = course.hand_out("student", None);
    write(&student.join("exercises/src/tools/word.rs"), "// Mine.");
    for path in [
        "course.toml",
        "solutions/src/tools/mod.rs",
        "tests/visible/mod.rs",
    ] {
        course.write(path, course.read(path).replace("word", "text"));
    }
    for folder in ["solutions/src/tools", "tests/visible"] {
        let [old, new] = ["word", "text"].map(|it| course.root.join(format!("{folder}/{it}.rs")));
        std::fs::rename(old, new).unwrap();
    }
    crate::fixture::copy(&course.hand_out("newer", None), &student);

    let submit = Run::of(command_in(&student, &["submit"]).env("PATH", ""));
    submit.expect_text("tools/word.rs has your work, but is no longer part of the course");
    unpack(&student.join("submission.tar.gz"), &student.join("sent"));
    assert_eq!(
        contents(&student)["sent/exercises/src/tools/word.rs"],
        "// Mine."
    );
}
