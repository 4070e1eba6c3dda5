//! The marks that `patience grade` gives.

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::write;

const CLEAR_CELL: [&str; 2] = ["game_model", "clear_cell_game_model"];

/// The exercises that earned less than they are worth.
fn short_of_full(room: &Classroom, student: &str, full: &str) -> Vec<String> {
    let (mut row, full) = (room.row(student), room.row(full));
    row.retain(|column, mark| {
        !["student", "name", "total", "status"].contains(&column.as_str()) && full[column] != *mark
    });
    row.into_keys().collect()
}

#[test]
fn right_code_earns_everything_and_a_mistake_costs_points_once() {
    let room = Classroom::real();
    room.hand_in("reference", &Submission::real_reference());
    room.hand_in("second", &Submission::real_fixture("second_solution"));
    crate::fixture::copy(
        &room.course.root.join("exercises"),
        &room.class.join("stubs"),
    );
    write(
        &room.class.join("half.tar.gz"),
        Submission::second(&["card", "pile_of_cards", "game_of_cards", "game_model"]).tar_gz(),
    );
    room.hand_in("no_card", &Submission::second(&["over_pile"]));
    room.hand_in(
        "wrong_card",
        &Submission::real_reference().edit("card", "mine + 1 == theirs", "mine == theirs + 1"),
    );
    room.hand_in(
        "syntax",
        &Submission::real_reference().append("over_pile", "fn slip( {"),
    );
    room.hand_in(
        "renamed",
        &Submission::real_reference().edit("card", "pub fn one_less", "pub fn is_one_less"),
    );
    room.hand_in("constants", &Submission::real_fixture("constants"));
    room.hand_in(
        "look_up",
        &Submission::real_reference().and(Submission::real_fixture("lookup_table")),
    );
    room.grade(&[]).expect_status(0);

    // Copies of the reference are marked as any work is, and put up for review.
    let marks = [
        "reference",
        "second",
        "stubs",
        "half",
        "no_card",
        "syntax",
        "renamed",
    ]
    .map(|student| room.mark(student));
    assert_eq!(
        marks,
        [
            "100 review",
            "100 graded",
            "0 graded",
            "31 graded",
            "12 graded",
            "88 review",
            "90 review"
        ]
    );
    assert_eq!(short_of_full(&room, "wrong_card", "reference"), ["card"]);
    assert_eq!(short_of_full(&room, "syntax", "reference"), ["over_pile"]);
    assert!(room.row("constants")["total"].parse::<f64>().unwrap() < 5.0);
    assert_eq!(
        short_of_full(&room, "look_up", "reference"),
        ["card", "clear_cell_game_model"]
    );
    let look_up = room.read("feedback/look_up.txt");
    assert!(
        look_up.contains("hidden rule") && !look_up.contains("Expected"),
        "{look_up}"
    );

    let feedback = room.read("feedback/wrong_card.txt");
    assert!(
        feedback.contains("The reference stood in for your card.rs"),
        "{feedback}"
    );
    assert!(
        feedback.contains("Likely mistake: The comparison is the wrong way round"),
        "{feedback}"
    );
    assert_eq!(feedback.matches("Likely mistake").count(), 1);
}

