//! Warm-ups, lessons and hints by function, as a student meets them.

use std::path::Path;

use pretty_assertions::assert_eq;

use crate::fixture::{FILES, Run, TempCourse, assert_has, assert_lacks, command_in, contents};
use crate::fixture::{cargo, cargo_test, reference, replace_once, write};
#[cfg(unix)]
use {
    crate::pty::WAITING,
    crate::pty::{ENTER, Terminal},
};

const SOLVED: &str = "pub fn answer() -> u32 {\n    2\n}\n";
const LESSON: &str = "# Numbers\n\nA **number** is\nhere: [the book](https://example.org), `**x`.\n\n\
                      ```rust\nlet a = 1;\n\n# hidden();\n## not a heading\n```\n\n- one\n  item\n- two\n\n\
                      | Java | Rust |\n|---|---|\n| `a \\| b` | `i32` |\n";

/// Puts a warm-up before the exercise `goal`. `stub` is the body of its function.
fn add_warm_up(course: &TempCourse, name: &str, goal: &str, stub: &str) {
    let next = format!("[[exercise]]\nname = \"{goal}\"");
    let entry = format!("name = \"{name}\"\nfile = \"warm_ups/{name}.rs\"\npractice = true");
    course.edit(
        "course.toml",
        &next,
        &format!("[[exercise]]\n{entry}\n\n{next}"),
    );
    course.write(
        &format!("solutions/src/warm_ups/{name}.rs"),
        SOLVED.replace("    2", &format!("    // stub: {stub}\n    2")),
    );
    course.write(
        &format!("tests/visible/{name}.rs"),
        format!(
            "/// `answer` is 2.\n#[test]\nfn is_two() {{\n    \
             assert_eq!(subject::warm_ups::{name}::answer(), 2);\n}}\n"
        ),
    );
}

/// The order becomes: first, second, coin, third, purse, fourth, word, counter.
fn add_warm_ups(course: &TempCourse) {
    add_warm_up(course, "first", "coin", "todo!(\"give 2\")");
    add_warm_up(course, "second", "coin", "2;");
    add_warm_up(course, "third", "purse", "todo!()");
    add_warm_up(course, "fourth", "word", "todo!()");
    course.write("docs/lessons/first.md", LESSON);
}

fn course_with_warm_ups() -> TempCourse {
    let course = TempCourse::new();
    add_warm_ups(&course);
    course.run(&["stubs"]).expect_status(0);
    course
}

fn run(folder: &Path, arguments: &[&str]) -> Run {
    Run::of(&mut command_in(folder, arguments))
}

