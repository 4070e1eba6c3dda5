//! `adjustments.csv`. Each sample result is out of 40, with 10 for each rule that it passed.

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};

use super::result_files::{With, result};
use super::room::{FLAT_PENALTY, MANIFEST, Room, assert_has, assert_lacks};
use super::script::code;

fn in_review(id: &str, passed: usize) -> Value {
    result(id, "Sample", passed)
        .with("status", "review")
        .with("reasons", ["card.rs uses `unsafe`."])
}

fn without_marks(id: &str, status: &str) -> Value {
    result(id, "Sample", 0)
        .with("status", status)
        .with("reasons", ["It went wrong."])
        .with("exercises/0/rules", json!([]))
}

fn adjust(room: &Room, folder: &str, rows: &str) {
    let content = format!("student,points,reason\n{rows}\n");
    room.write(&format!("{folder}/adjustments.csv"), content);
}

/// Each student's total and status.
fn marks(room: &Room) -> Vec<String> {
    let grades = room.read("out/grades.csv");
    let rows = grades.lines().skip(1).map(|row| {
        let cells: Vec<&str> = row.split(',').collect();
        format!("{} {}", cells[2], cells[4])
    });
    rows.collect()
}

#[rstest]
#[case::plus(&["+5"], "25 graded", "added 5 to the mark, from 20 to 25")]
#[case::in_a_word(&["add 5"], "25 graded", "added 5 to the mark, from 20 to 25")]
#[case::minus(&["-2.5"], "17.5 graded", "took 2.5 off the mark, from 20 to 17.5")]
#[case::set(&["set 35"], "35 graded", "set the mark, from 20 to 35")]
#[case::set_to_nothing(&["=0"], "0 graded", "set the mark, from 20 to 0")]
#[case::blank(&[""], "20 graded", "left the mark at 20")]
#[case::zero(&["0"], "20 graded", "left the mark at 20")]
#[case::in_order(&["+5", "set 10", "+1", "+2"], "13 graded", "from 11 to 13")]
#[case::below_zero(&["-21"], "0 graded", "from 20 to 0 (the minimum)")]
#[case::capped_at_each_row(&["+30", "-5"], "35 graded", "from 20 to 40 (the maximum)")]
fn rows_change_the_mark_and_clear_the_review(
    #[case] points: &[&str],
    #[case] mark: &str,
    #[case] said: &str,
) {
    let room = Room::of(&[in_review("ada", 2), in_review("bob", 2)]);
    let rows: String = points.iter().map(|it| format!("ada,{it},Why\n")).collect();
    adjust(&room, "out", &rows);
    for _ in 0..2 {
        let summary = room.report(&["class"]);
        assert_eq!(marks(&room), [mark, "20 review"]);
        assert_has(&summary, said);
        assert_has(&summary, "Needs a look (1):");
        assert_has(&summary, "run `patience mark out`");
        assert_has(&summary, "  student,points,reason\n  bob,0,");
    }
}

#[test]
fn an_adjustment_follows_the_penalty_and_shows_in_every_report() {
    let room = Room::new("[assignment.deadline]\npenalty_percent = 50\n");
    room.hand_in("sample_LATE_501_91_coin.rs", 1);
    room.canvas("501");
    room.adjust("501,two,Why");
    room.fail("grade class --out out --assignment first")
        .has("line 2");
    assert!(!room.has("out/results"));

    room.adjust("501,+2,<b>Neat");
    room.grade("--gradebook sheet.csv");
    assert_has(&room.read("out/grades.csv"), ",7,40,graded,yes,10\n");
    assert_eq!(room.booked(), "501 17.50");
    assert_has(
        &room.read("out/feedback/501.txt"),
        "Mark: 7 of 40\nThe work earned 10. It was late, which costs 50% of that: 5.\n\
         Your instructor added 2 to the mark, from 5 to 7: <b>Neat\n",
    );
    let page = room.read("out/report.html");
    assert_has(&page, "from 5 to 7: &lt;b&gt;Neat");
    assert_has(&page, "10 before penalty and adjustment");
}

