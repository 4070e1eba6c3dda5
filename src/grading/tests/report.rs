//! `grades.csv`, the feedback and the page.

use std::fs;
use std::io::Read;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::result_files::{With, result};
use super::room::{FLAT_PENALTY, Room, assert_has, assert_lacks, unzip};

fn case(name: &str, cause: Value, line: usize, output: &str) -> Value {
    let place = json!({"path": "exercises/src/card.rs", "line": line});
    json!({"name": name, "cause": cause, "place": place, "output": output})
}

fn mismatch(expected: &str, actual: &str) -> Value {
    json!({"kind": "mismatch", "question": "What is shown?", "expected": expected, "actual": actual})
}

fn without_marks(id: &str, status: &str, reason: &str) -> Value {
    result(id, "Sample", 0)
        .with("status", status)
        .with("reasons", [reason])
        .with("exercises/0/rules", json!([]))
}

#[test]
fn grades_have_a_row_for_each_student_and_no_formula() {
    let room = Room::of(&[
        result("10", "O'Neil, Zoë", 4),
        result("9", "李雷", 0).with("status", "review"),
        result("@home", "=1+1\n\x1b[2J", 1),
        without_marks("11", "unreadable", "hw.zip is empty."),
        without_marks("12", "error", "The disk is full."),
    ]);
    let said = room.report(&["class"]);
    let expected = "student,name,total,max,status,late,card\n\
        9,李雷,0,40,review,,0\n\
        10,\"O'Neil, Zoë\",40,40,graded,,40\n\
        11,Sample,,40,unreadable,,\n\
        12,Sample,,40,error,,\n\
        '@home,'=1+1 \\u{1b}[2J,10,40,graded,,10\n";
    assert_eq!(room.read("out/grades.csv"), expected);
    assert_has(
        &said,
        "5 submissions: 2 graded, 1 review, 1 unreadable, 1 error.",
    );
    assert_has(&said, "Sample (12): The grader failed: The disk is full.");
    assert_has(&room.read("out/feedback/11.txt"), "hw.zip is empty.");
    assert_lacks(&room.read("out/feedback/12.txt"), "disk");

    room.report(&["class", "--bom"]);
    assert_eq!(room.read("out/grades.csv"), format!("\u{feff}{expected}"));
}

#[test]
fn feedback_explains_each_lost_point() {
    let unwritten = json!({"kind": "not_written", "task": "compare them"});
    let room = Room::of(&[result("1", "Sample", 1)
        .with("status", "review")
        .with("reasons", ["Much like the reference."])
        .with("notes", ["deck.rs is missing."])
        .with("exercises/0/points", 10.1)
        .with("exercises/0/stood_in", ["suit"])
        .with("exercises/0/diagnoses", ["A King wraps round."])
        .with(
            "exercises/0/rules/1/failed_case",
            case("case_1_king", mismatch("KS", "13S"), 7, "hi"),
        )
        .with(
            "exercises/0/rules/2/failed_case",
            case("", unwritten, 30, ""),
        )
        .with("exercises/0/rules/3/hidden", true)]);
    room.report(&["class"]);
    let expected = "\
Sample course, lab: feedback for Sample
Student id: 1

This mark is not final: your instructor has yet to confirm it.

Mark: 2.53 of 10.1

Note: deck.rs is missing.

  card   2.53 of 10.1

== card: 2.53 of 10.1 (1 of 4 rules passed) ==

Likely mistake: A King wraps round.

The reference stood in for your suit.rs.
That gave the better mark here, so a mistake in another file costs points only once.

Lost 2.52: Rule 1 holds.
  Test: rule_1
  Case: king
  What is shown?
    Expected: KS
    Actual:   13S
  Look at exercises/src/card.rs:7

  Your code printed:
    hi

Lost 2.53: 1 rule that reached code which is not written yet.
  See the `todo!` in exercises/src/card.rs, line 30.

Lost 2.52: 1 hidden rule, whose details are not released.
";
    assert_eq!(room.read("out/feedback/1.txt"), expected);
}

#[test]
fn a_file_that_does_not_compile_is_explained_once() {
    let culprit = json!({"kind": "exercise", "name": "card"});
    let failure = json!({"culprit": culprit, "errors": "error: expected `;`", "place": null});
    let room = Room::of(&[result("1", "Sample", 0).with("exercises/0/compile_failure", failure)]);
    room.report(&["class"]);
    let feedback = room.read("out/feedback/1.txt");
    assert_has(
        &feedback,
        "error: expected `;`\n\nLost 40: 4 rules that could not be tested.",
    );
    assert_lacks(&feedback, "Rule 0");
    assert_lacks(&room.read("out/report.html"), "Rule 0");
}

#[test]
fn nothing_of_a_hidden_rule_reaches_a_student_until_it_is_released() {
    let causes = [
        json!({"kind": "differs", "script": "secret script", "expected": "secret 1", "actual": "secret 2"}),
        json!({"kind": "panic", "message": "secret panic"}),
        json!({"kind": "not_written", "task": "secret task"}),
    ];
    let rules = causes.map(|cause| {
        let case = case("secret_case", cause, 4321, "secret output");
        json!({"name": "secret_name", "sentence": "A secret rule.", "hidden": true, "passed": false, "failed_case": case})
    });
    let room = Room::of(&[result("1", "Sample", 0).with("exercises/0/rules", rules)]);
    room.report(&["class"]);
    let feedback = room.read("out/feedback/1.txt");
    assert_has(&feedback, "Lost 40: 3 hidden rules");
    assert_lacks(&feedback, "secret");
    assert_lacks(&feedback, "4321");
    let sent = room.sent();
    assert_eq!(sent, [("1.txt".into(), feedback.into_bytes())]);
    assert_has(&room.read("out/report.html"), "secret script");

    room.report(&["class", "--release-hidden"]);
    for part in [
        "A secret rule.",
        "secret script",
        "secret panic",
        "secret output",
    ] {
        assert_has(&room.read("out/feedback/1.txt"), part);
    }
}

