//! How watch mode and the games treat the terminal.

use rstest::rstest;
use rustix::process::Signal;

use crate::fixture::{TempCourse, assert_has};
use crate::pty::{CTRL_C, Terminal, WAITING};

/// Only the real course has the games.
fn course_for(arguments: &[&str]) -> TempCourse {
    if arguments.contains(&"play") {
        TempCourse::real()
    } else {
        TempCourse::new()
    }
}

#[rstest]
#[case::watch(&[])]
#[case::game(&["play", "clear-cell"])]
fn the_terminal_is_as_before_after_quit_ctrl_c_and_a_signal(#[case] arguments: &[&str]) {
    let course = course_for(arguments);
    let endings: [fn(&mut Terminal) -> &mut Terminal; 4] = [
        |terminal| terminal.press("q"),
        |terminal| terminal.press(CTRL_C),
        |terminal| terminal.signal(Signal::TERM),
        |terminal| terminal.signal(Signal::HUP),
    ];
    for end in endings {
        let mut terminal = Terminal::open(&course, arguments);
        terminal.wait_for(&["q quit"]);
        assert!(!terminal.has_its_settings());
        end(&mut terminal).expect_end(0);
    }
}

#[rstest]
#[case::watch(&[], WAITING, (60, 8))]
#[case::game(&["play", "klondike"], "Score 0", (80, 24))]
fn a_smaller_terminal_gets_a_message_until_it_grows(
    #[case] arguments: &[&str],
    #[case] ready: &str,
    #[case] (columns, rows): (u16, u16),
) {
    let course = course_for(arguments);
    let mut terminal = Terminal::open(&course, arguments);
    let before = terminal.wait_for(&[ready]);
    assert!(terminal.shows_color());
    let message = format!("too small: 59×30. Make it at least {columns}×{rows},");
    terminal.resize(59, 30).wait_for(&[&message, "q to quit"]);
    assert_eq!(terminal.resize(80, 24).wait_for(&[ready]), before);
    let too_low = format!("too small: {columns}×{}", rows - 1);
    terminal.resize(columns, rows - 1).wait_for(&[&too_low]);
    terminal.press("q").expect_end(0);
}

#[rstest]
#[case::watch(&[], WAITING)]
#[case::game(&["play", "klondike"], "Score 0")]
fn no_color_gives_no_colour(#[case] arguments: &[&str], #[case] ready: &str) {
    let course = course_for(arguments);
    let mut terminal = Terminal::open_with(&course, arguments, &[("NO_COLOR", "1")]);
    terminal.wait_for(&[ready]);
    assert!(!terminal.shows_color());
}

#[test]
fn without_a_capable_terminal_watch_mode_is_check() {
    let course = TempCourse::new();
    let mut terminal = Terminal::open_with(&course, &[], &[("TERM", "dumb")]);
    assert_has(&terminal.expect_end(1), "Stuck?");
    assert!(!terminal.written.contains(&0x1b));
    course.run(&[]).expect_status(1).expect_text("Stuck?");
}

#[test]
fn without_a_capable_terminal_play_is_refused() {
    let (course, play) = (TempCourse::real(), ["play", "klondike"]);
    let mut terminal = Terminal::open_with(&course, &play, &[("TERM", "dumb")]);
    assert_has(&terminal.expect_end(2), "needs a terminal");
    course
        .run(&play)
        .expect_status(2)
        .expect_text("needs a terminal");
}
