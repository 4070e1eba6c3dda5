//! Criteria in `course.toml`, in a handout, and in the export for Gradescope.

use std::fs;

use crate::fixture::{TempCourse, assert_has};

const CRITERIA: &str = r#"
[[criterion]]
name = "style"
points = 5
description = "Clear names."

[[criterion]]
name = "design"
points = 10
assignment = "tools"

[[criterion]]
name = "design"
points = 20
assignment = "money"
"#;

#[test]
fn criteria_are_checked_handed_out_and_left_to_gradescope() {
    let course = TempCourse::new();
    let plain = course.read("course.toml");
    for (entry, cause) in [
        ("name = 'Word'\npoints = 1", "is a column of"),
        ("name = 'comment'\npoints = 1", "is a column of"),
        ("name = '=x'\npoints = 1", "cannot name a criterion"),
        ("name = 'Design'\npoints = 1", "names two criteria"),
        ("name = 'x'\npoints = 0", "is worth nothing"),
        ("name = 'x'\npoints = 1\nassignment = 'tool'", "`tools`?"),
    ] {
        course.write(
            "course.toml",
            format!("{plain}{CRITERIA}[[criterion]]\n{entry}"),
        );
        course.run(&["stubs"]).expect_status(2).expect_text(cause);
    }
    course.write("course.toml", plain + CRITERIA);
    let readme = course.hand_out("tools", Some("tools")).join("README.md");
    let listed = "- **style**, out of 5. Clear names.\n- **design**, out of 10.\n\n";
    assert_has(&fs::read_to_string(readme).unwrap(), listed);
    (course.run(&["export", "gradescope", "--out", "a.zip"]))
        .expect_text("assignment of 100 points")
        .expect_text("rubric: style (5), design (tools) (10), design (money) (20).");
}
