//! Playing on code that is not right.

use rstest::rstest;

use crate::fixture::TempCourse;
use crate::pty::{CLEAR_CELL, KLONDIKE, Terminal};

const SOLITAIRE: &str = "exercises/src/klondike/solitaire.rs";
const DRAW: &str = "pub fn draw(&mut self) -> Result<(), MoveError> {";

#[rstest]
#[case::panic("panic!(\"no more\")", "Your code panicked: no more")]
#[case::not_written("todo!(\"draw on\")", "Not written yet: draw on")]
#[case::hang("loop {}", "ran out of time")]
fn a_failure_gives_the_terminal_back_with_a_script_that_repeats_it(
    #[case] code: &str,
    #[case] says: &str,
) {
    let course = TempCourse::real().solved();
    course.edit("course.toml", "test_seconds = 2", "test_seconds = 0.5");
    course.edit(
        SOLITAIRE,
        DRAW,
        &format!("{DRAW} if self.deck.len() == 22 {{ {code} }}"),
    );
    let mut terminal = Terminal::open(&course, &KLONDIKE);
    terminal.wait_for(&["on your code"]);
    let left = terminal.press("33dd").expect_end(1);
    for text in [
        "Klondike failed at `draw`",
        says,
        SOLITAIRE,
        "patience replay klondike-7.script",
    ] {
        assert!(left.contains(text), "`{text}` is not in:\n{left}");
    }
    let replayed = course.run(&["replay", "klondike-7.script"]);
    replayed
        .expect_status(1)
        .expect_text("klondike-7.script:5")
        .expect_text(says);
}

#[test]
fn a_printout_that_cannot_be_read_is_shown() {
    let course = TempCourse::real().solved();
    let file = "exercises/src/clear_cell/clear_cell_game_model.rs";
    let wrong = "write!(f, \"{}\", self.grid.to_string().replace('G', \"\\x1b\"))";
    course.edit(file, "write!(f, \"{}\", self.grid)", wrong);
    let mut terminal = Terminal::open(&course, &CLEAR_CELL);
    terminal.wait_for(&["on your code"]);
    let left = terminal.press("d").expect_end(1);
    for text in [
        "cannot be drawn",
        "YRBY\\u{1b}\\u{1b}YBR",
        "patience replay clear-cell-7.script",
    ] {
        assert!(left.contains(text), "`{text}` is not in:\n{left}");
    }
}

#[test]
fn a_started_game_is_played_on_your_code_even_if_that_does_not_compile() {
    let course = TempCourse::real();
    course.edit(SOLITAIRE, DRAW, &format!("{DRAW} no Rust"));
    let left = Terminal::open(&course, &KLONDIKE).expect_end(1);
    assert!(left.contains("solitaire.rs does not compile"), "{left}");
    let mut terminal = Terminal::open(&course, &[&KLONDIKE[..], &["--code", "solutions"]].concat());
    terminal.wait_for(&["on the reference  "]);
}
