//! Sheets as the course systems really write and import them, and as spreadsheets change them.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rstest::rstest;

use super::own_due::{due_at, expect};
use super::result_files::{With, result};
use super::room::{Room, assert_has};

const DUE: Option<&str> = Some("2027-03-01T23:59:00-05:00");
const FLAGS: [&str; 3] = ["class", "--gradebook", "sheet.csv"];

/// Each row is `status|handed in|due date`. The first is that of the student who is checked.
fn worksheet(rows: &[&str]) -> String {
    let mut sheet =
        String::from("Identifier,Grade,Maximum grade,Status,Last modified (submission),Due date\n");
    for (id, row) in (7..).zip(rows) {
        let row = row
            .replace('|', "\",\"")
            .replace("Sub", "Submitted for grading");
        sheet += &format!("Participant {id},,40.00,\"{row}\"\n");
    }
    sheet
}

#[rstest]
#[case::seconds(None, &["Sub - 20 secs late -  - |1 March 2027, 11:59 PM|"], "40 no", "")]
#[case::seconds_with_due(DUE, &["Sub - 20 secs late|1 March 2027, 11:59 PM|"], "40 no", "")]
#[case::a_minute(None, &["Sub - 1 min 5 secs late|2 March 2027, 12:00 AM|"], "36 yes", "")]
#[case::draft(None, &["Draft (not submitted) - 3 days 2 hours late|-|"], "24 yes", "")]
#[case::rounded(None, &["Sub - 1 day late|3 March 2027, 12:40 AM|"], "32 yes", "rounds the delay")]
#[case::rounded_with_due(DUE, &["Sub - 1 day late|3 March 2027, 12:40 AM|"], "32 yes", "")]
#[case::clocks_forward(None, &["Sub - 23 hours 31 mins late|15 March 2027, 12:30 AM|"], "32 yes", "")]
#[case::reopened(DUE, &["Reopened - 5 days late|7 March 2027, 1:00 AM|"], "40 ", "was reopened")]
#[case::older_sheet(DUE, &["No submission|-|"], "40 ", "says that there is none")]
#[case::saved_again(DUE, &["Sub - 1 day 1 hour late|3/3/2027 1:00|"], "32 yes", "")]
#[case::unread(DUE, &["Sub|#######|"], "40 ", "cannot be read")]
#[case::blank(DUE, &["Sub||"], "40 ", "cannot be read")]
#[case::unread_and_marked(DUE, &["Sub - 2 hours late|?|"], "36 yes", "cannot be read")]
#[case::ambiguous(DUE, &["Sub|2/3/2027 1:00|"], "40 ", "day and month")]
#[case::settled_by_another(DUE, &["Sub|2/3/2027 1:00|", "Sub|2/27/2027 1:00|"], "40 no", "")]
#[case::day_alone(Some("2027-03-01T17:00:00-05:00"), &["Sub|2027-03-01|"], "40 ", "hour is missing")]
#[case::disagreeing(DUE, &["Sub|2027-03-03 01:00|"], "32 yes", "does not mark the work late")]
#[case::override_kept(DUE, &["Sub|2027-03-04 09:00|2027-03-05 23:59"], "40 no", "")]
#[case::override_missed(DUE, &["Sub - 9 hours 1 min late|2027-03-06 09:00|2027-03-05 23:59"], "36 yes", "")]
#[case::override_unread(DUE, &["Sub|2027-03-04 09:00|?"], "40 no", "cannot be read")]
#[case::override_unlike_status(DUE, &["Sub|2027-03-06 09:00|2027-03-05 23:59"], "36 yes", "does not fit")]
#[case::group_override(DUE, &["Sub|2027-03-04 09:00|2027-03-05 23:59", "||2027-03-05 23:59", "||2027-03-01 23:59"], "40 no", "")]
#[case::everybodys_due(DUE, &["Sub|2027-03-02 09:00|2027-03-05 23:59", "||2027-03-05 23:59"], "36 yes", "does not mark the work late")]
#[case::extension_missed(DUE, &["Sub - 1 day late - Extension granted until: Friday, 5 March 2027, 11:59 PM|2027-03-06 23:59|"], "36 yes", "")]
fn moodles_status_and_times_decide(
    #[case] due: Option<&str>,
    #[case] rows: &[&str],
    #[case] outcome: &str,
    #[case] doubt: &str,
) {
    let room = Room::of(&[due_at("moodle", due)]);
    room.write("sheet.csv", worksheet(rows));
    expect(&room, &room.report(&FLAGS), outcome, doubt);
}

#[test]
fn work_that_only_the_worksheet_knows_of_is_listed() {
    let rows = ["Sub|-|", "Sub|-|", "No submission|-|"];
    let (said, _) = fill(&worksheet(&rows), &[]);
    assert_has(&said, "but not in this download (1):\n  8");
    assert_has(&said, "Handed in nothing (1):\n  9");
}

#[test]
fn an_ambiguous_time_holds_nobody_if_it_changes_no_mark() {
    let room = Room::of(&[due_at("moodle", DUE)]);
    room.write("sheet.csv", worksheet(&["Sub|1/2/2027 1:00|"]));
    let said = room.report(&FLAGS);
    expect(&room, &said, "40 no", "");
}

