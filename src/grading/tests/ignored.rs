//! Entries of a download that belong to no student.

use super::room::{Room, assert_has};

#[test]
fn ignored_entries_are_listed_by_grade_and_again_by_report() {
    let room = Room::new("");
    for name in ["sample.pdf", "late.pdf", ".<b>", "roster.csv", "out/x"] {
        room.write(&format!("class/{name}"), "%PDF-");
    }
    for line in [
        "grade class --out class/out",
        "grade class/late.pdf --one --out class/out",
        "report class/out --out again",
    ] {
        room.run(line).has(
            "Ignored in the download (3):\n  roster.csv: is no submission\n  \
             out: is a folder that this run writes to\n  .<b>: is hidden",
        );
    }
    for page in ["class/out/report.html", "again/report.html"] {
        assert_has(&room.read(page), "<li>.&lt;b&gt;: is hidden");
    }
}
