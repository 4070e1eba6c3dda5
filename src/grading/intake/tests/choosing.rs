use pretty_assertions::assert_eq;
use rstest::rstest;

use super::*;

#[test]
fn copies_with_the_same_code_need_no_review() {
    let reformatted = b"// Mine.\npub struct Coin;\nfn new() {\n    mine()\n}\n";
    let files: &Files = &[
        ("coin.rs", MINE),
        ("coin (1).rs", MINE),
        ("old/coin.rs", reformatted),
    ];
    assert_eq!(coin(hand_in(files)), settled(MINE));
}

#[test]
fn the_copy_under_exercises_settles_it() {
    let files: &Files = &[
        ("coin.rs", OTHER),
        (COIN, MINE),
        ("exercises/src/coin_old.rs", OTHER),
        ("coin.pdf", b"%PDF-"),
    ];
    let contents = hand_in(files);
    let Contents::Readable { notes, .. } = &contents else {
        panic!("unreadable")
    };
    assert_eq!(
        notes[0],
        format!("Of the different copies of coin.rs, sam/{COIN} was graded.")
    );
    assert_eq!(coin(contents), settled(MINE));
}

#[rstest]
#[case("coin.rs", "coin (1).rs")]
#[case("coin.rs", "old/coin.rs")]
#[case("coin.rs", "coin_final.rs")]
#[case("a/coin.rs", "b/coin.rs")]
#[case(COIN, "exercises/coin.rs")]
#[case(COIN, "exercises/src/shop/coin copy.rs")]
fn otherwise_the_choice_is_named_in_either_order(#[case] chosen: &str, #[case] other: &str) {
    let concern = format!(
        "There are different copies of coin.rs: sam.zip/{chosen} was graded, and not sam.zip/{other}."
    );
    for files in [
        [(chosen, MINE), (other, OTHER)],
        [(other, OTHER), (chosen, MINE)],
    ] {
        assert_eq!(
            coin(hand_in_file("sam.zip", &zip(&files))),
            doubted(MINE, &concern)
        );
    }
}

#[rstest]
#[case::the_stub(STUB)]
#[case::the_stub_with_a_comment(b"// Sam\npub struct Coin; fn new() { todo!() }")]
#[case::an_empty_file(b"")]
fn work_beats_an_untouched_file_under_exercises(#[case] untouched: &[u8]) {
    let concern = format!(
        "There are different copies of coin.rs: sam/mine/coin.rs was graded, and not sam/{COIN} (untouched)."
    );
    assert_eq!(
        coin(hand_in(&[(COIN, untouched), ("mine/coin.rs", MINE)])),
        doubted(MINE, &concern)
    );
}

fn course_folder(work: &[u8]) -> Vec<(&str, &[u8])> {
    vec![
        ("course/course.toml", b""),
        ("course/exercises/src/shop/coin.rs", work),
        ("course/exercises/tests/coin.rs", TEST),
        ("course/tests/visible/coin.rs", TEST),
        ("course/tests/visible/basket.rs", TEST),
        ("course/tests/fixtures/x/exercises/src/shop/coin.rs", OTHER),
        (
            "course/stubs/src/shop/coin.rs",
            b"pub struct Coin;\nfn older() { todo!() }",
        ),
        ("course/solutions/src/shop/coin.rs", OTHER),
        ("course/solutions/src/shop/basket.rs", OTHER),
        (
            "course/examples/class/ada/exercises/src/shop/coin.rs",
            OTHER,
        ),
        ("course/examples/class/broken.zip", b"PK\x03\x04"),
        ("course/src/play/basket.rs", OTHER),
        ("course/.patience/backups/exercises/coin.rs", OTHER),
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
        (Work::from([("coin".into(), text(source))]), vec![])
    );
}

#[test]
fn the_handout_inside_a_course_folder_is_no_rival() {
    let files: &Files = &[(COIN, MINE), ("handout.tar.gz", &tar_gz(&[(COIN, STUB)]))];
    assert_eq!(coin(hand_in(files)), settled(MINE));
}

#[test]
fn an_older_submission_inside_a_course_folder_loses_with_a_review() {
    let files: &Files = &[(COIN, MINE), ("s.tgz", &tar_gz(&[(COIN, OTHER)]))];
    let concern = format!(
        "There are different copies of coin.rs: sam/{COIN} was graded, and not sam/s.tgz/{COIN}."
    );
    assert_eq!(coin(hand_in(files)), doubted(MINE, &concern));
}

