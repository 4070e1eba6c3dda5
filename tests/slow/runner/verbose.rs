//! `--verbose`.

use pretty_assertions::assert_eq;

use crate::class::Submission;
use crate::fixture::TempCourse;

#[test]
fn each_command_is_shown_with_its_time_and_its_status() {
    let course = TempCourse::new();
    course.write_work("money/coin.rs", "not Rust");

    let quiet = course.run(&["check", "coin"]);
    let verbose = course.run(&["check", "coin", "--verbose"]);

    assert!(!quiet.expect_status(1).stderr.contains("rustc"));
    assert_eq!(verbose.expect_status(1).stdout, quiet.stdout);
    let build = verbose.stderr.lines().find(|line| line.contains("lib.rs"));
    let (time, rest) = build.unwrap().split_once(" s, ").unwrap();
    assert!(time[1..].parse::<f64>().unwrap() > 0.0);
    assert!(rest.contains(": 1] ") && rest.contains("rustc"), "{rest}");
}

#[test]
fn a_bare_check_builds_a_changed_exercise_once() {
    let course = TempCourse::new();
    let wrong = Submission::reference()
        .only(&["coin"])
        .prepend("coin", "new", "panic!();");
    wrong.write_to(&course.root.join("exercises/src"));

    let run = course.run(&["--verbose", "check"]);

    let builds = run.expect_status(1).stderr.matches("--crate-name=rules");
    assert_eq!(builds.count(), 1, "{}", run.stderr);
}
