//! Labs that need a network or other programs.
#![cfg(target_os = "linux")]

use pretty_assertions::assert_eq;

use super::{blank, manifest, write_all, write_crate};

const SERVER: &str = r#"use std::io::Write;
fn main() {
    let listener = std::net::TcpListener::bind("127.0.0.1:4000").unwrap();
    println!("ready");
    for client in listener.incoming() {
        client.unwrap().write_all(b"hello").unwrap();
    }
}
"#;
const TESTS: &str = r#"use std::io::{self, Read};
use std::process::{Command, Stdio};
#[test]
fn greets() {
    let mut server = Command::new(env!("CARGO_BIN_EXE_server")).stdout(Stdio::piped()).spawn().unwrap();
    server.stdout.as_mut().unwrap().read_exact(&mut [0; 6]).unwrap();
    let said = io::read_to_string(std::net::TcpStream::connect("127.0.0.1:4000").unwrap());
    server.kill().unwrap();
    server.wait().unwrap();
    assert_eq!(said.unwrap(), "hello");
}
"#;

#[test]
fn add_allows_what_the_reference_needs() {
    let room = blank();
    let files = [
        ("Cargo.toml", &*manifest("server", "")),
        ("src/main.rs", SERVER),
        ("tests/t.rs", TESTS),
    ];
    write_crate(&room, "server", &files);
    let added = room.course.run(&["add", "server", "--from", "../server"]);
    added.expect_status(0).expect_text("needs `network`");

    let class = [
        ("ada/main.rs", SERVER),
        ("bo/server.rs", SERVER),
        ("cy/src/main.rs", &SERVER.replace("hello", "bye")),
    ];
    write_all(&room.class, &class);
    room.grade(&[]).expect_status(0);
    let marks = ["ada", "bo", "cy"].map(|it| room.mark(it));
    assert_eq!(marks, ["10 graded", "10 graded", "0 graded"]);
}

#[test]
fn a_shell_may_start_the_systems_programs() {
    let room = blank();
    let shell = r#"fn main() { let _ = std::process::Command::new("echo").arg("hi").status(); }"#;
    let files = [
        (
            "Cargo.toml",
            "[package]\nname = \"shell\"\nversion = \"1.0.0\"\n",
        ),
        ("src/main.rs", shell),
        ("tests/echo.out", "hi\n"),
        // With no edition, cargo finds this only if the manifest lists no test.
        ("tests/t.rs", "#[test] fn is_found() {}"),
    ];
    write_crate(&room, "shell", &files);
    let added = room.course.run(&["add", "shell", "--from", "../shell"]);
    added
        .expect_status(0)
        .expect_text("needs `processes`")
        .expect_text("2 rules");
}
