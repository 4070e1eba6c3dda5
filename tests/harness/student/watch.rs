//! Watch mode: what it shows, and how it follows saves.

use std::fs;

use insta::assert_snapshot;
use pretty_assertions::assert_eq;

use crate::fixture::{FILES, TempCourse, processes_in, reference, replace_once, wait_until, write};
use crate::pty::{DOWN, ENTER, Terminal, WAITING};

const COIN: &str = "money/coin.rs";
const COIN_PATH: &str = "exercises/src/money/coin.rs";
const COIN_PASSES: &str = "✓ coin: all";

/// The reference of `coin`, with `statement` at the start of `is_less`.
fn coin_with(statement: &str) -> String {
    let head = "pub fn is_less(self, other: Coin) -> bool {";
    replace_once(&reference(COIN), head, &format!("{head} {statement}"))
}

/// Saves as Vim does: for a moment there is no file of that name.
fn save_by_renaming(course: &TempCourse, source: &str) {
    let file = course.root.join(COIN_PATH);
    fs::write(file.with_extension("new"), source).unwrap();
    fs::rename(&file, file.with_extension("rs~")).unwrap();
    fs::rename(file.with_extension("new"), &file).unwrap();
}

/// The screens of a first exercise: the stub, a mistake, the right code, and the list.
fn first_screens(course: &TempCourse, line_end: &str) -> [String; 4] {
    let save = |source: String| course.write_work(COIN, &source.replace('\n', line_end));
    let mut terminal = Terminal::open(course, &[]);
    let stub = terminal.wait_for(&["✗ coin", WAITING]);
    save(replace_once(
        &reference(COIN),
        "cents < other",
        "cents <= other",
    ));
    let mistake = terminal.wait_for(&["Expected", WAITING]);
    save(reference(COIN));
    let passed = terminal.wait_for(&[COIN_PASSES, WAITING]);
    terminal.press("n").wait_for(&["✗ purse", WAITING]);
    let list = terminal.press("l").wait_for(&["> · purse"]);
    terminal.press("q").expect_end(0);
    [stub, mistake, passed, list]
}

#[test]
fn the_first_screens_are_the_same_with_crlf_in_a_path_with_spaces_and_accents() {
    let screens = first_screens(&TempCourse::new(), "\n");
    for (name, screen) in ["stub", "mistake", "passed", "list"].iter().zip(&screens) {
        assert_snapshot!(*name, screen);
    }

    let course = TempCourse::new().renamed("Zoë's cours d'été");
    course.use_crlf();
    assert_eq!(first_screens(&course, "\r\n"), screens);
}

#[test]
fn three_quick_rename_saves_and_one_during_a_run_end_with_the_last_verdict() {
    let course = TempCourse::new();
    // No time-out can end the endless run before this test gives up: only the last save can.
    course.edit("course.toml", "test_seconds = 0.5", "test_seconds = 600");
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ coin", WAITING]);

    let sign = course.outside.path().join("is-running");
    let endless =
        format!("std::fs::write({sign:?}, \"\").unwrap(); loop {{ std::thread::park(); }}");
    for source in [reference(COIN), coin_with("no Rust"), coin_with(&endless)] {
        save_by_renaming(&course, &source);
    }
    wait_until("the third save is being tested", || sign.exists());
    if cfg!(target_os = "linux") {
        assert_eq!(processes_in(&course.root).len(), 1);
    }
    save_by_renaming(&course, &coin_with("panic!(\"the last save\");"));
    terminal.wait_for(&["panicked: the last save", WAITING]);
}

#[test]
fn a_save_is_noticed_without_any_event() {
    let course = TempCourse::new();
    // A write through a link in another folder is not reported to those who watch the course.
    let link = course.outside.path().join("link.rs");
    fs::hard_link(course.root.join(COIN_PATH), &link).unwrap();
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ coin", WAITING]);
    fs::write(&link, reference(COIN)).unwrap();
    terminal.wait_for(&[COIN_PASSES, "40 of 100 points"]);
}

#[test]
fn the_saved_file_becomes_current_but_a_finished_one_leads_back() {
    let course = TempCourse::new();
    course.solve(COIN);
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ purse", "40 of 100 points", WAITING]);

    course.write_work(COIN, &coin_with("no Rust"));
    terminal.wait_for(&["coin.rs does not compile", " 0 of 100 points"]);
    course.solve(COIN);
    terminal.wait_for(&["✓ coin still passes", "✗ purse"]);

    course.solve("tools/word.rs");
    terminal.wait_for(&["✓ word: all", "60 of 100 points"]);
    terminal.press("n").wait_for(&["✗ counter", WAITING]);
    terminal.press("q").expect_end(0);

    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ counter", WAITING]);
    terminal.press("n").wait_for(&["✗ purse", WAITING]);
}

