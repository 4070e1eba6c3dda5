//! Criteria, the markers' sheets, and comments on lines.

use std::fs;

use pretty_assertions::assert_eq;

use super::room::{FLAT_PENALTY, MANIFEST, Room, assert_has, assert_lacks};
use super::script::code;

const CRITERIA: &str = "[[criterion]]\nname = 'style'\npoints = 5\ndescription = 'Clear names.'\n\
    [[criterion]]\nname = 'design'\npoints = 10\nassignment = 'first'\n\
    [[criterion]]\nname = 'design'\npoints = 20\nassignment = 'second'\n";
const HEADER: &str = "student,style,design,comment\n";

/// Each of `students` has 20 of the 40 points for tests.
fn class_of(students: &[&str], flags: &str) -> Room {
    let room = Room::new(CRITERIA);
    students.iter().for_each(|it| arrive(&room, it));
    room.grade(flags);
    room
}

fn arrive(room: &Room, student: &str) {
    room.hand_in(&format!("{student}/coin.rs"), 2);
}

fn sheet(room: &Room, marker: &str) -> String {
    room.read(&format!("out/marking/{marker}.csv"))
}

fn fill(room: &Room, marker: &str, rows: &str) {
    room.write(
        &format!("out/marking/{marker}.csv"),
        format!("{HEADER}{rows}"),
    );
}

#[test]
fn marks_and_comments_reach_every_report_and_stay_with_the_code_they_were_for() {
    let room = class_of(&["1", "2", "3"], "--markers A,B");
    (room.grade(""))
        .has("3 submissions: 3 unmarked.")
        .has("2: marking/B.csv, row 2");
    assert_eq!(sheet(&room, "A"), format!("{HEADER}1,,,\n3,,,\n"));

    let comment = "\"<b>Neat</b>.\nsrc/Coin.rs:1: Too long.\ncoin.rs:999 Where?\"";
    fill(&room, "A", &format!("1,4.5,8,{comment}\n3,0,1,\n"));
    room.canvas("1 2 3");
    room.adjust("2,+1,Kind.");
    (room.report_again("--gradebook sheet.csv"))
        .has("A: 2 of 2 marked, mean 6.75 of 15 (style 2.25, design 4.5)")
        .has("B: 0 of 1 marked\n");
    assert_eq!(
        room.read("out/grades.csv"),
        "student,name,total,max,status,late,coin,style,design\n\
         1,1,32.5,55,graded,,20,4.5,8\n2,2,,55,unmarked,,20,,\n3,3,21,55,graded,,20,0,1\n"
    );
    assert_eq!(room.booked(), "1 59.09|3 38.18");
    let (first_line, letter) = (code(2), room.read("out/feedback/1.txt"));
    assert_has(&letter, "style: 4.5 of 5\n  Clear names.");
    assert_has(&letter, "<b>Neat</b>.\ncoin.rs:999 Where?");
    assert_has(&letter, &format!("  1 | {first_line}  Too long."));
    assert_has(
        &room.read("out/feedback/2.txt"),
        "No mark yet: the tests have",
    );
    assert_has(&room.read("out/report.html"), "Not marked yet (1)");
    assert_lacks(&room.read("out/report.html"), "<b>Neat");

    // The new row of 2 is first read in the same run as their new code.
    fill(&room, "B", "2,5,10,\n");
    for student in ["1", "2"] {
        room.write(
            &format!("class/{student}/coin.rs"),
            format!("// New.\n{first_line}"),
        );
    }
    room.grade("").has("A.csv, row 2: the work has changed");
    assert_eq!(room.marks(), "1 32.5 review|2 36 review|3 21 graded");
    room.edit("out/marking/A.csv", "4.5", "4");
    room.report_again("");
    assert_eq!(room.marks(), "1 32 graded|2 36 review|3 21 graded");
    let moved = format!(
        "On coin.rs:1 of an earlier submission, `{}`: Too long.",
        first_line.trim()
    );
    assert_has(&room.read("out/feedback/1.txt"), &moved);
}

#[test]
fn marks_are_held_when_their_criterion_changes_its_worth() {
    let room = class_of(&["1", "2", "3"], "");
    fill(&room, "instructor", "1,4,8,\n2,3,8,\n3,2,8,\n");
    room.report_again("").has("3 marks are final");
    room.edit(MANIFEST, "points = 5\n", "points = 50\n");
    room.grade("")
        .has("1, 2, 3: `style` was marked out of 5, and is now out of 50");
    fill(&room, "instructor", "1,40,8,\n2,3,8,\n3,2,8,\n");
    room.adjust("2,0,It stands.");
    room.report_again("");
    assert_eq!(room.marks(), "1 68 graded|2 31 graded|3 30 review");
    room.adjust("*,0,They stand.");
    room.report_again("").has("3 marks are final");
}

#[test]
fn a_new_criterion_waits_for_its_column_and_no_sheet_is_rewritten() {
    let room = class_of(&["1"], "");
    fill(&room, "instructor", "1,4,8,\n");
    room.append(MANIFEST, "[[criterion]]\nname = 'docs'\npoints = 1\n");
    (room.grade(""))
        .has("There is no mark for `docs`")
        .has("Add a column for `docs` to marking/instructor.csv");
    assert_eq!(sheet(&room, "instructor"), format!("{HEADER}1,4,8,\n"));
    room.write(
        "out/marking/instructor.csv",
        "student,style,design,comment,docs\n1,4,8,,1\n",
    );
    room.report_again("");
    assert_eq!(room.marks(), "1 33 graded");
}

