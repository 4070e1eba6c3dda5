//! Work in teams: whose it is, who gets its mark, and what is said when that is unclear.

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::result_files::unzip_file;
use super::round_trip::{course, grade, names_in_zip};
use crate::fixture::{TempCourse, assert_has, assert_lacks, second_solution};

const OUT: [&str; 2] = ["--out", "out"];
const GROUPS: [&str; 4] = ["--out", "out", "--groups", "groups.csv"];
const SHEET: [&str; 4] = ["--out", "out", "--gradebook", "sheet.csv"];

/// A course whose download has nothing to compile, for tests of who is who.
pub fn unreadable(entries: &[&str]) -> TempCourse {
    let course = course(&[]);
    for entry in entries {
        course.write(&format!("download/{entry}"), "");
    }
    course
}

/// These columns of `grades.csv`, with `|` between the rows.
pub fn columns(course: &TempCourse, wanted: &[usize]) -> String {
    let grades = course.read("out/grades.csv");
    let rows = csv::Reader::from_reader(grades.as_bytes()).into_records();
    let cells =
        |row: csv::StringRecord| Vec::from_iter(wanted.iter().map(|&it| &row[it])).join(" ");
    Vec::from_iter(rows.flatten().map(cells)).join("|")
}

#[test]
fn a_moodle_teams_mark_goes_to_its_members_and_not_to_the_student_with_its_number() {
    let course = course(&["R&amp;D 1_12_assignsubmission_file/coin.rs"]);
    let sheet = |ada: &str, cy: &str| {
        let late = "Submitted for grading - 9 hours 1 min late,R&D_1";
        format!(
            "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission)\n\
             Participant 11,Ada,{late},{ada},100.00,2027-03-02 09:00\n\
             Participant 12,Bo,No submission,Stoat,,100.00,-\n\
             Participant 13,Cy,{late},{cy},100.00,2027-03-02 09:00\n\
             Participant 14,Di,No submission,Default group,,100.00,-\n"
        )
    };
    course.write("sheet.csv", sheet("", ""));
    grade(&course, &OUT).expect_text("If this is work in teams");
    let report = [&["report", "out"], &SHEET[..]].concat();
    (course.run(&report).expect_status(2)).expect_text("was graded as a student");

    grade(&course, &SHEET)
        .expect_text("Read as a Moodle download")
        .expect_text("2 teams with 3 members, from the worksheet")
        .expect_text("1 submission for 2 students")
        .expect_text("nothing from these teams: Stoat (12).");
    assert_eq!(course.read("out/gradebook.csv"), sheet("90.00", "90.00"));
    assert_has(&course.read("out/feedback/13.txt"), "Team: R&D_1");
    let expected =
        ["Ada_11", "Cy_13"].map(|it| format!("{it}_assignsubmission_file_/feedback.txt"));
    assert_eq!(names_in_zip(&course), expected);

    let rows = "student,points,reason\nr&d_1,-10,Both.\n13,-2,Only Cy.\n";
    course.write("out/adjustments.csv", rows);
    course.run(&report).expect_status(0);
    assert_eq!(course.read("out/gradebook.csv"), sheet("65.00", "60.00"));
    assert_lacks(&course.read("out/feedback/11.txt"), "Only Cy");

    course.append("course.toml", "extensions = { 13 = '2027-03-04' }\n");
    grade(&course, &SHEET)
        .expect_text("Ada (11), adjusted: The members of the team have different due times")
        .expect_no_text("matched a student");
    assert_eq!(course.read("out/gradebook.csv"), sheet("75.00", "70.00"));
    course.edit("course.toml", "13 =", "'R&D_1' =");
    grade(&course, &SHEET).expect_no_text("Needs a look");
    assert_eq!(course.read("out/gradebook.csv"), sheet("75.00", "70.00"));
}

