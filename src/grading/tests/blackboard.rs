//! Blackboard's download, its times and its sheet; and naming the system.

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::json;

use super::own_due::{due_at, expect};
use super::result_files::With;
use super::room::{DAILY_PENALTY, Room};

#[test]
fn the_last_attempt_is_graded_and_goes_into_the_sheet() {
    let room = Room::new(DAILY_PENALTY).with_class(&[
        "Lab_1_a_li_attempt_2027-03-02-10-00-00_coin.rs",
        "Lab_1_bo_attempt_2027-03-01-10-00-00_coin.rs",
        "Lab_1_cy_attempt_2027-03-01-10-00-00_coin.rs",
    ]);
    let write = |name: &str, text: &str| room.write(&format!("class/Lab_1_{name}"), text);
    write("a_li_attempt_2027-03-01-10-00-00_coin.rs", "broken");
    let receipt = "Name: Bo Wu (bo)\nDate Submitted: Wednesday, March 3, 2027 1:05:00 AM CET\n\n\
        Comments:\nDate Submitted: Monday, March 1, 2027 1:00:00 AM CET\n";
    write("bo_attempt_2027-03-01-10-00-00.txt", receipt);
    write("cy_attempt_2027-03-01-11-00-00.txt", "Name: Cy (cy)\n");
    let column = "Lab 1 [Total Pts: 10 Score] |4411";
    let sheet = format!(
        "Last Name\tUsername\tTotal [Total Pts: up to 10 Score] |1\t{column}\n\
         Li\ta_li\t\tNeeds Grading\nWu\tbo\t\t\nOh\tcy\t\t3.00\n"
    );
    room.write("sheet.xls", sheet);
    room.grade("--gradebook sheet.xls")
        .has("Read as a Blackboard download")
        .has("an earlier one has work that it lacks: coin.");
    let expected = "a_li a_li 36 graded yes|bo Bo Wu 32 graded yes|cy Cy  unreadable no";
    assert_eq!(room.columns(&[0, 1, 2, 4, 5]), expected);
    let filled = format!(
        "\"Last Name\",\"Username\",\"{column}\"\n\"Li\",\"a_li\",\"9.00\"\n\"Wu\",\"bo\",\"8.00\"\n"
    );
    assert_eq!(room.read("out/gradebook.csv"), filled);
}

#[rstest]
#[case::on_time("2027-03-01T23:59:30", Some("EST"), true, "40 no", "")]
#[case::late("2027-03-02T00:00:00", None, true, "36 yes", "")]
#[case::in_utc("2027-03-02T04:00:00", Some("UTC"), true, "40 no", "")]
#[case::another_zone("2027-03-02T00:30:00", Some("CET"), true, "40 ", "set `zone`")]
#[case::no_zone("2027-03-02T00:30:00", None, false, "40 ", "set `zone`")]
#[case::early_in_any_zone("2027-02-27T00:30:00", None, false, "40 no", "")]
fn a_time_is_read_only_in_a_zone_that_is_known(
    #[case] time: &str,
    #[case] short_name: Option<&str>,
    #[case] has_zone: bool,
    #[case] outcome: &str,
    #[case] doubt: &str,
) {
    let timing = json!({"kind": "clock", "handed_in": time, "zone": short_name});
    let result = due_at("blackboard", Some("2027-03-01T23:59:00-05:00"))
        .with("student/timing", timing)
        .with("deadline/zone", has_zone.then_some("America/New_York"));
    let room = Room::of(&[result]);
    expect(&room, &room.report(&["class"]), outcome, doubt);
}

#[rstest]
#[case(
    "cs_170_1001_ada.zip",
    "none",
    "cs_170_1001_ada",
    "Read as plain folders and files."
)]
#[case("ada_1_2_hw.zip", "Canvas", "1", "Read as a Canvas download.")]
fn the_instructor_settles_the_system(
    #[case] entry: &str,
    #[case] system: &str,
    #[case] id: &str,
    #[case] said: &str,
) {
    let room = Room::new("").with_class(&[entry]);
    room.grade(&format!("--system {system}")).has(said);
    assert_eq!(room.columns(&[0]), id);
    room.refuse("grade class --out out --system moodle")
        .has("is named as Moodle");
}

#[test]
fn a_mark_behind_needs_grading_is_kept_and_an_id_gets_its_zeros_back() {
    let entries = ["ada", "007"].map(|id| format!("Lab_{id}_attempt_2027-03-01-10-00-00_coin.rs"));
    let room = Room::new("").with_class(&entries.each_ref().map(String::as_str));
    let sheet =
        "Username,Lab [Total Pts: 100 Score] |1\nada,Needs Grading(90.00)\n7,Needs Grading\n";
    room.write("sheet.csv", sheet);
    room.grade("--gradebook sheet.csv")
        .has("ada: has 90, which Patience did not write");
    assert_eq!(room.table("out/gradebook.csv", &[0, 1]), ["007 100.00"]);
}
