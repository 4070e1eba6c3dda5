//! The same code gets the same mark, or the mark is held.

use pretty_assertions::assert_eq;

use super::{blank, manifest, write_all, write_crate};
use crate::fixture::assert_has;

const SORTED: &str = "use std::collections::BTreeSet as Set;\n\
    pub fn unique(all: &[u8]) -> Vec<u8> { Set::<u8>::from_iter(all.to_vec()).into_iter().collect() }";

#[test]
fn the_order_of_a_hash_table_decides_no_final_mark() {
    let room = blank();
    let hashed = SORTED.replace("BTreeSet", "HashSet");
    let tests = "#[test] fn drops_repeats() { assert_eq!(once::unique(&[1, 2, 1]), [1, 2]) }";
    let files = [
        ("Cargo.toml", &*manifest("once", "")),
        ("src/lib.rs", &hashed),
        ("tests/t.rs", tests),
    ];
    let folder = write_crate(&room, "once", &files);
    let add = || room.course.run(&["add", "once", "--from", "../once"]);
    add().expect_status(2).expect_text("fails now and then");

    write_all(&folder, &[("src/lib.rs", SORTED)]);
    add().expect_status(0);
    let reversed = hashed.replace(
        ".collect()",
        ".collect::<Vec<_>>().into_iter().rev().collect()",
    );
    let students = ["ada", "bo", "cy", "di"];
    for (student, code) in students
        .iter()
        .zip([&hashed, &hashed, &reversed, &reversed])
    {
        write_all(&room.class.join(student), &[("once.rs", code)]);
    }
    room.grade(&[]).expect_status(0);

    let [ada, bo, cy, di] = students.map(|it| room.mark(it));
    assert_eq!((&ada, &cy), (&bo, &di));
    let unlucky = if ada == "0 review" { "ada" } else { "cy" };
    assert_has(
        &room.reasons(unlucky),
        "passed on one run and failed on another",
    );
}