#[test]
fn any_exercise_can_be_opened_from_the_list() {
    let course = TempCourse::new();
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ coin", WAITING]);
    terminal.press("l").press(DOWN).press(ENTER);
    terminal.wait_for(&["✗ purse", "`coin`, which this builds on"]);
}

#[test]
fn hints_come_one_at_a_time_and_are_shared_with_the_hint_command() {
    let course = TempCourse::new();
    course
        .run(&["hint", "coin"])
        .expect_status(0)
        .expect_text("Hint 1 of 3");
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ coin", WAITING]);
    let first = terminal.press("h").wait_for(&["Hint 1 of 3"]);
    assert!(!first.contains("Hint 2"), "{first}");
    assert_snapshot!("hint", first);
    terminal.press("h").wait_for(&["Hint 2 of 3"]);
    course
        .run(&["hint", "coin"])
        .expect_status(0)
        .expect_text("Hint 3 of 3");
}

#[test]
fn long_output_scrolls() {
    let course = TempCourse::new();
    let lesson: String = (1..=60).map(|it| format!("- item {it}\n")).collect();
    course.write("docs/lessons/coin.md", lesson);
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ coin", WAITING]);
    terminal.press("t");
    terminal.wait_for(&["↓ 38 more lines", "↑↓ scroll"]);
    terminal.press(DOWN).wait_for(&["↑ 1 more line"]);
    terminal
        .press(&" ".repeat(5))
        .wait_for(&["item 60", "↑ 38 more lines"]);
    course.solve(COIN);
    terminal.wait_for(&[COIN_PASSES]);
}

#[test]
fn a_file_that_the_grader_will_not_see_gets_a_warning() {
    let course = TempCourse::new();
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ coin", WAITING]);
    course.write_work("money/extra.rs", "pub fn helper() {}");
    terminal.wait_for(&["warning: exercises/src/money/extra.rs is no exercise file"]);
}

#[test]
fn clippy_gives_advice_on_code_that_passes_and_the_last_pass_finishes_the_course() {
    let course = TempCourse::new();
    FILES[1..].iter().for_each(|file| course.solve(file));
    course.write_work(COIN, &coin_with("let unused = 1;"));
    course.write(
        ".patience/state.json",
        r#"{"format": 1, "current": "coin"}"#,
    );
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&[COIN_PASSES, "checker, has 1 tip", "tip: unused variable"]);
    course.write_work(COIN, &coin_with("no Rust"));
    terminal.wait_for(&["does not compile"]);
    course.solve(COIN);
    assert_snapshot!(
        "finished",
        terminal.wait_for(&["Every exercise passes", WAITING])
    );
}

#[test]
fn a_damaged_course_is_an_error_until_it_is_mended() {
    let course = TempCourse::new();
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["0 of 100 points", WAITING]);
    course.edit("course.toml", "points = 30", "points = six");
    terminal.wait_for(&["error:", "points = six", WAITING]);
    course.edit("course.toml", "points = six", "points = 40");
    terminal.wait_for(&["✗ coin", "0 of 110 points"]);
}

#[test]
fn a_missing_compiler_is_an_error_on_the_screen() {
    let course = TempCourse::new();
    let nowhere = course.outside.path().to_str().unwrap();
    let mut terminal =
        Terminal::open_with(&course, &[], &[("PATH", nowhere), ("RUSTC", "no-rustc")]);
    terminal.wait_for(&["error:", "rustup.rs", "press r"]);
    terminal.press("q").expect_end(0);
}

#[test]
fn the_first_build_shows_its_progress_and_can_be_left() {
    let course = TempCourse::new();
    // A dependency whose build lasts until this test has ended and its folder is gone.
    let slow = course.outside.path().join("slow");
    let script = format!(
        "fn main() {{ while std::path::Path::new({slow:?}).exists() {{ \
         std::thread::sleep(std::time::Duration::from_millis(10)); }} panic!() }}"
    );
    write(&slow.join("build.rs"), script);
    write(&slow.join("src/lib.rs"), "");
    write(
        &slow.join("Cargo.toml"),
        "[package]\nname = 'slow'\nedition = '2024'",
    );
    let dependency = format!("[dependencies]\nslow = {{ path = {slow:?} }}");
    course.edit("solutions/Cargo.toml", "[dependencies]", &dependency);

    let empty = course.outside.path().join("cache");
    let mut terminal =
        Terminal::open_with(&course, &[], &[("PATIENCE_CACHE", empty.to_str().unwrap())]);
    terminal.wait_for(&["Building the test tools"]);
    terminal.press("q").expect_end(0);
}
