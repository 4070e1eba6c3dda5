//! Due times on Gradescope: a student's own, and days on which the clocks change.

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};

use super::result_files::{With, result};
use super::room::{Room, assert_has, assert_lacks};

/// Full marks of 40, which lose 10% a day after `due` in New York.
pub fn due_at(system: &str, due: Option<&str>) -> Value {
    let deadline = json!({
        "kind": "applies",
        "due": due,
        "extension": null,
        "extensions_granted": 0,
        "zone": "America/New_York",
        "penalty": {"percent": 10, "per_day": true, "max_percent": 100},
    });
    let result = result("7", "Sample", 4).with("deadline", deadline);
    result.with("student/system", system)
}

/// Checks the first student's `total` and `late`, and why they are held. `""` is for a final mark.
#[track_caller]
pub fn expect(room: &Room, said: &str, outcome: &str, doubt: &str) {
    let grades = room.read("out/grades.csv");
    let cells: Vec<&str> = grades.lines().nth(1).unwrap().split(',').collect();
    assert_eq!(format!("{} {}", cells[2], cells[5]), outcome, "{said}");
    assert_eq!(cells[4] == "review", !doubt.is_empty(), "{said}");
    match doubt {
        "" => assert_lacks(said, "Needs a look"),
        _ => assert_has(said.split_once("Needs a look").expect(said).1, doubt),
    }
}

fn handed_in(time: &str, due: Option<&str>) -> Value {
    let timing = json!({"kind": "time", "handed_in": time, "due": null});
    due_at("gradescope", due).with("student/timing", timing)
}

/// A result that is two days late, unless the student's `own_due` says otherwise.
fn with_own(own_due: &str) -> Value {
    let result = handed_in(
        "2027-03-03T10:00:00-05:00",
        Some("2027-03-01T23:59:00-05:00"),
    );
    result.with("student/timing/own_due", own_due)
}

const BEFORE_AUTUMN: Option<&str> = Some("2027-11-06T23:59:00-04:00");
const BEFORE_SPRING: Option<&str> = Some("2027-03-13T23:59:00-05:00");

#[rstest]
#[case::day_of_25_hours(handed_in("2027-11-07T23:59:00-05:00", BEFORE_AUTUMN), "36 yes", "")]
#[case::after_that_day(handed_in("2027-11-08T00:00:00-05:00", BEFORE_AUTUMN), "32 yes", "")]
#[case::day_of_23_hours(handed_in("2027-03-15T00:30:00-04:00", BEFORE_SPRING), "32 yes", "")]
#[case::in_the_repeated_hour(
    handed_in("2027-11-07T01:10:00-05:00", Some("2027-11-07T01:30:00-04:00")),
    "36 yes",
    ""
)]
#[case::no_zone(handed_in("2027-11-07T23:30:00-05:00", BEFORE_AUTUMN).with("deadline/zone", Value::Null), "32 yes", "Add `zone`")]
#[case::own_due_kept(with_own("2027-03-05T23:59:00-05:00"), "40 no", "")]
#[case::own_due_missed(with_own("2027-03-02T23:59:00-05:00"), "36 yes", "")]
#[case::own_due_before_the_class(
    with_own("2027-02-28T23:59:00-05:00"),
    "28 yes",
    "earlier than the class's"
)]
#[case::own_due_unread(
    with_own("soon"),
    "40 ",
    "due time in the course system cannot be read"
)]
#[case::two_extensions(with_own("2027-03-05T23:59:00-05:00").with("deadline/extension", "2027-03-02T23:59:00-05:00"), "40 no", "The later one was used")]
#[case::time_unread(handed_in("yesterday", BEFORE_SPRING), "40 ", "cannot be read")]
#[case::no_due_at_all(handed_in("2027-03-03T10:00:00Z", None), "40 ", "add `due`")]
fn the_students_due_time_and_calendar_decide(
    #[case] result: Value,
    #[case] outcome: &str,
    #[case] doubt: &str,
) {
    let room = Room::of(&[result]);
    expect(&room, &room.report(&["class"]), outcome, doubt);
}
