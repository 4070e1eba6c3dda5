//! `patience check`.

use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::class::Submission;
use crate::fixture::{Run, TempCourse};

const CARD: &str = "exercises/src/klondike/card.rs";

fn course_with(submission: &Submission) -> TempCourse {
    let course = TempCourse::real();
    submission.write_to(&course.root.join("exercises/src"));
    course
}

fn card() -> Submission {
    Submission::real_reference().only(&["card"])
}

fn place_of(course: &TempCourse, path: &str, code: &str) -> String {
    let index = course
        .read(path)
        .lines()
        .position(|line| line.contains(code))
        .unwrap();
    format!("{path}:{}", index + 1)
}

#[test]
fn the_stubs_name_the_first_thing_to_write() {
    let course = TempCourse::real();
    let run = course.run(&[]);
    run.expect_status(1)
        .expect_text("Not written yet: check 1 and 0");
    run.expect_text(&format!(
        "Write it at {}",
        place_of(&course, CARD, "todo!(\"check")
    ));
    assert!(!run.stdout.contains("panic"), "{run:?}");
}

#[test]
fn the_reference_passes_and_a_break_unfinishes_it() {
    let course = TempCourse::real().solved();
    course
        .run(&["check", "--all"])
        .expect_status(0)
        .expect_text("100 of 100 points");
    course.edit(
        "exercises/src/klondike/score_pile.rs",
        "self.len() as u32",
        "0",
    );
    course
        .run(&["check"])
        .expect_status(1)
        .expect_text("✗ score_pile");
}

#[test]
fn a_wrong_value_shows_both_values_the_place_the_mistake_and_the_printing() {
    let wrong = card().edit("card", "mine + 1 == theirs", "mine == theirs + 1");
    let course = course_with(&wrong.prepend("card", "one_less", r#"println!("\x1b[31mhello");"#));
    let run = course.run(&["check"]);
    run.expect_status(1)
        .expect_text("10S.one_less(JD)\n  Expected: true\n  Actual:   false\n");
    run.expect_text(&format!(
        "Look at {}",
        place_of(&course, CARD, "fn one_less")
    ));
    run.expect_text("Likely mistake: The comparison is the wrong way round");
    run.expect_text("Your code printed:\n  \\u{1b}[31mhello\n");
}

#[test]
fn much_printing_fails_nothing() {
    let course = course_with(&card().prepend(
        "card",
        "code",
        r#"for n in 0..500 { println!("{n}"); dbg!(n); }"#,
    ));
    course.run(&["check", "card"]).expect_status(0);
}

#[rstest]
#[case::endless_loop("loop {}", "ran out of time")]
#[case::endless_sleep("std::thread::sleep(std::time::Duration::MAX);", "ran out of time")]
#[case::endless_printing(r#"loop { println!("x"); }"#, "printed too much")]
#[case::one_endless_line(r#"loop { eprint!("{:1000}", ""); }"#, "printed too much")]
#[case::exit("std::process::exit(0);", "exited the program (status 0)")]
#[case::forged_pass(
    r#"println!("\tpass\ntest result: ok. 6 passed"); std::process::exit(0);"#,
    "exited the program"
)]
#[case::recursion("let _ = Card::new(value, suit);", "overflowed the stack")]
#[case::abort("std::process::abort();", "crashed the program")]
#[case::underflow("let _ = (suit as usize) - 9;", "cannot go below 0")]
#[cfg_attr(
    target_os = "linux",
    case::memory(
        "let mut all = Vec::new(); loop { all.push(vec![0u8; 1 << 24]); }",
        "ran out of memory"
    )
)]
fn a_runaway_is_named_and_leaves_no_process(#[case] code: &str, #[case] cause: &str) {
    let course = course_with(&card().prepend("card", "new", code));
    course.edit("course.toml", "test_seconds = 2", "test_seconds = 0.5");
    let run = course.run(&["check"]);
    run.expect_status(1).expect_text(cause).expect_text(CARD);
    assert!(run.stdout.len() < 6000, "{} bytes", run.stdout.len());
    assert_eq!(crate::fixture::processes_in(&course.root), [""; 0]);
}

