//! `patience check`.

use std::collections::BTreeSet;
use std::fs;

use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::class::Submission;
use crate::fixture::{Run, TempCourse, processes_in};

const COIN: &str = "exercises/src/money/coin.rs";
const COMPARISON: &str = "self.cents < other.cents";

fn course_with(submission: &Submission) -> TempCourse {
    let course = TempCourse::new();
    submission.write_to(&course.root.join("exercises/src"));
    course
}

fn coin() -> Submission {
    Submission::reference().only(&["coin"])
}

/// Fails the test of `counter` that compares with a snapshot.
fn wrong_printout() -> Submission {
    Submission::reference().edit("counter", "self.steps.pop()", "self.steps.last().copied()")
}

/// The first line of a file that has `code`, as in `path:12`.
fn location_of(course: &TempCourse, path: &str, code: &str) -> String {
    let index = course
        .read(path)
        .lines()
        .position(|line| line.contains(code));
    format!("{path}:{}", index.unwrap() + 1)
}

#[test]
fn the_stubs_name_the_first_thing_to_write() {
    let course = TempCourse::new();
    let todo = location_of(&course, COIN, "todo!(\"check");
    course
        .run(&[])
        .expect_status(1)
        .expect_text("Not written yet: check that a coin of 1 exists")
        .expect_text(&format!("Write it at {todo}"))
        .expect_no_text("panic");
}

#[test]
fn the_reference_passes_until_a_file_is_broken() {
    let course = TempCourse::new().solved();
    course
        .run(&["check", "--all"])
        .expect_status(0)
        .expect_text("100 of 100 points");
    course.edit("exercises/src/tools/word.rs", ".rev()", "");
    course
        .run(&["check"])
        .expect_status(1)
        .expect_text("✗ word");
}

#[test]
fn a_wrong_value_shows_both_values_the_line_the_mistake_and_what_was_printed() {
    let wrong = coin().edit("coin", COMPARISON, "self.cents > other.cents");
    let course = course_with(&wrong.prepend("coin", "is_less", r#"println!("\x1b[31mhello");"#));
    let function = location_of(&course, COIN, "fn is_less");
    course
        .run(&["check"])
        .expect_status(1)
        .expect_text("5c.is_less(10c)\n  Expected: true\n  Actual:   false\n")
        .expect_text(&format!("Look at `is_less` ({function})"))
        .expect_text("Likely mistake: The comparison is the wrong way round")
        .expect_text("Your code printed:\n  \\u{1b}[31mhello\n");
}

#[test]
fn much_printing_fails_nothing() {
    let printing = r#"for n in 0..500 { println!("{n}"); dbg!(n); }"#;
    let course = course_with(&coin().prepend("coin", "label", printing));
    course.edit("course.toml", "test_seconds = 0.5", "test_seconds = 600");
    course.run(&["check", "coin"]).expect_status(0);
}

/// Only the cases about time have a limit on it that they can reach, so no two limits race.
#[rstest]
#[case::endless_loop("loop {}", 0.5, "ran out of time")]
#[case::endless_sleep(
    "std::thread::sleep(std::time::Duration::MAX);",
    0.5,
    "ran out of time"
)]
#[case::many_lines_before_a_time_out(
    r#"print!("{}", "x\n".repeat(11_000)); loop {}"#,
    0.5,
    "printed too much"
)]
#[case::endless_printing(r#"loop { println!("x"); }"#, 600.0, "printed too much")]
#[case::one_endless_line(
    r#"loop { eprint!("{}", " ".repeat(1000)); }"#,
    600.0,
    "printed too much"
)]
#[case::exit("std::process::exit(0);", 600.0, "exited the program (status 0)")]
#[case::forged_pass(
    r#"println!("\tpass\ntest result: ok. 6 passed"); std::process::exit(0);"#,
    600.0,
    "exited the program"
)]
#[case::recursion("let _ = Coin::new(cents);", 600.0, "overflowed the stack")]
#[case::abort("std::process::abort();", 600.0, "crashed the program")]
#[case::underflow("let _ = cents - 99;", 600.0, "cannot go below 0")]
#[cfg_attr(
    target_os = "linux",
    case::memory(
        "let mut all = Vec::new(); loop { all.push(vec![0u8; 1 << 24]); }",
        600.0,
        "ran out of memory"
    )
)]
fn a_runaway_is_named_and_leaves_no_process(
    #[case] code: &str,
    #[case] seconds: f64,
    #[case] cause: &str,
) {
    let course = course_with(&coin().prepend("coin", "new", code));
    course.edit(
        "course.toml",
        "test_seconds = 0.5",
        &format!("test_seconds = {seconds}"),
    );
    let run = course.run(&["check"]);
    run.expect_status(1).expect_text(cause).expect_text(COIN);
    assert!(run.stdout.len() < 6000, "{} bytes", run.stdout.len());
    // A test in watch.rs shows that `processes_in` does find a test that is running.
    assert_eq!(processes_in(&course.root), [""; 0]);
}

#[test]
fn a_compiler_error_is_shown_and_blocks_only_what_needs_the_file() {
    let course = course_with(&Submission::reference().append("coin", "fn slip() -> u8 { true }"));
    course
        .run(&["check", "coin"])
        .expect_status(1)
        .expect_text("error[E0308]: mismatched types")
        .expect_text(&format!("--> {}", location_of(&course, COIN, "fn slip")))
        .expect_no_text("\x1b");
    course
        .run(&["check", "purse"])
        .expect_status(1)
        .expect_text("purse needs coin.rs");
    course
        .run(&["check", "--all"])
        .expect_status(1)
        .expect_text("30 of 100 points");
}

