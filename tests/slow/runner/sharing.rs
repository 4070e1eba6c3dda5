//! Rules share a process only where that cannot change a verdict.

use pretty_assertions::assert_eq;

use crate::class::Submission;
use crate::fixture::TempCourse;

/// How many processes ran tests, and which rules passed.
fn check(course: &TempCourse, submission: Submission) -> (usize, Vec<bool>) {
    submission.write_to(&course.root.join("exercises/src"));
    let run = course.run(&["--verbose", "check", "word", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let rules = report["exercises"][0]["rules"].as_array().unwrap();
    let passed = rules.iter().map(|rule| rule["passed"] == true).collect();
    (run.stderr.matches("\"--exact\"").count(), passed)
}

#[test]
fn a_rule_that_fails_beside_others_is_run_alone() {
    let course = TempCourse::new();
    for slip in [
        "panic!();",
        "std::process::abort();",
        "std::process::exit(0);",
    ] {
        let wrong = Submission::reference().prepend("word", "reversed", slip);
        assert_eq!(check(&course, wrong).1, [true, false, true], "{slip}");
    }
}

#[test]
fn code_that_keeps_state_has_a_process_for_each_rule() {
    let ready = "static IS_READY: std::sync::OnceLock<()> = std::sync::OnceLock::new();";
    let needs_an_earlier_rule = Submission::reference()
        .append("word", ready)
        .prepend("word", "vowels", "IS_READY.get_or_init(|| ());")
        .prepend("word", "shouted", "IS_READY.get().unwrap();");

    let verdict = check(&TempCourse::new(), needs_an_earlier_rule);

    assert_eq!(verdict, (3, vec![true, true, false]));
}

#[test]
fn right_code_needs_one_process_for_a_file_of_rules() {
    let verdict = check(&TempCourse::new(), Submission::reference());

    assert_eq!(verdict, (1, vec![true; 3]));
}
