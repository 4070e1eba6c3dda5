//! Downloads and worksheets that come in any order never undo later work, nor time it wrongly.

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::room::{FLAT_PENALTY, Room};
use super::script::code;

const MOODLE: &str = "Ada_11_assignsubmission_file/coin.rs";
const ON_TIME: &str = "Submitted for grading,2027-03-01 10:00";
const LATE: &str = "Submitted for grading - 3 hours late,2027-03-02 03:00";

/// Grades a download with one entry that passes `rules`, and returns the marks.
fn grade(room: &Room, entry: &str, rules: usize) -> String {
    room.write("class/empty", "");
    room.remove("class");
    room.hand_in(entry, rules);
    room.grade("");
    room.marks()
}

#[rstest]
#[case::moodle([MOODLE; 3], "11")]
#[case::canvas(["a_501_9001_coin.rs", "a_501_9002_coin.rs", "a_501_9003_coin.rs"], "501")]
fn going_back_to_any_earlier_download_holds_the_mark(#[case] entries: [&str; 3], #[case] id: &str) {
    let room = Room::new("");
    for (version, status) in [
        (1, "graded"),
        (2, "graded"),
        (3, "graded"),
        (1, "review"),
        (2, "review"),
        (2, "review"),
        (3, "graded"),
    ] {
        let marks = grade(&room, entries[version - 1], version);
        assert_eq!(marks, format!("{id} {version}0 {status}"));
    }
}

#[test]
fn a_canvas_groups_earlier_upload_is_held_whichever_member_made_it() {
    let room = Room::new("").with_class(&[
        "x_7_9001_coin.rs",
        "y_8_9002_coin.rs",
        "heron_502_9004_coin.rs",
    ]);
    room.grade("");
    room.remove("class/heron_502_9004_coin.rs");
    room.hand_in("heron_501_9003_coin.rs", 1);
    room.grade("");
    assert_eq!(room.marks(), "7 40 graded|8 40 graded|501 10 review");
}

#[test]
fn a_student_who_is_only_in_a_later_download_has_not_handed_in_nothing() {
    let late = "sample_502_9002_coin.rs";
    let room = Room::new("").with_class(&["sample_501_9001_coin.rs", late]);
    room.canvas("501 502");
    room.grade("--gradebook sheet.csv");
    room.remove(&format!("class/{late}"));
    room.grade("");
    let said = room.report_again("");
    said.has("Handed in, but not in this download (1):\n  Sample (502)");
    said.has("no longer stand (1):\n  Sample (502): 100");
}

#[rstest]
fn one_corrected_file_does_not_zero_the_others(#[values("class", "class/ada --one")] input: &str) {
    let room = Room::new("").with_class(&["ada/purse.rs", "ada/word.rs"]);
    room.run("grade class --out out --assignment second");
    room.remove("class/ada/purse.rs");
    room.run(&format!("grade {input} --out out"))
        .has("has work that it lacks: purse.");
    assert_eq!(room.marks(), "ada 40 review");
}

#[test]
fn an_earlier_canvas_upload_that_is_added_is_held() {
    let room = Room::new("").with_class(&["a_501_9002_coin.rs"]);
    room.grade("");
    room.write("a_501_9001_coin.rs", code(1));
    room.run("grade a_501_9001_coin.rs --one --out out");
    assert_eq!(room.marks(), "501 10 review");
}

fn worksheet(room: &Room, status: &str) {
    let header = "Identifier,Grade,Maximum grade,Status,Last modified (submission)";
    room.write(
        "sheet.csv",
        format!("{header}\nParticipant 11,,100,{status}\n"),
    );
}

fn on_time_on_moodle() -> Room {
    let room = Room::new(FLAT_PENALTY);
    room.hand_in(MOODLE, 3);
    worksheet(&room, ON_TIME);
    room.grade("--gradebook sheet.csv");
    assert_eq!(room.marks(), "11 30 graded");
    room
}

#[rstest]
fn an_old_worksheet_does_not_time_newer_work(#[values("", "--gradebook sheet.csv")] flags: &str) {
    let room = on_time_on_moodle();
    room.hand_in(MOODLE, 4);
    room.append("sheet.csv", "\n");
    room.grade(flags).has("newer than the worksheet");
    assert_eq!(room.marks(), "11 40 review");
    worksheet(&room, LATE);
    room.report_again("");
    assert_eq!(room.marks(), "11 36 graded");
}

#[test]
fn a_new_worksheet_does_not_charge_older_work() {
    let room = on_time_on_moodle();
    worksheet(&room, LATE);
    room.report_again("").has("Download the submissions again");
    assert_eq!(room.marks(), "11 27 review");
    assert_eq!(grade(&room, MOODLE, 4), "11 36 graded");
}

#[rstest]
#[case::on_time("Submitted for grading,2027-03-01 11:00", "11 30 graded")]
#[case::late(LATE, "11 27 review")]
fn the_same_code_at_a_later_time_is_held_only_if_that_costs(
    #[case] status: &str,
    #[case] marks: &str,
) {
    let room = on_time_on_moodle();
    worksheet(&room, status);
    assert_eq!(grade(&room, MOODLE, 3), marks);
    room.report_again("");
    assert_eq!(room.marks(), marks);
    assert!(grade(&room, MOODLE, 4).ends_with("review"));
}

#[test]
fn a_worksheet_in_another_language_is_compared_by_its_words() {
    let room = Room::new(FLAT_PENALTY).with_class(&[MOODLE]);
    let save = |ada: &str, bo: &str| {
        let header = "ID,Name,Status,Bewertung,Bestwertung,Änderbar,Zuletzt geändert (Abgabe)";
        let row = |id, time| format!("Teilnehmer/in{id},Ada,Abgegeben,,100,Ja,{time}");
        room.write(
            "sheet.csv",
            format!("{header}\n{}\n{}\n", row(11, ada), row(12, bo)),
        );
    };
    save("Montag", "-");
    room.grade("--gradebook sheet.csv --column Bewertung --late-word später");
    room.hand_in("Ada_12_assignsubmission_file/coin.rs", 4);
    room.grade("");
    assert_eq!(room.marks(), "11 40 graded|12 40 review");
    save("Dienstag", "Dienstag");
    room.report_again("").has("Download the submissions again");
    room.hand_in(MOODLE, 3);
    room.grade("");
    assert_eq!(room.marks(), "11 30 graded|12 40 graded");
}
