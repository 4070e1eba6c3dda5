//! Filling in Canvas' and Moodle's sheets.

use std::fs;

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::result_files::{With, result};
use super::room::{Room, assert_has};
use super::script::code;

// In these sheets `|` stands for the separator, and `·` for the decimal mark.
const CANVAS: &str = "\
Student|ID|SIS Login ID|Section|Quiz (4410)|Lab 1 (4411)|Current Score
|||||Manual Posting|
    Points Possible||||5·00|25·00|(read only)
O'Neil, Zoë|501|zoneil|Sec 1.2|4·50||90·00
李雷|502|lilei|Sec 1.2|3·00|10·00|60·00
Sample, Sam|503|sam1|Sec 1.2|||
Sample, Sam|504|sam2|Sec 1.2|||
=1+1|505|formula|Sec 1.2||EX|
Sample, Unreadable|506|unreadable|Sec 1.2||7·50|
Sample, Absent|507|absent|Sec 1.2||3·00|
";
const CANVAS_FILLED: &str = "\
Student|ID|SIS Login ID|Section|Lab 1 (4411)
||||Manual Posting
    Points Possible||||25·00
O'Neil, Zoë|501|zoneil|Sec 1.2|25·00
Sample, Sam|503|sam1|Sec 1.2|0·00
Sample, Sam|504|sam2|Sec 1.2|6·25
";
const MOODLE: &str = "\
Identifier|Full name|Status|Grade|Maximum Grade|Grade can be changed|Last modified (grade)|Feedback comments
Participant 501|O'Neil, Zoë|Submitted for grading||10·00|Yes|-|- well done
Participant 502|李雷|Submitted for grading|1·00|10·00|Yes|-|
Participant 504|Sam Sample|Submitted for grading||10·00|Yes|-|
Participant 503|Sam Sample|Submitted for grading||10·00|Yes|-|
Participant 505|=1+1|Submitted for grading|9·00|10·00|No|-|
Participant 507|Absent Sample|No submission||10·00|Yes|-|
";
const MOODLE_FILLED: &str = "\
Identifier|Full name|Status|Grade|Maximum Grade|Grade can be changed|Last modified (grade)|Feedback comments
Participant 501|O'Neil, Zoë|Submitted for grading|10·00|10·00|Yes|-|- well done
Participant 504|Sam Sample|Submitted for grading|2·50|10·00|Yes|-|
Participant 503|Sam Sample|Submitted for grading|0·00|10·00|Yes|-|
";

fn class(system: &str) -> Room {
    let results = [
        result("501", "oneilzoë", 4),
        result("502", "李雷", 3),
        result("503", "samplesam", 0),
        result("504", "samplesam", 1),
        result("505", "11", 2),
        result("506", "sampleunreadable", 0).with("status", "unreadable"),
        result("599", "Sample, Absent", 4),
    ];
    Room::of(&results.map(|result| result.with("student/system", system)))
}

fn spell(sheet: &str, separator: &str, decimal_mark: &str) -> String {
    let quote = |cell: &str| match cell.replace('·', decimal_mark) {
        cell if cell.contains(separator) => format!("\"{cell}\""),
        cell => cell,
    };
    let line = |line: &str| {
        line.split('|')
            .map(quote)
            .collect::<Vec<_>>()
            .join(separator)
            + "\n"
    };
    sheet.lines().map(line).collect()
}

fn plain(sheet: &str) -> Vec<u8> {
    spell(sheet, ",", ".").into()
}

fn excel_in_germany(sheet: &str) -> Vec<u8> {
    format!("\u{feff}{}", spell(sheet, ";", ",").replace('\n', "\r\n")).into()
}

fn unicode_text(sheet: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", spell(sheet, "\t", ",").replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn windows_1252(sheet: &str) -> Vec<u8> {
    let text = spell(sheet, ";", ".").replace("李雷", "??");
    encoding_rs::WINDOWS_1252.encode(&text).0.into()
}

fn quoted_decimal_commas(sheet: &str) -> Vec<u8> {
    spell(sheet, ",", ",").into()
}

