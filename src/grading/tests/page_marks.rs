//! Marks, comments and decisions from the marking page.

use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};

use super::desk::Desk;
use super::room::{FLAT_PENALTY, MANIFEST, Room, STYLE, assert_has, assert_lacks};
use super::script::code;

const LISTED: &str = "comments = [{ text = 'Unclear name.', costs = 1.5 }, { text = 'Neat.' }]\n";

/// Students 1, 2 and 3 have two lines, and 20 of the 40 points for tests.
fn class(flags: &str) -> Room {
    let room = Room::new(&format!("{STYLE}{LISTED}"));
    for student in 1..=3 {
        room.write(
            &format!("class/{student}/coin.rs"),
            code(2) + "// The end.\n",
        );
    }
    room.grade(flags);
    room
}

fn comment(text: &str, costs: &str) -> Value {
    json!({"action": "comment", "text": text, "criterion": "style", "costs": costs, "share": "on", "file": "1", "line": "1"})
}

fn reword(desk: &Desk, student: &str, key: usize, text: &str, costs: &str) {
    let (page, mut fields) = (desk.open(student), comment(text, costs));
    fields["shared"] = json!(page.values("data-shared=\"")[key - 1]);
    // The first `data-replaces` belongs to the desk itself, so the comments' start at index 1.
    fields["replaces_wording"] = json!(page.values(" data-replaces=\"")[key]);
    page.save(fields);
}

fn copy(room: &Room, from: &str, to: &str) {
    for (path, content) in room.contents(from) {
        room.write(&format!("{to}/{}", path.display()), content);
    }
}

fn edit_file(room: &Room) -> String {
    let name = room.contents("out/edits").into_keys().next().unwrap();
    format!("out/edits/{}", name.display())
}

#[test]
fn comments_give_the_mark_and_every_report_is_current_when_the_marker_leaves() {
    let room = class("");
    room.canvas("1 2 3");
    room.report_again("--gradebook sheet.csv");
    let desk = Desk::of(&room, "A");
    // A shared comment that is given on two lines costs points once.
    let page = desk
        .open("1")
        .give(1, 1)
        .give(1, 2)
        .save(comment("Too long.", "-2"))
        .done();
    assert_has(&page.html, "Mark: 26.5 of 50");
    desk.open("2").give(3, 2).type_mark("style", "9,5").done();
    desk.open("3").give(3, 1);
    assert_has(&desk.leave(), "3 submissions: 2 graded, 1 unmarked.");
    assert_eq!(room.marks(), "1 26.5 graded|2 29.5 graded|3  unmarked");
    assert_eq!(room.booked(), "1 53.00|2 59.00");
    let letter = room.read("out/feedback/1.txt");
    assert_has(&letter, "  2 | // The end.\n  Unclear name.");
    assert_has(&letter, "Too long.");
    assert_has(&room.read("out/code/1.html"), "Too long.");
    assert_lacks(&room.read("out/code/1.html"), "<form");
}

#[test]
fn a_shared_comment_changes_for_everyone_who_has_it() {
    let room = class("");
    let (first, second) = (Desk::of(&room, "A"), Desk::of(&room, "B"));
    first.open("1").save(comment("Too long.", "2")).done();
    second.open("2").give(3, 2).give(1, 1).done();
    second.open("3").done();
    reword(&second, "3", 3, "Split this up.", "4");
    assert_has(&first.open("1").html, "Mark: 26 of 50");
    first.leave();
    second.leave();
    assert_eq!(room.marks(), "1 26 graded|2 24.5 graded|3 30 graded");
    assert_has(&room.read("out/feedback/1.txt"), "Split this up.");

    room.edit(MANIFEST, "costs = 1.5", "costs = 7");
    room.report_again("");
    assert_eq!(room.marks(), "1 26 graded|2 20 graded|3 30 graded");
}

