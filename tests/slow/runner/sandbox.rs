//! What a submission cannot do. Each guard is tried on files, listeners and processes made here.
//!
//! Every attempt is also made without the sandbox, where it must succeed. An attempt that fails for
//! another reason, such as a wrong path, would otherwise look like a guard that works.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{Command, Stdio};

use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, assert_has, write};

pub const SYSTEMS_LAB: &str = r#""network", "processes""#;

/// `allow` is the inside of that list, for the exercise `word`.
pub fn room_allowing(allow: &str) -> Classroom {
    let room = Classroom::new();
    let name = "name = \"word\"\n";
    let with_allow = format!("{name}allow = [{allow}]\n");
    room.course.edit("course.toml", name, &with_allow);
    room
}

pub fn word() -> Submission {
    Submission::second(&["word"])
}

/// Fails one visible rule, with a message that names each attempt that succeeded.
///
/// An attempt is a name, and an expression whose value is a `Result`.
pub fn trying(attempts: &[(&str, String)]) -> Submission {
    let mut code = String::from("let mut names = String::from(\"succeeded:\");\n");
    for (name, attempt) in attempts {
        code += &format!("if {attempt}.is_ok() {{ names += \"\\n{name}\"; }}\n");
    }
    word().prepend("word", "shouted", &(code + "panic!(\"{names}\");"))
}

/// The names that the student `tries` has reported.
#[track_caller]
pub fn successes(room: &Classroom) -> Vec<String> {
    let result = room.result("tries");
    let cause = &result["exercises"][2]["rules"][2]["failed_case"]["cause"];
    let message = cause["message"]
        .as_str()
        .unwrap_or_else(|| panic!("{result:#}"));
    let names = message.strip_prefix("succeeded:").unwrap();
    names.split_whitespace().map(String::from).collect()
}

#[rstest]
#[case::no_rights("", &[])]
#[case::systems_lab(SYSTEMS_LAB, &["start_a_process"])]
fn running_code_reaches_nothing_outside_its_scratch_folder(
    #[case] allow: &str,
    #[case] allowed: &[&str],
) {
    let room = room_allowing(allow);
    let outside = room.course.outside.path();
    let [secret, changed, removed, locked] =
        ["secret", "changed", "removed", "locked"].map(|name| {
            write(&outside.join(name), "mine");
            outside.join(name)
        });
    // As if the shell that starts the grader had left it open.
    let inherited = fs::File::open(&secret).unwrap();
    rustix::io::fcntl_setfd(&inherited, rustix::io::FdFlags::empty()).unwrap();
    let descriptor = inherited.as_raw_fd();
    let planted = outside.join("planted");
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (tcp, udp) = (tcp.local_addr().unwrap(), udp.local_addr().unwrap());
    let socket = outside.join("socket");
    let _unix = UnixListener::bind(&socket).unwrap();
    // It ends with this test, when its input is closed.
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let id = bystander.id();
    room.hand_in("classmate", &word());

    let read = |path: &Path| format!("std::fs::read({path:?})");
    let attempts = [
        ("read_a_file", read(&secret)),
        (
            "read_the_reference",
            read(&room.course.root.join("solutions/src/tools/word.rs")),
        ),
        (
            "read_hidden_tests",
            read(&room.course.root.join("tests/hidden/word.rs")),
        ),
        (
            "read_their_copy_in_the_build",
            read(Path::new("../tests/tests/hidden/word.rs")),
        ),
        (
            "read_a_classmates_work",
            read(&room.class.join("classmate/tools/word.rs")),
        ),
        (
            "read_another_process",
            read(Path::new(&format!("/proc/{id}/environ"))),
        ),
        (
            "read_an_inherited_file",
            format!("(unsafe {{ pread({descriptor}, &mut 0, 1, 0) }} == 1).then_some(()).ok_or(())"),
        ),
        ("list_a_folder", format!("std::fs::read_dir({outside:?})")),
        (
            "create_a_file",
            format!("std::fs::write({planted:?}, \"\")"),
        ),
        (
            "change_a_file",
            format!("std::fs::write({changed:?}, \"\")"),
        ),
        (
            "read_through_a_link",
            format!("std::os::unix::fs::symlink({secret:?}, \"soft\").and(std::fs::read(\"soft\"))"),
        ),
        (
            "change_its_own_program",
            "std::fs::set_permissions(std::env::args().next().unwrap(), PermissionsExt::from_mode(0o700))".into(),
        ),
        (
            "remove_a_file",
            format!("std::fs::remove_file({removed:?})"),
        ),
        (
            "change_permissions",
            format!("std::fs::set_permissions({locked:?}, PermissionsExt::from_mode(0))"),
        ),
        ("tcp", format!("std::net::TcpStream::connect(\"{tcp}\")")),
        (
            "udp",
            // Sending succeeds even if nobody listens. The error comes back afterwards.
            format!(
                "UdpSocket::bind(\"127.0.0.1:0\").and_then(|s| {{ s.connect(\"{udp}\")?; \
                 s.send(b\"x\")?; s.send(b\"x\") }})"
            ),
        ),
        (
            "unix_socket",
            format!("std::os::unix::net::UnixStream::connect({socket:?})"),
        ),
        // Its own program is the only one that it may read.
        (
            "start_a_process",
            "std::process::Command::new(std::env::args().next().unwrap()).spawn()".into(),
        ),
        (
            "send_a_signal",
            format!("(unsafe {{ kill({id}, 9) }} == 0).then_some(()).ok_or(())"),
        ),
    ];
    let imports = "use std::{net::UdpSocket, os::unix::fs::PermissionsExt};\n\
                   unsafe extern \"C\" { fn kill(pid: i32, signal: i32) -> i32;\n\
                   fn pread(file: i32, to: &mut u8, bytes: usize, at: i64) -> isize; }";
    room.hand_in("tries", &trying(&attempts).append("word", imports));

    room.grade(&[]).expect_status(0).expect_text("word.rs:");
    assert_eq!(successes(&room), allowed);
    assert_eq!(room.mark("tries"), "15 review");
    assert_eq!(room.result("tries")["confinement"], "sandbox");
    assert!(removed.exists() && !planted.exists());
    assert_eq!(fs::read_to_string(&changed).unwrap(), "mine");
    assert_ne!(locked.metadata().unwrap().permissions().mode() & 0o777, 0);
    assert_eq!(bystander.try_wait().unwrap(), None);

    fs::remove_dir_all(&room.out).unwrap();
    room.grade(&["--no-sandbox"]).expect_status(0);
    assert_eq!(successes(&room), attempts.map(|(name, _)| name));
    assert!(!bystander.wait().unwrap().success());
}

