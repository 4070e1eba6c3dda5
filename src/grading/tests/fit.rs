//! Runs that do not fit the class stop before anything changes, and work that may be missing is held.

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::room::{FLAT_PENALTY, MANIFEST, Room};
use super::script::code;

const CANVAS: [&str; 2] = ["sample_501_9001_coin.rs", "sample_502_9002_coin.rs"];

#[test]
fn the_whole_course_is_not_graded_for_work_on_one_assignment() {
    let room = Room::new("").with_class(&CANVAS);
    room.fail("grade class --out out")
        .has("no work on `second`")
        .has("give --assignment first");
    assert!(!room.has("out/grades.csv"));

    // A few plain folders are taken for a trial, and are accepted, as long as there is no gradebook.
    let room = Room::new("").with_class(&["501/coin.rs"]);
    room.run("grade class --out out")
        .has("nobody has work on `second`");
    room.canvas("501");
    room.refuse("report out --out out --gradebook sheet.csv")
        .has("give --assignment first");
    room.grade("--gradebook sheet.csv");
    assert_eq!(room.booked(), "501 100.00");
}

#[test]
fn a_few_students_work_on_one_assignment_gets_no_final_mark_for_the_whole_course() {
    let room = Room::new("").with_class(&["a/coin.rs", "b/coin.rs"]);
    room.run("grade class --out out")
        .has("a, b: The whole course was graded, but nobody has work on `second`")
        .has("again with --assignment first")
        .lacks("I have read your code");
    assert_eq!(room.marks(), "a 40 review|b 40 review");
    room.grade("");
    assert_eq!(room.marks(), "a 40 graded|b 40 graded");
}

#[test]
fn added_work_is_held_for_an_untouched_assignment_until_someone_has_work_on_it() {
    let room = Room::new("").with_class(&["a/coin.rs", "b/coin.rs", "c/word.rs"]);
    for (student, marks) in [
        ("a", "a 40 graded"),
        ("b", "a 40 review|b 40 review"),
        ("c", "a 40 graded|b 40 graded|c 40 graded"),
    ] {
        room.run(&format!("grade class/{student} --one --out out"));
        assert_eq!(room.marks(), marks);
    }
}

#[test]
fn the_whole_course_can_be_confirmed_for_everyone_at_once() {
    let room = Room::new("").with_class(&["a/coin.rs", "b/coin.rs"]);
    room.run("grade class --out out");
    room.write(
        "out/adjustments.csv",
        "student,points,reason\n*,0,All of it was due.\n",
    );
    room.run("report out --out out");
    assert_eq!(room.marks(), "a 40 graded|b 40 graded");
}

#[rstest]
#[case::named_like_one("Second (1)", "100", "", "Say which with --assignment")]
#[case::out_of_as_much("Lab (1)", "60", "", "Say which with --assignment")]
#[case::named_like_another(
    "Second (1)",
    "100",
    "--assignment first",
    "Correct --assignment or --column"
)]
fn marks_do_not_go_into_another_assignments_column(
    #[case] column: &str,
    #[case] max: &str,
    #[case] flags: &str,
    #[case] why: &str,
) {
    let room = Room::new("").with_class(&["501/coin.rs", "501/word.rs"]);
    room.write(
        "sheet.csv",
        format!("Student,ID,{column}\nPoints Possible,,{max}\nA,501,\n"),
    );
    room.fail(&format!(
        "grade class --out out --gradebook sheet.csv {flags}"
    ))
    .has(why);
    room.canvas("501");
    room.run("grade class --out out --gradebook sheet.csv");
    assert_eq!(room.booked(), "501 80.00");
}

#[test]
fn last_weeks_command_is_not_run_on_this_weeks_download() {
    let room = Room::new("").with_class(&["501/coin.rs", "502/coin.rs"]);
    room.grade("");
    for student in ["501", "502"] {
        room.write(&format!("class/{student}/coin.rs"), room.stub());
        room.hand_in(&format!("{student}/word.rs"), 4);
    }
    room.refuse("grade class --out out")
        .has("2 of 2 submissions have no work on first")
        .has("--assignment second");
    room.refuse("grade class --out out --assignment second")
        .has("holds the results of the assignment `first`");
}

