//! Output folders of both releases open whole, and keep what their decisions meant.

use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::result_files::{With, result};
use super::room::{FLAT_PENALTY, MANIFEST, Room, assert_has};
use super::script::code;
use crate::text;

/// A room with a release's output folder as `out`, and its other files beside it.
fn release(name: &str) -> Room {
    let (room, project) = (Room::empty(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let stored = project.join(format!("tests/fixtures/{name}_release"));
    for file in WalkDir::new(&stored)
        .into_iter()
        .flatten()
        .filter(|it| it.path().is_file())
    {
        let path = file.path().strip_prefix(&stored).unwrap().to_str().unwrap();
        room.write(
            &path.replacen("marks", "out", 1),
            fs::read(file.path()).unwrap(),
        );
    }
    room
}

#[rstest]
fn reports_are_the_same_and_nothing_stored_is_lost(#[values("first", "second")] name: &str) {
    let room = release(name);
    let (before, grades) = (room.contents("out"), room.read("out/grades.csv"));
    room.run("report out --out copy");
    assert_eq!(room.read("copy/grades.csv"), grades);
    assert!(room.contents("out") == before);

    for _ in 0..2 {
        room.report_again("");
        assert_eq!(room.read("out/grades.csv"), grades);
    }
    let after = room.contents("out");
    for (path, content) in before.iter().filter(|it| !it.0.starts_with("feedback")) {
        assert!(after.values().any(|it| it == content), "{}", path.display());
    }
}

#[test]
fn the_second_releases_teams_markers_and_comments_are_kept() {
    let room = release("second");
    let letter = room.read("out/feedback/501.txt");
    room.report_again("--gradebook export.csv")
        .has("--assignment lab1 --markers Ann,Max");
    assert_eq!(room.read("out/feedback/501.txt"), letter);
    let booked = room.table("out/gradebook.csv", &[1, 4])[1..].join("|");
    assert_eq!(
        booked,
        "501 94.00|502 94.00|503 74.80|504 96.00|505 60.00|507 24.00|508 75.00"
    );
    assert_has(&room.sent_names().concat(), "heron_501_9001_sums.rs");

    // Only the rows that the release had read keep their old meaning.
    room.append("out/adjustments.csv", "506,0,Confirmed.\n507,5,New.\n");
    room.report_again("");
    assert_has(&room.marks(), "506 28 graded|507 12 review");
}

#[test]
fn a_migration_that_was_killed_is_done_again() {
    let room = release("second");
    let grades = room.read("out/grades.csv");
    fs::create_dir_all(room.path("out/set-aside/migrating")).unwrap();
    fs::rename(
        room.path("out/results"),
        room.path("out/set-aside/migrating/results"),
    )
    .unwrap();
    fs::rename(
        room.path("out/marking/Ann.csv"),
        room.path("out/marking/.held-Ann.csv"),
    )
    .unwrap();
    room.report_again("");
    room.remove("out/record/facts.json");
    room.fail("report out --out out")
        .has("Put the folder `record` back");
    let [done, moving] = ["format-1", "migrating"].map(|it| room.path("out/set-aside").join(it));
    fs::rename(done, moving).unwrap();
    room.report_again("");
    assert_eq!(room.read("out/grades.csv"), grades);
}

#[test]
fn a_joined_folder_keeps_its_decisions_beside_the_results_of_its_parts() {
    let room = release("second");
    let grades = room.read("out/grades.csv");
    fs::create_dir(room.path("part")).unwrap();
    for name in ["results", "added", ".teams.json"] {
        fs::rename(
            room.path(&format!("out/{name}")),
            room.path(&format!("part/{name}")),
        )
        .unwrap();
    }
    room.run("report part --out out");
    assert_eq!(room.read("out/grades.csv"), grades);
}

/// The first release's result for `code(2)`. It has a doubt about the file, and no copy of the code.
fn first_release_result() -> Value {
    let reasons = [
        "In words that have changed since.",
        "coin.rs:1 uses `unsafe`.",
    ];
    let hash = text::fingerprint(["coin", &code(2), reasons[0]]);
    (result("ada", "ada", 2)
        .with("assignment", "first")
        .with("exercises/0/name", "coin"))
    .with("status", "review")
    .with("reasons", reasons)
    .with("fingerprints/submission", hash)
}

#[rstest]
#[case::the_same_work(2, "ada 21 graded")]
#[case::other_work(3, "ada 31 review")]
fn an_adjustment_finds_its_work_again_although_no_code_was_kept(
    #[case] rules: usize,
    #[case] marks: &str,
) {
    let room = Room::new("");
    room.save("out", &[first_release_result()]);
    room.adjust("ada,+1,Why");
    room.report_again("");
    assert_eq!(room.marks(), "ada 21 graded");
    room.hand_in("ada/coin.rs", rules);
    room.grade("");
    assert_eq!((room.marks(), room.ran().len()), (marks.into(), 1));
}

#[rstest]
#[case::the_same_rules("rule_3", "ada 20 graded|bo 40 graded")]
#[case::other_rules("other", "ada 20 review|bo 40 graded")]
fn a_result_without_code_stands_while_its_rules_are_the_same(
    #[case] rule: &str,
    #[case] marks: &str,
) {
    let room = Room::new("");
    room.save("out", &[first_release_result().with("status", "graded")]);
    room.edit("course/tests/visible/coin.rs", "rule_3", rule);
    room.write("bo/coin.rs", code(4));
    room.attempt(&["grade", "bo", "--one", "--out", "out"]);
    assert_eq!(room.marks(), marks);
}

#[test]
fn a_run_that_was_killed_before_the_upgrade_still_has_students_waiting() {
    let room = Room::empty();
    let results = ["a", "b", "c"].map(|id| result(id, id, 2));
    room.save(
        "out",
        &[
            results[0].clone(),
            results[1].clone(),
            results[2].clone().with("freshness", "stale"),
        ],
    );
    let waiting = (results[1]
        .clone()
        .with("status", "error")
        .with("freshness", "not_reached"))
    .with("fingerprints/submission", "newer");
    room.write(
        "out/results/.unfinished",
        json!({"format": 1, "waiting": {"b": waiting}}).to_string(),
    );
    room.report_again("");
    assert_eq!(room.marks(), "a 20 graded|b  error|c 20 review");
}

#[test]
fn adjustments_that_were_kept_elsewhere_are_not_dropped() {
    let room = Room::empty();
    room.save("out", &[result("ada", "ada", 2)]);
    let history =
        json!({"format": 1, "files": [room.path("mine.csv")], "shown": {}, "written_for": {}});
    room.write("out/.adjustments-history.json", history.to_string());
    room.fail("report out --out out")
        .has("--forget adjustments");
    room.write("mine.csv", "student,points,reason\nada,+1,Why\n");
    room.report_again("");
    assert_eq!(room.marks(), "ada 21 graded");
}

#[test]
fn report_finds_the_course_and_a_new_extension_is_checked() {
    let room = Room::new(FLAT_PENALTY);
    let late = json!({"kind": "flag", "late": true});
    let graded = first_release_result()
        .with("status", "graded")
        .with("reasons", [""; 0]);
    let graded = graded
        .with("student/system", "canvas")
        .with("student/timing", late);
    let version = text::fingerprint([
        graded["fingerprints"]["submission"].as_str().unwrap(),
        "graded",
    ]);
    room.save("out", &[graded]);
    let history = json!({"format": 1, "shown": {"ada": version}});
    room.write("out/.adjustments-history.json", history.to_string());
    room.report_again("");
    assert_eq!(room.marks(), "ada 18 graded");
    room.append(
        MANIFEST,
        "zone = 'UTC'\nextensions = { ada = '2027-03-09' }\n",
    );
    room.report_again("")
        .has("check that the extension was kept");
}
