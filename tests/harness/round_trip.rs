//! From a course system's download, through `grade`, to the sheet that goes back.

use std::fs::File;

use pretty_assertions::assert_eq;

use crate::fixture::{Run, TempCourse, assert_has, second_solution};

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
fn course(entries: &[&str]) -> TempCourse {
    let course = TempCourse::new();
    course.append("course.toml", ASSIGNMENT);
    let coin = second_solution("money/coin.rs");
    for entry in entries {
        course.write(&format!("download/{entry}"), &coin);
    }
    course
}

fn grade(course: &TempCourse, flags: &[&str]) -> Run {
    let start = ["grade", "download", "--assignment", "first", "--no-sandbox"];
    let run = course.run(&[&start, flags].concat());
    run.expect_status(0);
    run
}

fn names_in_zip(course: &TempCourse) -> Vec<String> {
    let file = File::open(course.root.join("out/feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    (0..zip.len())
        .map(|at| String::from_utf8(zip.by_index(at).unwrap().name_raw().into()).unwrap())
        .collect()
}

#[test]
fn a_canvas_download_becomes_a_filled_sheet_whole_or_in_parts() {
    let entries = ["oneilzoë_501_91_coin.rs", "李雷_LATE_502_92_coin-1.rs"];
    let course = course(&entries);
    let head = "\u{feff}Student;ID;Section;Lab 1 (4411)\r\n    Points Possible;;;25,00\r\n";
    let rows = "O'Neil, Zoë;501;A;\r\n李雷;502;A;\r\nSample, Absent;503;A;\r\n";
    course.write("export.csv", format!("{head}{rows}"));
    let first = grade(&course, &["--out", "out", "--gradebook", "export.csv"]);
    insta::assert_snapshot!("a_class_with_a_held_mark", first.stdout);
    let on_time = format!("{head}O'Neil, Zoë;501;A;25,00\r\n");
    assert_eq!(course.read("out/gradebook.csv"), on_time);
    assert_eq!(names_in_zip(&course), entries[..1]);

    // With two students, at least one of three parts is empty.
    for part in ["1", "2", "3"] {
        grade(&course, &["--out", part, "--shard", &format!("{part}/3")]);
    }
    let joined = course.run(&["report", "1", "2", "3", "--out", "joined"]);
    joined
        .expect_status(0)
        .expect_text("1 mark is final, and 1 waits.");
    assert_eq!(
        course.read("joined/grades.csv"),
        course.read("out/grades.csv")
    );

    course.write(
        "out/adjustments.csv",
        "student,points,reason\n502,late 2,It came on Wednesday.\n",
    );
    let second = grade(&course, &["--out", "out"]);
    insta::assert_snapshot!("a_class_that_is_settled", second.stdout);
    assert_eq!(
        course.read("out/gradebook.csv"),
        on_time + "李雷;502;A;20,00\r\n"
    );
    assert_eq!(names_in_zip(&course), entries);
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
