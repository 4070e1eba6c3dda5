//! Late penalties, from what each course system says.

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};

use super::result_files::{With, result};
use super::room::{DAILY_PENALTY, FLAT_PENALTY, MANIFEST, Room, assert_has, assert_lacks};

const EXTENSION: &str = "2027-03-04T23:59:00-05:00";

/// Full marks of 40, which lose 10% a day after 1 March in New York, and 30% at most.
fn due(system: &str) -> Value {
    let deadline = json!({
        "kind": "applies",
        "due": "2027-03-01T23:59:00-05:00",
        "extension": null,
        "extensions_granted": 0,
        "zone": "America/New_York",
        "penalty": {"percent": 10, "per_day": true, "max_percent": 30},
    });
    result("7", "Sample", 4)
        .with("deadline", deadline)
        .with("student/system", system)
}

fn on_canvas(late: bool) -> Value {
    due("canvas").with("student/timing", json!({"kind": "flag", "late": late}))
}

fn on_gradescope(time: &str) -> Value {
    due("gradescope").with(
        "student/timing",
        json!({"kind": "time", "handed_in": time, "due": null}),
    )
}

/// The `total` and `late` of the one student.
fn outcome(room: &Room) -> String {
    let grades = room.read("out/grades.csv");
    let cells: Vec<&str> = grades.lines().nth(1).unwrap().split(',').collect();
    format!("{} {}", cells[2], cells[5])
}

#[rstest]
#[case::last_second(on_gradescope("2027-03-01T23:59:59.9-05:00"), "40 no")]
#[case::another_zone(on_gradescope("2027-03-02T04:59:00Z"), "40 no")]
#[case::next_minute(on_gradescope("2027-03-01T21:00:00.365935-08:00"), "36 yes")]
#[case::end_of_first_day(on_gradescope("2027-03-02T23:59:30-05:00"), "36 yes")]
#[case::second_day(on_gradescope("2027-03-03T00:00:00-05:00"), "32 yes")]
#[case::capped(on_gradescope("2027-04-01T00:00:00-05:00"), "28 yes")]
#[case::extension_kept(on_gradescope("2027-03-04T12:00:00-05:00").with("deadline/extension", EXTENSION), "40 no")]
#[case::extension_missed(on_gradescope("2027-03-05T12:00:00-05:00").with("deadline/extension", EXTENSION), "36 yes")]
#[case::charged_once(on_gradescope("2027-04-01T00:00:00Z").with("deadline/penalty/per_day", false), "36 yes")]
#[case::the_systems_own_due_time(
    on_gradescope("2027-02-03T00:00:00Z").with("student/timing/due", "2027-02-01T12:00:00Z").with("deadline/due", Value::Null),
    "32 yes"
)]
#[case::canvas_on_time(on_canvas(false), "40 no")]
#[case::canvas_late(on_canvas(true).with("deadline/penalty/per_day", false), "36 yes")]
#[case::one_day_is_the_most(on_canvas(true).with("deadline/penalty/max_percent", 10), "36 yes")]
#[case::nothing_to_lose(due("none").with("exercises/0/points", 0), "0 ")]
#[case::no_penalty(due("none").with("deadline/penalty/percent", 0), "40 ")]
#[case::no_deadline(on_canvas(true).with("deadline", Value::Null), "40 yes")]
fn the_penalty_follows_the_course_system(#[case] result: Value, #[case] expected: &str) {
    let room = Room::of(&[result]);
    assert_has(&room.report(&["class"]), "1 mark is final");
    assert_eq!(outcome(&room), expected);
}

#[rstest]
#[case(on_canvas(true), "36 yes", "Look up how late it was")]
#[case(on_canvas(true).with("deadline/extension", EXTENSION), "40 no", "check that the extension was kept")]
#[case(on_canvas(true).with("deadline", json!({"kind": "whole_course"})), "40 yes", "Grade with --assignment")]
#[case(on_gradescope("2027-03-02T12:00:00Z").with("student/timing/due", EXTENSION), "36 yes", "does not mark the work late")]
#[case(on_gradescope("2027-03-02T12:00:00Z").with("student/timing/due", "2027-03-01T06:00:00Z"), "36 yes", "counts another number of days")]
#[case(on_gradescope("2027-03-01T12:00:00Z").with("student/timing/due", "2027-03-01T06:00:00Z"), "40 no", "marks the work late. Check the due time")]
#[case(due("none"), "40 ", "never a file's date")]
#[case(due("moodle"), "40 ", "Give that with --gradebook")]
#[case(due("moodle").with("criteria", json!([{"name": "style", "points": 5, "description": ""}])), " ", "Give that with --gradebook")]
fn a_penalty_that_may_be_wrong_is_held(
    #[case] result: Value,
    #[case] expected: &str,
    #[case] warning: &str,
) {
    let room = Room::of(&[result]);
    let said = room.report(&["class"]);
    assert_has(&said, warning);
    assert_has(&said, "0 marks are final");
    assert_has(
        &room.read("out/report.html"),
        warning.rsplit('\'').next().unwrap(),
    );
    assert_eq!(outcome(&room), expected);
}