#[test]
fn a_canvas_team_has_one_feedback_file_without_a_members_own_adjustment() {
    let entry = "team_3_LATE_501_9001_coin.rs";
    let course = course(&[entry]);
    let export = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n\
        Ada,501,U1,ada,A,Team_3,77,\nBo,502,U2,bo,A,Team_3,77,\nCy,3,U3,cy,A,,,\n";
    course.write("groups.csv", export);
    let rows = "student,points,reason\n501,-6,Only Ada.\nteam:team_3,+1,Both.\n";
    course.write("out/adjustments.csv", rows);
    grade(&course, &GROUPS);
    assert_eq!(
        columns(&course, &[0, 1, 2, 5]),
        "501 Ada 31 yes|502 Bo 37 yes"
    );
    let [(name, letter)] = &unzip_file(&course.root.join("out/feedback.zip"))[..] else {
        panic!("the team has not exactly one file");
    };
    let letter = String::from_utf8_lossy(letter);
    assert_eq!(name, entry);
    assert_has(&letter, "Mark: 37 of 40");
    assert_lacks(&letter, "Only Ada");
}

#[test]
fn an_adjustment_does_not_vouch_for_the_work_of_a_team_that_the_student_joins() {
    let course = course(&["bo/coin.rs"]);
    course.write("download/ada/coin.pdf", "");
    grade(&course, &OUT);
    let rows = "student,points,reason\nada,set 2,From your PDF";
    course.write("out/adjustments.csv", rows);
    grade(&course, &OUT);
    assert_eq!(columns(&course, &[0, 2, 4]), "ada 2 graded|bo 40 graded");
    course.write("groups.csv", "student,team\nada,Heron\nbo,Heron\n");
    grade(&course, &GROUPS);
    assert_eq!(columns(&course, &[0, 2, 4]), "ada 2 review|bo 40 graded");
}

#[test]
fn added_work_follows_its_student_from_team_to_team() {
    let course = unreadable(&["Lab_zed_attempt_2027-03-01-10-00-00_coin.pdf"]);
    let with_teams = |rows: &str| {
        course.write("groups.csv", format!("student,team\n{rows}"));
        grade(&course, &GROUPS);
        columns(&course, &[0, 2]).replace("|zed ", "")
    };
    with_teams("ada,Heron\nbo,Heron\ncy,Stoat\n");
    for (student, day) in [("ada", "02"), ("cy", "01")] {
        let entry = format!("Lab_{student}_attempt_2027-03-{day}-10-00-00_coin.rs");
        course.write(&entry, second_solution("money/coin.rs"));
        let one = ["grade", &entry, "--one", "--assignment=first"];
        (course.run(&[&one[..], &OUT, &["--no-sandbox"]].concat())).expect_status(0);
    }
    for (teams, marks) in [
        ("ada,Heron\ndi,Heron\ncy,Stoat", "ada 36|cy 40|di 36"),
        ("ada,Stoat\nbo,Heron\ncy,Heron", "ada 36|bo 40|cy 40"),
        ("ada,Vole\nbo,Vole\ncy,Vole", "ada 36|bo 36|cy 40"),
        ("bo,Vole", "ada 36|cy 40"),
    ] {
        assert_eq!(with_teams(teams), marks, "{teams}");
    }
}

#[test]
fn parts_are_joined_only_with_the_same_teams_and_take_added_work_themselves() {
    let course = unreadable(&["ada/a.pdf", "bo/a.pdf", "cy/a.pdf", "di/a.pdf", "ed/a.pdf"]);
    course.write("groups.csv", "student,team\nada,Heron\nbo,Heron\n");
    let join = || course.run(&["report", "one", "two", "--out=out"]);
    grade(
        &course,
        &["--shard=1/2", "--out=one", "--groups=groups.csv"],
    );
    grade(&course, &["--shard=2/2", "--out=two"]);
    join().expect_status(2).expect_text("with different teams");
    grade(
        &course,
        &["--shard=2/2", "--out=two", "--groups=groups.csv"],
    );
    join().expect_status(0);

    let grades = course.read("out/grades.csv");
    let one = ["grade", "download/cy", "--one", "--assignment=first"];
    let refused = course.run(&[&one[..], &OUT, &["--no-sandbox"]].concat());
    refused
        .expect_status(2)
        .expect_text("Give that part's folder");
    assert_eq!(course.read("out/grades.csv"), grades);
    course.write("out/added/cy.json", "{}");
    join().expect_text("is not in these reports");
}

