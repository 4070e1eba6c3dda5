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
fn a_rule_that_fails_takes_no_other_with_it() {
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
fn the_rules_of_ordinary_code_are_started_together() {
    let course = TempCourse::new().solved();

    let run = course.run(&["--verbose", "check", "word"]);

    let mut commands = run.expect_status(0).stderr.lines();
    let first = commands.find(|line| line.contains("--exact")).unwrap();
    assert_eq!(first.matches("visible::word::").count(), 4, "{first}");
}

#[test]
fn tests_that_keep_state_have_a_process_for_each_rule() {
    let course = TempCourse::new();
    let rules = "static IS_READY: std::sync::OnceLock<()> = std::sync::OnceLock::new();
        #[test]
        fn gets_ready() { IS_READY.get_or_init(|| ()); }
        #[test]
        fn is_ready() { assert!(IS_READY.get().is_some()); }";
    course.append("tests/visible/word.rs", rules);

    let verdict = check(&course, Submission::reference());

    assert_eq!(verdict, (5, vec![true, true, true, true, false]));
}

/// The word `static` gives each rule a process of its own, so the two checks show the numbers both ways.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_rule_draws_the_random_numbers_that_it_would_draw_alone() {
    let course = TempCourse::new();
    let with_rand = "[dependencies]\nrand = \"0.10\"";
    course.edit("solutions/Cargo.toml", "[dependencies]", with_rand);
    let draw = r#"panic!("{}", rand::random::<u64>());"#;
    let drawing = ["vowels", "reversed", "shouted"]
        .iter()
        .fold(Submission::reference(), |work, it| {
            work.prepend("word", it, draw)
        });

    let [shared, alone] = ["", "// static"].map(|comment| {
        let work = drawing.clone().append("word", comment);
        work.write_to(&course.root.join("exercises/src"));
        course.run(&["check", "word", "--json"]).stdout
    });

    assert_eq!(shared.matches(r#""kind": "panic""#).count(), 4, "{shared}");
    assert_eq!(shared, alone);
}
