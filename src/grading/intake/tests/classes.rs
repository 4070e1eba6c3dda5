use pretty_assertions::assert_eq;
use rstest::rstest;

use super::*;

#[rstest]
fn a_class_is_the_same_in_every_packing_wrapping_and_order(
    #[values(Packing::Folder, Packing::Zip, Packing::Tar, Packing::TarGz)] packing: Packing,
    #[values("", "lab 1/", "term/lab 1/")] wrapper: &str,
) {
    let (zipped, tarred) = (zip(&[(COIN, MINE)]), tar_gz(&[("coin.rs", OTHER)]));
    let entries: &Files = &[
        ("ada.ZIP", &zipped),
        ("ada lovelace/hw/coin.rs", MINE),
        ("bob.b.tar.gz", &tarred),
        ("empty/", b""),
        ("only-target/target/x", b"x"),
        ("tests/coin.rs", MINE),
        ("李雷.pdf", b"%PDF-"),
        (".DS_Store", b""),
        ("__MACOSX/._ada.ZIP", b""),
        ("roster.csv", b""),
    ];
    let paths: Vec<_> = entries
        .iter()
        .map(|(path, _)| format!("{wrapper}{path}"))
        .collect();
    let mut files: Vec<_> = paths
        .iter()
        .zip(entries)
        .map(|(path, entry)| (path.as_str(), entry.1))
        .collect();
    for _ in 0..2 {
        let dir = TestDir::new();
        let class = dir.class(packing, &files);
        assert_eq!(
            ids(&class),
            [
                "ada",
                "ada lovelace",
                "bob.b",
                "empty",
                "only-target",
                "tests",
                "李雷.pdf"
            ]
        );
        assert_eq!(
            class.warnings(),
            ["roster.csv was passed over, as it is no submission."]
        );
        assert_eq!(class.students()[2].entries, ["bob.b.tar.gz"]);
        for (id, source) in [
            ("ada", MINE),
            ("ada lovelace", MINE),
            ("bob.b", OTHER),
            ("tests", MINE),
        ] {
            assert_eq!(coin(read(&class, id)), settled(source), "{id}");
        }
        assert_eq!(cause(read(&class, "empty")), "The submission is empty.");
        assert!(cause(read(&class, "only-target")).contains("target/"));
        assert!(cause(read(&class, "李雷.pdf")).contains("is a PDF"));
        files.reverse();
    }
}

#[rstest]
#[case(&["sam/coin.rs"])]
#[case(&["sam/exercises/src/coin.rs", "sam/solutions/src/shop/coin.rs"])]
#[case(&["sam/hw/exercises/coin.rs", "sam/docs/notes.txt"])]
#[case(&["sam/shop/coin.rs", "sam/fast-lane/till_model.rs"])]
#[case(&["sam/hw.zip", "sam/report.pdf"])]
#[case(&["sam/hw.zip", "sam/hw/coin.rs"])]
#[case(&["submissions/sam/coin.rs"])]
fn a_class_of_one_is_no_wrapper(#[case] paths: &[&str]) {
    let zipped = zip(&[("coin.rs", MINE)]);
    let content = |path: &str| {
        if path.ends_with(".zip") {
            &zipped
        } else {
            MINE
        }
    };
    let files: Vec<_> = paths.iter().map(|&path| (path, content(path))).collect();
    let dir = TestDir::new();
    let class = dir.class(Packing::Zip, &files);
    assert_eq!((ids(&class), class.warnings()), (vec!["sam"], &[][..]));
    assert_eq!(coin(read(&class, "sam")), settled(MINE));
}

#[rstest]
fn one_submission_given_as_a_class_gets_advice(
    #[values(COIN, "coin.rs", "shop/coin.rs")] path: &str,
) {
    let class = TestDir::new().class(Packing::TarGz, &[(path, MINE)]);
    assert!(
        class.warnings()[0].ends_with("grade it with --one."),
        "{:?}",
        class.warnings()
    );
}