#[test]
fn a_members_code_in_an_earlier_attempt_asks_for_a_review() {
    let course = course(&[
        "Lab_hal_attempt_2027-02-20-10-00-00_coin.rs",
        "Lab_ida_attempt_2027-03-01-10-00-00_coin.rs",
        "Lab_ida_attempt_2027-03-01-11-00-00_report.pdf",
    ]);
    course.write("groups.csv", "student,team\nhal,Heron\nida,Heron\n");
    grade(&course, &GROUPS).expect_text("an earlier one has what it lacks");
    assert_eq!(columns(&course, &[0, 4]), "hal review|ida review");
}

#[test]
fn a_markers_row_under_a_groups_number_is_not_taken_for_that_participants() {
    let course = course(&[
        "Heron_1_assignsubmission_file/coin.rs",
        "Stoat_2_assignsubmission_file/coin.rs",
    ]);
    let more = "pub fn more() {}\n";
    course.append("download/Stoat_2_assignsubmission_file/coin.rs", more);
    course.append("course.toml", "[[criterion]]\nname = 'style'\npoints = 5\n");
    grade(&course, &OUT);
    course.write("groups.csv", "student,team\n1,Stoat\n2,Heron\n");
    grade(&course, &GROUPS);
    let fill = |rows: &str| {
        course.write(
            "out/marking/instructor.csv",
            format!("student,style,comment\n{rows}"),
        );
        grade(&course, &OUT)
    };
    fill("1,5,\n2,1,\n").expect_text("`1` was the id of other work");
    assert_eq!(columns(&course, &[0, 4]), "1 review|2 review");
    fill("team:Heron,5,\nteam:Stoat,1,\n");
    assert_eq!(columns(&course, &[0, 2, 4]), "1 41 graded|2 45 graded");
}

#[test]
fn feedback_that_the_course_system_cannot_match_is_named() {
    let course = unreadable(&["Ada_1_assignsubmission_file/a.pdf", "2/a.pdf"]);
    grade(&course, &OUT).expect_text("cannot match the feedback in feedback.zip for: 2.");
}

#[test]
fn each_doubt_about_plain_folders_is_named() {
    let course = course(&["heron/coin.rs", "ada/coin.rs", "cy/coin.rs", "gus/coin.rs"]);
    course.write(
        "download/di/coin.rs",
        course.read("exercises/src/money/coin.rs"),
    );
    course.append("download/ada/coin.rs", "// By Ada.\n");
    let groups = "student,team\nada,Heron\nbo,Heron\ncy,Stoat\ndi,Stoat\ned,Stoat\nflo,Vole\n";
    course.write("groups.csv", groups);
    grade(&course, &[&GROUPS[..], &["--sources", "sources"]].concat())
        .expect_text("Heron (ada, bo): ada has the same code as heron")
        .expect_text("The team Stoat handed in different work: cy and di.")
        .expect_text("nothing from these teams: Vole (flo).")
        .expect_text("In no team, and graded alone: gus.");
    let marks = "ada 40 graded|bo 40 graded|cy 40 review|di 0 review|ed 40 review";
    assert_eq!(
        columns(&course, &[0, 2, 4]),
        format!("{marks}|gus 40 graded")
    );
    let index = course.read("sources/dolos/info.csv");
    let compared = Vec::from_iter(index.lines().filter_map(|it| it.split(',').nth(2)));
    assert_eq!(compared, ["full_name", "gus", "Heron", "Stoat"]);

    // The teams are remembered, also for a late arrival.
    course.write("flo/coin.rs", course.read("exercises/src/money/coin.rs"));
    let one = [
        "grade",
        "flo",
        "--one",
        "--assignment",
        "first",
        "--no-sandbox",
    ];
    let added = course.run(&[&one[..], &OUT].concat());
    added.expect_text("counts for the whole team Vole (flo)");
    course.append("groups.csv", "hal,Vole\n");
    grade(&course, &GROUPS);
    grade(&course, &OUT).expect_text("not run again: 5 of 5");
    let expected = format!("{marks}|flo 0 graded|gus 40 graded|hal 0 graded");
    assert_eq!(columns(&course, &[0, 2, 4]), expected);
}

const CANVAS: &str = "Student,ID,Section,Lab (1)\nPoints Possible,,,9\n";

