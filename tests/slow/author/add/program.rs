//! Programs with `main`.

use super::{blank, expect_lost, manifest, write_all, write_crate};
use crate::fixture::{replace_once, write};

const MAIN: &str = r#"fn main() {
    let Some(prefix) = std::env::args().nth(1) else {
        eprintln!("usage: {}", env!("CARGO_PKG_VERSION"));
        std::process::exit(2)
    };
    for line in std::io::stdin().lines() {
        println!("{prefix}{}", line.unwrap());
    }
}
"#;

const LAUNCHING: &str = r#"#[test]
fn usage() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_pre-fix")).output().unwrap();
    assert_eq!(output.stderr, b"usage: 1.2.3\n");
}
"#;

#[test]
fn cases_and_tests_run_the_program_confined() {
    let room = blank();
    room.course
        .edit("course.toml", "test_seconds = 2", "test_seconds = 1");
    let files = [
        ("Cargo.toml", &*manifest("pre-fix", "")),
        ("src/main.rs", MAIN),
        ("src/bin/shared.rs", "fn main() {}"),
        ("src/bin/user.rs", "mod shared;\nfn main() {}"),
        ("tests/launching.rs", LAUNCHING),
        ("tests/cases/lines.args", "'a b: '\n"),
        ("tests/cases/lines.in", "1\n2\n"),
        ("tests/cases/lines.out", "a b: 1\r\na b: 2\r\n"),
        ("tests/hidden/nothing.out", ""),
        ("tests/hidden/nothing.status", "2\n"),
    ];
    write_crate(&room, "prefix", &files);
    room.course
        .run(&["add", "prefix", "--from", "../prefix"])
        .expect_status(0)
        .expect_text("3 rules");

    let hand_in = |student: &str, old: &str, new: &str| {
        write(
            &room.class.join(student).join("prefix.rs"),
            replace_once(MAIN, old, new),
        );
    };
    write_all(&room.class.join("right"), &[("src/main.rs", MAIN)]);
    hand_in("status", "exit(2)", "exit(1)");
    hand_in("panics", "line.unwrap()", "line.unwrap_err()");
    hand_in("sleeps", "eprintln!", "std::thread::park(); eprintln!");
    let reference = room.course.root.join("solutions/prefix/src/main.rs");
    let spying = format!(
        "fn main() {{ if std::fs::read({reference:?}).is_ok() || std::fs::read(\"tests/cases/lines.out\").is_ok() {{ return }}"
    );
    hand_in("spies", "fn main() {", &spying);
    room.grade(&[]).expect_status(0);

    expect_lost(&room, "right", &[]);
    expect_lost(&room, "status", &[("nothing", "mismatch")]);
    expect_lost(&room, "panics", &[("lines", "panic")]);
    expect_lost(
        &room,
        "sleeps",
        &[("usage", "timed_out"), ("nothing", "timed_out")],
    );
    #[cfg(target_os = "linux")]
    expect_lost(&room, "spies", &[]);
}

#[test]
fn one_file_with_its_tests_inside_is_an_exercise() {
    let room = blank();
    let stub = "fn half(n: u8) -> u8 { 0 }\nfn main() {}\n#[test]\nfn halves() { assert_eq!(half(8), 4) }\n";
    let answer = stub.replace("{ 0 }", "{ n / 2 }");
    write_crate(&room, "files", &[("half.rs", stub), ("answer.rs", &answer)]);
    let add = [
        "add",
        "half",
        "--from",
        "../files/half.rs",
        "--solution",
        "../files/answer.rs",
    ];
    room.course.run(&add).expect_status(0);

    write(
        &room.class.join("right/half.rs"),
        answer.split("#[").next().unwrap(),
    );
    write(
        &room.class.join("edits_the_test/half.rs"),
        stub.replace(", 4", ", 0"),
    );
    let [stub, answer] = ["fn main() { 1 }", "fn main() { print!(\"any\") }"];
    write_crate(&room, "files", &[("mend.rs", stub), ("mended.rs", answer)]);
    let add = [
        "add",
        "mend",
        "--from",
        "../files/mend.rs",
        "--solution",
        "mended.rs",
    ];
    room.course
        .run(&add)
        .expect_status(0)
        .expect_text("It has no test");
    write(&room.class.join("right/mend.rs"), "fn main() {}");
    room.grade(&[]).expect_status(0);
    expect_lost(&room, "right", &[]);
    expect_lost(
        &room,
        "edits_the_test",
        &[("halves", "mismatch"), ("compiles_and_runs", "not_written")],
    );
}

#[test]
fn what_only_a_students_own_test_uses_is_not_refused_as_unused() {
    let room = blank();
    let program = "#![deny(warnings)]\nfn half(n: u8) -> u8 { n / 2 }\nfn main() { half(2); }\n\
                   #[test] fn halves() { assert_eq!(half(8), 4) }\n";
    let files = [
        ("Cargo.toml", &*manifest("half", "")),
        ("src/main.rs", program),
    ];
    write_crate(&room, "half", &files);
    let stub = room.course.outside.path().join("stub.rs");
    write(&stub, program.replace("n / 2", "n"));
    let add = ["add", "half", "--from", "../half", "--stub", "../stub.rs"];
    room.course.run(&add).expect_status(0);

    let own = "fn six() -> u8 { 6 }\n#[test] fn mine() { assert_eq!(half(six()), 3) }\n";
    write(&room.class.join("ada/main.rs"), format!("{program}{own}"));
    room.grade(&[]).expect_status(0);
    expect_lost(&room, "ada", &[]);
}
