//! The key that opens the student's editor.

use pretty_assertions::assert_eq;

use crate::fixture::{TempCourse, write_script};
use crate::pty::{CTRL_C, Terminal, WAITING};

const COIN: &str = "exercises/src/money/coin.rs";

#[test]
fn a_terminal_editor_gets_the_line_and_the_keys_and_watch_mode_comes_back_whole() {
    let course = TempCourse::new().renamed("a $(course); too");
    let nano = course.outside.path().join("my tools/nano");
    write_script(
        &nano,
        r#"test -f used && echo "once more" && exec cat; touch used
        printf '<%s>' "$@"; test -f "$3" && read -r keys && echo "got $keys" && read -r _"#,
    );
    let setting = format!("'{}' -w", nano.display());
    let variables = [("VISUAL", &*setting), ("EDITOR", "not-this-one")];
    let mut terminal = Terminal::open_with(&course, &[], &variables);
    let before = terminal.wait_for(&["✗ coin", WAITING]);

    let arguments = format!("<-w><+14><{COIN}>");
    terminal.press("e").wait_for(&[&arguments]);
    assert!(terminal.has_its_settings());
    terminal.press("quit\r").wait_for(&["got quit"]);
    assert_eq!(terminal.press("\r").wait_for(&["q quit"]), before);

    // Ctrl-C ends the editor, and not watch mode.
    terminal.press("e").wait_for(&["once more"]);
    terminal.press(CTRL_C).wait_for(&["`nano` failed"]);
    terminal.press("l").wait_for(&["> · coin"]);
    terminal.press("q").expect_end(0);
}

#[rstest::rstest]
#[case::a_fork("Cursor/app", "bin/cursor")]
#[case::over_ssh(".vscode-server/cli/servers/Stable-01/server", "bin/remote-cli/code")]
#[case::insiders_on_wsl(".vscode-server-insiders/bin/01", "bin/remote-cli/code-insiders")]
#[case::a_fork_over_ssh(".cursor-server/bin/01", "bin/remote-cli/cursor")]
#[case::in_a_browser("code-server/lib/vscode", "bin/remote-cli/code-server")]
fn the_ide_whose_terminal_this_is_opens_the_line(#[case] folder: &str, #[case] launcher: &str) {
    let course = TempCourse::new();
    let (application, log) = (course.outside.path().join(folder), "opened");
    write_script(
        &application.join(launcher),
        &format!("echo \"$@\" > {log}; exit 3"),
    );
    write_script(&application.join("bin/code-server"), "exit 4");
    let helper = application.join("extensions/git/dist/askpass-main.js");
    let variables = [
        ("TERM_PROGRAM", "vscode"),
        ("VSCODE_GIT_ASKPASS_MAIN", helper.to_str().unwrap()),
    ];
    let mut terminal = Terminal::open_with(&course, &[], &variables);
    terminal.wait_for(&["✗ coin", WAITING]);
    let name = launcher.rsplit('/').next().unwrap();
    terminal
        .press("e")
        .wait_for(&[&format!("`{name}` failed"), "✗ coin"]);
    assert_eq!(course.read(log), format!("--goto {COIN}:14\n"));
}

#[test]
fn without_an_editor_the_screen_says_what_to_set() {
    let course = TempCourse::new();
    for (setting, message) in [("", "Set EDITOR"), ("no-such -x", "names `no-such`")] {
        let mut terminal = Terminal::open_with(&course, &[], &[("EDITOR", setting)]);
        terminal.wait_for(&["✗ coin", WAITING]);
        terminal.press("e").wait_for(&[message, "yourself"]);
    }
}