#[test]
fn each_change_can_be_undone_after_a_new_start() {
    let room = class("");
    let desk = Desk::of(&room, "A");
    desk.open("1").give(1, 1).done().decide("add", "3", "Kind.");
    desk.leave();
    for (change, left) in [("Kind.", "1 28.5 graded"), ("Done", "1  unmarked")] {
        let desk = Desk::of(&room, "B");
        assert_has(&desk.open("1").undo(change).html, "<small>A, ");
        desk.leave();
        assert_has(&room.marks(), left);
    }
}

#[rstest]
#[case(json!({"action": "type", "criterion": "style", "mark": "11"}), "from 0 to 10")]
#[case(json!({"action": "type", "criterion": "style", "mark": "good"}), "from 0 to 10")]
#[case(json!({"action": "type", "criterion": "other", "mark": "1"}), "no such criterion")]
#[case(comment(" ", ""), "in words")]
#[case(comment("Bad.", "NaN"), "from 0 to 10")]
#[case(json!({"action": "comment", "text": "Where?", "file": "1", "line": "3"}), "no such line")]
#[case(json!({"action": "remove", "index": "0"}), "no such comment")]
#[case(json!({"action": "adjust", "how": "set", "amount": "51", "reason": "Why."}), "out of 50")]
#[case(json!({"action": "adjust", "how": "late", "amount": "1.5", "reason": "Why."}), "Days are whole")]
#[case(json!({"action": "adjust", "how": "add", "amount": "1"}), "in words")]
fn what_is_not_understood_is_not_saved(#[case] fields: Value, #[case] why: &str) {
    let room = class("");
    assert_has(&Desk::of(&room, "A").open("1").refuse(fields), why);
    assert!(!room.has("out/edits"));
}

#[test]
fn the_queue_has_a_markers_held_marks_and_then_their_unmarked_students() {
    let room = class("--markers A,B");
    room.write(
        "class/3/coin.rs",
        code(2) + "fn leave() { std::process::exit(0) }\n",
    );
    room.grade("");
    let (desk, other) = (Desk::of(&room, "a"), Desk::of(&room, "B"));
    assert_eq!(other.get("").location, "code/2.html");
    let first = desk.get("").location;
    let (held, anchor) = (
        desk.load(&first),
        first.split_once("code/3.html#").unwrap().1,
    );
    let above = held.html.split_once(&format!("id=\"{anchor}\"")).unwrap().0;
    assert_has(above.rsplit("<p data-n=").next().unwrap(), "exit");
    assert_eq!(
        held.done()
            .decide("accept", "", "It is never called.")
            .next(),
        "code/1.html"
    );
    assert_eq!(desk.open("1").done().next(), "report.html");
    desk.leave();
    assert_eq!(room.marks(), "1 30 graded|2  unmarked|3 30 graded");
}

#[test]
fn decisions_reach_a_team_or_one_member() {
    let room = Room::new(FLAT_PENALTY).with_class(&["1/coin.rs", "3/coin.rs"]);
    room.write("groups.csv", "student,team\n1,Stoat\n2,Stoat\n");
    room.grade("--groups groups.csv");
    let desk = Desk::of(&room, "A");
    let team = desk.load(desk.load("report.html").values("class=\"code\" href=\"")[0]);
    let own = json!({"action": "adjust", "how": "add", "amount": "-5", "reason": "Only you.", "member": "2"});
    team.decide("late", "1", "A day late.").save(own);
    desk.open("3").decide("set", "12", "By hand.");
    desk.leave();
    assert_eq!(room.marks(), "1 36 graded|2 31 graded|3 12 graded");
    assert_lacks(&room.read("out/feedback/1.txt"), "Only you.");
}

#[test]
fn two_people_who_disagree_hold_the_mark_until_one_version_is_chosen() {
    let room = class("");
    let (first, second) = (Desk::of(&room, "A"), Desk::of(&room, "B"));
    let stale = second.open("1");
    first.open("1").type_mark("style", "3").done();
    let both = stale.type_mark("style", "8");
    assert_has(
        &both.refuse(json!({"action": "done"})),
        "Choose one version",
    );
    assert_has(&first.leave(), "A and B");
    assert_has(&room.marks(), "1  unmarked");
    both.save(json!({"action": "keep", "edit": both.values("name=\"edit\" value=\"")[0]}));
    second.leave();
    assert_has(&room.marks(), "1 23 graded");
}