#[rstest]
fn only_a_set_gives_a_mark_where_there_is_none(#[values("unreadable", "error")] status: &str) {
    let room = Room::of(&["a", "b", "c"].map(|id| without_marks(id, status)));
    adjust(&room, "out", "a,+30,Why\nb,,Why\nc,set 30,Why\nc,-1,Why");
    let said = room.report(&["class"]);
    let unmarked = format!(" {status}");
    assert_eq!(marks(&room), [&unmarked, &unmarked, "29 graded"]);
    assert_has(&said, "Sample (a): gave no mark");
    let feedback = room.read("out/feedback/c.txt");
    assert_has(&feedback, "Mark: 29 of 40");
    assert_lacks(&feedback, "No mark yet");
}

#[rstest]
#[case::no_reason("ada,5,", "line 2 has no reason")]
#[case::decimal_comma("ada,2,5", "line 2 has no reason")]
#[case::comma_in_reason("ada,5,Good, but late", "line 2 has more cells")]
#[case::bad_number("\nada,5%,Why", "line 3: the points are `5%`")]
#[case::no_student(",5,Why", "line 2 names no student")]
#[case::open_quote("ada,5,\"Why\nbob,3,Why", "line 2 opens a `\"`")]
fn a_bad_row_is_refused_with_its_line(#[case] rows: &str, #[case] expected: &str) {
    let room = Room::of(&[result("ada", "Sample", 2)]);
    adjust(&room, "class", rows);
    let refusal = room.refusal(&["class"]);
    assert_has(&refusal, "adjustments.csv");
    assert_has(&refusal, expected);
}

#[test]
fn a_file_may_be_saved_as_spreadsheets_save_it() {
    let room = Room::of(&[result("zoë", "Sample", 2)]);
    let content = "\u{feff}Lab 1;;;\r\n\r\nReason;STUDENT;By; Points \r\n;;;\r\n\
        \"Good;\nvery good\"; ZOË ;me;+2,5\r\n";
    let utf16 = content.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [Vec::from(content), utf16] {
        room.write("out/Adjustments.CSV", bytes);
        assert_has(&room.report(&["class"]), "20 to 22.5: Good; very good");
    }
}

#[rstest]
#[case::as_a_spreadsheet_saves_it("7", "25 graded|20 graded", "")]
#[case::with_decimals("7.0", "25 graded|20 graded", "")]
#[case::quoted("'=SAMPLE", "20 graded|25 graded", "")]
#[case::a_slip("=samlpe", "20 review|20 review", "Did you mean =sample?")]
#[case::a_name("sam sample", "20 review|20 review", "Did you mean Sam Sample (007)?")]
#[case::nobody("x", "20 review|20 review", "may be meant for anyone. Give the id")]
fn a_row_finds_its_student_or_holds_the_class(
    #[case] typed: &str,
    #[case] expected: &str,
    #[case] why: &str,
) {
    let room = Room::of(&[
        result("007", "Sam Sample", 2),
        result("=sample", "=sample", 2),
    ]);
    adjust(&room, "out", &format!("{typed},+5,Why"));
    assert_has(&room.report(&["class"]), why);
    assert_eq!(marks(&room).join("|"), expected);
}

#[test]
fn of_many_rows_that_name_nobody_only_the_first_are_compared_with_the_class() {
    let room = Room::of(&[result("sample", "Sample", 1)]);
    let rows: String = (0..50).map(|it| format!("sample{it},+1,Why\n")).collect();
    adjust(&room, "out", &rows);
    assert_eq!(room.report(&["class"]).matches("Did you mean").count(), 5);
}

#[test]
fn a_student_who_has_handed_in_nothing_can_be_given_a_mark() {
    let room = Room::new("").with_class(&["sample_501_9001_coin.rs"]);
    room.canvas("501 502 503");
    room.adjust("502,set 20,Marked on paper.\n503,+1,Why");
    room.grade("--gradebook sheet.csv")
        .has("Nothing was handed in.");
    assert_eq!(room.marks(), "501 40 graded|502 20 graded|503  unreadable");
    assert_eq!(room.booked(), "501 100.00|502 50.00");
    room.hand_in("sample_502_9002_coin.rs", 4);
    room.grade("");
    assert_eq!(room.booked(), "501 100.00");
}

