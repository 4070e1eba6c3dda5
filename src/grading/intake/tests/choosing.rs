use pretty_assertions::assert_eq;
use rstest::rstest;

use super::*;

#[test]
fn copies_with_the_same_code_need_no_review() {
    let reformatted = b"// Mine.\npub struct Card;\nfn new() {\n    mine()\n}\n";
    let files: &Files = &[
        ("card.rs", MINE),
        ("card (1).rs", MINE),
        ("old/card.rs", reformatted),
    ];
    assert_eq!(card(hand_in(files)), settled(MINE));
}

#[test]
fn the_copy_under_exercises_settles_it() {
    let files: &Files = &[
        ("card.rs", OTHER),
        (CARD, MINE),
        ("exercises/src/card_old.rs", OTHER),
        ("card.pdf", b"%PDF-"),
    ];
    let contents = hand_in(files);
    let Contents::Readable { notes, .. } = &contents else {
        panic!("unreadable")
    };
    assert_eq!(
        notes[0],
        format!("Of the different copies of card.rs, sam/{CARD} was graded.")
    );
    assert_eq!(card(contents), settled(MINE));
}

#[rstest]
#[case("card.rs", "card (1).rs")]
#[case("card.rs", "old/card.rs")]
#[case("card.rs", "card_final.rs")]
#[case("a/card.rs", "b/card.rs")]
#[case(CARD, "exercises/card.rs")]
#[case(CARD, "exercises/src/klondike/card copy.rs")]
fn otherwise_the_choice_is_named_in_either_order(#[case] chosen: &str, #[case] other: &str) {
    let concern = format!(
        "There are different copies of card.rs: sam.zip/{chosen} was graded, and not sam.zip/{other}."
    );
    for files in [
        [(chosen, MINE), (other, OTHER)],
        [(other, OTHER), (chosen, MINE)],
    ] {
        assert_eq!(
            card(hand_in_file("sam.zip", &zip(&files))),
            doubted(MINE, &concern)
        );
    }
}

#[rstest]
#[case::the_stub(STUB)]
#[case::the_stub_with_a_comment(b"// Sam\npub struct Card; fn new() { todo!() }")]
#[case::an_empty_file(b"")]
fn work_beats_an_untouched_file_under_exercises(#[case] untouched: &[u8]) {
    let concern = format!(
        "There are different copies of card.rs: sam/mine/card.rs was graded, and not sam/{CARD} (untouched)."
    );
    assert_eq!(
        card(hand_in(&[(CARD, untouched), ("mine/card.rs", MINE)])),
        doubted(MINE, &concern)
    );
}

fn course_folder(work: &[u8]) -> Vec<(&str, &[u8])> {
    vec![
        ("course/course.toml", b""),
        ("course/exercises/src/klondike/card.rs", work),
        ("course/exercises/tests/card.rs", TEST),
        ("course/tests/visible/card.rs", TEST),
        ("course/tests/visible/solitaire.rs", TEST),
        (
            "course/tests/fixtures/x/exercises/src/klondike/card.rs",
            OTHER,
        ),
        (
            "course/stubs/src/klondike/card.rs",
            b"pub struct Card;\nfn older() { todo!() }",
        ),
        ("course/solutions/src/klondike/card.rs", OTHER),
        ("course/solutions/src/klondike/solitaire.rs", OTHER),
        (
            "course/examples/class/ada/exercises/src/klondike/card.rs",
            OTHER,
        ),
        ("course/examples/class/broken.zip", b"PK\x03\x04"),
        ("course/src/play/solitaire.rs", OTHER),
        ("course/.patience/backups/exercises/card.rs", OTHER),
    ]
}

#[rstest]
fn of_a_whole_course_folder_only_the_exercises_are_work(#[values(MINE, STUB)] source: &[u8]) {
    let Contents::Readable { work, concerns, .. } =
        hand_in_file("sam.zip", &zip(&course_folder(source)))
    else {
        panic!("unreadable")
    };
    assert_eq!(
        (work, concerns),
        (Work::from([("card".into(), text(source))]), vec![])
    );
}

#[test]
fn the_handout_inside_a_course_folder_is_no_rival() {
    let files: &Files = &[(CARD, MINE), ("handout.tar.gz", &tar_gz(&[(CARD, STUB)]))];
    assert_eq!(card(hand_in(files)), settled(MINE));
}

