use pretty_assertions::assert_eq;

use super::*;
use crate::grading::model::{CourseSystem, Timing, Uploader};

/// Only its names can be looked at, as its folder is gone.
fn class_of(entries: &[&str]) -> Submissions<'static> {
    TestDir::new().class(Zip, &all_with(entries, MINE))
}

#[rstest]
#[case("oneilzoë_501_9001_hw.tar.gz", "501", "oneilzoë", false)]
#[case(
    "van_der_berg_LATE_7_9002_lab_1_2_final.zip",
    "7",
    "van_der_berg",
    true
)]
#[case("李雷_502_9003_text.html", "502", "李雷", false)]
#[case("sam_late_503_link.html", "503", "sam", true)]
#[case("sam_3_4_coin.rs", "3", "sam", false)]
#[case("_504_9004_hw.zip", "504", "504", false)]
#[case("LATE_anon_aB3x9_9005_hw.zip", "aB3x9", "anon_aB3x9", true)]
#[case("anon_12345_9006_1_hw.zip", "12345", "anon_12345", false)]
fn a_canvas_name_gives_the_student(
    #[case] entry: &str,
    #[case] id: &str,
    #[case] name: &str,
    #[case] late: bool,
) {
    let class = class_of(&[entry]);
    let expected = Uploader {
        order: class.uploaders()[0].order,
        system: CourseSystem::Canvas,
        entries: vec![entry.into()],
        timing: Timing::Flag { late },
        ..Uploader::new(id, name)
    };
    assert_eq!(class.uploaders(), [&expected]);
}

#[rstest]
#[case(&["lab_1_2_final.zip"])]
#[case(&["lab_1_2_final.zip", "lab_1_3_final.zip"])]
#[case(&["ada_2026_10_15_hw.zip", "bob_2026_1016_hw.zip", "cy_20261015_1422_hw.zip"])]
#[case(&["cs_170_2026_ada.zip", "cs_170_2026_bob.zip"])]
#[case(&["ada_170_2026_hw.zip", "bob_170_2026_hw.zip"])]
#[case(&["Ada_501_9001_hw.zip", "bob_01_9001_hw.zip", "cy_501_9001.zip"])]
fn ordinary_names_are_not_canvas(#[case] entries: &[&str]) {
    let class = class_of(entries);
    let expected = Vec::from_iter(entries.iter().map(|it| it.trim_end_matches(".zip")));
    assert_eq!(ids(&class), expected);
    for student in class.uploaders() {
        assert_eq!(student.timing, Timing::Unknown);
    }
}

#[test]
fn entries_that_were_added_to_a_download_stay_apart() {
    let class = class_of(&[
        "sam_501_9001_hw.zip",
        "bob_2026_9002_hw.zip",
        "cy_502_17_hw.zip",
        "lab_1_2_final.zip",
        "501.zip",
    ]);
    let expected = ["2026", "501", "501.zip", "502", "lab_1_2_final"];
    assert_eq!(ids(&class), expected);
}

#[rstest]
fn a_canvas_download_is_joined_on_ids(#[values(Folder, Zip)] packing: Packing) {
    let (old, new) = (tar_gz(&[(COIN, OTHER)]), tar_gz(&[(COIN, MINE)]));
    let files: &Files = &[
        ("lisam_501_900_coin-1.rs", MINE),
        ("lisam_LATE_501_901_basket.rs", b"fn f() {}"),
        ("lisam_501_902_coin.rs~", OTHER),
        ("lisam_501_903_README.md", b""),
        ("lisam_502_999_hw.tar.gz", &old),
        ("lisam_502_1000_hw.tar-1.gz", &new),
        ("fixer_503_910_hw.tar.gz", &old),
        ("fixer_503_911_coin.rs", MINE),
        ("typist_504_text.html", PAGE),
        ("linker_505_link.html", PAGE),
    ];
    let dir = TestDir::new();
    let class = dir.class(packing, files);
    assert_eq!(ids(&class), ["501", "502", "503", "504", "505"]);
    assert_eq!(class.uploaders()[0].entries.len(), 4);
    assert_eq!(class.uploaders()[0].timing, Timing::Flag { late: true });
    assert_eq!(class.uploaders()[1].timing, Timing::Flag { late: false });
    assert_coin(read(&class, "501"), MINE, &[]);
    let concern = |new, old| different_copies(new, &format!("{old}/{COIN} (uploaded earlier)"));
    let newer = format!("lisam_502_1000_hw.tar-1.gz/{COIN}");
    let resubmitted = concern(&newer, "lisam_502_999_hw.tar.gz");
    assert_coin(read(&class, "502"), MINE, &[&resubmitted]);
    let fixed = concern("fixer_503_911_coin.rs", "fixer_503_910_hw.tar.gz");
    assert_coin(read(&class, "503"), MINE, &[&fixed]);
    for (id, what) in [
        ("504", "text typed into the course system"),
        ("505", "a link"),
    ] {
        let expected = format!("No file was handed in, only {what}.");
        assert_eq!(cause(read(&class, id)), expected);
    }
}