#[rstest]
#[case::no_sign("ada,5,Why", "20 review", "Write `add 5` to add that much, or `set 5`")]
#[case::no_sign_is_not_accepted("ada,5,Why\nada,0,Fine", "20 review", "`add 5`")]
#[case::too_high("ada,set 41,Why", "40 review", "Give it out of 40")]
#[case::pasted_twice("ada,+5,Why\nada,+5,Why", "30 review", "line 3 repeats an earlier row")]
fn a_row_that_may_not_do_what_was_meant_holds_the_mark(
    #[case] rows: &str,
    #[case] mark: &str,
    #[case] why: &str,
) {
    let room = Room::new("");
    room.hand_in("ada/coin.rs", 2);
    room.grade("");
    room.adjust(rows);
    for _ in 0..2 {
        room.report_again("").has(why);
        assert_eq!(marks(&room), [mark]);
    }
}

#[test]
fn a_row_keeps_its_meaning_when_a_spreadsheet_drops_its_sign() {
    let room = Room::of(&[result("ada", "Sample", 2), result("bo", "Sample", 2)]);
    for rows in ["ada,+5,Why\nbo,=5,Why", "ada,5,Why\nbo,5,Why"] {
        adjust(&room, "out", rows);
        room.report(&["class"]);
        assert_eq!(marks(&room), ["25 graded", "5 graded"]);
    }
}

#[rstest]
#[case::tested_marks("course/tests/visible/coin.rs", "fn rule_3", "fn lenient", "39")]
#[case::penalty(MANIFEST, "percent = 10", "percent = 0", "32")]
#[case::work("class/sample_LATE_501_9001_coin.rs", "\n", "// Again.\n", "30")]
fn an_adjustment_is_held_once_what_it_was_written_for_has_changed(
    #[case] file: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] total: &str,
) {
    let room = Room::new(FLAT_PENALTY);
    room.hand_in("sample_LATE_501_9001_coin.rs", 2);
    room.grade("");
    room.adjust("501,+12,A test was unfair.");
    room.report_again("");
    assert_eq!(marks(&room), ["30 graded"]);

    room.edit(file, old, new);
    room.grade("").has("line 2 was written for other work");
    assert_eq!(marks(&room), [format!("{total} review")]);
    room.append("out/adjustments.csv", "501,0,It still stands.\n");
    room.grade("");
    assert_eq!(marks(&room), [format!("{total} graded")]);
}

#[test]
fn a_row_settles_only_what_had_been_shown() {
    let room = Room::new("");
    room.write("class/ada/coin.rs", code(2) + "use std::process;");
    room.adjust("ada,+1,Written before any report.");
    room.grade("");
    assert_eq!(marks(&room), ["21 review"]);
    room.append("out/adjustments.csv", "ada,late 0,Not about the code.\n");
    room.grade("");
    assert_eq!(marks(&room), ["21 review"]);
    room.append("out/adjustments.csv", "ada,0,Harmless.\n");
    room.grade("");
    assert_eq!(marks(&room), ["21 graded"]);

    room.canvas("501");
    room.grade("--gradebook sheet.csv")
        .has("The gradebook has no row for this id");
    assert_eq!(marks(&room), ["21 review"]);
}

#[test]
fn a_row_for_everyone_does_not_vouch_for_a_newcomer() {
    let room = Room::new(FLAT_PENALTY).with_class(&["ada/coin.rs", "bo/coin.rs"]);
    room.grade("")
        .has("ada, bo: It is not known when the work came.");
    room.adjust("bo,late 1,It came on Tuesday.\n*,late 0,On time.");
    room.grade("");
    assert_eq!(room.marks(), "ada 40 graded|bo 36 graded");
    room.hand_in("cy/coin.rs", 3);
    room.grade("");
    assert_eq!(room.marks(), "ada 40 graded|bo 36 graded|cy 30 review");
    room.append("out/adjustments.csv", "*,late 0,On time.\n");
    room.grade("");
    assert_eq!(room.marks(), "ada 40 graded|bo 36 graded|cy 30 graded");
}