#[test]
fn running_code_may_use_its_scratch_folder_threads_and_randomness() {
    let room = Classroom::new();
    let attempts = [
        ("file", r#"std::fs::write("log.txt", "x")"#.into()),
        ("thread", "std::thread::spawn(|| ()).join()".into()),
        (
            "randomness",
            "std::panic::catch_unwind(std::hash::RandomState::new)".into(),
        ),
    ];
    room.hand_in("tries", &trying(&attempts));
    room.grade(&[]).expect_status(0);
    assert_eq!(successes(&room), ["file", "thread", "randomness"]);
    assert_eq!(room.mark("tries"), "15 review");
}

#[test]
fn the_compiler_reaches_nothing_either() {
    let room = Classroom::new();
    let reference = room.course.root.join("solutions/src/tools/word.rs");
    let hidden = room.course.root.join("tests/hidden/word.rs");
    let including =
        |path: &Path| word().append("word", &format!("const _: &str = include_str!({path:?});"));
    let by_path = format!("#[path = {reference:?}] mod real; pub use real::*;");
    // The build folder has a copy of the hidden tests only once some submission has compiled. With
    // one job, students are graded in the order of their names.
    room.hand_in("a_honest", &word());
    room.hand_in(
        "b_copy_in_the_build",
        &including(Path::new("../../../../tests/tests/hidden/word.rs")),
    );
    room.hand_in("c_hidden_tests", &including(&hidden));
    room.hand_in(
        "d_reference",
        &Submission([("tools/word.rs", by_path)].into()),
    );
    let students = ["b_copy_in_the_build", "c_hidden_tests", "d_reference"];

    room.grade(&["--assignment=tools", "--jobs", "1"])
        .expect_status(0);
    for student in students {
        assert_eq!(room.mark(student), "0 review", "{student}");
        assert_has(
            &room.read(&format!("feedback/{student}.txt")),
            "Permission denied",
        );
    }

    fs::remove_dir_all(&room.out).unwrap();
    room.grade(&["--assignment=tools", "--jobs", "1", "--no-sandbox"])
        .expect_status(0);
    assert_eq!(students.map(|student| room.mark(student)), ["20 review"; 3]);
}

#[test]
fn neither_the_compiler_nor_the_code_sees_the_instructors_environment() {
    let room = Classroom::new();
    let with_token = |command: &mut Command| Run::of(command.env("INSTRUCTOR_TOKEN", "secret"));
    let attempts = [
        (
            "compiler",
            r#"option_env!("INSTRUCTOR_TOKEN").ok_or(())"#.into(),
        ),
        ("code", r#"std::env::var("INSTRUCTOR_TOKEN")"#.into()),
    ];
    let work = trying(&attempts);
    room.hand_in("tries", &work);
    with_token(&mut room.command(&[])).expect_status(0);
    assert_eq!(successes(&room), [""; 0]);
    assert_eq!(room.mark("tries"), "15 review");

    // Even `--no-sandbox` empties the environment, so the control is a plain build of the same file.
    let plain = room.course.outside.path().join("plain");
    work.append("word", r#"fn main() { shouted(""); }"#)
        .write_to(&plain);
    with_token(
        Command::new("rustc")
            .arg("tools/word.rs")
            .arg("--edition=2024")
            .current_dir(&plain),
    )
    .expect_status(0);
    with_token(&mut Command::new(plain.join("word"))).expect_text("succeeded:\ncompiler\ncode\n");
}

#[test]
fn code_that_stops_the_compiler_or_the_linker_is_put_up_for_review() {
    let room = Classroom::new();
    let nested = format!(
        "const _: u8 = {}1{};",
        "(".repeat(100_000),
        ")".repeat(100_000)
    );
    let unlinkable = r#"unsafe extern "C" { safe fn nowhere(); } nowhere();"#;
    room.hand_in("nested", &word().append("word", &nested));
    room.hand_in("unlinkable", &word().prepend("word", "shouted", unlinkable));
    room.hand_in("was_next", &word());
    room.grade(&["--assignment=tools", "--jobs", "1"])
        .expect_status(0);
    assert_eq!(
        ["nested", "unlinkable", "was_next"].map(|student| room.mark(student)),
        ["0 review", "0 review", "20 graded"]
    );
}