#[rstest]
#[case::no_sheet("team_3_501_9001_a.zip", "", "team:team_3")]
#[case::one_id_is_listed("team_3_501_9001_a.zip", "Ada,501,A,", "501")]
#[case::both_are_listed("team_3_501_9001_a.zip", "Ada,501,A,\nBo,3,A,", "team:team_3")]
#[case::a_students_name("bo_3_501_9001_a.zip", "Ada,501,A,\nBo,3,A,", "3")]
#[case::a_number_in_the_file("bo_501_9001_1_a.zip", "", "501")]
#[case::like_the_others("bo_501_9001_2027_a.zip cy_502_9002_a.zip", "", "501|502")]
fn a_number_in_a_canvas_name_is_a_students_only_if_that_is_sure(
    #[case] entries: &str,
    #[case] rows: &str,
    #[case] ids: &str,
) {
    let course = unreadable(&Vec::from_iter(entries.split(' ')));
    course.write("sheet.csv", format!("{CANVAS}{rows}\n"));
    let run = grade(&course, if rows.is_empty() { &OUT } else { &SHEET });
    assert_eq!(columns(&course, &[0]), ids);
    assert_eq!(
        run.stderr.contains("not known whose"),
        ids.starts_with("team:")
    );
    assert_eq!(
        run.stderr.contains("If these are teams"),
        rows == "Ada,501,A,"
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
    let course = unreadable(&[&format!("{folder}_assignsubmission_file/a.pdf")]);
    course.write("groups.csv", groups);
    grade(&course, &GROUPS);
    assert_eq!(columns(&course, &[0]), ids);
    assert_eq!(
        names_in_zip(&course).concat().contains("_12_"),
        ids.starts_with("12")
    );
}

#[test]
fn a_worksheet_in_another_language_gives_the_teams() {
    let course = unreadable(&["Reiher_12_assignsubmission_file/a.pdf"]);
    let sheet = "ID,Name,Gruppe,Bewertung,Bestwertung\nTeilnehmer/in11,Ada,Reiher,,10\n\
        Teilnehmer/in12,Bo,Dachs,,10\n";
    course.write("sheet.csv", sheet);
    grade(&course, &[&SHEET[..], &["--column", "Bewertung"]].concat());
    assert_eq!(columns(&course, &[0, 1]), "11 Ada");
}

#[test]
fn a_members_id_has_the_gradebooks_letter_case() {
    let course = unreadable(&["heron/a.pdf"]);
    course.write("groups.csv", "student,team\nADA,HERON\n");
    course.write("sheet.csv", "Username,Lab [Total Pts: 9 Score] |1\nada,\n");
    grade(&course, &[&GROUPS[..], &SHEET[2..]].concat()).expect_no_text("Not on the sheet");
    assert_eq!(columns(&course, &[0]), "ada");
}

#[rstest]
#[case::saved("\u{feff}sep=;\r\nLab 1\r\n\r\nTEAM; Student \r\n1;501.0\r\n;\r\n1,0;'502\r\n")]
#[case::names_and_ids("Student,ID,Group\nAda,501,1\nBo,502,1\nBo,502,1\nStudent,ID,Group\n")]
#[case::blackboard("Group Code,User Name,Student Id\n1,501,x\n1,502,y\n")]
fn a_groups_file_is_read_as_it_was_meant(#[case] groups: &str) {
    let course = unreadable(&["501/a.pdf"]);
    let utf16 = "\u{feff}"
        .encode_utf16()
        .chain(groups.trim_start_matches('\u{feff}').encode_utf16());
    for bytes in [
        groups.into(),
        Vec::from_iter(utf16.flat_map(u16::to_le_bytes)),
    ] {
        course.write("groups.csv", bytes);
        grade(&course, &GROUPS).expect_text("1 team with 2 members");
        assert_eq!(columns(&course, &[0]), "501|502");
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
    let course = unreadable(&["501/a.pdf"]);
    course.write("groups.csv", groups);
    let run = course.run(&[&["grade", "download", "--no-sandbox"], &GROUPS[..]].concat());
    run.expect_status(2)
        .expect_text("groups.csv")
        .expect_text(cause);
}