#[test]
fn entries_that_would_share_an_id_are_all_graded() {
    let (mine, other) = (zip(&[("coin.rs", MINE)]), tar_gz(&[("coin.rs", OTHER)]));
    let files: &Files = &[
        ("sam.zip", &mine),
        ("sam.tar.gz", &other),
        ("sam/coin.rs", STUB),
        ("Sam/coin.rs", MINE),
    ];
    let dir = TestDir::new();
    let class = dir.class(Packing::Zip, files);
    assert_eq!(ids(&class), ["Sam", "sam", "sam.tar.gz", "sam.zip"]);
    assert_eq!(coin(read(&class, "sam.tar.gz")), settled(OTHER));
    assert_eq!(class.warnings().len(), 1);
    assert!(class.warnings()[0].contains("Sam, sam, sam.tar.gz, sam.zip"));
}

#[test]
fn a_name_that_is_not_utf8_is_read() {
    let files = patched(
        zip(&[("Zo?/coin.rs", MINE), ("bob/coin.rs", OTHER)]),
        b"Zo?",
        b"Zo\x89",
    );
    let dir = TestDir::new();
    let class = dir.open(&dir.put("lab.zip", &files)).unwrap();
    assert_eq!(coin(read(&class, "Zoë")), settled(MINE));
}

#[test]
fn output_and_scratch_folders_are_no_submissions() {
    let dir = TestDir::new();
    let files: &Files = &[
        ("sam/coin.rs", MINE),
        ("sam/sources/coin.rs", OTHER),
        ("out/lab1/x", b""),
        ("tmp/coin.rs", OTHER),
        ("earlier/grades.csv", b""),
        ("earlier/results/sam.json", b""),
    ];
    let lab = dir.pack("lab", Packing::Folder, files);
    let skip = [
        lab.join("sam/../out/lab1"),
        lab.join("sam/sources"),
        lab.join("sam/later"),
    ];
    let skip: Vec<&Path> = skip.iter().map(PathBuf::as_path).collect();
    let class = Download::open(&lab, &lab.join("tmp"), &exercises(), &skip).unwrap();
    dir.put("lab/sam/later/coin.rs", OTHER);
    assert_eq!(ids(&class), ["sam"]);
    assert_eq!(
        class.warnings(),
        ["earlier was passed over, as it holds the results of an earlier run."]
    );
    assert_eq!(coin(read(&class, "sam")), settled(MINE));
}

#[test]
fn one_submission_is_named_after_its_path() {
    let dir = TestDir::new();
    dir.put("sam/exercises/coin.rs", MINE);
    dir.put("bob.tar-1.gz", b"");
    for (path, id) in [
        ("sam/.", "sam"),
        ("sam/exercises/..", "sam"),
        ("bob.tar-1.gz", "bob"),
    ] {
        let class = Download::open_one(&dir.path(path), &dir.path("scratch"), &exercises(), &[]);
        assert_eq!(ids(&class.unwrap()), [id]);
    }
}

#[rstest]
#[case(
    MINE,
    "is not a folder, zip, tar or tar.gz. If it is one submission, grade it with --one."
)]
#[case(
    b"Rar!\x1a\x07\0",
    "is a RAR archive. Download it again, or unpack it and give the folder."
)]
#[case(&tar(&[("ada/coin.rs", MINE), ("bob/coin.rs", MINE)])[..1024], "is damaged or cut short")]
#[case(&zip(&[]), "holds no submissions.")]
fn a_download_that_cannot_be_read_is_refused(#[case] content: &[u8], #[case] expected: &str) {
    let dir = TestDir::new();
    let error = dir
        .open(&dir.put("lab", content))
        .err()
        .unwrap()
        .to_string();
    assert!(error.contains(&format!("lab {expected}")), "{error}");
}

#[rstest]
fn threads_can_read_at_once(#[values(Packing::Zip, Packing::TarGz)] packing: Packing) {
    let source = |id: &str| format!("// {id}\n").repeat(500).into_bytes();
    let made: Vec<_> = (0..16)
        .map(|n| {
            (
                format!("s{n}.zip"),
                zip(&[("coin.rs", &source(&format!("s{n}")))]),
            )
        })
        .collect();
    let files: Vec<_> = made
        .iter()
        .map(|(name, content)| (name.as_str(), content.as_slice()))
        .collect();
    let dir = TestDir::new();
    let class = &dir.class(packing, &files);
    std::thread::scope(|scope| {
        for id in ids(class) {
            scope.spawn(move || assert!(coin(read(class, id)) == settled(&source(id))));
        }
    });
}
