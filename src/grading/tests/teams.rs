//! Work in teams: whose it is, who gets its mark, and what is held when that is unclear.

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::room::{DAILY_PENALTY, FLAT_PENALTY, MANIFEST, Room, STYLE, assert_has, assert_lacks};
use super::script::code;

const GROUPS: &str = "--groups groups.csv";
const SHEET: &str = "--gradebook sheet.csv";

fn teams(room: &Room, rows: &str) {
    room.write("groups.csv", format!("student,team\n{rows}\n"));
}

#[test]
fn a_moodle_teams_mark_goes_to_its_members_and_not_to_the_student_with_its_number() {
    let room = Room::new(DAILY_PENALTY).with_class(&["R&amp;D 1_12_assignsubmission_file/coin.rs"]);
    let late = "Submitted for grading - 9 hours 1 min late,R&D_1";
    let sheet = format!(
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission)\n\
         Participant 11,Ada,{late},,100.00,2027-03-02 09:00\n\
         Participant 12,Bo,No submission,Stoat,,100.00,-\n\
         Participant 13,Cy,{late},,100.00,2027-03-02 09:00\n\
         Participant 14,Di,No submission,Default group,,100.00,-\n"
    );
    room.write("sheet.csv", sheet);
    let booked = || room.table("out/gradebook.csv", &[1, 4]).join("|");
    room.grade("").has("Read as a Moodle download");
    (room.report_again(SHEET))
        .has("2 teams with 3 members, from the worksheet")
        .has("1 submission for 2 students")
        .has("Handed in nothing (2):\n  Bo (12)");
    assert_eq!(booked(), "Ada 90.00|Cy 90.00");
    assert_has(&room.read("out/feedback/13.txt"), "Team: R&D_1");

    room.adjust("r&d_1,-10,Both.\n13,-2,Only Cy.");
    room.report_again("");
    assert_eq!(booked(), "Ada 65.00|Cy 60.00");
    assert_lacks(&room.read("out/feedback/11.txt"), "Only Cy");
    let [(name, letter)] = &room.sent()[..] else {
        panic!("the team has not exactly one file");
    };
    assert_eq!(name, "R&amp;D 1_12_assignsubmission_file_/feedback.txt");
    assert_has(&String::from_utf8_lossy(letter), "Mark: 26 of 40");
    assert_lacks(&String::from_utf8_lossy(letter), "Only Cy");

    room.adjust("");
    room.append(MANIFEST, "extensions = { 13 = '2027-03-04' }\n");
    room.grade("")
        .has("The members of the team have different due times");
    assert_eq!((booked(), room.sent().len()), (String::new(), 0));
    room.edit(MANIFEST, "13 =", "'R&D_1' =");
    room.grade("");
    assert_eq!(booked(), "Ada 100.00|Cy 100.00");
}

#[test]
fn where_moodle_knows_no_groups_each_member_gets_their_own_letter() {
    let room = Room::new("").with_class(&["Ada_11_assignsubmission_file/coin.rs"]);
    room.write(
        "groups.csv",
        "student,team,name\n11,Heron,Ada\n13,Heron,Cy\n",
    );
    room.grade(GROUPS);
    let expected =
        ["Ada_11", "Cy_13"].map(|it| format!("{it}_assignsubmission_file_/feedback.txt"));
    assert_eq!(room.sent_names(), expected);
}

#[test]
fn a_canvas_group_gets_one_mark_or_none() {
    let entry = "team_3_LATE_501_9001_coin.rs";
    let room = Room::new(FLAT_PENALTY).with_class(&[entry]);
    let export = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n\
        Ada,501,U1,ada,A,Team_3,77,\nBo,502,U2,bo,A,Team_3,77,\nCy,3,U3,cy,A,,,\n";
    room.write("groups.csv", export);
    room.canvas("501 502 3");
    room.adjust("team:team_3,+1,Both.");
    room.grade(&format!("{GROUPS} {SHEET}"));
    assert_eq!(room.columns(&[0, 1, 2, 5]), "501 Ada 37 yes|502 Bo 37 yes");
    assert_eq!(
        (room.booked(), room.sent_names()),
        ("501 92.50|502 92.50".into(), vec![entry.into()])
    );

    room.canvas("501 502=60 3");
    room.report_again("")
        .has("Canvas would replace another member's cell");
    assert_eq!(room.booked(), "");

    room.canvas("501 502 3");
    for (row, why) in [
        ("501,-6,Only Ada.", "each student individually"),
        ("501,6,No sign.", "another member's mark is held"),
    ] {
        room.adjust(row);
        room.report_again("").has(why);
        assert_eq!((room.booked(), room.sent().len()), (String::new(), 0));
    }
}

