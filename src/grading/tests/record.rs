//! What the output folder remembers, and how it guards itself.

use std::fs;

use pretty_assertions::assert_eq;

use super::room::{FLAT_PENALTY, MANIFEST, Room, assert_has};
use crate::grading::record::Record;

const WORKSHEET: &str = "Identifier,Full name,Status,Grade,Maximum grade\n\
    Participant 11,Ada,Submitted for grading - 3 hours late,,100\n";

fn late_on_moodle() -> Room {
    let room = Room::new(FLAT_PENALTY).with_class(&["Ada_11_assignsubmission_file/coin.rs"]);
    room.write("sheet.csv", WORKSHEET);
    room
}

#[test]
fn no_flag_has_to_be_repeated() {
    let room = late_on_moodle();
    room.write("mine.csv", "student,points,reason\n11,-6,Why\n");
    room.grade("--gradebook sheet.csv --adjustments mine.csv --bom")
        .lacks("Remembered");
    let reports = || {
        ["grades.csv", "gradebook.csv", "feedback/11.txt"].map(|it| room.read(&format!("out/{it}")))
    };
    let first = reports();
    assert_has(&room.read("out/gradebook.csv"), ",75.00,");

    let flags = "--adjustments mine.csv --assignment first --bom";
    room.run("grade class --out out")
        .has(&format!("Remembered: {flags} --gradebook sheet.csv\n"));
    room.report_again("").has(flags);
    assert_eq!(reports(), first);
}

#[test]
fn a_flag_replaces_the_remembered_one_and_forget_drops_it() {
    let room = late_on_moodle();
    room.grade("--gradebook sheet.csv --column Grade");
    room.write("newer.csv", WORKSHEET.replace(" - 3 hours late", ""));
    room.report_again("--gradebook newer.csv");
    room.report_again("");
    assert_eq!(room.marks(), "11 40 graded");

    room.report_again("--forget gradebook")
        .has("Give that with --gradebook")
        .lacks("--column");
    assert_eq!(room.marks(), "11 40 review");
    assert!(!room.has("out/gradebook.csv"));
    room.refuse("report out --out out --forget force")
        .has("no option that is remembered");
    room.refuse("report out --out out --column Grade")
        .has("--gradebook FILE");
}

#[test]
fn a_sheet_that_is_gone_is_read_from_the_record_even_after_a_move() {
    let room = late_on_moodle();
    room.write("mine.csv", "student,points,reason\n11,-6,Why\n");
    room.grade("--gradebook sheet.csv --adjustments mine.csv");
    fs::create_dir(room.path("away")).unwrap();
    fs::rename(room.path("out"), room.path("away/out")).unwrap();
    room.run("report away/out --out away/out")
        .has("sheet.csv is gone, so the copy");
    assert_has(&room.read("away/out/gradebook.csv"), ",75.00,");
}

#[test]
fn adjustments_do_not_vanish_with_their_file() {
    let room = Room::new("").with_class(&["ada/coin.rs"]);
    room.adjust("ada,-5,Why");
    room.grade("");
    room.remove("out/adjustments.csv");
    let said = room.fail("report out --out out");
    let (_, copy) = said.text.split_once("a copy in ").unwrap();
    assert_has(&room.read(copy.split_once(')').unwrap().0), "ada,-5,Why");
    room.report_again("--forget adjustments");
    assert_eq!(room.marks(), "ada 40 graded");
}

#[test]
fn report_follows_the_course_while_it_is_there() {
    let room = Room::new("").with_class(&["ada/coin.rs"]);
    room.grade("");
    room.edit(MANIFEST, "'coin.rs'\npoints = 40", "'coin.rs'\npoints = 50");
    room.report_again("");
    assert_eq!(room.marks(), "ada 50 graded");

    room.append(
        "course/tests/visible/word.rs",
        "// Of another assignment.\n",
    );
    room.report_again("");
    assert_eq!(room.marks(), "ada 50 graded");
    room.append("course/tests/visible/coin.rs", "#[test]\nfn fifth() {}\n");
    room.report_again("").has("from earlier tests");
    assert_eq!(
        (room.marks(), room.sent().len()),
        ("ada 50 review".into(), 0)
    );

    room.grade("");
    room.remove("course");
    room.report_again("");
    assert_eq!(room.marks(), "ada 40 graded");
}

