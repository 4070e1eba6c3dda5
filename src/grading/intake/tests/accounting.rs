use pretty_assertions::assert_eq;
use rstest::rstest;

use super::*;

#[rstest]
fn no_student_is_lost_to_their_name(
    #[values(Packing::Folder, Packing::Zip, Packing::TarGz)] packing: Packing,
    #[values("", "lab 1/", ".lab/")] wrapper: &str,
) {
    let names = ".sam ._sam _sam ~$sam sam~ #sam# ada.bak j.old Target target Thumbs.db results \
        feedback src exercises submission shop notes index README tests -x Zoë Zoe\u{308}";
    let archive = zip(&[("coin.rs", MINE)]);
    for (ending, content) in [("/hw/deep/coin.rs", MINE), (".zip", &archive)] {
        // Two names that differ only in case cannot share every file system.
        let names = names
            .split(' ')
            .filter(|&it| it != "Target" || !matches!(packing, Packing::Folder));
        let paths: Vec<_> = names
            .map(|name| format!("{wrapper}{name}{ending}"))
            .collect();
        let files: Vec<_> = paths.iter().map(|it| (it.as_str(), content)).collect();
        let dir = TestDir::new();
        let class = dir.class(packing, &files);
        assert_eq!(
            (class.students().len(), class.ignored()),
            (files.len(), vec![])
        );
        for id in ids(&class) {
            assert_eq!(coin(read(&class, id)), settled(MINE), "{id}");
        }
    }
}

#[rstest]
fn a_moodle_name_may_start_with_a_dot(
    #[values(Packing::Folder, Packing::Zip, Packing::Tar)] packing: Packing,
) {
    let files: &Files = &[
        (". Sam_11_assignsubmission_file/hw/coin.rs", MINE),
        (". Ada_12_assignsubmission_file_coin.rs", MINE),
        (
            ". Bo_13_assignsubmission_onlinetext/onlinetext.html",
            b"<html>",
        ),
        (
            "._. Ada_12_assignsubmission_file_coin.rs",
            b"\0\x05\x16\x07",
        ),
    ];
    let dir = TestDir::new();
    let class = dir.class(packing, files);
    assert_eq!(
        (ids(&class), class.warnings()),
        (vec!["11", "12", "13"], &[][..])
    );
    assert_eq!(coin(read(&class, "11")), settled(MINE));
    assert_eq!(coin(read(&class, "12")), settled(MINE));
    assert_eq!(class.ignored().len(), 1);
}

#[rstest]
fn every_other_entry_is_listed_with_the_reason(
    #[values(Packing::Folder, Packing::Zip, Packing::Tar)] packing: Packing,
) {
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
    assert_eq!(class.ignored(), expected);
}

#[rstest]
#[case(&["lab/src/coin.rs", "lab/ada/coin.rs"], "lab is graded as one student")]
#[case(&["ada.bak/coin.rs", "ada/coin.rs"], "ada.bak is named like a backup")]
#[case(&["A_1_assignsubmission_file_coin.rs", "B_1_assignsubmission_file_coin.rs"], "has the same id as A")]
fn a_doubt_about_who_is_a_student_gets_a_warning(#[case] paths: &[&str], #[case] warning: &str) {
    let files: Vec<_> = paths.iter().map(|&path| (path, MINE)).collect();
    let class = TestDir::new().class(Packing::Zip, &files);
    assert!(
        class.warnings()[0].contains(warning),
        "{:?}",
        class.warnings()
    );
}

#[cfg(target_os = "linux")]
#[test]
fn two_names_that_read_alike_are_two_students() {
    use std::os::unix::ffi::OsStrExt;
    let dir = TestDir::new();
    let lab = dir.pack(
        "lab",
        Packing::Folder,
        &[("a\nb/coin.rs", MINE), ("x/coin.rs", OTHER)],
    );
    fs::rename(
        lab.join("x"),
        lab.join(std::ffi::OsStr::from_bytes(b"a\rb")),
    )
    .unwrap();
    assert_eq!(dir.open(&lab).unwrap().students().len(), 2);
}
