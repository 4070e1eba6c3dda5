use pretty_assertions::assert_eq;

use super::*;

const REFORMATTED: &[u8] = b"// Mine.\npub struct Coin;\nfn new() {\n    mine()\n}\n";

#[rstest]
#[case::copies_with_the_same_code(&[("coin.rs", MINE), ("coin (1).rs", MINE), ("old/coin.rs", REFORMATTED)])]
#[case::the_handout_beside_the_work(&[(COIN, MINE), ("handout.tar.gz", &tar_gz(&[(COIN, STUB)]))])]
#[case::own_tests_in_a_folder_called_tests(&[("tests/src/coin.rs", &[MINE, TEST].concat()[..])])]
#[case::a_loose_name_without_the_type(&[("coin.rs", STUB), ("coin_helpers.rs", b"pub fn f() {}")])]
#[case::a_misspelt_name_without_the_type(&[("coin.rs", MINE), ("coins.rs", b"fn change() {}")])]
fn the_first_file_is_graded_without_a_review(#[case] files: &Files) {
    assert_coin(hand_in(files), files[0].1, &[]);
}

#[test]
fn the_copy_under_exercises_settles_it() {
    let files: &Files = &[
        ("coin.rs", OTHER),
        (COIN, MINE),
        ("exercises/src/coin_old.rs", OTHER),
        ("coin.pdf", b"%PDF-"),
    ];
    let note = format!("Of the different copies of coin.rs, sam/{COIN} was graded.");
    assert_eq!(readable(hand_in(files)).notes[0], note);
    assert_coin(hand_in(files), MINE, &[]);
}

#[rstest]
#[case("coin.rs", "coin (1).rs")]
#[case("coin.rs", "old/coin.rs")]
#[case("coin.rs", "coin_final.rs")]
#[case("a/coin.rs", "b/coin.rs")]
#[case(COIN, "exercises/coin.rs")]
#[case(COIN, "exercises/src/shop/coin copy.rs")]
fn otherwise_the_choice_is_named_in_either_order(#[case] chosen: &str, #[case] other: &str) {
    let concern = different_copies(&format!("sam.zip/{chosen}"), &format!("sam.zip/{other}"));
    let (mine, other) = ((chosen, MINE), (other, OTHER));
    for files in [[mine, other], [other, mine]] {
        assert_coin(hand_in_file("sam.zip", &zip(&files)), MINE, &[&concern]);
    }
}

#[rstest]
#[case::the_stub(STUB)]
#[case::the_stub_with_a_comment(b"// Sam\npub struct Coin; fn new() { todo!() }")]
#[case::an_empty_file(b"")]
fn work_beats_an_untouched_file_under_exercises(#[case] untouched: &[u8]) {
    let concern = different_copies("sam/mine/coin.rs", &format!("sam/{COIN} (untouched)"));
    let contents = hand_in(&[(COIN, untouched), ("mine/coin.rs", MINE)]);
    assert_coin(contents, MINE, &[&concern]);
}

#[rstest]
fn of_a_whole_course_folder_only_the_exercises_are_work(#[values(MINE, STUB)] source: &[u8]) {
    let older_stub = b"pub struct Coin;\nfn older() { todo!() }";
    let files: &Files = &[
        ("hw/course.toml", b""),
        ("hw/exercises/src/shop/coin.rs", source),
        ("hw/exercises/tests/coin.rs", TEST),
        ("hw/tests/visible/coin.rs", TEST),
        ("hw/tests/visible/basket.rs", TEST),
        ("hw/tests/fixtures/x/exercises/src/shop/coin.rs", OTHER),
        ("hw/stubs/src/shop/coin.rs", older_stub),
        ("hw/solutions/src/shop/coin.rs", OTHER),
        ("hw/solutions/src/shop/basket.rs", OTHER),
        ("hw/examples/class/ada/exercises/src/shop/coin.rs", OTHER),
        ("hw/examples/class/broken.zip", b"PK\x03\x04"),
        ("hw/src/play/basket.rs", OTHER),
        ("hw/.patience/backups/exercises/coin.rs", OTHER),
    ];
    let Contents { work, concerns, .. } = readable(hand_in_file("sam.zip", &zip(files)));
    assert_eq!(work, Work::from([("coin".into(), text(source))]));
    assert_eq!(concerns, [""; 0]);
}

