//! Joining the parts of a class that was split.

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};

use super::result_files::{ReportDir, With, result};
use crate::fixture::{assert_has, assert_lacks};

const HEADER: &str = "student,name,total,max,status,late\n";

fn student(number: usize) -> Value {
    result(&number.to_string(), "Sample", number % 5)
}

fn save_part(dir: &ReportDir, folder: &str, shard: &str, students: &[usize]) {
    let results = students
        .iter()
        .map(|&number| student(number).with("shard", shard));
    dir.save(folder, &results.collect::<Vec<_>>());
    dir.write(&format!("{folder}/grades.csv"), HEADER);
}

#[rstest]
#[case::even([&[3, 10][..], &[1], &[2, 4]])]
#[case::one_part_has_no_students([&[1, 2, 10][..], &[], &[3, 4]])]
#[case::one_part_has_all([&[][..], &[1, 2, 3, 4, 10], &[]])]
fn three_parts_give_the_grades_of_one_run(#[case] parts: [&[usize]; 3]) {
    let dir = ReportDir::new(&[1, 2, 3, 4, 10].map(student));
    let said = dir.report(&["class"]);
    let whole = dir.read("out/grades.csv");
    for (part, students) in (1..).zip(parts) {
        save_part(&dir, &format!("part{part}"), &format!("{part}/3"), students);
    }
    assert_eq!(dir.report(&["part3", "part1", "part2", "part1"]), said);
    assert_eq!(dir.read("out/grades.csv"), whole);
}

#[test]
fn a_missing_part_is_named() {
    let dir = ReportDir::new(&[]);
    save_part(&dir, "first", "1/3", &[1]);
    save_part(&dir, "empty", "2/3", &[]);
    assert_has(&dir.refusal(&["first"]), "no results of parts 2/3, 3/3.");
    assert_has(
        &dir.refusal(&["first", "empty", "./empty"]),
        "only 1 of those had no students",
    );
    assert_has(
        &dir.report(&["first", "--partial"]),
        "only a part of the class",
    );
}

#[test]
fn a_part_that_was_cut_short_is_pointed_out() {
    let dir = ReportDir::new(&[student(1).with("shard", "1/2")]);
    save_part(&dir, "finished", "2/2", &[2]);
    let said = dir.report(&["class", "finished"]);
    assert_has(&said, "class has no grades.csv");
    assert_lacks(&said, "finished has no");
}

#[rstest]
#[case("fingerprints/tests", json!("other"), "by different tests")]
#[case("assignment", json!(null), "for different assignments")]
#[case("course", json!("Other"), "for different courses")]
#[case("exercises/0/points", json!(41), "with different points")]
#[case("shard", json!("2/3"), "from one split in 3")]
#[case("shard", json!("3/2"), "is damaged")]
#[case("student/id", json!("1"), "different results of the student 1")]
#[case("format", json!(2), "too new")]
#[case("status", json!(null), "is damaged")]
fn parts_that_do_not_belong_together_are_refused(
    #[case] path: &str,
    #[case] value: Value,
    #[case] why: &str,
) {
    let dir = ReportDir::new(&[student(1).with("shard", "1/2")]);
    dir.save(
        "other",
        &[student(2).with("shard", "2/2").with(path, value)],
    );
    let error = dir.refusal(&["class", "other"]);
    assert_has(&error, why);
    assert_has(&error, "0.json");
}

#[test]
fn a_folder_without_results_is_refused() {
    let dir = ReportDir::new(&[]);
    dir.write("downloads/hw.zip", "");
    assert_has(
        &dir.refusal(&["downloads"]),
        "downloads has no results/*.json",
    );
    assert_has(&dir.refusal(&["nowhere"]), "nowhere is not a folder");
}