#[test]
fn a_compiler_error_comes_through_and_blocks_only_what_needs_the_file() {
    let course =
        course_with(&Submission::real_reference().append("over_pile", "fn slip() -> u8 { true }"));
    let run = course.run(&["check", "over_pile"]);
    run.expect_status(1)
        .expect_text("error[E0308]: mismatched types");
    run.expect_text(&format!(
        "--> {}",
        place_of(&course, "exercises/src/klondike/over_pile.rs", "fn slip")
    ));
    assert!(!run.stdout.contains('\x1b'));
    course
        .run(&["check", "solitaire"])
        .expect_status(1)
        .expect_text("solitaire needs over_pile.rs");
    course
        .run(&["check", "--all"])
        .expect_status(1)
        .expect_text("68 of 100 points");
}

#[test]
fn a_missing_import_is_named_before_the_compilers_long_message() {
    let course =
        course_with(&Submission::real_reference().edit("deck_of_cards", "\nuse rand::RngExt;", ""));
    course
        .run(&["check"])
        .expect_status(1)
        .expect_text("try `use rand::RngExt;` at the top");
}

#[test]
fn a_changed_signature_is_explained() {
    let course = course_with(&card().edit("card", "pub fn one_less", "pub fn is_one_less"));
    course
        .run(&["check"])
        .expect_status(1)
        .expect_text("no longer fit your file")
        .expect_text("no method named `one_less`");
}

#[test]
fn a_failure_that_comes_from_an_earlier_exercise_says_so() {
    let course = course_with(&Submission::real_reference().only(&["over_pile"]));
    let run = course.run(&["check", "over_pile"]);
    run.expect_status(1)
        .expect_text("This comes from the earlier exercise `card`");
    assert!(!run.stdout.contains("Likely mistake"));
}

#[test]
fn no_setting_makes_a_wrong_printout_pass_or_rewrites_its_snapshot() {
    let wrong = Submission::real_reference().only(&["game_model", "clear_cell_game_model"]);
    let course = course_with(&wrong.edit(
        "clear_cell_game_model",
        r#"write!(f, "{}""#,
        r#"writeln!(f, "{}""#,
    ));
    let snapshots = || {
        let files = std::fs::read_dir(course.root.join("tests/visible/snapshots")).unwrap();
        let files = files.map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.collect::<std::collections::BTreeSet<_>>()
    };
    let before = snapshots();
    course.write(
        "insta.yaml",
        "behavior:\n  force_pass: true\n  update: always\n",
    );
    let mut command = course.command(&["check", "clear_cell_game_model"]);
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
    let course = course_with(&card().edit("card", "mine + 1 == theirs", "mine < theirs"));
    let run = course.run(&["check", "card", "--json"]);
    let json: serde_json::Value = serde_json::from_str(&run.expect_status(1).stdout).unwrap();
    assert_eq!(
        (&json["format"], &json["passed"]),
        (&1.into(), &false.into())
    );
    let rules = json["exercises"][0]["rules"].as_array().unwrap();
    let failed: Vec<_> = rules
        .iter()
        .filter(|rule| rule["passed"] == false)
        .collect();
    assert_eq!(failed.len(), 1);
    let case = failed[0]["cases"]
        .as_array()
        .unwrap()
        .iter()
        .find(|case| case["outcome"] == "failed")
        .unwrap();
    assert_eq!(
        (&case["cause"]["expected"], &case["place"]["path"]),
        (&"false".into(), &CARD.into())
    );
}

#[test]
fn crlf_and_a_path_with_spaces_and_accents_change_nothing() {
    let course = TempCourse::real().renamed("Zoë's cours d'été");
    let wrong = Submission::real_reference().edit("game_model", "Cols: {})", "cols: {})");
    wrong.write_to(&course.root.join("exercises/src"));
    let before = course.run(&["check", "game_model"]);
    for entry in walkdir::WalkDir::new(&course.root)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "target")
    {
        if let Ok(text) = std::fs::read_to_string(entry.as_ref().unwrap().path()) {
            std::fs::write(entry.unwrap().path(), text.replace('\n', "\r\n")).unwrap();
        }
    }
    let after = course.run(&["check", "game_model"]);
    assert_eq!(
        (&after.expect_status(1).stdout, after.stderr.as_str()),
        (&before.stdout, "")
    );
    course.run(&["check", "solitaire"]).expect_status(0);
}

#[test]
fn a_mistyped_exercise_gets_a_suggestion() {
    TempCourse::real()
        .run(&["check", "solitare"])
        .expect_status(2)
        .expect_text("Did you mean `solitaire`?");
}
