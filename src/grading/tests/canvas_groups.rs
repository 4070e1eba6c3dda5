//! Canvas gives the mark of a group's upload to all its members, whether or not a sheet lists them.

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::room::{Room, assert_has, assert_lacks};

const SHEET: &str = "--gradebook sheet.csv";

fn heron(students: &str) -> Room {
    let room = Room::new("").with_class(&["heron_501_9001_coin.rs"]);
    room.canvas(students);
    room
}

#[test]
fn a_group_needs_no_list() {
    let room = heron("501 502");
    let said = room.grade(SHEET);
    said.lacks("Handed in nothing")
        .has("any mark of their group (1):");
    assert_eq!(room.booked(), "501 100.00");
    room.canvas("501=100 502=100");
    room.hand_in("heron_501_9001_coin.rs", 3);
    room.grade("");
    assert_eq!(room.booked(), "501 75.00");
    room.adjust("501,5,No sign.");
    room.report_again("").has("no longer stand (1):");
}

#[rstest]
#[case::the_uploader("501,-4,Ada was ill.", "", "501 90.00")]
#[case::another_student("502,set 0,Took no part.", "501 100.00", "501 100.00|502 0.00")]
fn a_row_that_may_reach_a_whole_group_has_to_be_confirmed(
    #[case] row: &str,
    #[case] held: &str,
    #[case] confirmed: &str,
) {
    let room = heron("501 502");
    room.adjust(row);
    room.grade(SHEET).has("to a whole group");
    assert_eq!(room.booked(), held);
    room.adjust(&format!("{row}\n{},0,It is meant so.", &row[..3]));
    room.report_again("");
    assert_eq!(room.booked(), confirmed);
}

#[test]
fn a_groups_row_does_not_replace_the_typed_mark_of_a_possible_member() {
    let room = heron("501 502=95");
    room.grade(SHEET)
        .has("would replace the mark of Sample (502)");
    assert_eq!(room.booked(), "");
    room.report_again("--overwrite");
    assert_eq!(room.booked(), "501 100.00");
}

#[test]
fn one_other_name_does_not_make_a_group() {
    let class = [
        "bob_501_9001_coin.rs",
        "sample_502_9002_coin.rs",
        "sample_503_9003_coin.rs",
    ];
    let room = Room::new("").with_class(&class);
    room.canvas("501 502 503 504");
    room.adjust("501,-4,Why\n504,set 20,Oral exam.");
    room.grade(SHEET).has("4 marks are final");
}

#[test]
fn a_teams_letter_does_not_claim_to_have_a_members_own_mark() {
    let room = heron("501 502");
    room.write("groups.csv", "student,team\n501,Heron\n502,Heron\n");
    room.adjust("501,set 0,Copied.\n502,set 0,Copied.");
    room.grade("--gradebook sheet.csv --groups groups.csv");
    assert_has(
        &String::from_utf8_lossy(&room.sent()[0].1),
        "Your own is in the gradebook",
    );
}

#[test]
fn a_groups_letter_leaves_out_the_reason_for_one_members_row() {
    let room = heron("501 502");
    room.adjust("501,late 0,Waived for your stay in hospital.");
    room.grade(SHEET);
    assert_lacks(&String::from_utf8_lossy(&room.sent()[0].1), "hospital");
}

#[test]
fn a_groups_mark_is_replaced_when_another_member_uploads() {
    let room = heron("501 502");
    room.grade(SHEET);
    room.canvas("501=100 502=100");
    room.remove("class");
    room.hand_in("heron_502_9002_coin.rs", 3);
    room.grade("");
    assert_eq!(room.booked(), "502 75.00");
}
