//! Each release's courses and classes, compiled by today's program.

use pretty_assertions::assert_eq;
use rstest::rstest;
use std::fs;

use crate::author::init::new_course;
use crate::fixture::copy;
use crate::release::Release;

#[test]
fn update_takes_a_handout_to_the_current_course() {
    let release = Release::unpack("first");
    let work = "handout/exercises/src/clear_cell/game_model.rs";
    let before = release.read(work);
    let current = release.path("current").display().to_string();
    // `handout` notes each handout in its course, so it must not run in the project itself.
    new_course().run(&["handout", &current]).expect_status(0);

    release.run("handout", "update ../current").expect_status(0);

    assert_eq!(release.read(work), before);
    assert_eq!(
        release.read("handout/course.toml"),
        release.read("current/course.toml")
    );
    let check = release.run("handout", "check card");
    check.expect_status(1).expect_text("Not written yet");
    // The hints for the failing function come first, and then the file's go on where they were.
    let mut hints = (0..5).map(|_| release.run("handout", "hint game_model"));
    let hint = hints.find(|it| it.expect_status(0).stdout.contains("for game_model"));
    hint.unwrap().expect_text("Hint 2 of 3 for game_model");
}

#[rstest]
fn a_course_still_verifies(#[values("first", "second")] name: &str) {
    Release::unpack(name)
        .run("course", "verify")
        .expect_status(0);
}

#[test]
fn a_course_and_a_handout_still_replay() {
    let release = Release::unpack("first");
    fs::write(
        release.path("game"),
        "clear-cell board RR/.G\nclick 0 0\nshow",
    )
    .unwrap();
    let in_course = release.run("course", "replay ../game --code solutions");
    in_course.expect_status(0).expect_text("Score: 2");

    let finished = release.path("course/solutions/src");
    copy(&finished, &release.path("handout/exercises/src"));
    let in_handout = release.run("handout", "replay ../game");
    assert_eq!(in_handout.expect_status(0).stdout, in_course.stdout);
}

#[cfg(target_os = "linux")]
#[test]
fn grading_again_keeps_every_mark_and_adjustment() {
    let release = Release::unpack("first");
    let before = release.read("marks/grades.csv");
    let options = "--course course --out marks --assignment clear-cell";

    let grade = release.run("", &format!("grade class {options}"));

    grade.expect_status(0);
    assert_eq!(release.read("marks/grades.csv"), before);
    // This student fails the comparison with the reference, which needs the built-in driver.
    assert!(
        release
            .read("marks/results/502.json")
            .contains("\"differs\"")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn adding_one_submission_keeps_the_earlier_results() {
    let release = Release::unpack("first");
    let before = release.read("marks/grades.csv");
    copy(
        &release.path("handout/exercises"),
        &release.path("sample-late"),
    );
    let options = "--course course --out marks --assignment clear-cell";

    let grade = release.run("", &format!("grade sample-late --one {options}"));

    grade.expect_status(0);
    let after = release.read("marks/grades.csv");
    assert!(after.starts_with(&before), "{after}");
    assert_eq!(after.lines().count(), before.lines().count() + 1);
}
