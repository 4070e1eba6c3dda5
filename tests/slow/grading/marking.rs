//! Criteria, the markers' sheets, and comments on lines.

use std::fs;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, assert_has, assert_lacks, contents, write};

const CRITERIA: &str = r#"
[[criterion]]
name = "style"
points = 5
description = "Clear names."

[[criterion]]
name = "design"
points = 10
assignment = "tools"

[[criterion]]
name = "design"
points = 20
assignment = "money"
"#;
const HEADER: &str = "student,style,design,comment\n";
const TOOLS: [&str; 2] = ["--assignment", "tools"];

/// It earns 20 of the 30 points for tests.
fn work() -> Submission {
    Submission::second(&["word"])
}

/// Grades the first student, and copies the result for the others, which is quicker.
fn class_of(students: &[&str]) -> Classroom {
    let room = Classroom::new();
    room.course.append("course.toml", CRITERIA);
    room.hand_in(students[0], &work());
    grade(&room, &[]).expect_status(0);
    let instructor = format!("{HEADER}{},,,\n", students[0]);
    assert_eq!(sheet(&room, "instructor"), instructor);
    for student in &students[1..] {
        arrive(&room, students[0], student);
    }
    room
}

fn arrive(room: &Classroom, like: &str, student: &str) {
    let mut result = room.result(like);
    result["student"]["id"] = student.into();
    result["student"]["name"] = student.into();
    let path = room.out.join(format!("results/{student}.json"));
    write(&path, result.to_string());
    room.hand_in(student, &work());
}

fn grade(room: &Classroom, options: &[&str]) -> Run {
    room.grade(&[&TOOLS, options].concat())
}

fn report(room: &Classroom, options: &[&str]) -> Run {
    let out = room.out.to_str().unwrap();
    (room.course).run(&[&["report", out, "--out", out], options].concat())
}

fn sheet(room: &Classroom, marker: &str) -> String {
    room.read(&format!("marking/{marker}.csv"))
}

fn fill(room: &Classroom, marker: &str, rows: &str) {
    let path = room.out.join(format!("marking/{marker}.csv"));
    write(&path, format!("{HEADER}{rows}"));
}

#[test]
fn marks_and_comments_reach_every_report_and_stay_with_the_code_they_were_for() {
    let room = class_of(&["1", "2", "3"]);
    grade(&room, &["--markers", "A,B"])
        .expect_status(0)
        .expect_text("3 submissions: 3 unmarked.")
        .expect_text("2: marking/B.csv, row 2");
    assert_eq!(sheet(&room, "A"), format!("{HEADER}1,,,\n3,,,\n"));
    assert!(!room.out.join("marking/instructor.csv").exists());

    let comment = "\"<b>Neat</b>.\nsrc/Word.rs:1: Too long.\nword.rs:999 Where?\"";
    fill(&room, "A", &format!("1,4.5,8,{comment}\n3,0,1,\n"));
    let canvas = "Student,ID,Lab (1)\n Points Possible,,90\nOne,1,\nTwo,2,\n";
    room.course.write("canvas.csv", canvas);
    write(
        &room.out.join("adjustments.csv"),
        "student,points,reason\n2,+1,Kind.\n",
    );
    report(&room, &["--gradebook", "canvas.csv"])
        .expect_text("A: 2 of 2 marked, mean 6.75 of 15 (style 2.25, design 4.5)")
        .expect_text("B: 0 of 1 marked\n")
        .expect_text("A.csv, row 2: `word.rs:999 Where?` is kept as a general comment");
    assert_eq!(
        room.read("grades.csv"),
        "student,name,total,max,status,late,word,counter,style,design\n\
         1,1,32.5,45,graded,,20,0,4.5,8\n2,2,,45,unmarked,,20,0,,\n3,3,21,45,graded,,20,0,0,1\n"
    );
    assert_has(&room.read("gradebook.csv"), "One,1,65.00\nTwo,2,\n");
    let first_line = work().0["tools/word.rs"].lines().next().unwrap().to_owned();
    let letter = room.read("feedback/1.txt");
    assert_has(&letter, "style: 4.5 of 5\n  Clear names.");
    assert_has(&letter, "<b>Neat</b>.\nword.rs:999 Where?");
    assert_has(&letter, &format!("  1 | {first_line}\n  Too long."));
    assert_has(&room.read("feedback/2.txt"), "No mark yet: the tests have");
    assert_has(&room.read("report.html"), "Not marked yet (1)");
    assert_lacks(&room.read("report.html"), "<b>Neat");

    // The new row of 2 is first read in the same run as their new code.
    fill(&room, "B", "2,5,10,\n");
    let mut changed = work();
    (changed.0.get_mut("tools/word.rs").unwrap()).insert_str(0, "// New.\n");
    room.hand_in("1", &changed);
    room.hand_in("2", &changed);
    grade(&room, &[]).expect_text("A.csv, row 2: the submission changed after it was marked");
    assert_eq!(
        ["1", "2"].map(|it| room.mark(it)),
        ["32.5 review", "36 review"]
    );
    let typed = sheet(&room, "A").replace("4.5", "4");
    write(&room.out.join("marking/A.csv"), typed);
    report(&room, &[]).expect_status(0);
    assert_eq!(room.mark("1"), "32 graded");
    let moved = format!("On word.rs:1 of an earlier submission, `{first_line}`: Too long.");
    assert_has(&room.read("feedback/1.txt"), &moved);

    room.course
        .edit("course.toml", "points = 5\n", "points = 6\n");
    (room.course).append("course.toml", "[[criterion]]\nname = 'docs'\npoints = 1\n");
    report(&room, &[]).expect_text("these reports use the old ones");
    grade(&room, &[])
        .expect_text("Unchanged, and not run again: 3 of 3.")
        .expect_text("`style` was out of 5, and is now out of 6")
        .expect_text("B.csv, row 2: There is no mark for `docs`");
    assert_eq!(
        sheet(&room, "B"),
        "student,style,design,comment,docs\n2,5,10,,\n"
    );
}