#[test]
fn copies_are_merged_and_what_differs_between_them_is_held() {
    let room = class("");
    let desk = Desk::of(&room, "A");
    desk.open("3").give(1, 1).done();
    desk.leave();
    for (folder, student, costs) in [("a", "1", "2"), ("b", "2", "3")] {
        copy(&room, "out", folder);
        let desk = Desk::start(&room, folder, folder, false).unwrap();
        desk.open(student).type_mark("style", costs).done();
        desk.open("1").decide("add", "1", "Early.");
        reword(&desk, student, 1, "Unclear name.", costs);
        desk.leave();
    }
    let said = room.run("report a b --out all");
    said.has("a and b");
    assert!(room.contents("all").contains_key(Path::new("feedback.zip")));
    let marks = || room.table("all/grades.csv", &[0, 4]).join("|");
    assert_eq!(marks(), "1 review|2 graded|3 review");

    room.remove("a");
    room.remove("b");
    let desk = Desk::start(&room, "all", "A", false).unwrap();
    reword(&desk, "3", 1, "Unclear name.", "4");
    desk.open("1").undo("Early.");
    desk.leave();
    assert_eq!(
        room.table("all/grades.csv", &[2, 4]).join("|"),
        "23 graded|23 graded|26 graded"
    );
}

#[test]
fn a_sheet_and_the_page_must_agree() {
    let room = class("");
    room.write(
        "out/marking/instructor.csv",
        "student,style,comment\n1,7,\n2,7,\n3,7,From the sheet.\n",
    );
    let desk = Desk::of(&room, "instructor");
    desk.open("1").type_mark("style", "7").done();
    desk.open("2").type_mark("style", "6").done();
    desk.open("3").give(2, 1);
    assert_has(&desk.leave(), "These marks differ");
    assert_eq!(room.marks(), "1 27 graded|2  unmarked|3 27 graded");
    let letter = room.read("out/feedback/3.txt");
    assert_has(&letter, "From the sheet.");
    assert_has(&letter, "Neat.");
}

#[test]
fn a_grade_meanwhile_loses_nothing_and_marks_do_not_pass_to_other_work() {
    let room = class("");
    let desk = Desk::of(&room, "A");
    desk.open("1").give(1, 1).done();
    desk.open("2").give(1, 1).done();
    let stale = desk.open("3");
    room.hand_in("2/coin.rs", 4);
    room.hand_in("3/coin.rs", 4);
    room.grade("");
    let decision = json!({"action": "adjust", "how": "set", "amount": "1", "reason": "Poor."});
    assert_has(&stale.refuse(decision), "has just changed");
    stale.done();
    assert_has(&desk.open("2").html, "Unclear name.");
    assert_has(&desk.leave(), "Needs a look (2)");
    assert_eq!(room.marks(), "1 28.5 graded|2  unmarked|3  unmarked");

    let desk = Desk::of(&room, "A");
    desk.open("2")
        .save(json!({"action": "remove", "index": "0"}))
        .done();
    desk.leave();
    assert_has(&room.marks(), "2 50 graded");
}

#[test]
fn half_a_line_is_passed_over_but_a_damaged_or_lost_file_is_named() {
    let room = class("");
    let desk = Desk::of(&room, "A");
    desk.open("1").give(1, 1).done();
    desk.leave();
    let file = edit_file(&room);
    let whole = room.read(&file);
    room.append(&file, &whole[..40]);
    room.report_again("");
    assert_has(&room.marks(), "1 28.5 graded");

    room.append(&file, "\n");
    room.fail("report out --out out").has(".jsonl:3 is damaged");
    room.write(&file, whole.replace("\"format\":1", "\"format\":2"));
    room.fail("report out --out out").has("format 2");
    fs::remove_file(room.path(&file)).unwrap();
    room.fail("report out --out out").has("is gone");
    room.write(&file, whole);
    room.report_again("");
    assert_has(&room.marks(), "1 28.5 graded");
}