#[rstest]
fn a_sheet_is_filled_in_and_saved_as_it_came(
    #[values(
        plain,
        excel_in_germany,
        unicode_text,
        windows_1252,
        quoted_decimal_commas
    )]
    save: fn(&str) -> Vec<u8>,
) {
    for (system, column, sheet, filled) in [
        ("canvas", "lab 1", CANVAS, CANVAS_FILLED),
        ("moodle", "Grade", MOODLE, MOODLE_FILLED),
    ] {
        let room = class(system);
        for above in ["", "sep=|\n", "Marks, spring term|||\n\n|||\n"] {
            room.write("sheet.csv", save(&format!("{above}{sheet}\n|||\n")));
            room.report(&["class", "--gradebook", "sheet.csv", "--column", column]);
            // Moodle's worksheet is written as Moodle imports it: see `worksheet.rs`.
            let written = fs::read(room.path("out/gradebook.csv")).unwrap();
            if system == "moodle" {
                let written = String::from_utf8(written).unwrap().replace("??", "李雷");
                let written = written.trim_start_matches('\u{feff}').replace('\r', "");
                assert_eq!(written.into_bytes(), plain(filled));
                continue;
            }
            assert_eq!(
                fs::read(room.path("out/gradebook.csv")).unwrap(),
                save(filled)
            );
        }
    }
}

#[test]
fn the_summary_lists_whom_the_sheet_and_the_results_do_not_share() {
    let room = class("canvas");
    room.write("sheet.csv", plain(CANVAS));
    let said = room.report(&[
        "class",
        "--gradebook",
        "sheet.csv",
        "--column",
        "Lab 1 (4411)",
    ]);
    let expected = "\
gradebook.csv has 3 marks for `Lab 1 (4411)`. Marks out of 40 are scaled to its 25.

Left as they were (2):
  李雷 (502): has 10, which Patience did not write. To replace it with 18.75, give --overwrite
  =1+1 (505): is excused

Handed in nothing (1):
  Sample, Absent (507)
";
    assert_has(&said, expected);
    assert_has(
        &said,
        "Sample, Absent (599): The gradebook has no row for this id.",
    );
}

#[test]
fn only_a_final_mark_leaves() {
    let room = Room::new("").with_class(&["sample_501_9001_coin.rs"]);
    room.write("class/sample_502_9002_coin.rs", code(3) + "use std::fs;");
    room.canvas("501 502=12 503=40");
    room.grade("--gradebook sheet.csv --overwrite")
        .has("1 mark is final, and 1 waits.");
    assert_eq!(room.marks(), "501 40 graded|502 30 review");
    assert_eq!((room.booked(), room.sent().len()), ("501 100.00".into(), 1));
    assert_has(&room.read("out/feedback/502.txt"), "This mark is not final");

    room.adjust("502,0,Harmless.");
    room.report_again("--overwrite")
        .has("Sample (502): 12 is now 75");
    assert_eq!(
        (room.booked(), room.sent().len()),
        ("501 100.00|502 75.00".into(), 2)
    );
    room.report_again("");
    assert_eq!(room.booked(), "501 100.00");
}

#[test]
fn a_cell_is_replaced_only_while_it_holds_what_patience_wrote() {
    let room = Room::new("");
    let booked = |rules: usize, cell: &str| {
        room.hand_in("sample_501_9001_coin.rs", rules);
        room.canvas(&format!("501={cell}"));
        room.grade("--gradebook sheet.csv");
        room.booked()
    };
    assert_eq!(booked(1, ""), "501 25.00");
    assert_eq!(booked(1, "80"), "", "a person has changed it");
    assert_eq!(booked(1, "25"), "", "it is there already");
    assert_eq!(booked(2, "25"), "501 50.00");
    assert_eq!(booked(3, "25"), "501 75.00", "the 50 was never imported");
    assert_eq!(booked(3, "75"), "");
    assert_eq!(booked(3, "25"), "", "a person has put the first mark back");
}

#[test]
fn plain_folders_are_found_in_the_column_that_fits_them() {
    let room = Room::new("").with_class(&["8/coin.rs"]);
    room.hand_in("009/coin.rs", 1);
    let sheet = "Student,ID,SIS User ID,Lab (1)\nPoints Possible,,,100\nAda,7,8,\nBo,8,9,\n";
    room.write("sheet.csv", sheet);
    room.grade("--gradebook sheet.csv");
    assert_eq!(room.booked(), "7 100.00|8 25.00");
    assert_eq!(room.marks(), "8 40 graded|009 10 graded");
}

