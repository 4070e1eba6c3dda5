use pretty_assertions::assert_eq;
use rstest::rstest;

use super::*;

#[rstest]
fn every_packing_gives_the_same_work_and_a_note_for_each_missing_file(
    #[values(Packing::Folder, Packing::Zip, Packing::Tar, Packing::TarGz)] packing: Packing,
) {
    let dir = TestDir::new();
    let files: &Files = &[
        ("a/b/coin.rs", MINE),
        ("fast_till_model.rs", OTHER),
        ("build.rs", b""),
    ];
    let Contents::Readable {
        work,
        concerns,
        notes,
    } = dir.read_one(&dir.pack("sam.txt", packing, files))
    else {
        panic!("unreadable")
    };
    let expected = [
        ("coin".into(), text(MINE)),
        ("fast_till_model".into(), text(OTHER)),
    ];
    assert_eq!((work, concerns), (Work::from(expected), vec![]));
    assert_eq!(notes.len(), exercises().len() - 2);
    assert_eq!(
        notes[0],
        "pile_of_coins.rs was not handed in, so it counts as its stub."
    );
    assert_eq!(
        fs::read_dir(dir.path("scratch"))
            .into_iter()
            .flatten()
            .count(),
        0
    );
}

#[rstest]
fn a_file_is_found_under_the_names_that_tools_give_it(
    #[values(
        "Coin.RS",
        "coin-1.rs",
        "coin (1).rs",
        "coin(2).rs",
        "coin 2.rs",
        "coin copy.rs",
        "coin - Copy (2).rs",
        "Copy of coin.rs",
        "coin.rs.txt",
        "coin.rs.rs",
        "coin.rs-1.txt",
        "coin-3f2b8c1e-9a4d-4e6f-b1c2-0d9e8f7a6b5c.rs",
        "oneilzoë_LATE_501_9001_coin-1.rs"
    )]
    name: &str,
) {
    assert_eq!(coin(hand_in_file(name, MINE)), settled(MINE));
}

#[rstest]
#[case("PriceTag.rs", Some("price_tag"))]
#[case("price-tag.rs", Some("price_tag"))]
#[case("Fast Till Model (1).rs", Some("fast_till_model"))]
#[case("my_fast_till_model.rs", Some("fast_till_model"))]
#[case("bag_of_coins.rs", Some("bag_of_coins"))]
#[case("coins.rs", Some("coin"))]
#[case("cion.rs", Some("coin"))]
#[case("cion.txt", None)]
#[case("bitcoin.rs", None)]
#[case("coin_tests.rs", None)]
#[case("coin_errors.snap", None)]
fn a_name_stands_for_one_exercise(#[case] name: &str, #[case] expected: Option<&str>) {
    let found = names::exercise_named(name, &exercises());
    assert_eq!(
        found.map(|(index, _)| exercises()[index].name.as_str()),
        expected
    );
}

#[test]
fn a_misspelt_file_is_graded_only_if_it_declares_the_exercises_type() {
    let concern = "There is no coin.rs, so sam/cion.rs was graded in its place.";
    assert_eq!(coin(hand_in(&[("cion.rs", MINE)])), doubted(MINE, concern));
    let helper = ("coins.rs", &b"fn change() {}"[..]);
    assert_eq!(coin(hand_in(&[("coin.rs", MINE), helper])), settled(MINE));
}

#[rstest]
fn a_backup_that_may_be_the_only_copy_of_the_work_is_pointed_out(
    #[values("coin.rs~", "coin.rs.bak")] name: &str,
) {
    let concern = format!("sam/{name} is not a .rs file, so it was not graded.");
    assert_eq!(
        coin(hand_in(&[("coin.rs", STUB), (name, MINE)])),
        doubted(STUB, &concern)
    );
}

#[rstest]
fn clutter_is_ignored(#[values(Packing::Folder, Packing::Zip, Packing::TarGz)] packing: Packing) {
    let clutter = [
        "__MACOSX/coin.rs",
        "._coin.rs",
        ".git/coin.rs",
        ".history/coin.rs",
        "target/x/coin.rs",
        "Target/coin.rs",
        "coin.rs~",
        "#coin.rs#",
        ".coin.rs.swp",
        "coin.rs.bak",
        "coin.rs.orig",
        "coin.rs.bk",
        "tests/coin.rs",
        "coin_test.rs",
        "Cargo.toml",
        ".cargo/config.toml",
    ];
    let mut files: Vec<_> = clutter.iter().map(|&path| (path, OTHER)).collect();
    files.push(("coin.rs", MINE));
    let dir = TestDir::new();
    assert_eq!(
        coin(dir.read_one(&dir.pack("sam", packing, &files))),
        settled(MINE)
    );
}

