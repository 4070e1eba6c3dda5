//! In a course of several packages, each is found and reviewed by itself.

use std::fs::File;

use pretty_assertions::assert_eq;

use super::{blank, manifest, write_all, write_crate};

const RIGHT: &str = "pub struct Sum;\npub fn one() -> u8 { 1 }\n";

#[test]
fn the_work_on_one_package_does_not_count_for_another() {
    let mut room = blank();
    let files = [
        ("Cargo.toml", &*manifest("sum", "")),
        ("src/lib.rs", RIGHT),
        (
            "tests/t.rs",
            "#[test] fn one() { assert_eq!(sum::one(), 1) }",
        ),
    ];
    write_crate(&room, "sum", &files);
    for name in ["samples", "samples_2", "more_samples"] {
        let run = room.course.run(&["add", name, "--from", "../sum"]);
        run.expect_status(0);
    }
    let labs = "[[assignment]]\nname = 'first'\nexercises = ['samples']\n\
                [[assignment]]\nname = 'rest'\nexercises = ['samples_2', 'more_samples']\n";
    room.course.append("course.toml", labs);

    let stub = room.course.read("exercises/samples/src/lib.rs");
    let long = format!("{}{RIGHT}", "// A long comment.\n".repeat(1000));
    let with_macro = format!(
        "{RIGHT}macro_rules! id {{ ($a:expr) => {{ $a }} }} const N: u8 = id!(std::u8::MAX);"
    );
    let files = [
        ("ada/samples.rs", &*stub),
        ("ada/samples_2.rs", RIGHT),
        ("ada/more_samples.rs", RIGHT),
        ("bo/samples.rs", &stub),
        ("bo/more_samples/src/lib.rs", RIGHT),
        ("cy/samples/src/lib.rs", &long),
        ("di/samples.rs", RIGHT),
        ("di/samples_2.rs", &with_macro),
        (
            "di/more_samples.rs",
            &format!("{RIGHT}pub fn process() {{}}"),
        ),
    ];
    write_all(&room.class, &files);
    // Of a class in a tar, only the files that may be work are kept whole.
    let packed = room.class.with_extension("tar");
    let mut tar = tar::Builder::new(File::create(&packed).unwrap());
    tar.append_dir_all("class", &room.class).unwrap();
    tar.finish().unwrap();
    room.class = packed;

    room.grade(&["--assignment", "first"]).expect_status(0);
    let marks = ["ada", "bo", "cy"].map(|it| room.mark(it));
    assert_eq!(marks, ["0 review", "0 review", "10 graded"]);

    room.out.set_extension("rest");
    room.grade(&["--assignment", "rest"]).expect_status(0);
    assert_eq!(room.mark("di"), "20 graded");
}