#[test]
fn reports_show_the_mark_before_and_after() {
    let room = Room::of(&[on_gradescope("2027-03-03T01:00:00-05:00")]);
    room.report(&["class"]);
    let expected = "Mark: 32 of 40\n\
        The work earned 40. It was 1 day 1 hour 1 minute late, which costs 20% of that: 8.";
    assert_has(&room.read("out/feedback/7.txt"), expected);
    assert_has(
        &room.read("out/report.html"),
        "<b>32</b> <small>40 before penalty",
    );
}

#[rstest]
#[case::on_time("Submitted for grading", "Monday, 1 March 2027, 11:59 PM", "40 no")]
#[case::by_time("Submitted for grading", "Wednesday, 3 March 2027, 12:10 AM", "32 yes")]
#[case::month_first(
    "Submitted for grading",
    "Tuesday, March 2, 2027, 1:05\u{202f}PM",
    "36 yes"
)]
#[case::clock_of_24_hours("Draft (not submitted)", "Tuesday, 2 March 2027, 13:05", "36 yes")]
#[case::by_mark("Submitted for grading - 1 day 2 hours late - Graded", "?", "32 yes")]
#[case::by_seconds("Submitted for grading - 30 secs late", "?", "40 ")]
#[case::extension_in_moodle(
    "Submitted for grading - Extension granted until: Friday, 5 March 2027, 11:59 PM",
    "Wednesday, 3 March 2027, 9:00 AM",
    "40 no"
)]
#[case::unknown("No submission", "-", "40 ")]
fn moodle_says_it_in_the_worksheet(
    #[case] status: &str,
    #[case] time: &str,
    #[case] expected: &str,
) {
    let room = Room::of(&[due("moodle")]);
    let header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)";
    room.write(
        "sheet.csv",
        format!("{header}\nParticipant 7,Sample,\"{status}\",,40.00,\"{time}\"\n"),
    );
    room.report(&["class", "--gradebook", "sheet.csv"]);
    assert_eq!(outcome(&room), expected);
    let is_booked =
        (room.read("out/gradebook.csv")).contains(&format!(",{}.00,40.00,", &expected[..2]));
    assert_eq!(is_booked, room.marks().ends_with("graded"));
}

#[test]
fn a_worksheet_in_another_language_needs_its_word_for_late() {
    let room = Room::of(&[due("moodle")]);
    room.write("sheet.csv", "ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in7,Sample,Abgegeben - 2 Tage später,,40\n");
    let arguments = ["class", "--gradebook", "sheet.csv", "--column", "Bewertung"];
    let with_word = |word| room.report(&[&arguments[..], &["--late-word", word]].concat());
    assert_has(&room.report(&arguments), "--late-word");
    assert_eq!(outcome(&room), "40 ");
    assert_has(
        &with_word("verspätet"),
        "status is missing or not understood",
    );
    assert_lacks(&with_word("Später"), "status is not understood");
    assert_eq!(outcome(&room), "36 yes");
}

#[test]
fn only_the_days_or_a_set_mark_settle_a_doubt_about_lateness() {
    let room = Room::new(DAILY_PENALTY).with_class(&["sample_LATE_501_9001_coin.rs"]);
    room.grade("");
    for (rows, expected) in [
        ("501,0,Fine", "36 review yes"),
        ("501,+1,Neat\n501,late 3,Three days", "29 graded yes"),
        ("501,late 3,Three days\n501,late 0,Waived", "40 graded no"),
        ("501,set 30,Agreed", "30 graded yes"),
    ] {
        room.adjust(rows);
        room.report_again("");
        assert_eq!(room.columns(&[2, 4, 5]), expected, "{rows}");
    }
    room.adjust("501,late 3,Three days");
    room.hand_in("sample_LATE_501_9002_coin.rs", 5);
    room.remove("class/sample_LATE_501_9001_coin.rs");
    room.grade("").has("line 2 was written for other work");
    assert_eq!(room.marks(), "501 28 review");
}

#[test]
fn an_extension_that_names_nobody_holds_those_who_were_late() {
    let room = Room::new(FLAT_PENALTY)
        .with_class(&["sample_LATE_501_9001_coin.rs", "sample_502_9002_coin.rs"]);
    room.append(MANIFEST, "extensions = { 510 = 2027-03-04T00:00:00Z }\n");
    room.grade("")
        .has("an extension in course.toml names nobody");
    assert_eq!(room.marks(), "501 36 review|502 40 graded");
    room.canvas("501 502 510");
    room.report_again("--gradebook sheet.csv");
    assert_eq!(room.marks(), "501 36 graded|502 40 graded");
}
