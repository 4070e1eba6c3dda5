//! Loops, floods and slow code cost exactly the rules that they fail, however the class is run.

use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::class::{Classroom, Submission};

const LOOP: &str = "loop {}";
const SLEEP_FOR_EVER: &str = "std::thread::sleep(std::time::Duration::MAX);";
const FLOOD: &str = r#"loop { println!("{}", "x".repeat(1000)); }"#;
const LOOP_WHEN_HIDDEN: &str = r#"while word == "queue" {}"#;

// A test calls a function at most three times, so these take up to half of the limit of 0.5 s. They
// go by the clock, so a busy machine cannot make them use more of it.
const SLOW_ASLEEP: &str = "std::thread::sleep(std::time::Duration::from_millis(80));";
const SLOW_AT_WORK: &str =
    "let start = std::time::Instant::now(); while start.elapsed().as_millis() < 80 {}";

/// Each student, the code at the start of `vowels`, `reversed` and `shouted`, and the mark.
///
/// `vowels` has a visible rule and a hidden one, and the other two a visible one. Each is worth 5.
const CLASS: [(&str, [&str; 3], &str); 7] = [
    (
        "slow",
        [SLOW_AT_WORK, SLOW_ASLEEP, SLOW_AT_WORK],
        "20 graded",
    ),
    (
        "loops_first",
        [LOOP, SLOW_AT_WORK, SLOW_ASLEEP],
        "10 graded",
    ),
    ("loops_last", [SLOW_ASLEEP, SLOW_AT_WORK, LOOP], "15 graded"),
    ("floods", [SLOW_ASLEEP, FLOOD, SLOW_AT_WORK], "15 graded"),
    (
        "one_rule_is_right",
        [SLEEP_FOR_EVER, FLOOD, SLOW_ASLEEP],
        "5 graded",
    ),
    ("no_rule_ends", [SLEEP_FOR_EVER, LOOP, FLOOD], "0 graded"),
    // No test that this student could run shows the loop.
    ("loops_when_hidden", [LOOP_WHEN_HIDDEN, "", ""], "15 review"),
];

#[derive(PartialEq)]
enum RuleOrder {
    AsWritten,
    Reversed,
}

#[rstest]
#[case::one_job("1", RuleOrder::AsWritten)]
#[case::four_jobs_and_the_rules_reversed("4", RuleOrder::Reversed)]
fn a_class_with_loops_floods_and_slow_code_gets_exact_marks(
    #[case] jobs: &str,
    #[case] order: RuleOrder,
) {
    let room = Classroom::new();
    if order == RuleOrder::Reversed {
        let path = "tests/visible/word.rs";
        let source = room.course.read(path);
        let mut parts: Vec<&str> = source.split("\n\n").collect();
        // The imports stay first.
        parts[1..].reverse();
        room.course.write(path, parts.join("\n\n"));
    }
    for (student, [vowels, reversed, shouted], _) in CLASS {
        let work = Submission::second(&["word"])
            .prepend("word", "vowels", vowels)
            .prepend("word", "reversed", reversed)
            .prepend("word", "shouted", shouted);
        room.hand_in(student, &work);
    }

    room.grade(&["--assignment", "tools", "--jobs", jobs])
        .expect_status(0);

    let first_rule = match order {
        RuleOrder::AsWritten => "vowels_are_counted",
        RuleOrder::Reversed => "a_shout_is_in_capitals",
    };
    assert_eq!(
        room.result("slow")["exercises"][0]["rules"][0]["name"],
        first_rule
    );
    assert_eq!(
        CLASS.map(|(student, ..)| (student, room.mark(student))),
        CLASS.map(|(student, _, mark)| (student, mark.to_string()))
    );
}
