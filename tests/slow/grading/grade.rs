//! The marks that `patience grade` gives.

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{assert_has, assert_lacks, copy, second_solution, write};

#[test]
fn right_code_earns_everything_and_a_mistake_costs_points_once() {
    let room = Classroom::new();
    let reference = Submission::reference;
    room.hand_in("reference", &reference());
    room.hand_in(
        "second",
        &Submission::second(&["coin", "purse", "word", "counter"]),
    );
    copy(
        &room.course.root.join("exercises"),
        &room.class.join("stubs"),
    );
    write(
        &room.class.join("half.tar.gz"),
        Submission::second(&["coin", "counter"]).tar_gz(),
    );
    room.hand_in("no_coin", &Submission::second(&["purse"]));
    room.hand_in(
        "wrong_coin",
        &reference().edit("coin", "cents < other", "cents > other"),
    );
    room.hand_in("syntax", &reference().append("coin", "fn slip( {"));
    room.hand_in(
        "renamed",
        &reference().edit("coin", "fn is_less", "fn is_smaller"),
    );
    room.grade(&[]).expect_status(0);

    let students = [
        "reference",
        "second",
        "stubs",
        "half",
        "no_coin",
        "wrong_coin",
        "syntax",
    ];
    assert_eq!(
        students.map(|student| room.mark(student)),
        [
            "100 graded",
            "100 graded",
            "0 graded",
            "50 graded",
            "30 graded",
            "84 graded",
            "60 graded"
        ]
    );
    assert_eq!(room.row("renamed")["total"], "60");
    for (student, points) in [("wrong_coin", "24"), ("syntax", "0"), ("renamed", "0")] {
        assert_eq!(room.row(student)["coin"], points, "{student}");
    }

    let feedback = room.read("feedback/wrong_coin.txt");
    assert_has(&feedback, "The reference stood in for your coin.rs");
    assert_has(
        &feedback,
        "Likely mistake: The comparison is the wrong way round",
    );
    assert_eq!(feedback.matches("Likely mistake").count(), 1);
}

#[test]
fn a_runaway_costs_only_its_own_rules_in_any_order_and_with_any_number_of_jobs() {
    let coin = || Submission::second(&["coin"]);
    let cases = [
        ("loop {}", "timed_out", "graded"),
        ("let _ = self.is_less(other);", "stack_overflow", "graded"),
        (
            r#"loop { println!("{}", "ok".repeat(500)); }"#,
            "flood",
            "graded",
        ),
        ("std::process::abort();", "crashed", "review"),
        (
            r#"println!("test result: ok"); std::process::exit(0);"#,
            "exited",
            "review",
        ),
        #[cfg(target_os = "linux")]
        (
            "let mut all = Vec::new(); loop { all.push(vec![0u8; 1 << 24]); }",
            "out_of_memory",
            "graded",
        ),
    ];
    let forwards = ["a", "b", "c", "x", "y", "z"];
    let backwards = ["z", "y", "x", "c", "b", "a"];
    for (jobs, students) in [("1", forwards), ("4", backwards)] {
        let room = Classroom::new();
        for (student, (code, ..)) in students.iter().zip(cases) {
            room.hand_in(student, &coin().prepend("coin", "is_less", code));
        }
        room.hand_in("right", &coin());
        room.grade(&["--assignment=money", "--jobs", jobs])
            .expect_status(0);
        assert_eq!(room.mark("right"), "40 graded");
        for (student, (code, cause, status)) in students.iter().zip(cases) {
            // Two of the five rules of `coin` call `is_less`.
            assert_eq!(room.mark(student), format!("24 {status}"), "{code}");
            assert_eq!(room.losses(student)[0][2], cause, "{code}");
        }
    }
}

#[test]
fn however_a_source_is_saved_it_earns_the_same() {
    let room = Classroom::new();
    let source = format!("// Zoë\n{}", second_solution("tools/word.rs"));
    let with_bom = format!("\u{feff}{source}");
    let utf16: Vec<u8> = with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let hand_in = |path: &str, content: &[u8]| write(&room.class.join(path), content);
    hand_in(
        "bom/deep/er/Word (1).RS",
        with_bom.replace('\n', "\r\n").as_bytes(),
    );
    hand_in("utf16/word-1.rs", &utf16);
    hand_in("ansi/word.rs", &encoding_rs::WINDOWS_1252.encode(&source).0);
    hand_in("ansi/__MACOSX/._word.rs", b"junk");
    hand_in("ansi/build.rs", b"compile_error!(\"never built\");");
    hand_in("corrupt.zip", b"PK\x03\x04 and no more");
    hand_in("essay/notes.txt", b"no code");
    room.grade(&["--assignment", "tools"]).expect_status(0);
    assert_eq!(
        ["bom", "utf16", "ansi", "corrupt", "essay"].map(|student| room.mark(student)),
        [
            "20 graded",
            "20 graded",
            "20 graded",
            " unreadable",
            " unreadable"
        ]
    );
}

#[test]
fn debugging_output_costs_nothing_short_of_a_flood() {
    let room = Classroom::new();
    let printing = |code| Submission::second(&["coin"]).prepend("coin", "is_less", code);
    room.hand_in("chatty", &printing(r#"println!("{self:?}"); dbg!(other);"#));
    // A visible case makes one call, and the hidden rule sixteen. The limit is 64 KiB.
    room.hand_in("loud", &printing(r#"println!("{:8000}", "");"#));
    room.grade(&["--assignment=money"])
        .expect_status(0)
        .expect_text("the limit on output only in hidden tests");
    assert_eq!(
        [room.mark("chatty"), room.mark("loud")],
        ["40 graded", "32 review"]
    );
}

#[test]
fn a_shared_helper_that_keeps_the_reference_from_standing_in_is_put_up_for_review() {
    let room = Classroom::new();
    let helped = Submission::second(&["coin", "purse"])
        .append("coin", "impl Coin { pub fn touch(self) {} }")
        .prepend("purse", "add", "coin.touch();");
    room.hand_in("right", &helped);
    room.hand_in("wrong", &helped.prepend("coin", "is_less", "return false;"));
    room.grade(&["--assignment=money"])
        .expect_status(0)
        .expect_text("purse.rs does not compile with the reference standing in");
    assert_eq!(
        [room.mark("right"), room.mark("wrong")],
        ["70 graded", "44 review"]
    );
}

#[test]
fn code_cannot_quote_the_reference_that_stands_in() {
    let room = Classroom::new();
    let purse = || Submission::second(&["purse"]);
    // Only the reference has this function, and its body is the secret.
    let quoting = r#"if let Some((_, body)) = include_str!("coin.rs").split_once("fn is_minted") { panic!("{body}") }"#;
    room.hand_in("run", &purse().prepend("purse", "total", quoting));
    room.hand_in(
        "compile",
        &purse().append("purse", r#"compile_error!(include_str!("coin.rs"));"#),
    );
    room.grade(&["--assignment", "money", "--release-hidden"])
        .expect_status(0);

    // Both do quote the file: one panics in the two rules of `total`, and the other shows the stub.
    assert_has(&room.read("feedback/run.txt"), "The reference stood in");
    assert_eq!(room.row("run")["purse"], "10");
    assert_has(&room.read("results/compile.json"), "check that a coin of");
    for student in ["run", "compile"] {
        let result = room.read(&format!("results/{student}.json"));
        assert_lacks(&result, "matches!(cents");
        assert_lacks(&result, "is_minted(cents");
    }
}
