//! Building the test tools, on a machine that lacks something or by a student who will not wait.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rstest::rstest;
use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::{Run, TempCourse, wait_until, write_script};
use crate::pty::Terminal;

/// A `PATH` with nothing but Rust's own programs, and `script` as `program`.
fn path_with(course: &TempCourse, program: &str, script: &str) -> String {
    let folder = course.outside.path().join("bin");
    write_script(&folder.join(program), script);
    let sysroot = Run::of(Command::new("rustc").arg("--print=sysroot")).stdout;
    format!("{}:{}/bin", folder.display(), sysroot.trim())
}

fn empty_cache(course: &TempCourse) -> PathBuf {
    course.outside.path().join("cache")
}

fn check(course: &TempCourse, path: &str) -> Command {
    let mut command = course.command(&["check", "counter"]);
    command.env("PATH", path);
    command
}

#[test]
fn a_missing_linker_is_named_in_the_first_build() {
    let course = TempCourse::new();
    let mut check = check(&course, &path_with(&course, "not-cc", ""));
    Run::of(check.env("PATIENCE_CACHE", empty_cache(&course)))
        .expect_status(2)
        .expect_text("linker `cc` not found")
        .expect_text("apt install build-essential")
        .expect_no_text("network");
}

#[test]
fn a_missing_linker_is_named_when_the_tools_are_built_already() {
    let course = TempCourse::new();
    course.run(&["check", "counter"]).expect_status(1);
    for (complaint, cure) in [
        (
            "xcrun: error: invalid active developer path",
            "xcode-select --install",
        ),
        (
            "xcode-select: note: No developer tools were found",
            "xcode-select --install",
        ),
        (
            "You have not agreed to the Xcode license agreements.",
            "xcodebuild -license",
        ),
        (
            "error: linker `link.exe` not found",
            "Desktop development with C++",
        ),
        (
            "/usr/bin/ld: cannot find Scrt1.o: No such file or directory",
            "build-essential",
        ),
    ] {
        let path = path_with(&course, "cc", &format!("echo '{complaint}' >&2; exit 1"));
        Run::of(&mut check(&course, &path))
            .expect_status(2)
            .expect_text(cure)
            .expect_no_text("Building the test tools");
    }
}

#[test]
fn another_failure_is_not_blamed_on_the_network() {
    let course = TempCourse::new();
    let path = path_with(&course, "cc", "echo 'out of sorts' >&2; exit 1");
    Run::of(check(&course, &path).env("PATIENCE_CACHE", empty_cache(&course)))
        .expect_status(2)
        .expect_text("out of sorts")
        .expect_no_text("network");
}

/// Makes a first build that never ends, as its linker sleeps. Returns the `PATH` for it.
fn path_with_slow_linker(course: &TempCourse) -> String {
    // This needs the real rstest, for which cargo links build scripts.
    course.append(
        "tests/visible/counter.rs",
        "#[rstest::fixture] fn one() -> u8 { 1 }",
    );
    let file = course.outside.path().join("linker-id");
    path_with(
        course,
        "cc",
        &format!("echo $$ >{file:?}; exec /bin/sleep 600"),
    )
}

/// Waits for that linker. Returns its id, and those of the compiler and the cargo that started it.
fn wait_for_build(course: &TempCourse) -> Vec<String> {
    let read = || fs::read_to_string(course.outside.path().join("linker-id")).unwrap_or_default();
    wait_until("the linker runs", || read().ends_with('\n'));
    let ids = std::iter::successors(Some(read().trim().into()), |id: &String| {
        status(id, "PPid:")
    });
    ids.take(3).collect()
}

fn status(id: &str, field: &str) -> Option<String> {
    let status = fs::read_to_string(Path::new("/proc").join(id).join("status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field));
    Some(value?.trim().into())
}

fn wait_for_end(ids: &[String]) {
    assert_eq!(ids.len(), 3);
    let has_ended = |id: &String| status(id, "State:").is_none_or(|it| it.starts_with('Z'));
    wait_until("the build has ended", || ids.iter().all(has_ended));
}

#[rstest]
#[case::terminate(Signal::TERM)]
#[case::kill(Signal::KILL)]
fn a_signal_to_check_ends_the_build(#[case] signal: Signal) {
    let course = TempCourse::new();
    let mut check = check(&course, &path_with_slow_linker(&course));
    check.env("PATIENCE_CACHE", empty_cache(&course));
    let mut check = check.stderr(Stdio::null()).spawn().unwrap();
    let build = wait_for_build(&course);

    kill_process(Pid::from_child(&check), signal).unwrap();

    wait_for_end(&build);
    check.wait().unwrap();
}

#[test]
fn quitting_watch_mode_ends_the_build() {
    let course = TempCourse::new();
    let (path, cache) = (path_with_slow_linker(&course), empty_cache(&course));
    let variables = [
        ("PATH", &*path),
        ("PATIENCE_CACHE", cache.to_str().unwrap()),
    ];
    let mut terminal = Terminal::open_with(&course, &[], &variables);
    let build = wait_for_build(&course);

    terminal.press("q").expect_end(0);

    wait_for_end(&build);
}