#[test]
fn an_older_submission_inside_a_course_folder_loses_with_a_review() {
    let files: &Files = &[(CARD, MINE), ("s.tgz", &tar_gz(&[(CARD, OTHER)]))];
    let concern = format!(
        "There are different copies of card.rs: sam/{CARD} was graded, and not sam/s.tgz/{CARD}."
    );
    assert_eq!(card(hand_in(files)), doubted(MINE, &concern));
}

#[rstest]
fn work_in_the_wrong_folder_is_not_lost(
    #[values("stubs/src/klondike/card.rs", "solutions/card.rs", "card_final.rs")] path: &str,
) {
    let (source, concerns) = card(hand_in(&[("course.toml", b""), (CARD, STUB), (path, MINE)]));
    assert_eq!((source, concerns.len()), (text(MINE), 1));
}

#[rstest]
fn the_courses_folders_count_when_there_is_nothing_else(
    #[values("solutions/src/klondike/card.rs", "tests/card.rs")] path: &str,
) {
    let concern = format!(
        "sam/{path} was graded, although it lies among the course's own files, as there is no other work."
    );
    assert_eq!(card(hand_in(&[(path, MINE)])), doubted(MINE, &concern));
}

#[test]
fn a_project_in_a_folder_called_tests_is_work_even_with_tests_of_its_own() {
    let source = [MINE, TEST].concat();
    assert_eq!(
        card(hand_in(&[("tests/src/card.rs", &source)])),
        settled(&source)
    );
}

#[test]
fn a_loosely_named_file_counts_with_a_review_if_it_has_the_exercises_type() {
    let concern = "There is no card.rs, so sam/sam_card2.rs was graded in its place.";
    assert_eq!(
        card(hand_in(&[("sam_card2.rs", MINE)])),
        doubted(MINE, concern)
    );
    assert_eq!(
        card(hand_in(&[
            ("card.rs", STUB),
            ("card_helpers.rs", b"pub fn f() {}")
        ])),
        settled(STUB)
    );
}

#[rstest]
#[case("card.rs", TEST, "sam/card.rs holds the tests, not the exercise")]
#[case(
    "card.rs",
    b"{\\rtf1 pub struct Card;}",
    "sam/card.rs is an RTF document, not Rust source"
)]
#[case(
    "card.rs",
    b"\n<!DOCTYPE html>",
    "sam/card.rs is a web page, not Rust source"
)]
#[case(
    "card.rs",
    b"\x7fELF\x02\x01\x01\x03",
    "sam/card.rs is not a text file"
)]
#[case("card.txt", MINE, "sam/card.txt is not a .rs file")]
fn a_file_that_only_looks_like_the_exercise_gets_a_review(
    #[case] name: &str,
    #[case] content: &[u8],
    #[case] what: &str,
) {
    let contents = hand_in(&[(name, content), ("solitaire.rs", b"fn f() {}")]);
    assert_eq!(
        card(contents),
        doubted(b"", &format!("{what}, so it was not graded."))
    );
}

#[test]
fn of_one_path_twice_in_a_tar_the_later_is_graded() {
    let concern = "There are different copies of card.rs: sam.tar/card.rs was graded, and not an earlier entry with the same path.";
    let twice = tar(&[("card.rs", OTHER), ("card.rs", MINE)]);
    assert_eq!(
        card(hand_in_file("sam.tar", &twice)),
        doubted(MINE, concern)
    );
}

#[test]
fn one_path_twice_in_a_zip_gets_a_review() {
    let twice = patched(
        zip(&[("cArd.rs", OTHER), ("card.rs", MINE)]),
        b"cArd",
        b"card",
    );
    let concern = "Some work may not have been seen: sam.zip has two entries with one path, and only the last was read.";
    assert_eq!(
        card(hand_in_file("sam.zip", &twice)),
        doubted(MINE, concern)
    );
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let (_, concerns) = card(hand_in_file(
        "sam.zip",
        &zip(&[("card.rs", MINE), ("\x1b[2J\n/card.rs", OTHER)]),
    ));
    assert!(
        concerns[0].ends_with(r"and not sam.zip/\u{1b}[2J\n/card.rs."),
        "{concerns:?}"
    );
}
