//! Watch mode: what it shows, and how it follows saves.

use std::fs;
use std::time::Duration;

use insta::assert_snapshot;
use pretty_assertions::assert_eq;

use crate::fixture::{REAL_FILES, TempCourse, reference, replace_once};
use crate::pty::{DOWN, ENTER, Terminal};

pub const WAITING: &str = "waiting for a save";
const CARD: &str = "klondike/card.rs";
const CARD_PATH: &str = "exercises/src/klondike/card.rs";
const CARD_PASSES: &str = "✓ card: all";

/// The reference's card, with `statement` at the start of `one_less`.
fn card_with(statement: &str) -> String {
    let head = "pub fn one_less(self, other: Card) -> bool {";
    replace_once(&reference(CARD), head, &format!("{head} {statement}"))
}

/// Saves as Vim does: for a moment there is no file of that name.
fn save_by_renaming(course: &TempCourse, source: &str) {
    let file = course.root.join(CARD_PATH);
    fs::write(file.with_extension("new"), source).unwrap();
    fs::rename(&file, file.with_extension("rs~")).unwrap();
    fs::rename(file.with_extension("new"), &file).unwrap();
}

/// The screens of a first exercise: the stub, a mistake, the right code, and the list.
fn first_screens(course: &TempCourse, line_end: &str) -> [String; 4] {
    let save = |source: String| course.write_work(CARD, &source.replace('\n', line_end));
    let mut terminal = Terminal::open(course, &[]);
    let stub = terminal.wait_for(&["✗ card", WAITING]);
    save(replace_once(
        &reference(CARD),
        "mine + 1 == theirs",
        "mine < theirs",
    ));
    let mistake = terminal.wait_for(&["Expected", WAITING]);
    save(reference(CARD));
    let passed = terminal.wait_for(&[CARD_PASSES, WAITING]);
    terminal.press("n").wait_for(&["✗ pile_of_cards", WAITING]);
    let list = terminal.press("l").wait_for(&["> · pile_of_cards"]);
    terminal.press("q").expect_end(0);
    [stub, mistake, passed, list]
}

#[test]
fn the_first_screens_are_the_same_with_crlf_in_a_path_with_spaces_and_accents() {
    let screens = first_screens(&TempCourse::real(), "\n");
    for (name, screen) in ["stub", "mistake", "passed", "list"].iter().zip(&screens) {
        assert_snapshot!(*name, screen);
    }

    let course = TempCourse::real().renamed("Zoë's cours d'été");
    for entry in walkdir::WalkDir::new(&course.root) {
        let path = entry.unwrap().into_path();
        if let Ok(text) = fs::read_to_string(&path) {
            fs::write(path, text.replace("\r\n", "\n").replace('\n', "\r\n")).unwrap();
        }
    }
    assert_eq!(first_screens(&course, "\r\n"), screens);
}

#[test]
fn three_quick_rename_saves_and_one_during_a_run_end_with_the_last_verdict() {
    let course = TempCourse::real();
    // No time-out can end the endless run before this test gives up: only the last save can.
    course.edit("course.toml", "test_seconds = 2", "test_seconds = 600");
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ card", WAITING]);

    let sign = course.outside.path().join("is-running");
    let endless =
        format!("std::fs::write({sign:?}, \"\").unwrap(); loop {{ std::thread::park(); }}");
    for source in [reference(CARD), card_with("no Rust"), card_with(&endless)] {
        save_by_renaming(&course, &source);
    }
    let has_begun = (0..10_000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        sign.exists()
    });
    assert!(has_begun, "the third save was never tested");
    save_by_renaming(&course, &card_with("panic!(\"the last save\");"));
    terminal.wait_for(&["panicked: the last save", WAITING]);
}

#[test]
fn a_save_is_noticed_without_any_event() {
    let course = TempCourse::real();
    // A write through a link in another folder is not reported to those who watch the course.
    let link = course.outside.path().join("link.rs");
    fs::hard_link(course.root.join(CARD_PATH), &link).unwrap();
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ card", WAITING]);
    fs::write(&link, reference(CARD)).unwrap();
    terminal.wait_for(&[CARD_PASSES, "10 of 100 points"]);
}