#[test]
fn a_sheet_is_read_right_or_the_cause_is_named() {
    let room = class_of(&["007", "8"]);
    report(&room, &["--markers", "A,B"]).expect_status(0);
    let path = room.out.join("marking/A.csv");
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let saved: [(Vec<u8>, Vec<u8>); 4] = [
        (
            b"Lab 1\r\n\r\nComment;Design;mine;Student;style\r\nZo\xeb;8;x;7;4,5".into(),
            b"\r\n;;;9;\r\n".into(),
        ),
        (
            utf16("\u{feff}student\tstyle\tdesign\tcomment\r\n7.0\t4.50\t8\tZoë\r\n"),
            utf16("9\t\t\t\r\n"),
        ),
        (
            "\u{feff},student,style,design,comment\n,'007,\"4,5\", 8 ,Zoë\n".into(),
            ",9,,,\n".into(),
        ),
        (format!("{HEADER}007,4.5,8,Zoë").into(), "\n9,,,\n".into()),
    ];
    arrive(&room, "8", "9");
    for (typed, appended) in saved {
        write(&path, &typed);
        report(&room, &[]).expect_no_text("warning");
        assert_eq!(room.mark("007"), "32.5 graded");
        assert_has(&room.read("feedback/007.txt"), "\nZoë\n");
        assert_eq!(fs::read(&path).unwrap(), [typed, appended].concat());
    }

    for (rows, cause) in [
        (
            "007,5.01,8,",
            "row 2: `style` is 5.01, and must be from 0 to 5",
        ),
        ("007,-1,8,", "row 2: `style` is -1, and must be"),
        ("9,1,1,\"a\nb\"\n\n007,4/5,8,", "row 4: `style` is `4/5`"),
        ("007,4,,", "row 2: There is no mark for `design`"),
        ("007,4,8,#NAME?", "took it for a formula"),
        ("007,4,5,8,", "row 2: The comment is only `8`"),
        ("007,4,8,\n7,4,8,", "A.csv, row 2 and marking/A.csv, row 3"),
        (
            "007,,,",
            "row 2 has no marks, but an earlier run read design",
        ),
        ("070,4,8,", "row 2 does not count, as `070` is not the id"),
        ("", "and the row is gone"),
    ] {
        fill(&room, "A", rows);
        report(&room, &[]).expect_status(0).expect_text(cause);
        assert_eq!(room.mark("007"), " unmarked", "{rows}");
    }
    fill(&room, "A", "007,4,8,\n8,1,1,\n");
    write(&room.out.join("marking/B.xlsx"), "PK\x03\x04");
    report(&room, &[])
        .expect_text("A.csv, row 3 and marking/B.csv, row 2")
        .expect_text("marking/B.xlsx is not read");
    assert_eq!(room.mark("8"), " unmarked");

    fill(&room, "A", "007,4,8,\"Good\n9,1,1,Weak\n");
    report(&room, &[])
        .expect_status(2)
        .expect_text("A.csv as a marker's sheet: row 2 opens a `\"`");
}

#[test]
fn only_blank_rows_change_hands() {
    let room = class_of(&["1", "2", "3", "4", "5", "6"]);
    report(&room, &["--markers", "A,B"]).expect_status(0);
    fill(&room, "A", "1,,,\n3,,,Started\n5,1,1,\n");
    let lock = room.out.join("marking/.~lock.A.csv#");
    write(&lock, "");
    let before = contents(&room.out);
    report(&room, &["--markers", "A,B,C"])
        .expect_status(2)
        .expect_text("it is open in a spreadsheet");
    assert_eq!(contents(&room.out), before);

    fs::remove_file(&lock).unwrap();
    report(&room, &["--markers", "a,B,C"]).expect_status(0);
    let marked = format!("{HEADER}3,,,Started\n5,1,1,\n");
    assert_eq!(sheet(&room, "A"), marked);
    assert_eq!(sheet(&room, "B"), format!("{HEADER}2,,,\n4,,,\n"));
    assert_eq!(sheet(&room, "C"), format!("{HEADER}1,,,\n6,,,\n"));

    // As a run leaves it that is killed while it moves rows.
    let held = room.out.join("marking/.held-A.csv");
    fs::rename(room.out.join("marking/A.csv"), held).unwrap();
    report(&room, &["--markers", "C"]).expect_text("Removed marking/B.csv");
    arrive(&room, "1", "=7");
    report(&room, &[]).expect_status(0);
    assert_eq!(sheet(&room, "A"), marked);
    assert_eq!(room.mark("5"), "22 graded");
    let all = format!("{HEADER}1,,,\n6,,,\n2,,,\n4,,,\n'=7,,,\n");
    assert_eq!(sheet(&room, "C"), all);

    for names in ["../A", "A,a", "A,,B", ".A", "nul"] {
        report(&room, &["--markers", names]).expect_status(2);
    }
}

