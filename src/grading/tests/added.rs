//! Submissions that are added with `--one`, and what later runs do with them.

use pretty_assertions::assert_eq;

use super::room::{FLAT_PENALTY, MANIFEST, Room, Said};
use super::script::code;

/// A graded class of one student, `ada`, who has 20 points.
fn class() -> Room {
    let room = Room::new("");
    room.hand_in("ada/coin.rs", 2);
    room.grade("");
    room
}

/// Grades work with `--one`, and then deletes it.
#[track_caller]
fn add(room: &Room, name: &str, rules: usize, flags: &str) -> Said {
    room.write(&format!("{name}/coin.rs"), code(rules));
    let said = room.run(&format!("grade {name} --one --out out {flags}"));
    room.remove(name);
    said
}

#[test]
fn an_added_submission_survives_later_runs_and_is_regraded() {
    let room = class();
    add(&room, "bo", 4, "");
    room.grade("").has("not run again: 2 of 2");
    assert_eq!(room.marks(), "ada 20 graded|bo 40 graded");

    room.append("course/tests/visible/coin.rs", "#[test]\nfn fifth() {}\n");
    room.grade("").has("  bo: down 8, from 40 to 32 (coin -8)");
    assert_eq!(room.marks(), "ada 16 graded|bo 32 graded");

    let again = "grade class --out out";
    room.edit("out/added/bo.json", "\"format\":2", "\"format\":3");
    room.fail(again).has("too new");
    room.write("out/added/bo.json", "{");
    room.fail(again).has("bo.json is damaged");
    room.remove("out/added/bo.json");
    room.run(again);
    assert_eq!(room.marks(), "ada 16 graded");
    assert!(room.has("out/set-aside/bo.json"));
}

#[test]
fn a_replaced_submission_stays_replaced_until_a_newer_one_comes() {
    let room = class();
    add(&room, "ada", 4, "").has("ada: up 20, from 20 to 40 (coin +20)");
    room.grade("");
    assert_eq!(room.marks(), "ada 40 graded");

    room.hand_in("ada/coin.rs", 3);
    room.grade("")
        .has("Two submissions")
        .has("delete added/ada.json");
    add(&room, "bo", 1, "");
    assert_eq!(room.marks(), "ada 40 review|bo 10 graded");

    room.adjust("ada,0,Seen.");
    room.grade("");
    assert_eq!(room.marks(), "ada 40 graded|bo 10 graded");
    room.hand_in("ada/coin.rs", 1);
    room.grade("");
    assert_eq!(room.marks(), "ada 40 review|bo 10 graded");

    room.remove("out/added/ada.json");
    room.grade("");
    assert_eq!(room.marks(), "ada 10 graded|bo 10 graded");
}

#[test]
fn the_download_takes_over_once_it_has_the_same_code() {
    let room = Room::new(FLAT_PENALTY).with_class(&["ada_501_9001_coin.rs"]);
    room.grade("");
    add(&room, "502", 3, "").has("added with --one, so it is not known when it came");
    assert_eq!(room.marks(), "501 40 graded|502 30 review");
    room.hand_in("bo_LATE_502_9002_coin.rs", 3);
    room.grade("");
    assert_eq!(room.marks(), "501 40 graded|502 27 graded");
}

#[test]
fn adding_one_after_the_tests_have_changed_regrades_the_class_from_the_record() {
    let room = class();
    room.remove("class");
    room.append("course/tests/visible/coin.rs", "#[test]\nfn fifth() {}\n");
    add(&room, "bo", 5, "");
    assert_eq!(room.marks(), "ada 16 graded|bo 40 graded");
}

#[test]
fn added_work_is_not_taken_to_be_on_time() {
    let room = Room::new(FLAT_PENALTY);
    room.hand_in("sample_LATE_501_9001_coin.rs", 2);
    room.grade("");
    add(&room, "501", 4, "").has("`late 2`");
    assert_eq!(
        (room.marks(), room.sent().len()),
        ("501 40 review".into(), 0)
    );

    room.adjust("501,late 1,It came on Tuesday.");
    room.report_again("");
    assert_eq!(room.marks(), "501 36 graded");
    assert_eq!(room.sent_names(), ["sample_LATE_501_9001_coin.rs"]);
}

#[test]
fn a_name_that_shows_no_student_is_not_taken_for_an_id() {
    let room = class();
    room.write("submission/coin.rs", code(4));
    room.refuse("grade submission --one --out out")
        .has("--student ID");
    add(&room, "submission", 4, "--student bo");
    add(&room, "submission", 1, "--student ADA");
    assert_eq!(room.marks(), "ada 10 graded|bo 40 graded");

    add(&room, "homework", 3, "");
    room.write("homework/coin.rs", code(2));
    room.refuse("grade homework --one --out out")
        .has("--student ID");
    add(&room, "homework", 2, "--student homework");
    assert!(room.has("out/set-aside/added/homework.json"));
}

#[test]
fn with_a_gradebook_added_work_must_be_a_listed_students() {
    let room = Room::new("").with_class(&["sample_501_9001_coin.rs"]);
    room.canvas("501 50234");
    room.grade("--gradebook sheet.csv");
    room.write("50243/coin.rs", code(3));
    (room.refuse("grade 50243 --one --out out")).has("Did you mean Sample (50234)?");
    add(&room, "s50234", 3, "");
    assert_eq!(room.booked(), "501 100.00|50234 75.00");
}

#[test]
fn work_is_not_replaced_by_a_stub_or_by_what_cannot_be_read() {
    let room = class();
    room.write("ada/coin.rs", room.stub());
    room.refuse("grade ada --one --out out")
        .has("only the stubs");
    room.write("ada.zip", "PK\x03\x04");
    room.refuse("grade ada.zip --one --out out")
        .has("is damaged");
}

#[test]
fn an_exercise_that_joins_the_assignment_later_holds_added_work() {
    let room = class();
    add(&room, "bo", 4, "");
    room.edit(
        MANIFEST,
        "exercises = ['coin']",
        "exercises = ['coin', 'word']",
    );
    room.grade("").has("The work on word was not kept");
    assert_eq!(room.marks(), "ada 20 graded|bo 40 review");
}
