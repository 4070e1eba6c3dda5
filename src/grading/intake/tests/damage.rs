use pretty_assertions::assert_eq;
use zip::unstable::write::FileOptionsExt;

use super::*;
use crate::grading::intake::limits::{MAX_FINDINGS, MAX_NESTING};

const TWO_FILES: &Files = &[("coin.rs", MINE), ("basket.rs", OTHER)];

#[rstest]
#[case("sam.zip", b"", "sam.zip is empty.")]
#[case("sam.tar", &tar(&[]), "sam.tar is empty.")]
#[case("sam.zip", &zip(&[]), "The submission is empty.")]
#[case("coin.rs", b" \n", "Every exercise file is empty.")]
#[case(
    "sam.zip",
    b"hello",
    "sam.zip is named as an archive, but is not a zip, tar or tar.gz."
)]
#[case("sam.zip", b"%PDF-1.7", "sam.zip is a PDF, not an archive.")]
#[case(
    "sam.zip",
    b"Rar!\x1a\x07\x01\0",
    "sam.zip is a RAR archive, but only zip, tar and tar.gz can be opened."
)]
#[case(
    "sam",
    b"7z\xbc\xaf\x27\x1c",
    "sam is a 7z archive, but only zip, tar and tar.gz can be opened."
)]
#[case(
    "sam.pdf",
    b"%PDF-1.7",
    "There is no exercise file, such as coin.rs: sam.pdf is a PDF, not Rust source."
)]
#[case("sam.docx", &zip(&[("word/document.xml", b"")]), "There is no exercise file, such as coin.rs: sam.docx is a Word document, not Rust source.")]
#[case("sam.zip", &zip(&[("main.rs", MINE)]), "There is no exercise file, such as coin.rs: sam.zip/main.rs is not one.")]
#[case("sam.zip", &zip(&[("target/coin.rs", MINE)]), "There is no exercise file, such as coin.rs, outside hidden folders, backups and target/, which are ignored.")]
#[case("sam.zip", &zip(&[("tests/coin.rs", TEST), ("stubs/src/shop/coin.rs", STUB)]), "There is no exercise file, such as coin.rs, apart from the course's own tests and stubs.")]
#[case("sam.zip", &bzip2_zip(), "sam.zip is compressed in an unusual way, and only Deflate can be read.")]
#[case("sam.zip", &encrypted_zip(), "sam.zip is encrypted with a password.")]
fn the_cause_is_named(#[case] name: &str, #[case] content: &[u8], #[case] expected: &str) {
    assert_eq!(cause(hand_in_file(name, content)), expected);
}

/// A zip whose headers say that it is compressed with bzip2.
fn bzip2_zip() -> Vec<u8> {
    let mut zip = stored_zip(&[("coin.rs", MINE)]);
    let list = zip.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    (zip[8], zip[list + 10]) = (12, 12);
    zip
}

fn encrypted_zip() -> Vec<u8> {
    let options = SimpleFileOptions::default().with_deprecated_encryption(b"secret");
    zip_with(TWO_FILES, options.unwrap())
}

#[rstest]
#[case::zip(zip(TWO_FILES), 0)]
#[case::tar_gz(tar_gz(TWO_FILES), 0)]
// A tar is whole once the first block of its end mark is there.
#[case::tar(tar(TWO_FILES), 512)]
fn an_archive_that_is_cut_anywhere_is_never_graded_in_part(
    #[case] whole: Vec<u8>,
    #[case] spare: usize,
) {
    let step = if spare == 0 { 1 } else { 64 };
    for length in (0..whole.len() - spare).step_by(step) {
        let cause = cause(hand_in_file("sam.zip", &whole[..length]));
        let is_damaged = cause.starts_with("sam.zip is damaged or cut short");
        assert!(length < 512 || is_damaged, "{length}: {cause}");
    }
}

#[rstest]
fn a_changed_byte_never_changes_the_code_or_counts_against_the_grader(
    #[values(stored_zip(&[("coin.rs", MINE)]), tar_gz(&[("coin.rs", MINE)]))] whole: Vec<u8>,
) {
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 0xa5;
        let contents = hand_in_file("sam.zip", &changed);
        if contents.cause.is_none() {
            assert_eq!(contents.work["coin"], text(MINE), "byte {at}");
        }
    }
}