#[test]
fn only_one_run_uses_a_folder_at_a_time() {
    let room = Room::new("").with_class(&["ada/coin.rs"]);
    room.grade("");
    let _other_run = Record::open(&room.path("out"), &[], false).unwrap();
    for line in [
        "grade class --out out",
        "report out --out out",
        "report out --out joined",
    ] {
        room.fail(line).has("is using out. Wait for it");
    }
}

#[test]
fn the_folder_keeps_itself_out_of_git() {
    let room = Room::new("").with_class(&["ada/coin.rs"]);
    room.grade("--sources sources");
    assert!(room.read("out/.gitignore").ends_with("\n*\n"));
    assert!(room.read("sources/.gitignore").ends_with("\n*\n"));

    room.write("shared/.gitignore", "/target\n");
    for _ in 0..2 {
        room.run("grade class --out shared --assignment first");
    }
    let ignored = room.read("shared/.gitignore");
    assert!(ignored.starts_with("/target\n"));
    for path in room
        .contents("shared")
        .keys()
        .filter(|it| !it.ends_with(".gitignore"))
    {
        let top = path.iter().next().unwrap().to_str().unwrap();
        assert_eq!(
            ignored.matches(&format!("\n/{top}")).count(),
            1 + usize::from(top == "feedback"),
            "{top}"
        );
    }
}

#[test]
fn what_is_damaged_or_too_new_is_never_replaced_by_a_guess() {
    let room = Room::new("").with_class(&["ada/coin.rs"]);
    room.grade("");
    let (again, facts) = ("grade class --out out", room.read("out/record/facts.json"));
    room.write(
        "out/record/facts.json",
        facts.replace("\"format\":2", "\"format\":3"),
    );
    room.refuse(again).has("too new");
    room.write("out/record/facts.json", "{");
    room.refuse(again).has("facts.json is damaged");
    room.remove("out/record/facts.json");
    room.refuse(again).has("Put the folder `record` back");

    room.write("out/record/facts.json", facts);
    room.write("out/results/ada.json", "{\"format\":2,\"i");
    room.report_again("");
    assert_eq!(room.marks(), "ada  error");
    room.run(again);
    assert_eq!(room.marks(), "ada 40 graded");
}

#[test]
fn the_files_for_the_course_system_are_current_or_absent() {
    let room = Room::new("").with_class(&["sample_501_9001_coin.rs"]);
    let are_there = || ["out/gradebook.csv", "out/feedback.zip"].map(|it| room.has(it));
    room.canvas("501");
    room.grade("--gradebook sheet.csv")
        .has("\n1 mark is final, and none waits.\n");
    assert_eq!(are_there(), [true; 2]);

    room.hand_in("sample_501_9002_coin.rs", 5);
    room.kill("grade class --out out", 0);
    assert_eq!(are_there(), [false; 2]);
    room.report_again("")
        .has("\n0 marks are final, and 1 waits.\n");
    assert_eq!((room.booked(), room.sent().len()), (String::new(), 0));

    room.adjust("501,five,Why");
    room.fail("grade class --out out").has("line 2");
    assert_eq!(are_there(), [false; 2]);
}

#[test]
fn a_course_or_an_assignment_may_be_renamed() {
    let room = Room::new("").with_class(&["ada/coin.rs"]);
    room.grade("");
    room.edit(MANIFEST, "Sample course", "Spring term");
    room.edit(MANIFEST, "'coin.rs'\npoints = 40", "'coin.rs'\npoints = 50");
    room.report_again("");
    assert_eq!(room.marks(), "ada 50 graded");
    room.edit(MANIFEST, "'first'", "'lab1'");
    room.run("grade class --out out --assignment lab1");
    room.remove("course");
    room.report_again("").has("The course was not found");
}

#[rstest::rstest]
fn a_folder_that_cannot_be_listed_does_not_count_as_empty(
    #[values("added", "marking", "results")] folder: &str,
) {
    let room = Room::new("[[criterion]]\nname = 'style'\npoints = 5\ndescription = 'Clear.'\n");
    room.hand_in("ada/coin.rs", 2);
    room.grade("");
    let path = room.path("out").join(folder);
    crate::files::remove_folder(&path).unwrap();
    fs::write(&path, "").unwrap();

    room.fail("report out --out out")
        .has("cannot list")
        .has(folder);
}
