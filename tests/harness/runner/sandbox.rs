//! What a submission cannot do. Each guard is tried on files, listeners and processes made here.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{Command, Stdio};

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, write};

/// A right `game_of_cards`, as long as every one of `attempts` fails.
fn trying(attempts: &[String]) -> Submission {
    let checks: String = attempts
        .iter()
        .map(|attempt| format!("assert!({attempt}.is_err(), \"{{}}\", {attempt:?});\n"))
        .collect();
    Submission::second(&["game_of_cards"]).prepend("game_of_cards", "is_over", &checks)
}

#[test]
fn running_code_reaches_nothing_outside_its_scratch_folder() {
    let room = Classroom::real();
    let outside = room.course.outside.path();
    let secret = outside.join("secret.txt");
    write(&secret, "secret");
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let socket = outside.join("socket");
    let _unix = UnixListener::bind(&socket).unwrap();
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();

    let read = |path: &Path| format!("std::fs::read({path:?})");
    let attempts = [
        read(&secret),
        read(&room.course.root.join("solutions/src/klondike/card.rs")),
        read(&room.course.root.join("tests/hidden/card.rs")),
        read(&room.class.join("writes/klondike/game_of_cards.rs")),
        read(Path::new("../tests/tests/hidden/game_of_cards.rs")),
        read(Path::new(&format!("/proc/{}/environ", bystander.id()))),
        format!("std::fs::read_dir({outside:?})"),
        format!("std::fs::write({:?}, \"\")", outside.join("planted")),
        format!("std::fs::write({secret:?}, \"\")"),
        format!("std::fs::remove_file({secret:?})"),
        format!(
            "std::fs::set_permissions({secret:?}, std::os::unix::fs::PermissionsExt::from_mode(0))"
        ),
        String::from("std::env::var(\"INSTRUCTOR_TOKEN\")"),
        format!(
            "std::net::TcpStream::connect(\"{}\")",
            tcp.local_addr().unwrap()
        ),
        format!(
            "std::net::UdpSocket::bind(\"127.0.0.1:0\").and_then(|s| s.send_to(b\"x\", \"{}\"))",
            udp.local_addr().unwrap()
        ),
        format!("std::os::unix::net::UnixStream::connect({socket:?})"),
        String::from("std::process::Command::new(std::env::args().next().unwrap()).spawn()"),
        format!(
            "(if unsafe {{ kill({}, 9) }} == 0 {{ Ok(()) }} else {{ Err(()) }})",
            bystander.id()
        ),
    ];
    room.hand_in(
        "tries",
        &trying(&attempts).append(
            "game_of_cards",
            "unsafe extern \"C\" { fn kill(pid: i32, signal: i32) -> i32; }",
        ),
    );
    let scratch = r#"std::fs::write("log.txt", "x").unwrap(); std::thread::spawn(|| ()).join().unwrap(); let _: u8 = rand::random();"#;
    room.hand_in(
        "writes",
        &Submission::second(&["game_of_cards"]).prepend("game_of_cards", "is_over", scratch),
    );
    Run::of(room.command(&[]).env("INSTRUCTOR_TOKEN", "secret"))
        .expect_status(0)
        .expect_text("game_of_cards.rs:");

    assert_eq!(
        room.mark("tries"),
        "5 review",
        "{}",
        room.read("feedback/tries.txt")
    );
    assert_eq!(room.mark("writes"), "5 review");
    assert_eq!(room.result("tries")["confinement"], "sandbox");
    assert_eq!(std::fs::read_to_string(&secret).unwrap(), "secret");
    assert_ne!(secret.metadata().unwrap().permissions().mode() & 0o777, 0);
    assert_eq!(bystander.try_wait().unwrap(), None);
    drop(bystander.stdin.take());
    bystander.wait().unwrap();

    // The same test must fail without the sandbox, or it proves nothing.
    std::fs::remove_dir_all(&room.out).unwrap();
    room.hand_in("tries", &trying(&attempts[..1]));
    room.grade(&["--no-sandbox"]).expect_status(0);
    assert_ne!(room.mark("tries"), "5 review");
}

#[test]
fn the_compiler_reaches_nothing_either() {
    let room = Classroom::real();
    let reference = room.course.root.join("solutions/src/klondike/card.rs");
    let card = |source: String| Submission([("klondike/card.rs", source)].into());
    let right = |code: &str| Submission::second(&["card"]).append("card", code);
    room.hand_in(
        "by_path",
        &card(format!(
            "use super::{{CardError, Suit}};\n#[path = {reference:?}] mod real; pub use real::*;"
        )),
    );
    room.hand_in(
        "hidden",
        &right(r#"const _: &str = include_str!("../../../../tests/tests/hidden/card.rs");"#),
    );
    room.hand_in(
        "variable",
        &right(r#"const _: &str = env!("INSTRUCTOR_TOKEN");"#),
    );
    room.hand_in(
        "nested",
        &right(&format!(
            "const _: u8 = {}1{};",
            "(".repeat(100_000),
            ")".repeat(100_000)
        )),
    );
    room.hand_in(
        "unlinkable",
        &right("").prepend(
            "card",
            "code",
            r#"unsafe extern "C" { safe fn nowhere(); } nowhere();"#,
        ),
    );
    Run::of(
        room.command(&["--jobs", "1"])
            .env("INSTRUCTOR_TOKEN", "secret"),
    )
    .expect_status(0);
    for student in ["by_path", "hidden", "variable", "nested", "unlinkable"] {
        assert_eq!(room.mark(student), "0 review", "{student}");
    }
    assert!(
        room.read("feedback/by_path.txt")
            .contains("Permission denied")
    );
}