#[test]
fn a_row_is_added_to_a_sheet_as_it_was_saved() {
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
    let room = class_of(&["007", "9"], "--markers A");
    for (typed, appended) in saved {
        room.write("out/marking/A.csv", &typed);
        room.report_again("").has("Added 1 row to marking/A.csv.");
        assert_eq!(room.marks(), "007 32.5 graded|9  unmarked");
        assert_has(&room.read("out/feedback/007.txt"), "\nZoë\n");
        assert_eq!(
            fs::read(room.path("out/marking/A.csv")).unwrap(),
            [typed, appended].concat()
        );
    }
}

#[test]
fn a_row_that_cannot_be_used_leaves_its_student_unmarked_with_the_cause() {
    let room = class_of(&["007", "9"], "--markers A");
    fill(&room, "A", "007,4,8,\n");
    room.report_again("");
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
        ("007,4,8,\n7,3,8,", "A.csv, row 2 and marking/A.csv, row 3"),
        ("007,,,", "An earlier run read design 8, style 4"),
        ("070,4,8,", "row 2 does not count, as `070` is not the id"),
        ("", "An earlier run read design 8, style 4"),
    ] {
        fill(&room, "A", rows);
        room.report_again("").has(cause);
        assert!(room.marks().starts_with("007  unmarked"), "{rows}");
    }
    room.write("out/marking/B.numbers", "");
    room.report_again("").has("marking/B.numbers is not read");
    fill(&room, "A", "007,4,8,\"Good\n9,1,1,Weak\n");
    room.fail("report out --out out")
        .has("A.csv as a marker's sheet: row 2 opens a `\"`");
}

#[test]
fn rows_are_only_added() {
    let room = class_of(&["1", "2", "3", "4"], "");
    let alone = sheet(&room, "instructor");
    room.report_again("--markers A,B");
    assert_eq!(sheet(&room, "B"), format!("{HEADER}2,,,\n4,,,\n"));
    let typed = "1,,,\n3,1,1,\n";
    fill(&room, "A", typed);

    room.report_again("--markers a,B,C")
        .has("Made marking/C.csv, with nobody to mark yet.");
    arrive(&room, "=5");
    room.write("out/marking/.~lock.C.csv#", "");
    room.grade("").has("it is open in a spreadsheet");
    room.remove("out/marking/.~lock.C.csv#");
    room.report_again("");
    assert_eq!(sheet(&room, "C"), format!("{HEADER}'=5,,,\n"));

    room.report_again("--markers C");
    assert_eq!(
        sheet(&room, "C"),
        format!("{HEADER}'=5,,,\n1,,,\n2,,,\n4,,,\n")
    );
    assert_eq!(sheet(&room, "A"), format!("{HEADER}{typed}"));
    assert_eq!(sheet(&room, "instructor"), alone);
    // A marker who goes on with an earlier sheet is heard too.
    fill(&room, "B", "2,2,2,\n");
    room.report_again("")
        .has("1: marking/C.csv, row 3")
        .has("2 marks are final");

    for names in ["../A", "A,a", "A,,B", ".A", "nul"] {
        room.refuse(&format!("report out --out out --markers {names}"));
    }
}

#[test]
fn the_parts_of_a_class_get_their_sheets_when_they_are_joined() {
    let room = Room::new(CRITERIA);
    arrive(&room, "ada");
    for part in ["1", "2"] {
        room.run(&format!(
            "grade class --assignment first --shard {part}/2 --out {part}"
        ));
        assert!(!room.has(&format!("{part}/marking")));
    }
    room.run("report 1 2 --out out --markers A");
    assert_eq!(sheet(&room, "A"), format!("{HEADER}ada,,,\n"));
    fill(&room, "A", "ada,1,2,coin.rs:1 Here.\n");
    room.run("report 1 2 --out out");
    assert_eq!(room.marks(), "ada 23 graded");
    assert_has(&room.read("out/feedback/ada.txt"), "coin.rs:1\n  1 | ");
}

#[test]
fn markers_need_something_to_mark() {
    let room = Room::new("").with_class(&["ada/coin.rs"]);
    room.fail("grade class --out out --markers A")
        .has("--markers needs something to mark");
}

#[test]
fn a_team_is_marked_once_and_its_late_penalty_covers_the_criteria() {
    let room = Room::new(&format!("{FLAT_PENALTY}{CRITERIA}"));
    room.hand_in("red_LATE_501_9001_coin.rs", 2);
    room.write("groups.csv", "student,group\n501,Red\n502,Red\n");
    room.grade("--groups groups.csv --markers A,B");
    assert_eq!(sheet(&room, "A"), format!("{HEADER}team:Red,,,\n"));
    assert_eq!(sheet(&room, "B"), HEADER);

    for id in ["team:Red", "red", "502"] {
        fill(&room, "A", &format!("{id},4,6,coin.rs:1 Both of you.\n"));
        room.report_again("").has("A: 1 of 1 marked, mean 10 of 15");
        assert_eq!(room.marks(), "501 27 graded|502 27 graded");
        assert_has(&room.read("out/feedback/501.txt"), "Both of you.");
    }
    fill(&room, "B", "501,1,1,\n");
    room.report_again("")
        .has("A.csv, row 2 and marking/B.csv, row 2");
    assert_eq!(room.marks(), "501  unmarked|502  unmarked");
}

#[test]
fn renaming_a_criterion_does_not_confirm_marks_for_earlier_code() {
    let room = class_of(&["1"], "");
    fill(&room, "instructor", "1,4,8,\n");
    room.report_again("");
    room.hand_in("1/coin.rs", 3);
    room.grade("").has("may be for earlier code");
    room.edit(MANIFEST, "'style'", "'names'");
    room.edit("out/marking/instructor.csv", "style", "names");
    room.grade("").has("may be for earlier code");
}