#[test]
fn a_damaged_worksheet_changes_no_mark_in_silence() {
    let sheet = worksheet(&[
        "Sub - 1 day 9 hours late|Wednesday, 3 March 2027, 9:00 AM|",
        "Sub|Thursday, 4 March 2027, 9:00 AM|Friday, 5 March 2027, 11:59 PM",
        "Sub|Monday, 1 March 2027, 11:59 PM|",
    ]);
    let class = ["7", "8", "9"].map(|id| due_at("moodle", DUE).with("student/id", id));
    let room = Room::of(&class);
    // Each student's final mark, if the sheet is not refused.
    let booked = |sheet: &str| {
        room.write("sheet.csv", sheet);
        let said = room.attempt(&[&["report", "--out", "out"], &FLAGS[..]].concat());
        let mut marks = room.table("out/grades.csv", &[0, 2, 4]);
        marks.retain(|mark| !said.has_failed && mark.ends_with("graded"));
        marks
    };
    let marks = booked(&sheet);
    assert_eq!(marks, ["7 32 graded", "8 40 graded", "9 40 graded"]);
    let mut random = ChaCha8Rng::seed_from_u64(11);
    for _ in 0..150 {
        let (mut damaged, at) = (sheet.clone(), random.random_range(0..sheet.len()));
        let replacements = ["", "1", "9", " ", ",", ".", "\"", "\n", "x"];
        damaged.replace_range(at..=at, replacements[random.random_range(0..9)]);
        let now = booked(&damaged);
        assert!(
            now.iter().all(|it| marks.contains(it)),
            "{damaged}\n{now:?}"
        );
    }
}

/// Fills in `sheet` for the student 7, who has 10 of 40. Returns the summary and the gradebook.
fn fill(sheet: &str, flags: &[&str]) -> (String, String) {
    let room = Room::of(&[result("7", "Sample", 1)]);
    room.write("sheet.csv", sheet);
    let said = room.report(&[&FLAGS, flags].concat());
    (said, room.read("out/gradebook.csv"))
}

#[rstest]
#[case("Identifier;Grade;Maximum grade\nParticipant 7;;10,0\n", &[], "7,2.50,10.0\n")]
#[case("ID\tBewertung\tBestwertung\nTeilnehmer/in7\t\t10,00\n", &["--column", "Bewertung"], "7,\"2,50\",")]
#[case("Student;ID;Lab (1)\nPoints Possible;;10\nSam;7;\n", &[], "7;2,50")]
#[case("Identifier,Grade,Maximum grade,Feedback comments\nParticipant 7,,10,=A1\n", &[], ",'=A1")]
fn a_sheet_is_written_as_its_system_imports_it(
    #[case] sheet: &str,
    #[case] flags: &[&str],
    #[case] written: &str,
) {
    assert_has(&fill(sheet, flags).1, written);
}

#[test]
fn moodles_traps_on_import_are_named() {
    let (said, _) = fill(
        "ID,Nota,Máxima\nParticipante7,,\"10,00\"\n",
        &["--column", "Nota"],
    );
    assert_has(&said, "out of 10, from `Máxima`");
    assert_has(&said, "Upload it before feedback.zip");
    assert_has(&said, "Moodle's own late penalties");
}

#[rstest]
#[case("ID,Note,Skala\nT7,,\"1\n2\n3\"\n", "steps of a scale")]
#[case("ID,Note,Skala\nT7,,1 2 3\n", "the maximum is `1 2 3`")]
#[case(
    "ID,Note,Nummer\nT7,,4711\nT8,,4712\n",
    "`Nummer` is not the maximum grade"
)]
fn a_column_that_is_no_maximum_is_refused(#[case] sheet: &str, #[case] why: &str) {
    let room = Room::of(&[result("7", "Sample", 1)]);
    room.write("sheet.csv", sheet);
    assert_has(
        &room.refusal(&[&FLAGS[..], &["--column", "Note"]].concat()),
        why,
    );
}

#[rstest]
fn utf16_without_a_byte_order_mark_is_named(#[values("--gradebook", "--adjustments")] flag: &str) {
    let room = Room::of(&[result("7", "Sample", 1)]);
    let text = "student,points,reason\n7,1,Zoë\n".encode_utf16();
    room.write(
        "sheet.csv",
        text.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_has(
        &room.refusal(&["class", flag, "sheet.csv"]),
        "UTF-16 without a byte order mark",
    );
}

#[test]
fn no_cell_of_a_gradebook_is_a_formula_and_no_other_assignment_is_imported() {
    let sheet = "Student,ID,SIS Login ID,Quiz (2),Section,=Lab (1)\nPoints Possible,,,5,,10\n\
        a;=1,7,@sam,3,+A,\nAda,8,＝1,3,A,=B1\n";
    let expected = "Student,ID,SIS Login ID,Section,'=Lab (1)\nPoints Possible,,,,10\n\
        a;'=1,7,'@sam,'+A,2.50\n";
    assert_eq!(fill(sheet, &["--column", "=Lab"]).1, expected);
}
