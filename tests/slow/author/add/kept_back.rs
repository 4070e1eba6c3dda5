//! What must not reach students, or count as a rule, without the author's knowing.

use super::{blank, manifest, write_crate};
use crate::fixture::contents;

#[rstest::rstest]
fn a_solution_inside_the_crate_stays_out(
    #[values("src/bin/solution.rs", "tests/answer/lib.rs")] path: &str,
) {
    let room = blank();
    let files = [
        ("Cargo.toml", &*manifest("lab", "")),
        ("src/lib.rs", "pub fn answer() -> u8 { todo!() }"),
        (path, "pub fn answer() -> u8 { 6 * 7 }\nfn main() {}"),
        (
            "tests/t.rs",
            "#[test] fn is_right() { assert_eq!(lab::answer(), 42) }",
        ),
    ];
    write_crate(&room, "lab", &files);
    let added = room
        .course
        .run(&["add", "lab", "--from", "../lab", "--solution", path]);
    added.expect_status(0);
    let handout = contents(&room.course.hand_out("handout", None));
    assert!(handout.values().all(|it| !it.contains("6 * 7")));
}

#[test]
fn copies_of_the_answer_stay_out_and_what_is_doubtful_is_named() {
    let room = blank();
    let answer = "    println!(\"{}\", std::env::args().count() * 21);\n";
    let program = format!("thread_local! {{ static N: u8 = 1; }}\nfn main() {{\n{answer}}}\n");
    let files = [
        ("Cargo.toml", &*manifest("lab", "")),
        ("src/main.rs", &program),
        ("tests/easy/1.out", "21\n"),
        ("tests/hard/1.out", "21\n"),
        ("tests/add/1.out", "21\n"),
        (
            "tests/words.rs",
            "#[test] fn long() { assert!(\"add\".len() > 2) }",
        ),
    ];
    write_crate(&room, "lab", &files);
    let course = room.course;
    let added = course.run(&["add", "lab", "--from", "../lab"]);
    (added.expect_status(0)).expect_text("leaves out these macro calls");
    // The word in `long` names a folder of cases only by chance.
    added.expect_text("4 rules");

    for copy in ["src/#main.rs#", "src/main.bak", "lab_old.rs"] {
        course.write(&format!("solutions/lab/{copy}"), &program);
    }
    course.write("solutions/lab/notes.md", "Write `main`.");
    let written = course.run(&["handout", "../handout"]);
    (written.expect_status(0)).expect_text("course.toml:\n  solutions/lab/notes.md");
    let handout = contents(&course.outside.path().join("handout"));
    assert!(!handout.contains_key("exercises/lab/notes.md"));
    assert!(handout.values().all(|it| !it.contains(answer)));

    course.append("course.toml", "rules.1 = { weight = 8 }\n");
    let checked = course.run(&["check", "lab", "--hidden"]);
    checked.expect_text("names the rule `1`, which lab does not have");
}

#[rstest::rstest]
fn a_starter_gives_only_what_the_author_wrote_for_students(
    #[values("../start", "../start/src/lib.rs")] stub: &str,
) {
    let room = blank();
    let (root, given) = ("pub mod given;\npub mod ops;\n", "pub fn one() -> u8 { 1 }");
    let manifest = manifest("lab", "");
    let mut files = vec![
        ("Cargo.toml", &*manifest),
        ("src/lib.rs", root),
        ("src/given.rs", given),
    ];
    let folder = write_crate(&room, "start", &files);
    files.push(("src/ops.rs", "pub fn answer() -> u8 { 6 * 7 }"));
    files.push((
        "tests/t.rs",
        "#[test] fn is_right() { assert_eq!(lab::ops::answer(), 42) }",
    ));
    write_crate(&room, "lab", &files);
    super::write_all(
        &folder,
        &[("ANSWERS.md", "6 * 7"), ("README.md", "Read me.")],
    );
    let is_whole = !stub.ends_with(".rs");
    if is_whole {
        super::write_all(
            &folder,
            &[("src/ops.rs", "pub fn answer() -> u8 { todo!() }")],
        );
    }
    room.course
        .run(&["add", "lab", "--from", "../lab", "--stub", stub])
        .expect_status(0);
    let handout = contents(&room.course.hand_out("handout", None));
    assert!(handout.values().all(|it| !it.contains("6 * 7")));
    assert_eq!(handout["exercises/lab/src/given.rs"], given);
    assert_eq!(handout.contains_key("exercises/lab/README.md"), is_whole);
}
