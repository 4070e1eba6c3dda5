//! A decision keeps its meaning, and vouches only for what its writer had seen.

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::room::{DAILY_PENALTY, MANIFEST, Room, STYLE, assert_lacks};
use super::script::code;

/// A room in which `ada` has passed two rules, and has these `rows` of adjustments.
fn decided(more: &str, rows: &str) -> Room {
    let room = Room::new(more);
    room.hand_in("ada/coin.rs", 2);
    room.grade("");
    room.adjust(rows);
    room.report_again("");
    room
}

#[test]
fn a_zero_that_has_lost_its_equals_sign_does_not_accept_the_mark() {
    let room = decided("", "ada,=0,Copied.");
    room.adjust("ada,0,Copied.");
    room.report_again("").has("`set 0` to set the mark");
    assert_eq!(room.marks(), "ada 20 review");
}

#[test]
fn points_for_everyone_settle_no_doubt_and_go_with_any_work() {
    let room = decided("", "");
    room.write("class/bo/coin.rs", code(4) + "use std::process;");
    room.grade("");
    room.adjust("*,-2,A slip in the handout.");
    room.report_again("");
    room.hand_in("ada/coin.rs", 3);
    room.grade("");
    assert_eq!(room.marks(), "ada 28 graded|bo 38 review");
}

#[rstest]
#[case::points("'coin.rs'\npoints = 40", "'coin.rs'\npoints = 80")]
#[case::a_criterion("exercises = ['coin']\n", &format!("exercises = ['coin']\n{STYLE}"))]
fn a_set_mark_is_held_when_the_maximum_changes(#[case] old: &str, #[case] new: &str) {
    let room = decided("", "");
    room.write("class/bo.pdf", "%PDF-");
    room.grade("");
    room.adjust("bo.pdf,set 36,Marked on paper.");
    room.report_again("");
    room.edit(MANIFEST, old, new);
    room.report_again("");
    assert!(
        room.marks().ends_with("bo.pdf 36 review"),
        "{}",
        room.marks()
    );
}

#[test]
fn days_late_are_held_when_an_extension_follows() {
    let room = Room::new(DAILY_PENALTY).with_class(&["a_LATE_501_9001_coin.rs"]);
    room.grade("");
    room.adjust("501,late 2,Why");
    room.report_again("");
    assert_eq!(room.marks(), "501 32 graded");
    room.append(MANIFEST, "extensions = { 501 = '2027-03-09' }\n");
    room.report_again("");
    assert_eq!(room.marks(), "501 32 review");
}

#[rstest]
fn rewording_a_reason_confirms_nothing(#[values("add 5", "set 35")] points: &str) {
    let room = decided("", &format!("ada,{points},Nearly rigth."));
    room.hand_in("ada/coin.rs", 3);
    room.grade("");
    for reason in ["Nearly right.", "Almost right."] {
        room.adjust(&format!("ada,{points},{reason}"));
        room.report_again("");
        assert_eq!(room.marks(), "ada 35 review");
    }
}

#[test]
fn the_reason_for_accepting_other_work_is_not_shown() {
    let room = decided("", "ada,0,That call is harmless.");
    room.hand_in("ada/coin.rs", 3);
    room.grade("");
    assert_eq!(room.marks(), "ada 30 graded");
    assert_lacks(&room.read("out/feedback/ada.txt"), "harmless");
}

#[test]
fn taking_a_row_back_takes_its_mark_back_too() {
    let room = decided("", "");
    room.write(
        "sheet.csv",
        "Student,ID,SIS Login ID,Lab (1)\nPoints Possible,,,100\nAda,1,ada,50\n",
    );
    let booked = |rows: &str| {
        room.adjust(rows);
        room.report_again("--gradebook sheet.csv");
        room.booked()
    };
    let series = ["", "ada,add 10,Why", "", ""].map(booked);
    assert_eq!(series, ["", "1 75.00", "1 50.00", "1 50.00"]);
}

#[test]
fn marks_on_a_sheet_that_was_given_out_before_the_work_changed_are_held() {
    let room = decided(STYLE, "");
    room.hand_in("ada/coin.rs", 4);
    room.grade("");
    let mark = |row: &str| {
        room.write(
            "out/marking/instructor.csv",
            format!("student,style,comment\n{row}\n"),
        );
        room.report_again("");
        room.marks()
    };
    let series = ["ada,2,Half done.", "ada,2,Half done.", "ada,9,Done."].map(mark);
    assert_eq!(series, ["ada 42 review", "ada 42 review", "ada 49 graded"]);
}