#[test]
fn a_cut_zip_is_not_taken_for_the_zip_inside_it() {
    let whole = stored_zip(&[("old.zip", &zip(&[("coin.rs", OTHER)])), ("coin.rs", MINE)]);
    let cause = cause(hand_in_file("sam.zip", &whole[..whole.len() - 30]));
    assert!(cause.starts_with("sam.zip is damaged"), "{cause}");
}

#[test]
fn an_archive_that_cannot_be_opened_beside_the_work_gets_a_review_and_a_report_does_not() {
    let files: &Files = &[
        ("coin.rs", MINE),
        ("rest.rar", b"Rar!\x1a\x07\0"),
        ("report.pdf", b"%PDF-"),
    ];
    let concern = "Some work may not have been seen: sam/rest.rar is a RAR archive, but only zip, tar and tar.gz can be opened.";
    assert_coin(hand_in(files), MINE, &[concern]);
}

#[rstest]
fn a_source_may_have_1_mib(#[values(Folder, Zip, Tar)] packing: Packing) {
    let (most, more) = (vec![b' '; 1 << 20], vec![b' '; (1 << 20) + 1]);
    let most = [MINE, &most[MINE.len()..]].concat();
    let dir = TestDir::new();
    let files: &Files = &[
        ("ada/coin.rs", &most),
        ("bob/coin.rs", &more),
        ("bob/basket.rs", MINE),
    ];
    let class = dir.class(packing, files);
    assert_coin(read(&class, "ada"), &most, &[]);
    let expected = "bob/coin.rs is over the limit of 1 MiB for a source file.";
    assert_eq!(cause(read(&class, "bob")), expected);
}

#[test]
fn nesting_has_a_limit() {
    let mut nested = tar_gz(&[("coin.rs", MINE)]);
    for _ in 1..MAX_NESTING {
        nested = zip(&[("inner.zip", &nested)]);
    }
    assert_coin(hand_in_file("sam.zip", &nested), MINE, &[]);
    let expected = "sam.gz is over the limit of 5 archives inside one another.";
    assert_eq!(cause(hand_in_file("sam.gz", &gzip(&nested))), expected);
}

fn tar_that_announces(kind: tar::EntryType, size: u64, zeros: usize) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_path("big").unwrap();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    [header.as_bytes().as_slice(), &vec![0; zeros]].concat()
}

fn tar_of_many(count: usize, path: &str, content: &[u8]) -> Vec<u8> {
    let one = tar(&[(path, content)]);
    [one[..one.len() - 1024].repeat(count), tar(&[])].concat()
}

#[rstest]
#[case(tar_that_announces(tar::EntryType::Regular, 5 << 30, 0), "4 GiB when unpacked")]
#[case(tar_that_announces(tar::EntryType::GNULongName, 3 << 30, 2 << 20), "1 MiB for a tar header")]
#[case(tar(&[(&"a/".repeat(2100), b"")]), "4096 bytes for a path")]
#[case(tar_of_many(100_001, "target/x", b""), "100000 files and folders")]
#[case(tar_of_many(MAX_FINDINGS + 1, "coin.rs", MINE), "2000 copies of exercise files and unreadable files")]
#[case(tar_of_many(17, "coin.rs", &[b' '; 1 << 20]), "16 MiB for all copies of exercise files")]
fn each_limit_is_named(#[case] archive: Vec<u8>, #[case] limit: &str) {
    let expected = format!("sam.tar is over the limit of {limit}.");
    assert_eq!(cause(hand_in_file("sam.tar", &archive)), expected);
}

#[rstest]
#[case("ada", "cannot read ada.zip: cannot write in ")]
#[case("bob", "cannot read bob.tar: ")]
fn a_fault_of_the_grader_is_an_error_and_not_the_students(#[case] id: &str, #[case] start: &str) {
    let dir = TestDir::new();
    let files: &Files = &[("ada.zip", &zip(TWO_FILES)), ("bob.tar", &tar(TWO_FILES))];
    let class = dir.class(Folder, files);
    dir.put("scratch", b"a file, where a folder should be");
    fs::remove_file(dir.path("lab/bob.tar")).unwrap();
    let Reading::Failed { cause } = class.read(id).0.reading else {
        panic!("it is not counted as the grader's fault");
    };
    assert!(cause.starts_with(start), "{cause}");
}
