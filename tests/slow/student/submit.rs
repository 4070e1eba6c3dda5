//! `submit` writes the archive whatever else goes wrong.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, read_to_string};
use std::path::Path;
use std::process::Stdio;

use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::class::{Classroom, Submission};
use crate::fixture::{FILES, REAL_FILES, Run, TempCourse, assert_has, reference};

const ARCHIVE: &str = "submission.tar.gz";

fn unpack(archive: &Path) -> BTreeMap<String, String> {
    let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(File::open(archive).unwrap()));
    let entries = tar.entries().unwrap().map(Result::unwrap);
    entries
        .map(|it| {
            (
                it.path().unwrap().display().to_string(),
                read_to_string(it).unwrap(),
            )
        })
        .collect()
}

/// What the archive holds if it has these files of the solved course.
fn solved(files: &[&str]) -> BTreeMap<String, String> {
    let entry = |file: &&str| (format!("exercises/src/{file}"), reference(file));
    files.iter().map(entry).collect()
}

#[rstest]
#[case::no_compiler("RUSTC", "cannot run")]
#[case::no_cache_folder("PATIENCE_CACHE", "PATIENCE_CACHE must name")]
fn a_machine_that_cannot_build_still_gives_the_archive_and_the_warnings(
    #[case] variable: &str,
    #[case] cause: &str,
) {
    let course = TempCourse::new().solved();
    course.write_work("extra.rs", "pub fn extra() {}");
    let impossible = course.root.join("course.toml/missing");
    Run::of(course.command(&["submit"]).env(variable, impossible))
        .expect_status(0)
        .expect_text("with 4 exercise files")
        .expect_text("extra.rs is no exercise file")
        .expect_text("Your code was not tested")
        .expect_text(cause)
        .expect_no_text("points by the visible tests");
    assert_eq!(unpack(&course.root.join(ARCHIVE)), solved(&FILES));
}

/// The tiny course has no dependency to download.
#[test]
fn without_a_network_the_archive_is_written() {
    let course = TempCourse::real().solved();
    let mut command = course.command(&["submit"]);
    command
        .env("CARGO_NET_OFFLINE", "true")
        .env("CARGO_HOME", course.outside.path().join("cargo"))
        .env("PATIENCE_CACHE", course.outside.path().join("cache"));
    Run::of(&mut command)
        .expect_status(0)
        .expect_text("Your code was not tested")
        .expect_text("network");
    assert_eq!(unpack(&course.root.join(ARCHIVE)), solved(&REAL_FILES));
}

#[rstest]
#[case::test_file("tests/visible/coin.rs")]
#[case::reference("solutions/src/money/coin.rs")]
#[case::cargo_manifest("solutions/Cargo.toml")]
fn a_damaged_file_of_the_course_is_named_and_does_not_stop_the_archive(#[case] path: &str) {
    let course = TempCourse::new().solved();
    course.write(path, "{ damaged");
    course
        .run(&["submit", "--assignment", "money"])
        .expect_status(0)
        .expect_text("not tested")
        .expect_text(path);
    assert_eq!(unpack(&course.root.join(ARCHIVE)), solved(&FILES[..2]));
}

#[test]
fn with_a_damaged_course_toml_all_code_is_packed_and_earns_its_points() {
    let course = TempCourse::new();
    Submission::second(&["coin"]).write_to(&course.root.join("exercises/src"));
    course.append("course.toml", "= damaged");
    course
        .run(&["submit", "--assignment", "money"])
        .expect_status(0)
        .expect_text("every source file in exercises")
        .expect_text("course.toml:");

    let class = Classroom::new();
    let archive = fs::read(course.root.join(ARCHIVE)).unwrap();
    crate::fixture::write(&class.class.join("sample.tar.gz"), archive);
    class.grade(&[]).expect_status(0);
    assert_eq!(class.mark("sample"), "40 graded");
}

#[test]
fn a_file_that_cannot_be_read_is_an_error_and_the_others_are_packed() {
    let course = TempCourse::new().solved();
    let file = course.root.join("exercises/src").join(FILES[0]);
    fs::remove_file(&file).unwrap();
    fs::create_dir(&file).unwrap();
    course
        .run(&["submit"])
        .expect_status(2)
        .expect_text("is incomplete")
        .expect_text("coin.rs");
    assert_eq!(unpack(&course.root.join(ARCHIVE)), solved(&FILES[1..]));
}

/// Files stand in the way of the folders, as permissions do not hold for root.
#[test]
fn a_course_folder_that_takes_no_new_files_works_with_out_elsewhere() {
    let course = TempCourse::new().solved();
    course.write("target", "");
    course.write(".patience", "");
    course
        .run(&["submit", "--out", "target/lab.tar.gz"])
        .expect_status(2)
        .expect_text("--out");
    course
        .run(&["submit", "--out", "../lab.tar.gz"])
        .expect_status(0)
        .expect_text("100 of 100 points");
    let archive = course.outside.path().join("lab.tar.gz");
    assert_eq!(unpack(&archive), solved(&FILES));
}

#[test]
fn the_archive_is_whole_if_the_test_of_an_endless_loop_is_interrupted() {
    let course = TempCourse::new().solved();
    let endless = Submission::reference().prepend("coin", "new", "loop {}");
    endless.write_to(&course.root.join("exercises/src"));
    course.edit("course.toml", "test_seconds = 0.5", "test_seconds = 600");
    let mut command = course.command(&["submit"]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    let mut first_line = String::new();
    stdout.read_line(&mut first_line).unwrap();
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());

    assert_has(&first_line, "Wrote ");
    let files = unpack(&course.root.join(ARCHIVE));
    assert_eq!(files.len(), FILES.len());
    assert_has(&files["exercises/src/money/coin.rs"], "loop {}");
}
