//! `adjustments.csv`. Each sample result is out of 40, with 10 for each rule that it passed.

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};

use super::result_files::{ReportDir, With, result};
use crate::fixture::{TempCourse, assert_has, assert_lacks};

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

fn adjust(dir: &ReportDir, folder: &str, rows: &str) {
    let content = format!("student,points,reason\n{rows}\n");
    dir.write(&format!("{folder}/adjustments.csv"), content);
}

/// Each student's total and status.
fn marks(dir: &ReportDir) -> Vec<String> {
    let grades = dir.read("out/grades.csv");
    let rows = grades.lines().skip(1).map(|row| {
        let cells: Vec<&str> = row.split(',').collect();
        format!("{} {}", cells[2], cells[4])
    });
    rows.collect()
}

#[rstest]
#[case::plus(&["+5"], "25 graded", "added 5 to the mark, from 20 to 25")]
#[case::bare(&["5"], "25 graded", "A bare number changes the mark")]
#[case::minus(&["-2.5"], "17.5 graded", "took 2.5 off the mark, from 20 to 17.5")]
#[case::set(&["set 35"], "35 graded", "set the mark, from 20 to 35")]
#[case::set_to_nothing(&["=0"], "0 graded", "set the mark, from 20 to 0")]
#[case::blank(&[""], "20 graded", "left the mark at 20")]
#[case::zero(&["0"], "20 graded", "left the mark at 20")]
#[case::in_order(&["+5", "set 10", "+1", "+1"], "12 graded", "from 11 to 12")]
#[case::meant_as_a_set(&["35"], "40 graded", "write `set 35`")]
#[case::below_zero(&["-21"], "0 graded", "-21 goes below 0")]
#[case::set_too_high(&["set 41"], "40 graded", "`set 41` is above the maximum")]
#[case::capped_at_each_row(&["+30", "-5"], "35 graded", "from 20 to 40 (the maximum)")]
fn rows_change_the_mark_and_clear_the_review(
    #[case] points: &[&str],
    #[case] mark: &str,
    #[case] said: &str,
) {
    let dir = ReportDir::new(&[in_review("ada", 2), in_review("bob", 2)]);
    let rows: String = points.iter().map(|it| format!("ada,{it},Why\n")).collect();
    adjust(&dir, "out", &rows);
    for _ in 0..2 {
        let summary = dir.report(&["class"]);
        assert_eq!(marks(&dir), [mark, "20 review"]);
        assert_has(&summary, said);
        assert_has(&summary, "Needs a look (1):");
        assert_has(&summary, "To clear a review");
        assert_has(&summary, "  student,points,reason\n  bob,0,");
    }
}

#[test]
fn an_adjustment_follows_the_penalty_and_shows_in_every_report() {
    let course = TempCourse::new();
    let deadline = "[[assignment]]\nname = \"first\"\nexercises = [\"counter\"]\n\
        [assignment.deadline]\ndue = \"2027-03-01 23:59\"\nzone = \"UTC\"\npenalty_percent = 50\n";
    course.write("course.toml", course.read("course.toml") + deadline);
    let counter = crate::fixture::second_solution("tools/counter.rs");
    course.write("download/sample_LATE_501_91_counter.rs", counter);
    let sheet = "Student,ID,Section,Lab (44)\nPoints Possible,,,100\nSample,501,A,\n";
    course.write("export.csv", sheet);
    let command = "grade download --assignment first --no-sandbox --out out --gradebook export.csv";
    let grade = || course.run(&command.split(' ').collect::<Vec<_>>());

    course.write("out/adjustments.csv", "student,points,reason\n501,two,Why");
    grade().expect_status(2).expect_text("line 2");
    assert!(!course.root.join("out/results").exists());

    course.write(
        "out/adjustments.csv",
        "student,points,reason\n501,2,<b>Neat",
    );
    grade().expect_status(0);
    assert_has(&course.read("out/grades.csv"), ",7,10,graded,yes,10\n");
    assert_has(&course.read("out/gradebook.csv"), "501,A,70.00");
    assert_has(
        &course.read("out/feedback/501.txt"),
        "Mark: 7 of 10\nThe work earned 10. It was late, which costs 50% of that: 5.\n\
         Your instructor added 2 to the mark, from 5 to 7: <b>Neat\n",
    );
    let page = course.read("out/report.html");
    assert_has(&page, "from 5 to 7: &lt;b&gt;Neat");
    assert_has(&page, "10 before penalty and adjustment");
}

#[rstest]
fn only_a_set_gives_a_mark_where_there_is_none(#[values("unreadable", "error")] status: &str) {
    let dir = ReportDir::new(&["a", "b", "c"].map(|id| without_marks(id, status)));
    adjust(&dir, "out", "a,30,Why\nb,,Why\nc,set 30,Why\nc,-1,Why");
    let said = dir.report(&["class"]);
    let unmarked = format!(" {status}");
    assert_eq!(marks(&dir), [&unmarked, &unmarked, "29 graded"]);
    assert_has(&said, "line 2, for Sample (a): there is no mark for +30");
    let feedback = dir.read("out/feedback/c.txt");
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
    let dir = ReportDir::new(&[result("ada", "Sample", 2)]);
    adjust(&dir, "class", rows);
    let refusal = dir.refusal(&["class"]);
    assert_has(&refusal, "adjustments.csv");
    assert_has(&refusal, expected);
}

