//! A crate that is handed in gets the marks that `cargo test` would give it, or else a review.

use pretty_assertions::assert_eq;

use super::{blank, manifest, write_all, write_crate};
use crate::fixture::assert_has;

const RIGHT: &str = "pub fn double(n: u8) -> u8 { 2 * n }\n";
const WRONG: &str = "pub fn double(n: u8) -> u8 { n }\n";
const TESTS: &str = "mod tests { #[test] fn two() { assert_eq!(super::double(2), 4) } }\n";

#[test]
fn code_for_tests_and_the_manifests_lints_mean_what_they_do_to_cargo() {
    let room = blank();
    let lints =
        "[lints.rust]\nunused_mut = \"allow\"\nunused = { level = \"deny\", priority = -1 }";
    let files = [
        ("Cargo.toml", &*manifest("twice", lints)),
        ("src/lib.rs", &format!("{RIGHT}#[cfg(test)]\n{TESTS}")),
    ];
    write_crate(&room, "twice", &files);
    (room.course.run(&["add", "twice", "--from", "../twice"])).expect_status(0);
    let pair = "#[cfg(test)] const BY: u8 = 2;\n#[cfg(not(test))] const BY: u8 = 2;\n\
                pub fn double(n: u8) -> u8 { BY * n }";
    let class = [
        ("pair/twice.rs", pair),
        ("bare/twice.rs", &format!("{RIGHT}{TESTS}")),
        (
            "any/twice.rs",
            &format!("{RIGHT}#[cfg(any(test, doc))]\n{TESTS}"),
        ),
        ("allowed/twice.rs", &RIGHT.replace("(n", "(mut n")),
        ("denied/twice.rs", &RIGHT.replace("{", "{ let idle = 1;")),
    ];
    write_all(&room.class, &class);
    room.grade(&[]).expect_status(0);
    assert_eq!(
        ["pair", "bare", "any", "allowed"].map(|it| room.mark(it)),
        ["10 graded"; 4]
    );
    assert_eq!(room.mark("denied"), "0 graded");
}

#[test]
fn work_that_is_left_out_of_a_crate_asks_for_a_review() {
    let room = blank();
    let library = format!("{RIGHT}#[cfg(test)]\n{TESTS}");
    let program = "fn main() { println!(\"4\") }";
    let (twice, four) = (manifest("twice", ""), manifest("four", ""));
    write_crate(
        &room,
        "twice",
        &[("Cargo.toml", &twice), ("src/lib.rs", &library)],
    );
    let files = [
        ("Cargo.toml", &*four),
        ("src/main.rs", program),
        ("tests/plain.out", "4\n"),
    ];
    write_crate(&room, "four", &files);
    for name in ["twice", "four"] {
        let from = format!("../{name}");
        (room.course.run(&["add", name, "--from", &from])).expect_status(0);
    }
    let stub = format!("mod given;{}", library.replace("2 * n", "todo!()"));
    room.course.write("solutions/twice/stub.rs", stub);
    room.course.write("solutions/twice/src/given.rs", "");
    room.course.edit(
        "course.toml",
        "\"lib.rs\"\npackage = true\ngiven = []",
        "\"lib.rs\"\npackage = true\ngiven = [\"given.rs\"]",
    );
    let root = "mod ops; pub use ops::*;";
    let class = [
        ("copy/twice/src/lib.rs", root),
        ("copy/twice/src/ops (1).rs", RIGHT),
        ("sam_501_9001_Cargo.toml", &twice),
        ("sam_501_9002_ops.rs", WRONG),
        ("sam_501_9003_lib-1.rs", root),
        ("sam_501_9004_ops-1.rs", RIGHT),
        ("lost/twice/src/lib.rs", root),
        ("whole/exercises/twice/src/twice.rs", root),
        ("whole/exercises/twice/src/ops.rs", RIGHT),
        ("alone/twice.rs", root),
        ("given/twice/src/lib.rs", &format!("mod given;{RIGHT}")),
        ("given/twice/src/given.rs", "pub struct Changed;"),
        ("renamed/four.rs", program),
        ("renamed/lab1/src/lib.rs", RIGHT),
        ("split/four/src/lib.rs", RIGHT),
        (
            "split/four/src/main.rs",
            &program.replace("\"4\"", "\"{}\", four::double(2)"),
        ),
        ("half/twice/src/lib.rs", RIGHT),
        ("half/twice/src/main.rs", "fn main() {}"),
    ];
    write_all(&room.class, &class);
    room.grade(&[]).expect_status(0);
    assert_eq!(
        ["copy", "half", "whole", "split"].map(|it| room.mark(it)),
        ["10 graded"; 4]
    );
    for (student, mark, reason) in [
        ("501", "10 review", "sam_501_9004_ops-1.rs was graded"),
        ("lost", "0 review", "no file was found for `mod ops`"),
        ("alone", "0 review", "no file was found for `mod ops`"),
        ("given", "10 review", "given.rs differs from the course's"),
        ("renamed", "10 review", "lab1/src/lib.rs was not graded"),
    ] {
        assert_eq!(room.mark(student), mark, "{student}");
        assert_has(&room.reasons(student), reason);
    }
}

#[test]
fn the_stubs_own_code_for_tests_stays_in_force() {
    let room = blank();
    let library = "#[cfg(not(test))] pub const BY: u8 = 3;\n#[cfg(test)] pub const BY: u8 = 2;\n\
        #[cfg(any(test, doc))] pub const FOUR: u8 = 4;\npub fn scale(n: u8) -> u8 { BY * n }\n\
        #[test] fn two() { assert_eq!(scale(2), FOUR) }\n";
    let files = [
        ("Cargo.toml", &*manifest("scale", "")),
        ("src/lib.rs", library),
    ];
    write_crate(&room, "scale", &files);
    (room.course.run(&["add", "scale", "--from", "../scale"])).expect_status(0);
}
