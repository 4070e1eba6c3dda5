//! Both games, played by keyboard and mouse.

use insta::assert_snapshot;
use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::fixture::{Run, TempCourse, command_in};
use crate::pty::{CLEAR_CELL, DOWN, ENTER, KLONDIKE, LEFT, RIGHT, Terminal, UP};

/// Saves the game by its key, and gives the script's commands.
fn saved(terminal: &mut Terminal, course: &TempCourse, file: &str) -> String {
    terminal.press("s").wait_for(&[&format!("Saved as {file}")]);
    course
        .read(file)
        .lines()
        .skip(1)
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn klondike_by_keyboard() {
    let course = TempCourse::real();
    let mut terminal = Terminal::open(&course, &KLONDIKE);
    let dealt = terminal.wait_for(&["Score 0"]);
    assert_snapshot!("klondike_dealt", dealt);
    assert_snapshot!("klondike_help", terminal.press("?").wait_for(&["Help"]));
    terminal.press(" h").wait_for(&["Hint: score position 3"]);
    terminal.press(ENTER).wait_for(&["Score 1"]);
    terminal
        .press("45w1")
        .wait_for(&["A waste card can only be scored"]);
    terminal
        .press("d")
        .press(LEFT)
        .press(LEFT)
        .press(RIGHT)
        .press(UP);
    terminal.wait_for(&["7 of Diamonds is not next in its suit"]);
    assert_snapshot!("klondike_picked", terminal.press("5").wait_for(&["[5]"]));
    assert_eq!(
        saved(&mut terminal, &course, "klondike-7.script"),
        "klondike seed 7, score 3, move 4 5, move waste 1, draw, score 7, show"
    );

    assert_eq!(
        terminal.press("uuu").wait_for(&["Play for the score"]),
        dealt
    );
    terminal.press("u").wait_for(&["no move to undo"]);
    terminal.press("33").wait_for(&["Score 1"]);
    assert_eq!(terminal.press("r").wait_for(&["Score 0"]), dealt);
    assert_eq!(
        saved(&mut terminal, &course, "klondike-7-2.script"),
        "klondike seed 7, show"
    );
    assert!(course.read("klondike-7.script").contains("score 3"));

    terminal.press("33").wait_for(&["Score 1"]);
    assert_ne!(terminal.press("n").wait_for(&["Score 0"]), dealt);
}

#[test]
fn klondike_by_mouse_with_the_house_rule() {
    let course = TempCourse::real();
    let mut terminal = Terminal::open(&course, &[&KLONDIKE[..], &["--waste-to-position"]].concat());
    terminal.wait_for(&["House rule"]);
    terminal
        .click("J♥")
        .click("9♣")
        .wait_for(&["Jack of Hearts cannot go on 9 of Clubs"]);
    terminal
        .drag("8♦", "9♣")
        .right_click("3♥")
        .click("A♥")
        .click("Spades")
        .click("23");
    assert_eq!(
        saved(&mut terminal, &course, "klondike-7.script"),
        "klondike seed 7 waste-to-position, move waste 5, move 4 5, move 1 6, score 3, draw, show"
    );
}

#[test]
fn a_game_on_your_own_code_ends_and_replays_to_the_same_score() {
    let course = TempCourse::real().solved();
    let mut terminal = Terminal::open(
        &course,
        &[&KLONDIKE[..], &["--save", "my game.script"]].concat(),
    );
    terminal.wait_for(&["on your code"]);
    // Takes each hint, and draws.
    terminal.press(&format!("h{ENTER}").repeat(20));
    terminal.press(&format!("h{ENTER}h{ENTER}d").repeat(35));
    let over = terminal.wait_for(&["Game over"]);
    assert_snapshot!("klondike_over", over);
    let left = terminal.press("q").expect_end(0);
    assert!(left.ends_with("patience replay 'my game.script'"), "{left}");

    let score = over.lines().next().unwrap().rsplit(' ').next().unwrap();
    let replayed = course.run(&["replay", "my game.script"]);
    replayed
        .expect_status(0)
        .expect_text(&format!("Game Over: true\nScore: {score}\n"));
}

#[test]
fn save_replaces_nothing_but_a_saved_game() {
    let course = TempCourse::real();
    let before = course.read("course.toml");
    let mut terminal = Terminal::open(&course, &["play", "klondike", "--save", "course.toml"]);
    assert!(
        terminal
            .expect_end(2)
            .contains("course.toml is there already")
    );
    assert_eq!(course.read("course.toml"), before);
}

#[test]
fn clear_cell_by_keyboard_and_mouse() {
    let course = TempCourse::real();
    let mut terminal = Terminal::open(&course, &CLEAR_CELL);
    let empty = terminal.wait_for(&["Score 0"]);
    terminal.press("d ").wait_for(&["Score 2"]);
    terminal.click("R  │").wait_for(&["Score 3"]);
    terminal.press("dd").press(DOWN).press(LEFT).press(ENTER);
    assert_snapshot!(
        "clear_cell_paused",
        terminal.press("p").wait_for(&["Paused"])
    );
    terminal.press(UP).press(" dp");
    assert_eq!(
        saved(&mut terminal, &course, "clear-cell-7.script"),
        "clear-cell 12 9 seed 7, step, click 0 4, click 0 8, step, step, click 1 7, show"
    );
    assert_eq!(terminal.press("r").wait_for(&["Score 0"]), empty);
    assert_snapshot!("clear_cell_help", terminal.press("?").wait_for(&["Help"]));
}

#[test]
fn the_timer_fills_a_board_that_is_left_alone() {
    let course = TempCourse::real();
    let arguments = [
        "play",
        "clear-cell",
        "--seed=7",
        "--speed=20",
        "--rows=4",
        "--cols=5",
    ];
    let mut terminal = Terminal::open(&course, &arguments);
    assert_snapshot!("clear_cell_over", terminal.wait_for(&["Game over"]));
    assert_eq!(
        terminal.press(" q").expect_end(0),
        "Clear Cell, seed 7: score 0"
    );
}

#[test]
fn a_board_that_is_too_large_waits_for_room() {
    let course = TempCourse::real();
    let mut terminal = Terminal::open(&course, &["play", "clear-cell", "--rows=20", "--cols=26"]);
    terminal.wait_for(&["20×26 is too large", "--rows 19", "--cols 26"]);
    terminal
        .resize(80, 25)
        .wait_for(&[&format!("│{}│", " × ".repeat(26))]);
}

#[rstest]
#[case("--rows=0", "1..=100")]
#[case("--cols=101", "1..=100")]
#[case("--speed=0", "from 0.01 to 20")]
#[case("--speed=NaN", "from 0.01 to 20")]
#[case("--waste-to-position", "unexpected argument")]
fn a_bad_option_is_refused(#[case] option: &str, #[case] message: &str) {
    let mut command = command_in(&std::env::temp_dir(), &["play", "clear-cell", option]);
    Run::of(&mut command).expect_status(2).expect_text(message);
}