#[rstest]
fn a_moodle_download_is_joined_on_ids(#[values(Folder, Zip)] packing: Packing) {
    let zipped = zip(&[(COIN, MINE)]);
    let files: &Files = &[
        ("Zoë O'Neil_11_assignsubmission_file/hw.zip", &zipped),
        ("Zoë O'Neil_11_assignsubmission_onlinetext/a.html", PAGE),
        ("李雷_12_assignsubmission_file_/coin.rs", MINE),
        ("=Sam_2_3_Li_13_assignsubmission_file_coin (1).rs", MINE),
        ("=Sam_2_3_Li_13_assignsubmission_file_basket.rs", OTHER),
        ("Participant_14_assignsubmission_file/coin.rs", MINE),
        ("李雷_15_assignsubmission_onlinetext_/a.html", PAGE),
    ];
    let dir = TestDir::new();
    let class = dir.class(packing, files);
    assert_students(&class, &["11", "12", "13", "14", "15"]);
    let students = class.uploaders();
    let names = Vec::from_iter(students.iter().map(|it| it.name.as_str()));
    let expected = ["Zoë O'Neil", "李雷", "=Sam_2_3_Li", "Participant", "李雷"];
    assert_eq!(names, expected);
    assert_eq!(students[0].system, CourseSystem::Moodle);
    assert_eq!(students[1].entries, ["李雷_12_assignsubmission_file_"]);
    for id in ["11", "12", "13", "14"] {
        assert_coin(read(&class, id), MINE, &[]);
    }
    assert!(cause(read(&class, "15")).starts_with("No file was handed in"));
}

#[rstest]
#[case("Sam Li_11_assignsubmission_file/coin.rs")]
#[case("lab 1/Sam Li_11_assignsubmission_file/coin.rs")]
#[case("lab 1/lisam_11_900_coin.rs")]
fn a_download_with_one_student_is_recognised(#[case] path: &str) {
    assert_students(&class_of(&[path]), &["11"]);
}

#[test]
fn a_download_beside_its_unpacked_files_gets_no_mark() {
    let mut files = vec![
        ("ada_501_900_coin.rs", MINE),
        ("bob_502_901_coin.rs", OTHER),
    ];
    let download = zip(&files);
    files.push(("submissions.zip", &download));
    let dir = TestDir::new();
    let class = dir.class(Folder, &files);
    assert!(cause(read(&class, "submissions")).contains("several students"));
}

#[rstest]
fn a_long_receipt_is_read_in_the_encoding_of_its_whole_text(#[values(Zip, Tar)] packing: Packing) {
    let start = "Lab_zo_attempt_2027-03-01-10-00-00";
    let paths = [format!("{start}.txt"), format!("{start}_coin.rs")];
    // One of the two has a letter across any place at which the text could be cut.
    for padding in ["", " "] {
        let receipt = format!("Name: Zoë Ångström (zo)\n\n{padding}{}", "é".repeat(5000));
        let files: &Files = &[(&paths[0], receipt.as_bytes()), (&paths[1], MINE)];
        let dir = TestDir::new();
        assert_eq!(
            dir.class(packing, files).uploaders()[0].name,
            "Zoë Ångström"
        );
    }
}