#[test]
fn an_older_submission_inside_a_course_folder_loses_with_a_review() {
    let files: &Files = &[(COIN, MINE), ("s.tgz", &tar_gz(&[(COIN, OTHER)]))];
    let concern = different_copies(&format!("sam/{COIN}"), &format!("sam/s.tgz/{COIN}"));
    assert_coin(hand_in(files), MINE, &[&concern]);
}

#[rstest]
fn work_in_the_wrong_folder_is_not_lost(
    #[values("stubs/src/shop/coin.rs", "solutions/coin.rs", "coin_final.rs")] path: &str,
) {
    let files: &Files = &[("course.toml", b""), (COIN, STUB), (path, MINE)];
    let Contents { work, concerns, .. } = readable(hand_in(files));
    assert_eq!((&work["coin"], concerns.len()), (&text(MINE), 1));
}

#[rstest]
fn the_courses_folders_count_when_there_is_nothing_else(
    #[values("solutions/src/shop/coin.rs", "tests/coin.rs")] path: &str,
) {
    let concern = format!(
        "sam/{path} was graded, although it lies among the course's own files, as there is no other work."
    );
    assert_coin(hand_in(&[(path, MINE)]), MINE, &[&concern]);
}

#[rstest]
fn a_loosely_named_file_counts_with_a_review_if_it_has_the_exercises_type(
    #[values("sam_coin2.rs", "cion.rs")] name: &str,
) {
    let concern = format!("There is no coin.rs, so sam/{name} was graded in its place.");
    assert_coin(hand_in(&[(name, MINE)]), MINE, &[&concern]);
}

#[rstest]
#[case("coin.rs", TEST, "holds the tests, not the exercise")]
#[case(
    "coin.rs",
    b"{\\rtf1 pub struct Coin;}",
    "is an RTF document, not Rust source"
)]
#[case("coin.rs", b"\n<!DOCTYPE html>", "is a web page, not Rust source")]
#[case("coin.rs", b"\x7fELF\x02\x01\x01\x03", "is not a text file")]
#[case(
    "coin.rs",
    b"f\0n\0 \0\xeb\0",
    "is full of zero bytes, like UTF-16 without a byte order mark"
)]
#[case("coin.txt", MINE, "is not a .rs file")]
fn a_file_that_only_looks_like_the_exercise_gets_a_review(
    #[case] name: &str,
    #[case] content: &[u8],
    #[case] what: &str,
) {
    let contents = hand_in(&[(name, content), ("basket.rs", b"fn f() {}")]);
    let concern = format!("sam/{name} {what}, so it was not graded.");
    assert_coin(contents, b"", &[&concern]);
}

#[test]
fn of_one_path_twice_in_a_tar_the_later_is_graded() {
    let concern = different_copies("sam.tar/coin.rs", "an earlier entry with the same path");
    let twice = tar(&[("coin.rs", OTHER), ("coin.rs", MINE)]);
    assert_coin(hand_in_file("sam.tar", &twice), MINE, &[&concern]);
}

#[test]
fn one_path_twice_in_a_zip_gets_a_review() {
    let twice = zip(&[("cOin.rs", OTHER), ("coin.rs", MINE)]);
    let twice = patched(twice, b"cOin", b"coin");
    let concern = "Some work may not have been seen: sam.zip has two entries with one path, and only the last was read.";
    assert_coin(hand_in_file("sam.zip", &twice), MINE, &[concern]);
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let archive = zip(&[("coin.rs", MINE), ("\x1b[2J\n/coin.rs", OTHER)]);
    let concern = different_copies("sam.zip/coin.rs", r"sam.zip/\u{1b}[2J\n/coin.rs");
    assert_coin(hand_in_file("sam.zip", &archive), MINE, &[&concern]);
}