#[test]
fn only_the_feedback_of_students_who_are_gone_is_removed() {
    let room = Room::of(&[result("1", "Stays", 4), result("Goes Away", "Goes", 4)]);
    room.report(&["class"]);
    room.write("out/feedback/notes.txt", "my own notes");
    room.write("out/feedback/1-edited.txt", room.read("out/feedback/1.txt"));
    fs::remove_file(room.path("class/results/1.json")).unwrap();
    room.report(&["class"]);
    let entries = fs::read_dir(room.path("out/feedback")).unwrap();
    let mut left: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, ["1-edited.txt", "1.txt", "notes.txt"]);
}

#[test]
fn the_zip_is_named_as_each_course_system_expects() {
    let from = |system: &str, id: &str, entries: &[&str]| {
        let result = result(id, "Sample", 4).with("student/system", system);
        result.with("student/entries", entries)
    };
    let room = Room::of(&[
        from("canvas", "1", &["oneilzoë_LATE_1_91_hw.tar-1.gz"]),
        from("canvas", "2", &["b_2_text.html", "b_2_92_hw.ZIP"]),
        from("canvas", "3", &["c_3_93_linked_link.rs", "c_3_94_deck.rs"]),
        from("moodle", "4", &["李雷_4_assignsubmission_file"]),
        from("moodle", "5", &["A_B_5_assignsubmission_file_my_hw.zip"]),
    ]);
    room.report(&["class"]);
    let (names, contents): (Vec<_>, Vec<_>) = room.sent().into_iter().unzip();
    let expected = [
        "A B_5_assignsubmission_file_/feedback.txt",
        "b_2_92_hw.ZIP",
        "c_3_93_linked_feedback-link.rs",
        "oneilzoë_LATE_1_91_hw.tar-1.gz",
        "李雷_4_assignsubmission_file_/feedback.txt",
    ];
    assert_eq!(names, expected);
    let feedback = |id| room.read(&format!("out/feedback/{id}.txt")).into_bytes();
    let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(&contents[3][..]));
    let mut in_tar = Vec::new();
    tar.entries()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .read_to_end(&mut in_tar)
        .unwrap();
    assert_eq!(in_tar, feedback(1));
    assert_eq!(unzip(&contents[1]), [("feedback.txt".into(), feedback(2))]);
    assert_eq!(
        [0, 2, 4].map(|at| contents[at].clone()),
        [5, 3, 4].map(feedback)
    );
}

#[test]
fn the_page_counts_the_class_and_keeps_text_as_text() {
    let markup = "<img src=x>";
    let mistaken = |id, passed| {
        result(id, "Sample", passed).with("exercises/0/diagnoses", ["A King wraps round."])
    };
    let room = Room::of(&[
        mistaken("1", 3),
        mistaken("2", 2).with("confinement", "none"),
        result("3", "Sample", 4),
        result(markup, markup, 3)
            .with("status", "review")
            .with("reasons", [markup])
            .with(
                "exercises/0/rules/3/failed_case",
                case(markup, mismatch("a\nb", markup), 1, markup),
            ),
        without_marks("5", "unreadable", markup),
    ]);
    assert_has(
        &room.report(&["class"]),
        "without the sandbox: 1 submission",
    );
    let page = room.read("out/report.html");
    let count_after = |sentence: &str| {
        let (_, rest) = page.split_once(sentence).unwrap();
        rest.split_once("<b>").unwrap().1.split_once("%").unwrap().0
    };
    assert_eq!(count_after("Rule 3 holds."), "3</b> <small>75");
    assert_eq!(count_after("Rule 2 holds."), "1</b> <small>25");
    assert_eq!(count_after("A King wraps round."), "2</b> <small>50");
    assert_has(&page, "<dt>Median</dt><dd>30 ");
    assert_has(&page, "<dt>Held</dt><dd>2<");
    assert_has(&page, "without the sandbox: 1 submission");
    assert_has(&page, "default-src 'none'");
    assert_has(&page, "≠ &lt;img src=x&gt;");
    assert_lacks(&page, "<img");
    assert_lacks(&page, "http:");
    assert_lacks(&page, "https:");
}

#[test]
fn the_order_of_the_results_changes_no_byte() {
    let mut results = [
        result("a", "A", 1),
        result("2", "B", 2),
        result("10", "C", 3),
    ];
    let one = Room::of(&results);
    results.reverse();
    let other = Room::of(&results);
    assert_eq!(one.report(&["class"]), other.report(&["class"]));
    for name in ["out/grades.csv", "out/report.html", "out/feedback.zip"] {
        assert_eq!(
            fs::read(one.path(name)).unwrap(),
            fs::read(other.path(name)).unwrap()
        );
    }
}

#[test]
fn each_mark_that_changes_is_explained() {
    let room = Room::new(FLAT_PENALTY);
    for student in ["ada_1", "bo_2", "cy_3", "di_4"] {
        room.hand_in(&format!("{student}_9001_coin.rs"), 2);
    }
    room.grade("");
    room.hand_in("ada_1_9001_coin.rs", 3);
    room.adjust("2,-0.5,Why");
    room.write("class/cy_3_9001_coin.rs", "");
    room.grade("").has(
        "Marks that changed (3):\n  ada (1): up 10, from 20 to 30 (coin +10)\n  \
         bo (2): down 0.5, from 20 to 19.5 (late penalty or adjustments -0.5)\n  \
         cy (3): from 20 to no mark (unreadable)\n",
    );
    room.grade("").lacks("Marks that changed");
}