#[test]
fn a_runaway_costs_only_its_own_rules_in_any_order_and_with_any_number_of_jobs() {
    let card = || Submission::second(&["card"]);
    let cases = [
        ("loop {}", "timed_out", "graded"),
        ("let _ = self.one_less(other);", "stack_overflow", "graded"),
        (r#"loop { println!("ok"); }"#, "flood", "graded"),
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
    for (jobs, name_of) in [
        ("1", (|index| format!("s{index}")) as fn(usize) -> String),
        ("4", |index| format!("s{}", 9 - index)),
    ] {
        let room = Classroom::real();
        room.course
            .edit("course.toml", "test_seconds = 2", "test_seconds = 1");
        for (index, (code, ..)) in cases.iter().enumerate() {
            room.hand_in(&name_of(index), &card().prepend("card", "one_less", code));
        }
        room.hand_in("s5_right", &card());
        room.grade(&["--jobs", jobs]).expect_status(0);
        assert_eq!(room.mark("s5_right"), "10 graded");
        for (index, (code, cause, status)) in cases.iter().enumerate() {
            // Two of card's eleven rules call `one_less`.
            assert_eq!(
                room.mark(&name_of(index)),
                format!("8.18 {status}"),
                "{code}"
            );
            assert_eq!(room.losses(&name_of(index))[0][2], *cause, "{code}");
        }
    }
}

#[test]
fn however_a_source_is_saved_it_earns_the_same() {
    let room = Classroom::real();
    let source = format!(
        "// Zoë\n{}",
        Submission::second(&["game_model"])
            .0
            .into_values()
            .next()
            .unwrap()
    );
    let utf16: Vec<u8> = format!("\u{feff}{source}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    write(
        &room.class.join("bom/deep/er/Game_Model (1).RS"),
        format!("\u{feff}{}", source.replace('\n', "\r\n")),
    );
    write(&room.class.join("utf16/game_model-1.rs"), utf16);
    write(
        &room.class.join("ansi/game_model.rs"),
        encoding_rs::WINDOWS_1252.encode(&source).0,
    );
    write(&room.class.join("ansi/__MACOSX/._game_model.rs"), "junk");
    write(
        &room.class.join("ansi/build.rs"),
        "compile_error!(\"never built\");",
    );
    write(&room.class.join("corrupt.zip"), "PK\x03\x04 and no more");
    write(&room.class.join("essay/notes.txt"), "no code");
    room.grade(&["--assignment", "clear-cell"]).expect_status(0);
    let marks = ["bom", "utf16", "ansi", "corrupt", "essay"].map(|student| room.mark(student));
    assert_eq!(
        marks,
        [
            "10 graded",
            "10 graded",
            "10 graded",
            " unreadable",
            " unreadable"
        ]
    );
}

#[test]
fn debugging_output_costs_nothing_short_of_a_flood() {
    let room = Classroom::real();
    let chatty = Submission::real_fixture("second_solution")
        .prepend("card", "one_less", r#"println!("{self:?} {other:?}");"#)
        .prepend("deck_of_cards", "shuffle", "dbg!(self.len());")
        .prepend(
            "solitaire",
            "place",
            r#"println!("{from:?} {to}\n{self}");"#,
        )
        .prepend(
            "clear_cell_game_model",
            "process_cell",
            r#"println!("{self}");"#,
        );
    room.hand_in("chatty", &chatty);
    let loud =
        Submission::second(&["card"]).prepend("card", "one_less", r#"println!("{:20000}", "");"#);
    room.hand_in("loud", &loud);
    room.grade(&[])
        .expect_status(0)
        .expect_text("prints too much for a hidden one");
    assert_eq!(
        [room.mark("chatty"), room.mark("loud")],
        ["100 graded", "9.09 review"]
    );
}

#[test]
fn a_helper_that_defeats_the_retry_is_put_up_for_review() {
    let room = Classroom::real();
    let helped = Submission::second(&["card", "over_pile"])
        .append("card", "impl Card { pub fn touch(self) {} }");
    let helped = helped.prepend("over_pile", "add", "card.touch();");
    room.hand_in("right", &helped);
    room.hand_in(
        "wrong",
        &helped.prepend("card", "one_less", "return false;"),
    );
    room.grade(&[])
        .expect_status(0)
        .expect_text("over_pile.rs does not compile with the reference standing in");
    assert_eq!(room.mark("right"), "22 graded");
    assert_eq!(room.row("wrong")["status"], "review");
}

#[test]
fn a_retry_cannot_be_made_to_quote_the_reference() {
    let room = Classroom::real();
    let quoting = r#"panic!("{}", include_str!("game_model.rs").split("fn check_index").nth(1).unwrap_or("stub"));"#;
    room.hand_in(
        "run",
        &Submission::second(&["clear_cell_game_model"]).prepend(
            "clear_cell_game_model",
            "process_cell",
            quoting,
        ),
    );
    room.hand_in(
        "compile",
        &Submission::second(&["clear_cell_game_model"]).append(
            "clear_cell_game_model",
            r#"compile_error!(include_str!("game_model.rs"));"#,
        ),
    );
    room.grade(&["--assignment", "clear-cell", "--release-hidden"])
        .expect_status(0);
    assert!(
        room.read("feedback/run.txt")
            .contains("The reference stood in")
    );
    for student in ["run", "compile"] {
        assert!(
            !room
                .read(&format!("results/{student}.json"))
                .contains("row >= self.rows()")
        );
    }
}

#[test]
fn the_two_row_collapse_is_shown_on_a_tiny_board_that_replay_reproduces() {
    let room = Classroom::real();
    let wrong = Submission::second(&CLEAR_CELL).edit(
        "clear_cell_game_model",
        "for r in (0..rows).rev()",
        "for r in 0..rows",
    );
    room.hand_in("sample", &wrong);
    room.grade(&["--assignment", "clear-cell", "--release-hidden"])
        .expect_status(0);
    let result = room.result("sample");
    let cause = &result["exercises"][1]["rules"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()["failed_case"]["cause"];
    let script = cause["script"].as_str().unwrap();
    let board = script.split_whitespace().nth(2).unwrap();
    assert!(
        board.replace('/', "").len() <= 4 && script.lines().count() == 3,
        "{script}"
    );
    let feedback = room.read("feedback/sample.txt");
    assert!(
        feedback.contains(board) && feedback.contains("Two neighbouring empty rows"),
        "{feedback}"
    );

    wrong.write_to(&room.course.root.join("exercises/src"));
    room.course.write("small.script", script);
    for (code, side) in [("exercises", "actual"), ("solutions", "expected")] {
        let run = room.course.run(&["replay", "small.script", "--code", code]);
        assert_eq!(
            run.stdout.trim_end(),
            cause[side].as_str().unwrap().trim_end()
        );
    }
}