#[rstest]
#[case::two_name_columns(
    "LastName,FirstName,ID,Section,Lab (1)\nPoints Possible,,,,0.10\nSample,Sam,504,A,\n",
    &[],
    "Sample,Sam,504,A,0.03\n"
)]
#[case::never_above_the_maximum("Identifier,Grade,Maximum Grade\nParticipant 501,,6.66667\n", &[], "501,6.66,")]
#[case::no_decimals_to_follow("Identifier;Grade;Maximum Grade\nParticipant 504;;10\n", &[], "504,2.50,10")]
#[case::student_column_moved("ID,Lab (1),Student\n,10,Points Possible\n504,,Sam\n", &[], "504,2.50")]
#[case::not_a_number("Student,ID,Lab (1)\nPoints Possible,,10\nSam,504,N/A\nSam,503,\n", &[], ",10\nSam,503,0.00")]
#[case::another_id("Student,ID,SIS User ID,Lab (1)\nPoints Possible,,,10\nSam,501,504,\n", &["--id-column", "SIS User ID"], "504,2.50")]
#[case::spanish(
    "Identificador,Nombre,Calificación,Calificación máxima\nParticipante504,Sam,,\"10,00\"\n",
    &["--column", "calificación"],
    "Participante504,Sam,\"2,50\","
)]
#[case::columns_moved(
    "Max,Nombre,Quién,Nota\n20,Sam,Participante504,\n",
    &["--column", "Nota", "--id-column", "Quién", "--max-column", "Max"],
    "20,Sam,Participante504,5.00"
)]
fn other_shapes_of_sheet_are_understood(
    #[case] sheet: &str,
    #[case] flags: &[&str],
    #[case] row: &str,
) {
    let room = class("none");
    room.write("sheet.csv", sheet);
    room.report(&[&["class", "--gradebook", "sheet.csv"], flags].concat());
    assert_has(&room.read("out/gradebook.csv"), row);
}

#[rstest]
#[case(
    CANVAS,
    None,
    "several columns. Name one of these with --column: `Quiz (4410)`, `Lab 1 (4411)`."
)]
#[case(CANVAS, Some("Current Score"), "no assignment `Current Score`")]
#[case(&CANVAS.replace("Quiz", "Lab 1"), Some("Lab 1"), "several columns")]
#[case(&CANVAS.replace("25·00", "0"), Some("Lab 1"), "line 3: the maximum is `0`")]
#[case(&CANVAS.replace("25·00", "1.000"), Some("Lab 1"), "line 3: the maximum is `1.000`")]
#[case(&CANVAS.replace("|504|", "|503|"), Some("Lab 1"), "lines 6 and 7 both have the id 503")]
#[case(&CANVAS.replace("|504|", "|1.2E+15|"), Some("Lab 1"), "line 7: `1.2E+15` is not a Canvas ID")]
#[case(&CANVAS.replace("李雷", "李|雷"), Some("Lab 1"), "line 5 has more cells")]
#[case(MOODLE, None, "it is from Moodle, but the work came from Canvas")]
#[case(MOODLE, Some("Lab 1"), "no column `Lab 1`")]
#[case(MOODLE, Some("Status"), "cannot take the marks")]
#[case(&MOODLE.replace("Maximum Grade", "Scale"), None, "no column `Maximum Grade`")]
#[case("name|mark\nSam|1\n", None, "neither Canvas' columns")]
#[case("", None, "neither Canvas' columns")]
#[case("PK\x03\x04", None, "cannot be read as a workbook")]
fn a_sheet_that_cannot_be_filled_safely_is_refused(
    #[case] sheet: &str,
    #[case] column: Option<&str>,
    #[case] why: &str,
) {
    let room = class("canvas");
    room.write(
        "sheet.csv",
        excel_in_germany(sheet)
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap(),
    );
    let mut arguments = vec!["class", "--gradebook", "sheet.csv"];
    arguments.extend(column.into_iter().flat_map(|name| ["--column", name]));
    let error = room.refusal(&arguments);
    assert_has(&error, "cannot use sheet.csv as the gradebook");
    assert_has(&error, why);
}

#[test]
fn the_instructors_own_sheet_is_never_overwritten() {
    let room = class("moodle");
    room.write("out/gradebook.csv", plain(MOODLE));
    let error = room.refusal(&["class", "--gradebook", "./out/gradebook.csv"]);
    assert_has(&error, "would be overwritten");
    assert_eq!(room.read("out/gradebook.csv").into_bytes(), plain(MOODLE));
}
