//! From a course system's download, through `grade`, to the sheet that goes back.

use pretty_assertions::assert_eq;

use super::result_files::unzip_file;
use crate::fixture::{Run, TempCourse, assert_has, assert_lacks, second_solution};

const ASSIGNMENT: &str = r#"
[[assignment]]
name = "first"
exercises = ["coin"]

[assignment.deadline]
due = "2027-03-01 23:59"
zone = "Europe/Berlin"
penalty_percent = 10
per_day = true
"#;

/// A course whose download has a right `coin.rs` in each of `entries`.
pub fn course(entries: &[&str]) -> TempCourse {
    let course = TempCourse::new();
    course.append("course.toml", ASSIGNMENT);
    let coin = second_solution("money/coin.rs");
    for entry in entries {
        course.write(&format!("download/{entry}"), &coin);
    }
    course
}

pub fn grade(course: &TempCourse, flags: &[&str]) -> Run {
    let start = ["grade", "download", "--assignment", "first", "--no-sandbox"];
    let run = course.run(&[&start, flags].concat());
    run.expect_status(0);
    run
}

pub fn names_in_zip(course: &TempCourse) -> Vec<String> {
    let entries = unzip_file(&course.root.join("out/feedback.zip"));
    entries.into_iter().map(|(name, _)| name).collect()
}

#[test]
fn a_canvas_download_becomes_a_filled_sheet_whole_or_in_parts() {
    let entries = ["oneilzoë_501_91_coin.rs", "李雷_LATE_502_92_coin-1.rs"];
    let course = course(&entries);
    let sheet = |zoe: &str, lei: &str| {
        format!(
            "\u{feff}Student;ID;Section;Lab 1 (4411)\r\n    Points Possible;;;25,00\r\n\
             O'Neil, Zoë;501;A;{zoe}\r\n李雷;502;A;{lei}\r\nSample, Absent;503;A;\r\n"
        )
    };
    course.write("export.csv", sheet("", ""));
    let flags = ["--out", "out", "--gradebook", "export.csv"];
    grade(&course, &flags)
        .expect_text("Handed in nothing (1):\n  Sample, Absent (503)")
        .expect_text("Canvas applies its own penalty");
    assert_eq!(course.read("out/gradebook.csv"), sheet("25,00", "22,50"));
    assert_eq!(names_in_zip(&course), entries);

    // With two students, at least one of three parts is empty.
    for part in ["1", "2", "3"] {
        grade(&course, &["--out", part, "--shard", &format!("{part}/3")]);
    }
    let joined = course.run(&["report", "1", "2", "3", "--out", "joined"]);
    assert_lacks(&joined.expect_status(0).stderr, "warning");
    assert_eq!(
        course.read("joined/grades.csv"),
        course.read("out/grades.csv")
    );

    let extension = "extensions = { 502 = \"2027-03-04\" }\n";
    course.append("course.toml", extension);
    grade(&course, &flags).expect_text("not run again: 2 of 2");
    assert_eq!(course.read("out/gradebook.csv"), sheet("25,00", "25,00"));
}

#[test]
fn a_moodle_download_becomes_a_filled_worksheet() {
    let course = course(&[
        "Sam Sample_71_assignsubmission_file/coin.rs",
        "Sam Sample_72_assignsubmission_file/coin.rs",
    ]);
    let sheet = |late: &str, on_time: &str| {
        format!(
            "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n\
             Participant 72,Sam Sample,Submitted for grading - 1 day 9 hours late,{late},100.00,\
             \"Wednesday, 3 March 2027, 9:00 AM\"\n\
             Participant 71,Sam Sample,Submitted for grading,{on_time},100.00,\
             \"Monday, 1 March 2027, 11:59 PM\"\n"
        )
    };
    course.write("worksheet.csv", sheet("", ""));
    grade(&course, &["--out", "out", "--gradebook", "worksheet.csv"]);
    assert_eq!(course.read("out/gradebook.csv"), sheet("80.00", "100.00"));
    assert_has(
        &course.read("out/feedback/72.txt"),
        "1 day 9 hours 1 minute late, which costs 20%",
    );
    let expected = [
        "Sam Sample_71_assignsubmission_file_/feedback.txt",
        "Sam Sample_72_assignsubmission_file_/feedback.txt",
    ];
    assert_eq!(names_in_zip(&course), expected);
}
