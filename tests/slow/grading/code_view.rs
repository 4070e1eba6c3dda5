//! The pages on which staff read the students' code.

use std::fs;

use crate::class::{Classroom, Submission};
use crate::fixture::{assert_has, assert_lacks, contents, write};

const TOOLS: [&str; 2] = ["--assignment", "tools"];
const CRITERION: &str = "\n[[criterion]]\nname = \"style\"\npoints = 5\nassignment = \"tools\"\n";
const UNTIDY: &str = "#[allow(warnings, clippy::all)] #[deny(clippy::pedantic)]\n\
    pub fn untidy() -> u8 { return 1; }\r\n\
    // </script><img onerror=x> \u{1b}\u{200b}\n";

fn grade(room: &Classroom, options: &[&str]) {
    room.grade(&[&TOOLS, options].concat()).expect_status(0);
}

/// The notes under the first line of code that has `text`.
#[track_caller]
fn notes_at<'a>(page: &'a str, text: &str) -> &'a str {
    let has_text = |row: &&str| row.split_once("</p>").unwrap().0.contains(text);
    let row = page.split("<p data-n=").skip(1).find(has_text);
    row.unwrap().split_once("</p>").unwrap().1
}

#[test]
fn failures_errors_findings_and_comments_stand_at_their_lines() {
    let room = Classroom::new();
    let work = Submission::second(&["word", "counter"])
        .prepend(
            "word",
            "reversed",
            "if word.len() < 99 { panic!(\"<u>\"); }",
        )
        .append("word", UNTIDY)
        .append("counter", "\nconst WRONG: u8 = \"<s>\";\n");
    room.hand_in("ann", &work);
    grade(&room, &[]);
    let page = room.read("code/ann.html");
    assert_has(&room.read("report.html"), "href=\"code&#x2f;ann.html\"");
    assert_has(notes_at(&page, "panic!"), "Your code panicked: &lt;u&gt;");
    assert_has(notes_at(&page, "WRONG"), "error[E0308]");
    let as_text = "&lt;/script&gt;&lt;img onerror=x&gt; <mark>\\u{1b}</mark><mark>\\u{200b}</mark>";
    assert_has(
        &page,
        &format!(" class=own><i class=c>// {as_text}</i></p>"),
    );
    assert_has(&page, "<del>    todo!(");
    assert_has(&page, "Clippy was not run.");
    for markup in ["<script", "<img", "<u>", "<s>"] {
        assert_lacks(&page, markup);
    }

    let mut before = room.result("ann");
    room.grade(&[&TOOLS[..], &["--clippy"]].concat())
        .expect_text("Unchanged, and not run again: 1 of 1.");
    before["clippy"] = room.result("ann")["clippy"].clone();
    assert_eq!(room.result("ann"), before);
    let page = room.read("code/ann.html");
    assert_has(notes_at(&page, "untidy"), "needless_return");
    assert_has(&page, "Clippy did not check this file.");
    assert_lacks(&room.read("feedback/ann.txt"), "needless_return");

    // Criteria bring clippy with them, and a marker goes through their own sheet.
    before.as_object_mut().unwrap().remove("clippy");
    write(&room.out.join("results/ann.json"), before.to_string());
    room.course.append("course.toml", CRITERION);
    grade(&room, &[]);
    assert_has(&room.read("code/ann.html"), "needless_return");
    room.hand_in("bob", &work);
    room.hand_in("cy", &work);
    grade(&room, &[]);
    let line = work.0["tools/word.rs"].lines().count() - 1;
    let rows = format!("student,style,comment\nann,4,word.rs:{line} <b>Why?\ncy,,\n");
    write(&room.out.join("marking/instructor.csv"), rows);
    write(
        &room.out.join("marking/B.csv"),
        "student,style,comment\nbob,,\n",
    );
    let out = room.out.to_str().unwrap();
    room.course
        .run(&["report", out, "--out", out])
        .expect_status(0);
    let page = room.read("code/ann.html");
    assert_has(notes_at(&page, "untidy"), "<b>Comment</b> &lt;b&gt;Why?");
    assert_has(&page, "href=\"cy.html\" title=\"cy\" accesskey=\"n\"");
    assert_has(&page, "href=\"bob.html\" title=\"bob\">Next");
}

#[test]
fn pages_follow_the_results_and_are_made_only_when_those_change() {
    let room = Classroom::new();
    let huge = format!("/* {}\n{}\"", "(".repeat(900_000), "x\n".repeat(6000));
    let work = Submission::second(&["word"]).append("word", &huge);
    let odd = if cfg!(windows) {
        "..Zoë"
    } else {
        "..<Zoë>\""
    };
    room.hand_in("ann", &work);
    room.hand_in(&format!("0{odd}"), &work);
    grade(&room, &[]);
    let (out, joined) = (room.out.to_str().unwrap(), room.out.join("joined"));
    let report = || {
        let run = room
            .course
            .run(&["report", out, "--out", joined.to_str().unwrap()]);
        run.expect_status(0);
        contents(&joined.join("code"))
    };
    let pages = report();
    assert_eq!(pages.len(), 3);
    let page = &pages["ann.html"];
    assert_has(page, &"(".repeat(900_000));
    assert_has(page, "x\nx\n\"</pre>");
    assert_has(page, "not handed in");
    assert_has(page, pages.keys().next().unwrap());
    assert_lacks(page, "<Zo");

    let kept = format!("{page}kept");
    write(&joined.join("code/ann.html"), &kept);
    write(&joined.join("code/mine.html"), "<!doctype html>");
    assert!(report()["ann.html"] == kept);

    fs::remove_dir_all(room.class.join(format!("0{odd}"))).unwrap();
    grade(&room, &[]);
    // As in a folder of the first release.
    let (sources, away) = (room.out.join("results/sources"), room.out.join("away"));
    fs::rename(&sources, &away).unwrap();
    fs::remove_dir_all(joined.join("results/sources")).unwrap();
    let pages = report();
    assert!(pages.keys().eq(["ann.html", "code.css", "mine.html"]));
    assert_has(&pages["ann.html"], "Run `patience grade` on the download");
    fs::rename(away, sources).unwrap();
    assert_has(&report()["ann.html"], "<p data-n=1");
}
