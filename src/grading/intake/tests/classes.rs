use pretty_assertions::assert_eq;

use super::*;

#[rstest]
fn a_class_is_the_same_in_every_packing_wrapping_and_order(
    #[values(Folder, Zip, Tar, TarGz)] packing: Packing,
    #[values("", "lab 1/", "term/lab 1/")] wrapper: &str,
) {
    let (zipped, tarred) = (zip(&[(COIN, MINE)]), tar_gz(&[("coin.rs", OTHER)]));
    let entries = [
        ("ada.ZIP", &zipped[..]),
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
    let entries = entries.map(|(path, content)| (format!("{wrapper}{path}"), content));
    let mut files = Vec::from_iter(entries.iter().map(|it| (it.0.as_str(), it.1)));
    for _ in 0..2 {
        let dir = TestDir::new();
        let class = dir.class(packing, &files);
        let expected = "ada, ada lovelace, bob.b, empty, only-target, tests, 李雷.pdf";
        assert_eq!(ids(&class).join(", "), expected);
        assert_eq!(class.ignored[0], "roster.csv: is no submission");
        assert_eq!(class.uploaders()[2].entries, ["bob.b.tar.gz"]);
        for id in ["ada", "ada lovelace", "tests"] {
            assert_coin(read(&class, id), MINE, &[]);
        }
        assert_coin(read(&class, "bob.b"), OTHER, &[]);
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
    let mut files = all_with(paths, MINE);
    for file in files.iter_mut().filter(|it| it.0.ends_with(".zip")) {
        file.1 = &zipped;
    }
    let dir = TestDir::new();
    let class = dir.class(Zip, &files);
    assert_students(&class, &["sam"]);
    assert_coin(read(&class, "sam"), MINE, &[]);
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
    let class = dir.class(Zip, files);
    assert_eq!(ids(&class), ["Sam", "sam", "sam.tar.gz", "sam.zip"]);
    assert_eq!(read(&class, "sam.tar.gz").work["coin"], text(OTHER));
    for id in ids(&class) {
        assert!(read(&class, id).concerns[0].contains("Sam, sam, sam.tar.gz, sam.zip"));
    }
}

#[test]
fn a_name_that_is_not_utf8_is_read() {
    let files = zip(&[("Zo?/coin.rs", MINE), ("bob/coin.rs", OTHER)]);
    let files = patched(files, b"Zo?", b"Zo\x89");
    let dir = TestDir::new();
    let class = dir.open(&dir.put("lab.zip", &files)).unwrap();
    assert_coin(read(&class, "Zoë"), MINE, &[]);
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
    let lab = dir.pack("lab", Folder, files);
    let skip = ["sam/../out/lab1", "sam/sources", "sam/later"].map(|it| lab.join(it));
    let skip = skip.each_ref().map(PathBuf::as_path);
    let class = Submissions::of_class(&lab, &skip, wanted(&lab.join("tmp")), naming()).unwrap();
    dir.put("lab/sam/later/coin.rs", OTHER);
    assert_eq!(ids(&class), ["sam"]);
    assert_eq!(
        class.ignored[0],
        "earlier: holds the results of an earlier run"
    );
    assert_coin(read(&class, "sam"), MINE, &[]);
}

#[rstest]
#[case("sam/.", "sam")]
#[case("sam/exercises/..", "sam")]
#[case("bob.tar-1.gz", "bob")]
fn one_submission_is_named_after_its_path(#[case] path: &str, #[case] id: &str) {
    let dir = TestDir::new();
    dir.put("sam/exercises/coin.rs", MINE);
    dir.put("bob.tar-1.gz", b"");
    assert_eq!(ids(&dir.open_one(&dir.path(path))), [id]);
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
fn threads_can_read_at_once(#[values(Zip, TarGz)] packing: Packing) {
    let source = |id: &str| format!("// {id}\n").repeat(500).into_bytes();
    let archive = |id: String| (format!("{id}.zip"), zip(&[("coin.rs", &source(&id))]));
    let archives = Vec::from_iter((0..16).map(|number| archive(format!("s{number}"))));
    let files = Vec::from_iter(archives.iter().map(|it| (&it.0[..], &it.1[..])));
    let dir = TestDir::new();
    let class = &dir.class(packing, &files);
    std::thread::scope(|scope| {
        for id in ids(class) {
            scope.spawn(move || assert_coin(read(class, id), &source(id), &[]));
        }
    });
}
