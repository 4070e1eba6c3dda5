//! Joining the parts of a class that was split.

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};

use super::result_files::{With, result};
use super::room::{Room, assert_has, assert_lacks};
use super::script::code;

const HEADER: &str = "student,name,total,max,status,late\n";

fn student(number: usize) -> Value {
    result(&number.to_string(), "Sample", number % 5)
}

fn save_part(room: &Room, folder: &str, shard: &str, students: &[usize]) {
    let results = students
        .iter()
        .map(|&number| student(number).with("shard", shard));
    room.save(folder, &results.collect::<Vec<_>>());
    room.write(&format!("{folder}/grades.csv"), HEADER);
}

#[rstest]
#[case::even([&[3, 10][..], &[1], &[2, 4]])]
#[case::one_part_has_no_students([&[1, 2, 10][..], &[], &[3, 4]])]
#[case::one_part_has_all([&[][..], &[1, 2, 3, 4, 10], &[]])]
fn three_parts_give_the_grades_of_one_run(#[case] parts: [&[usize]; 3]) {
    let room = Room::of(&[1, 2, 3, 4, 10].map(student));
    room.report(&["class"]);
    let whole = room.read("out/grades.csv");
    for (part, students) in (1..).zip(parts) {
        save_part(
            &room,
            &format!("part{part}"),
            &format!("{part}/3"),
            students,
        );
    }
    room.remove("out");
    assert_lacks(
        &room.report(&["part3", "part1", "part2", "part1"]),
        "only a part",
    );
    assert_eq!(room.read("out/grades.csv"), whole);
}

#[test]
fn a_missing_part_is_named() {
    let room = Room::of(&[]);
    save_part(&room, "first", "1/3", &[1]);
    save_part(&room, "empty", "2/3", &[]);
    assert_has(&room.refusal(&["first"]), "have no results: 2/3, 3/3.");
    assert_has(
        &room.refusal(&["first", "empty", "./empty"]),
        "even of one that had no students",
    );
    assert_has(
        &room.report(&["first", "--partial"]),
        "only a part of the class",
    );
}

#[rstest]
#[case("fingerprints/tests", json!("other"), "by different tests")]
#[case("assignment", json!(null), "for different assignments")]
#[case("course", json!("Other"), "for different courses")]
#[case("exercises/0/points", json!(41), "with different points")]
#[case("shard", json!("2/3"), "with different N")]
#[case("shard", json!("3/2"), "is damaged")]
#[case("student/id", json!("1"), "other work of the student 1")]
#[case("format", json!(3), "too new")]
#[case("status", json!(null), "is damaged")]
fn parts_that_do_not_belong_together_are_refused(
    #[case] path: &str,
    #[case] value: Value,
    #[case] why: &str,
) {
    let room = Room::of(&[student(1).with("shard", "1/2")]);
    room.save(
        "other",
        &[student(2).with("shard", "2/2").with(path, value)],
    );
    let error = room.refusal(&["class", "other"]);
    assert_has(&error, why);
    assert_has(&error, "other");
}

#[test]
fn a_folder_without_results_is_refused() {
    let room = Room::of(&[]);
    room.write("downloads/hw.zip", "");
    assert_has(&room.refusal(&["downloads"]), "downloads has no results");
    assert_has(&room.refusal(&["nowhere"]), "nowhere is not a folder");
}

const JOIN: &str = "report one two --out out";

/// Six students, graded in the parts `one` and `two`.
fn split(flags: &str) -> Room {
    let room = Room::new("");
    (1..=6).for_each(|it| room.hand_in(&format!("{it}/coin.rs"), it));
    room.canvas("1 2 3 4 5 6 7");
    room.write("groups.csv", "student,team\n4,Heron\n7,Heron\n");
    for (part, out) in [(1, "one"), (2, "two")] {
        room.run(&format!(
            "grade class --assignment first --shard {part}/2 --out {out} {flags}"
        ))
        .has("only a part");
    }
    room
}

#[test]
fn parts_join_into_the_record_of_one_run_with_all_that_they_were_told() {
    let flags = "--gradebook sheet.csv --groups groups.csv";
    let room = split(flags);
    assert_eq!(room.ran().len(), 6);
    room.write(
        "one/adjustments.csv",
        "student,points,reason\n1,+1,Why\n2,+1,Why\n",
    );
    room.run(JOIN);
    let expected = "1 27.50|2 52.50|3 75.00|4 100.00|5 100.00|6 100.00|7 100.00";
    assert_eq!(room.booked(), expected);

    for folder in ["one", "two", "sheet.csv", "groups.csv"] {
        room.remove(folder);
    }
    room.run("grade class --out out")
        .has("not run again: 6 of 6");
    assert_eq!(room.booked(), expected);
}

#[test]
fn parts_of_different_downloads_are_not_joined() {
    let room = split("");
    room.run(JOIN);
    (1..=6).for_each(|it| room.append(&format!("class/{it}/coin.rs"), "// Again.\n"));
    room.run("grade class --out one").has("--shard 1/2");
    room.refuse(JOIN).has("from different downloads");
    room.run("grade class --out two");
    room.run(JOIN).has("6 marks are final");
}

#[test]
fn parts_with_different_teams_are_not_joined() {
    let room = split("--groups groups.csv");
    room.write("other.csv", "student,team\n1,Heron\n7,Heron\n");
    room.run("grade class --out two --groups other.csv");
    room.fail(JOIN).has("with different teams");
}

#[test]
fn a_part_that_was_killed_leaves_its_students_waiting() {
    let room = split("");
    room.remove("two");
    room.kill("grade class --assignment first --shard 2/2 --out two", 2);
    room.run(JOIN).has("not graded yet");
    assert_eq!(room.columns(&[0]), "1|2|3|4|5|6");
}

#[test]
fn work_may_be_added_to_any_part_or_to_the_joined_folder() {
    let room = split("");
    room.write("late/coin.rs", code(9));
    room.run("grade late --one --student 1 --out one");
    room.run("grade late --one --student 2 --out one");
    room.run(JOIN);
    room.run("grade late --one --student 3 --out out");
    room.run(JOIN).has("6 marks are final");
    assert_eq!(room.columns(&[2]), "40|40|40|40|40|40");
}
