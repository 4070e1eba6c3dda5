use pretty_assertions::assert_eq;
use rstest::rstest;

use super::*;

#[rstest]
fn a_class_is_the_same_in_every_packing_wrapping_and_order(
    #[values(Packing::Folder, Packing::Zip, Packing::Tar, Packing::TarGz)] packing: Packing,
    #[values("", "lab 1/", "term/lab 1/")] wrapper: &str,
) {
    let (zipped, tarred) = (zip(&[(CARD, MINE)]), tar_gz(&[("card.rs", OTHER)]));
    let entries: &Files = &[
        ("ada.ZIP", &zipped),
        ("ada lovelace/hw/card.rs", MINE),
        ("bob.b.tar.gz", &tarred),
        ("empty/", b""),
        ("only-target/target/x", b"x"),
        ("tests/card.rs", MINE),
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
        let desk = Desk::new();
        let class = desk.class(packing, &files);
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
            assert_eq!(card(read(&class, id)), settled(source), "{id}");
        }
        assert_eq!(cause(read(&class, "empty")), "The submission is empty.");
        assert!(cause(read(&class, "only-target")).contains("target/"));
        assert!(cause(read(&class, "李雷.pdf")).contains("is a PDF"));
        files.reverse();
    }
}

#[rstest]
#[case(&["sam/card.rs"])]
#[case(&["sam/exercises/src/card.rs", "sam/solutions/src/klondike/card.rs"])]
#[case(&["sam/hw/exercises/card.rs", "sam/docs/notes.txt"])]
#[case(&["sam/klondike/card.rs", "sam/clear-cell/game_model.rs"])]
#[case(&["sam/hw.zip", "sam/report.pdf"])]
#[case(&["sam/hw.zip", "sam/hw/card.rs"])]
#[case(&["submissions/sam/card.rs"])]
fn a_class_of_one_is_no_wrapper(#[case] paths: &[&str]) {
    let zipped = zip(&[("card.rs", MINE)]);
    let content = |path: &str| {
        if path.ends_with(".zip") {
            &zipped
        } else {
            MINE
        }
    };
    let files: Vec<_> = paths.iter().map(|&path| (path, content(path))).collect();
    let desk = Desk::new();
    let class = desk.class(Packing::Zip, &files);
    assert_eq!((ids(&class), class.warnings()), (vec!["sam"], &[][..]));
    assert_eq!(card(read(&class, "sam")), settled(MINE));
}

#[rstest]
fn one_submission_given_as_a_class_gets_advice(
    #[values(CARD, "card.rs", "klondike/card.rs")] path: &str,
) {
    let class = Desk::new().class(Packing::TarGz, &[(path, MINE)]);
    assert!(
        class.warnings()[0].ends_with("grade it with --one."),
        "{:?}",
        class.warnings()
    );
}

#[test]
fn entries_that_would_share_an_id_are_all_graded() {
    let (mine, other) = (zip(&[("card.rs", MINE)]), tar_gz(&[("card.rs", OTHER)]));
    let files: &Files = &[
        ("sam.zip", &mine),
        ("sam.tar.gz", &other),
        ("sam/card.rs", STUB),
        ("Sam/card.rs", MINE),
    ];
    let desk = Desk::new();
    let class = desk.class(Packing::Zip, files);
    assert_eq!(ids(&class), ["Sam", "sam", "sam.tar.gz", "sam.zip"]);
    assert_eq!(card(read(&class, "sam.tar.gz")), settled(OTHER));
    assert_eq!(class.warnings().len(), 1);
    assert!(class.warnings()[0].contains("Sam, sam, sam.tar.gz, sam.zip"));
}

#[test]
fn a_name_that_is_not_utf8_is_read() {
    let files = patched(
        zip(&[("Zo?/card.rs", MINE), ("bob/card.rs", OTHER)]),
        b"Zo?",
        b"Zo\x89",
    );
    let desk = Desk::new();
    let class = desk.open(&desk.put("lab.zip", &files)).unwrap();
    assert_eq!(card(read(&class, "Zoë")), settled(MINE));
}

#[test]
fn output_and_scratch_folders_are_no_submissions() {
    let desk = Desk::new();
    let files: &Files = &[
        ("sam/card.rs", MINE),
        ("sam/sources/card.rs", OTHER),
        ("out/lab1/x", b""),
        ("tmp/card.rs", OTHER),
        ("earlier/grades.csv", b""),
        ("earlier/results/sam.json", b""),
    ];
    let lab = desk.pack("lab", Packing::Folder, files);
    let skip = [
        lab.join("sam/../out/lab1"),
        lab.join("sam/sources"),
        lab.join("sam/later"),
    ];
    let skip: Vec<&Path> = skip.iter().map(PathBuf::as_path).collect();
    let class = Class::open(&lab, &lab.join("tmp"), &exercises(), &skip).unwrap();
    desk.put("lab/sam/later/card.rs", OTHER);
    assert_eq!(ids(&class), ["sam"]);
    assert_eq!(
        class.warnings(),
        ["earlier was passed over, as it holds the results of an earlier run."]
    );
    assert_eq!(card(read(&class, "sam")), settled(MINE));
}

#[test]
fn one_submission_is_named_after_its_path() {
    let desk = Desk::new();
    desk.put("sam/exercises/card.rs", MINE);
    desk.put("bob.tar-1.gz", b"");
    for (path, id) in [
        ("sam/.", "sam"),
        ("sam/exercises/..", "sam"),
        ("bob.tar-1.gz", "bob"),
    ] {
        let class = Class::open_one(&desk.path(path), &desk.path("scratch"), &exercises(), &[]);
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
#[case(&tar(&[("ada/card.rs", MINE), ("bob/card.rs", MINE)])[..1024], "is damaged or cut short")]
#[case(&zip(&[]), "holds no submissions.")]
fn a_download_that_cannot_be_read_is_refused(#[case] content: &[u8], #[case] expected: &str) {
    let desk = Desk::new();
    let error = desk
        .open(&desk.put("lab", content))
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
                zip(&[("card.rs", &source(&format!("s{n}")))]),
            )
        })
        .collect();
    let files: Vec<_> = made
        .iter()
        .map(|(name, content)| (name.as_str(), content.as_slice()))
        .collect();
    let desk = Desk::new();
    let class = &desk.class(packing, &files);
    std::thread::scope(|scope| {
        for id in ids(class) {
            scope.spawn(move || assert!(card(read(class, id)) == settled(&source(id))));
        }
    });
}
