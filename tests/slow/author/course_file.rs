//! A `course.toml` with something wrong in it.

use rstest::rstest;

use crate::fixture::{Run, TempCourse, command_in};

#[rstest]
#[case::unknown_key("points = 30", "pionts = 30", "unknown field `pionts`")]
#[case::syntax("points = 30", "points = = 6", "Correct this line")]
#[case::negative_points("points = 30", "points = -6", "points must be from 0")]
#[case::missing_file(
    "money/coin.rs",
    "money/cion.rs",
    "solutions/src/money/cion.rs is missing"
)]
#[case::path_outside("money/coin.rs", "../../coin.rs", "is no path inside `src`")]
#[case::cycle(
    "file = \"money/coin.rs\"",
    "builds_on = [\"purse\"]\nfile = \"money/coin.rs\"",
    "cycle: coin → purse → coin"
)]
#[case::later_base(
    "file = \"money/coin.rs\"",
    "builds_on = [\"word\"]\nfile = \"money/coin.rs\"",
    "which comes later"
)]
#[case::unknown_base(
    "builds_on = [\"coin\"]",
    "builds_on = [\"coins\"]",
    "Did you mean `coin`?"
)]
#[case::repeated_name("name = \"word\"", "name = \"coin\"", "names two exercises")]
#[case::newer_format("format = 3", "format = 4", "Install a newer patience")]
#[case::limit_out_of_range(
    "[limits]",
    "[limits]\ncompile_seconds = 0",
    "`compile_seconds` must be from"
)]
fn a_fault_names_the_file_the_line_and_the_cause(
    #[case] old: &str,
    #[case] new: &str,
    #[case] cause: &str,
) {
    let course = TempCourse::new();
    let manifest = course.read("course.toml");
    let line = manifest[..manifest.find(old).unwrap()]
        .matches('\n')
        .count()
        + 1;
    course.edit("course.toml", old, new);
    course
        .run(&["list"])
        .expect_status(2)
        .expect_text(&format!("course.toml:{line}: "))
        .expect_text(cause);
}

#[test]
fn a_long_cycle_is_spelt_out() {
    let course = TempCourse::new();
    course.edit(
        "course.toml",
        "points = 40",
        "points = 40\nbuilds_on = ['word']",
    );
    course.edit(
        "course.toml",
        "points = 20",
        "points = 20\nbuilds_on = ['purse']",
    );
    course
        .run(&["list"])
        .expect_status(2)
        .expect_text("cycle: coin → word → purse → coin");
}

#[test]
fn the_course_is_found_from_below_or_by_name() {
    let course = TempCourse::new();
    Run::of(&mut command_in(
        &course.root.join("exercises/src"),
        &["list"],
    ))
    .expect_status(0);
    Run::of(&mut command_in(
        course.outside.path(),
        &["list", "--course", "course"],
    ))
    .expect_status(0);
    Run::of(&mut command_in(course.outside.path(), &["list"]))
        .expect_status(2)
        .expect_text("patience init DIR");
}