#[test]
fn the_parts_of_a_class_get_their_sheets_when_they_are_joined() {
    let mut room = Classroom::new();
    room.course.append("course.toml", CRITERIA);
    room.hand_in("ada", &work());
    for part in ["1", "2"] {
        room.out = room.course.root.join(part);
        grade(&room, &["--shard", &format!("{part}/2")]).expect_status(0);
        assert!(!room.out.join("marking").exists());
    }
    room.out = room.course.root.join("all");
    let join = ["report", "1", "2", "--out", "all", "--markers", "A"];
    room.course.run(&join).expect_status(0);
    assert_eq!(sheet(&room, "A"), format!("{HEADER}ada,,,\n"));
    fill(&room, "A", "ada,1,2,word.rs:1 Here.\n");
    room.course.run(&join).expect_status(0);
    assert_eq!(room.mark("ada"), "23 graded");
    assert_has(&room.read("feedback/ada.txt"), "word.rs:1\n  1 | ");
}

#[test]
fn criteria_are_checked_handed_out_and_left_to_gradescope() {
    let room = Classroom::new();
    let (course, plain) = (&room.course, room.course.read("course.toml"));
    room.hand_in("ada", &work());
    grade(&room, &["--markers", "A"])
        .expect_status(2)
        .expect_text("--markers needs something to mark");
    for (entry, cause) in [
        ("name = 'Word'\npoints = 1", "is a column of"),
        ("name = 'comment'\npoints = 1", "is a column of"),
        ("name = '=x'\npoints = 1", "cannot name a criterion"),
        ("name = 'Design'\npoints = 1", "names two criteria"),
        ("name = 'x'\npoints = 0", "is worth nothing"),
        ("name = 'x'\npoints = 1\nassignment = 'tool'", "`tools`?"),
    ] {
        course.write(
            "course.toml",
            format!("{plain}{CRITERIA}[[criterion]]\n{entry}"),
        );
        course.run(&["stubs"]).expect_status(2).expect_text(cause);
    }
    course.write("course.toml", plain + CRITERIA);
    let readme = course.hand_out("tools", Some("tools")).join("README.md");
    let listed = "- **style**, out of 5. Clear names.\n- **design**, out of 10.\n\n";
    assert_has(&fs::read_to_string(readme).unwrap(), listed);
    (course.run(&["export", "gradescope", "--out", "a.zip"]))
        .expect_text("assignment of 100 points")
        .expect_text("rubric: style (5), design (tools) (10), design (money) (20).");
}

#[test]
fn a_team_is_marked_once_and_its_late_penalty_covers_the_criteria() {
    let room = Classroom::new();
    let last = "exercises = [\"word\", \"counter\"]\n";
    let deadline = format!("{last}[assignment.deadline]\npenalty_percent = 10\n");
    room.course.edit("course.toml", last, &deadline);
    room.course.append("course.toml", CRITERIA);
    let entry = room.class.join("red_LATE_501_9001_submission.tar.gz");
    write(&entry, work().tar_gz());
    (room.course).write("groups.csv", "student,group\n501,Red\n502,Red\n");
    grade(&room, &["--groups", "groups.csv", "--markers", "A,B"]).expect_status(0);
    assert_eq!(sheet(&room, "A"), format!("{HEADER}team:Red,,,\n"));
    assert_eq!(sheet(&room, "B"), HEADER);

    for id in ["team:Red", "red", "502"] {
        fill(&room, "A", &format!("{id},4,6,word.rs:1 Both of you.\n"));
        report(&room, &[]).expect_text("A: 1 of 1 marked, mean 10 of 15");
        for member in ["501", "502"] {
            assert_eq!(room.mark(member), "27 graded");
            assert_has(
                &room.read(&format!("feedback/{member}.txt")),
                "Both of you.",
            );
        }
    }
    fill(&room, "B", "501,1,1,\n");
    report(&room, &[]).expect_text("A.csv, row 2 and marking/B.csv, row 2");
    assert_eq!(room.mark("502"), " unmarked");
}

#[test]
fn renaming_a_criterion_does_not_confirm_marks_for_earlier_code() {
    let room = class_of(&["1"]);
    fill(&room, "instructor", "1,4,8,\n");
    report(&room, &[]).expect_status(0);
    room.hand_in("1", &Submission::second(&["word", "counter"]));
    grade(&room, &[]).expect_text("changed after it was marked");
    room.course.edit("course.toml", "\"style\"", "\"Style\"");
    grade(&room, &[]).expect_text("changed after it was marked");
}