#[test]
fn a_file_may_be_saved_as_spreadsheets_save_it() {
    let dir = ReportDir::new(&[result("zoë", "Sample", 2)]);
    let content = "\u{feff}Lab 1;;;\r\n\r\nReason;STUDENT;By; Points \r\n;;;\r\n\
        \"Good;\nvery good\"; ZOË ;me;2,5\r\n";
    let utf16 = content.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [Vec::from(content), utf16] {
        dir.write("out/Adjustments.CSV", bytes);
        assert_has(&dir.report(&["class"]), "20 to 22.5: Good; very good");
    }
}

#[test]
fn an_unknown_student_gets_a_suggestion() {
    let dir = ReportDir::new(&[result("adam", "adam", 2), result("007", "Sam Sample", 2)]);
    adjust(
        &dir,
        "out",
        "adan,5,Why\n7,5,Why\nsam sample,5,Why\nx,5,Why",
    );
    let said = dir.report(&["class"]);
    assert_eq!(marks(&dir), ["20 graded", "20 graded"]);
    assert_has(&said, "line 2: no submission is from `adan`");
    assert_has(&said, "Did you mean `adam`?");
    assert_eq!(said.matches("mean `007` (Sam Sample)?").count(), 2);
    assert_has(&said, "`x`, so the row does nothing. Give the id");
}

#[test]
fn an_unknown_student_is_named_only_by_the_part_that_would_hold_them() {
    let warnings = ["1/2", "2/2"].map(|shard| {
        let dir = ReportDir::new(&[result("ada", "Sample", 2).with("shard", shard)]);
        adjust(&dir, "out", "bob,5,Why");
        dir.report(&["class", "--partial"]).matches("`bob`").count()
    });
    assert_eq!(warnings.iter().sum::<usize>(), 1);
}

#[test]
fn a_copy_in_each_part_counts_once_and_a_different_one_is_refused() {
    let dir = ReportDir::new(&[result("ada", "Sample", 2)]);
    dir.save("more", &[result("bob", "Sample", 2)]);
    adjust(&dir, "class", "ada,5,Why");
    adjust(&dir, "more", "bob,1,Why\nada,6,Why");
    assert_has(
        &dir.refusal(&["class", "more"]),
        "line 3 adjust ada differently",
    );
    adjust(&dir, "more", "bob,1,Why\nADA,+5,Why");
    dir.report(&["class", "more"]);
    assert_eq!(marks(&dir), ["25 graded", "21 graded"]);
}

#[test]
fn no_file_is_passed_over_or_overwritten_without_a_word() {
    let dir = ReportDir::new(&[result("ada", "Sample", 2)]);
    let mine = "student,points,reason\nada,1,Why\n";
    dir.write("out/gradebook.csv", mine);
    let refusal = dir.refusal(&["class", "--adjustments", "out/gradebook.csv"]);
    assert_has(&refusal, "would be overwritten");
    assert_has(
        &dir.refusal(&["class", "--adjustments", "mine.csv"]),
        "mine.csv",
    );

    dir.write("mine.csv", mine);
    dir.write("out/adjustments.xlsx", "");
    dir.report(&["class", "--adjustments", "mine.csv"]);
    let said = dir.report(&["class"]);
    assert_has(&said, "the last run had those of mine.csv");
    assert_has(&said, "adjustments.xlsx is not used");

    adjust(&dir, "out", "ada,5,Why");
    let said = dir.report(&["class", "--adjustments", "mine.csv"]);
    assert_has(&said, "adjustments.csv is not used");
    assert_eq!(marks(&dir), ["21 graded"]);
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
    let dir = ReportDir::new(&first);
    dir.report(&["class"]);
    let rows = "a,0,Fine\nb,set 10,By hand\nc,0,Fine\nd,0,Fine";
    adjust(&dir, "out", rows);
    if was_applied {
        dir.report(&["class"]);
        assert_eq!(
            marks(&dir),
            ["20 graded", "10 graded", "20 graded", "20 graded"]
        );
    }

    // `c` is the same work, marked by other tests.
    let later = [
        in_review("a", 3).with("fingerprints/submission", "other"),
        graded("b", 4),
        in_review("c", 3),
        graded("d", 4),
    ];
    dir.save("class", &later);
    for _ in 0..2 {
        assert_has(&dir.report(&["class"]), "has changed since you wrote");
        assert_eq!(
            marks(&dir),
            ["30 review", "10 review", "30 graded", "40 graded"]
        );
    }
    adjust(&dir, "out", "a,0,Fine\na,0,Fine again");
    dir.report(&["class"]);
    assert_eq!(marks(&dir)[..2], ["30 graded", "40 graded"]);
}

#[test]
fn the_same_row_again_confirms_a_later_submission() {
    let dir = ReportDir::new(&[in_review("a", 2)]);
    adjust(&dir, "out", "a,0,Fine");
    dir.report(&["class"]);
    let later = in_review("a", 3).with("fingerprints/submission", "other");
    dir.save("class", &[later]);
    dir.report(&["class"]);
    assert_eq!(marks(&dir), ["30 review"]);
    adjust(&dir, "out", "a,0,Fine\na,0,Fine");
    dir.report(&["class"]);
    assert_eq!(marks(&dir), ["30 graded"]);
}
