use pretty_assertions::assert_eq;

use super::*;

#[rstest]
fn no_student_is_lost_to_their_name(
    #[values(Folder, Zip, TarGz)] packing: Packing,
    #[values("", "lab 1/", ".lab/")] wrapper: &str,
) {
    let names = ".sam ._sam _sam ~$sam sam~ #sam# ada.bak j.old Target target Thumbs.db results \
        feedback src exercises submission shop notes index README tests -x Zoë Zoe\u{308}";
    let archive = zip(&[("coin.rs", MINE)]);
    for (ending, content) in [("/hw/deep/coin.rs", MINE), (".zip", &archive)] {
        // Two names that differ only in case cannot share every file system.
        let can_exist = |name: &&str| *name != "Target" || !matches!(packing, Folder);
        let names = names.split(' ').filter(can_exist);
        let paths = Vec::from_iter(names.map(|name| format!("{wrapper}{name}{ending}")));
        let dir = TestDir::new();
        let class = dir.class(packing, &all_with(&paths, content));
        assert_eq!(class.uploaders().len(), paths.len());
        assert_eq!(class.ignored, [""; 0]);
        for id in ids(&class) {
            assert_eq!(read(&class, id).work["coin"], text(MINE));
        }
    }
}

/// How the `._` files of macOS start.
const APPLE_DOUBLE: &[u8] = b"\0\x05\x16\x07";

#[rstest]
fn a_moodle_name_may_start_with_a_dot(#[values(Folder, Zip, Tar)] packing: Packing) {
    let files: &Files = &[
        (". Sam_11_assignsubmission_file/hw/coin.rs", MINE),
        (". Ada_12_assignsubmission_file_coin.rs", MINE),
        (". Bo_13_assignsubmission_onlinetext/onlinetext.html", PAGE),
        ("._. Ada_12_assignsubmission_file_coin.rs", APPLE_DOUBLE),
    ];
    let dir = TestDir::new();
    let class = dir.class(packing, files);
    assert_students(&class, &["11", "12", "13"]);
    assert_coin(read(&class, "11"), MINE, &[]);
    assert_coin(read(&class, "12"), MINE, &[]);
    assert_eq!(class.ignored.len(), 1);
}

#[rstest]
fn every_other_entry_is_listed_with_the_reason(#[values(Folder, Zip, Tar)] packing: Packing) {
    let files: &Files = &[
        (".DS_Store", b""),
        (".patience/backups/coin.rs", OTHER),
        (".sam/essay.pdf", b"%PDF-"),
        ("ada/coin.rs", MINE),
        ("bob.bak", b""),
        ("roster.csv", b""),
        ("target/CACHEDIR.TAG", b""),
        ("target/package/coin.rs", OTHER),
    ];
    let dir = TestDir::new();
    let class = dir.class(packing, files);
    assert_eq!(ids(&class), ["ada"]);
    let expected = [
        "roster.csv: is no submission",
        "bob.bak: is named as a backup or a build folder, and has no exercise file",
        ".sam: is hidden, and has no exercise file",
        ".DS_Store: was left by a tool",
        ".patience: was left by a tool",
        "target: was left by a tool",
    ];
    assert_eq!(class.ignored, expected);
}

#[rstest]
#[case(&[COIN])]
#[case(&["coin.rs"])]
#[case(&["shop/coin.rs"])]
fn one_submission_is_not_taken_for_a_class(#[case] paths: &[&str]) {
    let dir = TestDir::new();
    let refusal = dir
        .open(&dir.pack("lab", TarGz, &all_with(paths, MINE)))
        .err()
        .unwrap();
    assert!(refusal.to_string().ends_with("grade it with --one."));
}

#[rstest]
#[case(&["lab/src/coin.rs", "lab/ada/coin.rs"], "lab", "lab is graded as one student")]
#[case(&["ada.bak/coin.rs", "ada/coin.rs"], "ada.bak", "ada.bak is named like a backup")]
#[case(&["A_1_assignsubmission_file_coin.rs", "B_1_assignsubmission_file_coin.rs"], "1", "has the same id as A")]
fn a_doubt_about_who_is_a_student_is_a_concern(
    #[case] paths: &[&str],
    #[case] id: &str,
    #[case] concern: &str,
) {
    for packing in [Zip, TarGz] {
        let dir = TestDir::new();
        let concerns = read(&dir.class(packing, &all_with(paths, MINE)), id).concerns;
        assert!(concerns[0].contains(concern), "{concerns:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn two_names_that_read_alike_are_two_students() {
    let dir = TestDir::new();
    let files: &Files = &[("a\nb/coin.rs", MINE), ("a\rb/coin.rs", OTHER)];
    assert_eq!(dir.class(Folder, files).uploaders().len(), 2);
}
