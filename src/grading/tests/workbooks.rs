//! A workbook is read wherever a CSV file is.

use std::io::{Cursor, Write};

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::room::{DAILY_PENALTY, Room, STYLE};

/// Each tab is lines of cells with `|` between them. A cell that is a number is saved as one.
type Save = fn(&[&str]) -> Vec<u8>;

fn zip(files: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive
            .start_file(name, zip::write::SimpleFileOptions::DEFAULT)
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn xlsx(tabs: &[&str]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id, kind: &str, to: &str| {
        format!("<Relationship Id='r{id}' Type='{KINDS}/{kind}' Target='{to}'/>")
    };
    let (mut files, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (id, tab) in (1..).zip(tabs) {
        let cell = |cell: &str| match cell.parse::<f64>() {
            Ok(_) => format!("<c><v>{cell}</v></c>"),
            Err(_) => format!("<c t='inlineStr'><is><t>{cell}</t></is></c>"),
        };
        let row = |line: &str| {
            format!(
                "<row>{}</row>",
                String::from_iter(line.split('|').map(cell))
            )
        };
        let rows = String::from_iter(tab.lines().map(row));
        files.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
        names += &format!("<sheet name='Tab {id}' sheetId='{id}' r:id='r{id}'/>");
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
    }
    let top = link(0, "officeDocument", "xl/workbook.xml");
    files.extend([
        (
            "_rels/.rels".into(),
            format!("<Relationships>{top}</Relationships>"),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{links}</Relationships>"),
        ),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r='{KINDS}'><sheets>{names}</sheets></workbook>"),
        ),
    ]);
    zip(&files)
}

fn ods(tabs: &[&str]) -> Vec<u8> {
    let cell = |cell: &str| match cell.parse::<f64>() {
        Ok(_) => format!("<table:table-cell office:value-type='float' office:value='{cell}'/>"),
        Err(_) => format!(
            "<table:table-cell office:value-type='string'><text:p>{cell}</text:p></table:table-cell>"
        ),
    };
    let row = |line: &str| {
        format!(
            "<table:table-row>{}</table:table-row>",
            String::from_iter(line.split('|').map(cell))
        )
    };
    let tab = |(id, tab): (u8, &&str)| {
        format!(
            "<table:table table:name='Tab {id}'>{}</table:table>",
            String::from_iter(tab.lines().map(row))
        )
    };
    zip(&[
        (
            "mimetype".into(),
            "application/vnd.oasis.opendocument.spreadsheet".into(),
        ),
        (
            "META-INF/manifest.xml".into(),
            "<manifest:manifest/>".into(),
        ),
        (
            "content.xml".into(),
            format!(
                "<office:document-content>{}</office:document-content>",
                String::from_iter((1..).zip(tabs).map(tab))
            ),
        ),
    ])
}

#[rstest]
#[case("xlsx", xlsx)]
#[case("ods", ods)]
fn every_sheet_may_be_a_workbook(#[case] ending: &str, #[case] save: Save) {
    let room = Room::new(STYLE).with_class(&["00501/coin.rs"]);
    let write = |name: &str, tabs: &[&str]| room.write(&format!("{name}.{ending}"), save(tabs));
    write(
        "groups",
        &["Notes", "Lab 1\n\nteam|student\nHeron|501\nHeron|502"],
    );
    write(
        "sheet",
        &["Student|ID|SIS Login ID|Lab (1)\nPoints Possible|||100\nZoë|501|z|\nBo|502|b|"],
    );
    room.grade(&format!(
        "--groups groups.{ending} --gradebook sheet.{ending} --markers Ann"
    ));

    // The blank CSV file stays beside the workbook that was saved from it.
    write(
        "out/marking/Ann",
        &["student|style|comment\nteam:Heron|8.299999999999999|Good."],
    );
    write("out/adjustments", &["student|points|reason\n502|-0.3|Why"]);
    room.report_again("").has("Ann: 1 of 1 marked");
    assert_eq!(room.marks(), "00501 48.3 graded|502 48 graded");
    assert_eq!(room.booked(), "501 96.60|502 96.00");

    write(
        "out/adjustments",
        &["student|points|reason\n502|5|Typed as +5 or =5"],
    );
    room.report_again("").has("`add 5`");
    write(
        "out/adjustments",
        &["student|points|reason", "student|points|reason"],
    );
    room.fail("report out --out out")
        .has("its tabs `Tab 1` and `Tab 2` could both be meant");
    write(
        "out/adjustments",
        &[&format!("student|points|reason{}x", "|x".repeat(2000))],
    );
    room.fail("report out --out out")
        .has("over the limit of 2000 columns");
}

#[test]
fn times_that_a_spreadsheet_has_made_its_own_are_read() {
    let room = Room::new(DAILY_PENALTY).with_class(&["Ada_11_assignsubmission_file/coin.rs"]);
    room.write("sheet.xlsx", include_bytes!("worksheet.xlsx"));
    room.grade("--gradebook sheet.xlsx");
    assert_eq!(room.marks(), "11 32 graded");
}

#[rstest]
#[case("xlsx", include_bytes!("percent.xlsx"))]
#[case("ods", include_bytes!("percent.ods"))]
fn a_percentage_is_not_taken_for_a_fraction_of_a_point(#[case] ending: &str, #[case] saved: &[u8]) {
    let room = Room::new("").with_class(&["ada/coin.rs"]);
    room.write(&format!("out/adjustments.{ending}"), saved);
    room.fail("grade class --out out --assignment first")
        .has("line 5: the points are `-10%`");
}