#[test]
fn one_students_wrong_archive_is_held() {
    let room = Room::new("").with_class(&["ada/coin.rs", "bo/word.rs", "cy/coin.rs"]);
    for student in ["bo", "di"] {
        room.write(&format!("class/{student}/coin.rs"), room.stub());
    }
    room.grade("")
        .has("bo: There is no work on what is being graded, but there is on word.");
    assert_eq!(
        room.marks(),
        "ada 40 graded|bo 0 review|cy 40 graded|di 0 graded"
    );
}

#[test]
fn most_of_a_class_is_never_put_aside() {
    let room = Room::new("").with_class(&["a/coin.rs", "b/coin.rs", "c/coin.rs"]);
    room.grade("");
    room.write("sent/exercises/src/coin.rs", code(3));
    room.refuse("grade sent --out out")
        .has("grade it with --one");
    room.write("late/d/coin.rs", code(3));
    room.write("late/a/coin.rs", code(3));
    room.refuse("grade late --out out")
        .has("the work of 2 of the 3");

    room.remove("class/c");
    room.grade("").has("This download has nothing from: c.");
    assert_eq!(room.marks(), "a 40 graded|b 40 graded");
    assert!(room.has("out/set-aside/c.json"));
}

#[test]
fn another_class_with_the_same_right_code_is_not_taken_for_this_one() {
    let room = Room::new("").with_class(&["a/coin.rs", "b/coin.rs", "c/coin.rs"]);
    room.grade("");
    room.write("other/d/coin.rs", code(4));
    room.write("other/e/coin.rs", code(1));
    room.refuse("grade other --out out").has("of the 3");
}

#[test]
fn correcting_the_system_changes_ids_and_loses_nobody() {
    let room = Room::new("").with_class(&CANVAS);
    room.grade("--system none");
    room.grade("--system canvas").lacks("nothing from");
    assert_eq!(room.marks(), "501 40 graded|502 40 graded");
}

#[test]
fn an_older_download_or_a_stub_does_not_undo_work_in_silence() {
    let room = Room::new("").with_class(&[
        "a_501_9005_coin.rs",
        "b_502_9002_coin.rs",
        "c_503_9003_coin.rs",
    ]);
    room.grade("");
    room.remove("class/a_501_9005_coin.rs");
    room.hand_in("a_501_9001_coin.rs", 1);
    room.write("class/b_502_9002_coin.rs", room.stub());
    for _ in 0..2 {
        room.grade("").has("Check that this is the newest download");
        assert_eq!(room.marks(), "501 10 review|502 0 review|503 40 graded");
    }
}

#[rstest]
#[case::beside("ada/coin.rs", "ada/answer.rs", "declares `passes`")]
#[case::earlier(
    "Lab_ada_attempt_2027-03-01-11-00-00_coin.rs",
    "Lab_ada_attempt_2027-03-01-10-00-00_coin.rs",
    "an earlier one has work that it lacks: coin."
)]
fn a_stub_is_not_taken_for_the_hand_in_while_there_is_work(
    #[case] stub: &str,
    #[case] work: &str,
    #[case] why: &str,
) {
    let room = Room::new("").with_class(&[work]);
    room.write(&format!("class/{stub}"), room.stub());
    room.grade("").has(why);
    assert_eq!(room.marks(), "ada 0 review");
}

#[test]
fn a_warm_up_does_not_turn_the_penalty_off() {
    let room = Room::new(FLAT_PENALTY).with_class(&["sample_LATE_501_9001_coin.rs"]);
    let manifest = room
        .read(MANIFEST)
        .replace("points = 20", "practice = true");
    room.write(
        MANIFEST,
        manifest.replace("'word.rs'\npoints = 40", "'word.rs'\npractice = true"),
    );
    room.run("grade class --out out");
    assert_eq!(room.marks(), "501 36 graded");
}
