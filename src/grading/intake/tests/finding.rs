use pretty_assertions::assert_eq;

use super::*;

#[rstest]
fn every_packing_gives_the_same_work_and_a_note_for_each_missing_file(
    #[values(Folder, Zip, Tar, TarGz)] packing: Packing,
) {
    let dir = TestDir::new();
    let files: &Files = &[
        ("a/b/coin.rs", MINE),
        ("fast_till_model.rs", OTHER),
        ("build.rs", b""),
    ];
    let found = readable(dir.read_one(&dir.pack("sam.txt", packing, files)));
    let expected = [("coin", MINE), ("fast_till_model", OTHER)].map(|it| (it.0.into(), text(it.1)));
    assert_eq!((found.work, found.concerns), (Work::from(expected), vec![]));
    assert_eq!(found.notes.len(), ALL.len() - 2);
    let note = "pile_of_coins.rs was not handed in, so it counts as its stub.";
    assert_eq!(found.notes[0], note);
    assert_eq!(
        crate::files::paths_in(&dir.path("scratch")).unwrap().len(),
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
    assert_coin(hand_in_file(name, MINE), MINE, &[]);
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
    let found = names::exercise_named(name, &ALL);
    assert_eq!(found.map(|(at, _)| ALL[at].name.as_str()), expected);
}

#[rstest]
fn a_backup_that_may_be_the_only_copy_of_the_work_is_pointed_out(
    #[values("coin.rs~", "coin.rs.bak")] name: &str,
) {
    let concern = format!("sam/{name} is not a .rs file, so it was not graded.");
    assert_coin(
        hand_in(&[("coin.rs", STUB), (name, MINE)]),
        STUB,
        &[&concern],
    );
}

#[rstest]
fn clutter_is_ignored(#[values(Folder, Zip, TarGz)] packing: Packing) {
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
    let mut files = all_with(&clutter, OTHER);
    files.push(("coin.rs", MINE));
    let dir = TestDir::new();
    let path = dir.pack("sam", packing, &files);
    assert_coin(dir.read_one(&path), MINE, &[]);
}

#[test]
fn a_source_is_the_same_however_it_was_saved() {
    let clean = "// Zoë\npub struct Coin;\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let stray_byte = hand_in(&[("coin.rs", b"// \xeb \xe2\x99\xa5\r\npub struct Coin;")]);
    assert_coin(
        stray_byte,
        "// \u{fffd} ♥\npub struct Coin;".as_bytes(),
        &[],
    );
    for saved in [windows.as_bytes(), &utf16] {
        let contents = hand_in(&[("coin.rs", saved), ("copy/coin.rs", clean.as_bytes())]);
        assert_coin(contents, clean.as_bytes(), &[]);
    }
}

#[rstest]
#[case::nested("sam.zip", gzip(&zip(&[("hw.tgz", &tar_gz(&[("deep.zip", &zip(&[(COIN, MINE)]))]))])))]
#[case::gzip_named_after_the_file("coin.rs-1.gz", gzip(MINE))]
#[case::gzip_with_the_original_name("sam.tar.gz", gzip_with_name())]
#[case::gzip_in_members_with_padding("sam.tgz", gzip_in_members())]
#[case::tar_without_a_signature("sam", old_tar())]
#[case::large_target_folder("sam.tar", tar(&[("target/debug/big", &vec![0; 20 << 20]), (COIN, MINE)]))]
#[case::what_is_skipped_is_not_inflated("sam.zip", zip_with_broken_target())]
#[case::backslashes("sam.zip", zip(&[
    (r"hw\exercises\src\coin.rs", MINE),
    (r"hw\old\coin.rs", OTHER),
    (r"hw\target\exercises\coin.rs", OTHER),
]))]
fn an_unusual_archive_is_read(#[case] name: &str, #[case] archive: Vec<u8>) {
    assert_coin(hand_in_file(name, &archive), MINE, &[]);
}

fn gzip_with_name() -> Vec<u8> {
    let header = flate2::GzBuilder::new().filename("coin.rs");
    let mut gzip = header.write(Vec::new(), Compression::fast());
    gzip.write_all(MINE).unwrap();
    gzip.finish().unwrap()
}

fn gzip_in_members() -> Vec<u8> {
    let whole = tar(&[("coin.rs", MINE)]);
    [gzip(&whole[..520]), gzip(&whole[520..]), vec![0; 9000]].concat()
}

fn old_tar() -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_old();
    header.set_size(MINE.len() as u64);
    tar.append_data(&mut header, "coin.rs", MINE).unwrap();
    tar.into_inner().unwrap()
}

fn zip_with_broken_target() -> Vec<u8> {
    let whole = stored_zip(&[("target/big", b"intact"), ("coin.rs", MINE)]);
    patched(whole, b"intact", b"broken")
}

#[test]
fn a_path_that_leads_out_is_only_a_name() {
    let dir = TestDir::new();
    let archive = zip(&[("../../coin.rs", MINE), ("../escaped", b"x")]);
    let path = dir.put("in/sam.zip", &archive);
    assert_coin(dir.read_one(&path), MINE, &[]);
    assert_eq!(crate::files::list(dir.0.path()).unwrap(), ["in/sam.zip"]);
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
    let files: &Files = &[("bob/coin.rs", OTHER), ("sam/basket.rs", b"fn f() {}")];
    let lab = dir.pack("lab", Folder, files);
    symlink(lab.join("bob"), lab.join("eve")).unwrap();
    symlink(lab.join("bob"), lab.join("sam/shop")).unwrap();
    let class = dir.open(&lab).unwrap();
    let concern =
        "Some work may not have been seen: sam/shop is a link, and links are not followed.";
    assert_coin(read(&class, "sam"), b"", &[concern]);
    assert!(cause(read(&class, "eve")).ends_with("eve is a link, and links are not followed."));
}

#[test]
fn work_under_a_wholly_different_name_is_pointed_out() {
    let concern = "sam/main.rs declares `Coin`, but is not named coin.rs, so it was not graded.";
    let renamed = ("main.rs", OTHER);
    assert_coin(hand_in(&[("coin.rs", STUB), renamed]), STUB, &[concern]);
    assert_coin(hand_in(&[("coin.rs", MINE), renamed]), MINE, &[]);
}