#[test]
fn the_saved_file_becomes_current_but_a_finished_one_leads_back() {
    let course = TempCourse::real();
    course.solve(CARD);
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ pile_of_cards", "10 of 100 points", WAITING]);

    course.write_work(CARD, &card_with("no Rust"));
    terminal.wait_for(&["card.rs does not compile", " 0 of 100 points"]);
    course.solve(CARD);
    terminal.wait_for(&["✓ card still passes", "✗ pile_of_cards"]);

    course.solve("clear_cell/game_model.rs");
    terminal.wait_for(&["✓ game_model: all", "20 of 100 points"]);
    terminal
        .press("n")
        .wait_for(&["✗ clear_cell_game_model", WAITING]);
    terminal.press("q").expect_end(0);

    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ clear_cell_game_model", WAITING]);
    terminal.press("n").wait_for(&["✗ pile_of_cards", WAITING]);
    terminal.press("l").press(DOWN).press(ENTER);
    terminal.wait_for(&["✗ deck_of_cards", "earlier exercise `pile_of_cards`"]);
}

#[test]
fn hints_come_one_at_a_time_and_are_shared_with_the_hint_command() {
    let course = TempCourse::real();
    course.run(&["hint", "card"]).expect_text("Hint 1 of 3");
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ card", WAITING]);
    let first = terminal.press("h").wait_for(&["Hint 1 of 3"]);
    assert!(!first.contains("Hint 2"), "{first}");
    assert_snapshot!("hint", first);
    terminal.press("h").wait_for(&["Hint 2 of 3"]);
    course.run(&["hint", "card"]).expect_text("Hint 3 of 3");
}

#[test]
fn long_output_scrolls() {
    let course = TempCourse::real();
    course.write_work(
        CARD,
        &card_with("first();\nsecond();\nthird();\nfourth();\n"),
    );
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["does not compile", "more lines", "↑↓ scroll", WAITING]);
    terminal.press(DOWN).wait_for(&["↑ 1 more line"]);
    terminal
        .press(&" ".repeat(5))
        .wait_for(&["function `fourth`"]);
}

#[test]
fn a_file_that_the_grader_will_not_see_gets_a_warning() {
    let course = TempCourse::real();
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["✗ card", WAITING]);
    course.write_work("klondike/extra.rs", "pub fn helper() {}");
    terminal.wait_for(&["warning: exercises/src/klondike/extra.rs is no exercise file"]);
}

#[test]
fn clippy_gives_advice_on_code_that_passes_and_the_last_pass_finishes_the_course() {
    let course = TempCourse::real();
    REAL_FILES[1..].iter().for_each(|file| course.solve(file));
    course.write_work(CARD, &card_with("let unused = 1;"));
    course.write(
        ".patience/state.json",
        r#"{"format": 1, "current": "card"}"#,
    );
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&[CARD_PASSES, "Clippy has 1 tip", "unused variable"]);
    course.write_work(CARD, &card_with("no Rust"));
    terminal.wait_for(&["does not compile"]);
    course.solve(CARD);
    assert_snapshot!(
        "finished",
        terminal.wait_for(&["Every exercise passes", WAITING])
    );
}

#[test]
fn a_damaged_course_is_an_error_until_it_is_mended() {
    let course = TempCourse::real();
    let mut terminal = Terminal::open(&course, &[]);
    terminal.wait_for(&["0 of 100 points", WAITING]);
    course.edit("course.toml", "points = 6", "points = six");
    terminal.wait_for(&["error:", "points = six", WAITING]);
    course.edit("course.toml", "points = six", "points = 16");
    terminal.wait_for(&["✗ card", "0 of 110 points"]);
}

#[test]
fn a_missing_compiler_is_an_error_on_the_screen() {
    let course = TempCourse::real();
    let nowhere = course.outside.path().to_str().unwrap();
    let mut terminal =
        Terminal::open_with(&course, &[], &[("PATH", nowhere), ("RUSTC", "no-rustc")]);
    terminal.wait_for(&["error:", "rustup.rs", "press r"]);
    terminal.press("q").expect_end(0);
}

#[test]
fn the_first_build_shows_its_progress_and_can_be_left() {
    let course = TempCourse::real();
    let empty = course.outside.path().join("cache");
    let mut terminal =
        Terminal::open_with(&course, &[], &[("PATIENCE_CACHE", empty.to_str().unwrap())]);
    terminal.wait_for(&["Building the test tools"]);
    terminal.press("q").expect_end(0);
}
