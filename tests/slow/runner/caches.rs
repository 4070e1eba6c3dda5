//! What is kept between builds changes no verdict.

use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, TempCourse, assert_has};

#[test]
fn tests_that_need_the_real_macros_get_the_same_verdicts() {
    let course = TempCourse::new();
    let wrong = Submission::reference().edit("coin", "cents < other", "cents <= other");
    wrong.write_to(&course.root.join("exercises/src"));
    let rules = || {
        let run = course.run(&["check", "coin", "--json"]);
        let json: serde_json::Value = serde_json::from_str(&run.expect_status(1).stdout).unwrap();
        json["exercises"][0]["rules"].as_array().unwrap().clone()
    };
    let unfolded = rules();
    assert_eq!(unfolded.len(), 4);
    let more = r#"
        #[rstest]
        fn parsed(#[values("127.0.0.1", "::1")] address: std::net::IpAddr) { assert!(address.is_loopback()); }
        #[test]
        fn returns_an_error() -> Result<(), subject::money::CoinError> { Coin::new(99).map(drop) }"#;
    course.append("tests/visible/coin.rs", more);
    let mut standard = rules();
    let added = standard.split_off(unfolded.len());
    assert_eq!(standard, unfolded);
    assert_eq!([&added[0]["passed"], &added[1]["passed"]], [true, false]);
}

#[test]
fn nothing_of_one_students_build_reaches_the_next() {
    let room = Classroom::new();
    let word = || Submission::second(&["word"]);
    let including = |path| {
        word().append(
            "word",
            &format!("const _: &[u8] = include_bytes!({path:?});"),
        )
    };
    let sees_no_counter = r#"const _: () = assert!(include_str!("counter.rs").is_empty());"#;
    room.hand_in("a", &Submission::second(&["word", "counter"]));
    room.hand_in(
        "b",
        &word().prepend("word", "shouted", "return String::new();"),
    );
    room.hand_in("c", &word());
    room.hand_in("d", &including("../../../out/libexercises.rlib"));
    room.hand_in("e", &Submission::second(&["counter"]));
    room.hand_in("f", &word().append("word", sees_no_counter));
    room.hand_in("g", &including("../../../out"));
    room.grade(&["--assignment=tools", "--jobs", "1"])
        .expect_status(0);
    assert_eq!(
        ["a", "b", "c", "d", "e", "f"].map(|student| room.mark(student)),
        [
            "30 graded",
            "15 graded",
            "20 graded",
            "0 review",
            "10 graded",
            "20 review"
        ]
    );
    // So `d` did look in the folder that the compiler writes to.
    if cfg!(unix) {
        assert_has(&room.read("feedback/g.txt"), "Is a directory");
    }
}

#[cfg(unix)]
#[test]
fn a_damaged_cache_and_a_changed_toolchain_are_rebuilt_unaided() {
    let course = TempCourse::new().solved();
    let cache = course.outside.path().join("own-cache");
    let check = |rustc: &Path| {
        Run::of(
            course
                .command(&["check", "coin"])
                .env("PATIENCE_CACHE", &cache)
                .env("RUSTC", rustc),
        )
    };
    check(Path::new("rustc"))
        .expect_status(0)
        .expect_text("Building");

    check(Path::new("rustc"))
        .expect_status(0)
        .expect_no_text("Building");

    // Sizes and times stay, so only the compiler can notice.
    let files = [cache.clone(), course.root.join("target")]
        .into_iter()
        .flat_map(walkdir::WalkDir::new)
        .map(Result::unwrap);
    for file in files.filter(|file| {
        file.path()
            .extension()
            .is_some_and(|it| it == "rlib" || it == "o" || it == "bin")
    }) {
        let before = fs::metadata(file.path()).unwrap();
        fs::write(file.path(), vec![7; before.len() as usize]).unwrap();
        fs::File::open(file.path())
            .unwrap()
            .set_modified(before.modified().unwrap())
            .unwrap();
    }
    check(Path::new("rustc"))
        .expect_status(0)
        .expect_text("Building");

    let newer = course.outside.path().join("newer-rustc");
    crate::fixture::write_script(&newer, "rustc \"$@\"\n[ \"$1\" != -vV ] || echo patched");
    check(&newer).expect_status(0).expect_text("Building");
}