#[rstest]
fn work_in_the_wrong_folder_is_not_lost(
    #[values("stubs/src/shop/coin.rs", "solutions/coin.rs", "coin_final.rs")] path: &str,
) {
    let (source, concerns) = coin(hand_in(&[("course.toml", b""), (COIN, STUB), (path, MINE)]));
    assert_eq!((source, concerns.len()), (text(MINE), 1));
}

#[rstest]
fn the_courses_folders_count_when_there_is_nothing_else(
    #[values("solutions/src/shop/coin.rs", "tests/coin.rs")] path: &str,
) {
    let concern = format!(
        "sam/{path} was graded, although it lies among the course's own files, as there is no other work."
    );
    assert_eq!(coin(hand_in(&[(path, MINE)])), doubted(MINE, &concern));
}

#[test]
fn a_project_in_a_folder_called_tests_is_work_even_with_tests_of_its_own() {
    let source = [MINE, TEST].concat();
    assert_eq!(
        coin(hand_in(&[("tests/src/coin.rs", &source)])),
        settled(&source)
    );
}

#[test]
fn a_loosely_named_file_counts_with_a_review_if_it_has_the_exercises_type() {
    let concern = "There is no coin.rs, so sam/sam_coin2.rs was graded in its place.";
    assert_eq!(
        coin(hand_in(&[("sam_coin2.rs", MINE)])),
        doubted(MINE, concern)
    );
    assert_eq!(
        coin(hand_in(&[
            ("coin.rs", STUB),
            ("coin_helpers.rs", b"pub fn f() {}")
        ])),
        settled(STUB)
    );
}

#[rstest]
#[case("coin.rs", TEST, "sam/coin.rs holds the tests, not the exercise")]
#[case(
    "coin.rs",
    b"{\\rtf1 pub struct Coin;}",
    "sam/coin.rs is an RTF document, not Rust source"
)]
#[case(
    "coin.rs",
    b"\n<!DOCTYPE html>",
    "sam/coin.rs is a web page, not Rust source"
)]
#[case(
    "coin.rs",
    b"\x7fELF\x02\x01\x01\x03",
    "sam/coin.rs is not a text file"
)]
#[case(
    "coin.rs",
    b"f\0n\0 \0\xeb\0",
    "sam/coin.rs is full of zero bytes, like UTF-16 without a byte order mark"
)]
#[case("coin.txt", MINE, "sam/coin.txt is not a .rs file")]
fn a_file_that_only_looks_like_the_exercise_gets_a_review(
    #[case] name: &str,
    #[case] content: &[u8],
    #[case] what: &str,
) {
    let contents = hand_in(&[(name, content), ("basket.rs", b"fn f() {}")]);
    assert_eq!(
        coin(contents),
        doubted(b"", &format!("{what}, so it was not graded."))
    );
}

#[test]
fn of_one_path_twice_in_a_tar_the_later_is_graded() {
    let concern = "There are different copies of coin.rs: sam.tar/coin.rs was graded, and not an earlier entry with the same path.";
    let twice = tar(&[("coin.rs", OTHER), ("coin.rs", MINE)]);
    assert_eq!(
        coin(hand_in_file("sam.tar", &twice)),
        doubted(MINE, concern)
    );
}

#[test]
fn one_path_twice_in_a_zip_gets_a_review() {
    let twice = patched(
        zip(&[("cOin.rs", OTHER), ("coin.rs", MINE)]),
        b"cOin",
        b"coin",
    );
    let concern = "Some work may not have been seen: sam.zip has two entries with one path, and only the last was read.";
    assert_eq!(
        coin(hand_in_file("sam.zip", &twice)),
        doubted(MINE, concern)
    );
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let (_, concerns) = coin(hand_in_file(
        "sam.zip",
        &zip(&[("coin.rs", MINE), ("\x1b[2J\n/coin.rs", OTHER)]),
    ));
    assert!(
        concerns[0].ends_with(r"and not sam.zip/\u{1b}[2J\n/coin.rs."),
        "{concerns:?}"
    );
}