#[test]
fn a_missing_import_is_named_before_the_compilers_long_message() {
    let needs_a_trait = r#"let _ = String::new().write_str("c");"#;
    course_with(&coin().prepend("coin", "label", needs_a_trait))
        .run(&["check"])
        .expect_status(1)
        .expect_text("try `use std::fmt::Write;` at the top");
}

#[test]
fn a_hidden_test_that_does_not_compile_leaves_the_progress_alone() {
    let course = TempCourse::new();
    course.append(
        "tests/hidden/word.rs",
        "\n/// A word need not be a literal.\n#[test]\nfn any_word_will_do() {\n    \
         subject::tools::word::shouted(&String::new());\n}\n",
    );
    course.solve("tools/word.rs");
    course.edit(
        "exercises/src/tools/word.rs",
        "shouted(word: &str)",
        "shouted(word: &'static str)",
    );
    course.run(&["check", "word", "--hidden"]).expect_status(1);
    course.run(&["list"]).expect_text("✓ word");
}

#[test]
fn a_changed_signature_is_explained() {
    course_with(&coin().edit("coin", "pub fn is_less", "pub fn is_smaller"))
        .run(&["check"])
        .expect_status(1)
        .expect_text("need something that your file lacks")
        .expect_text("no method named `is_less`");
}

#[test]
fn a_failure_that_comes_from_an_earlier_exercise_says_so() {
    course_with(&Submission::reference().only(&["purse"]))
        .run(&["check", "purse"])
        .expect_status(1)
        .expect_text("This comes from the earlier exercise `coin`")
        .expect_no_text("Likely mistake");
}

#[test]
fn no_setting_makes_a_wrong_printout_pass_or_rewrites_its_snapshot() {
    let course = course_with(&wrong_printout());
    let snapshots = || -> BTreeSet<Vec<u8>> {
        let files = fs::read_dir(course.root.join("tests/visible/snapshots")).unwrap();
        files
            .map(|file| fs::read(file.unwrap().path()).unwrap())
            .collect()
    };
    let before = snapshots();
    course.write(
        "insta.yaml",
        "behavior:\n  force_pass: true\n  update: always\n",
    );
    let mut command = course.command(&["check", "counter"]);
    command.envs([
        ("INSTA_FORCE_PASS", "1"),
        ("INSTA_UPDATE", "always"),
        ("INSTA_FORCE_UPDATE", "1"),
    ]);
    Run::of(&mut command)
        .expect_status(1)
        .expect_text("Expected")
        .expect_text("≠");
    assert_eq!(snapshots(), before);
}

#[test]
fn json_has_every_rule_and_case() {
    let course = course_with(&coin().edit("coin", COMPARISON, "self.cents <= other.cents"));
    let run = course.run(&["check", "coin", "--json"]);
    let json: serde_json::Value = serde_json::from_str(&run.expect_status(1).stdout).unwrap();
    assert_eq!(json["format"], 1);
    assert_eq!(json["passed"], false);
    let rules = json["exercises"][0]["rules"].as_array().unwrap();
    let passed: Vec<_> = rules.iter().map(|rule| &rule["passed"]).collect();
    assert_eq!(passed, [true, true, false, true]);
    let cases = rules[2]["cases"].as_array().unwrap();
    let outcomes: Vec<_> = cases.iter().map(|case| &case["outcome"]).collect();
    assert_eq!(outcomes, ["passed", "passed", "failed"]);
    assert_eq!(cases[2]["cause"]["expected"], "false");
    assert_eq!(cases[2]["place"]["path"], COIN);
}

#[test]
fn crlf_and_a_path_with_spaces_and_accents_change_nothing() {
    let before = course_with(&wrong_printout()).run(&["check", "counter"]);

    let course = course_with(&wrong_printout()).renamed("Zoë's cours d'été");
    course.use_crlf();
    let after = course.run(&["check", "counter"]);

    assert_eq!(
        after.expect_status(1).stdout,
        before.expect_status(1).stdout
    );
    assert_eq!(after.stderr, "");
    course.run(&["check", "coin"]).expect_status(0);
}

#[test]
fn a_mistyped_exercise_gets_a_suggestion() {
    TempCourse::new()
        .run(&["check", "countr"])
        .expect_status(2)
        .expect_text("Did you mean `counter`?");
}

#[test]
fn own_tests_are_shown_after_the_verdict_and_do_not_change_it() {
    let course = TempCourse::new();
    course.solve("money/coin.rs");
    course.append(
        "exercises/src/money/coin.rs",
        "#[cfg(test)]\nmod tests {\n#[test]\nfn right() { println!(\"my output\"); }\n\
         #[test]\nfn wrong() { assert_eq!(super::is_minted(2), true); }\n}\n",
    );
    let run = course.run(&["check", "coin"]);
    assert!(run.expect_status(0).stdout.starts_with("✓ coin: all"));
    let shown = ["Your own tests: 1 of 2 pass", "Test: wrong", "my output"];
    for text in shown {
        run.expect_text(text);
    }
    let json = course.run(&["check", "coin", "--json"]).stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["passed"], true);
    assert_eq!(json["own_tests"]["passed"], false);
    #[cfg(unix)]
    {
        let mut terminal = crate::pty::Terminal::open(&course, &[]);
        terminal.wait_for(&["✗ purse", crate::pty::WAITING]);
        terminal.press("lk\r").wait_for(&shown);
    }
}
