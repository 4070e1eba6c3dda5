//! Entries of a download that belong to no student.

use crate::fixture::{TempCourse, assert_has};

#[test]
fn ignored_entries_are_listed_by_grade_and_again_by_report() {
    let course = TempCourse::new();
    for name in ["sample.pdf", "late.pdf", ".<b>", "roster.csv", "out/x"] {
        course.write(&format!("class/{name}"), "%PDF-");
    }
    let grade = ["grade", "--no-sandbox", "--out", "class/out"];
    for command in [
        [&grade[..], &["class"]].concat(),
        [&grade[..], &["--one", "class/late.pdf"]].concat(),
        vec!["report", "class/out", "--out", "again"],
    ] {
        course.run(&command).expect_status(0).expect_text(
            "Ignored in the download (3):\n  roster.csv: is no submission\n  \
             out: is a folder that this run writes to\n  .<b>: is hidden",
        );
    }
    for page in ["class/out/report.html", "again/report.html"] {
        assert_has(&course.read(page), "<li>.&lt;b&gt;: is hidden");
    }
}
