//! The work on a crate of several files, however it is handed in.

use pretty_assertions::assert_eq;

use super::*;

const MANIFEST: &[u8] = b"[package]\nname = \"kvs\"\n";
const ROOT: &[u8] = b"mod given;\nmod store;\npub use store::get;\n";
const STORE_STUB: &[u8] = b"pub fn get() { todo!() }\n";
const STORE: &[u8] = b"mod kvs;\npub fn get() { kvs::find() }\n";
/// A module that is named like the exercise.
const HELPER: &[u8] = b"pub fn find() {}\n";
const PROGRAM: &[u8] = b"fn main() { kvs::get() }\n";
const GIVEN: &[u8] = b"pub const LIMIT: u8 = 1;\n";

/// `kvs` is graded. `old` has the layout that `add` wrote in format 2.
static CRATES: LazyLock<CourseFiles> = LazyLock::new(|| {
    let (dir, course) = (TestDir::new(), b"format = 3\ntitle = 'Labs'\n\
        [[exercise]]\nname = 'kvs'\nfile = 'lib.rs'\npackage = true\ngiven = ['given.rs']\npoints = 1\n\
        [[exercise]]\nname = 'old'\nfile = 'old.rs'\npackage = true\npoints = 1\n");
    let files: &Files = &[
        ("course.toml", course),
        ("tests/exercises.rs", b""),
        ("solutions/Cargo.toml", b""),
        ("solutions/src/lib.rs", b""),
        ("solutions/kvs/Cargo.toml", MANIFEST),
        ("solutions/kvs/src/lib.rs", ROOT),
        ("solutions/kvs/src/given.rs", GIVEN),
        ("solutions/kvs/stub/lib.rs", ROOT),
        ("solutions/kvs/stub/store.rs", STORE_STUB),
        (
            "solutions/kvs/stub/bin/kvs-cli.rs",
            b"fn main() { todo!() }",
        ),
        (
            "solutions/old/Cargo.toml",
            b"[package]\nname = 'old'\n[lib]\npath = 'src/old.rs'\n",
        ),
        ("solutions/old/src/old.rs", b"pub fn old() {}\n"),
    ];
    CourseFiles::load(Course::load(&dir.pack("course", Folder, files)).unwrap()).unwrap()
});

fn hand_in_for(exercises: &[&str], packing: Packing, files: &Files) -> Contents {
    let dir = TestDir::new();
    let graded = Vec::from_iter(
        exercises
            .iter()
            .map(|it| CRATES.course.exercise(it).unwrap()),
    );
    let wanted = Wanted::in_course(&CRATES, &graded, &dir.path("scratch"));
    let class =
        Submissions::of_one(&dir.pack("sam", packing, files), &[], &wanted, naming()).unwrap();
    read(&class, ids(&class)[0])
}

fn work(files: &Files) -> Work {
    files
        .iter()
        .map(|(key, it)| (key.to_string(), text(it)))
        .collect()
}

#[rstest]
#[case::handout("exercises/kvs/src/", "lib.rs")]
#[case::original_crate("kvs/src/", "lib.rs")]
#[case::crate_of_any_name("my lab/src/", "lib.rs")]
#[case::contents_of_src("", "lib.rs")]
#[case::named_after_the_exercise("", "kvs.rs")]
#[case::copy("", "lib (1).rs")]
fn every_layout_gives_the_same_work(
    #[case] folder: &str,
    #[case] root: &str,
    #[values(&["kvs"][..], &["kvs", "old"])] graded: &[&str],
    #[values(Folder, TarGz)] packing: Packing,
) {
    let paths = [
        root,
        "store.rs",
        "store/kvs.rs",
        "bin/kvs-cli.rs",
        "given.rs",
    ]
    .map(|it| format!("{folder}{it}"));
    let files = Vec::from_iter(
        paths
            .iter()
            .map(String::as_str)
            .zip([ROOT, STORE, HELPER, PROGRAM, GIVEN]),
    );
    let contents = readable(hand_in_for(graded, packing, &files));
    let expected: &Files = &[
        ("kvs", ROOT),
        ("kvs/store.rs", STORE),
        ("kvs/store/kvs.rs", HELPER),
        ("kvs/bin/kvs-cli.rs", PROGRAM),
    ];
    assert_eq!(contents.work, work(expected));
    assert_eq!(contents.concerns, [""; 0]);
}

#[test]
fn uploads_without_folders_find_their_places() {
    let store: &[u8] = b"mod index;\npub fn get() {}\n";
    let files: &Files = &[
        ("store.rs", store),
        ("index.rs", HELPER),
        ("kvs-cli.rs", PROGRAM),
    ];
    let contents = readable(hand_in_for(&["kvs"], Folder, files));
    let expected: &Files = &[
        ("kvs", ROOT),
        ("kvs/store.rs", store),
        ("kvs/store/index.rs", HELPER),
        ("kvs/bin/kvs-cli.rs", PROGRAM),
    ];
    assert_eq!((contents.work, contents.concerns), (work(expected), vec![]));
}