#[test]
fn a_lesson_is_plain_text_and_a_missing_one_is_said_to_be_so() {
    let course = course_with_warm_ups();
    insta::assert_snapshot!(course.run(&["lesson"]).expect_status(0).stdout, @r"
    Numbers

    A number is here: the book (https://example.org), `**x`.

        let a = 1;

        # not a heading

    - one item
    - two

      Java     Rust
      `a | b`  `i32`
    ");
    let none = course.run(&["lesson", "coin"]);
    none.expect_status(0).expect_text("coin has no lesson");
}

#[test]
fn warm_ups_come_first_and_are_no_part_of_the_work() {
    let course = course_with_warm_ups();
    let first = course.run(&["check"]);
    assert!(first.expect_status(1).stdout.starts_with("✗ first"));
    first.expect_text("`patience lesson first`");
    let broken = course.run(&["check", "second"]);
    broken.expect_status(1).expect_text("mismatched types");
    broken
        .expect_text("your task is to make it compile")
        .expect_no_text("does not compile")
        .expect_no_text("lesson");
    // `first` has been passed over.
    course.run(&["check"]).expect_text("second: your task");

    // Work on `coin` leaves the warm-ups before it behind, and finishing it leads to the next ones.
    course.append("exercises/src/money/coin.rs", "// Started.\n");
    course.run(&["hint"]).expect_text("for coin");
    let list = course.run(&["list"]);
    list.expect_text("· first      warm-up   not started")
        .expect_text("Next in money: exercises/src/money/coin.rs")
        .expect_text("Next in tools: exercises/src/warm_ups/third.rs");
    course.solve("money/coin.rs");
    course.run(&["check"]).expect_text("✗ third");

    FILES.iter().for_each(|file| course.solve(file));
    course.write_work("warm_ups/third.rs", "not Rust");
    course.write_work("warm_ups/notes.rs", "");
    for arguments in [&["check"][..], &["check", "--all"], &["submit"]] {
        let run = course.run(arguments);
        run.expect_status(0).expect_text("100 of 100 points");
        run.expect_no_text("warm").expect_no_text("third");
    }
    course.run(&["reset", "third"]).expect_status(0);
    let solution = course.run(&["solution", "third", "--force"]);
    solution.expect_status(0).expect_text("+     2");
}

#[test]
fn progress_compiles_no_untouched_or_unchanged_warm_up() {
    let course = course_with_warm_ups();
    let compiles = || {
        course
            .run(&["list", "--verbose"])
            .stderr
            .contains("--crate-name")
    };
    assert!(!compiles());
    course.write_work("warm_ups/first.rs", SOLVED);
    assert!(compiles());
    assert!(!compiles());
    course.run(&["list"]).expect_text("✓ first");
}

#[test]
#[cfg(unix)]
fn one_key_skips_all_warm_ups_and_the_choice_holds() {
    let course = course_with_warm_ups();
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ first", "s skips them all", WAITING]);
    terminal.press("t").wait_for(&["A number is here"]);
    terminal.press("n").wait_for(&["second: your task"]);
    terminal.press("s").wait_for(&["✗ coin", WAITING]);
    terminal.press("n").wait_for(&["✗ purse", WAITING]);
    terminal.press("l\x1b[H").press(ENTER);
    terminal.wait_for(&["✗ first", WAITING]);
    terminal.press("q").expect_end(0);

    course.run(&["hint"]).expect_text("for coin");
    course.solve("money/coin.rs");
    course.run(&["check"]).expect_text("✗ purse");
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ purse", WAITING]);
    terminal.press("w").wait_for(&["✗ third", WAITING]);
}

#[test]
#[cfg(unix)]
fn a_student_who_has_started_an_exercise_can_still_go_back_to_its_warm_ups() {
    let course = course_with_warm_ups();
    course.append("exercises/src/money/coin.rs", "fn begun() {}");
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ coin", WAITING]);
    terminal.press("w").wait_for(&["✗ first", WAITING]);
}

#[test]
#[cfg(unix)]
fn the_way_to_a_later_assignment_leads_through_all_earlier_warm_ups() {
    let course = course_with_warm_ups();
    for name in ["first", "second"] {
        course.write_work(&format!("warm_ups/{name}.rs"), SOLVED);
    }
    let list = course.run(&["list"]);
    list.expect_text("Next in tools: exercises/src/warm_ups/third.rs");
    course
        .run(&["check", "word"])
        .expect_text("`patience check third`");
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&[
        "✗ word",
        "passed over third and fourth. w goes back",
        WAITING,
    ]);
    terminal.press("w").wait_for(&["✗ third", WAITING]);
    terminal.press("n").wait_for(&["✗ fourth", WAITING]);
    terminal.press("n").wait_for(&["✗ word", WAITING]);
}

#[test]
#[cfg(unix)]
fn a_short_pane_has_the_verdict_first_and_a_long_list_scrolls() {
    let course = TempCourse::new();
    add_warm_ups(&course);
    for number in 1..=32 {
        add_warm_up(&course, &format!("more_{number}"), "counter", "todo!()");
    }
    course.run(&["stubs"]).expect_status(0);
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ first", WAITING]);
    // Only a screen that is drawn for the new size has this row.
    let first_row = format!("rule pass{:15}{WAITING}", "");
    let mut screens = vec![terminal.resize(60, 8).wait_for(&[&first_row, "q quit"])];
    screens.push(terminal.press("l\x1b[F").wait_for(&["> · counter"]));
    screens.push(terminal.press("\x1b[5~").wait_for(&["> · more_26"]));
    insta::assert_snapshot!("short_pane", screens.join("\n\n"));
}

#[test]
fn hints_follow_the_failing_function_and_then_the_file() {
    let course = TempCourse::new();
    let last = "compare their cents.\",\n]\n";
    let hints = "[exercise.function_hints]\nnew = ['N1', 'N2']\nis_less = ['L1', 'L2']\n";
    course.edit("course.toml", last, &format!("{last}{hints}"));
    let hint = || course.run(&["hint"]).expect_status(0).stdout.clone();
    let save = |old, new| {
        let source = replace_once(&reference("money/coin.rs"), old, new);
        course.write_work("money/coin.rs", &source);
    };

    let mut command = course.command(&["hint", "coin"]);
    let no_compiler = Run::of(command.env("PATH", "").env("RUSTC", "no-rustc"));
    no_compiler.expect_status(0).expect_text("N1");
    no_compiler.expect_no_text("N2");

    save("< other.cents", "< nothing");
    let compile_error = hint();
    assert_has(&compile_error, "Hint 1 of 2 for `is_less` in coin\nL1");
    assert_lacks(&compile_error, "L2");
    save("< other.cents", "<= other.cents");
    assert_has(
        &hint(),
        "L2\n\nAsk again for hints about the whole exercise.",
    );
    assert_has(&hint(), "L2\n\nHint 1 of 3 for coin as a whole");

    // A helper of the student's own counts as the function that the rule names.
    save("matches!(cents, 1 | 5 | 10 | 25)", "todo!(\"{cents}\")");
    assert_has(&hint(), "N2");
    #[cfg(unix)]
    {
        let mut terminal = Terminal::open(&course, &[]);
        terminal.wait_for(&["✗ coin", WAITING]);
        terminal.press("h").wait_for(&["N2", "Hint 1 of 3"]);
    }
}

#[test]
fn assignments_that_share_warm_ups_join_in_either_order() {
    let course = TempCourse::new();
    let early = course.hand_out("early", Some("money"));
    crate::fixture::write(&early.join("exercises/src/money/purse.rs"), "// Mine.\n");
    add_warm_ups(&course);
    let whole = contents(&course.hand_out("whole", None));
    assert_has(&whole["course.toml"], "format = 2");

    for (first, second) in [("money", "tools"), ("tools", "money")] {
        let student = course.hand_out(&format!("{first}-first"), Some(first));
        course.hand_out(second, Some(second));
        run(&student, &["update", &format!("../{second}")]).expect_status(0);
        let joined = contents(&student);
        assert!(joined.keys().eq(whole.keys()), "{:#?}", joined.keys());
        let exercises = |it: &str| it[it.find("[[exercise]]").unwrap()..].to_string();
        assert_eq!(
            exercises(&joined["course.toml"]),
            exercises(&whole["course.toml"])
        );
        assert_eq!(
            joined["exercises/Cargo.toml"],
            whole["exercises/Cargo.toml"]
        );
    }

    let update = run(&early, &["update", "../whole"]);
    update.expect_status(0).expect_text("4 new warm-ups");
    run(&early, &["hint"]).expect_text("for coin");
}

/// The order becomes: coin, purse, early, later, word, counter. `later` builds on `coin`.
fn course_with_extras() -> TempCourse {
    let course = TempCourse::new();
    add_warm_up(&course, "early", "word", "todo!()");
    add_warm_up(&course, "later", "word", "todo!()");
    let later = "file = \"warm_ups/later.rs\"";
    course.edit(
        "course.toml",
        later,
        &format!("{later}\nbuilds_on = ['coin']"),
    );
    course.append(
        "course.toml",
        "\n[[assignment]]\nname = 'more'\nexercises = ['early', 'later']\n",
    );
    course.append(
        "solutions/src/warm_ups/later.rs",
        "\npub type Money = crate::money::coin::Coin;\n",
    );
    course.run(&["stubs"]).expect_status(0);
    course
}

#[test]
fn an_assignment_with_no_points_is_handed_out_only_when_asked_for() {
    let course = course_with_extras();
    let student = course.hand_out("student", Some("tools"));
    assert_lacks(&contents(&student)["course.toml"], "early");
    write(
        &student.join("scratch.rs"),
        "fn main() { println!(\"{}\", 6 * 7) }",
    );

    course.hand_out("more", Some("more"));
    let update = run(&student, &["update", "../more"]);
    update.expect_status(0).expect_text("2 new warm-ups");
    update.expect_no_text("scratch");
    assert_lacks(&contents(&student)["README.md"], "--assignment more");
    let submit = run(&student, &["submit", "--assignment", "more"]);
    submit.expect_status(2).expect_text("nothing to hand in");

    let later = cargo_test(&student, "exercises", &["--test", "later"]);
    later.expect_text("not yet implemented");
    cargo(&student, &["run", "--locked"])
        .expect_status(0)
        .expect_text("42");
    write(&student.join("scratch.rs"), "not Rust");
    cargo(&student, &["test", "--locked", "--no-run"]).expect_status(0);
}

#[test]
#[cfg(unix)]
fn extra_practice_comes_after_the_last_points_even_for_one_who_skips_warm_ups() {
    let course = course_with_extras();
    FILES[..2].iter().for_each(|file| course.solve(file));
    let word = course.run(&["check"]);
    word.expect_text("✗ word").expect_no_text("passed over");
    FILES.iter().for_each(|file| course.solve(file));
    let finished = course.run(&["check"]);
    finished.expect_status(0).expect_text("more practice");
    let list = course.run(&["list"]);
    list.expect_text("for practice: exercises/src/warm_ups/early.rs");

    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["patience submit", "early is next", WAITING]);
    terminal
        .press("s")
        .wait_for(&["skipped from now on", WAITING]);
    terminal.press("n").wait_for(&["✗ early", WAITING]);
    terminal
        .press("n")
        .wait_for(&["✗ later", "passed over early.", WAITING]);
    terminal.press("q").expect_end(0);
    course
        .run(&["check"])
        .expect_status(1)
        .expect_text("✗ later");
}

#[test]
fn an_error_is_on_purpose_only_if_the_stubs_have_it_too() {
    let course = course_with_extras();
    course.write_work("money/coin.rs", "");
    let by_the_base = course.run(&["check", "later"]);
    by_the_base.expect_status(1).expect_no_text("on purpose");

    course.edit("solutions/src/warm_ups/later.rs", "todo!()", "2;");
    course.run(&["stubs"]).expect_status(0);
    course.solve("money/coin.rs");
    course.run(&["check", "later"]).expect_text("on purpose");
}