#[test]
fn a_source_is_the_same_however_it_was_saved() {
    let clean = "// Zoë\npub struct Coin;\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        windows.as_bytes(),
        &utf16,
        b"// Zo\xeb\r\npub struct Coin;\r\n",
    ] {
        let contents = hand_in(&[("coin.rs", saved), ("copy/coin.rs", clean.as_bytes())]);
        assert_eq!(coin(contents), settled(clean.as_bytes()));
    }
}

#[test]
fn archives_in_archives_are_opened() {
    let inner = zip(&[("hw.tgz", &tar_gz(&[("deep.zip", &zip(&[(COIN, MINE)]))]))]);
    assert_eq!(coin(hand_in_file("sam.zip", &gzip(&inner))), settled(MINE));
}

#[test]
fn a_gzipped_file_is_known_by_its_name_or_its_original_name() {
    assert_eq!(
        coin(hand_in_file("coin.rs-1.gz", &gzip(MINE))),
        settled(MINE)
    );
    let mut named = flate2::GzBuilder::new()
        .filename("coin.rs")
        .write(Vec::new(), Compression::fast());
    named.write_all(MINE).unwrap();
    assert_eq!(
        coin(hand_in_file("sam.tar.gz", &named.finish().unwrap())),
        settled(MINE)
    );
}

#[test]
fn a_gzip_may_have_several_members_and_padding() {
    let whole = tar(&[("coin.rs", MINE)]);
    let parts = [gzip(&whole[..520]), gzip(&whole[520..]), vec![0; 9000]];
    assert_eq!(
        coin(hand_in_file("sam.tgz", &parts.concat())),
        settled(MINE)
    );
}

#[test]
fn a_tar_without_a_signature_is_read() {
    let mut old = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_old();
    header.set_size(MINE.len() as u64);
    old.append_data(&mut header, "coin.rs", MINE).unwrap();
    assert_eq!(
        coin(hand_in_file("sam", &old.into_inner().unwrap())),
        settled(MINE)
    );
}

#[test]
fn backslashes_divide_a_path() {
    let files: &Files = &[
        (r"hw\exercises\src\coin.rs", MINE),
        (r"hw\old\coin.rs", OTHER),
        (r"hw\target\exercises\coin.rs", OTHER),
    ];
    assert_eq!(coin(hand_in_file("sam.zip", &zip(files))), settled(MINE));
}

#[test]
fn a_path_that_leads_out_is_only_a_name() {
    let dir = TestDir::new();
    let path = dir.put(
        "in/sam.zip",
        &zip(&[("../../coin.rs", MINE), ("../escaped", b"x")]),
    );
    assert_eq!(coin(dir.read_one(&path)), settled(MINE));
    assert_eq!(crate::files::list(dir.0.path()).unwrap(), ["in/sam.zip"]);
}

#[test]
fn what_is_skipped_in_a_zip_is_not_inflated() {
    let whole = stored_zip(&[("target/big", b"intact"), ("coin.rs", MINE)]);
    assert_eq!(
        coin(hand_in_file(
            "sam.zip",
            &patched(whole, b"intact", b"broken")
        )),
        settled(MINE)
    );
}

#[test]
fn a_large_target_folder_in_a_tar_is_passed() {
    let files: &Files = &[("target/debug/big", &vec![0; 20 << 20]), (COIN, MINE)];
    assert_eq!(coin(hand_in_file("sam.tar", &tar(files))), settled(MINE));
}

#[test]
fn a_link_in_an_archive_is_not_followed() {
    let mut links = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    links
        .append_link(&mut header, "coin.rs", "../bob/coin.rs")
        .unwrap();
    assert_eq!(
        cause(hand_in_file("sam.tar", &links.into_inner().unwrap())),
        "sam.tar/coin.rs is a link, and links are not followed, so it was not graded."
    );
}

#[cfg(unix)]
#[test]
fn a_link_in_a_folder_is_not_followed() {
    use std::os::unix::fs::symlink;
    let dir = TestDir::new();
    let lab = dir.pack(
        "lab",
        Packing::Folder,
        &[("bob/coin.rs", OTHER), ("sam/basket.rs", b"fn f() {}")],
    );
    symlink(lab.join("bob"), lab.join("eve")).unwrap();
    symlink(lab.join("bob"), lab.join("sam/shop")).unwrap();
    let class = dir.open(&lab).unwrap();
    let concern =
        "Some work may not have been seen: sam/shop is a link, and links are not followed.";
    assert_eq!(coin(read(&class, "sam")), doubted(b"", concern));
    assert!(cause(read(&class, "eve")).ends_with("eve is a link, and links are not followed."));
}
