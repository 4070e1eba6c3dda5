//! Late penalties, from what each course system says.

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};

use super::result_files::{ReportDir, With, result};
use crate::fixture::{assert_has, assert_lacks};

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
fn outcome(dir: &ReportDir) -> String {
    let grades = dir.read("out/grades.csv");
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
#[case::canvas_late(on_canvas(true), "36 yes")]
#[case::no_deadline(on_canvas(true).with("deadline", Value::Null), "40 yes")]
fn the_penalty_follows_the_course_system(#[case] result: Value, #[case] expected: &str) {
    let dir = ReportDir::new(&[result]);
    dir.report(&["class"]);
    assert_eq!(outcome(&dir), expected);
}

#[rstest]
#[case(on_canvas(true), "36 yes", "Canvas applies its own penalty as well")]
#[case(on_canvas(true).with("deadline/extension", EXTENSION), "40 no", "check that the extension was kept")]
#[case(on_canvas(true).with("deadline", json!({"kind": "whole_course"})), "40 yes", "grade with --assignment")]
#[case(on_canvas(true).with("deadline/extensions_granted", 1), "36 yes", "grants 1 extension, and 0 matched")]
#[case(on_gradescope("2027-03-02T12:00:00Z").with("student/timing/due", EXTENSION), "36 yes", "does not mark the work late")]
#[case(on_gradescope("2027-03-02T12:00:00Z").with("student/timing/due", "2027-03-01T06:00:00Z"), "36 yes", "counts another number of days")]
#[case(on_gradescope("2027-03-01T12:00:00Z").with("student/timing/due", "2027-03-01T06:00:00Z"), "40 no", "Nothing was charged: check the due time")]
#[case(due("none"), "40 ", "never a file's date")]
#[case(due("moodle"), "40 ", "give that with --gradebook")]
#[case(due("moodle").with("criteria", json!([{"name": "style", "points": 5, "description": ""}])), " ", "give that with --gradebook")]
fn a_penalty_that_may_be_wrong_is_pointed_out(
    #[case] result: Value,
    #[case] expected: &str,
    #[case] warning: &str,
) {
    let dir = ReportDir::new(&[result]);
    assert_has(&dir.report(&["class"]), warning);
    assert_has(
        &dir.read("out/report.html"),
        warning.rsplit('\'').next().unwrap(),
    );
    assert_eq!(outcome(&dir), expected);
}

#[test]
fn reports_show_the_mark_before_and_after() {
    let dir = ReportDir::new(&[on_gradescope("2027-03-03T01:00:00-05:00")]);
    assert_lacks(&dir.report(&["class"]), "warning");
    let expected = "Mark: 32 of 40\n\
        The work earned 40. It was 1 day 1 hour 1 minute late, which costs 20% of that: 8.";
    assert_has(&dir.read("out/feedback/7.txt"), expected);
    assert_has(
        &dir.read("out/report.html"),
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
    let dir = ReportDir::new(&[due("moodle")]);
    let header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)";
    dir.write(
        "sheet.csv",
        format!("{header}\nParticipant 7,Sample,\"{status}\",,40.00,\"{time}\"\n"),
    );
    dir.report(&["class", "--gradebook", "sheet.csv"]);
    assert_eq!(outcome(&dir), expected);
    assert_has(
        &dir.read("out/gradebook.csv"),
        &format!(",{}.00,40.00,", &expected[..2]),
    );
}

#[test]
fn a_worksheet_in_another_language_needs_its_word_for_late() {
    let dir = ReportDir::new(&[due("moodle")]);
    dir.write("sheet.csv", "ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in7,Sample,Abgegeben - 2 Tage später,,40\n");
    let arguments = ["class", "--gradebook", "sheet.csv", "--column", "Bewertung"];
    let with_word = |word| dir.report(&[&arguments[..], &["--late-word", word]].concat());
    assert_has(&dir.report(&arguments), "--late-word");
    assert_eq!(outcome(&dir), "40 ");
    assert_has(&with_word("verspätet"), "No student's status has the word");
    assert_lacks(&with_word("Später"), "warning");
    assert_eq!(outcome(&dir), "36 yes");
}