#[test]
fn members_who_are_graded_individually_on_canvas_may_have_different_marks() {
    let room = Room::new("").with_class(&["sample_501_9001_coin.rs"]);
    teams(&room, "501,Heron\n502,Heron");
    room.canvas("501 502");
    room.adjust("501,-4,Only Ada.");
    room.grade(&format!("{GROUPS} {SHEET}"));
    assert_eq!(room.booked(), "501 90.00|502 100.00");
    assert_lacks(&String::from_utf8_lossy(&room.sent()[0].1), "Only Ada");
}

#[test]
fn an_adjustment_does_not_vouch_for_the_work_of_a_team_that_the_student_joins() {
    let room = Room::new("").with_class(&["bo/coin.rs"]);
    room.write("class/ada/essay.pdf", "%PDF-");
    room.grade("");
    room.adjust("ada,set 2,From your PDF");
    room.grade("");
    assert_eq!(room.marks(), "ada 2 graded|bo 40 graded");
    teams(&room, "ada,Heron\nbo,Heron");
    room.grade(GROUPS);
    assert_eq!(room.marks(), "ada 2 review|bo 40 graded");
}

#[test]
fn added_work_follows_its_student_from_team_to_team() {
    let room = Room::new("").with_class(&["zed/coin.rs"]);
    let with_teams = |rows: &str| {
        teams(&room, rows);
        room.grade(GROUPS);
        room.columns(&[0, 2]).replace("|zed 40", "")
    };
    with_teams("ada,Heron\nbo,Heron\ncy,Stoat");
    for (student, rules) in [("ada", 3), ("cy", 4)] {
        room.write(&format!("{student}/coin.rs"), code(rules));
        room.run(&format!("grade {student} --one --out out"))
            .has("counts for the whole team");
    }
    for (teams, marks) in [
        ("ada,Heron\ndi,Heron\ncy,Stoat", "ada 30|cy 40|di 30"),
        ("ada,Stoat\nbo,Heron\ncy,Heron", "ada 30|bo 40|cy 40"),
        ("ada,Vole\nbo,Vole\ncy,Vole", "ada 30|bo 30|cy 40"),
        ("bo,Vole", "ada 30|cy 40"),
    ] {
        assert_eq!(with_teams(teams), marks, "{teams}");
    }
}

#[rstest]
#[case::an_essay("ida/essay.pdf", "%PDF-", "graded")]
#[case::a_damaged_archive("ida.zip", "PK\x03\x04", "review")]
fn a_members_upload_is_passed_over_only_if_it_holds_no_work(
    #[case] entry: &str,
    #[case] content: &str,
    #[case] status: &str,
) {
    let room = Room::new("").with_class(&["hal/coin.rs"]);
    room.write(&format!("class/{entry}"), content);
    teams(&room, "hal,Heron\nida,Heron");
    room.grade(GROUPS);
    assert_eq!(room.marks(), format!("hal 40 {status}|ida 40 {status}"));
}

#[test]
fn a_members_code_in_an_earlier_attempt_asks_for_a_review() {
    let room = Room::new("").with_class(&[
        "Lab_hal_attempt_2027-02-20-10-00-00_coin.rs",
        "Lab_ida_attempt_2027-03-01-10-00-00_coin.rs",
        "Lab_ida_attempt_2027-03-01-11-00-00_report.pdf",
    ]);
    teams(&room, "hal,Heron\nida,Heron");
    room.grade(GROUPS)
        .has("an earlier one has work that it lacks");
    assert_eq!(room.columns(&[0, 4]), "hal review|ida review");
}

#[test]
fn a_markers_row_under_a_groups_number_is_not_taken_for_that_participants() {
    let room = Room::new(STYLE).with_class(&[
        "Heron_1_assignsubmission_file/coin.rs",
        "Vole_7_assignsubmission_file/coin.rs",
    ]);
    room.hand_in("Stoat_2_assignsubmission_file/coin.rs", 5);
    room.grade("");
    let fill = |rows: &str| {
        room.write(
            "out/marking/instructor.csv",
            format!("student,style,comment\n{rows}"),
        )
    };
    fill("1,5,\n2,1,\n7,3,\n");
    teams(&room, "1,Stoat\n2,Heron\n3,Vole");
    room.grade(GROUPS).has("row 2 does not count, as `1`");
    assert_eq!(room.marks(), "1  unmarked|2  unmarked|3 43 graded");
    fill("team:Heron,5,\nteam:Stoat,1,\n7,3,\n");
    room.grade("");
    assert_eq!(room.marks(), "1 41 graded|2 45 graded|3 43 graded");
}