#[test]
fn a_copy_in_each_part_counts_once_and_a_different_one_is_held() {
    let room = Room::of(&[result("ada", "Sample", 2)]);
    room.save("more", &[result("bob", "Sample", 2)]);
    adjust(&room, "class", "ada,+5,Why");
    adjust(&room, "more", "bob,+1,Why\nada,+6,Why");
    assert_has(
        &room.report(&["class", "more"]),
        "line 3 adjust this student differently",
    );
    assert_eq!(marks(&room), ["25 review", "21 graded"]);
    adjust(&room, "more", "bob,+1,Why\nADA,+5,Why");
    room.report(&["class", "more"]);
    assert_eq!(marks(&room), ["25 graded", "21 graded"]);
}

#[test]
fn no_file_is_passed_over_or_overwritten() {
    let room = Room::of(&[result("ada", "Sample", 2), result("bo", "Sample", 2)]);
    let mine = "student,points,reason\nada,+1,Why\n";
    room.write("out/grades.csv", mine);
    room.fail("report class --out out --adjustments out/grades.csv")
        .has("would be overwritten");
    assert_eq!(room.read("out/grades.csv"), mine);
    room.fail("report class --out out --adjustments mine.csv")
        .has("mine.csv");

    room.write("mine.csv", mine);
    room.write("out/adjustments (1).csv", "");
    room.fail("report class --out out")
        .has("adjustments (1).csv may hold adjustments");
    room.remove("out/adjustments (1).csv");
    room.report(&["class", "--adjustments", "mine.csv"]);
    adjust(&room, "out", "bo,+5,Why");
    room.report(&["class"]);
    assert_eq!(marks(&room), ["21 graded", "25 graded"]);
}

#[rstest]
fn a_row_does_not_vouch_for_a_later_submission(#[values(true, false)] was_applied: bool) {
    let graded = |id, passed| result(id, "Sample", passed);
    let first = [
        in_review("a", 2),
        without_marks("b", "unreadable"),
        in_review("c", 2),
        in_review("d", 2),
    ];
    let room = Room::of(&first);
    room.report(&["class"]);
    let rows = "a,0,Fine\nb,set 10,By hand\nc,0,Fine\nd,0,Fine";
    adjust(&room, "out", rows);
    if was_applied {
        room.report(&["class"]);
        assert_eq!(
            marks(&room),
            ["20 graded", "10 graded", "20 graded", "20 graded"]
        );
    }

    // `c` is the same work, with other tested marks.
    let later = [
        in_review("a", 3).with("fingerprints/submission", "other"),
        graded("b", 4),
        in_review("c", 3),
        graded("d", 4),
    ];
    room.save("class", &later);
    for _ in 0..2 {
        assert_has(&room.report(&["class"]), "was written for other work");
        assert_eq!(
            marks(&room),
            ["30 review", "10 review", "30 review", "40 graded"]
        );
    }
    adjust(&room, "out", "a,0,Fine\na,0,Fine again");
    room.report(&["class"]);
    assert_eq!(marks(&room)[..2], ["30 graded", "40 graded"]);
}

#[test]
fn the_same_row_again_confirms_a_later_submission() {
    let room = Room::of(&[in_review("a", 2)]);
    adjust(&room, "out", "a,0,Fine");
    room.report(&["class"]);
    let later = in_review("a", 3).with("fingerprints/submission", "other");
    room.save("class", &[later]);
    room.report(&["class"]);
    assert_eq!(marks(&room), ["30 review"]);
    adjust(&room, "out", "a,0,Fine\na,0,Fine");
    room.report(&["class"]);
    assert_eq!(marks(&room), ["30 graded"]);
}