#[test]
fn a_handouts_stubs_are_no_rival_and_data_is_kept() {
    let files: &Files = &[
        ("course.toml", b""),
        ("stubs/kvs/src/lib.rs", ROOT),
        ("stubs/kvs/src/store.rs", STORE_STUB),
        ("exercises/kvs/src/lib.rs", ROOT),
        ("exercises/kvs/src/store.rs", HELPER),
        ("exercises/kvs/src/kvs.txt", b"a,b\r\n"),
        ("exercises/kvs/target/debug/build/out.rs", HELPER),
    ];
    let contents = readable(hand_in_for(&["kvs"], Zip, files));
    let expected: &Files = &[
        ("kvs", ROOT),
        ("kvs/store.rs", HELPER),
        ("kvs/kvs.txt", b"a,b\r\n"),
    ];
    assert_eq!((contents.work, contents.concerns), (work(expected), vec![]));
}

#[rstest]
#[case::at_the_handouts_top("src/")]
#[case::loose("")]
fn work_beside_a_handout_is_not_passed_over(#[case] folder: &str) {
    let path = format!("{folder}store.rs");
    let files: &Files = &[
        ("course.toml", b""),
        ("exercises/kvs/src/lib.rs", ROOT),
        ("exercises/kvs/src/store.rs", STORE_STUB),
        (&path, HELPER),
    ];
    let contents = readable(hand_in_for(&["kvs"], Folder, files));
    assert_eq!(contents.work["kvs/store.rs"], text(HELPER));
    assert!(contents.concerns[0].contains(&format!("sam/{path} was graded")));
}

#[test]
fn a_misnamed_upload_to_canvas_holds_the_mark() {
    let dir = TestDir::new();
    let uploads: &Files = &[
        ("sam_501_9001_lib.rs", b"mod store; //"),
        ("sam_501_9002_store.txt", HELPER),
    ];
    let graded = [CRATES.course.exercise("kvs").unwrap()];
    let wanted = Wanted::in_course(&CRATES, &graded, &dir.path("scratch"));
    let class =
        Submissions::of_class(&dir.pack("class", Folder, uploads), &[], &wanted, naming()).unwrap();
    assert_eq!(
        read(&class, "501").concerns,
        ["sam_501_9002_store.txt is not named kvs/src/store.rs, so it was not graded."]
    );
}

#[test]
fn the_original_crate_fits_an_exercise_of_format_2() {
    let root: &[u8] = b"mod old;\npub use old::find;\n";
    let files: &Files = &[("old/src/lib.rs", root), ("old/src/old.rs", HELPER)];
    let contents = readable(hand_in_for(&["kvs", "old"], Folder, files));
    assert_eq!(
        contents.work,
        work(&[("old", root), ("old/old/mod.rs", HELPER)])
    );
}

#[rstest]
#[case::missing_module("store.rs", STORE, "no file was found for `mod kvs`")]
#[case::changed_given_file("given.rs", HELPER, "given.rs differs from the course's")]
#[case::work_in_an_unused_file("mine.rs", b"pub fn get() {}", "mine.rs declares `get`")]
#[case::work_in_a_new_program(
    "main.rs",
    b"pub fn get() {}\nfn main() {}",
    "main.rs declares `get`"
)]
#[case::not_source("store.rs", b"%PDF-1.7", "store.rs is a PDF")]
#[case::too_large("store.rs", &[b' '; 3 << 20], "store.rs is over the limit")]
#[case::second_copy("store (1).rs", HELPER, "different copies of store.rs")]
#[case::other_ending("store.txt", b"fn", "store.txt is not named kvs/src/store.rs")]
#[case::backup("store.rs.bak", b"fn", "store.rs.bak is not named")]
#[case::other_name("bin/kvs-cli_final.rs", PROGRAM, "is not named kvs/src/bin/kvs-cli.rs")]
#[case::moved_given_file("given/mod.rs", HELPER, "mod.rs differs from the course's")]
#[case::edition("../Cargo.toml", b"[package]\nedition = '2024'", "`package.edition = ")]
#[case::unchecked(
    "../Cargo.toml",
    b"profile.dev.overflow-checks = false",
    "overflow-checks = false"
)]
#[case::own_root(
    "../Cargo.toml",
    b"[[bin]]\npath = 'src/cli.rs'",
    "a target at src/cli.rs"
)]
#[case::own_dependency(
    "../Cargo.toml",
    b"[dependencies]\nitoa = '1'",
    "has the dependency `itoa`"
)]
fn work_that_may_not_count_holds_the_mark(
    #[case] file: &str,
    #[case] content: &[u8],
    #[case] reason: &str,
) {
    let path = format!("kvs/src/{file}");
    let files: &Files = &[
        ("kvs/src/lib.rs", ROOT),
        ("kvs/src/store.rs", STORE_STUB),
        (&path, content),
    ];
    let concerns = readable(hand_in_for(&["kvs"], Folder, files)).concerns;
    assert!(
        matches!(&concerns[..], [only] if only.contains(reason)),
        "{concerns:?}"
    );
}