#[test]
fn feedback_that_the_course_system_cannot_match_is_named() {
    let room = Room::new("").with_class(&["Ada_1_assignsubmission_file/coin.rs", "2/coin.rs"]);
    room.grade("")
        .has("cannot match the feedback in feedback.zip for: 2.");
}

#[test]
fn a_team_has_the_work_of_its_members_and_is_held_if_that_differs() {
    let room = Room::new("").with_class(&[
        "heron/coin.rs",
        "ada/coin.rs",
        "cy/coin.rs",
        "gus/coin.rs",
        "hal/coin.rs",
    ]);
    room.append("class/ada/coin.rs", "// By Ada.\n");
    room.hand_in("di/coin.rs", 1);
    room.write("class/flo/coin.rs", room.stub());
    teams(
        &room,
        "ada,Heron\nbo,Heron\ncy,Stoat\ndi,Stoat\ned,Stoat\nflo,Vole\nhal,Vole\nida,Wren",
    );
    room.grade(&format!("{GROUPS} --sources sources"))
        .has("Different work was handed in: cy and di.");
    let marks = "ada 40 graded|bo 40 graded|cy 40 review|di 10 review|ed 40 review|flo 40 graded|gus 40 graded|hal 40 graded";
    assert_eq!(room.marks(), marks);
    assert_eq!(
        room.table("sources/dolos/info.csv", &[2]),
        ["Heron", "Stoat", "Vole", "gus"]
    );

    room.adjust("Stoat,0,Each has their own.");
    room.grade("");
    assert_eq!(room.marks(), marks.replace("review", "graded"));
    room.hand_in("di/coin.rs", 2);
    room.grade("");
    assert_eq!(room.marks(), marks.replace("di 10", "di 20"));
}

#[rstest]
#[case::no_sheet("team_3_501_9001_coin.rs", "", "team:team_3 review")]
#[case::one_id_is_listed("team_3_501_9001_coin.rs", "Ada,501,A,", "501 graded")]
#[case::both_are_listed("team_3_501_9001_coin.rs", "Ada,501,A,\nBo,3,A,", "team:team_3 review")]
#[case::a_students_name("bo_3_501_9001_coin.rs", "Ada,501,A,\nBo,3,A,", "3 graded")]
#[case::a_number_in_the_file("bo_501_9001_1_coin.rs", "", "501 graded")]
#[case::like_the_others(
    "bo_501_9001_2027_coin.rs cy_502_9002_coin.rs",
    "",
    "501 graded|502 graded"
)]
fn a_number_in_a_canvas_name_is_a_students_only_if_that_is_sure(
    #[case] entries: &str,
    #[case] rows: &str,
    #[case] marks: &str,
) {
    let room = Room::new("").with_class(&entries.split(' ').collect::<Vec<_>>());
    room.write(
        "sheet.csv",
        format!("Student,ID,Section,Lab (1)\nPoints Possible,,,9\n{rows}\n"),
    );
    let said = room.grade(if rows.is_empty() { "" } else { SHEET });
    assert_eq!(room.columns(&[0, 4]), marks);
    assert_eq!(
        said.text.contains("not known whose"),
        marks.starts_with("team:")
    );
}

#[rstest]
#[case::unknown_team("Vole_12", "student,team\n12,Heron\n13,Heron", "team:Vole")]
#[case::a_member(
    "Bo Li_12",
    "student,team,name\n12,Heron,\"Li, Bo\"\n13,Heron,",
    "12|13"
)]
#[case::worksheet(
    "Heron_12",
    "Identifier,Group\nParticipant 7,Heron\nParticipant 12,Default group",
    "7"
)]
fn a_number_in_a_moodle_name_is_a_students_only_with_their_name(
    #[case] folder: &str,
    #[case] groups: &str,
    #[case] ids: &str,
) {
    let room = Room::new("").with_class(&[&format!("{folder}_assignsubmission_file/coin.rs")]);
    room.write("groups.csv", groups);
    room.grade(GROUPS);
    assert_eq!(room.columns(&[0]), ids);
    // No row can give work to a student who is not known.
    room.adjust(&format!("{},0,Seen.", ids.split('|').next().unwrap()));
    room.grade("");
    assert_eq!(room.sent().is_empty(), ids.starts_with("team:"));
}

