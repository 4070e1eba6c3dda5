//! `patience mark` as a program: in a browser, and killed.

use std::sync::mpsc;
use std::thread;

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::browser::{Browser, ENTER};
use crate::class::{Classroom, Submission};
use crate::fixture::{assert_has, write};
use crate::mark_command::MarkCommand;
use crate::marker::Marker;

const CRITERION: &str = "\n[[criterion]]\nname = 'style'\npoints = 20\nassignment = 'tools'\n\
    comments = [{ text = 'Unclear name.', costs = 1 }]\n";

fn mark(room: &Classroom, name: &str) -> MarkCommand {
    MarkCommand::start(room.course.command(&["mark", "--as", name]).arg(&room.out))
}

/// Teams 0 to 9 have three members each. All have the 30 points for tests, and team 4 ends the process.
fn graded_class() -> Classroom {
    let room = Classroom::new();
    room.course.append("course.toml", CRITERION);
    let mut sheet = String::from("Student,ID,SIS Login ID,Lab (1)\nPoints Possible,,,50.00\n");
    let mut groups = String::from("student,team\n");
    let work = Submission::second(&["word", "counter"]);
    for number in 0..30 {
        let (id, team) = (500 + number, number / 3);
        let name = if number == 7 {
            "Zoë Ørsted"
        } else {
            "Student"
        };
        sheet += &format!("\"Sample {number:02}, {name}\",{id},s{id},\n");
        groups += &format!("{id},T{team}\n");
        let last = if team == 4 {
            "pub fn leave() { std::process::exit(0) }\n"
        } else {
            ""
        };
        if number % 3 == 0 {
            room.hand_in(&id.to_string(), &work.clone().append("word", last));
        }
    }
    write(&room.course.root.join("sheet.csv"), sheet);
    write(&room.course.root.join("groups.csv"), groups);
    let flags = "--assignment tools --markers A,B --gradebook sheet.csv --groups groups.csv";
    room.grade(&Vec::from_iter(flags.split(' ')))
        .expect_status(0);
    room
}

fn finish(browser: &Browser, command: &mut MarkCommand) {
    browser.expect("#queue", "Nothing waits for you.");
    browser.press(ENTER);
    browser.expect("body", "All is saved.");
    assert!(command.child.wait().unwrap().success());
}

#[test]
fn two_markers_take_a_class_in_teams_from_grade_to_a_filled_gradebook() {
    let room = graded_class();
    let (mut first, mut second) = (mark(&room, "A"), mark(&room, "B"));
    let browser = Browser::start();

    // A uses the keyboard alone, and starts at the line that holds a mark.
    browser.go(&first.address);
    browser.expect("h1", "Team T4");
    let line = "document.querySelector(':target').closest('aside').previousElementSibling";
    assert_has(&browser.value(&format!("{line}.innerText")), "exit");
    let top: f64 = browser
        .value(&format!("{line}.getBoundingClientRect().top / innerHeight"))
        .parse()
        .unwrap();
    assert!((0.0..1.0).contains(&top), "{top}");
    browser.press(&format!("s\tIt is never called.{ENTER}"));
    browser.expect("#status", "Saved. Decided");
    browser.press("jcToo long.\t2");
    // What is half written outlasts a reload.
    browser.post("/refresh", json!({}));
    browser.expect("#comment", "Save");
    browser.press(ENTER);
    browser.expect(".listing aside.comment", "Too long.");
    browser.press("d");
    for team in [6, 8, 0, 2] {
        browser.expect("h1", &format!("Team T{team}"));
        browser.press("j1");
        browser.expect("#status", "Saved. Gave “Unclear name.”");
        browser.press("d");
    }
    finish(&browser, &mut first);

    // B uses the mouse, and A's comment.
    browser.go(&second.address);
    browser.expect("h1", "Team T1");
    browser.click("#file1 p.own");
    browser.press(&format!("<b>Neat</b>.{ENTER}"));
    browser.expect(".listing aside.comment", "<b>Neat</b>.");
    browser.click("#give-2");
    browser.expect("#status", "Saved. Gave “Too long.”");
    browser.click("#reword-2");
    browser.press(&format!("\t5{ENTER}"));
    browser.expect("#status", "for everyone");
    browser.click("#done");
    browser.expect("h1", "Team T3");
    browser.click("#mark-1");
    browser.press("12");
    browser.click("#done");
    for team in [5, 7, 9] {
        browser.expect("h1", &format!("Team T{team}"));
        browser.click("#done");
    }
    finish(&browser, &mut second);

    let book = room.read("gradebook.csv");
    let booked = Vec::from_iter(
        book.lines()
            .skip(2)
            .map(|row| row.rsplit(',').next().unwrap()),
    );
    let by_team = [49, 45, 49, 42, 45, 50, 49, 50, 49, 50];
    assert_eq!(
        booked,
        by_team
            .map(|it| [(); 3].map(|()| format!("{it}.00")))
            .concat()
    );
    assert_has(&room.read("feedback/504.txt"), "<b>Neat</b>.");

    // The static page finds a student by their real name, and Back comes to them again.
    browser.go(&format!(
        "file://{}",
        room.out.join("report.html").display()
    ));
    browser.click("#find");
    browser.press("orsted zoe");
    browser.expect("#found", "1 of 30");
    browser.click("#row-507 a.code");
    browser.expect(".summary", "Mark: 49 of 50");
    browser.post("/back", json!({}));
    browser.expect("#found", "1 of 30");
}

#[test]
fn a_kill_in_the_middle_of_saving_loses_nothing_that_was_confirmed() {
    let room = Classroom::new();
    room.hand_in("ann", &Submission::second(&["word"]));
    room.grade(&["--assignment", "tools"]).expect_status(0);
    let mut confirmed = Vec::new();
    for round in 1..=4 {
        let command = mark(&room, "A");
        let page = Marker::at(&command.address).open("ann");
        let (sender, saved) = mpsc::channel();
        // One save follows another with no pause, so that the kill meets one.
        let saver = thread::spawn(move || {
            for number in 0.. {
                let reason = format!("Reason {round}-{number}.");
                match page.send(json!({"action": "comment", "text": reason})) {
                    Ok(reply) if reply.status == 200 => sender.send(reason).unwrap(),
                    _ => break,
                }
            }
        });
        confirmed.extend(saved.iter().take(round));
        drop(command);
        saver.join().unwrap();
        confirmed.extend(saved);
        // They build on the same page, so they are versions, of which one has to be chosen.
        let command = mark(&room, "A");
        let page = Marker::at(&command.address).open("ann");
        assert!(confirmed.len() >= round);
        confirmed
            .drain(..)
            .for_each(|it| assert_has(&page.html, &it));
        page.save(json!({"action": "clear"}));
    }
}