#[test]
fn a_worksheet_in_another_language_gives_the_teams() {
    let room = Room::new("").with_class(&["Reiher_12_assignsubmission_file/coin.rs"]);
    let sheet = "ID,Name,Gruppe,Bewertung,Bestwertung\nTeilnehmer/in11,Ada,Reiher,,10\n\
        Teilnehmer/in12,Bo,Dachs,,10\n";
    room.write("sheet.csv", sheet);
    room.grade(&format!("{SHEET} --column Bewertung"));
    assert_eq!(room.columns(&[0, 1]), "11 Ada");
}

#[test]
fn a_members_id_has_the_gradebooks_letter_case() {
    let room = Room::new("").with_class(&["heron/coin.rs"]);
    teams(&room, "ADA,HERON");
    room.write("sheet.csv", "Username,Lab [Total Pts: 9 Score] |1\nada,\n");
    room.grade(&format!("{GROUPS} {SHEET}"));
    assert_eq!(room.marks(), "ada 40 graded");
}

#[rstest]
#[case::saved("\u{feff}sep=;\r\nLab 1\r\n\r\nTEAM; Student \r\n1;501.0\r\n;\r\n1,0;'502\r\n")]
#[case::names_and_ids("Student,ID,Group\nAda,501,1\nBo,502,1\nBo,502,1\nStudent,ID,Group\n")]
#[case::blackboard("Group Code,User Name,Student Id\n1,501,x\n1,502,y\n")]
#[case::the_column_that_fits("canvas_user_id,login_id,group_name\n77,501,1\n78,502,1\n")]
#[case::a_row_for_each_team("team,student,student 2,student 3\n1,501,502,\n")]
#[case::members("Member 1,Member 2,Group\n502,501,1\n")]
#[case::partners("student,partner,team\n501,502,1\n")]
fn a_groups_file_is_read_as_it_was_meant(#[case] groups: &str) {
    let room = Room::new("").with_class(&["501/coin.rs"]);
    let utf16 = "\u{feff}"
        .encode_utf16()
        .chain(groups.trim_start_matches('\u{feff}').encode_utf16());
    for bytes in [
        groups.into(),
        Vec::from_iter(utf16.flat_map(u16::to_le_bytes)),
    ] {
        room.write("groups.csv", bytes);
        room.grade(GROUPS).has("1 team with 2 members");
        assert_eq!(room.columns(&[0]), "501|502");
    }
}

#[rstest]
#[case(
    "student,team\n501,A\n501.0,B",
    "lines 2 and 3 put 501 in two teams, `A` and `B`"
)]
#[case(
    "student,team\n\"501, 502\",A",
    "line 2: `501, 502` is not one student's id"
)]
#[case("student,team\n501 502,A", "is not one student's id")]
#[case("student,team\n1.2E+15,A", "is not one student's id")]
#[case("student;team\n1.234;A", "is not one student's id")]
#[case(
    "student,team\n501,\"A\n502,B\n503,C",
    "line 2 has a cell of several lines"
)]
#[case("student,team\n,A", "line 2 has a team, but no student's id")]
#[case("student,team\n501,", "puts nobody in a team")]
#[case("501,A\n502,A", "Start it with `student,team`")]
fn a_groups_file_that_is_unclear_is_refused(#[case] groups: &str, #[case] cause: &str) {
    let room = Room::new("").with_class(&["501/coin.rs"]);
    room.write("groups.csv", groups);
    room.fail(&format!("grade class --out out {GROUPS}"))
        .has("groups.csv")
        .has(cause);
}

#[test]
fn a_group_may_have_the_number_of_its_own_member() {
    let room = Room::new("").with_class(&["Rot_2_assignsubmission_file/coin.rs"]);
    room.hand_in("Blau_1_assignsubmission_file/coin.rs", 1);
    let rows = [(1, "Rot"), (2, "Rot"), (3, "Blau")]
        .map(|(id, team)| format!("Teilnehmer/in{id},S{id},{team},,10\n"));
    room.write(
        "sheet.csv",
        format!("ID,Name,Gruppe,Bewertung,Bestwertung\n{}", rows.concat()),
    );
    room.grade("--gradebook sheet.csv --column Bewertung");
    assert_eq!(room.marks(), "1 40 graded|2 40 graded|3 10 graded");
}
